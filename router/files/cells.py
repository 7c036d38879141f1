"""Read the values that a table's cell or a flag can only spell as text. A value of any other type passes through."""

import json
import re
from collections.abc import Collection, Mapping
from typing import Any

from router.errors import InputError

Schema = Mapping[str, Any]

# Not strict, so that a raw tab inside a string is a tab.
JSON_DECODER = json.JSONDecoder(strict=False)

# Spreadsheets save booleans in the language of their menus.
_TRUE = ("true", "yes", "y", "t", "1", "1.0", "wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar")
_FALSE = ("false", "no", "n", "f", "0", "0.0", "falsch", "faux", "falso", "onwaar")
_DECIMAL_COMMA = re.compile(r"\d+,\d{1,2}")


def arguments_of(data: Mapping[str, Any], names: Collection[str], schemas: Mapping[str, Schema]) -> dict[str, Any]:
    """Return the fields of a row that are among `names`, each read as its JSON schema says. Raises `InputError`."""
    return {
        name: _read_cell(name, value, schemas[name])
        for name, value in data.items()
        if name in names and value is not None and value != ""
    }


def without_null(schema: Schema) -> Schema:
    """Return the schema that an optional value has when it is given."""
    return next((each for each in schema.get("anyOf", ()) if each.get("type") != "null"), schema)


def holds_objects(schema: Schema) -> bool:
    """Whether a value is an object or a list of them, which only JSON can spell."""
    schema = without_null(schema)
    return holds_objects(schema["items"]) if "items" in schema else "$ref" in schema or schema.get("type") == "object"


def _read_cell(name: str, value: Any, schema: Schema) -> Any:
    schema = without_null(schema)
    if holds_objects(schema):
        return as_json(name, value)
    match schema.get("type"):
        case "array":
            items = as_list(name, value)
            each = schema.get("items", {})
            return [_read_cell(name, item, each) for item in items] if isinstance(items, list) else items
        case "boolean":
            return as_bool(name, value)
        case "number":
            return as_number(name, value)
        case "integer":
            number = as_number(name, value)
            return int(number) if isinstance(number, float) and number.is_integer() else number
    return value.strip().lower() if "enum" in schema and isinstance(value, str) else value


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
    """Read `a, b`, `a|b` or `a; b`, or a list as JSON or pandas writes it."""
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


def parse_json(text: str) -> Any:
    """Return the value in `text`. The error's message completes a sentence such as "history is ..."."""
    try:
        return JSON_DECODER.decode(text)
    except (ValueError, RecursionError) as error:
        raise InputError(describe_json_error(error, several_lines="\n" in text.strip())) from None


def describe_json_error(error: Exception, *, several_lines: bool = False) -> str:
    if isinstance(error, json.JSONDecodeError):
        line = f"line {error.lineno}, " if several_lines else ""
        return f"not valid JSON ({error.msg.removesuffix(' at')} at {line}column {error.colno})"
    return f"not usable JSON ({'nested too deeply' if isinstance(error, RecursionError) else 'a number is too long'})"
