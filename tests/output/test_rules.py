"""The built-in rules, and the parse of the request that they read."""

import json
from pathlib import Path

import pytest

from router import Router, Shape
from router.output.request import find_request
from router.output.rules import TABLES
from router.text.clean import clean

CUES = [cue for table in TABLES for cue in table.cues]
CORPUS = Path(__file__).parents[2] / "corpus" / "prompts"


def rules_in(prompt):
    return {hit.rule for hit in Router().classify_sync(prompt).evidence}


@pytest.mark.parametrize("cue", CUES, ids=lambda cue: cue.name)
def test_a_rule_is_right_about_its_own_examples(cue):
    assert cue.hits and cue.misses
    assert [prompt for prompt in cue.hits if cue.name not in rules_in(prompt)] == []
    assert [prompt for prompt in cue.misses if cue.name in rules_in(prompt)] == []


def test_rules_have_distinct_names_and_every_shape_has_one():
    assert len({cue.name for cue in CUES}) == len(CUES)
    assert {cue.labels["shape"] for cue in CUES if "shape" in cue.labels} == set(Shape)


def test_the_index_finds_what_trying_every_rule_would():
    lines = [line for file in sorted(CORPUS.glob("*.jsonl")) for line in file.read_text("utf-8").splitlines()]
    assert len(lines) >= 5000
    for line in lines:
        request = find_request(clean(json.loads(line)["text"]))
        for clause in (request.order, request.naming):
            for table in TABLES:
                tried = [cue.name for cue in table.cues if cue.regex.search(clause.text)]
                assert [hit.cue.name for hit in table.scan(clause)] == tried, clause.text


@pytest.mark.parametrize(
    ("prompt", "phrase"),
    [
        ("Could you please draft a short apology email to a supplier?", "short apology email"),
        ("quick and cheap lunch ideas", "quick and cheap lunch ideas"),
        ("tips and tricks for origami", "tips and tricks"),
        ("an itinerary and a budget for Oslo", "itinerary"),
        ("write a memo reminding everyone to lock up", "memo"),
        ("wedding planning checklist", "wedding planning checklist"),
        ("some hands-on activities for a wet day", "hands on activities"),
        ("I was wondering if you could draft a toast", "toast"),
        ("songs toddlers love", "songs"),
        ("give me a list of the hardiest ferns", "list of the hardiest ferns"),
        ("schedule for the open day", "schedule"),
        ("Turn these notes into an agenda", "agenda"),
        ("I want to open a stall. Can you suggest some names?", "names"),
        ("Make it brief. Write a toast for Ann.", "toast"),
        ("No need to compare them, name some tents", "tents"),
        ("Act as a chef and write a meal plan for two", "meal plan"),
        ("You are a coach. You will watch form, write reports and plan drills. Give me a routine.", "routine"),
        ('Act as a guide who writes essays. My first request is "I need an itinerary for Riga"', "itinerary"),
        ("Write a summary of the text.\n\nMake a budget, list your debts and track them.", "summary"),
        ("we moved offices last week and i need a checklist", "checklist"),
    ],
)
def test_the_request_names_the_result(prompt, phrase):
    assert " ".join(find_request(clean(prompt)).phrase) == phrase


def test_evidence_inside_a_quoted_first_request_points_at_the_original():
    prompt = 'Act as a guide. My first request is "Make an Itinerary for Riga"'
    hit = next(hit for hit in Router().classify_sync(prompt).evidence if hit.rule == "names-itinerary")
    assert prompt[hit.start : hit.end] == hit.text == "Itinerary"
