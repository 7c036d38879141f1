"""A sentence encoder on ONNX Runtime, and a scorer on its vectors. Needs the `semantic` extra."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Self

from router.errors import ConfigError

try:
    import numpy as np
    from numpy.typing import NDArray

    from router.classifier.encoder_files import MODEL_FILES, TOKENIZER, EncoderSettings, Pooling, find, read_settings
    from router.classifier.runtime import open_session, open_tokenizer
except ImportError as error:
    raise ConfigError(
        f"an encoder needs the semantic extra, and {error.name} is not installed: "
        "install intent-shape-router[semantic] from its path or git URL"
    ) from None

Floats = NDArray[np.float32]
Mixture = Sequence[tuple[str, float]]
"""The texts of one message, each with its share."""

_BATCH = 64
_PROBE, _PROBE_SIZE = "Which model is reading this sentence?", 32


class Encoder:
    """Unit vectors from a model hub name or a folder with `tokenizer.json` and `model.onnx`."""

    def __init__(self, name: str | os.PathLike[str], threads: int = 0, settings: EncoderSettings | None = None) -> None:
        """`threads` is how many one call may use; 0 is one for each core. `settings` are by default the model's own."""
        self.name = os.fspath(name)
        self.settings = settings = settings or read_settings(self.name)
        vocabulary, model = find(self.name, TOKENIZER), find(self.name, *MODEL_FILES)
        try:
            self.tokenizer = open_tokenizer(
                vocabulary, max_length=settings.max_tokens, direction=settings.truncation_side
            )
            self._pad_id = (settings.pad_token and self.tokenizer.token_to_id(settings.pad_token)) or 0
            self._session = open_session(model, threads)
            self._inputs = [entry.name for entry in self._session.get_inputs()]
            outputs = [entry.name for entry in self._session.get_outputs()]
            self._output = settings.output if settings.output in outputs else outputs[0]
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
        settings = self.settings
        texts = [settings.prefix + text for text in texts]
        # One at a time: a batch would start the tokenizer's threads, which a forked worker cannot use.
        rows = [self.tokenizer.encode(text.lower() if settings.lowercase else text).ids for text in texts]
        lengths = np.array([len(row) for row in rows])
        kept = np.arange(lengths.max()) < lengths[:, None]
        kept = kept[:, ::-1] if settings.padding_side == "left" else kept
        ids, mask = np.full(kept.shape, self._pad_id, np.int64), kept.astype(np.int64)
        ids[kept] = np.concatenate(rows)
        given = {
            "input_ids": ids,
            "attention_mask": mask,
            "token_type_ids": np.zeros_like(ids),
            "position_ids": (mask.cumsum(axis=1) - 1) * mask,
        }
        vectors = self._session.run([self._output], {name: given[name] for name in self._inputs})[0]
        if vectors.ndim == 3:
            vectors = np.hstack([_pool(vectors, mask, mode) for mode in settings.pooling])
        return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True), np.float32)


def _pool(states: Floats, mask: NDArray[np.int64], mode: Pooling) -> Any:
    """One vector for each text, from those of its tokens."""
    if mode == "max":
        return np.where(mask[..., None], states, -np.inf).max(axis=1)
    place = mask.cumsum(axis=1) * mask
    if mode in ("cls", "lasttoken"):
        return states[np.arange(len(states)), (mask if mode == "cls" else place).argmax(axis=1)]
    weights = (place if mode == "weightedmean" else mask)[..., None]
    return (states * weights).sum(axis=1) / weights.sum(axis=1) ** (0.5 if mode == "mean_sqrt_len_tokens" else 1)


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
        settings = self.encoder.settings.model_dump(mode="json")
        header = {"shape": self.landmarks.shape, "sharpness": self.sharpness, "probe": probe, "settings": settings}
        return header, self.landmarks.astype("<f2").tobytes() + self.weights.astype("<f4").tobytes()

    @classmethod
    def unpack(cls, name: str, header: dict[str, Any], body: bytes, classes: int) -> Self:
        rows, size = header["shape"]
        landmarks = np.frombuffer(body, "<f2", rows * size).reshape(rows, size).astype(np.float32)
        weights = np.frombuffer(body, "<f4", offset=2 * rows * size).reshape(rows, classes).astype(np.float32)
        settings = EncoderSettings.model_validate(header.get("settings", {}))
        encoder, then = shared_encoder(name, settings), np.array(header["probe"])
        now = encoder.probe()
        # A quantised copy of the same model is near enough.
        if now.shape != then.shape or np.linalg.norm(now - then) > 0.3 * np.linalg.norm(then):
            raise ConfigError(f"the encoder {name!r} is not the model that this taxonomy was fitted with")
        return cls(encoder, landmarks, weights, float(header["sharpness"]))


def configured_encoder(name: str, prefix: str | None) -> Encoder:
    """The shared encoder with the model's own settings, and this prefix if one is given."""
    return shared_encoder(name, read_settings(name, prefix))


@lru_cache(maxsize=4)
def shared_encoder(name: str, settings: EncoderSettings) -> Encoder:
    """One copy of a model for all that use it alike. With no threads of its own, it works after a fork."""
    return Encoder(name, threads=1, settings=settings)
