"""Score features against a linear model, in plain Python."""

import os
import struct
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, repeat
from math import exp, sqrt
from typing import Any, Literal

from router.classifier import storage
from router.errors import ConfigError

Features = Mapping[str, Iterable[str]]
"""A message's features, by the name of the table that weighs them."""
Pooling = Literal["sum", "root", "mean"]

ZERO = 128
"""The byte that stands for a weight of zero."""
_FORMAT, _VERSION = "router-weights", 1
# A 16-bit lane holds the sum of this many bytes.
_LANE_CAPACITY = 256


def divisor(pooling: Pooling, count: int) -> float:
    """What the sum over `count` known features is divided by."""
    return 1.0 if pooling == "sum" else sqrt(count) if pooling == "root" else count


@dataclass(frozen=True)
class Table:
    """One byte of weight for each feature and class, row by row."""

    keys: Sequence[str]
    weights: bytes
    scale: float
    pooling: Pooling

    @cached_property
    def rows(self) -> dict[str, int]:
        """Each row as one integer with a 16-bit lane a class, so one addition scores every class."""
        lanes = bytearray(2 * len(self.weights))
        lanes[::2] = self.weights
        if not lanes:
            return {}
        rows = chain.from_iterable(struct.iter_unpack(f"{len(lanes) // len(self.keys)}s", lanes))
        order: Iterable[Literal["little"]] = repeat("little")
        return dict(zip(self.keys, map(int.from_bytes, rows, order), strict=True))

    def added_to(self, logits: list[float], features: Iterable[str]) -> list[float]:
        found = list(filter(None, map(self.rows.get, features)))
        if not found:
            return logits
        step = self.scale / divisor(self.pooling, len(found))
        for start in range(0, len(found), _LANE_CAPACITY):
            batch = found[start : start + _LANE_CAPACITY]
            sums = struct.unpack(f"<{len(logits)}H", sum(batch).to_bytes(2 * len(logits), "little"))
            zero = ZERO * len(batch)
            logits = [logit + (total - zero) * step for logit, total in zip(logits, sums, strict=False)]
        return logits


@dataclass(frozen=True)
class Model:
    """Several softmax heads over shared tables. A table's columns are the heads' classes, in order."""

    heads: Mapping[str, Sequence[str]]
    bias: Sequence[float]
    tables: Mapping[str, Table]
    notes: Mapping[str, Any] = field(default_factory=dict)

    def logits(self, features: Features) -> list[float]:
        logits = list(self.bias)
        for name, table in self.tables.items():
            logits = table.added_to(logits, features.get(name, ()))
        return logits

    def predict(self, features: Features) -> dict[str, dict[str, float]]:
        """Each head's probabilities, by the names of its classes."""
        logits, start, heads = self.logits(features), 0, {}
        for name, classes in self.heads.items():
            heads[name] = dict(zip(classes, softmax(logits[start : start + len(classes)]), strict=True))
            start += len(classes)
        return heads

    def pack(self) -> tuple[dict[str, Any], bytes]:
        """A JSON header and a body, for `storage.write`."""
        tables = {n: {"keys": t.keys, "scale": t.scale, "pooling": t.pooling} for n, t in self.tables.items()}
        header = {"heads": self.heads, "bias": self.bias, "notes": self.notes, "tables": tables}
        return header, b"".join(table.weights for table in self.tables.values())

    @classmethod
    def unpack(cls, header: Mapping[str, Any], body: bytes) -> "Model":
        try:
            tables, start = {}, 0
            for name, table in header["tables"].items():
                end = start + len(table["keys"]) * len(header["bias"])
                tables[name] = Table(table["keys"], body[start:end], table["scale"], table["pooling"])
                start = end
            if start == len(body) and sum(map(len, header["heads"].values())) == len(header["bias"]):
                return cls(header["heads"], header["bias"], tables, header["notes"])
        except (KeyError, TypeError, AttributeError):
            pass
        raise ConfigError("the stored weights are damaged: they do not fit their header")

    def save(self, path: str | os.PathLike[str]) -> None:
        storage.write(path, _FORMAT, _VERSION, *self.pack())

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Model":
        return cls.unpack(*storage.read(path, _FORMAT, _VERSION))


def softmax(logits: Sequence[float]) -> list[float]:
    top = max(logits)
    odds = [exp(logit - top) for logit in logits]
    total = sum(odds)
    return [odd / total for odd in odds]
