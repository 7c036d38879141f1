"""Fit weights, corrections to them and calibration curves. Needs the `train` extra."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import logsumexp
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]

from router.classifier.calibration import log_odds
from router.classifier.model import ZERO, Features, Model, Pooling, Table, divisor
from router.classifier.softmax_solver import solve_from
from router.errors import InputError

Matrix = NDArray[np.floating[Any]]
Outcomes = Sequence[tuple[float, bool]]
"""Each answer's probability, and whether it was right."""

# Pooled features are small numbers, so their corrections get more room to move.
_CORRECTION_GAINS = {"sum": 0.7, "root": 3.0, "mean": 1.5}
_CORRECTION_STRENGTH = 2.0
# The softmax curve that is assumed before any example is seen, and how many examples that is worth.
_USUAL_CURVE, _USUAL_WEIGHT = np.array([1.2, 0.6, 0.5]), 2.0
# An offset above zero gives the last class the text that resembles nothing.
_CURVE_BOUNDS = [(0.7, 4.0), (0.0, 4.0), (0.3, 20.0)]


@dataclass(frozen=True)
class Channel:
    """How one table is learnt. A higher `gain` regularises it less.

    With `vectors`, the head is fitted on the pooled vectors of the words and then folded into a score
    for each word, so words that the examples never use get weights too. The vectors may be a sparse matrix.
    Fewer `levels` of weight make a smaller file. `emphasis` multiplies the gain for the heads that it names.
    """

    pooling: Pooling
    gain: float = 1.0
    min_count: int = 1
    vectors: tuple[Sequence[str], Matrix] | None = None
    levels: int = 127
    emphasis: Mapping[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Example:
    """Features, and for each head that it teaches, the acceptable classes, best first."""

    features: Features
    answers: Mapping[str, Sequence[str]]
    weight: float = 1.0


class _FeatureMatrix:
    """A row for each example, and a block of columns for each channel."""

    def __init__(self, examples: Sequence[Example], channels: Mapping[str, Channel]) -> None:
        self.channels = channels
        self.keys = {name: _vocabulary(examples, name, channel) for name, channel in channels.items()}
        blocks = [_block(examples, name, channel, self.keys[name]) for name, channel in channels.items()]
        self.widths = [block.shape[1] for block in blocks]
        self.values = sparse.hstack(blocks, format="csr")

    def model(self, heads: Mapping[str, Sequence[str]], weights: Matrix, bias: Matrix) -> Model:
        """Turn the weights of the columns into tables, with each channel's gain and vectors folded in."""
        tables, blocks = {}, np.split(weights, np.cumsum(self.widths)[:-1])
        for (name, channel), block in zip(self.channels.items(), blocks, strict=True):
            own = block * channel.gain
            folded = channel.vectors[1] @ own if channel.vectors else own
            tables[name] = quantised(self.keys[name], folded, channel.pooling, channel.levels)
        return Model(heads, [round(float(value), 4) for value in bias], tables)


def fit(
    examples: Sequence[Example],
    heads: Mapping[str, Sequence[str]],
    channels: Mapping[str, Channel],
    strength: float = 1.0,
    tolerance: float = 3e-4,
) -> Model:
    """Fit one logistic regression for each head. `strength` is scikit-learn's C, and `tolerance` its tol."""
    matrix = _FeatureMatrix(examples, channels)
    values, weights, biases = matrix.values.astype(np.float32), [], []
    for head, classes in heads.items():
        emphases = [channel.emphasis.get(head, 1.0) for channel in channels.values()]
        emphasis = sparse.diags(np.repeat(emphases, matrix.widths), dtype=np.float32)
        own, bias = _fit_head(values @ emphasis, examples, head, classes, strength, tolerance)
        weights.append(emphasis @ own)
        biases.append(bias)
    return matrix.model(heads, np.hstack(weights), np.concatenate(biases))


def fit_corrections(model: Model, examples: Sequence[Example]) -> Model:
    """Fit small weights that, added to the model's, bring its answers toward the examples'."""
    # A feature of one text alone would only memorise it, and keep its words in the file.
    channels = {name: Channel(t.pooling, _CORRECTION_GAINS[t.pooling], min_count=2) for name, t in model.tables.items()}
    matrix = _FeatureMatrix(examples, channels)
    values = sparse.hstack([matrix.values, np.ones((len(examples), 1))], format="csr", dtype=np.float32)
    logits, start, fitted = np.array([model.logits(example.features) for example in examples]), 0, []
    for head, classes in model.heads.items():
        targets = np.zeros((len(examples), len(classes)))
        for row, example in enumerate(examples):
            # A label that is newer than the weights has no column to correct.
            for answer in (answers := [each for each in example.answers.get(head, ()) if each in classes]):
                targets[row, classes.index(answer)] = example.weight / len(answers)
        fitted.append(_correct_head(values, logits[:, start : start + len(classes)], targets))
        start += len(classes)
    weights = np.hstack(fitted)
    return matrix.model(model.heads, weights[:-1], weights[-1])


def quantised(keys: Sequence[str], weights: Matrix, pooling: Pooling, levels: int = 127) -> Table:
    """A table with one byte a weight. No byte is 0, so no row reads as missing."""
    scale = float(max(weights.max(initial=1e-9), -weights.min(initial=0))) / levels
    steps = weights / scale
    np.add(np.rint(steps, out=steps), ZERO, out=steps)
    return Table(list(keys), steps.astype(np.uint8).tobytes(), scale, pooling)


def fit_curve(outcomes: Outcomes) -> tuple[float, float]:
    """Platt scaling: the slope and offset that map a probability's log-odds to the chance of being right."""
    # Two imagined rows at each end keep the fit finite when every real row is right.
    rows = [*outcomes, (0.99, True), (0.5, True), (0.5, False), (0.01, False)]
    curve = LogisticRegression(C=100).fit([[log_odds(p)] for p, _ in rows], [right for _, right in rows])
    return round(float(curve.coef_[0, 0]), 3), round(float(curve.intercept_[0]), 3)


def fit_softmax_curve(logits: Matrix, targets: NDArray[np.intp], weights: Matrix) -> list[float]:
    """Temperature scaling: a slope for the classes, and a slope and an offset for the last, "none of these"."""

    def loss(curve: Matrix) -> float:
        scaled = curve[0] * logits
        scaled[:, -1] = curve[1] * logits[:, -1] + curve[2]
        surprise = logsumexp(scaled, axis=1) - scaled[np.arange(len(scaled)), targets]
        penalty = (curve - _USUAL_CURVE) ** 2 @ [1.0, 1.0, 0.1]
        return float((weights @ surprise + _USUAL_WEIGHT * penalty) / (weights.sum() + _USUAL_WEIGHT))

    best = minimize(loss, _USUAL_CURVE, bounds=_CURVE_BOUNDS, tol=1e-6).x if len(logits) else _USUAL_CURVE
    return [round(float(value), 3) for value in best]


def _vocabulary(examples: Sequence[Example], name: str, channel: Channel) -> Sequence[str]:
    if channel.vectors:
        return channel.vectors[0]
    counts = Counter(key for example in examples for key in set(example.features.get(name, ())))
    return sorted(key for key, count in counts.items() if count >= channel.min_count)


def _block(examples: Sequence[Example], name: str, channel: Channel, keys: Sequence[str]) -> Any:
    column = {key: n for n, key in enumerate(keys)}
    values: list[float] = []
    columns: list[int] = []
    starts = [0]
    for example in examples:
        found = sorted(column[key] for key in example.features.get(name, ()) if key in column)
        values += [channel.gain / divisor(channel.pooling, len(found)) for _ in found]
        columns += found
        starts.append(len(columns))
    pooled = sparse.csr_matrix((values, columns, starts), shape=(len(examples), len(keys)))
    pooled.sum_duplicates()
    return sparse.csr_matrix(pooled @ channel.vectors[1]) if channel.vectors else pooled


def _fit_head(
    values: Any, examples: Sequence[Example], head: str, classes: Sequence[str], strength: float, tolerance: float
) -> tuple[Matrix, Matrix]:
    rows, targets, shares = [], [], []
    for row, example in enumerate(examples):
        answers = example.answers.get(head, ())
        for rank, answer in enumerate(answers):
            rows.append(row)
            targets.append(classes.index(answer))
            shares.append(example.weight * (1 if rank else 2) / (len(answers) + 1))
    if len(set(targets)) < 2:
        raise InputError(f"to learn {head}, the rows must teach at least two of its classes")
    fitted = LogisticRegression(C=strength, max_iter=400, tol=tolerance)
    fitted.fit(values[rows], targets, sample_weight=shares)
    weights, bias = np.zeros((values.shape[1], len(classes))), np.full(len(classes), -20.0)
    # With two classes, scikit-learn keeps the second one's weights alone.
    halves = np.array([-0.5, 0.5]) if len(fitted.classes_) == 2 else 1.0
    weights[:, fitted.classes_] = fitted.coef_.T * halves
    bias[fitted.classes_] = fitted.intercept_ * halves
    return weights, bias


def _correct_head(values: Any, offsets: Matrix, targets: Matrix) -> Matrix:
    """Logistic regression that starts from given logits, which scikit-learn's cannot do."""
    mass = targets.sum(axis=1)
    taught = np.flatnonzero(mass)
    start, wanted = offsets[taught].astype(np.float32), (targets[taught] / mass[taught, None]).astype(np.float32)
    # Sums differ in their last digits with the number of threads.
    with threadpool_limits(1):
        return solve_from(start, values[taught], wanted, (_CORRECTION_STRENGTH * mass[taught]).astype(np.float32))
