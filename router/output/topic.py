"""Turn the sentence that asks into the pieces of English that a proposal's labels are made of.

Where its grammar is not plain, the sentence is quoted, which reads well whatever it says.
"""

import re
from itertools import takewhile
from typing import NamedTuple

from router.output.extract.title import capitalised
from router.output.prose import PROSE
from router.output.subject import (
    ARTICLE,
    DETERMINER,
    MAKING,
    PREPOSITION,
    SUBORDINATOR,
    TASK,
    Form,
    find_subject,
    is_vague,
    phrase,
    phrase_end,
)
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
    project, daily, weekly, monthly, annual, day, week, month, year, travel, study, to, do, best, NUM
""")
# "Ideas for a party" are about the party, as "a plan for a party" is.
GENERIC = Words("ideas, options, tips, ways, suggestions, things, recommendations, strategies, topics")
TELLING = Words("explain, discuss, summarize, summarise, rewrite, analyze, analyse, review, evaluate, assess, ask")
NOT_A_NOUN_PHRASE = Words("""
    i, we, you, he, she, it, they, i'm, we're, i've, we've, i'd, it's, you're, there, there's, here, here's, is, are,
    was, were, am, be, has, have, had, do, does, did, can, could, should, would, will, must, what, what's, which, who,
    how, why, where, when, not, no, don't, can't, won't, isn't, doesn't, need, needs, want, wants, keeps, got, help,
    act, imagine, pretend, assume, whether, give, this, that, these, those, them, me, us, if, hi, hello, thanks, ok
""")
FOREIGN = Words("""
    de, la, el, los, las, una, un, para, por, que, con, del, le, les, des, une, pour, avec, du, et, der, die, das,
    ein, eine, einen, und, mit, ich, mir, um, uma, com, di, il, een, voor, en, y
""")
NOT_PLURAL = Words("""
    christmas, series, news, analysis, business, status, focus, campus, syllabus, tennis, diabetes, physics, maths,
    days, nights, weeks, months, years, hours, minutes, words, steps, instructions, pros, cons, costs, differences
""")
_LINKING = Words(PREPOSITION, SUBORDINATOR, "to, of, vs")
_ENDS_A_NOUN = Words(_LINKING, "and, or, QUOTE, titled, called, my, our, the, a, an")
_ADDRESSED = {"my": "your", "our": "your", "myself": "yourself", "ourselves": "yourselves", "i'm": "you're"}
_ADDRESSED |= {"i am": "you are", "i was": "you were", "we're": "you're", "i've": "you've", "we've": "you've"}
_ADDRESSED |= {"i'll": "you'll", "we'll": "you'll", "i'd": "you'd", "we'd": "you'd", "mine": "yours"}
_ADDRESSED |= dict.fromkeys(["i", "we", "me", "us"], "you")
_BEFORE_A_NUMBER = Words(DETERMINER, NUMBER_WORDS, "top, best, grade, year")
_CHARACTERS = 56
_QUOTED_CHARACTERS = 68
_COUNTING = Words(DETERMINER, NUMBER_WORDS - {"one"}, "top, few, of, to, or")
_NOT_IN_A_NAME = Words(NOT_PLURAL, "most, best, good, great, NUM")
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


class Topic(NamedTuple):
    """Each field is empty where the prompt does not give it."""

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
    """The same, with their count and subject: "10 blog titles on AI safety"."""
    options: str = ""
    """What there is to compare."""
    prose: str = ""
    """The one text that is asked for: "an essay on bees"."""
    prose_noun: str = ""


def read_topic(request: str, title: str) -> Topic:
    message = clean(request)
    text, clause = message.request, message.whole
    if not clause.words:
        return Topic()
    form, first, verb, _ = find_subject(clause)
    words = clause.words[first : phrase_end(text, clause, first, _CHARACTERS)[0]]
    if is_vague(clause.words[first:]):
        return _quoted(title)
    if form is Form.OTHER:
        form = _bare_form(words)
    if form is Form.TASK:
        return _task(_spoken(text, clause, first))
    if form is Form.THING and words[0] not in NOT_A_NOUN_PHRASE - {"this", "these"}:
        return _thing(text, clause, first, verb)
    said = capitalised(phrase(text, clause, 0, _QUOTED_CHARACTERS)).removesuffix("…")
    end, whole = phrase_end(text, clause, 0, _QUOTED_CHARACTERS)
    cut = (
        not whole or end < len(clause.words) or clause.tokens[-1].end() - clause.tokens[0].start() > 2 * len(said) + 20
    )
    return _quoted(said + ("…" if cut else "?" * clause.asks))


def _quoted(words: str) -> Topic:
    quoted = f"“{words}”"
    return Topic(f"for {quoted}", f"for {quoted}", f"on {quoted}")


def _bare_form(words: list[str]) -> Form:
    """The form of words that no known opening introduces."""
    if not "".join(words).isascii() or not FOREIGN.isdisjoint(words) or words[0] in NOT_A_NOUN_PHRASE:
        return Form.OTHER
    if words[0] in PREPOSITION or words[0] in SUBORDINATOR or len(words) == 1:
        return Form.OTHER
    if words[1] in DETERMINER - {"each", "every", "this"} and words[0] not in NUMBER_WORDS:
        # Probably an order with a verb that is not listed: "digitize my photos".
        return Form.OTHER if words[0].endswith(("ing", "ed", "s")) or words[1] in ("me", "us") else Form.TASK
    if words[1] in ("up", "out", "down") or (words[1] in NUMBER_WORDS and words[0] not in _BEFORE_A_NUMBER):
        return Form.OTHER
    # An article ahead of any linking word follows a verb: "gut and redo a kitchen".
    if not ARTICLE.isdisjoint(takewhile(lambda word: word not in _LINKING, words[1:])):
        return Form.OTHER
    main = takewhile(lambda word: word not in ("that", "which", "who"), words)
    return Form.THING if NOT_A_NOUN_PHRASE.isdisjoint(main) else Form.OTHER


def _task(task: str) -> Topic:
    task = re.sub(r"^teach you (?:how to |to |about )?", lambda m: "learn " + m[0][10:], task, flags=re.I)
    task = task[:1].lower() + task[1:]
    in_words = task.partition(" ")[0] in TELLING
    return Topic(f"to {task}", f"to {task}", f"to {task}" if in_words else f"on how to {task}")


def _thing(text: str, clause: Clause, first: int, verb: str) -> Topic:
    words = clause.words
    end = phrase_end(text, clause, first, _CHARACTERS)[0]
    noun = first
    while noun < end - 1 and words[noun] in _COUNTING:
        noun += 1
    link = next((at for at in range(noun + 1, end) if _ends_noun(text, clause, at)), end)
    head, whole = words[link - 1], _spoken(text, clause, first).removeprefix("some ")
    short = _spoken(text, clause.part(0, link), first)

    if (
        (head in PROSE or head in LAYOUT)
        and noun == first
        and words[first] != "one"
        and not head.endswith(("s", "copy"))
    ):
        whole, short = _with_article(whole), _with_article(short)

    if verb == "compare" or "vs" in words[first:end]:
        return Topic(f"to compare {whole}", f"to compare {whole}", f"comparing {whole}", options=whole)
    plain = set(words[noun : link - 1]) <= PLAIN_MODIFIER | NUMBER_WORDS
    if head in LAYOUT:
        return _served(text, clause, link, plain=plain) or _named(whole if plain else short)

    plural = head.endswith("s") and not head.endswith(("ss", "'s")) and head not in NOT_PLURAL
    written = head in PROSE or head in PUBLISHED
    if written and verb in ("", "create", "make") and head not in ("videos", "reels", "episodes", "podcasts", "topics"):
        verb = "write"
    # "10 blogs" says enough, and leaves the label short.
    named = short if head in _TITLED and words[first] in NUMBER_WORDS else whole
    topic = _named(named)._replace(about=f"on {whole}")
    if verb and not verb.startswith("plan"):
        topic = topic._replace(goal=f"to {verb} {named}")
    if head in GENERIC:
        topic = _served(text, clause, link, plain=plain) or topic
    if head in PROSE:
        return topic._replace(prose=whole, prose_noun=head)
    if not plural:
        return topic
    start = max([noun, link - 4, *(at + 1 for at in range(noun, link - 1) if words[at] in _NOT_IN_A_NAME)])
    entries = _spoken(text, clause.part(0, link), start)
    entries, things = "ideas" if entries.lower() in ("things", "ways", "ideas") else entries, whole
    if head in _TITLED or words[link - 2 : link] == ["blog", "posts"]:
        titles = f"{_TITLED.get(head, 'post')} titles"
        entries, things = (re.sub(rf"\b{head}\b", titles, part, count=1, flags=re.I) for part in (entries, whole))
    return topic._replace(entries=entries, pieces=entries if head in PUBLISHED else "", things=things, options=things)


def _ends_noun(text: str, clause: Clause, at: int) -> bool:
    """A linking word does, unless it is inside a compound such as "step-by-step"."""
    start, end = clause.tokens[at].span()
    compound = "-" in (text[start - 1 : start], text[end : end + 1]) or clause.words[at - 1 : at + 1] == ["step", "by"]
    return clause.words[at] in _ENDS_A_NOUN and not compound


def _served(text: str, clause: Clause, link: int, *, plain: bool) -> Topic | None:
    """What a plan or some tips are for. The labels offer other layouts, so they speak of that instead."""
    words = clause.words
    if link + 1 >= len(words):
        return None
    if words[link] == "to" and (words[link + 1] in TASK or words[link + 1] in MAKING):
        return _task(_spoken(text, clause, link + 1))
    if plain and words[link] in ("for", "of", "on") and words[link + 1] not in NOT_A_NOUN_PHRASE:
        return _named(_spoken(text, clause, link + 1))
    return None


def _named(name: str) -> Topic:
    return Topic(f"for {name}", f"for {name}", f"on {name}")


def _with_article(name: str) -> str:
    return f"an {name}" if re.match("(?!us[ea]|uni|one|eu)[aeiou]|hour|8", name, re.I) else f"a {name}"


def _spoken(text: str, clause: Clause, first: int) -> str:
    """A phrase as the assistant would say it back: "my site" becomes "your site", and quotations stay."""
    said = phrase(text, clause, first, _CHARACTERS)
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
