"""Read numbers in folded text, written in digits or in words."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from router.text.clauses import Clause

_SMALL = """one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen""".split()  # noqa: SIM905
_TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
_VALUES = {
    **{word: n for n, word in enumerate(_SMALL, 1)},
    **{word: 10 * n for n, word in enumerate(_TENS, 2)},
    "couple": 2,
    "trio": 3,
    "baker's": 1,
}
_FACTORS = {"dozen": 12, "hundred": 100, "thousand": 1000}

NUMBER_WORDS = frozenset([*_VALUES, *_FACTORS, "half", "NUM"])
"""A clause with none of these words holds no number."""

_BELOW_100 = rf"(?:(?:{'|'.join(_TENS)})(?:[ -](?:{'|'.join(_SMALL[:9])}))?|{'|'.join(_SMALL)})\b"
_SPELLED = (
    rf"(?:{_BELOW_100}[ -])?(?:hundred|thousand)(?: (?:and )?{_BELOW_100})?"
    rf"|(?:{_BELOW_100} |baker's |half[ -](?:a[ -])?|couple (?:of )?)?dozen|{_BELOW_100}|couple(?: of)?|trio of"
)
_DIGITS = r"\d{1,3},\d{3}|\d{1,5}(?:\.\d\d?)?"
NUMBER = rf"(?<![\w$€£¥₹#/])(?<!\d[.,:])(?:{_DIGITS}|{_SPELLED})(?: and a half)?(?![\w%°$€£]|[.,:/]\d)"
"""A number that stands alone, so no part of a price, time, date or name. Its digits are bounded."""


class Number(NamedTuple):
    """A number or a range in a clause: `words[first:end]`. A range has the value of its upper end."""

    value: float
    first: int
    end: int


def value(number: str) -> float:
    """The value of a match of `NUMBER`."""
    whole = number.removesuffix(" and a half")
    total = 0.0 if whole == number else 0.5
    if whole[0].isdigit():
        return total + float(whole.replace(",", ""))
    if whole == "baker's dozen":
        return 13
    count = 0.0
    for word in whole.replace("-", " ").split():
        count = (count or 1) * _FACTORS[word] if word in _FACTORS else count + _VALUES.get(word, 0)
    return total + (count / 2 if whole.startswith("half") else count)


def numbers(folded: str, clause: Clause) -> Iterator[Number]:
    """The numbers among a clause's words, so none from a quotation, a link or code."""
    tokens, end = clause.tokens, 0
    for first in [index for index, word in enumerate(clause.words) if word in NUMBER_WORDS]:
        if first < end or not (match := _range().match(folded, tokens[first].start())):
            continue
        low = value(match["low"])
        # "Top 10 - 2 for kids" is no range.
        ranged = match["high"] and value(match["high"]) > low
        stop = match.end() if ranged else match.end("low")
        end = first + 1
        while end < len(tokens) and tokens[end].start() < stop:
            end += 1
        yield Number(value(match["high"]) if ranged else low, first, end)


@cache
def _range() -> re.Pattern[str]:
    joiner = r" ?- ?|[ -](?:to|or)[ -]|(?(between) and |(?!))"
    return re.compile(rf"(?P<between>(?<=between ))?(?P<low>{NUMBER})(?:(?:{joiner})(?P<high>{NUMBER}))?")
