import json
import pickle
from typing import Literal

import pytest
from pydantic import create_model

from router import ConfigError, Router, Shape
from router.cascade.decision import Cause
from router.llm.client import LLMClient
from router.testing import FakeLLM
from tests.support.questions import ask

TEXT = "sort out the thing"


async def test_one_fake_answers_every_prompt_and_keeps_the_questions():
    fake = FakeLLM({"action_type": "fix_bug"}, shape="calendar", content_mode=True, reliability=0.75)
    router = Router(llm=fake)
    route = await router.route(TEXT, escalate="always")
    pinned = router.classify_sync(TEXT, intent="campaign", complexity="simple", escalate="always")
    assert (route.turn.kind, route.turn.action_type, route.turn.confidence) == ("action", "fix_bug", 0.75)
    assert {(each.shape, each.content_mode, each.source) for each in (route.output, pinned)} == {
        ("calendar", True, "llm")
    }
    assert [question.name for question in fake.questions] == ["turn", "output", "shape"]
    assert json.loads(fake.questions[0].user)["request"] == TEXT


@pytest.mark.parametrize("shape", Shape)
def test_a_shape_alone_comes_back_unrepaired(shape):
    output = Router(llm=FakeLLM(shape=shape)).classify_sync(TEXT, escalate="always")
    assert (output.shape, output.corrections) == (shape, ())


def test_a_second_reading_makes_the_decision_ambiguous():
    turn = Router(llm=FakeLLM(kind="question", second_kind="action")).triage_sync(TEXT, escalate="always")
    assert (turn.ambiguous, turn.needs_confirmation) == (True, True)


def test_a_custom_label_is_given():
    schema = create_model("Choice", label=(Literal["refund", "other"] | None, ...))
    assert ask(LLMClient(FakeLLM(label="refund"), None), schema=schema).answer.label == "refund"


@pytest.mark.parametrize("cause", Cause)
def test_a_set_failure_gives_the_local_guess(cause):
    turn = Router(llm=FakeLLM(fail=cause.value)).triage_sync("hello", escalate="always")
    assert (turn.kind, turn.degraded.cause) == ("greeting", cause)


def test_a_sure_case_asks_nothing_and_a_repeat_is_not_cached():
    fake = FakeLLM()
    router = Router(llm=fake)
    router.triage_sync("hello")
    assert fake.questions == []
    for _ in range(2):
        router.triage_sync(TEXT, escalate="always")
    assert len(fake.questions) == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"shap": "calendar"}, "no field 'shap'"),
        ({"fail": "slow"}, "timeout"),
        ({"fail": "auth", "kind": "action"}, "not both"),
    ],
)
def test_a_mistake_is_refused_when_building(arguments, message):
    with pytest.raises(ConfigError, match=message):
        FakeLLM(**arguments)


def test_an_unknown_label_fails_the_test_and_lists_the_valid_ones():
    with pytest.raises(ConfigError, match=r"shape must be one of .*calendar.*not 'calender'"):
        Router(llm=FakeLLM(shape="calender")).classify_sync(TEXT, escalate="always")


def test_a_used_fake_pickles():
    fake = FakeLLM(label="refund", kind="action")
    ask(LLMClient(fake, None), schema=create_model("Local", label=(Literal["refund"], ...)))
    assert pickle.loads(pickle.dumps(Router(llm=fake))).triage_sync(TEXT, escalate="always").kind == "action"
