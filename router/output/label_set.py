"""An output's labels as the cascade sees them."""

from functools import lru_cache
from pathlib import Path

from router.cascade.label_set import FLAG, LabelSet
from router.output.catalog import Catalog
from router.output.labels import Complexity, Intent, Shape
from router.output.rules import TABLES

OUTPUT = LabelSet(
    "output",
    "classify",
    {
        "shape": tuple(Shape),
        "content_mode": FLAG,
        "intent": tuple(Intent),
        "complexity": tuple(Complexity),
        "in_scope": FLAG,
        "revises": FLAG,
    },
    main=("shape", "content_mode"),
    precision=0.95,
    numbers=("item_count", "time_horizon_days"),
    cues=TABLES,
    folder=Path(__file__).parent,
)


@lru_cache(maxsize=64)
def label_set_for(catalog: Catalog) -> LabelSet:
    """`OUTPUT`, with the shapes, intents and rules of a catalog."""
    if not (own := catalog.recogniser):
        return OUTPUT
    return OUTPUT.extended({"shape": tuple(catalog.shapes), "intent": tuple(catalog.intents)}, own.tables)
