"""What a taxonomy reads in a message. A change to the words or features needs a new version of its file."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from router.cascade.decision import Evidence
from router.cascade.rules import Cue, evidence
from router.text.clean import Message, OwnWords
from router.text.material import excerpt
from router.text.scan import blanked, chunks, matches
from router.text.word_lists import Words

# Beside the person's own words, what they pasted counts for less.
_OWN_SHARE, _PASTED_SHARE = 0.93, 0.37
_MARKER = re.compile(r"\[pasted (?:error|log|code|quote)\]")
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
# `\w` leaves out the vowel signs of Indic scripts and the points of Arabic and Hebrew.
_SIGNS = "\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0970-\u0dff"
_ASCII_WORD = re.compile(r"[a-z0-9]+")
_WORD = re.compile(rf"[{_UNSPACED}\u2600-\u27bf\U0001f300-\U0001faff]|(?:[^\W_{_UNSPACED}]|[{_SIGNS}])+")
_ACCENTS = re.compile("[\u0300-\u036f\u200b-\u200d’ʼ]")
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
# These count as words and in pairs. Their letters would only make unrelated sentences look alike.
FILLER = Words("""
    a, an, the, i, im, ive, id, me, my, we, our, you, your, it, its, this, that, there, is, are, am, was, be, been,
    do, does, did, have, has, can, could, would, will, should, to, of, for, in, on, at, with, from, about, and, or,
    if, so, what, whats, how, please, want, need, like, know, tell, get, some, any, just
""")
_LONGEST_WORD, _STEM, _REACH = 30, 5, 3


class Passage(NamedTuple):
    """A part of a message, and how much it counts."""

    text: str
    words: list[str]
    share: float


def _unmarked(text: str) -> str:
    """A request with blanks where its markers for pasted material stood, so that offsets hold."""
    return blanked(text, matches(_MARKER, text, 0, len(text)))


def passages(message: Message) -> list[Passage]:
    """The person's own words and what they pasted. Examples and later messages both come through here."""
    request, material = message.request, message.material
    texts = [_unmarked(request), excerpt(message.original, material)] if material else [request]
    found = [(text.strip(), own) for text in texts if (own := words(text))]
    shares = (_OWN_SHARE, _PASTED_SHARE) if len(found) == 2 else (1.0,)
    return [Passage(*part, share) for part, share in zip(found, shares, strict=False)]


def mixture(read: list[Passage]) -> list[tuple[str, float]]:
    """The passages as an encoder takes them."""
    return [(passage.text, passage.share) for passage in read]


def words(text: str) -> list[str]:
    """Words without case, accents or apostrophes. In a script with no spaces, each character is one."""
    text = _COLOUR.sub("", text.replace("'", ""))
    if text.isascii():
        return _ASCII_WORD.findall(text.lower())
    plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    return _WORD.findall(unicodedata.normalize("NFC", plain))


def wording(read: list[Passage]) -> str:
    """Equal for texts that differ only in case, spacing, accents and punctuation."""
    return " ".join([word for passage in read for word in passage.words])


def spelled_out(label: str) -> str:
    """`lostCard` and `lost_card` as "lost card"."""
    return " ".join(_HUMP.sub(" ", label).replace("_", " ").split())


def stems(own: list[str]) -> list[str]:
    return [word[:_STEM] for word in own]


def features(own: list[str]) -> dict[str, set[str]]:
    """Words, pairs of neighbours, pairs of stems that stand near each other, and runs of letters."""
    short = stems(own)
    padded = [f" {word[:_LONGEST_WORD]} " for word in set(own) - FILLER]
    return {
        "words": set(own),
        "pairs": set(map(" ".join, zip(["^", *own], [*own, "$"], strict=True))),
        "near": {
            f"{one} {other}" if one < other else f"{other} {one}"
            for gap in range(1, _REACH + 1)
            for one, other in zip(short, short[gap:], strict=False)
        },
        "letters": {word[n : n + size] for word in padded for size in (2, 3, 4) for n in range(len(word) - size + 1)},
    }


def only_pasted(message: OwnWords) -> bool:
    """The person added no words to what they pasted, so that is their request."""
    return bool(message.material) and not any(map(words, chunks(_unmarked(message.request))))


def pattern_matches(rules: Sequence[Cue], message: Message) -> dict[str, Evidence]:
    """The first match of each label's patterns in all the person's words."""
    if not rules:
        return {}
    own = message.uncut
    if only_pasted(own):
        start = message.material[0].start
        text = message.original[start : message.material[-1].end]
        spans = [(rule.name, found.span()) for rule in rules if (found := rule.search(text))]
        hits = [evidence(name, message, start + first, start + last) for name, (first, last) in spans]
    else:
        if message.material:
            own = replace(own, request=_unmarked(own.request), folded=_unmarked(own.folded))
        hits = [hit for rule in rules if (hit := rule.find(own))]
    first: dict[str, Evidence] = {}
    for hit in hits:
        first.setdefault(hit.rule, hit)
    return first
