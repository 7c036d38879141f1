"""Repeats, retractions, bans on changes, commands and greetings that carry a request."""

import json

import pytest

from router import Router
from router.testing import FakeLLM

ROUTER = Router()


def after(*said):
    return [{"role": role, "content": text} for each in said for role, text in (("user", each), ("assistant", "Done."))]


@pytest.mark.parametrize(
    ("earlier", "text", "reposted"),
    [
        ("where are the logs kept?", "where are the logs kept?", True),
        ("where are the logs kept?", "so where do the logs get stored", True),
        ("how much does the pro plan cost?", "ok but what's the price of the pro plan", True),
        ("¿dónde están los registros?", "¿dónde están los registros?", True),
        ("where are the logs kept?", "how long are the backups retained for the staging database?", False),
        ("where are the logs kept?", "which port does the api use?", False),
        ("why?", "why?", False),
        ("delete the old logs", "where are the old logs?", False),
    ],
)
def test_a_question_asked_again_is_reposted_with_no_complaint(earlier, text, reposted):
    turn = ROUTER.triage_sync(text, history=after(earlier, "make the header blue"))
    assert (turn.kind, turn.reposted) == ("question", reposted)


def test_the_llm_sees_the_earlier_questions_but_not_the_earlier_orders():
    llm = FakeLLM()
    history = after("is it cached?", "add a footer", "rename it")
    Router(llm).triage_sync("well?", history=history, escalate="always")
    assert json.loads(llm.questions[0].user)["earlier_questions"] == ["is it cached?"]


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("drop the sidebar, nvm", "greeting"),
        ("rename the table to orders. scratch that", "greeting"),
        ("build an export page no wait just explain how it would work", "question"),
        ("make it red, scratch that, make it green", "action"),
        ("fix the build, never mind the warnings", "action"),
        ("The upload hangs. Do not try to fix it, just say what it is waiting for", "question"),
        ("Search is broken. Leave it alone. State your reasons for the last edit.", "question"),
        ("fix the upload but don't touch anything else", "action"),
        ("/start@shop_bot", "greeting"),
        ("/ping", "status"),
        ("/help", "question"),
        ("/fix the flaky test", "action"),
        ("🚀 deploy the docs", "action"),
        ("🤔 why is it slow", "question"),
        ("would you split this module in my place?", "question"),
        ("would you add a test for that?", "action"),
        ("can we go back to the old layout?", "action"),
        ("so what i need is um a print button at the bottom", "action"),
    ],
)
def test_a_message_is_read_as_the_person_meant_it(text, kind):
    turn = ROUTER.triage_sync(text)
    assert turn.kind == kind
    assert kind == "action" or turn.handling != "work"


@pytest.mark.parametrize("opener", ["hey", "good evening!", "thanks,", "hello there,"])
@pytest.mark.parametrize("rest", ["site's down", "menu's vanished", "payments borked", "the map is sideways"])
def test_a_greeting_with_more_to_it_gets_no_canned_reply(opener, rest):
    assert ROUTER.triage_sync(f"{opener} {rest}").handling != "reply"
