"""Check and open a command's output, so that it harms none of the command's inputs."""

import os
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from router.errors import InputError
from router.files.text import STDIN, name_of


def require_folder(out: Path) -> None:
    """Refuse a path that cannot be written before a long run, not after it."""
    if out.is_dir() or not out.parent.is_dir():
        raise InputError(f"cannot write {out}: {'it is a folder' if out.is_dir() else 'its folder does not exist'}")


def refuse_overwriting(out: Path | None, inputs: Iterable[Path | None]) -> None:
    """Refuse an output that is an input, even by a link or a redirection: `>> input` would never end."""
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
    """Open and lock a file, or standard output for None.

    It is opened to append, so that nothing is lost until the caller has reason to truncate it.
    """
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
