"""`router fit`: build a taxonomy from a file of labels and examples."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from time import monotonic
from typing import Annotated

import typer

from router.cli import options
from router.cli.destination import refuse_overwriting, require_a_place
from router.cli.terminal import console, harmless, print_json, tell
from router.errors import InputError
from router.files.rows import BadRow, read_rows
from router.files.text import name_of
from router.taxonomy.report import Report
from router.taxonomy.taxonomy import Taxonomy

File = Annotated[Path, typer.Argument(metavar="FILE", help="Labels and their examples: YAML, JSONL or CSV.")]
Out = Annotated[Path, typer.Option("--out", "-o", metavar="FILE", help="Where to write the fitted taxonomy.")]
Outside = Annotated[
    Path | None, typer.Option("--out-of-scope", metavar="FILE", help="Texts that belong to no label, one a row.")
]
Encoder = Annotated[str | None, typer.Option(metavar="NAME", help="A sentence encoder: a model hub name, or a folder.")]
Precision = Annotated[float, typer.Option(metavar="SHARE", help="How many of the sure answers must be right.")]
Threshold = Annotated[float | None, typer.Option(metavar="CONFIDENCE", help="Set the gate yourself instead.")]
Prefixes = Annotated[list[str] | None, typer.Option("--prefix", metavar="TEXT", help="A host prefix to ignore.")]
Quiet = Annotated[bool, typer.Option("--quiet", "-q", help="Show no progress.")]

_MOST_LISTED = 10
_SECONDS_BETWEEN_LOG_LINES = 5.0


def fit(
    file: File,
    out: Out,
    out_of_scope: Outside = None,
    encoder: Encoder = None,
    precision: Precision = 0.95,
    threshold: Threshold = None,
    prefixes: Prefixes = None,
    as_json: options.Json = False,
    quiet: Quiet = False,
) -> None:
    """Build a taxonomy of your own labels, and report how well it tells them apart."""
    refuse_overwriting(out, [file, out_of_scope])
    require_a_place(out)
    outside = list(_texts(out_of_scope)) if out_of_scope else None
    with _progress(quiet) as on_progress:
        taxonomy = Taxonomy.fit(
            file,
            out_of_scope=outside,
            encoder=encoder,
            precision=precision,
            threshold=threshold,
            prefixes=prefixes or (),
            on_progress=on_progress,
        )
    taxonomy.save(out)
    if as_json:
        print_json(taxonomy.report.model_dump_json())
    else:
        print(f"Wrote {harmless(str(out))}: {_counted(len(taxonomy.labels), 'label')}", end=", ")
        print(*map(harmless, _lines(taxonomy.report)), sep="\n")
    for warning in taxonomy.report.warnings:
        tell(f"warning: {warning}")


def _texts(path: Path) -> Iterator[str]:
    for row in read_rows(path):
        if isinstance(row, BadRow):
            raise InputError(f"{name_of(path)}, line {row.line}: {row.reason}")
        yield row.data["text"]


@contextmanager
def _progress(quiet: bool) -> Iterator[Callable[[int, int], object] | None]:
    """A bar at a terminal, and a line now and then in a log."""
    from rich.progress import Progress

    screen, logged = console(stderr=True), monotonic()

    def log(done: int, total: int) -> None:
        nonlocal logged
        if monotonic() - logged >= _SECONDS_BETWEEN_LOG_LINES:
            logged = monotonic()
            tell(f"Fitting: {done / total:.0%}")

    if quiet or not screen.is_terminal:
        yield None if quiet else log
        return
    with Progress(console=screen, transient=True, refresh_per_second=4, redirect_stdout=False) as bar:
        task = bar.add_task("Fitting", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def _lines(report: Report) -> Iterator[str]:
    yield f"{_counted(report.examples, 'example')}."
    if report.accuracy is not None:
        yield f"Of {_counted(report.held_out, 'held-out example')}, {report.accuracy:.1%} got their own label."
    if report.threshold is not None and report.precision is not None:
        sure = f"{report.settled:.1%} were sure, and {report.precision:.1%} of those right"
        yield f"At the threshold {report.threshold:g}, {sure}."
    weak = [
        f"{label.label!r}: {_counted(label.examples, 'example')}"
        + ("" if label.recall is None else f", {label.recall:.0%} found")
        for label in report.weak
    ]
    confused = [
        f"{pair.labels[0]!r} and {pair.labels[1]!r}: {pair.count} times, as in {pair.example!r}"
        for pair in report.confused
    ]
    for heading, entries in {"Weak labels, which need more examples:": weak, "Confused pairs:": confused}.items():
        if entries:
            yield f"\n{heading}"
            yield from (f"  {entry}" for entry in entries[:_MOST_LISTED])
        if len(entries) > _MOST_LISTED:
            yield f"  and {len(entries) - _MOST_LISTED} more, which --json lists"


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
