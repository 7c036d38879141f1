"""Run a fine-tuned encoder with a softmax head for each label."""

import json
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from router.classifier.model import Heads, by_head
from router.classifier.runtime import open_session, open_tokenizer

MODEL, TOKENIZER, HEADS = "model.onnx", "tokenizer.json", "heads.json"
START, END = 0, 2
"""The ids of the tokens that open and close a text."""

_HEAD, _TAIL = 56, 40
# A longer message speaks for itself, and training would pay for its context in every epoch.
_LONGEST_REPLY = 28
_CONTEXT = 32


class Tokens(NamedTuple):
    ids: list[int]
    own: int
    """How many of the ids are the message's. The rest are its context."""


def tokens(tokenizer: Any, text: str, context: str) -> Tokens:
    """Both ends of a message and, if it is short, the end of what it answers."""
    ids = list(tokenizer.encode(text.lower() if text.isupper() else text).ids)
    own = [START, *ids[:_HEAD], *ids[_HEAD:][-_TAIL:], END]
    if not context or len(ids) > _LONGEST_REPLY:
        return Tokens(own, len(own))
    return Tokens([*own, *list(tokenizer.encode(context[-20 * _CONTEXT :]).ids)[-_CONTEXT:], END], len(own))


class FineTuned:
    """The model in one folder. With no threads of its own, it works after a fork."""

    def __init__(self, folder: Path) -> None:
        self.heads: Mapping[str, Sequence[str]] = json.loads((folder / HEADS).read_bytes())
        self._tokenizer = open_tokenizer(str(folder / TOKENIZER))
        self._session = open_session(str(folder / MODEL), threads=1)
        # Both halves of a `route` call read the same text.
        self._logits = lru_cache(maxsize=32)(self._run)

    def predict(self, text: str, context: str = "") -> Heads:
        """Each head's probabilities, by the names of its classes."""
        ids, own = tokens(self._tokenizer, text, context)
        return by_head(self.heads, self._logits(tuple(ids), own))

    def _run(self, ids: Sequence[int], own: int) -> list[float]:
        given = {"ids": np.array([ids], np.int64), "own": (np.arange(len(ids)) < own)[None].astype(np.float32)}
        logits: list[float] = self._session.run(None, given)[0][0].tolist()
        return logits
