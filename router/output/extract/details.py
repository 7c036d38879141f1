"""All the details of an output: those that a prompt states, and those that a revision leaves."""

import re
from typing import NamedTuple

from router.output.decision import CustomProperty, Output
from router.output.extract.context import Quantity, Strength, strongest
from router.output.extract.count import BARE_NUMBER, MAX_COUNT, REVISED_COUNT_RULES, count_of_shape, counts
from router.output.extract.horizon import EXTENSION, MAX_DAYS, REVISED_SPAN_RULES, horizon_of_shape, spans
from router.output.extract.properties import custom_properties, revised_properties
from router.output.extract.title import sentence, title
from router.output.features import Analysis
from router.output.labels import Shape

_SCALED = re.compile(
    r"\b(?:(?P<double>double (?:it|that|them|the (?:number|list))|twice as many)"
    r"|halve (?:it|that|them|the (?:number|list))|half (?:as many|of them|that)|(?:it|list) in half)\b"
)
_UNITS = {"day": 1, "night": 1, "week": 7, "month": 30, "year": 365}


class Details(NamedTuple):
    """The fields of an `Output` that are read from the text, under the same names."""

    item_count: int | None
    time_horizon_days: int | None
    custom_properties: tuple[CustomProperty, ...]
    title: str
    request: str


def quantities_of_shape(analysis: Analysis, shape: str) -> tuple[Quantity | None, Quantity | None]:
    """The count and the horizon of a result with this shape."""
    count = count_of_shape(analysis.message, analysis.request, analysis.count, shape)
    return count, horizon_of_shape(analysis.message, analysis.horizon, shape)


def stated_details(analysis: Analysis, shape: str | None = None) -> Details:
    message, request = analysis.message, analysis.request
    count, horizon = quantities_of_shape(analysis, shape) if shape else (analysis.count, analysis.horizon)
    return Details(
        count.value if count else None,
        horizon.value if horizon else None,
        custom_properties(message, request),
        title(message, request),
        sentence(message, request),
    )


def revised_details(analysis: Analysis, previous: Output, shape: str) -> tuple[Details, dict[str, Quantity]]:
    """The previous details with the message's changes, for a result of this shape, and the words that changed them."""
    if shape is Shape.DOCUMENT:
        # One text has no entries to count, date or give fields to.
        details = Details(*(getattr(previous, name) for name in Details._fields))
        return details if previous.shape is shape else Details(None, None, (), previous.title, previous.request), {}
    message, count, days, found = analysis.message, previous.item_count, previous.time_horizon_days, {}
    # A span that is only mentioned ("three posts a week") replaces none.
    span = strongest(each for each in spans(message, REVISED_SPAN_RULES) if each.rule.strength > Strength.FAINT)
    if span:
        words = message.folded[span.quantity.start : span.quantity.end].split()
        added = span.rule is EXTENSION or "more" in words or "extra" in words
        days = (days and days + span.quantity.value) if added else span.quantity.value
        found["time-horizon"] = span.quantity
    if number := strongest(counts(message, REVISED_COUNT_RULES)):
        if number.rule is not BARE_NUMBER or count or shape in (Shape.CHECKLIST, Shape.COMPARISON):
            count, found["item-count"] = number.quantity.value, number.quantity
        elif days and not span and analysis.catalog.shapes[shape].spans_time:
            days, found["time-horizon"] = number.quantity.value * _unit(previous.request, days), number.quantity
    elif count and (scaled := _SCALED.search(message.whole.text)):
        count = min(2 * count, MAX_COUNT) if scaled["double"] else -(-count // 2)
    properties = revised_properties(message, previous.custom_properties)
    return Details(count, days and min(days, MAX_DAYS), properties, previous.title, previous.request), found


def _unit(request: str, days: int) -> int:
    """What a bare number counts after this request, in days: "make it 3" after a two-week plan means weeks."""
    named = [size for unit, size in _UNITS.items() if re.search(rf"{unit}s?\b", request, re.I) and days % size == 0]
    return max(named, default=1)
