"""Fixtures and cache entries from an earlier release, met by a later one that asks the model differently.

The replies in fixtures-1-options, fixtures-2 and cache-1.db came from a mock.
"""

import json
import shutil
from dataclasses import replace
from pathlib import Path
from typing import Literal

import httpx2
import openai
import pytest
from pydantic import create_model

from router import LLM, FixtureMiss, Router, Taxonomy
from router.llm.client import LLMClient
from router.testing import watch_fixtures
from tests.support.provider import answer
from tests.support.questions import Answer, ask

STORED = Path(__file__).parents[1] / "stored"
NOTES = "We sell bikes."
HISTORY = [
    {"role": "user", "content": "the gears slip"},
    {"role": "assistant", "content": [{"type": "text", "text": "New chain or new cassette?"}]},
]
NEW_FIELDS = {"stance": (Literal["accept", "stop"] | None, ...), "in_scope": (bool, ...), "revises": (bool, False)}


@pytest.fixture
def upgrade(monkeypatch):
    """Switch to a release with other words, more data and more fields. Returns the list of its replies."""

    def switch(change=lambda data: data, **given):
        replies, submit = [], LLMClient.submit

        def later(client, question, **options):
            data = {"previous": {"shape": "budget"}, "earlier_questions": ["why?"], **change(json.loads(question.user))}
            question = replace(
                question,
                system=f"Think first. {question.system.replace('Reply with', 'Give')}",
                user=json.dumps(data),
                schema=create_model("Later", __base__=question.schema, **NEW_FIELDS),
                given={**question.given, **given},
            )
            replies.append(submit(client, question, **options))
            return replies[-1]

        monkeypatch.setattr(LLMClient, "submit", later)
        return replies

    return switch


def cleaned_differently(data):
    return {**data, "request": f"<{data['request']}>", "last_exchange": {"all": "of it"}}


def three_calls(llm, *, instructions=NOTES, text="", history=HISTORY, intent="ops", taxonomy=None, labels=None):
    taxonomy = taxonomy or Taxonomy.load(STORED / "taxonomy-1.gz")
    pins = {"intent": intent, "shapes": ["routine", "checklist"]}
    with Router(llm, instructions=instructions) as router:
        return (
            router.triage_sync(f"that one{text}", history=history, escalate="always").kind,
            router.classify_sync("winter care", **pins, escalate="always").shape,
            router.choose_sync(taxonomy, "more inner tubes", labels=labels, escalate="always").label,
        )


ANSWERS = ("status", "routine", "stores")


@pytest.fixture(params=[1, 2], ids=["version 1", "version 2"])
def recorded(request, server, tmp_path):
    """An LLM that replays the three calls."""
    shutil.copytree(STORED / {1: "fixtures-1-options", 2: "fixtures-2"}[request.param], tmp_path, dirs_exist_ok=True)
    server.will(answer(kind="status", shape="routine", label="stores"))
    return server.llm(fixtures=tmp_path)


def test_the_released_fixtures_give_the_same_decisions_and_lack_the_new_fields(upgrade):
    folder = STORED / "fixtures-1"

    def decisions():
        rows = map(json.loads, (folder / "inputs.jsonl").read_text(encoding="utf-8").splitlines())
        with Router(LLM("openai/smollm2-1.7b-instruct", fixtures=folder, deadline=60)) as router:
            for row in rows:
                call = router.triage_sync if row.pop("set") == "turn" else router.classify_sync
                del row["expect"]
                yield call(row.pop("text"), **row)

    before, replies = list(decisions()), upgrade()
    with watch_fixtures() as use:
        assert list(decisions()) == before
    assert [each.source for each in before] == ["llm"] * 45
    assert (use.outdated, use.stale(folder), use.unused(folder)) == (set(folder.glob("*.json")), [], [])
    assert all(reply.result().answer.model_fields_set.isdisjoint(NEW_FIELDS) for reply in replies)


def test_instructions_history_pins_and_a_taxonomy_survive_other_cleaning_too(recorded, upgrade):
    assert three_calls(recorded) == ANSWERS
    replies = upgrade(cleaned_differently)
    with watch_fixtures() as use:
        assert three_calls(recorded) == ANSWERS
    assert len(use.outdated) == 3
    assert all(reply.result().answer.model_fields_set.isdisjoint(NEW_FIELDS) for reply in replies)


@pytest.mark.parametrize("recorded", [2], indirect=True)
def test_version_2_survives_another_shortlist(recorded, upgrade):
    upgrade(lambda data: {**data, "labels": ["anything"], "pins": "spelt out"})
    assert three_calls(recorded) == ANSWERS


@pytest.mark.parametrize("upgraded", [False, True])
@pytest.mark.parametrize(
    "change",
    [
        {"model": "openai/large"},
        {"instructions": "We sell boats."},
        {"instructions": None},
        {"text": ", please"},
        {"history": HISTORY[1:]},
        {"history": None},
        {"intent": "build"},
        {"labels": ["stores"]},
        {"taxonomy": {"repairs": ["the tap is broken", "mend it"], "stores": ["order soap", "more rope"]}},
    ],
    ids=str,
)
def test_a_change_of_the_users_own_is_a_miss(recorded, upgrade, upgraded, change):
    change = dict(change)
    if "taxonomy" in change:
        change["taxonomy"] = Taxonomy.fit(change["taxonomy"])
    if upgraded:
        upgrade()
    with pytest.raises(FixtureMiss):
        three_calls(replace(recorded, model=change.pop("model", recorded.model)), **change)


def test_using_an_argument_that_the_recording_lacked_is_a_miss(recorded, upgrade):
    upgrade(previous={"shape": "budget"})
    with pytest.raises(FixtureMiss):
        three_calls(recorded)


def test_recording_the_missing_keeps_an_outdated_file_and_recording_all_replaces_it(recorded, upgrade, server):
    upgrade()
    three_calls(replace(recorded, fixture_mode="record_missing"))
    assert server.count == 0
    three_calls(replace(recorded, fixture_mode="record"))
    with watch_fixtures() as use:
        assert three_calls(recorded) == ANSWERS
    assert (server.count, use.outdated, set(use.requested)) == (3, set(), set(recorded.fixtures.iterdir()))


def test_what_the_model_is_never_told_may_vary_and_is_not_stored(server, tmp_path):
    def triage(mode, secret):
        history = [{"role": "system", "content": secret}, *HISTORY]
        with Router(server.llm(fixtures=tmp_path, fixture_mode=mode)) as router:
            return router.triage_sync(f"why?\n```\nkey = {secret}\n```", history=history, escalate="always")

    assert triage("record", "SECRET").source == triage("replay", "another").source == "llm"
    [path] = tmp_path.iterdir()
    assert "SECRET" not in path.read_text()


def test_an_audit_finds_its_fixture_by_the_whole_call(server, tmp_path):
    with watch_fixtures() as use, Router(server.llm(fixtures=tmp_path, fixture_mode="record"), audit_rate=1) as router:
        router.triage_sync("hello", history=HISTORY)
        router.triage_sync("hello", history=HISTORY, escalate="always")
    assert len(use.requested) == 1


@pytest.mark.parametrize("recorded", [1], indirect=True)
def test_a_damaged_version_1_file_is_named(recorded):
    [path] = recorded.fixtures.glob("turn-*")
    path.write_text("{")
    with pytest.raises(FixtureMiss, match=f"{path.name} is damaged"):
        three_calls(recorded)


def test_a_version_1_cache_answers_the_same_question_and_no_other(gateway, tmp_path):
    down = httpx2.AsyncClient(transport=httpx2.MockTransport(lambda request: httpx2.Response(401)))
    client = openai.AsyncOpenAI(base_url="http://mock.test", api_key="k", http_client=down)
    asking = gateway(LLM("openai/small", client=client), f"sqlite:///{shutil.copy(STORED / 'cache-1.db', tmp_path)}")
    reply = ask(asking)
    assert (reply.cached, reply.answer) == (True, Answer(kind="action", action_type="fix_bug"))
    assert not ask(asking, system="Reworded.").cached
