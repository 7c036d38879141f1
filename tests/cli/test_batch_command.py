import csv
import json
import os
import select
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from router import Route, Router
from tests.support.provider import after, answer, eventually, status
from tests.support.terminal import COMMAND, at_a_terminal, run, started

TEXTS = ["hello", "Write 10 blogs on AI safety", 'fix the "café"\npage', "what page am i on?"]
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals, locks and terminals")


def write_rows(texts=TEXTS, name="in.jsonl"):
    Path(name).write_text("".join(json.dumps({"id": f"r{n}", "text": text}) + "\n" for n, text in enumerate(texts)))
    return name


def parsed(output):
    return [json.loads(line) for line in output.splitlines()]


def table(name="out.csv"):
    with open(name, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def ids_in(name):
    return [row["id"] for row in (table(name) if name.endswith(".csv") else parsed(Path(name).read_bytes()))]


def test_each_row_gets_its_route_with_its_line_and_id():
    result = run("batch", write_rows())
    rows = parsed(result.stdout)
    assert result.exit_code == 0
    assert [(row["line"], row["id"]) for row in rows] == [(1, "r0"), (2, "r1"), (3, "r2"), (4, "r3")]
    assert [Route.model_validate(row) for row in rows] == [Router().route_sync(text) for text in TEXTS]
    assert "4 rows of in.jsonl" in result.stderr


def test_a_row_may_be_messages_and_its_own_text_outranks_them():
    messages = [{"role": "assistant", "content": "Shall I fix it?"}, {"role": "user", "content": "yes"}]
    rows = [{"messages": messages}, {"messages": messages, "text": "hello"}, {"messages": messages, "history": []}]
    run("batch", "-", "--call", "triage", "--out", "out.csv", stdin="\n".join(map(json.dumps, rows)))
    found = [(row["text"], row["handling"], row["stance"], "not both" in row["error"]) for row in table()]
    assert found == [("yes", "work", "accept", False), ("hello", "reply", "", False), ("", "", "", True)]


def test_a_table_has_a_column_for_the_scope_and_for_a_revision():
    messages = [{"role": "user", "content": text} for text in ("Write 10 blogs on AI safety", "make it 20")]
    rows = [{"messages": messages}, {"text": "why is this function slow?"}]
    run("batch", "-", "--out", "out.csv", stdin="\n".join(map(json.dumps, rows)))
    assert [(row["output.in_scope"], row["output.revises"]) for row in table()] == [
        ("true", "true"),
        ("false", "false"),
    ]


@pytest.mark.parametrize("kept", [100, -30, None])
def test_a_table_of_the_first_release_resumes(kept):
    released = (Path(__file__).parents[1] / "stored" / "batch-1.csv").read_bytes()
    Path("out.csv").write_bytes(released[:kept])
    assert run("batch", write_rows(), "--out", "out.csv", "--resume").exit_code == 0
    assert [(row["id"], row["turn.handling"]) for row in table()] == [
        (f"r{n}", handling) for n, handling in enumerate(["reply", "work", "work", "answer"])
    ]
    # Only a table that was cut in its header starts again, with today's columns.
    assert ("turn.stance" in table()[0]) == (kept == 100)


def test_a_rows_cells_outrank_the_flags_and_extra_columns_are_ignored():
    content = "Prompt;Shape;Content Mode;Owner\r\ntop 5 films;Routine;FALSE;x\r\ntop 5 films;;;y\r\n"
    flags = ["--column", "prompt", "--call", "classify", "--shape", "calendar", "--content-mode", "true"]
    rows = parsed(run("batch", "-", *flags, stdin=content.encode("utf-16")).stdout)
    assert [(row["shape"], row["content_mode"]) for row in rows] == [("routine", False), ("calendar", True)]


def test_bad_rows_are_reported_by_line_and_the_others_are_kept():
    content = '{"text":"hi"}\n{oops\n{"id":7,"text":"hi","shape":"blob"}\n{"text":5}\n{"id":NaN,"text":"hi \\ud800"}\n'
    result = run("batch", "-", stdin=content)
    rows = parsed(result.stdout)
    assert result.exit_code == 1
    assert ["error" in row for row in rows] == [False, True, True, True, False]
    assert [row["id"] for row in rows] == [None, None, 7, None, None]
    assert "line 2: not valid JSON" in result.stderr
    assert "line 3: unknown shape 'blob'" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["nope.jsonl"], "cannot read nope.jsonl"),
        (["in.jsonl", "--shape", "blob"], "unknown shape"),
        (["in.jsonl", "--call", "triage", "--shape", "budget"], "--shape does not apply to triage"),
        (["in.jsonl", "--resume"], "not a row that `router batch` wrote"),
    ],
)
def test_a_usage_error_leaves_the_output_file_alone(arguments, cause):
    write_rows()
    Path("out.jsonl").write_text("precious")
    result = run("batch", *arguments, "--out", "out.jsonl", "--force")
    assert result.exit_code == 2
    assert cause in result.stderr
    assert Path("out.jsonl").read_text() == "precious"


def test_no_csv_cell_can_start_a_formula():
    texts = ["=1+1", "+1", "-1+2", "@SUM(A1)", "\t=1", "\r=1", " =1", "＝1"]
    Path("in.jsonl").write_text("".join(json.dumps({"id": text, "text": text, "tag": text}) + "\n" for text in texts))
    assert run("batch", "in.jsonl", "--out", "out.csv").exit_code == 0
    rows = table()
    assert (len(rows), rows[0]["text"], rows[0]["id"]) == (len(texts), "'=1+1", "'=1+1")
    assert not [cell for row in rows for cell in row.values() if cell.lstrip(" ").startswith(tuple("=+-@\t\r＝"))]


@pytest.mark.parametrize("out", ["out.csv", "out.tsv"])
@pytest.mark.parametrize("delimiter", ",;\t")
def test_no_cell_is_a_formula_to_a_reader_that_expects_another_delimiter(out, delimiter):
    run("batch", write_rows(["see below;=1+1", "a,@b", "a\t+1", "a\n=1", 'a; "=1"', "a;\t-1", "a; b-c"]), "--out", out)
    with open(out, encoding="utf-8-sig", newline="") as file:
        cells = [cell for row in csv.reader(file, delimiter=delimiter) for cell in row]
    assert not [cell for cell in cells if cell.lstrip().startswith(tuple("=+-@"))]
    assert all(text in Path(out).read_text() for text in ("see below;'=1+1", "a; b-c"))


def test_csv_has_a_column_for_each_label():
    run("batch", write_rows(), "--out", "out.csv")
    greeting, blogs, *_ = rows = table()
    assert [row["text"] for row in rows] == TEXTS
    assert (greeting["turn.kind"], greeting["output.shape"]) == ("greeting", "")
    assert (blogs["output.content_mode"], blogs["output.item_count"]) == ("true", "10")


@pytest.mark.parametrize("out", ["out.jsonl", "out.csv"])
def test_resuming_from_any_cut_loses_and_repeats_nothing(out):
    command = ["batch", write_rows(), "--out", out, "--resume"]
    run(*command)
    whole = Path(out).read_bytes()
    breaks = [at for at, byte in enumerate(whole) if byte == ord("\n")]
    for cut in {0, 2, whole.index("é".encode()) + 1, *(at + step for at in breaks for step in (-9, 0, 1, 2))}:
        Path(out).write_bytes(whole[:cut])
        assert run(*command).exit_code == 0
        assert ids_in(out) == ["r0", "r1", "r2", "r3"], cut


def test_resuming_asks_the_llm_about_new_rows_only(provider, model):
    flags = ["--out", "out.jsonl", "--resume", "--call", "triage", "--escalate", "always", *model]
    run("batch", write_rows(TEXTS[:3]), *flags)
    run("batch", write_rows(), *flags)
    assert (provider.count, ids_in("out.jsonl")) == (4, ["r0", "r1", "r2", "r3"])


def test_resuming_remembers_that_a_row_was_bad():
    command = ["batch", write_rows(["hi", 5]), "--out", "out.csv", "--resume"]
    assert [run(*command).exit_code, run(*command).exit_code] == [1, 1]


@pytest.mark.parametrize("out", ["out.jsonl", "out.csv"])
@pytest.mark.parametrize(("texts", "flags"), [([*TEXTS[:3], "bye"], []), (TEXTS[:2], []), (TEXTS, ["--tag", "x"])])
def test_resuming_against_another_input_is_refused(out, texts, flags):
    run("batch", write_rows(), "--out", out)
    before = Path(out).read_bytes()
    result = run("batch", write_rows(texts), "--out", out, "--resume", *flags)
    assert (result.exit_code, Path(out).read_bytes()) == (2, before)
    assert "another input" in result.stderr


def test_the_output_of_a_newer_release_is_not_resumed():
    Path("out.jsonl").write_text('{"line":1,"id":"r0","digest":"v2:abc"}\n')
    assert "another release" in run("batch", write_rows(), "--out", "out.jsonl", "--resume").stderr


def test_the_input_is_never_overwritten():
    before = Path(write_rows()).read_bytes()
    os.link("in.jsonl", "link.jsonl")
    for out in ("in.jsonl", "link.jsonl"):
        assert "would overwrite in.jsonl" in run("batch", "in.jsonl", "--out", out).stderr
    with open("in.jsonl", "rb") as source, open("in.jsonl", "ab") as sink:
        assert subprocess.run([*COMMAND, "batch", "-"], stdin=source, stdout=sink, timeout=60).returncode == 2
    assert Path("in.jsonl").read_bytes() == before


def test_rows_keep_their_order_when_the_llm_answers_out_of_order(provider, model):
    provider.will(after(0.2, answer()), answer())
    rows = parsed(run("batch", write_rows(), "--call", "triage", "--escalate", "always", *model).stdout)
    assert [(row["id"], row["source"]) for row in rows] == [(f"r{n}", "llm") for n in range(4)]


def test_an_llm_outage_is_summed_up(provider, model):
    provider.will(status(400))
    result = run("batch", write_rows(), "--escalate", "always", *model)
    assert (result.exit_code, len(parsed(result.stdout))) == (0, 4)
    assert "no answer (bad_request) for 4 rows" in result.stderr


def test_the_rows_before_a_break_in_an_array_are_written(model):
    result = run("batch", "-", "--escalate", "always", *model, stdin='[{"text": "hi"},\n{"text": oops}]')
    assert (result.exit_code, len(parsed(result.stdout))) == (2, 1)


@posix
def test_a_co_process_gets_each_llm_answer_before_it_sends_the_next_row(provider, model):
    provider.will(after(0.05, answer()))
    command = ["batch", "-", "--call", "triage", "--escalate", "always", *model]
    with started(*command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as process:
        for text in (b"first\n", b"second\n"):
            process.stdin.write(text)
            assert select.select([process.stdout], [], [], 60)[0]
            assert json.loads(process.stdout.readline())["source"] == "llm"
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130


@posix
def test_a_killed_run_streams_holds_its_file_and_is_resumed():
    lines = Path(write_rows()).read_bytes().splitlines(keepends=True)
    out = Path("out.jsonl")
    with started("batch", "-", "--out", out, stdin=subprocess.PIPE) as process:
        process.stdin.write(b"".join(lines[:2]))
        process.stdin.flush()
        eventually(lambda: out.exists() and out.read_bytes().count(b"\n") == 2, seconds=60)
        assert "another batch is writing" in run("batch", "in.jsonl", "--out", out, "--resume").stderr
        process.send_signal(signal.SIGKILL)
    assert "Resuming after 2 rows" in run("batch", "in.jsonl", "--out", out, "--resume").stderr
    assert ids_in("out.jsonl") == ["r0", "r1", "r2", "r3"]


@posix
def test_a_terminal_shows_progress_and_ctrl_c_says_how_to_resume():
    with at_a_terminal("batch", "-", "--out", "out.jsonl", stdin=subprocess.PIPE) as (process, screen):
        process.stdin.write(b"hello\nthanks\n")
        process.stdin.flush()
        screen.wait_for("2 rows")
        screen.type("\x03")
        screen.wait_for("--resume")
        assert process.wait(60) == 130
