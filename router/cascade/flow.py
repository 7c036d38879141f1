"""The flow through the tiers. It does no I/O: it yields its question, and a driver sends the reply."""

from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import dataclass, replace
from time import perf_counter
from typing import Any, Literal, NamedTuple, Protocol, TypeVar

from router.cascade.decision import Evidence, Source
from router.cascade.gate import Gate, at_least, with_defaults
from router.cascade.label_set import LabelSet
from router.cascade.proposal import Proposable
from router.cascade.question import Question, with_given, with_pasted
from router.cascade.rules import Cue
from router.classifier.calibration import Classifier, LearnedWeights
from router.classifier.encoder_tier import EncoderTier
from router.classifier.storage import load_classifier
from router.text.clean import Message
from router.text.history import Exchange

Ask = Literal["unsure", "always", "never"]
Escalate = Literal["auto", "always", "never"]

D = TypeVar("D", bound=Proposable)
T = TypeVar("T")
Step = Callable[[], Any]
"""Local work that is too slow for an event loop."""
Flow = Generator[Question | Step, Any, T]
"""The driver sends back the `Reply` to a question, and the result of a step."""


@dataclass(frozen=True)
class CaseOptions:
    """What a router fixes for all the cases of one label set."""

    gate: Gate = Gate()  # noqa: RUF009
    rules: Sequence[Cue] = ()
    """The caller's rules, with the labels of this set alone."""
    instructions: str = ""
    when_unsure: str = "answer"
    classifier: Classifier | None = None
    """Used in place of the shipped one."""

    def classifier_for(self, label_set: LabelSet) -> Classifier:
        return self.classifier or load_classifier(label_set.folder)

    def with_learned(
        self, label_set: LabelSet, weights: LearnedWeights, own_classes: Mapping[str, Sequence[str]]
    ) -> "CaseOptions":
        """These options under learnt weights, with a gate no lower than those need."""
        gate = at_least(self.gate, label_set.name, weights.threshold)
        return replace(self, gate=gate, classifier=weights.over(self.classifier_for(label_set), own_classes))

    def with_encoder(self, label_set: LabelSet, tier: EncoderTier) -> "CaseOptions":
        """These options in the encoder tier, which has its own calibration and default gate."""
        shipped = self.classifier_for(label_set)
        calibration = replace(shipped.calibration, curves=tier.curves.get(label_set.name, {}))
        classifier = Classifier(shipped.model, calibration, tier.predict)
        return replace(self, gate=with_defaults(self.gate, tier.thresholds), classifier=classifier)


class Case(Protocol[D]):
    """One message, as one set of labels sees it."""

    message: Message
    exchange: Exchange

    def guess(self) -> D:
        """The answer of the pins, the rules and the classifier, after the gate."""

    def question(self) -> Question | None:
        """What to ask the LLM, or None if the caller has left it nothing to decide."""

    def accept(self, guess: D, answer: Any, reliability: float) -> D:
        """The decision that the LLM's answer makes."""

    def starts_work(self, decision: D) -> bool:
        """Whether `ask="always"` covers this decision."""


class Policy(NamedTuple):
    """When one call escalates and when it asks the person."""

    escalate: Escalate
    ask: Ask
    tag: str | None
    has_llm: bool
    given: Mapping[str, Any]
    """What the user gave beyond what the case knows of. It is empty unless the LLM has fixtures."""
    records_sure: bool
    """The fixtures cover the sure decisions too."""
    send_pasted: bool = False
    matters: Callable[[Any], bool] = lambda _: True
    """Whether a decision is worth a question, to the LLM or to the person."""

    def question(self, case: Case[Any]) -> Question | None:
        question = case.question() if self.has_llm and not case.message.empty else None
        if question and self.send_pasted:
            question = with_pasted(question, case.message)
        return question and with_given(question, self.given)


def decide(
    case: Case[D],
    policy: Policy,
    started: float,
    learned: Callable[[], Case[D]] | None = None,
    encoded: Callable[[], Case[D]] | None = None,
) -> Flow[D]:
    """Take a case through the gate and, if need be, the encoder and the LLM.

    `started` is a `perf_counter` reading. `learned` builds the same case under weights learnt from traffic. Those
    know mostly unsure cases, as that is what the log holds, so a sure case never meets them. `encoded` builds it in
    the encoder tier.
    """
    decision = case.guess()
    if learned and not decision.confident:
        decision = learned().guess()
    if encoded and not (decision.confident or case.message.empty) and policy.matters(decision):
        decision = yield lambda: _credit_encoder(encoded().guess())
    update: dict[str, Any] = {}
    wanted = policy.escalate == "always" or (
        policy.escalate == "auto" and not decision.confident and policy.matters(decision)
    )
    if wanted and (question := policy.question(case)):
        reply = yield question
        if reply.answer is not None:
            decision = case.accept(decision, reply.answer, reply.reliability)
        update = {"degraded": reply.degraded, "usage": reply.usage, "cached": reply.cached}
    elif policy.records_sure and policy.escalate == "auto" and (question := policy.question(case)):
        yield replace(question, sure=True)
    worth_asking = (
        not decision.confident or decision.ambiguous or (policy.ask == "always" and case.starts_work(decision))
    )
    update["needs_confirmation"] = policy.ask != "never" and worth_asking and policy.matters(decision)
    update["tag"] = policy.tag
    update["elapsed_ms"] = (perf_counter() - started) * 1000
    # Nobody else has seen this decision yet, and a copy would cost a twentieth of the call.
    vars(decision).update(update)
    return decision


def _credit_encoder(decision: D) -> D:
    if decision.source is Source.CLASSIFIER:
        vars(decision)["evidence"] += (Evidence(rule="encoder", text="", start=0, end=0),)
    return decision
