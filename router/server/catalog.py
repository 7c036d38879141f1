"""What the server tells a front end of its catalog: `GET /v1/catalog`, and the labels in its schema."""

from typing import Any

from typing_extensions import TypedDict  # Before Python 3.12, pydantic takes no other.

from router.output.catalog import CATALOG, Catalog, Preset
from router.output.labels import NAME, Complexity, Scheduler


class _Entry(TypedDict):
    value: str
    label: str
    description: str


class ShapeEntry(_Entry):
    """A shape. Its `content_mode` is the one that it forces, or null for either."""

    content_mode: bool | None
    scheduler: Scheduler
    groups: str


class IntentEntry(_Entry):
    default_shape: str


class ComplexityEntry(_Entry):
    pass


class MatrixRow(TypedDict):
    """The shapes that suit an intent with `content_mode` true and with it false, the preferred one first."""

    items: list[str]
    steps: list[str]


class CatalogReply(TypedDict):
    """The labels of outputs, each list in the order to show it. `presets` are the values of `output_as`."""

    shapes: list[ShapeEntry]
    intents: list[IntentEntry]
    complexities: list[ComplexityEntry]
    matrix: dict[str, MatrixRow]
    presets: list[Preset]


def catalog_reply(catalog: Catalog) -> CatalogReply:
    return {
        "shapes": [
            ShapeEntry(
                value=name,
                label=shape.label,
                description=shape.description,
                content_mode=shape.content_mode,
                scheduler=shape.scheduler,
                groups=shape.groups,
            )
            for name, shape in catalog.shapes.items()
        ],
        "intents": [
            IntentEntry(value=name, label=each.label, description=each.description, default_shape=each.default_shape)
            for name, each in catalog.intents.items()
        ],
        "complexities": [
            ComplexityEntry(value=name, label=name.label, description=name.description) for name in Complexity
        ],
        "matrix": {
            intent: MatrixRow(
                items=[shape for shape, mode in catalog.rows[intent] if mode],
                steps=[shape for shape, mode in catalog.rows[intent] if not mode],
            )
            for intent in catalog.intents
        },
        # The catalog's own were never validated, so their class may have no serialiser yet.
        "presets": [Preset(**dict(preset)) for preset in catalog.presets],
    }


def with_labels(schema: Any, catalog: Catalog) -> Any:
    """A JSON schema in which every list of the built-in shapes, intents or presets is the catalog's, and is closed."""
    if isinstance(schema, list):
        return [with_labels(each, catalog) for each in schema]
    if not isinstance(schema, dict):
        return schema
    node = {key: with_labels(value, catalog) for key, value in schema.items()}
    for labels in ("shapes", "intents", "selector"):
        if schema.get("enum") == list(getattr(CATALOG, labels)):
            node["enum"] = list(getattr(catalog, labels))
    # The models take any well-formed name beside the built-in ones, as they serve every catalog.
    if len(options := [each for each in node.get("anyOf", ()) if each.get("pattern") != NAME]) == 1:
        return {key: value for key, value in node.items() if key not in ("anyOf", "title")} | options[0]
    return node | {"anyOf": options} if options else node
