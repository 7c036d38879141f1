"""Run the rules over a prompt, and name the features that the classifier weighs."""

from dataclasses import dataclass
from itertools import pairwise

from router.cascade.rules import Hit
from router.classifier.model import Features
from router.output.labels import Shape
from router.output.quantities import Quantity, item_count, time_horizon
from router.output.request import Request, find_request
from router.output.rules.exclusions import EXCLUSIONS
from router.output.rules.items import ITEMS
from router.output.rules.names import NAMED_SHAPES
from router.output.rules.signals import SIGNALS
from router.text.message import Message


@dataclass(slots=True)
class Analysis:
    request: Request
    count: Quantity | None
    horizon: Quantity | None
    hits: list[Hit]
    conclusive: list[Hit]
    """The hits that no other hit contradicts, and so may settle the shape."""
    excluded: set[Shape]
    two_readings: bool
    """Counted pieces for an outlet: the pieces themselves, or a plan to make them."""
    features: Features


def analyse(message: Message) -> Analysis:
    request, count, horizon = find_request(message), item_count(message), time_horizon(message)
    words, phrase, asking = message.whole.words, request.phrase.words, request.clause.words
    named = ITEMS.scan(request.phrase, first=True) or NAMED_SHAPES.scan(request.phrase, first=True)
    exclusions = EXCLUSIONS.scan(message.whole)
    hits = named + SIGNALS.scan(request.clause)
    names = [hit.cue.name for hit in hits]
    shapes = {hit.cue.labels["shape"] for hit in hits if "shape" in hit.cue.labels}

    head = phrase[-1] if phrase else ""
    number = "plural" if head.endswith("s") and not head.endswith("ss") else "singular"
    structure = {
        *names,
        *[hit.cue.name for hit in exclusions],
        *[f"phrase {word}" for word in phrase],
        f"opener {request.opener}",
        f"opener {request.opener} {number}",
        f"opener {request.opener} {names[:1]}",
        f"head {head}",
        f"head {head} {request.link}",
        "head " + " ".join(phrase[-2:]),
        f"{number} {request.link}",
        f"shapes {sorted(map(str, shapes))}",
        f"counted {count is not None} {number}",
        f"count {count and count.value.bit_length()}",
        f"horizon {horizon and horizon.value.bit_length()}",
        f"length {len(words).bit_length()}",
        *["^" + " ".join(asking[:size]) for size in (1, 2, 3)],
    }
    features = {
        "structure": structure,
        "words": {*words, *map(" ".join, pairwise(words)), *["@" + word for word in asking]},
        "meaning": set(words),
        "phrase meaning": phrase[-2:],
    }
    return Analysis(
        request,
        count,
        horizon,
        hits + exclusions,
        hits if len(shapes) == 1 and not exclusions else [],
        {hit.cue.labels["excludes"] for hit in exclusions},
        count is not None and "pieces-for-outlet" in names and "process-words" not in names,
        features,
    )
