import pytest

from router import Router, Shape
from router.output.catalog import CATALOG
from router.output.labels import SHAPES
from router.output.wording import description, label, promise, read_slots

router = Router()
ITEMS, PLAN, DATED = (Shape.CHECKLIST, True), (Shape.PROJECT, False), (Shape.CALENDAR, True)
BUDGET, DOCUMENT, COMPARISON, STUDY = ((shape, False) for shape in ("budget", "document", "comparison", "curriculum"))


def slots(text):
    return read_slots(router.classify_sync(text).request)


def shown(text, **arguments):
    data = router.classify_sync(text, **arguments).proposal().event()["data"]
    return [data["content_mode_label"], *(other["label"] for other in data["alternatives"])]


@pytest.mark.parametrize(
    ("text", "reading", "expected"),
    [
        ("Write 10 blogs for my site", PLAN, "Action plan to write 10 blogs"),
        ("Write 10 blogs for my site", DATED, "Blog titles on a publishing schedule"),
        ("Write 10 blogs for my site", ITEMS, "List of 10 blog titles for your site"),
        ("name some lake hikes that we can do by bus", ITEMS, "List of lake hikes"),
        ("name some New York hotels that take dogs", ITEMS, "List of hotels"),
        ("Plan a trip to Peru", PLAN, "Action plan for a trip to Peru"),
        ("Plan a tour of Wales", BUDGET, "Budget for a tour of Wales"),
        ("Make a checklist for our office move", BUDGET, "Budget for your office move"),
        ("I need a plan to launch my bakery", PLAN, "Action plan to launch your bakery"),
        ("How do I fix my bike?", PLAN, "Action plan to fix your bike"),
        ("Teach me Spanish", STUDY, "Study plan to learn Spanish"),
        ("compare Notion and Asana", COMPARISON, "Comparison of Notion and Asana"),
        ("write notice letter", DOCUMENT, "The letter, written in full"),
        ("Write an essay on tides", PLAN, "Action plan to write an essay on tides"),
    ],
)
def test_a_plain_request_lends_its_words(text, reading, expected):
    assert label(slots(text), SHAPES[reading[0]], reading[1]) == expected


@pytest.mark.parametrize(
    "text",
    [
        "my aunt retires in two weeks",
        "Should I rent or buy?",
        "train tickets to Porto",
        "How do I re-tile a floor?",
        "How do I tell my boss that I am leaving?",
        "I want to know the rules of chess",
        "How do I sort, scan and label old photos",
        "Our gutters keep overflowing. How do we fix that?",
        "I want to open a small bakery beside the old railway station in the north of town",
        "Dame 5 recetas con lentejas",
        "Propose moi des idées pour une party",
        "京都の3日間の旅程",
        "",
    ],
)
def test_any_other_request_gets_the_plain_labels(text):
    labels = [label(slots(text), SHAPES[shape], mode) for shape, mode in (PLAN, ITEMS, BUDGET, DOCUMENT)]
    assert labels == ["Action plan", "List of items", "Budget", "Document"]


@pytest.mark.parametrize(
    ("text", "reading", "expected"),
    [
        ("Write a poem about rain", BUDGET, "Budget"),
        ("Suggest some films", PLAN, "Action plan"),
        ("How do I buy stamps?", DOCUMENT, "Document"),
        ("I want to study for my driving test", STUDY, "Study plan"),
        ("How do I plan a picnic?", PLAN, "Action plan"),
    ],
)
def test_words_that_would_be_senseless_or_said_twice_are_left_out(text, reading, expected):
    assert label(slots(text), SHAPES[reading[0]], reading[1]) == expected


def test_pieces_are_offered_as_a_list_a_plan_and_a_calendar_and_no_more():
    assert shown("Write 10 blogs for my site") == [
        "I'll give you the actual blog titles",
        "Action plan to write 10 blogs",
        "Blog titles on a publishing schedule",
    ]


def test_a_clear_request_is_offered_one_other_reading_and_keeps_all_its_alternatives():
    output = router.classify_sync("Make a 5-day itinerary for Rome")
    assert (len(output.alternatives), len(output.proposal().readings)) == (3, 2)


@pytest.mark.parametrize("text", ["sort out the garden", "get fit", "wedding", "Write a haiku"])
def test_the_likely_alternatives_are_offered_in_their_order(text):
    output = router.classify_sync(text)
    offered = output.proposal().readings[1:]
    assert [each["shape"] for each in offered] == [other.shape for other in output.alternatives[: len(offered)]]
    assert all(other.confidence < 0.03 for other in output.alternatives[len(offered) :])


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
        [label(read, SHAPES[shape], mode) for shape, mode in CATALOG.readings],
        [description(SHAPES[shape], mode) for shape, mode in CATALOG.readings],
    ):
        assert len(set(texts)) == len(CATALOG.readings) == 18
        assert all(words[0].isupper() and len(words) <= 120 and "  " not in words for words in texts)
    assert all(promise(read, SHAPES[shape], mode).startswith("I'll ") for shape, mode in CATALOG.readings)
