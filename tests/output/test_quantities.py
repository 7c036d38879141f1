from functools import partial

import pytest

from router import Router
from router.output.extract import count, horizon
from router.text.clean import clean

router = Router()
FINDERS = {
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


def test_the_evidence_marks_both_quantities():
    marked = {hit.rule: hit.text for hit in router.classify_sync("Draft Twelve posts for a 3-week campaign").evidence}
    assert (marked["item-count"], marked["time-horizon"]) == ("Twelve posts", "3-week")
