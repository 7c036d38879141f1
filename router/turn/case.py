"""Decide a turn: the caller's rules, the built-in rules, the classifier and the LLM's answer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from router.cascade.decision import Evidence, Source
from router.cascade.gate import passes
from router.cascade.labels import flag, one_of
from router.cascade.overrides import Override, Parsers
from router.cascade.prompting import prompt, question
from router.cascade.question import Question
from router.cascade.rules import Hit, evidence
from router.classifier.calibration import Classifier, share_out
from router.text.content import Exchange
from router.text.language import readable
from router.text.message import Message
from router.turn.decision import Turn, TurnAlternative
from router.turn.features import Analysis, analyse
from router.turn.labels import ActionType, Handling, Kind, handling_for
from router.turn.offer import Offer, find_offer
from router.turn.schema import TurnAnswer

FOLDER = Path(__file__).parent
KINDS, ACTION_TYPES = tuple(Kind), tuple(ActionType)
HEADS: dict[str, Sequence[str]] = {"kind": KINDS, "action_type": ACTION_TYPES, "reposted": ("no", "yes")}
RULE_LABELS: Parsers = {
    "kind": partial(one_of, "kind", valid=KINDS),
    "action_type": partial(one_of, "action_type", valid=ACTION_TYPES),
    "reposted": partial(flag, "reposted"),
}

# With the page in hand, work that the person asks for can be done, so less doubt is left.
_DOUBT_LEFT_BY_PAGE = 0.8
_MAX_EVIDENCE = 8
_GO_AHEAD = frozenset(("go", "do", "proceed", "continue", "carry", "going", "resume"))
_READS_AS = {
    Kind.GREETING: "a greeting or acknowledgement",
    Kind.STATUS: "a check that the assistant is up",
    Kind.QUESTION: "a question to answer in words",
    Kind.ACTION: "a request for work",
}


@cache
def shipped() -> Classifier:
    return Classifier.shipped(FOLDER)


def ruled_kind(hit: Hit, offer: Offer | None) -> Kind:
    """The kind that a conclusive hit stands for. An assent takes the offer's."""
    return Kind(offer.kind if offer and "kind" not in hit.cue.labels else hit.cue.labels["kind"])


def _may_answer(assistant: str, assent: Hit) -> bool:
    """An order to go on, or a yes to a question, may accept an offer that the rules did not see."""
    return assistant.endswith(("?", "\uff1f")) or not _GO_AHEAD.isdisjoint(assent.clause.words)


@dataclass(frozen=True)
class TurnOptions:
    """What a router fixes for all its turns."""

    threshold: float
    when_unsure: Handling = Handling.ANSWER
    overrides: Sequence[Override] = ()
    instructions: str = ""
    classifier: Classifier | None = None


@dataclass(slots=True)
class _Finding:
    kind: Kind
    confidence: float
    source: Source
    reasoning: str
    trusted: bool = True
    reposted: bool = False


class TurnCase:
    def __init__(self, options: TurnOptions, message: Message, exchange: Exchange, has_page: bool = False) -> None:
        self.options, self.message, self.exchange, self.has_page = options, message, exchange, has_page
        self.classifier = options.classifier or shipped()
        self.offer = find_offer(exchange.assistant)
        self.analysis: Analysis = analyse(message, self.offer)
        self.odds = self.classifier.model.predict(self.analysis.features)
        self.fixed, self.evidence = self._override()

    def guess(self) -> Turn:
        found = self._kind()
        if self.has_page and found.kind is Kind.ACTION:
            found.confidence = round(1 - (1 - found.confidence) * _DOUBT_LEFT_BY_PAGE, 4)
        scores = {"kind": found.confidence}
        action_type = ACTION_TYPES[self.odds["action_type"].index(top := max(self.odds["action_type"]))]
        repost_odds = found.confidence if found.reposted else self.odds["reposted"][1]
        reposted = found.kind is Kind.QUESTION and self.fixed.get("reposted", repost_odds > 0.5)
        if found.kind is Kind.ACTION:
            action_type = self.fixed.get("action_type", action_type)
            fixed = "action_type" in self.fixed
            scores["action_type"] = 1.0 if fixed else self.classifier.calibration.chance("action_type", top)
        elif found.kind is Kind.QUESTION:
            scores["reposted"] = 1.0 if "reposted" in self.fixed else round(max(repost_odds, 1 - repost_odds), 4)

        others = sorted(
            ((p, k) for k, p in zip(KINDS, self.odds["kind"], strict=True) if k != found.kind), reverse=True
        )
        shares = share_out(found.confidence, [p for p, _ in others])
        confident = found.trusted and passes(found.confidence, shares[0], self.options.threshold)
        return Turn(
            kind=found.kind,
            action_type=action_type if found.kind is Kind.ACTION else None,
            reposted=reposted,
            handling=handling_for(found.kind, reposted) if confident else self.options.when_unsure,
            confidence=found.confidence,
            scores=scores,
            confident=confident,
            source=found.source,
            reasoning=found.reasoning,
            evidence=self._evidence(found.kind),
            alternatives=tuple(
                TurnAlternative(kind=kind, action_type=action_type if kind is Kind.ACTION else None, confidence=share)
                for (_, kind), share in zip(others, shares, strict=True)
            ),
        )

    def _override(self) -> tuple[Mapping[str, Any], list[Evidence]]:
        for override in self.options.overrides:
            if found := override.find(self.message):
                # A type of work implies work, and a repost implies a question.
                implied = {"kind": Kind.QUESTION} if override.labels.get("reposted") else {}
                implied |= {"kind": Kind.ACTION} if "action_type" in override.labels else {}
                return {**implied, **override.labels}, [found]
        return {}, []

    def _kind(self) -> _Finding:
        message = self.message
        if "kind" in self.fixed:
            return _Finding(self.fixed["kind"], 1.0, Source.RULES, f"The rule {self.evidence[0].rule!r} matched.")
        if not message.whole.words and not message.material:
            return _Finding(Kind.QUESTION, 1 / len(KINDS), Source.DEFAULT, "The message holds no request.", False)

        ruled = self._ruled()
        if ruled and (ruled.confidence >= self.options.threshold or not ruled.trusted):
            return ruled
        weighed = self._weighed()
        # Below the gate a rule is only evidence, but it may still be the better guess.
        if ruled and ruled.confidence > weighed.confidence and ruled.kind is not weighed.kind:
            return replace(ruled, source=Source.CLASSIFIER)
        return weighed

    def _ruled(self) -> _Finding | None:
        hit = self.analysis.conclusive
        if hit is None or (measured := self.classifier.calibration.precision.get(hit.cue.name)) is None:
            return None
        kind = ruled_kind(hit, self.offer)
        if hit.cue.name == "assent" and self.exchange.assistant and _may_answer(self.exchange.assistant, hit):
            reasoning = "It assents, but the assistant's last message shows no offer."
            return _Finding(kind, 0.5, Source.RULES, reasoning, False)
        if "kind" not in hit.cue.labels:
            return _Finding(kind, measured, Source.RULES, "It accepts the assistant's offer.")
        reasoning = f"The {hit.cue.name} rule reads it as {_READS_AS[kind]}."
        return _Finding(kind, measured, Source.RULES, reasoning, reposted="reposted" in hit.cue.labels)

    def _weighed(self) -> _Finding:
        words, calibration, odds = self.message.whole.words, self.classifier.calibration, self.odds["kind"]
        kind = KINDS[odds.index(top := max(odds))]
        tables = self.classifier.model.tables
        if readable(words, tables["meaning"].rows):
            return _Finding(kind, calibration.chance("kind", top), Source.CLASSIFIER, f"It reads as {_READS_AS[kind]}.")
        if self.message.material or self.analysis.hits or any(word in tables["words"].rows for word in words):
            reasoning = f"It may be {_READS_AS[kind]}, but the local tiers read English only."
            return _Finding(kind, calibration.chance("unreadable", top), Source.CLASSIFIER, reasoning, False)
        return _Finding(Kind.QUESTION, 1 / len(KINDS), Source.DEFAULT, "None of its words is known.", False)

    def _evidence(self, kind: Kind) -> tuple[Evidence, ...]:
        message = self.message
        told = [
            hit
            for hit in self.analysis.hits
            if "kind" in hit.cue.labels or ("action_type" in hit.cue.labels and kind is Kind.ACTION)
        ]
        pasted = [evidence(f"pasted-{b.kind}", message, b.start, b.end) for b in message.material[:2]]
        return (*self.evidence, *[hit.evidence(message) for hit in told[:_MAX_EVIDENCE]], *pasted)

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
            reasoning=f"The LLM reads it as {_READS_AS[answer.kind]}.",
            evidence=guess.evidence,
            alternatives=tuple(
                TurnAlternative(kind=kind, action_type=types.get(kind), confidence=share)
                for kind, share in zip(others, share_out(reliability, weights), strict=True)
            ),
        )

    def starts_work(self, decision: Turn) -> bool:
        return decision.kind is Kind.ACTION
