"""Open a batch's output without harm to its input, and find where an earlier run stopped."""

import os
import stat
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

from router.cli.jobs import Job
from router.cli.results import VERSION, JsonLines, Table
from router.errors import InputError
from router.files.text import STDIN, name_of


class Done(NamedTuple):
    """The rows that an earlier run wrote, the bad ones among them, and the bytes that they take."""

    rows: int = 0
    failed: int = 0
    size: int = 0


def require_a_place(out: Path) -> None:
    """Found out before a long run, not after it."""
    if out.is_dir() or not out.parent.is_dir():
        raise InputError(f"cannot write {out}: {'it is a folder' if out.is_dir() else 'its folder does not exist'}")


def refuse_overwriting(out: Path | None, inputs: Iterable[Path | None]) -> None:
    """Links and shell redirections count too: `>> input` would feed the batch its own rows for ever."""
    target = _identity(out, sys.stdout)
    for path in filter(None, inputs):
        if target and target == _identity(None if str(path) == STDIN else path, sys.stdin):
            raise InputError(f"the output would overwrite {name_of(path)}, which this command reads; name another file")


def _identity(path: Path | None, stream: object) -> tuple[int, int] | None:
    try:
        status = os.stat(path if path else stream.fileno())  # type: ignore[attr-defined]
    except (OSError, ValueError, AttributeError):
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


@contextmanager
def open_output(out: Path | None) -> Iterator[BinaryIO]:
    """Opened to append, so that nothing is lost until the caller has reason to truncate it."""
    if out is None:
        yield sys.stdout.buffer
        return
    try:
        file = out.open("ab")
    except OSError as error:
        raise InputError(f"cannot write {out}: {error.strerror}") from None
    with file:
        if sys.platform != "win32" and out.is_file():
            import fcntl

            # Some network file systems have no locks.
            with suppress(OSError):
                try:
                    fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                except BlockingIOError:
                    raise InputError(f"another batch is writing {out}") from None
        yield file


def skip_done(out: Path, form: JsonLines | Table, jobs: Iterator[Job], digest: Callable[[Job], str]) -> Done:
    """Take from `jobs` those that `out` already holds, checking that each row there came from its job."""
    done = Done()
    with out.open("rb") as file:
        for row in form.written(file):
            if not row.digest.startswith(f"v{VERSION}:"):
                raise InputError(f"cannot resume {out}: another release wrote it, and this one reads version {VERSION}")
            job = next(jobs, None)
            if job is None or (job.line, digest(job)) != (row.line, row.digest):
                where = f"its row {done.rows + 1:,} did not come from {job.place}" if job else "it has more rows"
                raise InputError(
                    f"cannot resume {out}: it was made from another input or with other flags ({where}). "
                    "Leave out --resume to start again."
                )
            done = Done(done.rows + 1, done.failed + row.failed, row.end)
    return done
