"""How each reading of an output is put to the person, in the words of their prompt."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from router.output.catalog import Reading, Shape
from router.output.title import capitalised
from router.output.topic import Topic


class _Phrases(NamedTuple):
    """Templates over a `Topic`'s fields. The first of each list whose fields are all known is used."""

    labels: Sequence[str]
    promises: Sequence[str]
    description: str


def _items(labels: Sequence[str], entries: str, description: str) -> _Phrases:
    return _Phrases(labels, ["I'll give you the actual {entries}", f"I'll give you the actual {entries}"], description)


def _steps(label: str, steps: str, description: str) -> _Phrases:
    return _Phrases(
        [f"{label} {{goal}}", label], [f"I'll give you {steps} {{goal}}", f"I'll give you {steps}"], description
    )


_PHRASES = {
    (Shape.PROJECT, True): _items(
        ["{entries} grouped by stage of work", "Deliverables {purpose}", "Deliverables by stage"],
        "deliverables",
        "The things themselves, in the order that they depend on each other.",
    ),
    (Shape.PROJECT, False): _steps("Action plan", "the steps", "The work to do, stage by stage, in the right order."),
    (Shape.SCHEDULE, True): _items(
        ["{entries} in time slots", "Timed agenda {purpose}", "Timed agenda"],
        "agenda, slot by slot",
        "What happens, each with its time.",
    ),
    (Shape.SCHEDULE, False): _steps("Timed steps", "timed steps", "The tasks to carry out, each with its time."),
    (Shape.ITINERARY, True): _items(
        ["{entries} laid out day by day", "Day-by-day itinerary {purpose}", "Day-by-day itinerary"],
        "places and activities",
        "Where to go and what to do, by day or by stop.",
    ),
    (Shape.ITINERARY, False): _steps(
        "Travel arrangements", "the travel arrangements", "The bookings, transfers and other logistics, by day."
    ),
    (Shape.CALENDAR, True): _items(
        ["{pieces} on a publishing schedule", "{entries} on a calendar", "Calendar {purpose}", "Calendar"],
        "entries, date by date",
        "The things themselves, each on its date.",
    ),
    (Shape.CALENDAR, False): _steps("Dated steps", "dated steps", "The tasks to carry out, each on its date."),
    (Shape.ROUTINE, True): _items(
        ["{entries} in a repeating routine", "Repeating routine {purpose}", "Repeating routine"],
        "routine, ready to follow",
        "The things themselves, in a cycle that repeats.",
    ),
    (Shape.ROUTINE, False): _steps("Recurring tasks", "recurring tasks", "The tasks to repeat, and how often."),
    (Shape.BUDGET, False): _Phrases(
        ["Budget {purpose}", "Budget"], ["I'll break the money down by category"], "Amounts of money, by category."
    ),
    (Shape.CURRICULUM, True): _items(
        ["{entries} in learning order", "Course topics {purpose}", "Course topics"],
        "topics to study",
        "The material itself, from the basics up.",
    ),
    (Shape.CURRICULUM, False): _steps("Study plan", "a study plan", "What to study and practise, stage by stage."),
    (Shape.CHECKLIST, True): _items(
        ["List of {things}", "List of ideas {purpose}", "List of items"],
        "items",
        "The things themselves, in one flat list.",
    ),
    (Shape.CHECKLIST, False): _steps("To-do list", "a to-do list", "The tasks to tick off, in one flat list."),
    (Shape.COMPARISON, False): _Phrases(
        ["Comparison of {options}", "Comparison of options {purpose}", "Comparison of the options"],
        ["I'll weigh the options side by side"],
        "The options, weighed against each other.",
    ),
    (Shape.TRACKER, False): _Phrases(
        ["Progress tracker {purpose}", "Progress tracker"],
        ["I'll set up a tracker with a status for each entry"],
        "Entries that you move from status to status.",
    ),
    (Shape.DOCUMENT, False): _Phrases(
        ["{prose}, written in full", "One written piece {about}", "One written piece"],
        ["I'll write the {prose_noun} in full", "I'll write it out as one piece"],
        "A single text, in sections.",
    ),
}


def label(topic: Topic, reading: Reading) -> str:
    """The name of a choice: "Action plan to write 10 blogs"."""
    return _filled(_PHRASES[reading].labels, topic)


def promise(topic: Topic, reading: Reading) -> str:
    """What the person will get: "I'll give you the actual blog titles"."""
    return _filled(_PHRASES[reading].promises, topic)


def description(reading: Reading) -> str:
    return _PHRASES[reading].description


def _filled(templates: Sequence[str], topic: Topic) -> str:
    fields = topic._asdict()
    usable = (t for t in templates if all(fields[name] for name in re.findall(r"{(\w+)}", t)))
    return capitalised(next(usable).format_map(fields))
