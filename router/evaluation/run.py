"""Decide every labelled row, and gather the figures."""

from collections.abc import Callable, Sequence
from contextlib import aclosing
from dataclasses import dataclass, field, replace

from router.api import Router, engine_of
from router.errors import FixtureMiss, InputError
from router.evaluation import figures, sweep
from router.evaluation.baseline import baseline as compare_baseline
from router.evaluation.deciders import Decider, deciders_for
from router.evaluation.escalation import escalation, was_escalated
from router.evaluation.labelled import REFUSED, Labelled, read_labelled
from router.evaluation.outcome import Outcome, score
from router.evaluation.reliability import calibration
from router.evaluation.report import Problem, Report, SetReport
from router.evaluation.rules import rule_scores
from router.evaluation.subjects import Subject
from router.files.rows import field_name
from router.files.text import FilePath, name_of
from router.taxonomy.taxonomy import Taxonomy
from router.text.content import encodable

_ROW_TEXT = ("text", "history", "page")
_PROBLEMS_QUOTED = 3


@dataclass
class _Decided:
    """One subject's rows, in order: as the router decided them, and as its local tiers did alone."""

    decider: Decider
    final: list[Outcome] = field(default_factory=list)
    local: list[Outcome] = field(default_factory=list)


async def evaluate(
    router: Router,
    *files: FilePath,
    taxonomy: Taxonomy | None = None,
    precision: float | None = None,
    baseline: str | None = None,
    by: str | None = None,
    misses: bool = True,
    escalate: str | None = None,
    on_progress: Callable[[int, int], object] | None = None,
) -> Report:
    """Score a router on the labelled rows of JSONL or CSV files.

    `precision` is the one to find a threshold for. `baseline` names the field with an old detector's
    answer, and `by` a field to group the rows by. Without `misses`, no text of a row is in the report
    or in an error. `escalate` holds for the rows that have none of their own.
    `on_progress` gets the number of rows decided, and their total.
    """
    if precision is not None and (isinstance(precision, bool) or not 0 < precision <= 1):
        raise InputError(f"precision must be above 0 and at most 1, such as 0.97, not {precision!r}")
    if by and not misses and field_name(by) in _ROW_TEXT:
        raise InputError(f"grouping by {by} would show the rows' text, which is to be kept out")
    # A bad value is one error, not one for each row.
    engine_of(router).prepare("triage", "", {"escalate": escalate})
    deciders = deciders_for(router, taxonomy)
    subjects = [decider.subject for decider in deciders]
    read = [entry for file in files for entry in read_labelled(file, subjects, quote=misses)]
    rows = [replace(row, call={"escalate": escalate, **row.call}) for row in read if isinstance(row, Labelled)]
    problems = [entry for entry in read if isinstance(entry, Problem)]
    # Checked before any token is spent.
    for name in filter(None, (baseline, by)):
        if rows and all(row.field(name) is None for row in rows):
            raise InputError(f"no row has a field named {name!r}")

    parts = {decider.subject: _Decided(decider) for decider in deciders}
    problems += await _decide(router, rows, parts, misses, on_progress)
    names = [encodable(name_of(file)) for file in files]
    problems = sorted(set(problems), key=lambda problem: (names.index(problem.file), problem.line, problem.reason))
    sets = {
        subject.name: _set_report(part, router.llm is not None, precision, baseline, by, misses)
        for subject, part in parts.items()
        if part.final
    }
    if not sets:
        first = (f"\n{each.file}, line {each.line}: {each.reason}" for each in problems[:_PROBLEMS_QUOTED])
        raise InputError(f"no row to score in {', '.join(names) or 'no file'}{''.join(first)}")
    answered = [part.llm.main.ours for part in sets.values() if part.llm]
    total = sum(each.rows for each in answered)
    return Report(
        files=tuple(names),
        llm=router.llm.model if router.llm else None,
        reliability=sum(each.right for each in answered) / total if total else None,
        by=by,
        sets=sets,
        bad_rows=tuple(problems),
    )


async def _decide(
    router: Router,
    rows: Sequence[Labelled],
    parts: dict[Subject, _Decided],
    quote: bool,
    on_progress: Callable[[int, int], object] | None,
) -> list[Problem]:
    """Fill `parts`, and give the rows that the router refused."""
    refused = []
    calls = ((row.subject.method, {**row.call, **parts[row.subject].decider.arguments}) for row in rows)
    async with aclosing(engine_of(router).each(calls)) as decisions:
        for done, row in enumerate(rows, 1):
            try:
                decision = await anext(decisions)
            except FixtureMiss:
                if quote:
                    raise
                raise FixtureMiss(f"{row.file}, line {row.line}: no fixture; `router record` records it") from None
            if isinstance(decision, InputError):
                reason = encodable(str(decision)) if quote else REFUSED
                refused.append(Problem(file=row.file, line=row.line, reason=reason))
            else:
                part, outcome = parts[row.subject], Outcome.of(row, decision)
                part.final.append(outcome)
                part.local.append(part.decider.decide(row) if was_escalated(decision) else outcome)
            if on_progress:
                on_progress(done, len(rows))
    return refused


def _set_report(
    part: _Decided, has_llm: bool, precision: float | None, baseline: str | None, by: str | None, misses: bool
) -> SetReport:
    decider, final, local = part.decider, part.final, part.local
    scored = [outcome for outcome in local if outcome.right is not None]
    curve = sweep.curve([outcome.row for outcome in scored], decider.decide)
    return SetReport(
        rows=len(final),
        main=decider.subject.main,
        accuracy=score(outcome.right for outcome in final),
        all_labels=figures.all_labels(final),
        labels=figures.label_scores(final, local),
        sources=figures.by_source(final),
        settled=figures.settling(local, decider.threshold),
        curve=curve,
        target=sweep.target(curve, precision or decider.subject.promise),
        calibration=calibration([(outcome.decision.confidence, bool(outcome.right)) for outcome in scored]),
        offered=figures.offered(final),
        rules=rule_scores(local, decider.rules),
        llm=escalation(final, local) if has_llm else None,
        baseline=compare_baseline(final, baseline) if baseline else None,
        groups=figures.groups(final, local, by) if by else None,
        misses=figures.misses(final) if misses else None,
    )
