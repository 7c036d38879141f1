"""Read a taxonomy's labels from a file: an outline in YAML or JSON, or rows in JSONL or CSV."""

import io
import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Any

import yaml
from yaml import MappingNode, Node, ScalarNode, SequenceNode

from router.errors import InputError
from router.files.cells import as_json, as_list, parse_json
from router.files.comments import lost_to_a_comment
from router.files.rows import BadRow, Row, field_name, find_header, json_rows, looks_like_json, table_rows
from router.files.text import FilePath, Source, name_of, read_text
from router.taxonomy.definition import label_name, quoted

_OUT_OF_SCOPE = "out_of_scope"
_TEXT_FIELDS = ("text", "example", "utterance")
_LABEL_FIELDS = ("label", "expect", "expect.label", "expect_label", "intent", "category", "route")
_OPENS_AN_OUTLINE = re.compile(r"(?:\s*(?:#.*|---)\n)*\s*(?:- )?[^\n,;|\t{\[]+:(?: .*)?\n")
_HEAD = 1 << 16
_PROBLEMS_LISTED = 5
# "routes" and "utterances" are semantic-router's words. Its files hold settings too, which mean nothing here.
_LISTS_OF_LABELS = ("labels", "routes")
_ROUTE_SETTINGS = ("confidence_threshold", "score_threshold", "metadata", "function_schemas", "llm")
_FIELDS = {
    **dict.fromkeys(("examples", "utterances"), "examples"),
    **dict.fromkeys(("patterns", "pattern"), "patterns"),
    **dict.fromkeys(("name", "label"), "name"),
    "description": "description",
}


@dataclass
class Draft:
    """What a file says, as the arguments of `Taxonomy.fit`, and what its author may not have meant."""

    examples: dict[str, list[str]] = field(default_factory=dict)
    descriptions: dict[str, str] = field(default_factory=dict)
    patterns: dict[str, list[str]] = field(default_factory=dict)
    out_of_scope: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def read_source(path: FilePath) -> Draft:
    """Read a file of labels. A bad row raises `InputError`, since a taxonomy without it would be silently worse."""
    name, text = name_of(path), read_text(path)
    if not text.strip():
        raise InputError(f"{name} is empty")
    draft = _read(name, text, PurePath(path).suffix.lower())
    if not draft.examples:
        raise InputError(f"{name} holds no labels")
    return draft


def _read(name: str, text: str, suffix: str) -> Draft:
    source = Source(name, text[:_HEAD], iter(io.StringIO(text)))
    if suffix in (".yaml", ".yml"):
        return _from_outline(name, text)
    if _is_json_outline(text):
        # YAML reads JSON, but for tabs, and knows each value's line.
        return _from_outline(name, text.replace("\t", " "))
    if looks_like_json(source.head) or suffix in (".jsonl", ".ndjson", ".json"):
        return _from_rows(name, json_rows(source, ()))
    for texts in (*_TEXT_FIELDS, "description", "pattern"):
        for labels in _LABEL_FIELDS:
            if header := find_header(source.head, (texts, labels)):
                for column in (texts, labels):
                    if header.names.count(column) > 1:
                        raise InputError(f'{name}, line {header.line}: the header has two "{column}" columns')
                return _from_rows(name, table_rows(source, header, ()), (texts, labels))
    if suffix not in (".csv", ".tsv") and _OPENS_AN_OUTLINE.match(source.head):
        return _from_outline(name, text)
    first = text.strip().partition("\n")[0]
    raise InputError(
        f'{name} has no header row with "text" and "label" among its columns, and is not JSONL or YAML. '
        f"It begins: {quoted(first)}"
    )


def _is_json_outline(text: str) -> bool:
    """One object that is not itself a row."""
    try:
        value = parse_json(text)
    except InputError:
        return False
    return isinstance(value, dict) and not any(isinstance(value.get(key), str) for key in ("label", *_TEXT_FIELDS))


def _from_rows(name: str, rows: Iterator[Row | BadRow], columns: tuple[str, str] | None = None) -> Draft:
    """A table's `columns` of texts and labels hold for every row, even where the cell is empty."""
    texts = [column for column in _TEXT_FIELDS if not columns or column == columns[0]]
    labels = columns[1:] if columns else _LABEL_FIELDS
    draft, problems = Draft(), []
    spellings: dict[str, str] = {}
    for row in rows:
        try:
            if isinstance(row, BadRow):
                raise InputError(row.reason)
            text = next((row.data[column] for column in texts if column in row.data), None)
            column = next((column for column in labels if column in row.data), None)
            if column is None:
                raise InputError(f"the row has no label; give it one, or {_OUT_OF_SCOPE}")
            label = _label(column, row.data[column])
            _add_row(draft, label and _same_spelling(label, spellings), text, row.data)
        except InputError as error:
            problems.append(f"{name}, line {row.line}: {error}")
    if len(problems) > _PROBLEMS_LISTED:
        problems[_PROBLEMS_LISTED:] = [f"and {len(problems) - _PROBLEMS_LISTED:,} more bad rows"]
    if problems:
        raise InputError("\n".join(problems))
    return draft


def _label(column: str, value: Any) -> str | None:
    """Of the labels that a row for `router eval` accepts, the first."""
    if column == "expect":
        value = as_json(column, value)
        if not isinstance(value, Mapping) or "label" not in value:
            raise InputError('"expect" must be an object such as {"label": ["refund"]}')
        value = value["label"]
    if isinstance(value, str) and value.startswith(('["', "['")):
        value = as_list(column, value)
    if isinstance(value, list) and value:
        value = value[0]
    if value is None or (isinstance(value, str) and value.strip().lower() in ("null", _OUT_OF_SCOPE)):
        return None
    return label_name(str(value) if type(value) is int else value).strip()


def _same_spelling(label: str, spellings: dict[str, str]) -> str:
    """Rows repeat their label, and a slip in one must not quietly become a label of its own."""

    def plain(name: str) -> str:
        return " ".join(unicodedata.normalize("NFKC", name).split())

    earlier = spellings.setdefault(plain(label).casefold().rstrip("."), label)
    if plain(earlier) != plain(label):
        raise InputError(f"the label {quoted(label)} is {quoted(earlier)} in an earlier row; spell it one way")
    return earlier


def _add_row(draft: Draft, label: str | None, text: Any, data: Mapping[str, Any]) -> None:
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
            raise InputError(f"{quoted(label)} already has another description")
    own = draft.patterns.setdefault(label, [])
    own += [pattern for pattern in patterns if pattern not in own]


def _strings(column: str, value: Any) -> list[str]:
    values = [] if value is None else value if isinstance(value, list) else [value]
    if not all(isinstance(each, str) for each in values):
        raise InputError(f'"{column}" must be text')
    return [each for each in values if each.strip()]


class _Fault(Exception):
    def __init__(self, node: Node, reason: str) -> None:
        super().__init__(f"line {node.start_mark.line + 1}: {reason}")


def _from_outline(name: str, text: str) -> Draft:
    """Go by the YAML parser's nodes, so that "yes" and "404" stay text and errors have lines."""
    try:
        return _outline(yaml.compose(text, yaml.SafeLoader))
    except _Fault as fault:
        raise InputError(f"{name}, {fault}") from None
    except yaml.MarkedYAMLError as error:
        where = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        hint = "; put single quotes around a pattern, and around text with punctuation inside [ ]"
        hint *= "escape" in str(error.problem) or "flow" in str(error.context)
        raise InputError(f"{name}{where}: not valid YAML ({error.problem}){hint}") from None
    except (yaml.YAMLError, RecursionError):
        raise InputError(f"{name} is not valid YAML: it holds control characters or is nested too deeply") from None


def _outline(root: Node | None) -> Draft:
    draft = Draft()
    if isinstance(root, MappingNode):
        entries = _entries(root)
        lists = (key for key, node in entries.items() if field_name(key) in _LISTS_OF_LABELS and _is_nested(node))
        if listed := next(lists, None):
            root = entries.pop(listed)
            for key, node in entries.items():
                if field_name(key) == _OUT_OF_SCOPE:
                    _add_label(draft, _OUT_OF_SCOPE, node)
                elif listed != "routes":
                    raise _Fault(node, f'{quoted(key)} is unknown beside "{listed}"; only "{_OUT_OF_SCOPE}" goes there')
    if isinstance(root, MappingNode):
        for label, node in _entries(root).items():
            _add_label(draft, label, node)
    elif isinstance(root, SequenceNode):
        for node in root.value:
            if not isinstance(node, MappingNode) or "name" not in (fields := _label_fields(node)):
                raise _Fault(node, 'each label in a list needs a "name"')
            _add_label(draft, _text(fields["name"]), node)
    elif root is not None and not _is_null(root):
        raise _Fault(root, 'expected labels, each with its examples, as in "refund: [I want my money back]"')
    return draft


def _add_label(draft: Draft, label: str, node: Node) -> None:
    if isinstance(node, MappingNode):
        fields = _label_fields(node)
    elif isinstance(node, SequenceNode) or _is_null(node):
        fields = {"examples": node}
    else:
        raise _Fault(node, f'{quoted(label)} needs a list of examples, or "examples", "description" or "patterns"')
    examples, patterns = _texts(fields.get("examples")), _texts(fields.get("patterns"))
    description = " ".join(_texts(fields.get("description")))
    draft.warnings += [warning for each in fields.values() for warning in _cut_short(label, each)]
    if field_name(label) == _OUT_OF_SCOPE:
        if patterns:
            raise _Fault(node, f"{_OUT_OF_SCOPE} takes examples only")
        draft.out_of_scope += examples
        return
    try:
        label = label_name(label)
    except InputError as error:
        raise _Fault(node, str(error)) from None
    if label in draft.examples:
        raise _Fault(node, f"{quoted(label)} is given twice")
    if not (examples or description or patterns):
        raise _Fault(node, f"the label {quoted(label)} needs an example, a description or a pattern")
    draft.examples[label], draft.descriptions[label], draft.patterns[label] = examples, description, patterns


def _entries(node: MappingNode) -> dict[str, Node]:
    """YAML loaders keep the last of two equal keys, which would lose examples."""
    entries: dict[str, Node] = {}
    for key, value in node.value:
        if (name := _text(key).strip()) in entries:
            raise _Fault(key, f"{quoted(name)} is given twice")
        entries[name] = value
    return entries


def _label_fields(node: MappingNode) -> dict[str, Node]:
    fields = {}
    for key, value in _entries(node).items():
        if (known := _FIELDS.get(field_name(key))) is None:
            if key in _ROUTE_SETTINGS:
                continue
            raise _Fault(value, f'a label has no {quoted(key)}; it takes "examples", "description" and "patterns"')
        if known in fields:
            raise _Fault(value, f'"{known}" is given twice')
        fields[known] = value
    return fields


def _items(node: Node | None) -> list[Node]:
    return [] if node is None else node.value if isinstance(node, SequenceNode) else [node]


def _texts(node: Node | None) -> list[str]:
    return [text for item in _items(node) if not _is_null(item) and (text := _text(item)).strip()]


def _cut_short(label: str, node: Node) -> Iterator[str]:
    for item in _items(node):
        if lost := lost_to_a_comment(item):
            yield (
                f"Line {item.end_mark.line + 1}: {quoted(item.value)} of {quoted(label)} is cut short, as YAML takes "
                f"{quoted(lost)} for a comment. Put quotes around the text."
            )


def _text(node: Node) -> str:
    if not isinstance(node, ScalarNode):
        raise _Fault(node, 'expected text; put quotes around text that holds ": " or begins with a bracket')
    # JSON spells an emoji as two escapes, which YAML leaves as two halves.
    return str(node.value).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _is_nested(node: Node) -> bool:
    """A plain list of texts under "labels" or "routes" is a label of that name."""
    return isinstance(node, MappingNode) or any(isinstance(item, MappingNode) for item in node.value)


def _is_null(node: Node) -> bool:
    return node.tag == "tag:yaml.org,2002:null"
