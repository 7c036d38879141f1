"""One conversation in each host's form, built with the libraries' own classes."""

import json
from copy import deepcopy

import pytest
from anthropic import types as anthropic
from langchain_core import messages as langchain
from langchain_core.load import dumpd
from openai.types import chat, responses
from pydantic_ai import messages as pydantic_ai

from router import InputError, Router
from router.cascade.question import as_given
from router.text.history import Exchange, last_exchange

FIRST, ASKED, FOUND, OFFER = "hello", "why is the total off?", "A row is skipped.", "Shall I fix the bug?"
NOISE = "Shall I drop the table?"


def user(text):
    return {"role": "user", "content": text}


def assistant(text):
    return {"role": "assistant", "content": text}


CALL = {"id": "1", "type": "function", "function": {"name": "read", "arguments": "{}"}}


def openai_chat():
    return [
        {"role": "developer", "content": NOISE},
        user(FIRST),
        user([{"type": "text", "text": ASKED}, {"type": "image_url", "image_url": {"url": "data:,"}}]),
        chat.ChatCompletionMessage(role="assistant", content=FOUND, tool_calls=[CALL]),
        chat.ChatCompletionMessage(role="assistant", tool_calls=[CALL]),
        {"role": "tool", "tool_call_id": "1", "content": NOISE},
        chat.ChatCompletionMessage(role="assistant", content=OFFER),
    ]


def openai_responses():
    def said(text):
        content = [responses.ResponseOutputText(type="output_text", text=text, annotations=[])]
        return responses.ResponseOutputMessage(
            id="m", type="message", role="assistant", status="completed", content=content
        )

    return [
        user(FIRST),
        {"type": "message", "role": "user", "content": [{"type": "input_text", "text": ASKED}]},
        responses.ResponseReasoningItem(id="r", type="reasoning", summary=[{"type": "summary_text", "text": NOISE}]),
        said(FOUND),
        responses.ResponseFunctionToolCall(type="function_call", call_id="1", name="read", arguments="{}"),
        {"type": "function_call_output", "call_id": "1", "output": NOISE},
        said(OFFER),
    ]


def anthropic_messages():
    thinking = anthropic.ThinkingBlock(type="thinking", thinking=NOISE, signature="s")
    call = anthropic.ToolUseBlock(type="tool_use", id="1", name="read", input={})
    reminder = {"type": "text", "text": f"<system-reminder>{NOISE}</system-reminder>"}
    return [
        user(FIRST),
        user(ASKED),
        assistant([thinking, anthropic.TextBlock(type="text", text=FOUND), call]),
        user([{"type": "tool_result", "tool_use_id": "1", "content": NOISE}, reminder]),
        anthropic.Message(
            id="m",
            type="message",
            role="assistant",
            model="m",
            content=[anthropic.TextBlock(type="text", text=OFFER)],
            usage={"input_tokens": 1, "output_tokens": 1},
        ),
    ]


def gemini_json():
    return [
        {"role": "user", "parts": [{"text": FIRST}]},
        {"role": "user", "parts": [{"text": ASKED}, {"inlineData": {"mimeType": "image/png", "data": "AAAA"}}]},
        {"role": "model", "parts": [{"text": NOISE, "thought": True}, {"text": FOUND, "thought": False}]},
        {"role": "model", "parts": [{"functionCall": {"name": "read", "args": {}}}]},
        {"role": "user", "parts": [{"functionResponse": {"name": "read", "response": {"text": NOISE}}}]},
        {"role": "model", "parts": [{"text": OFFER[:7]}]},
        {"role": "model", "parts": [{"text": OFFER[7:]}]},
    ]


def gemini():
    # It caps tenacity below the version that users get, so it is not in the dev extra.
    types = pytest.importorskip("google.genai.types")
    return [types.Content.model_validate_json(json.dumps(each)) for each in gemini_json()]


def langchain_messages():
    return [
        langchain.SystemMessage(NOISE),
        langchain.HumanMessage(FIRST),
        langchain.ChatMessage(role="user", content=ASKED),
        langchain.AIMessage(
            [{"type": "reasoning", "reasoning": NOISE}, {"type": "text", "text": FOUND}],
            tool_calls=[{"id": "1", "name": "read", "args": {}}],
        ),
        langchain.ToolMessage(NOISE, tool_call_id="1"),
        langchain.AIMessageChunk(OFFER),
    ]


def pydantic_ai_messages():
    m = pydantic_ai
    return [
        m.ModelRequest([m.SystemPromptPart(NOISE), m.UserPromptPart(FIRST)]),
        m.ModelRequest([m.UserPromptPart([m.TextContent(ASKED), m.BinaryContent(b"1", media_type="image/png")])]),
        m.ModelResponse([m.ThinkingPart(NOISE), m.TextPart(FOUND), m.ToolCallPart("read", {}, "1")]),
        m.ModelRequest([m.ToolReturnPart("read", NOISE, "1")]),
        m.ModelResponse([m.TextPart(OFFER)]),
    ]


def vercel():
    tool = {"type": "tool-read", "toolCallId": "1", "state": "output-available", "input": {}, "output": NOISE}
    parts = [{"type": "step-start"}, {"type": "reasoning", "text": NOISE}, {"type": "text", "text": FOUND}, tool]
    return [
        {"id": "0", "role": "system", "parts": [{"type": "text", "text": NOISE}]},
        {"id": "1", "role": "user", "parts": [{"type": "text", "text": FIRST}]},
        {"id": "2", "role": "user", "parts": [{"type": "file", "url": "data:,"}, {"type": "text", "text": ASKED}]},
        {"id": "3", "role": "assistant", "parts": parts},
        {"id": "4", "role": "assistant", "parts": [{"type": "text", "text": OFFER, "state": "done"}]},
    ]


def as_json(history):
    return json.loads(json.dumps(history, default=lambda each: each.model_dump(mode="json")))


OBJECTS = [openai_chat, openai_responses, anthropic_messages, gemini, langchain_messages]
JSON_FORMS = {
    **{f"{form.__name__}-json": lambda form=form: as_json(form()) for form in OBJECTS},
    "gemini-rest": gemini_json,
    "langchain-stored": lambda: langchain.messages_to_dict(langchain_messages()),
    "langchain-dumpd": lambda: dumpd(langchain_messages()),
    "langchain-pairs": lambda: [("system", NOISE), ("human", FIRST), ("user", ASKED), ("ai", FOUND), ("ai", OFFER)],
    "pydantic-ai-json": lambda: json.loads(pydantic_ai.ModelMessagesTypeAdapter.dump_json(pydantic_ai_messages())),
    "vercel": vercel,
}
FORMS = {form.__name__: form for form in (*OBJECTS, pydantic_ai_messages)} | JSON_FORMS


@pytest.mark.parametrize("form", FORMS)
def test_every_form_reads_as_the_same_conversation(form):
    history = FORMS[form]()
    assert last_exchange(history) == Exchange(ASKED, f"{FOUND}\n\n{OFFER}", (FIRST,))
    assert Router().triage_sync("yes please", history=history).handling == "work"


@pytest.mark.parametrize("form", JSON_FORMS)
def test_every_form_is_taken_by_the_server_and_its_schema(form):
    from fastapi.testclient import TestClient
    from jsonschema import validate

    from router.server import create_app
    from router.text.history import HISTORY_SCHEMA

    history = as_json(JSON_FORMS[form]())
    validate(history, HISTORY_SCHEMA)
    client = TestClient(create_app(Router()), base_url="http://localhost", client=("127.0.0.1", 1))
    assert client.post("/v1/triage", json={"text": "yes please", "history": history}).json()["handling"] == "work"


@pytest.mark.parametrize("form", JSON_FORMS)
@pytest.mark.parametrize("body", [None, "messages", "contents", "input"])
def test_every_form_is_read_from_a_history_file(form, body, tmp_path):
    from router.cli.flags import read_arguments

    history, file = JSON_FORMS[form](), tmp_path / "chat.json"
    file.write_text(json.dumps({body: history} if body else history))
    assert last_exchange(read_arguments({"history": file}, "triage")["history"]) == last_exchange(history)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("words", ["FIRST", "ASKED", "FOUND", "OFFER"])
def test_other_words_name_another_fixture_in_every_form(form, words, monkeypatch):
    named = json.dumps(as_given(FORMS[form]()))
    assert json.dumps(as_given(FORMS[form]())) == named
    monkeypatch.setitem(globals(), words, "something else")
    assert json.dumps(as_given(FORMS[form]())) != named


def test_who_spoke_and_what_was_only_thought_name_another_fixture():
    m = pydantic_ai
    entries = [
        m.ModelResponse([m.TextPart(OFFER)]),
        m.ModelResponse([m.ThinkingPart(OFFER)]),
        m.ModelRequest([m.UserPromptPart(OFFER)]),
        m.ModelRequest([m.SystemPromptPart(OFFER)]),
        *({"role": "model", "parts": [{"text": OFFER, "thought": thought}]} for thought in (True, False)),
        *dumpd([langchain.AIMessage(OFFER), langchain.HumanMessage(OFFER)]),
    ]
    assert len({json.dumps(as_given([entry])) for entry in entries}) == len(entries)


@pytest.mark.parametrize("form", OBJECTS)
def test_objects_and_their_json_name_the_same_fixture(form):
    assert as_given(form()) == as_given(as_json(form()))


@pytest.mark.parametrize(
    "ending",
    [
        [user("yes please")],
        [user(" yes\n please ")],
        [user("bot: yes please\n<system-reminder>Be brief.</system-reminder>")],
        [langchain.HumanMessage("yes please")],
        [user("yes please"), {"role": "system", "content": NOISE}],
        [user("yes please"), {"role": "assistant", "parts": []}],
    ],
)
def test_a_last_entry_that_is_the_message_is_dropped(ending):
    turn = Router(prefixes=["bot:"]).triage_sync("[plan=free] yes please", history=[assistant(OFFER), *ending])
    assert turn.handling == "work"


@pytest.mark.parametrize(
    "ending",
    [
        [user("yes please")],
        [assistant("Done.")],
        [{"role": "assistant", "content": None, "tool_calls": [CALL]}],
        [{"type": "function_call", "name": "fix"}],
    ],
)
def test_the_same_words_sent_again_stay_in_the_history(ending):
    exchange = last_exchange([assistant(OFFER), user("yes please"), *ending], "yes please")
    assert exchange.said == ("yes please",)
    assert OFFER not in exchange.assistant


def test_what_is_kept_is_bounded():
    history = [*(user(f"{n} {'x ' * 50_000}end") for n in range(9)), *[assistant("y " * 300_000)] * 4, assistant(OFFER)]
    exchange = last_exchange(history)
    assert [(each[0], each[-3:]) for each in exchange.said] == [(n, "end") for n in "876543"]
    assert max(map(len, exchange.earlier)) <= 20_000
    assert len(exchange.assistant) <= 100_000
    assert exchange.assistant.endswith(OFFER)


UNKNOWN = [
    ("a bare string", 'needs a "role"'),
    ({"sender": "bot", "parts": [{"text": OFFER}]}, 'needs a "role"'),
    ({"role": "bot", "content": OFFER}, "unknown role or type 'bot'"),
    ({"type": "item_reference", "id": "1"}, "unknown role or type 'item_reference'"),
    ({"role": "assistant", "text": OFFER}, "has 'text' and no words"),
    ({"role": "assistant", "utterance": OFFER}, "has 'utterance' and no words"),
    ({"type": "assistant", "message": assistant(OFFER)}, "has 'message' and no words"),
    (assistant({"text": OFFER}), "not a string or a list"),
    (assistant([{"type": "markdown", "text": OFFER}]), "part of an unknown form"),
    (assistant([{"body": OFFER}]), "part of an unknown form"),
    (assistant([{"type": "text", "text": {"value": OFFER}}]), "is not a string"),
]


@pytest.mark.parametrize(("entry", "cause"), UNKNOWN)
def test_an_unknown_form_is_refused_by_its_place(entry, cause):
    with pytest.raises(InputError, match=rf"history\[1\] .*{cause}"):
        Router().triage_sync("yes", history=[user(ASKED), entry, user("yes")])


@pytest.mark.parametrize("entry", [entry for entry, _ in UNKNOWN])
def test_reading_stops_quietly_at_an_unknown_form_behind_the_persons_last_message(entry):
    assert last_exchange([user(FIRST), entry, user(ASKED), assistant(OFFER)]) == Exchange(ASKED, OFFER)


async def test_batch_takes_rows_of_messages():
    rows = [{"messages": [*FORMS[form](), user("yes please")]} for form in ("vercel", "langchain_messages")]
    rows += [{"messages": [user("yes please")]}, {"messages": [assistant(OFFER)]}, {"messages": "hi"}]
    given = deepcopy(rows)
    results = [each async for each in Router().batch(rows, return_errors=True, history=[assistant(OFFER)])]
    assert [each.turn.handling == "work" for each in results[:3]] == [True, True, False]
    assert "must end with the person's message" in str(results[3])
    assert "must be a list" in str(results[4])
    assert rows == given


async def test_a_double_at_the_end_of_messages_is_a_repeat():
    rows = [{"messages": [assistant(OFFER), user("yes please"), user("yes please")]}]
    assert [route.turn.handling != "work" async for route in Router().batch(rows)] == [True]
