"""OpenTelemetry client spans by the GenAI conventions, for hosts that use it. They hold no text."""

import sys
from typing import TYPE_CHECKING, Any

from router.cascade.question import Reply

if TYPE_CHECKING:
    from router.llm.model import ModelClient
    from router.llm.request import Ask, Attempt, PendingRequest


def configured_trace() -> Any:
    """The `opentelemetry.trace` module, or None unless the host has imported it and set a tracer provider."""
    trace = sys.modules.get("opentelemetry.trace")
    return None if trace is None or isinstance(trace.get_tracer_provider(), trace.ProxyTracerProvider) else trace


def caller_context() -> Any:
    """This thread's trace context, or None if the host does not trace."""
    return None if configured_trace() is None else sys.modules["opentelemetry.context"].get_current()


def traced(ask: "Ask", model: "ModelClient") -> "Ask":
    """Cover the requests to one model, retries included, with a span under the caller's."""
    attributes: dict[str, Any] = {
        "gen_ai.operation.name": "chat",
        "gen_ai.provider.name": model.llm.provider,
        "gen_ai.request.model": model.llm.name,
        "gen_ai.request.max_tokens": model.llm.max_tokens,
        "gen_ai.output.type": "json",
    }
    if model.url is not None:
        attributes["server.address"] = model.url.host
        attributes["server.port"] = model.url.port or (443 if model.url.scheme == "https" else 80)

    async def ask_in_a_span(request: "PendingRequest") -> Reply:
        if request.trace_parent is None:
            return await ask(request)
        trace, earlier = sys.modules["opentelemetry.trace"], len(request.attempts)
        with trace.get_tracer("router").start_as_current_span(
            f"chat {model.llm.name}",
            context=request.trace_parent,
            kind=trace.SpanKind.CLIENT,
            attributes={**attributes, "gen_ai.prompt.name": request.question.name},
            record_exception=False,
            set_status_on_exception=False,
        ) as span:
            try:
                return await ask(request)
            except BaseException as error:
                span.set_attribute("error.type", str(getattr(error, "cause", type(error).__name__)))
                span.set_status(trace.StatusCode.ERROR)
                raise
            finally:
                span.set_attributes(_response_attributes(request.attempts[earlier:]))

    return ask_in_a_span


def _response_attributes(attempts: "list[Attempt]") -> dict[str, Any]:
    attributes: dict[str, Any] = {"router.requests": len(attempts)}
    if completed := [each for each in attempts if each.stop_reason is not None]:
        attributes["gen_ai.usage.input_tokens"] = sum(each.input_tokens for each in completed)
        attributes["gen_ai.usage.output_tokens"] = sum(each.output_tokens for each in completed)
        attributes["gen_ai.response.finish_reasons"] = [completed[-1].stop_reason]
    return attributes
