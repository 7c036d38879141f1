"""What the caller can fix about an output: its labels, or an entry of the "Output as" selector."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from router.cascade.decision import Frozen
from router.cascade.label_set import one_of
from router.errors import InputError
from router.output.catalog import CATALOG, Complexity, Intent, Shape
from router.output.label_set import OUTPUT


class Preset(Frozen):
    """An entry of an "Output as" selector.

    Attributes:
        value: What to pass as `output_as`.
        label: What to show the person.
        shape: The shape that it pins, or None.
        content_mode: The content mode that it pins, or None.
    """

    value: str
    label: str
    shape: Shape | None
    content_mode: bool | None


def _presets() -> Iterator[Preset]:
    # Unvalidated, so that importing the package builds no validator.
    preset = Preset.model_construct
    yield preset(value="auto", label="Auto", shape=None, content_mode=None)
    for own, shape in sorted((record.preset, shape) for shape, record in CATALOG.shapes.items() if record.preset):
        yield preset(value=own.value, label=own.label, shape=shape, content_mode=own.content_mode)
    for shape, record in CATALOG.shapes.items():
        if not record.preset:
            yield preset(value=shape.value, label=record.label, shape=shape, content_mode=None)


PRESETS = tuple(_presets())
SELECTOR = {preset.value: (preset.shape, preset.content_mode) for preset in PRESETS}
"""What each value of `output_as` pins. A shape's name pins the shape alone, unless a preset has that value."""
SELECTOR |= {shape.value: (shape, None) for shape in sorted(CATALOG.shapes) if shape not in SELECTOR}


class Pins(NamedTuple):
    """The labels that the caller fixed, and the shapes that its engine can render."""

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
        mode = self.content_mode
        if mode is not None and possible and not any(mode in CATALOG.shapes[shape].content_modes for shape in possible):
            wanted, forced = ("true", "false") if mode else ("false", "true")
            return f"content_mode cannot be {wanted}: it is always {forced} for {', '.join(possible)}"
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
