"""The table of providers, and the two wire formats that they speak. Importing this loads no SDK."""

from collections.abc import Awaitable, Callable
from importlib import import_module
from inspect import signature
from typing import Any, Literal, NamedTuple, Protocol

from router.cascade.decision import Cause

Structured = Literal["schema", "json", "text"]
Create = Callable[..., Awaitable[Any]]

STOP_FAULTS = {
    **dict.fromkeys(("content_filter", "content_filtered", "refusal", "guardrail_intervened"), Cause.REFUSED),
    **dict.fromkeys(("safety", "recitation", "prohibited_content", "blocklist", "spii", "sensitive"), Cause.REFUSED),
    **dict.fromkeys(("length", "model_length", "max_tokens", "model_context_window_exceeded"), Cause.TRUNCATED),
    "schema_enforcement_failed": Cause.INVALID,
}
"""The stop reasons after which the text is not to be read. Gateways pass on those of any model's maker."""

PROVIDER_ERROR = "error"
"""The stop reason of a response in which the provider reports a failure of its own."""

_BROKEN_OFF = (PROVIDER_ERROR, "abort", "network_error", "insufficient_system_resource")


class ResponseFacts(NamedTuple):
    """What a response says of itself."""

    id: str = ""
    model: str = ""
    input_tokens: int = 0
    output_tokens: int = 0


class Completion(NamedTuple):
    """A provider's response in common terms."""

    stop_reason: str
    response: ResponseFacts
    text: str = ""
    reasoning: str = ""
    error: object = None
    """What the provider said of its failure, if the stop reason is `PROVIDER_ERROR`."""


class WireFormat(Protocol):
    """What differs between the SDKs."""

    package: str
    shared_fields: tuple[str, ...]
    """Fields of the body that the schema is added to, so `enforcing` must see the caller's value."""
    schema_mode: str
    """instructor's mode when the schema is enforced."""

    def new_client(self, **options: Any) -> Any:
        """An async SDK client, or None if it finds no credentials."""

    def create(self, client: Any) -> Create:
        """The client's method that sends a request."""

    def headers(self, client: Any) -> dict[str, str]:
        """The headers that a server of this format requires, from a client that was given its key."""

    def cacheable(self, system: str) -> Any:
        """The system message's content, marked for the provider's prompt cache."""

    def enforcing(self, schema: dict[str, Any], system: Any, arguments: dict[str, Any]) -> dict[str, Any]:
        """The fields that enforce a schema. They replace instructor's, whose older releases only ask for it."""

    def read(self, response: Any) -> Completion:
        """Raises `AttributeError`, `LookupError` or `TypeError` on a body that is no completion."""

    def set_text(self, response: Any, text: str) -> None: ...

    def sample(self, text: str) -> Any:
        """A response with this text, built as the SDK builds one."""


class OpenAIFormat:
    package = "openai"
    shared_fields: tuple[str, ...] = ()
    schema_mode = "JSON_SCHEMA"

    def new_client(self, **options: Any) -> Any:
        import openai

        try:
            client = openai.AsyncOpenAI(**options)
        except openai.OpenAIError:
            return None
        return client if client.api_key else None

    def create(self, client: Any) -> Create:
        return client.chat.completions.create  # type: ignore[no-any-return]

    def headers(self, client: Any) -> dict[str, str]:
        return {"authorization": f"Bearer {client.api_key}"}

    def cacheable(self, system: str) -> Any:
        return system

    def enforcing(self, schema: dict[str, Any], system: Any, arguments: dict[str, Any]) -> dict[str, Any]:
        strict = {"name": "Answer", "schema": schema, "strict": True}
        return {"response_format": {"type": "json_schema", "json_schema": strict}}

    def read(self, response: Any) -> Completion:
        facts = _facts(response, ["prompt_tokens"], "completion_tokens")
        if error := _error(response) or _error(response.choices[0]):
            return Completion(PROVIDER_ERROR, facts, error=error)
        # A choice that was filtered or cut off may have no message.
        message, stop = response.choices[0].message, response.choices[0].finish_reason
        if message is None and stop is None:
            raise TypeError("choice")
        text = getattr(message, "content", None) or ""
        if isinstance(text, list):  # Some compatible servers answer in parts.
            text = "".join(part["text"] for part in text if part["type"] == "text")
        if not isinstance(text, str):
            raise TypeError("content")
        if getattr(message, "refusal", None):
            stop = "refusal"
        reasoning = _string(message, "reasoning_content") or _string(message, "reasoning")
        return Completion(PROVIDER_ERROR if str(stop).lower() in _BROKEN_OFF else str(stop), facts, text, reasoning)

    def set_text(self, response: Any, text: str) -> None:
        response.choices[0].message.content = text

    def sample(self, text: str) -> Any:
        choice = {"message": {"role": "assistant", "content": text}, "finish_reason": "stop"}
        return import_module("openai.types.chat").ChatCompletion.construct(choices=[choice], usage={})


class AnthropicFormat:
    package = "anthropic"
    shared_fields: tuple[str, ...] = ("output_config",)
    schema_mode = "JSON"  # In JSON_SCHEMA, an older instructor warns that it does not know the SDK.

    def new_client(self, **options: Any) -> Any:
        import anthropic

        if "open_telemetry" in signature(anthropic.AsyncAnthropic).parameters:  # Older releases make no spans.
            options["open_telemetry"] = False
        client = anthropic.AsyncAnthropic(**options)
        return client if client.api_key or client.auth_token or client.credentials else None

    def create(self, client: Any) -> Create:
        return client.messages.create  # type: ignore[no-any-return]

    def headers(self, client: Any) -> dict[str, str]:
        return {**client.auth_headers, "anthropic-version": client.default_headers["anthropic-version"]}

    def cacheable(self, system: str) -> Any:
        return [{"type": "text", "text": system, "cache_control": {"type": "ephemeral"}}]

    def enforcing(self, schema: dict[str, Any], system: Any, arguments: dict[str, Any]) -> dict[str, Any]:
        import anthropic

        strict = {"type": "json_schema", "schema": anthropic.transform_schema(schema)}
        blocks = [{"type": "text", "text": system}] if isinstance(system, str) else system
        return {"system": blocks, "output_config": {**arguments.get("output_config", {}), "format": strict}}

    def read(self, response: Any) -> Completion:
        read = ["input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens"]
        facts = _facts(response, read, "output_tokens")
        if error := _error(response):
            return Completion(PROVIDER_ERROR, facts, error=error)
        blocks = response.content or () if response.stop_reason else response.content
        text = "".join(block.text for block in blocks if block.type == "text")
        return Completion(str(response.stop_reason), facts, text)

    def set_text(self, response: Any, text: str) -> None:
        response.content = [import_module("anthropic.types").TextBlock(type="text", text=text)]

    def sample(self, text: str) -> Any:
        return import_module("anthropic.types").Message.construct(content=[{"type": "text", "text": text}], usage={})


def _error(part: Any) -> object:
    """The error in a body or a choice, if any. Gemini wraps its error in a list, and vLLM has sent it bare."""
    if isinstance(part, list):
        part = part[0]
    return part.model_extra if _string(part, "object") == "error" else getattr(part, "error", None)


def _string(part: Any, name: str) -> str:
    return value if isinstance(value := getattr(part, name, None), str) else ""


def _facts(response: Any, read: list[str], written: str) -> ResponseFacts:
    def tokens(name: str) -> int:
        count = getattr(getattr(response, "usage", None), name, None)
        return max(count, 0) if isinstance(count, int) else 0

    return ResponseFacts(_string(response, "id"), _string(response, "model"), sum(map(tokens, read)), tokens(written))


class Provider(NamedTuple):
    """What a model's prefix stands for."""

    wire: WireFormat
    base_url: str | None
    """None for the maker of the SDK, which then finds the address and the credentials in its usual ways."""
    key_variable: str | None
    """None if the server needs no key."""
    token_limit: str
    """The body's name for `max_tokens`."""
    structured: Structured
    """The strictest mode that it supports, which `structured="schema"` then means."""
    traced_as: str
    """Its `gen_ai.provider.name` in a span."""


_OPENAI = OpenAIFormat()
_GEMINI_URL = "https://generativelanguage.googleapis.com/v1beta/openai"

PROVIDERS = {
    "openai": Provider(_OPENAI, None, "OPENAI_API_KEY", "max_completion_tokens", "schema", "openai"),
    "anthropic": Provider(AnthropicFormat(), None, "ANTHROPIC_API_KEY", "max_tokens", "schema", "anthropic"),
    "gemini": Provider(_OPENAI, _GEMINI_URL, "GEMINI_API_KEY", "max_tokens", "schema", "gcp.gemini"),
    "openrouter": Provider(
        _OPENAI, "https://openrouter.ai/api/v1", "OPENROUTER_API_KEY", "max_completion_tokens", "schema", "openrouter"
    ),
    "groq": Provider(
        _OPENAI, "https://api.groq.com/openai/v1", "GROQ_API_KEY", "max_completion_tokens", "schema", "groq"
    ),
    "mistral": Provider(_OPENAI, "https://api.mistral.ai/v1", "MISTRAL_API_KEY", "max_tokens", "schema", "mistral_ai"),
    "ollama": Provider(_OPENAI, "http://localhost:11434/v1", None, "max_tokens", "schema", "ollama"),
}
