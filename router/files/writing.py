"""The one way to write a file: check the destination first, then replace it whole and keep its mode and links."""

import os
import shutil
import stat
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, BinaryIO
from uuid import uuid4

from router.errors import InputError
from router.files.text import STDIN, FilePath, name_of

SHARED, PRIVATE = 0o666, 0o600
"""Modes for a new file, before the umask."""
_LONGEST_NAME = 255


def check_destination(
    out: Path | None, *, in_use: Iterable[Path | None], is_own: Callable[[Path], bool], force: bool
) -> None:
    """Raise `InputError` if writing `out`, or standard output for None, would fail or do harm.

    Args:
        out: The destination. A pipe, a device, an empty file or a new one can always be written.
        in_use: What the run reads or logs to. It is refused even through a link or a redirection.
        is_own: Whether a file has the format that is about to be written.
        force: Replace a file of another format too.
    """
    for path in filter(None, in_use):
        if same_file(path, out):
            raise InputError(f"the output would overwrite {name_of(path)}, which this command uses; name another file")
    if out is None:
        return
    folder = out.parent if out.exists() else Path(os.path.realpath(out)).parent
    if out.is_dir() or not folder.is_dir():
        raise InputError(f"cannot write {out}: {'it is a folder' if out.is_dir() else 'its folder does not exist'}")
    if os.path.islink(os.path.realpath(out)):
        raise InputError(f"cannot write {out}: its links go round in a loop")
    if not (os.access(out, os.W_OK) or os.access(folder, os.W_OK)):
        raise InputError(f"cannot write {out}: permission denied")
    if has_content(out) and not force and not is_own(out):
        raise InputError(f"{out} is not an earlier output of this command; name another file, or add --force")


def same_file(source: Path, out: FilePath | None) -> bool:
    """Whether an input, or standard input for "-", is the file `out`, or standard output for None."""
    read, written = _source_status(source), _status(out or sys.stdout)
    if read and written:
        return stat.S_ISREG(read.st_mode) and os.path.samestat(read, written)
    # A log may not have been created yet.
    return out is not None and os.path.realpath(source) == os.path.realpath(out)


def mode_from(sources: Iterable[Path | None]) -> int:
    """Return the mode for a new file with text from these, which lets in no one whom they keep out."""
    mode = SHARED
    for status in filter(None, map(_source_status, filter(None, sources))):
        if stat.S_ISREG(status.st_mode):
            mode &= status.st_mode | PRIVATE
    return mode


@contextmanager
def new_files_within(mode: int) -> Iterator[None]:
    """Give no file that the process creates meanwhile more than this mode."""
    before = os.umask(0o077)
    os.umask(before | SHARED & ~mode)
    try:
        yield
    finally:
        os.umask(before)


def has_content(path: Path) -> bool:
    """Whether writing here could lose anything."""
    return path.is_file() and path.stat().st_size > 0


def write_file(path: FilePath, data: bytes, mode: int = SHARED) -> None:
    """Write a file whole or not at all. `mode` is for a new file only. An `OSError` names `path`."""
    out = Path(path)
    draft = draft_of(out, uuid4().hex[:8])
    try:
        if draft is None or (out.exists() and not has_content(out)):
            # Someone may be waiting at the other end of a pipe, or hold an empty file open.
            with open_file(out, "wb", mode) as file:
                file.write(data)
            return
        try:
            with open_file(draft, "xb", PRIVATE if out.exists() else mode) as file:
                file.write(data)
            put_in_place(draft, out)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None


def draft_of(out: Path, ending: str) -> Path | None:
    """Name a hidden file beside the one that `out` leads to. Return None if that folder takes no new file."""
    target = Path(os.path.realpath(out))
    name = os.fsdecode(os.fsencode(f"{target.name}.{ending}")[1 - _LONGEST_NAME :])
    return target.with_name(f".{name}") if os.access(target.parent, os.W_OK) else None


def put_in_place(draft: Path, out: Path) -> None:
    """Give `out` the content of a finished draft. It keeps its links, its owner and its permissions."""
    target = os.path.realpath(out)
    if not out.exists():
        draft.replace(target)
        return
    if (old := out.stat()).st_nlink == 1:
        with suppress(OSError):
            if sys.platform != "win32":
                os.chown(draft, old.st_uid, old.st_gid)
            shutil.copystat(target, draft)
            os.utime(draft)
            draft.replace(target)
            return
    # A file that has a second name or another owner, or is mounted by itself, can only be rewritten.
    shutil.copyfile(draft, out)
    draft.unlink()


def open_file(path: FilePath, how: str, mode: int) -> BinaryIO:
    """Open a file for bytes. If it is new, it has `mode` from its first moment."""
    return open(path, how, opener=lambda name, flags: os.open(name, flags, mode))  # type: ignore[return-value]


def _source_status(source: Path) -> os.stat_result | None:
    return _status(sys.stdin if str(source) == STDIN else source)


def _status(file: FilePath | IO[Any]) -> os.stat_result | None:
    try:
        return os.stat(file if isinstance(file, str | os.PathLike) else file.fileno())
    except (OSError, ValueError, AttributeError):
        return None
