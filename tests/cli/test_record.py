import json
import os
from pathlib import Path

import pytest

from tests.support.provider import answer, says, status
from tests.support.terminal import printed, run

ROWS = [
    {"set": "turn", "text": "hello", "expect": {"kind": ["greeting"]}},
    {"set": "turn", "text": "the footer", "escalate": "always"},
    {"set": "output", "text": "a garden", "escalate": "always"},
    {"set": "output", "text": "a garden", "escalate": "always", "intent": "build", "complexity": "simple"},
]
REPLAY = ["--llm", "openai/small", "--fixtures", "recorded", "--deadline", "30"]


@pytest.fixture
def record(model):
    def record(*flags, rows=ROWS):
        Path("rows.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
        return run("record", "rows.jsonl", "--fixtures", "recorded", *model, *flags)

    return record


def prompts_recorded():
    return sorted(json.loads(path.read_text())["prompt"] for path in Path("recorded").glob("*.json"))


def test_what_was_recorded_is_replayed_with_no_server(record, provider):
    provider.will(answer(kind="status"))
    result = record()
    assert (result.exit_code, prompts_recorded()) == (0, ["output", "shape", "turn"])
    assert "4 rows: 3 exchanges recorded, 0 already there" in result.stdout
    assert "1 row needed no LLM" in result.stdout
    assert printed("triage", "the footer", "--escalate", "always", *REPLAY)["kind"] == "status"
    assert provider.count == 3


def test_unsure_rows_are_recorded_by_default(record, monkeypatch):
    monkeypatch.setenv("ROUTER_GATE_OUTPUT", "1")
    record(rows=[{"set": "output", "text": "a garden"}])
    assert printed("classify", "a garden", *REPLAY)["source"] == "llm"


def test_sure_rows_are_recorded_with_all(record):
    replay = ["triage", "hello", "--escalate", "always", *REPLAY]
    record(rows=ROWS[:1])
    missed = run(*replay)
    assert missed.exit_code == 2
    assert "router record" in missed.stderr
    record("--all", rows=ROWS[:1])
    assert printed(*replay)["source"] == "llm"


def test_a_second_run_asks_nothing_unless_told_to_overwrite(record, provider):
    record()
    assert "0 exchanges recorded, 3 already there" in record().stdout
    assert provider.count == 3
    assert "3 exchanges recorded" in record("--overwrite").stdout
    assert provider.count == 6


def test_an_outage_is_reported_by_line_and_recorded_next_time(record, provider):
    provider.will(status(400))
    result = record()
    assert (result.exit_code, prompts_recorded()) == (1, [])
    assert "rows.jsonl, line 2: the LLM gave no answer (bad_request)" in result.stderr
    assert "0 exchanges recorded" in result.stdout
    provider.will(answer())
    assert (record().exit_code, len(prompts_recorded())) == (0, 3)


def test_an_unusable_answer_is_kept_and_reported(record, provider):
    provider.will(says("no idea"))
    result = record(rows=ROWS[1:2])
    assert (result.exit_code, prompts_recorded()) == (1, ["turn"])
    assert "(invalid)" in result.stderr


def test_a_bad_row_does_not_stop_the_others(record):
    result = record(rows=[{"set": "chat", "text": "hi"}, ROWS[1]])
    assert (result.exit_code, prompts_recorded()) == (1, ["turn"])
    assert "line 1: unknown set 'chat'" in result.stderr


def test_a_missing_file_fails_before_any_request(record, provider):
    assert (record("nope.jsonl").exit_code, provider.count) == (2, 0)


@pytest.mark.parametrize(("flags", "cause"), [([], "needs a model"), (["--llm", "openai/small"], "needs a folder")])
def test_it_says_what_is_missing(flags, cause):
    result = run("record", "rows.jsonl", *flags)
    assert result.exit_code == 2
    assert cause in result.stderr


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX modes")
def test_fixtures_are_as_private_as_the_rows_that_they_quote(record):
    Path("rows.jsonl").touch(0o600)
    Path("before").touch()
    record()
    Path("after").touch()
    assert {path.stat().st_mode & 0o777 for path in Path("recorded").iterdir()} == {0o600}
    assert Path("after").stat().st_mode == Path("before").stat().st_mode
