import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from router import Output, Route, Router, Turn, __version__
from tests.support.provider import answer, status
from tests.support.terminal import COMMAND, printed, run

BLOGS = "Write 10 blogs on AI safety"


@pytest.mark.parametrize(("command", "kind"), [("route", Route), ("triage", Turn), ("classify", Output)])
def test_json_is_the_librarys_decision(command, kind):
    assert kind.model_validate(printed(command, BLOGS)) == getattr(Router(), f"{command}_sync")(BLOGS)


def test_a_person_sees_the_answer_and_the_evidence_with_no_colour():
    shown = run("classify", BLOGS).stdout
    line = next(line for line in shown.splitlines() if line.startswith("  text"))
    assert "checklist of items" in shown.splitlines()[0]
    assert "10 blogs" in line.partition("«")[2]
    assert line.replace("«", "").replace("»", "").endswith(BLOGS)
    assert "\x1b" not in shown


def test_a_greeting_shows_no_output():
    shown = run("route", "hello").stdout
    assert "greeting" in shown
    assert "Output" not in shown


def test_a_dash_reads_standard_input_in_any_encoding():
    output = printed("classify", "-", stdin=f"{BLOGS}\r\n".encode("utf-16"))
    assert Output.model_validate(output) == Router().classify_sync(BLOGS)


def test_flags_are_the_calls_arguments():
    pins = ["--intent", "learn", "--shape", "routine", "--content-mode", "false", "--complexity", "massive"]
    output = printed("classify", BLOGS, *pins, "--tag", "t1", "--ask-policy", "always")
    assert [output[name] for name in ("intent", "shape", "content_mode", "complexity", "tag")] == [
        *("learn", "routine", False, "massive", "t1")
    ]
    assert output["needs_confirmation"]
    assert printed("classify", BLOGS, "--output-as", "plan")["shape"] == "project"
    narrowed = printed("classify", BLOGS, "--shapes", "budget,tracker", "--shapes", "document")
    assert {each["shape"] for each in (narrowed, *narrowed["alternatives"])} == {"budget", "tracker", "document"}


MESSAGES = [{"role": "user", "content": "login is broken"}, {"role": "assistant", "content": "Shall I fix the bug?"}]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("h.json", json.dumps(MESSAGES, indent=2)),
        ("h.json", json.dumps({"model": "m", "messages": MESSAGES})),
        ("h.jsonl", "\n".join(map(json.dumps, MESSAGES))),
        ("h.csv", "Role;Content\nUser;login is broken\nAssistant;Shall I fix the bug?\n"),
    ],
)
def test_history_is_read_from_a_file(name, content):
    Path(name).write_text(content)
    turn = Turn.model_validate(printed("triage", "yes", "--history", name))
    assert turn == Router().triage_sync("yes", history=MESSAGES) != Router().triage_sync("yes")


@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_markup_and_control_codes_stay_text(flags):
    text = "[/x] :smile: \x1b[2J\x9b\x07\u202e"
    shown = run("route", f"list {text}", "--tag", text, *flags).stdout
    assert not set(shown) & set("\x1b\x9b\x07\u202e")
    if flags:
        assert json.loads(shown)["turn"]["tag"] == text
    else:
        assert r"[/x] :smile: \x1b[2J\x9b\x07\u202e" in shown


def test_a_long_text_is_shown_in_brief():
    shown = run("triage", "-", stdin="fix this " + "word " * 20_000).stdout
    assert "characters ...]" in " ".join(shown.split())
    assert len(shown) < 5000


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--shape", "blob"], "unknown shape 'blob'; use one of: project"),
        (["--shape", "budget", "--content-mode", "true"], "content_mode cannot be true"),
        (["--escalate", "always"], "needs an LLM"),
        (["--history", "nope\x1b.json"], r"cannot read nope\x1b.json"),
        (["--llm", "gpt"], "openai/MODEL"),
        (["--fixtures", "folder"], "--fixtures needs a model"),
        (["--deadline", "-1"], "deadline must be a positive"),
    ],
)
def test_bad_input_exits_2_with_its_cause_on_standard_error(arguments, cause):
    result = run("route", "hi", *arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr


def test_too_long_a_text_is_refused():
    result = run("route", "-", stdin="x" * 1_000_001)
    assert result.exit_code == 2
    assert "1,000,000" in result.stderr


def test_flags_outrank_variables_which_outrank_dotenv(monkeypatch):
    Path(".env").write_text("ROUTER_ASK=always\n")
    command = ["classify", BLOGS, "--output-as", "list"]
    assert printed(*command)["needs_confirmation"]
    monkeypatch.setenv("ROUTER_ASK", "never")
    assert not printed(*command)["needs_confirmation"]
    assert printed(*command, "--ask-policy", "always")["needs_confirmation"]


def test_the_llm_is_asked_and_can_be_turned_off(provider, model, monkeypatch):
    provider.will(answer(kind="status"))
    assert printed("triage", BLOGS, "--escalate", "always", *model)["kind"] == "status"
    monkeypatch.setenv("ROUTER_LLM", "openai/small")
    assert "needs an LLM" in run("triage", BLOGS, "--escalate", "always", "--llm", "none").stderr


def test_a_failed_llm_is_shown_and_the_local_guess_stands(provider, model):
    provider.will(status(401))
    result = run("triage", "hello", "--escalate", "always", *model)
    assert result.exit_code == 0
    assert "greeting" in result.stdout
    assert "LLM failed  auth" in result.stdout


def test_undecodable_arguments_on_an_ascii_terminal_get_a_decision():
    command = [*COMMAND, "route", b"fix the caf\xe9 \xe4\xbd\xa0 page", "--tag", b"\xff"]
    done = subprocess.run(command, capture_output=True, env={**os.environ, "PYTHONIOENCODING": "ascii"})
    assert (done.returncode, done.stderr) == (0, b"")
    assert b"[[fix" in done.stdout


@pytest.mark.parametrize("arguments", [["route", "hi"], ["batch", "-"]])
def test_a_closed_pipe_ends_quietly(arguments):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*COMMAND, *arguments], input=b"hi\n", stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


def test_a_keyless_command_loads_nothing_heavy():
    command = [sys.executable, "-X", "importtime", *COMMAND[1:], "route", "hi"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in loaded
    assert not loaded & {"openai", "anthropic", "instructor", "numpy", "sklearn", "fastapi", "httpx2"}


def test_the_version_is_the_packages():
    result = run("--version")
    assert (result.exit_code, result.stdout) == (0, f"router {__version__}\n")


def test_a_person_sees_the_other_labels_and_which_were_pinned():
    shown = " ".join(run("classify", BLOGS, "--intent", "learn").stdout.split())
    assert "intent learn (pinned) complexity" in shown


def test_a_new_argument_gets_its_flag():
    Path("previous.json").write_text('{"shape": "budget"}')
    program = """
from router import arguments, engine
arguments.argument_schemas().update(previous={"type": "object"}, top_k={"type": "integer"})
arguments.ARGUMENT_NAMES["classify"] |= {"previous", "top_k"}
engine.check_arguments = lambda call, given, allowance: print(given) or {}
from router.cli import main; main()
"""
    command = [sys.executable, "-c", program, "classify", "hi", "--previous", "previous.json", "--top-k", "3"]
    assert subprocess.check_output(command, text=True).startswith("{'previous': {'shape': 'budget'}, 'top_k': 3}")


def test_an_empty_file_for_the_previous_output_is_an_error(tmp_path):
    (tmp_path / "previous.json").write_text("")
    result = run("classify", "make it 20", "--previous", tmp_path / "previous.json")
    assert (result.exit_code, "previous is not valid JSON" in result.output) == (2, True)
