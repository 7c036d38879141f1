"""Where `router batch` writes. Earlier results stay until a run has finished, and any run can be resumed."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any, BinaryIO

from router.cli.jobs import Job
from router.cli.results import Done, JsonLines, Table, skip_done
from router.errors import InputError
from router.files.writing import PRIVATE, draft_of, has_content, open_file, put_in_place

Digest = Callable[[Job], str]


@dataclass
class ResultsFile:
    file: BinaryIO
    form: JsonLines | Table
    digest: Digest
    jobs: Iterator[Job]
    """The jobs whose rows are still to be written."""
    earlier: Done
    """What a resumed run had written."""
    is_draft: bool = False
    written: int = 0
    failed: int = 0

    def write(self, job: Job, result: Any) -> None:
        self.file.write(self.form.encode(job, self.digest(job), result))
        self.file.flush()
        self.written += 1
        self.failed += isinstance(result, InputError)

    @property
    def has_decisions(self) -> bool:
        return self.earlier.rows + self.written > self.earlier.failed + self.failed

    @property
    def discarded(self) -> bool:
        """Nothing but errors is no reason to give up earlier results."""
        return self.is_draft and self.earlier.rows + self.written > 0 and not self.has_decisions


def unfinished(out: Path) -> Path | None:
    """Return the file in which a run that is to replace `out` keeps its rows."""
    return draft_of(out, "partial") if has_content(out) else None


@contextmanager
def open_results(
    out: Path | None, form: JsonLines | Table, jobs: Iterator[Job], digest: Digest, *, resume: bool, mode: int
) -> Iterator[ResultsFile]:
    """Open and lock `out`, or standard output for None. `mode` is for a new file."""
    # An input that cannot be read must fail before anything is created.
    first = list(islice(jobs, 1))
    jobs = chain(first, jobs)
    with ExitStack() as stack:
        file = stack.enter_context(_locked(out, mode)) if out else sys.stdout.buffer
        if draft := out and unfinished(out):
            if not resume:
                draft.unlink(missing_ok=True)
            elif not (draft.is_file() and _begins_with(draft, form, [digest(job) for job in first])):
                draft = None
        if draft:
            file = stack.enter_context(open_file(draft, "ab" if resume else "xb", PRIVATE))
        path, earlier = draft or out, Done()
        if path and resume:
            form = form.as_begun(path)
            earlier = skip_done(path, form, jobs, digest)
        if path and path.is_file():
            file.truncate(earlier.size)
        results = ResultsFile(file, form, digest, jobs, earlier, is_draft=bool(draft))
        try:
            if not earlier.rows:
                file.write(form.header)
            yield results
        except Exception:
            if draft and not results.has_decisions:
                _discard(file, draft)
            raise
        if draft and results.discarded:
            _discard(file, draft)
        elif draft and out:
            file.close()
            put_in_place(draft, out)


def _discard(file: BinaryIO, draft: Path) -> None:
    with suppress(OSError):
        file.close()
    draft.unlink()


def _begins_with(draft: Path, form: JsonLines | Table, digests: list[str]) -> bool:
    """Whether a draft is this run's. One that another command left must not keep `out` from being resumed."""
    with draft.open("rb") as file, suppress(InputError):
        return all(row.digest in digests for row in islice(form.as_begun(draft).written(file), 1))
    return False


@contextmanager
def _locked(out: Path, mode: int) -> Iterator[BinaryIO]:
    """It is opened to append, so that nothing is lost yet."""
    try:
        file = open_file(out, "ab", mode)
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
