"""What a tier concluded about an output, before it becomes a decision."""

from dataclasses import dataclass, field
from functools import cache

from router.cascade.decision import Source
from router.output.catalog import Complexity, Intent, Reading, Shape
from router.output.matrix import Correction

ITEMS = Reading(Shape.CHECKLIST, True)
PLAN = Reading(Shape.PROJECT, False)
CALENDAR = Reading(Shape.CALENDAR, True)


@dataclass(slots=True)
class Finding:
    intent: Intent
    reading: Reading
    confidence: float
    source: Source
    reasoning: str
    trusted: bool = True
    """False where no confidence should let it through the gate."""
    second: Reading | None = None
    """Another reading that stands, which makes the decision ambiguous."""
    complexity: Complexity = Complexity.SIMPLE
    corrections: tuple[Correction, ...] = ()
    scores: dict[str, float] = field(default_factory=dict)


@cache
def described(reading: Reading) -> str:
    shape, mode = reading
    entries = (" of items" if mode else " of steps") if shape.holds_items else ""
    return f"{'an' if shape is Shape.ITINERARY else 'a'} {shape}{entries}"
