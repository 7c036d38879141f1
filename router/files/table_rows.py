"""Rows under a header, as spreadsheets export them."""

import csv
import re
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from router.errors import InputError
from router.files.records import BadRow, Row, field_name
from router.files.text import NOT_TEXT, Source, undecodable

_DELIMITERS = ",;\t|"
_DECLARED_DELIMITER = re.compile(r'\s*"?sep=([^\w"\n])', re.IGNORECASE)
_MOST_TITLE_LINES = 50
_COLUMN_NAME = re.compile(r"[^?!]{0,40}")
_BARE_HEADER = re.compile(r'"?[^\W\d]\w*"?([,;\t])"?\w+"?(?:\1"?\w+"?)*')
# Above the limit on a text, so that a text that is too long is refused as such.
_LARGEST_CELL = 1 << 23


@dataclass(frozen=True)
class Header:
    line: int
    delimiter: str
    names: list[str]


def find_header(head: str, required: Sequence[str]) -> Header | None:
    """The first line that names every required column. What stands above it is a title."""
    declared = _DECLARED_DELIMITER.match(head)
    alone = None
    for number, line in enumerate(head.split("\n")[:_MOST_TITLE_LINES], 1):
        if not line.strip() or _DECLARED_DELIMITER.match(line):
            continue
        found = [
            Header(number, delimiter, names)
            for delimiter in (declared[1] if declared else _DELIMITERS)
            if set(required) <= set(names := _names(line, delimiter))
        ]
        if not found:
            continue
        header = max(found, key=lambda each: len(each.names))
        if sum(map(bool, header.names)) > 1:
            # A lone "Text" above it was a title, unless this is itself a row of that one column.
            return header if alone is None or _heads_a_table(header, head) else alone
        alone = alone or header
    return alone


def looks_like_table(head: str, header: Header) -> bool:
    """For a file whose name does not say: "text, email or call?" is a message and no header."""
    if len(header.names) == 1:
        above = head.split("\n")[: header.line - 1]
        return all(not line.strip() or _DECLARED_DELIMITER.match(line) for line in above)
    return _heads_a_table(header, head)


def has_other_header(head: str) -> bool:
    """Whether this is a table with the wrong columns, whose rows must not be taken for plain lines."""
    first, *below = [line + "\n" for line in head.split("\n") if line.strip()] or [""]
    found = _BARE_HEADER.fullmatch(first.strip())
    if not found:
        return False
    widths = [len(cells) for cells in islice(csv.reader(below, delimiter=found[1]), 3)]
    return set(widths) == {first.count(found[1]) + 1}


def _heads_a_table(header: Header, head: str) -> bool:
    if not all(_COLUMN_NAME.fullmatch(name) for name in header.names):
        return False
    below = (line + "\n" for line in head.split("\n")[header.line :] if line.strip())
    widths = [len(cells) for cells in islice(csv.reader(below, delimiter=header.delimiter), 10)]
    return 2 * sum(width > 1 for width in widths) >= len(widths)


def _names(line: str, delimiter: str) -> list[str]:
    cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    return [field_name(cell) for cell in cells]


def table_rows(source: Source, header: Header, required: Sequence[str]) -> Iterator[Row | BadRow]:
    names = header.names
    for name in required:
        if names.count(name) > 1:
            raise InputError(f'{source.name}, line {header.line}: the header has two "{name}" columns')
    for line, cells in _records(islice(source.lines(), header.line, None), header):
        if cells is None:
            yield BadRow(line, 'a quote is not closed, or text follows it; write a quote inside a cell as ""')
        elif any(map(str.strip, cells)) and not _repeats_header(cells, names):
            yield _row(line, cells, header, required)


def _repeats_header(cells: list[str], names: list[str]) -> bool:
    """Exports joined into one file keep their headers."""
    return len(cells) == len(names) > 1 and all(
        len(cell) < 200 and field_name(cell) == name for cell, name in zip(cells, names, strict=True)
    )


def _row(line: int, cells: list[str], header: Header, required: Sequence[str]) -> Row | BadRow:
    if any(map(undecodable, cells)):
        return BadRow(line, NOT_TEXT)
    if any(map(str.strip, cells[len(header.names) :])):
        return BadRow(
            line,
            f"the row has {len(cells)} cells and the header {len(header.names)}; "
            f"put quotes around a cell that holds {header.delimiter!r}",
        )
    data: dict[str, str] = {}
    for name, cell in zip(header.names, cells, strict=False):
        if name and cell.strip():
            # Evidence is given as offsets into the text, so that cell stays as it is.
            data.setdefault(name, cell if name == "text" else cell.strip())
    for name in required:
        if name not in data:
            return BadRow(line, f'the "{name}" cell is empty')
    return Row(line, data)


def _records(lines: Iterator[str], header: Header) -> Iterator[tuple[int, list[str] | None]]:
    """Each record's first line and its cells, or None if its quotes are broken."""
    csv.field_size_limit(max(csv.field_size_limit(), _LARGEST_CELL))
    again: deque[str] = deque()
    taken: list[str] = []

    def feed() -> Iterator[str]:
        while line := again.popleft() if again else next(lines, ""):
            taken.append(line)
            yield line

    number, one_column = header.line + 1, len(header.names) == 1
    while True:
        try:
            for cells in csv.reader(feed(), delimiter=header.delimiter, skipinitialspace=True, strict=True):
                # With one column, a comma cannot be a delimiter.
                unquoted = one_column and any(cells[1:]) and len(taken) == 1
                yield number, [taken[0].rstrip("\n")] if unquoted else cells
                number += len(taken)
                taken.clear()
            return
        except csv.Error:
            # A stray quote has swallowed the lines after it. Only its own line is at fault.
            first = taken[0].rstrip("\n")
            again.extendleft(reversed(taken[1:]))
            taken.clear()
            # Most programs that write tabs never quote, so there a quote is only a character.
            literal = header.delimiter == "\t" or one_column or len(first) > _LARGEST_CELL
            yield number, ([first] if one_column else first.split(header.delimiter)) if literal else None
            number += 1
