"""The shapes, intents and matrix of one engine: the built-in records, with its own changes."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from os import PathLike
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

from router.cascade.decision import Frozen
from router.cascade.label_set import shown
from router.errors import ConfigError
from router.output.labels import (
    COMMON_STEPS,
    INTENTS,
    SHAPES,
    Complexity,
    IntentRecord,
    Reading,
    Scheduler,
    Shape,
    ShapeName,
    ShapeRecord,
    shape_named,
)
from router.text.word_lists import Words

if TYPE_CHECKING:
    from router.output.recognise import Recogniser

CatalogSource = Mapping[str, Any] | str | PathLike[str]
Changes = Mapping[str, Any]
"""One section of a catalog's definition, after `catalog_file` has checked its form."""

SHAPE_FIELDS = ("description", "label", "groups", "scheduler", "content_mode", "names", "examples")
INTENT_FIELDS = ("description", "label", "default_shape", "names", "examples")
_CELLS = {"items": True, "steps": False}
_AUTO = "auto"
_FIELD_TYPES: dict[str, Callable[[Any], Any]] = {
    "names": lambda names: Words(frozenset(names)),
    "examples": tuple,
    "scheduler": Scheduler,
    "default_shape": shape_named,
}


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
    shape: ShapeName | None
    content_mode: bool | None


class Catalog:
    """The shapes and intents of an engine, and the matrix of which suit which. A bad one raises `ConfigError`.

    Args:
        source: A dict, or the path of a YAML file, with any of `shapes`, `intents` and `matrix`. It extends the
            built-in catalog.

    Attributes:
        shapes: Each shape's record by its name, with the fields that a file gives it.
        intents: The same for each intent.
        presets: The entries of an "Output as" selector.
    """

    def __init__(self, source: CatalogSource) -> None:
        self.definition: Mapping[str, Changes] = {}
        """What the user gave, as JSON values. It names fixtures, so its form must never change."""
        try:
            if source != {}:
                from router.output.catalog_file import read_definition

                self.definition = read_definition(source)
            self._build(*(self.definition.get(section, {}) for section in ("shapes", "intents", "matrix")))
        except ConfigError as error:
            raise ConfigError(f"catalog{f' {source}' if isinstance(source, str | PathLike) else ''}: {error}") from None

    def _build(self, shapes: Changes, intents: Changes, matrix: Changes) -> None:
        self.shapes: Mapping[str, ShapeRecord] = MappingProxyType(_shapes(shapes))
        self.readings = _readings(self.shapes)
        self.class_names = {reading: reading.class_name for reading in self.readings}
        records = _with_cells(_intents(intents), matrix, self.shapes)
        placed = {shape for row in matrix.values() for cell in row.values() for shape in cell}
        # A reading that is new, and that no cell has placed, suits every intent.
        unplaced = sorted(r for r in set(self.readings) - set(_readings(SHAPES)) if r.shape not in placed)
        self.rows: dict[str, tuple[Reading, ...]] = {}
        """The readings that suit each intent, preferred first."""
        for name, record in records.items():
            self.rows[name] = row = _row(record, self.readings, unplaced)
            if record.default_shape not in (suited := dict.fromkeys(shape for shape, _ in row)):
                if "default_shape" in intents.get(name, ()) or record.default_shape in self.shapes:
                    place = f"intents.{name}.default_shape"
                    _require_shape(place, record.default_shape, self.shapes)
                    raise ConfigError(
                        f"{place}: matrix.{name} forbids {record.default_shape}; add it to a cell, "
                        f"or make the default one of: {', '.join(suited)}"
                    )
                records[name] = record._replace(default_shape=row[0].shape)
        self.intents: Mapping[str, IntentRecord] = MappingProxyType(records)
        self.own_classes = {
            "reading": [reading.class_name for reading in self.readings if reading.shape not in SHAPES],
            "intent": [intent for intent in self.intents if intent not in INTENTS],
        }
        """What each head of the shipped weights lacks, and weights learnt from traffic may add."""
        self.presets = tuple(_presets(self.shapes))
        self.selector = {preset.value: (preset.shape, preset.content_mode) for preset in self.presets}
        """What each value of `output_as` pins. A shape's name pins the shape alone."""
        self.selector |= {str(shape): (shape, None) for shape in sorted(self.shapes) if shape not in self.selector}
        self.is_default = not self.definition or self == CATALOG
        self._hash = hash(frozenset(self.shapes))

    @staticmethod
    def default() -> "Catalog":
        """Return the built-in catalog."""
        return CATALOG

    def as_dict(self) -> dict[str, Any]:
        """Return the whole catalog in the form of a file, as plain values. What it removes is None."""
        rows = {name: record for name, record in self.intents.items() if record.items is not None}
        return {
            "shapes": dict.fromkeys(map(str, SHAPES)) | _written(self.shapes, SHAPE_FIELDS),
            "intents": dict.fromkeys(map(str, INTENTS)) | _written(self.intents, INTENT_FIELDS),
            "matrix": _written(rows, _CELLS),
        }

    @cached_property
    def recogniser(self) -> "Recogniser | None":
        """What finds this catalog's labels where the shipped rules and weights would not. The default needs none."""
        if self.is_default:
            return None
        from router.output.recognise import Recogniser

        return Recogniser(self)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Catalog) and self.as_dict() == other.as_dict()

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[type["Catalog"], tuple[Mapping[str, Changes]]]:
        """A copy needs no file."""
        return Catalog, (self.definition,)

    def __repr__(self) -> str:
        return f"<Catalog of {len(self.shapes)} shapes and {len(self.intents)} intents>"


def own_shape(name: str, fields: Changes) -> ShapeRecord:
    """The defaults for a shape that is not built in."""
    timed = fields.get("scheduler", "PASS") != "PASS"
    record = ShapeRecord("", _label(name), "Sections", usually_items=True, spans_time=timed)
    return record._replace(complexities=tuple(Complexity)) if timed else record


def _shapes(changes: Changes) -> dict[str, ShapeRecord]:
    shapes = dict(SHAPES)
    for name, fields in _kept("shapes", shapes, changes):
        if name not in shapes:
            shapes[name] = own_shape(name, fields)
        shapes[name] = shapes[name].amended(fields)
    reserved = {_AUTO, *(r.preset.value for name, r in shapes.items() if r.preset and r.preset.value != name)}
    if taken := reserved.intersection(shapes):
        raise ConfigError(f"shapes.{min(taken)}: output_as already has that value; call the shape something else")
    return _with_claims("shapes", shapes, changes)


def _intents(changes: Changes) -> dict[str, IntentRecord]:
    intents = dict(INTENTS)
    for name, fields in _kept("intents", intents, changes):
        intents[name] = intents.get(name, IntentRecord("", _label(name), "", None, None))._replace(**fields)
    return _with_claims("intents", intents, changes)


def _label(name: str) -> str:
    return _words(name).capitalize()


def _kept(section: str, records: dict[str, Any], changes: Changes) -> list[tuple[str, dict[str, Any]]]:
    """Take what the changes remove out of `records`, and return the other changes as fields of a record."""
    kept = []
    for name, fields in changes.items():
        if name not in records and "description" not in (fields or ()):
            hint = f", and only these can be changed or removed: {', '.join(records)}"
            raise ConfigError(f"{section}.{name}: a new one needs a description{hint}")
        if fields is None:
            del records[name]
        else:
            kept.append((name, {key: _FIELD_TYPES.get(key, lambda same: same)(each) for key, each in fields.items()}))
    if not records and not kept:
        raise ConfigError(f"{section}: all are removed, and at least one must be left")
    return kept


def _with_claims(section: str, records: dict[str, Any], changes: Changes) -> dict[str, Any]:
    """Give each name one owner. What the user lists, or calls a label, is taken from a built-in list that has it."""
    owners = {_words(name): name for name in records} if section == "shapes" else {}
    for label, fields in changes.items():
        for name in (fields or {}).get("names", ()):
            if (owner := owners.setdefault(_words(name), label)) != label:
                raise ConfigError(f"{section}.{label}.names: {shown(name)} is claimed twice, also by {section}.{owner}")
    if not changes:
        return records
    return {
        label: record._replace(names=record.names - {n for n in record.names if owners.get(_words(n), label) != label})
        for label, record in records.items()
    }


def _words(name: str) -> str:
    return name.replace("_", " ").replace("-", " ")


def _with_cells(
    intents: dict[str, IntentRecord], matrix: Changes, shapes: Mapping[str, ShapeRecord]
) -> dict[str, IntentRecord]:
    for intent, cells in matrix.items():
        if intent not in intents:
            raise ConfigError(f"matrix.{intent}: unknown intent; use one of: {', '.join(intents)}")
        for cell, names in cells.items():
            for shape in names:
                _require_shape(f"matrix.{intent}.{cell}", shape, shapes)
                if _CELLS[cell] not in shapes[shape].content_modes:
                    raise ConfigError(f"matrix.{intent}.{cell}: the content_mode of {shape} forbids {cell}")
    readings = _readings(shapes)
    for intent, record in intents.items():
        if intent in matrix or record.items is not None:
            given = {cell: matrix.get(intent, {}).get(cell, getattr(record, cell) or ()) for cell in _CELLS}
            left: dict[str, Any] = {
                cell: tuple(shape_named(shape) for shape in given[cell] if (shape, mode) in readings)
                for cell, mode in _CELLS.items()
            }
            intents[intent] = record._replace(**left)
    return intents


def _require_shape(place: str, shape: str, shapes: Mapping[str, ShapeRecord]) -> None:
    if shape not in shapes:
        kind = "removed" if shape in SHAPES else "unknown"
        raise ConfigError(f"{place}: {kind} shape {shown(str(shape))}; use one of: {', '.join(shapes)}")


def _readings(shapes: Mapping[str, ShapeRecord]) -> tuple[Reading, ...]:
    """Each shape in each content mode that it can have."""
    return tuple(Reading(shape, mode) for shape, record in shapes.items() for mode in record.content_modes)


def _row(intent: IntentRecord, readings: tuple[Reading, ...], unplaced: list[Reading]) -> tuple[Reading, ...]:
    if intent.items is not None and intent.steps is not None:
        cells = [Reading(shape, True) for shape in intent.items]
        cells += [Reading(shape, False) for shape in intent.steps + COMMON_STEPS]
        if row := tuple(dict.fromkeys(reading for reading in cells + unplaced if reading in readings)):
            return row
    # With no row, or with none of its shapes left, an intent takes them all.
    return tuple(sorted(readings, key=lambda r: (r.shape != intent.default_shape, r.shape != Shape.CHECKLIST)))


def _presets(shapes: Mapping[str, ShapeRecord]) -> Iterator[Preset]:
    # Unvalidated, so that importing the package builds no validator.
    preset = Preset.model_construct
    yield preset(value=_AUTO, label="Auto", shape=None, content_mode=None)
    for own, shape in sorted((record.preset, shape) for shape, record in shapes.items() if record.preset):
        mode = own.content_mode if own.content_mode in shapes[shape].content_modes else None
        yield preset(value=own.value, label=own.label, shape=shape, content_mode=mode)
    for shape, record in shapes.items():
        if not record.preset:
            yield preset(value=str(shape), label=record.label, shape=shape, content_mode=None)


def _written(records: Mapping[str, Any], fields: Iterable[str]) -> dict[str, dict[str, Any]]:
    def plain(value: Any) -> Any:
        if isinstance(value, tuple | frozenset):
            return list(map(str, value if isinstance(value, tuple) else sorted(value)))
        return str(value) if isinstance(value, str) else value

    return {str(name): {field: plain(getattr(record, field)) for field in fields} for name, record in records.items()}


CATALOG = Catalog({})
PRESETS = CATALOG.presets
