"""What a message does to the output before it: the reading that it keeps, or the one that it asks for."""

import json
import re
from collections.abc import Mapping
from functools import cache
from itertools import islice, pairwise, takewhile
from typing import Any, cast

from router.cascade.proposal import read_decision
from router.errors import InputError
from router.output.catalog import Catalog
from router.output.decision import Output
from router.output.features import Analysis
from router.output.label_set import OUTPUT
from router.output.labels import SHAPES, Intent, Reading, Shape
from router.output.request import Form, Request, parse
from router.output.rules import request_hits
from router.output.word_lists import HANDING_OVER, MAKING, SOFTWARE
from router.text.clean import Message
from router.text.word_lists import Words

_IT = Words("it, this, that, them, these, those")
_INTO = (
    rf"\b(?:(?:as|into) (?!well\b|the\b)|(?:make {_IT}|in|to|prefer|rather have) (?=(?:an?|one|bullet) )"
    r"|on (?=an? (?:\w+ ){0,3}(?:calendar|timeline|board)\b))"
    r"|^(?=(?:an? )?(?:\w+ ){1,3}(?:instead|please)\b)"
)
_ONLY_A_LAYOUT = (
    r"(?:(?:ok|now|no|actually|please|can you) )*"
    rf"(?:make {_IT}|(?:(?:turn|put|show|do|give me) {_IT} )?(?:as|into|in|on)) "
    r"an? (?:\w+ )?(?P<name>\w+)(?: instead| please)*(?: \?)?$"
)
_ONE_ENTRY = (
    r"(?:write|draft) (?:out |up )?(?:the (?:first|second|third|fourth|fifth|last|best) \w*[^s\W]|number NUM)\b"
)
_OWN = Words("the, my, our, your, this, that, each, every")
_SUPPLYING = Words(HANDING_OVER, MAKING)
_SHAPE_OF = {name: shape for shape, record in SHAPES.items() for name in Words(record.ruled_out_by)}
_SHAPE_OF |= {"board": Shape.TRACKER, "timeline": Shape.SCHEDULE, "sequence": Shape.CALENDAR}
# Any result that is laid out in time goes by these names.
_ANY_PLAN = Words("plan, schedule, timeline, timetable, roadmap, steps, course, lesson, sequence")
_LAYOUT = Words(*_SHAPE_OF, *SHAPES, "dates, times, table, titles, paragraphs, side, cycle, repeating, boxes")
_VERBS = {"compare": Shape.COMPARISON, "track": Shape.TRACKER, "schedule": Shape.CALENDAR}
_AFTERTHOUGHT = Words("instead, please, again, too, now, version, format, form")
_MOST_ENTRIES = 1000
_FEW_WORDS = 11
_SOFTWARE_PART = Words("""
    tests, test coverage, test suite, bug, bugs, build, linter, lint errors, type hints, types, logging, endpoint, api,
    button, dropdown, navbar, modal, dark mode, login, auth, authentication, css, function, component, migration,
    dependency, dependencies, readme, docstrings, error handling, validation, caching, pagination, code, dockerfile
""")
_SOFTWARE_WORK = (
    r"\b(?:add|write|run|fix|update|remove|refactor|implement|debug) (?:(?:a|an|the|some|more|unit|integration) )*"
    rf"{_SOFTWARE_PART}(?: (?:to|for|in|on|too|please|as well)\b|(?: \?)?$)"
)
# A result in one of these domains may well have such a part.
_MAY_HOLD_SOFTWARE = (Intent.BUILD, Intent.LAUNCH, Intent.ROADMAP, Intent.LEARN)
_TITLE_CHARACTERS, _MAX_CLAUSES = 240, 8


def read_previous(given: object) -> Output:
    """The `previous` argument: an `Output`, or its JSON as a dict or as text."""
    if isinstance(given, Output):
        return given
    if isinstance(given, str | bytes):
        try:
            given = json.loads(given)
        except (ValueError, RecursionError):
            raise InputError("previous is not valid JSON; it must be an Output or its JSON") from None
    if not isinstance(given, Mapping):
        raise InputError(f"previous must be an Output or its JSON, not {type(given).__name__}")
    # Validation is one call that no thread can make way in.
    if any(isinstance(part, list | dict) and len(part) > _MOST_ENTRIES for part in (given, *given.values())):
        raise InputError(f"previous is not an output: it holds a list or an object of over {_MOST_ENTRIES:,} entries")
    if "turn" in given and "output" in given:
        raise InputError("previous must be an output, and this is a route: pass its output")
    try:
        return cast(Output, read_decision(OUTPUT.name, given))
    except InputError as error:
        raise InputError(f"previous is not an output: {error}") from None


def summary(previous: Output) -> dict[str, Any]:
    """What the LLM is told of the previous output. Fixtures are named by this, so it must never change."""
    names = ("intent", "shape", "content_mode", "complexity", "item_count", "time_horizon_days")
    return {
        "title": previous.title[:_TITLE_CHARACTERS],
        **{name: getattr(previous, name) for name in names},
        "custom_properties": [{"name": each.name, "type": each.type} for each in previous.custom_properties],
    }


def is_software_work(message: Message, previous: Output) -> bool:
    """Whether the message changes some program, which a trip or a meal plan is not: "add tests"."""
    if previous.intent in _MAY_HOLD_SOFTWARE or not SOFTWARE.isdisjoint(previous.request.lower().split()):
        return False
    return any(re.search(_SOFTWARE_WORK, clause.text) for clause in message.clauses[:_MAX_CLAUSES])


def only_names_a_layout(analysis: Analysis) -> bool:
    """Whether the message has no subject of its own, and so is about the result before it: "as a checklist"."""
    whole, own = analysis.message.whole, analysis.catalog.recogniser
    found = len(whole.words) < _FEW_WORDS and re.match(_ONLY_A_LAYOUT, whole.text)
    return bool(found and (found["name"] in _LAYOUT or (own and own.mentioned(whole))))


def revised_reading(analysis: Analysis, previous: Output) -> tuple[Reading, bool]:
    """The reading after a revision, and whether the words leave no doubt of it."""
    before, records = previous.shape, analysis.catalog.shapes
    shape = _shape_asked_for(analysis, before) or before
    if shape not in records:
        return Reading(before, previous.content_mode), False
    if shape == before:
        others = (word for word in _LAYOUT.intersection(analysis.message.whole.words) if word not in _ANY_PLAN)
        plain = all(_SHAPE_OF.get(word, word) == shape for word in others)
        if own := analysis.catalog.recogniser:
            plain = plain and own.mentioned(analysis.message.whole) <= {shape}
        return Reading(shape, previous.content_mode), plain
    record = records[shape]
    if record.content_mode is not None or record.usually_items is False:
        return Reading(shape, bool(record.content_mode)), True
    if shape not in SHAPES:
        return Reading(shape, True), True
    # Entries stay what they were, if the earlier shape could hold either kind.
    either = records[before].content_mode is not False
    steps = "steps" in analysis.message.whole.words or (either and not previous.content_mode)
    return Reading(shape, not steps), True


def _shape_asked_for(analysis: Analysis, before: str) -> str | None:
    """The shape in "put it on a calendar" or "give me a checklist", but not in "add a budget" or "fix the list"."""
    requests, timed = [], analysis.catalog.shapes[before].spans_time
    for clause in analysis.message.clauses[:_MAX_CLAUSES]:
        for lead in islice(_into().finditer(clause.text), _MAX_CLAUSES):
            first = clause.word_at(lead.end())
            name = list(takewhile(lambda word: word not in _AFTERTHOUGHT, clause.words[first:]))
            requests += [parse(clause.part(first, first + len(name)))] if name else []
        own = parse(clause)
        if before is Shape.DOCUMENT and own.opener in HANDING_OVER and _lists_things(own):
            return Shape.CHECKLIST
        if before is Shape.CHECKLIST and re.match(_ONE_ENTRY, own.order.text):
            return Shape.DOCUMENT
        if own.opener in _VERBS and not timed and before is not Shape.DOCUMENT:
            return _VERBS[own.opener]
        if own.opener in _SUPPLYING and own.form is Form.THING and own.clause.words[own.subject] not in _OWN:
            requests.append(own)
    named = (_named(request, analysis.catalog, timed) for request in requests)
    return next((shape for shape in named if shape and shape not in analysis.excluded), None)


def _lists_things(request: Request) -> bool:
    return any(hit.cue.labels.get("content_mode") and hit.cue.decisive for hit in request_hits(request))


def _named(request: Request, catalog: Catalog, timed: bool) -> str | None:
    """The shape that a request names. `timed` is whether the one before it was laid out in time."""
    if catalog.recogniser and (own := catalog.recogniser.named(request)):
        return own
    if ("list", "of") in pairwise(request.phrase):
        return Shape.CHECKLIST
    hits = [hit.cue for hit in request_hits(request) if hit.cue.name.startswith("names-")]
    if firm := next((cue.labels["shape"] for cue in hits if "shape" in cue.labels), None):
        return Shape(firm)
    return None if request.head in _ANY_PLAN and timed else _SHAPE_OF.get(request.head)


@cache
def _into() -> re.Pattern[str]:
    return re.compile(_INTO)
