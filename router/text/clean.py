"""Clean a message: keep the person's own words, and remember where they stood."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

from router.text.clauses import Clause, split
from router.text.content import as_text
from router.text.host import own_spans
from router.text.material import Material, find_material

HEAD, TAIL = 1400, 600
"""How many characters the tiers read from each end of a long request."""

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


@dataclass(slots=True)
class Message:
    """A message as the tiers read it."""

    original: str
    request: str
    """The person's words as typed, bounded, with a marker such as "[pasted code]" for each block."""
    folded: str
    """`request` in lower case with plain punctuation, at the same offsets."""
    material: list[Material]
    whole: Clause
    clauses: list[Clause]
    _starts: list[int]
    _sources: list[tuple[int, int]]

    @property
    def empty(self) -> bool:
        """There is neither a request nor material."""
        return not self.material and not self.folded.replace("\u200b", "").strip()

    def locate(self, start: int, end: int) -> tuple[int, int]:
        """Where `request[start:end]` stands in the original."""
        if len(self._sources) == 1 and not self.material:
            return self._sources[0][0] + start, self._sources[0][0] + end
        first = self._origin(start, bisect_right(self._starts, start) - 1)
        return first, max(first, self._origin(end, bisect_right(self._starts, max(end - 1, start)) - 1))

    def _origin(self, offset: int, piece: int) -> int:
        start, end = self._sources[piece]
        return min(start + offset - self._starts[piece], end)


def clean(content: object, prefixes: Sequence[str] = ()) -> Message:
    """Set aside the host's text and pasted material, then split what is left."""
    original = as_text(content)
    material: list[Material] = []
    pieces: list[tuple[str, int, int]] = []
    for start, end in own_spans(original, prefixes):
        for block in find_material(original, start, end):
            material.append(block)
            pieces += _own(original, start, block.start)
            pieces.append((f"[pasted {block.kind}]", block.start, block.end))
            start = block.end
        pieces += _own(original, start, end)
    pieces = _bounded(pieces) or [("", 0, 0)]

    starts = [0]
    for text, _, _ in pieces[:-1]:
        starts.append(starts[-1] + len(text) + 1)
    request = "\n".join([text for text, _, _ in pieces])
    folded = (request if request.isascii() else request.translate(_FOLD)).lower()
    if "\x1b" in request:
        folded = _uncoloured(request, folded)
    # A request that is nothing but a quotation is the person's own.
    quoted = folded[:1] in '"`' and _WHOLLY_QUOTED.fullmatch(folded)
    whole, clauses = split(f" {folded[1:-1]}" if quoted else folded)
    return Message(original, request, folded, material, whole, clauses, starts, [p[1:] for p in pieces])


def _uncoloured(request: str, folded: str) -> str:
    """Text copied from a terminal may carry its colour codes, which would stick to the words."""
    for code in _TERMINAL_CODE.finditer(request):
        folded = folded[: code.start()] + " " * len(code[0]) + folded[code.end() :]
    return folded


def _own(original: str, start: int, end: int) -> list[tuple[str, int, int]]:
    text = original[start:end].lstrip()
    start, text = end - len(text), text.rstrip()
    return [(text, start, start + len(text))] if text else []


def _bounded(pieces: list[tuple[str, int, int]]) -> list[tuple[str, int, int]]:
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
