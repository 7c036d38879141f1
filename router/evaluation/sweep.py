"""What the local tiers would settle at every threshold.

Sorting the rows by confidence would not do. Some decisions stay unsure at any threshold, and a rule gives
way to the classifier once the threshold passes its precision, which changes the confidence and maybe the
answer. So each row is decided again, at as many thresholds as it takes to find where it changes.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from router.cascade.decision import Source
from router.classifier.calibration import lower_bound
from router.evaluation.labelled import Labelled
from router.evaluation.outcome import Outcome
from router.evaluation.report import Score, Settling, Target

Decide = Callable[[Labelled, float], Outcome]
"""The local outcome of a row at a threshold."""

# Thresholds have four decimals, as confidences do, so one that is printed can be typed back in.
_STEPS = 10_000


class _Span(NamedTuple):
    """The steps, both included, at which a row is settled with one answer."""

    first: int
    last: int
    right: bool


def curve(rows: Sequence[Labelled], decide: Decide) -> tuple[Settling, ...]:
    """A point for each distinct set of settled rows, at the highest threshold that gives it, strictest first."""
    settled: Counter[int] = Counter()
    right: Counter[int] = Counter()
    for row in rows:
        for span in _spans(row, decide):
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


def _spans(row: Labelled, decide: Decide) -> Iterator[_Span]:
    def at(step: int) -> Outcome:
        return decide(row, step / _STEPS)

    first = 0
    while first <= _STEPS:
        outcome, last = at(first), _STEPS
        passing = _step_of(outcome.decision.confidence)
        if outcome.decision.source is Source.RULES and _basis(outcome) != _basis(at(_STEPS)):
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
    """Bisect for the last step with this basis. A rule most often holds up to its own confidence."""
    holds, fails = first, _STEPS
    guesses = [likely + 1, likely]
    while fails - holds > 1:
        step = guesses.pop() if guesses else (holds + fails) // 2
        if holds < step < fails:
            holds, fails = (step, fails) if _basis(at(step)) == basis else (holds, step)
    return holds
