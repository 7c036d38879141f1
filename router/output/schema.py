"""The two questions that the LLM is asked about an output. A change here stales users' fixtures."""

from collections.abc import Iterable
from functools import cache

from pydantic import BaseModel

from router.cascade.question import prompt
from router.output.catalog import Complexity, Intent, Shape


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
    """The "shape" or "output" prompt, filled in from the labels' own facts."""
    forced = ", ".join(shape for shape in Shape if not shape.holds_items)
    readings = prompt("readings", shapes=_listed(Shape), forced=forced)
    return prompt(name, readings=readings, intents=_listed(Intent), complexities=_listed(Complexity))


def _listed(labels: Iterable[Shape | Intent | Complexity]) -> str:
    return "\n".join(f"- {label}: {label.description}." for label in labels)
