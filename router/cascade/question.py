"""What the cascade asks of an LLM and what it gets back. Neither side knows the other's code."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from string import Template
from typing import Any

from pydantic import BaseModel

from router.cascade.decision import Degraded, Usage
from router.text.clean import Message, clean
from router.text.content import Exchange

_PACKAGE = Path(__file__).parents[1]
# The wheel carries the prompts inside the package; a checkout keeps them beside it.
_FOLDER = _PACKAGE / "prompts" if (_PACKAGE / "prompts").is_dir() else _PACKAGE.parent / "prompts"
_EARLIER_CHARACTERS = 600


@dataclass(frozen=True, slots=True)
class Question:
    """One structured call."""

    name: str
    """The prompt's name: "turn", "output", "shape" or "choice"."""
    system: str
    user: str
    """A JSON object. Its "request" is the person's cleaned text."""
    schema: type[BaseModel]


@dataclass(frozen=True, slots=True)
class Reply:
    """Either a validated answer, an instance of the question's schema, or the reason for none."""

    answer: BaseModel | None = None
    degraded: Degraded | None = None
    reliability: float = 0.0
    """The measured accuracy of the model that answered."""
    usage: Usage | None = None
    cached: bool = False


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
