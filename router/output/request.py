"""Find the sentence of a prompt that asks, and in it the thing that is asked for."""

import re
from dataclasses import dataclass
from itertools import groupby

from router.text.clauses import Clause, joined
from router.text.message import Message
from router.text.words import Words

PREAMBLE = Words("""
    can you, could you, would you, will you, please, i want you to, i need you to, i'd like you to,
    i would like you to, i want to, i need to, i'd like to, i would like to, we want to, we need to, let's,
    i need help, help me, help us, help, your task is to, your job is to, my first request is, just, now, also,
    kindly, to
""")
PRODUCE = Words("""
    write, draft, compose, create, make, generate, produce, give, provide, prepare, put together, come up with,
    think of, think up, draw up, design, develop, build, craft, list, suggest, recommend, brainstorm, name, share,
    show, tell, outline, describe, plan, plan out, map out, lay out, set up, find, get, send, need, i need,
    we need, i want, we want, i'd like, i would like, looking for, i'm looking for, gimme, propose
""")
OTHER_ORDER = Words("""
    compare, track, organize, organise, schedule, teach, learn, estimate, explain, summarize, rewrite, evaluate,
    rank, weigh, identify, break down, walk me through, launch, start, discuss, analyze, decide, choose
""")
ASKING = Words("""
    what are, what is, what's, what, which, how do i, how can i, how should i, how do we, how can we,
    how should we, how do you, how to, how would, how much, how, where, should i, should we, is it better, any
""")
ROLE_PLAY = Words("act as, act like, you are, you're a, you're an, imagine, pretend, suppose, assume, you will")
DETERMINER = Words("me, us, a, an, the, some, my, our, your, up, out, down, few, NUM")
LIST_OF = Words("list, listing, set, bunch, couple, number, handful, collection, table")
# The noun phrase that names the result ends at one of these.
BOUNDARY = Words("""
    on, about, for, to, of, in, with, that, which, from, at, by, as, i, we, you, and, or, so, if, when, where, who,
    under, over, around, between, regarding, titled, called, based, using, like, is, are, should, can, do, would,
    into, without, during, after, before, but, QUOTE, my, our, the, a, an, vs, near, across, per
""")
NEGATION = Words("no, not, don't, without, skip, never, instead, rather")

_OPENING = re.compile(rf"(?:{PREAMBLE} )*(?:(?P<verb>{Words(PRODUCE, OTHER_ORDER)})|(?P<asks>{ASKING}))\b")
_POLITENESS = re.compile(rf"(?:{PREAMBLE} )*")
_ROLE = re.compile(rf"(?:{PREAMBLE} )*{ROLE_PLAY}\b")
_MAX_CLAUSES = 16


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


def find_request(message: Message) -> Request:
    clauses = [clause for clause in message.clauses[:_MAX_CLAUSES] if not _is_negated(clause)]
    if not clauses:
        return _parsed(message.whole, None)
    for index, clause in enumerate(clauses):
        opening = _OPENING.match(clause.text)
        if opening and not _ROLE.match(clause.text):
            return _parsed(_sentence(clauses[index:]), opening)
    return _parsed(_sentence(clauses), None)


def _is_negated(clause: Clause) -> bool:
    return clause.words[0] in NEGATION or "no" in clause.lead or clause.words[:2] == ["i", "don't"]


def _sentence(clauses: list[Clause]) -> Clause:
    return joined(list(next(groupby(clauses, lambda clause: clause.sentence))[1]))


def _parsed(clause: Clause, opening: re.Match[str] | None) -> Request:
    opener = (opening["verb"] or opening["asks"]) if opening else ""
    before = (opening or _POLITENESS.match(clause.text))[0]  # type: ignore[index]
    words = clause.words
    first = start = len(before.split())
    while first < len(words) and words[first] in DETERMINER:
        first += 1
    end = first
    while end < len(words) and (words[end] not in BOUNDARY or _continues(words, end)):
        end += 1
    return Request(clause, opener, start, clause.part(first, end), words[end] if end < len(words) else "")


def _continues(words: list[str], at: int) -> bool:
    """Some linking words sit inside a name: "list of ideas", "step by step", "pros and cons"."""
    return (words[at] == "of" and words[at - 1] in LIST_OF) or " ".join(words[max(at - 1, 0) : at + 2]) in (
        "step by step",
        "day by day",
        "pros and cons",
        "go to market",
        "run of show",
    )
