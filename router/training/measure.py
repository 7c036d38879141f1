"""Fit a calibration and a threshold from how a subject does on labelled rows."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from router.cascade.gate import THRESHOLDS
from router.classifier.calibration import Calibration, threshold_for
from router.classifier.fit import fit_curve

Outcomes = Sequence[tuple[float, bool]]

# Real text has few hits of most rules, so the corpus's record counts as this many of them.
_CORPUS_WEIGHT = 20
# A narrow rule has few hits in the corpus too, so the record of all the rules counts as this many more.
_POOLED_WEIGHT = 4
# A few hundred hits cannot show more than this.
_HIGHEST = 0.995
# The gate keeps its promise by one standard error. On a few hundred rows, two would let almost no error through.
_STANDARD_ERRORS = 1.0


def curves(outcomes: Mapping[str, Outcomes]) -> dict[str, Sequence[float]]:
    return {field: fit_curve(rows) for field, rows in outcomes.items()}


def precisions(real: Iterable[tuple[str, bool]], corpus: Iterable[tuple[str, bool]]) -> dict[str, float]:
    """Each rule's share of right hits on real text, drawn toward its share on the corpus."""
    on_real, on_corpus = _grouped(real), _grouped(corpus)
    pooled = (sum(map(sum, on_corpus.values())) + 1) / (sum(map(len, on_corpus.values())) + 2)
    measured = {}
    for rule in sorted({*on_real, *on_corpus}):
        prior = (sum(on_corpus[rule]) + pooled * _POOLED_WEIGHT) / (len(on_corpus[rule]) + _POOLED_WEIGHT)
        weight = min(_CORPUS_WEIGHT, len(on_corpus[rule]) + _POOLED_WEIGHT)
        share = (sum(on_real[rule]) + prior * weight) / (len(on_real[rule]) + weight)
        measured[rule] = round(min(share, _HIGHEST), 4)
    return measured


def _grouped(hits: Iterable[tuple[str, bool]]) -> defaultdict[str, list[bool]]:
    groups = defaultdict(list)
    for rule, right in hits:
        groups[rule].append(right)
    return groups


def save(folder: Path, calibration: Calibration) -> None:
    (folder / "calibration.json").write_text(json.dumps(vars(calibration), indent=1) + "\n")


def save_threshold(name: str, outcomes: Outcomes, promise: float) -> float:
    """Store the lowest threshold whose precision has a lower confidence bound of `promise`."""
    threshold = threshold_for(outcomes, promise, _STANDARD_ERRORS) or 1.0
    THRESHOLDS.write_text(json.dumps({**json.loads(THRESHOLDS.read_bytes()), name: threshold}) + "\n")
    return threshold
