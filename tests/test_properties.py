"""What holds for any text at all."""

import asyncio

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from router import Complexity, Intent, Proposal, Route, Router, Shape
from router.output.matrix import valid_readings

ROUTER = Router()
seeded = settings(derandomize=True, max_examples=200, deadline=None, suppress_health_check=list(HealthCheck))

PIECES = [
    *["fix", "add", "why", "is", "it", "the", "not", "a", "list", "plan", "10", "ten", "blogs", "for", "my", "site"],
    *["on", "days", "can", "you", "please", "thanks", "ok"],
    *["?", ".", ",", "\n", "```", "`", '"', "'", "> ", "[", "]", "“", "’", "İ", "ß", "ﬁ", "\u200b", "\ud800", "\x00"],
    *["use mb.md:", "<system-reminder>", "</system-reminder>", "TypeError: x", "@bot", "日本語", "👍", "9" * 5000],
]
texts = st.one_of(
    st.text(st.characters(exclude_categories=())),
    st.lists(st.sampled_from(PIECES), max_size=25).map(" ".join),
    st.lists(st.sampled_from(PIECES), max_size=25).map("".join),
)


@seeded
@given(texts)
def test_any_text_gets_a_valid_decision_that_round_trips_through_json(text):
    route = ROUTER.route_sync(text, history=[{"role": "assistant", "content": text}])
    assert Route.model_validate_json(route.model_dump_json()) == route
    assert (route.turn.action_type is not None) == (route.turn.kind == "action")
    output = ROUTER.classify_sync(text)
    readings = [(each.shape, each.content_mode) for each in (output, *output.alternatives)]
    assert len(set(readings)) == len(readings)
    assert set(readings) <= set(valid_readings(output.intent))


@seeded
@given(texts)
def test_evidence_spans_match_the_original(text):
    original = "".join("\ufffd" if "\ud800" <= character <= "\udfff" else character for character in text)
    for decision in (ROUTER.triage_sync(text), ROUTER.classify_sync(text)):
        for hit in decision.evidence:
            assert 0 <= hit.start < hit.end <= len(text)
            assert original[hit.start : hit.end] == hit.text


@seeded
@given(
    texts,
    st.fixed_dictionaries(
        {},
        optional={
            "intent": st.sampled_from(Intent),
            "shape": st.sampled_from(Shape),
            "content_mode": st.booleans(),
            "complexity": st.sampled_from(Complexity),
        },
    ).filter(lambda pins: not pins.get("content_mode") or pins.get("shape", Shape.CHECKLIST).holds_items),
)
def test_pins_hold(text, pins):
    output = ROUTER.classify_sync(text, **pins)
    assert {label: getattr(output, label) for label in pins} == pins
    for other in output.alternatives:
        assert (other.shape, other.content_mode) == (
            pins.get("shape", other.shape),
            pins.get("content_mode", other.content_mode),
        )


@seeded
@given(texts, st.sets(st.sampled_from(Shape), min_size=1))
def test_the_answer_and_its_alternatives_are_among_the_shapes(text, shapes):
    output = ROUTER.classify_sync(text, shapes=shapes)
    assert {each.shape for each in (output, *output.alternatives)} <= shapes


@seeded
@given(texts)
def test_sync_equals_async(text):
    assert asyncio.run(ROUTER.route(text)) == ROUTER.route_sync(text)


@seeded
@given(texts)
def test_every_proposal_can_be_confirmed_from_its_event(text):
    for decision in (ROUTER.triage_sync(text), ROUTER.classify_sync(text)):
        assert Proposal.from_event(decision.proposal().event()).confirm(1).source == "user"
