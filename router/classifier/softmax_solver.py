"""Softmax regression for far fewer rows than features, as a taxonomy has. Needs the `train` extra.

scikit-learn solves for one weight a feature and class. This solves for one a row and class, by
conjugate gradients, which finds the same weights several times sooner and in far less memory.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

STEPS = 12
"""How many times one solution reports its progress."""

_ROUNDS_A_STEP = 5
_TOLERANCE = 3e-3
# A product has a number for each feature and class, so it is taken for this many classes at a time.
_CLASSES_AT_ONCE = 64


def solve(
    matrix: Any,
    targets: NDArray[np.intp],
    classes: int,
    weights: Floats,
    strength: float,
    on_step: Callable[[], object] = lambda: None,
) -> Floats:
    """The weights of each column for each class, with no intercept. `strength` is scikit-learn's C."""
    wanted = np.zeros((len(targets), classes), np.float32)
    wanted[np.arange(len(targets)), targets] = 1
    return solve_from(np.zeros_like(wanted), matrix, wanted, strength * weights, on_step)


def solve_from(
    start: Floats, matrix: Any, wanted: Floats, costs: Floats, on_step: Callable[[], object] = lambda: None
) -> Floats:
    """The weights whose logits, added to `start`, bring each row's chances toward those `wanted`, at its cost."""
    cost, logits = costs[:, None], start.copy()
    shares, heading, effect, previous = (np.zeros_like(wanted) for _ in range(4))
    first = last = 0.0
    for number in range(STEPS * _ROUNDS_A_STEP):
        if number % _ROUNDS_A_STEP == 0:
            on_step()
        odds = softmax(logits)
        gradient = cost * (odds - wanted) + shares
        pushed = _push(matrix, gradient)
        size = float(np.vdot(gradient, pushed))
        first = first or size
        if size <= first * _TOLERANCE**2:
            break
        carried = max(0.0, (size - float(np.vdot(previous, pushed))) / last) if last else 0.0
        heading, effect = carried * heading - gradient, carried * effect - pushed
        lean, length = float(np.vdot(shares, effect)), float(np.vdot(heading, effect))
        step = _step(logits, odds, effect, wanted, cost, lean, length)
        shares += step * heading
        logits += step * effect
        previous, last = gradient, size
    for _ in range(number // _ROUNDS_A_STEP + 1, STEPS):
        on_step()
    return np.asarray(matrix.T @ shares, np.float32)


def _push(matrix: Any, gradient: Floats) -> Floats:
    # A dense matrix has few columns.
    width = gradient.shape[1] if isinstance(matrix, np.ndarray) else _CLASSES_AT_ONCE
    blocks = (gradient[:, start : start + width] for start in range(0, gradient.shape[1], width))
    return np.hstack([matrix @ (matrix.T @ block) for block in blocks])


def softmax(logits: Floats) -> Floats:
    # The floor keeps the odds out of the denormal range, where arithmetic is very slow.
    odds = logits - logits.max(axis=1, keepdims=True)
    np.exp(np.maximum(odds, -40, out=odds), out=odds)
    odds /= odds.sum(axis=1, keepdims=True)
    return np.asarray(odds)


def _step(
    logits: Floats, odds: Floats, effect: Floats, wanted: Floats, cost: Floats, lean: float, length: float
) -> float:
    """How far to go along a line: Newton's method, kept inside the bracket that it has found."""
    step, low, high, start = 0.0, 0.0, np.inf, 0.0
    weighted = cost * effect
    for _ in range(12):
        odds = softmax(logits + step * effect) if step else odds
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
