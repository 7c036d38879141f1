"""The playground in a real Chromium: the one in the CHROMIUM variable, or else on the PATH."""

import os
import shutil
import threading

import pytest
from fastapi import FastAPI
from playwright.sync_api import expect, sync_playwright

from router import Gate, Router, Rule
from router.server import create_app
from router.testing import FakeLLM
from tests.support.provider import answer, eventually, hang, when
from tests.support.serving import serving

PROGRAMS = ("chromium", "chromium-browser", "google-chrome")

expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def browser():
    program = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, PROGRAMS)), None)
    if program is None:
        reason = "Chromium is not on the PATH, and CHROMIUM does not name it"
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)
    with sync_playwright() as playwright:
        offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        yield playwright.chromium.launch(executable_path=program, args=[offline, "--no-proxy-server"])


@pytest.fixture
def visit(browser):
    """Opens a server's page. The test fails on a script error, a breach of the CSP or a request to elsewhere."""
    problems, pages = [], []

    def open_page(client, path="/", **options):
        home = str(client.base_url.join("/"))
        page = browser.new_page(**options)
        pages.append(page)
        page.on("pageerror", problems.append)
        page.on("console", lambda said: "Failed to load" in said.text or problems.append(said.text))
        page.on("request", lambda request: request.url.startswith(home) or problems.append(request.url))
        page.goto(str(client.base_url.join(path)))
        return page

    yield open_page
    for page in pages:
        page.close()
    assert not problems


def write(page, text):
    page.get_by_label("Prompt").fill(text)
    expect(page.locator("#marked")).to_have_text(text)


def step(page, half, name):
    return page.locator(f"#{half} .path li").filter(has=page.get_by_text(name, exact=True))


def cards(page):
    return page.locator(".proposal.output .card")


def test_it_opens_on_two_readings_and_a_click_confirms_one(visit, client):
    page = visit(client)
    expect(page.locator("#output h3")).to_have_text("List of items")
    expect(step(page, "output", "Gate")).to_contain_text("two readings")
    cards(page).nth(1).click()
    expect(page.locator("#output h3")).to_have_text("Action plan")
    expect(page.locator("#output .badge")).to_have_text("Confirmed")
    expect(page.locator("#json")).to_contain_text('"source": "user"')
    cards(page).first.click()
    expect(page.locator("#output h3")).to_have_text("List of items")


def test_the_meter_shows_the_confidence_against_this_routers_gate(visit, serve):
    router = Router(gate=Gate(output=0.75))
    confidence = router.classify_sync("Write 10 blogs for my site").confidence
    page = visit(serve(router))
    expect(page.locator("#output .meter")).to_contain_text("Gate 75%")
    track, fill, tick = (page.locator(f"#output .{part}").bounding_box() for part in ("track", "fill", "tick"))
    assert fill["width"] / track["width"] == pytest.approx(confidence, abs=0.01)
    assert (tick["x"] - track["x"]) / track["width"] == pytest.approx(0.75, abs=0.01)


def test_an_action_is_held_to_its_own_gate(visit, serve):
    page = visit(serve(Router(gate=Gate(turn=0.25, action=1))))
    write(page, "add a login button")
    expect(page.locator("#turn .meter")).to_contain_text("Action gate 100%")
    expect(step(page, "turn", "Gate")).to_contain_text("below the gate")
    write(page, "what is a closure?")
    expect(page.locator("#turn .meter")).to_contain_text("Gate 25%")


def test_a_turn_that_is_unsure_past_the_gate_says_why(visit, serve):
    router, text = Router(gate=Gate(turn=0)), "thanks a lot, Zbigniew from accounts"
    turn = router.triage_sync(text)
    assert not turn.confident
    page = visit(serve(router))
    write(page, text)
    expect(step(page, "turn", "Gate")).to_contain_text(f"Past the gate, yet unsure. {turn.reasoning}")


def test_the_stance_and_the_scope_show(visit, client):
    page = visit(client)
    page.get_by_role("button", name="sure, tomorrow").click()
    expect(page.locator("#turn .facts")).to_contain_text("defer: puts the work off")
    page.get_by_label("Previous assistant message").fill("")
    write(page, "why is this function slow?")
    expect(page.locator("#output .facts")).to_contain_text("no shape could hold it")
    expect(page.locator("#turn .facts")).not_to_contain_text("stance")


def test_typing_stays_local_and_submitting_asks_the_llm(visit, serve):
    llm = FakeLLM(kind="action", shape="budget", content_mode=True)
    page = visit(serve(Router(llm)))
    write(page, "Write 12 blogs for my site")
    assert llm.questions == []
    page.get_by_role("button", name="Route it").click()
    expect(page.locator("#output h3")).to_have_text("Budget")
    expect(step(page, "output", "LLM")).to_contain_text("Decided: budget")
    expect(step(page, "output", "Matrix")).to_contain_text("content_mode from true to false")


def test_the_guess_shows_until_the_llm_answers(visit, serve, provider):
    released = threading.Event()
    provider.will(when(released, answer(kind="action", shape="budget")))
    page = visit(serve(Router(provider.llm())))
    page.get_by_role("button", name="Route it").click()
    expect(step(page, "output", "LLM")).to_contain_text("Asking")
    expect(page.locator("#output h3")).to_have_text("List of items")
    released.set()
    expect(page.locator("#output h3")).to_have_text("Budget")


def test_a_failed_llm_is_shown(visit, serve):
    page = visit(serve(Router(FakeLLM(fail="timeout"))))
    page.get_by_role("button", name="Route it").click()
    expect(step(page, "output", "LLM")).to_contain_text("timeout")


def test_typing_on_cancels_the_llm_call(visit, serve, provider):
    provider.will(hang())
    page = visit(serve(Router(provider.llm())))
    page.get_by_role("button", name="Route it").click()
    eventually(lambda: provider.active == 1)
    write(page, "hello")
    eventually(lambda: provider.active == 0)


def test_a_late_reply_about_an_older_text_is_dropped(visit, client):
    page = visit(client)
    expect(cards(page).first).to_be_visible()
    # The next reply arrives whole, too early for an abort to stop it, and is handed to the page late.
    page.evaluate("""() => {
        const real = window.fetch;
        window.fetch = async (...request) => {
            window.fetch = real;
            const text = await (await real(...request)).text();
            await new Promise((resolve) => { window.release = resolve; document.body.dataset.held = "yes"; });
            return new Response(text);
        };
    }""")
    page.get_by_label("Prompt").fill("ping")
    expect(page.locator("body")).to_have_attribute("data-held", "yes")
    write(page, "hello")
    page.evaluate("() => { release(); return new Promise((resolve) => setTimeout(resolve, 300)); }")
    assert page.locator("#turn h3").inner_text() == "Greeting"


def test_the_selectors_pin_and_the_previous_message_counts(visit, client):
    page = visit(client)
    page.get_by_label("Output as").select_option(label="Calendar")
    page.get_by_label("Intent").select_option("travel")
    page.get_by_label("Complexity").select_option("massive")
    for fact in ("calendar", "travel", "massive"):
        expect(page.locator("#output .facts")).to_contain_text(fact)
    write(page, "go ahead")
    expect(page.locator("#turn h3")).to_have_text("Greeting")
    page.get_by_label("Previous assistant message").fill("Shall I add the tests?")
    expect(page.locator("#turn h3")).to_have_text("Action")


def test_every_example_gets_a_decision(visit, client):
    page = visit(client)
    examples = page.locator("#examples button").all()
    assert len(examples) >= 5
    for example in examples:
        example.click()
        expect(page.locator("#marked")).to_have_text(page.get_by_label("Prompt").input_value())
        expect(page.locator("#turn h3")).to_be_visible()


def test_evidence_is_marked_by_code_point(visit, serve):
    page = visit(serve(Router(rules=[Rule("stripes", "zebra", kind="question")])))
    write(page, "🎉𝒳👩‍👩‍👧 the zebra 🎉 again")
    assert "".join(page.locator("mark[title*=stripes]").all_text_contents()) == "zebra"


def test_a_lone_surrogate_in_the_box_is_still_decided(visit, client):
    page = visit(client)
    page.get_by_label("Prompt").evaluate("box => { box.value = 'hello \\ud83c'; box.form.requestSubmit(); }")
    expect(page.locator("#marked")).to_have_text("hello \ufffd")


def test_markup_stays_text(visit, serve):
    markup = "<img src=x onerror=document.title=1><b id=bold>bold</b></textarea></script>"
    page = visit(serve(Router(ask="always", rules=[Rule("<i>tag</i>", "<img.*?>", kind="action")])))
    page.get_by_label("Previous assistant message").fill(markup)
    write(page, f"Write 10 blogs about {markup} for my site")
    cards(page).nth(1).click()
    expect(page.locator("#output .badge")).to_have_text("Confirmed")
    expect(page.locator("#hits")).to_contain_text("<i>tag</i>")
    assert page.locator("img, #bold, i").count() == 0
    assert page.title() == "router playground"


def test_the_policy_allows_nothing_but_the_pages_own_code(client):
    policy = dict(part.split(" ", 1) for part in client.get("/").headers["content-security-policy"].split("; "))
    assert (policy["default-src"], policy["connect-src"], policy["frame-ancestors"]) == ("'none'", "'self'", "'none'")
    assert [source[:8] for name in ("script-src", "style-src") for source in policy[name].split()] == ["'sha256-"] * 2


def test_it_works_by_keyboard_alone(visit, serve):
    page = visit(serve(Router(FakeLLM(kind="action", intent="create", shape="checklist", content_mode=True))))

    def tab_to(target):
        for _ in range(40):
            page.keyboard.press("Tab")
            if target.evaluate("node => node === document.activeElement"):
                assert target.evaluate("node => getComputedStyle(node).outlineStyle") == "solid"
                return
        pytest.fail("Tab never reaches it")

    tab_to(page.get_by_label("Prompt"))
    page.keyboard.press("Control+A")
    page.keyboard.type("Write 5 blogs for my site")
    page.keyboard.press("Control+Enter")
    expect(step(page, "output", "LLM")).to_contain_text("Decided")
    tab_to(cards(page).nth(1))
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_contain_text("Action plan, by user")
    expect(cards(page).nth(1)).to_be_focused()
    expect(cards(page).nth(1)).to_have_attribute("aria-pressed", "true")


def test_it_fits_a_phone_in_light_and_dark(visit, client):
    backgrounds = []
    for scheme in ("light", "dark"):
        page = visit(client, viewport={"width": 320, "height": 640}, color_scheme=scheme)
        write(page, f"Write 10 blogs for my site {'w' * 200}")
        assert page.evaluate("() => document.documentElement.scrollWidth") == 320
        backgrounds.append(page.evaluate("() => +getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0]"))
    assert backgrounds[0] > 200 > 50 > backgrounds[1]


def test_it_takes_a_token_under_a_prefix(visit):
    host = FastAPI()
    host.mount("/tools/router", create_app(Router(), token="s3cret"))
    with serving(host) as client:
        page = visit(client, "/tools/router")
        expect(page.locator("#empty")).to_contain_text("token")
        page.get_by_label("Token").fill("wrong")
        expect(page.get_by_role("alert")).to_contain_text("did not accept")
        page.get_by_label("Token").fill("s3cret")
        cards(page).nth(1).click()
        expect(page.locator("#output .badge")).to_have_text("Confirmed")
    page.get_by_label("Prompt").fill("hello")
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
