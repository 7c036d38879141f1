"""`router batch` and `router record`: decide every row of a file, to keep the results or the LLM's exchanges."""

import json
import sys
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from hashlib import sha256
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from router.api import engine_of
from router.arguments import argument_schemas
from router.cascade.label_set import one_of
from router.cli import flags
from router.cli.flags import Given
from router.cli.jobs import Job, check_shared, decisions_in, read_jobs, run_jobs
from router.cli.results import digest_of, format_for, holds_results
from router.cli.results_file import open_results, unfinished
from router.cli.terminal import Progress, counted, print_error, warn_if_exposed
from router.engine import LABEL_SETS
from router.errors import ConfigError, InputError
from router.files.rows import Row, read_rows
from router.files.text import STDIN, count_lines, name_of
from router.files.writing import check_destination, mode_from, new_files_within, same_file
from router.output.catalog import Catalog
from router.taxonomy.decision import CHOICE

if TYPE_CHECKING:
    from router.settings import Settings

File = Annotated[Path, typer.Argument(metavar="FILE", help="JSONL, CSV or plain lines, or - for standard input.")]
Out = Annotated[Path | None, typer.Option("--out", "-o", metavar="FILE", help="Write here; .csv or .tsv for a table.")]
Resume = Annotated[bool, typer.Option("--resume", help="Keep the rows that --out has, and go on after them.")]
Call = Annotated[str | None, typer.Option("--call", metavar="NAME", help="route, triage or classify.")]
Column = Annotated[str, typer.Option("--column", metavar="NAME", help="The column or field that holds the text.")]
Files = Annotated[list[Path], typer.Argument(metavar="FILE...", help="Rows: a call's arguments, and its `set`.")]
All = Annotated[bool, typer.Option("--all", help="Also record the rows that the local tiers are sure of.")]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Ask again for exchanges that are already recorded.")]

_CALLS = {each.name: each.call for each in (*LABEL_SETS.values(), CHOICE)} | {"route": "route"}
# No one waits on a recording, and a model on a laptop takes far longer than a host's deadline.
_RECORDING_DEADLINE = 120.0


@dataclass(frozen=True)
class RowFlags:
    """The flags of both commands."""

    call: Call = None
    column: Column = "text"
    quiet: flags.Quiet = False
    taxonomy: flags.TaxonomyFile = None

    def named_call(self) -> str | None:
        """Return the call that `--call` or `--taxonomy` names."""
        if self.taxonomy and self.call not in (None, "choose"):
            raise InputError("give --taxonomy or --call, not both")
        return "choose" if self.taxonomy else self.call and one_of("--call", self.call, ("route", "triage", "classify"))


@flags.with_flags(rows=RowFlags, arguments=flags.call_flags(argument_schemas()), settings=flags.llm_flags())
def batch(
    file: File,
    out: Out = None,
    resume: Resume = False,
    force: flags.Force = False,
    *,
    rows: RowFlags,
    arguments: Given,
    settings: Given,
) -> None:
    """Route every row of a file, in order. A row's own arguments outrank the flags."""
    out = None if str(out) == STDIN else out
    if resume and (out is None or (out.exists() and not out.is_file())):
        raise InputError("--resume needs --out FILE, the file that the earlier run wrote")
    flags.reads_stdin(arguments, rows=file, catalog=settings.get("catalog"))
    quiet, taxonomy, options = rows.quiet, rows.taxonomy, _apart_from(flags.read_settings(settings), [file])
    name = rows.named_call() or "route"
    form = format_for(out, name)
    in_use = [file, taxonomy, *(value for value in arguments.values() if isinstance(value, Path)), *options.files()]
    # Adding to `out` itself replaces nothing, and has a stricter check of its own.
    adds = resume and not (out and (draft := unfinished(out)) and draft.exists())
    check_destination(out, in_use=in_use, is_own=holds_results, force=force or adds)
    warn_if_exposed(out, mode := mode_from([file]))
    shared = flags.read_arguments(arguments, name)
    own_labels = flags.load_taxonomy(taxonomy) if taxonomy else None
    counts: Counter[str] = Counter()
    causes: Counter[str] = Counter()

    with flags.build_router(options) as router:
        check_shared(engine_of(router), name, shared, own_labels)
        jobs = read_jobs(file, lambda _: name, shared, rows.column)
        digest = partial(digest_of, labels_hash=_labels_hash(name, taxonomy, router.catalog))
        with open_results(out, form, jobs, digest, resume=resume, mode=mode) as results:
            if (done := results.earlier).rows and not quiet:
                print_error(f"Resuming after {counted(done.rows, 'row')}.")
            # Results that scroll past at a terminal are their own progress, and a bar would garble them.
            unseen = quiet or (out is None and sys.stdout.isatty())
            progress = Progress("Routing", total=None if unseen else count_lines(file), quiet=unseen)

            def finish(job: Job, result: Any) -> None:
                results.write(job, result)
                progress.finish_row(job.line)
                if isinstance(result, InputError):
                    counts["bad"] += 1
                    progress.report(f"{job.place}: {result}")
                    return
                decisions = decisions_in(result)
                counts["unsure"] += not all(decision.confident for decision in decisions)
                counts["answered by the LLM"] += any(decision.source == "llm" for decision in decisions)
                causes.update({decision.degraded.cause for decision in decisions if decision.degraded})

            try:
                with progress:
                    run_jobs(engine_of(router), results.jobs, own_labels, finish)
            except KeyboardInterrupt:
                print_error("Interrupted." + (" Run the same command with --resume to go on." if out else ""))
                raise
            except Exception:
                if results.is_draft:
                    print_error(f"{out} is as it was." + " --resume goes on with this run." * results.has_decisions)
                raise

    if not quiet:
        details = "".join(f", {count:,} {what}" for what, count in sorted(counts.items()) if count)
        print_error(f"{counted(progress.rows, 'row')} of {name_of(file)} in {progress.seconds:.1f} s{details}.")
    for cause, count in causes.items():
        print_error(f"The LLM gave no answer ({cause}) for {counted(count, 'row')}; the local guess stands there.")
    if results.discarded:
        print_error(f"Every row was bad, so {out} is as it was.")
    elif done.failed:
        print_error(f"{counted(done.failed, 'row')} of the earlier run failed; see the errors in {out}.")
    if counts["bad"] or done.failed:
        raise typer.Exit(1)


def _labels_hash(call: str, taxonomy: Path | None, catalog: Catalog) -> str:
    """Tell one's own labels apart, so that no file is resumed under others. It is empty for the built-in ones."""
    if taxonomy:
        return sha256(taxonomy.read_bytes()).hexdigest()
    if call == "triage" or catalog.is_default:
        return ""
    return sha256(json.dumps(catalog.definition, sort_keys=True).encode()).hexdigest()


@flags.with_flags(
    rows=RowFlags, arguments=flags.call_flags(["escalate"]), settings=flags.llm_flags(without=["cache", "fixture_mode"])
)
def record(
    files: Files,
    everything: All = False,
    overwrite: Overwrite = False,
    *,
    rows: RowFlags,
    arguments: Given,
    settings: Given,
) -> None:
    """Record the LLM exchanges that replaying these rows will need."""
    from router.llm.fixtures import watch_fixtures

    recording = _apart_from(_recording_settings(settings, overwrite), files)
    shared = flags.read_arguments(arguments, "route")
    if everything and shared.setdefault("escalate", "always") != "always":
        raise InputError(f"--all means --escalate always, not {shared['escalate']}")
    fixed = rows.named_call()
    own_labels = flags.load_taxonomy(rows.taxonomy) if rows.taxonomy else None

    def call_of(row: Row) -> str:
        name = fixed or _CALLS[one_of("set", str(row.data.get("set") or "route").strip().lower(), _CALLS)]
        if name == "choose" and own_labels is None:
            raise InputError("a row of the set choice needs --taxonomy FILE")
        return name

    for file in files:
        # A misspelt name should fail before any money is spent. A pipe cannot be read twice.
        if str(file) != STDIN and (file.is_file() or file.is_dir() or not file.exists()):
            next(read_rows(file, required=(rows.column,)), None)
    lengths = [count_lines(file) for file in files]
    progress = Progress("Recording", total=None if None in lengths else sum(filter(None, lengths)), quiet=rows.quiet)
    before = set(Path(recording.fixtures).resolve().glob("*.json"))
    counts: Counter[str] = Counter()

    def finish(job: Job, result: Any) -> None:
        progress.finish_row(progress.rows + 1)
        if isinstance(result, InputError):
            counts["failed"] += 1
            progress.report(f"{job.place}: {result}")
            return
        decisions = decisions_in(result)
        failures = [decision.degraded for decision in decisions if decision.degraded]
        counts["failed"] += bool(failures)
        counts["local"] += not failures and not any(
            decision.usage or decision.source == "llm" for decision in decisions
        )
        for failure in dict.fromkeys(failures):
            progress.report(f"{job.place}: the LLM gave no answer ({failure.cause}): {failure.detail}")

    with flags.build_router(recording) as router, watch_fixtures() as use, new_files_within(mode_from(files)):
        check_shared(engine_of(router), "route", shared)
        jobs = chain.from_iterable(read_jobs(file, call_of, shared, rows.column) for file in files)
        with progress:
            run_jobs(engine_of(router), jobs, own_labels, finish)

    stored = use.requested.keys() - use.unrecorded
    kept = 0 if overwrite else len(stored & before)
    print(f"{counted(progress.rows, 'row')}: {len(stored) - kept:,} exchanges recorded, {kept:,} already there.")
    if counts["local"]:
        hint = "" if "escalate" in shared else " --all records sure rows too."
        print(f"{counted(counts['local'], 'row')} needed no LLM.{hint}")
    if counts["failed"]:
        print_error(
            f"{counted(counts['failed'], 'row')} failed. Run the command again to record what is missing. "
            "An unusable answer is the model's own and is kept; --overwrite asks again."
        )
        raise typer.Exit(1)


def _recording_settings(given: Given, overwrite: bool) -> "Settings":
    settings = flags.read_settings(given)
    if not settings.llm:
        raise ConfigError("record needs a model: give --llm PROVIDER/MODEL or set ROUTER_LLM")
    if not settings.fixtures:
        raise ConfigError("record needs a folder: give --fixtures FOLDER or set ROUTER_FIXTURES")
    settings.fixture_mode = "record" if overwrite else "record_missing"
    settings.audit_rate = None
    if settings.deadline is None:
        settings.deadline = _RECORDING_DEADLINE
    return settings


def _apart_from(settings: "Settings", files: Iterable[Path]) -> "Settings":
    """Turn the traffic log off if it is an input, or the run would read what it appends, without end."""
    if settings.traffic_log and any(same_file(file, settings.traffic_log) for file in files):
        print_error(f"warning: {settings.traffic_log} is the traffic log, so this run logs nothing")
        settings.traffic_log = None
    return settings
