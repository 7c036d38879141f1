"""What the caller can fix about an output: its labels, or an entry of the "Output as" selector."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from router.cascade.label_set import one_of
from router.errors import InputError
from router.output.catalog import CATALOG, Catalog
from router.output.label_set import label_set_for
from router.output.labels import Complexity


class Pins(NamedTuple):
    """The labels that the caller fixed, the shapes that its engine can render, and the catalog that they are from."""

    intent: str | None = None
    shape: str | None = None
    content_mode: bool | None = None
    complexity: Complexity | None = None
    shapes: tuple[str, ...] | None = None
    catalog: Catalog = CATALOG

    def names(self) -> tuple[str, ...]:
        return tuple([name for index, name in enumerate(PINNABLE) if self[index] is not None])

    def contradiction(self) -> str | None:
        if self.shape and self.shapes and self.shape not in self.shapes:
            return f"shape {str(self.shape)!r} is not among shapes ({', '.join(self.shapes)})"
        possible = [self.shape] if self.shape else self.shapes or self.catalog.shapes
        mode, records = self.content_mode, self.catalog.shapes
        if mode is not None and not any(mode in records[shape].content_modes for shape in possible):
            wanted, forced = ("true", "false") if mode else ("false", "true")
            return f"content_mode cannot be {wanted}: it is always {forced} for {', '.join(possible)}"
        return None


PINNABLE = Pins._fields[:-1]
PIN_ARGUMENTS = frozenset({*PINNABLE, "output_as"})


def parse_pins(arguments: Mapping[str, object], catalog: Catalog) -> Pins:
    """Check the pins among a call's arguments, alone and against each other."""
    output_as, shapes = arguments.get("output_as"), arguments.get("shapes")
    labels = label_set_for(catalog)
    pins = {label: labels.parse(label, arguments[label]) for label in labels.labels if arguments.get(label) is not None}
    if output_as is not None:
        selected = catalog.selector[one_of("output_as", output_as, catalog.selector)]
        for field, value in zip(("shape", "content_mode"), selected, strict=True):
            if value is not None and pins.setdefault(field, value) != value:
                raise InputError(f"output_as={output_as!r} means {field}={value}, but {field} is {pins[field]}")
    if shapes is not None:
        if isinstance(shapes, str) or not isinstance(shapes, Iterable):
            raise InputError(f"shapes must be a list of shapes, not {type(shapes).__name__}")
        given = {one_of("shape", shape, catalog.shapes) for shape in shapes}
        if not given:
            raise InputError(f"shapes is empty; list some of: {', '.join(catalog.shapes)}")
        pins["shapes"] = tuple(shape for shape in catalog.shapes if shape in given)
    parsed = Pins(**pins, catalog=catalog)
    if reason := parsed.contradiction():
        raise InputError(reason)
    return parsed
