"""A sentence encoder on ONNX Runtime. Needs the `semantic` extra."""

import os
import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import product
from pathlib import Path

from router.errors import ConfigError

try:
    import numpy as np
    import onnxruntime
    from huggingface_hub import hf_hub_download, try_to_load_from_cache
    from numpy.typing import NDArray
    from tokenizers import Padding, Tokenizer, Truncation
except ImportError as error:
    raise ConfigError(
        f"an encoder needs the semantic extra, and {error.name} is not installed: "
        "install intent-shape-router[semantic] from its path or git URL"
    ) from None

_MAX_TOKENS = 256
_BATCH = 64
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")
_MODEL_FILES = ("onnx/model.onnx", "model.onnx")


class Encoder:
    """Mean-pooled unit vectors from a model hub name or a folder with `tokenizer.json` and `model.onnx`."""

    def __init__(self, name: str | os.PathLike[str], threads: int = 0) -> None:
        """`threads` is how many one call may use; 0 is one for each core."""
        self.name = os.fspath(name)
        vocabulary, model = _find(self.name, "tokenizer.json"), _find(self.name, *_MODEL_FILES)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        try:
            tokenizer = Tokenizer.from_file(vocabulary)
            tokenizer.truncation, tokenizer.padding = Truncation(max_length=_MAX_TOKENS), Padding()
            self.tokenizer = tokenizer.compile()
            self._session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
            self._inputs = [entry.name for entry in self._session.get_inputs()]
            self._encode(["Is this a sentence encoder?"])
        except Exception as error:  # Neither library's errors have a narrower root.
            reason = f"{type(error).__name__}: {error}".partition("\n")[0][:200]
            raise ConfigError(f"the encoder {self.name!r} is damaged, or is no sentence encoder ({reason})") from None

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
        pooled = states if states.ndim == 2 else (states * mask[..., None]).sum(axis=1)
        return np.asarray(pooled / np.linalg.norm(pooled, axis=1, keepdims=True), np.float32)


@lru_cache(maxsize=4)
def shared_encoder(name: str) -> Encoder:
    """One copy of a model for all that name it. With no threads of its own, it works after a fork."""
    return Encoder(name, threads=1)


def _find(name: str, *files: str) -> str:
    if Path(name).is_dir():
        for file in files:
            if (Path(name) / file).is_file():
                return str(Path(name) / file)
        raise ConfigError(f"the encoder's folder {name!r} has no {' or '.join(files)}")
    if not _HUB_NAME.fullmatch(name):
        raise ConfigError(f"the encoder {name!r} is neither a folder nor a model hub name such as owner/model")
    reason = ""
    # A model that was downloaded once opens with no request, and does not change under a fitted taxonomy.
    for fetch, file in product((try_to_load_from_cache, hf_hub_download), files):
        try:
            if isinstance(path := fetch(name, file), str):
                return path
        except Exception as error:  # The hub client raises its HTTP library's errors too.
            reason = type(error).__name__
    raise ConfigError(
        f"cannot get {files[0]} of the encoder {name!r} ({reason}); check the name and the network, "
        "and that the model has an ONNX export"
    )
