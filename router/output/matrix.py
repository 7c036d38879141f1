"""The readings that the pins and an intent's row of the matrix allow, and the repair of any other."""

from functools import lru_cache

from router.cascade.decision import Frozen
from router.output.labels import Reading, ShapeName
from router.output.pins import Pins


class Correction(Frozen):
    """A label that the matrix changed.

    Attributes:
        field: "shape" or "content_mode".
        before: The value that the LLM gave.
        after: The value that the decision has.
        reason: Why it was changed, as a sentence.
    """

    field: str
    before: ShapeName | bool
    after: ShapeName | bool
    reason: str


@lru_cache(maxsize=4096)
def open_readings(pins: Pins) -> tuple[Reading, ...]:
    """The readings that the pins leave open, whatever the intent."""
    shapes = (pins.shape,) if pins.shape else pins.shapes or pins.catalog.shapes
    left = (r for r in pins.catalog.readings if r.shape in shapes and pins.content_mode in (None, r.content_mode))
    # By name, so that the catalog's order breaks no tie.
    return tuple(sorted(left, key=lambda reading: reading.shape))


@lru_cache(maxsize=4096)
def valid_readings(intent: str, pins: Pins = Pins()) -> tuple[Reading, ...]:  # noqa: B008
    """The readings open to this intent under the pins, preferred first. Never empty."""
    allowed = open_readings(pins)
    # The caller outranks the matrix.
    return allowed if pins.shape else tuple(r for r in pins.catalog.rows[intent] if r in allowed) or allowed


def repair(intent: str, reading: Reading, pins: Pins = Pins()) -> tuple[Reading, tuple[Correction, ...]]:  # noqa: B008
    """A valid reading near this one, and what changed. Pins replace their labels first and never move."""
    shape = pins.shape or reading.shape
    mode = reading.content_mode if pins.content_mode is None else pins.content_mode
    corrections = []
    if mode not in pins.catalog.shapes[shape].content_modes and pins.content_mode is None:
        reason = f"A {shape} never has content_mode {str(mode).lower()}."
        corrections.append(Correction(field="content_mode", before=mode, after=not mode, reason=reason))
        mode = not mode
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
