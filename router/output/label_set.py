"""An output's labels as the cascade sees them, and the two questions that the LLM is asked about them."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from router.cascade.label_set import FLAG, LabelSet
from router.cascade.question import prompt
from router.output.catalog import CATALOG, Complexity, Intent, Shape
from router.output.rules import TABLES

OUTPUT = LabelSet(
    "output",
    "classify",
    {"shape": tuple(Shape), "content_mode": FLAG, "intent": tuple(Intent), "complexity": tuple(Complexity)},
    main=("shape", "content_mode"),
    precision=0.95,
    numbers=("item_count", "time_horizon_days"),
    cues=TABLES,
    folder=Path(__file__).parent,
)


# A docstring on either answer would be sent to the LLM as part of its schema.
class ShapeAnswer(BaseModel, defer_build=True):
    shape: Shape
    content_mode: bool
    second_shape: Shape | None
    second_content_mode: bool | None


class OutputAnswer(BaseModel, defer_build=True):
    intent: Intent
    shape: Shape
    content_mode: bool
    complexity: Complexity
    second_shape: Shape | None
    second_content_mode: bool | None


@cache
def system_prompt(name: str) -> str:
    """The "shape" or "output" prompt, filled in from the catalog."""
    forced = ", ".join(shape for shape in CATALOG.shapes if not shape.holds_items)
    readings = prompt("readings", shapes=_listed(CATALOG.shapes), forced=forced)
    return prompt(name, readings=readings, intents=_listed(CATALOG.intents), complexities=_listed(CATALOG.complexities))


def _listed(records: Mapping[Any, Any]) -> str:
    return "\n".join(f"- {label}: {record.description}." for label, record in records.items())
