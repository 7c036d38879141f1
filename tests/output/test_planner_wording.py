"""Results that a prompt names outright, goals, errands and briefs, and the scale of each."""

import pytest

from router import Router

classify = Router().classify_sync
BRIEF = "## Project brief\nClient: Oakfield Vets\nDeliverables: logo, 4 web pages\nTimeline: 11 weeks\nBudget: 19,000"


@pytest.mark.parametrize(
    ("prompt", "shape"),
    [
        ("Create a partner onboarding pipeline tracker", "tracker"),
        ("Write an itinerary for Tallinn in exactly 3 paragraphs", "itinerary"),
        ("We are off to Chile and I would ask you to write an itinerary in rhyme", "itinerary"),
        ("prepare a table comparing three kinds of boiler", "comparison"),
        ("Florist comparison spreadsheet", "comparison"),
        ("a conference budget template", "budget"),
        ("Design a simple chart for keeping track of library loans", "tracker"),
        ("What are the benefits and drawbacks of a heat pump?", "comparison"),
        ("How do we stop losing orders? We run a small press. Please make us a kanban board.", "tracker"),
    ],
)
def test_a_named_result_beats_a_project_and_a_document(prompt, shape):
    assert classify(prompt).shape == shape


@pytest.mark.parametrize(
    "goal", ["renovate the attic", "Open a ceramics studio", "migrate billing to Stripe", "start a cycling blog"]
)
def test_a_plain_goal_is_settled_as_a_project(goal):
    output = classify(goal)
    assert (output.shape, output.content_mode, output.confident) == ("project", False, True)


@pytest.mark.parametrize("prompt", ["build a reading habit", "open tickets by status", "build my vocabulary"])
def test_a_verb_of_undertaking_does_not_settle_a_habit_or_a_table(prompt):
    output = classify(prompt)
    assert not (output.shape == "project" and output.confident)


@pytest.mark.parametrize(
    "prompt",
    [
        "buy nails, ring the dentist, return the ladder",
        "buy nails, ring the dentist and return the ladder",
        "buy nails, ring the dentist, and return the ladder",
        "Pay Sam\nbook MOT\nwater ferns",
    ],
)
def test_errands_in_a_row_are_a_short_to_do_list(prompt):
    output = classify(prompt)
    assert (output.shape, output.content_mode, output.complexity) == ("checklist", False, "simple")
    assert (output.title, output.confident) == ("To-do list", True)


@pytest.mark.parametrize("prompt", ["Plan our company retreat, budget $25k", "Renovate the porch, low budget"])
def test_a_budget_to_keep_within_names_no_result(prompt):
    assert classify(prompt).shape in ("project", "schedule")


@pytest.mark.parametrize("prompt", [BRIEF, f"{BRIEF}\n\nBreak it into tasks."])
def test_a_briefs_heading_names_no_result(prompt):
    output = classify(prompt)
    assert (output.shape, output.complexity, output.time_horizon_days) == ("project", "complex", 77)


def test_a_brief_may_still_be_asked_for():
    assert classify("Write a brief: new packaging for our jam").shape == "document"


def test_the_count_of_one_part_is_not_the_plans():
    assert classify("The relaunch needs 4 videos and new copy. Draw up a plan with owners.").item_count is None


def test_what_to_pack_is_a_list_whatever_the_length_of_the_trip():
    output = classify("what should we pack for 9 days in Norway")
    assert (output.shape, output.content_mode, output.complexity) == ("checklist", True, "simple")


@pytest.mark.parametrize(
    ("prompt", "complexity"),
    [
        ("I run a big walking club with many branches. Draft a post about the summer season", "simple"),
        ("an itinerary for Seville", "medium"),
        ("a 4 day itinerary for Seville", "medium"),
        ("a 6-week running plan", "medium"),
        ("Launch our payroll platform in 70 days", "complex"),
    ],
)
def test_complexity_suits_the_shape_and_the_span(prompt, complexity):
    assert classify(prompt).complexity == complexity


@pytest.mark.parametrize(
    "message", ["can you add tests?", "fix the build", "add a login button to it, then add dark mode"]
)
def test_work_on_software_does_not_revise_a_trip(message):
    output = classify(message, previous=classify("Plan a 5-day trip to Lisbon"))
    assert not output.revises
    assert not (output.shape == "itinerary" and output.confident)


def test_tests_can_be_added_to_a_course():
    assert classify("can you add tests?", previous=classify("A 6 week curriculum for algebra")).revises
