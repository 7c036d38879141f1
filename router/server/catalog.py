"""What `GET /v1/catalog` tells a front end."""

from typing_extensions import TypedDict  # Before Python 3.12, pydantic takes no other.

from router.output.catalog import Catalog, Scheduler
from router.output.pins import PRESETS, Preset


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
            ComplexityEntry(value=name, label=name.label, description=name.description) for name in catalog.complexities
        ],
        "matrix": {
            intent: MatrixRow(
                items=[shape for shape, mode in catalog.row(intent) if mode],
                steps=[shape for shape, mode in catalog.row(intent) if not mode],
            )
            for intent in catalog.intents
        },
        "presets": list(PRESETS),
    }
