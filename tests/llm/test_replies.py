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
from tests.support.provider import INPUT_TOKENS, answer, completion, raw, says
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
