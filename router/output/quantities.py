"""The number of entries and the span of time that a prompt states."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from router.output.contexts import Context, Strength, judge
from router.output.counts import COUNT_RULES, LISTING, MAKING, ONE_RULES
from router.output.prose import wants_prose
from router.output.spans import (
    COUNTED_RULES,
    CYCLE_RULES,
    DAY_RULES,
    HOUR_RULES,
    PLAN,
    QUARTER_RULES,
    SINGLE_RULES,
    WEEKDAY_RULES,
)
from router.text.clauses import Clause
from router.text.clean import Message
from router.text.numbers import NUMBER_WORDS, Number, numbers
from router.text.word_lists import Words


class Quantity(NamedTuple):
    """A value, and its span in the message's request."""

    value: int
    start: int
    end: int


class Candidate(NamedTuple):
    """A number or a stretch of time, with the rule that judged it."""

    rule: Context
    quantity: Quantity


_MAX_COUNT = 1000
_MAX_DAYS = 100 * 365
# A prompt that is all numbers costs no more than this many looks.
_MAX_CANDIDATES = 24

_PERIODS = {"weekend": 2, "week": 7, "fortnight": 14, "month": 30, "quarter": 90, "year": 365}
_UNITS: dict[str, float] = {
    word + ending: days
    for word, days in {**_PERIODS, "hour": 1 / 24, "day": 1, "night": 1, "wk": 7, "yr": 365, "decade": 3650}.items()
    for ending in ("", "s", "'s")
}
_UNCOUNTED: dict[str, tuple[int, Sequence[Context]]] = {
    **{word + ending: (days, SINGLE_RULES) for word, days in _PERIODS.items() for ending in ("", "'s")},
    **{f"{word}ly": (_PERIODS[word], CYCLE_RULES) for word in ("week", "fortnight", "month", "quarter", "year")},
    **{f"q{n}": (90, QUARTER_RULES) for n in "1234"},
    **{f"h{n}": (180, QUARTER_RULES) for n in "12"},
    "day": (1, DAY_RULES),
    "annual": (365, CYCLE_RULES),
    "biweekly": (14, CYCLE_RULES),
    "weeklong": (7, COUNTED_RULES),
    "monthlong": (30, COUNTED_RULES),
    "yearlong": (365, COUNTED_RULES),
}
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_WEEKDAY = {name: index for index, day in enumerate(_WEEKDAYS) for name in (day, day[:3])}
_THROUGH = Words("to, through, thru, till, until")
_GLUED = re.compile(r"(\d{1,3})(day|night|week|wk|month|year|yr)s?")
_GLUED_HINT = re.compile(r"[0-9][dnwmy]")
_TIME_WORDS = frozenset([*_UNITS, *_UNCOUNTED, *_WEEKDAY])
_BETWEEN_NUMBER_AND_UNIT = Words("""
    full, whole, more, business, working, school, calendar, short, long, free, straight, spare, quiet, relaxed, slow,
    lazy, packed, consecutive, extra, busy
""")
_OPENS_A_REQUEST = frozenset(phrase.partition(" ")[0] for phrase in Words(LISTING, MAKING, "how, help, can, put"))


def item_count(message: Message) -> Quantity | None:
    """How many entries the prompt asks for."""
    if NUMBER_WORDS.isdisjoint(message.whole.words):
        return None
    best = _strongest(counts(message))
    # One piece of prose has no entries, whatever it is told to mention.
    return None if not best or (best.rule.strength < Strength.STRONG and wants_prose(message)) else best.quantity


def time_horizon(message: Message) -> Quantity | None:
    """How many days the result is to cover."""
    if _TIME_WORDS.isdisjoint(message.whole.words) and not _GLUED_HINT.search(message.folded):
        return None
    best = _strongest(spans(message))
    if not best or wants_prose(message):
        return None
    # "Our tree went mad this year. How do I keep figs?" mentions a year only in passing.
    in_passing = best.rule.strength is Strength.FAINT and message.clauses[-1].sentence > message.clauses[0].sentence
    return None if in_passing and PLAN.isdisjoint(message.whole.words) else best.quantity


def counts(message: Message) -> Iterator[Candidate]:
    """Each whole number that a rule has a view on."""
    for clause in message.clauses:
        if NUMBER_WORDS.isdisjoint(clause.words):
            continue
        for value, first, end in numbers(message.folded, clause):
            if value % 1 or not 1 <= value <= _MAX_COUNT:
                continue
            # "One" is far more often an article or a pronoun than a count.
            rule = judge(COUNT_RULES if value > 1 else ONE_RULES, message, clause, first, end)
            if rule and (rule.strength is not Strength.FAINT or _heads_the_prompt(message, clause)):
                yield Candidate(rule, _quantity(value, clause, first, end + 1))


def spans(message: Message) -> Iterator[Candidate]:
    """Each stretch of a day or more that a rule has a view on."""
    glued = _GLUED_HINT.search(message.folded)
    for clause in message.clauses:
        if glued or not _TIME_WORDS.isdisjoint(clause.words):
            for days, first, end, rules in _stretches(message.folded, clause):
                if 1 <= days <= _MAX_DAYS and (rule := judge(rules, message, clause, first, end)):
                    yield Candidate(rule, _quantity(days, clause, first, end))


def _stretches(folded: str, clause: Clause) -> Iterator[tuple[float, int, int, Sequence[Context]]]:
    """Each mention of time: its days, the range of its words, and the rules that judge its kind."""
    words = clause.words
    ending_at = {} if NUMBER_WORDS.isdisjoint(words) else {number.end: number for number in numbers(folded, clause)}
    for at in [index for index, word in enumerate(words) if word in _TIME_WORDS or word[0].isdigit()]:
        word = words[at]
        number = ending_at.get(at - (words[at - 1] in _BETWEEN_NUMBER_AND_UNIT)) or _half(words, at)
        if number and number.value > 1 and word == "weekend":
            continue  # "Six weekend outings" counts outings.
        if number and word in _UNITS:
            yield _days(number.value, word), number.first, at + 1, HOUR_RULES if _UNITS[word] < 1 else COUNTED_RULES
        elif word in _PERIODS and words[at + 1 : at + 4] == ["and", "a", "half"]:
            yield 1.5 * _PERIODS[word], at, at + 4, COUNTED_RULES
        elif word in _UNCOUNTED:
            yield _UNCOUNTED[word][0], at, at + 1, _UNCOUNTED[word][1]
        elif word in _WEEKDAY:
            if at >= 2 and words[at - 1] in _THROUGH and words[at - 2] in _WEEKDAY:
                yield (_WEEKDAY[word] - _WEEKDAY[words[at - 2]]) % 7 + 1, at - 2, at + 1, WEEKDAY_RULES
        elif match := _GLUED.fullmatch(word):
            yield _days(int(match[1]), match[2]), at, at + 1, COUNTED_RULES


def _half(words: list[str], at: int) -> Number | None:
    first = at - 1 - (words[at - 1] in ("a", "an"))
    return Number(0.5, first, at) if first >= 0 and words[first] == "half" else None


def _days(number: float, unit: str) -> float:
    days = number * _UNITS[unit]
    if _UNITS[unit] in (30, 90) and days % 360 == 0:
        return days / 360 * 365
    return 180 if (number, _UNITS[unit]) == (0.5, 365) else days


def _quantity(value: float, clause: Clause, first: int, end: int) -> Quantity:
    tokens = clause.tokens[first:end]
    return Quantity(round(value), tokens[0].start(), tokens[-1].end())


def _strongest(candidates: Iterator[Candidate]) -> Candidate | None:
    best, strength = None, Strength.NEVER
    for _, candidate in zip(range(_MAX_CANDIDATES), candidates, strict=False):
        if candidate.rule.strength > strength:
            best, strength = candidate, candidate.rule.strength
            if strength is Strength.STRONG:
                break
    return best


def _heads_the_prompt(message: Message, clause: Clause) -> bool:
    """The opening of "Nine haiku, autumn" is the request. In "Two courts, 9am start. Make a rota" it is not."""
    first, *rest = message.clauses
    return clause is first and not any(other.sentence or other.words[0] in _OPENS_A_REQUEST for other in rest)
