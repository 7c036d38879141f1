"""Rows in JSON: one on each line, or an array of them."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

from router.errors import InputError
from router.files.records import BadRow, Row, field_name
from router.files.text import NOT_TEXT, Source, undecodable

# Not strict, so that a raw tab inside a string is a tab.
_DECODER = json.JSONDecoder(strict=False)
_BETWEEN_VALUES = re.compile(r"[\s,]*")
_OPENS_AN_ARRAY = re.compile(r'\s*\[\s*(\{|"|\]\s*$|$)')
_SURELY_AN_ARRAY = re.compile(r'\s*\[(\s*\{\s*"|\s*\n\s*"|\s*\]?\s*$|".*"\]\s*$)')
_OPENS_AN_OBJECT = re.compile(r'\s*\{\s*"[^"\n]*"\s*:')
_INDENTED_OBJECT = re.compile(r'\s*\{[ \t]*\n\s+"')
_LARGEST_VALUE = 1 << 24
# Far inside the recursion limit, so that whatever was read can be written again.
_DEEPEST = 200


def looks_like_json(head: str) -> bool:
    if _OPENS_AN_OBJECT.match(head) or _SURELY_AN_ARRAY.match(head):
        return True
    # A broken first row must not turn all the others into plain lines.
    lines = [line for line in head.split("\n", 8)[:8] if line.strip()]
    return 2 * sum(bool(_OPENS_AN_OBJECT.match(line)) for line in lines) >= max(1, len(lines))


def json_rows(source: Source, required: Sequence[str]) -> Iterator[Row | BadRow]:
    first_lines = source.head.lstrip().split("\n", 1)
    array_then_rows = first_lines[0].rstrip().endswith("]") and "".join(first_lines[1:]).lstrip().startswith("{")
    in_array = bool(_OPENS_AN_ARRAY.match(source.head)) and not array_then_rows
    if in_array or _INDENTED_OBJECT.match(source.head):
        return _spread_values(source, required, in_array)
    return _one_a_line(source.lines(), required)


def parse_json(text: str) -> Any:
    """The value in `text`. The error's message completes a sentence such as "history is ..."."""
    try:
        return _DECODER.decode(text)
    except (ValueError, RecursionError) as error:
        raise InputError(_why(error, several_lines="\n" in text.strip())) from None


def _why(error: Exception, *, several_lines: bool = False) -> str:
    if isinstance(error, json.JSONDecodeError):
        line = f"line {error.lineno}, " if several_lines else ""
        return f"not valid JSON ({error.msg.removesuffix(' at')} at {line}column {error.colno})"
    return f"not usable JSON ({'nested too deeply' if isinstance(error, RecursionError) else 'a number is too long'})"


def _one_a_line(lines: Iterable[str], required: Sequence[str]) -> Iterator[Row | BadRow]:
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            value = parse_json(line.rstrip().removesuffix(","))
        except InputError as error:
            yield BadRow(number, str(error))
        else:
            yield BadRow(number, NOT_TEXT) if undecodable(line) else _row(number, value, required)


def _spread_values(source: Source, required: Sequence[str], in_array: bool) -> Iterator[Row | BadRow]:
    """Values that do not keep to one line each, read one at a time so that memory stays bounded."""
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
                value, end = _DECODER.raw_decode(buffer, at)
            except (ValueError, RecursionError) as error:
                if piece and len(buffer) - at < _LARGEST_VALUE:
                    break
                what = error.msg.removesuffix(" at") if isinstance(error, json.JSONDecodeError) else _why(error)
                raise InputError(
                    f"{source.name}, line {line}: the row that starts here is not valid JSON ({what}), "
                    "so the rest cannot be read"
                ) from None
            yield BadRow(line, NOT_TEXT) if undecodable(buffer[at:end]) else _row(line, value, required)
            line += buffer.count("\n", at, end)
            at = end
    if not closed:
        raise InputError(f'{source.name} is cut short: its array has no closing "]"')


def _row(line: int, value: object, required: Sequence[str]) -> Row | BadRow:
    if isinstance(value, str):
        value = {required[0] if required else "text": value}
    if not isinstance(value, dict):
        return BadRow(line, 'a row must be a JSON object, such as {"text": "..."}')
    if _too_deep(value):
        return BadRow(line, _why(RecursionError()))
    data: dict[str, Any] = {}
    for spelling, field in value.items():
        name = field_name(spelling)
        if name == spelling or name not in data:
            data[name] = field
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
