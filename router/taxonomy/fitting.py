"""Fit a taxonomy's classifier. Needs the `train` extra. Nothing here is random."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from math import ceil

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]

from router.classifier.fit import quantised
from router.classifier.model import Table
from router.classifier.softmax_solver import Floats, solve
from router.taxonomy.certainty import Certainty
from router.taxonomy.definition import Definition, Options
from router.taxonomy.design import Row, Vectors, Words, rows_of
from router.taxonomy.lexicon import lexicon
from router.taxonomy.report import Report
from router.taxonomy.scorer import GAINS, Scorer, rarity
from router.taxonomy.validation import judge

Mask = NDArray[np.bool_]

# Each part of the classifier: its share of the logits, and its strength, which is scikit-learn's C.
_WORDS, _LEXICON = (1.0, 100.0), (0.6, 10.0)
_WORDS_BESIDE_ENCODER, _ENCODER = (0.25, 100.0), (1.0, 100.0)
_FOLDS = 10
# Once this many rows have been held out, more folds would cost much and change little.
_ENOUGH_HELD_OUT = 2500
_SHARPNESS = 1.0
_TOO_CLOSE_IN_WORDS, _TOO_CLOSE_IN_MEANING = 0.45, 0.55
_ROWS_A_STEP = 256


def fit(
    definition: Definition, options: Options, on_progress: Callable[[int, int], object] | None = None
) -> tuple[Scorer, Certainty, Report]:
    # Sums differ in their last digits with the number of threads.
    with threadpool_limits(1):
        return _fit(definition, options, on_progress or (lambda *_: None))


def _fit(
    definition: Definition, options: Options, on_progress: Callable[[int, int], object]
) -> tuple[Scorer, Certainty, Report]:
    rows, classes = rows_of(definition, options), len(definition.labels) + 1
    folds = list(_folds(rows))
    steps = 2 + len(folds) + (ceil(len(rows) / _ROWS_A_STEP) if options.encoder else 0)
    done = count()

    def advance() -> None:
        on_progress(next(done), steps)

    advance()
    background = np.array([row.origin == "background" for row in rows])
    in_scope = np.array([row.target < classes - 1 for row in rows])
    words = Words.of(rows)
    usable = np.ones(len(rows), bool)
    overlap = (words.matrix[in_scope] @ words.matrix[background].T).toarray()
    usable[background] = overlap.max(axis=0, initial=0) < _TOO_CLOSE_IN_WORDS
    if options.encoder:
        from router.classifier.encoder import shared_encoder
        from router.taxonomy.meanings import Meanings, embed

        encoder, parts = shared_encoder(options.encoder), []
        for start in range(0, len(rows), _ROWS_A_STEP):
            parts.append(embed(encoder, [row.read for row in rows[start : start + _ROWS_A_STEP]]))
            advance()
        embedded = np.vstack(parts)
        # Encoders differ in how far apart they put unrelated texts, so that distance is the unit.
        unit = max(float(1 - (embedded[background] @ embedded[background].T).mean()), 1e-3)
        distance = (1 - embedded[in_scope] @ embedded[background].T).min(axis=0, initial=2) / unit
        usable[background] &= distance > _TOO_CLOSE_IN_MEANING
        vectors = Vectors.of(embedded, round(_SHARPNESS / unit, 3))
        designs = [(words.matrix, *_WORDS_BESIDE_ENCODER), (vectors.matrix, *_ENCODER)]
    else:
        designs = [(words.matrix, *_WORDS), (words.pooled(), *_LEXICON)]
    advance()

    targets, weights = np.array([row.target for row in rows]), np.array([row.weight for row in rows], np.float32)

    def learn(used: Mask) -> list[Floats]:
        return [share * solve(x[used], targets[used], classes, weights[used], c) for x, share, c in designs]

    held_out: list[tuple[Row, Floats]] = []
    for fold in folds:
        held = fold & usable
        logits = sum(x[held] @ learnt for (x, *_), learnt in zip(designs, learn(usable & ~fold), strict=True))
        held_out += zip([rows[n] for n in np.flatnonzero(held)], np.asarray(logits), strict=True)
        advance()
    certainty, report = judge(definition, options, rows, held_out)

    learnt = learn(usable)
    meanings = None
    if options.encoder:
        meanings = Meanings(encoder, vectors.landmarks, vectors.by_landmark(learnt[1]), vectors.sharpness)
    tables, counts = _tables(words, learnt[0], None if meanings else learnt[1])
    advance()
    return Scorer(classes, tables, counts, len(rows), meanings), certainty, report


def _folds(rows: Sequence[Row]) -> Iterator[Mask]:
    """Each label's rows are dealt out in turn, and each label starts at another fold."""
    dealt: Counter[int] = Counter()
    places = []
    for row in rows:
        places.append(-1 if row.origin == "label" else (row.target + dealt[row.target]) % _FOLDS)
        dealt[row.target] += 1
    held = 0
    for number in range(_FOLDS):
        fold = np.array(places) == number
        if fold.any() and held < _ENOUGH_HELD_OUT:
            held += int(fold.sum())
            yield fold


def _tables(words: Words, weights: Floats, by_vector: Floats | None) -> tuple[dict[str, Table], dict[str, list[int]]]:
    """The tables and their keys' counts. Rarities, gains and the lexicon's part are folded into the weights."""
    tables, counts, start = {}, dict(words.counts), 0
    for name, keys in words.keys.items():
        own = GAINS[name] * weights[start : start + len(keys)]
        start += len(keys)
        if name == "words" and by_vector is not None:
            places, vectors = lexicon()
            unseen = sorted(places.keys() - set(keys))
            keys, counts[name] = [*keys, *unseen], counts[name] + [0] * len(unseen)
            own = np.vstack([own, np.zeros((len(unseen), own.shape[1]), np.float32)])
            known = [n for n, word in enumerate(keys) if word in places]
            own[known] += vectors[[places[keys[n]] for n in known]] @ by_vector
        scale = np.sqrt([rarity(count, words.matrix.shape[0]) for count in counts[name]], dtype=np.float32)
        tables[name] = quantised(keys, own * scale[:, None], "sum")
    return tables, counts
