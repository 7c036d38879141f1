"""Accuracy, confusions, groups and misses: the figures that need only the outcomes."""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence

from router.evaluation.outcome import Outcome, main_verdict, score, verdicts
from router.evaluation.reliability import calibration
from router.evaluation.report import Group, LabelScore, Miss, Score, Settling, Wrong
from router.evaluation.subjects import Values, spelt
from router.text.content import as_text, encodable

_LONGEST_TEXT = 500
_LONGEST_NAME = 80


def all_labels(outcomes: Sequence[Outcome]) -> Score:
    return score(all(outcome.verdicts.values()) for outcome in outcomes if outcome.verdicts)


def label_scores(final: Sequence[Outcome], local: Sequence[Outcome]) -> dict[str, LabelScore]:
    scores = {}
    for label, values in final[0].row.subject.labels.items():
        if scored := [outcome for outcome in final if label in outcome.verdicts]:
            stated = [(each.decision.scores.get(label), each.verdicts.get(label)) for each in local]
            scores[label] = LabelScore(
                accuracy=score(outcome.verdicts[label] for outcome in scored),
                calibration_error=calibration([pair for pair in stated if None not in pair]).error,  # type: ignore[misc]
                confusion=None if values is None else _confusion(scored, label, values),
            )
    return scores


def _confusion(outcomes: Sequence[Outcome], label: str, values: Values) -> dict[str, dict[str, int]]:
    """Any acceptable answer lands on the diagonal; a wrong one counts against the best expected value."""
    cells = Counter(
        (each.answer[label] if each.verdicts[label] else each.row.expect[label][0], each.answer[label])
        for each in outcomes
    )
    table = {
        spelt(expected): {spelt(got): cells[expected, got] for got in values if cells[expected, got]}
        for expected in values
    }
    return {expected: row for expected, row in table.items() if row}


def by_source(outcomes: Sequence[Outcome]) -> dict[str, Score]:
    grouped = defaultdict(list)
    for outcome in outcomes:
        if outcome.right is not None:
            grouped[str(outcome.decision.source)].append(outcome.right)
    return {source: score(grouped[source]) for source in sorted(grouped)}


def settling(local: Sequence[Outcome], threshold: float | None) -> Settling:
    scored = [outcome for outcome in local if outcome.right is not None]
    precision = score(outcome.right for outcome in scored if outcome.decision.confident)
    return Settling(threshold=threshold, share=precision.rows / (len(scored) or 1), precision=precision)


def offered(outcomes: Sequence[Outcome]) -> Score:
    """How often a person who was asked could pick a right reading."""
    return score(
        any(main_verdict(each.row, verdicts(each.row, reading)) for reading in each.decision.proposal().readings)
        for each in outcomes
        if each.right is not None
    )


def groups(final: Sequence[Outcome], local: Sequence[Outcome], field: str) -> tuple[Group, ...]:
    grouped = defaultdict(list)
    for after, before in zip(final, local, strict=True):
        grouped[_name(after.row.field(field)) or "(none)"].append((after, before))
    found = []
    for value, pairs in sorted(grouped.items()):
        settled = score(before.right for _, before in pairs if before.decision.confident)
        found.append(
            Group(
                value=value[:_LONGEST_NAME],
                rows=len(pairs),
                accuracy=score(after.right for after, _ in pairs),
                all_labels=all_labels([after for after, _ in pairs]),
                settled=settled.rows,
                settled_wrong=settled.rows - settled.right,
            )
        )
    return tuple(found)


def misses(outcomes: Sequence[Outcome]) -> tuple[Miss, ...]:
    """Every row with a wrong label. The costliest lead: a wrong main answer, then a sure one."""
    missed = [outcome for outcome in outcomes if not all(outcome.verdicts.values())]
    missed.sort(key=lambda each: (each.right is not False, not each.decision.confident, -each.decision.confidence))
    return tuple(map(_miss, missed))


def _miss(outcome: Outcome) -> Miss:
    row, decision, text = outcome.row, outcome.decision, as_text(outcome.row.call["text"])
    return Miss(
        file=row.file,
        line=row.line,
        id=_name(row.field("id"))[:_LONGEST_NAME] or None,
        text=text if len(text) <= _LONGEST_TEXT else text[: _LONGEST_TEXT - 1] + "…",
        wrong={
            label: Wrong(expected=row.expect[label], got=outcome.answer[label])
            for label, right in outcome.verdicts.items()
            if not right
        },
        confidence=decision.confidence,
        confident=decision.confident,
        source=str(decision.source),
    )


def _name(cell: object) -> str:
    if cell is None:
        return ""
    return encodable(cell.strip() if isinstance(cell, str) else json.dumps(cell, ensure_ascii=False))
