"""Turn a model's probability into the chance of being right on real text."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import exp, log, sqrt
from typing import TypedDict

from router.classifier.model import Heads, Model

_EDGE = 1e-6


def log_odds(probability: float) -> float:
    probability = min(max(probability, _EDGE), 1 - _EDGE)
    return log(probability / (1 - probability))


class RealHits(TypedDict):
    """How often a decisive rule was right on real text, and a hash of the pattern that it had then."""

    right: int
    total: int
    pattern: str


@dataclass(frozen=True)
class Calibration:
    curves: Mapping[str, Sequence[float]]
    """For each kind of confidence, a slope and an offset on the model's log-odds."""
    precision: Mapping[str, float]
    """Each decisive rule's measured precision. A rule that is not here settles nothing."""
    real_hits: Mapping[str, RealHits] = field(default_factory=dict)
    """What training needs to work out `precision` again without the real text."""

    def chance(self, curve: str, probability: float) -> float:
        """The chance of being right when the model gives this probability."""
        slope, offset = self.curves.get(curve, (1.0, 0.0))
        return round(1 / (1 + exp(-slope * log_odds(probability) - offset)), 4)


@dataclass(frozen=True)
class Classifier:
    """A model and the calibration that was fitted for it."""

    model: Model
    calibration: Calibration
    encoder: Callable[[str, str], Heads] | None = None
    """In the encoder tier, its probabilities for a message and its context. They are pooled with the model's."""


@dataclass(frozen=True)
class LearnedWeights:
    """Corrections to one label set's shipped weights, and the lowest gate at which they were precise enough."""

    corrections: Model
    threshold: float

    def over(self, shipped: Classifier, own_classes: Mapping[str, Sequence[str]]) -> Classifier:
        """The corrected classifier, which gains those of the caller's own classes that were learnt."""
        known = self.corrections.heads
        learnt = {head: [name for name in own if name in known.get(head, ())] for head, own in own_classes.items()}
        return replace(shipped, model=shipped.model.with_classes(learnt).corrected(self.corrections))


def share_out(confidence: float, others: Sequence[float]) -> list[float]:
    """Give the other answers what the main one leaves, in their own proportions, and none more than it."""
    total = sum(others) or 1.0
    return [round(min((1 - confidence) * other / total, confidence), 4) for other in others]


def lower_bound(right: float, total: float, z: float = 1.645) -> float:
    """Wilson's lower bound on a precision; by default one-sided, at 95%."""
    if not total:
        return 0.0
    share, spread = right / total, z * z / total
    return (share + spread / 2 - sqrt(spread * (share * (1 - share) + spread / 4))) / (1 + spread)


def threshold_for(
    outcomes: Sequence[tuple[float, bool]], precision: float, z: float = 1.645, weights: Sequence[float] = ()
) -> float | None:
    """The lowest threshold at which the lower bound on precision reaches `precision`, if there is one.

    `outcomes` holds each row's confidence and whether it was right, and `weights` how many rows each
    stands for. `z=0` uses the point estimate.
    """
    ranked = sorted(zip(outcomes, weights or [1.0] * len(outcomes), strict=True), reverse=True)
    right = total = squares = 0.0
    best = None
    for count, ((confidence, correct), weight) in enumerate(ranked, 1):
        right, total, squares = right + weight * correct, total + weight, squares + weight * weight
        # Unequal weights tell less than as many equal ones: this is Kish's effective sample size.
        worth = total / squares
        ends_a_tie = count == len(ranked) or ranked[count][0][0] < confidence
        if ends_a_tie and lower_bound(right * worth, total * worth, z) >= precision:
            best = confidence
    return best
