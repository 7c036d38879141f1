"""Whether a confidence means what it says."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean

from router.evaluation.report import Bin, Calibration, Score

_BINS = 10


def calibration(outcomes: Sequence[tuple[float, bool]]) -> Calibration:
    """Ten bins of equal width, and the expected calibration error: their gaps, weighted by their rows."""
    binned = defaultdict(list)
    for confidence, right in outcomes:
        binned[min(int(confidence * _BINS), _BINS - 1)].append((confidence, right))
    bins = tuple(
        Bin(
            low=index / _BINS,
            high=(index + 1) / _BINS,
            confidence=fmean(confidence for confidence, _ in rows),
            accuracy=Score(right=sum(right for _, right in rows), rows=len(rows)),
        )
        for index, rows in sorted(binned.items())
    )
    gaps = sum(abs(each.confidence * each.accuracy.rows - each.accuracy.right) for each in bins)
    return Calibration(error=gaps / len(outcomes) if outcomes else None, bins=bins)
