"""Rules: named patterns whose hits are evidence for labels."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from router.cascade.decision import Evidence
from router.text.clauses import Clause
from router.text.message import Message
from router.text.words import first_words


class Rule:
    """A named regular expression, and the labels that a match stands for.

    `hits` and `misses` are examples that the pattern must and must not match.
    """

    def __init__(
        self,
        name: str,
        pattern: str | re.Pattern[str],
        *,
        hits: Sequence[str] = (),
        misses: Sequence[str] = (),
        **labels: Any,
    ) -> None:
        self.name, self.pattern, self.labels = name, pattern, labels
        self.hits, self.misses = hits, misses

    def __repr__(self) -> str:
        labels = "".join(f", {field}={value!r}" for field, value in self.labels.items())
        return f"Rule({self.name!r}, {self.pattern!r}{labels})"


class Cue(Rule):
    """A built-in rule. It reads a clause's normalised words, and only when one of `needs` is there.

    `needs` defaults to the word list that opens the pattern. A `decisive` cue settles a case by
    itself, as long as its measured precision reaches the gate.
    """

    pattern: str

    def __init__(
        self, name: str, pattern: str, *, needs: Iterable[str] = (), decisive: bool = False, **rest: Any
    ) -> None:
        super().__init__(name, pattern, **rest)
        self.decisive = decisive
        self.needs = frozenset(phrase.partition(" ")[0] for phrase in needs) or first_words(pattern)
        self.opens = not needs and pattern.startswith("^")

    @cached_property
    def regex(self) -> re.Pattern[str]:
        """Compiled on first use: most programs never meet most cues."""
        return re.compile(self.pattern)


class Hit(NamedTuple):
    """A cue's match in a clause."""

    cue: Cue
    clause: Clause
    match: re.Match[str]

    def evidence(self, message: Message) -> Evidence:
        return evidence(self.cue.name, message, *message.locate(*self.clause.span(*self.match.span())))


def evidence(rule: str, message: Message, start: int, end: int) -> Evidence:
    """Evidence at a span of the original. A long one is cut short, so decisions stay small."""
    end = min(end, start + 200)
    return Evidence(rule=rule, text=message.original[start:end], start=start, end=end)


class CueTable:
    """Cues in order of priority, indexed by the words that they need."""

    def __init__(self, *cues: Cue) -> None:
        self.cues = cues
        self._always = sum(1 << rank for rank, cue in enumerate(cues) if not cue.needs)
        self._by_opener: dict[str, int] = {}
        self._by_word: dict[str, int] = {}
        for rank, cue in enumerate(cues):
            index = self._by_opener if cue.opens else self._by_word
            for word in cue.needs:
                index[word] = index.get(word, 0) | 1 << rank

    def scan(self, clause: Clause, *, first: bool = False) -> list[Hit]:
        """Every cue that matches the clause, or just the first."""
        if not clause.words:
            return []
        ranks = self._always | self._by_opener.get(clause.words[0], 0)
        for needed in filter(None, map(self._by_word.get, clause.words)):
            ranks |= needed
        hits = []
        while ranks:
            lowest = ranks & -ranks
            ranks ^= lowest
            cue = self.cues[lowest.bit_length() - 1]
            if match := cue.regex.search(clause.text):
                hits.append(Hit(cue, clause, match))
                if first:
                    break
        return hits


def settling(hits: Iterable[Hit], precision: Mapping[str, float], threshold: float) -> tuple[Hit, float] | None:
    """The first decisive hit whose measured precision reaches the gate, with that precision."""
    for hit in hits:
        if hit.cue.decisive and (measured := precision.get(hit.cue.name, -1.0)) >= threshold:
            return hit, measured
    return None
