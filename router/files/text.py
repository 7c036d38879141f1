"""Read a file or a pipe as text, in any of the encodings that people's programs save."""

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

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_UNMARKED_UTF16 = ["utf_16_le", "utf_16_be"]
# To the library any few bytes, such as "?!", pass for Chinese in UTF-16. A real file has a line break or a word.
_ASCII_IN_UTF16 = re.compile(rb"\0\n|\n\0|\0.\0")
# The library's default of 0.2 refuses a short line in curly quotes.
_MOST_MESS = 0.45
_HEAD_BYTES = 1 << 16
_HEAD_LINES = 64
_PAUSE_SECONDS = 0.1
_PIECE_CHARACTERS = 1 << 20
# The end of a line that has more on it than spaces and a byte order mark.
_WHOLE_LINE = re.compile(rb"(?<!\xef\xbb)[^\s\0\xfe\xff][ \t\0]*[\r\n]")
_STRAY_BYTE = re.compile("[\udc80-\udcff]")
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


def detect_encoding(data: bytes) -> str | None:
    """Return the codec that charset-normalizer picks among the supported ones, or None if none fits."""
    from charset_normalizer import from_bytes

    candidates = _ENCODINGS + _UNMARKED_UTF16 if _ASCII_IN_UTF16.search(data) else _ENCODINGS
    match = from_bytes(data, cp_isolation=candidates, threshold=_MOST_MESS, preemptive_behaviour=False).best()
    return None if match is None else "utf_8_sig" if match.encoding == "utf_8" else match.encoding


@dataclass(frozen=True)
class Source:
    """An open text file, in which every line break reads as "\\n".

    Attributes:
        name: What to call it in a message.
        head: Its beginning, to tell the format by. Of a pipe, only what had arrived.
        pieces: Its lines, a very long one in several pieces. Check each with `undecodable`.
    """

    name: str
    head: str
    pieces: Iterator[str]

    def lines(self) -> Iterator[str]:
        """Yield whole lines, however long."""
        parts: list[str] = []
        for piece in self.pieces:
            parts.append(piece)
            if piece.endswith("\n"):
                yield "".join(parts)
                parts.clear()
        if parts:
            yield "".join(parts)


def read_text(path: FilePath, *, limit: int | None = None) -> str:
    """Return the whole of a file, or of standard input for "-". `limit` is the most characters to accept."""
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
    """Count a file's lines roughly, for a progress bar. Return None for a pipe, which can be read only once."""
    if os.fspath(path) == STDIN or not os.path.isfile(path):
        return None
    with open(path, "rb") as file:
        return sum(block.count(b"\n") for block in iter(lambda: file.read(_HEAD_BYTES), b"")) or None


def name_of(path: FilePath) -> str:
    """Return what to call a file in a message."""
    return "standard input" if os.fspath(path) == STDIN else os.fspath(path)


def undecodable(text: str) -> bool:
    """Whether text from a `Source` holds bytes that no known encoding explains."""
    return not text.isascii() and _STRAY_BYTE.search(text) is not None


@contextmanager
def open_source(path: FilePath) -> Iterator[Source]:
    """Open a file, or standard input for "-", to read it in bounded memory."""
    name = name_of(path)
    with ExitStack() as stack:
        try:
            is_stdin = os.fspath(path) == STDIN
            stream = _Peekable(_standard_input() if is_stdin else stack.enter_context(open(path, "rb", buffering=0)))
        except (OSError, ValueError) as error:
            raise _unreadable(name, error) from None
        for signature, what in _OTHER_FORMATS.items():
            if stream.head.startswith(signature):
                raise InputError(f"{name} is {what}")
        encoding = detect_encoding(_whole_characters(stream.head)) or ""
        # The head settles only how wide a line break is: a file's first accent may come after a million rows.
        wide = encoding.startswith(("utf_16", "utf_32"))
        encoding, errors = (encoding, "replace") if wide else ("utf_8", "surrogateescape")
        text = stack.enter_context(io.TextIOWrapper(io.BufferedReader(stream), encoding, errors))
        head = re.sub("\r\n?", "\n", stream.head.decode(encoding, "replace")).lstrip("\ufeff")
        yield Source(name, head, _pieces(text, name))


def _whole_characters(head: bytes) -> bytes:
    """Drop the half of a UTF-16 character that a head may end in. A character with a zero byte in it is whole."""
    zero = head.rfind(b"\0", _HEAD_BYTES - 256)
    return head[: (len(head) if zero < 0 else zero + 2) // 2 * 2]


def _pieces(text: io.TextIOWrapper, name: str) -> Iterator[str]:
    try:
        while piece := text.readline(_PIECE_CHARACTERS):
            # Files joined with `cat` have a byte order mark wherever one of them began, and DOS ends one with ^Z.
            piece = piece.lstrip("\ufeff").removesuffix("\x1a")
            if undecodable(piece) and detect_encoding(raw := piece.encode(errors="surrogateescape")) == "cp1252":
                piece = raw.decode("cp1252")
            if piece:
                yield piece
    except OSError as error:
        raise _unreadable(name, error) from None


class _Peekable(io.RawIOBase):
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
        block: bytes = b"" if self._ended else self._stream.read(size) or b""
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
    # Python aborts on its way out if a thread is still waiting inside the buffer.
    return getattr(sys.stdin.buffer, "raw", sys.stdin.buffer)


def _unreadable(name: str, error: Exception) -> InputError:
    return InputError(f"cannot read {name}: {getattr(error, 'strerror', None) or error}")
