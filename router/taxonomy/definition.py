"""What the caller says about their labels, checked. A fitted taxonomy keeps it, so it can be fitted again."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from math import inf
from typing import Annotated, Any, NamedTuple, Self, cast

from pydantic import Field, StrictFloat, StrictStr, ValidationError, field_validator

from router.cascade.decision import Frozen
from router.cascade.rules import Cue, Rule, compile_rule
from router.errors import ConfigError, InputError
from router.text.content import as_text, encodable
from router.validation import explain, must_be

_LONGEST_NAME = 200
_INLINE_FLAGS = {re.ASCII: "a", re.MULTILINE: "m", re.DOTALL: "s", re.VERBOSE: "x"}

Pattern = str | re.Pattern[str]


class Example(NamedTuple):
    """A labelled text; None is out of scope. The caller's own weigh 1, and one that may be wrong weighs less."""

    text: str
    label: str | None
    weight: float = 1.0
    stands_for: float = 1.0
    """How many messages it represents when precision is measured: over 1 if it was sampled from traffic."""


@dataclass(frozen=True)
class Definition:
    """The labels, in order, and all that describes them."""

    labels: tuple[str, ...]
    examples: tuple[Example, ...]
    descriptions: Mapping[str, str] = field(default_factory=dict)
    patterns: Mapping[str, tuple[str, ...]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not self.labels:
            raise InputError("a taxonomy needs at least one label")
        known = {*self.labels, None}
        for example in self.examples:
            if example.label not in known:
                raise InputError(f"an example has the unknown label {quoted(example.label)}")
            if not 0 < example.weight < inf:
                raise InputError(f"an example's weight must be a positive number, not {example.weight!r}")
        told = {example.label for example in self.examples}.union(self.descriptions, self.patterns)
        for label in self.labels:
            if label not in told:
                raise InputError(f"the label {quoted(label)} needs an example, a description or a pattern")

    def rules(self) -> list[Cue]:
        """The patterns as rules, each named after its label."""
        rules = [Rule(label, pattern, label=label) for label, own in self.patterns.items() for pattern in own]
        compiled = [compile_rule(rule, lambda _, label: label) for rule in rules]
        for rule in compiled:
            if rule.regex.search(""):
                raise ConfigError(f"the pattern {quoted(rule.regex.pattern)} of {quoted(rule.name)} matches empty text")
        return compiled


class FitOptions(Frozen):
    """The options of `Taxonomy.fit` that a refit uses again."""

    encoder: Annotated[StrictStr | None, Field(min_length=1), must_be("a model hub name or a folder")]
    precision: Annotated[StrictFloat, Field(gt=0, lt=1), must_be("a number between 0 and 1, such as 0.95")]
    threshold: Annotated[StrictFloat | None, Field(ge=0, le=1), must_be("a number from 0 to 1")]
    prefixes: Annotated[tuple[StrictStr, ...], must_be("strings")]
    query_prefix: Annotated[StrictStr | None, must_be('a string, such as "query: "')] = None

    @field_validator("encoder", mode="before")
    @classmethod
    def _absolute(cls, encoder: object) -> object:
        """A folder is kept as an absolute path, so that the file loads from any working directory."""
        is_folder = isinstance(encoder, os.PathLike) or (isinstance(encoder, str) and os.path.isdir(encoder))
        return os.path.abspath(cast("str", encoder)) if is_folder else encoder

    @field_validator("prefixes")
    @classmethod
    def _stripped(cls, prefixes: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(filter(None, map(str.strip, prefixes)))

    @classmethod
    def checked(cls, **given: object) -> Self:
        """Validate a caller's options, or raise `ConfigError`."""
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            raise ConfigError(explain(error)) from None


def define(
    examples: object, descriptions: object = None, patterns: object = None, outside: object = None
) -> Definition:
    """Check the arguments of `Taxonomy.fit` that describe the labels."""
    grouped = _grouped(examples)
    texts: dict[str | None, list[Any]] = {None: [*grouped.pop(None, ()), *several(outside, "out_of_scope")]}
    texts |= {label_name(label): own for label, own in grouped.items()}
    described = {}
    for label, description in by_label(descriptions, "descriptions").items():
        if not isinstance(description, str | None):
            raise InputError(f"the description of {quoted(label)} must be a string, not {type(description).__name__}")
        if description and description.strip():
            described[label] = encodable(description.strip())
    regexes = {
        label: tuple(_source(label, pattern) for pattern in own)
        for label, given in by_label(patterns, "patterns").items()
        if (own := several(given, f"the patterns of {quoted(label)}"))
    }
    labels = tuple(label for label in dict.fromkeys([*texts, *described, *regexes]) if label is not None)
    rows = [Example(_text(label, text), label) for label in (*labels, None) for text in texts.get(label, ())]
    return Definition(labels, tuple(row for row in rows if row.text), described, regexes)


def label_name(label: object) -> str:
    if not isinstance(label, str) or not label.strip() or len(label) > _LONGEST_NAME:
        raise InputError(f"a label must be a string of 1 to {_LONGEST_NAME} characters, not {quoted(label)}")
    # An enum's member becomes its plain value, as it will be once it has been saved.
    return encodable("".join(label))


def several(given: object, what: str) -> list[Any]:
    """A list from None, one text or many. A set is sorted, so that fitting does not depend on its order."""
    if given is None:
        return []
    if isinstance(given, str | re.Pattern):
        return [given]
    if isinstance(given, Mapping | bytes) or not isinstance(given, Iterable):
        raise InputError(f"{what} must be a list of strings, not {type(given).__name__}")
    return sorted(given, key=str) if isinstance(given, set | frozenset) else list(given)


def quoted(value: object) -> str:
    """A caller's value for a message: short, with no control characters, and legible in any script."""
    return repr(value)[:80]


def _grouped(examples: object) -> dict[object, list[Any]]:
    if isinstance(examples, Mapping):
        return {label: several(own, f"the examples of {quoted(label)}") for label, own in examples.items()}
    grouped: dict[object, list[Any]] = {}
    for pair in several(examples, "examples"):
        if not isinstance(pair, tuple | list) or len(pair) != 2:
            raise InputError("examples must map each label to its texts, or be (text, label) pairs")
        grouped.setdefault(None if pair[1] is None else label_name(pair[1]), []).append(pair[0])
    return grouped


def by_label(given: object, what: str) -> dict[str, Any]:
    if not isinstance(given, Mapping | None):
        raise InputError(f"{what} must be a dict with labels as its keys, not {type(given).__name__}")
    return {label_name(label): value for label, value in (given or {}).items()}


def _text(label: str | None, text: object) -> str:
    try:
        return as_text(text).strip()
    except InputError as error:
        raise InputError(f"an example of {quoted(label) if label else 'out_of_scope'}: {error}") from None


def _source(label: str, pattern: object) -> str:
    if isinstance(pattern, re.Pattern) and isinstance(pattern.pattern, str):
        flags = "".join(letter for flag, letter in _INLINE_FLAGS.items() if pattern.flags & flag)
        return f"(?{flags}){pattern.pattern}" if flags else pattern.pattern
    if not isinstance(pattern, str):
        raise InputError(f"a pattern of {quoted(label)} must be a string, not {type(pattern).__name__}")
    return pattern
