"""What the local tiers make of an engine's own labels, with no LLM."""

import json
from pathlib import Path
from statistics import mean

import pytest

from router import Router
from router.testing import FakeLLM
from tests.support.catalogs import STUDIO

CORPUS = Path(__file__).parents[2] / "corpus"
router = Router(catalog=STUDIO)


@pytest.mark.parametrize(
    "text",
    [
        "storyboard",
        "Could you make a storyboard for a bank?",
        "I need a shot-list covering the ceremony",
        "Storyboard: a day at the zoo",
        "work out the order of scenes for act two",
        "turn this poem into a storyboard",
        "We film on Monday. Draft a rough storyboard.",
    ],
)
def test_a_name_settles_a_prompt_when_it_names_the_result(text):
    output = router.classify_sync(text)
    assert (output.shape, output.source, output.confident, output.in_scope) == ("storyboard", "rules", True, True)
    assert output.evidence[0].rule == "names-storyboard"


@pytest.mark.parametrize(
    ("text", "shape"),
    [
        ("an essay on why storyboards work", "document"),
        ("write an email asking Sam for the shot list", "document"),
        ("not a storyboard, just a list of locations", "checklist"),
    ],
)
def test_a_name_in_the_topic_or_ruled_out_leaves_the_result_alone(text, shape):
    output = router.classify_sync(text)
    assert (output.shape, output.confident) == (shape, True)


@pytest.mark.parametrize(
    "text",
    [
        "what is a storyboard?",
        "summarise this storyboard",
        "the storyboard is wrong",
        "plan a storyboard workshop",
        "three storyboards for a bank",
        "a storyboard or a script for our advert",
        "write a script and a storyboard",
        "ideas for scenes in my short film",
    ],
)
def test_a_prompt_that_may_want_it_is_unsure(text):
    assert not router.classify_sync(text).confident


@pytest.mark.parametrize("text", ["draw our advert frame by frame, with the camera angles", "a poem as a storyboard"])
def test_other_wordings_find_it(text):
    assert router.classify_sync(text).shape == "storyboard"


def test_a_description_alone_makes_a_guess_and_leaves_the_answer_to_the_llm():
    text = "Make a seating plan for the dinner"
    local = router.classify_sync(text)
    assert (local.shape, local.confident) == ("seating_plan", False)
    assert Router(FakeLLM(shape="seating_plan"), catalog=STUDIO).classify_sync(text).source == "llm"


def test_the_longer_name_wins_and_a_built_in_one_can_be_taken_over():
    shapes = {"map": {"description": "A drawing of a place", "names": ["plan", "eulogy"]}}
    own = Router(catalog={"shapes": shapes | {"routine": {"names": ["meal plan", "drill sheet"]}}})
    texts = ["a plan of the town", "write a eulogy for Ann", "a meal plan for two", "a drill sheet for goalkeepers"]
    outputs = [own.classify_sync(text) for text in texts]
    assert [(each.shape, each.source) for each in outputs] == [("map", "rules")] * 2 + [("routine", "rules")] * 2


def test_narrowed_shapes_leave_it_out():
    output = router.classify_sync("a storyboard for a bank", shapes=["checklist", "document"])
    assert {each.shape for each in (output, *output.alternatives)} == {"checklist", "document"}


@pytest.mark.parametrize(
    ("text", "intent"),
    [
        ("a checklist for my allotment", "gardening"),
        ("when should I sow vegetable seeds and prune my plants", "gardening"),
        ("Plan a 5-day trip to Japan", "travel"),
    ],
)
def test_an_intent_is_found_by_its_names_and_examples(text, intent):
    assert router.classify_sync(text).intent == intent


def test_an_intent_is_found_in_a_conversation_too():
    history = [("user", "Write a poem about my allotment"), ("assistant", "Here it is.")]
    assert (
        router.classify_sync("Now write an essay about compost for the allotment", history=history).intent
        == "gardening"
    )


def accuracy(router, file):
    rows = [row for row in map(json.loads, file.read_text("utf-8").splitlines()) if "shape" in row["expect"]]
    return mean(router.classify_sync(row["text"]).shape in row["expect"]["shape"] for row in rows)


def test_an_unseen_catalog_keeps_its_floor_and_costs_the_built_in_shapes_little():
    file, others = CORPUS / "catalogs" / "held-out" / "studio.yaml", CORPUS / "held-out" / "prompts.jsonl"
    own = Router(catalog=file)
    assert accuracy(own, file.with_suffix(".jsonl")) >= 0.75
    assert accuracy(Router(), others) - accuracy(own, others) <= 0.03


def test_examples_settle_many_prompts_that_use_none_of_the_names():
    file = CORPUS / "catalogs" / "held-out" / "studio.yaml"
    router = Router(catalog=file)
    rows = [json.loads(line) for line in file.with_suffix(".jsonl").read_text(encoding="utf-8").splitlines()]
    outputs = [(router.classify_sync(row["text"]), row["expect"]["shape"]) for row in rows if "shape" in row["expect"]]
    sure = [output.shape in shapes for output, shapes in outputs if output.confident and output.source == "classifier"]
    assert len(sure) >= 10
    assert mean(sure) >= 0.9
