"""Files in every format version that has been released still open. Never rebuild those in stored/."""

from dataclasses import replace
from pathlib import Path

import pytest

from router import Proposal, Router, Taxonomy
from router.classifier.model import Model, Table
from router.classifier.storage import load_classifier, load_learned
from router.engine import LABEL_SETS
from router.training.traffic import read_traffic

STORED = Path(__file__).with_name("stored")


def test_a_version_1_taxonomy_keeps_its_labels_patterns_and_weights():
    taxonomy = Taxonomy.load(STORED / "taxonomy-1.gz")
    assert (taxonomy.labels, dict(taxonomy.descriptions)) == (("repairs", "stores"), {"stores": "Supplies"})
    choices = [Router().choose_sync(taxonomy, text) for text in ("chase PO-41", "the tap is broken")]
    assert [(choice.label, choice.source) for choice in choices] == [("stores", "rules"), ("repairs", "classifier")]


def test_version_1_learnt_weights_still_teach_their_words():
    router = Router(learned=STORED / "learned-1.gz")
    assert [router.triage_sync(f"green ladder {word}").kind for word in ("wibble", "frobnik")] == ["question", "action"]
    assert router.classify_sync("green ladder zorgram").shape == "tracker"


def test_version_1_learnt_weights_apply_after_classes_move_and_heads_classes_and_tables_are_added():
    corrections = load_learned(STORED / "learned-1.gz")["turn"].corrections
    shipped = load_classifier(LABEL_SETS["turn"].folder).model
    heads = {"mood": ["calm", "cross"], **{head: ["new", *own[::-1]] for head, own in reversed(shipped.heads.items())}}
    places = {column: place for place, column in enumerate(shipped.columns)}
    columns = [places.get((head, name)) for head, classes in heads.items() for name in classes]
    tables = {name: table.with_columns(columns) for name, table in shipped.tables.items()}
    later = Model(
        heads,
        [-50.0 if place is None else shipped.bias[place] for place in columns],
        {"added": Table([], b"", 1.0, "sum"), **tables},
    )
    for word, kind in (("wibble", "question"), ("frobnik", "action")):
        features = {"words": [word], "meaning": [word], "added": [word]}
        then, now = (model.corrected(corrections).predict(features) for model in (shipped, later))
        assert now["kind"][kind] > later.predict(features)["kind"][kind] + 0.1
        assert now["mood"] == {"calm": 0.5, "cross": 0.5}
        for head, odds in then.items():
            assert now[head] == pytest.approx({"new": 0, **odds})


@pytest.mark.parametrize("added", [{}, {"mood": ("calm", "cross")}])
def test_a_version_1_traffic_log_is_read_whole_even_after_a_label_is_added(monkeypatch, added):
    for name, label_set in LABEL_SETS.items():
        monkeypatch.setitem(LABEL_SETS, name, replace(label_set, labels={**label_set.labels, **added}))
    traffic = read_traffic([STORED / "traffic-1.jsonl"])
    assert traffic.faults == []
    assert [(row.subject, row.text, row.confirmed) for row in traffic.rows] == [
        ("turn", "aft winch wibble", False),
        ("choice", "aft winch plonko", False),
        ("output", "Write 10 blogs for my site", True),
    ]


def test_a_version_1_proposal_can_be_confirmed():
    output = Proposal.from_event((STORED / "proposal-1.json").read_text()).confirm(1)
    assert (output.shape, output.content_mode, output.item_count) == ("project", False, 10)
