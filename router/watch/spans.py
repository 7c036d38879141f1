"""One OpenTelemetry span for each call, where the host has configured a tracer. It holds no text."""

from contextlib import AbstractContextManager, nullcontext
from typing import Any

from router.cascade.decision import Decision
from router.llm.tracing import configured_trace, open_span

_NO_SPAN = nullcontext()


def call_span(name: str) -> AbstractContextManager[Any]:
    return _NO_SPAN if configured_trace() is None else open_span(f"router.{name}")


def describe(decision: Decision) -> None:
    """Put a decision's labels on the span of its call."""
    trace = configured_trace()
    if trace is None or not getattr(span := trace.get_current_span(), "name", "").startswith("router."):
        return
    facts = {
        **{field: getattr(decision, field) for field in decision.scores},
        **{field: getattr(decision, field) for field in ("source", "confidence", "confident", "cached", "tag")},
        "degraded": decision.degraded and decision.degraded.cause,
    }
    subject = type(decision).__name__.lower()
    for name, value in facts.items():
        if value is not None:
            span.set_attribute(f"router.{subject}.{name}", str(value) if isinstance(value, str) else value)
