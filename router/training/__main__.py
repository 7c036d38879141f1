"""The maintainers' commands for the shipped weights. Run them at the root of a checkout."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from router.cascade.label_set import one_of
from router.classifier import storage
from router.classifier.calibration import Calibration, Classifier
from router.errors import ConfigError, RouterError
from router.training.calibrate import FEWEST_HITS, calibrate, fit_thresholds, save_thresholds, with_precisions
from router.training.corpus import Recipe, read_labelled
from router.training.learn import RECIPES

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)

Only = Annotated[str | None, typer.Option(metavar="turns|prompts", help="Just this half of the corpus.")]


@app.command()
def build(only: Only = None) -> None:
    """Rebuild the weights from corpus/, and work out the rules' precisions again."""
    for recipe in _recipes(only):
        corpus = recipe.read_corpus()
        examples = recipe.examples(corpus)
        model = replace(recipe.train(examples), notes={"fingerprint": recipe.fingerprint(examples)})
        before = storage.load_classifier(recipe.folder).calibration
        after = with_precisions(before, recipe, model, corpus)
        storage.save_model(recipe.folder, model)
        storage.save_calibration(recipe.folder, after)
        typer.echo(f"{recipe.corpus}: trained on {len(examples):,} rows")
        _print_rules(recipe, before, after)


@app.command()
def check(only: Only = None) -> None:
    """Fail if the weights are stale against the rules or the corpus."""
    stale = [
        recipe.corpus
        for recipe in _recipes(only)
        if storage.load_classifier(recipe.folder).model.notes["fingerprint"]
        != recipe.fingerprint(recipe.examples(recipe.read_corpus()))
    ]
    typer.echo(f"Stale weights for {' and '.join(stale)}: run `make weights`." if stale else "The weights are fresh.")
    raise typer.Exit(bool(stale))


@app.command("calibrate")
def calibrate_on(files: list[Path], only: Only = None) -> None:
    """Fit the confidences, the rules' precisions and the default gate on labelled real text."""
    for recipe in _recipes(only):
        if real := [row for row in read_labelled(files, recipe.label_set) if row.has(recipe.label_set.main)]:
            model = storage.load_classifier(recipe.folder).model
            calibration = calibrate(recipe, model, real, recipe.read_corpus())
            thresholds = fit_thresholds(recipe, Classifier(model, calibration), real)
            storage.save_calibration(recipe.folder, calibration)
            save_thresholds(thresholds)
            typer.echo(f"{recipe.corpus}: calibrated on {len(real):,} rows; the gate is {thresholds}")


@app.command()
def encoder(
    files: Annotated[list[Path] | None, typer.Argument(help="Labelled real text to calibrate it on.")] = None,
    folder: Path = Path("encoder", "router_encoder"),
    train: Annotated[bool, typer.Option(help="Without training, only its calibration and gate are fitted.")] = True,
) -> None:
    """Fine-tune the encoder on corpus/, which takes about two hours of one core, and calibrate it."""
    from router.training.encoder.calibrate import calibrate_encoder, calibration_rows

    rows = calibration_rows(files or [])
    if train:
        try:
            from router.training.encoder.build import build_encoder
        except ImportError as error:
            raise ConfigError(f"training the encoder needs {error.name}: install the train-encoder extra") from None
        build_encoder(folder)
    typer.echo(f"The encoder's gate is {calibrate_encoder(folder, rows)}")


@app.command()
def catalogs() -> None:
    """Refit how prompts are compared with an engine's own labels, on corpus/catalogs."""
    from router.training.catalogs import fit_resemblance

    typer.echo(f"catalogs: fitted on {fit_resemblance()} of them")


@app.command()
def lexicon() -> None:
    """Rebuild the word vectors that fitting a taxonomy uses."""
    from router.training.vectors import build_lexicon

    build_lexicon()


def _recipes(only: str | None) -> list[Recipe]:
    by_corpus = {recipe.corpus: recipe for recipe in RECIPES.values()}
    return [by_corpus[one_of("corpus", only, by_corpus)]] if only else list(by_corpus.values())


def _print_rules(recipe: Recipe, before: Calibration, after: Calibration) -> None:
    """Name each decisive rule that settles nothing, or whose precision has changed."""
    for rule in dict.fromkeys(cue.name for cue in recipe.cues if cue.decisive):
        if rule not in after.precision:
            typer.echo(f"  {rule} settles nothing: it errs too often, or has under {FEWEST_HITS} right corpus hits")
        elif after.precision[rule] != before.precision.get(rule):
            typer.echo(f"  {rule} now has a precision of {after.precision[rule]}")


if __name__ == "__main__":
    try:
        app()
    except RouterError as error:
        typer.echo(f"error: {error}", err=True)
        raise SystemExit(2) from None
