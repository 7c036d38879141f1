"""Read labelled rows: a call's arguments, and the answers that would be right."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from router.arguments import ARGUMENT_NAMES, argument_schemas
from router.cascade.label_set import LabelSet, Value
from router.errors import InputError
from router.evaluation.report import Problem, spelt
from router.files.cells import arguments_of, as_bool, as_json, as_list
from router.files.rows import BadRow, Row, field_name, read_rows
from router.files.text import FilePath, name_of
from router.text.content import encodable
from router.turn.labels import DESCRIBES

REFUSED = "the router cannot use its text or one of its arguments"

_EXPECT_PREFIXES = ("expect.", "expect_", "expected_")
_VALUES_LISTED = 15
# Where the file reader's messages go on to show some of the file.
_EXCERPT = re.compile(r"(?: It begins:|; its fields are:).*", re.DOTALL)
# A spreadsheet may write 10 as "10.00". It is not told what "1,000" means, so that is refused.
_WHOLE_NUMBER = re.compile(r"(\d{1,18})(?:[.,]0{1,2})?", re.ASCII)


def scored_labels(label_set: LabelSet) -> tuple[str, ...]:
    """All that a row can expect: the labels, then the numbers."""
    return (*label_set.labels, *label_set.numbers)


@dataclass(frozen=True, eq=False, slots=True)
class LabelledRow:
    """One call and its right answers.

    Attributes:
        file, line: Where the row is.
        label_set: The labels that it is scored on.
        call: The call's arguments, with "text".
        expect: The acceptable values of each label, best first.
        fields: The whole row, as it was read.
    """

    file: str
    line: int
    label_set: LabelSet
    call: Mapping[str, Any]
    expect: Mapping[str, tuple[Value, ...]]
    fields: Mapping[str, Any]

    def field(self, name: str) -> Any:
        """Any field of the row; None if it is missing or blank."""
        value = self.fields.get(field_name(name))
        return None if _is_blank(value) else value

    def answer_in(self, name: str) -> dict[str, object]:
        """The labels in a field that holds the main label alone, or an object of any. An invalid one is `INVALID`."""
        given = _as_object(self.field(name))
        if given is None:
            return {}
        cells = given if isinstance(given, Mapping) else {self.label_set.main[0]: given}
        labels = cells.keys() & scored_labels(self.label_set)
        return {label: _value(cells[label], self.label_set.labels.get(label)) for label in labels}

    def verdicts(self, answer: Mapping[str, Any]) -> dict[str, bool]:
        """Whether each label is right, among those that the row and the answer both have and that apply."""
        kind = answer.get("kind")
        acceptable_kind = kind in self.expect.get("kind", ())
        return {
            label: answer[label] in accepted
            for label, accepted in self.expect.items()
            if label in answer and not (acceptable_kind and DESCRIBES.get(label, kind) != kind)
        }

    def main_verdict(self, answer: Mapping[str, Any]) -> bool | None:
        """Whether the main answer is right; None if the row labels no part of it."""
        parts = [right for label, right in self.verdicts(answer).items() if label in self.label_set.main]
        return all(parts) if parts else None


INVALID: Any = object()
"""Stands for a value that the label cannot have."""


class _UnscorableRow(Exception):
    """Why a row cannot be scored, with `{}` for the cell at fault, which may hold the person's text."""

    def __init__(self, reason: str, cell: object = None) -> None:
        self.reason, self.cell = reason, cell


def read_labelled(
    path: FilePath, label_sets: Sequence[LabelSet], *, quote: bool = True
) -> Iterator[LabelledRow | Problem]:
    """Yield a row once for each label set that it labels. Without `quote`, no message shows any of the file."""
    file = encodable(name_of(path))
    try:
        rows = list(read_rows(path, plain_lines=False))
    except InputError as error:
        raise InputError(str(error) if quote else _EXCERPT.sub("", str(error))) from None

    labels = {label for label_set in label_sets for label in scored_labels(label_set)}
    columns = {prefix + label: label for prefix in _EXPECT_PREFIXES for label in labels}
    # In a file that keeps its labels apart, a field such as `intent` is a pin. In any other it is a label.
    if not any(isinstance(row, Row) and row.data.keys() & {"expect", *columns} for row in rows):
        columns = {label: label for label in labels}

    for row in rows:
        if isinstance(row, BadRow):
            reason = row.reason if quote else _EXCERPT.sub("", row.reason)
        else:
            try:
                yield from _labelled(file, row, label_sets, columns)
                continue
            except _UnscorableRow as error:
                reason = error.reason.replace(" {}", f" {error.cell!r}"[:80] if quote else "", 1)
            except InputError as error:
                reason = str(error) if quote else REFUSED
        yield Problem(file=file, line=row.line, reason=encodable(reason))


def _labelled(file: str, row: Row, label_sets: Sequence[LabelSet], columns: Mapping[str, str]) -> list[LabelledRow]:
    data = row.data
    nested = {} if data.get("expect") is None else _as_object(data["expect"])
    if not isinstance(nested, dict):
        raise _UnscorableRow('expect must be an object of labels, such as {"kind": ["question"]}')
    cells = {label: data[column] for column, label in columns.items() if column in data}
    cells |= {field_name(label): cell for label, cell in nested.items()}
    cells = {label: cell for label, cell in cells.items() if not _is_blank(cell)}

    found = []
    for label_set in _sets_meant(label_sets, data.get("set"), cells):
        labels = [label for label in scored_labels(label_set) if label in cells]
        if expect := {label: _accepted(label, cells[label], label_set.labels.get(label)) for label in labels}:
            arguments = arguments_of(data, ARGUMENT_NAMES[label_set.call] - columns.keys(), argument_schemas())
            found.append(LabelledRow(file, row.line, label_set, {**arguments, "text": data["text"]}, expect, data))
    return found


def _sets_meant(label_sets: Sequence[LabelSet], named: object, cells: Mapping[str, Any]) -> Sequence[LabelSet]:
    """The label sets that a row's `set` leaves, if its labels are theirs."""
    # A taxonomy is scored alone, so its rows are free to use `set` for "train" and "test".
    built_in = len(label_sets) > 1
    otherwise = ", or give a taxonomy for labels of your own" if built_in else ""
    if built_in and named is not None and not _is_blank(named):
        names = " or ".join(each.name for each in label_sets)
        label_sets = [each for each in label_sets if each.name == field_name(str(named))]
        if not label_sets:
            raise _UnscorableRow(f"unknown set {{}}; use {names}{otherwise}", named)
    known = [label for each in label_sets for label in scored_labels(each)]
    advice = f"use any of {', '.join(known)}{otherwise}"
    if not cells:
        raise _UnscorableRow(f"no expected label; {advice}")
    for label in cells:
        if label not in known:
            raise _UnscorableRow(f"cannot score the label {{}} in this row; {advice}", label)
    return label_sets


def _accepted(label: str, cell: object, valid: Sequence[Value] | None) -> tuple[Value, ...]:
    """The values in a cell: one, a list of them, or a text that lists them. `valid` is None for a number."""
    if isinstance(cell, str) and _value(cell, valid) is INVALID:
        # Between digits a comma may be part of one number.
        one_number = valid is None and not cell.lstrip().startswith("[") and re.search(r"\d,\d", cell)
        cell = cell if one_number else as_list(label, cell) or cell
    parts = cell if isinstance(cell, list) else [cell]
    values = [_value(part, valid) for part in parts]
    if INVALID not in values:
        return tuple(dict.fromkeys(values))
    wrong = parts[values.index(INVALID)]
    if valid is None:
        raise _UnscorableRow(f"the expected {label} {{}} is not a whole number or null", wrong)
    more = f" and {len(valid) - _VALUES_LISTED} more" if len(valid) > _VALUES_LISTED else ""
    listed = ", ".join(map(spelt, valid[:_VALUES_LISTED])) + more
    raise _UnscorableRow(f"unknown expected {label} {{}}; use one of: {listed}", wrong)


def _value(given: object, valid: Sequence[Value] | None) -> Any:
    """One value, as JSON holds it or as people type it into a spreadsheet, or else `INVALID`."""
    if not isinstance(given, str | int | float | None):
        return INVALID
    if isinstance(given, str) and given in (valid or ()):
        return given
    name = field_name(repr(given) if isinstance(given, float) else spelt(given))
    if valid is None and (number := _WHOLE_NUMBER.fullmatch(name)):
        return int(number[1])
    if valid is not None and True in valid:
        with suppress(InputError):
            return as_bool("", name)
    alike = [str(value) for value in valid or () if isinstance(value, str) and field_name(value) == name]
    if given is not None and len(alike) == 1:
        return alike[0]
    return None if name in ("null", "none") and (valid is None or None in valid) else INVALID


def _as_object(cell: object) -> object:
    """The JSON object that a text spells, or else the cell as it is."""
    if isinstance(cell, str) and cell.lstrip().startswith("{"):
        with suppress(InputError):
            return as_json("", cell)
    return cell


def _is_blank(cell: object) -> bool:
    return cell == [] or (isinstance(cell, str) and not cell.strip())
