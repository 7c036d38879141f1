"""Named word lists that read as patterns."""

import re
from collections.abc import Set as AbstractSet

_OPENING_LIST = re.compile(
    r"(?P<anchor>\^|\\b)(?:\(\?=)?\(\?:(?P<list>[^\\()\[\].?*+{^$]+)\)(?![?*{])(?P<whole>\\b| )?"
)


class Words(frozenset[str]):
    """Comma-separated words and phrases: a set, and in an f-string a pattern that matches any of them."""

    def __new__(cls, *lists: "str | frozenset[str]") -> "Words":
        parts = (part.split(",") if isinstance(part, str) else part for part in lists)
        return super().__new__(cls, filter(None, (" ".join(p.split()) for part in parts for p in part)))

    def __sub__(self, other: AbstractSet[object]) -> "Words":
        return Words(super().__sub__(other))

    def __format__(self, spec: str) -> str:
        longest_first = sorted(self, key=lambda phrase: (-len(phrase), phrase))
        return "(?:" + "|".join(longest_first) + ")"


def first_words(pattern: str) -> frozenset[str]:
    """Words of which a match needs one, if the pattern opens with a word list; otherwise none.

    At the start of a clause that is each phrase's first word. Elsewhere it is the longest, as that is rarer.
    """
    opening = _OPENING_LIST.match(pattern)
    if not opening:
        return frozenset()
    phrases = [phrase.split() for phrase in opening["list"].split("|")]
    if opening["anchor"] != "^" and opening["whole"]:
        return frozenset(max(words, key=len) for words in phrases)
    return frozenset(words[0] for words in phrases)
