"""An answer's JSON schema as it is sent, the hashes that key it, and the lenient reading of a model's reply."""

import hashlib
import json
import re
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

from pydantic import BaseModel, create_model

from router.cascade.decision import Cause
from router.llm.request import Failure

Json = dict[str, Any]

_THOUGHT = r"(?:\w+:)?(?:think|thinking|thoughts?|reasoning|reflection|analysis|scratchpad)"
_LANDMARK = re.compile(
    rf"""(?P<object> \{{\s*" )
       | (?P<thought> [<◁]{_THOUGHT}[>▷] | \[think\] | <\|(?:begin_of|start)_{_THOUGHT}\|> | <\|channel\|?>{_THOUGHT}
           | (?-i:\Aanalysis(?=[A-Z])) )
       | (?P<end> [<◁]/{_THOUGHT}[>▷] | \[/think\] | <\|end_(?:of_)?{_THOUGHT}\|> | <\|channel\|>final | <channel\|>
           | assistantfinal )""",
    re.IGNORECASE | re.VERBOSE,
)
# What may stand before an object that opens a reply, and after one that closes it.
_OPENING = re.compile(r"(?:[\s`]|json|<\|\w+\|>|<answer>)*+")
_CLOSING = re.compile(r"(?:[\s`.*]|<[^<>]*+>)*+")
_MOST_STARTS = 50
_NOTHING = ("", "null", "none")


class _Object(NamedTuple):
    """A JSON object in a reply, and whether no prose stands before it and after it."""

    value: Json
    opens: bool
    closes: bool


@lru_cache(maxsize=256)
def wire_schema(schema: type[BaseModel]) -> Json:
    """The schema in the flat, strict form that every provider takes. Treat it as read-only.

    It leaves out titles, defaults, class docstrings and `$defs`, so that it changes only when the
    fields, their descriptions or their labels do. Fixtures and the cache are keyed by it.
    """
    generated = schema.model_json_schema()
    generated.pop("description", None)
    return _flatten(generated, generated.get("$defs", {}))


def _flatten(node: Json, definitions: Json) -> Json:
    if "$ref" in node:
        target = definitions[node["$ref"].rpartition("/")[2]]
        node = {**{key: value for key, value in target.items() if key != "description"}, **node}
    flat: Json = {key: node[key] for key in ("type", "enum", "description") if key in node}
    if "const" in node:
        flat["enum"] = [node["const"]]
    if "anyOf" in node:
        flat["anyOf"] = [_flatten(option, definitions) for option in node["anyOf"]]
    if "items" in node:
        flat["items"] = _flatten(node["items"], definitions)
    if "properties" in node:
        flat["properties"] = {name: _flatten(each, definitions) for name, each in node["properties"].items()}
        flat["required"] = list(node["properties"])
        flat["additionalProperties"] = False
    return flat


def fingerprint(*parts: object) -> str:
    """A hash of JSON values, the same in every process and for every order of their keys."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


@lru_cache(maxsize=256)
def prompt_fingerprint(system: str) -> str:
    # A checkout on Windows may turn the line ends of a prompt file.
    return fingerprint(system.replace("\r\n", "\n"))


@lru_cache(maxsize=256)
def schema_fingerprint(schema: type[BaseModel]) -> str:
    return fingerprint(_unordered(wire_schema(schema)))


def _unordered(node: object) -> object:
    """Every list in a wire schema is a set. `typing` hands out equal unions and literals in either order."""
    if isinstance(node, dict):
        return {key: _unordered(value) for key, value in node.items()}
    if isinstance(node, list):
        return sorted(map(_unordered, node), key=fingerprint)
    return node


@lru_cache(maxsize=256)
def without(schema: type[BaseModel], absent: frozenset[str]) -> type[BaseModel]:
    """The schema for an answer that was not asked for these fields.

    They stay out of its `model_fields_set`, and read as their default or else as None.
    """
    optional: Json = {name: (Any, None) for name in absent if schema.model_fields[name].is_required()}
    return create_model(schema.__name__, __base__=schema, **optional) if optional else schema


def labels_of(field: Json) -> list[Any]:
    """The labels that a field of a wire schema takes."""
    return [label for option in field.get("anyOf", [field]) for label in option.get("enum", ())]


def takes(field: Json, json_type: str) -> bool:
    """Whether a field of a wire schema takes values of this JSON type."""
    return any(option.get("type") == json_type for option in field.get("anyOf", [field]))


def tidy(text: str, schema: type[BaseModel], absent: frozenset[str] = frozenset()) -> str:
    """The answer in a reply, as JSON for instructor to validate. Form is forgiven, and no label is guessed.

    Of several answers outside any reasoning, one that opens the reply stands, or else one that closes it.
    instructor's own search takes the last JSON in a reply, even an unfinished thought's draft or an echoed input.
    """
    fields = {name: field for name, field in wire_schema(schema)["properties"].items() if name not in absent}
    # A field that may go unanswered stays so, and is filled from the local tiers.
    nulls = {name: None for name in fields if takes(fields[name], "null") and schema.model_fields[name].is_required()}
    found = [(nulls | answer, each) for each in _objects(text) if (answer := _answer(each.value, fields)) is not None]
    if not found:
        raise Failure(Cause.INVALID, "the reply holds no JSON answer", retry=True)
    answers, places = zip(*found, strict=True)
    if places[0].opens or all(answer == answers[0] for answer in answers):
        return json.dumps(answers[0])
    if places[-1].closes:
        return json.dumps(answers[-1])
    raise Failure(Cause.INVALID, "the reply holds several answers", retry=True)


def conclusion(reasoning: str) -> str:
    """The JSON object that a model's reasoning ends with, if any. One that it went on from is a draft."""
    return next((json.dumps(each.value) for each in _objects(reasoning) if each.closes), "")


def _answer(found: Json, fields: Json) -> Json | None:
    given = {_fold(name): value for name, value in found.items()}
    if not any(_fold(name) in given for name in fields):
        return None
    answer = {name: _respell(given[_fold(name)], field) for name, field in fields.items() if _fold(name) in given}
    # A null where the field has a default says no more than leaving it out.
    return {name: value for name, value in answer.items() if value is not None or takes(fields[name], "null")}


def _objects(text: str) -> list[_Object]:
    """The JSON objects outside a model's thoughts. A tag inside one of them is only text."""
    decoder = json.JSONDecoder()
    found: list[_Object] = []
    earlier, position, begin, starts, thinking = found, 0, 0, 0, False
    while landmark := _LANDMARK.search(text, position):
        position = landmark.end()
        if landmark["end"]:
            # With no opening, which some servers put in the prompt, all before it was thought.
            earlier = found or earlier if thinking else []
            found, begin, starts, thinking = [], position, 0, False
        elif landmark["thought"]:
            thinking = True
        elif not thinking and (starts := starts + 1) <= _MOST_STARTS:
            with suppress(ValueError, RecursionError):
                value, position = decoder.raw_decode(text, landmark.start())
                opens = _OPENING.fullmatch(text, begin, landmark.start())
                found.append(_Object(value, bool(opens), bool(_CLOSING.fullmatch(text, position))))
    return found or earlier


def _respell(value: Any, field: Json) -> Any:
    labels = labels_of(field)
    if not isinstance(value, str) or value in labels:
        return value
    folded = _fold(value)
    alike = [label for label in labels if _fold(str(label)) == folded]
    if len(alike) == 1:
        return alike[0]
    if folded in ("true", "false") and takes(field, "boolean"):
        return folded == "true"
    return None if folded in _NOTHING and takes(field, "null") else value


def _fold(word: str) -> str:
    return word.strip().casefold().replace(" ", "_").replace("-", "_")
