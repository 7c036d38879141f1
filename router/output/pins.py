"""What the caller fixed about an output."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from router.cascade.label_set import one_of
from router.errors import InputError
from router.output.catalog import Complexity, Intent, Shape
from router.output.label_set import OUTPUT
from router.output.presets import PRESETS

SELECTOR: dict[str, tuple[Shape | None, bool | None]] = {
    **{preset.value: (preset.shape, preset.content_mode) for preset in PRESETS},
    "checklist": (Shape.CHECKLIST, None),
    "project": (Shape.PROJECT, None),
}


class Pins(NamedTuple):
    intent: Intent | None = None
    shape: Shape | None = None
    content_mode: bool | None = None
    complexity: Complexity | None = None
    shapes: tuple[Shape, ...] | None = None

    def names(self) -> tuple[str, ...]:
        return tuple(name for name, value in zip(self._fields, self, strict=True) if value is not None)

    def contradiction(self) -> str | None:
        if self.shape and self.shapes and self.shape not in self.shapes:
            return f"shape {self.shape.value!r} is not among shapes ({', '.join(self.shapes)})"
        possible = [self.shape] if self.shape else self.shapes
        if self.content_mode and possible and not any(shape.holds_items for shape in possible):
            return f"content_mode cannot be true: it is always false for {', '.join(possible)}"
        return None


PIN_ARGUMENTS = frozenset({*Pins._fields, "output_as"})


def parse_pins(arguments: Mapping[str, object]) -> Pins:
    """Check the pins among a call's arguments, alone and against each other."""
    output_as, shapes = arguments.get("output_as"), arguments.get("shapes")
    pins = {label: OUTPUT.parse(label, arguments[label]) for label in OUTPUT.labels if arguments.get(label) is not None}
    if output_as is not None:
        selected = SELECTOR[one_of("output_as", output_as, SELECTOR)]
        for field, value in zip(("shape", "content_mode"), selected, strict=True):
            if value is not None and pins.setdefault(field, value) != value:
                raise InputError(f"output_as={output_as!r} means {field}={value}, but {field} is {pins[field]}")
    if shapes is not None:
        if isinstance(shapes, str) or not isinstance(shapes, Iterable):
            raise InputError(f"shapes must be a list of shapes, not {type(shapes).__name__}")
        given = {one_of("shape", shape, Shape) for shape in shapes}
        if not given:
            raise InputError(f"shapes is empty; list some of: {', '.join(Shape)}")
        pins["shapes"] = tuple(shape for shape in Shape if shape in given)
    parsed = Pins(**pins)
    if reason := parsed.contradiction():
        raise InputError(reason)
    return parsed
