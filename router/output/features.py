"""Run the rules over a prompt, and name the features that the classifier weighs."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

from router.cascade.rules import Hit
from router.classifier.model import Features
from router.output.catalog import CATALOG, Catalog
from router.output.extract.context import Quantity
from router.output.extract.count import item_count
from router.output.extract.horizon import time_horizon
from router.output.labels import INTENTS, Shape
from router.output.request import Request, find_request
from router.output.rules import agree, request_hits
from router.output.rules.exclusions import EXCLUSIONS
from router.output.word_lists import BEFORE_A_NOUN, BOUNDARY, WRITTEN_PIECES, is_plural, plural
from router.text.clean import Message
from router.text.language import has_english
from router.text.word_lists import Words

# These openers look for things that exist: a story to read, a course to take.
FINDING = Words("recommend, find, what, what are, which, where, any, are there")
FUNCTION_WORDS = Words(BOUNDARY, BEFORE_A_NOUN)
_READING = Words("read, reading, listen")
_REFERRING = {
    word: kind
    for kind, words in {
        "pronoun": "it, them, they, these, those, this, one, ones",
        "earlier": "above, previous, same, similar, again, original, earlier, version, another, other, others, rest",
        "change": """
            instead, rewrite, redo, revise, modify, adjust, change, replace, swap, remove, drop, add, expand, shorten,
            extend, tweak, rework, rephrase, elaborate, exclude, continue, update, adapt, regenerate""",
        "degree": "more, less, fewer, too, only, shorter, longer, cheaper, simpler, easier, different, bit",
        "code": "NAME, CODE, URL",
    }.items()
    for word in Words(words)
}
_DOMAIN_OF = {
    form: f"domain {intent}"
    for intent, record in sorted(INTENTS.items())
    for word in record.names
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
    excluded: set[str]
    counted_pieces: bool
    """It asks for a number of pieces to be written."""
    two_readings: bool
    """Counted pieces for an outlet: the pieces themselves, or a plan to make them."""
    features: Features
    """They are the same under every catalog, as the weights are."""
    catalog: Catalog
    own_name: Hit | None = None
    """One of the names that the catalog adds, where it names the result."""

    @property
    def names_a_result(self) -> bool:
        return any(hit.cue.decisive for hit in self.hits)

    @property
    def stands_alone(self) -> bool:
        """It names a result with its topic, and its sentence points back at nothing."""
        named = any(hit.cue.decisive and not hit.cue.labels.get("content_mode") for hit in self.hits)
        return named and bool(self.request.link) and _REFERRING.keys().isdisjoint(self.request.clause.words)


def analyse(message: Message, catalog: Catalog = CATALOG) -> Analysis:
    """Parse the request, run the rules over it and list the features."""
    request = find_request(message)
    count, horizon = item_count(message, request), time_horizon(message, request)
    words, asking, phrase = message.whole.words, request.clause.words, request.phrase.words
    hits, exclusions = request_hits(request), EXCLUSIONS.scan(message.whole)
    excluded = {hit.cue.excludes or "" for hit in exclusions}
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
        "conversation": _conversation(message, request),
    }
    analysis = Analysis(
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
        catalog,
    )
    return catalog.recogniser.amend(analysis) if catalog.recogniser else analysis


def topic_features(words: Iterable[str]) -> Features:
    """The features that say what a text is about, whether or not it asks for anything."""
    meaning = set(words) - FUNCTION_WORDS
    return {"meaning": meaning, "domains": [_DOMAIN_OF[word] for word in meaning if word in _DOMAIN_OF]}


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


def _conversation(message: Message, request: Request) -> set[str]:
    """Signs that a message leans on what came before it, or is chat about some other work."""
    words, order = message.whole.words, request.order.words
    size = len(words).bit_length()
    return {
        *[_REFERRING[word] for word in _REFERRING.keys() & words],
        *["early " + _REFERRING[word] for word in order[:5] if word in _REFERRING],
        *["pasted" for _ in message.material[:1]],
        *["^" + " ".join(words[:length]) for length in (1, 2)],
        *["object " + word for word in request.clause.words[request.subject : request.subject + 1]],
        f"{request.form.name} {bool(request.opener)} {request.clause.asks}",
        f"english {has_english(words)} {size}",
    }
