"""Turn logits into chances, and say how high a chance must be to pass the gate."""

from collections.abc import Sequence
from dataclasses import dataclass

from router.cascade.decision import Probability
from router.classifier.model import softmax

# An unsure label is of more use than None, and the gate doubts both. So None needs these odds over the best label,
_OUTSIDE_ODDS = 2.0
# unless that label's logit is no more than chance overlap gives.
_FAINT = 1.0


@dataclass(frozen=True)
class Certainty:
    slope: float
    outside_slope: float
    outside_offset: float
    ceiling: Probability
    """The most that this many examples can show."""
    threshold: float | None = None
    """None if no threshold gives the wanted precision."""
    outside_threshold: float | None = None
    """The same for the answer None, which only the caller's out-of-scope examples can measure."""

    def chances(self, logits: Sequence[float]) -> list[float]:
        """For the labels in play and, last, for out of scope."""
        slope = self.slope
        scaled = [slope * logit for logit in logits]
        scaled[-1] = self.outside_slope * logits[-1] + self.outside_offset
        return softmax(scaled)

    def answer(self, logits: Sequence[float], chances: Sequence[float]) -> tuple[int, float, float]:
        """The place of the answer, its confidence, and that of its strongest rival."""
        best = chances.index(max(chances[:-1]))
        if chances[-1] > chances[best] * (1 if logits[best] < _FAINT else _OUTSIDE_ODDS):
            best = len(chances) - 1
        return best, self.confidence(chances[best]), self.confidence(max([*chances[:best], *chances[best + 1 :]]))

    def confidence(self, chance: float) -> float:
        return round(chance * self.ceiling, 4)
