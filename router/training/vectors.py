"""Word vectors for a large vocabulary, from a sentence encoder that reads each word alone."""

from collections import Counter
from collections.abc import Iterable
from functools import cache

import numpy as np

from router.classifier.encoder import Encoder
from router.classifier.training import Matrix

ENCODER = "Xenova/all-MiniLM-L6-v2"
_DIMENSIONS = 192


@cache
def _encoder() -> Encoder:
    return Encoder(ENCODER)


def word_vectors(corpus_words: Iterable[str]) -> tuple[list[str], Matrix]:
    """The encoder's whole words and the corpus's repeated ones, centred and reduced."""
    repeated = [word for word, count in Counter(corpus_words).items() if count > 1]
    candidates = {*_encoder().tokenizer.get_vocab(), *repeated}
    words = sorted(word for word in candidates if word.isascii() and word.isalpha() and word.islower())
    vectors = _encoder().encode(words)
    vectors -= vectors.mean(axis=0)
    _, axes = np.linalg.eigh(vectors.T @ vectors)
    return words, vectors @ axes[:, -_DIMENSIONS:]
