"""Form is forgiven, and no label is guessed."""

import json
from contextlib import suppress
from typing import Literal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import create_model

from router.llm.answers import tidy
from router.llm.request import Failure
from tests.support.provider import INPUT_TOKENS, answer, choice, completion, raw, says
from tests.support.questions import Answer, ask

GOOD = '{"kind": "action", "action_type": "fix_bug", "reposted": false}'


@pytest.mark.parametrize(
    "text",
    [
        f"```json\n{GOOD}\n```",
        f'<think>Maybe {{"kind": "question"}}?</think>\n{GOOD}',
        f'Maybe {{"kind": "question"}}?</think>```\n{GOOD}```',
        f'Given {{"request": "x"}}, the answer is {GOOD}. Hope that helps {{:',
        '{"Kind": "ACTION", "Action Type": " Fix-Bug", "reposted": "False"}',
        '{"kind": "action", "action_type": "fix_bug", "confidence": 0.99}',
        '{"kind": "action", "action_type": "fix_bug", "reposted": null}',
    ],
)
def test_a_reply_in_another_form_is_accepted(gateway, server, provider, text):
    server.will(says(text))
    assert ask(gateway(server.llm(provider))).answer == Answer(kind="action", action_type="fix_bug")
    assert server.count == 1


@pytest.mark.parametrize("text", ['{"kind": "question"}', '{"kind": "question", "action_type": "None"}'])
def test_a_missing_nullable_field_is_null(gateway, server, text):
    server.will(says(text))
    assert ask(gateway(server.llm())).answer == Answer(kind="question", action_type=None)


@pytest.mark.parametrize(
    "text",
    [
        '{"kind": "command"}',
        '{"kind": "action", "action_type": "deploy"}',
        '{"kind": ["action"]}',
        '{"action_type": "fix_bug"}',
        f"<think>so far {GOOD}",
        "It is an action.",
        "",
        pytest.param('{"a":' * 20_000, id="deep"),
        pytest.param('{"kind": ' + "9" * 5000 + "}", id="long-number"),
    ],
)
def test_anything_else_is_invalid(gateway, server, provider, text):
    server.will(says(text))
    reply = ask(gateway(server.llm(provider)))
    assert (reply.answer, reply.degraded.cause, server.count) == (None, "invalid", 2)


def test_an_invalid_answer_is_asked_again_and_both_are_billed(gateway, server, provider):
    server.will(says("no idea"), answer(kind="action"))
    reply = ask(gateway(server.llm(provider)))
    assert (reply.answer.kind, reply.usage.requests, reply.usage.input_tokens) == (
        "action",
        2,
        2 * INPUT_TOKENS,
    )


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ('{"label": "us"}', "us"),
        ('{"label": "US"}', "US"),
        ('{"label": "NONE"}', "none"),
        ('{"label": null}', None),
    ],
)
def test_labels_made_at_run_time_keep_their_spelling(gateway, server, text, label):
    schema = create_model("Choice", label=(Literal["US", "us", "none"] | None, ...))
    server.will(says(text))
    assert ask(gateway(server.llm()), schema=schema).answer.label == label


@pytest.mark.parametrize("text", ["{}", '{"error": "busy"}', '{"label": "Us"}'])
def test_no_answer_is_not_taken_for_a_null_label(gateway, server, text):
    schema = create_model("Choice", label=(Literal["US", "us"] | None, ...))
    server.will(says(text))
    assert ask(gateway(server.llm()), schema=schema).degraded.cause == "invalid"


@pytest.mark.parametrize("usage", [None, {}, {"prompt_tokens": None, "input_tokens": "many"}, "lots"])
def test_an_answer_needs_no_token_counts(gateway, server, provider, usage):
    server.will(raw(json.dumps({**completion(provider, GOOD), "usage": usage})))
    reply = ask(gateway(server.llm(provider)))
    assert (reply.answer.kind, reply.usage.input_tokens) == ("action", 0)


DRAFT = '{"kind": "question"}'
THOUGHTS = [
    ("<think>", "</think>"),
    ("<thought>", "</thought>"),
    ("Let me see. <Thinking>", "</Thinking>"),
    ("<seed:think>", "</seed:think>"),
    ("[THINK]", "[/THINK]"),
    ("◁think▷", "◁/think▷"),
    ("<|begin_of_thought|>", "<|end_of_thought|>"),
    ("<|START_THINKING|>", "<|END_THINKING|>"),
    ("<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final <|constrain|>json<|message|>"),
    ("<|channel>thought\n", "<channel|>"),
    ("analysisWe have ", "assistantfinal"),
]


@pytest.mark.parametrize(("opening", "closing"), THOUGHTS)
def test_a_draft_in_a_thought_is_never_the_answer(gateway, server, opening, closing):
    asking = gateway(server.llm(attempts=1))
    for text in (f"{opening}{DRAFT * 60}{closing}{GOOD} Done.", f"{DRAFT}{closing}{GOOD}"):
        server.will(says(text))
        assert ask(asking).answer.kind == "action"
    for text in (f"{opening}{DRAFT}", f"{opening}{DRAFT}{closing}", f"{DRAFT}{closing}"):
        server.will(says(text))
        assert ask(asking).degraded.cause == "invalid"


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        (f"<musing>{DRAFT}</musing>{GOOD}<|eot|>", "action"),
        (f"First I had {DRAFT}, but it is:\n```json\n{GOOD}\n```", "action"),
        (f"{GOOD}\nWith a question mark it would be {DRAFT}", "action"),
        (f"<think>Hm.</think>{GOOD} and not {DRAFT}", "action"),
        (f"{GOOD}<reasoning>It is not {DRAFT}</reasoning>", "action"),
        (f"[Analysis] An order, so {GOOD}. Once more, {GOOD} it is.", "action"),
        ('{"kind": "action", "title": "Strip <think> and </think> tags"}', "action"),
        (f"Either {DRAFT} or {GOOD}, I think.", None),
    ],
)
def test_the_final_answer_is_told_from_the_others_or_none_is_taken(gateway, server, text, kind):
    server.will(says(text))
    assert getattr(ask(gateway(server.llm())).answer, "kind", None) == kind


@pytest.mark.parametrize("field", ["reasoning_content", "reasoning"])
@pytest.mark.parametrize(
    ("content", "reasoning", "stop", "outcome"),
    [
        (None, GOOD, "stop", "action"),
        ("\n", f"{DRAFT}? No.\n```json\n{GOOD}\n```", "stop", "action"),
        (GOOD, DRAFT, "stop", "action"),
        ("", f"{DRAFT} would be wrong, as it is an order", "stop", "invalid"),
        ("It is an order.", DRAFT, "stop", "invalid"),
        (None, DRAFT, "length", "truncated"),
    ],
)
def test_reasoning_is_read_only_if_it_ends_with_the_only_answer(
    gateway, server, field, content, reasoning, stop, outcome
):
    server.will(choice(message={"content": content, field: reasoning}, finish_reason=stop))
    reply = ask(gateway(server.llm()))
    assert (reply.answer.kind if reply.answer else reply.degraded.cause) == outcome


def test_thinking_parts_are_skipped(gateway, server):
    parts = [{"type": "thinking", "thinking": [{"type": "text", "text": DRAFT}]}, {"type": "text", "text": GOOD}]
    server.will(choice(message={"content": parts}, finish_reason="stop", error=None))
    assert ask(gateway(server.llm())).answer.kind == "action"


def test_anthropic_thinking_blocks_are_skipped(gateway, server):
    body = completion("anthropic", GOOD)
    body["content"].insert(0, {"type": "thinking", "thinking": '{"kind": "question"}', "signature": "s"})
    server.will(raw(json.dumps(body)))
    assert ask(gateway(server.llm("anthropic"))).answer.kind == "action"


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(['{"', "kind", '":', '"', "}", "[", "null", "</think>", GOOD]) | st.text(max_size=3)))
def test_any_text_gives_the_schemas_fields_or_a_failure(pieces):
    with suppress(Failure):
        assert json.loads(tidy("".join(pieces), Answer)).keys() <= Answer.model_fields.keys()
