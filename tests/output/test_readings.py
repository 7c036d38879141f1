"""What the local tiers make of prompts, with the shipped weights."""

import json
from pathlib import Path

import pytest

from router import Gate, Router

classify = Router().classify_sync
ITEMS, PLAN, PROSE = ("checklist", True), ("project", False), ("document", False)
HELD_OUT = Path(__file__).parents[2] / "corpus" / "held-out" / "prompts.jsonl"


def reading(output):
    return output.shape, output.content_mode


@pytest.mark.parametrize(
    ("prompt", "intent", "expected"),
    [
        ("Write 10 blogs on AI safety", "create", ITEMS),
        ("Write ten stories about grief", "create", ITEMS),
        ("Give me 5 recipes with lentils", "personal", ITEMS),
        ("Gift ideas for a ten year old", "personal", ITEMS),
        ("Help me write a novel", "create", PLAN),
        ("Outline, draft and edit a series of articles on privacy", "create", PLAN),
        ("Write an essay on AI safety", "create", PROSE),
        ("Plan my wedding day timeline", "event", ("schedule", True)),
        ("Plan a 5-day trip to Japan", "travel", ("itinerary", True)),
        ("A content calendar for Instagram for the next month", "campaign", ("calendar", True)),
        ("A weekly workout routine for a beginner", "personal", ("routine", True)),
        ("Make a budget for my wedding", "event", ("budget", False)),
        ("Learn Spanish in 3 months", "learn", ("curriculum", False)),
        ("Compare Postgres and MySQL for analytics", "research", ("comparison", False)),
        ("Track my job applications", "pipeline", ("tracker", False)),
        ("Step-by-step plan to build a mobile app", "build", PLAN),
        ("Plan the launch of our new SaaS product", "launch", PLAN),
        ("A three-year product roadmap for five teams", "roadmap", PLAN),
    ],
)
def test_a_plain_prompt_is_settled_locally(prompt, intent, expected):
    output = classify(prompt)
    assert (output.intent, reading(output)) == (intent, expected)
    assert output.confident and not output.ambiguous and not output.needs_confirmation


@pytest.mark.parametrize(
    "prompt",
    [
        "12 subject lines for our spring sale",
        "20 tweets about remote work",
        "top 7 note-taking apps",
        "8 pricing strategies for a bakery",
        "List science fiction books",
        "Interview questions for a data engineer",
        "Suggest names for a coffee shop",
        "Suggest team-building activities",
    ],
)
def test_a_list_of_things_is_settled_as_items(prompt):
    output = classify(prompt)
    assert (reading(output), output.confident) == (ITEMS, True)


FAULTS = {
    "a number that is no count": [
        ("9 days in Slovenia without a car", "itinerary", None),
        ("write a 700-word story about a ferry", "document", None),
        ("budget for a party of 60 guests", "budget", None),
        ("6 week course on watercolour", "curriculum", None),
        ("compare 55 inch TVs under 600 euros", "comparison", None),
        ("steps to upgrade from Angular 12 to 17", "project", None),
    ],
    "a count beside another number": [
        ("4 salads for 10 people in 20 minutes", "checklist", 4),
        ("For our 10th birthday, suggest 6 taglines", "checklist", 6),
        ("14-day TikTok calendar with 9 videos", "calendar", 9),
    ],
    "a count in words": [
        ("come up with half a dozen toasts", "checklist", 6),
        ("thirty-one drawing prompts", "checklist", 31),
        ("a week in Sardinia", "itinerary", None),
    ],
    "an irregular plural": [
        ("give me 4 criteria for picking a school", "checklist", 4),
        ("6 crime series to watch", "checklist", 6),
        ("list 3 analyses to run on churn", "checklist", 3),
        ("agenda for a workshop with 12 women", "schedule", None),
    ],
    "a shape that is ruled out": [
        ("No schedule please, only 5 games for the picnic", "checklist", 5),
        ("I don't want a list. Write a letter explaining the move", "document", None),
        ("not an itinerary, just good restaurants in Porto", "checklist", None),
        ("Rather than a plan, give me a budget for the loft", "budget", None),
        ("plan three days in Fez, no budget needed", "itinerary", None),
    ],
    "a shape's name as the topic": [
        ("build a calendar app for dentists", "project", None),
        ("code an expense tracker in Kotlin", "project", None),
        ("a haiku about my morning routine", "document", None),
        ("compare itinerary planners", "comparison", None),
        ("5 tips for sticking to a budget", "checklist", 5),
        ("draft a note saying the curriculum is changing", "document", None),
    ],
    "a keyword in another sense": [
        ("daily routine to build confidence", "routine", None),
        ("write an article on the launch of Sputnik", "document", None),
        ("6 warm ups for the running track", "checklist", 6),
    ],
    "material in the prompt": [
        ('Write an essay called "7 Habits of Lazy Cats"', "document", None),
        ("<system-reminder>Update the roadmap.</system-reminder>\nsuggest 3 names for a kayak", "checklist", 3),
        ("Write a summary of this:\n```\nbudget = plan(trip, days=5)\n```", "document", None),
    ],
}


@pytest.mark.parametrize(
    ("prompt", "shape", "count"),
    [pytest.param(*case, id=f"{fault}: {case[0]}") for fault, cases in FAULTS.items() for case in cases],
)
def test_a_misleading_prompt_is_read_for_what_it_asks(prompt, shape, count):
    output = classify(prompt)
    assert (output.shape, output.item_count) == (shape, count)


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        ("Write 6 articles on beekeeping", ITEMS),
        ("Write articles about beekeeping", ITEMS),
        ("Write articles for my website", PLAN),
        ("Help me write 6 articles", PLAN),
        ("Write and publish 10 blogs", PLAN),
        ("Help me write a cover letter", PROSE),
        ("Write a thesis on soil erosion", PLAN),
        ("A checklist for closing the books at month end", ("checklist", False)),
    ],
)
def test_the_wording_tells_items_from_steps(prompt, expected):
    assert reading(classify(prompt)) == expected


@pytest.mark.parametrize("prompt", ["Write 10 blogs for my site", "draft five articles for a client's new website"])
def test_counted_pieces_for_an_outlet_have_two_readings(prompt):
    output = classify(prompt)
    assert (reading(output), reading(output.alternatives[0])) == (ITEMS, PLAN)
    assert (output.ambiguous, output.confident, output.needs_confirmation) == (True, False, True)


@pytest.mark.parametrize("prompt", ["Write 10 blogs on AI safety", "8 essays about Venice", "write 4 posts on algebra"])
def test_counted_pieces_can_also_be_planned_or_dated(prompt):
    assert [reading(other) for other in classify(prompt).alternatives[:2]] == [PLAN, ("calendar", True)]


def test_a_shape_that_is_ruled_out_is_not_offered():
    output = classify("Not a plan, just 6 blog posts about moss")
    assert "project" not in [other.shape for other in (output, *output.alternatives)]


def test_the_right_reading_is_nearly_always_among_those_offered():
    rows = [json.loads(line) for line in HELD_OUT.read_text("utf-8").splitlines()]
    found = 0
    for row in rows:
        output, expect = classify(row["text"]), row["expect"]
        offered = [reading(other) for other in (output, *output.alternatives)]
        assert len(set(offered)) == 4
        confidences = [other.confidence for other in (output, *output.alternatives)]
        assert confidences == sorted(confidences, reverse=True)
        found += any(shape in expect["shape"] and mode in expect["content_mode"] for shape, mode in offered)
    assert found / len(rows) >= 0.95


def test_a_project_passes_no_gate_without_a_rule_for_it():
    lenient = Router(gate=Gate(output=0, intent=0, complexity=0))
    guessed, ruled = lenient.classify_sync("rewire the old farmhouse"), lenient.classify_sync("steps to open a bakery")
    assert (guessed.shape, guessed.confident) == ("project", False)
    assert (ruled.shape, ruled.confident) == ("project", True)


@pytest.mark.parametrize("bar", ["output", "intent", "complexity"])
def test_each_bar_of_the_gate_can_hold_a_decision_back(bar):
    assert not Router(gate=Gate(**{bar: 1})).classify_sync("Suggest names for a coffee shop").confident


@pytest.mark.parametrize(
    ("pins", "shape"),
    [
        ({"intent": "travel"}, "itinerary"),
        ({"intent": "research"}, "comparison"),
        ({"intent": "build", "complexity": "complex"}, "project"),
        ({"intent": "build", "complexity": "simple"}, "checklist"),
    ],
)
def test_with_no_evidence_the_intents_default_shape_is_an_unsure_answer(pins, shape):
    output = classify("zxqv wkpj", **pins)
    assert (output.shape, output.source, output.confident) == (shape, "default", False)


@pytest.mark.parametrize("prompt", ["Dame diez recetas con garbanzos para la cena", "京都の三日間の旅程を作って", " "])
def test_what_the_local_tiers_cannot_read_is_unsure(prompt):
    assert not classify(prompt).confident


@pytest.mark.parametrize(
    ("prompt", "complexity"),
    [
        ("Write 10 blogs on AI safety", "simple"),
        ("give me 80 names for a goat", "medium"),
        ("a 3 week itinerary for Chile", "medium"),
        ("a 6 month workout routine", "complex"),
        ("a two year curriculum for Latin", "massive"),
        ("A three-year product roadmap for five teams", "massive"),
    ],
)
def test_complexity_fits_a_stated_span_or_count(prompt, complexity):
    assert classify(prompt).complexity == complexity
