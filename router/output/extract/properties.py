"""The extra fields that a prompt asks each entry to have."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Literal, NamedTuple

from router.output.decision import CustomProperty
from router.output.request import Request
from router.text.clean import Message
from router.text.word_lists import Words

PropertyType = Literal["text", "number", "money", "date", "choice"]

_FIELDS: dict[PropertyType, Words] = {
    "text": Words("""
        owner, assignee, author, director, location, address, link, url, note, description, source, vendor,
        supplier, speaker, caption, hashtags, dependencies, next step, next action, phone number, subject line
    """),
    "number": Words("""
        sprint, rating, calories, duration, quantity, score, reps, sets, points, hours, minutes, count, distance,
        estimate, effort, probability, percentage, servings, macros, prep time, cook time, cooking time, runtime
    """),
    "money": Words("cost, price, salary, amount, fee, revenue, price range, deal size, deal value, cost estimate"),
    "date": Words("deadline, date, eta"),
    "choice": Words("status, priority, difficulty, category, stage, severity, platform, channel, genre, risk level"),
}
# These give a type to a field that is surely one, but alone they are no sign of a field: "with a budget".
_HINTS: dict[PropertyType, Words] = {
    "text": Words("contact, name, title"),
    "number": Words("number, year, age, weight, length, time, rank, total, protein, days"),
    "money": Words("budget, spend, value, rent, pay, rate, balance"),
    "date": Words("day, due, when"),
    "choice": Words("type, level, tier, state, format, segment, phase"),
}
_KNOWN = {name: kind for kind, names in _FIELDS.items() for name in names}
_TYPES = {name: kind for kind, names in _HINTS.items() for name in names} | _KNOWN

FILLER = Words("""
    a, an, the, its, their, one, estimated, approximate, approx, rough, expected, suggested, typical, average, short,
    brief, current, assigned, exact, exactly, also, actual, likely, respective, corresponding,
    quick, own, different
""")
QUALIFIER = Words("""
    due, start, end, send, publish, release, target, renewal, notice, delivery, launch, promised, expiry, unit, total,
    ticket, entry, story, word, page, task, funnel, deal, payment, rsvp, time, star, purchase, posting, completion
""")
NO_FIELD = Words("""
    no, not, i, we, you, my, our, your, me, it, they, them, that, which, who, is, are, be, so, if, but, how, what,
    why, whether, where, this, these, to, in, at, by, with, on, under, than, etc, please, then, make, keep, use,
    more, other
""")
FOOD = Words("recipes, recipe, desserts, snacks, bake, baking, smoothies, cookies, bars, sweetened, cake, cakes")
SHOWING = Words("include, including, give, list, show, showing, add, provide, note, specify, state, mention, assign")
# A negation, or a verb whose "with" brings no list: "come up with", "help with".
_NOT_AFTER = ("n't ", *(f" {word} " for word in Words("not, dont, never, up, help, stick, deal, dealing, start, go")))
MAX_PROPERTIES = 12
_MAX_LISTS = 8
_MAX_WORDS = 3


@dataclass(frozen=True)
class FieldRule:
    """A wording that introduces fields. Its group `fields` lists them.

    After an `explicit` one any noun is a field. After the others, it takes known fields to show
    that the list is one of fields.
    """

    name: str
    pattern: str
    needs: Words
    example: str
    explicit: bool = True

    @cached_property
    def regex(self) -> re.Pattern[str]:
        return re.compile(rf"\b(?:{self.pattern})")


_RUN = r"(?:[^.?!:;\n]|\.(?=\w))"
_FIELD_LIST = rf"(?P<fields>(?:\s{{0,4}}\n[ \t]{{0,8}}(?:[-*•]|\d\d?[.)]) [^\n]{{1,120}}){{1,20}}|{_RUN}{{1,240}})"
_EACH = r"(?:each|every)\b(?! (?:of the \w+ )?(?:day|weekday|week|month|morning|night|year|other)s?\b)"
_COLUMNS = Words("columns, column, fields")
_EACH_WORDS = Words("each, every")

FIELD_RULES = (
    FieldRule(
        "named-columns",
        rf"(?:{_COLUMNS}(?: (?:are|should be))? ?:|(?:with|include|add|has|have|use|and) (?:an? |the |these |\d\d? )?"
        rf"{_COLUMNS}\b(?: for| of| named| called| like)?:?(?! (?:on|about|in|to|that)\b)) ?{_FIELD_LIST}",
        _COLUMNS,
        "a table with columns Date, Platform, Hook",
    ),
    FieldRule(
        "columns-last",
        rf"(?:with|include|add) (?P<fields>{_RUN}{{1,120}}?) (?:as )?{_COLUMNS}\b(?!:| for)",
        _COLUMNS,
        "a reading list with mood and length columns",
    ),
    FieldRule(
        "each-first",
        rf"(?:each(?: one)? with|each(?: \w+){{0,2}}? (?:(?:should|must|to) (?:have|include|show|list)|needs)"
        rf"|for {_EACH}(?: \w+){{0,2}}?[,:]? (?:please )?(?:{SHOWING}|tell|i want|i need)(?: me)?)\b:? ?{_FIELD_LIST}",
        _EACH_WORDS,
        "List 5 hikes. For each one, give the trailhead and distance",
    ),
    FieldRule(
        "each-last",
        rf"(?:with|include|including|showing|add) (?P<fields>(?:(?!\bwith\b){_RUN}){{1,120}}?) (?:for|of|on) {_EACH}",
        _EACH_WORDS,
        "10 wines with region and grape for each",
    ),
    FieldRule(
        "known-fields",
        rf"(?:with|includes?|including|showing|tracking|plus):? ?(?=(?<!\w){_FIELD_LIST})",
        Words("with, include, includes, including, showing, tracking, plus"),
        "a backlog with owner, sprint and due dates",
        explicit=False,
    ),
)
_ADDED = FieldRule("added", rf"(?:add|show) {_FIELD_LIST}", Words("add, show"), "add prices", explicit=False)
_DROPPED = rf"\b(?:remove|drop|delete|lose|without|no|hide|skip|forget|don't need|get rid of) ({_RUN}{{1,120}})"
_NEEDED = Words(*(rule.needs for rule in FIELD_RULES))
_KNOWN_HEADS = frozenset(name.rpartition(" ")[2] + ending for name in _KNOWN for ending in ("", "s"))
_KNOWN_HEADS |= {"priorities", "categories", "statuses", "quantities", "salaries", "addresses"}


class _Field(NamedTuple):
    name: str
    type: PropertyType
    known: bool


def custom_properties(message: Message, request: Request) -> tuple[CustomProperty, ...]:
    """The fields that the first rule to find any finds."""
    if _NEEDED.isdisjoint(message.whole.words) or request.wants_prose:
        return ()
    return _found(message, FIELD_RULES)


def revised_properties(message: Message, before: Sequence[CustomProperty]) -> tuple[CustomProperty, ...]:
    """The earlier fields less those that the message drops, and then those that it adds."""
    dropped = " ".join(part.partition(" add ")[0] for part in re.findall(_DROPPED, message.folded))
    kept = {each.name: each for each in before if not re.search(rf"\b{re.escape(each.name)}s?\b", dropped)}
    added = {each.name: each for each in _found(message, (*FIELD_RULES, _ADDED))}
    return tuple((kept | added).values())[:MAX_PROPERTIES]


def _found(message: Message, rules: Sequence[FieldRule]) -> tuple[CustomProperty, ...]:
    words = message.whole.words
    found: dict[str, PropertyType] = {}
    for rule in rules:
        if not rule.needs.isdisjoint(words) and (rule.explicit or _has_known_field(words)):
            for field in fields(rule, message):
                found.setdefault(field.name, field.type)
        if found:
            break
    return tuple(CustomProperty(name=name, type=kind) for name, kind in list(found.items())[:MAX_PROPERTIES])


def _has_known_field(words: list[str]) -> bool:
    named = _KNOWN_HEADS.intersection(words)
    # In a recipe, dates are fruit.
    return bool(named) and (named != {"dates"} or FOOD.isdisjoint(words))


def fields(rule: FieldRule, message: Message) -> Iterator[_Field]:
    """The fields that one rule finds, outside quotations and negations."""
    text = message.folded
    for match in islice(rule.regex.finditer(text), _MAX_LISTS):
        start = match.start()
        if text.count('"', 0, start) % 2 or f" {text[max(start - 9, 0) : start]}".endswith(_NOT_AFTER):
            continue
        parts = _parts(match["fields"])
        named = [field for field in map(_field, parts) if field]
        known = [field for field in named if field.known]
        leads = bool(known) and _field(parts[0]) == known[0]
        if rule.explicit or (len(known) >= 2 and 3 * len(known) >= len(parts)) or (leads and len(parts) <= 3):
            yield from named
        elif leads or len(parts) <= 3:
            yield from known


def _parts(listed: str) -> list[str]:
    # Options in brackets mark a choice, and their commas do not part fields.
    listed = re.sub(r"\(([^()]*)\)", lambda inner: " =" if re.search("[,/]| or ", inner[1]) else "", listed)
    if "\n" not in listed and (closed := re.match(r".*? and [^,]*(?=,(?!.* and ))", listed)):
        listed = closed[0]
    parts = re.split(r"\n\s*(?:[-*•]|\d+[.)])|[,|&+]| and | plus | as well as ", listed)
    return [part for part in parts if part.strip()]


def _field(part: str) -> _Field | None:
    words = re.findall(
        r"[^\W_][\w'/-]*|[$€£]", re.split(r" (?:for|per|so|on each|of each|in a|as a) | each\b", part)[0]
    )
    while words and (words[0] in FILLER or words[:2] in (["sentence", "of"], ["line", "of"]) or words[0] == "of"):
        del words[0]
    if not 0 < len(words) <= _MAX_WORDS or words[-1] in FILLER or not NO_FIELD.isdisjoint(words):
        return None
    if not all(word[0].isalpha() and len(word) <= 30 for word in words):
        return None
    words[-1] = _singular(words[-1])
    name = " ".join(words)
    # "Date of birth" is a date, and so is "birth date".
    head = next((word for word in (name, " ".join(words[-2:]), words[-1]) if word in _TYPES), "")
    head = words[0] if words[1:2] == ["of"] or words[0] == "date" else head
    kind = "choice" if "=" in part or name.count("/") > 1 else _TYPES.get(head, "text")
    return _Field(name, kind, name in _KNOWN or (words[-1] in _KNOWN and QUALIFIER.issuperset(words[:-1])))


def _singular(word: str) -> str:
    """Of a known field. Any other word stays as it was typed."""
    forms = (word, word.removesuffix("s"), word.removesuffix("es"), word.removesuffix("ies") + "y")
    return next((form for form in forms if form in _KNOWN), word)
