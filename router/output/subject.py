"""What a request is about, as a short run of its own words that ends where a phrase ends."""

import re
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

from router.text.clauses import Clause
from router.text.numbers import NUMBER_WORDS
from router.text.word_lists import Words

POLITE = Words("""
    can you, could you, would you, will you, can u, please, kindly, just, now, also, then, i want you to, let's,
    i need you to, i'd like you to, i would like you to, your task is to, your job is to, you will, you to,
    my first request is, my first request is to, my request is, i was wondering if you could, are you able to
""")
WISHING = Words("""
    i want to, i need to, i'd like to, i would like to, we want to, we need to, we'd like to, we would like to,
    i have to, we have to, i'm trying to, i am trying to, i plan to, i'm planning to, i am planning to, i wanna,
    i'd love to, help me, help us, help me to, help us to, want to, need to, trying to
""")
HOW_TO = Words("""
    how do i, how can i, how should i, how do we, how can we, how should we, how do you, how to, how would i,
    how would you, how could i, how could we, how would we, what's the best way to, what is the best way to
""")
# After one of these comes the result itself, so the verb adds nothing to its name.
HANDING_OVER = Words("""
    give, gimme, provide, provide me with, list, list out, list down, suggest, recommend, brainstorm, name, share,
    show, tell, send, get me, find, propose, generate, come up with, think of, think up, dream up, make up, offer,
    i need, we need, need, i want, we want, i'd like, we'd like, i would like, looking for, i'm looking for,
    i am looking for, can i get, can i have, what are, what're, help me with, help with, i need help with, pick,
    describe, outline, identify, itemize, enumerate, lay out, map out, work out, estimate, walk me through
""")
MAKING = Words("""
    write, write up, write out, write down, draft, compose, create, make, produce, prepare, put together, draw up,
    design, develop, build, craft, plan, plan out, devise, formulate, construct, set up, compile, compare
""")
TASK = Words("""
    learn, teach, study, master, launch, start, open, organize, organise, track, schedule, lose, get, become, move,
    migrate, hire, grow, train, run, renovate, save, pay, sell, buy, fix, improve, turn, convert, choose, decide,
    evaluate, weigh, rank, explain, summarize, summarise, rewrite, analyze, analyse, keep, stop, quit, set, put,
    take, bring, find, host, publish, promote, raise, reduce, cut, split, divide, sort, fill, assess, install,
    manage, coordinate, arrange, allocate, break, figure, visit, spend, automate, replace, roll, onboard, expand,
    discuss, research, review, edit, cook, apply, record, practice, practise, switch, upgrade, declutter, redesign
""")
ARTICLE = Words("a, an, the, some")
DETERMINER = Words(ARTICLE, "my, our, your, his, her, their, this, these, those, each, every, me, us")
PREPOSITION = Words("""
    on, about, for, in, with, from, at, by, under, over, around, between, into, without, during, after, before, near,
    across, through, within, regarding, as, per, against, towards, toward, like, para, con, sobre, pour, avec, sur,
    für, mit, über, com
""")
# Each opens a part that the words before it can do without.
SUBORDINATOR = Words("""
    that, which, who, whose, where, when, while, so, because, since, if, but, whether, including, using, based,
    covering, featuring, focusing, focused, asking, explaining, telling, showing, describing, announcing, inviting,
    highlighting, detailing, outlining, saying, aimed, such, given, considering, i, we, i'm, we're, i've, we've,
    you, they, it's, that's, que, qui
""")
UNFINISHED = Words(
    DETERMINER - {"me", "us", "this", "these", "those"},
    PREPOSITION,
    SUBORDINATOR - {"you"},
    """of, to, and, or, vs, is, are, be, was, will, can, should, has, have, how, what, why, than, not, very, most,
    more, due, related, suitable, tailored, targeted, designed, specifically, exactly, least, please, both, also,
    following, then, interested, instead, de, la, el, le, les, un, una, une, y, et, und, der, die, das, en, em""",
)

_COLLECTION = r"(?:(?:an?|the) )?(?:\w+ )?(?:list|listing|set|bunch|handful|collection) of "
_PAUSE = re.compile(r"[,;:(\n]| [-–]|--|[—，、：（；]")
_FORM_OF_ANSWER = Words("please, thanks, pls")
_JOINER = Words("and, or, vs")
_NOT_A_THING = Words(_JOINER, PREPOSITION, "to, of, it, them, how, what, where, which, when, why, if, whether, sure")
_BEFORE_A_GERUND = Words(PREPOSITION - {"about", "on"}, "when, while")
_FRONTED = Words("for, in, as, with, without, given, using, based, assuming, if, since, after, before, considering")
_SHORTEST = 2
_ADJECTIVE = Words("""
    short, long, brief, simple, quick, easy, detailed, catchy, fun, funny, friendly, warm, formal, professional,
    creative, unique, clear, concise, cheap, healthy, small, new, good, engaging, comprehensive, polite, practical
""")
_PARTICIPLE = Words("stuck, set, made, written, built, held, found, working, looking, going, living, moving")
_VAGUE = Words("help, get, make, go, keep, deal, come, put, turn, ask, take, give, be, look, send, apply, prepare, use")
_POINTING = Words("it, that, this, them, those, these, one, me")
_COUNTING = Words(NUMBER_WORDS, "a, some, few, bunch, more, list, plan, ideas, what, how")


class Form(Enum):
    THING = auto()
    """A noun phrase: "a 5-day trip to Japan"."""
    TASK = auto()
    """A verb phrase: "learn Spanish in 3 months"."""
    OTHER = auto()
    """Words with no opening that says which: a bare phrase, a question, a statement or another language."""


class Subject(NamedTuple):
    form: Form
    first: int
    """The index of its first word in the clause."""
    verb: str = ""
    """The verb of making that a thing follows."""
    asks_how: bool = False


def find_subject(clause: Clause) -> Subject:
    """Skip the words that only ask: "could you give me", "how do I"."""
    if clause.words[0] in _FRONTED and (at := _after_comma(clause)):
        subject = _opened(clause.part(at))
        return subject._replace(first=at + subject.first)
    return _opened(clause)


def _after_comma(clause: Clause) -> int:
    """Where the main clause starts in "For a class of 30, plan a quiz"."""
    tokens = clause.tokens
    return next((at for at in range(2, len(tokens) - 2) if tokens[0].string[tokens[at - 1].end()] == ","), 0)


def _opened(clause: Clause) -> Subject:
    opening = _opening().match(clause.text + " ")
    assert opening  # Every part of the pattern is optional.
    words, first = clause.words, opening[0].count(" ")
    # In "design, QA and hosting" the first word is no verb.
    listed = first and clause.tokens[0].string.startswith(",", clause.tokens[min(first, len(words)) - 1].end())
    if first >= len(words) or (listed and opening["makes"]):
        return Subject(Form.OTHER, 0)
    if opening["how"]:
        return Subject(Form.TASK, first, asks_how=True)
    if opening["hands"] or opening["makes"]:
        # In "make a list of hikes" it is the list that gets made.
        return Subject(Form.THING, first, "" if opening["list"] else opening["makes"] or "")
    ordered = words[first] in TASK or words[first] in MAKING
    return Subject(Form.TASK if opening["wish"] or ordered else Form.OTHER, first)


def phrase(text: str, clause: Clause, first: int, limit: int) -> str:
    """The clause from its word `first`, as typed in `text`, in about `limit` characters at most."""
    tokens = clause.tokens
    end, whole = phrase_end(text, clause, first, limit)
    start, stop = tokens[first].start(), tokens[end - 1].end()
    start -= start > 0 and text[start - 1] in "$€£¥₹#"
    while text[stop : stop + 1] in ("%", "+", "#", "€", "°") and stop < tokens[end - 1].end() + 2:
        stop += 1
    # Only one endless word or quotation overruns by this much.
    if stop - start > limit + 20:
        stop, whole = max(text.rfind(" ", start, start + limit), start + limit // 2), False
    return _closed(_printable(text[start:stop]) + ("" if whole else "…"))


def phrase_end(text: str, clause: Clause, first: int, limit: int) -> tuple[int, bool]:
    """The index after the last word to keep, and whether a phrase ends there."""
    words, tokens = clause.words, clause.tokens
    start, end = tokens[first].start(), _before_pause(text, clause, first)
    if tokens[end - 1].end() - start <= limit:
        while end - first > 1 and words[end - 1] in _FORM_OF_ANSWER:
            end -= 1
        return end, True
    fits = first + 1
    while tokens[fits if fits < end else end - 1].end() - start <= limit:
        fits += 1
    places = range(first + 1, min(fits + 1, end))
    asides = [at for at in places if words[at] in SUBORDINATOR or _opens_second_order(words, at)]
    links = [at for at in reversed(places) if words[at] in PREPOSITION or words[at] == "to"]
    for shortest in (_SHORTEST, 1):
        for at in asides + links:
            cut = _finished(words, first, at)
            # "The benefits" is not whole without its "of".
            if cut - first >= shortest and words[cut] != "of":
                return cut, True
    return max(_finished(words, first, fits), first + 1), False


def _before_pause(text: str, clause: Clause, first: int) -> int:
    """Where the first comma or the like ends the phrase. One inside a list ("cook, jar and label") does not."""
    words, tokens, at = clause.words, clause.tokens, first
    for pause in _PAUSE.finditer(text, tokens[first].end(), tokens[-1].start()):
        while tokens[at].end() <= pause.start():
            at += 1
        inside_word = tokens[at].start() <= pause.start()
        listing = pause[0] == "," and (words[at - 1] in _ADJECTIVE or _continues_list(text, clause, at))
        if not inside_word and not listing and _finished(words, first, at) == at and at - first >= _SHORTEST:
            return at
    return len(words)


def _continues_list(text: str, clause: Clause, at: int) -> bool:
    if clause.words[at] in SUBORDINATOR or clause.words[at] in PREPOSITION or clause.words[at] in ("no", "NUM"):
        return False
    return bool(_rest_of_list().match(text, clause.tokens[at - 1].end()))


def _opens_second_order(words: list[str], at: int) -> bool:
    return words[at] == "and" and at + 1 < len(words) and any(words[at + 1] in v for v in (MAKING, HANDING_OVER))


def _finished(words: list[str], first: int, end: int) -> int:
    """Step back over words that cannot end a phrase: "for the", "for dealing", "to help"."""
    while end > first:
        last, before = words[end - 1], words[end - 2] if end - first > 1 else ""
        governs = end < len(words) and (words[end] in PREPOSITION or words[end] in ("to", "who"))
        gerund = last.endswith("ing") and before in _BEFORE_A_GERUND
        participle = last.endswith("ed") and len(last) > 5 and not last.endswith("eed") and before not in DETERMINER
        bare_verb = before == "to" and last in _VAGUE and words[end : end + 1] not in (["when"], ["if"], ["while"])
        hanging = (
            bare_verb
            or (gerund and before in ("before", "after", "by"))
            or (governs and (gerund or participle or last in _PARTICIPLE))
        )
        if last not in UNFINISHED and not hanging:
            break
        end -= 1
    return end


def is_vague(words: list[str]) -> bool:
    """Whether these words only point back at an earlier sentence: "fix that", "give me 5"."""
    return len(words) <= 3 and (words[-1] in _POINTING or _COUNTING.issuperset(words))


def _printable(text: str) -> str:
    if not text.isprintable():
        text = "".join(c if c.isprintable() or c in "\u200c\u200d" else " " for c in text)
    return " ".join(text.split())


def _closed(text: str) -> str:
    """Put back the half of a pair of brackets that fell outside the words."""
    for opening, closing in ("[]", "()", "“”"):
        if opening in text or closing in text:
            if text.find(closing) < text.find(opening) % (len(text) + 1) and closing in text:
                text = opening + text
            if text.rfind(opening) > text.rfind(closing):
                text += closing
    return text + '"' * (text.count('"') == 1 and text.endswith("…"))


@cache
def _rest_of_list() -> re.Pattern[str]:
    return re.compile(r"(?:, [\w'-]+(?: [\w'-]+)?){1,6},? (?:and|or|vs|&) (?!(?:i|we|no)\b)", re.I)


@cache
def _opening() -> re.Pattern[str]:
    not_alone = rf"(?!{_NOT_A_THING} |(?<=give )(?:my|our|this|each) )"
    what_is_a = r"what(?:'s| is| would be)(?= (?:an?|some) )"
    return re.compile(
        rf"(?:{POLITE} )*(?:(?:(?:tell|show|teach) (?:me|us) |explain |describe |outline )?(?P<how>{HOW_TO} )"
        rf"|(?P<wish>{WISHING} (?!with ))?"
        rf"(?:(?>(?:(?P<hands>{HANDING_OVER}|{what_is_a})|(?P<makes>{MAKING})) (?:me |us )?)"
        rf"{not_alone}(?P<list>{_COLLECTION})?(?:(?:exactly|at least) (?=NUM))?)?)"
    )
