from pathlib import Path

import pytest

from router import Gate, InputError, Intent, Output, Proposal, Router, Rule, Shape, Turn
from router.testing import FakeLLM

router = Router()
TWO_READINGS = "Write 10 blogs for my site"


def test_choosing_an_alternative_gives_a_whole_decision():
    output = router.classify_sync(TWO_READINGS, tag="job-7")
    assert (output.ambiguous, output.needs_confirmation) == (True, True)
    final = Proposal.from_event(output.proposal().event()).confirm(1)
    assert (final.shape, final.content_mode, final.scheduler, final.groups) == ("project", False, "DAG", "Work stages")
    assert (final.source, final.confidence, final.confident) == ("user", 1.0, True)
    assert (final.ambiguous, final.needs_confirmation) == (False, False)
    assert final.scores == output.scores | {"shape": 1.0, "content_mode": 1.0}
    assert (final.tag, final.item_count, final.title, final.intent) == ("job-7", 10, output.title, output.intent)
    assert final.alternatives[0].model_dump() == {"shape": "checklist", "content_mode": True, "confidence": 0.0}
    assert Output.model_validate_json(final.model_dump_json()) == final


def test_the_matrix_s_corrections_stay_only_with_the_reading_that_they_made():
    llm = FakeLLM(intent="personal", shape="budget", content_mode=True)
    output = Router(llm=llm).classify_sync("sort out my money", escalate="always")
    proposal = Proposal.from_event(output.proposal().event())
    assert [correction.field for correction in proposal.confirm(0).corrections] == ["content_mode"]
    assert (proposal.confirm(1).corrections, proposal.confirm(1).usage) == ((), None)
    assert proposal.id == output.proposal().id


def test_a_degraded_decision_is_whole_once_confirmed():
    turn = Router(llm=FakeLLM(fail="timeout")).triage_sync("add a logout button", escalate="always")
    assert turn.degraded.cause == "timeout"
    assert Proposal.from_event(turn.proposal().event()).confirm(0).degraded is None


@pytest.mark.parametrize("intent", Intent)
@pytest.mark.parametrize(
    "pins",
    [{}, {"content_mode": True}, {"shape": "routine"}, {"shape": "budget"}, {"shapes": ["itinerary", "curriculum"]}],
)
def test_every_choice_keeps_the_pins_and_can_be_proposed_again(intent, pins):
    proposal = Proposal.from_event(router.classify_sync(TWO_READINGS, intent=intent, **pins).proposal().event())
    for choice, reading in enumerate(proposal.readings):
        final = proposal.confirm(choice)
        assert reading == {"shape": final.shape, "content_mode": final.content_mode}
        assert final.shape in pins.get("shapes", [pins["shape"]] if "shape" in pins else list(Shape))
        assert final.content_mode == pins.get("content_mode", final.content_mode)
        assert Proposal.from_event(final.proposal().event()).readings[0] == reading


@pytest.mark.parametrize("choice", [-1, 4, 10**5000, True, False, 1.0, "1", None], ids=type)
def test_a_choice_out_of_range_is_refused(choice):
    with pytest.raises(InputError, match="choice"):
        router.classify_sync(TWO_READINGS).proposal().confirm(choice)


@pytest.mark.parametrize("text", ["add a logout button", "fix the crash on login", "deploy to staging"])
def test_the_first_alternative_to_work_changes_nothing(text):
    proposal = router.triage_sync(text).proposal()
    assert proposal.event()["data"]["alternatives"][0]["label"] == "Just answer, change nothing"
    final = proposal.confirm(1)
    assert (final.kind, final.action_type, final.handling, final.scores) == ("question", None, "answer", {"kind": 1.0})
    assert Turn.model_validate_json(final.model_dump_json()) == final


def test_confirming_unsure_work_lets_it_start():
    turn = Router(gate=Gate(turn=1.0)).triage_sync("add a logout button")
    assert (turn.handling, turn.needs_confirmation) == ("answer", True)
    assert turn.proposal().confirm(0).handling == "work"


def test_a_repost_stays_one_only_as_a_question():
    proposal = Router(rules=[Rule("again", "as I asked", reposted=True)]).triage_sync("as I asked, why?").proposal()
    work = proposal.confirm([reading["kind"] for reading in proposal.readings].index("action"))
    assert (proposal.confirm(0).handling, work.handling, work.reposted) == ("recall", "work", False)
    assert work.action_type is not None


@pytest.mark.parametrize(("ask", "expected"), [("unsure", [0, 0, 0, 1]), ("always", [0, 1, 1, 1]), ("never", [0] * 4)])
def test_the_ask_policy_holds_per_router_and_per_call(ask, expected):
    def asked(router, **policy):
        decisions = [
            router.triage_sync("hello", **policy),
            router.triage_sync("add a logout button", **policy),
            router.classify_sync("dinners", output_as="list", **policy),
            router.classify_sync(TWO_READINGS, **policy),
        ]
        return [decision.needs_confirmation for decision in decisions]

    assert asked(Router(ask=ask)) == expected
    assert asked(Router(ask="never" if ask == "always" else "always"), ask=ask) == expected


def returned(text, router=router, **arguments):
    """The proposal as a worker with no router gets it back."""
    return Proposal.from_event(router.classify_sync(text, **arguments).proposal().event())


@pytest.mark.parametrize("shape", Shape)
def test_any_shape_can_be_confirmed_proposed_again_and_revised(shape):
    final = returned(TWO_READINGS).confirm(shape=shape.value)
    assert final.shape is shape
    assert (final.scheduler, final.groups, final.source) == (shape.scheduler, shape.groups, "user")
    assert len(final.alternatives) == 3
    assert Proposal.from_event(final.proposal().event()).confirm().shape is shape
    assert router.classify_sync("make it shorter", previous=final).shape is shape


def test_a_named_shape_has_its_usual_mode_unless_one_is_given_or_pinned():
    proposal = returned(TWO_READINGS)
    assert proposal.confirm(shape="project") == proposal.confirm(1)
    assert proposal.confirm(shape="checklist") == proposal.confirm(0)
    assert proposal.confirm(shape="routine").content_mode
    assert not router.confirm(proposal, shape="routine", content_mode=False).content_mode
    assert returned(TWO_READINGS, content_mode=True).confirm(shape="project").content_mode


def test_an_engine_s_own_shape_can_be_confirmed_and_one_that_it_removed_cannot():
    own = {"description": "Shots in order.", "groups": "Scenes", "scheduler": "SLOT"}
    proposal = returned("Make a 90-day budget", Router(catalog={"shapes": {"storyboard": own, "tracker": None}}))
    assert "storyboard" not in [reading["shape"] for reading in proposal.readings]
    final = proposal.confirm(shape="storyboard")
    assert (final.shape, final.content_mode, final.groups, final.complexity) == (
        "storyboard",
        True,
        "Scenes",
        "complex",
    )
    assert Output.model_validate_json(final.model_dump_json()) == final
    with pytest.raises(InputError, match="unknown shape 'tracker'"):
        proposal.confirm(shape="tracker")


@pytest.mark.parametrize(
    ("pins", "answer", "message"),
    [
        ({}, {"shape": "pyramid"}, "unknown shape 'pyramid'; use one of: project"),
        ({}, {"shape": "budget", "content_mode": True}, "budget cannot have that content_mode"),
        ({}, {"shape": "routine", "content_mode": 1}, "must be true or false"),
        ({}, {"shape": "budget", "choice": 1}, "either a choice"),
        ({}, {"content_mode": False}, "either a choice"),
        ({"shape": "routine"}, {"shape": "budget"}, "pinned to routine"),
        ({"content_mode": True}, {"shape": "budget"}, "pinned to true"),
        ({"shapes": ["checklist", "project"]}, {"shape": "budget"}, "use one of: checklist, project"),
    ],
)
def test_a_shape_that_the_person_cannot_have_is_refused(pins, answer, message):
    with pytest.raises(InputError, match=message):
        returned(TWO_READINGS, **pins).confirm(**answer)


def test_each_of_the_caller_s_shapes_can_be_confirmed_though_the_matrix_offered_none_of_it():
    assert returned(TWO_READINGS, shapes=["checklist", "itinerary"]).confirm(shape="itinerary").shape == "itinerary"


def test_a_turn_has_no_shape_to_confirm():
    with pytest.raises(InputError, match="only an output has a shape"):
        router.triage_sync("add a logout button").proposal().confirm(shape="budget")


@pytest.mark.parametrize(
    ("text", "shape", "before", "after"),
    [
        (TWO_READINGS, "project", "simple", "medium"),
        ("Make a one-year plan to open a bakery", "document", "massive", "simple"),
        ("Make a budget for the next 12 months", "calendar", None, "massive"),
        ("Plan a 2-week trip to Peru", "schedule", "medium", "medium"),
        ("Write 50 blogs for my site", "comparison", None, "medium"),
    ],
)
def test_the_complexity_fits_the_chosen_shape(text, shape, before, after):
    proposal = returned(text)
    assert before in (None, proposal.confirm(0).complexity)
    assert proposal.confirm(shape=shape).complexity == after


def test_a_pinned_complexity_outlasts_a_change_of_shape():
    assert returned(TWO_READINGS, complexity="simple").confirm(1).complexity == "simple"


def test_a_stored_event_keeps_every_choice_that_it_showed():
    proposal = Proposal.from_event((Path(__file__).parents[1] / "stored" / "proposal-1.json").read_text())
    assert (proposal.confirm(3).shape, proposal.confirm(3).content_mode) == ("checklist", False)
    assert proposal.confirm(shape="budget").shape == "budget"
