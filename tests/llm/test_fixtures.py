"""The record and replay mechanism, against the loopback server."""

import json
from typing import Literal

import openai
import pytest
from pydantic import BaseModel, create_model

from router.errors import ConfigError, FixtureMiss
from router.llm.config import LLM
from router.testing import watch_fixtures
from tests.support.provider import answer, raw, refusal, says, status, truncated
from tests.support.questions import ask, question


@pytest.fixture
def record(gateway, server, tmp_path):
    def build(provider="openai", mode="record", **options):
        return gateway(server.llm(provider, fixtures=tmp_path, fixture_mode=mode, **options), "memory")

    return build


@pytest.fixture
def replay(gateway, tmp_path):
    return lambda provider="openai": gateway(LLM(f"{provider}/small", fixtures=tmp_path), "memory")


@pytest.mark.parametrize(
    "behaviour", [answer(kind="action"), says('```{"kind": "ACTION"}```'), says("?"), refusal(), truncated()]
)
def test_replay_gives_what_recording_gave_with_no_key_or_request(record, replay, server, provider, behaviour):
    server.will(behaviour)
    recorded = ask(record(provider))
    replaying = replay(provider)
    assert [ask(replaying), ask(replaying)] == [recorded, recorded]
    assert server.count == 1


def test_a_fixture_is_readable_and_holds_the_reply_as_it_came(record, server, tmp_path):
    server.will(says('```{"kind": "ACTION"}```'))
    ask(record(api_key="SECRET"), "café?")
    [path] = tmp_path.iterdir()
    text = path.read_text(encoding="utf-8")
    assert text.startswith('{\n  "version": 2,\n  "model": "openai/small",\n  "prompt": "turn",\n')
    assert '"request": "café?"' in text
    assert json.loads(text)["response"]["choices"][0]["message"]["content"] == '```{"kind": "ACTION"}```'
    assert "SECRET" not in text
    assert "127.0.0.1" not in text


def test_a_fixtures_name_is_the_same_in_every_release(record, tmp_path):
    ask(record())
    assert [path.name for path in tmp_path.iterdir()] == ["turn-64619f5aa1e94ad3.json"]


def test_the_key_ignores_how_the_schema_was_spelt(record, replay):
    class Respelt(BaseModel):
        """Other names, order and docstring."""

        reposted: bool = False
        action_type: Literal["add_feature", "fix_bug"] | None
        kind: Literal["action", "question"]

    ask(record())
    assert ask(replay(), schema=Respelt).answer.kind == "question"


@pytest.mark.parametrize(
    "change", [{"system": "Reworded."}, {"schema": create_model("Fewer", kind=(Literal["question"], ...))}]
)
def test_a_changed_prompt_or_schema_replays_as_outdated(record, replay, tmp_path, change):
    ask(record())
    with watch_fixtures() as use:
        assert ask(replay(), **change).answer.kind == "question"
    assert use.outdated == set(tmp_path.iterdir())


def test_changed_instructions_are_a_miss_that_names_the_old_file(record, replay):
    ask(record())
    with pytest.raises(FixtureMiss, match=r"turn-\w+\.json has this input, but for other instructions\."):
        ask(replay(), instructions="We sell bikes.")


def test_a_miss_names_the_input_and_the_command_for_every_waiter(replay, tmp_path, provider):
    replaying = replay(provider)
    for call in [replaying.submit(question("ship it?\x1b[2J"), deadline=30) for _ in range(8)]:
        assert isinstance(call.exception(), FixtureMiss)
        message = str(call.exception())
        assert r"'ship it?\x1b[2J'" in message
        assert f"router record FILE --llm {provider}/small --fixtures {tmp_path}" in message
        assert "pytest --router-record" in message


def test_a_miss_does_not_go_to_a_fallback(gateway, server, tmp_path):
    with pytest.raises(FixtureMiss):
        ask(gateway(LLM("openai/small", fixtures=tmp_path, fallbacks=[server.llm(), "anthropic/keyless"])))
    assert server.count == 0


def test_record_missing_keeps_what_is_there_and_record_replaces_it(record, replay, server):
    ask(record(), "old")
    server.will(answer(kind="action"))
    filling = record(mode="record_missing")
    assert [ask(filling, text).answer.kind for text in ("old", "new", "new")] == [
        "question",
        "action",
        "action",
    ]
    assert server.count == 2
    ask(record(), "old")
    assert ask(replay(), "old").answer.kind == "action"


@pytest.mark.parametrize("fault", [status(500), status(401), raw("<html>", "text/html")])
def test_an_outage_is_not_recorded(record, server, tmp_path, fault):
    server.will(fault)
    with watch_fixtures() as use:
        assert ask(record(attempts=1)).degraded is not None
    assert (list(tmp_path.iterdir()), len(use.unrecorded)) == ([], 1)


def test_a_callers_client_records_too(gateway, replay, server, tmp_path):
    client = openai.AsyncOpenAI(base_url=server.url(), api_key="k")
    recorded = ask(gateway(LLM("openai/small", client=client, fixtures=tmp_path, fixture_mode="record")))
    assert ask(replay()) == recorded
    assert client._client.event_hooks["response"] == []


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda stored: "{", "not JSON"),
        (lambda stored: "[]", "no version"),
        (lambda stored: json.dumps({**stored, "version": 3}), "Upgrade"),
        (lambda stored: json.dumps({"version": 1}), "lacks model"),
        (lambda stored: json.dumps({**stored, "given": {}}), "another request"),
        (lambda stored: json.dumps({**stored, "response": {}}), "not a completion"),
    ],
)
def test_a_damaged_or_newer_fixture_is_an_error_that_names_it(record, replay, tmp_path, damage, message):
    ask(record())
    [path] = tmp_path.iterdir()
    path.write_text(damage(json.loads(path.read_text())))
    with pytest.raises(ConfigError, match=f"{path.name}.*{message}"):
        ask(replay())


def test_a_folder_that_cannot_be_written_is_an_error(gateway, server, tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(ConfigError, match="is a file"):
        gateway(server.llm(fixtures=tmp_path / "file"))
    with pytest.raises(ConfigError, match="Cannot write"):
        ask(gateway(server.llm(fixtures=tmp_path / "file" / "below", fixture_mode="record")))


def test_stale_and_unused_fixtures_are_told_apart(record, tmp_path):
    recording = record(mode="record_missing")
    for text in ("kept", "reworded", "dropped"):
        ask(recording, text)
    (tmp_path / "notes.json").write_text("{}")
    with watch_fixtures() as use:
        ask(recording, "kept")
        ask(recording, "reworded", instructions="New notes.")

    def inputs(paths):
        return [json.loads(path.read_text())["input"]["request"] for path in paths]

    assert (inputs(use.stale(tmp_path)), inputs(use.unused(tmp_path))) == (["reworded"], ["dropped"])
