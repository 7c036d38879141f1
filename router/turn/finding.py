"""Find a turn's kind with the local tiers: a decisive rule first, then the classifier."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from router.cascade.decision import Source
from router.cascade.rules import Hit
from router.classifier.calibration import Classifier
from router.classifier.model import Model
from router.text.language import has_english, readable
from router.text.message import Message
from router.turn.features import Analysis
from router.turn.labels import Kind
from router.turn.offer import Offer

KINDS = tuple(Kind)
READS_AS = {
    Kind.GREETING: "a greeting or acknowledgement",
    Kind.STATUS: "a check that the assistant is up",
    Kind.QUESTION: "a question to answer in words",
    Kind.ACTION: "a request for work",
}

_GO_AHEAD = frozenset(("go", "do", "proceed", "continue", "carry", "going", "resume"))


@dataclass(slots=True)
class Finding:
    kind: Kind
    confidence: float
    source: Source
    reasoning: str
    trusted: bool = True
    """False where no confidence may pass the gate."""
    reposted: bool = False
    """The rule that found the kind found a repost."""


def no_evidence(reasoning: str) -> Finding:
    return Finding(Kind.QUESTION, 1 / len(KINDS), Source.DEFAULT, reasoning, trusted=False)


def ruled_kind(hit: Hit, offer: Offer | None) -> Kind:
    """The kind that a conclusive hit stands for. Accepting an offer takes the offer's."""
    return Kind(offer.kind if offer and "kind" not in hit.cue.labels else hit.cue.labels["kind"])


def by_rule(hit: Hit | None, offer: Offer | None, assistant: str, classifier: Classifier) -> Finding | None:
    """What a conclusive hit says, at its rule's measured precision."""
    if hit is None or (measured := classifier.calibration.precision.get(hit.cue.name)) is None:
        return None
    kind = ruled_kind(hit, offer)
    if "kind" not in hit.cue.labels:
        return Finding(kind, measured, Source.RULES, "It accepts the assistant's offer.")
    if assistant and hit.cue.name == "assent" and (offer or _may_accept(hit, assistant)):
        return Finding(kind, 0.5, Source.RULES, "It assents, but may not accept any work.", trusted=False)
    reasoning = f"The {hit.cue.name} rule reads it as {READS_AS[kind]}."
    return Finding(kind, measured, Source.RULES, reasoning, reposted="reposted" in hit.cue.labels)


def _may_accept(assent: Hit, assistant: str) -> bool:
    """An order to go on, or a yes to a question, may accept an offer that the rules did not see."""
    return assistant.endswith(("?", "？")) or not _GO_AHEAD.isdisjoint(assent.clause.words)


def by_classifier(message: Message, analysis: Analysis, odds: Sequence[float], classifier: Classifier) -> Finding:
    """The likeliest kind, at its calibrated chance."""
    words, calibration = message.whole.words, classifier.calibration
    kind = KINDS[odds.index(top := max(odds))]
    if not message.material and not analysis.hits and _unknown(words, classifier):
        return no_evidence("None of its words is known.")
    if legible(words, analysis, classifier.model):
        return Finding(kind, calibration.chance("kind", top), Source.CLASSIFIER, f"It reads as {READS_AS[kind]}.")
    reasoning = f"It may be {READS_AS[kind]}, but the local tiers read English only."
    return Finding(kind, calibration.chance("unreadable", top), Source.CLASSIFIER, reasoning, trusted=False)


def legible(words: list[str], analysis: Analysis, model: Model) -> bool:
    """Whether the words are English. Short foreign orders borrow its nouns ("haz commit"), so their verbs count too."""
    return readable(words, model.tables["meaning"].rows) and (not analysis.foreign or has_english(words))


def _unknown(words: list[str], classifier: Classifier) -> bool:
    """A bare number or name (NUM, NAME) says nothing either."""
    tables = classifier.model.tables.values()
    return not any(word in table.rows for word in words if not word.isupper() for table in tables)


def better(ruled: Finding | None, weighed: Finding) -> Finding:
    """Below the gate a rule is only evidence, but it may still be the better guess."""
    if ruled and ruled.kind is not weighed.kind and ruled.confidence > weighed.confidence:
        return replace(ruled, source=Source.CLASSIFIER)
    return replace(weighed, reposted=True) if ruled and ruled.reposted and ruled.kind is weighed.kind else weighed
