"""Decide a turn: the caller's rules, the built-in rules, the classifier and the LLM's answer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from pydantic import BaseModel

from router.cascade.decision import Evidence, Source
from router.cascade.flow import CaseOptions
from router.cascade.gate import passes
from router.cascade.question import Question, prompt, question
from router.cascade.rules import Hit, evidence, first_match
from router.classifier.calibration import Classifier, share_out
from router.classifier.model import Model
from router.text.clean import Message
from router.text.history import Exchange
from router.text.language import has_english, readable
from router.turn.decision import TURN, Turn, TurnAlternative
from router.turn.features import Analysis, analyse
from router.turn.labels import ActionType, Kind, handling_for, implied_kinds
from router.turn.offer import Offer, find_offer
from router.turn.wording import READS_AS

HEADS: dict[str, Sequence[str]] = {"kind": tuple(Kind), "action_type": tuple(ActionType), "reposted": ("no", "yes")}

_GO_AHEAD = frozenset(("go", "do", "proceed", "continue", "carry", "going", "resume"))
# With the page in hand, work that the person asks for can be done, so less doubt is left.
_DOUBT_LEFT_BY_PAGE = 0.8
_MAX_EVIDENCE = 8


class TurnAnswer(BaseModel, defer_build=True):
    """What the LLM is asked for."""

    kind: Kind
    action_type: ActionType | None
    reposted: bool = False
    second_kind: Kind | None


@dataclass(slots=True)
class Prediction:
    kind: Kind
    confidence: float
    source: Source
    reasoning: str
    trusted: bool = True
    """False where no confidence may pass the gate."""
    reposted: bool = False
    """The rule that found the kind found a repost."""


class TurnCase:
    """One message on its way through the cascade, as a turn."""

    def __init__(self, options: CaseOptions, message: Message, exchange: Exchange, has_page: bool = False) -> None:
        self.options, self.message, self.exchange, self.has_page = options, message, exchange, has_page
        self.classifier = options.classifier_for(TURN)
        self.offer = find_offer(exchange.assistant)
        self.analysis: Analysis = analyse(message, self.offer)
        self.odds = self.classifier.model.predict(self.analysis.features)
        labels, hit = first_match(options.rules, message)
        kinds = implied_kinds(labels)
        self.fixed = {**labels, "kind": kinds.pop()} if kinds else labels
        self.evidence = [hit] if hit else []

    def guess(self) -> Turn:
        found = self._kind()
        if self.has_page and found.kind is Kind.ACTION:
            found.confidence = round(1 - (1 - found.confidence) * _DOUBT_LEFT_BY_PAGE, 4)
        scores = {"kind": found.confidence}
        types = self.odds["action_type"]
        action_type = ActionType(max(types, key=types.__getitem__))
        top = types[action_type]
        repost_odds = found.confidence if found.reposted else self.odds["reposted"]["yes"]
        reposted = found.kind is Kind.QUESTION and self.fixed.get("reposted", repost_odds > 0.5)
        if found.kind is Kind.ACTION:
            action_type = self.fixed.get("action_type", action_type)
            fixed = "action_type" in self.fixed
            scores["action_type"] = 1.0 if fixed else self.classifier.calibration.chance("action_type", top)
        elif found.kind is Kind.QUESTION:
            scores["reposted"] = 1.0 if "reposted" in self.fixed else round(max(repost_odds, 1 - repost_odds), 4)

        others = sorted([(odds, kind) for kind, odds in self.odds["kind"].items() if kind != found.kind], reverse=True)
        shares = share_out(found.confidence, [odds for odds, _ in others])
        confident = found.trusted and passes(found.confidence, shares[0], self.options.gate.turn)
        # Plain dicts let one pass of the validator build the nested models too.
        alternatives = [
            {"kind": kind, "action_type": action_type if kind == Kind.ACTION else None, "confidence": share}
            for (_, kind), share in zip(others, shares, strict=True)
        ]
        return Turn.model_validate(
            {
                "kind": found.kind,
                "action_type": action_type if found.kind is Kind.ACTION else None,
                "reposted": reposted,
                "handling": handling_for(found.kind, reposted) if confident else self.options.when_unsure,
                "confidence": found.confidence,
                "scores": scores,
                "confident": confident,
                "source": found.source,
                "reasoning": found.reasoning,
                "evidence": self._evidence(found.kind),
                "alternatives": alternatives,
            }
        )

    def _kind(self) -> Prediction:
        message = self.message
        if "kind" in self.fixed:
            return Prediction(self.fixed["kind"], 1.0, Source.RULES, f"The rule {self.evidence[0].rule!r} matched.")
        if not message.whole.words and not message.material:
            return _no_evidence("The message holds no request.")
        ruled = _by_rule(self.analysis.conclusive, self.offer, self.exchange.assistant, self.classifier)
        if ruled and (ruled.confidence >= self.options.gate.turn or not ruled.trusted):
            return ruled
        return _better(ruled, _by_classifier(message, self.analysis, self.odds["kind"], self.classifier))

    def _evidence(self, kind: Kind) -> list[Evidence]:
        """The first hit of each rule that speaks of a label, and where material stood."""
        message, is_work = self.message, kind is Kind.ACTION
        told: dict[str, Evidence] = {}
        for hit in self.analysis.hits:
            name, labels = hit.cue.name, hit.cue.labels
            speaks = is_work if "action_type" in labels else "kind" in labels or not hit.cue.force
            if speaks and name not in told and len(told) < _MAX_EVIDENCE:
                told[name] = hit.evidence(message)
        found = [*self.evidence, *told.values()]
        for block in message.material[:2]:
            found.append(evidence(f"pasted-{block.kind}", message, block.start, block.end))
        return found

    def question(self) -> Question | None:
        if "kind" in self.fixed:
            return None
        return question("turn", prompt("turn"), TurnAnswer, self.message, self.exchange, self.options.instructions)

    def accept(self, guess: Turn, answer: TurnAnswer, reliability: float) -> Turn:
        local: dict[Kind, Turn | TurnAlternative] = {guess.kind: guess}
        local |= {other.kind: other for other in guess.alternatives}
        types = {Kind.ACTION: answer.action_type or local[Kind.ACTION].action_type}
        second = answer.second_kind if answer.second_kind != answer.kind else None
        others = sorted((kind for kind in local if kind != answer.kind), key=lambda kind: kind != second)
        weights = sorted((local[kind].confidence for kind in others), reverse=True)
        reposted = answer.kind is Kind.QUESTION and self.fixed.get("reposted", answer.reposted)
        detail = {Kind.ACTION: ["action_type"], Kind.QUESTION: ["reposted"]}.get(answer.kind, [])
        return Turn(
            kind=answer.kind,
            action_type=types.get(answer.kind),
            reposted=reposted,
            handling=handling_for(answer.kind, reposted),
            confidence=reliability,
            scores=dict.fromkeys(["kind", *detail], reliability),
            confident=True,
            ambiguous=second is not None,
            source=Source.LLM,
            reasoning=f"The LLM reads it as {READS_AS[answer.kind]}.",
            evidence=guess.evidence,
            alternatives=tuple(
                TurnAlternative(kind=kind, action_type=types.get(kind), confidence=share)
                for kind, share in zip(others, share_out(reliability, weights), strict=True)
            ),
        )

    def starts_work(self, decision: Turn) -> bool:
        return decision.kind is Kind.ACTION


def _no_evidence(reasoning: str) -> Prediction:
    return Prediction(Kind.QUESTION, 1 / len(Kind), Source.DEFAULT, reasoning, trusted=False)


def ruled_kind(hit: Hit, offer: Offer | None) -> Kind:
    """The kind that a conclusive hit stands for. Accepting an offer takes the offer's."""
    return Kind(offer.kind if offer and "kind" not in hit.cue.labels else hit.cue.labels["kind"])


def _by_rule(hit: Hit | None, offer: Offer | None, assistant: str, classifier: Classifier) -> Prediction | None:
    """What a conclusive hit says, at its rule's measured precision."""
    if hit is None or (measured := classifier.calibration.precision.get(hit.cue.name)) is None:
        return None
    kind = ruled_kind(hit, offer)
    if "kind" not in hit.cue.labels:
        return Prediction(kind, measured, Source.RULES, "It accepts the assistant's offer.")
    if assistant and hit.cue.name == "assent" and (offer or _may_accept(hit, assistant)):
        return Prediction(kind, 0.5, Source.RULES, "It assents, but may not accept any work.", trusted=False)
    reasoning = f"The {hit.cue.name} rule reads it as {READS_AS[kind]}."
    return Prediction(kind, measured, Source.RULES, reasoning, reposted="reposted" in hit.cue.labels)


def _may_accept(assent: Hit, assistant: str) -> bool:
    """An order to go on, or a yes to a question, may accept an offer that the rules did not see."""
    return assistant.endswith(("?", "？")) or not _GO_AHEAD.isdisjoint(assent.clause.words)


def _by_classifier(
    message: Message, analysis: Analysis, odds: Mapping[str, float], classifier: Classifier
) -> Prediction:
    """The likeliest kind, at its calibrated chance."""
    words, calibration = message.whole.words, classifier.calibration
    kind = Kind(max(odds, key=odds.__getitem__))
    top = odds[kind]
    if not message.material and not analysis.hits and _unknown(words, classifier):
        return _no_evidence("None of its words is known.")
    if legible(words, analysis, classifier.model):
        return Prediction(kind, calibration.chance("kind", top), Source.CLASSIFIER, f"It reads as {READS_AS[kind]}.")
    reasoning = f"It may be {READS_AS[kind]}, but the local tiers read English only."
    return Prediction(kind, calibration.chance("unreadable", top), Source.CLASSIFIER, reasoning, trusted=False)


def legible(words: list[str], analysis: Analysis, model: Model) -> bool:
    """Whether the words are English. Short foreign orders borrow its nouns ("haz commit"), so their verbs count too."""
    return readable(words, model.tables["meaning"].rows) and (not analysis.foreign or has_english(words))


def _unknown(words: list[str], classifier: Classifier) -> bool:
    """A bare number or name (NUM, NAME) says nothing either."""
    tables = classifier.model.tables.values()
    return not any(word in table.rows for word in words if not word.isupper() for table in tables)


def _better(ruled: Prediction | None, weighed: Prediction) -> Prediction:
    """Below the gate a rule is only evidence, but it may still be the better guess."""
    if ruled and ruled.kind is not weighed.kind and ruled.confidence > weighed.confidence:
        return replace(ruled, source=Source.CLASSIFIER)
    return replace(weighed, reposted=True) if ruled and ruled.reposted and ruled.kind is weighed.kind else weighed
