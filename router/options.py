"""Check a router's options, and turn them into what its calls need."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from router import learned
from router.calls import ASKS, Observe, Planner
from router.cascade.gate import Gate
from router.cascade.labels import one_of
from router.cascade.overrides import Override, compile_rules
from router.cascade.rules import Rule
from router.errors import ConfigError, InputError
from router.llm.cache_url import check_cache_url
from router.llm.options import LLM
from router.output import pins
from router.output.case import OutputOptions
from router.text.content import encodable
from router.turn.case import RULE_LABELS, TurnOptions
from router.turn.labels import Handling


@dataclass
class Options:
    """The arguments of `Router`, in their plain forms. A pickled router is built anew from them."""

    llm: Any
    gate: Any
    ask: Any
    when_unsure: Any
    prefixes: Any
    rules: Any
    instructions: Any
    cache: Any
    on_decision: Any
    audit_rate: Any
    traffic_log: Any
    learned: Any

    def __post_init__(self) -> None:
        self.llm = self.llm if self.llm is None or isinstance(self.llm, LLM) else LLM(self.llm)
        self.gate = Gate() if self.gate is None else _typed("gate", self.gate, Gate)
        self.prefixes = [prefix.strip() for prefix in _several("prefixes", self.prefixes, str) if prefix.strip()]
        self.rules = _several("rules", self.rules, Rule)
        self.on_decision = _several("on_decision", self.on_decision, Callable)
        notes = "" if self.instructions is None else _typed("instructions", self.instructions, str)
        self.instructions = encodable(notes).strip()
        try:
            self.ask = one_of("ask", self.ask, ASKS)
            self.when_unsure = one_of("when_unsure", self.when_unsure, (Handling.ANSWER, Handling.WORK))
        except InputError as error:
            raise ConfigError(str(error)) from None
        if type(self.audit_rate) not in (int, float) or not 0 <= self.audit_rate <= 1:
            raise ConfigError(f"audit_rate must be a number from 0 to 1, not {self.audit_rate!r}")
        if self.audit_rate and self.llm is None:
            raise ConfigError("audit_rate needs an LLM to audit with")
        check_cache_url(self.cache)

    def planner(self, observe: Observe) -> Planner:
        for_turns, for_outputs = compile_rules(self.rules, RULE_LABELS, pins.PARSERS)
        for override in (*for_turns, *for_outputs):
            if reason := _contradiction(override):
                raise ConfigError(f"the labels of rule {override.name!r} contradict each other: {reason}")
        turns = TurnOptions(self.gate.turn, self.when_unsure, for_turns, self.instructions)
        outputs = OutputOptions(self.gate, for_outputs, self.instructions)
        lessons = {} if self.learned is None else learned.load(self.learned)
        return Planner(
            turns=turns,
            outputs=outputs,
            learnt_turns=lessons["turn"].for_turns(turns) if "turn" in lessons else None,
            learnt_outputs=lessons["output"].for_outputs(outputs) if "output" in lessons else None,
            prefixes=self.prefixes,
            ask=self.ask,
            deadline=self.llm.deadline if self.llm else None,
            observe=observe,
        )


def _contradiction(rule: Override) -> str | None:
    labels = rule.labels
    kinds = {labels.get("kind"), labels.get("action_type") and "action", labels.get("reposted") and "question"}
    if len(kinds - {None, False}) > 1:
        return "only an action has an action_type, and only a question is reposted"
    return pins.Pins(shape=labels.get("shape"), content_mode=labels.get("content_mode")).contradiction()


def _typed(option: str, value: Any, kind: Any) -> Any:
    if not isinstance(value, kind):
        raise ConfigError(f"{option} must be a {kind.__name__}, not {type(value).__name__}")
    return value


def _several(option: str, given: Any, kind: Any) -> list[Any]:
    """A list from None, one value or many."""
    if given is None:
        return []
    values = [given] if isinstance(given, kind) or not isinstance(given, Iterable) else list(given)
    return [_typed(f"each of {option}", value, kind) for value in values]
