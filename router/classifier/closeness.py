"""How close in meaning a word is to each of several groups of words, by the lexicon and in plain Python."""

import struct
from collections.abc import Collection, Sequence
from functools import lru_cache
from math import hypot
from operator import mul

from router.classifier.lexicon import load_lexicon, unit_vector

# Unrelated words have a cosine of up to this.
_CHANCE = 0.3
# Words that share this many first letters are forms of one word, whether or not the lexicon has them.
_STEM = 6
_ENDINGS = (
    *(("s", ""), ("es", ""), ("ies", "y"), ("zes", ""), ("'s", ""), ("ly", ""), ("al", ""), ("er", "")),
    *((ending, rest) for ending in ("ing", "ed") for rest in ("", "e")),
    *((ending, rest) for ending in ("ise", "ize", "ising", "izing") for rest in ("ize", "y", "")),
)
_SHORTEST_PART, _LONGEST_WORD = 4, 30
_LEVELS = 127
# Added to each 32-bit lane, so that a negative dot product borrows nothing from the next.
_OFFSET = 1 << 20


class Closeness:
    """Call it with a word to get, for each group, 0 if none of its words is related, up to 1 if one is the same."""

    def __init__(self, groups: Sequence[Collection[str]]) -> None:
        words = sorted({word for group in groups for word in group if _vector(word)})
        places = {word: place for place, word in enumerate(words)}
        self._groups = [([places[w] for w in group if w in places], set(map(_stem, group))) for group in groups]
        self._lanes = struct.Struct(f"<{len(words)}I")
        self._offsets = self._packed([_OFFSET] * len(words))
        # One integer a dimension, with a lane for each word, so one multiplication scores them all.
        columns = zip(*map(_vector, words), strict=True)
        self._columns = [self._packed([value + _OFFSET for value in column]) - self._offsets for column in columns]
        self.of = lru_cache(maxsize=4096)(self._of)

    def _packed(self, values: Sequence[int]) -> int:
        return int.from_bytes(self._lanes.pack(*values), "little")

    def _of(self, word: str) -> list[float]:
        total = sum(map(mul, _vector(word), self._columns), self._offsets)
        dots, stem = self._lanes.unpack(total.to_bytes(self._lanes.size, "little")), _stem(word)
        closeness = []
        for places, stems in self._groups:
            cosine = (max(map(dots.__getitem__, places), default=_OFFSET) - _OFFSET) / _LEVELS**2
            closeness.append(1.0 if stem in stems else max(0.0, (cosine - _CHANCE) / (1 - _CHANCE)))
        return closeness


def _stem(word: str) -> str:
    return word.rstrip("s")[:_STEM]


@lru_cache(maxsize=4096)
def _vector(word: str) -> tuple[int, ...]:
    """A word's direction in whole numbers, or nothing if the lexicon has no form or parts of it."""
    total = [sum(values) for values in zip(*map(unit_vector, _known_parts(word)), strict=True)]
    scale = _LEVELS / (hypot(*total) or 1.0)
    return tuple([round(value * scale) for value in total])


def _known_parts(word: str) -> tuple[str, ...]:
    """What the lexicon has of a word: itself, "memory" for "memorise", or "word" and "search" for "wordsearch"."""
    known = load_lexicon().rows
    forms = (word.removesuffix(ending) + rest for ending, rest in _ENDINGS if word[3:].endswith(ending))
    if form := word if word in known else next(filter(known.__contains__, forms), None):
        return (form,)
    cuts = range(min(len(word), _LONGEST_WORD) - _SHORTEST_PART, _SHORTEST_PART - 1, -1)
    return next(((word[:cut], word[cut:]) for cut in cuts if word[:cut] in known and word[cut:] in known), ())
