"""What a contributor can do with only what the repository holds."""

import json
from dataclasses import replace

import pytest

from router import InputError
from router.cascade.flow import CaseOptions
from router.cascade.rules import Cue, CueTable
from router.classifier.fit import Channel, fit
from router.classifier.storage import load_classifier
from router.training.calibrate import FEWEST_HITS, calibrate, with_precisions
from router.training.corpus import read_labelled
from router.training.learn import RECIPES

TURNS, OUTPUTS = RECIPES["turn"], RECIPES["output"]
SHIPPED = load_classifier(TURNS.folder)


@pytest.fixture
def labelled(tmp_path):
    def read(recipe, *rows):
        lines = [{"set": recipe.label_set.name, "text": text, "expect": expect} for text, expect in rows]
        (tmp_path / "rows.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
        return read_labelled([tmp_path / "rows.jsonl"], recipe.label_set)

    return read


@pytest.fixture
def with_rule(monkeypatch):
    def add(pattern):
        table = CueTable(Cue("sailors-greeting", pattern, decisive=True, kind="greeting"))
        monkeypatch.setattr("router.turn.features.WHOLE_MESSAGE", table)
        return replace(TURNS, label_set=replace(TURNS.label_set, cues=[*TURNS.label_set.cues, table]))

    return add


def greetings(count, kind="greeting"):
    return [("avast matey", {"kind": [kind]})] * count


QUESTIONS = [("why is the header blue?", {"kind": ["question"]})] * 100


@pytest.mark.parametrize(
    ("right", "wrong", "settles"),
    [(0, 0, False), (FEWEST_HITS - 1, 0, False), (FEWEST_HITS, 0, True), (FEWEST_HITS, FEWEST_HITS, False)],
)
def test_a_new_rule_settles_once_the_corpus_shows_it_right(labelled, with_rule, right, wrong, settles):
    recipe = with_rule("^avast matey$")
    corpus = labelled(recipe, *QUESTIONS, *greetings(right), *greetings(wrong, "action"))
    calibration = with_precisions(SHIPPED.calibration, recipe, SHIPPED.model, corpus)
    (row,) = labelled(recipe, *greetings(1))
    turn = recipe.guess(CaseOptions(classifier=replace(SHIPPED, calibration=calibration)), row)
    assert ((turn.source, turn.kind, turn.confident) == ("rules", "greeting", True)) == settles
    assert calibration.curves == SHIPPED.calibration.curves


def test_counts_from_real_text_vouch_for_their_own_pattern_alone(labelled, with_rule):
    recipe = with_rule("^avast matey$")
    corpus = labelled(recipe, *QUESTIONS)
    measured = calibrate(recipe, SHIPPED.model, labelled(recipe, *greetings(20)), corpus)
    assert "sailors-greeting" in measured.precision
    assert with_precisions(replace(measured, precision={}), recipe, SHIPPED.model, corpus) == measured
    edited = with_rule("^avast( matey)?$")
    assert "sailors-greeting" not in with_precisions(measured, edited, SHIPPED.model, corpus).precision


def test_an_edit_does_not_clear_a_rules_faults_on_real_text(labelled, with_rule):
    # With no floor on the gate, a poor rule's precision is kept and can be compared.
    recipe = replace(with_rule("^avast matey$"), lowest_gate=0)
    corpus = labelled(recipe, *QUESTIONS, *greetings(20))
    measured = calibrate(recipe, SHIPPED.model, labelled(recipe, *greetings(20, "action")), corpus)
    edited = with_precisions(measured, replace(with_rule("^avast( matey)?$"), lowest_gate=0), SHIPPED.model, corpus)
    assert edited.precision["sailors-greeting"] == measured.precision["sailors-greeting"] < 0.6


def test_a_row_teaches_only_the_labels_that_it_has(labelled):
    turns = labelled(TURNS, ("fix it", {"kind": ["action"]}), ("still no answer?", {"reposted": [True]}))
    outputs = labelled(OUTPUTS, ("a week in Rome", {"intent": ["travel"]}), ("my spending", {"shape": ["budget"]}))
    examples = [*map(TURNS.example, turns), *map(OUTPUTS.example, outputs)]
    implied = {"in_scope": ["yes"], "revises": ["no"], "stance": ["none"]}  # By being a first message.
    assert [{head: own for head, own in e.answers.items() if own and own != implied.get(head)} for e in examples] == [
        {"kind": ["action"]},
        {"reposted": ["yes"]},
        {"intent": ["travel"]},
        {"reading": ["budget steps"]},
    ]


def test_each_head_learns_from_the_rows_that_teach_it(labelled):
    rows = [("fix", {"kind": ["action"]}), ("why", {"kind": ["question"]})]
    rows += [("again", {"reposted": [True]}), ("once", {"reposted": [False]})]
    examples, channels = list(map(TURNS.example, labelled(TURNS, *rows))), {"words": Channel("sum")}
    heads = {"kind": ["action", "question"], "reposted": ["no", "yes"]}
    odds = fit(examples, heads, channels).predict({"words": ["fix", "again"]})
    assert min(odds["kind"]["action"], odds["reposted"]["yes"]) > 0.55
    with pytest.raises(InputError, match="to learn reposted"):
        fit(examples[:2], heads, channels)


def test_a_misspelt_label_in_the_corpus_is_named_with_its_line(labelled):
    with pytest.raises(InputError, match=r"rows\.jsonl, line 2: unknown kind 'acton'"):
        labelled(TURNS, ("hi", {"kind": ["greeting"]}), ("fix it", {"kind": ["acton"]}))
