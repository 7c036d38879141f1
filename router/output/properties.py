"""The extra fields that a prompt asks each entry to have."""

import re
from typing import Literal

from router.output.decision import CustomProperty
from router.text.message import Message
from router.text.words import Words

_TYPES: dict[str, Literal["text", "number", "money", "date", "choice"]] = {
    **dict.fromkeys(Words("owner, assignee, author, location, link, note"), "text"),
    **dict.fromkeys(Words("sprint, rating, calorie, duration, quantity, score"), "number"),
    **dict.fromkeys(Words("cost, price, salary, amount"), "money"),
    **dict.fromkeys(Words("deadline, due date, date"), "date"),
    **dict.fromkeys(Words("status, priority, difficulty, category"), "choice"),
}
_INTRODUCERS = Words("with, include, including, columns, fields")
_INTRODUCED = re.compile(rf"\b{_INTRODUCERS}\b[^.?!\n]*")
_FIELD = re.compile(rf"\b({Words(*_TYPES)})s?\b")


def custom_properties(message: Message) -> tuple[CustomProperty, ...]:
    if _INTRODUCERS.isdisjoint(message.whole.words):
        return ()
    names = dict.fromkeys(name for part in _INTRODUCED.findall(message.folded) for name in _FIELD.findall(part))
    return tuple(CustomProperty(name=name, type=_TYPES[name]) for name in names)
