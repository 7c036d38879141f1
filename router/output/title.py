"""A short title for the result, in the prompt's own words."""

from router.output.request import Request
from router.text.message import Message

_MAX_WORDS = 10
_MAX_CHARACTERS = 80


def title(message: Message, request: Request) -> str:
    tokens = request.clause.tokens[request.start :][:_MAX_WORDS]
    if not tokens:
        return "Untitled"
    text = " ".join(message.request[tokens[0].start() : tokens[-1].end()].split())[:_MAX_CHARACTERS]
    return text[:1].upper() + text[1:]


def sentence(message: Message, request: Request) -> str:
    tokens = request.clause.tokens
    return message.request[tokens[0].start() : tokens[-1].end()][:240] if tokens else ""
