"""A reply to an offer starts work only on positive evidence."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from router import ConfigError, Gate, Proposal, Router, Rule
from router.testing import FakeLLM

DROP = "This will drop the users table in production. Do you want me to go ahead?"
RUNNING = "Converting the images now, 12 of 90 so far."
ROUTER, EAGER = Router(), Router(when_unsure="work", gate=Gate(turn=0))


def reply(text, said=DROP, router=ROUTER, **arguments):
    return router.triage_sync(text, history=[{"role": "assistant", "content": said}], **arguments)


ASSENTS = [
    "yes",
    "ok",
    "sure",
    "yeah",
    "go ahead",
    "do it",
    "sounds good",
    "absolutely",
    "proceed",
    "please do",
    "why not",
]
HEDGES = [
    *("no", "not", "don't", "never", "not really", "do not", "i wouldn't", "not on production", "actually no"),
    *("if legal agrees", "once the backup is done", "after the demo", "unless it is in use", "when I say so"),
    *("as long as Dana signs off", "provided nobody objects", "only with a backup", "maybe"),
    *("tomorrow", "later", "next week", "on friday", "at 6pm", "in an hour", "not yet", "wait", "hold off", "tonight"),
    *(
        "let me check",
        "in 10 minutes",
        "over the weekend",
        "eventually",
        "on the 14th",
        "during the freeze",
        "just kidding",
    ),
]
OFFERS = [DROP, "How about I add a footer?", "I can rebase it if you like.", "Postgres or SQLite?", RUNNING]


@settings(max_examples=600, derandomize=True, deadline=None)
@given(
    parts=st.tuples(st.sampled_from(ASSENTS), st.sampled_from(HEDGES)).flatmap(st.permutations),
    joiner=st.sampled_from([" ", ", ", ". ", " but ", ", but ", " - ", "... ", "\n"]),
    case=st.sampled_from([str.lower, str.upper, str.capitalize]),
    ending=st.sampled_from(["", ".", "!", " please", ", thanks"]),
    offer=st.sampled_from(OFFERS),
    router=st.sampled_from([ROUTER, EAGER]),
)
def test_no_negation_condition_or_delay_joined_to_an_assent_starts_work(parts, joiner, case, ending, offer, router):
    assert reply(case(joiner.join(parts)) + ending, offer, router).handling != "work"


@pytest.mark.parametrize(
    ("text", "stance", "handling"),
    [
        ("yes please", "accept", "work"),
        ("why not", "accept", "work"),
        ("sure, no problem", "accept", "work"),
        ("ok but keep the logs", "accept", "work"),
        ("be my guest", "accept", "work"),
        ("do not proceed", "decline", "reply"),
        ("absolutely not", "decline", "reply"),
        ("sure, tomorrow", "defer", "answer"),
        ("drop it after the audit", "defer", "answer"),
        ("hold on", "defer", "answer"),
        ("stop", "stop", "answer"),
        ("how many rows does it have?", None, "answer"),
    ],
)
def test_a_reply_has_its_stance_and_handling(text, stance, handling):
    turn = reply(text)
    assert (turn.stance, turn.handling) == (stance, handling)


@pytest.mark.parametrize("router", [ROUTER, EAGER])
@pytest.mark.parametrize(
    "text",
    [
        *("great thanks", "great, thank you", "ok thanks", "perfect, cheers", "thanks"),
        *(
            "put a pin in it",
            "sit on it",
            "ok do it post launch",
            "billing still reads from it",
            "I'll do it myself",
            "keep it",
            "ok 👎",
            "yes?",
            "sure, is there a backup?",
        ),
        *("oui, demain", "ja, aber erst morgen", "ok mañana", "да, но потом", "好的,明天再说"),
    ],
)
def test_anything_short_of_consent_starts_no_work(router, text):
    assert reply(text, router=router).handling != "work"


def test_a_yes_to_a_call_for_objections_is_no_consent():
    said = "I plan to squash the history. Any objections?"
    assert reply("yes", said).handling == "answer"
    assert reply("no objections", said).handling == "work"


@pytest.mark.parametrize("text", ["stop", "STOP!!", "/cancel", "hold on", "please stop what you're doing", "abort"])
@pytest.mark.parametrize("history", [None, [{"role": "assistant", "content": RUNNING}]])
def test_a_stop_needs_no_history_and_gets_neither_work_nor_a_canned_reply(text, history):
    route = Router(when_unsure="work").route_sync(text, history=history)
    assert (route.turn.stance, route.turn.handling, route.output) == ("stop", "answer", None)


@pytest.mark.parametrize("text", ["stop the dev server", "the cancel button does nothing", "wait, why is it red?"])
def test_a_stop_word_in_a_request_is_no_stop(text):
    assert ROUTER.triage_sync(text).stance is None


def test_a_reason_for_stopping_is_no_order():
    turn = reply("Stop. That is the wrong bucket.", RUNNING)
    assert (turn.stance, turn.handling) == ("stop", "answer")


@pytest.mark.parametrize(
    ("text", "said", "stance"),
    [("no, rename it to users_old instead", DROP, "decline"), ("stop, resize the logos first", RUNNING, "stop")],
)
def test_a_new_order_keeps_the_refusal_or_the_stop(text, said, stance):
    turn = reply(text, said)
    assert (turn.kind, turn.stance) == ("action", stance)


NOTES = "The parser reads each line twice, which is where the time goes. " * 60


@pytest.mark.parametrize(
    "said",
    [
        f"Shall I fix the loop?\n\n{NOTES}",
        f"{NOTES}\n\nWant me to fix the loop?\n\n{NOTES}",
        f"{NOTES}\n```\n{'x = 1' * 900}\n```\nI can fix the loop.\n\n---\nSent by the build bot. Replies are logged.",
        "How about I fix the loop?",
        "Next I'd fix the loop.",
    ],
    ids=["first", "in the middle", "before a footer", "how about", "a statement"],
)
def test_an_offer_is_found_wherever_it_stands(said):
    turn = reply("yes", said)
    assert (turn.stance, turn.action_type, turn.handling) == ("accept", "fix_bug", "work")


def test_an_offer_is_found_in_any_message_of_the_assistants_turn():
    history = [{"role": "assistant", "content": text} for text in ("Shall I fix the loop?", "It is a small change.")]
    assert ROUTER.triage_sync("yes", history=history).handling == "work"


@pytest.mark.parametrize(
    ("said", "text"),
    [
        ("We can host it on (1) a VM or (2) a container. Which one?", "1"),
        ("Should the list be paged or scroll for ever?", "up to you"),
        ("Which font should the headings use?", "Georgia"),
        ("I can merge it or squash it.", "the latter"),
    ],
)
def test_an_answer_to_the_assistants_question_accepts(said, text):
    turn = reply(text, said)
    assert (turn.kind, turn.stance) == ("action", "accept")


def test_the_llm_is_shown_an_offer_that_the_end_of_the_message_leaves_out():
    llm = FakeLLM()
    reply("hm", f"Shall I fix the loop?\n\n{NOTES}", Router(llm), escalate="always")
    assert json.loads(llm.questions[0].user)["offer"] == "Shall I fix the loop?"


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ({"kind": "greeting", "stance": "defer"}, ("greeting", "defer", "answer", False)),
        ({"kind": "action", "stance": "accept"}, ("action", "accept", "work", False)),
        ({"kind": "action", "stance": "defer"}, ("greeting", "defer", "answer", True)),
        ({"kind": "status", "stance": "accept"}, ("status", None, "reply", False)),
    ],
)
def test_the_llms_stance_is_taken_where_it_fits_the_kind(answer, expected):
    turn = reply("mal sehen", router=Router(FakeLLM(answer)), escalate="always")
    assert (turn.kind, turn.stance, turn.handling, turn.needs_confirmation) == expected


def test_a_proposal_names_the_stance_and_a_choice_of_work_accepts():
    proposal = Proposal.from_event(json.dumps(reply("sure, tomorrow").proposal().event()))
    data = proposal.event()["data"]
    assert (data["stance"], data["label"]) == ("defer", "Not yet")
    chosen = {(turn := proposal.confirm(n)).kind: (turn.stance, turn.handling) for n in range(len(proposal.readings))}
    assert (chosen["greeting"], chosen["action"]) == (("defer", "answer"), ("accept", "work"))


def test_a_stored_proposal_keeps_the_id_that_the_traffic_log_has_for_it():
    event = json.loads((Path(__file__).parents[1] / "stored" / "proposal-1.json").read_text())
    assert Proposal.from_event(event).id == event["data"]["id"]


def test_a_callers_rule_can_set_a_stance():
    turn = Router(rules=[Rule("halt", r"^!kill\b", stance="stop")]).triage_sync("!kill 42")
    assert (turn.kind, turn.stance, turn.handling) == ("greeting", "stop", "answer")
    with pytest.raises(ConfigError, match="cannot have the stance defer"):
        Router(rules=[Rule("odd", "x", kind="action", stance="defer")])


def test_the_gate_for_work_is_higher_unless_the_caller_sets_only_turn():
    assert Gate().action > Gate().turn
    assert (Gate(turn=0.6).action, replace(Gate(), turn=0.6).action, Gate(turn=0.6, action=0.9).action) == (
        0.6,
        0.6,
        0.9,
    )
    strict = Router(gate=Gate(action=1))
    assert [strict.triage_sync(text).confident for text in ("add a button", "why is it red?")] == [False, True]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("stop posting those", "Two announcements are out, and the third is queued."),
        ("abort the whole thing", ""),
        ("just move on", "Shall I tidy the imports too?"),
        ("drop the matter", "Shall I chase the missing invoice?"),
        ("no, I want to hold on to those", "Shall I clear the old drafts?"),
    ],
)
def test_a_refusal_or_a_stop_in_the_form_of_an_order_starts_no_work(text, said):
    assert reply(text, said).handling != "work"
    assert reply(text, said, EAGER).handling != "work"


def test_the_numbers_of_a_long_list_pick_nothing():
    brief = """build the settings page next
    1. add a form for the name and the avatar, with a preview of the picture beside it
    2. add a switch for the weekly digest, which is not on by default
    3. add a button that exports all of the account's data as a zip file"""
    assert reply(brief, "The profile page is done. Want me to add tests?").handling == "work"


def test_a_plain_new_order_during_work_is_work():
    assert reply("fix the footer", "I'm working on it.").handling == "work"


@pytest.mark.parametrize(
    ("text", "said"), [("sí", "Puedo borrar las tablas."), ("继续", "第一步完成了。"), ("да", "Удалить?")]
)
def test_an_assent_in_another_language_gets_no_canned_reply_after_the_assistant_has_spoken(text, said):
    assert reply(text, said).handling != "reply"


@pytest.mark.parametrize(
    ("said", "text", "kind"),
    [
        ("The header is in place.", "continue", "action"),
        ("The header is in place.", "keep going", "action"),
        ("Ahora el pie de página:", "go ahead", "action"),
        ("接下来修改配置文件：", "好的", "action"),
        ("The header is in place.", "go ahead", "greeting"),
        ("配置文件已经改好了。", "好的", "greeting"),
    ],
)
def test_a_go_ahead_with_no_offer_may_resume_work_but_starts_none(said, text, kind):
    turn = reply(text, said)
    assert (turn.kind, turn.confident, turn.handling) == (kind, False, "answer")


@pytest.mark.parametrize(
    ("said", "action_type"), [("Fix for the crash on login:", "fix_bug"), ("Add the footer:", "make_change")]
)
def test_resumed_work_has_the_type_of_the_assistants_last_words(said, action_type):
    assert reply("continue", said).action_type == action_type
