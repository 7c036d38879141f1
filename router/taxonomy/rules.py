"""A taxonomy's patterns, as the cascade's rules."""

from collections.abc import Sequence
from dataclasses import replace

from router.cascade.decision import Evidence
from router.cascade.rules import Cue, evidence
from router.taxonomy.features import unmarked, words
from router.text.clean import HEAD, Message


def only_pasted(message: Message) -> bool:
    """The person added no words to what they pasted, so that is their request."""
    return bool(message.material) and not words(unmarked(message.request))


def matches(overrides: Sequence[Cue], message: Message) -> dict[str, Evidence]:
    """The first match of each label's patterns in the request."""
    if not overrides:
        return {}
    if only_pasted(message):
        start = message.material[0].start
        end = min(message.material[-1].end, start + HEAD)
        text = message.original[start:end]
        spans = [(rule.name, found.span()) for rule in overrides if (found := rule.regex.search(text))]
        hits = [evidence(name, message, start + first, start + last) for name, (first, last) in spans]
    else:
        if message.material:
            message = replace(message, request=unmarked(message.request), folded=unmarked(message.folded))
        hits = [hit for rule in overrides if (hit := rule.find(message))]
    first: dict[str, Evidence] = {}
    for hit in hits:
        first.setdefault(hit.rule, hit)
    return first
