"""How the output classifier is trained and measured."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from router.cascade.flow import CaseOptions
from router.cascade.gate import Gate
from router.classifier.calibration import Calibration, Classifier
from router.classifier.fit import Channel, Example, Outcomes, fit
from router.classifier.model import Model
from router.output.case import output_case
from router.output.catalog import Catalog
from router.output.complexity import stated_complexities
from router.output.decision import Output
from router.output.features import analyse
from router.output.label_set import OUTPUT
from router.output.labels import SHAPES, Reading
from router.output.odds import HEADS
from router.output.pins import Pins
from router.output.word_lists import is_plural
from router.text.language import readable
from router.training.corpus import CORPUS, Recipe, Row, read_labelled
from router.turn.decision import TURN

_DIMENSIONS = 384
_CODING_CHAT = ("agent-chat-*", "app-builders-*", "context-first-*", "threads-*", "work-types-*", "working-sessions-*")
_FEWEST_USES = 2
# Each of these kinds is a few hundred rows among many thousand prompts.
_FOLLOW_UP_WEIGHT, _OUT_OF_SCOPE_WEIGHT = 5.0, 3.0


def _example(row: Row) -> Example:
    features = analyse(row.message).features
    if False in row.expect.get("in_scope", ()):
        return Example(features, {"in_scope": ["no"], "revises": ["no"]}, _OUT_OF_SCOPE_WEIGHT)
    revises = True in row.expect.get("revises", ())
    # The other labels of a later turn may come from the earlier ones, which the classifier does not see.
    if revises or row.exchange.user:
        return Example(features, {"revises": ["yes" if revises else "no"]}, _FOLLOW_UP_WEIGHT if revises else 1.0)
    modes = row.expect.get("content_mode", [])
    readings = [reading for shape in row.expect.get("shape", []) for reading in _readings(shape, modes, row.catalog)]
    answers = {
        "reading": [reading.class_name for reading in readings if reading in row.catalog.readings],
        "intent": row.expect.get("intent", []),
        "complexity": row.expect.get("complexity", []),
        "in_scope": ["yes"],
        "revises": ["no"],
    }
    return Example(features, answers)


def _coding_chat() -> Iterator[Example]:
    """Turns with a coding assistant are out of scope, except that some questions and chores ask for a result."""
    files = sorted(file for name in _CODING_CHAT for file in (CORPUS / "turns").glob(f"{name}.jsonl"))
    for row in read_labelled(files, TURN):
        analysis = analyse(row.message)
        edits = not {"fix_bug", "make_change"}.isdisjoint(row.expect.get("action_type", ()))
        if edits or not any("shape" in hit.cue.labels and hit.cue.name != "pursues" for hit in analysis.hits):
            yield Example(analysis.features, {"in_scope": ["no"]})


def _in_words_of(prompts: Sequence[Example], others: Sequence[Example]) -> Iterator[Example]:
    """The other rows less the features that prompts lack, so that they add no row to the prompts' tables."""
    known = {}
    for name in ("rules", "structure", "words"):
        uses = Counter(key for example in prompts for key in example.features[name])
        known[name] = {key for key, count in uses.items() if count >= _FEWEST_USES}
    for example in others:
        kept = {name: keys.intersection(example.features[name]) for name, keys in known.items()}
        yield replace(example, features={**example.features, **kept})


def _readings(shape: str, modes: Sequence[bool], catalog: Catalog) -> list[Reading]:
    """Where either mode would do, teach the shape's usual one: a doubt between two right answers helps nobody."""
    if not modes:
        return [reading for reading in catalog.readings if reading.shape == shape]
    usual = catalog.shapes[shape].usually_items
    return [Reading(shape, usual if usual is not None and usual in modes else modes[0])]


def _train(examples: Sequence[Example]) -> Model:
    from router.training.vectors import with_neighbours, word_vectors

    prompts = [example for example in examples if "reading" in example.answers]
    others = [*(example for example in examples if "reading" not in example.answers), *_coding_chat()]
    seen = [word for example in prompts for word in example.features["meaning"]]
    # Listed twice, a word that the corpus uses only once gets a vector too, and so does its plural or singular.
    forms = [word.removesuffix("s") if is_plural(word) else word + "s" for word in _head_nouns(prompts)]
    words, vectors = word_vectors([*seen, *forms] * 2, _DIMENSIONS)
    # How a prompt is worded says much about its shape and little about its intent. Real follow-ups are unlike the
    # corpus's, so that head is held back the most.
    near, nouns = (words, with_neighbours(words, vectors, seen)), (words, vectors[:, -_DIMENSIONS // 2 :])
    labels = dict.fromkeys(("reading", "intent", "complexity"), 0.0)
    channels = {
        "rules": Channel("sum", 1.0, _FEWEST_USES, emphasis={"intent": 0.4, "in_scope": 1.5, "revises": 0.3}),
        "structure": Channel("sum", 0.4, _FEWEST_USES, emphasis={"intent": 0.5, "revises": 0.2}),
        "domains": Channel("root", 1.0, emphasis={"revises": 0.0}),
        "words": Channel("root", 2.0, _FEWEST_USES, emphasis={"intent": 0.7, "in_scope": 0.7, "revises": 0.4}),
        "meaning": Channel("root", 1.3, vectors=near, levels=55, emphasis={"in_scope": 0.6, "revises": 0.3}),
        "phrase meaning": Channel("mean", 1.0, vectors=nouns, levels=27, emphasis={"revises": 0.0}),
        "conversation": Channel("sum", 0.3, 4, emphasis={**labels, "in_scope": 0.5}),
    }
    return fit([*prompts, *_in_words_of(prompts, others)], HEADS, channels, strength=2.0, tolerance=5e-5)


def _head_nouns(examples: Sequence[Example]) -> set[str]:
    return {word for example in examples for word in list(example.features["phrase meaning"])[-1:]}


def _guess(options: CaseOptions, row: Row) -> Output:
    return output_case(options, row.message, row.exchange, Pins(catalog=row.catalog)).guess()


def _guesses(classifier: Classifier, rows: Sequence[Row]) -> Iterator[tuple[Output, Row]]:
    """Decide with no gate and no curves, so that each confidence is the model's own or a rule's."""
    options = CaseOptions(Gate(output=0), classifier=classifier)
    return ((_guess(options, row), row) for row in rows)


def _curve_outcomes(model: Model, real: Sequence[Row]) -> Mapping[str, Outcomes]:
    # Real rows have few stated sizes and little that is not English, so the corpus's held-out rows fit those curves.
    raw = Classifier(model, Calibration({}, {}))
    on_held_out = outcomes_of(raw, read_labelled([CORPUS / "held-out" / "prompts.jsonl"], OUTPUT))
    on_real = outcomes_of(raw, real)
    return on_held_out | {curve: on_real[curve] for curve in ("reading", "intent", "complexity") if on_real[curve]}


def outcomes_of(raw: Classifier, rows: Sequence[Row]) -> dict[str, list[tuple[float, bool]]]:
    """For each curve, an uncalibrated classifier's probabilities and whether it was right."""
    outcomes, model = defaultdict(list), raw.model
    for output, row in _guesses(raw, [row for row in rows if row.has(OUTPUT.main)]):
        if output.source != "rules":
            legible = output.source == "classifier" and readable(row.message.whole.words, model.tables["meaning"].rows)
            outcomes["reading" if legible else "unreadable"].append((output.confidence, row.accepts(output)))
        if "intent" in row.expect:
            outcomes["intent"].append((output.scores["intent"], output.intent in row.expect["intent"]))
        if "complexity" in row.expect:
            right = output.complexity in row.expect["complexity"]
            reading = Reading(output.shape, output.content_mode)
            free = not stated_complexities(reading, SHAPES[output.shape], output.item_count, output.time_horizon_days)
            outcomes["complexity" if free else "stated complexity"].append((output.scores["complexity"], right))
    return outcomes


def _rule_hits(model: Model, rows: Sequence[Row]) -> Iterator[tuple[str, bool]]:
    trusting = Classifier(model, Calibration({}, {cue.name: 1.0 for cue in RECIPE.cues}))
    for output, row in _guesses(trusting, [row for row in rows if not row.exchange.user]):
        if output.source == "rules" and not output.ambiguous:
            decisive = [hit.cue.name for hit in analyse(row.message).conclusive if hit.cue.decisive]
            yield from ((name, row.accepts(output)) for name in decisive)


# The real rows are few, and the rules were written with some of them in view, so they flatter a low gate.
RECIPE = Recipe(OUTPUT, "prompts", _example, _train, _guess, _curve_outcomes, _rule_hits, lowest_gate=OUTPUT.precision)
