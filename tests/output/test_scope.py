"""Messages that ask for nothing that a shape can hold."""

import pytest

from router import Router, Rule
from router.testing import FakeLLM

CHAT = [
    "the login button does nothing on Safari",
    "rename the config class everywhere",
    "why does this test only fail in CI?",
    "make the sidebar a bit narrower",
    "who painted the Night Watch",
]


def routed(text, llm=None, options=None, **arguments):
    llm = llm or FakeLLM(kind="action")
    output = Router(llm, **options or {}).route_sync(text, **arguments).output
    return output, "output" in [question.name for question in llm.questions]


@pytest.mark.parametrize("text", CHAT)
@pytest.mark.parametrize("ask", ["unsure", "always"])
def test_route_asks_nobody_about_the_shape_of_other_chat(text, ask):
    output, asked = routed(text, ask=ask)
    assert (output.in_scope, output.needs_confirmation, asked) == (False, False, False)
    assert "out of scope" in output.reasoning


def test_a_follow_up_to_other_chat_is_out_of_scope_too():
    history = [{"role": "user", "content": CHAT[3]}, {"role": "assistant", "content": "Done."}]
    output, asked = routed("make it 200px instead", history=history)
    assert (output.in_scope, asked) == (False, False)


@pytest.mark.parametrize(
    "text",
    [
        "get my finances in order",
        "Create an itinerary for Oslo. It must not use the word fjord, and the output should be valid JSON.",
        "Laadi minulle viikon ruokalista",
        "ช่วยวางแผนเที่ยวเชียงใหม่",
        "поможи скласти розклад",
    ],
)
def test_a_prompt_is_in_scope_even_if_it_cannot_be_read(text):
    assert Router().classify_sync(text).in_scope


def test_classify_still_asks_since_its_caller_wants_an_output():
    assert Router().classify_sync(CHAT[0]).needs_confirmation
    output = Router(FakeLLM()).classify_sync(CHAT[0])
    assert (output.source, output.in_scope) == ("llm", False)


def test_the_llm_is_asked_when_the_caller_insists_and_may_disagree():
    output, asked = routed(CHAT[0], FakeLLM(kind="action", in_scope=True), escalate="always")
    assert asked and output.in_scope


def test_the_person_is_not_asked_about_what_the_llm_finds_out_of_scope():
    output, asked = routed("Write 10 blogs for my site", FakeLLM(in_scope=False))
    assert (asked, output.in_scope, output.needs_confirmation) == (True, False, False)


def test_a_pinned_shape_or_your_rule_settles_the_scope():
    assert routed(CHAT[0], output_as="tracker")[0].in_scope
    assert routed(CHAT[0], options={"rules": [Rule("safari", "safari", in_scope=True)]})[1]
    assert not routed("sort out my life", options={"rules": [Rule("life", "my life", in_scope=False)]})[1]
