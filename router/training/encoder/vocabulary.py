"""Cut the base model's vocabulary, which is four fifths of its size, to the pieces that common languages use."""

import json
import math
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import wordfreq
from tokenizers import Tokenizer

MAIN_LANGUAGES = ("zh", "es", "pt", "fr", "de", "ja", "ru", "ko")
UNSPACED_LANGUAGES = ("zh", "ja")

_PIECES = 97_000
# How much each language counts. Any other keeps only its commonest pieces.
_LANGUAGES = {
    "en": 12.0,
    **dict.fromkeys(MAIN_LANGUAGES, 1.0),
    **dict.fromkeys(("it", "pl", "tr", "nl", "uk", "vi", "id", "ar"), 0.15),
    "hi": 0.05,
}
_WORDS_A_LANGUAGE = 40_000
# A use in the corpus counts as a word of this frequency.
_CORPUS_USE = 2e-5
# A piece can span several words of unspaced text, which no list of words shows, so its own frequency counts too.
_UNSPACED = re.compile(r"[\u3040-\u9fff]")
_OWN_FREQUENCY = {True: 40.0, False: 0.5}
_SPECIAL = 4


def cut_vocabulary(base: Path, texts: Iterable[str]) -> tuple[dict[str, Any], list[int]]:
    """The smaller tokenizer's JSON, and the id that each of its pieces has in the base one."""
    whole = json.loads(base.read_bytes())
    whole |= {"truncation": None, "padding": None, "post_processor": None, "added_tokens": []}
    tokenizer: Any = Tokenizer.from_str(json.dumps(whole))
    pieces = whole["model"]["vocab"]
    uses = [math.exp(score) * _OWN_FREQUENCY[bool(_UNSPACED.search(piece))] for piece, score in pieces]
    for text, weight in (*_common_words(), *((text, _CORPUS_USE) for text in texts)):
        for piece in tokenizer.encode(text).ids:
            uses[piece] += weight
    ranked = sorted(range(len(pieces)), key=uses.__getitem__, reverse=True)[:_PIECES]
    # With its letters kept, a word whose piece was cut can still be spelt.
    letters = {letter for piece in ranked for letter in pieces[piece][0]}
    needed = [*range(_SPECIAL), *(n for n, (piece, _) in enumerate(pieces) if piece in letters)]
    kept = sorted(list(dict.fromkeys([*needed, *ranked]))[:_PIECES])
    # No piece holds a space, so with one, a special token cannot be typed.
    vocabulary = [[" " * (n < _SPECIAL) + pieces[n][0], round(pieces[n][1], 2)] for n in kept]
    return whole | {"model": whole["model"] | {"vocab": vocabulary}}, kept


def _common_words() -> Iterable[tuple[str, float]]:
    for language, share in _LANGUAGES.items():
        frequencies = wordfreq.get_frequency_dict(language)
        for word in wordfreq.top_n_list(language, _WORDS_A_LANGUAGE):
            weight = share * frequencies[word]
            yield word, weight
            # A word has other pieces in the middle of unspaced text, or with a capital, as German nouns have.
            if language in UNSPACED_LANGUAGES:
                yield f",{word}", weight
            else:
                yield word.capitalize(), weight * (1 if language == "de" else 0.1)
