import json

import pytest

from router import Choice, InputError, Proposal, Router, Taxonomy
from router.api import engine_of
from router.testing import FakeLLM

router = Router()
REFUND = "please refund the money for my toaster"
UNRELATED = "Who is the tallest giraffe in the zoo?"


@pytest.mark.parametrize(
    ("text", "label"),
    [
        (REFUND, "refund"),
        ("my package has not been delivered, the delivery is late", "shipping"),
        ("my account is locked, reset my password", "account"),
    ],
)
def test_a_plain_message_is_settled_locally(shop, text, label):
    choice = router.choose_sync(shop, text)
    assert (choice.label, choice.confident, choice.source) == (label, True, "classifier")
    assert choice.scores == {"label": choice.confidence}
    assert {other.label for other in choice.alternatives} == set(shop.labels) - {label}
    assert choice.confidence + sum(other.confidence for other in choice.alternatives) <= 1.001


async def test_the_async_call_gives_the_same_choice_which_survives_json(shop):
    choice = await router.choose(shop, REFUND, tag="t1")
    assert choice == router.choose_sync(shop, REFUND) == Choice.model_validate_json(choice.model_dump_json())
    assert (choice.tag, choice.description) == ("t1", "Wants money back")


def test_unrelated_text_is_out_of_scope_and_the_labels_become_alternatives(shop):
    choice = router.choose_sync(shop, UNRELATED)
    assert (choice.label, choice.confident, choice.needs_confirmation) == (None, False, True)
    shares = [other.confidence for other in choice.alternatives]
    assert len(shares) == 3
    assert shares == sorted(shares, reverse=True)


@pytest.mark.parametrize("text", ["", "  \n", [{"type": "image_url", "image_url": {"url": "x"}}]])
def test_a_message_with_no_request_is_a_default_and_never_reaches_the_llm(shop, text):
    llm = FakeLLM(label="refund")
    choice = Router(llm).choose_sync(shop, text)
    assert (choice.label, choice.source, choice.confident, llm.questions) == (None, "default", False, [])


def test_a_pattern_outranks_the_classifier_and_shows_where_it_matched(shop):
    text = "My password is locked out. See rma-204"
    llm = FakeLLM(label="account")
    choice = Router(llm).choose_sync(shop, text, escalate="always")
    assert (choice.label, choice.source, choice.confident, llm.questions) == ("refund", "rules", True, [])
    (hit,) = choice.evidence
    assert (hit.rule, hit.text, text[hit.start : hit.end]) == ("refund", "rma-204", "rma-204")


def test_patterns_of_two_labels_leave_two_readings(shop):
    choice = router.choose_sync(shop, "Please refund my money for RMA-7, tracking number unknown")
    assert (choice.label, choice.alternatives[0].label) == ("refund", "shipping")
    assert (choice.ambiguous, choice.confident) == (True, False)


def test_a_pattern_ignores_what_was_pasted_beside_a_request_and_its_marker():
    taxonomy = Taxonomy.fit({"login": ["reset my password"]}, patterns={"promo": r"\bcode\b"})
    assert router.choose_sync(taxonomy, "reset the password\n```\ncode = 1\n```").label == "login"
    assert router.choose_sync(taxonomy, "reset the password, my code is 1").label == "promo"


def test_a_pasted_error_that_is_the_whole_message_is_read(shop):
    taxonomy = Taxonomy.fit(
        {
            "network": ["ConnectionError: connection refused by host", "TimeoutError: connection timed out"],
            "disk": ["OSError: no space left on device", "IOError: disk quota exceeded"],
        }
    )
    assert router.choose_sync(taxonomy, "Error: the disk has no space").label == "disk"
    assert router.choose_sync(taxonomy, "Error: connection to host refused").label == "network"
    assert router.choose_sync(shop, "  Error: carrier 9 is down").evidence[0].start == 2

    llm = FakeLLM(label="disk")
    Router(llm).choose_sync(taxonomy, "Error: the disk has no space")
    Router(llm).choose_sync(taxonomy, "my nightly backup stopped\nError: secret detail")
    alone, beside = (question.user for question in llm.questions)
    assert json.loads(alone)["pasted"] == "Error: the disk has no space"
    assert "secret detail" not in beside


def test_the_persons_words_outweigh_a_long_paste(shop):
    log = "\n".join(f"2024-01-01 10:00:{n:02} INFO password login account" for n in range(50))
    assert router.choose_sync(shop, f"{REFUND}\n{log}").label == "refund"


def test_examples_are_cleaned_as_messages_are():
    examples = {"a": ["[shop] Ｗhere’s my \x1b[1mPARCEL??"], "b": ["[shop] cancel it"]}
    taxonomy = Taxonomy.fit(examples, prefixes=["[shop]"])
    choice = Router(prefixes=["[shop]"]).choose_sync(taxonomy, "[shop] where's my parcel")
    assert (choice.label, choice.source, choice.confident) == ("a", "rules", True)


def test_a_call_can_be_narrowed_to_some_labels(shop):
    both = "refund the money, the delivery is late, RMA-1"
    choice = router.choose_sync(shop, both, labels={"shipping", "account"})
    assert (choice.label, [other.label for other in choice.alternatives]) == ("shipping", ["account"])
    assert router.choose_sync(shop, "Please refund the lamp", labels=["account"]).label is None


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"labels": ["refnud"]}, "use one of: refund, shipping, account"),
        ({"labels": [["refund"]]}, "unknown label"),
        ({"labels": []}, "labels is empty"),
        ({"labels": "refund"}, "must be a list"),
        ({"shape": "checklist"}, "choose has no argument 'shape'"),
        ({"escalate": "always"}, "needs an LLM"),
    ],
)
def test_bad_arguments_are_named(shop, arguments, message):
    with pytest.raises(InputError, match=message):
        router.choose_sync(shop, REFUND, **arguments)


def test_the_taxonomy_comes_first(shop):
    with pytest.raises(InputError, match="takes a Taxonomy and then the text"):
        router.choose_sync(REFUND, shop)


@pytest.mark.parametrize("text", [REFUND, UNRELATED])
def test_every_reading_of_a_proposal_can_be_confirmed_from_its_event(shop, text):
    choice = router.choose_sync(shop, text)
    proposal = Proposal.from_event(json.dumps(choice.proposal().event()))
    labels = [reading["label"] for reading in proposal.readings]
    assert (labels[0], set(labels)) == (choice.label, {*shop.labels, None})
    for number, label in enumerate(labels):
        final = proposal.confirm(number)
        assert (final.label, final.source, final.needs_confirmation) == (label, "user", False)
        assert final.description == shop.descriptions.get(label)
        assert Proposal.from_event(final.proposal().event()).decision == final


def test_watchers_see_choices(shop):
    seen = []
    watched = Router(on_decision=seen.append, ask="always")
    choice = watched.choose_sync(shop, REFUND)
    assert (seen, choice.needs_confirmation) == ([choice], True)
    assert watched.stats().by_source == {"classifier": 1}


async def test_a_stream_of_calls_keeps_its_order_and_its_errors(shop):
    calls = [("choose", {"taxonomy": shop, "text": text}) for text in (REFUND, 7, UNRELATED)]
    first, error, last = [result async for result in engine_of(router).each(calls)]
    assert (first.label, type(error), last.label) == ("refund", InputError, None)
