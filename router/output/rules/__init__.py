"""The built-in rules for outputs, and the order in which they read a request."""

from router.cascade.rules import Hit
from router.output.request import Request
from router.output.rules.exclusions import EXCLUSIONS
from router.output.rules.nouns import COUNTED, ITEMS, NAMED_SHAPES, UNDERTAKINGS
from router.output.rules.signals import ASKING_FOR_HELP, SIGNALS

TABLES = (NAMED_SHAPES, UNDERTAKINGS, COUNTED, ITEMS, SIGNALS, ASKING_FOR_HELP, EXCLUSIONS)


def request_hits(request: Request) -> list[Hit]:
    """The hits on the name of the result, then those on the rest of the sentence."""
    signals = SIGNALS.scan(request.order)
    if request.order is not request.clause:
        signals += ASKING_FOR_HELP.scan(request.clause)
    if any(hit.cue.topical for hit in signals):
        return signals
    # Every name ends at the head noun, so the longest starts first: a "posting schedule" is a calendar.
    named = sorted(NAMED_SHAPES.scan(request.naming), key=lambda hit: hit.match.start())[:1]
    if not named:
        named = UNDERTAKINGS.scan(request.naming, first=True)
    if not named:
        named = ITEMS.scan(request.naming, first=True)
        if not named or "shape" in named[0].cue.labels:
            named = COUNTED.scan(request.naming) + named
    if named:
        shape = named[0].cue.labels.get("shape")
        signals = [hit for hit in signals if not hit.cue.yields or hit.cue.labels["shape"] == shape]
    return named + signals


def agree(hits: list[Hit]) -> bool:
    """No two hits differ on the shape, or on the content mode."""
    return len(hits) < 2 or all(
        len({hit.cue.labels[label] for hit in hits if label in hit.cue.labels}) < 2
        for label in ("shape", "content_mode")
    )
