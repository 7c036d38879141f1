"""The caller's own rules: below the pins and above everything built in."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from router.cascade.decision import Evidence
from router.cascade.rules import Rule, evidence
from router.errors import ConfigError, InputError
from router.text.message import Message

Parsers = Mapping[str, Callable[[Any], Any]]
"""The labels that a rule may set, each with the function that validates its value."""


class Override(NamedTuple):
    """A caller's rule, checked and compiled."""

    name: str
    regex: re.Pattern[str]
    labels: Mapping[str, Any]

    def find(self, message: Message) -> Evidence | None:
        """The match in the person's own words, as typed or with plain punctuation."""
        match = self.regex.search(message.request) or self.regex.search(message.folded)
        return evidence(self.name, message, *message.locate(*match.span())) if match else None


def compile_rules(rules: Iterable[Rule], *subjects: Parsers) -> list[list[Override]]:
    """Check each rule, and give each subject the rules that set one of its labels."""
    parsers = {field: parse for subject in subjects for field, parse in subject.items()}
    compiled = [_compiled(rule, parsers) for rule in rules]
    return [
        [
            override._replace(labels=own)
            for override in compiled
            if (own := {field: value for field, value in override.labels.items() if field in subject})
        ]
        for subject in subjects
    ]


def _compiled(rule: Rule, parsers: Parsers) -> Override:
    if not isinstance(rule.name, str) or not rule.name:
        raise ConfigError(f"a rule's name must be a string, not {rule.name!r}")
    labels = {field: value for field, value in rule.labels.items() if value is not None}
    if not labels or labels.keys() - parsers.keys():
        given = ", ".join(labels) or "no label"
        raise ConfigError(f"rule {rule.name!r} sets {given}; it can set {', '.join(parsers)}")
    try:
        pattern, flags = (
            (rule.pattern.pattern, rule.pattern.flags) if isinstance(rule.pattern, re.Pattern) else (rule.pattern, 0)
        )
        regex = re.compile(pattern, flags | re.IGNORECASE)
        regex.search("")
        labels = {field: parsers[field](value) for field, value in labels.items()}
    except (re.error, TypeError, OverflowError) as error:
        raise ConfigError(f"rule {rule.name!r} has a bad regular expression: {error}") from None
    except InputError as error:
        raise ConfigError(f"rule {rule.name!r}: {error}") from None
    for example in (*rule.hits, *rule.misses):
        if bool(regex.search(example)) != (example in rule.hits):
            raise ConfigError(f"rule {rule.name!r} is wrong about its own example {example!r}")
    return Override(rule.name, regex, labels)
