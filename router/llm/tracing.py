"""OpenTelemetry client spans by the GenAI conventions, for hosts that use it. They hold no text."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from router.llm.failure import Failure
from router.llm.telemetry import configured_trace
from router.llm.wire import Exchange, Wire


def caller_context() -> Any:
    """The caller's trace context, or `None` unless the host has imported and configured OpenTelemetry."""
    if configured_trace() is None:
        return None
    return sys.modules["opentelemetry.context"].get_current()


@contextmanager
def client_span(parent: Any, wire: Wire, exchanges: list[Exchange]) -> Iterator[None]:
    """Covers the requests to one model, retries included, which the body appends to `exchanges`."""
    if parent is None:
        yield
        return
    trace = sys.modules["opentelemetry.trace"]
    with trace.get_tracer("router").start_as_current_span(
        f"chat {wire.llm.name}",
        context=parent,
        kind=trace.SpanKind.CLIENT,
        attributes=_request_attributes(wire),
        record_exception=False,
        set_status_on_exception=False,
    ) as span:
        try:
            yield
        except BaseException as error:
            span.set_attribute("error.type", str(error.cause) if isinstance(error, Failure) else type(error).__name__)
            span.set_status(trace.StatusCode.ERROR)
            raise
        finally:
            span.set_attributes(_response_attributes(exchanges))


def _request_attributes(wire: Wire) -> dict[str, Any]:
    attributes: dict[str, Any] = {
        "gen_ai.operation.name": "chat",
        "gen_ai.provider.name": wire.llm.provider,
        "gen_ai.request.model": wire.llm.name,
        "gen_ai.request.max_tokens": wire.llm.max_tokens,
        "gen_ai.output.type": "json",
    }
    if wire.url is not None:
        attributes["server.address"] = wire.url.host
        attributes["server.port"] = wire.url.port or (443 if wire.url.scheme == "https" else 80)
    return attributes


def _response_attributes(exchanges: list[Exchange]) -> dict[str, Any]:
    attributes: dict[str, Any] = {"router.requests": len(exchanges)}
    if exchanges:
        attributes["gen_ai.prompt.name"] = exchanges[0].question.name
    if completions := [exchange.completion for exchange in exchanges if exchange.completion]:
        attributes["gen_ai.usage.input_tokens"] = sum(each.input_tokens for each in completions)
        attributes["gen_ai.usage.output_tokens"] = sum(each.output_tokens for each in completions)
        attributes["gen_ai.response.finish_reasons"] = [completions[-1].stop_reason]
    return attributes
