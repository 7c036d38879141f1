"""What the caller fixes: pins, presets, shapes and rules."""

import pytest

from router import PRESETS, InputError, Router, Rule

classify = Router().classify_sync
BLOGS = "Write 10 blogs on AI safety"


@pytest.mark.parametrize(
    "pin", [{"intent": "ops"}, {"shape": "tracker"}, {"content_mode": False}, {"complexity": "massive"}]
)
def test_a_pin_outranks_the_prompt(pin):
    [(label, value)] = pin.items()
    output = classify(BLOGS, **pin)
    assert (getattr(output, label), output.scores[label], output.pinned) == (value, 1.0, (label,))


@pytest.mark.parametrize("preset", PRESETS[1:], ids=lambda preset: preset.value)
def test_a_preset_pins_what_it_says(preset):
    output = classify(BLOGS, output_as=preset.value)
    assert (output.shape, output.source) == (preset.shape, "pinned")
    assert preset.content_mode in (None, output.content_mode)
    assert {other.shape for other in output.alternatives} <= {preset.shape}


def test_auto_pins_nothing():
    assert classify(BLOGS, output_as="auto") == classify(BLOGS)


def test_a_shapes_name_leaves_the_content_mode_to_the_prompt():
    assert classify(BLOGS, output_as="checklist").content_mode is True
    assert classify("steps to bleed a radiator", output_as="checklist").content_mode is False


def test_a_pin_settles_a_prompt_with_two_readings():
    output = classify("Write 10 blogs for my site", output_as="plan")
    assert (output.shape, output.confident, output.ambiguous, output.alternatives) == ("project", True, False, ())


def test_the_answer_and_its_alternatives_are_among_the_engines_shapes():
    output = classify("Plan a 5-day trip to Japan", shapes=["checklist", "document"])
    assert {reading.shape for reading in (output, *output.alternatives)} == {"checklist", "document"}


def test_shapes_that_leave_one_reading_settle_it():
    output = classify(BLOGS, shapes=["document"])
    assert (output.shape, output.source, output.confident) == ("document", "pinned", True)


def test_a_pinned_intent_that_bars_the_shape_asked_for_is_unsure():
    output = classify("Make a 5-day itinerary for Japan", intent="research")
    assert output.shape != "itinerary"
    assert not output.confident


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"shape": "poem"}, "unknown shape 'poem'; use one of: project, "),
        ({"intent": 3}, "unknown intent 3"),
        ({"output_as": "table"}, "use one of: auto, list, plan"),
        ({"content_mode": "yes"}, "must be true or false"),
        ({"shape": "budget", "content_mode": True}, "content_mode cannot be true"),
        ({"shapes": ["budget", "tracker"], "content_mode": True}, "content_mode cannot be true"),
        ({"output_as": "list", "shape": "project"}, "means shape=checklist"),
        ({"output_as": "plan", "content_mode": True}, "means content_mode=False"),
        ({"shape": "budget", "shapes": ["project"]}, "not among shapes"),
        ({"shapes": []}, "shapes is empty"),
        ({"shapes": "project"}, "must be a list"),
    ],
)
def test_a_bad_or_contradictory_pin_is_an_error_that_names_the_cause(arguments, message):
    with pytest.raises(InputError, match=message):
        classify(BLOGS, **arguments)


RULED = Router(
    rules=[
        Rule("raid-log", r"\braid\b", shape="tracker", intent="ops"),
        Rule("drops", r"\bdrops?\b", shape="calendar"),
        Rule("house-style", r"\bacme\b", intent="campaign"),
    ]
)


def test_the_first_of_the_callers_rules_to_match_outranks_the_built_in_ones():
    output = RULED.classify_sync("Write 10 blogs on RAID drops")
    assert (output.shape, output.intent, output.source, output.confident) == ("tracker", "ops", "rules", True)
    assert (output.evidence[0].rule, output.evidence[0].text) == ("raid-log", "RAID")


def test_a_rule_that_fixes_only_the_shape_is_named_as_the_reason():
    output = RULED.classify_sync("sneaker drops for spring")
    assert (output.shape, output.source) == ("calendar", "rules")
    assert "'drops'" in output.reasoning


def test_a_rule_leaves_its_other_labels_to_the_tiers():
    output = RULED.classify_sync("Write an essay on Acme")
    assert (output.intent, output.shape) == ("campaign", "document")


def test_pins_outrank_the_callers_rules():
    output = RULED.classify_sync("our RAID items", shape="budget")
    assert (output.shape, output.intent, output.source) == ("budget", "ops", "pinned")
    assert RULED.classify_sync("our RAID items", content_mode=True).content_mode is True
    assert RULED.classify_sync("our RAID items", shapes=["project"]).shape == "project"
