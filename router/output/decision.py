"""The decision about an output."""

from typing import Literal

from router.cascade.decision import Decision, Frozen, Probability
from router.output.labels import Complexity, Intent, Scheduler, Shape
from router.output.matrix import Correction


class CustomProperty(Frozen):
    """An extra field that the prompt asks each entry to have."""

    name: str
    type: Literal["text", "number", "money", "date", "choice"]


class OutputAlternative(Frozen):
    shape: Shape
    content_mode: bool
    confidence: Probability


class Output(Decision):
    """What a generation engine should produce for a prompt."""

    intent: Intent
    shape: Shape
    content_mode: bool
    complexity: Complexity
    time_horizon_days: int | None
    item_count: int | None
    custom_properties: tuple[CustomProperty, ...]
    title: str
    request: str
    """The sentence that asks, as typed and cut to 240 characters. Proposals are worded from it."""
    scheduler: Scheduler
    groups: str
    corrections: tuple[Correction, ...] = ()
    alternatives: tuple[OutputAlternative, ...] = ()
    pinned: tuple[str, ...] = ()
    """The labels that the caller or the caller's rules fixed, and "shapes" if those were narrowed."""

    def _main_answer(self) -> object:
        return self.shape, self.content_mode
