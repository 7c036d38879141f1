"""Fit a taxonomy and calibrate it by cross-validation. Needs the `train` extra. Nothing here is random."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import count
from math import ceil, sqrt
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, sparse
from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]

from router.cascade.gate import passes
from router.classifier.calibration import threshold_for
from router.classifier.fit import fit_softmax_curve, quantised
from router.classifier.lexicon import load_lexicon
from router.classifier.softmax_solver import STEPS, Floats, solve
from router.taxonomy.definition import Definition, FitOptions
from router.taxonomy.features import features, mixture, passages, spelled_out, wording
from router.taxonomy.model import GAINS, ChoiceCalibration, Fitted, Index, Scorer, rarity
from router.taxonomy.report import Outcome, Report, Sample, make_report
from router.text.clean import clean

if TYPE_CHECKING:
    from router.classifier.encoder import EmbeddingScorer, Encoder

Mask = NDArray[np.bool_]

# Everyday sentences stand in for out-of-scope text: a few labels alone cannot show that "how do I" says nothing.
_BACKGROUND = Path(__file__).with_name("background.txt")
# One of them weighs at most this, and all together at most this share of the other samples.
_BACKGROUND_WEIGHT, _BACKGROUND_SHARE = 0.3, 0.25
# One that is this close to an example is left out.
_TOO_CLOSE_IN_WORDS, _TOO_CLOSE_IN_MEANING = 0.45, 0.55
# The name and description of a label with no examples stand in for several.
_LONE_WEIGHT = 4.0
# Each part of the classifier: its share of the logits, and its strength, which is scikit-learn's C.
_WORDS, _LEXICON = (1.0, 100.0), (0.6, 10.0)
_WORDS_BESIDE_ENCODER, _ENCODER = (0.25, 100.0), (1.0, 100.0)
_PARTS = 2
_MOST_LANDMARKS, _SAMPLES_A_STEP = 3000, 256
_FOLDS = 10
# Once this many samples have been held out, more folds would cost much and change little.
_ENOUGH_HELD_OUT = 2500
# The shares of traffic that are assumed to be about a label that is not in play, and about something else altogether.
_NEARBY_SHARE, _UNRELATED_SHARE = 0.02, 0.05


def fit(definition: Definition, options: FitOptions, on_progress: Callable[[int, int], object]) -> Fitted:
    """`on_progress` gets the steps done and their total."""
    index = Index(definition, options.prefixes)
    samples = _samples(definition, options)
    folds = list(_folds(samples))
    encoding = ceil(len(samples) / _SAMPLES_A_STEP) if options.encoder else 0
    steps, done = 2 + encoding + _PARTS * STEPS * (len(folds) + 1), count()

    def advance() -> None:
        on_progress(next(done), steps)

    advance()
    # Sums differ in their last digits with the number of threads.
    with threadpool_limits(1):
        trainer = _Trainer(samples, len(definition.labels) + 1, options, advance)
        advance()
        held_out = [each for fold in folds for each in trainer.hold_out(fold)]
        calibration, report = _calibrate(definition, options, samples, held_out)
        scorer = trainer.scorer()
    advance()
    return Fitted(definition, options, index, scorer, calibration, report)


def _samples(definition: Definition, options: FitOptions) -> list[Sample]:
    """A repeated example is one sample, or it would be held out and learnt at once, and flatter the precision."""
    targets = {label: n for n, label in enumerate([*definition.labels, None])}
    unique: dict[tuple[str, int], Sample] = {}
    for text, label, weight, stands_for in definition.examples:
        read = passages(clean(text, options.prefixes))
        key = wording(read), targets[label]
        if read and (key not in unique or weight > unique[key].weight):
            unique[key] = Sample(text, read, targets[label], weight, "example", stands_for)
    told = [(spelled_out(label), label) for label in definition.labels]
    told += [(text, label) for label, text in definition.descriptions.items()]
    samples, taught = list(unique.values()), {target for _, target in unique}
    for text, label in told:
        weight = 1.0 if targets[label] in taught else _LONE_WEIGHT
        samples.append(Sample(text, passages(clean(text)), targets[label], weight, "label"))
    background = _BACKGROUND.read_text(encoding="utf-8").splitlines()
    light = min(_BACKGROUND_WEIGHT, _BACKGROUND_SHARE * sum(sample.weight for sample in samples) / len(background))
    samples += [Sample(text, passages(clean(text)), targets[None], light, "background") for text in background]
    return [sample for sample in samples if sample.read]


def _folds(samples: Sequence[Sample]) -> Iterator[Mask]:
    """Each label's samples are dealt out in turn, and each label starts at another fold."""
    dealt: Counter[int] = Counter()
    places = []
    for sample in samples:
        places.append(-1 if sample.origin == "label" else (sample.target + dealt[sample.target]) % _FOLDS)
        dealt[sample.target] += 1
    held = 0
    for number in range(_FOLDS):
        fold = np.array(places) == number
        if fold.any() and held < _ENOUGH_HELD_OUT:
            held += int(fold.sum())
            yield fold


class _Trainer:
    """Two linear classifiers whose logits add up: one on words, and one on the lexicon's or an encoder's vectors."""

    def __init__(self, samples: Sequence[Sample], classes: int, options: FitOptions, advance: Callable[[], None]):
        self.samples, self.classes, self.advance = samples, classes, advance
        self.targets = np.array([sample.target for sample in samples])
        self.weights = np.array([sample.weight for sample in samples], np.float32)
        background, in_scope = np.array([s.origin == "background" for s in samples]), self.targets < classes - 1
        self.words = _WordMatrix(samples)
        self.kernel = None
        if options.encoder:
            from router.classifier.encoder import configured_encoder

            encoder = configured_encoder(options.encoder, options.query_prefix)
            self.kernel = _KernelMatrix(encoder, samples, background, advance)
        self.usable = np.ones(len(samples), bool)
        overlap = (self.words.values[in_scope] @ self.words.values[background].T).toarray()
        self.usable[background] = overlap.max(axis=0, initial=0) < _TOO_CLOSE_IN_WORDS
        if self.kernel:
            self.usable[background] &= self.kernel.distances(in_scope, background) > _TOO_CLOSE_IN_MEANING
            self.parts = [(self.words.values, *_WORDS_BESIDE_ENCODER), (self.kernel.values, *_ENCODER)]
        else:
            self.parts = [(self.words.values, *_WORDS), (self.words.pooled_vectors(), *_LEXICON)]

    def hold_out(self, fold: Mask) -> Iterator[tuple[Sample, Floats]]:
        """Fit on the other samples, and give each of the fold's with its logits."""
        held, learnt = fold & self.usable, self._solve(self.usable & ~fold)
        logits = sum(values[held] @ own for (values, *_), own in zip(self.parts, learnt, strict=True))
        return zip([self.samples[n] for n in np.flatnonzero(held).tolist()], np.asarray(logits), strict=True)

    def scorer(self) -> Scorer:
        """Fit on all the samples. Rarities, gains and the lexicon's part are folded into the tables."""
        by_feature, by_vector = self._solve(self.usable)
        tables, counts, start = {}, dict(self.words.counts), 0
        for name, keys in self.words.keys.items():
            own = by_feature[start : start + len(keys)]
            own *= GAINS[name]
            start += len(keys)
            if name == "words" and not self.kernel:
                unseen = sorted(_lexicon()[0].keys() - set(keys))
                keys, counts[name] = [*keys, *unseen], counts[name] + [0] * len(unseen)
                own = np.vstack([own, np.zeros((len(unseen), self.classes), np.float32)])
                known, vectors = _look_up(keys)
                own[known] += vectors @ by_vector
            scale = np.sqrt([rarity(count, len(self.samples)) for count in counts[name]], dtype=np.float32)
            own *= scale[:, None]
            tables[name] = quantised(keys, own, "sum")
        embeddings = self.kernel.scorer(by_vector) if self.kernel else None
        return Scorer(self.classes, tables, counts, len(self.samples), embeddings)

    def _solve(self, used: Mask) -> list[Floats]:
        targets, weights = self.targets[used], self.weights[used]
        learnt = [solve(values[used], targets, self.classes, weights, c, self.advance) for values, _, c in self.parts]
        # In place, here and in `scorer`: with many labels, these are most of the memory.
        return [np.multiply(own, share, out=own) for own, (_, share, _) in zip(learnt, self.parts, strict=True)]


class _WordMatrix:
    """The samples' features as `Scorer` weighs them, with the tables' columns side by side."""

    def __init__(self, samples: Sequence[Sample]) -> None:
        found = [[(features(passage.words), passage.share) for passage in sample.read] for sample in samples]
        self.keys: dict[str, list[str]] = {}
        self.counts: dict[str, list[int]] = {}
        self.values = sparse.hstack([self._block(name, found) for name in GAINS], format="csr")
        self.values.sum_duplicates()

    def _block(self, name: str, found: Sequence[Sequence[tuple[dict[str, set[str]], float]]]) -> Any:
        tally = Counter(key for parts in found for key in set().union(*(own[name] for own, _ in parts)))
        self.keys[name] = sorted(tally)
        self.counts[name] = [tally[key] for key in self.keys[name]]
        column = {key: n for n, key in enumerate(self.keys[name])}
        squares = [rarity(count, len(found)) for count in self.counts[name]]
        values: list[float] = []
        columns: list[int] = []
        starts = [0]
        for parts in found:
            for own, share in parts:
                if used := sorted(map(column.__getitem__, own[name])):
                    values += [GAINS[name] * share / sqrt(sum(map(squares.__getitem__, used)))] * len(used)
                    columns += used
            starts.append(len(columns))
        weighted = np.array(values) * np.sqrt(squares)[columns]
        return sparse.csr_matrix((weighted, columns, starts), (len(found), len(column)), np.float32)

    def pooled_vectors(self) -> Floats:
        """Each sample as the weighted sum of its words' vectors in the lexicon. The words' columns come first."""
        known, vectors = _look_up(self.keys["words"])
        return np.asarray(self.values[:, known] @ vectors / GAINS["words"])


class _KernelMatrix:
    """Coordinates in which a dot product is the nearness of two samples, exactly so if all are landmarks."""

    def __init__(self, encoder: "Encoder", samples: Sequence[Sample], background: Mask, advance: Callable[[], None]):
        from router.classifier.encoder import nearness

        self.encoder, batches = encoder, []
        for start in range(0, len(samples), _SAMPLES_A_STEP):
            batch = samples[start : start + _SAMPLES_A_STEP]
            batches.append(self.encoder.encode_mixtures([mixture(sample.read) for sample in batch]))
            advance()
        self.vectors = vectors = np.vstack(batches)
        # Encoders differ in how far apart they put unrelated texts, so that distance is the unit.
        self.unit = max(float(1 - (vectors[background] @ vectors[background].T).mean()), 1e-3)
        self.sharpness = round(1 / self.unit, 3)
        chosen = np.linspace(0, len(vectors) - 1, min(len(vectors), _MOST_LANDMARKS)).round().astype(int)
        # Landmarks are stored at half precision, so they are fitted at it too.
        self.landmarks = landmarks = vectors[chosen].astype(np.float16).astype(np.float32)
        among = nearness(landmarks, landmarks, self.sharpness).astype(float) + 1e-3 * np.eye(len(chosen))
        self.factor = linalg.cholesky(among, lower=True).astype(np.float32)
        near = nearness(vectors, landmarks, self.sharpness)
        self.values = np.ascontiguousarray(linalg.solve_triangular(self.factor, near.T, lower=True).T)

    def distances(self, among: Mask, of: Mask) -> Floats:
        """How far each sample in `of` is from the nearest one in `among`."""
        return np.asarray((1 - self.vectors[among] @ self.vectors[of].T).min(axis=0, initial=2) / self.unit)

    def scorer(self, weights: Floats) -> "EmbeddingScorer":
        """Turn the weights of these coordinates into weights of nearness to each landmark."""
        from router.classifier.encoder import EmbeddingScorer

        by_landmark = np.ascontiguousarray(linalg.solve_triangular(self.factor, weights, lower=True, trans="T"))
        return EmbeddingScorer(self.encoder, self.landmarks, by_landmark, self.sharpness)


@cache
def _lexicon() -> tuple[dict[str, int], Floats]:
    """Each word's row, and the rows, whose mean length is 1."""
    rows, steps, step = load_lexicon()
    return rows, np.frombuffer(steps, np.int8).reshape(len(rows), -1).astype(np.float32) * np.float32(step)


def _look_up(words: Sequence[str]) -> tuple[list[int], Floats]:
    """The places of the words that the lexicon knows, and their vectors."""
    rows, vectors = _lexicon()
    known = [place for place, word in enumerate(words) if word in rows]
    return known, vectors[[rows[words[place]] for place in known]]


def _calibrate(
    definition: Definition, options: FitOptions, samples: Sequence[Sample], held_out: Sequence[tuple[Sample, Floats]]
) -> tuple[ChoiceCalibration, Report]:
    """Fit the confidences and the thresholds on the held-out answers, and report on those."""
    outside, examples = len(definition.labels), [sample for sample in samples if sample.origin == "example"]
    slope, outside_slope, offset = _curve(held_out, outside)
    curve = ChoiceCalibration(slope, outside_slope, offset, round((len(examples) + 1) / (len(examples) + 2), 4))
    tried = ((sample, logits.tolist()) for sample, logits in held_out if sample.origin == "example")
    outcomes = [Outcome(sample, *curve.answer(logits, curve.chances(logits))) for sample, logits in tried]
    threshold, settled = _gate([o for o in outcomes if o.answer != outside], options)
    outside_threshold, settled_outside = _gate([o for o in outcomes if o.answer == outside], options)
    report = make_report(definition, options, examples, outcomes, settled + settled_outside, threshold)
    return replace(curve, threshold=threshold, outside_threshold=outside_threshold), report


def _curve(held_out: Sequence[tuple[Sample, Floats]], outside: int) -> list[float]:
    """An example with its own label struck out shows what text looks like when its label is not in play."""
    logits = np.array([own for _, own in held_out], float).reshape(-1, outside + 1)
    targets = np.array([sample.target for sample, _ in held_out], np.intp)
    weights = np.array([sample.weight for sample, _ in held_out])
    inside, background = targets != outside, np.array([sample.origin == "background" for sample, _ in held_out], bool)
    weights[background] = _UNRELATED_SHARE * weights[inside].sum() / max(background.sum(), 1)
    struck = logits[inside]
    struck[np.arange(len(struck)), targets[inside]] = -1e3
    return fit_softmax_curve(
        np.vstack([logits, struck]),
        np.concatenate([targets, np.full(len(struck), outside)]),
        np.concatenate([weights, _NEARBY_SHARE * weights[inside]]),
    )


def _gate(outcomes: Sequence[Outcome], options: FitOptions) -> tuple[float | None, list[Outcome]]:
    """The caller's threshold or the lowest that is precise enough, and the outcomes that pass it."""
    threshold = options.threshold
    if threshold is None:
        clear = [o for o in outcomes if passes(o.confidence, o.runner_up, 0)]
        weights = [o.sample.stands_for for o in clear]
        threshold = threshold_for([(o.confidence, o.right) for o in clear], options.precision, weights=weights)
    return threshold, [o for o in outcomes if threshold is not None and passes(o.confidence, o.runner_up, threshold)]
