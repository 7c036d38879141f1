from router import Router
from router.testing import FakeLLM

UNSURE = "Pourquoi cette requête est-elle si lente ?"


def test_the_llms_answer_settles_an_unsure_turn_at_its_reliability():
    turn = Router(llm=FakeLLM(kind="action", action_type="fix_bug", reliability=0.8)).triage_sync(UNSURE)
    assert (turn.kind, turn.action_type, turn.handling, turn.source) == ("action", "fix_bug", "work", "llm")
    assert turn.scores == {"kind": 0.8, "action_type": 0.8}
    assert turn.alternatives[0].kind == "question"
    assert not turn.needs_confirmation


def test_an_action_with_no_type_takes_the_local_one():
    turn = Router(llm=FakeLLM(kind="action")).triage_sync("locate the login form", escalate="always")
    assert turn.action_type == "identify_elements"


def test_labels_that_do_not_belong_to_the_kind_are_dropped():
    turn = Router(llm=FakeLLM(kind="greeting", action_type="general", reposted=True)).triage_sync(UNSURE)
    assert (turn.kind, turn.action_type, turn.reposted) == ("greeting", None, False)


def test_a_repost_is_recalled():
    assert Router(llm=FakeLLM(kind="question", reposted=True)).triage_sync(UNSURE).handling == "recall"


def test_a_second_reading_leads_the_alternatives_and_asks_the_person():
    turn = Router(llm=FakeLLM(kind="question", second_kind="status")).triage_sync(UNSURE)
    assert turn.ambiguous
    assert turn.needs_confirmation
    assert turn.alternatives[0].kind == "status"


def test_a_failure_leaves_the_local_guess():
    turn = Router(llm=FakeLLM(fail="rate_limited")).triage_sync(UNSURE)
    assert (turn.kind, turn.confident, turn.degraded.cause) == ("question", False, "rate_limited")


def test_the_llm_sees_the_cleaned_request_and_the_last_exchange():
    llm = FakeLLM(kind="question")
    history = [{"role": "assistant", "content": "It is deployed."}]
    Router(llm=llm).triage_sync("use a.md: why?\n```\nSECRET = 1\n```", history=history, escalate="always")
    sent = repr(llm.questions[0])
    assert "[pasted code]" in sent
    assert "It is deployed." in sent
    assert "SECRET" not in sent
    assert "a.md" not in sent


def test_a_blank_message_asks_no_llm():
    llm = FakeLLM(kind="action")
    assert Router(llm=llm).triage_sync([{"type": "image_url"}]).source == "default"
    assert llm.questions == []
