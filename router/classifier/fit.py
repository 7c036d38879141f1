"""Fit a `Model`. Needs the `train` extra."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from router.classifier.calibration import log_odds
from router.classifier.model import ZERO, Features, Model, Pooling, Table, divisor

Matrix = NDArray[np.floating[Any]]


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


def fit(
    examples: Sequence[Example],
    heads: Mapping[str, Sequence[str]],
    channels: Mapping[str, Channel],
    strength: float = 1.0,
    tolerance: float = 3e-4,
) -> Model:
    """One logistic regression for each head. `strength` is scikit-learn's C, and `tolerance` its tol."""
    keys = {name: vocabulary(examples, name, channel) for name, channel in channels.items()}
    blocks = [design_matrix(examples, name, channel, keys[name]) for name, channel in channels.items()]
    design = sparse.hstack(blocks, format="csr", dtype=np.float32)
    fitted = []
    for head, classes in heads.items():
        emphases = [channel.emphasis.get(head, 1.0) for channel in channels.values()]
        stress = sparse.diags(np.repeat(emphases, [block.shape[1] for block in blocks]), dtype=np.float32)
        head_weights, head_bias = _fit_head(design @ stress, examples, head, classes, strength, tolerance)
        fitted.append((stress @ head_weights, head_bias))
    weights, bias = np.hstack([w for w, _ in fitted]), np.concatenate([b for _, b in fitted])

    tables, start = {}, 0
    for (name, channel), block in zip(channels.items(), blocks, strict=True):
        own = weights[start : start + block.shape[1]] * channel.gain
        start += block.shape[1]
        folded = channel.vectors[1] @ own if channel.vectors else own
        tables[name] = quantised(keys[name], folded, channel.pooling, channel.levels)
    return Model(heads, [round(float(value), 4) for value in bias], tables)


def quantised(keys: Sequence[str], weights: Matrix, pooling: Pooling, levels: int = 127) -> Table:
    """A table with one byte a weight. No byte is 0, so no row reads as missing."""
    scale = float(np.abs(weights).max(initial=1e-9)) / levels
    return Table(list(keys), (np.rint(weights / scale) + ZERO).astype(np.uint8).tobytes(), scale, pooling)


def fit_curve(outcomes: Sequence[tuple[float, bool]]) -> tuple[float, float]:
    """Platt scaling: the slope and offset that map a probability's log-odds to the chance of being right."""
    # Two imagined rows at each end keep the fit finite when every real row is right.
    rows = [*outcomes, (0.99, True), (0.5, True), (0.5, False), (0.01, False)]
    curve = LogisticRegression(C=100).fit([[log_odds(p)] for p, _ in rows], [right for _, right in rows])
    return round(float(curve.coef_[0, 0]), 3), round(float(curve.intercept_[0]), 3)


def vocabulary(examples: Sequence[Example], name: str, channel: Channel) -> Sequence[str]:
    if channel.vectors:
        return channel.vectors[0]
    counts = Counter(key for example in examples for key in set(example.features.get(name, ())))
    return sorted(key for key, count in counts.items() if count >= channel.min_count)


def design_matrix(examples: Sequence[Example], name: str, channel: Channel, keys: Sequence[str]) -> Any:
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
    design: Any, examples: Sequence[Example], head: str, classes: Sequence[str], strength: float, tolerance: float
) -> tuple[Matrix, Matrix]:
    rows, targets, shares = [], [], []
    for row, example in enumerate(examples):
        answers = example.answers.get(head, ())
        for rank, answer in enumerate(answers):
            rows.append(row)
            targets.append(classes.index(answer))
            shares.append(example.weight * (1 if rank else 2) / (len(answers) + 1))
    fitted = LogisticRegression(C=strength, max_iter=400, tol=tolerance)
    fitted.fit(design[rows], targets, sample_weight=shares)
    weights, bias = np.zeros((design.shape[1], len(classes))), np.full(len(classes), -20.0)
    # With two classes, scikit-learn keeps the second one's weights alone.
    halves = np.array([-0.5, 0.5]) if len(fitted.classes_) == 2 else 1.0
    weights[:, fitted.classes_] = fitted.coef_.T * halves
    bias[fitted.classes_] = fitted.intercept_ * halves
    return weights, bias
