"""Stream the rows of a file: JSONL, a JSON array, CSV or TSV, or plain lines."""

import csv
import re
from collections import deque
from collections.abc import Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice
from json import JSONDecodeError
from pathlib import PurePath
from typing import Any

from router.errors import InputError
from router.files.cells import JSON_DECODER, describe_json_error, parse_json
from router.files.text import NOT_TEXT, FilePath, Source, open_source, undecodable
from router.text.history import with_text

_JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
_BETWEEN_VALUES = re.compile(r"[\s,]*")
_OPENS_AN_ARRAY = re.compile(r'\s*\[\s*(\{|"|\]\s*$|$)')
_SURELY_AN_ARRAY = re.compile(r'\s*\[(\s*\{\s*"|\s*\n\s*"|\s*\]?\s*$|".*"\]\s*$)')
_OPENS_AN_OBJECT = re.compile(r'\s*\{\s*"[^"\n]*"\s*:')
_INDENTED_OBJECT = re.compile(r'\s*\{[ \t]*\n\s+"')
_LARGEST_VALUE = 1 << 24
# Far inside the recursion limit, so that whatever was read can be written again.
_DEEPEST = 200

_TABLE_SUFFIXES = (".csv", ".tsv", ".tab")
_DELIMITERS = ",;\t|"
_DECLARED_DELIMITER = re.compile(r'\s*"?sep=([^\w"\n])', re.IGNORECASE)
_MOST_TITLE_LINES = 50
_COLUMN_NAME = re.compile(r"[^?!]{0,40}")
_BARE_HEADER = re.compile(r'"?[^\W\d]\w*"?([,;\t])"?\w+"?(?:\1"?\w+"?)*')
# Above the limit on a text, so that a text that is too long is refused as such.
_LARGEST_CELL = 1 << 23


@dataclass(frozen=True, slots=True)
class Row:
    """`line` is where the row starts, from 1. A table's cells are strings, and its empty ones are left out."""

    line: int
    data: dict[str, Any]


@dataclass(frozen=True, slots=True)
class BadRow:
    """A row that cannot be read, and why."""

    line: int
    reason: str


@dataclass(frozen=True)
class Header:
    """A table's header row. `names` are spelled as `field_name` gives them."""

    line: int
    delimiter: str
    names: list[str]


@lru_cache(maxsize=256)
def field_name(spelling: str) -> str:
    """Return the key in `Row.data` of a column or a JSON field: " Content Mode " is "content_mode"."""
    return re.sub(r"[\s-]+", "_", spelling.replace("\u200b", "").strip().lower())


def read_rows(
    path: FilePath, *, required: Sequence[str] = ("text",), plain_lines: bool = True, any_json: bool = False
) -> Generator[Row | BadRow, None, None]:
    """Yield the rows of `path`, or of standard input for "-", with each key spelled as `field_name` gives it.

    A row that is broken or lacks a `required` field is a `BadRow`, and blank rows are skipped. A problem
    with the whole file raises `InputError`. With `plain_lines`, each line of any other text file is a text.
    With `any_json`, only a table needs the required fields. In JSON, `messages` may stand for `text` and `history`.
    """
    required = [field_name(name) for name in required]
    in_json = [] if any_json else required
    suffix = PurePath(path).suffix.lower()
    may_be_plain = plain_lines and len(required) < 2 and suffix not in _TABLE_SUFFIXES
    with open_source(path) as source:
        head = source.head
        if head.count("\0") > 1 and "\ufffd" in head[:-1]:
            raise InputError(f"{source.name} is not a text file; give JSONL, CSV or plain lines")
        header = find_header(head, required)
        if looks_like_json(head) and not (header and header.line == 1 and not head.lstrip().startswith(("{", "["))):
            yield from json_rows(source, in_json)
        elif header and (suffix in _TABLE_SUFFIXES or _looks_like_table(head, header)):
            yield from table_rows(source, header, required)
        elif suffix in _JSON_SUFFIXES:
            yield from json_rows(source, in_json)
        elif not head.strip() or (may_be_plain and not _has_other_header(head)):
            yield from _plain_rows(source, required[0] if required else "text")
        else:
            columns = " and ".join(f'"{name}"' for name in required)
            first = head.strip().partition("\n")[0][:80]
            raise InputError(
                f"{source.name} has no header row with {columns} among its columns, and is not JSONL. "
                f"It begins: {first!r}"
            )


def _plain_rows(source: Source, field: str) -> Iterator[Row | BadRow]:
    for number, line in enumerate(source.lines(), 1):
        if undecodable(line):
            yield BadRow(number, NOT_TEXT)
        elif line.strip():
            yield Row(number, {field: line.removesuffix("\n")})


def looks_like_json(head: str) -> bool:
    """Whether a file that begins so holds JSON rows."""
    if _OPENS_AN_OBJECT.match(head) or _SURELY_AN_ARRAY.match(head):
        return True
    # A broken first row must not turn all the others into plain lines.
    lines = [line for line in head.split("\n", 8)[:8] if line.strip()]
    return 2 * sum(bool(_OPENS_AN_OBJECT.match(line)) for line in lines) >= max(1, len(lines))


def json_rows(source: Source, required: Sequence[str]) -> Iterator[Row | BadRow]:
    """Yield the rows of JSON: one on each line, or an array of them."""
    first_lines = source.head.lstrip().split("\n", 1)
    array_then_rows = first_lines[0].rstrip().endswith("]") and "".join(first_lines[1:]).lstrip().startswith("{")
    in_array = bool(_OPENS_AN_ARRAY.match(source.head)) and not array_then_rows
    if in_array or _INDENTED_OBJECT.match(source.head):
        return _multiline_json(source, required, in_array)
    return _json_lines(source.lines(), required)


def _json_lines(lines: Iterable[str], required: Sequence[str]) -> Iterator[Row | BadRow]:
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            value = parse_json(line.rstrip().removesuffix(","))
        except InputError as error:
            yield BadRow(number, str(error))
        else:
            yield BadRow(number, NOT_TEXT) if undecodable(line) else _json_row(number, value, required)


def _multiline_json(source: Source, required: Sequence[str], in_array: bool) -> Iterator[Row | BadRow]:
    """Decode values that span lines one at a time, so that memory stays bounded."""
    buffer, at, line, opened, closed = "", 0, 1, not in_array, not in_array
    arrived: list[str] = []
    waiting = 0
    for piece in chain(source.pieces, [""]):
        arrived.append(piece)
        waiting += len(piece)
        # An unfinished value is parsed again only once it has doubled, which keeps the time linear.
        if piece and waiting < len(buffer) - at:
            continue
        buffer, at, waiting = buffer[at:] + "".join(arrived), 0, 0
        arrived.clear()
        while True:
            start = _BETWEEN_VALUES.match(buffer, at).end()  # type: ignore[union-attr]
            line += buffer.count("\n", at, start)
            at = start
            if at == len(buffer):
                break
            if in_array and buffer[at] == ("]" if opened else "["):
                at, closed, opened = at + 1, opened, not opened
                continue
            try:
                value, end = JSON_DECODER.raw_decode(buffer, at)
            except (ValueError, RecursionError) as error:
                if piece and len(buffer) - at < _LARGEST_VALUE:
                    break
                what = (
                    error.msg.removesuffix(" at") if isinstance(error, JSONDecodeError) else describe_json_error(error)
                )
                raise InputError(
                    f"{source.name}, line {line}: the row that starts here is not valid JSON ({what}), "
                    "so the rest cannot be read"
                ) from None
            yield BadRow(line, NOT_TEXT) if undecodable(buffer[at:end]) else _json_row(line, value, required)
            line += buffer.count("\n", at, end)
            at = end
    if not closed:
        raise InputError(f'{source.name} is cut short: its array has no closing "]"')


def _json_row(line: int, value: object, required: Sequence[str]) -> Row | BadRow:
    if isinstance(value, str):
        value = {required[0] if required else "text": value}
    if not isinstance(value, dict):
        return BadRow(line, 'a row must be a JSON object, such as {"text": "..."}')
    if _too_deep(value):
        return BadRow(line, describe_json_error(RecursionError()))
    data: dict[str, Any] = {}
    for spelling, field in value.items():
        name = field_name(spelling)
        if name == spelling or name not in data:
            data[name] = field
    if "text" in required and data.get("text") is None:
        try:
            data |= with_text(data)
        except InputError as error:
            return BadRow(line, str(error))
    for name in required:
        if data.get(name) is None:
            others = ", ".join(key[:40] for key in list(data)[:8] if key != name)
            return BadRow(line, f'the row has no "{name}"' + (f"; its fields are: {others}" if others else ""))
    return Row(line, data)


def _too_deep(value: object) -> bool:
    level = [value]
    for _ in range(_DEEPEST):
        inside = (each.values() if isinstance(each, dict) else each for each in level if isinstance(each, dict | list))
        if not (level := list(chain.from_iterable(inside))):
            return False
    return True


def find_header(head: str, required: Sequence[str]) -> Header | None:
    """Find the first line that names every required column. What stands above it is a title."""
    declared = _DECLARED_DELIMITER.match(head)
    alone = None
    for number, line in enumerate(head.split("\n")[:_MOST_TITLE_LINES], 1):
        if not line.strip() or _DECLARED_DELIMITER.match(line):
            continue
        found = [
            Header(number, delimiter, names)
            for delimiter in (declared[1] if declared else _DELIMITERS)
            if set(required) <= set(names := _column_names(line, delimiter))
        ]
        if not found:
            continue
        header = max(found, key=lambda each: len(each.names))
        if sum(map(bool, header.names)) > 1:
            # A lone "Text" above it was a title, unless this is itself a row of that one column.
            return header if alone is None or _heads_a_table(header, head) else alone
        alone = alone or header
    return alone


def _looks_like_table(head: str, header: Header) -> bool:
    """For a file whose name does not say: "text, email or call?" is a message and no header."""
    if len(header.names) == 1:
        above = head.split("\n")[: header.line - 1]
        return all(not line.strip() or _DECLARED_DELIMITER.match(line) for line in above)
    return _heads_a_table(header, head)


def _has_other_header(head: str) -> bool:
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


def _column_names(line: str, delimiter: str) -> list[str]:
    cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    return [field_name(cell) for cell in cells]


def table_rows(source: Source, header: Header, required: Sequence[str]) -> Iterator[Row | BadRow]:
    """Yield the rows under a header, as spreadsheets export them."""
    names = header.names
    for name in required:
        if names.count(name) > 1:
            raise InputError(f'{source.name}, line {header.line}: the header has two "{name}" columns')
    for line, cells in _csv_records(islice(source.lines(), header.line, None), header):
        if cells is None:
            yield BadRow(line, 'a quote is not closed, or text follows it; write a quote inside a cell as ""')
        elif any(map(str.strip, cells)) and not _repeats_header(cells, names):
            yield _table_row(line, cells, header, required)


def _repeats_header(cells: list[str], names: list[str]) -> bool:
    """Exports joined into one file keep their headers."""
    return len(cells) == len(names) > 1 and all(
        len(cell) < 200 and field_name(cell) == name for cell, name in zip(cells, names, strict=True)
    )


def _table_row(line: int, cells: list[str], header: Header, required: Sequence[str]) -> Row | BadRow:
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


def _csv_records(lines: Iterator[str], header: Header) -> Iterator[tuple[int, list[str] | None]]:
    """Yield each record's first line and its cells, or None if its quotes are broken."""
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
