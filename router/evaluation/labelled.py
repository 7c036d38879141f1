"""Labelled rows: a call's arguments beside the answers that would be right."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from router.arguments import ARGUMENT_NAMES, argument_schemas
from router.errors import InputError
from router.evaluation.cells import UnknownValue, accepted_values, as_object, is_blank
from router.evaluation.report import Problem
from router.evaluation.subjects import Subject, Values, spelt
from router.files.cells import arguments_of
from router.files.rows import BadRow, Row, field_name, read_rows
from router.files.text import FilePath, name_of
from router.text.content import encodable

_EXPECT_PREFIXES = ("expect.", "expect_", "expected_")
_LISTED = 15
# Where the file reader's messages go on to show some of the file.
_EXCERPT = re.compile(r"(?: It begins:|; its fields are:).*", re.DOTALL)
REFUSED = "the router cannot use its text or one of its arguments"


@dataclass(frozen=True, eq=False, slots=True)
class Labelled:
    file: str
    line: int
    subject: Subject
    call: Mapping[str, Any]
    """The call's arguments, with "text"."""
    expect: Mapping[str, Values]
    fields: Mapping[str, Any]

    def field(self, name: str) -> Any:
        """Any field of the row; None if it is missing or blank."""
        value = self.fields.get(field_name(name))
        return None if is_blank(value) else value


class _Unusable(Exception):
    """Why a row cannot be scored, with `{}` for the cell at fault, which may hold the person's text."""

    def __init__(self, reason: str, cell: object = None) -> None:
        self.reason, self.cell = reason, cell


def read_labelled(path: FilePath, subjects: Sequence[Subject], *, quote: bool = True) -> Iterator[Labelled | Problem]:
    """A row comes once for each subject that it labels. Without `quote`, no message shows any of the file."""
    file = encodable(name_of(path))
    try:
        rows = list(read_rows(path, plain_lines=False))
    except InputError as error:
        raise InputError(str(error) if quote else _EXCERPT.sub("", str(error))) from None

    labels = {label for subject in subjects for label in subject.labels}
    columns = {prefix + label: label for prefix in _EXPECT_PREFIXES for label in labels}
    # In a file that keeps its labels apart, a field such as `intent` is a pin. In any other it is a label.
    if not any(isinstance(row, Row) and row.data.keys() & {"expect", *columns} for row in rows):
        columns = {label: label for label in labels}

    for row in rows:
        if isinstance(row, BadRow):
            reason = row.reason if quote else _EXCERPT.sub("", row.reason)
        else:
            try:
                yield from _labelled(file, row, subjects, columns)
                continue
            except _Unusable as error:
                reason = error.reason.replace(" {}", f" {error.cell!r}"[:80] if quote else "", 1)
            except InputError as error:
                reason = str(error) if quote else REFUSED
        yield Problem(file=file, line=row.line, reason=encodable(reason))


def _labelled(file: str, row: Row, subjects: Sequence[Subject], columns: Mapping[str, str]) -> list[Labelled]:
    data = row.data
    nested = {} if data.get("expect") is None else as_object(data["expect"])
    if not isinstance(nested, dict):
        raise _Unusable('expect must be an object of labels, such as {"kind": ["question"]}')
    cells = {label: data[column] for column, label in columns.items() if column in data}
    cells |= {field_name(label): cell for label, cell in nested.items()}
    cells = {label: cell for label, cell in cells.items() if not is_blank(cell)}

    found = []
    for subject in _meant(subjects, data.get("set"), cells):
        if expect := {
            name: _values(name, cells[name], valid) for name, valid in subject.labels.items() if name in cells
        }:
            call = {
                **arguments_of(data, ARGUMENT_NAMES[subject.method] - columns.keys(), argument_schemas()),
                "text": data["text"],
            }
            found.append(Labelled(file, row.line, subject, call, expect, data))
    return found


def _meant(subjects: Sequence[Subject], named: object, cells: Mapping[str, Any]) -> Sequence[Subject]:
    """The subjects that a row's `set` leaves, if its labels are theirs."""
    # A taxonomy is the only subject, so its rows are free to use `set` for "train" and "test".
    built_in = len(subjects) > 1
    otherwise = ", or give a taxonomy for labels of your own" if built_in else ""
    if built_in and named is not None and not is_blank(named):
        sets = " or ".join(subject.name for subject in subjects)
        subjects = [subject for subject in subjects if subject.name == field_name(str(named))]
        if not subjects:
            raise _Unusable(f"unknown set {{}}; use {sets}{otherwise}", named)
    known = [label for subject in subjects for label in subject.labels]
    if not cells:
        raise _Unusable(f"no expected label; use any of {', '.join(known)}{otherwise}")
    for label in cells:
        if label not in known:
            raise _Unusable(f"cannot score the label {{}} in this row; use any of {', '.join(known)}{otherwise}", label)
    return subjects


def _values(label: str, cell: object, valid: Values | None) -> Values:
    try:
        return accepted_values(cell, valid)
    except UnknownValue as error:
        if valid is None:
            raise _Unusable(f"the expected {label} {{}} is not a whole number or null", error.args[0]) from None
        more = f" and {len(valid) - _LISTED} more" if len(valid) > _LISTED else ""
        listed = ", ".join(map(spelt, valid[:_LISTED])) + more
        raise _Unusable(f"unknown expected {label} {{}}; use one of: {listed}", error.args[0]) from None
