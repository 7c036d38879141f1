"""A message after a result: what it revises, what it keeps, and where the earlier result comes from."""

import json

import pytest

from router import InputError, Proposal, Router, Rule
from router.server import create_app
from router.testing import FakeLLM
from tests.support.serving import serving
from tests.support.terminal import printed, run

router = Router()
BLOGS, TRIP = "Write 10 blogs on AI safety", "Plan a 6-day trip to Vienna"
MEALS, MAIL = "a 2 week meal plan with cost and calories for each meal", "Write an email asking for a refund"
KEPT = (
    "intent",
    "shape",
    "content_mode",
    "complexity",
    "item_count",
    "time_horizon_days",
    "custom_properties",
    "title",
)


def chat(*said, assistant="Here it is."):
    return [
        {"role": role, "content": text} for each in said for role, text in (("user", each), ("assistant", assistant))
    ]


def changes(first, text):
    before = router.classify_sync(first)
    after = router.classify_sync(text, previous=before)
    assert after.revises and after.in_scope
    assert after == router.classify_sync(text, history=chat(first))
    return {name: getattr(after, name) for name in KEPT if getattr(after, name) != getattr(before, name)}


@pytest.mark.parametrize(
    ("first", "text"),
    [
        (BLOGS, "make them punchier"),
        (BLOGS, "drop number 7"),
        (BLOGS, "remove 2 posts that overlap"),
        (BLOGS, "swap 3 and 4"),
        (BLOGS, "make the first 3 shorter"),
        (BLOGS, "make it 300 words each"),
        (TRIP, "less walking please"),
        (TRIP, "we're on a budget, make it less expensive"),
        (TRIP, "can we spend 2 days of it in Salzburg"),
        (TRIP, "day 2 is too busy"),
        (MEALS, "make the first week easier"),
        (MEALS, "make it a vegetarian plan instead"),
        (MAIL, "mention that I have waited 3 weeks"),
        (MEALS, "fish only twice a week"),
        ("a monthly budget for a student", "make it 450"),
        (MAIL, "make it more formal"),
    ],
)
def test_a_revision_keeps_all_that_it_does_not_change(first, text):
    assert changes(first, text) == {}


@pytest.mark.parametrize(
    ("first", "text", "changed"),
    [
        (BLOGS, "make it 20", {"item_count": 20}),
        (BLOGS, "four more", {"item_count": 4}),
        (BLOGS, "cut it down to six", {"item_count": 6}),
        (BLOGS, "twice as many", {"item_count": 20}),
        (BLOGS, "make it 40", {"item_count": 40, "complexity": "medium"}),
        (TRIP, "make it 4 days", {"time_horizon_days": 4}),
        (TRIP, "make it 4", {"time_horizon_days": 4}),
        (TRIP, "add two more days", {"time_horizon_days": 8}),
        (MEALS, "make it 3", {"time_horizon_days": 21}),
        (MEALS, "make it a month", {"time_horizon_days": 30}),
        (MEALS, "just the first week for now", {"time_horizon_days": 7}),
        (MAIL, "do it as pros and cons instead", {"shape": "comparison"}),
        (MAIL, "give me 3 different versions", {"shape": "checklist", "content_mode": True, "item_count": 3}),
        ("Create a project plan for moving office", "give me a list of those steps instead", {"shape": "checklist"}),
        (BLOGS, "write the third one", {"shape": "document", "content_mode": False, "item_count": None}),
        (
            BLOGS,
            "put these on a 7 day posting calendar",
            {"shape": "calendar", "complexity": "medium", "time_horizon_days": 7},
        ),
        (BLOGS, "now on a calendar", {"shape": "calendar"}),
        (TRIP, "give me that as a checklist", {"shape": "checklist"}),
        (BLOGS, "turn them into an action plan", {"shape": "project", "content_mode": False}),
        (BLOGS, "merge them into one essay", {"shape": "document", "content_mode": False, "item_count": None}),
    ],
)
def test_a_revision_changes_what_it_names(first, text, changed):
    assert changes(first, text) == changed


@pytest.mark.parametrize("text", ["as a checklist", "make it a checklist", "ok put that in a simple checklist please"])
def test_a_message_that_only_names_a_layout_revises(text):
    router = Router()
    previous = router.classify_sync("Plan a 3 day trip to Rome")
    output = router.classify_sync(text, previous=previous)
    assert (output.shape, output.title, output.revises) == ("checklist", previous.title, True)


def test_a_shape_that_the_matrix_allows_in_one_mode_only_keeps_its_confidence():
    router = Router()
    output = router.classify_sync("as a calendar", previous=router.classify_sync("Plan a 3 day trip to Rome"))
    assert (output.shape, output.content_mode) == ("calendar", False)
    assert output.confidence > 0.5


def test_a_revision_adds_and_drops_fields():
    def names(text):
        return [each.name for each in changes(MEALS, text)["custom_properties"]]

    assert names("also add prep time") == ["cost", "calories", "prep time"]
    assert names("drop the cost column") == ["calories"]


def test_a_plain_revision_of_a_sure_result_is_sure():
    output = router.classify_sync("make it 20", history=chat(BLOGS))
    assert output.confident and not output.needs_confirmation
    assert [(hit.rule, hit.text) for hit in output.evidence] == [("item-count", "20")]


def test_a_revision_is_no_surer_than_what_it_revises_until_the_person_confirms_that():
    unsure = router.classify_sync("Write 10 blogs for my site")
    assert not router.classify_sync("make it 20", previous=unsure).confident
    output = router.classify_sync("make it 20", previous=unsure.proposal().confirm(1))
    assert (output.shape, output.item_count, output.confident) == ("project", 20, True)


def test_a_shape_that_is_ruled_out_is_not_kept():
    output = router.classify_sync("no, not a checklist, change it", history=chat(BLOGS))
    assert output.shape != "checklist" and not output.confident


@pytest.mark.parametrize(
    "text", [TRIP, MAIL, "monthly budget for a family of four", "Give me the pros and cons of renting. Add a P.S."]
)
def test_a_new_request_keeps_nothing(text):
    later, alone = router.classify_sync(text, history=chat(BLOGS)), router.classify_sync(text)
    assert not later.revises and later.model_dump(include=set(KEPT)) == alone.model_dump(include=set(KEPT))


def test_a_new_request_of_no_clear_domain_takes_the_conversations():
    said = chat(TRIP, assistant="Day 1: check in at the hotel, then tour the old town and the palace museum.")
    assert router.classify_sync("list some good options").intent != "travel"
    assert router.classify_sync("list some good options", history=said).intent == "travel"


@pytest.mark.parametrize("text", ["", "?", "```\nx = 1\n```"])
def test_a_message_with_no_words_revises_nothing(text):
    assert not router.classify_sync(text, history=chat(BLOGS)).revises


def test_with_nothing_before_it_a_message_revises_nothing():
    assert not router.classify_sync("make it 20").revises


def test_a_chain_of_follow_ups_adds_up_past_small_talk_and_stops_at_the_last_new_request():
    said = chat(TRIP, BLOGS, "make it 20", "thanks!", "now on a calendar")
    output = router.classify_sync("make them funnier", history=said)
    assert (output.shape, output.item_count, output.time_horizon_days) == ("calendar", 20, None)
    assert output.title == "10 blogs on AI safety"


def test_previous_carries_a_chain_of_any_length():
    output = router.classify_sync(BLOGS)
    for count in range(2, 14):
        output = router.classify_sync(f"make it {count}", previous=output)
    assert (output.item_count, output.title, output.confident) == (13, "10 blogs on AI safety", True)


def test_a_hosts_prefix_is_no_part_of_an_earlier_request():
    output = Router(prefixes=["house style"]).classify_sync("make it 20", history=chat(f"house style {BLOGS}"))
    assert output.title == "10 blogs on AI safety"


def test_previous_outranks_history_and_pins_outrank_previous():
    output = router.classify_sync("shorter", previous=router.classify_sync(BLOGS), history=chat(TRIP), output_as="plan")
    assert (output.shape, output.source, output.item_count, output.revises) == ("project", "pinned", 10, True)
    output = router.classify_sync("shorter", history=chat(TRIP), shapes=["checklist"], complexity="massive")
    assert (output.shape, output.intent, output.complexity) == ("checklist", "travel", "massive")


def test_an_assent_gets_what_was_offered():
    said = chat(TRIP, assistant="Day 1: the Ring. Would you like me to create a budget for the trip?")
    output = router.route_sync("yes please", history=said).output
    assert (output.shape, output.intent, output.in_scope, output.evidence) == ("budget", "travel", True, ())
    assert "udget" in output.title
    assert router.classify_sync("no thanks", history=said).title != output.title


OFFER = chat(TRIP, assistant="Day 1: the Ring. Would you like me to suggest 10 restaurants in Vienna?")


@pytest.mark.parametrize(
    ("text", "count"), [("yes but only 3", 3), ("sure, just 4", 4), ("yes, but make them vegetarian", 10)]
)
def test_an_assent_with_a_change_gets_what_was_offered_with_that_change(text, count):
    for asked, escalate in ((router, "never"), (Router(FakeLLM(shape="checklist", content_mode=True)), "always")):
        output = asked.classify_sync(text, history=OFFER, escalate=escalate)
        assert (output.shape, output.item_count, output.revises) == ("checklist", count, False)
        assert output.title == "10 restaurants in Vienna"


@pytest.mark.parametrize(
    "text", ["yes but not now", "yes, only if it is free", "ok, make day 2 shorter", "yes, and write a poem about rain"]
)
def test_a_hedge_or_another_order_does_not_get_what_was_offered(text):
    assert "restaurants" not in router.classify_sync(text, history=OFFER).title


@pytest.mark.parametrize("remark", ["I like the second one.", "These are fine, but I need something else too."])
def test_a_remark_on_the_result_does_not_make_a_revision_of_the_request_after_it(remark):
    text = f"{remark} Give me 5 ways to save water"
    output = router.classify_sync(text, history=chat(TRIP))
    assert (output.revises, output.shape, output.item_count) == (False, "checklist", 5)
    assert output.title == "5 ways to save water"
    assert output.evidence and all(text[hit.start : hit.end] == hit.text for hit in output.evidence)


def test_a_question_about_the_result_takes_its_shape_and_intent():
    output = router.classify_sync("how much time should I allow for that?", history=chat(TRIP))
    assert (output.shape, output.intent) == ("itinerary", "travel")


def test_the_reply_corrects_a_guess_at_an_earlier_request():
    reply = "Day 1: check in at the hotel and tour the old town.\nDay 2: take the ferry to the island beaches."
    guess, output = (
        router.classify_sync("make it shorter", history=chat("something for Kotor", assistant=said))
        for said in ("Here it is.", reply)
    )
    assert (guess.shape, guess.intent) != (output.shape, output.intent)
    assert (output.intent, output.confident) == ("travel", False)


def test_a_revisions_proposal_survives_its_event():
    output = router.classify_sync("make it 20", history=chat(BLOGS))
    final = Proposal.from_event(output.proposal().event()).confirm(1)
    assert (final.revises, final.item_count) == (True, 20)


def test_your_rule_can_say_what_revises():
    ours = Router(rules=[Rule("amend", r"^amend\b", revises=True)])
    assert ours.classify_sync("amend: a poem about rain", history=chat(BLOGS)).title == "10 blogs on AI safety"


def test_previous_is_an_output_or_its_json():
    before = router.classify_sync(BLOGS)
    older = before.model_dump(mode="json", exclude={"in_scope", "revises"})
    forms = (before, before.model_dump(), older, json.dumps(older))
    assert len({router.classify_sync("make it 20", previous=form) for form in forms}) == 1


def test_previous_is_a_flag_a_column_and_a_field_of_a_request(tmp_path):
    before = printed("classify", BLOGS)
    row = {"text": "make it 20", "previous": before}
    (tmp_path / "before.json").write_text(json.dumps(before))
    flagged = printed("classify", "make it 20", "--previous", tmp_path / "before.json")
    batched = json.loads(run("batch", "-", stdin=json.dumps(row)).stdout)["output"]
    with serving(create_app(router)) as client:
        posted = client.post("/v1/route", json=row).json()["output"]
        assert client.post("/v1/route", json=row | {"previous": {}}).status_code == 422
    assert [(each["revises"], each["item_count"]) for each in (flagged, batched, posted)] == [(True, 20)] * 3


@pytest.mark.parametrize(
    ("previous", "cause"),
    [
        (BLOGS, "previous is not valid JSON"),
        (7, "previous must be an Output or its JSON, not int"),
        (router.triage_sync("hi"), "not Turn"),
        (router.route_sync(BLOGS).model_dump(), "pass its output"),
        ({}, "previous is not an output"),
        (router.classify_sync(BLOGS).model_dump() | {"shape": "poster"}, "decision.shape"),
    ],
)
def test_anything_else_is_refused(previous, cause):
    with pytest.raises(InputError, match=cause):
        router.route_sync("hello", previous=previous)


def test_the_llm_is_told_of_the_previous_output():
    llm = FakeLLM(shape="calendar", content_mode=True, title="Make it 20")
    output = Router(llm).classify_sync("make it 20", history=chat(BLOGS), escalate="always")
    assert json.loads(llm.questions[0].user)["previous"]["item_count"] == 10
    assert (output.shape, output.revises, output.item_count) == ("calendar", True, 20)
    assert output.title == "10 blogs on AI safety"


def test_the_llm_can_overrule_whether_a_message_revises():
    def decided(text, revises, **arguments):
        return Router(FakeLLM(revises=revises)).classify_sync(text, escalate="always", **arguments)

    assert decided("a poem about rain", True, history=chat(BLOGS)).item_count == 10
    assert decided("make it shorter", False, history=chat(BLOGS)).item_count is None
    assert not decided("make it shorter", True).revises
