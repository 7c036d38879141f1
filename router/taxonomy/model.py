"""A fitted taxonomy's parts. Without an encoder they are plain Python."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import repeat
from math import fsum, log, sqrt
from operator import add
from typing import TYPE_CHECKING

from router.cascade.decision import Probability
from router.classifier.model import Table, add_up, softmax
from router.taxonomy.definition import Definition, FitOptions
from router.taxonomy.features import Passage, features, mixture, passages, stems, wording
from router.taxonomy.negation import Polarity
from router.taxonomy.report import Report
from router.text.clean import clean

if TYPE_CHECKING:
    from router.classifier.encoder import EmbeddingScorer

GAINS = {"words": 0.39, "pairs": 0.28, "near": 0.39, "letters": 0.78}
"""The length of each table's part of a message's vector, which has length 1."""

# An unsure label is of more use than None, and the gate doubts both. So None needs these odds over the best label,
_OUTSIDE_ODDS = 2.0
# unless that label's logit is no more than chance overlap gives.
_FAINT = 1.0
_EXAMPLES_SHOWN, _LONGEST_EXAMPLE = 3, 200
# This bounds the work of one question for a label with very many examples.
_EXAMPLES_SEARCHED = 200


def rarity(count: int, rows: int) -> float:
    """The square of the weight of a feature that `count` of the `rows` examples have."""
    return log((1 + rows) / (1 + count)) + 1


class Scorer:
    """Gives a logit for each label and, last, one for out of scope.

    `counts` holds, for each key of each table, how many of the `rows` training texts have it.
    """

    def __init__(
        self,
        classes: int,
        tables: Mapping[str, Table],
        counts: Mapping[str, Sequence[int]],
        rows: int,
        embeddings: "EmbeddingScorer | None",
    ) -> None:
        self.classes, self.tables, self.counts, self.rows, self.embeddings = classes, tables, counts, rows, embeddings
        by_count = {count: rarity(count, rows) for own in counts.values() for count in set(own)}
        # Reading `table.rows` builds it now, so that the first call does not.
        self._rarities = {
            name: dict(zip(table.rows, map(by_count.__getitem__, counts[name]), strict=True))
            for name, table in tables.items()
        }

    def logits(self, read: list[Passage]) -> list[float]:
        # Unknown features count toward a vector's length, so text that is mostly new scores low everywhere.
        unknown = repeat(rarity(0, self.rows))
        terms = []
        for passage in read:
            for name, found in features(passage.words).items():
                # `fsum` gives one answer in any order, and a set's order differs between processes.
                if length := sqrt(fsum(map(self._rarities[name].get, found, unknown))):
                    terms += self.tables[name].terms(found, passage.share / length)
        logits = add_up(terms, self.classes)
        return list(map(add, logits, self.embeddings.logits(mixture(read)))) if self.embeddings else logits


@dataclass(frozen=True)
class ChoiceCalibration:
    """Turns logits into chances, and says how high a confidence must be to pass the gate."""

    slope: float
    outside_slope: float
    outside_offset: float
    ceiling: Probability
    """The most that this many examples can show."""
    threshold: float | None = None
    """None if no threshold gives the wanted precision."""
    outside_threshold: float | None = None
    """The same for the answer None, which only the caller's out-of-scope examples can measure."""

    def chances(self, logits: Sequence[float]) -> list[float]:
        """For the labels in play and, last, for out of scope."""
        slope = self.slope
        scaled = [slope * logit for logit in logits]
        scaled[-1] = self.outside_slope * logits[-1] + self.outside_offset
        return softmax(scaled)

    def answer(self, logits: Sequence[float], chances: Sequence[float]) -> tuple[int, float, float]:
        """The place of the answer, its confidence, and that of its strongest rival."""
        best = chances.index(max(chances[:-1]))
        if chances[-1] > chances[best] * (1 if logits[best] < _FAINT else _OUTSIDE_ODDS):
            best = len(chances) - 1
        return best, self.confidence(chances[best]), self.confidence(max([*chances[:best], *chances[best + 1 :]]))

    def confidence(self, chance: float) -> float:
        return round(chance * self.ceiling, 4)


class Index:
    """Look-ups into a definition: its labels, its patterns and its examples."""

    def __init__(self, definition: Definition, prefixes: Sequence[str]) -> None:
        self.places = {label: place for place, label in enumerate(definition.labels)}
        self.rules = definition.rules()
        self.owners: dict[str, tuple[str | None, ...]] = {}
        """The labels that have one of the caller's own examples with this wording."""
        self.polarity: dict[str | None, Polarity] = defaultdict(Polarity)
        self._texts: dict[str | None, list[str]] = defaultdict(list)
        self._stems: dict[str | None, dict[str, frozenset[str]]] = {}
        self._prefixes, taught = prefixes, set()
        # An example that may be wrong comes last, and is the first that the LLM is not shown.
        for text, label, weight, _ in sorted(definition.examples, key=lambda example: -example.weight):
            self._texts[label].append(text)
            if key := wording(read := passages(clean(text, prefixes))):
                self.polarity[label].add(read[0])
                taught.add(label)
                if weight >= 1 and label not in (owners := self.owners.get(key, ())):
                    self.owners[key] = (*owners, label)
        self.untaught = frozenset(definition.labels) - taught
        """The labels with no examples."""

    def nearest_examples(self, label: str | None, read: list[Passage]) -> list[str]:
        """The examples that share most with the message. No weights count, so fitting again keeps them."""
        if label not in self._stems:
            texts = self._texts.get(label, [])[:_EXAMPLES_SEARCHED]
            cleaned = [passages(clean(text, self._prefixes)) for text in texts]
            self._stems[label] = {
                "\n".join(p.text for p in own)[:_LONGEST_EXAMPLE]: _stems(own) for own in cleaned if own
            }
        examples, wanted = self._stems[label], _stems(read)
        shared = {text: own & wanted for text, own in examples.items()}
        spread = Counter(stem for own in shared.values() for stem in own)

        def distance(text: str) -> float:
            return -fsum(1 / sqrt(spread[stem]) for stem in shared[text]) / sqrt(len(examples[text]))

        return sorted(examples, key=distance)[:_EXAMPLES_SHOWN]


def _stems(read: Sequence[Passage]) -> frozenset[str]:
    return frozenset(stem for passage in read for stem in stems(passage.words))


@dataclass(frozen=True)
class Fitted:
    """All that a `Taxonomy` holds."""

    definition: Definition
    options: FitOptions
    index: Index
    scorer: Scorer
    calibration: ChoiceCalibration
    report: Report
