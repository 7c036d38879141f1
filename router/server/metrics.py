"""A router's counts and latency, in Prometheus's format."""

import os
from functools import cache

from prometheus_client import CollectorRegistry, Counter, Histogram, generate_latest
from prometheus_client.multiprocess import MultiProcessCollector

from router.cascade.decision import Cause, Decision, Source, Usage
from router.errors import ConfigError
from router.watch.stats import Tally

SHARED_FOLDER = "PROMETHEUS_MULTIPROC_DIR"
"""prometheus-client reads this variable when it is imported, and then keeps each process's counts in that folder."""

MEDIA_TYPE = "text/plain; version=0.0.4; charset=utf-8"

_SUBJECTS = ("turn", "output", "choice")
# From a rule's fraction of a millisecond to an LLM's deadline.
_SECONDS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30)


class Metrics:
    """What a `Tally` counts, kept in a registry of its own so that a host's metrics are left alone."""

    def __init__(self, shared_folder: str | None = None) -> None:
        self._registry = CollectorRegistry()
        own = None if shared_folder else self._registry

        def counter(name: str, about: str, *labels: str) -> Counter:
            return Counter(name, about, labels, namespace="router", registry=own)

        self._decisions = counter("decisions", "Decisions, by the tier that gave the answer.", "subject", "source")
        self._escalations = counter("escalations", "Decisions for which the LLM was wanted.", "subject")
        self._cache_hits = counter("cache_hits", "Escalations that the cache answered.")
        self._failures = counter("llm_failures", "Escalations that got no answer.", "cause")
        self._requests = counter("llm_requests", "Requests to the LLM, with retries and audits.")
        self._tokens = counter("llm_tokens", "Tokens spent on the LLM, with audits.", "type")
        self._seconds = Histogram(
            "router_decision_seconds", "The time that a decision took.", ["escalated"], registry=own, buckets=_SECONDS
        )
        # A series that starts at zero lets `rate()` see its first event.
        for subject in _SUBJECTS:
            self._escalations.labels(subject)
            for source in Source:
                self._decisions.labels(subject, source)
        for cause in Cause:
            self._failures.labels(cause)
        for escalated in ("false", "true"):
            self._seconds.labels(escalated)
        self.spent(Usage(model=""))
        if shared_folder:
            MultiProcessCollector(self._registry, shared_folder)  # type: ignore[no-untyped-call]

    def decided(self, decision: Decision, escalated: bool) -> None:
        subject = type(decision).__name__.lower()
        self._decisions.labels(subject, decision.source).inc()
        if decision.source is not Source.USER:
            self._seconds.labels("true" if escalated else "false").observe(decision.elapsed_ms / 1000)
        if escalated:
            self._escalations.labels(subject).inc()
            self._cache_hits.inc(decision.cached)
        if decision.degraded:
            self._failures.labels(decision.degraded.cause).inc()

    def spent(self, usage: Usage) -> None:
        self._requests.inc(usage.requests)
        self._tokens.labels("input").inc(usage.input_tokens)
        self._tokens.labels("output").inc(usage.output_tokens)

    def text(self) -> bytes:
        return generate_latest(self._registry)


def metrics_of(tally: Tally) -> Metrics:
    """Start to export a router's counts. All the apps that serve one router get the same metrics."""
    if not isinstance(tally.exporter, Metrics):
        folder = os.environ.get(SHARED_FOLDER)
        tally.exporter = Metrics() if folder is None else _shared(folder)
    return tally.exporter


@cache
def _shared(folder: str) -> Metrics:
    """A process has one file in the folder, so two sets of metrics would overwrite each other's counts."""
    if not (os.path.isdir(folder) and os.access(folder, os.W_OK)):
        raise ConfigError(f"{SHARED_FOLDER} must name a folder that can be written to, not {folder!r}")
    return Metrics(folder)
