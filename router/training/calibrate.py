"""Measure the confidences, the rules' precisions and the default gate of a built-in label set.

Real text is not in the repository, so `calibration.json` keeps each rule's counts on it. With those and the
corpus, anyone can work the precisions out again after changing a rule.
"""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from router.cascade.flow import CaseOptions
from router.cascade.gate import THRESHOLDS, Gate
from router.cascade.proposal import Proposable
from router.classifier.calibration import Calibration, Classifier, RealHits, threshold_for
from router.classifier.fit import fit_curve
from router.classifier.model import Model
from router.training.corpus import Recipe, Row
from router.turn.labels import Handling

FEWEST_HITS = 5
"""A pattern that was never tried on real text is unmeasured until it has this many right hits in the corpus."""

# Real text has few hits of most rules, so the corpus's record counts as this many of them.
_CORPUS_WEIGHT = 20
# A narrow rule has few hits in the corpus too, so the record of all the rules counts as this many more.
_POOLED_WEIGHT = 4
# A few hundred hits cannot show more than this.
_HIGHEST = 0.995
# The gate keeps its promise by one standard error. On a few hundred rows, two would let almost no error through.
_STANDARD_ERRORS = 1.0
# Starting work that nobody asked for is the worst error.
_WORK_PRECISION = 0.985
# A fit on a few hundred rows turns on one or two of them, and the rules were written with those in view.
_LOWEST_WORK_GATE = 0.97


class _Count(NamedTuple):
    right: int = 0
    total: int = 0


def calibrate(recipe: Recipe, model: Model, real: Sequence[Row], corpus: Sequence[Row]) -> Calibration:
    """Fit the curves and count the rules' hits on real rows."""
    curves = {name: fit_curve(outcomes) for name, outcomes in recipe.curve_outcomes(model, real).items()}
    patterns, counts = _pattern_hashes(recipe), _count_hits(recipe, model, real)
    real_hits = {
        rule: RealHits(right=counts[rule].right, total=counts[rule].total, pattern=pattern)
        for rule, pattern in patterns.items()
    }
    return with_precisions(Calibration(curves, {}, real_hits), recipe, model, corpus)


def with_precisions(calibration: Calibration, recipe: Recipe, model: Model, corpus: Sequence[Row]) -> Calibration:
    """Work out each decisive rule's precision: its record on real text, drawn toward its record on the corpus."""
    on_corpus, patterns = _count_hits(recipe, model, corpus), _pattern_hashes(recipe)
    pooled = (sum(own.right for own in on_corpus.values()) + 1) / (sum(own.total for own in on_corpus.values()) + 2)
    precision = {}
    for rule, pattern in patterns.items():
        written, hits = on_corpus[rule], calibration.real_hits.get(rule)
        real = _Count(hits["right"], hits["total"]) if hits else _Count()
        share = _precision(real, written, pooled)
        if hits and hits["pattern"] == pattern:
            measured = real.total + written.total > 0
        else:
            # An earlier pattern's record can only lower the figure, or any edit would clear a rule's known faults.
            measured, share = written.right >= FEWEST_HITS, min(share, _precision(_Count(), written, pooled))
        if measured and share >= recipe.lowest_gate:
            precision[rule] = share
    return replace(calibration, precision=precision)


def _precision(real: _Count, corpus: _Count, pooled: float) -> float:
    prior = (corpus.right + pooled * _POOLED_WEIGHT) / (corpus.total + _POOLED_WEIGHT)
    weight = min(_CORPUS_WEIGHT, corpus.total + _POOLED_WEIGHT)
    return round(min((real.right + prior * weight) / (real.total + weight), _HIGHEST), 4)


def fit_thresholds(recipe: Recipe, classifier: Classifier, real: Iterable[Row]) -> dict[str, float]:
    """The lowest gate that keeps the label set's precision on real rows, and for turns the one for starting work."""
    name = recipe.label_set.name
    options = CaseOptions(Gate(**{name: 0}), classifier=classifier)
    passed = [
        (decision, row)
        for row in real
        if (decision := recipe.guess(options, row)).confident and decision.confidence >= recipe.lowest_gate
    ]

    def lowest(decided: Iterable[tuple[Proposable, Row]], precision: float) -> float:
        outcomes = [(decision.confidence, row.accepts(decision)) for decision, row in decided]
        return threshold_for(outcomes, precision, _STANDARD_ERRORS) or 1.0

    work = [(decision, row) for decision, row in passed if getattr(decision, "handling", None) is Handling.WORK]
    if not work:
        return {name: lowest(passed, recipe.label_set.precision)}
    action = max(lowest(work, _WORK_PRECISION), _LOWEST_WORK_GATE)
    rest = [each for each in passed if each[0].confidence >= action or each not in work]
    return {name: min(lowest(rest, recipe.label_set.precision), action), "action": action}


def save_thresholds(thresholds: Mapping[str, float]) -> None:
    THRESHOLDS.write_text(json.dumps({**json.loads(THRESHOLDS.read_bytes()), **thresholds}) + "\n")


def _count_hits(recipe: Recipe, model: Model, rows: Iterable[Row]) -> Mapping[str, _Count]:
    counts: dict[str, _Count] = defaultdict(_Count)
    for rule, right in recipe.rule_hits(model, [row for row in rows if row.has(recipe.label_set.main)]):
        counts[rule] = _Count(counts[rule].right + right, counts[rule].total + 1)
    return counts


def _pattern_hashes(recipe: Recipe) -> dict[str, str]:
    """A hash for each decisive rule. Cues that share a name share a record, so it covers all their patterns."""
    patterns = defaultdict(list)
    for cue in sorted(recipe.cues, key=lambda cue: cue.name):
        if cue.decisive:
            patterns[cue.name].append(cue.pattern)
    return {rule: hashlib.sha256(json.dumps(own).encode()).hexdigest()[:12] for rule, own in patterns.items()}
