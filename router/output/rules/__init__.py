"""The built-in rules for outputs, and the order in which they read a request."""

from router.cascade.rules import Hit
from router.output.labels import SHAPES, Shape
from router.output.request import Form, Request, later_requests
from router.output.rules.exclusions import EXCLUSIONS
from router.output.rules.goals import ERRANDS, GOALS, acts_on_its_object
from router.output.rules.nouns import COUNTED, ITEMS, NAMED_SHAPES, UNDERTAKINGS
from router.output.rules.signals import ASKING_FOR_HELP, SIGNALS
from router.text.clean import Message

TABLES = (NAMED_SHAPES, UNDERTAKINGS, COUNTED, ITEMS, SIGNALS, ASKING_FOR_HELP, GOALS, ERRANDS, EXCLUSIONS)
_NAME_ENDS = frozenset(name.rpartition(" ")[2] for record in SHAPES.values() for name in record.names)


def request_hits(request: Request) -> list[Hit]:
    """The hits on the name of the result, then those on the rest of the sentence."""
    signals = SIGNALS.scan(request.order)
    if request.order is not request.clause:
        signals += ASKING_FOR_HELP.scan(request.clause)
    if any(hit.cue.topical for hit in signals):
        return signals + (GOALS.scan(request.order, first=True) if request.form is Form.METHOD else [])
    # Every name ends at the head noun, so the longest starts first: a "posting schedule" is a calendar.
    named = sorted(NAMED_SHAPES.scan(request.naming), key=lambda hit: hit.match.start())[:1]
    if not named:
        named = UNDERTAKINGS.scan(request.naming, first=True)
    if not named:
        named = ITEMS.scan(request.naming, first=True)
        if not named or "shape" in named[0].cue.labels:
            named = COUNTED.scan(request.naming) + named
    if named and acts_on_its_object(request):
        named = [hit for hit in named if hit.cue.name != "names-document" and not hit.cue.labels.get("content_mode")]
    if named:
        shape = named[0].cue.labels.get("shape")
        signals = [hit for hit in signals if not hit.cue.yields or hit.cue.labels["shape"] == shape]
    elif not any(hit.cue.labels.get("shape", Shape.PROJECT) != Shape.PROJECT for hit in signals):
        signals += GOALS.scan(request.order, first=True)
    return named + signals


def named_later(message: Message, request: Request, excluded: set[str]) -> Hit | None:
    """The first shape that the prompt asks for by name outside the request's own phrase."""
    if _NAME_ENDS.isdisjoint(message.whole.words):
        return None
    hits = (hit for later in later_requests(message, request, _NAME_ENDS) for hit in NAMED_SHAPES.scan(later.naming))
    return next((hit for hit in hits if hit.cue.decisive and hit.cue.labels["shape"] not in excluded), None)


def agree(hits: list[Hit]) -> bool:
    """No two hits differ on the shape, or on the content mode."""
    return len(hits) < 2 or all(
        len({hit.cue.labels[label] for hit in hits if label in hit.cue.labels}) < 2
        for label in ("shape", "content_mode")
    )
