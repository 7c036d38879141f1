"""Score a message against a taxonomy's labels. Without an encoder this is plain Python."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat
from math import fsum, log, sqrt
from operator import add
from typing import TYPE_CHECKING

from router.classifier.model import Table
from router.taxonomy.features import Passage, features

if TYPE_CHECKING:
    from router.taxonomy.meanings import Meanings

GAINS = {"words": 0.39, "pairs": 0.28, "near": 0.39, "letters": 0.78}
"""The length of each table's part of a message's vector, which has length 1."""


def rarity(count: int, rows: int) -> float:
    """The square of the weight of a feature that `count` of the `rows` examples have."""
    return log((1 + rows) / (1 + count)) + 1


@dataclass(frozen=True)
class Scorer:
    """Gives a logit for each label and, last, one for out of scope."""

    classes: int
    tables: Mapping[str, Table]
    counts: Mapping[str, Sequence[int]]
    """For each key of each table, how many of the `rows` examples have it."""
    rows: int
    meanings: "Meanings | None" = None

    @cached_property
    def rarities(self) -> dict[str, dict[str, float]]:
        by_count = {count: rarity(count, self.rows) for counts in self.counts.values() for count in set(counts)}
        return {
            name: dict(zip(table.keys, map(by_count.__getitem__, self.counts[name]), strict=True))
            for name, table in self.tables.items()
        }

    def prepare(self) -> None:
        """Build the look-up tables now, so that the first call does not."""
        _ = self.rarities, [table.rows for table in self.tables.values()]

    def logits(self, read: list[Passage]) -> list[float]:
        # Unknown features count toward a vector's length, so text that is mostly new scores low everywhere.
        unknown = repeat(rarity(0, self.rows))
        logits = [0.0] * self.classes
        for passage in read:
            for name, found in features(passage.words).items():
                # `fsum` gives one answer in any order, and a set's order differs between processes.
                if length := sqrt(fsum(map(self.rarities[name].get, found, unknown))):
                    logits = self.tables[name].added_to(logits, found, passage.share / length)
        return list(map(add, logits, self.meanings.logits(read))) if self.meanings else logits
