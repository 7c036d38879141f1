"""Word vectors for a large vocabulary, from a sentence encoder that reads each word alone."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np
from scipy import sparse

from router.classifier.encoder import Encoder
from router.classifier.fit import Matrix

ENCODER = "Xenova/all-MiniLM-L6-v2"
# Two words whose cosine is above this are neighbours.
_NEAR = 0.35
_BLOCK = 2048


@cache
def _encoder() -> Encoder:
    return Encoder(ENCODER)


def word_vectors(corpus_words: Iterable[str], dimensions: int = 192) -> tuple[list[str], Matrix]:
    """The encoder's whole words and the corpus's repeated ones, centred and reduced."""
    repeated = [word for word, count in Counter(corpus_words).items() if count > 1]
    candidates = {*_encoder().tokenizer.get_vocab(), *repeated}
    words = sorted(word for word in candidates if word.isascii() and word.isalpha() and word.islower())
    return words, _encoder().word_space(words, dimensions)


def with_neighbours(words: Sequence[str], vectors: Matrix, corpus_words: Iterable[str]) -> Matrix:
    """The vectors, and beside them each word's nearness to each word of the corpus, as one sparse matrix.

    A linear head over the vectors alone can only learn broad directions. With these columns it can also learn
    that words near "ski" mean travel, and it still folds into one score a word.
    """
    unit = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    anchors = unit[np.isin(words, list(set(corpus_words)))]
    cosines = (unit[start : start + _BLOCK] @ anchors.T for start in range(0, len(unit), _BLOCK))
    nearness = sparse.vstack([sparse.csr_matrix(np.where(block > _NEAR, block**2, 0)) for block in cosines])
    both: Matrix = sparse.hstack([sparse.csr_matrix(vectors), nearness], format="csr")
    return both
