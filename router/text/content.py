"""Read a message and its history in the forms that the providers' APIs use."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from router.errors import InputError

MAX_CHARACTERS = 1_000_000

Content = str | Sequence[Any]
History = Sequence[Any]

_PART = {"type": "object", "required": ["type"], "properties": {"type": {"type": "string"}, "text": {"type": "string"}}}
_PARTS = {"type": "array", "items": {"anyOf": [{"type": "string"}, _PART]}}
_MESSAGE = {
    "type": "object",
    "required": ["role"],
    "properties": {"role": {"type": "string"}, "content": {"anyOf": [{"type": "string"}, _PARTS, {"type": "null"}]}},
}
CONTENT_SCHEMA = {"anyOf": [{"type": "string", "maxLength": MAX_CHARACTERS}, _PARTS]}
HISTORY_SCHEMA = {"type": "array", "items": _MESSAGE}

_TEXT_PARTS = ("text", "input_text", "output_text")
_SURROGATE = re.compile("[\ud800-\udfff]")


class Exchange(NamedTuple):
    """The last thing that each side said before the message; empty where it said nothing."""

    user: str = ""
    assistant: str = ""
    earlier: tuple[str, ...] = ()
    """The person's messages before `user`, newest first."""

    @property
    def said(self) -> tuple[str, ...]:
        """All that is kept of the person's messages, newest first."""
        return (self.user, *self.earlier) if self.user else ()


def encodable(text: str) -> str:
    """Replace lone surrogates, which no JSON or UTF-8 writer accepts, and keep every offset."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def as_text(content: object) -> str:
    """A string, or the text parts of a message joined by line breaks."""
    text = content if isinstance(content, str) else _joined(content, "text")
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"text has {len(text):,} characters; the limit is {MAX_CHARACTERS:,}")
    return encodable(text)


def last_exchange(history: object) -> Exchange:
    """The assistant's last words, unless the person has spoken since, and the person's last words."""
    if history is None:
        return Exchange()
    if not isinstance(history, list | tuple):
        raise InputError(f"history must be a list of messages, not {type(history).__name__}")
    assistant, said = "", list[str]()
    for message in reversed(history):
        role, content = _field(message, "role"), _field(message, "content")
        if not isinstance(role, str):
            raise InputError('each message in history needs a "role" and may have a "content"')
        if content is None or role not in ("user", "assistant"):
            continue
        text = content if isinstance(content, str) else _joined(content, "a message's content")
        text = encodable(text[-MAX_CHARACTERS:]).strip()
        if text and role == "user":
            said.append(text)
        elif not said:
            assistant = assistant or text
        if len(said) == 6:
            break
    return Exchange("".join(said[:1]), assistant, tuple(said[1:]))


def _field(record: object, name: str) -> Any:
    """Hosts keep messages as dicts or as their SDK's objects."""
    return record.get(name) if isinstance(record, Mapping) else getattr(record, name, None)


def _joined(parts: object, what: str) -> str:
    if not isinstance(parts, list | tuple):
        raise InputError(f"{what} must be a string or a list of content parts, not {type(parts).__name__}")
    texts = []
    for part in parts:
        kind, text = ("text", part) if isinstance(part, str) else (_field(part, "type"), _field(part, "text"))
        if not isinstance(kind, str):
            raise InputError(f'{what} has a content part with no "type": got {type(part).__name__}')
        if kind in _TEXT_PARTS:
            if not isinstance(text, str):
                raise InputError(f'{what} has a text part whose "text" is not a string')
            texts.append(text)
    return "\n".join(texts)
