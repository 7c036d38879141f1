"""Rules that judge a number or a span of time by the words on either side of it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from router.text.clauses import Clause
from router.text.clean import Message

_REACH = 8
# A prompt that is all numbers costs no more than this many looks.
_MAX_CANDIDATES = 24


class Strength(IntEnum):
    """How well a context shows that a quantity is the one asked for. The strongest in a prompt wins."""

    NEVER = 0
    FAINT = 1
    WEAK = 2
    FAIR = 3
    STRONG = 4


@dataclass(frozen=True)
class Context:
    """`before` must match the words that lead up to the quantity, and `after` those that follow it.

    Every word ends in a space. `^` is the start of the clause, `$` is its end, and `-` first in
    `after` is a hyphen. The rule applies only if the prompt has one of the words `given`.
    """

    name: str
    strength: Strength
    examples: Sequence[str]
    before: str = ""
    after: str = ""
    given: frozenset[str] = frozenset()

    @cached_property
    def leads(self) -> re.Pattern[str]:
        return re.compile(rf"(?<!\S)(?:{self.before})$")

    @cached_property
    def follows(self) -> re.Pattern[str]:
        return re.compile(self.after)


class Quantity(NamedTuple):
    """A value, and its span in the message's request."""

    value: int
    start: int
    end: int

    @classmethod
    def at(cls, value: float, clause: Clause, first: int, end: int) -> "Quantity":
        tokens = clause.tokens[first:end]
        return cls(round(value), tokens[0].start(), tokens[-1].end())


class Candidate(NamedTuple):
    """A number or a stretch of time, with the rule that judged it."""

    rule: Context
    quantity: Quantity


def judge(rules: Sequence[Context], message: Message, clause: Clause, first: int, end: int) -> Context | None:
    """The first rule that fits `clause.words[first:end]`."""
    words = clause.words
    before = " ".join([*(["…", *words[first - _REACH : first]] if first > _REACH else words[:first]), ""])
    after = " ".join([*words[end : end + _REACH], ""])
    if message.folded.startswith("-", clause.tokens[end - 1].end()):
        after = f"- {after}"
    for rule in rules:
        if (
            (not rule.after or rule.follows.match(after))
            and not (rule.given and rule.given.isdisjoint(message.whole.words))
            and (not rule.before or rule.leads.search(before))
        ):
            return rule
    return None


def strongest(candidates: Iterator[Candidate]) -> Candidate | None:
    """The first of the candidates with the strongest rule."""
    best, strength = None, Strength.NEVER
    for candidate in islice(candidates, _MAX_CANDIDATES):
        if candidate.rule.strength > strength:
            best, strength = candidate, candidate.rule.strength
            if strength is Strength.STRONG:
                break
    return best
