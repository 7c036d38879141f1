"""Run the rules over a prompt, and name the features that the classifier weighs."""

from dataclasses import dataclass
from itertools import pairwise

from router.cascade.rules import Hit
from router.classifier.model import Features
from router.output.catalog import CATALOG, Shape
from router.output.extract.context import Quantity
from router.output.extract.count import item_count
from router.output.extract.horizon import time_horizon
from router.output.request import Request, find_request
from router.output.rules import agree, request_hits
from router.output.rules.exclusions import EXCLUSIONS
from router.output.word_lists import BEFORE_A_NOUN, BOUNDARY, WRITTEN_PIECES, is_plural, plural
from router.text.clean import Message
from router.text.word_lists import Words

# These openers look for things that exist: a story to read, a course to take.
FINDING = Words("recommend, find, what, what are, which, where, any, are there")
FUNCTION_WORDS = Words(BOUNDARY, BEFORE_A_NOUN)
_READING = Words("read, reading, listen")
_DOMAIN_OF = {
    form: f"domain {intent}"
    for intent, record in sorted(CATALOG.intents.items())
    for word in record.domain_words
    for form in (word, plural(word))
}


@dataclass(slots=True)
class Analysis:
    """All that is read from a prompt before any pin or weight is applied."""

    message: Message
    request: Request
    count: Quantity | None
    horizon: Quantity | None
    hits: list[Hit]
    conclusive: list[Hit]
    """The hits that nothing else in the prompt contradicts, and so may settle the shape."""
    excluded: set[Shape]
    counted_pieces: bool
    """It asks for a number of pieces to be written."""
    two_readings: bool
    """Counted pieces for an outlet: the pieces themselves, or a plan to make them."""
    features: Features


def analyse(message: Message) -> Analysis:
    """Parse the request, run the rules over it and list the features."""
    request = find_request(message)
    count, horizon = item_count(message, request), time_horizon(message, request)
    words, asking, phrase = message.whole.words, request.clause.words, request.phrase.words
    hits, exclusions = request_hits(request), EXCLUSIONS.scan(message.whole)
    excluded = {Shape(hit.cue.excludes or "") for hit in exclusions}
    if excluded:
        hits = [hit for hit in hits if hit.cue.labels.get("shape") not in excluded]
    names = [hit.cue.name for hit in hits]
    shapes = {hit.cue.labels["shape"] for hit in hits if "shape" in hit.cue.labels}

    # Items spread over a span may be a calendar or a routine, and "recommend a course" wants no curriculum.
    doubted = horizon is not None if Shape.CHECKLIST in shapes else request.opener in FINDING
    pieces = (
        count is not None
        and request.head in WRITTEN_PIECES
        and request.opener not in FINDING
        and _READING.isdisjoint(asking)
    )
    meaning = {*words, *asking} - FUNCTION_WORDS
    domains = [_DOMAIN_OF[word] for word in meaning if word in _DOMAIN_OF]
    domains += [f"result {intent}" for hit in hits if (intent := hit.cue.labels.get("intent"))]
    features = {
        "rules": {*names, *[hit.cue.name for hit in exclusions], "shapes " + " ".join(sorted(shapes))},
        "structure": {*_structure(request, names, count, horizon), f"length {len(words).bit_length()}"},
        "words": {*words, *map(" ".join, pairwise(words)), *["@" + word for word in asking]},
        "domains": domains,
        "meaning": meaning,
        "phrase meaning": phrase[-2:],
    }
    return Analysis(
        message,
        request,
        count,
        horizon,
        hits + exclusions,
        hits if agree(hits) and not doubted and len(words) > 1 else [],
        excluded,
        pieces,
        pieces and "pieces-for-outlet" in names and "counted-things" in names and "process-verb" not in names,
        features,
    )


def _structure(request: Request, names: list[str], count: Quantity | None, horizon: Quantity | None) -> list[str]:
    opener, head, phrase, order = request.opener, request.head, request.phrase.words, request.order.words
    number = "plural" if is_plural(head) else "singular"
    lead = names[0] if names else ""
    return [
        *["phrase " + word for word in phrase],
        f"opener {opener}",
        f"opener {opener} {number}",
        f"opener {opener} {lead}",
        f"head {head}",
        f"head {head} {request.link}",
        "head " + " ".join(phrase[-2:]),
        f"{number} {request.link}",
        # With no known opener, one word before an article is a verb: "rewire the barn".
        f"form {bool(opener)} {min(len(phrase), 3)} {'article' if request.link in BEFORE_A_NOUN else number}",
        f"counted {count is not None} {number}",
        f"count {count and count.value.bit_length()}",
        f"horizon {horizon and horizon.value.bit_length()}",
        f"spans {horizon is not None} {lead}",
        *["^" + " ".join(order[:size]) for size in (1, 2, 3)],
    ]
