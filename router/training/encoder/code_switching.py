"""Put words of another language into English rows, so that what those teach carries over."""

import random
from collections.abc import Sequence

import wordfreq
from torch import Tensor, nn

from router.training.encoder.vocabulary import MAIN_LANGUAGES, UNSPACED_LANGUAGES

_WORD_START = "▁"
_WORDS_A_LANGUAGE = 30_000
# The nearest word of another language is taken for a translation above this cosine.
_CLOSE = 0.45
_SHARE_OF_ROWS, _SHARE_OF_WORDS = 0.3, 0.8


class CodeSwitching:
    """The base model's word vectors are its dictionary. Only words of one piece change, so a row keeps its length."""

    def __init__(self, pieces: Sequence[str], vectors: Tensor) -> None:
        ids = {piece: n for n, piece in enumerate(pieces)}
        directions = nn.functional.normalize(vectors - vectors.mean(0))
        english = set(_words("en"))
        sources = [ids[piece] for word in english if (piece := _WORD_START + word) in ids]
        self._continues = [piece[:1].isalpha() for piece in pieces]
        self._translations = []
        for language in MAIN_LANGUAGES:
            forms = (form for word in _words(language) if word not in english for form in _forms(word, language))
            targets = sorted({ids[form] for form in forms if form in ids})
            cosines, nearest = (directions[sources] @ directions[targets].T).max(1)
            found = zip(sources, nearest.tolist(), cosines.tolist(), strict=True)
            self._translations.append({source: targets[n] for source, n, cosine in found if cosine > _CLOSE})

    def __call__(self, ids: list[int], chance: random.Random) -> list[int]:
        if chance.random() >= _SHARE_OF_ROWS:
            return ids
        translations = chance.choice(self._translations)
        ends_a_word = [*(not self._continues[following] for following in ids[1:]), True]
        return [
            translations.get(piece, piece) if whole and chance.random() < _SHARE_OF_WORDS else piece
            for piece, whole in zip(ids, ends_a_word, strict=True)
        ]


def _words(language: str) -> list[str]:
    return [word for word in wordfreq.top_n_list(language, _WORDS_A_LANGUAGE) if word.isalpha()]


def _forms(word: str, language: str) -> tuple[str, ...]:
    return (word,) if language in UNSPACED_LANGUAGES else (_WORD_START + word, _WORD_START + word.capitalize())
