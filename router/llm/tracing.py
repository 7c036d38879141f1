"""OpenTelemetry client spans by the GenAI conventions, for hosts that use it. They hold no text."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from router.cascade.question import Reply
from router.llm.providers import PROVIDERS

if TYPE_CHECKING:
    from router.llm.model import ModelClient
    from router.llm.request import Ask, Attempt, PendingRequest

# A cloud shows in the class of the caller's client, or in the server's name.
_CLOUDS = {
    "azure.ai.openai": r"AzureOpenAI|\.(?:openai|cognitiveservices)\.azure\.\w+$",
    "azure.ai.inference": r"AnthropicFoundry|\.ai\.azure\.\w+$",
    "aws.bedrock": r"Bedrock|\bbedrock[\w.-]*\.(?:amazonaws\.com|api\.aws)$",
    "gcp.vertex_ai": r"AnthropicVertex|\baiplatform\.(?:[\w.-]+\.)?googleapis\.com$",
}


def configured_trace() -> Any:
    """The `opentelemetry.trace` module, or None unless the host has imported it and set a tracer provider."""
    trace = sys.modules.get("opentelemetry.trace")
    return None if trace is None or isinstance(trace.get_tracer_provider(), trace.ProxyTracerProvider) else trace


def caller_context() -> Any:
    """This thread's trace context, or None if the host does not trace."""
    return None if configured_trace() is None else sys.modules["opentelemetry.context"].get_current()


@contextmanager
def open_span(name: str, **options: Any) -> Iterator[Any]:
    """A span that an error marks with its cause or its type. The error's message may quote the person's text."""
    trace = sys.modules["opentelemetry.trace"]
    with trace.get_tracer("router").start_as_current_span(
        name, record_exception=False, set_status_on_exception=False, **options
    ) as span:
        try:
            yield span
        except BaseException as error:
            span.set_attribute("error.type", str(getattr(error, "cause", type(error).__name__)))
            span.set_status(trace.StatusCode.ERROR)
            raise


def traced(ask: "Ask", model: "ModelClient") -> "Ask":
    """Cover the requests to one model, retries included, with a span under the caller's."""
    attributes: dict[str, Any] = {
        "gen_ai.operation.name": "chat",
        "gen_ai.provider.name": _provider_name(model),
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
        earlier = len(request.attempts)
        with open_span(
            f"chat {model.llm.name}",
            context=request.trace_parent,
            kind=sys.modules["opentelemetry.trace"].SpanKind.CLIENT,
            attributes={**attributes, "gen_ai.prompt.name": request.question.name},
        ) as span:
            try:
                return await ask(request)
            finally:
                span.set_attributes(_response_attributes(request.attempts[earlier:]))

    return ask_in_a_span


def _provider_name(model: "ModelClient") -> str:
    signs = [*(each.__name__ for each in type(model.llm.client).__mro__), model.url.host if model.url else ""]
    clouds = (name for sign in signs for name, pattern in _CLOUDS.items() if re.search(pattern, sign))
    return next(clouds, PROVIDERS[model.llm.provider].traced_as)


def _response_attributes(attempts: "list[Attempt]") -> dict[str, Any]:
    attributes: dict[str, Any] = {"router.requests": len(attempts)}
    if completed := [each for each in attempts if each.stop_reason is not None]:
        attributes["gen_ai.usage.input_tokens"] = sum(each.response.input_tokens for each in completed)
        attributes["gen_ai.usage.output_tokens"] = sum(each.response.output_tokens for each in completed)
        attributes["gen_ai.response.finish_reasons"] = [completed[-1].stop_reason]
        attributes["gen_ai.response.id"] = completed[-1].response.id
        attributes["gen_ai.response.model"] = completed[-1].response.model
    return {name: value for name, value in attributes.items() if value != ""}
