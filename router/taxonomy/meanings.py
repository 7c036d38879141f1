"""Score a message by how near its meaning is to the examples'. Needs the `semantic` extra."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from router.classifier.encoder import Encoder, shared_encoder
from router.errors import ConfigError
from router.taxonomy.features import Passage

import numpy as np  # isort: skip  # The encoder's import comes first, as it names the missing extra.

if TYPE_CHECKING:
    from router.classifier.softmax_solver import Floats

_PROBE = "Which model is reading this sentence?"
_PROBE_SIZE = 32


def embed(encoder: Encoder, messages: list[list[Passage]]) -> "Floats":
    """One unit vector for each message, none of which is empty."""
    parts = iter(encoder.encode([passage.text for read in messages for passage in read]))
    mixed = np.array([sum(passage.share * next(parts) for passage in read) for read in messages], np.float32)
    return np.asarray(mixed / np.linalg.norm(mixed, axis=1, keepdims=True))


def nearness(vectors: "Floats", landmarks: "Floats", sharpness: float) -> "Floats":
    """A Gaussian kernel: 1 for the same meaning, and less with distance."""
    return np.asarray(np.exp(sharpness * (vectors @ landmarks.T - 1)), np.float32)


@dataclass(frozen=True)
class Meanings:
    """Some examples' vectors, and the weight that nearness to each gives each class."""

    encoder: Encoder
    landmarks: "Floats"
    weights: "Floats"
    sharpness: float

    def logits(self, read: list[Passage]) -> list[float]:
        near = nearness(embed(self.encoder, [read]), self.landmarks, self.sharpness)
        logits: list[float] = (near[0] @ self.weights).tolist()
        return logits

    def pack(self) -> tuple[dict[str, Any], bytes]:
        probe = [round(value, 4) for value in _probe(self.encoder).tolist()]
        header = {"shape": self.landmarks.shape, "sharpness": self.sharpness, "probe": probe}
        return header, self.landmarks.astype("<f2").tobytes() + self.weights.astype("<f4").tobytes()

    @classmethod
    def unpack(cls, name: str, header: dict[str, Any], body: bytes, classes: int) -> "Meanings":
        rows, size = header["shape"]
        landmarks = np.frombuffer(body, "<f2", rows * size).reshape(rows, size).astype(np.float32)
        weights = np.frombuffer(body, "<f4", offset=2 * rows * size).reshape(rows, classes).astype(np.float32)
        encoder, then = shared_encoder(name), np.array(header["probe"])
        now = _probe(encoder)
        # A quantised copy of the same model is near enough.
        if now.shape != then.shape or np.linalg.norm(now - then) > 0.3 * np.linalg.norm(then):
            raise ConfigError(f"the encoder {name!r} is not the model that this taxonomy was fitted with")
        return cls(encoder, landmarks, weights, float(header["sharpness"]))


def _probe(encoder: Encoder) -> "Floats":
    vector = encoder.encode([_PROBE])[0]
    return np.asarray(vector[:: max(1, len(vector) // _PROBE_SIZE)])
