"""Decide every labelled row, and gather the figures."""

from collections.abc import Callable, Sequence
from contextlib import aclosing
from dataclasses import replace

from router.api import Router, engine_of
from router.engine import Engine
from router.errors import FixtureMiss, InputError
from router.evaluation import metrics, thresholds
from router.evaluation.metrics import Outcome
from router.evaluation.report import Problem, Report, SetReport
from router.evaluation.rows import REFUSED, LabelledRow, read_labelled
from router.evaluation.thresholds import LocalTiers
from router.files.rows import field_name
from router.files.text import FilePath, name_of
from router.taxonomy.taxonomy import Taxonomy
from router.text.content import encodable
from router.turn.labels import Handling, Kind

_ROW_TEXT = ("text", "history", "messages", "page", "previous")
_PROBLEMS_QUOTED = 3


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
    """Score a router on labelled rows.

    Args:
        router: The router to measure, with its own rules, gate and LLM.
        *files: JSONL or CSV files of labelled rows.
        taxonomy: Score this taxonomy's labels in place of the built-in ones.
        precision: The precision to find a threshold for. By default, the one that the gate was fitted for.
        baseline: The field that holds an old detector's answer, to compare with.
        by: A field to group the rows by.
        misses: List the rows with a wrong label. If false, no text of a row is in the report or in an error.
        escalate: When to ask the LLM, for the rows that do not say.
        on_progress: Called with the number of rows decided, and their total.

    Raises:
        InputError: An argument or a file cannot be used, or no row can be scored.
    """
    if precision is not None and (isinstance(precision, bool) or not 0 < precision <= 1):
        raise InputError(f"precision must be above 0 and at most 1, such as 0.97, not {precision!r}")
    if by and not misses and field_name(by) in _ROW_TEXT:
        raise InputError(f"grouping by {by} would show the rows' text, which is to be kept out")
    engine = engine_of(router)
    # A bad value is one error, not one for each row.
    engine.prepare("triage", "", {"escalate": escalate})
    tiers = _local_tiers(engine, taxonomy)
    read = [entry for file in files for entry in read_labelled(file, [each.label_set for each in tiers], quote=misses)]
    rows = [replace(row, call={"escalate": escalate, **row.call}) for row in read if isinstance(row, LabelledRow)]
    # Checked before any token is spent.
    for name in filter(None, (baseline, by)):
        if rows and all(row.field(name) is None for row in rows):
            raise InputError(f"no row has a field named {name!r}")

    decided = await _decide(engine, rows, taxonomy, misses, on_progress)
    sets = {}
    for each in tiers:
        if final := [one for one in decided if isinstance(one, Outcome) and one.row.label_set is each.label_set]:
            sets[each.label_set.name] = _set_report(
                each, final, engine.llm is not None, precision, baseline, by, misses
            )
    names = [encodable(name_of(file)) for file in files]
    problems = sorted(
        {entry for entry in (*read, *decided) if isinstance(entry, Problem)},
        key=lambda problem: (names.index(problem.file), problem.line, problem.reason),
    )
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


def _local_tiers(engine: Engine, taxonomy: Taxonomy | None) -> list[LocalTiers]:
    if taxonomy is None:
        return [LocalTiers.built_in(engine, label_set) for label_set in engine.label_sets.values()]
    if not isinstance(taxonomy, Taxonomy):
        raise InputError(f"taxonomy must be a Taxonomy, not {type(taxonomy).__name__}; Taxonomy.load reads a file")
    return [LocalTiers.of_taxonomy(engine, taxonomy)]


async def _decide(
    engine: Engine,
    rows: Sequence[LabelledRow],
    taxonomy: Taxonomy | None,
    quote: bool,
    on_progress: Callable[[int, int], object] | None,
) -> list[Outcome | Problem]:
    """Each row's outcome from the whole cascade, or why the router refused it."""
    decided: list[Outcome | Problem] = []
    further = {} if taxonomy is None else {"taxonomy": taxonomy}
    async with aclosing(engine.each((row.label_set.call, {**row.call, **further}) for row in rows)) as decisions:
        for row in rows:
            try:
                decision = await anext(decisions)
            except FixtureMiss:
                if quote:
                    raise
                raise FixtureMiss(f"{row.file}, line {row.line}: no fixture; `router record` records it") from None
            if isinstance(decision, InputError):
                reason = encodable(str(decision)) if quote else REFUSED
                decided.append(Problem(file=row.file, line=row.line, reason=reason))
            else:
                decided.append(Outcome(row, decision))
            if on_progress:
                on_progress(len(decided), len(rows))
    return decided


def _set_report(
    tiers: LocalTiers,
    final: Sequence[Outcome],
    has_llm: bool,
    precision: float | None,
    baseline: str | None,
    by: str | None,
    misses: bool,
) -> SetReport:
    local = [tiers.decide(outcome.row) if outcome.escalated else outcome for outcome in final]
    scored = [outcome for outcome in local if outcome.right is not None]
    curve = thresholds.curve([outcome.row for outcome in scored], tiers)
    return SetReport(
        rows=len(final),
        main=tiers.label_set.main,
        accuracy=metrics.score(outcome.right for outcome in final),
        all_labels=metrics.all_labels(final),
        labels=metrics.label_scores(final, local),
        sources=metrics.by_source(final),
        settled=metrics.settling(local, tiers.threshold),
        curve=curve,
        target=thresholds.target(curve, precision or tiers.label_set.precision),
        calibration=metrics.calibration([(outcome.decision.confidence, bool(outcome.right)) for outcome in scored]),
        offered=metrics.offered(final),
        rules=metrics.rule_scores(local, tiers.rules),
        llm=metrics.escalation(final, local) if has_llm else None,
        baseline=metrics.baseline(final, baseline) if baseline else None,
        groups=metrics.groups(final, local, by) if by else None,
        misses=metrics.misses(final) if misses else None,
        action_threshold=tiers.action_threshold,
        unwanted_work=metrics.mishandled(final, Handling.WORK, Kind.ACTION),
        canned_replies=metrics.mishandled(final, Handling.REPLY, Kind.GREETING, Kind.STATUS),
    )
