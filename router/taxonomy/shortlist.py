"""What the LLM is told about a taxonomy, and the answer that it gives. A change here stales users' fixtures."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from math import fsum, sqrt
from typing import Any, Literal

from pydantic import BaseModel, create_model

from router.taxonomy.definition import Definition, Options
from router.taxonomy.features import Passage, passages, stems
from router.text.clean import clean

SHORTLIST = 12
_EXAMPLES_SHOWN = 3
_LONGEST_EXAMPLE, _LONGEST_DESCRIPTION = 200, 600
# This bounds the work of one question for a label with very many examples.
_EXAMPLES_SEARCHED = 200


class ChoiceAnswer(BaseModel):
    label: str | None
    second_label: str | None


@lru_cache(maxsize=256)
def answer_schema(labels: tuple[str, ...]) -> type[ChoiceAnswer]:
    """The answer with just these labels allowed, so that one which the LLM makes up is invalid."""
    allowed: Any = Literal[labels] | None
    return create_model("ChoiceAnswer", __base__=ChoiceAnswer, label=(allowed, ...), second_label=(allowed, ...))


class Catalogue:
    """Each label's description and examples, ready to be shown."""

    def __init__(self, definition: Definition, options: Options) -> None:
        self._descriptions, self._prefixes = definition.descriptions, options.prefixes
        self._texts: dict[str | None, list[str]] = defaultdict(list)
        # An example that may be wrong comes last, and is the first to be left out.
        for example in sorted(definition.examples, key=lambda example: -example.weight):
            self._texts[example.label].append(example.text)
        self._read: dict[str | None, dict[str, frozenset[str]]] = {}

    def entry(self, label: str, read: list[Passage]) -> dict[str, Any]:
        description = self._descriptions.get(label, "")[:_LONGEST_DESCRIPTION]
        entry = {"label": label, "description": description, "examples": self.nearest(label, read)}
        return {key: value for key, value in entry.items() if value}

    def nearest(self, label: str | None, read: list[Passage]) -> list[str]:
        """The examples that share most with the message. No weights count, so fitting again keeps them."""
        if label not in self._read:
            texts = self._texts.get(label, [])[:_EXAMPLES_SEARCHED]
            cleaned = [passages(clean(text, self._prefixes)) for text in texts]
            self._read[label] = {
                "\n".join(p.text for p in own)[:_LONGEST_EXAMPLE]: _stems(own) for own in cleaned if own
            }
        examples, wanted = self._read[label], _stems(read)
        shared = {text: own & wanted for text, own in examples.items()}
        spread = Counter(stem for own in shared.values() for stem in own)

        def distance(text: str) -> float:
            return -fsum(1 / sqrt(spread[stem]) for stem in shared[text]) / sqrt(len(examples[text]))

        return sorted(examples, key=distance)[:_EXAMPLES_SHOWN]


def _stems(read: Sequence[Passage]) -> frozenset[str]:
    return frozenset(stem for passage in read for stem in stems(passage.words))
