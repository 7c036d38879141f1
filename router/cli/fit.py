"""`router fit`: build a taxonomy from a file of labels and examples."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from router.cli import flags
from router.cli.terminal import Progress, counted, escape_controls, print_error, print_json, warn_if_exposed
from router.errors import InputError
from router.files.rows import BadRow, read_rows
from router.files.text import name_of
from router.files.writing import check_destination, mode_from
from router.taxonomy.report import Report
from router.taxonomy.taxonomy import Taxonomy, holds_taxonomy, save_taxonomy

File = Annotated[Path, typer.Argument(metavar="FILE", help="Labels and their examples: YAML, JSONL or CSV.")]
Out = Annotated[Path, typer.Option("--out", "-o", metavar="FILE", help="Where to write the fitted taxonomy.")]
Outside = Annotated[
    Path | None, typer.Option("--out-of-scope", metavar="FILE", help="Texts that belong to no label, one a row.")
]
Encoder = Annotated[str | None, typer.Option(metavar="NAME", help="A sentence encoder: a model hub name, or a folder.")]
QueryPrefix = Annotated[str | None, typer.Option(metavar="TEXT", help="What the encoder reads before every text.")]
Precision = Annotated[float, typer.Option(metavar="SHARE", help="How many of the sure answers must be right.")]
Threshold = Annotated[float | None, typer.Option(metavar="CONFIDENCE", help="Set the gate yourself instead.")]
Prefixes = Annotated[list[str] | None, typer.Option("--prefix", metavar="TEXT", help="A host prefix to ignore.")]

_MOST_LISTED = 10


def fit(
    file: File,
    out: Out,
    force: flags.Force = False,
    out_of_scope: Outside = None,
    encoder: Encoder = None,
    query_prefix: QueryPrefix = None,
    precision: Precision = 0.95,
    threshold: Threshold = None,
    prefixes: Prefixes = None,
    as_json: flags.Json = False,
    quiet: flags.Quiet = False,
) -> None:
    """Build a taxonomy of your own labels, and report how well it tells them apart."""
    check_destination(out, in_use=[file, out_of_scope], is_own=holds_taxonomy, force=force)
    warn_if_exposed(out, mode := mode_from([file, out_of_scope]))
    outside = list(_texts(out_of_scope)) if out_of_scope else None
    with Progress("Fitting", quiet=quiet) as progress:
        taxonomy = Taxonomy.fit(
            file,
            out_of_scope=outside,
            encoder=encoder,
            query_prefix=query_prefix,
            precision=precision,
            threshold=threshold,
            prefixes=prefixes or (),
            on_progress=progress.update,
        )
    save_taxonomy(taxonomy, out, mode)
    if as_json:
        print_json(taxonomy.report.model_dump_json())
    else:
        print(f"Wrote {escape_controls(str(out))}: {counted(len(taxonomy.labels), 'label')}", end=", ")
        print(*map(escape_controls, _lines(taxonomy.report)), sep="\n")
    for warning in taxonomy.report.warnings:
        print_error(f"warning: {warning}")


def _texts(path: Path) -> Iterator[str]:
    for row in read_rows(path):
        if isinstance(row, BadRow):
            raise InputError(f"{name_of(path)}, line {row.line}: {row.reason}")
        yield row.data["text"]


def _lines(report: Report) -> Iterator[str]:
    yield f"{counted(report.examples, 'example')}."
    if report.accuracy is not None:
        yield f"Of {counted(report.held_out, 'held-out example')}, {report.accuracy:.1%} got their own label."
    if report.threshold is not None and report.precision is not None:
        sure = f"{report.settled:.1%} were sure, and {report.precision:.1%} of those right"
        yield f"At the threshold {report.threshold:g}, {sure}."
    weak = [
        f"{label.label!r}: {counted(label.examples, 'example')}"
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
