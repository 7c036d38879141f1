"""Calibrate on held-out examples, pick the thresholds, and report. Needs the `train` extra."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp

from router.cascade.gate import passes
from router.classifier.calibration import lower_bound, threshold_for
from router.classifier.softmax_solver import Floats
from router.taxonomy.certainty import Certainty
from router.taxonomy.definition import Definition, Options, shown
from router.taxonomy.design import Row
from router.taxonomy.features import passages, spelled_out, wording
from router.taxonomy.report import Confusion, Report, WeakLabel
from router.taxonomy.rules import matches
from router.text.clean import clean

# The shares of traffic that are assumed to be about a label that is not in play, and about something else altogether.
_NEARBY_SHARE, _UNRELATED_SHARE = 0.02, 0.05
# What is believed before any example is seen, and how many examples that belief is worth.
_USUAL, _USUAL_WEIGHT = np.array([1.2, 0.6, 0.5]), 2.0
# An offset above zero makes text that resembles nothing out of scope.
_BOUNDS = [(0.7, 4.0), (0.0, 4.0), (0.3, 20.0)]
_FEW_EXAMPLES, _LOW_RECALL = 3, 0.6
_MOST_LISTED = 20


class _Outcome(NamedTuple):
    row: Row
    answer: int
    confidence: float
    runner_up: float

    @property
    def right(self) -> bool:
        return self.answer == self.row.target


def judge(
    definition: Definition, options: Options, rows: Sequence[Row], held_out: Sequence[tuple[Row, Floats]]
) -> tuple[Certainty, Report]:
    outside = len(definition.labels)
    examples = [row for row in rows if row.origin == "example"]
    slope, outside_slope, offset = _curve(held_out, outside)
    certainty = Certainty(slope, outside_slope, offset, round((len(examples) + 1) / (len(examples) + 2), 4))
    outcomes = [_outcome(row, logits, certainty) for row, logits in held_out if row.origin == "example"]

    threshold = outside_threshold = options.threshold
    if options.threshold is None:
        threshold = _threshold([o for o in outcomes if o.answer != outside], options.precision)
        outside_threshold = _threshold([o for o in outcomes if o.answer == outside], options.precision)
    settled = [
        o
        for o in outcomes
        if (bar := outside_threshold if o.answer == outside else threshold) is not None
        and passes(o.confidence, o.runner_up, bar)
    ]
    warnings = [*_unsettled(options, threshold, len(examples)), *_faults(definition, options, examples)]
    report = Report(
        examples=len(examples),
        held_out=len(outcomes),
        accuracy=_share(sum(o.right for o in outcomes), len(outcomes)),
        wanted_precision=options.precision,
        threshold=threshold,
        settled=_share(len(settled), len(outcomes)),
        precision=_share(sum(o.right for o in settled), len(settled)),
        weak=_weak(definition.labels, examples, outcomes),
        confused=_confused(definition.labels, outcomes),
        warnings=tuple(warnings),
    )
    return replace(certainty, threshold=threshold, outside_threshold=outside_threshold), report


def _curve(held_out: Sequence[tuple[Row, Floats]], outside: int) -> list[float]:
    """The slopes and offset under which the held-out answers are likeliest.

    An example with its own label struck out shows what text looks like when its label is not in play.
    """
    if not held_out:
        return [float(value) for value in _USUAL]
    logits = np.array([own for _, own in held_out], float)
    targets, weights = np.array([row.target for row, _ in held_out]), np.array([row.weight for row, _ in held_out])
    inside, background = targets != outside, np.array([row.origin == "background" for row, _ in held_out])
    weights[background] = _UNRELATED_SHARE * weights[inside].sum() / max(background.sum(), 1)
    struck = logits[inside].copy()
    struck[np.arange(len(struck)), targets[inside]] = -1e3
    logits = np.vstack([logits, struck])
    targets = np.concatenate([targets, np.full(len(struck), outside)])
    weights = np.concatenate([weights, _NEARBY_SHARE * weights[inside]])

    def loss(curve: Any) -> float:
        scaled = curve[0] * logits
        scaled[:, -1] = curve[1] * logits[:, -1] + curve[2]
        surprise = logsumexp(scaled, axis=1) - scaled[np.arange(len(scaled)), targets]
        doubt = (curve - _USUAL) ** 2 @ [1.0, 1.0, 0.1]
        return float((weights @ surprise + _USUAL_WEIGHT * doubt) / (weights.sum() + _USUAL_WEIGHT))

    return [round(float(value), 3) for value in minimize(loss, _USUAL, bounds=_BOUNDS, tol=1e-6).x]


def _outcome(row: Row, logits: Floats, certainty: Certainty) -> _Outcome:
    own = logits.tolist()
    return _Outcome(row, *certainty.answer(own, certainty.chances(own)))


def _threshold(outcomes: Sequence[_Outcome], precision: float) -> float | None:
    clear = [o for o in outcomes if passes(o.confidence, o.runner_up, 0)]
    return threshold_for([(o.confidence, o.right) for o in clear], precision, weights=[o.row.stands_for for o in clear])


def _share(part: int, whole: int) -> float | None:
    return round(part / whole, 4) if whole else None


def _weak(labels: Sequence[str], examples: Sequence[Row], outcomes: Sequence[_Outcome]) -> tuple[WeakLabel, ...]:
    given, tried = Counter(row.target for row in examples), Counter(o.row.target for o in outcomes)
    found = Counter(o.row.target for o in outcomes if o.right)
    weak = [
        WeakLabel(label=label, examples=given[n], recall=_share(found[n], tried[n]))
        for n, label in enumerate(labels)
        if given[n] and (given[n] < _FEW_EXAMPLES or found[n] < _LOW_RECALL * tried[n])
    ]
    return tuple(sorted(weak, key=lambda label: label.recall or 0))


def _confused(labels: Sequence[str], outcomes: Sequence[_Outcome]) -> tuple[Confusion, ...]:
    mistakes: dict[tuple[int, int], list[_Outcome]] = defaultdict(list)
    for outcome in outcomes:
        one, other = sorted((outcome.answer, outcome.row.target))
        if one < other < len(labels):
            mistakes[one, other].append(outcome)
    return tuple(
        Confusion(
            labels=(labels[one], labels[other]),
            count=len(own),
            example=max(own, key=lambda o: o.confidence).row.text[:200],
        )
        for (one, other), own in sorted(mistakes.items(), key=lambda pair: -len(pair[1]))
        if len(own) > 1
    )


def _unsettled(options: Options, threshold: float | None, examples: int) -> Iterator[str]:
    if threshold is None and examples:
        needed = next(n for n in count(1) if lower_bound(n, n) >= options.precision or n >= 100_000)
        yield (
            f"No threshold can be shown to give {options.precision * 100:g}% precision, which takes at least {needed} "
            "held-out examples that are answered rightly. The classifier's answers will all be unsure. "
            "Add examples, want a lower precision, or set a threshold yourself."
        )


def _faults(definition: Definition, options: Options, examples: Sequence[Row]) -> list[str]:
    """What the caller probably did not mean."""
    names = [*map(shown, definition.labels), "out of scope"]
    faults, owners = [], defaultdict(list)
    for row in examples:
        owners[wording(row.read)].append(row)
    for first, *others in owners.values():
        if others:
            faults.append(
                f"{shown(first.text)} is an example of both {names[first.target]} and {names[others[0].target]}."
            )
    spellings: dict[str, str] = {}
    for name in definition.labels:
        if (earlier := spellings.setdefault(spelled_out(name).casefold(), name)) != name:
            faults.append(f"{shown(earlier)} and {shown(name)} are two labels, though they are spelled alike.")
    overrides = definition.overrides()
    strays: dict[tuple[str, str | None], str] = {}
    for text, label, *_ in definition.examples:
        message = clean(text, options.prefixes)
        if not passages(message):
            faults.append(f"{shown(text)} holds no words once it is cleaned, so it teaches nothing.")
        if label not in (matched := matches(overrides, message)):
            strays |= {(other, label): text for other in matched}
    for (other, label), text in strays.items():
        owner = shown(label) if label else "out of scope"
        faults.append(f"A pattern of {shown(other)} matches {shown(text)}, an example of {owner}.")
    if len(faults) > _MOST_LISTED:
        faults[_MOST_LISTED:] = [f"There are {len(faults) - _MOST_LISTED} more such faults."]
    taught = {row.target for row in examples}
    if untaught := [names[n] for n in range(len(definition.labels)) if n not in taught]:
        listed = ", ".join(untaught[:_MOST_LISTED]) + (" and others" if len(untaught) > _MOST_LISTED else "")
        faults.append(f"With no examples, only a pattern or the LLM can settle {listed}.")
    return faults
