"""Read a label's values as JSON holds them and as people type them into a spreadsheet."""

import re
from contextlib import suppress

from router.errors import InputError
from router.evaluation.subjects import Value, Values, spelt
from router.files.cells import as_bool, as_json, as_list
from router.files.rows import field_name

_NULLS = ("null", "none")
# A spreadsheet may write 10 as "10.00". It is not told what "1,000" means, so that is refused.
_WHOLE_NUMBER = re.compile(r"(\d{1,18})(?:[.,]0{1,2})?", re.ASCII)


class UnknownValue(Exception):
    """Its argument is a value that the label cannot have."""


def is_blank(cell: object) -> bool:
    return cell == [] or (isinstance(cell, str) and not cell.strip())


def accepted_values(cell: object, valid: Values | None) -> Values:
    """One value, a list of them, or a text that lists them."""
    if isinstance(cell, str):
        with suppress(UnknownValue):
            return (one_value(cell, valid),)
        # Between digits a comma may be part of one number.
        if valid is not None or cell.lstrip().startswith("[") or not re.search(r"\d,\d", cell):
            cell = as_list("", cell) or cell
    return tuple(dict.fromkeys(one_value(part, valid) for part in (cell if isinstance(cell, list) else [cell])))


def one_value(given: object, valid: Values | None) -> Value:
    if not isinstance(given, str | int | float | None):
        raise UnknownValue(given)
    if isinstance(given, str) and given in (valid or ()):
        return given
    name = field_name(repr(given) if isinstance(given, float) else spelt(given))
    if valid is None and (number := _WHOLE_NUMBER.fullmatch(name)):
        return int(number[1])
    if valid is not None and True in valid:
        with suppress(InputError):
            return bool(as_bool("", name))
    alike = [value for value in valid or () if isinstance(value, str) and field_name(value) == name]
    if given is not None and len(alike) == 1:
        return alike[0]
    if name in _NULLS and (valid is None or None in valid):
        return None
    raise UnknownValue(given)


def as_object(cell: object) -> object:
    """The JSON object that a text spells, or else the cell as it is."""
    if isinstance(cell, str) and cell.lstrip().startswith("{"):
        with suppress(InputError):
            return as_json("", cell)
    return cell
