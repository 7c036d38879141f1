"""Train and calibrate the output classifier."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from router.cascade.flow import CaseOptions
from router.cascade.gate import Gate
from router.classifier.calibration import Calibration, Classifier
from router.classifier.fit import Channel, Example, fit
from router.classifier.model import Model
from router.output.catalog import CATALOG, READINGS, Reading, Shape
from router.output.decision import Output
from router.output.features import analyse
from router.output.label_set import OUTPUT
from router.output.pins import Pins
from router.output.predict import CLASS_NAMES, HEADS, OutputCase, stated_complexities
from router.output.rules import TABLES
from router.output.word_lists import is_plural
from router.text.language import readable
from router.training import measure
from router.training.corpus import Row, read_rows

FOLDER = OUTPUT.folder

SET, CORPUS = "output", "prompts"
RULES = TABLES
PROMISE = 0.95
_DIMENSIONS = 384
# The real rows are few, and the rules were written with some of them in view, so they flatter a low gate.
_LOWEST_GATE = PROMISE
HELD_OUT = Path("corpus", "held-out", "prompts.jsonl")


def examples(rows: Sequence[Row]) -> list[Example]:
    taught = []
    for row in rows:
        readings = (_reading(Shape(shape), row.expect["content_mode"]) for shape in row.expect["shape"])
        answers = {
            "reading": [CLASS_NAMES[reading] for reading in readings if reading in READINGS],
            "intent": row.expect["intent"],
            "complexity": row.expect["complexity"],
        }
        taught.append(Example(analyse(row.message).features, answers))
    return taught


def _reading(shape: Shape, modes: Sequence[bool]) -> Reading:
    """Where either mode would do, teach the shape's usual one: a doubt between two right answers helps nobody."""
    usual = CATALOG.shapes[shape].usually_items
    return Reading(shape, usual if usual is not None and usual in modes else modes[0])


def train(taught: Sequence[Example]) -> Model:
    from router.training.vectors import with_neighbours, word_vectors

    seen = [word for example in taught for word in example.features["meaning"]]
    # Listed twice, a word that the corpus uses only once gets a vector too, and so does its plural or singular.
    forms = [word.removesuffix("s") if is_plural(word) else word + "s" for word in _head_nouns(taught)]
    words, vectors = word_vectors([*seen, *forms] * 2, _DIMENSIONS)
    # How a prompt is worded says much about its shape and little about its intent.
    channels = {
        "rules": Channel("sum", 1.0, 2, emphasis={"intent": 0.4}),
        "structure": Channel("sum", 0.4, 2, emphasis={"intent": 0.5}),
        "domains": Channel("root", 1.0),
        "words": Channel("root", 2.0, 2, emphasis={"intent": 0.7}),
        "meaning": Channel("root", 1.3, vectors=(words, with_neighbours(words, vectors, seen)), levels=63),
        "phrase meaning": Channel("mean", 1.0, vectors=(words, vectors[:, -_DIMENSIONS // 2 :]), levels=31),
    }
    return fit(taught, HEADS, channels, strength=2.0, tolerance=5e-5)


def _head_nouns(taught: Sequence[Example]) -> set[str]:
    return {word for example in taught for word in list(example.features["phrase meaning"])[-1:]}


def calibrate(model: Model, real: Sequence[Row], corpus: Sequence[Row]) -> tuple[Calibration, measure.Outcomes]:
    """The calibration, and under it the outcome of each real row that could pass a gate."""
    real = [row for row in real if {"shape", "content_mode"} <= row.expect.keys()]
    # Real rows have no complexity and little that is not English, so the corpus's held-out rows fit those curves.
    on_held_out = _outcomes(model, read_rows([HELD_OUT], SET))
    on_real = _outcomes(model, real)
    curves = measure.curves(on_held_out | {field: on_real[field] for field in ("reading", "intent")})
    precision = measure.precisions(_verdicts(model, real), _verdicts(model, corpus))

    calibration = Calibration(curves, {rule: share for rule, share in precision.items() if share >= _LOWEST_GATE})
    guesses = _guesses(Classifier(model, calibration), real)
    passing = [(output, row) for output, row in guesses if output.confident and output.confidence >= _LOWEST_GATE]
    return calibration, [(output.confidence, _right(output, row)) for output, row in passing]


def _outcomes(model: Model, rows: Sequence[Row]) -> dict[str, list[tuple[float, bool]]]:
    """For each curve, the model's own probabilities and whether it was right. No rule settles here."""
    outcomes = defaultdict(list)
    for output, row in _guesses(Classifier(model, Calibration({}, {})), rows):
        if output.source != "rules":
            legible = output.source == "classifier" and readable(row.message.whole.words, model.tables["meaning"].rows)
            outcomes["reading" if legible else "unreadable"].append((output.confidence, _right(output, row)))
        if "intent" in row.expect:
            outcomes["intent"].append((output.scores["intent"], output.intent in row.expect["intent"]))
        if "complexity" in row.expect:
            analysis, right = analyse(row.message), output.complexity in row.expect["complexity"]
            free = not stated_complexities(Reading(output.shape, output.content_mode), analysis)
            outcomes["complexity" if free else "stated complexity"].append((output.scores["complexity"], right))
    return outcomes


def _guesses(classifier: Classifier, rows: Sequence[Row]) -> Iterator[tuple[Output, Row]]:
    options = CaseOptions(Gate(output=0), classifier=classifier)
    return ((OutputCase(options, row.message, row.exchange, Pins()).guess(), row) for row in rows)


def _right(output: Output, row: Row) -> bool:
    return output.shape in row.expect["shape"] and output.content_mode in row.expect["content_mode"]


def _verdicts(model: Model, rows: Sequence[Row]) -> Iterator[tuple[str, bool]]:
    """Each time that a decisive rule could settle a row, its name and whether it is right."""
    trusting = {cue.name: 1.0 for table in RULES for cue in table.cues}
    for output, row in _guesses(Classifier(model, Calibration({}, trusting)), rows):
        if output.source == "rules" and not output.ambiguous:
            decisive = [hit.cue.name for hit in analyse(row.message).conclusive if hit.cue.decisive]
            yield from ((name, _right(output, row)) for name in decisive)
