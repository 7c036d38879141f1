"""The complexities that fit a stated span or count."""

from router.output.catalog import Complexity, Reading, Shape
from router.output.finding import ITEMS
from router.output.quantities import Quantity

SIMPLE, MEDIUM, COMPLEX, MASSIVE = ANY_SCALE = tuple(Complexity)

# The shapes that lay work out in time. A yearly budget or a list for next year can still be small.
_IN_TIME = frozenset({Shape.PROJECT, Shape.SCHEDULE, Shape.ITINERARY, Shape.CALENDAR, Shape.ROUTINE, Shape.CURRICULUM})
# From this many days on. Several workstreams or teams can make a short span one size larger.
_BY_DAYS = ((365, (MASSIVE,)), (60, (COMPLEX, MASSIVE)), (8, (MEDIUM, COMPLEX)), (0, (SIMPLE, MEDIUM)))
_ONE_SITTING, _PAST_ONE_SITTING = 15, 25


def fitting(reading: Reading, count: Quantity | None, horizon: Quantity | None) -> tuple[Complexity, ...]:
    if horizon and reading.shape in _IN_TIME:
        return next(scales for days, scales in _BY_DAYS if horizon.value >= days)
    if count and count.value >= _PAST_ONE_SITTING:
        return (MEDIUM, COMPLEX, MASSIVE)
    if count and count.value <= _ONE_SITTING and reading == ITEMS:
        return (SIMPLE,)
    return ANY_SCALE
