"""The decision about an output."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any, Literal, Self

from pydantic import Field, ValidationError, model_validator

from router.cascade.decision import Frozen, Probability, Source
from router.cascade.label_set import one_of, shown
from router.cascade.proposal import Labels, Option, Proposable
from router.errors import InputError
from router.output.catalog import Catalog, own_shape
from router.output.complexity import refitted, stated_complexities
from router.output.label_set import OUTPUT
from router.output.labels import (
    INTENTS,
    SHAPES,
    Complexity,
    IntentName,
    OwnName,
    Reading,
    Scheduler,
    Shape,
    ShapeName,
    ShapeRecord,
    shape_named,
)
from router.output.matrix import Correction, valid_readings
from router.output.pins import PINNABLE, Pins
from router.output.wording import description, label, promise, read_slots

MAX_ALTERNATIVES = 3
# An alternative with a smaller chance than this is more of a distraction than a choice.
_PLAUSIBLE = 0.03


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

    shape: ShapeName
    content_mode: bool
    confidence: Probability


class ShapeDefinition(Frozen):
    """What an engine's own catalog says of a shape.

    Attributes:
        label: Its name for people.
        description: What such a result is.
        groups: What its entries are grouped by.
        scheduler: How to place its entries in time.
        content_mode: The mode that it forces, or None for either.
    """

    label: str
    description: str
    groups: str
    scheduler: Scheduler
    content_mode: bool | None


@lru_cache(maxsize=32)
def definitions(catalog: Catalog) -> dict[str, ShapeDefinition] | None:
    """What a decision must carry for any shape to be confirmed where its catalog is unknown."""
    if catalog.is_default:
        return None
    return {str(shape): ShapeDefinition(**record._asdict()) for shape, record in catalog.shapes.items()}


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
        shapes: The shapes that the caller narrowed it to. Otherwise it is None, and is left out of the JSON.
        definitions: Under a catalog of your own, what it says of each shape. Otherwise the same holds.
    """

    intent: IntentName
    shape: ShapeName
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
    shapes: tuple[ShapeName, ...] | None = Field(None, exclude_if=lambda value: value is None)
    definitions: dict[OwnName, ShapeDefinition] | None = Field(None, exclude_if=lambda value: value is None)

    @model_validator(mode="after")
    def _has_known_labels(self) -> Self:
        shapes = SHAPES if self.definitions is None else self.definitions
        if self.shape not in shapes:
            raise _not_among(shapes, self.shape, "shape")
        for index, other in enumerate(self.alternatives):
            if other.shape not in shapes:
                raise _not_among(shapes, other.shape, "alternatives", index, "shape")
        for index, shape in enumerate(self.shapes or ()):
            if shape not in shapes:
                raise _not_among(shapes, shape, "shapes", index)
        if self.definitions is None and self.intent not in INTENTS:
            raise _not_among(INTENTS, self.intent, "intent")
        return self

    def _record(self, shape: str) -> ShapeRecord:
        if self.definitions is None:
            return SHAPES[shape]
        fields = dict(self.definitions[shape])
        return (SHAPES.get(shape) or own_shape(shape, fields)).amended(fields)

    def _readings(self) -> list[Reading]:
        return [Reading(self.shape, self.content_mode), *(Reading(a.shape, a.content_mode) for a in self.alternatives)]

    def _heading(self) -> Labels:
        return {"title": self.title, "intent": self.intent}

    def _options(self) -> list[Option]:
        slots, own = read_slots(self.request), self._record(self.shape)
        wording = {"shape_label": own.label, "content_mode_label": promise(slots, own, self.content_mode)}
        options = [Option(self._readings()[0]._asdict(), wording)]
        for other in self.alternatives[:MAX_ALTERNATIVES]:
            record, mode = self._record(other.shape), other.content_mode
            wording = {"label": label(slots, record, mode), "description": description(record, mode)}
            # A question needs two answers. Pieces that may be listed or planned may as well be dated.
            dated = self.ambiguous and (other.shape, mode) == (Shape.CALENDAR, True)
            plausible = len(options) == 1 or dated or other.confidence >= _PLAUSIBLE
            options.append(Option(Reading(other.shape, mode)._asdict(), wording, plausible))
        return options

    def _picked(self, shape: object, content_mode: object) -> Labels:
        name = shape_named(one_of("shape", shape, self._shapes()))
        if not isinstance(content_mode, bool | None):
            raise InputError(f"content_mode must be true or false, not {shown(content_mode)}")
        if "shape" in self.pinned and name != self.shape:
            raise InputError(f"the shape is pinned to {self.shape}")
        record, pinned = self._record(name), "content_mode" in self.pinned
        usual = self.content_mode if name == self.shape else record.usually_items is not False
        modes = [
            m for m in record.content_modes if content_mode in (None, m) and (m == self.content_mode or not pinned)
        ]
        if not modes:
            limit = f"content_mode is pinned to {str(self.content_mode).lower()}"
            raise InputError(limit if pinned else f"the shape {name} cannot have that content_mode")
        return Reading(name, usual if usual in modes else modes[0])._asdict()

    def _shapes(self) -> Iterable[str]:
        if "shapes" not in self.pinned:
            return self.definitions or SHAPES
        # An earlier release did not note which shapes the caller left.
        return self.shapes or dict.fromkeys(reading.shape for reading in self._readings())

    def _chosen(self, labels: Labels) -> dict[str, Any]:
        chosen, readings = Reading(**labels), self._readings()
        record, others = self._record(chosen.shape), [r for r in readings if r != chosen][:MAX_ALTERNATIVES]
        changes = {
            **labels,
            "scheduler": record.scheduler,
            "groups": record.groups,
            "scores": self.scores | dict.fromkeys(labels, 1.0),
            "alternatives": tuple(OutputAlternative(**other._asdict(), confidence=0.0) for other in others),
        }
        if chosen != readings[0]:
            changes |= {"corrections": (), "in_scope": True}
        if chosen.shape != self.shape and "complexity" not in self.pinned:
            stated = stated_complexities(chosen, record, self.item_count, self.time_horizon_days)
            changes["complexity"] = refitted(self.complexity, stated, record)
        return changes

    def _contradiction(self) -> str | None:
        readings = self._readings()
        if not set(self.pinned) <= set(PINNABLE):
            return f"only these can be pinned: {', '.join(PINNABLE)}"
        if len(set(readings)) < len(readings):
            return "it offers one reading twice"
        if self.definitions is not None or self.source is Source.USER:
            # The matrix stays with the catalog, and the person outranks it, so only the modes can be checked.
            wrong = [shape for shape, mode in readings if mode not in self._record(shape).content_modes]
            return f"the shape {wrong[0]} cannot have that content_mode" if wrong else None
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


def _not_among(labels: Iterable[str], value: str, *place: str | int) -> ValidationError:
    """The error that an enum of these labels would give at this place."""
    context = {"expected": ", ".join(f"'{label}'" for label in labels)}
    return ValidationError.from_exception_data(
        "Output", [{"type": "enum", "loc": place, "input": value, "ctx": context}]
    )
