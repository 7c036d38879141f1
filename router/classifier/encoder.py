"""A sentence encoder on ONNX Runtime, and a scorer on its vectors. Needs the `semantic` extra."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from pathlib import Path
from typing import Any, Self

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

Floats = NDArray[np.float32]
Mixture = Sequence[tuple[str, float]]
"""The texts of one message, each with its share."""

_MAX_TOKENS = 256
_BATCH = 64
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")
_MODEL_FILES = ("onnx/model.onnx", "model.onnx")
_PROBE, _PROBE_SIZE = "Which model is reading this sentence?", 32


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

    def encode(self, texts: Sequence[str]) -> Floats:
        by_length = sorted(range(len(texts)), key=lambda n: len(texts[n]))
        batches = [[texts[n] for n in by_length[s : s + _BATCH]] for s in range(0, len(texts), _BATCH)]
        return np.vstack([self._encode(batch) for batch in batches])[np.argsort(by_length)]

    def encode_mixtures(self, messages: Sequence[Mixture]) -> Floats:
        """One unit vector for each message, none of which may be empty."""
        parts = iter(self.encode([text for message in messages for text, _ in message]))
        mixed = np.array([sum(share * next(parts) for _, share in message) for message in messages], np.float32)
        return np.asarray(mixed / np.linalg.norm(mixed, axis=1, keepdims=True))

    def probe(self) -> Floats:
        """Part of a fixed sentence's vector, which tells this model from another."""
        vector = self.encode([_PROBE])[0]
        return np.asarray(vector[:: max(1, len(vector) // _PROBE_SIZE)])

    def _encode(self, texts: list[str]) -> Floats:
        encoded = self.tokenizer.encode_batch(texts)
        ids = np.array([e.ids for e in encoded], np.int64)
        mask = np.array([e.attention_mask for e in encoded], np.int64)
        given = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        states = self._session.run(None, {name: given[name] for name in self._inputs})[0]
        pooled = states if states.ndim == 2 else (states * mask[..., None]).sum(axis=1)
        return np.asarray(pooled / np.linalg.norm(pooled, axis=1, keepdims=True), np.float32)


def nearness(vectors: Floats, landmarks: Floats, sharpness: float) -> Floats:
    """A Gaussian kernel: 1 for the same meaning, and less with distance."""
    return np.asarray(np.exp(sharpness * (vectors @ landmarks.T - 1)), np.float32)


@dataclass(frozen=True)
class EmbeddingScorer:
    """Scores a message by its nearness to landmarks, which are some examples' vectors."""

    encoder: Encoder
    landmarks: Floats
    weights: Floats
    """What nearness to each landmark gives each class."""
    sharpness: float

    def logits(self, message: Mixture) -> list[float]:
        near = nearness(self.encoder.encode_mixtures([message]), self.landmarks, self.sharpness)
        logits: list[float] = (near[0] @ self.weights).tolist()
        return logits

    def pack(self) -> tuple[dict[str, Any], bytes]:
        probe = [round(value, 4) for value in self.encoder.probe().tolist()]
        header = {"shape": self.landmarks.shape, "sharpness": self.sharpness, "probe": probe}
        return header, self.landmarks.astype("<f2").tobytes() + self.weights.astype("<f4").tobytes()

    @classmethod
    def unpack(cls, name: str, header: dict[str, Any], body: bytes, classes: int) -> Self:
        rows, size = header["shape"]
        landmarks = np.frombuffer(body, "<f2", rows * size).reshape(rows, size).astype(np.float32)
        weights = np.frombuffer(body, "<f4", offset=2 * rows * size).reshape(rows, classes).astype(np.float32)
        encoder, then = shared_encoder(name), np.array(header["probe"])
        now = encoder.probe()
        # A quantised copy of the same model is near enough.
        if now.shape != then.shape or np.linalg.norm(now - then) > 0.3 * np.linalg.norm(then):
            raise ConfigError(f"the encoder {name!r} is not the model that this taxonomy was fitted with")
        return cls(encoder, landmarks, weights, float(header["sharpness"]))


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
