import json

import pytest
from playwright.sync_api import expect
from typer.testing import CliRunner

from router import Shape
from router.cli.app import app
from tests.support.browser import PHONE, chromium


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    rows = [{"text": "money", "shape": shape, "expect": {"shape": shape}} for shape in Shape]
    (folder / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        assert CliRunner().invoke(app, ["eval", "rows.jsonl", "--html", "page.html"]).exit_code == 0
    with chromium() as browser:
        page = browser.new_page(viewport=PHONE)
        page.set_content((folder / "page.html").read_text(encoding="utf-8"))
        yield page


def scroll_across(card, pixels):
    card.locator(".scroll").evaluate("(box, pixels) => { box.scrollLeft = pixels; }", pixels)


def test_a_scrolled_matrix_keeps_its_row_labels(page):
    card = page.locator(".card", has_text="Confusion: shape")
    label, cell = card.locator("th[scope=row]").first, card.locator("td").first
    before = label.bounding_box()["x"], cell.bounding_box()["x"]
    scroll_across(card, 60)
    assert (label.bounding_box()["x"], cell.bounding_box()["x"] + 60) == pytest.approx(before, abs=3)


def test_a_table_says_so_only_while_it_has_more_columns(page):
    card = page.locator(".card", has_text="Confusion: shape")
    expect(card.get_by_text("More columns")).to_be_visible()
    expect(card.get_by_text("More rows")).to_be_hidden()
    scroll_across(card, 9999)
    expect(card.get_by_text("More columns")).to_be_hidden()
    scroll_across(card, 0)
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


def test_chart_text_is_large_enough_and_inside_its_chart(page):
    texts = page.locator("svg text").evaluate_all("""texts => texts.map((text) => {
        const chart = text.ownerSVGElement, [own, whole] = [text, chart].map((each) => each.getBoundingClientRect());
        const size = parseFloat(getComputedStyle(text).fontSize) * chart.getScreenCTM().a;
        return [size, own.left >= whole.left - 2 && own.right <= whole.right + 2];
    })""")
    assert min(size for size, _ in texts) >= 12
    assert all(inside for _, inside in texts)
