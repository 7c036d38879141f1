"""Turn a file's bytes into text, whichever program saved it."""

import codecs
import io
import os
import re
import select
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any

from router.errors import InputError

FilePath = str | os.PathLike[str]

STDIN = "-"
NOT_TEXT = "it is neither UTF-8 nor Western European (Windows-1252) text; save the file as UTF-8"

_HEAD_BYTES = 1 << 16
_HEAD_LINES = 64
_PAUSE_SECONDS = 0.1
# The end of a line that has more on it than spaces and a byte order mark.
_WHOLE_LINE = re.compile(rb"(?<!\xef\xbb)[^\s\0\xfe\xff][ \t\0]*[\r\n]")
_PIECE_CHARACTERS = 1 << 20
# UTF-32's little-endian mark begins with UTF-16's, so it comes first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_OTHER_FORMATS = {
    b"PK\x03\x04": "a spreadsheet or a zip archive; export it as CSV",
    b"\xd0\xcf\x11\xe0": "an Excel workbook or another Office file; export it as CSV",
    b"\x1f\x8b": "compressed with gzip; unpack it first",
    b"\x28\xb5\x2f\xfd": "compressed with zstd; unpack it first",
    b"\xfd7zXZ": "compressed with xz; unpack it first",
    b"PAR1\x15": "a Parquet file; export it as JSONL or CSV",
    b"SQLite format 3\0": "an SQLite database; export it as JSONL or CSV",
    b"%PDF-": "a PDF, not a text file",
    b"\x89PNG": "an image, not a text file",
    b"\xff\xd8\xff": "an image, not a text file",
    b"{\\rtf": "rich text (RTF); save it as plain text",
}
_STRAY_BYTE = re.compile("[\udc80-\udcff]")
# Western words have an accent here and there. Whole words of high bytes are Cyrillic, Greek or CJK.
_OTHER_SCRIPT = re.compile(rb"[\xc0-\xff]{4}|[\x80-\xff]{6}")


@dataclass(frozen=True)
class Source:
    """An open file. Every line break reads as "\\n"."""

    name: str
    head: str
    """Its beginning, to tell the format by. Of a pipe, only what had arrived."""
    pieces: Iterator[str]
    """Its lines, a very long one in several pieces. See `undecodable`."""

    def lines(self) -> Iterator[str]:
        parts: list[str] = []
        for piece in self.pieces:
            parts.append(piece)
            if piece.endswith("\n"):
                yield "".join(parts)
                parts.clear()
        if parts:
            yield "".join(parts)


def read_text(path: FilePath, *, limit: int | None = None) -> str:
    """The whole of a file, or of standard input for "-". `limit` is the most characters to accept."""
    with open_source(path) as source:
        pieces, length, line = [], 0, 1
        for piece in source.pieces:
            if undecodable(piece):
                raise InputError(f"{source.name}, line {line}: {NOT_TEXT}")
            pieces.append(piece)
            length += len(piece)
            line += piece.endswith("\n")
            if limit is not None and length - piece.endswith("\n") > limit:
                raise InputError(f"{source.name} is over the limit of {limit:,} characters")
        return "".join(pieces)


def count_lines(path: FilePath) -> int | None:
    """Roughly how many lines a file has, for a progress bar. None for a pipe, which can be read only once."""
    if os.fspath(path) == STDIN or not os.path.isfile(path):
        return None
    with open(path, "rb") as file:
        return sum(block.count(b"\n") for block in iter(lambda: file.read(_HEAD_BYTES), b"")) or None


def name_of(path: FilePath) -> str:
    """What to call a file in a message."""
    return "standard input" if os.fspath(path) == STDIN else os.fspath(path)


def undecodable(text: str) -> bool:
    """Whether text from a `Source` holds bytes that no known encoding explains."""
    return not text.isascii() and _STRAY_BYTE.search(text) is not None


@contextmanager
def open_source(path: FilePath) -> Iterator[Source]:
    name = name_of(path)
    with ExitStack() as stack:
        try:
            stream = _Rewound(_standard_input() if os.fspath(path) == STDIN else stack.enter_context(open(path, "rb")))
        except (OSError, ValueError) as error:
            raise _unreadable(name, error) from None
        head = stream.head
        for signature, what in _OTHER_FORMATS.items():
            if head.startswith(signature):
                raise InputError(f"{name} is {what}")
        encoding = _encoding(head)
        errors = "surrogateescape" if encoding == "utf-8" else "replace"
        text = stack.enter_context(io.TextIOWrapper(io.BufferedReader(stream), encoding, errors))
        beginning = re.sub("\r\n?", "\n", head.decode(encoding, "replace")).lstrip("\ufeff")
        yield Source(name, beginning, _pieces(text, name))


class _Rewound(io.RawIOBase):
    """A stream whose beginning can be looked at first, even if it is a pipe. Closing it leaves the stream open."""

    def __init__(self, stream: Any) -> None:
        self._stream, self._ended = stream, False
        head = b""
        # A pipe's writer may pause anywhere, and may be waiting for the answer to its first line.
        while not self._ended and len(head) < _HEAD_BYTES:
            if _WHOLE_LINE.search(head) and (head.count(b"\n") > _HEAD_LINES or not _has_more(stream)):
                break
            head += self._read(_HEAD_BYTES - len(head))
        self.head = self._unread = head

    def _read(self, size: int) -> bytes:
        # A terminal reports its end once, and would then wait for more.
        block: bytes = b"" if self._ended else self._stream.read1(size)
        self._ended = not block
        return block

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        block, self._unread = self._unread[: len(buffer)], self._unread[len(buffer) :]
        block = block or self._read(len(buffer))
        buffer[: len(block)] = block
        return len(block)


def _has_more(stream: Any) -> bool:
    try:
        return bool(select.select([stream], [], [], _PAUSE_SECONDS)[0])
    except (OSError, ValueError):
        return False


def _standard_input() -> Any:
    if sys.stdin is None:
        raise ValueError("it is closed")
    return sys.stdin.buffer


def _unreadable(name: str, error: Exception) -> InputError:
    return InputError(f"cannot read {name}: {getattr(error, 'strerror', None) or error}")


def _encoding(head: bytes) -> str:
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding
    # With no mark, UTF-16 shows by the zero byte beside each ASCII character, if only the line breaks.
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if even == odd:
        return "utf-8"
    encoding = "utf-16-le" if odd > even else "utf-16-be"
    text = head.decode(encoding, "ignore")
    mostly_ascii = abs(odd - even) > max(1, len(head) / 8)
    has_breaks = "\n" in text and "\ufffd" in head[:-3].decode("utf-8", "replace").rstrip("\ufffd")
    return encoding if (mostly_ascii or has_breaks) and "\0" not in text else "utf-8"


def _pieces(text: io.TextIOWrapper, name: str) -> Iterator[str]:
    try:
        while piece := text.readline(_PIECE_CHARACTERS):
            # Files joined with `cat` have a byte order mark wherever one of them began, and DOS ends one with ^Z.
            if piece := piece.lstrip("\ufeff").removesuffix("\x1a"):
                yield _as_western(piece) if undecodable(piece) else piece
    except OSError as error:
        raise _unreadable(name, error) from None


def _as_western(line: str) -> str:
    """Each line is judged alone, since a file's first accent may come after a million rows."""
    raw = line.encode("utf-8", "surrogateescape")
    partly_utf8 = sum(not character.isascii() for character in _STRAY_BYTE.sub("", line))
    if partly_utf8 >= len(_STRAY_BYTE.findall(line)) or _OTHER_SCRIPT.search(raw):
        return line
    try:
        return raw.decode("cp1252")
    except UnicodeDecodeError:
        return line
