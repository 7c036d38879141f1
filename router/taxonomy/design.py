"""Lay out a taxonomy's examples as the matrices that are fitted. Needs the `train` extra."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt
from typing import Any, Literal

import numpy as np
from scipy import linalg, sparse

from router.classifier.softmax_solver import Floats
from router.taxonomy.background import BACKGROUND
from router.taxonomy.definition import Definition, Options
from router.taxonomy.features import Passage, features, passages, spelled_out, wording
from router.taxonomy.lexicon import lexicon
from router.taxonomy.scorer import GAINS, rarity
from router.text.clean import clean

# A background sentence weighs at most this, and all together at most this share of the other rows.
_BACKGROUND_WEIGHT, _BACKGROUND_SHARE = 0.3, 0.25
# The name and description of a label with no examples stand in for several.
_LONE_WEIGHT = 4.0
_MOST_LANDMARKS = 3000


@dataclass(frozen=True)
class Row:
    """A text to learn from. Besides examples, there are labels' names and descriptions, and the background."""

    text: str
    read: list[Passage]
    target: int
    """The label's place, or one past the last for out of scope."""
    weight: float
    origin: Literal["example", "label", "background"]
    stands_for: float = 1.0


def rows_of(definition: Definition, options: Options) -> list[Row]:
    """A repeated example is one row, or it would be held out and learnt at once, and flatter the precision."""
    targets = {label: n for n, label in enumerate([*definition.labels, None])}
    unique: dict[tuple[str, int], Row] = {}
    for text, label, weight, stands_for in definition.examples:
        read = passages(clean(text, options.prefixes))
        key = wording(read), targets[label]
        if read and (key not in unique or weight > unique[key].weight):
            unique[key] = Row(text, read, targets[label], weight, "example", stands_for)
    told = [(spelled_out(label), label) for label in definition.labels]
    told += [(text, label) for label, text in definition.descriptions.items()]
    rows, taught = list(unique.values()), {target for _, target in unique}
    for text, label in told:
        weight = 1.0 if targets[label] in taught else _LONE_WEIGHT
        rows.append(Row(text, passages(clean(text)), targets[label], weight, "label"))
    light = min(_BACKGROUND_WEIGHT, _BACKGROUND_SHARE * sum(row.weight for row in rows) / len(BACKGROUND))
    rows += [Row(text, passages(clean(text)), targets[None], light, "background") for text in BACKGROUND]
    return [row for row in rows if row.read]


@dataclass(frozen=True)
class Words:
    """The rows' features as `Scorer` weighs them, with the tables' columns side by side."""

    matrix: Any
    keys: dict[str, list[str]]
    counts: dict[str, list[int]]

    @classmethod
    def of(cls, rows: Sequence[Row]) -> "Words":
        found = [[(features(passage.words), passage.share) for passage in row.read] for row in rows]
        blocks, keys, counts = [], {}, {}
        for name, gain in GAINS.items():
            tally = Counter(key for parts in found for key in set().union(*(own[name] for own, _ in parts)))
            keys[name] = sorted(tally)
            counts[name] = [tally[key] for key in keys[name]]
            column = {key: n for n, key in enumerate(keys[name])}
            squares = [rarity(count, len(rows)) for count in counts[name]]
            values: list[float] = []
            columns: list[int] = []
            starts = [0]
            for parts in found:
                for own, share in parts:
                    if used := sorted(map(column.__getitem__, own[name])):
                        values += [gain * share / sqrt(sum(map(squares.__getitem__, used)))] * len(used)
                        columns += used
                starts.append(len(columns))
            weighted = np.array(values) * np.sqrt(squares)[columns]
            blocks.append(sparse.csr_matrix((weighted, columns, starts), (len(rows), len(column)), np.float32))
        matrix = sparse.hstack(blocks, format="csr")
        matrix.sum_duplicates()
        return cls(matrix, keys, counts)

    def pooled(self) -> Floats:
        """Each row as the weighted sum of its words' vectors in the lexicon. The words' columns come first."""
        (places, vectors), own = lexicon(), self.keys["words"]
        known = [n for n, word in enumerate(own) if word in places]
        return np.asarray(self.matrix[:, known] @ vectors[[places[own[n]] for n in known]] / GAINS["words"])


@dataclass(frozen=True)
class Vectors:
    """Coordinates in which a dot product is the nearness of two rows, exactly so if all are landmarks."""

    matrix: Floats
    landmarks: Floats
    sharpness: float
    factor: Floats

    @classmethod
    def of(cls, vectors: Floats, sharpness: float) -> "Vectors":
        from router.taxonomy.meanings import nearness

        chosen = np.linspace(0, len(vectors) - 1, min(len(vectors), _MOST_LANDMARKS)).round().astype(int)
        # Landmarks are stored at half precision, so they are fitted at it too.
        landmarks = vectors[chosen].astype(np.float16).astype(np.float32)
        among = nearness(landmarks, landmarks, sharpness).astype(float) + 1e-3 * np.eye(len(chosen))
        factor = linalg.cholesky(among, lower=True).astype(np.float32)
        matrix = linalg.solve_triangular(factor, nearness(vectors, landmarks, sharpness).T, lower=True).T
        return cls(np.ascontiguousarray(matrix), landmarks, sharpness, factor)

    def by_landmark(self, weights: Floats) -> Floats:
        """The weights of these coordinates, as weights of nearness to each landmark."""
        return np.ascontiguousarray(linalg.solve_triangular(self.factor, weights, lower=True, trans="T"))
