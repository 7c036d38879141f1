"""How the release that wrote version 1 fixtures would have put a question. All of this is frozen.

Those files hash the prompt together with the user's instructions, so telling our change from theirs takes that
release's exact prompts, which are in `fixtures_v1.json`. Later versions need nothing of the kind.
"""

import json
from collections.abc import Iterator
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any

from router.cascade.question import Question
from router.llm.answers import Json, prompt_fingerprint
from router.text.clean import clean
from router.text.content import MAX_CHARACTERS

FIELDS = {
    "turn": ("kind", "action_type", "reposted", "second_kind"),
    "output": ("intent", "shape", "content_mode", "complexity", "second_shape", "second_content_mode"),
    "shape": ("shape", "content_mode", "second_shape", "second_content_mode"),
    "choice": ("label", "second_label"),
}
"""The fields that each prompt asked for."""

_COULD_BE_GIVEN = frozenset({"text", "history", "instructions", "prefixes", "pins", "shapes", "taxonomy", "labels"})
_TEXT_PARTS = ("text", "input_text", "output_text")
_EARLIER_CHARACTERS = 600


def prompt_hash(question: Question) -> str:
    system = _prompts()[question.name]
    if instructions := question.given.get("instructions"):
        system = f"{system}\n\nNotes from the host application:\n{instructions}"
    return prompt_fingerprint(system)[:16]


def possible_inputs(question: Question) -> Iterator[Json]:
    """The `input` of a file that answers this question. There is none if the user gave something newer.

    That release's cleaning is gone, so each text is tried as today's cleaning leaves it, and as it was typed.
    """
    given, data = question.given, json.loads(question.user)
    if question.name not in FIELDS or "text" not in given or not given.keys() <= _COULD_BE_GIVEN:
        return
    if (exchange := _last_exchange(given.get("history", ()))) is None:
        return
    facts = {name: given.get(name) for name in ("pins", "shapes")}
    # A shortlist cannot be checked against a taxonomy, which may have grown since. It must be the same.
    facts |= {name: data.get(name) for name in ("labels", "out_of_scope", "pasted")}
    has_prefix = any(prefix.casefold() in given["text"].casefold() for prefix in given.get("prefixes", ()))
    requests = [data["request"]] if has_prefix else [data["request"], given["text"].strip()]
    for request, *earlier in product(requests, *({clean(text).request, text} for text in exchange.values())):
        last = {role: text[-_EARLIER_CHARACTERS:] for role, text in zip(exchange, earlier, strict=True)}
        yield {name: value for name, value in {"last_exchange": last, **facts}.items() if value} | {"request": request}


def _last_exchange(history: Any) -> dict[str, str] | None:
    """The last words of each side, or None for a form of history that the release refused."""
    said: dict[str, str] = {}
    for message in reversed(history):
        if not isinstance(message, dict) or "role" not in message:
            return None
        content = message.get("content", "")
        parts = content if isinstance(content, list) else [content]
        texts = (p if isinstance(p, str) else p.get("text") for p in parts if _is_text(p))
        text = "\n".join(each for each in texts if isinstance(each, str)).strip()
        if text and message["role"] in ("user", "assistant"):
            said.setdefault(message["role"], text[-MAX_CHARACTERS:])
        if "user" in said:
            break
    return said


def _is_text(part: Any) -> bool:
    return isinstance(part, str) or (isinstance(part, dict) and part.get("type") in _TEXT_PARTS)


@cache
def _prompts() -> dict[str, str]:
    return dict(json.loads(Path(__file__).with_suffix(".json").read_bytes()))
