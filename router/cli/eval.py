"""`router eval`: score the router on labelled rows."""

from pathlib import Path
from typing import Annotated

import typer

from router.cli import flags
from router.cli.terminal import Progress, print_error, print_json, warn_if_exposed
from router.files.writing import SHARED, check_destination, mode_from, write_file


@flags.with_flags(arguments=flags.call_flags(["escalate"]), settings=flags.llm_flags())
def evaluate(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Labelled rows, as JSONL or CSV.")],
    as_json: flags.Json = False,
    html: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write the report as one page.")] = None,
    force: flags.Force = False,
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
    options, mode = flags.read_settings(settings), SHARED if no_misses else mode_from(files)
    if html:
        check_destination(html, in_use=[*files, taxonomy, *options.files()], is_own=_is_report, force=force)
        warn_if_exposed(html, mode)
    own_labels = flags.load_taxonomy(taxonomy) if taxonomy else None
    # Rows that judge the router must not be learnt from, or audited at a cost.
    with flags.build_router(options, traffic_log=None, audit_rate=0) as router, Progress("Scoring") as progress:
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
        write_file(html, page(report).encode(errors="replace"), mode)
    if as_json:
        print_json(report.model_dump_json())
    else:
        show(report)
    failures = [f"{problem.file}, line {problem.line}: {problem.reason}" for problem in report.bad_rows]
    failures += shortfalls(report, floors)
    for failure in failures:
        print_error(f"router: {failure}")
    raise typer.Exit(1 if failures else 0)


def _is_report(path: Path) -> bool:
    with path.open("rb") as file:
        head = file.read(2048)
    return head.startswith(b"<!doctype html>") and b"<title>Router evaluation</title>" in head
