import copy
import json
import random
import subprocess
import sys

import pytest

from router import InputError, Proposal, Router

router = Router()
TWO_READINGS = "Write 10 blogs for my site"


def event_for(text=TWO_READINGS, **arguments):
    return router.classify_sync(text, **arguments).proposal().event()


def through_a_browser(value):
    """Whole floats lose their point, keys move and the page adds fields of its own."""
    if isinstance(value, dict):
        extra = {} if all(isinstance(score, float) for score in value.values()) else {"_key": 7}
        return {name: through_a_browser(value[name]) for name in reversed(value)} | extra
    if isinstance(value, list):
        return [through_a_browser(entry) for entry in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value


def test_an_output_event_has_the_documented_fields():
    event = event_for()
    data = event["data"]
    assert list(event) == ["type", "data"]
    assert event["type"] == "classification_proposal"
    assert set(data) == {
        *("title", "intent", "shape", "content_mode", "shape_label", "content_mode_label", "alternatives"),
        *("id", "version", "subject", "decision", "checksum"),
    }
    assert (data["shape"], data["content_mode"], data["shape_label"]) == ("checklist", True, "List of items")
    assert data["content_mode_label"] == "I'll give you the actual blog titles"
    assert 2 <= len(data["alternatives"]) <= 3
    assert all(set(other) == {"shape", "content_mode", "label", "description"} for other in data["alternatives"])
    assert data["alternatives"][0]["label"] == "Action plan to write 10 blogs"
    assert type(data["shape"]) is str


def test_a_turn_event_has_the_documented_fields():
    data = router.triage_sync("add a logout button").proposal().event()["data"]
    shown = {"kind", "action_type", "label", "alternatives"}
    assert set(data) == shown | {"id", "version", "subject", "decision", "checksum"}
    assert (data["kind"], data["action_type"], data["label"]) == ("action", "make_change", "Make the change")


def test_the_sse_form_is_one_ascii_line_that_confirms():
    proposal = router.classify_sync("Write 10 blogs on café\u2028data: x\n\n日本 \ud800").proposal()
    name, data, *rest = proposal.sse().split("\n")
    assert (name, rest) == ("event: classification_proposal", ["", ""])
    assert data.isascii()
    assert json.loads(data.removeprefix("data: ")) == proposal.event()["data"]
    assert Proposal.from_event(data.removeprefix("data: ")).confirm(1) == proposal.confirm(1)


@pytest.mark.parametrize("encode", [dict, json.dumps, lambda event: json.dumps(event).encode()])
@pytest.mark.parametrize(
    "decide",
    [
        lambda: router.classify_sync(TWO_READINGS, intent="create", tag="job-7"),
        lambda: router.classify_sync("10 wines with region and price for each", shapes=["itinerary", "curriculum"]),
        lambda: router.classify_sync("", output_as="list"),
        lambda: router.triage_sync("why is it slow?"),
    ],
)
def test_an_event_survives_a_browser(decide, encode):
    proposal = decide().proposal()
    back = Proposal.from_event(encode(through_a_browser(proposal.event())))
    assert back.event() == proposal.event()
    assert (back.id, back.readings) == (proposal.id, proposal.readings)
    assert back.confirm(0) == proposal.confirm(0)


def test_another_process_confirms_an_event_and_finds_the_same_id():
    proposal = router.classify_sync(TWO_READINGS).proposal()
    code = "import sys, router; p = router.Proposal.from_event(sys.stdin.read()); print(p.id, p.confirm(1).shape)"
    done = subprocess.run(
        [sys.executable, "-c", code], input=json.dumps(proposal.event()), capture_output=True, text=True
    )
    assert done.stdout.split() == [proposal.id, "project"]


def test_the_id_follows_the_decision_and_not_the_call():
    first, again = event_for(tag="a")["data"], event_for(tag="b")["data"]
    assert first["id"] == again["id"] == router.classify_sync(TWO_READINGS).proposal().id
    assert first["id"] != event_for("Write 11 blogs for my site")["data"]["id"]


def leaves(value, path=()):
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield (*path, key), inner
            yield from leaves(inner, (*path, key))


def edited(event, path, *replacement):
    event = holder = copy.deepcopy(event)
    for key in path[:-1]:
        holder = holder[key]
    if replacement:
        holder[path[-1]] = replacement[0]
    else:
        del holder[path[-1]]
    return event


@pytest.mark.parametrize("call", [router.classify_sync, router.triage_sync])
def test_changing_or_removing_any_part_is_refused(call):
    event = call(TWO_READINGS, tag="t").proposal().event()
    for path, value in leaves(event):
        others = [other for other in ("budget", 0.123, 2, True, False, None, [], {}) if other != value]
        for replacement in [(), *((other,) for other in others)]:
            with pytest.raises(InputError):
                Proposal.from_event(edited(event, path, *replacement))


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        (("type",), "other", "unknown event type"),
        (("data", "version"), 2, "newer release"),
        (("data", "version"), True, "version has the wrong type"),
        (("data", "subject"), "poem", "unknown proposal subject"),
        (("data", "shape"), "project", "shape was changed"),
        (("data", "content_mode"), 1, "content_mode has the wrong type"),
        (("data", "alternatives", 0, "label"), "Free money", "checksum"),
        (("data", "decision", "shape"), "pyramid", "'project', 'schedule'"),
        (("data", "decision", "item_count"), "10", "item_count"),
        (("data", "decision", "confidence"), float("nan"), "confidence"),
        (("data", "decision", "title"), object(), "JSON values"),
    ],
)
def test_the_error_names_what_is_wrong(path, value, message):
    with pytest.raises(InputError, match=message):
        Proposal.from_event(edited(event_for(), path, value))


@pytest.mark.parametrize(
    ("arguments", "update", "message"),
    [
        ({}, {"shape": "budget"}, "budget with items does not suit"),
        ({"intent": "create"}, {"shape": "itinerary"}, "does not suit the intent create"),
        ({}, {"pinned": ("shape",)}, "these pins"),
        ({}, {"pinned": ("content_mode",)}, "these pins"),
        ({}, {"pinned": ("colour",)}, "can be pinned"),
        ({}, {"shape": "project", "content_mode": False}, "twice"),
    ],
)
def test_forbidden_labels_are_refused_before_the_checksum_is_read(arguments, update, message):
    event = event_for(**arguments)
    event["data"]["decision"] |= update
    with pytest.raises(InputError, match=message):
        Proposal.from_event(event)


@pytest.mark.parametrize("event", [None, 7, [], "", "{", "null", b"\xff", "[" * 100_000, {}, {"data": {}}], ids=type)
def test_what_is_no_event_is_refused(event):
    with pytest.raises(InputError):
        Proposal.from_event(event)


def test_any_text_gives_a_proposal_that_reads_back():
    chance = random.Random(5)
    parts = 'write|give me|how do I|10|a|list of|blogs|for|my|to|plan|,|:|(|)|"|{x}|\n|日本|é|\x1b|🙂|?|İ|vs|with|-|top'
    for _ in range(300):
        text = chance.choice([" ", " ", ""]).join(chance.choices(parts.split("|"), k=chance.randrange(14)))
        for call in (router.classify_sync, router.triage_sync):
            proposal = call(text).proposal()
            event = proposal.event()
            labels = [other["label"] for other in event["data"]["alternatives"]]
            assert len(set(labels)) == len(labels) >= 1, text
            assert all(label.isprintable() for label in labels), text
            assert Proposal.from_event(json.dumps(event)).confirm(1) == proposal.confirm(1), text
