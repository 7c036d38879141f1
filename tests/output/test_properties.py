import pytest

from router import Router
from router.output.extract.properties import FIELD_RULES, fields
from router.text.clean import clean

router = Router()


def properties(text):
    return ", ".join(f"{field.name}: {field.type}" for field in router.classify_sync(text).custom_properties)


@pytest.mark.parametrize("rule", FIELD_RULES, ids=lambda rule: rule.name)
def test_each_rule_finds_the_fields_of_its_example(rule):
    assert len(list(fields(rule, clean(rule.example)))) >= 2


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Plan the migration with cost, owner and sprint for each task", "cost: money, owner: text, sprint: number"),
        ("a backlog with estimated costs and due dates", "cost: money, due date: date"),
        ("10 wines with region and grape for each", "region: text, grape: text"),
        ("List 5 hikes. For each one, give the trailhead and distance.", "trailhead: text, distance: number"),
        ("Bug tracker. Columns: Reporter, Severity, Date found", "reporter: text, severity: choice, date found: date"),
        ('a table with columns "Vendor" and "Annual fee"', "vendor: text, annual fee: money"),
        ("6 houseplants, each with light (low, medium, high) and price", "light: choice, price: money"),
        ("a reading list with mood and length columns", "mood: text, length: number"),
        ("Track my leads.\nInclude:\n- owner\n- stage\n- region", "owner: text, stage: choice, region: text"),
        ("tasks with priorities and owners, suitable for a spreadsheet", "priority: choice, owner: text"),
        ("Each task should have an assignee and a deadline", "assignee: text, deadline: date"),
    ],
)
def test_fields_are_named_and_typed(text, expected):
    assert properties(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "5 recipes with lentils",
        "desserts with dates and walnuts",
        "laptops with a low price",
        "Plan a trip with a budget of $900",
        "a launch plan with a deadline of Friday",
        "come up with prices for my cakes",
        "a fitness plan with a workout for each day",
        "12 columns on gardening",
        "List ten films. Don't include ratings or notes",
        'Suggest sequels to "Living with Costs and Deadlines"',
        "Write an email with the date and location",
    ],
)
def test_other_uses_of_the_same_words_are_no_fields(text):
    assert properties(text) == ""


def test_an_endless_list_is_cut_short():
    columns = ", ".join(f"field{letter}" for letter in "abcdefghijklmnopqrstuvwxyz")
    assert len(router.classify_sync(f"a table with columns: {columns}").custom_properties) == 12
