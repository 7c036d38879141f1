"""The complexities that fit a reading."""

from router.output.labels import Complexity, Reading, Shape, ShapeRecord

_SIZES = tuple(Complexity)
# From this many days on. Several workstreams or teams can make a short span one size larger.
_BY_DAYS = {
    365: (Complexity.MASSIVE,),
    60: (Complexity.COMPLEX, Complexity.MASSIVE),
    8: (Complexity.MEDIUM, Complexity.COMPLEX),
    0: (Complexity.SIMPLE, Complexity.MEDIUM),
}
_ONE_SITTING, _PAST_ONE_SITTING = 15, 25


def stated_complexities(
    reading: Reading, shape: ShapeRecord, count: int | None, days: int | None
) -> tuple[Complexity, ...]:
    """The complexities that fit the span or the count; none if neither is stated in a way that limits them."""
    if days and shape.spans_time:
        return next((sizes for least, sizes in _BY_DAYS.items() if days >= least), ())
    if count and count >= _PAST_ONE_SITTING:
        return (Complexity.MEDIUM, Complexity.COMPLEX, Complexity.MASSIVE)
    return (Complexity.SIMPLE,) if count and count <= _ONE_SITTING and reading == (Shape.CHECKLIST, True) else ()


def refitted(before: Complexity, stated: tuple[Complexity, ...], shape: ShapeRecord) -> Complexity:
    """The complexity for another shape: the nearest that the prompt allows, and if possible a usual one for it."""
    sizes = [size for size in stated if size in shape.complexities] or stated[:1] or shape.complexities
    return min(sizes, key=lambda size: abs(_SIZES.index(size) - _SIZES.index(before)))
