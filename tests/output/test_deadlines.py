from datetime import UTC, date, datetime

import pytest

from router import InputError, Router
from router.output.extract.deadline import DATE_RULES
from router.testing import FakeLLM

MONDAY = date(2027, 2, 8)
router = Router()


def due(text, today=MONDAY, **arguments):
    days = router.classify_sync(text, today=today, **arguments).time_horizon_days
    return days and date.fromordinal(today.toordinal() + days).isoformat()


@pytest.mark.parametrize(
    ("words", "day"),
    [
        ("by March 15", "2027-03-15"),
        ("by the 15th of March", "2027-03-15"),
        ("by Monday, Mar. 15th", "2027-03-15"),
        ("by March 15, 2028", "2028-03-15"),
        ("by January 20", "2028-01-20"),
        ("by 2027-04-01", "2027-04-01"),
        ("no later than 25/3/2027", "2027-03-25"),
        ("by Friday", "2027-02-12"),
        ("by Monday", "2027-02-15"),
        ("by next Friday", "2027-02-19"),
        ("as the work is due in 3 weeks", "2027-03-01"),
        ("by tomorrow", "2027-02-09"),
        ("before Christmas", "2027-12-25"),
        ("in time for New Year's Eve", "2027-12-31"),
        ("next June", "2027-06-01"),
        ("next February", "2028-02-01"),
        ("by June next year", "2028-06-01"),
        ("by mid-May", "2027-05-16"),
        ("by summer", "2027-06-01"),
        ("by the end of winter", "2027-02-28"),
        ("by next winter", "2027-12-01"),
        ("by winter 2028", "2028-12-01"),
        ("by winter next year", "2028-12-01"),
        ("by the 20th", "2027-02-20"),
        ("by the 3rd, and keep the oven", "2027-03-03"),
        ("by the 20th of next month", "2027-03-20"),
        ("by 3/15", "2027-03-15"),
        ("by 20/1 with a new floor", "2028-01-20"),
        ("by 25.3.2027", "2027-03-25"),
        ("by EOW", "2027-02-14"),
        ("by EOM", "2027-02-28"),
        ("by EOQ", "2027-03-31"),
        ("by EOY", "2027-12-31"),
        ("by the end of Q3", "2027-09-30"),
        ("end of Q3", "2027-09-30"),
        ("by Q1", "2027-03-31"),
        ("by the end of the month", "2027-02-28"),
        ("by the end of next week", "2027-02-21"),
        ("by next month", "2027-03-01"),
        ("by year end", "2027-12-31"),
        ("by 2029", "2029-01-01"),
        ("and spend $200 a month until October", "2027-10-01"),
        ("\nDeadline: 3 May", "2027-05-03"),
    ],
)
def test_a_deadline_gives_the_days_until_it(words, day):
    assert due(f"Renovate our kitchen {words}") == day


@pytest.mark.parametrize(
    "text",
    [
        "Renovate our kitchen by February 2",
        "Renovate our kitchen by March 15, 2021",
        "Renovate our kitchen by 2019",
        "Renovate our kitchen by February 30",
        "Renovate our kitchen by 3/4/2027",
        "Renovate our kitchen by 3/4",
        "Renovate our kitchen by the 30th",
        "Renovate the kitchen on the 3rd floor",
        "Open a cafe by the 21st-century wing",
        "Widen the door by 1/16 inch",
        "Raise our prices by 1.15",
        "Build a support desk for 24/7",
        "Migrate the shop, which must be live 24/7",
        "Today is Friday. Renovate our kitchen",
        "Build an app that sorts receipts by month",
        'Produce a short film called "Home by Christmas"',
        "Write an email asking for the invoice by Friday",
        "Agenda for the board meeting on Friday",
        "An itinerary for Lisbon next June",
        "Gift ideas for Christmas",
    ],
)
def test_a_date_that_is_past_or_only_mentioned_gives_none(text):
    assert due(text) is None


@pytest.mark.parametrize(("rule", "text"), [(rule, text) for rule in DATE_RULES for text in rule.examples])
def test_each_rule_is_right_about_its_examples(rule, text):
    assert bool(due(text, shape="project", content_mode=False)) == bool(rule.strength)


def test_a_deadline_needs_today_and_sizes_the_work():
    text = "Redesign our website by 2030"
    dated = router.classify_sync(text, today=MONDAY)
    assert router.classify_sync(text).time_horizon_days is None
    assert (dated.complexity, dated.evidence[-1].rule, dated.evidence[-1].text) == ("massive", "time-horizon", "2030")
    assert router.classify_sync(text, today="2029-12-10").complexity in ("medium", "complex")


def test_a_stated_length_wins_over_a_deadline():
    assert router.classify_sync("A 6-week workout plan to get fit by June", today=MONDAY).time_horizon_days == 42


def test_a_follow_up_keeps_the_deadline_or_moves_it():
    history = [{"role": "user", "content": "Renovate our kitchen by March 15"}]
    assert due("make it cheaper", history=history) == "2027-03-15"
    assert due("make it by the end of June instead", history=history) == "2027-06-30"


@pytest.mark.parametrize("today", [datetime(2027, 2, 8, 23, tzinfo=UTC), "2027-02-08", "2027-02-08T23:30:00-08:00"])
def test_today_may_be_a_datetime_or_iso_text(today):
    assert router.route_sync("Renovate our kitchen by Friday", today=today).output.time_horizon_days == 4


@pytest.mark.parametrize("today", ["Monday", "2027-13-01", "", 20270208, True])
def test_any_other_today_is_an_input_error(today):
    with pytest.raises(InputError, match=r"today must be .*ISO"):
        router.classify_sync("Renovate our kitchen", today=today)


def test_a_deadline_past_the_last_year_gives_none():
    assert due("Renovate our kitchen by next month", today=date.max) is None


def test_the_deadline_stands_when_the_llm_finds_no_span_and_the_date_is_not_sent():
    llm = FakeLLM(intent="build", shape="project", content_mode=False, complexity="simple", time_horizon_days=None)
    output = Router(llm).classify_sync("Renovate our kitchen by June", today=MONDAY, escalate="always")
    assert (output.source, output.time_horizon_days, output.complexity) == ("llm", 113, "complex")
    assert llm.questions
    assert "2027" not in repr(llm.questions)
