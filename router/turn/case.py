"""Decide a turn: the caller's rules, the built-in rules, the classifier and the LLM's answer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

from router.cascade.decision import Evidence, Source
from router.cascade.gate import passes
from router.cascade.labels import flag, one_of
from router.cascade.overrides import Override, Parsers
from router.cascade.prompting import prompt, question
from router.cascade.question import Question
from router.cascade.rules import evidence
from router.classifier.calibration import Classifier, share_out
from router.text.content import Exchange
from router.text.message import Message
from router.turn.decision import Turn, TurnAlternative
from router.turn.features import Analysis, analyse
from router.turn.finding import KINDS, READS_AS, Finding, better, by_classifier, by_rule, no_evidence
from router.turn.labels import ActionType, Handling, Kind, handling_for
from router.turn.offer import find_offer
from router.turn.schema import TurnAnswer

FOLDER = Path(__file__).parent
ACTION_TYPES = tuple(ActionType)
HEADS: dict[str, Sequence[str]] = {"kind": KINDS, "action_type": ACTION_TYPES, "reposted": ("no", "yes")}
RULE_LABELS: Parsers = {
    "kind": partial(one_of, "kind", valid=KINDS),
    "action_type": partial(one_of, "action_type", valid=ACTION_TYPES),
    "reposted": partial(flag, "reposted"),
}

# With the page in hand, work that the person asks for can be done, so less doubt is left.
_DOUBT_LEFT_BY_PAGE = 0.8
_MAX_EVIDENCE = 8


@cache
def shipped() -> Classifier:
    return Classifier.shipped(FOLDER)


@dataclass(frozen=True)
class TurnOptions:
    """What a router fixes for all its turns."""

    threshold: float
    when_unsure: Handling = Handling.ANSWER
    overrides: Sequence[Override] = ()
    instructions: str = ""
    classifier: Classifier | None = None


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

        others = sorted(zip(self.odds["kind"], KINDS, strict=True), reverse=True)
        others = [other for other in others if other[1] is not found.kind]
        shares = share_out(found.confidence, [odds for odds, _ in others])
        confident = found.trusted and passes(found.confidence, shares[0], self.options.threshold)
        # Plain dicts let one pass of the validator build the nested models too.
        alternatives = [
            {"kind": kind, "action_type": action_type if kind is Kind.ACTION else None, "confidence": share}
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

    def _override(self) -> tuple[Mapping[str, Any], list[Evidence]]:
        for override in self.options.overrides:
            if found := override.find(self.message):
                # A type of work implies work, and a repost implies a question.
                implied = {"kind": Kind.QUESTION} if override.labels.get("reposted") else {}
                implied |= {"kind": Kind.ACTION} if "action_type" in override.labels else {}
                return {**implied, **override.labels}, [found]
        return {}, []

    def _kind(self) -> Finding:
        message = self.message
        if "kind" in self.fixed:
            return Finding(self.fixed["kind"], 1.0, Source.RULES, f"The rule {self.evidence[0].rule!r} matched.")
        if not message.whole.words and not message.material:
            return no_evidence("The message holds no request.")
        ruled = by_rule(self.analysis.conclusive, self.offer, self.exchange.assistant, self.classifier)
        if ruled and (ruled.confidence >= self.options.threshold or not ruled.trusted):
            return ruled
        return better(ruled, by_classifier(message, self.analysis, self.odds["kind"], self.classifier))

    def _evidence(self, kind: Kind) -> list[Evidence]:
        """The first hit of each rule that speaks of a label, and where material stood."""
        message, is_work = self.message, kind is Kind.ACTION
        told: dict[str, Evidence] = {}
        for hit in self.analysis.hits:
            name, labels = hit.cue.name, hit.cue.labels
            speaks = is_work if "action_type" in labels else "kind" in labels or "force" not in labels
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
