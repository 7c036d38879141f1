"""Parse a prompt: find the sentence that asks, its subject, and the noun phrase that names the result.

In "Could you write 10 blog titles on AI safety?" the opener is "write", the subject is "10 blog titles on AI safety",
the phrase is "blog titles" and the topic is "AI safety". The rules, the details and the wording all read this parse.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from itertools import islice, pairwise

from router.output.word_lists import (
    ASKING,
    BEFORE_A_NOUN,
    BOUNDARY,
    DOING,
    HANDING_OVER,
    HOW,
    MAKING,
    PLURAL_RESULTS,
    POLITE,
    PREPOSITION,
    PROSE,
    RESULTS,
    TASK_VERBS,
    WISH,
)
from router.text.clauses import Clause, joined, split
from router.text.clean import Message
from router.text.numbers import NUMBER_WORDS
from router.text.word_lists import Words

ROLE_PLAY = Words("""
    act as, act like, you are, you're, imagine, pretend, suppose, assume, you will, you'll, i will, as a, as an,
    play the role, take on the role, you
""")
# "A list of ideas" asks for ideas.
CONTAINER = Words("""
    list, listing, set, bunch, couple, number, handful, collection, table, series, kinds, types, kind, type, sort,
    some, variety, range, batch, lots, selection, dozens
""")
NAMES_WITH_LINKS = Words("""
    step by step, day by day, hour by hour, week by week, side by side, go to market, run of show, run of day,
    scheme of work, end of year, back to school, thank you note, thank you letter, thank you email, thank you card,
    thank you message, thank you speech, pros and cons, advantages and disadvantages, benefits and drawbacks,
    benefits and downsides, benefits and risks, pro and con, upsides and downsides, do's and don'ts, dos and don'ts
""")
NEGATION = Words("no, not, don't, without, skip, never, instead, rather, forget, ignore")
_SUPPLYING = Words(HANDING_OVER, MAKING)
_MAY_I = Words("can i, could i, can we")
_FRONTED = Words("for, in, as, with, without, given, using, based, assuming, if, since, after, before, considering")
_NOT_A_THING = Words(
    PREPOSITION, "and, or, vs, to, of, it, them, how, what, where, which, when, why, if, whether, sure"
)
_LENGTH = Words("word, page, line, paragraph, sentence, minute, second")
_SEVERAL = NUMBER_WORDS - {"one"}
_POINTING = Words("it, that, this, them, those, these, one, me")
_COUNTING = Words(NUMBER_WORDS, "a, some, few, bunch, more, list, plan, ideas, what, how")
_NOT_PARTICIPLES = Words("evening, morning, wedding, meeting, spring, thing, opening, outing, feed, bed, shed")

# A `loose` word is politeness only before an opener: "can I make bread", but not "can I freeze rice".
_LEAD = (
    rf"(?:{POLITE} |(?P<wish>{WISH}) |(?P<help>help me|help us) "
    rf"|(?P<loose>i need your help|i need help|help|{_MAY_I}|to|with) )*"
)
_OPENING = re.compile(
    rf"{_LEAD}(?:(?P<asks>{Words(ASKING, HOW)})|(?P<verb>{Words(_SUPPLYING, DOING, 'have')})(?! you\b| to\b))"
    r"(?![\w'])"
)
_NO_OPENER = re.compile(_LEAD)
# What stands between an opener and the thing: "[give] me a list of", "[write] down at least".
_BEFORE_A_THING = re.compile(
    r"(?:(?P<particle>up|out|down) (?!of ))?(?:(?:me|us) (?:with )?|help with )?"
    r"(?P<list>(?:(?:an?|the) )?(?:\w+ )?(?:list|listing|set|bunch|handful|collection) of )?"
    r"(?:(?:exactly|at least) (?=NUM))?"
)
_HOW_TO = re.compile(r"(?:(?:tell|show|teach) (?:me|us)|explain|describe|outline) how to ")
# An order about the answer ("make it short"), which asks for nothing new.
_ASIDE = re.compile(r" (?:sure|certain|that|each|(?:it|them)(?! (?:as|a|an)\b))\b")
_ROLE = re.compile(rf"(?:{POLITE} )*{ROLE_PLAY}\b(?! should\b)")
_DUTIES = re.compile(r"(?:you will|you'll|i will|you(?! are\b|'))\b")
_RUN_ON = re.compile(
    r" (?:(?:and|so|then) (?=(?:write|draft|give|create|make|list|suggest|plan|come up|help|tell) )"
    r"|(?:you|is|be) to (?=(?:write|draft|give|create|make|generate|prepare|provide) (?:me )?(?:an?|some|NUM) )"
    r"|(?=(?:i need|we need|need|give me|write me|make me) (?:a|an|some|NUM) ))"
)
_FIRST_REQUEST = re.compile(r"\bmy first (?:\w+ ){0,2}(?:request|question|task|sentence)(?: is)?\W{0,4}")
_ASKS_AGAIN = re.compile(
    rf"(?<!\S)(?:(?P<form>as|into|in the form of)|{Words(MAKING, 'give, provide, generate, do, need, want, like')}"
    r"(?: me| us| them| him| her)?) (?=(?:an?|the) )"
)
_NAME_ENDS = frozenset(name.rpartition(" ")[2] for name in RESULTS)
_MAX_CLAUSES = 24
_MAX_PHRASE = 12


class Form(Enum):
    """The grammar of a subject."""

    THING = auto()
    """A noun phrase: "a 5-day trip to Japan"."""
    TASK = auto()
    """A verb phrase: "learn Spanish in 3 months"."""
    METHOD = auto()
    """A verb phrase after "how to"."""
    UNKNOWN = auto()
    """Words with no opener that says which: a bare phrase, a question, a statement or another language."""


@dataclass(slots=True)
class Request:
    """The sentence that asks. Indices are those of `clause.words`."""

    clause: Clause
    """From where the request opens to the end of its sentence."""
    opener: str
    """Its verb or question words ("write", "how do i"); empty for a bare phrase."""
    order: Clause
    """`clause` without the polite words before its opener."""
    phrase: list[str]
    """The noun phrase that names the result, without its topic: "blog titles"."""
    phrase_end: int
    head: str
    """The last word of `phrase`."""
    link: str
    """The word after `phrase`: "on", "for"."""
    naming: Clause
    """`order` up to the end of `phrase`: "write 10 blog titles"."""
    subject: int
    """Where the subject starts: what is left without the words that only ask."""
    form: Form
    verb: str
    """The verb of making whose object is the subject, if there is one."""

    @property
    def wants_prose(self) -> bool:
        """It asks for one piece of prose. A number may give its length, but "9 haiku" are several."""
        if self.head not in PROSE or self.form not in (Form.THING, Form.UNKNOWN) or self.verb == "plan":
            return False
        return not self.counts_several

    @property
    def counts_several(self) -> bool:
        """A number in its phrase is no length."""
        named = pairwise(self.clause.words[self.subject : self.phrase_end])
        return not all(after in _LENGTH or after in NUMBER_WORDS for word, after in named if word in _SEVERAL)

    @property
    def is_vague(self) -> bool:
        """Its subject only points back at an earlier sentence: "fix that", "give me 5"."""
        words = self.clause.words[self.subject :]
        return len(words) <= 3 and (words[-1] in _POINTING or _COUNTING.issuperset(words))


def find_request(message: Message) -> Request:
    """The first order or question of the prompt; failing that its first wish, or its first plain sentence."""
    clauses = _after_role_play(message) or message.clauses[:_MAX_CLAUSES]
    clauses = [clause for clause in clauses if not _is_negated(clause)]
    if len(clauses) > 1 and _is_heading(clauses[0]):
        del clauses[0]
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
            rest = clause.part(clause.word_at(run_on.end()))
            fallback = ([rest, *clauses[index + 1 :]], _OPENING.match(rest.text))
        elif _ROLE.match(clause.text):
            role = clause.sentence
        elif plain is None and clause.sentence != role:
            plain = index
    rest_of_prompt, opening = fallback or (clauses[plain or 0 :], None)
    return _parsed(_sentence(rest_of_prompt), opening)


def parse(clause: Clause) -> Request:
    """One clause, read as a request."""
    return _parsed(clause, _OPENING.match(clause.text))


def later_requests(message: Message, request: Request, names: frozenset[str]) -> Iterator[Request]:
    """Where else the prompt asks for something with one of these words: "then make me a rota", "as a table"."""
    for clause in message.clauses[:_MAX_CLAUSES]:
        if names.isdisjoint(clause.words) or _is_negated(clause):
            continue
        for found in islice(_ASKS_AGAIN.finditer(clause.text), _MAX_PHRASE):
            # In the sentence that asks, a second verb belongs to the topic: "tips to make a budget".
            if found["form"] or clause.sentence != request.clause.sentence:
                yield parse(clause.part(clause.word_at(found.end())))


def _is_heading(clause: Clause) -> bool:
    """A heading such as "Project brief:" says what the person wrote, not what they want."""
    last = clause.tokens[-1]
    titled = clause.words[-1] == "brief" and len(clause.words) <= 3 and not _OPENING.match(clause.text)
    return titled and last.string[last.end() :].lstrip(" *").startswith((":", "\n", "-"))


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
        return opening["loose"] in _MAY_I
    return not (opening["verb"] in ("make", "write", "give", "list") and _ASIDE.match(clause.text, opening.end()))


def _sentence(clauses: list[Clause]) -> Clause:
    return joined([clause for clause in clauses if clause.sentence == clauses[0].sentence])


def _parsed(clause: Clause, opening: re.Match[str] | None) -> Request:
    words = clause.words
    lead = opening or _NO_OPENER.match(clause.text)
    assert lead  # Every part of the pattern is optional.
    opener = (opening["verb"] or opening["asks"]) if opening else ""
    start = len(lead[0].split())
    at = start - len(opener.split())
    if opener in RESULTS and words[start : start + 1] in (["of"], ["for"]):
        # It is the noun: "schedule for Monday", "list of birds".
        opener, start = "", at
    first = start
    if opener in HOW:
        first += 1
    elif opener in ("turn", "convert", "break", "break down") and "into" in words[start:]:
        first = words.index("into", start) + 1
    while first < len(words) and words[first] in BEFORE_A_NOUN:
        first += 1
    end = noun_phrase_end(clause, first := min(first, len(words)))
    order, phrase = clause.part(at) if at else clause, words[first:end]
    head, link = phrase[-1] if phrase else "", words[end] if end < len(words) else ""
    subject = _subject(clause, lead, opener, at, start)
    return Request(clause, opener, order, phrase, end, head, link, clause.part(at, end), *subject)


def _subject(clause: Clause, lead: re.Match[str], opener: str, at: int, start: int) -> tuple[int, Form, str]:
    """A request's `subject`, `form` and `verb`. Its opener is `clause.words[at:start]`."""
    words = clause.words
    # In "design, QA and hosting" the first word is no verb.
    if start >= len(words) or (opener in _SUPPLYING and _after_comma(clause, start)):
        return 0, Form.UNKNOWN, ""
    if opener in HOW:
        return start, Form.METHOD, ""
    if how := _HOW_TO.match(" ".join(words[at : at + 5])):
        return at + how[0].count(" "), Form.METHOD, ""
    if _thing_follows(words, lead, opener, start):
        skipped = _BEFORE_A_THING.match(" ".join([*words[start:], ""]))
        assert skipped
        if (first := start + skipped[0].count(" ")) == len(words):
            return 0, Form.UNKNOWN, ""
        # "Give my dog a bath" hands nothing over.
        given_to = opener == "give" and words[start] in ("my", "our", "this", "each")
        if (skipped["list"] or words[first] not in _NOT_A_THING) and not given_to:
            # In "make a list of hikes" it is the list that gets made.
            made = opener in MAKING and not skipped["list"]
            return first, Form.THING, f"{opener} {skipped['particle'] or ''}".rstrip() if made else ""
    if (lead["wish"] or lead["help"]) and words[at] not in _NOT_A_THING:
        return at, Form.TASK, ""
    if not opener and (main := _main_clause(clause)):
        request = parse(clause.part(main))
        return main + request.subject, request.form, request.verb
    if lead["loose"] or words[at] in _NOT_A_THING:
        return 0, Form.UNKNOWN, ""
    return at, Form.TASK if words[at] in TASK_VERBS else Form.UNKNOWN, ""


def _main_clause(clause: Clause) -> int:
    """Where the order starts in "For a class of 30, run a quiz" and in "You will write a poem"; otherwise 0."""
    words = clause.words
    if words[0] in _FRONTED:
        starts = [at for at in range(2, len(words) - 2) if _after_comma(clause, at)]
    else:
        starts = [2] if words[:2] == ["you", "will"] and len(words) > 2 else []
    # A main clause has no main clause of its own, which bounds the parse.
    return next((at for at in starts if words[at] not in _FRONTED and words[at : at + 2] != ["you", "will"]), 0)


def _thing_follows(words: list[str], lead: re.Match[str], opener: str, start: int) -> bool:
    if opener in ("get", "have"):
        return lead["loose"] in _MAY_I or words[start] == "me"
    if opener in ("what is", "what's", "what would be"):
        return words[start] in ("a", "an", "some")
    if not opener:
        return lead[0].endswith(" with ")
    return opener in _SUPPLYING or opener in ("what are", "what're")


def noun_phrase_end(clause: Clause, first: int) -> int:
    """Where the noun phrase that begins at `first` ends: just after its head noun."""
    words, end = clause.words, first
    limit = min(len(words), first + _MAX_PHRASE)
    named = None
    while end < limit:
        word = words[end]
        if word in BOUNDARY and not _continues(words, end, first) and not _hyphenated(clause, end):
            break
        if (named == end and name_ends_at(clause, end)) or (end > first and _opens_a_limit(clause, end)):
            break
        end += 1
        if word in RESULTS and (named is None or words[named - 1] not in PLURAL_RESULTS or word in PLURAL_RESULTS):
            named = end
    # "Books toddlers love" are books, but a "book club" is no book.
    if named and words[named - 1] in PLURAL_RESULTS and words[end - 1] not in _NAME_ENDS:
        return named
    return end


def name_ends_at(clause: Clause, at: int) -> bool:
    """Whether the name of a result that stands just before this word is the head of its phrase."""
    return _paused(clause, at) or _describes(clause.words, at)


def _opens_a_limit(clause: Clause, at: int) -> bool:
    """A comma comes before "budget $30k" or "low budget", which limits the result and is no part of its name."""
    near = clause.words[at : at + 3]
    return "budget" in near[:2] and "friendly" not in near and _paused(clause, at)


def _paused(clause: Clause, at: int) -> bool:
    """A comma or a colon stands before this word."""
    token = clause.tokens[at]
    return token.string[clause.tokens[at - 1].end() : token.start()] not in (" ", "-")


def _hyphenated(clause: Clause, at: int) -> bool:
    """The word is part of a compound: "on-call", "hands-on"."""
    token = clause.tokens[at]
    return token.string.startswith("-", token.end()) or token.string.endswith("-", 0, token.start())


def _after_comma(clause: Clause, at: int) -> bool:
    token = clause.tokens[at - 1]
    return token.string.startswith(",", token.end())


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
    return (before == "of" and word in BEFORE_A_NOUN) or (before, word) == ("to", "do")
