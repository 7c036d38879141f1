"""How each reading of an output is put to the person.

The prompt's words fill a slot only where its grammar is plain. Every template list ends in one with no slot.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from router.output.extract.title import ADJECTIVE, capitalised, excerpt, is_english
from router.output.labels import ShapeRecord
from router.output.request import Form, Request, find_request, noun_phrase_end
from router.output.word_lists import (
    ARTICLE,
    DETERMINER,
    HANDING_OVER,
    NOT_A_NOUN_PHRASE,
    PLURAL_RESULTS,
    PREPOSITION,
    PROSE,
    SUBORDINATOR,
    TASK_VERBS,
    WISH,
    WRITTEN_PIECES,
)
from router.text.clauses import Clause
from router.text.clean import clean
from router.text.numbers import NUMBER_WORDS
from router.text.word_lists import Words

_CHARACTERS = 48
# A list of these gives their titles, not their text.
_TITLED = {
    **{f"{piece}s": piece for piece in Words("blog, article, essay, video, episode, chapter, newsletter, podcast")},
    "stories": "story",
}
_PUBLISHED = Words(*_TITLED, WRITTEN_PIECES, "tweets, emails, reels, captions, titles, headlines")
_THINGS = Words(PLURAL_RESULTS - Words("things, ways, steps, instructions, directions, procedure"), _PUBLISHED)
_LAYOUT = Words("""
    plan, schedule, itinerary, calendar, routine, budget, curriculum, syllabus, checklist, tracker, timeline,
    timetable, agenda, roadmap, steps, guide
""")
# Any shape can be "for" one of these. "A budget for a poem" is nonsense.
_OCCASION = Words("""
    trip, vacation, holiday, getaway, tour, honeymoon, party, wedding, meeting, conference, workshop, festival,
    retreat, offsite, reunion, event, launch, campaign, fundraiser, renovation, migration, move
""")
_LEARNING = Words("learn, master")
# These ask the assistant for an answer, and are no goal of the person's.
_NO_GOAL = Words(
    HANDING_OVER - {"find"},
    """explain, discuss, summarize, summarise, rewrite, analyze, analyse, review, evaluate, assess, ask, know, go,
    see, compare, contrast, rank, teach, calculate""",
)
# Each shows that a phrase holds a clause, points at something outside it or is material.
_NOT_PLAIN = Words(NOT_A_NOUN_PHRASE, SUBORDINATOR, "following, above, below, please, QUOTE, CODE, URL, NAME")
_PLAIN_TEXT = re.compile(r"[\w$£€][\w $£€%+#&'-]*(?:,\d{3}[\w '-]*)*")
_UNSAID = Words(DETERMINER, NUMBER_WORDS, ADJECTIVE, "top, best, great, few, most, more, other, different, certain")
_ADJECTIVE_ENDING = re.compile(r"(?:ble|ful|ive|ous|est|ent|ant|ary|ar|al|ic|ed|ly|'s)$")
_WISH = re.compile(rf"\b(?:{WISH}|help (?:me|us)(?: to)?) $")
_FULL_NAMES = {"mail": "email", "release": "press release", "ed": "op-ed"}
_ADDRESSED = {"my": "your", "our": "your", "myself": "yourself", "ourselves": "yourselves"}


class Slots(NamedTuple):
    """What the catalog's templates are filled with. Each field is empty unless the prompt surely gives it."""

    goal: str = ""
    """What steps lead to: "to write 10 blogs"."""
    skill: str = ""
    """The same, if it is to learn something."""
    purpose: str = ""
    """The occasion that a result serves: "for a trip to Peru"."""
    entries: str = ""
    """The things that are asked for: "blog titles"."""
    pieces: str = ""
    """The same, if they are to be published."""
    things: str = ""
    """The same, with their count and topic: "10 blog titles on AI safety"."""
    options: str = ""
    """What there is to compare."""
    prose: str = ""
    """What the one text that is asked for is called: "essay"."""


def label(slots: Slots, shape: ShapeRecord, items: bool) -> str:
    """The name of a choice: "Action plan to write 10 blogs"."""
    own = shape.items if items else shape.steps
    return _filled(own.labels, slots) if own else _plain_label(shape, items)


def promise(slots: Slots, shape: ShapeRecord, items: bool) -> str:
    """What the person will get: "I'll give you the actual blog titles"."""
    if own := shape.items if items else shape.steps:
        return _filled(own.promises, slots)
    name = _plain_label(shape, items)
    # "SWOT analysis" keeps its capitals.
    return f"I'll give you the {name[0].lower() + name[1:] if name[1:].islower() else name}"


def description(shape: ShapeRecord, items: bool) -> str:
    own = shape.items if items else shape.steps
    return own.description if own else f"{shape.description}."


def _plain_label(shape: ShapeRecord, items: bool) -> str:
    return shape.label if items or shape.content_mode is False else f"{shape.label}, as steps"


def _filled(templates: Sequence[str], slots: Slots) -> str:
    """The first template whose slots are filled, and not with its own words: "Action plan to plan a party"."""
    fields = slots._asdict()
    for template in templates:
        fills = [fields[name].lower() for name in re.findall(r"{(\w+)}", template)]
        own = re.findall(r"(?<!{)\b\w{4,}", template.lower())
        if all(fills) and not any(re.search(rf"\b{word}s?\b", fill) for word in own for fill in fills):
            break
    return capitalised(template.format_map(fields))


def read_slots(sentence: str) -> Slots:
    """The slots for a decision's `request`, which is all that a proposal has of the prompt."""
    message = clean(sentence)
    text, request = message.request, find_request(message)
    if not request.clause.words or request.is_vague or not is_english(request.clause):
        return Slots()
    if request.form is Form.THING:
        return _thing(text, request)
    return _task(text, request.clause, request.subject) if _is_surely_a_task(request) else Slots()


def _is_surely_a_task(request: Request) -> bool:
    if request.form is not Form.TASK:
        return request.form is Form.METHOD
    words, first = request.clause.words, request.subject
    verb, after = words[first], words[first + 1 : first + 2]
    # Most verbs are nouns too: "train tickets to Rome", "research paper on bees".
    has_an_object = not Words(DETERMINER, "up, out").isdisjoint(after)
    return has_an_object or verb in _LEARNING or bool(_WISH.search(" ".join([*words[:first], ""])))


def _task(text: str, clause: Clause, first: int) -> Slots:
    """The slots for the verb phrase that starts at this word."""
    verb, rest = clause.words[first], first + 1
    if clause.words[first : first + 2] in (["teach", "me"], ["teach", "us"]):
        verb, rest = "learn", first + 2
    if verb in _NO_GOAL or verb in _NOT_PLAIN or verb == "NUM" or not (said := _plain(text, clause, rest)):
        return Slots()
    goal = f"to {verb} {said}"
    return Slots(goal=goal, skill=goal if verb in _LEARNING else "")


def _thing(text: str, request: Request) -> Slots:
    """The slots for a subject that is a noun phrase."""
    clause, first, verb, words = request.clause, request.subject, request.verb, request.clause.words
    whole = _plain(text, clause, first).removeprefix("some ")
    if verb == "compare":
        return Slots(options=whole)
    noun = next((at for at in range(first, len(words)) if words[at] not in DETERMINER), first)
    link = max(noun_phrase_end(clause, noun), noun + 1)
    head, after = words[link - 1], words[link : link + 2]
    if head in _THINGS and head.endswith("s"):
        return _things(text, clause.part(first, link), whole, verb)
    if head in _LAYOUT:
        # The labels offer other layouts, so they speak of what this one is for.
        if len(after) == 2 and after[0] == "to" and after[1] in TASK_VERBS:
            return _task(text, clause, link + 1)
        return _occasion(text, clause, link + 1) if len(after) == 2 and after[0] == "for" else Slots()
    if head in _OCCASION:
        return _occasion(text, clause, first)
    # Without its article, a name does not fit into a sentence.
    named = whole if words[first] in DETERMINER else ""
    if request.wants_prose and head in PROSE:
        prose = _FULL_NAMES.get(head, head)
        return Slots(goal=f"to write {named}" if named else "", prose=prose)
    return Slots(goal=f"to {verb} {named}" if named and verb in ("build", "design", "develop", "set up") else "")


def _occasion(text: str, clause: Clause, first: int) -> Slots:
    words = clause.words
    if words[first] not in DETERMINER or words[noun_phrase_end(clause, first + 1) - 1] not in _OCCASION:
        return Slots()
    said = _plain(text, clause, first)
    return Slots(purpose=said and f"for {said}")


def _things(text: str, name: Clause, whole: str, verb: str) -> Slots:
    """The slots for several things. `name` ends with their noun, and `whole` also has their topic."""
    head = name.words[-1]
    kinds = [at for at, word in enumerate(name.words[:-1]) if word not in _UNSAID]
    # One noun before the head says which kind: "ski resorts". A part of a longer name may say something else.
    is_kind = kinds == [len(name.words) - 2] and not _ADJECTIVE_ENDING.search(name.words[-2])
    if is_kind and kinds[0] and all(text[name.tokens[at].start()].isupper() for at in (-3, -2)):
        is_kind = False  # "New York hotels"
    entries = (is_kind and _plain(text, name, kinds[0])) or head
    goal = ""
    if head in _PUBLISHED and verb in ("write", "draft", "create") and name.words[0] in NUMBER_WORDS:
        counted = _plain(text, name, 0)
        goal = counted and f"to {verb} {counted}"
    if head in _TITLED or name.words[-2:] == ["blog", "posts"]:
        titles = f"{_TITLED.get(head, 'post')} titles"
        entries, whole = (re.sub(rf"\b{head}\b", titles, part, count=1, flags=re.I) for part in (entries, whole))
    return Slots(goal=goal, entries=entries, pieces=entries if head in _PUBLISHED else "", things=whole)


def _plain(text: str, clause: Clause, first: int) -> str:
    """The rest of the clause as the assistant would say it back, or nothing unless it is one short, plain phrase."""
    words = clause.words[first:]
    if not words or not _NOT_PLAIN.isdisjoint(words) or words[-1] in Words(PREPOSITION, DETERMINER, "to, of, and"):
        return ""
    start, stop = clause.tokens[first].start(), clause.tokens[-1].end()
    # A phrase does not start inside a compound or a list: "re-tile a floor", "sort, scan and label".
    if stop - start > _CHARACTERS or text[:start].rstrip().endswith(("-", ",", ":", "/")):
        return ""
    said = excerpt(text, clause, first, _CHARACTERS).replace("’", "'")
    if len(said) < stop - start or not _PLAIN_TEXT.fullmatch(said):
        return ""
    if words[0] in ARTICLE:
        said = said[0].lower() + said[1:]
    return re.sub(rf"(?<![\w-]){Words(*_ADDRESSED)}(?![\w-])", lambda match: _ADDRESSED[match[0]], said)
