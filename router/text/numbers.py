"""Read numbers in folded text, written in digits or in words."""

import re

from router.text.words import Words

_SMALL = """one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = {
    **{word: n for n, word in enumerate(_SMALL.split(), 1)},
    **{word: 10 * n for n, word in enumerate(_TENS.split(), 2)},
    "couple": 2,
}
_FACTORS = {"dozen": 12, "hundred": 100, "half": 0.5}

NUMBER_WORDS = frozenset([*_VALUES, *_FACTORS])
_SPELLED = (
    rf"(?:{Words(*_TENS.split())}(?:[ -]{Words(*_SMALL.split()[:9])})?|{Words(*_SMALL.split())})(?: dozen| hundred)?"
    r"|(?:half )?(?:an? )?(?:dozen|hundred)|(?:a )?couple of"
)
NUMBER = rf"(?<![\w$€£¥#.,:/])(?:\d{{1,3}}(?:,\d{{3}})|\d{{1,5}}(?:\.\d)?|{_SPELLED})(?![\w%]|[.,:/]\d)"
"""A number that stands alone, so no part of a price, time, date or name. Its digits are bounded."""


def value(number: str) -> float:
    """The value of a match of `NUMBER`."""
    if number[0].isdigit():
        return float(number.replace(",", ""))
    words = re.split("[ -]", number)
    total: float = sum(_VALUES.get(word, 0) for word in words) or 1
    for word in words:
        total *= _FACTORS.get(word, 1)
    return total
