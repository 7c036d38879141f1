"""`router batch`: decide every row of a file."""

import sys
from collections import Counter
from functools import partial
from hashlib import sha256
from itertools import chain, islice
from pathlib import Path
from typing import Annotated, Any

import typer

from router.cli import flags, options
from router.cli.progress import Progress, rows
from router.cli.terminal import tell
from router.errors import InputError
from router.files.text import STDIN, count_lines, name_of

File = Annotated[Path, typer.Argument(metavar="FILE", help="JSONL, CSV or plain lines, or - for standard input.")]
Out = Annotated[Path | None, typer.Option("--out", "-o", metavar="FILE", help="Write here; .csv or .tsv for a table.")]
Resume = Annotated[bool, typer.Option("--resume", help="Keep the rows that --out has, and go on after them.")]

_SETTINGS = ("llm", "base_url", "deadline", "max_concurrency", "cache", "fixtures", "fixture_mode")


def batch(
    file: File,
    out: Out = None,
    resume: Resume = False,
    call: flags.Call = None,
    column: flags.Column = "text",
    quiet: flags.Quiet = False,
    taxonomy: options.TaxonomyFile = None,
    labels: flags.Labels = None,
    history: flags.History = None,
    page: flags.Page = None,
    tag: flags.Tag = None,
    ask_policy: flags.AskPolicy = None,
    intent: flags.Intent = None,
    shape: flags.Shape = None,
    content_mode: flags.ContentMode = None,
    complexity: flags.Complexity = None,
    output_as: flags.OutputAs = None,
    shapes: flags.Shapes = None,
    llm: options.Llm = None,
    base_url: options.BaseUrl = None,
    escalate: options.Escalate = None,
    deadline: options.Deadline = None,
    max_concurrency: options.MaxConcurrency = None,
    cache: options.Cache = None,
    fixtures: options.Fixtures = None,
    fixture_mode: options.FixtureMode = None,
) -> None:
    """Route every row of a file, in order. A row's own arguments outrank the flags."""
    given = dict(locals())
    from router.cli.destination import Done, open_output, refuse_overwriting, skip_done
    from router.cli.jobs import Job, check_shared, decisions_in, read_jobs, run_jobs
    from router.cli.results import digest_of, format_for

    out = None if str(out) == STDIN else out
    if resume and (out is None or (out.exists() and not out.is_file())):
        raise InputError("--resume needs --out FILE, the file that the earlier run wrote")
    if str(file) == str(history) == STDIN:
        raise InputError("standard input can hold the rows or the history, not both")
    refuse_overwriting(out, [file, taxonomy, history])
    method = flags.method_of(call, taxonomy) or "route"
    form = format_for(out, method)
    shared = flags.call_arguments(given, method)
    subject = options.load_taxonomy(taxonomy) if taxonomy else None
    digest = partial(digest_of, taxonomy_hash=sha256(taxonomy.read_bytes()).hexdigest() if taxonomy else "")
    counts: Counter[str] = Counter()
    causes: Counter[str] = Counter()

    with options.build_router(**{name: given[name] for name in _SETTINGS}) as router:
        check_shared(router, method, subject, shared)
        unread = read_jobs(file, lambda _: method, shared, column)
        # A file that cannot be read must fail before the output is emptied.
        jobs = chain(list(islice(unread, 1)), unread)
        with open_output(out) as output:
            done = skip_done(out, form, jobs, digest) if out and resume else Done()
            if out and out.is_file():
                output.truncate(done.size)
            if not done.rows:
                output.write(form.header)
            elif not quiet:
                tell(f"Resuming after {rows(done.rows)}.")
            # Results that scroll past at a terminal are their own progress, and a bar would garble them.
            unseen = quiet or (out is None and sys.stdout.isatty())
            progress = Progress("Routing", total=None if unseen else count_lines(file), quiet=unseen)

            def finish(job: Job, result: Any) -> None:
                output.write(form.encode(job, digest(job), result))
                output.flush()
                progress.advance(job.line)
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
                    run_jobs(router, jobs, subject, finish)
            except KeyboardInterrupt:
                tell("Interrupted." + (" Run the same command with --resume to go on." if out else ""))
                raise

    if not quiet:
        details = "".join(f", {count:,} {what}" for what, count in sorted(counts.items()) if count)
        tell(f"{rows(progress.rows)} of {name_of(file)} in {progress.seconds:.1f} s{details}.")
    for cause, count in causes.items():
        tell(f"The LLM gave no answer ({cause}) for {rows(count)}; the local guess stands there.")
    if done.failed:
        tell(f"{rows(done.failed)} of the earlier run failed; see the errors in {out}.")
    if counts["bad"] or done.failed:
        raise typer.Exit(1)
