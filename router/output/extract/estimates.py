"""The count and the span of a prompt that the extractors cannot read, from the encoder's heads."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from router.classifier.model import Heads
from router.output.extract.details import Details
from router.text.clean import Message

_NONE, _OTHER = "none", "other"
NUMBER_HEADS: dict[str, Sequence[str]] = {
    "item_count": (_NONE, _OTHER, *map(str, (*range(1, 11), 12, 15, 20, 25, 30, 50, 100))),
    "time_horizon_days": (_NONE, _OTHER, *map(str, (*range(1, 8), 10, 14, 21, 28, 30, 42, 56, 60, 84, 90, 180, 365))),
}
_NUMBER = re.compile(r"(?<![\d.,:])\d{1,3}(?![.,:]?\d)")
_LIKELY, _SURE = 0.5, 0.75
# The encoder overlooks more numbers than it invents, and to settle the prompt would lose them.
_SURELY_NONE, _SURELY_NONE_AMONG_DIGITS = 0.9, 0.98
_UNWRITTEN = 0.05


def number_class(head: str, value: int | None) -> str:
    return _NONE if value is None else str(value) if str(value) in NUMBER_HEADS[head] else _OTHER


def with_estimates(details: Details, message: Message, heads: Heads) -> tuple[Details, bool]:
    """The details with each number that is likely, and whether the encoder is sure of both."""
    written, found, sure = set(map(int, _NUMBER.findall(message.folded))) - {0}, dict[str, Any](), True
    for head, units in (("item_count", (1,)), ("time_horizon_days", (1, 7, 30, 365))):
        value, chance = _estimate(head, heads[head], {number * unit for number in written for unit in units})
        sure &= chance >= (_SURE if value else _SURELY_NONE_AMONG_DIGITS if written else _SURELY_NONE)
        if chance >= _LIKELY:
            found[head] = value
    return details._replace(**found), sure


def _estimate(head: str, odds: Mapping[str, float], written: set[int]) -> tuple[int | None, float]:
    """The encoder tells well whether a number is stated, and less well which, so the digits in the text count more."""
    if odds[_NONE] >= 0.5:
        return None, odds[_NONE]
    weights = {int(name): own * (_UNWRITTEN if written else 1) for name, own in odds.items() if name.isdigit()}
    weights |= {value: odds[number_class(head, value)] for value in written}
    best = max(weights, key=weights.__getitem__)
    unknown = 0.0 if any(number_class(head, value) == _OTHER for value in written) else odds[_OTHER]
    return best, (1 - odds[_NONE]) * weights[best] / (sum(weights.values()) + unknown)
