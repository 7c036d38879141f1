"""What the local tiers would settle at every threshold.

Sorting the rows by confidence would not do. Some decisions stay unsure at any threshold, and each tier gives
way to the next once the threshold passes its confidence, which changes that and maybe the answer. So each
row is decided again, at as many thresholds as it takes to find where it changes.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, NamedTuple, Self

from router.cascade.label_set import LabelSet
from router.cascade.rules import Rule
from router.classifier.calibration import lower_bound
from router.engine import Engine
from router.evaluation.metrics import Outcome
from router.evaluation.report import Score, Settling, Target
from router.evaluation.rows import LabelledRow
from router.taxonomy.taxonomy import Taxonomy, taxonomy_label_set, taxonomy_rules, taxonomy_threshold, with_threshold
from router.turn.decision import TURN

# Thresholds have four decimals, as confidences do, so one that is printed can be typed back in.
_STEPS = 10_000


@dataclass(frozen=True)
class LocalTiers:
    """A router's local tiers for one label set, at any threshold.

    Attributes:
        label_set: The labels that they decide.
        threshold: The router's or the taxonomy's own.
        rules: Every rule that can be among a decision's evidence.
        setup: Gives the engine and the further arguments that decide at a threshold, or for None at their own.
        action_threshold: The router's own for a turn that starts work. Any other threshold stands for both.
    """

    label_set: LabelSet
    threshold: float | None
    rules: Sequence[Rule]
    setup: Callable[[float | None], tuple[Engine, dict[str, Any]]]
    action_threshold: float | None = None

    @classmethod
    def built_in(cls, engine: Engine, label_set: LabelSet) -> Self:
        names = ("turn", "action") if label_set is TURN else (label_set.name,)
        own, ungated = engine.local(), engine.local(gate=replace(engine.gate, **dict.fromkeys(names, 0.0)))

        def setup(threshold: float | None) -> tuple[Engine, dict[str, Any]]:
            return own if threshold is None else ungated.stricter(label_set.name, threshold), {}

        cues = [cue for table in label_set.cues for cue in table.cues]
        action = engine.gate.action if label_set is TURN else None
        return cls(label_set, getattr(engine.gate, label_set.name), [*cues, *engine.options.rules], setup, action)

    @classmethod
    def of_taxonomy(cls, engine: Engine, taxonomy: Taxonomy) -> Self:
        local = engine.local()

        @cache
        def setup(threshold: float | None) -> tuple[Engine, dict[str, Any]]:
            return local, {"taxonomy": taxonomy if threshold is None else with_threshold(taxonomy, threshold)}

        return cls(taxonomy_label_set(taxonomy), taxonomy_threshold(taxonomy), taxonomy_rules(taxonomy), setup)

    def decide(self, row: LabelledRow, threshold: float | None = None) -> Outcome:
        engine, further = self.setup(threshold)
        arguments = {**row.call, **further, "escalate": "never"}
        return Outcome(row, engine.prepare(self.label_set.call, arguments.pop("text"), arguments).run_sync())


class _Span(NamedTuple):
    """The steps, both included, at which a row is settled with one answer."""

    first: int
    last: int
    right: bool


def curve(rows: Sequence[LabelledRow], tiers: LocalTiers) -> tuple[Settling, ...]:
    """A point for each distinct set of settled rows, at the highest threshold that gives it, strictest first."""
    settled: Counter[int] = Counter()
    right: Counter[int] = Counter()
    for row in rows:
        for span in _spans(row, tiers):
            for step, change in ((span.last, 1), (span.first - 1, -1)):
                settled[step] += change
                right[step] += change * span.right
    points, count, correct = [], 0, 0
    for step in sorted(settled, reverse=True):
        count, correct = count + settled[step], correct + right[step]
        if count and (settled[step] or right[step]):
            precision = Score(right=correct, rows=count)
            points.append(Settling(threshold=step / _STEPS, share=count / len(rows), precision=precision))
    return tuple(points)


def target(points: Sequence[Settling], precision: float) -> Target:
    def widest(measure: Callable[[int, int], float]) -> Settling | None:
        enough = [point for point in points if measure(point.precision.right, point.precision.rows) >= precision]
        return max(enough, key=lambda point: (point.precision.rows, point.precision.right), default=None)

    return Target(precision=precision, reached=widest(lambda right, rows: right / rows), assured=widest(lower_bound))


def _spans(row: LabelledRow, tiers: LocalTiers) -> Iterator[_Span]:
    @cache
    def at(step: int) -> Outcome:
        return tiers.decide(row, step / _STEPS)

    first = 0
    while first <= _STEPS:
        outcome, last = at(first), _STEPS
        passing = _step_of(outcome.decision.confidence)
        if _basis(outcome) != _basis(at(_STEPS)):
            last = _last_with(_basis(outcome), at, first, likely=passing)
        if outcome.decision.confident and passing >= first:
            yield _Span(first, min(last, passing), bool(outcome.right))
        first = last + 1


def _basis(outcome: Outcome) -> object:
    """All of a decision that matters here, bar whether it passed."""
    return outcome.decision.source, outcome.decision.confidence, outcome.right


def _step_of(confidence: float) -> int:
    """The highest step that a confidence passes."""
    step = round(confidence * _STEPS)
    return step if step / _STEPS <= confidence else step - 1


def _last_with(basis: object, at: Callable[[int], Outcome], first: int, likely: int) -> int:
    """Bisect for the last step with this basis. A tier most often holds up to its own confidence."""
    holds, fails = first, _STEPS
    guesses = [likely + 1, likely]
    while fails - holds > 1:
        step = guesses.pop() if guesses else (holds + fails) // 2
        if holds < step < fails:
            holds, fails = (step, fails) if _basis(at(step)) == basis else (holds, step)
    return holds
