"""When an output goes to the LLM, what is asked, and what the answer becomes."""

import pytest

from router import Gate, Router
from router.testing import FakeLLM

VAGUE = "zxqv wkpj"


def asked(prompt, llm=None, **arguments):
    llm = llm or FakeLLM()
    output = Router(llm=llm).classify_sync(prompt, **arguments)
    return output, [set(question.schema.model_fields) for question in llm.questions]


def test_a_sure_prompt_asks_nothing():
    output, questions = asked("Write 10 blogs on AI safety")
    assert (questions, output.usage) == ([], None)


def test_one_full_call_gives_every_label():
    llm = FakeLLM(intent="learn", shape="curriculum", content_mode=True, complexity="complex", reliability=0.8)
    output, [fields] = asked(VAGUE, llm)
    assert {"intent", "shape", "content_mode", "complexity"} <= fields
    assert (output.intent, output.shape, output.content_mode) == ("learn", "curriculum", True)
    assert (output.complexity, output.source, output.confidence, output.confident) == ("complex", "llm", 0.8, True)


def test_with_intent_and_complexity_pinned_the_call_is_for_the_shape_alone():
    output, [fields] = asked(VAGUE, FakeLLM(shape="budget", reliability=0.8), intent="event", complexity="medium")
    assert fields == {"shape", "content_mode", "second_shape", "second_content_mode"}
    assert output.scores == {"shape": 0.8, "content_mode": 0.8, "intent": 1.0, "complexity": 1.0}


def test_one_of_those_pins_still_makes_the_full_call_and_holds():
    output, [fields] = asked(VAGUE, FakeLLM(intent="travel", complexity="massive"), intent="event")
    assert "complexity" in fields
    assert (output.intent, output.complexity) == ("event", "massive")


def test_with_everything_pinned_there_is_nothing_to_ask():
    output, questions = asked(VAGUE, escalate="always", intent="ops", complexity="simple", output_as="list")
    assert (questions, output.source) == ([], "pinned")


def test_a_project_without_evidence_is_escalated():
    assert asked("rewire the old farmhouse")[0].source == "llm"


def test_a_second_reading_leads_the_alternatives_and_asks_the_person():
    llm = FakeLLM(intent="create", shape="checklist", content_mode=True, second_shape="budget")
    output, _ = asked(VAGUE, llm)
    assert (output.alternatives[0].shape, output.alternatives[0].content_mode) == ("budget", False)
    assert output.ambiguous and output.needs_confirmation


def test_a_second_reading_equal_to_the_first_is_none():
    assert not asked(VAGUE, FakeLLM(shape="budget", second_shape="budget"))[0].ambiguous


def test_two_readings_that_a_rule_found_outlast_the_llms_pick():
    output, _ = asked("Write 10 blogs for my site", FakeLLM(intent="create", shape="project"))
    assert (output.shape, output.ambiguous, output.item_count) == ("project", True, 10)
    assert [other.shape for other in output.alternatives[:2]] == ["checklist", "calendar"]


def test_an_answer_outside_the_engines_shapes_is_repaired_on_record():
    output, _ = asked(VAGUE, FakeLLM(intent="travel", shape="itinerary"), shapes=["checklist", "document"])
    assert output.shape == "checklist"
    assert "cannot render" in output.corrections[0].reason


def test_a_failed_call_leaves_the_local_guess_flagged():
    output, _ = asked(VAGUE, FakeLLM(fail="timeout"))
    assert output.degraded.cause == "timeout"
    assert output.model_copy(update={"degraded": None}) == Router().classify_sync(VAGUE)


@pytest.mark.parametrize(
    ("gate", "text", "reason"),
    [
        (Gate(intent=1), "Write 10 blogs on AI safety", "the intent is in doubt"),
        (Gate(complexity=1), "Make a monthly budget", "the complexity is in doubt"),
        (Gate(output=0, intent=0, complexity=0), "rewire the old farmhouse", "no rule finds a sign of a project"),
    ],
)
def test_an_output_that_is_unsure_past_the_gate_says_why(gate, text, reason):
    output = Router(gate=gate).classify_sync(text)
    assert (output.confidence >= gate.output, output.confident) == (True, False)
    assert output.reasoning.endswith(f", but {reason}.")
