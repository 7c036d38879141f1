"""Clean a message: keep the person's own words, and remember where they stood."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

from router.text.allowance import UNLIMITED, Allowance
from router.text.clauses import Clause, split
from router.text.content import as_text
from router.text.host import own_spans
from router.text.material import Material, find_material
from router.text.scan import blanked, chunks, matches

HEAD, TAIL = 1400, 600
"""How many characters the tiers read from each end of a long request."""
# Past this many, only the last block is kept: a great many objects would set off a long garbage collection.
_MOST_BLOCKS = 200

# One character for one, so that offsets hold.
_FOLD = {
    **{code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)},
    **dict.fromkeys([*range(9), 11, 12, *range(14, 32), 127, 0xA0, *range(0x2000, 0x200B), 0x3000], ord(" ")),
    **dict.fromkeys([0xAD, 0x200C, 0x200D, 0x200E, 0x200F, 0x2060, 0xFE0F, 0xFEFF], 0x200B),
    **{
        ord(odd): ord(plain)
        for odds, plain in {
            "‘’‚‛ʼ´′": "'",
            "“”„«»「」『』″": '"',
            "‐‑‒–−": "-",
            "—―、": ",",
            "…。": ".",
            "؟⁇⁈⁉‽": "?",
            "İ": "i",
            "\u2028\u2029\x85": "\n",
        }.items()
        for odd in odds
    },
}
_TERMINAL_CODE = re.compile(r"\x1b\[[0-9;?]{0,20}[A-Za-z]")
_WHOLLY_QUOTED = re.compile(r"""\s*(?:"[^"]*"|`[^`]*`)\s*""")


Piece = tuple[str, int, int]
"""Some of the person's words or a marker, and its span in the original."""


@dataclass(slots=True)
class OwnWords:
    """The person's words in a message, and where they stood."""

    original: str
    request: str
    """The words as typed, with a marker such as "[pasted code]" for each block."""
    folded: str
    """`request` in lower case with plain punctuation, at the same offsets."""
    material: list[Material]
    _starts: list[int]
    _pieces: list[Piece]

    def locate(self, start: int, end: int) -> tuple[int, int]:
        """Where `request[start:end]` stands in the original."""
        if len(self._pieces) == 1 and not self.material:
            return self._pieces[0][1] + start, self._pieces[0][1] + end
        first = self._origin(start, bisect_right(self._starts, start) - 1)
        return first, max(first, self._origin(end, bisect_right(self._starts, max(end - 1, start)) - 1))

    def _origin(self, offset: int, piece: int) -> int:
        _, start, end = self._pieces[piece]
        return min(start + offset - self._starts[piece], end)


@dataclass(slots=True)
class Message(OwnWords):
    """A message as the tiers read it. Its `request` holds only the ends of a long one."""

    whole: Clause
    clauses: list[Clause]
    _all_pieces: list[Piece]
    _uncut: OwnWords | None = None

    @property
    def empty(self) -> bool:
        """There is neither a request nor material."""
        return not self.material and not self.folded.replace("\u200b", "").strip()

    @property
    def uncut(self) -> OwnWords:
        """All the person's words, for a caller's patterns."""
        if self._pieces is not self._all_pieces and self._uncut is None:
            request, folded, starts = _joined(self._all_pieces)
            self._uncut = OwnWords(self.original, request, folded, self.material, starts, self._all_pieces)
        return self._uncut or self


def clean(content: object, prefixes: Sequence[str] = (), allowance: Allowance = UNLIMITED) -> Message:
    """Set aside the host's text and pasted material, then split what is left."""
    original = as_text(content, allowance)
    material: list[Material] = []
    pieces: list[Piece] = []
    for start, end in own_spans(original, prefixes):
        for block in find_material(original, start, end):
            material[_MOST_BLOCKS:] = [block]
            pieces += _own(original, start, block.start)
            pieces.append((f"[pasted {block.kind}]", block.start, block.end))
            start = block.end
        pieces += _own(original, start, end)
    pieces = pieces or [("", 0, 0)]
    kept = _bounded(pieces)
    request, folded, starts = _joined(kept)
    # A request that is nothing but a quotation is the person's own.
    quoted = folded[:1] in '"`' and _WHOLLY_QUOTED.fullmatch(folded)
    whole, clauses = split(f" {folded[1:-1]}" if quoted else folded)
    return Message(original, request, folded, material, starts, kept, whole, clauses, pieces)


def _joined(pieces: list[Piece]) -> tuple[str, str, list[int]]:
    """The pieces a line each, as typed and folded, and where each starts."""
    starts = [0]
    for text, _, _ in pieces[:-1]:
        starts.append(starts[-1] + len(text) + 1)
    request = "\n".join([text for text, _, _ in pieces])
    folded = request.lower() if request.isascii() else "".join([c.translate(_FOLD).lower() for c in chunks(request)])
    if "\x1b" in request:
        # Text copied from a terminal may carry its colour codes, which would stick to the words.
        folded = blanked(folded, matches(_TERMINAL_CODE, request, 0, len(request)))
    return request, folded, starts


def _own(original: str, start: int, end: int) -> list[Piece]:
    text = original[start:end].lstrip()
    start, text = end - len(text), text.rstrip()
    return [(text, start, start + len(text))] if text else []


def _bounded(pieces: list[Piece]) -> list[Piece]:
    if len(pieces) == 1 and len(pieces[0][0]) < HEAD + TAIL:
        return pieces
    total = sum([len(text) + 1 for text, _, _ in pieces])
    if total <= HEAD + TAIL:
        return pieces
    kept, offset = [], 0
    for text, start, end in pieces:
        head, tail = HEAD - offset, total - TAIL - offset
        offset += len(text) + 1
        if head >= len(text) or tail <= 0:
            kept.append((text, start, end))
        elif len(text) == end - start:
            if head > 0:
                kept.append((text[:head], start, start + head))
            if tail < len(text):
                kept.append((text[tail:], start + tail, end))
    return kept
