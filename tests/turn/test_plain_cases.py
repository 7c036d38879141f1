"""The cases that define the product: each is right, sure and asks no LLM."""

import pytest

from router import Router
from router.testing import FakeLLM

CASES = {
    "question": [
        "what page am i on",
        "what page am i on?",
        "use mb.md: what page am i on",
        "use mb.md: how does auth work",
        "use mb.md: explain VibeCoding",
        "how does authentication work?",
        "where is the login button?",
        "can you explain VibeCoding?",
        "is the database connected?",
        "tell me about the registration flow",
        "explain how mb.md works",
        "what should I fix?",
        "how to add a button?",
        "What time is it?",
        "How would codex 5.5 handle this?",
        "What about the landing page design?",
    ],
    "fix_bug": [
        "use mb.md: fix the login bug",
        "fix the username validation bug",
        "fix it",
        "can you fix it?",
        "the autocomplete is not working",
        "the form does not submit",
    ],
    "make_change": [
        "use mb.md: add a button",
        "add a new button to the homepage",
        "create a login form",
        "update the color scheme",
        "implement user authentication",
        "add more",
        "can you rename this?",
        "Create a landing page for my startup",
        "can you add a logout button?",
        "validate the form before saving",
    ],
    "identify_elements": ["list all the elements on the checkout form", "locate the submit button"],
    "inspect_page": ["inspect the current page", "check this page's title and URL"],
    "general": ["Review the landing page"],
    "repost": [
        "You didn't answer my question from earlier",
        "You are ignoring me…",
        "I asked you a question before…",
        "You ignored my question",
        "What about the earlier task?",
        "You didn't respond to my previous message",
        "Last time you ignored me…",
        "I have a question about earlier…",
        "I asked you earlier",
        "You ignored me",
        "What about before?",
    ],
    "greeting": [
        "Hey",
        "Thanks",
        "Continue",
        "Done",
        "Ok",
        "hey there",
        "thanks for everything",
        "carry on",
        "looks good",
        "howdy",
        "thx",
        "appreciate it",
        "go ahead",
        "all good",
    ],
    "status": ["status", "ping", "are you alive"],
}
HANDLING = {"greeting": "reply", "status": "reply", "question": "answer", "repost": "recall"}


@pytest.mark.parametrize(("label", "text"), [(label, text) for label, texts in CASES.items() for text in texts])
def test_a_plain_case_is_settled_locally(label, text):
    llm = FakeLLM(fail="timeout")
    turn = Router(llm=llm).triage_sync(text)
    assert ("repost" if turn.reposted else turn.action_type or turn.kind) == label
    assert turn.handling == HANDLING.get(label, "work")
    assert turn.confident
    assert llm.questions == []
