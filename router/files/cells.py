"""Values that a table or a flag can only spell as text. A value of any other type passes through."""

import re
from typing import Any

from router.errors import InputError
from router.files.json_rows import parse_json

# Spreadsheets save booleans in the language of their menus.
_TRUE = ("true", "yes", "y", "t", "1", "1.0", "wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar")
_FALSE = ("false", "no", "n", "f", "0", "0.0", "falsch", "faux", "falso", "onwaar")
_DECIMAL_COMMA = re.compile(r"\d+,\d{1,2}")


def as_bool(name: str, value: Any) -> Any:
    if not isinstance(value, str):
        return value
    word = value.strip().lower()
    if word not in _TRUE and word not in _FALSE:
        raise InputError(f"{name} must be true or false, not {value[:80]!r}")
    return word in _TRUE


def as_number(name: str, value: Any) -> Any:
    if not isinstance(value, str):
        return value
    digits = value.strip()
    try:
        return float(digits.replace(",", ".") if _DECIMAL_COMMA.fullmatch(digits) else digits)
    except ValueError:
        raise InputError(f"{name} must be a number, not {value[:80]!r}") from None


def as_list(name: str, value: Any) -> Any:
    """From `a, b`, `a|b` or `a; b`, or from a list as JSON or pandas writes it."""
    if not isinstance(value, str):
        return value
    text = value.strip()
    if text.startswith("[") and text.endswith("]"):
        try:
            return parse_json(text)
        except InputError:
            return [item.strip("'\"") for item in as_list(name, text[1:-1].strip("[]"))]
    return [item.strip() for item in re.split(r"[,;|\n]", text) if item.strip()]


def as_json(name: str, value: Any) -> Any:
    if not isinstance(value, str):
        return value
    try:
        return parse_json(value)
    except InputError as error:
        raise InputError(f"{name} is {error}") from None
