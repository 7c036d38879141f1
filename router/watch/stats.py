"""Running counts of a router's decisions."""

from collections import Counter
from typing import Protocol

from router.cascade.decision import Cause, Decision, Frozen, Source, Usage
from router.watch.locks import ForkSafeLock


class Stats(Frozen):
    """What one router has done in this process. A route counts as its one or two decisions."""

    decisions: int
    by_source: dict[Source, int]
    escalations: int
    """Decisions for which the LLM was wanted, whether it, the cache or nothing answered."""
    escalation_rate: float
    failures: dict[Cause, int]
    cache_hits: int
    requests: int
    input_tokens: int
    output_tokens: int
    audited: int
    """Sure local decisions on which the LLM then gave its own answer."""
    audit_agreed: int
    audit_precision: float | None
    """The share of those where it agreed. The LLM errs too, so this is an estimate."""


class Exporter(Protocol):
    """Hears of all that a `Tally` counts."""

    def decided(self, decision: Decision, escalated: bool) -> None: ...

    def spent(self, usage: Usage) -> None: ...


class Tally:
    def __init__(self) -> None:
        self.exporter: Exporter | None = None
        self._lock = ForkSafeLock()
        self._counts: Counter[str] = Counter()
        self._sources: Counter[Source] = Counter()
        self._failures: Counter[Cause] = Counter()

    def count(self, decision: Decision) -> None:
        escalated = bool(decision.usage or decision.degraded or decision.cached or decision.source is Source.LLM)
        if self.exporter:
            self.exporter.decided(decision, escalated)
        with self._lock.current:
            self._sources[decision.source] += 1
            if escalated:
                self._counts.update(escalations=1, cache_hits=decision.cached)
                self._spend(decision.usage)
                if decision.degraded:
                    self._failures[decision.degraded.cause] += 1

    def count_audit(self, usage: Usage | None, agreed: bool | None) -> None:
        """`agreed` is None if the LLM gave no answer."""
        with self._lock.current:
            self._spend(usage)
            self._counts.update(audited=agreed is not None, audit_agreed=bool(agreed))

    def _spend(self, usage: Usage | None) -> None:
        if usage:
            self._counts.update(usage.model_dump(exclude={"model"}))
            if self.exporter:
                self.exporter.spent(usage)

    def snapshot(self) -> Stats:
        with self._lock.current:
            counts, decisions = self._counts, self._sources.total()
            return Stats(
                decisions=decisions,
                by_source=dict(self._sources),
                escalations=counts["escalations"],
                escalation_rate=counts["escalations"] / (decisions or 1),
                failures=dict(self._failures),
                cache_hits=counts["cache_hits"],
                requests=counts["requests"],
                input_tokens=counts["input_tokens"],
                output_tokens=counts["output_tokens"],
                audited=counts["audited"],
                audit_agreed=counts["audit_agreed"],
                audit_precision=counts["audit_agreed"] / counts["audited"] if counts["audited"] else None,
            )
