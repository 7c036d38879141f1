"""The rows of the provider table, on a mock transport. None of these addresses is reached."""

import json
from pathlib import Path

import httpx
import pytest

from router import ConfigError, Router
from router.llm.providers import PROVIDERS
from tests.support.provider import completion

ROWS = {
    "gemini": ("https://generativelanguage.googleapis.com/v1beta/openai", "GEMINI_API_KEY", "max_tokens"),
    "openrouter": ("https://openrouter.ai/api/v1", "OPENROUTER_API_KEY", "max_completion_tokens"),
    "groq": ("https://api.groq.com/openai/v1", "GROQ_API_KEY", "max_completion_tokens"),
    "mistral": ("https://api.mistral.ai/v1", "MISTRAL_API_KEY", "max_tokens"),
    "ollama": ("http://localhost:11434/v1", None, "max_tokens"),
}
KEYS = {f"{prefix.upper()}_API_KEY": f"secret-of-{prefix}" for prefix in PROVIDERS}


@pytest.fixture(params=["environment", ".env"])
def every_key(request, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ROUTER_DEADLINE", "30")
    if request.param == ".env":
        Path(".env").write_text("".join(f"{name}={key}\n" for name, key in KEYS.items()))
    else:
        for name, key in KEYS.items():
            monkeypatch.setenv(name, key)


def triage():
    with Router.from_env() as router:
        return router.triage_sync("the login thing", escalate="always")


def keys_in(request):
    return [name for name, key in KEYS.items() if key in f"{request.headers.raw} {request.url} {request.content}"]


@pytest.mark.parametrize("prefix", ROWS)
def test_a_provider_gets_its_own_key_and_its_own_fields(prefix, every_key, monkeypatch, httpx2_mock):
    url, variable, limit = ROWS[prefix]
    monkeypatch.setenv("ROUTER_LLM", f"{prefix}/maker/small:8b")
    monkeypatch.setenv("OPENAI_BASE_URL", "http://elsewhere.test")
    route = httpx2_mock.post(f"{url}/chat/completions").mock(httpx.Response(200, json=completion("openai", "?")))
    assert triage().degraded.cause == "invalid"
    request = route.calls[0].request
    body = json.loads(request.content)
    assert keys_in(request) == ([variable] if variable else [])
    assert body.keys() == {"model", "messages", "response_format", limit}
    assert (body["model"], body["response_format"]["json_schema"]["strict"]) == ("maker/small:8b", True)


def test_a_fallback_gets_its_own_key(every_key, monkeypatch, httpx2_mock):
    monkeypatch.setenv("ROUTER_LLM", "groq/small")
    monkeypatch.setenv("ROUTER_FALLBACKS", "mistral/small,ollama/small")
    route = httpx2_mock.post().mock(httpx.Response(401))
    triage()
    assert [keys_in(call.request) for call in route.calls] == [["GROQ_API_KEY"], ["MISTRAL_API_KEY"], []]


@pytest.mark.parametrize("prefix", ROWS)
def test_another_server_gets_no_providers_key(prefix, every_key, monkeypatch, server):
    monkeypatch.setenv("ROUTER_LLM", f"{prefix}/small")
    monkeypatch.setenv("ROUTER_BASE_URL", server.url())
    assert triage().source == "llm"
    assert "secret" not in str(server.requests[0].headers)


@pytest.mark.parametrize("prefix", [prefix for prefix, row in ROWS.items() if row[1]])
def test_a_missing_key_is_named_and_openais_does_not_stand_in(prefix, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "secret")
    with pytest.raises(ConfigError, match=ROWS[prefix][1]):
        Router(f"{prefix}/small")


@pytest.mark.parametrize("prefix", PROVIDERS)
def test_the_docs_and_the_example_file_have_the_row(prefix):
    root, row = Path(__file__).parents[2], PROVIDERS[prefix]
    [line] = [each for each in (root / "docs/llm.md").read_text().splitlines() if each.startswith(f"| `{prefix}/`")]
    assert all(f"`{fact}`" in line for fact in (row.base_url, row.key_variable, row.token_limit) if fact)
    assert not row.key_variable or f"\n{row.key_variable}=" in (root / ".env.example").read_text()
