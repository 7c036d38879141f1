"""What the cascade asks of an LLM and what it gets back. Neither side knows the other's code."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from string import Template
from typing import Any

from pydantic import BaseModel

from router.cascade.decision import Degraded, Usage
from router.text.clean import Message, clean
from router.text.history import Exchange
from router.text.material import excerpt

_PACKAGE = Path(__file__).parents[1]
# The wheel carries the prompts inside the package; a checkout keeps them beside it.
_FOLDER = _PACKAGE / "prompts" if (_PACKAGE / "prompts").is_dir() else _PACKAGE.parent / "prompts"
EARLIER_CHARACTERS = 600


@dataclass(frozen=True, slots=True)
class Question:
    """One structured call."""

    name: str
    """The prompt's name: "turn", "output", "shape" or "choice"."""
    system: str
    user: str
    """A JSON object. Its "request" is the person's cleaned text."""
    schema: type[BaseModel]
    given: Mapping[str, Any] = field(default_factory=dict, repr=False, compare=False)
    """What the user gave, as JSON values that no release may derive differently. It names the question's fixture."""
    sure: bool = False
    """The decision stands whatever the reply, and the question is put only to be recorded."""
    fixed_schema: type[BaseModel] | None = None
    """Sent in place of a `schema` that varies from call to call. The answer must still fit `schema`."""

    @property
    def sent_schema(self) -> type[BaseModel]:
        return self.fixed_schema or self.schema


@dataclass(frozen=True, slots=True)
class Reply:
    """Either a validated answer, an instance of the question's schema, or the reason for none."""

    answer: BaseModel | None = None
    """A field that is not in its `model_fields_set` was not answered, as in an older fixture."""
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
    *,
    pins: Mapping[str, Any] | None = None,
    shapes: Iterable[str] | None = None,
    **facts: Any,
) -> Question:
    """The person's words go as JSON data in the user role, never into the system prompt.

    `pins` and `shapes` are what the user fixed, in the call or by a rule. What the router works out goes in `facts`.
    """
    fixed = {"pins": pins, "shapes": list(shapes or ())}
    last = _filled({"user": exchange.user, "assistant": exchange.assistant})
    earlier = {role: clean(text).request[-EARLIER_CHARACTERS:] for role, text in last.items()}
    data = {**_filled({"last_exchange": earlier, **fixed, **facts}), "request": message.request}
    if instructions:
        system = f"{system}\n\nNotes from the host application:\n{instructions}"
    given = {"text": message.original, **_filled({"instructions": instructions, **fixed})}
    return Question(name, system, json.dumps(data, ensure_ascii=False), schema, given)


def with_given(question: Question, more: Mapping[str, Any]) -> Question:
    """Add to what the user gave. Empty values are left out, so an unused new argument renames no fixture."""
    return replace(question, given={**question.given, **_filled(more)}) if more else question


def with_pasted(question: Question, message: Message) -> Question:
    """Add an excerpt of the message's pasted material, of which the request holds only markers."""
    if not message.material:
        return question
    data = json.loads(question.user)
    request = data.pop("request")
    data |= {"pasted": excerpt(message.original, message.material), "request": request}
    return replace(question, user=json.dumps(data, ensure_ascii=False))


def as_given(history: object, depth: int = 6) -> Any:
    """A history's roles and words, without its ids and times, and however a release goes on to read them.

    Fixtures are named by this, so its result for any input must never change.
    """
    if history is None or isinstance(history, str):
        return history
    if isinstance(history, list | tuple):
        return [as_given(each, depth - 1) for each in history] if depth else None
    if not depth:
        return {}
    read: Any = history.get if isinstance(history, Mapping) else lambda name: getattr(history, name, None)
    names = ["role", "type", "content", "parts", "text"]
    if read("role") is None or read("type") == "chat":
        if read("content") is not None or read("parts") is not None:
            # The objects of LangChain and pydantic-ai derive a `text`, which their dicts lack.
            names.remove("text")
        if read("type") is None:
            names += ["kind", "part_kind", "transcript", *["thought"] * (read("thought") is True)]
        # LangChain's stored forms wrap the message.
        names += [name for name in ("data", "kwargs") if isinstance(read(name), Mapping) and "content" in read(name)]
    return {name: as_given(value, depth - 1) for name in names if (value := read(name)) is not None}


def _filled(values: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value}
