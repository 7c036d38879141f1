"""Build a question from a prompt file and a message."""

import json
from functools import cache
from pathlib import Path
from string import Template
from typing import Any

from pydantic import BaseModel

from router.cascade.question import Question
from router.text.content import Exchange
from router.text.message import Message, clean

_PACKAGE = Path(__file__).parents[1]
# The wheel carries the prompts inside the package; a checkout keeps them beside it.
_FOLDER = _PACKAGE / "prompts" if (_PACKAGE / "prompts").is_dir() else _PACKAGE.parent / "prompts"
_EARLIER_CHARACTERS = 600


@cache
def prompt(name: str, **parts: str) -> str:
    """The text of `prompts/NAME.txt`, with `parts` in the places that it marks with `$`."""
    return Template((_FOLDER / f"{name}.txt").read_text(encoding="utf-8")).substitute(parts).strip()


def question(
    name: str,
    system: str,
    schema: type[BaseModel],
    message: Message,
    exchange: Exchange,
    instructions: str,
    **facts: Any,
) -> Question:
    """The person's words go as JSON data in the user role, never into the system prompt."""
    earlier = {role: clean(text).request[-_EARLIER_CHARACTERS:] for role, text in exchange._asdict().items() if text}
    data = {key: value for key, value in {"last_exchange": earlier, **facts}.items() if value}
    data["request"] = message.request
    if instructions:
        system = f"{system}\n\nNotes from the host application:\n{instructions}"
    return Question(name, system, json.dumps(data, ensure_ascii=False), schema)
