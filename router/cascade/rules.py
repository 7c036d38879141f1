"""Rules: named patterns whose hits are evidence for labels."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from router.cascade.decision import Evidence
from router.errors import ConfigError, InputError
from router.text.clauses import Clause
from router.text.clean import Message, OwnWords
from router.text.scan import REACH, search
from router.text.word_lists import first_words

_EVIDENCE_CHARACTERS = 200


class Rule:
    """A named regular expression, and the labels that a match stands for. `Router(rules=...)` checks it.

    Args:
        name: Names the rule in a decision's `evidence` and in reports.
        pattern: Searched for in the person's own words, ignoring case.
        hits: Examples that the pattern must match.
        misses: Examples that it must not match.
        **labels: The labels that a match settles, such as `kind="action"` or `shape="schedule"`.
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
    """A rule as the cascade runs it, built in or compiled from a caller's `Rule`.

    Args:
        name, pattern, hits, misses: As for `Rule`. A built-in pattern reads a clause's normalised words.
        needs: It is tried only on a clause with one of these words. By default, the list that opens the pattern.
            "?" stands for a closing question mark.
        openers: In place of `needs`, the words of which one must be the clause's first.
        decisive: It can settle a case by itself, if its measured precision reaches the gate.
        force: What the clause does, such as "order" or "ask". The classifier weighs the mix of forces.
        topical: A hit means that the request's noun is a topic, and names no result.
        yields: Its hit is dropped when the request names another result.
        excludes: The value of the main label that a hit rules out.
        **labels: The labels that a hit is evidence for. The `LabelSet` that lists the cue checks them.
    """

    def __init__(
        self,
        name: str,
        pattern: str | re.Pattern[str],
        *,
        hits: Sequence[str] = (),
        misses: Sequence[str] = (),
        needs: Iterable[str] = (),
        openers: Iterable[str] = (),
        decisive: bool = False,
        force: str = "",
        topical: bool = False,
        yields: bool = False,
        excludes: str | None = None,
        **labels: Any,
    ) -> None:
        super().__init__(name, pattern, hits=hits, misses=misses, **labels)
        self.decisive, self.force, self.topical, self.yields, self.excludes = decisive, force, topical, yields, excludes
        source = pattern if isinstance(pattern, str) else ""
        self.needs = frozenset(phrase.partition(" ")[0] for phrase in needs or openers) or first_words(source)
        self.opens = bool(openers) or (not needs and source.startswith("^"))

    @cached_property
    def regex(self) -> re.Pattern[str]:
        """Compiled on first use: most programs never meet most cues."""
        return re.compile(self.pattern)

    def find(self, words: OwnWords) -> Evidence | None:
        """The match of a caller's pattern in the person's own words, as typed or with plain punctuation."""
        match = self.search(words.request) or self.search(words.folded)
        return evidence(self.name, words, *words.locate(*match.span())) if match else None

    def search(self, text: str) -> re.Match[str] | None:
        """A match in a text of any length. One that is longer than `REACH` must open the text or join its ends."""
        regex = self.regex
        if len(text) <= 2 * REACH:
            return regex.search(text)
        if found := regex.match(text) or search(regex, text, 0, len(text)):
            return found
        across = regex.search(text[:REACH] + text[-REACH:])
        return across and regex.match(text, across.start())


def compile_rule(rule: Rule, parse: Callable[[str, Any], Any]) -> Cue:
    """Check a caller's rule and its examples. `parse` validates one label's value."""
    if not isinstance(rule.name, str) or not rule.name:
        raise ConfigError(f"a rule's name must be a string, not {rule.name!r}")
    try:
        given = rule.pattern
        pattern, flags = (given.pattern, given.flags) if isinstance(given, re.Pattern) else (given, 0)
        regex = re.compile(pattern, flags | re.IGNORECASE)
        regex.search("")  # A pattern of bytes fails here.
        labels = {label: parse(label, value) for label, value in rule.labels.items() if value is not None}
    except (re.error, TypeError, OverflowError) as error:
        raise ConfigError(f"rule {rule.name!r} has a bad regular expression: {error}") from None
    except InputError as error:
        raise ConfigError(f"rule {rule.name!r}: {error}") from None
    for example in (*rule.hits, *rule.misses):
        if bool(regex.search(example)) != (example in rule.hits):
            raise ConfigError(f"rule {rule.name!r} is wrong about its own example {example!r}")
    return Cue(rule.name, regex, **labels)


def first_match(cues: Iterable[Cue], message: Message) -> tuple[Mapping[str, Any], Evidence | None]:
    """The labels and the evidence of the first of the caller's rules that matches."""
    for cue in cues:
        if found := cue.find(message.uncut):
            return cue.labels, found
    return {}, None


class Hit(NamedTuple):
    """A cue's match in a clause."""

    cue: Cue
    clause: Clause
    match: re.Match[str]

    def evidence(self, message: Message) -> Evidence:
        return evidence(self.cue.name, message, *message.locate(*self.clause.span(*self.match.span())))


def evidence(rule: str, message: OwnWords, start: int, end: int) -> Evidence:
    """Evidence at a span of the original. A long one is cut short, so decisions stay small."""
    end = min(end, start + _EVIDENCE_CHARACTERS)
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
        self._needed = frozenset(self._by_word)
        self._if_asking = self._always | self._by_word.get("?", 0)

    def scan(self, clause: Clause, *, first: bool = False) -> list[Hit]:
        """Every cue that matches the clause, or just the first."""
        if not (words := clause.words):
            return []
        ranks = (self._if_asking if clause.asks else self._always) | self._by_opener.get(words[0], 0)
        for word in self._needed.intersection(words):
            ranks |= self._by_word[word]
        hits = []
        while ranks:
            lowest = ranks & -ranks
            ranks ^= lowest
            cue = self.cues[lowest.bit_length() - 1]
            if match := cue.regex.search(clause.text):
                if first:
                    return [Hit(cue, clause, match)]
                hits.append(Hit(cue, clause, match))
        return hits


def settling(hits: Iterable[Hit], precision: Mapping[str, float], threshold: float) -> tuple[Hit, float] | None:
    """The first decisive hit whose measured precision reaches the gate, with that precision."""
    for hit in hits:
        if hit.cue.decisive and (measured := precision.get(hit.cue.name, -1.0)) >= threshold:
            return hit, measured
    return None
