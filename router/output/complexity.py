"""The complexities that fit a reading."""

from collections.abc import Mapping

from router.output.labels import Complexity, Reading, Shape, ShapeRecord

_SIZES = tuple(Complexity)
# From this many days on. Several workstreams can make a short span one size larger.
_BY_DAYS = {
    365: (Complexity.MASSIVE,),
    60: (Complexity.COMPLEX,),
    8: (Complexity.MEDIUM, Complexity.COMPLEX),
    3: (Complexity.MEDIUM,),
    0: (Complexity.SIMPLE, Complexity.MEDIUM),
}
_ONE_SITTING, _PAST_ONE_SITTING = 15, 25
# The classifier reads the topic and does not know which shape was chosen, so that shape's usual size counts for more.
_USUAL = 2.5
# A span or a count may have been misread.
_AGAINST_THE_STATED = 0.05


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


def likeliest_complexity(
    odds: Mapping[str, float], stated: tuple[Complexity, ...], usual: Complexity | None
) -> tuple[Complexity, float]:
    """The best complexity and its probability, from the classifier's odds, what is stated and the shape's usual one."""
    if stated:
        weights = {size: odds[size] * (1 if size in stated else _AGAINST_THE_STATED) for size in _SIZES}
    else:
        weights = {size: odds[size] * (_USUAL if size is usual else 1) for size in _SIZES}
    best = max(stated or _SIZES, key=weights.__getitem__)
    return best, weights[best] / sum(weights.values())
