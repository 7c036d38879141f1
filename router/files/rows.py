"""Stream the rows of a file: JSONL, a JSON array, CSV or TSV, or plain lines."""

from collections.abc import Generator, Iterator, Sequence
from pathlib import PurePath

from router.errors import InputError
from router.files.json_rows import json_rows, looks_like_json
from router.files.records import BadRow, Row, field_name
from router.files.table_rows import find_header, has_other_header, looks_like_table, table_rows
from router.files.text import NOT_TEXT, FilePath, Source, open_source, undecodable

__all__ = ["BadRow", "Row", "field_name", "read_rows"]

_JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
_TABLE_SUFFIXES = (".csv", ".tsv", ".tab")


def read_rows(
    path: FilePath, *, required: Sequence[str] = ("text",), plain_lines: bool = True
) -> Generator[Row | BadRow, None, None]:
    """The rows of `path`, or of standard input for "-", with each key spelled as `field_name` gives it.

    A row that is broken or lacks a `required` field is a `BadRow`, and blank rows are skipped. A problem
    with the whole file raises `InputError`. With `plain_lines`, each line of any other text file is a text.
    """
    required = [field_name(name) for name in required]
    suffix = PurePath(path).suffix.lower()
    may_be_plain = plain_lines and len(required) < 2 and suffix not in _TABLE_SUFFIXES
    with open_source(path) as source:
        head = source.head
        if head.count("\0") > 1 and "\ufffd" in head[:-1]:
            raise InputError(f"{source.name} is not a text file; give JSONL, CSV or plain lines")
        header = find_header(head, required)
        if looks_like_json(head) and not (header and header.line == 1 and not head.lstrip().startswith(("{", "["))):
            yield from json_rows(source, required)
        elif header and (suffix in _TABLE_SUFFIXES or looks_like_table(head, header)):
            yield from table_rows(source, header, required)
        elif suffix in _JSON_SUFFIXES:
            yield from json_rows(source, required)
        elif not head.strip() or (may_be_plain and not has_other_header(head)):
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
