import re
import subprocess
import sys
from pathlib import Path

import pytest

from router import ConfigError, Gate, Router
from router.server import create_app
from router.settings import Settings
from tests.support.provider import Provider, answer
from tests.support.terminal import run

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


def test_a_choice_may_be_in_any_case(monkeypatch):
    monkeypatch.setenv("ROUTER_ASK", "ALWAYS")
    Path(".env").write_text("ROUTER_WHEN_UNSURE=Work\nROUTER_CACHE=MEMORY\n")
    assert Settings.read().router_options() == {"ask": "always", "when_unsure": "work", "cache": "memory"}
    assert Router.from_env().triage_sync("add a button").needs_confirmation


def test_a_misspelt_variable_and_an_unreadable_line_are_named_once_without_their_values(monkeypatch, caplog):
    monkeypatch.setenv("ROUTER_DEADLIN", "SECRET")
    Path(".env").write_text("# keys\n\nOPENAI_API_KEY SECRET\nROUTER_TOKN=SECRET\nSECRET\nROUTER_ASK=never\nOTHER=1\n")
    expected = [
        ".env, line 3: cannot read OPENAI_API_KEY; write NAME=value, and close any quote",
        ".env, line 5: cannot read it; write NAME=value, and close any quote",
        "ROUTER_DEADLIN is not a setting, and is ignored; did you mean ROUTER_DEADLINE?",
        "ROUTER_TOKN is not a setting, and is ignored; did you mean ROUTER_TOKEN?",
    ]
    result = run("triage", "hello")
    assert (result.exit_code, result.stderr.splitlines()) == (0, [f"warning: {each}" for each in expected])
    assert not Router.from_env().triage_sync("").needs_confirmation
    assert caplog.messages == expected


def test_a_well_formed_file_gets_no_warning(caplog):
    Path(".env").write_text(EXAMPLE + 'export ROUTER_INSTRUCTIONS="one\ntwo"  # ROUTER_TOKEN is above\n')
    Router.from_env()
    assert (caplog.messages, Settings.read().instructions) == ([], "one\ntwo")


@pytest.mark.parametrize(
    "lines",
    [
        'ROUTER_TOKEN="s3cret',
        "ROUTER_TOKEN s3cret",
        "ROUTER_TOKEN:s3cret",
        "set ROUTER_TOKEN=s3cret",
        '$env:ROUTER_TOKEN="s3cret"',
        'A="open\nROUTER_TOKEN="s3cret"',
        'A="open\nROUTER_TOKEN=s3cret\nB=shut"',
    ],
)
def test_nothing_is_served_while_the_tokens_line_is_unreadable(monkeypatch, lines):
    Path(".env").write_text(lines + "\n")
    with pytest.raises(ConfigError, match="ROUTER_TOKEN is unreadable"):
        create_app(Router())
    # The missing taxonomy would stop it from listening even if the check under test were broken.
    refusal = run("serve", "--taxonomy", "missing").stderr
    assert ("ROUTER_TOKEN is unreadable" in refusal, "s3cret" in refusal) == (True, False)
    monkeypatch.setenv("ROUTER_TOKEN", "another")
    assert Settings.read().server_token() == "another"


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
