"""Small vectors of English words, so that "parcel" counts for a label whose examples say "package".

Only fitting reads them: it folds them into a weight for each word. `python -m router.taxonomy.lexicon`
builds them again, from an encoder that reads each word of its vocabulary alone.
"""

from functools import cache
from pathlib import Path

import numpy as np

from router.classifier import storage
from router.classifier.softmax_solver import Floats

_FILE = Path(__file__).with_name("lexicon.gz")
_FORMAT, _VERSION = "router-lexicon", 1
_ENCODER = "Xenova/all-MiniLM-L6-v2"
_DIMENSIONS = 96
# Steps this coarse lose next to nothing, and compress to under three bits a number.
_STEP = 0.6 / _DIMENSIONS**0.5


@cache
def lexicon() -> tuple[dict[str, int], Floats]:
    """Each word's row, and the rows, whose mean length is 1."""
    header, body = storage.read(_FILE, _FORMAT, _VERSION)
    steps = np.frombuffer(body, np.int8).reshape(len(header["words"]), -1)
    return {word: n for n, word in enumerate(header["words"])}, steps.astype(np.float32) * np.float32(header["step"])


def build() -> None:
    from router.classifier.encoder import Encoder

    encoder = Encoder(_ENCODER)
    words = sorted(word for word in encoder.tokenizer.get_vocab() if word.isascii() and word.isalpha())
    reduced = encoder.word_space(words, _DIMENSIONS)
    steps = np.rint(reduced / np.linalg.norm(reduced, axis=1).mean() / _STEP).astype(np.int8)
    storage.write(_FILE, _FORMAT, _VERSION, {"encoder": _ENCODER, "step": _STEP, "words": words}, steps.tobytes())


if __name__ == "__main__":
    build()
