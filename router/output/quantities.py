"""The number of entries and the span of time that a prompt states."""

import re
from typing import NamedTuple

from router.text.message import Message
from router.text.numbers import NUMBER, NUMBER_WORDS, value
from router.text.words import Words


class Quantity(NamedTuple):
    """A value, and its span in the message's request."""

    value: int
    start: int
    end: int


_DAYS = {
    "day": 1,
    "night": 1,
    "weekend": 2,
    "week": 7,
    "fortnight": 14,
    "month": 30,
    "quarter": 90,
    "year": 365,
}
_UNIT = Words(*_DAYS)
_TIME_WORDS = frozenset(word + ending for word in _DAYS for ending in ("", "s", "ly"))
_RANGE = rf"(?:{NUMBER} ?(?:-|to|or) ?)?(?P<number>{NUMBER})"
_SPAN = re.compile(
    rf"(?:{_RANGE}[ -]|\b(?:a|an|the next|next|the|my) )(?P<unit>{_UNIT})s?\b(?![ -](?:old|ago|late|of experience|end))"
    r"|\b(?P<cycle>week|month|quarter|year)ly\b"
)
_MEASURES = Words("""
    seconds, minutes, mins, hours, hrs, days, nights, weeks, months, years, words, characters, pages, sentences,
    paragraphs, dollars, euros, pounds, bucks, people, guests, kids, children, adults, friends, students,
    employees, attendees, teams, miles, times, lbs, inches, servings
""")
_LINK = Words("of, for, in, on, to, and, with, under, the, at, by, from, or, a, per")
_COUNT = re.compile(
    rf"\btop[ -](?P<top>{NUMBER})"
    rf"|(?<!\bfor )(?<!under ){_RANGE}(?: (?!{_LINK}\b|{_UNIT}\b|{_MEASURES}\b)[a-z'-]+){{0,3}}? "
    rf"(?!{_MEASURES}\b)(?:[a-z-]+[a-rt-z]s|criteria|media|women|men)\b"
)
_DIGIT = re.compile(r"\d")


def item_count(message: Message) -> Quantity | None:
    if not _DIGIT.search(message.folded) and NUMBER_WORDS.isdisjoint(message.whole.words):
        return None
    for match in _COUNT.finditer(message.folded):
        if 0 < (count := int(value(match["top"] or match["number"]))) <= 1000:
            return Quantity(count, *match.span())
    return None


def time_horizon(message: Message) -> Quantity | None:
    if _TIME_WORDS.isdisjoint(message.whole.words):
        return None
    matches = sorted(_SPAN.finditer(message.folded), key=lambda match: not match["number"])
    for match in matches:
        days = _DAYS[match["unit"] or match["cycle"]] * (value(match["number"]) if match["number"] else 1)
        if days >= 1:
            return Quantity(round(days), *match.span())
    return None
