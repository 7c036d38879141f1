"""`router record`: store a real model's exchanges, for replay with no key."""

from collections import Counter
from itertools import chain
from pathlib import Path
from typing import Annotated, Any

import typer

from router.api import Router
from router.cascade.label_set import one_of
from router.cli import flags, options
from router.cli.progress import Progress, rows
from router.cli.terminal import tell
from router.errors import ConfigError, InputError
from router.files.rows import Row, read_rows
from router.files.text import count_lines

Files = Annotated[list[Path], typer.Argument(metavar="FILE...", help="Rows: a call's arguments, and its `set`.")]
All = Annotated[bool, typer.Option("--all", help="Also record the rows that the local tiers are sure of.")]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Ask again for exchanges that are already recorded.")]

_METHODS = {"turn": "triage", "output": "classify", "route": "route", "choice": "choose"}
# No one waits on a recording, and a model on a laptop takes far longer than a host's deadline.
_DEADLINE = 120.0


def record(
    files: Files,
    everything: All = False,
    overwrite: Overwrite = False,
    call: flags.Call = None,
    column: flags.Column = "text",
    quiet: flags.Quiet = False,
    taxonomy: options.TaxonomyFile = None,
    llm: options.Llm = None,
    base_url: options.BaseUrl = None,
    fixtures: options.Fixtures = None,
    escalate: options.Escalate = None,
    deadline: options.Deadline = None,
    max_concurrency: options.MaxConcurrency = None,
) -> None:
    """Record the LLM exchanges that replaying these rows will need."""
    from router.cli.jobs import Job, check_shared, decisions_in, read_jobs, run_jobs
    from router.llm.fixtures import watch_fixtures

    settings = options.read_settings(
        llm=llm, base_url=base_url, fixtures=fixtures, deadline=deadline, max_concurrency=max_concurrency
    )
    if not settings.llm:
        raise ConfigError("record needs a model: give --llm PROVIDER/MODEL or set ROUTER_LLM")
    if not settings.fixtures:
        raise ConfigError("record needs a folder: give --fixtures FOLDER or set ROUTER_FIXTURES")
    if everything and escalate not in (None, "always"):
        raise InputError(f"--all means --escalate always, not {escalate}")
    recording = {
        "fixture_mode": "record" if overwrite else "record_missing",
        "deadline": _DEADLINE if settings.deadline is None else settings.deadline,
        "audit_rate": None,
    }
    fixed = flags.method_of(call, taxonomy)
    subject = options.load_taxonomy(taxonomy) if taxonomy else None
    shared = {"escalate": "always" if everything else escalate}

    def method_of(row: Row) -> str:
        method = fixed or _METHODS[one_of("set", str(row.data.get("set") or "route").strip().lower(), _METHODS)]
        if method == "choose" and subject is None:
            raise InputError("a row of the set choice needs --taxonomy FILE")
        return method

    for file in files:
        # A misspelt name should fail before any money is spent. A pipe cannot be read twice.
        if str(file) != "-" and (file.is_file() or file.is_dir() or not file.exists()):
            next(read_rows(file, required=(column,)), None)
    lengths = [count_lines(file) for file in files]
    progress = Progress("Recording", total=None if None in lengths else sum(filter(None, lengths)), quiet=quiet)
    before = set(Path(settings.fixtures).resolve().glob("*.json"))
    counts: Counter[str] = Counter()

    def finish(job: Job, result: Any) -> None:
        progress.advance(progress.rows + 1)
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

    with Router(**settings.model_copy(update=recording).router_options()) as router, watch_fixtures() as use:
        check_shared(router, "route", None, shared)
        jobs = chain.from_iterable(read_jobs(file, method_of, shared, column) for file in files)
        with progress:
            run_jobs(router, jobs, subject, finish)

    stored = use.requested.keys() - use.unrecorded
    kept = 0 if overwrite else len(stored & before)
    print(f"{rows(progress.rows)}: {len(stored) - kept:,} exchanges recorded, {kept:,} already there.")
    if counts["local"]:
        hint = "" if shared["escalate"] else " --all records sure rows too."
        print(f"{rows(counts['local'])} needed no LLM.{hint}")
    if counts["failed"]:
        tell(
            f"{rows(counts['failed'])} failed. Run the command again to record what is missing. "
            "An unusable answer is the model's own and is kept; --overwrite asks again."
        )
        raise typer.Exit(1)
