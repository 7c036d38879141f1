"""The chance that a prompt wants a label that the weights have never seen, from that label's few texts.

No classifier is fitted to a catalog. A prompt is compared with each label on a few measures that mean the same for
any label, and the weights of those measures were fitted once, on the catalogs in `corpus/catalogs`.
"""

import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache
from itertools import pairwise
from math import log, sqrt
from operator import mul
from pathlib import Path
from typing import NamedTuple

from router.classifier.calibration import log_odds
from router.classifier.closeness import Closeness
from router.classifier.model import Heads, softmax
from router.classifier.storage import load_classifier
from router.output.features import FUNCTION_WORDS, analyse
from router.output.word_lists import HANDING_OVER, LINKING, MAKING, NOT_A_NOUN_PHRASE, POLITE, RESULTS, WISH
from router.text.clean import clean
from router.text.numbers import NUMBER_WORDS
from router.text.word_lists import Words

WEIGHTS = Path(__file__).with_name("resemblance.json")
_ASKING = frozenset(word for phrase in Words(HANDING_OVER, MAKING, POLITE, WISH) for word in phrase.split())
_EMPTY = Words(FUNCTION_WORDS, NOT_A_NOUN_PHRASE, LINKING, NUMBER_WORDS, _ASKING, "something, its, get")
# No more of a prompt is read, which bounds what a long one costs.
_MOST_WORDS = 120
_MOST_PAIRS = 2
# Enough of a label's texts for a mean, and few enough to build a large catalog quickly.
_MOST_PREDICTED = 12


class Taught(NamedTuple):
    """What a catalog says of one label."""

    description: str
    names: Collection[str]
    examples: Sequence[str]


class Prompt(NamedTuple):
    """What is compared of a prompt."""

    words: Sequence[str]
    phrase: Sequence[str]
    """The words that name the result."""
    mentioned: Collection[str]
    """The labels that it has a name of."""
    heads: Heads
    """The odds over the built-in labels."""
    ruled: bool = False
    """A built-in rule that can settle a prompt has a hit."""
    named: bool = False
    """That hit is on the name of a built-in shape, and no other is mentioned."""


class Measures(NamedTuple):
    """How a prompt compares with one label."""

    constant: float
    coverage: float
    """How close its words are to the label's, on average. One more word counts as far, since few words prove little."""
    distinctive: float
    """The same, where the nouns that name built-in results ("steps", "plan") count for nothing."""
    description: float
    """How close its closest word is to the description."""
    phrase: float
    """The same for the words that name the result, and the description and the names."""
    pairs: float
    """The pairs of neighbouring words that they share."""
    mention: float
    same_reading: float
    """How far the built-in weights take the prompt and the label's texts for the same shapes."""
    same_intent: float
    built_in: float
    """How sure those weights are of a label of their own."""
    ruled: float
    texts: float
    """More texts cover more words by chance."""


class _Profile(NamedTuple):
    pairs: frozenset[tuple[str, str]]
    roots: Mapping[str, Mapping[str, float]]
    """For two heads, the square root of each class's mean probability over the label's texts."""
    texts: float


class Resemblance:
    """Compares prompts with the labels that a catalog adds to one head, "reading" or "intent"."""

    def __init__(self, head: str, labels: Mapping[str, Taught]) -> None:
        self._head, self._profiles = head, {}
        model = load_classifier(WEIGHTS.parent).model
        groups = []
        for label, taught in labels.items():
            messages = [clean(text) for text in (taught.description, *taught.examples)]
            words = [message.whole.words for message in messages]
            names = _content(word for name in taught.names for word in name.split())
            groups += [names + _content(w for text in words for w in text), _content(words[0]), names]
            odds = [model.predict(analyse(message).features) for message in messages[:_MOST_PREDICTED]]
            roots = {
                head: {name: sqrt(sum(each[head][name] for each in odds) / len(odds)) for name in odds[0][head]}
                for head in ("reading", "intent")
            }
            self._profiles[label] = _Profile(frozenset().union(*map(_pairs, words)), roots, log(len(messages)))
        self._closeness = Closeness(groups)

    def chances(self, prompt: Prompt) -> dict[str, float]:
        """Each label's chance. What they leave is that of the built-in labels."""
        weights = _weights()[self._head]
        logits = [sum(map(mul, weights, measures)) for measures in self.measures(prompt).values()]
        return dict(zip(self._profiles, softmax([*logits, 0.0]), strict=False))

    def measures(self, prompt: Prompt) -> dict[str, Measures]:
        words = prompt.words[:_MOST_WORDS]
        close, phrase = (list(map(self._closeness.of, _content(part))) for part in (words, prompt.phrase))
        distinctive = [self._closeness.of(word) for word in _content(words) if word not in RESULTS]
        pairs, sure = _pairs(words), log_odds(max(prompt.heads[self._head].values()))
        roots = {head: {name: sqrt(p) for name, p in prompt.heads[head].items()} for head in ("reading", "intent")}
        measures = {}
        for index, (label, profile) in enumerate(self._profiles.items()):
            anywhere, described, named = range(3 * index, 3 * index + 3)
            same = [sum(root * roots[head][name] for name, root in own.items()) for head, own in profile.roots.items()]
            measures[label] = Measures(
                constant=1.0,
                coverage=sum(word[anywhere] for word in close) / (len(close) + 1),
                distinctive=sum(word[anywhere] for word in distinctive) / (len(close) + 1),
                description=max((word[described] for word in close), default=0.0),
                phrase=max((max(word[described], word[named]) for word in phrase), default=0.0),
                pairs=min(len(pairs & profile.pairs), _MOST_PAIRS),
                mention=label in prompt.mentioned,
                same_reading=same[0],
                same_intent=same[1],
                built_in=sure,
                ruled=prompt.ruled,
                texts=profile.texts,
            )
        return measures


def _content(words: Iterable[str]) -> list[str]:
    """Each word that has a meaning of its own, once. Numbers and code are upper-case markers."""
    return list(dict.fromkeys(word for word in words if word not in _EMPTY and not word.isupper()))


def _pairs(words: Sequence[str]) -> set[tuple[str, str]]:
    return {pair for pair in pairwise(words) if not _EMPTY.issuperset(pair)}


@cache
def _weights() -> dict[str, Measures]:
    return {head: Measures(**weights) for head, weights in json.loads(WEIGHTS.read_text("utf-8")).items()}
