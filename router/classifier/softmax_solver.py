"""Softmax regression for far fewer rows than features, as a taxonomy has. Needs the `train` extra.

scikit-learn solves for one weight a feature and class. This solves for one a row and class, by
conjugate gradients, which finds the same weights several times sooner and in far less memory.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

_MOST_ROUNDS = 60
_TOLERANCE = 3e-3


def solve(matrix: Any, targets: NDArray[np.intp], classes: int, weights: Floats, strength: float) -> Floats:
    """The weights of each column for each class, with no intercept. `strength` is scikit-learn's C."""
    cost = (strength * weights)[:, None]
    wanted = np.eye(classes, dtype=np.float32)[targets]
    shares, logits, heading, effect, previous = (np.zeros_like(wanted) for _ in range(5))
    first = last = 0.0
    for _ in range(_MOST_ROUNDS):
        gradient = cost * (softmax(logits) - wanted) + shares
        pushed = matrix @ (matrix.T @ gradient)
        size = float(np.vdot(gradient, pushed))
        first = first or size
        if size <= first * _TOLERANCE**2:
            break
        carried = max(0.0, (size - float(np.vdot(previous, pushed))) / last) if last else 0.0
        heading, effect = carried * heading - gradient, carried * effect - pushed
        step = _step(logits, effect, wanted, cost, float(np.vdot(shares, effect)), float(np.vdot(heading, effect)))
        shares += step * heading
        logits += step * effect
        previous, last = gradient, size
    return np.asarray(matrix.T @ shares, np.float32)


def softmax(logits: Floats) -> Floats:
    # The floor keeps the odds out of the denormal range, where arithmetic is very slow.
    odds = np.exp(np.maximum(logits - logits.max(axis=1, keepdims=True), -40))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def _step(logits: Floats, effect: Floats, wanted: Floats, cost: Floats, lean: float, length: float) -> float:
    """How far to go along a line: Newton's method, kept inside the bracket that it has found."""
    step, low, high, start = 0.0, 0.0, np.inf, 0.0
    weighted = cost * effect
    for _ in range(12):
        odds = softmax(logits + step * effect)
        slope = float(np.vdot(odds - wanted, weighted)) + lean + step * length
        start = start or slope
        if start >= 0 or abs(slope) <= 0.05 * -start:
            break
        low, high = (step, high) if slope < 0 else (low, step)
        moved = odds * effect
        bend = float(np.vdot(moved, weighted)) - float((cost[:, 0] * moved.sum(axis=1) ** 2).sum())
        step -= slope / (max(bend, 0.0) + max(length, 1e-12))
        if not low < step < high:
            step = (low + high) / 2
    return step
