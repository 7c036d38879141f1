"""Named word lists that read as patterns."""

import re


class Words(frozenset[str]):
    """Comma-separated words and phrases: a set, and in an f-string a pattern that matches any of them."""

    def __new__(cls, *lists: "str | frozenset[str]") -> "Words":
        parts = (part.split(",") if isinstance(part, str) else part for part in lists)
        return super().__new__(cls, filter(None, (" ".join(p.split()) for part in parts for p in part)))

    def __format__(self, spec: str) -> str:
        longest_first = sorted(self, key=lambda phrase: (-len(phrase), phrase))
        return "(?:" + "|".join(longest_first) + ")"


def first_words(pattern: str) -> frozenset[str]:
    """The words that can begin a match, if the pattern opens with a word list; otherwise none."""
    opening = re.match(r"(?:\^|\\b)\(\?:([\w' |]+)\)(?![?*{])", pattern)
    return frozenset(phrase.partition(" ")[0] for phrase in opening[1].split("|")) if opening else frozenset()
