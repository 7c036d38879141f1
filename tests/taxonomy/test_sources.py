import json

import pytest

from router import InputError, Router, Taxonomy
from tests.support.shop import EXAMPLES
from tests.support.terminal import printed, run

YAML = r"""
labels:
  refund:
    description: Wants money back
    patterns: ['RMA-\d+']
    examples:
      - Money back, café 😀
      - yes
  404:
    - page not found
  legal:
    description: Threatens to sue
out_of_scope:
  - nice day
"""
CSV = r"""Text,Label,Description,Pattern
"Money back, café 😀",refund,Wants money back,RMA-\d+
yes,refund,Wants money back,RMA-\d+
page not found,404,,
,legal,Threatens to sue,
nice day,out_of_scope,,
"""
ROWS = [
    {"text": "Money back, café 😀", "label": "refund", "description": "Wants money back", "pattern": r"RMA-\d+"},
    {"text": "yes", "expect": {"label": ["refund", "legal"]}},
    {"text": "page not found", "label": 404},
    {"label": "legal", "description": "Threatens to sue"},
    {"text": "nice day", "label": None},
]
REFUND = {"description": "Wants money back", "patterns": [r"RMA-\d+"], "examples": ["Money back, café 😀", "yes"]}
OUTLINE = {
    "refund": REFUND,
    "404": ["page not found"],
    "legal": {"description": "Threatens to sue"},
    "out_of_scope": ["nice day"],
}


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("labels.yaml", YAML.encode()),
        ("labels", YAML.encode()),
        ("labels.csv", CSV.encode()),
        ("labels.csv", f"Our labels\n\n{CSV}".replace("\n", "\r\n").encode("utf-16")),
        ("labels.jsonl", "\n".join(map(json.dumps, ROWS)).encode()),
        ("labels.json", json.dumps(ROWS, indent=2).encode()),
        ("labels.json", json.dumps(OUTLINE, indent="\t").encode()),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_every_form_of_file_gives_the_taxonomy_that_python_does(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    Taxonomy.fit(name).save("from-file")
    Taxonomy.fit(
        {"refund": REFUND["examples"], "404": ["page not found"]},
        descriptions={"refund": "Wants money back", "legal": "Threatens to sue"},
        patterns={"refund": r"RMA-\d+"},
        out_of_scope=["nice day"],
    ).save("from-python")
    assert (tmp_path / "from-file").read_bytes() == (tmp_path / "from-python").read_bytes()


def test_labels_that_differ_only_in_their_unicode_form_are_one(tmp_path):
    (tmp_path / "a.csv").write_text("text,label\na,café\nb,cafe\u0301\nc,ｃafé\n", encoding="utf-8")
    assert Taxonomy.fit("a.csv").labels == ("café",)


def test_a_file_of_semantic_routers_routes_is_read_and_its_settings_are_not(tmp_path):
    (tmp_path / "routes.yaml").write_text(
        "router_type: indexed\nencoder: {type: openai}\nroutes:\n"
        "- {name: refund, utterances: [money back], description: null, confidence_threshold: 0.4, metadata: {}}\n"
    )
    taxonomy = Taxonomy.fit("routes.yaml", descriptions={"refund": "Wants money back"})
    assert (taxonomy.labels, taxonomy.encoder, taxonomy.descriptions["refund"]) == (
        ("refund",),
        None,
        "Wants money back",
    )


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.yaml", "", "a.yaml is empty"),
        ("a.yaml", "# nothing yet\n", "holds no labels"),
        ("a.yaml", "refund: [a]\nrefund: [b]\n", "line 2: 'refund' is given twice"),
        ("a.yaml", "refund:\n  - Error: declined\n", "line 2: expected text; put quotes"),
        ("a.yaml", "refund:\n  exmples: [a]\n", "line 2: a label has no 'exmples'"),
        ("a.yaml", "refund:\nlate: [a]\n", "line 1: the label 'refund' needs an example"),
        ("a.yaml", 'refund:\n  pattern: "\\d+"\n', "line 2: not valid YAML .* single quotes"),
        ("a.csv", "text,label\n", "holds no labels"),
        ("a.csv", "text,label\nhello,\n", "line 2: the row has no label"),
        ("a.csv", "text,label\nhello, you,greet\n", "line 2: the row has 3 cells"),
        ("a.csv", "text,label\na,late\nb,Late.\n", "line 3: the label 'Late.' is 'late' in an earlier row"),
        ("a.csv", "hello,greet\n", 'no header row with "text" and "label"'),
        ("a.csv", "text,label,description\na,x,one\nb,x,two\n", "line 3: 'x' already has another description"),
        ("a.jsonl", '{"text": "a", "label": "x"}\n{"text": \n', "line 2: not valid JSON"),
        ("a.jsonl", '{"text": "a", "label": true}\n', "line 1: a label must be a string"),
    ],
)
def test_a_fault_in_a_file_is_named_with_its_line(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=message):
        Taxonomy.fit(name)


def test_the_command_writes_a_file_that_the_other_commands_use(tmp_path):
    rows = [json.dumps({"text": text, "label": label}) for label, own in EXAMPLES.items() for text in own]
    (tmp_path / "outside.txt").write_text("nice day\n")
    arguments = ["--out", "shop.taxonomy", "--precision", "0.9", "--out-of-scope", "outside.txt"]
    report = printed("fit", "-", *arguments, stdin="\n".join(rows))
    assert (report["examples"], report["wanted_precision"]) == (76, 0.9)
    assert printed("choose", "refund my toaster", "--taxonomy", "shop.taxonomy")["label"] == "refund"
    assert Router().choose_sync(Taxonomy.load("shop.taxonomy"), "Nice day!").confident


def test_the_command_reports_weak_labels_as_plain_text(tmp_path):
    (tmp_path / "a.jsonl").write_text(json.dumps({"text": "money back", "label": "\x1b[31m[red]"}))
    result = run("fit", "a.jsonl", "--out", "a.taxonomy")
    assert result.stdout.startswith("Wrote a.taxonomy: 1 label, 1 example.\n")
    assert r"'\x1b[31m[red]': 1 example" in result.stdout
    assert "warning: No threshold" in result.stderr


def test_an_example_that_yaml_cuts_short_is_warned_of_and_a_comment_is_not(tmp_path):
    (tmp_path / "a.yaml").write_text(
        'late: # shipping\n  - order #4411 is late\n  - "parcel #2 is lost" # quoted\n  - still waiting  # a comment\n'
        "  - C# course not sent\n  - #slow again\n"
    )
    cut = [warning for warning in printed("fit", "a.yaml", "--out", "a")["warnings"] if "cut short" in warning]
    assert [warning.partition(" for a comment")[0] for warning in cut] == [
        "Line 2: 'order' of 'late' is cut short, as YAML takes '#4411 is late'",
        "Line 6: '' of 'late' is cut short, as YAML takes '#slow again'",
    ]


def test_too_many_labels_are_refused_before_any_fitting(tmp_path):
    (tmp_path / "a.csv").write_text("text,label\n" + "".join(f"my refund,T-{n}\n" for n in range(2001)))
    steps = []
    with pytest.raises(InputError, match=r"2,001 labels.*at most 2,000.*'T-0', 'T-1'"):
        Taxonomy.fit("a.csv", on_progress=lambda *step: steps.append(step))
    assert steps == []


@pytest.mark.parametrize(
    ("content", "out", "message"),
    [
        ("text,label\na,x\n", "a.csv", "would overwrite a.csv"),
        ("text,label\na,x\n", "no/such", "its folder does not exist"),
        ("text,label\na,\n", "old", "line 2"),
    ],
)
def test_a_failed_command_loses_nothing(tmp_path, content, out, message):
    (tmp_path / "a.csv").write_text(content)
    (tmp_path / "old").write_text("kept")
    result = run("fit", "a.csv", "--out", out, "--force")
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr
    assert [(tmp_path / name).read_text() for name in ("a.csv", "old")] == [content, "kept"]
