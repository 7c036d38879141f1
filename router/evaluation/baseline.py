"""The router beside an old detector, whose answers the rows carry."""

from collections.abc import Mapping, Sequence
from typing import Any

from router.evaluation.cells import UnknownValue, as_object, one_value
from router.evaluation.outcome import Outcome, compare, verdicts
from router.evaluation.report import Baseline

_UNKNOWN = object()


def baseline(outcomes: Sequence[Outcome], field: str) -> Baseline:
    """The field holds the kind, shape or label alone, or an object of any labels."""
    answers = [_answer(outcome, field) for outcome in outcomes]
    pairs = [(ours.verdicts, verdicts(ours.row, theirs)) for ours, theirs in zip(outcomes, answers, strict=True)]
    labels = {
        label: compare((ours.get(label), theirs.get(label)) for ours, theirs in pairs)
        for label in outcomes[0].row.subject.labels
    }
    return Baseline(
        field=field,
        labels={label: comparison for label, comparison in labels.items() if comparison.ours.rows},
        unanswered=answers.count({}),
        unknown=sum(_UNKNOWN in answer.values() for answer in answers),
    )


def _answer(outcome: Outcome, field: str) -> dict[str, Any]:
    subject, given = outcome.row.subject, as_object(outcome.row.field(field))
    if given is None:
        return {}
    cells = given if isinstance(given, Mapping) else {subject.main[0]: given}
    answer: dict[str, Any] = {}
    for label in subject.labels.keys() & cells.keys():
        try:
            answer[label] = one_value(cells[label], subject.labels[label])
        except UnknownValue:
            answer[label] = _UNKNOWN
    return answer
