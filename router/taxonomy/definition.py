"""What the caller says about their labels, checked. A fitted taxonomy keeps it, so it can be fitted again."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from math import inf
from typing import Any, NamedTuple

from router.cascade.rules import Cue, Rule, compile_rule
from router.errors import ConfigError, InputError
from router.text.content import as_text, encodable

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


@dataclass
class Draft:
    """What a file says, as the arguments of `define`."""

    examples: dict[str, list[str]] = field(default_factory=dict)
    descriptions: dict[str, str] = field(default_factory=dict)
    patterns: dict[str, list[str]] = field(default_factory=dict)
    out_of_scope: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Definition:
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
                raise InputError(f"an example has the unknown label {shown(example.label)}")
            if not 0 < example.weight < inf:
                raise InputError(f"an example's weight must be a positive number, not {example.weight!r}")
        told = {example.label for example in self.examples}.union(self.descriptions, self.patterns)
        for label in self.labels:
            if label not in told:
                raise InputError(f"the label {shown(label)} needs an example, a description or a pattern")

    def overrides(self) -> list[Cue]:
        """The patterns as rules, each named after its label."""
        rules = [Rule(label, pattern, label=label) for label, own in self.patterns.items() for pattern in own]
        compiled = [compile_rule(rule, lambda _, label: label) for rule in rules]
        for rule in compiled:
            if rule.regex.search(""):
                raise ConfigError(f"the pattern {shown(rule.regex.pattern)} of {shown(rule.name)} matches empty text")
        return compiled


@dataclass(frozen=True)
class Options:
    """How a taxonomy is fitted."""

    encoder: str | None = None
    precision: float = 0.95
    threshold: float | None = None
    prefixes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not isinstance(self.encoder, str | None) or self.encoder == "":
            raise ConfigError(f"encoder must be a model hub name or a folder, not {shown(self.encoder)}")
        if not _is_share(self.precision) or self.precision in (0, 1):
            raise ConfigError(f"precision must be a number between 0 and 1, such as 0.95, not {shown(self.precision)}")
        if self.threshold is not None and not _is_share(self.threshold):
            raise ConfigError(f"threshold must be a number from 0 to 1, not {shown(self.threshold)}")


def define(
    examples: object, descriptions: object = None, patterns: object = None, outside: object = None
) -> Definition:
    """A definition from the arguments of `Taxonomy.fit`."""
    grouped = _grouped(examples)
    texts: dict[str | None, list[Any]] = {None: [*grouped.pop(None, ()), *several(outside, "out_of_scope")]}
    texts |= {label_name(label): own for label, own in grouped.items()}
    described = {}
    for label, description in by_label(descriptions, "descriptions").items():
        if not isinstance(description, str | None):
            raise InputError(f"the description of {shown(label)} must be a string, not {type(description).__name__}")
        if description and description.strip():
            described[label] = encodable(description.strip())
    regexes = {
        label: tuple(_source(label, pattern) for pattern in own)
        for label, given in by_label(patterns, "patterns").items()
        if (own := several(given, f"the patterns of {shown(label)}"))
    }
    labels = tuple(label for label in dict.fromkeys([*texts, *described, *regexes]) if label is not None)
    rows = [Example(_text(label, text), label) for label in (*labels, None) for text in texts.get(label, ())]
    return Definition(labels, tuple(row for row in rows if row.text), described, regexes)


def label_name(label: object) -> str:
    if not isinstance(label, str) or not label.strip() or len(label) > _LONGEST_NAME:
        raise InputError(f"a label must be a string of 1 to {_LONGEST_NAME} characters, not {shown(label)}")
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


def shown(value: object) -> str:
    """A caller's value, short and with no control characters, for a message."""
    return repr(value)[:80]


def _grouped(examples: object) -> dict[object, list[Any]]:
    if isinstance(examples, Mapping):
        return {label: several(own, f"the examples of {shown(label)}") for label, own in examples.items()}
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
        raise InputError(f"an example of {shown(label) if label else 'out_of_scope'}: {error}") from None


def _source(label: str, pattern: object) -> str:
    if isinstance(pattern, re.Pattern) and isinstance(pattern.pattern, str):
        flags = "".join(letter for flag, letter in _INLINE_FLAGS.items() if pattern.flags & flag)
        return f"(?{flags}){pattern.pattern}" if flags else pattern.pattern
    if not isinstance(pattern, str):
        raise InputError(f"a pattern of {shown(label)} must be a string, not {type(pattern).__name__}")
    return pattern


def _is_share(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and 0 <= value <= 1
