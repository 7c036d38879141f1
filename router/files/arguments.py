"""A row as the arguments of a call."""

from collections.abc import Callable, Collection, Mapping
from typing import Any

from router.files.cells import as_bool, as_json, as_list, as_number


def _word(name: str, value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


def _words(name: str, value: Any) -> Any:
    items = as_list(name, value)
    return [_word(name, item) for item in items] if isinstance(items, list) else items


_READERS: dict[str, Callable[[str, Any], Any]] = {
    **dict.fromkeys(("intent", "shape", "complexity", "output_as", "escalate", "ask"), _word),
    "content_mode": as_bool,
    "deadline": as_number,
    "history": as_json,
    "shapes": _words,
    "labels": as_list,
}


def arguments_of(data: Mapping[str, Any], names: Collection[str]) -> dict[str, Any]:
    """The fields of a row that are among `names`, with cells read as their types. Raises `InputError`."""
    return {
        name: _READERS[name](name, value) if name in _READERS else value
        for name, value in data.items()
        if name in names and value is not None and value != ""
    }
