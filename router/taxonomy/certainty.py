"""Turn logits into chances, and say how high a chance must be to pass the gate."""

from collections.abc import Sequence
from dataclasses import dataclass

from router.classifier.model import softmax


@dataclass(frozen=True)
class Certainty:
    slope: float
    outside_slope: float
    outside_offset: float
    ceiling: float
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

    def confidence(self, chance: float) -> float:
        return round(chance * self.ceiling, 4)
