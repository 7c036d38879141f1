"""A short title for the result, in the prompt's own words."""

from router.output.request import Request
from router.output.subject import ARTICLE, Form, find_subject, is_vague, phrase
from router.text.clean import Message
from router.text.word_lists import Words

UNTITLED = "Untitled"
_TITLE_CHARACTERS = 68
_SENTENCE_CHARACTERS = 240
# "A few ideas" and "a week in Rome" need their article.
_KEEPS_ARTICLE = Words("few, couple, dozen, hundred, lot, day, week, weekend, fortnight, month, year")
_CASTING = Words("you, you're, your, act, imagine, pretend, hi, hello, hey")
_ASKING = Words("what, what's, which, who, where, when, why, how, is, are, do, does, can, could, should, would, will")


def title(message: Message, request: Request) -> str:
    """What is asked for, without the asking: "5-day trip to Japan", "How to fillet a trout"."""
    clause = request.clause
    if not clause.words:
        return UNTITLED
    subject = find_subject(clause)
    if is_vague(clause.words[subject.first :]):
        told = [c for c in message.clauses if c.sentence < clause.sentence and c.words[0] not in _CASTING]
        clause = next((c for c in told if not is_vague(c.words)), clause)
        subject = find_subject(clause)
    first, words = subject.first, clause.words
    if words[first] in ARTICLE and first + 1 < len(words) and words[first + 1] not in _KEEPS_ARTICLE:
        first += 1
    text = phrase(message.request, clause, first, _TITLE_CHARACTERS)
    if subject.asks_how:
        return f"How to {text}"
    if subject.verb == "compare":
        return f"Comparison of {phrase(message.request, clause, subject.first, _TITLE_CHARACTERS - 10)}"
    asks = subject.form is Form.OTHER and clause.asks and words[first] in _ASKING and not text.endswith("…")
    return capitalised(text) + "?" * asks or UNTITLED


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
