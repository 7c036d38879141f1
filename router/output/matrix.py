"""Which shapes suit which intent, and how an answer outside the table is repaired."""

from functools import lru_cache

from router.cascade.decision import Frozen
from router.output.catalog import READINGS, Intent, Reading, Shape
from router.output.pins import Pins

# For each intent, its shapes for items and its shapes for steps. The first of each is preferred.
_TABLE = {
    Intent.BUILD: ("checklist project", "project schedule"),
    Intent.LAUNCH: ("checklist calendar", "project calendar schedule"),
    Intent.CAMPAIGN: ("calendar checklist", "calendar schedule routine"),
    Intent.PIPELINE: ("checklist calendar", "project schedule routine"),
    Intent.ROADMAP: ("checklist project", "project calendar"),
    Intent.OPS: ("checklist routine schedule calendar", "routine schedule calendar curriculum"),
    Intent.EVENT: ("checklist schedule itinerary", "schedule calendar"),
    Intent.CREATE: ("checklist calendar", "project calendar routine schedule"),
    Intent.LEARN: ("checklist curriculum schedule routine", "curriculum routine schedule calendar"),
    Intent.RESEARCH: ("checklist", "comparison"),
    Intent.TRAVEL: ("itinerary checklist schedule", "itinerary schedule calendar"),
    Intent.PERSONAL: ("checklist routine schedule calendar", "routine schedule calendar"),
}
_ANY_INTENT = (Shape.PROJECT, Shape.CHECKLIST, *(shape for shape in Shape if not shape.holds_items))


class Correction(Frozen):
    """A label that the matrix changed."""

    field: str
    before: Shape | bool
    after: Shape | bool
    reason: str


@lru_cache(maxsize=4096)
def open_readings(pins: Pins) -> tuple[Reading, ...]:
    """The readings that the pins leave open, whatever the intent."""
    shapes = (pins.shape,) if pins.shape else pins.shapes or tuple(Shape)
    return tuple(r for r in READINGS if r.shape in shapes and pins.content_mode in (None, r.content_mode))


@lru_cache(maxsize=4096)
def valid_readings(intent: Intent, pins: Pins = Pins()) -> tuple[Reading, ...]:  # noqa: B008
    """The readings open to this intent under the pins, preferred first. Never empty."""
    items, steps = _TABLE[intent]
    table = dict.fromkeys(
        [
            *(Reading(Shape(name), True) for name in items.split()),
            *(Reading(Shape(name), False) for name in (*steps.split(), *_ANY_INTENT)),
        ]
    )
    allowed = open_readings(pins)
    # The caller outranks the table.
    return allowed if pins.shape else tuple(r for r in table if r in allowed) or allowed


def repair(intent: Intent, reading: Reading, pins: Pins = Pins()) -> tuple[Reading, tuple[Correction, ...]]:  # noqa: B008
    """A valid reading near this one, and what changed. Pins replace their labels first and never move."""
    shape = pins.shape or reading.shape
    mode = reading.content_mode if pins.content_mode is None else pins.content_mode
    corrections = []
    if mode and not shape.holds_items and not pins.content_mode:
        reason = f"A {shape} never has content_mode true."
        corrections.append(Correction(field="content_mode", before=True, after=False, reason=reason))
        mode = False
    valid = valid_readings(intent, pins)
    fixed = min(valid, key=lambda other: (other.content_mode != mode, other.shape != shape))
    if pins.shapes and shape not in pins.shapes:
        reason = f"The engine cannot render the shape {shape}."
    else:
        reason = f"The shape {shape} with {'items' if mode else 'steps'} does not suit the intent {intent}."
    for field, before, after in zip(Reading._fields, (shape, mode), fixed, strict=True):
        if before != after:
            corrections.append(Correction(field=field, before=before, after=after, reason=reason))
    return fixed, tuple(corrections)
