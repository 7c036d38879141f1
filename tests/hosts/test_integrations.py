"""The examples of docs/integrations.md, in the real frameworks. `make hosts` installs those and runs this."""

import re
import sys
import types
from pathlib import Path

import pytest

from router import LLM, Router
from tests.support.docs import run_block
from tests.support.provider import Provider, answer, says
from tests.support.serving import serving

PAGE = Path(__file__).parents[2] / "docs" / "integrations.md"
*SCRIPTS, HOOK = re.findall(r"^```python\n(.*?)^```", PAGE.read_text(), re.M | re.S)
(CONFIG,) = re.findall(r"^```yaml\n(.*?)^```", PAGE.read_text(), re.M | re.S)
# LiteLLM downloads each of these unless it is told to use its own copy.
DOWNLOADS = ("MODEL_COST_MAP", "ANTHROPIC_BETA_HEADERS", "AUTOROUTER_PRESETS", "BLOG_POSTS", "POLICY_TEMPLATES")
KEY = "sk-for-this-test-only"


@pytest.mark.parametrize("source", SCRIPTS, ids=lambda source: source.split()[1])
def test_the_example_runs(source, monkeypatch):
    monkeypatch.setitem(sys.modules, "example", module := types.ModuleType("example"))
    run_block(source, PAGE, module)


@pytest.fixture(scope="module")
def upstream():
    with Provider() as provider:
        yield provider


@pytest.fixture(scope="module")
def proxy(upstream, tmp_path_factory):
    """In this process and without uvloop, so that the guard in conftest.py sees all its connections."""
    folder = tmp_path_factory.mktemp("proxy")
    (folder / "router_hook.py").write_text(HOOK)
    (folder / "config.yaml").write_text(CONFIG)
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(sys.modules, "uvloop", None)
        for name in DOWNLOADS:
            patch.setenv(f"LITELLM_LOCAL_{name}", "True")
        patch.setenv("LITELLM_MODE", "PRODUCTION")  # Otherwise it reads a developer's .env.
        patch.setenv("LITELLM_MASTER_KEY", KEY)
        patch.setenv("CONFIG_FILE_PATH", str(folder / "config.yaml"))
        patch.setenv("OPENAI_BASE_URL", upstream.url())
        patch.setenv("OPENAI_API_KEY", "dummy")
        from litellm.proxy.proxy_server import app

        with serving(app) as client:
            client.headers["authorization"] = f"Bearer {KEY}"
            yield client


@pytest.mark.parametrize(
    ("asked", "contents", "sent"),
    [
        ("auto", ["how do I add a logout button"], "SMALL_MODEL"),
        ("auto", ["add a logout button"], "LARGE_MODEL"),
        ("auto", ["is the total right", "It skips the last row. Shall I fix that?", "yes please"], "LARGE_MODEL"),
        ("auto", [[{"type": "text", "text": "hello"}]], "LARGE_MODEL"),
        ("small", ["add a logout button"], "SMALL_MODEL"),
    ],
)
def test_the_hook_picks_the_proxys_model(proxy, upstream, asked, contents, sent):
    upstream.will(says("Done."))
    messages = [{"role": ("user", "assistant")[n % 2], "content": content} for n, content in enumerate(contents)]
    response = proxy.post("/v1/chat/completions", json={"model": asked, "messages": messages})
    assert response.status_code == 200, response.text
    assert (upstream.requests[-1].body["model"], upstream.requests[-1].body["messages"]) == (sent, messages)


def test_the_routers_own_llm_goes_through_the_proxy(proxy, upstream):
    upstream.will(answer(kind="question"))
    llm = LLM("openai/small", base_url=str(proxy.base_url.join("/v1")), api_key=KEY, deadline=30)
    turn = Router(llm).triage_sync("Wie melde ich mich ab", escalate="always")
    assert (turn.kind, turn.source) == ("question", "llm")
