"""Check a value that a caller gave against the valid ones."""

from collections.abc import Iterable
from typing import TypeVar

from router.errors import InputError

Label = TypeVar("Label", bound=str)


def one_of(field: str, value: object, valid: Iterable[Label]) -> Label:
    """The valid label that equals `value`."""
    for label in valid:
        if label == value:
            return label
    raise InputError(f"unknown {field} {ascii(value)[:80]}; use one of: {', '.join(valid)}")


def flag(field: str, value: object) -> bool:
    if not isinstance(value, bool):
        raise InputError(f"{field} must be true or false, not {ascii(value)[:80]}")
    return value
