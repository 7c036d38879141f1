"""The decision about an output."""

from typing import Any, Literal

from router.cascade.decision import Frozen, Probability
from router.cascade.proposal import Labels, Option, Proposable
from router.output.catalog import Complexity, Intent, Reading, Scheduler, Shape
from router.output.label_set import OUTPUT
from router.output.matrix import Correction, valid_readings
from router.output.pins import Pins
from router.output.wording import description, label, promise, read_slots

MAX_ALTERNATIVES = 3


class CustomProperty(Frozen):
    """An extra field that the prompt asks each entry to have.

    Attributes:
        name: The field's name, in lower case.
        type: The kind of value that it holds.
    """

    name: str
    type: Literal["text", "number", "money", "date", "choice"]


class OutputAlternative(Frozen):
    """Another valid reading of the prompt.

    Attributes:
        shape: Its shape.
        content_mode: Its content mode.
        confidence: The chance that it is the right one.
    """

    shape: Shape
    content_mode: bool
    confidence: Probability


class Output(Proposable, label_set=OUTPUT):
    """What a generation engine should produce for a prompt.

    Attributes:
        intent: The domain.
        shape: The structure of the result.
        content_mode: True if the entries are the things that were asked for, and false if they are steps to take.
        complexity: The scale of the result.
        time_horizon_days: The span that the result is to cover, if the prompt states one.
        item_count: The number of entries, if the prompt states one.
        custom_properties: The extra fields that each entry should have.
        title: A short name for the result, in the prompt's own words.
        request: The sentence that asks, as typed and cut to 240 characters. Proposals are worded from it.
        scheduler: How to place the shape's entries in time.
        groups: What the shape's entries are grouped by.
        corrections: What the matrix changed in the LLM's answer.
        alternatives: Up to three other valid readings, best first.
        pinned: The labels that the caller or the caller's rules fixed, and "shapes" if those were narrowed.
        in_scope: False if the message surely asks for nothing that a shape can hold. The labels are then a guess.
        revises: The message changes the previous request, and keeps its title and all else that it does not change.
    """

    intent: Intent
    shape: Shape
    content_mode: bool
    complexity: Complexity
    time_horizon_days: int | None
    item_count: int | None
    custom_properties: tuple[CustomProperty, ...]
    title: str
    request: str
    scheduler: Scheduler
    groups: str
    corrections: tuple[Correction, ...] = ()
    alternatives: tuple[OutputAlternative, ...] = ()
    pinned: tuple[str, ...] = ()
    in_scope: bool = True
    revises: bool = False

    def _readings(self) -> list[Reading]:
        return [Reading(self.shape, self.content_mode), *(Reading(a.shape, a.content_mode) for a in self.alternatives)]

    def _heading(self) -> Labels:
        return {"title": self.title, "intent": self.intent}

    def _options(self) -> list[Option]:
        slots = read_slots(self.request, self.title)
        own, *others = self._readings()[: 1 + MAX_ALTERNATIVES]
        return [
            Option(own._asdict(), {"shape_label": own.shape.label, "content_mode_label": promise(slots, own)}),
            *(Option(r._asdict(), {"label": label(slots, r), "description": description(r)}) for r in others),
        ]

    def _chosen(self, labels: Labels) -> dict[str, Any]:
        chosen, readings = Reading(**labels), self._readings()
        return {
            **labels,
            "scheduler": chosen.shape.scheduler,
            "groups": chosen.shape.groups,
            "corrections": self.corrections if chosen == readings[0] else (),
            "scores": self.scores | dict.fromkeys(labels, 1.0),
            "alternatives": tuple(OutputAlternative(**r._asdict(), confidence=0.0) for r in readings if r != chosen),
        }

    def _contradiction(self) -> str | None:
        readings = self._readings()
        if not set(self.pinned) <= set(Pins._fields):
            return f"only these can be pinned: {', '.join(Pins._fields)}"
        if len(set(readings)) < len(readings):
            return "it offers one reading twice"
        pins = Pins(
            shape=self.shape if "shape" in self.pinned else None,
            content_mode=self.content_mode if "content_mode" in self.pinned else None,
            shapes=tuple(reading.shape for reading in readings) if "shapes" in self.pinned else None,
        )
        for shape, mode in readings:
            if (shape, mode) not in valid_readings(self.intent, pins):
                limit = f"the intent {self.intent}{' and these pins' if self.pinned else ''}"
                return f"the shape {shape} with {'items' if mode else 'steps'} does not suit {limit}"
        return None
