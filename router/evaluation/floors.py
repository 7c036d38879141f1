"""The least accuracy that a run may have."""

from collections.abc import Iterable

from router.errors import InputError
from router.evaluation.report import Report

Floors = dict[str | None, float]
"""A floor for each named label, and under None the floor for all the others."""


def parse_floors(given: Iterable[str]) -> Floors:
    """From texts such as `0.9` and `intent=0.75`."""
    floors: Floors = {}
    for text in given:
        label, _, number = text.rpartition("=")
        try:
            floor = float(number)
        except ValueError:
            floor = -1
        if not 0 <= floor <= 1:
            raise InputError(f"--min-accuracy takes a number from 0 to 1, as in 0.9 or intent=0.75, not {text!r}")
        floors[label.strip() or None] = floor
    return floors


def shortfalls(report: Report, floors: Floors) -> list[str]:
    """A sentence for each label under its floor. A floor that checks nothing is an error, not a pass."""
    scores = {label: found.accuracy for part in report.sets.values() for label, found in part.labels.items()}
    for label in floors:
        if not scores or (label is not None and label not in scores):
            scored = ", ".join(scores) or "no label"
            raise InputError(f"--min-accuracy has no {label or 'label'} to check; these rows score {scored}")
    return [
        f"{label} is right in {score.right:,} of {score.rows:,} rows ({score.share:.2%}), under the floor of {floor:g}"
        for label, score in scores.items()
        if (score.share or 0) < (floor := floors.get(label, floors.get(None, 0)))
    ]
