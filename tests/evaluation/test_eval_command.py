import json
from html.parser import HTMLParser
from pathlib import Path

import pytest

from tests.support import provider

HELD_OUT = Path(__file__).parents[2] / "corpus" / "held-out"
SECRET = "zanzibar"


def pinned(expected, **fields):
    """A row whose answer is `budget`, for certain."""
    return {"text": "money", "shape": "budget", "intent": "travel", "expect": expected, **fields}


ROWS = [pinned({"shape": "budget", "intent": "learn"})] * 3 + [pinned({"shape": "tracker", "intent": "travel"})]


def test_the_summary_gives_each_labels_accuracy(run, write):
    result = run(write(ROWS))
    lines = [" ".join(line.split()) for line in result.stdout.splitlines()]
    assert (result.exit_code, result.stderr) == (0, "")
    assert "Accuracy 75.0% 3/4 on shape" in lines
    assert "intent 25.0% 1/4 0.750" in lines
    assert "shape: budget, expected tracker" in lines
    assert "No threshold reaches 95% precision on these rows." in lines


@pytest.mark.parametrize(
    ("floors", "status", "said"),
    [
        (["0.25"], 0, ""),
        (["0.5"], 1, "intent is right in 1 of 4 rows (25.00%), under the floor of 0.5"),
        (["0.75", "intent=0.2"], 0, ""),
        (["shape=0.76"], 1, "shape is right in 3 of 4"),
        (["kind=0.5"], 2, "no kind to check"),
        (["90"], 2, "from 0 to 1"),
        (["nan"], 2, "from 0 to 1"),
    ],
)
def test_a_floor_sets_the_exit_status(run, write, floors, status, said):
    result = run(write(ROWS), *(f"--min-accuracy={floor}" for floor in floors))
    assert result.exit_code == status
    assert said in result.stderr


def test_a_bad_row_fails_the_run_but_not_the_report(run, write):
    result = run(write([*ROWS, pinned({"shape": "blob"})]), "--json")
    assert result.exit_code == 1
    assert "rows.jsonl, line 5: unknown expected shape 'blob'" in result.stderr
    assert json.loads(result.stdout)["sets"]["output"]["accuracy"] == {"right": 3, "rows": 4, "share": 0.75}


@pytest.mark.parametrize("name", ["turn", "output"])
def test_the_named_threshold_keeps_its_promise(run, name):
    path = HELD_OUT / {"turn": "turns.jsonl", "output": "prompts.jsonl"}[name]
    promised = json.loads(run(path, "--json", "--precision", "0.93").stdout)["sets"][name]["target"]["reached"]
    again = run(path, "--json", **{f"ROUTER_GATE_{name.upper()}": f"{promised['threshold']:g}"})
    assert json.loads(again.stdout)["sets"][name]["settled"] == promised
    assert promised["precision"]["share"] >= 0.93


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["missing.jsonl"], "cannot read missing.jsonl"),
        (["rows.jsonl", "--precision", "97"], "such as 0.97"),
        (["rows.jsonl", "--html", "nowhere/report.html"], "its folder does not exist"),
        (["--html", "rows.jsonl", "other.jsonl"], "rows.jsonl is not an earlier output"),
        (["rows.jsonl", "--by", "Text", "--no-misses"], "would show the rows' text"),
    ],
)
def test_bad_usage_is_a_message_and_loses_nothing(run, write, arguments, said):
    before = (path := write(ROWS)).read_bytes()
    result = run(*arguments)
    assert (result.exit_code, result.stdout, path.read_bytes()) == (2, "", before)
    assert said in result.stderr


@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_no_misses_keeps_every_rows_text_out(run, write, tmp_path, flags):
    rows = [
        pinned({"shape": "tracker"}, text=SECRET, id=SECRET),
        pinned({"shape": SECRET}),
        pinned({SECRET: "budget"}),
        pinned({"shape": "budget"}, intent=SECRET),
        pinned({"shape": "budget"}, content_mode=SECRET),
        pinned({"shape": "budget"}, set=SECRET),
        {SECRET: "action"},
    ]
    for hidden in (False, True):
        result = run(write(rows), "--html", "page.html", *flags, *["--no-misses"] * hidden)
        assert len(result.stderr.splitlines()) == 6
        outputs = [result.stdout, result.stderr, (tmp_path / "page.html").read_text(encoding="utf-8")]
        assert [SECRET in output for output in outputs] == [not hidden] * 3


def test_no_misses_keeps_text_out_of_errors_too(run, write, tmp_path):
    replay = ["--llm", "openai/small", "--fixtures", tmp_path, "--escalate", "always"]
    for arguments in (
        [write(f"{SECRET},action\n", "bare.csv")],
        [write([{"text": SECRET, "kind": "action"}]), *replay],
    ):
        assert SECRET in run(*arguments).stderr
        result = run(*arguments, "--no-misses")
        assert result.exit_code == 2
        assert SECRET not in result.stderr


def test_a_terminal_gets_text_and_no_commands(run, write):
    text = "[red]x[/] \x1b[2J \ud800 :smile:"
    result = run(write([pinned({"shape": "tracker"}, text=text, id="\x1b]0;t\x07", team="\x1b[1m")]), "--by", "team")
    assert "[red]x[/] \\x1b[2J \ufffd :smile:" in result.stdout
    assert "\x1b" not in result.stdout


def test_it_says_so_when_a_real_exchange_makes_things_worse(run, write):
    rows = [{"text": f"what is port {n}?", "kind": kind} for n, kind in enumerate(["question", "question", "action"])]
    with provider.Provider(provider.answer(kind="action")) as server:
        flags = ["--llm", "openai/small", "--base-url", server.url(), "--deadline", "30"]
        said = run(write(rows), *flags, "--escalate", "always").stdout
    assert "3 of 3 rows went to the LLM: 3 requests, 360 tokens in and 45 out, 0 cached, 0 degraded." in said
    assert "Escalating makes things worse: on kind, the LLM fixed 1 of the local guesses and broke 2." in said
    assert "ROUTER_RELIABILITY=0.33" in said


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text = [], []
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text.append(data)


def test_the_page_is_self_contained_and_text_stays_text(run, write, tmp_path):
    markup = '</blockquote><img src=x onerror="alert(1)">&amp;'
    rows = [*ROWS, pinned({"shape": "tracker"}, text=markup, id=markup, **{"<img>": markup}), pinned({"shape": markup})]
    run(write(rows, "<img>.jsonl"), "--html", "page.html", "--by", "<img>", "--baseline", "<img>")
    page = Page(tmp_path / "page.html")
    assert markup in page.text
    assert not {"img", "script", "link", "iframe"} & {tag for tag, _ in page.tags}
    assert not [attributes for _, attributes in page.tags if attributes.keys() & {"src", "href"}]


def test_the_page_draws_both_charts_and_marks_the_gate(run, write, tmp_path):
    run(write(ROWS), "--html", "page.html", ROUTER_GATE_OUTPUT="0.8")
    page = Page(tmp_path / "page.html")
    charts = [attributes["aria-label"] for tag, attributes in page.tags if tag == "svg"]
    assert charts == ["Reliability diagram", "Precision against the share settled"]
    shown = {"The gate 0.8: 100.0% settled, 75.0% right", "Confidence 100.0%: 75.0% right (3/4)", "Confusion: shape"}
    assert shown <= set(page.text)


@pytest.mark.parametrize("row", [{"text": "x", "intent": "learn"}, {"text": " ", "kind": "action"}])
def test_rows_that_leave_nothing_to_chart_still_get_a_report(run, write, tmp_path, row):
    assert run(write([row]), "--html", "page.html").exit_code == 0
    assert "Labels" in Page(tmp_path / "page.html").text
