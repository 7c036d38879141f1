"""The flow through the tiers. It does no I/O: it yields its question, and a driver sends the reply."""

from collections.abc import Generator
from time import perf_counter
from typing import Any, Literal, NamedTuple, Protocol, TypeVar

from router.cascade.decision import Decision
from router.cascade.question import Question, Reply
from router.text.content import Exchange
from router.text.message import Message

Ask = Literal["unsure", "always", "never"]
Escalate = Literal["auto", "always", "never"]

D = TypeVar("D", bound=Decision)
T = TypeVar("T")
Flow = Generator[Question, Reply, T]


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


def decide(case: Case[D], policy: Policy, started: float, has_llm: bool) -> Flow[D]:
    """Take a case through the gate and, if need be, the LLM. `started` is a `perf_counter` reading."""
    decision = case.guess()
    update: dict[str, Any] = {}
    wanted = policy.escalate == "always" or (policy.escalate == "auto" and not decision.confident)
    if wanted and has_llm and not case.message.empty and (question := case.question()):
        reply = yield question
        if reply.answer is not None:
            decision = case.accept(decision, reply.answer, reply.reliability)
        update = {"degraded": reply.degraded, "usage": reply.usage, "cached": reply.cached}
    update["needs_confirmation"] = policy.ask != "never" and (
        not decision.confident or decision.ambiguous or (policy.ask == "always" and case.starts_work(decision))
    )
    update["tag"] = policy.tag
    update["elapsed_ms"] = (perf_counter() - started) * 1000
    # Nobody else has seen this decision yet, and a copy would cost a twentieth of the call.
    vars(decision).update(update)
    return decision
