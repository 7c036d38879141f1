"""Train and calibrate the output classifier."""

from collections.abc import Iterator, Sequence
from itertools import product

from router.cascade.gate import Gate
from router.classifier.calibration import Calibration, Classifier
from router.classifier.model import Model
from router.classifier.training import Channel, Example, fit
from router.output.case import FOLDER, HEADS, OutputCase, OutputOptions, class_name
from router.output.decision import Output
from router.output.features import analyse
from router.output.labels import READINGS, Reading
from router.output.pins import Pins
from router.output.rules.exclusions import EXCLUSIONS
from router.output.rules.items import ITEMS
from router.output.rules.names import NAMED_SHAPES
from router.output.rules.signals import SIGNALS
from router.text.language import readable
from router.training import measure
from router.training.corpus import Row

__all__ = ["FOLDER"]

SET, CORPUS = "output", "prompts"
RULES = (ITEMS, NAMED_SHAPES, SIGNALS, EXCLUSIONS)
PROMISE = 0.95


def examples(rows: Sequence[Row]) -> list[Example]:
    taught = []
    for row in rows:
        readings = (Reading(*pair) for pair in product(row.expect["shape"], row.expect["content_mode"]))
        answers = {
            "reading": [class_name(reading) for reading in readings if reading in READINGS],
            "intent": row.expect["intent"],
            "complexity": row.expect["complexity"],
        }
        taught.append(Example(analyse(row.message).features, answers))
    return taught


def train(taught: Sequence[Example]) -> Model:
    from router.training.vectors import word_vectors

    vectors = word_vectors(word for example in taught for word in example.features["meaning"])
    channels = {
        "structure": Channel("sum", 0.5, 2),
        "words": Channel("root", 2.0, 2),
        "meaning": Channel("root", 2.5, vectors=vectors),
        "phrase meaning": Channel("mean", 1.5, vectors=vectors),
    }
    return fit(taught, HEADS, channels)


def calibrate(model: Model, real: Sequence[Row], corpus: Sequence[Row]) -> tuple[Calibration, measure.Outcomes]:
    """The calibration, and under it the outcome of each real row that could pass a gate."""
    real = [row for row in real if {"shape", "content_mode"} <= row.expect.keys()]
    outcomes: dict[str, list[tuple[float, bool]]] = {"reading": [], "intent": []}
    # No rule has a precision yet, so none settles, and each confidence is the model's own.
    for output, row in _guesses(Classifier(model, Calibration({}, {})), real):
        if output.source == "classifier" and readable(row.message.whole.words, model.tables["meaning"].rows):
            outcomes["reading"].append((output.confidence, _right(output, row)))
        if "intent" in row.expect:
            outcomes["intent"].append((output.scores["intent"], output.intent in row.expect["intent"]))
    calibration = Calibration(measure.curves(outcomes), {})
    classifier = Classifier(model, calibration)
    precision = measure.precisions(_verdicts(classifier, real), _verdicts(classifier, corpus))

    calibration = Calibration(calibration.curves, precision)
    guesses = _guesses(Classifier(model, calibration), real, PROMISE)
    return calibration, [(output.confidence, _right(output, row)) for output, row in guesses if output.confident]


def _guesses(classifier: Classifier, rows: Sequence[Row], rule_bar: float = 0.0) -> Iterator[tuple[Output, Row]]:
    kept = {rule: p for rule, p in classifier.calibration.precision.items() if p >= rule_bar}
    classifier = Classifier(classifier.model, Calibration(classifier.calibration.curves, kept))
    options = OutputOptions(Gate(output=0), classifier=classifier)
    return ((OutputCase(options, row.message, row.exchange, Pins()).guess(), row) for row in rows)


def _right(output: Output, row: Row) -> bool:
    return output.shape in row.expect["shape"] and output.content_mode in row.expect["content_mode"]


def _verdicts(classifier: Classifier, rows: Sequence[Row]) -> Iterator[tuple[str, bool]]:
    """Each time that a decisive rule would settle a row, its name and whether it is right."""
    trusting = {cue.name: 1.0 for table in RULES for cue in table.cues}
    for output, row in _guesses(Classifier(classifier.model, Calibration({}, trusting)), rows):
        if output.source == "rules" and not output.ambiguous:
            yield (
                next(hit.cue.name for hit in analyse(row.message).conclusive if hit.cue.decisive),
                _right(output, row),
            )
