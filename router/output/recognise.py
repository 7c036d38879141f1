"""Find an engine's own shapes and intents in a prompt, and fit the odds over the built-in labels to its catalog."""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from router.cascade.rules import CueTable
from router.classifier.model import NEVER_ZERO, Heads
from router.output.catalog import Catalog
from router.output.features import Analysis
from router.output.labels import INTENTS, SHAPES, Reading
from router.output.own_names import AND_A, AS_A, asks_for_a_thing, found, head_name, inflected, name_rules, phrases
from router.output.request import Request
from router.output.resemblance import Prompt, Resemblance, Taught
from router.output.rules.exclusions import ruling_out
from router.text.clauses import Clause
from router.text.word_lists import Words

# The least chance of a label: when one of its names settles the prompt; when what it is called stands where a name
# would, or for an intent anywhere; and when it is mentioned, which must be enough to keep any other shape unsure.
_NAMED, _CALLED, _MENTIONED = 0.99, 0.6, 0.1
# The most, which is never sure, where a built-in rule disagrees, or where a name that does not settle the prompt makes
# it look like the examples: "thanks for the slides".
_DISPUTED = 0.85
# A likeness to the examples can cast doubt on a built-in shape that the prompt names, but never outweighs it.
_AGAINST_A_NAME = 0.3
# The share of a shape's odds that goes to its less usual content mode.
_OTHER_MODE = 0.01


class Adapted(NamedTuple):
    heads: Heads
    """The odds over the catalog's labels."""
    removed: float
    """What they lack of 1, which went to shapes that the catalog has removed."""
    own: Mapping[str, float]
    """The part of each shape's odds that the catalog's own texts gave it."""


class Recogniser:
    """Built once for a catalog, from what it adds to the built-in records."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._usual = {shape: _usual_reading(catalog, shape) for shape in catalog.shapes}
        shapes, intents = _taught(catalog.shapes, SHAPES), _taught(catalog.intents, INTENTS)
        self.resemblances = {"reading": Resemblance("reading", shapes), "intent": Resemblance("intent", intents)}
        listed = {shape: phrases(_added_names(catalog.shapes[shape], SHAPES.get(shape))) for shape in shapes}
        called = {shape: Words(frozenset(each.names)) for shape, each in shapes.items()}
        forms = {shape: inflected(names) for shape, names in called.items()}
        self._names = name_rules("names", "shape", listed, decisive=True)
        self._called = name_rules("calls", "shape", called)
        self._mentions = name_rules("mentions", "shape", forms)
        self._forms = name_rules("as", "shape", called, AS_A)
        self._besides = name_rules("besides", "shape", forms, f"(?:{AS_A}|{AND_A})")
        domains = {intent: inflected(Words(frozenset(each.names))) for intent, each in intents.items()}
        self._domains = name_rules("domain", "intent", domains)
        self._exclusions = CueTable(*(ruling_out(shape, names) for shape, names in forms.items() if names))
        self.tables = (self._names, self._exclusions)
        """The rules whose hits are evidence."""

    def mentioned(self, clause: Clause) -> set[str]:
        """The shapes that the clause has a name of, in any form and place."""
        return found(self._mentions, "shape", clause)

    def named(self, request: Request) -> str | None:
        """The shape whose name ends the noun phrase of a request."""
        hit = head_name(self._called, request)
        return hit.cue.labels["shape"] if hit else None

    def amend(self, analysis: Analysis) -> Analysis:
        """Add the hits of the catalog's own names, and drop those of the shapes that it lacks."""
        exclusions, kept = self._exclusions.scan(analysis.message.whole), (None, *self._catalog.shapes)
        analysis.excluded.update(hit.cue.excludes or "" for hit in exclusions)
        hits = [hit for hit in analysis.hits if (hit.cue.labels.get("shape") or hit.cue.excludes) in kept]
        analysis.conclusive = [hit for hit in analysis.conclusive if hit in hits]
        name = head_name(self._names, analysis.request) if asks_for_a_thing(analysis) else None
        if name and name.cue.labels["shape"] not in analysis.excluded:
            hits = [name, *(hit for hit in hits if "shape" not in hit.cue.labels)]
            analysis.own_name, analysis.conclusive = name, [name]
            analysis.counted_pieces = analysis.two_readings = False
        analysis.hits = hits + exclusions
        return analysis

    def adapt(self, heads: Heads, analysis: Analysis) -> Adapted:
        """Turn the odds over the built-in labels into odds over the catalog's."""
        catalog, prompts = self._catalog, self.prompts(heads, analysis)
        own = self._shape_chances(prompts["reading"], analysis)
        rest, removed = 1 - sum(own.values()), 0.0
        readings = dict.fromkeys(catalog.class_names.values(), NEVER_ZERO)
        for name, chance in heads["reading"].items():
            if (shape := name.partition(" ")[0]) in catalog.shapes:
                readings[name if name in readings else self._usual[shape].class_name] += rest * chance
            else:
                removed += rest * chance
        for shape, chance in own.items():
            modes, usual = catalog.shapes[shape].content_modes, self._usual[shape].content_mode
            for mode in modes:
                share = 1 - _OTHER_MODE * (len(modes) - 1) if mode == usual else _OTHER_MODE
                readings[Reading(shape, mode).class_name] += chance * share
        # Whoever wants one of the engine's shapes is in its scope.
        outside = rest * heads["in_scope"]["no"]
        scope = {"yes": 1 - outside, "no": outside}
        adapted = {"reading": readings, "intent": self._intent_odds(prompts["intent"]), "in_scope": scope}
        return Adapted(heads | adapted, removed, own)

    def prompts(self, heads: Heads, analysis: Analysis) -> dict[str, Prompt]:
        """What each of the `resemblances` compares."""
        whole, request = analysis.message.whole, analysis.request
        rules = [hit.cue.name for hit in analysis.conclusive if hit.cue.decisive]
        mentioned = self.mentioned(whole)
        if rules and mentioned:
            # What follows the name of a built-in result is its topic: "an essay on why flashcards work".
            mentioned = self.mentioned(request.naming) | found(self._besides, "shape", whole)
        named = not mentioned and any(rule.startswith("names-") for rule in rules)
        words = request.naming.words if named else whole.words
        return {
            "reading": Prompt(words, request.phrase, mentioned, heads, bool(rules), named),
            "intent": Prompt(whole.words, request.phrase, found(self._domains, "intent", whole), heads),
        }

    def _shape_chances(self, prompt: Prompt, analysis: Analysis) -> dict[str, float]:
        if analysis.own_name:
            return {analysis.own_name.cue.labels["shape"]: _NAMED}
        chances = self.resemblances["reading"].chances(prompt)
        if prompt.named:
            return {shape: chance * _AGAINST_A_NAME for shape, chance in chances.items()}
        if prompt.mentioned:
            head = self.named(analysis.request) if asks_for_a_thing(analysis) else None
            called = [head] if head else found(self._forms, "shape", analysis.message.whole)
            chances = _at_least(_at_least(chances, prompt.mentioned, _MENTIONED), called, _CALLED)
        most = _DISPUTED if prompt.mentioned or prompt.ruled else _NAMED
        return {shape: min(chance, most) for shape, chance in chances.items() if shape not in analysis.excluded}

    def _intent_odds(self, prompt: Prompt) -> dict[str, float]:
        own = _at_least(self.resemblances["intent"].chances(prompt), prompt.mentioned, _CALLED)
        built_in = {intent: prompt.heads["intent"].get(intent, 0.0) + NEVER_ZERO for intent in self._catalog.intents}
        scale = (1 - sum(own.values())) / sum(built_in.values())
        return {intent: max(chance * scale + own.get(intent, 0.0), NEVER_ZERO) for intent, chance in built_in.items()}


def _added_names(record: Any, built_in: Any) -> Words:
    return Words(record.names - built_in.names if built_in else record.names)


def _taught(records: Mapping[str, Any], built_in: Mapping[str, Any]) -> dict[str, Taught]:
    """The labels that are new, or have names or examples that are. A new one also goes by what it is called."""
    taught = {}
    for label, record in sorted(records.items()):
        called = () if label in built_in else (label, record.label)
        names = phrases([*_added_names(record, built_in.get(label)), *called])
        if called or names or record.examples:
            taught[label] = Taught(record.description, names, record.examples)
    return taught


def _at_least(chances: dict[str, float], labels: Collection[str], floor: float) -> dict[str, float]:
    """The chances, after these labels have been raised to hold `floor` between them at the cost of all else."""
    if not labels or (held := sum(chances[label] for label in labels)) >= floor:
        return chances
    raised = {label: chances[label] + (floor - held) / len(labels) for label in labels}
    return {label: chance * (1 - floor) / (1 - held) for label, chance in chances.items()} | raised


def _usual_reading(catalog: Catalog, shape: str) -> Reading:
    """A shape in its usual content mode, unless the matrix has it in the other one only."""
    record = catalog.shapes[shape]
    modes = sorted(record.content_modes, reverse=record.usually_items is not False)
    readings = [Reading(shape, mode) for mode in modes]
    return next((each for each in readings if any(each in row for row in catalog.rows.values())), readings[0])
