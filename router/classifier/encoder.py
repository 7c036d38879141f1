"""A sentence encoder on ONNX Runtime. Needs the `semantic` extra."""

import os
from collections.abc import Sequence
from pathlib import Path

from router.errors import ConfigError

try:
    import numpy as np
    import onnxruntime
    from huggingface_hub import hf_hub_download
    from numpy.typing import NDArray
    from tokenizers import Padding, Tokenizer, Truncation
except ImportError as error:
    raise ConfigError(f"an encoder needs the semantic extra, and {error.name} is not installed") from None

_MAX_TOKENS = 256
_BATCH = 64


class Encoder:
    """Mean-pooled unit vectors from a model hub name or a folder with `tokenizer.json` and `model.onnx`."""

    def __init__(self, name: str | os.PathLike[str]) -> None:
        self.name = os.fspath(name)
        tokenizer = Tokenizer.from_file(_find(self.name, "tokenizer.json"))
        tokenizer.truncation, tokenizer.padding = Truncation(max_length=_MAX_TOKENS), Padding()
        self.tokenizer = tokenizer.compile()
        self._session = onnxruntime.InferenceSession(_find(self.name, "onnx/model.onnx", "model.onnx"))
        self._inputs = [entry.name for entry in self._session.get_inputs()]

    def encode(self, texts: Sequence[str]) -> NDArray[np.float32]:
        by_length = sorted(range(len(texts)), key=lambda n: len(texts[n]))
        batches = [[texts[n] for n in by_length[s : s + _BATCH]] for s in range(0, len(texts), _BATCH)]
        return np.vstack([self._encode(batch) for batch in batches])[np.argsort(by_length)]

    def _encode(self, texts: list[str]) -> NDArray[np.float32]:
        encoded = self.tokenizer.encode_batch(texts)
        ids = np.array([e.ids for e in encoded], np.int64)
        mask = np.array([e.attention_mask for e in encoded], np.int64)
        given = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        states = self._session.run(None, {name: given[name] for name in self._inputs})[0]
        pooled = (states * mask[..., None]).sum(axis=1)
        return np.asarray(pooled / np.linalg.norm(pooled, axis=1, keepdims=True), np.float32)


def _find(name: str, *files: str) -> str:
    reason = "no such file in that folder"
    for file in files:
        if Path(name).is_dir():
            if (Path(name) / file).is_file():
                return str(Path(name) / file)
            continue
        try:
            return str(hf_hub_download(name, file))
        except Exception as error:  # The hub client raises its HTTP library's errors too.
            reason = type(error).__name__
    raise ConfigError(f"cannot get {files[0]} of the encoder {name!r}: {reason}")
