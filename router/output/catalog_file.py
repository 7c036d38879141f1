"""A catalog's definition: read from a YAML file or a dict and checked for form, or written as YAML."""

import logging
import re
from collections.abc import Mapping
from os import PathLike
from typing import Annotated, Any, Literal

import yaml
from pydantic import AfterValidator, BeforeValidator, ConfigDict, StrictBool, TypeAdapter, ValidationError, with_config
from typing_extensions import TypedDict  # Before Python 3.12, pydantic takes no other.

from router.cascade.label_set import shown
from router.errors import ConfigError, InputError
from router.files.comments import lost_to_a_comment
from router.files.text import read_text
from router.output.extract.title import printable
from router.output.labels import NAME
from router.validation import Text

_CLOSED = ConfigDict(extra="forbid")
_MOST_CHARACTERS = 2_000_000
_HEADER = """\
# A file extends the built-in catalog, so keep only what you add or change. To remove a shape or an
# intent, set it to null. With content_mode false, project, checklist, budget, comparison, tracker
# and document suit every intent, whatever the matrix says.
"""
_EXPECTED = {
    "string_type": "text; put quotes around a number, a date, a yes or a no",
    "bool_type": "true, false or null",
    "list_type": "a list",
    "dict_type": "a mapping of keys to values",
}


def _line(text: str) -> str:
    if not any(map(str.isalnum, line := printable(text))):
        raise ValueError("it holds no word")
    return line


def _name(name: str) -> str:
    if not re.fullmatch(NAME, name):
        raise ValueError("a name is up to 40 of a-z, 0-9, _ and -, and starts with a letter; `label` is for people")
    return str(name)


_Line = Annotated[Text, AfterValidator(_line)]
_Name = Annotated[Text, AfterValidator(_name)]


class _Entry(TypedDict, total=False):
    description: Annotated[_Line, AfterValidator(lambda text: text.removesuffix("."))]
    label: _Line
    names: list[Annotated[_Line, AfterValidator(str.lower)]]
    examples: list[_Line]


@with_config(_CLOSED)
class _Shape(_Entry, total=False):
    content_mode: StrictBool | None
    scheduler: Annotated[Literal["DAG", "SLOT", "PASS"], BeforeValidator(lambda word: str(word).upper())]
    groups: _Line


@with_config(_CLOSED)
class _Intent(_Entry, total=False):
    default_shape: _Line


@with_config(_CLOSED)
class _Row(TypedDict, total=False):
    items: list[_Line]
    steps: list[_Line]


@with_config(_CLOSED)
class _Definition(TypedDict, total=False):
    shapes: dict[_Name, _Shape | None] | None
    intents: dict[_Name, _Intent | None] | None
    matrix: dict[_Name, _Row] | None


_DEFINITION = TypeAdapter(_Definition)
_KEYS = {"": _Definition, "shapes": _Shape, "intents": _Intent, "matrix": _Row}


class _Loader(yaml.SafeLoader):
    def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
        """Refuse a repeated key, of which PyYAML would keep only the last."""
        node, seen = super().compose_mapping_node(anchor), set()
        for key, _ in node.value:
            if (name := str(key.value)) in seen:
                raise ConfigError(f"line {key.start_mark.line + 1}: the key {shown(name)} is there twice")
            seen.add(name)
        return node

    def construct_text(self, node: yaml.ScalarNode) -> str:
        if lost := lost_to_a_comment(node):
            warning = "catalog, line %d: %s is cut short, as YAML takes %s for a comment. Put quotes around the text."
            logging.getLogger("router").warning(warning, node.end_mark.line + 1, shown(node.value), shown(lost))
        return self.construct_scalar(node)


_Loader.add_constructor(_Loader.DEFAULT_SCALAR_TAG, _Loader.construct_text)


def read_definition(source: object) -> dict[str, Any]:
    """The sections of a file or a dict, as plain values. A `ConfigError` names the place of a fault."""
    given = _from_file(source) if isinstance(source, str | PathLike) else source
    if not isinstance(given, Mapping):
        found = "nothing" if given is None else type(given).__name__
        raise ConfigError(f"expected a mapping with any of shapes, intents and matrix, and found {found}")
    try:
        return {name: section for name, section in _DEFINITION.validate_python(given).items() if section}
    except ValidationError as error:
        raise ConfigError(_explain(error)) from None


def _from_file(path: str | PathLike[str]) -> object:
    try:
        return yaml.load(read_text(path, limit=_MOST_CHARACTERS), _Loader)
    except InputError as error:
        raise ConfigError(str(error)) from None
    except yaml.MarkedYAMLError as error:
        where = f"line {error.problem_mark.line + 1}: " if error.problem_mark else ""
        raise ConfigError(f"{where}not valid YAML ({error.problem})") from None
    except (yaml.YAMLError, RecursionError, ValueError):
        raise ConfigError("not valid YAML: it has control characters, a bad date or too much nesting") from None


def _explain(error: ValidationError) -> str:
    problem = error.errors()[0]
    path, kind = [part for part in problem["loc"] if part != "[key]"], problem["type"]
    place = "".join(f"[{part}]" if isinstance(part, int) else "." + ascii(part)[1:-1][:60] for part in path)
    if kind == "extra_forbidden":
        reason = f"unknown key; use any of: {', '.join(_KEYS[str(path[0]) if path[1:] else ''].__annotations__)}"
    else:
        reason = f"it must be {_EXPECTED[kind]}" if kind in _EXPECTED else problem["msg"].removeprefix("Value error, ")
    return f"{place.removeprefix('.')}: {reason}"


def as_yaml(catalog: Mapping[str, Any], *, unicode: bool) -> str:
    """The text of a file for `Catalog.as_dict()`, with its lists in brackets. Without `unicode` it is ASCII."""

    class Dumper(yaml.SafeDumper):
        def represent_sequence(self, tag: str, sequence: Any, flow_style: bool | None = None) -> yaml.SequenceNode:
            return super().represent_sequence(tag, sequence, flow_style=True)

    return _HEADER + yaml.dump(dict(catalog), Dumper=Dumper, sort_keys=False, allow_unicode=unicode, width=100)
