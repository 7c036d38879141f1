"""Decide a turn: the caller's rules, the built-in rules, the classifier and the LLM's answer."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from pydantic import BaseModel

from router.cascade.decision import Evidence, Source
from router.cascade.flow import CaseOptions
from router.cascade.gate import passes
from router.cascade.question import EARLIER_CHARACTERS, Question, prompt, question
from router.cascade.rules import Hit, evidence, first_match
from router.classifier.calibration import share_out
from router.classifier.encoder_tier import pooled
from router.text.clean import TAIL, Message, clean
from router.text.history import Exchange
from router.text.language import has_english, readable
from router.turn.decision import TURN, Turn, TurnAlternative
from router.turn.features import Analysis, analyse
from router.turn.labels import DESCRIBES, STANCES, ActionType, Handling, Kind, Stance, handling_for, implied_kinds
from router.turn.repeats import earlier_questions, repeat_features
from router.turn.rules.social import FOREIGN_ASSENT, SOCIAL_WORDS
from router.turn.stance import HOLDS_BACK, likeliest_stance, may_be_a_reply, ruled_stance, withholds_consent
from router.turn.wording import READS_AS

HEADS: dict[str, Sequence[str]] = {
    "kind": tuple(Kind),
    "action_type": tuple(ActionType),
    "stance": ("none", *Stance),
    "reposted": ("no", "yes"),
    "repeats": ("no", "yes"),
}

_GO_ON = {"continue", "carry", "going", "resume", "续"}
# No rule finds an offer in another language, so any assent in one may accept work.
_GO_AHEAD = {"go", "do", "proceed", *_GO_ON, *" ".join(FOREIGN_ASSENT).split()}
# With the page in hand, work that the person asks for can be done, so less doubt is left.
_DOUBT_LEFT_BY_PAGE = 0.8
_MAX_EVIDENCE = 8
# Rounding must not take the classifier through a gate of 1.
_SUREST = 0.9999


class TurnAnswer(BaseModel, defer_build=True):
    """What the LLM is asked for."""

    stance: Stance | None = None
    kind: Kind
    action_type: ActionType | None
    reposted: bool = False
    second_kind: Kind | None


@dataclass(slots=True)
class Prediction:
    """A tier's answer about the kind, before the gate."""

    kind: Kind
    confidence: float
    source: Source
    reasoning: str
    trusted: bool = True
    """False where no confidence may pass the gate."""
    rule: Hit | None = None
    """The conclusive hit that agrees with it."""
    curve: str = ""
    """The calibration curve that gave its confidence, if one did."""


class TurnCase:
    """One message on its way through the cascade, as a turn."""

    def __init__(self, options: CaseOptions, message: Message, exchange: Exchange, has_page: bool = False) -> None:
        self.options, self.message, self.exchange, self.has_page = options, message, exchange, has_page
        classifier = options.classifier_for(TURN)
        self.model, self.calibration = classifier.model, classifier.calibration
        self.analysis = analyse(message, exchange)
        self.odds = self.model.predict(self.analysis.features)
        self.encoded = classifier.encoder is not None
        if classifier.encoder:
            encoded = classifier.encoder(message.request, exchange.assistant)
            self.odds = pooled(self.odds, encoded, readable=self._english())
        self.fixed, self.matched = first_match(options.rules, message)
        if self.fixed:
            kinds = implied_kinds(self.fixed)
            # A stance with no kind is the whole of what the message says.
            if not kinds and (stance := self.fixed.get("stance")):
                kinds = {Kind.ACTION if stance is Stance.ACCEPT else Kind.GREETING}
            self.fixed = {**self.fixed, "kind": kinds.pop()} if kinds else self.fixed

    def guess(self) -> Turn:
        found = self.predict()
        kind, scores = found.kind, {}
        if self.has_page and kind is Kind.ACTION:
            found.confidence = round(1 - (1 - found.confidence) * _DOUBT_LEFT_BY_PAGE, 4)
        scores["kind"] = found.confidence
        action_type, sure_of_type = self._action_type()
        reposted = False
        if kind is Kind.ACTION:
            scores["action_type"] = sure_of_type
        elif kind is Kind.QUESTION:
            reposted, scores["reposted"] = self._reposted(found)
        stance, sure_of_stance = self._stance(kind, found.rule)
        if stance:
            scores["stance"] = sure_of_stance
            if kind is Kind.GREETING:
                found.reasoning = found.reasoning.replace(READS_AS[kind], READS_AS[stance])

        others = sorted([(odds, other) for other, odds in self.odds["kind"].items() if other != kind], reverse=True)
        shares = share_out(found.confidence, [odds for odds, _ in others])
        lacking = None if "kind" in self.fixed else self._lacking(found, stance)
        if lacking and found.trusted:
            found.reasoning = f"{found.reasoning[:-1]}, but {lacking}."
        confident = found.trusted and not lacking and passes(found.confidence, shares[0], self._threshold(kind))
        # Plain dicts let one pass of the validator build the nested models too.
        alternatives = [
            {"kind": other, "action_type": action_type if other == Kind.ACTION else None, "confidence": share}
            for (_, other), share in zip(others, shares, strict=True)
        ]
        return Turn.model_validate(
            {
                "kind": kind,
                "action_type": action_type if kind is Kind.ACTION else None,
                "reposted": reposted,
                "stance": stance,
                "handling": handling_for(kind, reposted, stance) if confident else self._when_unsure(kind, stance),
                "confidence": found.confidence,
                "scores": scores,
                "confident": confident,
                "source": found.source,
                "reasoning": found.reasoning,
                "evidence": self._evidence(kind),
                "alternatives": alternatives,
            }
        )

    def predict(self) -> Prediction:
        """The kind, by the caller's rule, a conclusive rule or the classifier."""
        if self.matched and "kind" in self.fixed:
            return Prediction(self.fixed["kind"], 1.0, Source.RULES, f"The rule {self.matched.rule!r} matched.")
        if not self.message.whole.words and not self.message.material:
            return _no_evidence("The message holds no request.")
        ruled = self._by_rule()
        if ruled and (not ruled.trusted or (ruled.confidence >= self._threshold(ruled.kind) and not self.encoded)):
            return ruled
        # Below the gate a rule is only evidence, but it may still be the better guess.
        weighed = self._by_classifier()
        if ruled and ruled.kind is not weighed.kind and ruled.confidence > weighed.confidence:
            return replace(ruled, source=Source.CLASSIFIER)
        return replace(weighed, rule=ruled.rule) if ruled and ruled.kind is weighed.kind else weighed

    def _threshold(self, kind: Kind) -> float:
        return self.options.gate.action if kind is Kind.ACTION else self.options.gate.turn

    def _by_rule(self) -> Prediction | None:
        """What a conclusive hit says, at its rule's measured precision."""
        hit, consent = self.analysis.conclusive, self.analysis.consent
        if hit is None or (measured := self.calibration.precision.get(hit.cue.name)) is None:
            return None
        if (kind := ruled_kind(self.analysis)) is None:
            return None
        if "kind" not in hit.cue.labels:
            return Prediction(kind, measured, Source.RULES, "It accepts the assistant's offer.", rule=hit)
        if hit.cue.name in ("assent", "social") and consent and consent.reservations and self.analysis.offer:
            return None  # "Sure, tomorrow" is made of social words, but the classifier should weigh it as a reply.
        if may_accept(self.analysis, self.exchange.assistant):
            if not self.analysis.offer and _resumes(hit, self.exchange.assistant):
                return Prediction(Kind.ACTION, 0.5, Source.RULES, "It may resume unfinished work.", trusted=False)
            return Prediction(kind, 0.5, Source.RULES, "It assents, but may not accept any work.", trusted=False)
        return Prediction(
            kind, measured, Source.RULES, f"The {hit.cue.name} rule reads it as {READS_AS[kind]}.", rule=hit
        )

    def _by_classifier(self) -> Prediction:
        """The likeliest kind, at its calibrated chance."""
        analysis, odds = self.analysis, self.odds["kind"]
        words, kind = analysis.whole.words, Kind(max(odds, key=odds.__getitem__))
        likeliest = odds[kind]
        if not (self.encoded or self.message.material or analysis.hits or analysis.offer or self._knows_any(words)):
            return _no_evidence("None of its words is known.")
        if english := self._english():
            curve = "work" if kind is Kind.ACTION else "kind"
            if analysis.offer and analysis.consent and self.odds["stance"]["none"] < 0.5:
                curve, accepts = "reply", self.odds["stance"][Stance.ACCEPT]
                # After a plain yes, the odds of accepting say more than those of a kind that the rest may suggest.
                if analysis.consent.assents and not analysis.consent.withheld and accepts > max(likeliest, 0.5):
                    kind, likeliest = analysis.offer.kind, accepts
        else:
            curve = "unreadable"
        chance = min(self.calibration.chance(curve, likeliest), _SUREST)
        if english or self.encoded:
            return Prediction(kind, chance, Source.CLASSIFIER, f"It reads as {READS_AS[kind]}.", curve=curve)
        reasoning = f"It may be {READS_AS[kind]}, but the local tiers read English only."
        return Prediction(kind, chance, Source.CLASSIFIER, reasoning, trusted=False, curve=curve)

    def _english(self) -> bool:
        words = self.analysis.whole.words
        # Short foreign orders borrow English nouns ("haz commit"), so their verbs count too.
        return readable(words, self.model.tables["meaning"].rows) and (not self.analysis.foreign or has_english(words))

    def _knows_any(self, words: list[str]) -> bool:
        """A bare number or name (NUM, NAME) says nothing."""
        tables = self.model.tables.values()
        return any(word in table.rows for word in words if not word.isupper() for table in tables)

    def _lacking(self, found: Prediction, stance: Stance | None) -> str | None:
        """What is missing of the positive evidence that work and a canned reply both need."""
        if found.kind is Kind.ACTION:
            if self.analysis.forbids:
                return "it also forbids changes"
            return "it gives no clear consent" if self._withholds_consent(stance, found.rule) else None
        if found.rule or handling_for(found.kind, False, stance) is not Handling.REPLY:
            return None
        others = [word for word in self.analysis.whole.words if word not in SOCIAL_WORDS and word[0].isalnum()]
        return "there may be more to it" if others or self.message.material else None

    def _withholds_consent(self, stance: Stance | None, rule: Hit | None = None) -> bool:
        if self.encoded and not self._english() and may_be_a_reply(self.message, self.exchange, self.odds["stance"]):
            return True
        return withholds_consent(self.analysis, self.odds["stance"], stance, rule, self.model.tables["meaning"].rows)

    def _when_unsure(self, kind: Kind, stance: Stance | None) -> str:
        """Doubt about consent starts no work, whatever the caller prefers for other doubt."""
        if self.options.when_unsure != Handling.WORK:
            return self.options.when_unsure
        unaccepted = stance in HOLDS_BACK or (self.analysis.offer and kind is not Kind.ACTION)
        return Handling.ANSWER if unaccepted or self._withholds_consent(stance) else Handling.WORK

    def _action_type(self) -> tuple[ActionType, float]:
        if "action_type" in self.fixed:
            return self.fixed["action_type"], 1.0
        odds, offer, consent = self.odds["action_type"], self.analysis.offer, self.analysis.consent
        if offer and consent and consent.assents and not consent.orders:
            # The offer, read as if the person had ordered it, is a second opinion.
            ordered = self.model.predict(analyse(offer.work).features)["action_type"]
            total = sum(odds[name] * ordered[name] for name in odds)
            odds = {name: odds[name] * ordered[name] / total for name in odds}
        elif not offer and may_accept(self.analysis, self.exchange.assistant):
            # "Continue" names no work, so the assistant's last words must.
            odds = self.model.predict(analyse(clean(self.exchange.assistant[-TAIL:])).features)["action_type"]
        best = max(odds, key=odds.__getitem__)
        return ActionType(best), self.calibration.chance("action_type", odds[best])

    def _reposted(self, found: Prediction) -> tuple[bool, float]:
        """A question is reposted if it says so, or if it repeats an earlier one."""
        if "reposted" in self.fixed:
            return self.fixed["reposted"], 1.0
        odds = found.confidence if found.rule and "reposted" in found.rule.cue.labels else self.odds["reposted"]["yes"]
        if features := repeat_features(self.message, self.exchange):
            odds = max(odds, self.model.predict({"repeat": features})["repeats"]["yes"])
        return odds > 0.5, round(max(odds, 1 - odds), 4)

    def _stance(self, kind: Kind, rule: Hit | None = None) -> tuple[Stance | None, float]:
        if "stance" in self.fixed:
            return self.fixed["stance"], 1.0
        if rule and "stance" in rule.cue.labels:
            return ruled_stance(self.analysis, rule.cue.labels["stance"]), self.calibration.precision[rule.cue.name]
        stance, odds = likeliest_stance(self.analysis, self.odds["stance"], kind, rule is not None)
        return stance, self.calibration.chance("stance", odds) if stance else 1.0

    def _evidence(self, kind: Kind) -> list[Evidence]:
        """The first hit of each rule that speaks of a label, what holds consent back, and where material stood."""
        message, is_work, consent = self.message, kind is Kind.ACTION, self.analysis.consent
        told: dict[str, Evidence] = {}
        for hit in (*self.analysis.hits, *(consent.reservations if consent and consent.withheld else ())):
            name, labels = hit.cue.name, hit.cue.labels
            speaks = is_work if "action_type" in labels else "kind" in labels or not hit.cue.force
            if speaks and name not in told and len(told) < _MAX_EVIDENCE:
                told[name] = hit.evidence(message)
        found = [self.matched, *told.values()] if self.matched else [*told.values()]
        for block in message.material[:2]:
            found.append(evidence(f"pasted-{block.kind}", message, block.start, block.end))
        return found

    def question(self) -> Question | None:
        if "kind" in self.fixed:
            return None
        offer, said = self.analysis.offer, self.exchange.earlier
        return question(
            "turn",
            prompt("turn"),
            TurnAnswer,
            self.message,
            self.exchange,
            self.options.instructions,
            # The question holds only the end of the assistant's words.
            offer=offer and offer.sentence not in self.exchange.assistant[-EARLIER_CHARACTERS:] and offer.sentence,
            earlier_questions=earlier_questions(said),
        )

    def accept(self, guess: Turn, answer: TurnAnswer, reliability: float) -> Turn:
        kind, second = answer.kind, answer.second_kind
        stance = answer.stance if "stance" in answer.model_fields_set else self._stance(kind)[0]
        if kind is Kind.ACTION and stance is Stance.DEFER:
            # The answer contradicts itself. The reading that starts nothing leads, and the person is asked.
            kind, second = Kind.GREETING, Kind.ACTION
        if kind is not Kind.GREETING and stance is not Stance.STOP and not self.exchange.assistant:
            stance = None  # There was nothing to accept or decline.
        stance, second = stance if stance in STANCES[kind] else None, second if second != kind else None
        local: dict[Kind, Turn | TurnAlternative] = {guess.kind: guess}
        local |= {other.kind: other for other in guess.alternatives}
        types = {Kind.ACTION: answer.action_type or local[Kind.ACTION].action_type}
        others = sorted((other for other in local if other != kind), key=lambda other: other != second)
        weights = sorted((local[other].confidence for other in others), reverse=True)
        reposted = kind is Kind.QUESTION and self.fixed.get("reposted", answer.reposted)
        scored = ["kind", *(label for label in DESCRIBES if DESCRIBES[label] is kind), *(["stance"] if stance else [])]
        return Turn(
            kind=kind,
            action_type=types.get(kind),
            reposted=reposted,
            stance=stance,
            handling=handling_for(kind, reposted, stance),
            confidence=reliability,
            scores=dict.fromkeys(scored, reliability),
            confident=True,
            ambiguous=second is not None,
            source=Source.LLM,
            reasoning=f"The LLM reads it as {READS_AS[stance if stance and kind is Kind.GREETING else kind]}.",
            evidence=guess.evidence,
            alternatives=tuple(
                TurnAlternative(kind=other, action_type=types.get(other), confidence=share)
                for other, share in zip(others, share_out(reliability, weights), strict=True)
            ),
        )

    def starts_work(self, decision: Turn) -> bool:
        return decision.kind is Kind.ACTION


def ruled_kind(analysis: Analysis) -> Kind | None:
    """The kind that the conclusive hit stands for. Accepting an offer takes the offer's.

    There is none for an order whose consent is withheld: "delete them tomorrow" only looks like a command.
    """
    hit, offer, consent = analysis.conclusive, analysis.offer, analysis.consent
    kind: Kind | None = hit.cue.labels.get("kind", offer and offer.kind) if hit else None
    return None if kind is Kind.ACTION and consent and consent.withheld else kind


def may_accept(analysis: Analysis, assistant: str) -> bool:
    """A bare assent that is no clear acceptance may yet be one, as may "go on" after an offer that no rule saw."""
    hit = analysis.conclusive
    if not (assistant and hit and hit.cue.name == "assent"):
        return False
    return analysis.offer is not None or not _GO_AHEAD.isdisjoint(hit.clause.words)


def _resumes(assent: Hit, assistant: str) -> bool:
    """The person asks for more, or the assistant broke off at a colon, as an agent does before it calls a tool."""
    return not _GO_ON.isdisjoint(assent.clause.words) or assistant.rstrip().endswith((":", "："))


def _no_evidence(reasoning: str) -> Prediction:
    return Prediction(Kind.QUESTION, 1 / len(Kind), Source.DEFAULT, reasoning, trusted=False)
