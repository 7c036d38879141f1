"""How each reading of an output is put to the person, in the words of their prompt.

Where the request's grammar is not plain it is quoted, which reads well whatever it says.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from router.output.extract.title import capitalised, excerpt, excerpt_end
from router.output.labels import ShapeRecord
from router.output.request import Form, Request, find_request, guess_form, noun_phrase_end
from router.output.word_lists import ARTICLE, DETERMINER, NOT_A_NOUN_PHRASE, PROSE, TASK_VERBS
from router.text.clauses import Clause
from router.text.clean import clean
from router.text.numbers import NUMBER_WORDS
from router.text.word_lists import Words

# A list of these gives their titles, not their text.
_TITLED = {
    **{f"{piece}s": piece for piece in Words("blog, article, essay, video, episode, chapter, newsletter, podcast")},
    "stories": "story",
}
PUBLISHED = Words(*_TITLED, "posts, tweets, emails, reels, captions, titles, headlines, topics, poems")
LAYOUT = Words("""
    plan, schedule, itinerary, calendar, routine, budget, curriculum, syllabus, checklist, list, comparison, tracker,
    timeline, timetable, agenda, roadmap, table, steps, guide, outline, breakdown, program, programme, instructions
""")
PLAIN_MODIFIER = Words("""
    good, detailed, simple, full, complete, comprehensive, quick, short, basic, realistic, rough, step, by, action,
    project, daily, weekly, monthly, annual, hour, day, week, month, year, travel, study, to, do, best, NUM
""")
# "Ideas for a party" are about the party, as "a plan for a party" is.
GENERIC = Words("ideas, options, tips, ways, suggestions, things, recommendations, strategies, topics")
TELLING = Words("explain, discuss, summarize, summarise, rewrite, analyze, analyse, review, evaluate, assess, ask")
NOT_PLURAL = Words("""
    christmas, series, news, analysis, business, status, focus, campus, syllabus, tennis, diabetes, physics, maths,
    days, nights, weeks, months, years, hours, minutes, words, steps, instructions, pros, cons, costs, differences
""")
_ADDRESSED = {"my": "your", "our": "your", "myself": "yourself", "ourselves": "yourselves", "i'm": "you're"}
_ADDRESSED |= {"i am": "you are", "i was": "you were", "we're": "you're", "i've": "you've", "we've": "you've"}
_ADDRESSED |= {"i'll": "you'll", "we'll": "you'll", "i'd": "you'd", "we'd": "you'd", "mine": "yours"}
_ADDRESSED |= dict.fromkeys(["i", "we", "me", "us"], "you")
_CHARACTERS = 56
_QUOTED_CHARACTERS = 68
_COUNTING = Words(DETERMINER, NUMBER_WORDS - {"one"}, "top, few, of, to, or")
_NOT_IN_A_NAME = Words(NOT_PLURAL, "most, best, good, great, of, NUM")
_COMMON_OPENERS = Words(
    PLAIN_MODIFIER,
    LAYOUT,
    PROSE,
    NUMBER_WORDS,
    """
    top, ideas, fun, easy, cheap, healthy, my, our, birthday, wedding, party, gift, meal, dinner, lunch, workout,
    home, team, sales, content, social, family, kid, office, school, new, small, morning, weekend, book, product
""",
)


class Slots(NamedTuple):
    """What the catalog's templates are filled with. Each field is empty where the prompt does not give it."""

    goal: str = ""
    """What steps lead to: "to write 10 blogs"."""
    purpose: str = ""
    """What a result serves: "for 10 blogs", "to learn Spanish"."""
    about: str = ""
    """What a text is about: "on how to learn Spanish"."""
    entries: str = ""
    """The things that are asked for: "blog titles"."""
    pieces: str = ""
    """The same, if they are to be published."""
    things: str = ""
    """The same, with their count and topic: "10 blog titles on AI safety"."""
    options: str = ""
    """What there is to compare."""
    prose: str = ""
    """The one text that is asked for: "an essay on bees"."""
    prose_noun: str = ""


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
    fields = slots._asdict()
    usable = (t for t in templates if all(fields[name] for name in re.findall(r"{(\w+)}", t)))
    return capitalised(next(usable).format_map(fields))


def read_slots(sentence: str, title: str) -> Slots:
    """The slots for a decision's `request` and `title`, which are all that a proposal has of the prompt."""
    message = clean(sentence)
    text, request = message.request, find_request(message)
    clause, first = request.clause, request.subject
    if not clause.words:
        return Slots()
    if request.is_vague:
        return _quoted(title)
    end = excerpt_end(text, clause, first, _CHARACTERS)[0]
    form = guess_form(clause.words[first:end]) if request.form is Form.UNKNOWN else request.form
    if form in (Form.TASK, Form.METHOD):
        return _task(_spoken(text, clause, first))
    if form is Form.THING and clause.words[first] not in NOT_A_NOUN_PHRASE - {"this", "these"}:
        return _thing(text, request, end)
    said = capitalised(excerpt(text, clause, 0, _QUOTED_CHARACTERS)).removesuffix("…")
    end, whole = excerpt_end(text, clause, 0, _QUOTED_CHARACTERS)
    cut = (
        not whole or end < len(clause.words) or clause.tokens[-1].end() - clause.tokens[0].start() > 2 * len(said) + 20
    )
    return _quoted(said + ("…" if cut else "?" * clause.asks))


def _quoted(words: str) -> Slots:
    quoted = f"“{words}”"
    return Slots(f"for {quoted}", f"for {quoted}", f"on {quoted}")


def _task(task: str) -> Slots:
    task = re.sub(r"^teach you (?:how to |to |about )?", lambda m: "learn " + m[0][10:], task, flags=re.I)
    task = task[:1].lower() + task[1:]
    in_words = task.partition(" ")[0] in TELLING
    return Slots(f"to {task}", f"to {task}", f"to {task}" if in_words else f"on how to {task}")


def _thing(text: str, request: Request, end: int) -> Slots:
    """The slots for a subject that is a noun phrase, and is said up to the word `end`."""
    clause, first, verb, words = request.clause, request.subject, request.verb, request.clause.words
    noun = first
    while noun < end - 1 and words[noun] in _COUNTING:
        noun += 1
    link = _after_head(clause, noun, end)
    head, whole = words[link - 1], _spoken(text, clause, first).removeprefix("some ")
    short = _spoken(text, clause.part(0, link), first)

    if (
        (head in PROSE or head in LAYOUT)
        and noun == first
        and words[first] != "one"
        and not words[first].endswith("'s")
        and not head.endswith(("s", "copy"))
    ):
        whole, short = _with_article(whole), _with_article(short)

    if verb == "compare" or "vs" in words[first:end]:
        return Slots(f"to compare {whole}", f"to compare {whole}", f"comparing {whole}", options=whole)
    plain = set(words[noun : link - 1]) <= PLAIN_MODIFIER | NUMBER_WORDS
    if head in LAYOUT:
        return _served(text, clause, link, plain=plain) or _named(whole if plain else short)

    written = head in PROSE or head in PUBLISHED
    if written and verb in ("", "create", "make") and head not in ("videos", "reels", "episodes", "podcasts", "topics"):
        verb = "write"
    # "10 blogs" says enough, and leaves the label short.
    named = short if head in _TITLED and words[first] in NUMBER_WORDS else whole
    slots = _named(named)._replace(about=f"on {whole}")
    if verb and not verb.startswith("plan"):
        slots = slots._replace(goal=f"to {verb} {named}")
    if head in GENERIC:
        slots = _served(text, clause, link, plain=plain) or slots
    if head in PROSE:
        return slots._replace(prose=whole, prose_noun=head)
    if not _is_things(head):
        return slots
    start = max([noun, link - 4, *(at + 1 for at in range(noun, link - 1) if words[at] in _NOT_IN_A_NAME)])
    entries = _spoken(text, clause.part(0, link), start + (words[start] in ("and", "or") and start + 1 < link))
    entries, things = "ideas" if entries.lower() in ("things", "ways", "ideas") else entries, whole
    if head in _TITLED or words[link - 2 : link] == ["blog", "posts"]:
        titles = f"{_TITLED.get(head, 'post')} titles"
        entries, things = (re.sub(rf"\b{head}\b", titles, part, count=1, flags=re.I) for part in (entries, whole))
    return slots._replace(entries=entries, pieces=entries if head in PUBLISHED else "", things=things, options=things)


def _after_head(clause: Clause, noun: int, end: int) -> int:
    """The index after the noun that a label speaks of."""
    words, link = clause.words, min(max(noun_phrase_end(clause, noun), noun + 1), end)
    known = _is_things(words[link - 1]) or words[link - 1] in PROSE or words[link - 1] in LAYOUT
    for at in range(noun + 1, link):
        # That is "table" in "a table of fees", and "perks" in "perks and recognition".
        if (words[at] == "of" and words[at - 1] in LAYOUT) or (words[at] in ("and", "or") and not known):
            return at
    return link


def _is_things(noun: str) -> bool:
    return noun.endswith("s") and not noun.endswith(("ss", "'s")) and noun not in NOT_PLURAL


def _served(text: str, clause: Clause, link: int, *, plain: bool) -> Slots | None:
    """What a plan or some tips are for. The labels offer other layouts, so they speak of that instead."""
    words = clause.words
    if link + 1 >= len(words):
        return None
    if words[link] == "to" and words[link + 1] in TASK_VERBS:
        return _task(_spoken(text, clause, link + 1))
    if plain and words[link] in ("for", "of", "on") and words[link + 1] not in NOT_A_NOUN_PHRASE:
        return _named(_spoken(text, clause, link + 1))
    return None


def _named(name: str) -> Slots:
    return Slots(f"for {name}", f"for {name}", f"on {name}")


def _with_article(name: str) -> str:
    return f"an {name}" if re.match("(?!us[ea]|uni|one|eu)[aeiou]|hour|8", name, re.I) else f"a {name}"


def _spoken(text: str, clause: Clause, first: int) -> str:
    """A phrase as the assistant would say it back: "my site" becomes "your site", and quotations stay."""
    said = excerpt(text, clause, first, _CHARACTERS)
    word = clause.words[first]
    # A capital that opens the sentence goes, unless the word may be a name.
    common = word in _COMMON_OPENERS or re.search("(?:ing|ly|ful|ive|tion|ment|[^aeiu']s|[^l]es)$", word)
    if word in ARTICLE or (first == 0 and common and said[1:2].islower() and not said.partition(" ")[2][:1].isupper()):
        said = said[:1].lower() + said[1:]
    # A capital "I" after a capitalised word is a numeral: "World War I".
    person = rf"(?<![\w/-])(?!(?-i:US|ME)\b)({Words(*_ADDRESSED)})(?![\w'/-]|\.\w)"
    kept = r"""["“][^"”]*["”]|(?-i:\b[A-Z]\w+ I)(?= (?:and|for|in|to|with)\b|$)"""
    return re.sub(
        f"{kept}|{person}",
        lambda match: _ADDRESSED.get(match[1].lower(), match[1]) if match[1] else match[0],
        said.replace("’", "'"),
        flags=re.I,
    )
