import re
from pathlib import Path

import pytest

from router import ConfigError, Gate, Router
from router.settings import Settings
from tests.support.provider import Provider, answer

EXAMPLE = (Path(__file__).parents[1] / ".env.example").read_text()


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_example_file_lists_every_setting():
    listed = set(re.findall(r"^ROUTER_(\w+)=", EXAMPLE, re.M))
    assert listed == {name.upper() for name in Settings.model_fields}


def test_the_example_file_states_the_real_defaults(monkeypatch):
    monkeypatch.setenv("ROUTER_LLM", "openai/small")
    monkeypatch.setenv("OPENAI_API_KEY", "key")
    plain = Router.from_env()
    Path(".env").write_text(EXAMPLE)
    copied = Router.from_env()
    assert (copied.llm, copied.gate) == (plain.llm, Gate())


def test_a_providers_key_alone_does_not_turn_the_llm_on(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "key")
    assert Router.from_env().llm is None


def test_a_plain_router_reads_no_settings(monkeypatch):
    monkeypatch.setenv("ROUTER_ASK", "always")
    assert not Router().triage_sync("add a button").needs_confirmation


def test_options_outrank_the_environment_which_outranks_the_file(monkeypatch):
    Path(".env").write_text("ROUTER_GATE_TURN=0.1\nROUTER_GATE_OUTPUT=0.2\nROUTER_ASK=always\nOTHER=1\n")
    monkeypatch.setenv("ROUTER_GATE_TURN", "0.3")
    router = Router.from_env(ask="never")
    assert router.gate == Gate(turn=0.3, output=0.2)
    assert not router.triage_sync("").needs_confirmation


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_providers_key_may_stand_in_the_file_as_windows_saves_it(encoding):
    Path(".env").write_bytes("ROUTER_LLM=anthropic/small\r\nANTHROPIC_API_KEY=from-file\r\n".encode(encoding))
    assert Router.from_env().llm.api_key == "from-file"


def test_another_server_gets_the_settings_and_never_the_providers_key():
    with Provider(answer(kind="status")) as server:
        Path(".env").write_text(
            f"ROUTER_LLM=openai/small\nROUTER_BASE_URL={server.url()}\nOPENAI_API_KEY=SECRET\nROUTER_DEADLINE=30\n"
            'ROUTER_PARAMS={"seed": 7}\nROUTER_CACHE=none\n'
        )
        with Router.from_env() as router:
            assert [router.triage_sync("hm", escalate="always").cached for _ in range(2)] == [False, False]
        assert server.requests[0].body["seed"] == 7
        assert "SECRET" not in str(server.requests[0].headers)


@pytest.mark.parametrize(("name", "value"), [("ROUTER_DEADLINE", "soon"), ("ROUTER_PARAMS", "{")])
def test_a_bad_value_names_its_variable(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(ConfigError, match=name):
        Router.from_env()
