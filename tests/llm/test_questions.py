"""What a router puts to the model: one schema for every choice, and pasted material only on request."""

import json

import pytest

from router import ConfigError, FixtureMiss, Router, Taxonomy
from router.testing import FakeLLM
from tests.support.provider import answer, says

LOG = "ERROR first line\n" + "INFO all is well\n" * 500 + "ERROR last line"


@pytest.fixture(scope="module")
def goods():
    return Taxonomy.fit({'27" monitor': ["a big screen"], "Desk Lamp": ["more light"], "chair": ["a seat"]})


def test_every_choice_sends_the_same_schema_and_prompt(server, provider, goods):
    server.will(answer(label='27" monitor'))
    with Router(server.llm(provider)) as router:
        for labels in (None, ['27" monitor', "chair"]):
            assert router.choose_sync(goods, "a display", labels=labels, escalate="always").label == '27" monitor'
    first, second = (request.body for request in server.requests)
    assert first["messages"].pop() != second["messages"].pop()
    assert first == second
    assert "monitor" not in json.dumps(first)


@pytest.mark.parametrize(
    ("said", "label", "cause"),
    [("desk_lamp", "Desk Lamp", None), ("None", None, None), ("sofa", ..., "invalid"), ("chair", ..., "invalid")],
)
def test_a_label_must_be_on_the_shortlist(server, goods, said, label, cause):
    server.will(says(json.dumps({"label": said})))
    with Router(server.llm()) as router:
        choice = router.choose_sync(goods, "a thing", labels=["Desk Lamp", '27" monitor'], escalate="always")
    if cause:
        assert (choice.degraded.cause, server.count) == (cause, 2)
    else:
        assert (choice.label, choice.source) == (label, "llm")


def test_a_fake_with_a_label_that_is_not_shown_is_an_error(goods):
    with pytest.raises(ConfigError, match="chair"):
        Router(FakeLLM(label="sofa")).choose_sync(goods, "a thing", escalate="always")


@pytest.mark.parametrize("send_pasted", [False, True])
def test_pasted_material_is_sent_only_on_request_and_bounded(goods, send_pasted):
    fake, text = FakeLLM(), f"plan what to do about this\n{LOG}"
    router = Router(fake, send_pasted=send_pasted)
    history = [{"role": "user", "content": "see\n```\nEARLIER\n```"}]
    router.triage_sync(text, history=history, escalate="always")
    router.classify_sync(text, escalate="always")
    router.choose_sync(goods, text, escalate="always")
    assert len(fake.questions) == 3
    for question in fake.questions:
        pasted = json.loads(question.user).get("pasted", "")
        assert ("first line" in question.user, pasted.endswith("last line")) == (send_pasted, send_pasted)
        assert len(pasted) <= 401
        assert "EARLIER" not in question.user


def test_a_fixture_without_the_excerpt_does_not_answer_for_one_with_it(server, tmp_path):
    def triage(text, mode, **options):
        with Router(server.llm(fixtures=tmp_path, fixture_mode=mode), **options) as router:
            return router.triage_sync(text, escalate="always").source

    assert triage(LOG, "record") == triage("no paste here", "record") == "llm"
    assert triage("no paste here", "replay", send_pasted=True) == "llm"
    with pytest.raises(FixtureMiss, match="send_pasted"):
        triage(LOG, "replay", send_pasted=True)


def test_the_option_is_a_flag():
    with pytest.raises(ConfigError, match="send_pasted"):
        Router(send_pasted="no")
