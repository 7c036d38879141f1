"""The table of providers, and the two wire formats that they speak. Importing this loads no SDK."""

from collections.abc import Awaitable, Callable
from importlib import import_module
from typing import Any, Literal, NamedTuple, Protocol

from router.cascade.decision import Cause

Structured = Literal["schema", "json", "text"]
Create = Callable[..., Awaitable[Any]]


class Completion(NamedTuple):
    """A provider's response in common terms."""

    text: str
    stop_reason: str
    fault: Cause | None
    """What the stop reason says went wrong. The text is then not to be read."""
    input_tokens: int
    output_tokens: int


class WireFormat(Protocol):
    """What differs between the SDKs."""

    package: str
    shared_fields: tuple[str, ...]
    """Fields of the body that instructor adds to, so it must see the caller's value."""

    def new_client(self, **options: Any) -> Any:
        """An async SDK client, or None if it finds no credentials."""

    def create(self, client: Any) -> Create:
        """The client's method that sends a request."""

    def headers(self, client: Any) -> dict[str, str]:
        """The headers that a server of this format requires, from a client that was given its key."""

    def cacheable(self, system: str) -> Any:
        """The system message's content, marked for the provider's prompt cache."""

    def read(self, response: Any) -> Completion:
        """Raises `AttributeError`, `LookupError` or `TypeError` on a body that is no completion."""

    def set_text(self, response: Any, text: str) -> None: ...

    def sample(self, text: str) -> Any:
        """A response with this text, built as the SDK builds one."""


class OpenAIFormat:
    package = "openai"
    shared_fields: tuple[str, ...] = ()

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

    def read(self, response: Any) -> Completion:
        choice = response.choices[0]
        text, stop = choice.message.content or "", str(choice.finish_reason)
        if isinstance(text, list):  # Some compatible servers answer in parts.
            text = "".join(part["text"] for part in text if part["type"] == "text")
        if not isinstance(text, str):
            raise TypeError("content")
        faults = {"content_filter": Cause.REFUSED, "length": Cause.TRUNCATED}
        fault = Cause.REFUSED if choice.message.refusal else faults.get(stop)
        return Completion(text, stop, fault, _tokens(response, "prompt_tokens"), _tokens(response, "completion_tokens"))

    def set_text(self, response: Any, text: str) -> None:
        response.choices[0].message.content = text

    def sample(self, text: str) -> Any:
        choice = {"message": {"role": "assistant", "content": text}, "finish_reason": "stop"}
        return import_module("openai.types.chat").ChatCompletion.construct(choices=[choice], usage={})


class AnthropicFormat:
    package = "anthropic"
    shared_fields: tuple[str, ...] = ("output_config",)

    def new_client(self, **options: Any) -> Any:
        import anthropic

        client = anthropic.AsyncAnthropic(**options, open_telemetry=False)
        return client if client.api_key or client.auth_token or client.credentials else None

    def create(self, client: Any) -> Create:
        return client.messages.create  # type: ignore[no-any-return]

    def headers(self, client: Any) -> dict[str, str]:
        return {**client.auth_headers, "anthropic-version": client.default_headers["anthropic-version"]}

    def cacheable(self, system: str) -> Any:
        return [{"type": "text", "text": system, "cache_control": {"type": "ephemeral"}}]

    def read(self, response: Any) -> Completion:
        text = "".join(block.text for block in response.content if block.type == "text")
        stop = str(response.stop_reason)
        faults = {
            "refusal": Cause.REFUSED,
            "max_tokens": Cause.TRUNCATED,
            "model_context_window_exceeded": Cause.TRUNCATED,
            "schema_enforcement_failed": Cause.INVALID,
        }
        read = _tokens(response, "input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")
        return Completion(text, stop, faults.get(stop), read, _tokens(response, "output_tokens"))

    def set_text(self, response: Any, text: str) -> None:
        response.content = [import_module("anthropic.types").TextBlock(type="text", text=text)]

    def sample(self, text: str) -> Any:
        return import_module("anthropic.types").Message.construct(content=[{"type": "text", "text": text}], usage={})


def _tokens(response: Any, *names: str) -> int:
    counts = (getattr(response.usage, name, None) for name in names)
    return sum(count for count in counts if isinstance(count, int) and count > 0)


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


PROVIDERS = {
    "openai": Provider(OpenAIFormat(), None, "OPENAI_API_KEY", "max_completion_tokens", "schema"),
    "anthropic": Provider(AnthropicFormat(), None, "ANTHROPIC_API_KEY", "max_tokens", "schema"),
}
