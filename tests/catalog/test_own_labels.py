"""An engine's own shape or intent works wherever a built-in one does, and a removed one is nowhere."""

import itertools
import json
import re
from pathlib import Path

import pytest
import yaml

from router import LLM, Catalog, FixtureMiss, InputError, Intent, Output, Proposal, Router, Rule, Shape
from router.evaluation import evaluate
from router.llm.answers import wire_schema
from router.server import create_app
from router.testing import FakeLLM
from tests.support.catalogs import STUDIO
from tests.support.provider import Provider, answer
from tests.support.serving import serving
from tests.support.terminal import printed

CATALOG = Catalog(STUDIO)
router = Router(catalog=CATALOG)
NAMED, VAGUE = "Make a storyboard for our launch video", "something for the spring"


def shapes_in(output):
    return [each.shape for each in (output, *output.alternatives)]


@pytest.mark.parametrize("pins", [{"shape": "storyboard"}, {"output_as": "storyboard"}, {"shapes": ["storyboard"]}])
def test_it_can_be_pinned(pins):
    output = router.classify_sync(VAGUE, intent="gardening", **pins)
    assert (output.intent, output.shape, output.content_mode) == ("gardening", "storyboard", True)
    assert (output.source, output.groups, output.scheduler) == ("pinned", "Scenes", "SLOT")


def test_built_in_labels_stay_members_and_the_users_are_strings():
    output = Router(FakeLLM(shape="budget", intent="gardening"), catalog=CATALOG).classify_sync(VAGUE)
    for each in (output, Output.model_validate_json(output.model_dump_json())):
        assert (type(each.shape), type(each.intent)) == (Shape, str)


@pytest.mark.parametrize(
    "arguments",
    [
        {"shape": "tracker"},
        {"output_as": "tracker"},
        {"intent": "pipeline"},
        {"shape": "storyboard", "content_mode": False},
        {"previous": Router().classify_sync("a habit tracker")},
    ],
)
def test_arguments_are_checked_against_the_catalog(arguments):
    with pytest.raises(InputError, match=r"storyboard|gardening"):
        router.classify_sync(VAGUE, **arguments)


def test_a_rule_can_set_it():
    ruled = Router(catalog=CATALOG, rules=Rule("boards", "animatic", shape="storyboard", intent="gardening"))
    output = ruled.classify_sync("an animatic please")
    assert (output.shape, output.intent, output.source) == ("storyboard", "gardening", "rules")


def test_a_follow_up_keeps_it_or_changes_to_and_from_it():
    first = router.classify_sync(NAMED)
    for before in ({"previous": first.model_dump_json()}, {"history": [("user", NAMED), ("assistant", "Here.")]}):
        kept = router.classify_sync("make it shorter", **before)
        assert (kept.shape, kept.revises, kept.title) == ("storyboard", True, first.title)
    listed = router.classify_sync("turn it into a checklist", previous=first)
    back = router.classify_sync("turn that into a shot list instead", previous=listed)
    assert [(each.shape, each.revises) for each in (listed, back)] == [("checklist", True), ("storyboard", True)]


def test_a_follow_up_that_asks_for_a_removed_shape_is_unsure():
    output = router.classify_sync("turn it into a tracker", previous=router.classify_sync(NAMED))
    assert ("tracker" in shapes_in(output), output.confident) == (False, False)


@pytest.mark.parametrize("pins", [{}, {"intent": "event", "complexity": "simple"}])
def test_the_llm_is_told_of_it_and_may_answer_with_it(pins):
    llm = FakeLLM(shape="seating_plan")
    output = Router(llm, catalog=CATALOG).classify_sync(VAGUE, **pins)
    assert (output.shape, output.source, output.corrections) == ("seating_plan", "llm", ())
    (question,) = llm.questions
    assert "- seating_plan: Who sits where, table by table.\n" in question.system
    assert "It is always true for storyboard." in question.system
    assert wire_schema(question.schema)["properties"]["shape"]["enum"] == list(CATALOG.shapes)


def test_the_matrix_repairs_an_answer_to_the_cells_first_shape():
    llm = FakeLLM(intent="event", shape="itinerary", content_mode=True)
    output = Router(llm, catalog=CATALOG).classify_sync(VAGUE)
    assert (output.shape, output.corrections[0].after, output.ambiguous) == ("seating_plan", "seating_plan", True)


@pytest.mark.parametrize(("section", "label"), [*(("shapes", s) for s in Shape), *(("intents", i) for i in Intent)])
def test_a_removed_label_is_in_no_answer_and_no_prompt(section, label):
    llm = FakeLLM()
    without = Router(llm, catalog={section: {label: None}})
    for text in (f"make a {label} for us", "Write 10 blogs for my site", "build an app", "zxqv", ""):
        for escalate in ("never", "always"):
            output = without.classify_sync(text, escalate=escalate)
            assert label not in (output.intent, *shapes_in(output))
    sent = llm.questions[0].system + json.dumps(wire_schema(llm.questions[0].schema))
    assert not re.search(rf"\b{label}\b", sent)


def test_a_prompt_for_a_removed_shape_is_unsure():
    assert not router.classify_sync("Make a habit tracker").confident


@pytest.mark.parametrize("only", [*Shape, "poster"])
def test_an_engine_may_have_a_single_shape(only):
    shapes = {**dict.fromkeys(Shape), only: {"description": "All that we make"}}
    single = Router(catalog={"shapes": shapes})
    for text in ("Write 10 blogs for my site", "a week in Crete", "zxqv"):
        assert set(shapes_in(single.classify_sync(text).proposal().confirm())) == {only}


def test_a_proposal_is_confirmed_with_no_catalog_at_hand():
    llm = FakeLLM(intent="event", shape="storyboard", second_shape="seating_plan", second_content_mode=True)
    event = Router(llm, catalog=CATALOG).classify_sync(VAGUE).proposal().event()
    assert (event["data"]["shape_label"], event["data"]["alternatives"][0]["label"]) == ("Storyboard", "Seating {plan}")
    chosen = Proposal.from_event(json.dumps(event)).confirm(1)
    assert (chosen.shape, chosen.groups, chosen.scheduler) == ("seating_plan", "Sections", "PASS")
    assert chosen.proposal().confirm(1).groups == "Scenes"


def test_a_router_with_a_catalog_confirms_only_its_own_labels():
    event = router.classify_sync(NAMED).proposal().event()
    assert router.confirm(event).shape == Router().confirm(event).shape == "storyboard"
    with pytest.raises(InputError, match="unknown confirmed shape 'storyboard'"):
        Router(catalog=Catalog.default()).confirm(event)


def test_a_decision_cannot_name_a_shape_that_it_does_not_define():
    fields = router.classify_sync(NAMED).model_dump(mode="json")
    assert "definitions" not in Router().classify_sync(NAMED).model_dump()
    for changed in ({"shape": "poster"}, {"definitions": None}, {"content_mode": False}):
        with pytest.raises(InputError, match="previous is not an output"):
            router.classify_sync("shorter", previous=fields | changed)


def test_a_fixture_replays_under_its_own_catalog_only(tmp_path):
    with Provider() as provider:
        provider.will(answer(intent="event", shape="seating_plan", content_mode=True))
        with Router(provider.llm(fixtures=tmp_path, fixture_mode="record"), catalog=STUDIO) as recording:
            recorded = recording.classify_sync(VAGUE)
    replaying = LLM("openai/small", fixtures=tmp_path)
    assert Router(replaying, catalog=STUDIO).classify_sync(VAGUE) == recorded
    assert recorded.shape == "seating_plan"
    for other in (None, {**STUDIO, "matrix": {}}):
        with pytest.raises(FixtureMiss):
            Router(replaying, catalog=other).classify_sync(VAGUE)


def test_a_fixture_of_the_first_format_replays_under_the_default_catalog_only():
    folder = Path(__file__).parents[1] / "stored" / "fixtures-1"
    stored = [json.loads(path.read_text("utf-8")) for path in sorted(folder.glob("output-*.json"))]
    fixture = next(each for each in stored if list(each["input"]) == ["request"])
    llm, text = LLM(fixture["model"], fixtures=folder), fixture["input"]["request"]
    assert Router(llm, catalog=Catalog.default().as_dict()).classify_sync(text, escalate="always").usage
    with pytest.raises(FixtureMiss):
        Router(llm, catalog=CATALOG).classify_sync(text, escalate="always")


async def test_it_is_routed_in_batches_and_scored(tmp_path):
    assert [route.output.shape async for route in router.batch([NAMED])] == ["storyboard"]
    rows = tmp_path / "rows.csv"
    rows.write_text(f"text,shape\n{NAMED},storyboard\na habit tracker,tracker\n")
    report = await evaluate(router, rows)
    assert (report.sets["output"].accuracy.right, [row.line for row in report.bad_rows]) == (1, [3])


def test_it_is_learnt_from_the_traffic_log(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "catalog.yaml").write_text(yaml.safe_dump(STUDIO))
    sides, parts = "north south east west upper lower inner outer front rear", "hall barn tent yard deck room"
    places = [" ".join(words) for words in itertools.product(["old", "new", "big"], sides.split(), parts.split())]
    for jargon, shape in (("zorgram", "seating_plan"), ("blixlet", "document")):
        logging = Router(FakeLLM(shape=shape), catalog=CATALOG, traffic_log="log.jsonl")
        for place in places:
            logging.classify_sync(f"{place} {jargon}", escalate="always")
    assert printed("learn", "log.jsonl", "--catalog", "catalog.yaml", "-o", "learned.gz")["written"]
    output = Router(catalog=CATALOG, learned="learned.gz").classify_sync("north barn zorgram")
    assert (output.shape, output.confident) == ("seating_plan", True)
    assert Router(learned="learned.gz").classify_sync("north barn zorgram").shape in set(Shape)


def test_the_server_lists_it_and_takes_it():
    with serving(create_app(router)) as client:
        listed, document = client.get("/v1/catalog").json(), client.get("/openapi.json")
        output = client.post("/v1/classify", json={"text": VAGUE, "output_as": "storyboard"}).json()
        event = client.post("/v1/propose", json={"decision": output}).json()
        assert client.post("/v1/confirm", json={"proposal": event, "choice": 0}).json()["shape"] == "storyboard"
    assert [each["value"] for each in listed["shapes"]] == list(CATALOG.shapes)
    assert listed["matrix"]["event"]["items"][0] == listed["presets"][-1]["value"] == "seating_plan"
    schemas = document.json()["components"]["schemas"]
    assert schemas["Output"]["properties"]["shape"] == {"$ref": "#/components/schemas/Shape"}
    assert (schemas["Shape"]["enum"], schemas["Intent"]["enum"]) == (list(CATALOG.shapes), list(CATALOG.intents))
    assert '"tracker"' not in document.text
