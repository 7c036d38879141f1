import re
import subprocess
import sys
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


def test_only_what_was_given_is_passed_on(monkeypatch):
    Path(".env").write_text("LLM=openai/small\nTOKEN=another-programs\nROUTER_ASK=\n")
    assert (Settings.read().router_options(), Settings.read().token) == ({}, None)
    monkeypatch.setenv("ROUTER_PREFIXES", "[bot], [cron]")
    assert Settings.read().router_options() == {"prefixes": ["[bot]", "[cron]"]}


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16-le"])
def test_an_accent_in_the_file_is_read(encoding):
    Path(".env").write_bytes("ROUTER_INSTRUCTIONS=Our café is in Zürich\n".encode(encoding))
    assert Settings.read().instructions == "Our café is in Zürich"


def test_a_new_option_gets_its_variable():
    Path(".env").write_text("ROUTER_ENCODER=true\nROUTER_RETRIES=3\n")
    program = (
        "import dataclasses, router.options as o;"
        "o.Options = dataclasses.make_dataclass('Options', [('encoder', bool | str | None), ('retries', int)]);"
        "from router.settings import Settings; print(Settings.read().router_options())"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "{'encoder': True, 'retries': 3}\n"
