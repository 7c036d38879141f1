"""The maintainers' commands for the shipped weights. Run them at the root of a checkout."""

from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from types import ModuleType
from typing import Annotated

import typer

from router.classifier.model import Model
from router.errors import RouterError
from router.training import measure, outputs, turns
from router.training.corpus import Row, fingerprint, read_rows

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)


class Subject(StrEnum):
    TURNS = "turns"
    PROMPTS = "prompts"


Only = Annotated[Subject | None, typer.Option(help="Just this half of the corpus.")]


def _subjects(only: Subject | None) -> list[ModuleType]:
    return [subject for subject in (turns, outputs) if only in (None, subject.CORPUS)]


def _corpus(subject: ModuleType) -> list[Row]:
    rows = read_rows(sorted(Path("corpus", subject.CORPUS).glob("*.jsonl")), subject.SET)
    if not rows:
        raise RouterError(f"no rows in corpus/{subject.CORPUS}; run this at the root of a checkout")
    return rows


@app.command()
def build(only: Only = None) -> None:
    """Rebuild the weights from corpus/."""
    for subject in _subjects(only):
        examples = subject.examples(_corpus(subject))
        model = replace(subject.train(examples), notes={"fingerprint": fingerprint(examples, subject.RULES)})
        model.save(path := subject.FOLDER / "weights.gz")
        typer.echo(f"{subject.CORPUS}: {len(examples):,} rows, {path.stat().st_size:,} bytes of weights")


@app.command()
def check(only: Only = None) -> None:
    """Fail if the weights are stale against the rules or the corpus."""
    stale = [
        subject.CORPUS
        for subject in _subjects(only)
        if Model.load(subject.FOLDER / "weights.gz").notes["fingerprint"]
        != fingerprint(subject.examples(_corpus(subject)), subject.RULES)
    ]
    typer.echo(f"Stale weights for {' and '.join(stale)}: run `make weights`." if stale else "The weights are fresh.")
    raise typer.Exit(bool(stale))


@app.command()
def calibrate(files: list[Path], only: Only = None) -> None:
    """Fit the confidences, the rules' precisions and the default gate on labelled real text."""
    for subject in _subjects(only):
        if real := read_rows(files, subject.SET):
            model = Model.load(subject.FOLDER / "weights.gz")
            calibration, outcomes = subject.calibrate(model, real, _corpus(subject))
            measure.save(subject.FOLDER, calibration)
            threshold = measure.save_threshold(subject.SET, outcomes, subject.PROMISE)
            typer.echo(f"{subject.CORPUS}: calibrated on {len(real):,} rows; the gate is {threshold}")


if __name__ == "__main__":
    try:
        app()
    except RouterError as error:
        typer.echo(f"error: {error}", err=True)
        raise SystemExit(2) from None
