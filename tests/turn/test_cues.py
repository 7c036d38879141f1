import json
from pathlib import Path

import pytest

from router.text.clean import clean
from router.turn.rules import BY_CLAUSE, OFFERS, TABLES

CUES = [(table, cue) for table in TABLES for cue in table.cues]


def parts(table, message):
    return message.clauses if table in BY_CLAUSE else [message.whole]


def fires(table, cue, text):
    return any(hit.cue is cue for clause in parts(table, clean(text)) for hit in table.scan(clause))


@pytest.mark.parametrize(("table", "cue"), CUES, ids=[cue.name for _, cue in CUES])
def test_a_cue_agrees_with_its_examples(table, cue):
    assert cue.hits
    assert cue.misses
    assert [text for text in cue.hits if not fires(table, cue, text)] == []
    assert [text for text in cue.misses if fires(table, cue, text)] == []


def test_cue_names_are_distinct():
    assert len({cue.name for _, cue in CUES}) == len(CUES)


def test_the_index_finds_what_trying_every_cue_finds():
    files = (Path(__file__).parents[2] / "corpus" / "turns").glob("*.jsonl")
    rows = [json.loads(line) for file in files for line in file.read_text(encoding="utf-8").splitlines()]
    said = [clean(row["text"]) for row in rows]
    offered = [clean(row["history"][-1]["content"]) for row in rows if "history" in row]
    assert len(said) > 4000
    lost = {}
    for table in TABLES:
        for message in offered if table is OFFERS else said:
            for clause in parts(table, message):
                found = {hit.cue for hit in table.scan(clause)}
                lost |= {c.name: clause.text for c in table.cues if c not in found and c.regex.search(clause.text)}
    assert lost == {}
