"""Run the rules over a prompt, and name the features that the classifier weighs."""

import re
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
from router.output.rules import agree, named_later, request_hits
from router.output.rules.exclusions import ruled_out
from router.output.rules.goals import ERRANDS, GOALS, errands
from router.output.word_lists import BEFORE_A_NOUN, BOUNDARY, DETERMINER, WRITTEN_PIECES, is_plural, plural
from router.text.clean import Message
from router.text.language import has_english
from router.text.word_lists import Words

# These openers look for things that exist: a story to read, a course to take.
FINDING = Words("recommend, find, what, what are, which, where, any, are there")
FUNCTION_WORDS = Words(BOUNDARY, BEFORE_A_NOUN)
_READING = Words("read, reading, listen")
_RECURRING = Words("daily, weekly, nightly, every, each, per, repeat, repeating, rotate")
_BUDGET_AS_A_LIMIT = re.compile(
    r"\bbudget (?:is |of )?(?:about |around |under )?(?:NUM|\d+k)\b|\b(?:NUM|\d+k) budget\b"
)
_PLAIN_GOAL = 16
# These name nothing, and a revision has the same verbs: "move the museum to day 2".
_OF_VERBS = (*GOALS.cues, *ERRANDS.cues)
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
    named: str | None = None
    """The shape that the prompt names outright, if that is neither a project nor a document."""
    own_name: Hit | None = None
    """One of the names that the catalog adds, where it names the result."""

    @property
    def names_a_result(self) -> bool:
        return any(hit.cue.decisive and hit.cue not in _OF_VERBS for hit in self.hits)

    @property
    def stands_alone(self) -> bool:
        """It names a result with its topic, and its sentence points back at nothing."""
        cues = (hit.cue for hit in self.hits if hit.cue not in _OF_VERBS)
        named = any(cue.decisive and not cue.labels.get("content_mode") for cue in cues)
        return named and bool(self.request.link) and _REFERRING.keys().isdisjoint(self.request.clause.words)


def analyse(message: Message, catalog: Catalog = CATALOG) -> Analysis:
    """Parse the request, run the rules over it and list the features."""
    request = find_request(message)
    count, horizon = item_count(message, request), time_horizon(message, request)
    words, asking, phrase = message.whole.words, request.clause.words, request.phrase
    hits, exclusions = errands(message) or request_hits(request), ruled_out(message.whole)
    excluded = {hit.cue.excludes or "" for hit in exclusions}
    if excluded:
        hits = [hit for hit in hits if hit.cue.labels.get("shape") not in excluded]
    names = [hit.cue.name for hit in hits]
    shapes = {hit.cue.labels["shape"] for hit in hits if "shape" in hit.cue.labels}

    doubted = _is_doubted(message, request, hits, horizon)
    name = next((hit for hit in hits if hit.cue.decisive and hit.cue.name.startswith("names-")), None)
    later = None if name else named_later(message, request, excluded)
    is_topic = any(hit.cue.topical and "shape" in hit.cue.labels for hit in hits)
    outright = None if is_topic or (name and doubted) else name or later
    named = outright.cue.labels["shape"] if outright else None
    # An amount to keep within would otherwise outweigh all that the prompt asks for.
    if "budget" in words and "budget" not in phrase and _BUDGET_AS_A_LIMIT.search(message.whole.text):
        words, asking = (["limit" if word == "budget" else word for word in each] for each in (words, asking))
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
        "rules": {
            *names,
            *[hit.cue.name for hit in exclusions],
            "shapes " + " ".join(sorted(shapes)),
            *([f"later {later.cue.name}"] if later else []),
        },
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
        None if named in (Shape.PROJECT, Shape.DOCUMENT) else named,
    )
    return catalog.recogniser.amend(analysis) if catalog.recogniser else analysis


def _is_doubted(message: Message, request: Request, hits: list[Hit], horizon: Quantity | None) -> bool:
    """Whether something in the prompt says that a rule's hit may not be what is asked for."""
    if not (cue := next((hit.cue for hit in hits if hit.cue.decisive), None)) or cue.topical or cue.name == "errands":
        return False
    if cue.name == "undertakes":
        return len(message.whole.words) > _PLAIN_GOAL
    # The name is one of two options, or it is a verb: "register a company".
    if request.link in ("or", "vs") or (len(request.naming.words) == 1 and request.link in DETERMINER):
        return True
    if cue.labels["shape"] == Shape.CHECKLIST:
        # Items that recur or are spread over a span may be a routine or a calendar.
        recurs = cue.labels.get("intent") == "personal" and not _RECURRING.isdisjoint(request.clause.words)
        return recurs or horizon is not None
    # "Recommend a course" wants no curriculum, and "five haiku" are no single text.
    return request.opener in FINDING or (cue.labels["shape"] == Shape.DOCUMENT and request.counts_several)


def topic_features(words: Iterable[str]) -> Features:
    """The features that say what a text is about, whether or not it asks for anything."""
    meaning = set(words) - FUNCTION_WORDS
    return {"meaning": meaning, "domains": [_DOMAIN_OF[word] for word in meaning if word in _DOMAIN_OF]}


def _structure(request: Request, names: list[str], count: Quantity | None, horizon: Quantity | None) -> list[str]:
    opener, head, phrase, order = request.opener, request.head, request.phrase, request.order.words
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
        "^" + " ".join(order[:1]),
        "^" + " ".join(order[:2]),
        "^" + " ".join(order[:3]),
    ]


def _conversation(message: Message, request: Request) -> set[str]:
    """Signs that a message leans on what came before it, or is chat about some other work."""
    words, order = message.whole.words, request.order.words
    signs = {
        "^" + " ".join(words[:1]),
        "^" + " ".join(words[:2]),
        f"{request.form.name} {bool(request.opener)} {request.clause.asks}",
        f"english {has_english(words)} {len(words).bit_length()}",
    }
    signs.update(filter(None, map(_REFERRING.get, words)))
    for word in order[:5]:
        if word in _REFERRING:
            signs.add("early " + _REFERRING[word])
    if message.material:
        signs.add("pasted")
    if request.subject < len(request.clause.words):
        signs.add("object " + request.clause.words[request.subject])
    return signs
