"""A short title for the result: the request's subject as typed, cut where a phrase ends."""

import re
from functools import cache

from router.output.request import Form, Request, parse
from router.output.rules.goals import errands
from router.output.word_lists import (
    ARTICLE,
    DETERMINER,
    HANDING_OVER,
    MAKING,
    PREPOSITION,
    PROSE,
    RESULTS,
    SUBORDINATOR,
)
from router.text.clauses import Clause
from router.text.clean import Message
from router.text.language import has_english, readable
from router.text.word_lists import Words

UNTITLED = "Untitled"
_TITLE_CHARACTERS = 68
# A sentence this little over the limit reads better whole than cut.
_SLACK = 6
_SENTENCE_CHARACTERS = 240
# "A few ideas" and "a week in Rome" need their article.
_KEEPS_ARTICLE = Words("few, couple, dozen, hundred, lot, day, week, weekend, fortnight, month, year")
_CASTING = Words("you, you're, your, act, imagine, pretend, hi, hello, hey")
_QUESTION_WORDS = Words(
    "what, what's, which, who, where, when, why, how, is, are, do, does, can, could, should, would, will"
)
_UNFINISHED = Words(
    DETERMINER - {"me", "us", "this", "these", "those"},
    PREPOSITION,
    SUBORDINATOR - {"you"},
    """of, to, and, or, vs, is, are, be, was, will, can, should, has, have, how, what, why, than, not, very, most,
    more, due, related, suitable, tailored, targeted, designed, specifically, exactly, least, please, both, also,
    following, then, interested, instead, rather, apart, aside, such, focus, emphasis, order, people, someone, anyone,
    de, la, el, le, les, un, una, une, y, et, und, der, die, das, en, em""",
)
_PAUSE = re.compile(r"[;:(\n]|(?<!\d),|,(?!\d{3})| [-–]|--|[—，、：（；]")
_ASIDE = re.compile(r" ?\([^()\n]{1,24}\)(?= (?:about|on|for|to|of) )")
_OPENS_AN_ASIDE = Words(SUBORDINATOR, "rather, instead, apart")
_FORM_OF_ANSWER = Words("please, thanks, pls")
_BEFORE_A_GERUND = Words(PREPOSITION - {"about", "on"}, "when, while")
_SHORTEST = 2
# A long request cut to fewer characters than this has lost its subject, and is better cut visibly.
_SHORTEST_CUT = 17
ADJECTIVE = Words("""
    short, long, brief, simple, quick, easy, detailed, catchy, fun, funny, friendly, warm, formal, professional,
    creative, unique, clear, concise, cheap, healthy, small, new, good, engaging, comprehensive, polite, practical
""")
_PARTICIPLE = Words("stuck, set, made, written, built, held, found, working, looking, going, living, moving")
_VAGUE = Words("""
    help, get, make, go, keep, deal, come, put, turn, ask, take, give, be, look, send, apply, prepare, use, learn, know
""")
# "Build a shed" is work to do, and "Shed" would not say so.
_KEEPS_VERB = Words("build, construct, develop, design, set up, find")
# A question of these words alone has its subject in an earlier sentence.
_NO_SUBJECT = Words(
    _QUESTION_WORDS,
    """i, we, you, me, us, it, them, this, that, one, any, some, a, the, with, about, to, for, have, give, get, make,
    start, begin, go, choose, pick, buy, serve, think, help, better, best, next, first, suggest, recommend, suggestion,
    suggestions, recommendations, advice, ideas, tips, options, please""",
)


def title(message: Message, request: Request) -> str:
    """What is asked for, without the asking: "5-day trip to Japan", "How to fillet a trout"."""
    if not request.clause.words:
        return UNTITLED
    if errands(message):
        return "To-do list"
    if not (has_english(request.clause.words) or is_english(request.clause)):
        return _foreign_title(message.request, request.clause)
    if _lacks_a_subject(asking := request):
        told = (c for c in message.clauses if c.sentence < request.clause.sentence and c.words[0] not in _CASTING)
        request = next((earlier for earlier in map(parse, told) if not _lacks_a_subject(earlier)), request)
    clause, words = request.clause, request.clause.words
    # An earlier sentence with no opener is a statement, and needs its article.
    first = request.subject if request is not asking and request.form is Form.UNKNOWN else _first_word(request)
    if len(words) - first > 2 and words[-2] == "for" and words[-1] in ("me", "us"):
        clause = clause.part(0, -2)
    if request.verb == "compare":
        return f"Comparison of {excerpt(message.request, clause, request.subject, _TITLE_CHARACTERS - 11)}"
    if request.form is Form.METHOD:
        return f"How to {excerpt(message.request, clause, first, _TITLE_CHARACTERS - 4)}"
    text = excerpt(message.request, clause, first, _TITLE_CHARACTERS)
    asks = request.form is Form.UNKNOWN and clause.asks and words[first] in _QUESTION_WORDS and not text.endswith("…")
    return capitalised(text) + "?" * asks or UNTITLED


def is_english(clause: Clause) -> bool:
    """It shows no sign of another language, whether or not its words are known."""
    return readable(clause.words, frozenset(clause.words))


def _lacks_a_subject(request: Request) -> bool:
    return request.is_vague or _NO_SUBJECT.issuperset(request.clause.words[request.subject :])


def _first_word(request: Request) -> int:
    words, first = request.clause.words, request.subject
    if request.form is Form.THING and request.opener in _KEEPS_VERB and request.head not in RESULTS:
        verb = first - len(request.opener.split())
        if " ".join(words[verb:first]) == request.opener and not request.head.endswith("s"):
            return verb
    if first + 1 == len(words):
        return first
    # "Help planning a move" needs no "help".
    if words[first] == "help" and words[first + 1].endswith("ing"):
        return first + 1
    return first + (words[first] in ARTICLE and words[first + 1] not in _KEEPS_ARTICLE)


def _foreign_title(text: str, clause: Clause) -> str:
    """The sentence as typed, since its phrases are unknown. A long one is cut at a late pause, or else visibly."""
    start, stop = clause.tokens[0].start(), clause.tokens[-1].end()
    said = printable(text[start : min(stop, start + 2 * _TITLE_CHARACTERS)])
    if len(said) > _TITLE_CHARACTERS + _SLACK:
        half = _TITLE_CHARACTERS // 2
        pauses = [pause.start() for pause in _PAUSE.finditer(said, half, _TITLE_CHARACTERS)]
        pauses = [at for at in pauses if said.count('"', 0, at) % 2 == 0]
        space = said.rfind(" ", half, _TITLE_CHARACTERS)
        said = said[: pauses[-1]].rstrip() if pauses else said[: space if space > 0 else _TITLE_CHARACTERS] + "…"
    return capitalised(_closed(said)) or UNTITLED


def sentence(message: Message, request: Request) -> str:
    """The sentence that asks, as typed. A long one is cut between words."""
    tokens = request.clause.tokens
    if not tokens:
        return ""
    end = tokens[-1].end()
    text = message.request[tokens[0].start() : end + message.folded.startswith("?", end)]
    return text if len(text) <= _SENTENCE_CHARACTERS else text[:_SENTENCE_CHARACTERS].rsplit(" ", 1)[0]


def capitalised(text: str) -> str:
    """With a capital first, unless its first word has a spelling of its own, like "iPhone"."""
    return text if text[1:2].isupper() else text[:1].upper() + text[1:]


def excerpt(text: str, clause: Clause, first: int, limit: int) -> str:
    """The clause from its word `first`, as typed in `text`, in about `limit` characters at most."""
    tokens = clause.tokens
    end, whole = _excerpt_end(text, clause, first, limit)
    start, stop = tokens[first].start(), tokens[end - 1].end()
    start -= start > 0 and text[start - 1] in "$€£¥₹#"
    while text[stop : stop + 1] in ("%", "+", "#", "€", "°") and stop < tokens[end - 1].end() + 2:
        stop += 1
    stop += text.startswith(".", stop) and text[stop - 2 : stop - 1] == "."  # "the U.S."
    # Only one endless word or quotation overruns by this much.
    if stop - start > limit + 20:
        stop, whole = max(text.rfind(" ", start, start + limit), start + limit // 2), False
    return _closed(printable(text[start:stop]) + ("" if whole else "…"))


def _excerpt_end(text: str, clause: Clause, first: int, limit: int) -> tuple[int, bool]:
    """The index after the last word to keep, and whether a phrase ends there."""
    words, tokens = clause.words, clause.tokens
    start, end = tokens[first].start(), _before_pause(text, clause, first)
    if tokens[end - 1].end() - start <= limit + _SLACK:
        while end - first > 1 and words[end - 1] in _FORM_OF_ANSWER:
            end -= 1
        return end, True
    fits = first + 1
    while tokens[fits if fits < end else end - 1].end() - start <= limit:
        fits += 1
    places = range(first + 1, min(fits + 1, end))
    asides = [at for at in places if words[at] in _OPENS_AN_ASIDE or _opens_second_order(words, at)]
    links = [at for at in reversed(places) if words[at] in PREPOSITION or words[at] == "to"]
    for at in asides + links:
        cut = _finished(words, first, at)
        # "The benefits" is not whole without its "of".
        if cut > first and tokens[cut - 1].end() - start >= _SHORTEST_CUT and words[cut] != "of":
            return cut, True
    return max(_finished(words, first, fits), first + 1), False


def _before_pause(text: str, clause: Clause, first: int) -> int:
    """Where the first comma or the like ends the phrase. One inside a list ("cook, jar and label") does not."""
    words, tokens, at, resumes = clause.words, clause.tokens, first, 0
    for pause in _PAUSE.finditer(text, tokens[first].end(), tokens[-1].start()):
        while tokens[at].end() <= pause.start():
            at += 1
        resumes = max(resumes, _end_of_interruption(text, clause, at, pause[0]))
        inside = tokens[at].start() <= pause.start() or pause.start() < resumes
        if not inside and _finished(words, first, at) == at and at - first >= _SHORTEST:
            return at
    return len(words)


def _end_of_interruption(text: str, clause: Clause, at: int, mark: str) -> int:
    """Where the phrase goes on, if this mark before the word `at` opens an aside or stands in a list; otherwise 0."""
    words, start = clause.words, clause.tokens[at - 1].end()
    if mark == "(":
        found = _ASIDE.match(text, start)
    elif words[at - 1] in ("better", "best") and "or" in words[at:]:
        # "Which is better, tea or coffee?"
        return clause.tokens[at].start()
    elif mark != ",":
        # A heading is only the start: "Autumn fair: print the posters".
        return clause.tokens[at].start() if mark == ":" and at <= _SHORTEST else 0
    elif words[at - 1] in ADJECTIVE:
        return clause.tokens[at].start()
    elif words[at] in SUBORDINATOR or words[at] in PREPOSITION or words[at] in ("no", "NUM"):
        return 0
    else:
        found = _rest_of_list().match(text, start)
    return found.end() if found else 0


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
            or (last.endswith("ing") and before in PROSE)
            or (gerund and before in ("before", "after", "by"))
            or (governs and (gerund or participle or last in _PARTICIPLE))
        )
        if last not in _UNFINISHED and not hanging:
            break
        end -= 1
    return end


def printable(text: str) -> str:
    """On one line, with no control characters."""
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
