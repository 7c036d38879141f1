"""Find the sentence of a prompt that asks, and in it the thing that is asked for."""

import re
from dataclasses import dataclass

from router.output.word_lists import HOW, PLURAL_RESULTS, RESULTS
from router.text.clauses import Clause, joined, split
from router.text.clean import Message
from router.text.word_lists import Words

PREAMBLE = Words("""
    can you, could you, would you, will you, please, i want you to, i need you to, i'd like you to,
    i would like you to, let's, i need help, help me, help us, help, your task is to, your job is to, just, now,
    also, kindly, to, with, can i, could i, can we, you should, quickly, try to, i need your help, briefly
""")
WISH = Words("""
    i want to, i need to, i'd like to, i would like to, we want to, we need to, we'd like to, i have to,
    we have to, i'm trying to, i am trying to, i wanna, need to, want to
""")
PRODUCE = Words("""
    write, draft, compose, create, make, generate, produce, give, provide, prepare, put together, come up with,
    think of, think up, draw up, design, develop, build, craft, list, suggest, recommend, brainstorm, name, share,
    show, tell, outline, describe, plan, plan out, map out, lay out, set up, find, get, send, need, i need,
    we need, i want, we want, i'd like, i would like, we'd like, looking for, i'm looking for, i am looking for,
    gimme, propose, construct, compile, devise, formulate, pen, offer, invent, work out, sketch, enumerate,
    i just need, i just want, have
""")
OTHER_ORDER = Words("""
    compare, track, keep track, organize, organise, schedule, teach, learn, estimate, explain, summarize,
    summarise, rewrite, evaluate, rank, weigh, identify, break down, walk me through, launch, start, discuss,
    analyze, analyse, decide, choose, turn, convert, contrast, calculate, code, implement
""")
ASKING = Words("""
    what are, what is, what's, what, which, how would, how much, how, where, should i, should we, is it better,
    any, what would be, do you have, are there
""")
ROLE_PLAY = Words("""
    act as, act like, you are, you're, imagine, pretend, suppose, assume, you will, you'll, i will, as a, as an,
    play the role, take on the role, you
""")
DETERMINER = Words("""
    me, us, a, an, the, some, my, our, your, up, out, down, few, NUM, any, several, all, of, this, these, it, as
""")
# "A list of ideas" asks for ideas.
CONTAINER = Words("""
    list, listing, set, bunch, couple, number, handful, collection, table, series, kinds, types, kind, type, sort,
    some, variety, range, batch, lots, selection, dozens
""")
# The noun phrase that names the result ends at one of these.
BOUNDARY = Words("""
    on, about, for, to, of, in, with, that, which, from, at, by, as, i, we, you, and, or, so, if, when, where, who,
    under, over, around, between, regarding, titled, called, based, using, like, is, are, should, can, do, would,
    into, without, during, after, before, but, QUOTE, my, our, the, a, an, vs, near, across, per, including, given,
    please, i'm, we're, i'd, i've, it, they, he, she, could, will, does, has, have, how, what, why, than, through,
    while, because, worth, this, each, every, within, against, me, us, them, his, her, their, your, not, no, just
""")
NAMES_WITH_LINKS = Words("""
    step by step, day by day, hour by hour, week by week, side by side, go to market, run of show, run of day,
    scheme of work, end of year, back to school, thank you note, thank you letter, thank you email, thank you card,
    thank you message, thank you speech, pros and cons, advantages and disadvantages, benefits and drawbacks,
    benefits and downsides, upsides and downsides, do's and don'ts, dos and don'ts
""")
NEGATION = Words("no, not, don't, without, skip, never, instead, rather, forget, ignore")
# An order about the answer ("make it short"), which asks for nothing new.
_ASIDE = re.compile(r" (?:sure|certain|that|each|(?:it|them)(?! (?:as|a|an)\b))\b")
_NOT_PARTICIPLES = Words("evening, morning, wedding, meeting, spring, thing, opening, outing, feed, bed, shed")

_OPENING = re.compile(
    rf"(?:{PREAMBLE} |(?P<wish>{WISH}) )*"
    rf"(?:(?P<asks>{Words(ASKING, HOW)})|(?P<verb>{Words(PRODUCE, OTHER_ORDER)})(?! you\b| to\b))(?![\w'])"
)
_POLITENESS = re.compile(rf"(?:{Words(PREAMBLE, WISH)} )*")
_ROLE = re.compile(rf"(?:{PREAMBLE} )*{ROLE_PLAY}\b(?! should\b)")
_DUTIES = re.compile(r"(?:you will|you'll|i will|you(?! are\b|'))\b")
_RUN_ON = re.compile(
    r" (?:(?:and|so|then) (?=(?:write|draft|give|create|make|list|suggest|plan|come up|help|tell) )"
    r"|(?=(?:i need|we need|need|give me|write me|make me) (?:a|an|some|NUM) ))"
)
_FIRST_REQUEST = re.compile(r"\bmy first (?:\w+ ){0,2}(?:request|question|task|sentence)(?: is)?\W{0,4}")
_MAX_CLAUSES = 24
_MAX_PHRASE = 12


@dataclass(slots=True)
class Request:
    clause: Clause
    """From where the request opens to the end of its sentence."""
    opener: str
    """Its verb or question words ("write", "how do i"); empty for a bare phrase."""
    start: int
    """The index of the first word after the opener."""
    phrase: Clause
    """The noun phrase that names the result, without what it is about: "blog titles"."""
    link: str
    """The word after that phrase: "on", "for"."""
    order: Clause
    """`clause` without the polite words before its opener."""
    naming: Clause
    """`order` up to the end of `phrase`: "write 10 blog titles"."""


def find_request(message: Message) -> Request:
    clauses = _after_role_play(message) or message.clauses[:_MAX_CLAUSES]
    clauses = [clause for clause in clauses if not _is_negated(clause)]
    if not clauses:
        return _parsed(message.whole, None)
    fallback: tuple[list[Clause], re.Match[str] | None] | None = None
    plain: int | None = None
    duties = role = -1
    for index, clause in enumerate(clauses):
        if clause.sentence == duties:
            continue
        opening = _OPENING.match(clause.text)
        if opening and _asks_for_something(clause, opening):
            if not opening["wish"]:
                return _parsed(_sentence(clauses[index:]), opening)
            fallback = fallback or (clauses[index:], opening)
            continue
        if _DUTIES.match(clause.text):
            duties = clause.sentence
        elif not fallback and (run_on := _RUN_ON.search(clause.text)):
            rest = clause.part(clause.text.count(" ", 0, run_on.end()))
            fallback = ([rest, *clauses[index + 1 :]], _OPENING.match(rest.text))
        elif _ROLE.match(clause.text):
            role = clause.sentence
        elif plain is None and clause.sentence != role:
            plain = index
    rest_of_prompt, opening = fallback or (clauses[plain or 0 :], None)
    return _parsed(_sentence(rest_of_prompt), opening)


def _after_role_play(message: Message) -> list[Clause]:
    """A role-play preamble often ends with the real request, in quotes that would hide it as material."""
    if "first" not in message.whole.words or not (found := _FIRST_REQUEST.search(message.folded)):
        return []
    # The padding keeps the offsets.
    return split(" " * found.end() + message.folded[found.end() :].replace('"', " "))[1][:_MAX_CLAUSES]


def _is_negated(clause: Clause) -> bool:
    words = clause.words
    return (
        words[0] in NEGATION
        or ("no" in clause.lead and (len(words) < 4 or words[0] == "need"))
        or words[:2] in (["i", "don't"], ["we", "don't"], ["do", "not"], ["i'm", "not"])
    )


def _asks_for_something(clause: Clause, opening: re.Match[str]) -> bool:
    if opening["verb"] == "have":
        return clause.text.startswith(("can i", "could i", "can we"))
    return not (opening["verb"] in ("make", "write", "give", "list") and _ASIDE.match(clause.text, opening.end()))


def _sentence(clauses: list[Clause]) -> Clause:
    return joined([clause for clause in clauses if clause.sentence == clauses[0].sentence])


def _parsed(clause: Clause, opening: re.Match[str] | None) -> Request:
    words = clause.words
    opener = (opening["verb"] or opening["asks"]) if opening else ""
    before = opening or _POLITENESS.match(clause.text)
    start = len(before[0].split()) if before else 0
    verb = start - len(opener.split())
    if opener in RESULTS and words[start : start + 1] in (["of"], ["for"]):
        # It is the noun: "schedule for Monday", "list of birds".
        opener, start = "", verb
    first = start
    if opener in HOW:
        first += 1
    elif opener in ("turn", "convert") and "into" in words[start:]:
        first = words.index("into", start) + 1
    while first < len(words) and words[first] in DETERMINER:
        first += 1
    end = _phrase_end(clause, first := min(first, len(words)))
    link = words[end] if end < len(words) else ""
    order = clause.part(verb) if verb else clause
    return Request(clause, opener, start, clause.part(first, end), link, order, clause.part(verb, end))


def _phrase_end(clause: Clause, first: int) -> int:
    """Where the noun phrase that begins at `first` ends: just after its head noun."""
    words, end = clause.words, first
    limit = min(len(words), first + _MAX_PHRASE)
    named = None
    while end < limit:
        word = words[end]
        if word in BOUNDARY and not _continues(words, end, first):
            break
        if named == end and (_paused(clause, end) or _describes(words, end)):
            break
        end += 1
        if word in RESULTS and (named is None or words[named - 1] not in PLURAL_RESULTS or word in PLURAL_RESULTS):
            named = end
    # "Books toddlers love" are books, but a "book club" is no book.
    if named and words[named - 1] in PLURAL_RESULTS and words[end - 1] not in RESULTS:
        return named
    return end


def _paused(clause: Clause, at: int) -> bool:
    """A comma or a colon stands before this word."""
    token = clause.tokens[at]
    return token.string[clause.tokens[at - 1].end() : token.start()] not in (" ", "-")


def _describes(words: list[str], at: int) -> bool:
    """A participle after a noun opens a clause about it ("a mail asking"), except in "trip planning tips"."""
    after = words[at + 1] if at + 1 < len(words) else ""
    return words[at].endswith(("ing", "ed")) and words[at] not in _NOT_PARTICIPLES and after not in RESULTS


def _continues(words: list[str], at: int, first: int) -> bool:
    """Whether this linking word sits inside the name: "list of the best", "cheap and easy", "step by step"."""
    word, before = words[at], words[at - 1] if at else ""
    if " ".join(words[max(at - 1, 0) : at + 2]) in NAMES_WITH_LINKS or words[at : at + 3] == ["to", "do", "list"]:
        return True
    if at == first or at + 1 == len(words):
        return False
    if word == "of":
        return before in CONTAINER
    if word in ("and", "or"):
        return words[at + 1] not in BOUNDARY and (before not in RESULTS or {before, words[at + 1]} <= PLURAL_RESULTS)
    return (before == "of" and word in DETERMINER) or (before, word) == ("to", "do")
