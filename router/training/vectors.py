"""Word vectors for a large vocabulary, from a sentence encoder that reads each word alone."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
from scipy import sparse

from router.classifier import storage
from router.classifier.encoder import Encoder
from router.classifier.encoder_files import EncoderSettings
from router.classifier.fit import Matrix
from router.classifier.lexicon import LEXICON, LEXICON_FORMAT

ENCODER = "Xenova/all-MiniLM-L6-v2"
# Two words whose cosine is above this are neighbours.
_NEAR = 0.35
_BLOCK = 2048
_CACHE = Path(".cache", ENCODER, "words.npz")
_LEXICON_DIMENSIONS = 96
# Steps this coarse lose next to nothing, and compress to under three bits a number.
_LEXICON_STEP = 0.6 / _LEXICON_DIMENSIONS**0.5


@cache
def _encoder() -> Encoder:
    return Encoder(ENCODER, settings=EncoderSettings())


def word_vectors(corpus_words: Iterable[str], dimensions: int = 192) -> tuple[list[str], Matrix]:
    """The encoder's whole words and the corpus's repeated ones, centred and reduced to their main axes."""
    repeated = [word for word, count in Counter(corpus_words).items() if count > 1]
    candidates = {*_encoder().tokenizer.get_vocab(), *repeated}
    words = sorted(word for word in candidates if word.isascii() and word.isalpha() and word.islower())
    vectors = _encoded(words)
    vectors -= vectors.mean(axis=0)
    _, axes = np.linalg.eigh(vectors.T @ vectors)
    return words, np.asarray(vectors @ axes[:, -dimensions:], np.float32)


def _encoded(words: Sequence[str]) -> Matrix:
    """Each word's vector. Only those that no earlier build has met are encoded."""
    known = {}
    with suppress(OSError, EOFError, BadZipFile), np.load(_CACHE) as stored:
        known = dict(zip(stored["words"].tolist(), stored["vectors"], strict=True))
    if new := [word for word in words if word not in known]:
        known.update(zip(new, _encoder().encode(new), strict=True))
        _CACHE.parent.mkdir(parents=True, exist_ok=True)
        np.savez(_CACHE, words=list(known), vectors=np.array(list(known.values())))
    return np.array([known[word] for word in words])


def build_lexicon() -> None:
    """Write the small word vectors that taxonomies and repeated questions use."""
    words, vectors = word_vectors((), _LEXICON_DIMENSIONS)
    steps = np.rint(vectors / np.linalg.norm(vectors, axis=1).mean() / _LEXICON_STEP).astype(np.int8)
    header = {"encoder": ENCODER, "step": _LEXICON_STEP, "words": words}
    storage.write(LEXICON, *LEXICON_FORMAT, header, steps.tobytes())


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
