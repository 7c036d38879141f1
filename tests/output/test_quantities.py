from functools import partial

import pytest

from router import Router
from router.output.extract import count, horizon
from router.text.clean import clean

router = Router()
FINDERS = {
    "LIST_RULES": partial(count.counts, rules=count.LIST_RULES),
    "OWN_PERIOD_RULES": partial(
        horizon.own_periods, periods=dict.fromkeys(["day", "week", "month", *horizon.CYCLE], 1)
    ),
    "REVISED_COUNT_RULES": partial(count.counts, rules=count.REVISED_COUNT_RULES),
    "REVISED_SPAN_RULES": partial(horizon.spans, before=horizon.REVISED_SPAN_RULES),
}
EXAMPLES = [
    pytest.param(FINDERS.get(table, find), rule, example, id=f"{rule.name}: {example}")
    for module, find in ((count, count.counts), (horizon, horizon.spans))
    for table, rules in vars(module).items()
    if table.endswith("_RULES")
    for rule in rules
    if table not in FINDERS or rule not in count.COUNT_RULES
    for example in rule.examples
]


@pytest.mark.parametrize(("find", "rule", "example"), EXAMPLES)
def test_each_rule_decides_its_own_examples(find, rule, example):
    assert rule.name in [candidate.rule.name for candidate in find(clean(example))]


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("Suggest twenty-two names for a kayak", 22),
        ("give me half a dozen soups", 6),
        ("two dozen icebreaker questions", 24),
        ("list a baker's dozen pastries", 13),
        ("name one hundred and one dog breeds", 101),
        ("list a couple of podcasts", 2),
        ("Give me 5-7 slogans", 7),
        ("suggest between 3 and 6 hikes", 6),
        ("8 phenomena that physics can't explain", 8),
        ("a 6-email onboarding sequence", 6),
        ("top 9 ramen shops", 9),
        ("give me 10 30-minute dinners", 10),
        ("I have 3 kids and 2 dogs. Suggest 6 weekend outings under $40", 6),
        ("a 14 day calendar with 9 posts", 9),
        ("Write 4 articles, 700 words each", 4),
        ("help me get 15 manuals translated", 15),
        ("record and upload 6 tutorials", 6),
        ("a guest list of 90, plan the wedding", None),
        ("a fable in which two crows argue", None),
        ("I've written about thirty poems. How do I get published?", None),
        ("suggest 20 minute workouts", None),
        ("suggest $20 gifts", None),
        ("toys for 4 year olds", None),
        ("list 15 inch laptops", None),
        ("list 2024 films", None),
        ("upgrade from Java 8 to Java 21", None),
        ("dinner ideas for 12 guests", None),
        ("party on 5 June at 7:30", None),
        ('Write a post titled "7 Habits of Calm Dogs"', None),
        ("Write an essay with 3 examples in 5 paragraphs", None),
        ("give me 0 ideas", None),
        pytest.param(f"give me {'9' * 5000} ideas", None, id="5,000 digits"),
    ],
)
def test_the_count_is_the_number_of_entries_asked_for(text, count):
    assert router.classify_sync(text).item_count == count


@pytest.mark.parametrize(
    ("text", "days"),
    [
        ("a ten-day trek in Nepal", 10),
        ("get fit in 6 to 8 weeks", 56),
        ("a 30-60-90 day plan", 90),
        ("posts for the next quarter", 90),
        ("a weekend in Porto", 2),
        ("a fortnight in Wales", 14),
        ("a 12 month roadmap", 365),
        ("an 18-month roadmap", 540),
        ("learn Dutch in half a year", 180),
        ("learn Dutch in a year and a half", 548),
        ("two and a half weeks in Chile", 18),
        ("3yr hiring plan", 1095),
        ("48 hours in Berlin", 2),
        ("monthly budget for a student", 30),
        ("packed lunches Monday to Friday", 5),
        ("I'm 40 years old and can train 3 days a week. Make me a 10 week plan", 70),
        ("Goa, 3 nights 4 days", 4),
        ("Lisbon trip fri-mon", 4),
        ("what to see in Ghent on Saturday and Sunday, stop by stop", 2),
        ("learn Rust in 4 mo", 120),
        ("a transport strategy for the next decade", 3650),
        ("Nurse, 15 years on the wards. Give me a month of posts", 30),
        ("weekly and monthly checks for a boiler room", None),
        ("a 3 hour workshop", None),
        ("books for a 7-year-old", None),
        ("a workout I can do 4 days per week", None),
        ("I quit two years ago, suggest some careers", None),
        ("I have been vegan for 5 years, suggest cheeses", None),
        ("my thesis is due in 3 weeks, list proofreading tips", None),
        ("Write an email asking for 2 weeks off", None),
        pytest.param(f"a {'9' * 5000} day plan", None, id="5,000 digits"),
    ],
)
def test_the_horizon_is_the_span_that_the_result_covers(text, days):
    assert router.classify_sync(text).time_horizon_days == days


@pytest.mark.parametrize(
    ("text", "shape", "quantities"),
    [
        ("stocktake day, who counts what", "schedule", (None, 1)),
        ("stocktake day, who counts what", "checklist", (None, None)),
        ("a half day class on knots", "schedule", (None, None)),
        ("what to post in February", "calendar", (None, 30)),
        ("what to post, starting in February", "calendar", (None, None)),
        ("a weekly chore chart", "routine", (None, 7)),
        ("swim twice a week", "routine", (None, None)),
        ("good causes to back this year", "checklist", (None, None)),
        ("rate these 4 kettles", "comparison", (4, None)),
        ("open evening with 3 activities", "schedule", (None, None)),
    ],
)
def test_the_shape_decides_whether_a_mention_is_a_quantity(text, shape, quantities):
    output = router.classify_sync(text, shape=shape)
    assert (output.item_count, output.time_horizon_days) == quantities


def test_the_evidence_marks_both_quantities():
    marked = {hit.rule: hit.text for hit in router.classify_sync("Draft Twelve posts for a 3-week campaign").evidence}
    assert (marked["item-count"], marked["time-horizon"]) == ("Twelve posts", "3-week")
