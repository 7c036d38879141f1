"""`router learn`: refit from traffic logs."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from router.classifier.storage import holds_learned, save_learned
from router.cli import flags
from router.cli.terminal import Progress, escape_controls, print_error, print_json, warn_if_exposed
from router.errors import ConfigError, InputError
from router.files.writing import PRIVATE, check_destination
from router.taxonomy.taxonomy import holds_taxonomy, save_taxonomy

if TYPE_CHECKING:
    from router.training.learn import Trial

Logs = Annotated[list[Path], typer.Argument(metavar="LOG...", help="Traffic logs, oldest first.")]
Out = Annotated[Path, typer.Option("--out", "-o", metavar="FILE", help="Where to write what was learnt.")]
Refit = Annotated[Path | None, typer.Option("--taxonomy", metavar="FILE", help="Refit this, not the built-in labels.")]
Precision = Annotated[float | None, typer.Option(metavar="SHARE", help="How many of the sure answers must be right.")]

_MOST_FAULTS_SHOWN = 20


@flags.with_flags(settings=flags.catalog_flag())
def learn(
    logs: Logs,
    out: Out,
    force: flags.Force = False,
    taxonomy: Refit = None,
    precision: Precision = None,
    as_json: flags.Json = False,
    quiet: flags.Quiet = False,
    *,
    settings: flags.Given,
) -> None:
    """Learn from the LLM's answers and people's confirmations. Writes only what holds on held-out rows."""
    options = flags.read_settings(settings)
    # Learning never reads the weights in use, and they are its usual destination.
    options.learned = None
    check_destination(
        out,
        in_use=[*logs, taxonomy, *options.files()],
        is_own=holds_taxonomy if taxonomy else holds_learned,
        force=force,
    )
    warn_if_exposed(out, PRIVATE)
    if precision is not None and not 0 < precision < 1:
        raise ConfigError(f"--precision must be between 0 and 1, such as 0.95, not {precision:g}")
    try:
        from router.training.learn import RECIPES, learn_built_in, learn_taxonomy
        from router.training.traffic import read_traffic
    except ImportError as error:
        raise ConfigError(f"learning needs the train extra, and {error.name} is not installed") from None

    catalog = flags.read_catalog(options)
    traffic = read_traffic(logs, catalog)
    for fault in traffic.faults[:_MOST_FAULTS_SHOWN]:
        print_error(f"skipped {fault}")
    if len(traffic.faults) > _MOST_FAULTS_SHOWN:
        print_error(f"skipped {len(traffic.faults) - _MOST_FAULTS_SHOWN:,} more lines")
    subjects = {row.subject for row in traffic.rows}
    if subjects.isdisjoint(["choice"] if taxonomy else RECIPES):
        hint = "; it holds choices, which need --taxonomy" if "choice" in subjects else ""
        raise InputError(
            f"the log has no answer or confirmation about {'a choice' if taxonomy else 'a turn or an output'}{hint}"
        )

    if not quiet:
        print_error(f"Learning from {len(traffic.rows):,} texts...")
    if taxonomy:
        with Progress("Learning", quiet=quiet) as progress:
            refit, trial = learn_taxonomy(flags.load_taxonomy(taxonomy), traffic.rows, precision, progress.update)
        trials = [trial]
        if not trial.refusal:
            save_taxonomy(refit, out, PRIVATE)
    else:
        results = {}
        for name in filter(subjects.__contains__, RECIPES):
            with Progress(f"Learning {name}s", quiet=quiet) as progress:
                results[name] = learn_built_in(name, traffic.rows, precision, catalog, progress.update)
        trials = [trial for _, trial in results.values()]
        if lessons := {name: lesson for name, (lesson, _) in results.items() if lesson}:
            save_learned(out, lessons, PRIVATE)

    written = any(not trial.refusal for trial in trials)
    if as_json:
        print_json(json.dumps({"written": written, "trials": [trial.model_dump() for trial in trials]}))
    else:
        print(
            *map(_summary, trials),
            f"Wrote {escape_controls(str(out))}." if written else "Nothing was written.",
            sep="\n",
        )
    raise typer.Exit(0 if written else 1)


def _summary(trial: "Trial") -> str:
    summary = f"{trial.subject}: {trial.rows:,} texts, {trial.confirmed:,} of them confirmed."
    if trial.precision is not None:
        summary += (
            f" Of {trial.held_out:,} held out, it settles {trial.settled:.1%} (before: {trial.settled_before:.1%}),"
            f" {trial.precision:.1%} of them rightly."
        )
    return f"{summary} Not kept: {trial.refusal}." if trial.refusal else summary
