"""What differs between the OpenAI and the Anthropic wire."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, Protocol

from router.cascade.decision import Cause
from router.errors import ConfigError
from router.llm.config import LLM
from router.llm.failure import Failure


@dataclass(frozen=True, slots=True)
class Completion:
    """A provider's response in common terms."""

    text: str
    stop_reason: str
    failure: Failure | None
    """What the stop reason says went wrong. The text is then not to be read."""
    input_tokens: int
    output_tokens: int


class Provider(Protocol):
    """Making one loads its SDK."""

    sdk: Any
    key_variable: str
    token_limit: str

    def new_client(self, *, api_key: str | None, base_url: str | None, http_client: Any) -> Any:
        """An async SDK client, or `None` if it finds no credentials."""

    def create(self, client: Any) -> Callable[..., Awaitable[Any]]:
        """The client's method that sends a request."""

    def system(self, llm: LLM, text: str) -> Any:
        """The content of the system message."""

    def read(self, response: Any) -> Completion:
        """Raises `AttributeError`, `LookupError` or `TypeError` on a body that is no completion."""

    def rewrite(self, response: Any, text: str) -> None:
        """Replace the text of the response."""

    def sample(self, text: str) -> Any:
        """A response with this text, built as the SDK builds one."""


class OpenAI:
    key_variable = "OPENAI_API_KEY"
    token_limit = "max_completion_tokens"

    def __init__(self) -> None:
        import openai

        self.sdk: Any = openai

    def new_client(self, *, api_key: str | None, base_url: str | None, http_client: Any) -> Any:
        try:
            client = self.sdk.AsyncOpenAI(api_key=api_key, base_url=base_url, http_client=http_client)
        except self.sdk.OpenAIError:
            return None
        return client if client.api_key else None

    def create(self, client: Any) -> Callable[..., Awaitable[Any]]:
        return client.chat.completions.create  # type: ignore[no-any-return]

    def system(self, llm: LLM, text: str) -> Any:
        return text

    def read(self, response: Any) -> Completion:
        choice = response.choices[0]
        content = choice.message.content or ""
        if isinstance(content, list):  # Some compatible servers answer in parts.
            content = "".join(part["text"] for part in content if part["type"] == "text")
        if not isinstance(content, str):
            raise TypeError("content")
        failure = None
        if choice.message.refusal or choice.finish_reason == "content_filter":
            failure = _refused()
        elif choice.finish_reason == "length":
            failure = _truncated()
        spent = _tokens(response, "prompt_tokens"), _tokens(response, "completion_tokens")
        return Completion(content, str(choice.finish_reason), failure, *spent)

    def rewrite(self, response: Any, text: str) -> None:
        response.choices[0].message.content = text
        response.usage = None  # Already counted, and instructor trips over a partial one.

    def sample(self, text: str) -> Any:
        choice = {"message": {"role": "assistant", "content": text}, "finish_reason": "stop"}
        return self.sdk.types.chat.ChatCompletion.construct(choices=[choice], usage={})


class Anthropic:
    key_variable = "ANTHROPIC_API_KEY"
    token_limit = "max_tokens"

    def __init__(self) -> None:
        import anthropic

        self.sdk: Any = anthropic

    def new_client(self, *, api_key: str | None, base_url: str | None, http_client: Any) -> Any:
        client = self.sdk.AsyncAnthropic(
            api_key=api_key, base_url=base_url, http_client=http_client, open_telemetry=False
        )
        return client if client.api_key or client.auth_token or client.credentials else None

    def create(self, client: Any) -> Callable[..., Awaitable[Any]]:
        return client.messages.create  # type: ignore[no-any-return]

    def system(self, llm: LLM, text: str) -> Any:
        if llm.base_url is not None:
            return text
        # The prompt is the same for every call, and Anthropic caches a prefix only when asked to.
        return [{"type": "text", "text": text, "cache_control": {"type": "ephemeral"}}]

    def read(self, response: Any) -> Completion:
        text = "".join(block.text for block in response.content if block.type == "text")
        failure = None
        if response.stop_reason == "refusal":
            failure = _refused()
        elif response.stop_reason in ("max_tokens", "model_context_window_exceeded"):
            failure = _truncated()
        elif response.stop_reason == "schema_enforcement_failed":
            failure = Failure(Cause.INVALID, "the provider could not enforce the schema", retry=True)
        read = _tokens(response, "input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")
        return Completion(text, str(response.stop_reason), failure, read, _tokens(response, "output_tokens"))

    def rewrite(self, response: Any, text: str) -> None:
        response.content = [self.sdk.types.TextBlock(type="text", text=text)]
        response.usage = None  # Already counted, and instructor trips over a partial one.

    def sample(self, text: str) -> Any:
        return self.sdk.types.Message.construct(content=[{"type": "text", "text": text}], usage={})


def load_provider(llm: LLM) -> Provider:
    try:
        return OpenAI() if llm.provider == "openai" else Anthropic()
    except ImportError as error:
        raise ConfigError(f"{llm.model} needs the {llm.provider} package: {error}") from error


def _refused() -> Failure:
    return Failure(Cause.REFUSED, "the model declined to answer")


def _truncated() -> Failure:
    return Failure(Cause.TRUNCATED, "the reply was cut off: raise max_tokens or lower the reasoning effort")


def _tokens(response: Any, *names: str) -> int:
    counts = (getattr(response.usage, name, None) for name in names)
    return sum(count for count in counts if isinstance(count, int) and count > 0)
