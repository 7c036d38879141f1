"""Read a message in the forms that the providers' APIs use."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from router.errors import InputError
from router.text.allowance import ITEM, LINE, UNLIMITED, Allowance
from router.text.scan import chunks

MAX_CHARACTERS = 1_000_000

Content = str | Sequence[Any]

_PART = {"type": "object", "required": ["type"], "properties": {"type": {"type": "string"}, "text": {"type": "string"}}}
_PARTS = {"type": "array", "items": {"anyOf": [{"type": "string"}, _PART]}}
CONTENT_SCHEMA = {"anyOf": [{"type": "string", "maxLength": MAX_CHARACTERS}, _PARTS]}

TEXT_PARTS = ("text", "input_text", "output_text")
_SURROGATE = re.compile("[\ud800-\udfff]")


def encodable(text: str) -> str:
    """Replace lone surrogates, which no JSON or UTF-8 writer accepts, and keep every offset."""
    return text if text.isascii() else "".join([_SURROGATE.sub("\ufffd", chunk) for chunk in chunks(text)])


def as_text(content: object, allowance: Allowance = UNLIMITED) -> str:
    """A string, or the text parts of a message joined by line breaks."""
    text = content if isinstance(content, str) else _joined(content, allowance)
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"text has {len(text):,} characters; the limit is {MAX_CHARACTERS:,}")
    allowance.spend(len(text) + LINE * text.count("\n"))
    return encodable(text)


def field_of(record: object, name: str) -> Any:
    """Hosts keep messages as dicts or as their SDK's objects."""
    return record.get(name) if isinstance(record, Mapping) else getattr(record, name, None)


def _joined(parts: object, allowance: Allowance) -> str:
    if not isinstance(parts, list | tuple):
        raise InputError(f"text must be a string or a list of content parts, not {type(parts).__name__}")
    allowance.spend(ITEM * len(parts))
    texts = []
    for part in parts:
        kind, text = ("text", part) if isinstance(part, str) else (field_of(part, "type"), field_of(part, "text"))
        if not isinstance(kind, str):
            raise InputError(f'text has a content part with no "type": got {type(part).__name__}')
        if kind in TEXT_PARTS:
            if not isinstance(text, str):
                raise InputError('text has a text part whose "text" is not a string')
            texts.append(text)
    return "\n".join(texts)
