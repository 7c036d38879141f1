"""The details in the LLM's full answer, as they come over the wire."""

import json

import pytest

from router import FixtureMiss, Router
from router.llm.answers import wire_schema
from router.output.answers import OutputAnswer, ShapeAnswer, system_prompt
from router.testing import FakeLLM
from tests.support.provider import PROVIDERS, Provider, says

PROMPT = "Give me a dozen dinners for the next two weeks, with cost for each"
LABELS = {"intent": "event", "shape": "schedule", "content_mode": True, "complexity": "medium"}
DETAILS = {
    "item_count": 10,
    "time_horizon_days": 30,
    "custom_properties": [{"name": "zielgruppe", "type": "text"}],
    "title": "10 Blogartikel über KI",
    "in_scope": False,
}
LOCAL = Router().classify_sync(PROMPT).model_dump(mode="json", include=set(DETAILS))


@pytest.fixture(scope="module")
def server():
    with Provider() as running:
        yield running


def answered(server, provider="openai", **fields):
    """The details after this reply, which must stand with no retry and come back alike from the cache."""
    server.will(says(json.dumps(LABELS | fields)))
    with Router(server.llm(provider), cache="memory") as router:
        output, again = (router.classify_sync(PROMPT, escalate="always") for _ in range(2))
    assert (output.shape, output.source, output.usage.requests) == ("schedule", "llm", 1)
    assert again.cached and again == output
    return output.model_dump(mode="json", include=set(DETAILS))


@pytest.mark.parametrize("provider", PROVIDERS)
def test_one_call_gives_every_detail(server, provider):
    assert answered(server, provider, **DETAILS) == DETAILS


def test_a_detail_that_is_left_out_is_the_local_one(server):
    assert answered(server) == LOCAL
    output = Router(FakeLLM()).classify_sync(PROMPT, escalate="always")
    assert output.model_dump(mode="json", include=set(DETAILS)) == LOCAL


def test_the_llm_can_say_that_there_is_none(server):
    none = {"item_count": None, "time_horizon_days": None, "custom_properties": []}
    assert answered(server, **none) == LOCAL | none


@pytest.mark.parametrize(
    ("name", "bad"),
    [
        *(("item_count", bad) for bad in (0, -3, 1001, 2.5, "several", True, [4])),
        *(("time_horizon_days", bad) for bad in (0, 10**9, "a month")),
        *(("title", bad) for bad in ("", " \n", "long " * 40, 7, None)),
        *(("custom_properties", bad) for bad in ("cost", ["cost"], [{"name": "x", "type": "url"}])),
        *(("custom_properties", [{"name": name, "type": "text"}]) for name in ("", "x" * 61)),
        ("in_scope", "perhaps"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_detail_falls_back_alone(server, name, bad):
    assert answered(server, **DETAILS | {name: bad}) == DETAILS | {name: LOCAL[name]}


def test_details_are_tidied_and_bounded(server):
    fields = [{"name": name, "type": "text"} for name in ("Owner", " owner", *"abcdefghijklmnop")]
    found = answered(server, item_count="8", title=" Two\nlines\x1b", custom_properties=fields)
    assert (found["item_count"], found["title"]) == (8, "Two lines")
    assert [each["name"] for each in found["custom_properties"]] == ["owner", *"abcdefghijk"]


def test_the_evidence_for_an_overruled_number_goes():
    output = Router(FakeLLM(item_count=3)).classify_sync(PROMPT, escalate="always")
    assert {"item-count", "time-horizon"} & {hit.rule for hit in output.evidence} == {"time-horizon"}


@pytest.mark.parametrize(("name", "schema"), [("output", OutputAnswer), ("shape", ShapeAnswer)])
def test_each_example_in_a_prompt_is_a_whole_valid_answer(name, schema):
    answers = [line for line in system_prompt(name).splitlines() if line.startswith("{")][1::2]
    assert answers
    for line in answers:
        assert list(json.loads(line)) == list(wire_schema(schema)["properties"])
        assert schema.model_validate_json(line).model_fields_set == set(schema.model_fields)


def test_previous_names_a_fixture_by_its_labels_and_not_by_its_call(server, tmp_path):
    before = Router().classify_sync(PROMPT, tag="first")
    server.will(says(json.dumps(LABELS)))
    with Router(server.llm("openai", fixtures=tmp_path, fixture_mode="record")) as router:
        router.classify_sync("cheaper", previous=before, escalate="always")
    with Router(server.llm("openai", fixtures=tmp_path, fixture_mode="replay")) as router:
        same = before.model_dump(mode="json") | {"tag": "other", "confidence": 0.5}
        assert router.classify_sync("cheaper", previous=same, escalate="always").shape == "schedule"
        with pytest.raises(FixtureMiss):
            router.classify_sync("cheaper", previous=same | {"item_count": 3}, escalate="always")
