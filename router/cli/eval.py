"""`router eval`: score the router on labelled rows."""

from pathlib import Path
from typing import Annotated

import typer

from router.cli import flags
from router.cli.terminal import Progress, print_error, print_json
from router.errors import InputError
from router.files.writing import require_folder


@flags.with_flags(arguments=flags.call_flags(["escalate"]), settings=flags.llm_flags())
def evaluate(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Labelled rows, as JSONL or CSV.")],
    as_json: flags.Json = False,
    html: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write the report as one page.")] = None,
    min_accuracy: Annotated[
        list[str] | None,
        typer.Option(metavar="[LABEL=]SHARE", help="Exit with 1 if any label, or this one, is under it. Repeatable."),
    ] = None,
    precision: Annotated[
        float | None, typer.Option(metavar="SHARE", help="Name the threshold that reaches this precision.")
    ] = None,
    baseline: Annotated[
        str | None, typer.Option(metavar="FIELD", help="Compare with an old detector's answer in this field.")
    ] = None,
    by: Annotated[str | None, typer.Option(metavar="FIELD", help="Also score each value of this field.")] = None,
    no_misses: Annotated[bool, typer.Option("--no-misses", help="Keep the rows' text out of every output.")] = False,
    taxonomy: flags.TaxonomyFile = None,
    *,
    arguments: flags.Given,
    settings: flags.Given,
) -> None:
    """Score the router on labelled rows."""
    import asyncio

    from router import evaluation
    from router.cli.eval_view import show
    from router.evaluation.page import page
    from router.evaluation.report import parse_floors, shortfalls

    floors = parse_floors(min_accuracy or ())
    if html:
        _check_destination(html, [*files, *filter(None, [taxonomy])])
    own_labels = flags.load_taxonomy(taxonomy) if taxonomy else None
    # Rows that judge the router must not be learnt from, or audited at a cost.
    with flags.build_router(settings, traffic_log=None, audit_rate=0) as router, Progress("Scoring") as progress:
        run = evaluation.evaluate(
            router,
            *files,
            taxonomy=own_labels,
            precision=precision,
            baseline=baseline,
            by=by,
            misses=not no_misses,
            escalate=arguments.get("escalate"),
            on_progress=progress.finish_row,
        )
        report = asyncio.run(run)

    if html:
        html.write_text(page(report), encoding="utf-8", errors="replace")
    if as_json:
        print_json(report.model_dump_json())
    else:
        show(report)
    failures = [f"{problem.file}, line {problem.line}: {problem.reason}" for problem in report.bad_rows]
    failures += shortfalls(report, floors)
    for failure in failures:
        print_error(f"router: {failure}")
    raise typer.Exit(1 if failures else 0)


def _check_destination(html: Path, inputs: list[Path]) -> None:
    """Check this first, so that no run's tokens are spent on a report that has nowhere to go."""
    require_folder(html)
    # `--html a.jsonl b.jsonl` is an easy slip, and would put a page in the place of the first file's rows.
    holds_rows = html.suffix.lower() in (".jsonl", ".ndjson", ".json", ".csv", ".tsv")
    if holds_rows or (html.exists() and any(file.exists() and html.samefile(file) for file in inputs)):
        raise InputError(f"--html takes the page to write, such as report.html, and {html} looks like an input")
