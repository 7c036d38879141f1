"""Read a taxonomy's labels from a file: an outline in YAML or JSON, or rows in JSONL or CSV."""

import io
import re
import unicodedata
from collections.abc import Iterator, Mapping
from pathlib import PurePath
from typing import Any

from router.errors import InputError
from router.files.cells import as_json, as_list, parse_json
from router.files.rows import BadRow, Row, find_header, json_rows, looks_like_json, table_rows
from router.files.text import FilePath, Source, name_of, read_text
from router.taxonomy.definition import Draft, label_name, shown
from router.taxonomy.outline import OUT_OF_SCOPE, read_outline

_TEXT_FIELDS = ("text", "example", "utterance")
_LABEL_FIELDS = ("label", "expect", "expect.label", "expect_label", "intent", "category", "route")
_OPENS_AN_OUTLINE = re.compile(r"(?:\s*(?:#.*|---)\n)*\s*(?:- )?[^\n,;|\t{\[]+:(?: .*)?\n")
_HEAD = 1 << 16
_PROBLEMS_LISTED = 5


def read_source(path: FilePath) -> Draft:
    """A bad row stops the reading, since a taxonomy fitted without it would be silently worse."""
    name, text = name_of(path), read_text(path)
    if not text.strip():
        raise InputError(f"{name} is empty")
    source, suffix = Source(name, text[:_HEAD], iter(io.StringIO(text))), PurePath(path).suffix.lower()
    if suffix in (".yaml", ".yml"):
        return read_outline(name, text)
    if _is_json_outline(text):
        # YAML reads JSON, but for tabs, and knows each value's line.
        return read_outline(name, text.replace("\t", " "))
    if looks_like_json(source.head) or suffix in (".jsonl", ".ndjson", ".json"):
        return _gathered(name, json_rows(source, ()))
    for texts in (*_TEXT_FIELDS, "description", "pattern"):
        for labels in _LABEL_FIELDS:
            if header := find_header(source.head, (texts, labels)):
                for column in (texts, labels):
                    if header.names.count(column) > 1:
                        raise InputError(f'{name}, line {header.line}: the header has two "{column}" columns')
                return _gathered(name, table_rows(source, header, ()), (texts, labels))
    if suffix not in (".csv", ".tsv") and _OPENS_AN_OUTLINE.match(source.head):
        return read_outline(name, text)
    first = text.strip().partition("\n")[0]
    raise InputError(
        f'{name} has no header row with "text" and "label" among its columns, and is not JSONL or YAML. '
        f"It begins: {shown(first)}"
    )


def _is_json_outline(text: str) -> bool:
    """One object that is not itself a row."""
    try:
        value = parse_json(text)
    except InputError:
        return False
    return isinstance(value, dict) and not any(isinstance(value.get(key), str) for key in ("label", *_TEXT_FIELDS))


def _gathered(name: str, rows: Iterator[Row | BadRow], columns: tuple[str, str] | None = None) -> Draft:
    """A table's `columns` of texts and labels hold for every row, even where the cell is empty."""
    texts = [field for field in _TEXT_FIELDS if not columns or field == columns[0]]
    labels = columns[1:] if columns else _LABEL_FIELDS
    draft, problems = Draft(), []
    spellings: dict[str, str] = {}
    for row in rows:
        try:
            if isinstance(row, BadRow):
                raise InputError(row.reason)
            text = next((row.data[field] for field in texts if field in row.data), None)
            field = next((field for field in labels if field in row.data), None)
            if field is None:
                raise InputError(f"the row has no label; give it one, or {OUT_OF_SCOPE}")
            label = _label(field, row.data[field])
            _add(draft, label and _as_before(label, spellings), text, row.data)
        except InputError as error:
            problems.append(f"{name}, line {row.line}: {error}")
    if len(problems) > _PROBLEMS_LISTED:
        problems[_PROBLEMS_LISTED:] = [f"and {len(problems) - _PROBLEMS_LISTED:,} more bad rows"]
    if problems:
        raise InputError("\n".join(problems))
    if not draft.examples:
        raise InputError(f"{name} holds no labels")
    return draft


def _label(field: str, value: Any) -> str | None:
    """Of the labels that a row for `router eval` accepts, the first."""
    if field == "expect":
        value = as_json(field, value)
        if not isinstance(value, Mapping) or "label" not in value:
            raise InputError('"expect" must be an object such as {"label": ["refund"]}')
        value = value["label"]
    if isinstance(value, str) and value.startswith(('["', "['")):
        value = as_list(field, value)
    if isinstance(value, list) and value:
        value = value[0]
    if value is None or (isinstance(value, str) and value.strip().lower() in ("null", OUT_OF_SCOPE)):
        return None
    return label_name(str(value) if type(value) is int else value).strip()


def _as_before(label: str, spellings: dict[str, str]) -> str:
    """Rows repeat their label, and a slip in one must not quietly become a label of its own."""

    def plain(name: str) -> str:
        return " ".join(unicodedata.normalize("NFKC", name).split())

    earlier = spellings.setdefault(plain(label).casefold().rstrip("."), label)
    if plain(earlier) != plain(label):
        raise InputError(f"the label {shown(label)} is {shown(earlier)} in an earlier row; spell it one way")
    return earlier


def _add(draft: Draft, label: str | None, text: Any, data: Mapping[str, Any]) -> None:
    texts = _strings("text", str(text) if type(text) is int else text) + _strings("examples", data.get("examples"))
    descriptions = _strings("description", data.get("description"))
    patterns = _strings("pattern", data.get("pattern")) + _strings("patterns", data.get("patterns"))
    if label is None:
        if not texts:
            raise InputError("the row has no text")
        draft.out_of_scope += texts
        return
    if not (texts or descriptions or patterns):
        raise InputError("the row has no text, description or pattern")
    draft.examples.setdefault(label, []).extend(texts)
    for description in descriptions:
        if draft.descriptions.setdefault(label, description.strip()) != description.strip():
            raise InputError(f"{shown(label)} already has another description")
    own = draft.patterns.setdefault(label, [])
    own += [pattern for pattern in patterns if pattern not in own]


def _strings(field: str, value: Any) -> list[str]:
    values = [] if value is None else value if isinstance(value, list) else [value]
    if not all(isinstance(each, str) for each in values):
        raise InputError(f'"{field}" must be text')
    return [each for each in values if each.strip()]
