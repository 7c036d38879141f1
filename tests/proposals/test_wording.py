import pytest

from router import Router, Shape
from router.output.catalog import READINGS
from router.output.labels import SHAPES
from router.output.wording import description, label, promise, read_slots

router = Router()
ITEMS, PLAN, DATED = (Shape.CHECKLIST, True), (Shape.PROJECT, False), (Shape.CALENDAR, True)
BUDGET, DOCUMENT, COMPARISON = ((shape, False) for shape in (Shape.BUDGET, Shape.DOCUMENT, Shape.COMPARISON))


def slots(text):
    output = router.classify_sync(text)
    return read_slots(output.request, output.title)


@pytest.mark.parametrize(
    ("text", "reading", "expected"),
    [
        ("Write 10 blogs for my site", PLAN, "Action plan to write 10 blogs"),
        ("Write 10 blogs for my site", DATED, "Blog titles on a publishing schedule"),
        ("Write 10 blogs for my site", ITEMS, "List of 10 blog titles for your site"),
        ("could you give me some recipes with lentils", DATED, "Recipes on a calendar"),
        ("Make a list of indoor games", PLAN, "Action plan for indoor games"),
        ("strip and repaint a door", PLAN, "Action plan for “Strip and repaint a door”"),
        ("Plan a trip to Peru", PLAN, "Action plan for a trip to Peru"),
        ("Make a 5-day itinerary for Rome", BUDGET, "Budget for Rome"),
        ("I need a plan to launch my bakery", BUDGET, "Budget to launch your bakery"),
        ("How do I fix my bike?", DOCUMENT, "One written piece on how to fix your bike"),
        ("Teach me Spanish", PLAN, "Action plan to learn Spanish"),
        ("compare Notion and Asana", COMPARISON, "Comparison of Notion and Asana"),
        ("write resignation letter", DOCUMENT, "A resignation letter, written in full"),
        ("Write a memo reminding staff to lock up", DOCUMENT, "A memo reminding staff to lock up, written in full"),
        ("List the permits and insurance for a stall", DATED, "Permits on a calendar"),
        ("Write an essay on World War I", PLAN, "Action plan to write an essay on World War I"),
        ("Plan a tour of the US", BUDGET, "Budget for a tour of the US"),
        ('Write a song called "My Way Home"', PLAN, 'Action plan to write a song called "My Way Home"'),
        ("Should I rent or buy?", PLAN, "Action plan for “Should I rent or buy?”"),
        ("Our gutters keep overflowing. How do we fix that?", PLAN, "Action plan for “Our gutters keep overflowing”"),
        ("Dame 5 recetas con lentejas", ITEMS, "List of ideas for “Dame 5 recetas con lentejas”"),
        ("", PLAN, "Action plan"),
    ],
)
def test_labels_come_from_the_prompt(text, reading, expected):
    assert label(slots(text), SHAPES[reading[0]], reading[1]) == expected


@pytest.mark.parametrize(
    "text",
    [
        "",
        "?",
        "Write 10 blogs",
        "learn {0} {x!r}",
        "京都の旅程" * 99,
        "x" * 5000,
        "write about " + "big red barns " * 99,
    ],
    ids=lambda text: text[:12],
)
def test_every_reading_has_its_own_short_wording(text):
    read = slots(text)
    for texts in (
        [label(read, SHAPES[shape], mode) for shape, mode in READINGS],
        [description(SHAPES[shape], mode) for shape, mode in READINGS],
    ):
        assert len(set(texts)) == len(READINGS) == 18
        assert all(words[0].isupper() and len(words) <= 120 and "  " not in words for words in texts)
    assert all(promise(read, SHAPES[shape], mode).startswith("I'll ") for shape, mode in READINGS)
