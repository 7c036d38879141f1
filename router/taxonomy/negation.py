"""Notice a negation that turns a label's examples around. A bag of words reads "not well" as "well"."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from router.taxonomy.features import FILLER, Passage, stems, words
from router.text.word_lists import Words

# As `words` gives them, with no apostrophes or accents.
_NEGATIONS = Words("""
    not, no, never, neither, nor, hardly, barely, cannot, cant, wont, dont, doesnt, didnt, isnt, arent, wasnt, werent,
    aint, hasnt, havent, hadnt, couldnt, wouldnt, shouldnt, mustnt, unable, nothing, without,
    nicht, kein, keine, keinen, pas, jamais, nao, nunca, non, niet, не, 不, 没
""")
_BREAKS = Words(
    "but, and, so, because, although, though, however, if, whether, why, how, what, where, when, which, who"
)
_PUNCTUATION = re.compile(r"[.,;:!?\n。，！？]|\s-+\s")
# "No I am well" opens with an answer, not a negation.
_AFTER_AN_ANSWER = Words("i, im, ive, id, ill, we, it, its, that, thats, this, you, my, just, please, thanks, thank")
_NO_MEANING = Words(
    FILLER - {"want", "need", "like", "know"},
    _BREAKS,
    "very, really, too, quite, all, yet, even, longer, anymore, able",
)
# A label with this share of negated examples is about something that is not so: "my card has not arrived".
_OFTEN = 0.25


class _Clause(NamedTuple):
    words: list[str]
    affirmed: set[str]
    """The stems before any negation."""
    denied: set[str]
    """Those after it, or "" if nothing follows it."""


def _clauses(passage: Passage) -> Iterator[_Clause]:
    for part in _PUNCTUATION.split(passage.text):
        own, start = words(part), 0
        for end, word in enumerate(own):
            if word in _BREAKS and not (word == "so" and end and own[end - 1] in _NEGATIONS):
                yield _clause(own[start:end])
                start = end
        yield _clause(own[start:])


def _clause(own: list[str]) -> _Clause:
    for at, word in enumerate(own):
        if word in _NEGATIONS and (word != "no" or _AFTER_AN_ANSWER.isdisjoint(own[at + 1 : at + 2])):
            return _Clause(own, _meant(own[:at]), _meant(own[at + 1 :]) or {""})
    return _Clause(own, _meant(own), set())


def _meant(own: list[str]) -> set[str]:
    return set(stems([word for word in own if word not in _NO_MEANING]))


class Polarity:
    """Which words one label's examples affirm, and which they deny."""

    def __init__(self) -> None:
        self._affirmed: set[str] = set()
        self._denied = Counter[str]()
        self._examples = self._negated = 0

    def add(self, example: Passage) -> None:
        self._examples += 1
        if _NEGATIONS.isdisjoint(example.words):
            self._affirmed |= _meant(example.words)
            return
        self._negated += 1
        for clause in _clauses(example):
            self._affirmed |= clause.affirmed
            self._denied.update(clause.denied)

    def agreeing(self, read: Sequence[Passage]) -> list[Passage] | None:
        """The message less the clauses that say the opposite of the examples, or None if there are none."""
        own, *pasted = read
        if _NEGATIONS.isdisjoint(own.words) and self._denied.keys().isdisjoint(stems(own.words)):
            return None
        clauses = list(_clauses(own))
        if not any(map(self._opposes, clauses)):
            return None
        kept = [word for clause in clauses if not self._opposes(clause) for word in clause.words]
        return [Passage(" ".join(kept), kept, own.share), *pasted] if kept else pasted

    def _opposes(self, clause: _Clause) -> bool:
        if not clause.denied:
            # One example that denies a word may be chance, if the clause has other words of the label.
            needed = 1 if self._affirmed.isdisjoint(clause.affirmed) else 2
            return any(self._denied[stem] >= needed for stem in clause.affirmed - self._affirmed)
        new = {stem for stem in clause.denied if stem not in self._denied}
        all_new, flips = new == clause.denied, not self._affirmed.isdisjoint(new)
        return all_new and flips if self._negated >= _OFTEN * self._examples else all_new or flips
