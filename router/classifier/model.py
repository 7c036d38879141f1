"""Score features against a linear model, in plain Python."""

import struct
from collections import ChainMap
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, repeat
from math import exp, sqrt
from operator import add
from typing import Any, Literal

Features = Mapping[str, Iterable[str]]
"""A message's features, by the name of the table that weighs them."""
Heads = dict[str, dict[str, float]]
"""Each head's probabilities, by the names of its classes."""
NEVER_ZERO = 1e-12
"""The odds of a class that is possible, but never likely."""
Pooling = Literal["sum", "root", "mean"]
Term = tuple[float, list[int]]
"""What one step of weight is worth, and some rows of a table."""

ZERO = 128
"""The byte that stands for a weight of zero."""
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
    correction: "Table | None" = None
    """Weights learnt from traffic, with the same columns. Their scores are added to these."""

    @cached_property
    def rows(self) -> Mapping[str, int]:
        """The row of every feature that the table or its correction knows."""
        return ChainMap(self._packed, self.correction._packed) if self.correction else self._packed

    @cached_property
    def _packed(self) -> dict[str, int]:
        """Each row as one integer with a 16-bit lane a class, so one addition scores every class."""
        lanes = bytearray(2 * len(self.weights))
        lanes[::2] = self.weights
        if not lanes:
            return {}
        rows = chain.from_iterable(struct.iter_unpack(f"{len(lanes) // len(self.keys)}s", lanes))
        order: Iterable[Literal["little"]] = repeat("little")
        return dict(zip(self.keys, map(int.from_bytes, rows, order), strict=True))

    def terms(self, features: Iterable[str], factor: float = 1.0) -> list[Term]:
        """The rows of the known features, pooled and multiplied by `factor`, for `add_up`."""
        found = list(filter(None, map(self._packed.get, features)))
        terms = [(factor * self.scale / divisor(self.pooling, len(found)), found)] if found else []
        return terms + self.correction.terms(features, factor) if self.correction else terms

    def with_columns(self, columns: Sequence[int | None]) -> "Table":
        """Return a table of these columns, in this order. None is a column of zeros."""
        width = len(self.weights) // len(self.keys) if self.keys else 1
        weights = bytearray([ZERO]) * (len(self.keys) * len(columns))
        for new, old in enumerate(columns):
            if old is not None:
                weights[new :: len(columns)] = self.weights[old::width]
        return replace(self, weights=bytes(weights))


@dataclass(frozen=True)
class Model:
    """Several softmax heads over shared tables."""

    heads: Mapping[str, Sequence[str]]
    bias: Sequence[float]
    tables: Mapping[str, Table]
    notes: Mapping[str, Any] = field(default_factory=dict)

    @property
    def columns(self) -> list[tuple[str, str]]:
        """The head and the class of each entry of the bias, and of each column of a table."""
        return [(head, name) for head, classes in self.heads.items() for name in classes]

    def logits(self, features: Features) -> list[float]:
        terms: list[Term] = []
        for name, table in self.tables.items():
            if own := features.get(name):
                terms += table.terms(own)
        return list(map(add, self.bias, add_up(terms, len(self.bias))))

    def predict(self, features: Features) -> Heads:
        """Each head's probabilities, by the names of its classes."""
        return by_head(self.heads, self.logits(features))

    def with_classes(self, more: Mapping[str, Sequence[str]]) -> "Model":
        """Return a model whose heads have these classes too, with no weights yet."""
        if not any(more.values()):
            return self
        wider = replace(self, heads={head: [*classes, *more.get(head, ())] for head, classes in self.heads.items()})
        places = {column: place for place, column in enumerate(self.columns)}
        columns = [places.get(column) for column in wider.columns]
        tables = {name: table.with_columns(columns) for name, table in self.tables.items()}
        return replace(wider, bias=[0.0 if place is None else self.bias[place] for place in columns], tables=tables)

    def corrected(self, corrections: "Model") -> "Model":
        """Return a model that adds the logits of `corrections` to these. It is for scoring, not for saving.

        Heads, classes and tables are joined by name, since another release may have fitted the corrections.
        """
        places = {column: place for place, column in enumerate(corrections.columns)}
        columns = [places.get(column) for column in self.columns]
        shifts = [0.0 if place is None else corrections.bias[place] for place in columns]
        tables = dict(self.tables)
        for name in tables.keys() & corrections.tables.keys():
            tables[name] = replace(tables[name], correction=corrections.tables[name].with_columns(columns))
        return replace(self, bias=[own + shift for own, shift in zip(self.bias, shifts, strict=True)], tables=tables)


def add_up(terms: Sequence[Term], classes: int) -> list[float]:
    """Each class's total. The work is done on whole rows at once, so many classes cost little more than a few."""
    most = 255 * sum([step * len(rows) for step, rows in terms])
    if not most:
        return [0.0] * classes
    # Widened to 64 bits, a lane has room to be multiplied by its step, counted in this unit.
    unit, wide, total, zero = most / 2**62, bytearray(8 * classes), 0, 0
    for step, rows in terms:
        units = int(step / unit)
        zero += ZERO * len(rows) * units
        for start in range(0, len(rows), _LANE_CAPACITY):
            narrow = sum(rows[start : start + _LANE_CAPACITY]).to_bytes(2 * classes, "little")
            wide[0::8], wide[1::8] = narrow[0::2], narrow[1::2]
            total += int.from_bytes(wide, "little") * units
    offset = zero * unit
    return [lane * unit - offset for lane in struct.unpack(f"<{classes}Q", total.to_bytes(8 * classes, "little"))]


def by_head(heads: Mapping[str, Sequence[str]], logits: Sequence[float]) -> Heads:
    start, odds = 0, {}
    for name, classes in heads.items():
        odds[name] = dict(zip(classes, softmax(logits[start : start + len(classes)]), strict=True))
        start += len(classes)
    return odds


def softmax(logits: Sequence[float]) -> list[float]:
    top = max(logits)
    odds = [exp(logit - top) for logit in logits]
    total = sum(odds)
    return [odd / total for odd in odds]
