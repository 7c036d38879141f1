"""Files in every format version that has been released still open. Never rebuild those in stored/."""

from pathlib import Path

from router import Proposal, Router, Taxonomy
from router.learning.log import read_traffic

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


def test_a_version_1_traffic_log_is_read_whole():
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
