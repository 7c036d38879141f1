"""Learn a second opinion on turns or on outputs from the log."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from router.cascade.flow import CaseOptions
from router.classifier.calibration import Classifier, threshold_for
from router.classifier.fit import Example
from router.classifier.learned import LearnedWeights
from router.engine import LABEL_SETS
from router.learning.corrections import fit_corrections
from router.learning.log import Labelled
from router.learning.trial import Outcome, Trial
from router.output.label_set import OUTPUT
from router.output.pins import Pins
from router.output.predict import OutputCase
from router.text.clean import clean
from router.text.content import Exchange
from router.training import outputs, turns
from router.training.corpus import Row
from router.turn.decision import TURN
from router.turn.predict import TurnCase

Guess = Callable[[Row], Any]


def _turns(lesson: LearnedWeights | None) -> Guess:
    options = CaseOptions()
    options = options.with_learned(TURN, lesson) if lesson else options
    return lambda row: TurnCase(options, row.message, row.exchange).guess()


def _outputs(lesson: LearnedWeights | None) -> Guess:
    options = CaseOptions()
    options = options.with_learned(OUTPUT, lesson) if lesson else options
    return lambda row: OutputCase(options, row.message, row.exchange, Pins()).guess()


class _Subject(NamedTuple):
    shipped: Callable[[], Classifier]
    examples: Callable[[Sequence[Row]], list[Example]]
    guesser: Callable[[LearnedWeights | None], Guess]
    main_labels: tuple[str, ...]
    precision: float


SUBJECTS = {
    "turn": _Subject(lambda: CaseOptions().classifier_for(TURN), turns.examples, _turns, ("kind",), turns.PROMISE),
    "output": _Subject(
        lambda: CaseOptions().classifier_for(OUTPUT),
        outputs.examples,
        _outputs,
        ("shape", "content_mode"),
        outputs.PROMISE,
    ),
}


def learn_built_in(
    name: str, traffic: Sequence[Labelled], precision: float | None = None
) -> tuple[LearnedWeights | None, Trial]:
    """The lesson, if it passed its trial. Only rows that the shipped tiers leave unsure judge it."""
    subject, logged = SUBJECTS[name], [row for row in traffic if row.subject == name]
    trial = Trial.of(name, [row.confirmed for row in logged], precision or subject.precision)
    if trial.refusal:
        return None, trial
    rows, model, shipped = [_as_row(row) for row in logged], subject.shipped().model, subject.guesser(None)
    examples = [replace(e, weight=row.weight) for e, row in zip(subject.examples(rows), logged, strict=True)]
    unsure = [(row, entry.part) for row, entry in zip(rows, logged, strict=True) if not shipped(row).confident]

    def without(*parts: int) -> LearnedWeights:
        taught = [example for example, row in zip(examples, logged, strict=True) if row.part not in parts]
        return LearnedWeights(fit_corrections(model, taught), 0.0)

    def tried(lesson: LearnedWeights, part: int) -> list[tuple[Any, bool]]:
        guess = subject.guesser(lesson)
        decisions = [(guess(row), row) for row, own in unsure if own == part]
        return [(d, all(getattr(d, n) in row.expect[n] for n in subject.main_labels)) for d, row in decisions]

    folds = [outcome for part in {row.part for row in logged} - {0} for outcome in tried(without(0, part), part)]
    threshold = threshold_for([(d.confidence, right) for d, right in folds if d.confident], trial.wanted_precision)
    if threshold is None:
        return None, trial.refused(f"no threshold can be shown to give {trial.wanted_precision:.1%} precision")
    lesson = replace(without(0), threshold=threshold)
    trial = trial.judged([], [Outcome(decision.confident, right) for decision, right in tried(lesson, 0)])
    return None if trial.refusal else lesson, trial


def _as_row(row: Labelled) -> Row:
    given = {name: row.labels.get(name) for name in LABEL_SETS[row.subject].labels}
    if given.get("kind") != "question":
        given.pop("reposted", None)
    expect = {name: [] if value is None else [value] for name, value in given.items()}
    return Row(clean(row.text), Exchange(assistant=row.assistant), expect)
