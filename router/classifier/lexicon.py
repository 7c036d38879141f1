"""Small vectors of English words, so that "parcel" counts for "package". Reading them needs no NumPy."""

from functools import cache, lru_cache
from math import sqrt
from operator import mul
from pathlib import Path
from typing import NamedTuple

from router.classifier import storage

LEXICON = Path(__file__).with_name("lexicon.gz")
LEXICON_FORMAT = "router-lexicon", 1


class Lexicon(NamedTuple):
    rows: dict[str, int]
    steps: bytes
    """One signed byte for each word and dimension, row by row."""
    step: float
    """What makes the rows' mean length 1."""


@cache
def load_lexicon() -> Lexicon:
    header, body = storage.read(LEXICON, *LEXICON_FORMAT)
    return Lexicon({word: row for row, word in enumerate(header["words"])}, body, header["step"])


def similarity(one: str, other: str) -> float:
    """The cosine of two words, or 0 if either is unknown."""
    return float(sum(map(mul, unit_vector(one), unit_vector(other))))


@lru_cache(maxsize=512)
def unit_vector(word: str) -> tuple[float, ...]:
    """A word's direction, or nothing if it is unknown."""
    rows, steps, _ = load_lexicon()
    if word not in rows:
        return ()
    width = len(steps) // len(rows)
    vector = memoryview(steps)[rows[word] * width :][:width].cast("b")
    length = sqrt(sum(map(mul, vector, vector))) or 1.0
    return tuple([value / length for value in vector])
