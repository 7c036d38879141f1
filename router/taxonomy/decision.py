"""The decision among a taxonomy's labels."""

from typing import Any

from router.cascade.decision import Frozen, Probability
from router.cascade.label_set import LabelSet
from router.cascade.proposal import Labels, Option, Proposable

CHOICE = LabelSet("choice", "choose", {"label": (None,)}, main=("label",), precision=0.95)
"""Each taxonomy puts in its own labels and precision."""

_LABELS_ON_OFFER = 3


class ChoiceAlternative(Frozen):
    """Another label that the message may have.

    Attributes:
        label: Its name.
        description: The taxonomy's description of it, if there is one.
        confidence: The chance that it is right.
    """

    label: str
    description: str | None = None
    confidence: Probability


class Choice(Proposable, label_set=CHOICE):
    """The result of `choose`. It also has the fields of every `Decision`.

    Attributes:
        label: One of the taxonomy's labels, or None if the text is out of scope.
        description: The taxonomy's description of that label, if there is one.
        alternatives: Up to four other labels, likeliest first. When `label` is None, the best label leads them.
    """

    label: str | None
    description: str | None = None
    alternatives: tuple[ChoiceAlternative, ...] = ()

    def _readings(self) -> dict[str | None, str | None]:
        """Each label with its description, best first."""
        return {self.label: self.description} | {other.label: other.description for other in self.alternatives}

    def _options(self) -> list[Option]:
        readings = self._readings()
        named = [label for label in readings if label is not None][:_LABELS_ON_OFFER]
        options = [Option({"label": n}, {"title": _title(n), "description": readings[n] or ""}) for n in named]
        outside = Option({"label": None}, {"title": "Something else", "description": "None of these fits."})
        return [outside, *options] if self.label is None else [*options, outside]

    def _chosen(self, labels: Labels) -> dict[str, Any]:
        readings = self._readings()
        return {
            **labels,
            "description": readings.get(labels["label"]),
            "scores": {"label": 1.0},
            "alternatives": tuple(
                ChoiceAlternative(label=other, description=description, confidence=0.0)
                for other, description in readings.items()
                if other not in (None, labels["label"])
            ),
        }

    def _contradiction(self) -> str | None:
        return "it offers one label twice" if len(self._readings()) <= len(self.alternatives) else None


def _title(label: str) -> str:
    words = " ".join(label.replace("_", " ").split()) or label
    return words[0].upper() + words[1:]
