"""Turn decided rows into the figures of a report.

`final` outcomes are the whole cascade's, and `local` ones are those of the local tiers alone, for the same rows.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean
from typing import Literal

from router.cascade.decision import Source
from router.cascade.label_set import Value
from router.cascade.proposal import Proposable
from router.cascade.rules import Cue, Rule
from router.evaluation.report import (
    Baseline,
    Bin,
    Calibration,
    Comparison,
    Escalation,
    Group,
    LabelScore,
    Miss,
    Rate,
    RuleScore,
    Score,
    Settling,
    Wrong,
    spelt,
)
from router.evaluation.rows import INVALID, LabelledRow, scored_labels
from router.files.rows import field_name
from router.text.content import as_text, encodable
from router.turn.decision import Turn
from router.turn.labels import Handling, Kind

_BINS = 10
_LONGEST_TEXT = 500
_LONGEST_NAME = 80


class Outcome:
    """A labelled row and the decision that it got.

    Attributes:
        answer: The decision's value of each label.
        verdicts: Whether each label that is scored is right.
        right: Whether the main answer is right; None if the row labels no part of it.
    """

    def __init__(self, row: LabelledRow, decision: Proposable) -> None:
        self.row, self.decision = row, decision
        self.answer: dict[str, Value] = {label: getattr(decision, label) for label in scored_labels(row.label_set)}
        self.verdicts = row.verdicts(self.answer)
        self.right = row.main_verdict(self.answer)

    @property
    def escalated(self) -> bool:
        decision = self.decision
        return bool(decision.source is Source.LLM or decision.degraded or decision.usage or decision.cached)


def score(judged: Iterable[bool | None]) -> Score:
    """The share that is right. None stands for a row that is not scored."""
    scored = [verdict for verdict in judged if verdict is not None]
    return Score(right=sum(scored), rows=len(scored))


def all_labels(outcomes: Sequence[Outcome]) -> Score:
    return score(all(outcome.verdicts.values()) for outcome in outcomes if outcome.verdicts)


def label_scores(final: Sequence[Outcome], local: Sequence[Outcome]) -> dict[str, LabelScore]:
    label_set, scores = final[0].row.label_set, {}
    for label in scored_labels(label_set):
        if scored := [each for each in final if label in each.verdicts]:
            stated = [
                (each.decision.scores[label], each.verdicts[label])
                for each in local
                if label in each.decision.scores and label in each.verdicts
            ]
            scores[label] = LabelScore(
                accuracy=score(each.verdicts[label] for each in scored),
                calibration_error=calibration(stated).error,
                confusion=_confusion(scored, label, label_set.labels[label]) if label in label_set.labels else None,
            )
    return scores


def _confusion(outcomes: Sequence[Outcome], label: str, values: Sequence[Value]) -> dict[str, dict[str, int]]:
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


def mishandled(outcomes: Sequence[Outcome], handling: Handling, *deserving: Kind) -> Rate | None:
    """How many turns get this handling, of those that cannot be of a kind that deserves it."""
    turns = [(each.decision, each.row.expect.get("kind")) for each in outcomes if isinstance(each.decision, Turn)]
    wrong = [turn.handling is handling for turn, kinds in turns if kinds and set(deserving).isdisjoint(kinds)]
    return Rate(errors=sum(wrong), rows=len(wrong)) if turns else None


def offered(outcomes: Sequence[Outcome]) -> Score:
    """How often a person who was asked could pick a right reading."""
    return score(
        any(each.row.main_verdict(reading) for reading in each.decision.proposal().readings)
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


def rule_scores(outcomes: Sequence[Outcome], rules: Iterable[Rule]) -> tuple[RuleScore, ...]:
    """A rule counts once a row, most hits first. Of two rules with one name, the later is meant."""
    by_name = {rule.name: rule for rule in rules}
    hits = defaultdict(list)
    for outcome in outcomes:
        for name in {evidence.rule for evidence in outcome.decision.evidence}:
            hits[name].append(outcome)
    scores = (_rule_score(by_name.get(name, Rule(name, "")), own) for name, own in hits.items())
    return tuple(sorted(scores, key=lambda each: (-each.hits, each.rule)))


def _rule_score(rule: Rule, hits: Sequence[Outcome]) -> RuleScore:
    label_set = hits[0].row.label_set
    labels = {label: value for label, value in rule.labels.items() if label in label_set.labels and value is not None}
    excluded = rule.excludes if isinstance(rule, Cue) else None
    claims = [f"{label}={spelt(value)}" for label, value in labels.items()] + [f"not {excluded}"] * bool(excluded)
    # Evidence for a number is named after it, as "time-horizon" is, and stands for whatever was read.
    numbers = [] if claims else [number for number in label_set.numbers if number.startswith(field_name(rule.name))]

    def agrees(hit: Outcome) -> bool | None:
        judged = [*hit.row.verdicts(labels).values(), *(hit.verdicts[each] for each in numbers if each in hit.verdicts)]
        if excluded and label_set.main[0] in hit.row.expect:
            judged.append(excluded not in hit.row.expect[label_set.main[0]])
        return all(judged) if judged else None

    stands_for = ", ".join(claims + numbers)
    return RuleScore(rule=rule.name, stands_for=stands_for, hits=len(hits), precision=score(map(agrees, hits)))


def baseline(outcomes: Sequence[Outcome], field: str) -> Baseline:
    """Compare the router with an old detector, whose answers are in this field of the rows."""
    answers = [outcome.row.answer_in(field) for outcome in outcomes]
    pairs = [(ours.verdicts, ours.row.verdicts(theirs)) for ours, theirs in zip(outcomes, answers, strict=True)]
    return Baseline(
        field=field,
        labels=_compare_labels(scored_labels(outcomes[0].row.label_set), pairs),
        unanswered=answers.count({}),
        unknown=sum(INVALID in answer.values() for answer in answers),
    )


def escalation(final: Sequence[Outcome], local: Sequence[Outcome]) -> Escalation:
    """Compare the LLM's answers with the local guesses that they replaced."""
    escalated = [(after, before) for after, before in zip(final, local, strict=True) if after.escalated]
    decisions = [after.decision for after, _ in escalated]
    spent = [decision.usage for decision in decisions if decision.usage]
    answered = [(after, before) for after, before in escalated if not after.decision.degraded]
    # Where the caller pinned the main answer, the LLM gave only the other labels and has no credit for it.
    main = _compare((after.right, before.right) for after, before in answered if after.decision.source is Source.LLM)
    verdicts = [(after.verdicts, before.verdicts) for after, before in answered]
    return Escalation(
        rows=len(escalated),
        cached=sum(decision.cached for decision in decisions),
        degraded=Counter(str(decision.degraded.cause) for decision in decisions if decision.degraded),
        requests=sum(usage.requests for usage in spent),
        input_tokens=sum(usage.input_tokens for usage in spent),
        output_tokens=sum(usage.output_tokens for usage in spent),
        main=main,
        labels=_compare_labels(final[0].row.label_set.labels, verdicts),
        verdict=_verdict(main),
    )


def _verdict(main: Comparison) -> Literal["better", "same", "worse", "unmeasured"]:
    if not main.ours.rows:
        return "unmeasured"
    if main.only_ours == main.only_theirs:
        return "same"
    return "better" if main.only_ours > main.only_theirs else "worse"


def _compare(pairs: Iterable[tuple[bool | None, bool | None]]) -> Comparison:
    """Two deciders, on the rows where both are scored."""
    both = [(ours, theirs) for ours, theirs in pairs if ours is not None and theirs is not None]
    return Comparison(
        ours=score(ours for ours, _ in both),
        theirs=score(theirs for _, theirs in both),
        only_ours=both.count((True, False)),
        only_theirs=both.count((False, True)),
    )


def _compare_labels(
    labels: Iterable[str], pairs: Sequence[tuple[Mapping[str, bool], Mapping[str, bool]]]
) -> dict[str, Comparison]:
    compared = {label: _compare((ours.get(label), theirs.get(label)) for ours, theirs in pairs) for label in labels}
    return {label: comparison for label, comparison in compared.items() if comparison.ours.rows}
