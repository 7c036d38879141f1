"""A short title for the result, in the prompt's own words."""

from router.output.request import Request
from router.output.subject import ARTICLE, Form, find_subject, is_vague, phrase
from router.text.message import Message

UNTITLED = "Untitled"
_TITLE_CHARACTERS = 68
_SENTENCE_CHARACTERS = 240
# "A few ideas" and "a week in Rome" need their article.
_KEEPS_ARTICLE = frozenset(["few", "couple", "dozen", "hundred", "lot", "day", "week", "weekend", "month", "year"])


def title(message: Message, request: Request) -> str:
    """What is asked for, without the asking: "5-day trip to Japan", "How to fillet a trout"."""
    clause = request.clause
    if not clause.words:
        return UNTITLED
    subject = find_subject(clause)
    if is_vague(clause.words[subject.first :]) and message.clauses:
        clause = max(clause, message.clauses[0], key=lambda part: len(part.words))
        subject = find_subject(clause)
    first, words = subject.first, clause.words
    if words[first] in ARTICLE and first + 1 < len(words) and words[first + 1] not in _KEEPS_ARTICLE:
        first += 1
    text = phrase(message.request, clause, first, _TITLE_CHARACTERS)
    if subject.asks_how:
        return f"How to {text}"
    if subject.verb == "compare":
        return f"Comparison of {phrase(message.request, clause, subject.first, _TITLE_CHARACTERS - 10)}"
    whole_question = subject.form is Form.OTHER and clause.asks and text.lower().endswith(clause.tokens[-1][0])
    return capitalised(text) + "?" * whole_question or UNTITLED


def sentence(message: Message, request: Request) -> str:
    """The sentence that asks, as typed. A long one is cut between words."""
    tokens = request.clause.tokens
    if not tokens:
        return ""
    text = message.request[tokens[0].start() : tokens[-1].end()]
    return text if len(text) <= _SENTENCE_CHARACTERS else text[:_SENTENCE_CHARACTERS].rsplit(" ", 1)[0]


def capitalised(text: str) -> str:
    """With a capital first, unless its first word has a spelling of its own, like "iPhone"."""
    return text if text[1:2].isupper() else text[:1].upper() + text[1:]
