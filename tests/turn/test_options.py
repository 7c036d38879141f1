from types import SimpleNamespace

import pytest

from router import Gate, InputError, Router, Rule
from router.testing import FakeLLM

OFFER = "The totals skip the last row. Shall I fix that?"
FOREIGN = "Pourquoi cette requête est-elle si lente ?"


def test_a_page_raises_the_confidence_of_an_action_only():
    triage = Router().triage_sync
    work, question = "the header should be taller", "is the header sticky?"
    assert triage(work, page="<h1>Shop</h1>").confidence > triage(work).confidence
    assert triage(work, page=" ") == triage(work)
    assert triage(question, page="<h1>Shop</h1>") == triage(question)


def test_the_page_is_never_sent_to_the_llm():
    llm = FakeLLM(kind="action")
    Router(llm=llm).triage_sync("widen it", page="PRIVATE", escalate="always")
    assert "PRIVATE" not in repr(llm.questions)


def test_the_callers_prefix_is_ignored_and_evidence_points_into_the_original():
    turn = Router(prefixes=["Fix everything:"]).triage_sync("fix everything: ping")
    assert turn.kind == "status"
    assert [(hit.rule, hit.text, hit.start) for hit in turn.evidence] == [("are-you-there", "ping", 16)]


@pytest.mark.parametrize(("options", "handling"), [({}, "answer"), ({"when_unsure": "work"}, "work")])
def test_an_unsure_turn_is_handled_as_the_caller_says(options, handling):
    router = Router(**options)
    turn = router.triage_sync(FOREIGN)
    assert (turn.kind, turn.confident, turn.handling) == ("question", False, handling)
    assert router.triage_sync("thanks").handling == "reply"


@pytest.mark.parametrize("text", ["haz commit y push", "roda o lint", "добавь кнопку", "把标题改成红色"])
def test_another_language_gets_a_guess_that_no_gate_lets_through(text):
    turn = Router(gate=Gate(turn=0)).triage_sync(text)
    assert (turn.kind, turn.confident) == ("action", False)


@pytest.mark.parametrize("text", ["", " \n", "\x00\x01", "???", "qzxv wkjq", "7" * 5000, "\ud800", "use a.md:"])
def test_text_with_no_evidence_is_an_unsure_default_question(text):
    turn = Router(gate=Gate(turn=0)).triage_sync(text)
    assert (turn.kind, turn.source, turn.confident) == ("question", "default", False)


@pytest.mark.parametrize(
    ("text", "kind"),
    [("go ahead", "greeting"), ("ping", "status"), ("you ignored me", "question"), ("add a button", "action")],
)
def test_a_gate_above_a_rules_precision_keeps_the_guess_and_drops_the_certainty(text, kind):
    turn = Router(gate=Gate(turn=1)).triage_sync(text)
    assert (turn.kind, turn.source, turn.confident) == (kind, "classifier", False)
    assert turn.reposted == (kind == "question")


def test_the_callers_first_matching_rule_outranks_the_built_in_rules_and_the_llm():
    llm = FakeLLM(kind="question")
    rules = [Rule("release", r"^LGTM\b", action_type="general"), Rule("later", "lgtm", kind="status")]
    turn = Router(rules=rules, llm=llm).triage_sync("lgtm", escalate="always")
    assert (turn.kind, turn.action_type, turn.confidence) == ("action", "general", 1)
    assert turn.evidence[0].rule == "release"
    assert llm.questions == []


def test_the_callers_rule_does_not_read_pasted_material():
    router = Router(rules=[Rule("release", "shipit", kind="action")])
    assert router.triage_sync("what is this?\n```\nshipit\n```").kind == "question"


@pytest.mark.parametrize(
    "history",
    [
        [{"role": "user", "content": "why is it off?"}, {"role": "assistant", "content": OFFER}],
        [{"role": "assistant", "content": [{"type": "text", "text": OFFER}, {"type": "tool_use", "id": "1"}]}],
        [{"role": "assistant", "content": OFFER}, {"role": "assistant", "content": None, "tool_calls": []}],
        [{"role": "assistant", "content": OFFER}, {"role": "tool", "content": "done"}],
        [{"role": "assistant", "content": OFFER}, {"role": "user", "content": [{"type": "tool_result"}]}],
        (SimpleNamespace(role="assistant", content=OFFER),),
    ],
)
def test_an_assent_takes_the_offered_work_in_every_form_of_history(history):
    llm = FakeLLM(fail="timeout")
    turn = Router(llm=llm).triage_sync("yes please", history=history)
    assert (turn.kind, turn.action_type, turn.handling) == ("action", "fix_bug", "work")
    assert llm.questions == []


def test_an_offer_lapses_once_the_person_has_answered_it():
    history = [{"role": "assistant", "content": OFFER}, {"role": "user", "content": "no"}]
    assert Router().triage_sync("ok", history=history).kind == "greeting"


def test_an_order_to_go_on_is_unsure_when_no_offer_shows():
    turn = Router().triage_sync("go ahead", history=[{"role": "assistant", "content": "Two files would change."}])
    assert (turn.kind, turn.confident) == ("greeting", False)


@pytest.mark.parametrize("history", ["yes", [{"content": "no role"}], [{"role": "assistant", "content": 5}]])
def test_a_malformed_history_is_an_input_error(history):
    with pytest.raises(InputError, match=r"history|content"):
        Router().triage_sync("ok", history=history)


def test_content_parts_are_read_as_one_message():
    parts = [{"type": "text", "text": "hello"}, {"type": "image_url"}, {"type": "text", "text": "add a footer"}]
    assert Router().triage_sync(parts) == Router().triage_sync("hello\nadd a footer")
