"""Small vectors of English words, so that "parcel" counts for a label whose examples say "package".

Only fitting reads them: it folds them into a weight for each word. `python -m router.training lexicon`
builds them again, from an encoder that reads each word of its vocabulary alone.
"""

from functools import cache
from pathlib import Path

import numpy as np

from router.classifier import storage
from router.classifier.softmax_solver import Floats

LEXICON = Path(__file__).with_name("lexicon.gz")
LEXICON_FORMAT = "router-lexicon", 1


@cache
def lexicon() -> tuple[dict[str, int], Floats]:
    """Each word's row, and the rows, whose mean length is 1."""
    header, body = storage.read(LEXICON, *LEXICON_FORMAT)
    steps = np.frombuffer(body, np.int8).reshape(len(header["words"]), -1)
    return {word: n for n, word in enumerate(header["words"])}, steps.astype(np.float32) * np.float32(header["step"])
