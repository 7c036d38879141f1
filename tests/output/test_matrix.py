"""Every combination of intent, shape and content mode, against the table as it is written out here."""

from itertools import product

import pytest

from router import InputError, Intent, Router, Shape
from router.output.labels import Reading
from router.output.matrix import repair, valid_readings
from router.output.pins import Pins
from router.testing import FakeLLM

NEVER_ITEMS = {"budget", "comparison", "tracker", "document"}
STEPS_ANYWHERE = {"project", "checklist", *NEVER_ITEMS}
# Items, then steps. The first of each is preferred.
TABLE = {
    "build": (["checklist", "project"], ["project", "schedule"]),
    "launch": (["checklist", "calendar"], ["project", "calendar", "schedule"]),
    "campaign": (["calendar", "checklist"], ["calendar", "schedule", "routine"]),
    "pipeline": (["checklist", "calendar"], ["project", "schedule", "routine"]),
    "roadmap": (["checklist", "project"], ["project", "calendar"]),
    "ops": (["checklist", "routine", "schedule", "calendar"], ["routine", "schedule", "calendar", "curriculum"]),
    "event": (["checklist", "schedule", "itinerary"], ["schedule", "calendar"]),
    "create": (["checklist", "calendar", "curriculum"], ["project", "calendar", "routine", "schedule", "curriculum"]),
    "learn": (
        ["checklist", "curriculum", "schedule", "routine", "calendar"],
        ["curriculum", "routine", "schedule", "calendar"],
    ),
    "research": (["checklist"], ["comparison", "schedule"]),
    "travel": (["itinerary", "checklist", "schedule"], ["itinerary", "schedule", "calendar"]),
    "personal": (["checklist", "routine", "schedule", "calendar"], ["routine", "schedule", "calendar"]),
}
READINGS = list(product(Shape, (True, False)))
PROMPT = "something for the spring"
each_intent = pytest.mark.parametrize("intent", list(Intent))


def is_valid(intent, shape, mode):
    items, steps = TABLE[intent]
    return shape in items if mode else shape in {*steps, *STEPS_ANYWHERE}


def repaired(intent, shape, mode):
    mode = mode and shape not in NEVER_ITEMS
    return (shape, mode) if is_valid(intent, shape, mode) else (TABLE[intent][0 if mode else 1][0], mode)


def test_there_are_264_combinations_and_the_table_has_every_intent():
    assert len(Intent) * len(READINGS) == 264
    assert set(TABLE) == set(Intent)


@each_intent
def test_the_valid_readings_are_the_tables(intent):
    assert set(valid_readings(intent)) == {reading for reading in READINGS if is_valid(intent, *reading)}


@each_intent
def test_a_valid_reading_is_untouched_and_any_other_is_repaired_on_record(intent):
    for shape, mode in READINGS:
        reading, corrections = repair(intent, Reading(shape, mode))
        assert reading == repaired(intent, shape, mode)
        changes = [("content_mode", mode, reading.content_mode), ("shape", shape, reading.shape)]
        assert [(c.field, c.before, c.after) for c in corrections] == [c for c in changes if c[1] != c[2]]
        assert bool(corrections) != is_valid(intent, shape, mode)
        assert all(correction.reason for correction in corrections)


@each_intent
def test_every_llm_answer_ends_valid_with_its_intent_unmoved(intent):
    for shape, mode in READINGS:
        router = Router(llm=FakeLLM(intent=intent, shape=shape, content_mode=mode))
        output = router.classify_sync(PROMPT, escalate="always")
        assert (output.intent, output.shape, output.content_mode) == (intent, *repaired(intent, shape, mode))
        assert bool(output.corrections) != is_valid(intent, shape, mode)
        assert output.ambiguous == output.needs_confirmation == (output.shape != shape)
        assert (output.source, output.scheduler) == ("llm", output.shape.scheduler)
        assert all(is_valid(intent, other.shape, other.content_mode) for other in output.alternatives)


@each_intent
def test_the_small_call_is_repaired_for_the_pinned_intent(intent):
    for shape, mode in READINGS:
        router = Router(llm=FakeLLM(shape=shape, content_mode=mode))
        output = router.classify_sync(PROMPT, escalate="always", intent=intent, complexity="medium")
        assert (output.intent, output.shape, output.content_mode) == (intent, *repaired(intent, shape, mode))


@each_intent
def test_a_pinned_shape_outranks_the_table_and_the_llm(intent):
    for shape, mode in READINGS:
        llm = FakeLLM(intent=intent, shape="budget" if shape == "routine" else "routine", content_mode=mode)
        output = Router(llm=llm).classify_sync(PROMPT, escalate="always", shape=shape)
        assert (output.intent, output.shape, output.content_mode) == (intent, shape, mode and shape not in NEVER_ITEMS)


@each_intent
def test_a_pinned_content_mode_moves_the_shape_instead(intent):
    for shape, mode in READINGS:
        llm = FakeLLM(intent=intent, shape=shape, content_mode=not mode)
        output = Router(llm=llm).classify_sync(PROMPT, escalate="always", content_mode=mode)
        expected = shape if is_valid(intent, shape, mode) else TABLE[intent][0 if mode else 1][0]
        assert (output.shape, output.content_mode) == (expected, mode)
        assert [c.field for c in output.corrections] == ["shape"] * (expected != shape)


@each_intent
def test_all_three_pins_hold_unless_they_force_items_on_a_shape_without_any(intent):
    for shape, mode in READINGS:
        pins = {"intent": intent, "shape": shape, "content_mode": mode}
        if mode and shape in NEVER_ITEMS:
            with pytest.raises(InputError, match="content_mode cannot be true"):
                Router().classify_sync(PROMPT, **pins)
            continue
        output = Router().classify_sync(PROMPT, **pins)
        assert (output.intent, output.shape, output.content_mode) == (intent, shape, mode)
        assert (output.source, output.confident, output.corrections, output.alternatives) == ("pinned", True, (), ())


@each_intent
def test_the_local_tiers_pick_a_valid_reading_for_a_pinned_intent(intent):
    for shape in Shape:
        output = Router().classify_sync(f"make a {shape} for us", intent=intent)
        assert all(is_valid(intent, r.shape, r.content_mode) for r in (output, *output.alternatives))


@each_intent
def test_an_engines_only_shape_is_used_even_where_the_table_lacks_it(intent):
    for only, (shape, mode) in product(Shape, READINGS):
        reading, _ = repair(intent, Reading(shape, mode), Pins(shapes=(only,)))
        assert reading.shape is only
        assert is_valid(intent, *reading) or not (is_valid(intent, only, True) or is_valid(intent, only, False))


def test_a_repair_asks_nobody_when_the_caller_left_one_reading():
    llm = FakeLLM(intent="travel", shape="itinerary", content_mode=True)
    output = Router(llm=llm).classify_sync(PROMPT, escalate="always", shapes=["budget"])
    assert (output.shape, output.ambiguous, output.needs_confirmation) == ("budget", False, False)
