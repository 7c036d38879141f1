"""A labelled row beside the decision that it got."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from router.cascade.decision import Decision
from router.evaluation.labelled import Labelled
from router.evaluation.report import Comparison, Score
from router.evaluation.subjects import DESCRIBES, Value


def answer_of(row: Labelled, decision: Decision) -> dict[str, Value]:
    values = {label: getattr(decision, label) for label in row.subject.labels}
    return {label: str(value) if isinstance(value, str) else value for label, value in values.items()}


def verdicts(row: Labelled, answer: Mapping[str, Any]) -> dict[str, bool]:
    """Whether each label is right, among those that the row and the answer both have and that apply."""
    kind = answer.get("kind")
    fair_kind = kind in row.expect.get("kind", ())
    return {
        label: answer[label] in accepted
        for label, accepted in row.expect.items()
        if label in answer and not (fair_kind and DESCRIBES.get(label, kind) != kind)
    }


def main_verdict(row: Labelled, judged: Mapping[str, bool]) -> bool | None:
    """Whether the main answer is right; None if the row labels no part of it."""
    parts = [judged[label] for label in row.subject.main if label in judged]
    return all(parts) if parts else None


@dataclass(frozen=True, slots=True)
class Outcome:
    row: Labelled
    decision: Any
    answer: dict[str, Value]
    verdicts: dict[str, bool]
    right: bool | None

    @classmethod
    def of(cls, row: Labelled, decision: Decision) -> "Outcome":
        answer = answer_of(row, decision)
        judged = verdicts(row, answer)
        return cls(row, decision, answer, judged, main_verdict(row, judged))


def score(judged: Iterable[bool | None]) -> Score:
    """The share that is right. None stands for a row that is not scored."""
    scored = [verdict for verdict in judged if verdict is not None]
    return Score(right=sum(scored), rows=len(scored))


def compare(pairs: Iterable[tuple[bool | None, bool | None]]) -> Comparison:
    """Two deciders, on the rows where both are scored."""
    both = [(ours, theirs) for ours, theirs in pairs if ours is not None and theirs is not None]
    return Comparison(
        ours=score(ours for ours, _ in both),
        theirs=score(theirs for _, theirs in both),
        only_ours=both.count((True, False)),
        only_theirs=both.count((False, True)),
    )
