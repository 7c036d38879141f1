"""A router's local tiers for one subject, at its own threshold or at any other."""

from dataclasses import replace
from typing import Any

from router.api import Router
from router.cascade.rules import Rule
from router.evaluation.labelled import Labelled
from router.evaluation.outcome import Outcome
from router.evaluation.rules import built_in
from router.evaluation.subjects import OUTPUT, TURN, Subject


def _local(router: Router, **changes: Any) -> Router:
    """A copy with no LLM, which no watcher of the original sees."""
    return Router(**{**router._options, "llm": None, "cache": None, "on_decision": None, "audit_rate": 0, **changes})


class BuiltIn:
    """Turns or outputs."""

    def __init__(self, router: Router, subject: Subject) -> None:
        self.subject = subject
        self.threshold: float = getattr(router.gate, subject.name)
        self.rules: list[Rule] = [*built_in(subject), *router._options["rules"]]
        self.arguments: dict[str, Any] = {}
        self._router = router
        self._gated: dict[float, Router] = {}

    def decide(self, row: Labelled, threshold: float) -> Outcome:
        if threshold not in self._gated:
            gate = replace(self._router.gate, **{self.subject.name: threshold})
            self._gated[threshold] = _local(self._router, gate=gate)
        call = getattr(self._gated[threshold], f"{self.subject.method}_sync")
        return Outcome.of(row, call(**{**row.call, "escalate": "never"}))


Decider = BuiltIn


def deciders_for(router: Router, taxonomy: Any) -> list[Decider]:
    return [BuiltIn(router, TURN), BuiltIn(router, OUTPUT)]
