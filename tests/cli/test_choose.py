import csv
import json
from pathlib import Path

import pytest

from router import Choice, Taxonomy
from tests.support.provider import answer
from tests.support.terminal import printed, run

EXAMPLES = {
    "refund": ["I want my money back", "refund my order", "please refund me", "give me a refund"],
    "delivery": ["where is my parcel", "my parcel is late", "track my delivery", "the parcel never came"],
}


@pytest.fixture(scope="module")
def taxonomy(tmp_path_factory):
    path = tmp_path_factory.mktemp("taxonomy") / "support.taxonomy"
    Taxonomy.fit(EXAMPLES, patterns={"refund": r"\brefund\b", "delivery": r"\bparcel\b"}).save(path)
    return ["--taxonomy", path]


def test_a_choice_is_printed_for_a_person_and_as_json(taxonomy):
    assert Choice.model_validate(printed("choose", "a refund please", *taxonomy)).label == "refund"
    assert "a «refund» please" in run("choose", "a refund please", *taxonomy).stdout


def test_labels_narrow_the_choice(taxonomy):
    assert printed("choose", "refund my parcel", "--labels", "delivery", *taxonomy)["label"] == "delivery"


def test_the_person_picks_a_label(taxonomy):
    result = run("choose", "zzz", "--ask", "--json", *taxonomy, stdin="1\n")
    choice = json.loads(result.stdout)
    assert choice["source"] == "user"
    assert f"1  {choice['label'].title()}" in result.stderr
    assert "Something else" in result.stderr


def test_a_batch_chooses_and_is_not_resumed_with_another_taxonomy(taxonomy):
    Path("in.txt").write_text("a refund please\nmy parcel\n")
    assert run("batch", "in.txt", "--out", "out.csv", *taxonomy).exit_code == 0
    rows = csv.DictReader(Path("out.csv").read_text("utf-8-sig").splitlines())
    assert [row["label"] for row in rows] == ["refund", "delivery"]
    Taxonomy.fit(EXAMPLES).save("other.taxonomy")
    assert "cannot resume" in run("batch", "in.txt", "-o", "out.csv", "--resume", "--taxonomy", "other.taxonomy").stderr


def test_choices_are_recorded_and_replayed(taxonomy, provider, model):
    provider.will(answer(label="delivery"))
    assert run("record", "-", "--all", "--fixtures", "recorded", *model, *taxonomy, stdin="hm\n").exit_code == 0
    replay = ["--llm", "openai/small", "--fixtures", "recorded", "--escalate", "always", "--deadline", "30"]
    assert (printed("choose", "hm", *taxonomy, *replay)["label"], provider.count) == ("delivery", 1)


def test_a_damaged_taxonomy_is_named():
    Path("bad.taxonomy").write_text("hello")
    result = run("choose", "hi", "--taxonomy", "bad.taxonomy")
    assert result.exit_code == 2
    assert "bad.taxonomy" in result.stderr
