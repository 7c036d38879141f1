"""Every Python example in the docs runs, and every link between the pages leads somewhere."""

import os
import re
import sys
import types
from pathlib import Path

import pytest
from huggingface_hub import try_to_load_from_cache

from tests.support.docs import run_block

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("*/README.md")), *sorted(ROOT.glob("docs/*.md"))]
PAGES = [page for page in PAGES if not page.parent.name.startswith(".")]
BLOCK = re.compile(r"^(<!-- needs: encoder -->\n)?```python\n(.*?)^```", re.M | re.S)
# tests/hosts runs the integrations, in an environment that has the frameworks.
RUN_HERE = [page for page in PAGES if BLOCK.search(page.read_text()) and page.name != "integrations.md"]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


@pytest.mark.parametrize("page", RUN_HERE, ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("OPENAI_API_KEY", "dummy")
    monkeypatch.setenv("ANTHROPIC_API_KEY", "dummy")
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    module = types.ModuleType("example")
    monkeypatch.setitem(sys.modules, "example", module)
    for needs_encoder, source in BLOCK.findall(page.read_text()):
        if needs_encoder and not try_to_load_from_cache("Xenova/all-MiniLM-L6-v2", "onnx/model.onnx"):
            assert os.environ.get("CI") != "true", "the encoder is not in the hub's cache"
            pytest.skip("the encoder is not in the hub's cache")
        run_block(source, page, module)


@each_page
def test_the_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text()):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings], anchor


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text()
    assert [page.name for page in ROOT.glob("docs/*.md") if f"(docs/{page.name})" not in readme] == []
