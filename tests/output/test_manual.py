"""The tables of docs/outputs.md say what the code does."""

from pathlib import Path

from router import PRESETS, Complexity, Intent, Shape
from router.output.matrix import valid_readings

PAGE = (Path(__file__).parents[2] / "docs" / "outputs.md").read_text("utf-8")


def table(heading):
    section = PAGE.split(f"## {heading}\n")[1].split("\n#")[0]
    rows = [line.strip("|").split("|") for line in section.splitlines() if line.startswith("|")]
    return [[cell.strip().replace("`", "") for cell in row] for row in rows[2:]]


def test_the_intents():
    assert table("Intents") == [[intent, intent.description, intent.default_shape] for intent in Intent]


def test_the_shapes():
    assert table("Shapes") == [
        [shape, shape.description, shape.groups, shape.scheduler, "either" if shape.holds_items else "false"]
        for shape in Shape
    ]


def test_the_complexities():
    assert table("Complexity") == [
        [size, size.description, "{} to {}".format(*size.entry_range), "{} to {}".format(*size.horizon_days)]
        for size in Complexity
    ]


def test_the_presets():
    modes = {None: "", True: "true", False: "false"}
    assert table("Presets") == [[p.value, p.label, p.shape or "", modes[p.content_mode]] for p in PRESETS]


def test_the_matrix():
    anywhere = ["project", "checklist", "budget", "comparison", "tracker", "document"]
    rows = table("The matrix")
    assert [intent for intent, _, _ in rows] == list(Intent)
    for intent, items, steps in rows:
        written = [(shape, True) for shape in items.split(", ")]
        written += [(shape, False) for shape in dict.fromkeys([*steps.split(", "), *anywhere])]
        assert written == list(valid_readings(Intent(intent)))
