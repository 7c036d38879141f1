"""One structured request through instructor and the provider's SDK, live or replayed."""

import json
import logging
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, closing, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from functools import lru_cache
from importlib import import_module
from pathlib import Path
from typing import Any, Self

import httpx2
import instructor
from instructor.core import InstructorRetryException
from pydantic import BaseModel

from router.cascade.question import Question
from router.errors import ConfigError
from router.llm.answers import tidy, wire_schema
from router.llm.config import LLM
from router.llm.diagnosis import diagnose, not_a_completion
from router.llm.failure import Failure
from router.llm.fingerprint import fingerprint
from router.llm.fixtures import Fixture, damaged
from router.llm.pools import twin
from router.llm.providers import Completion, load_provider

Create = Callable[..., Awaitable[Any]]

# The SDKs insist on a key, and would otherwise send the one in the environment.
_NO_KEY = "no-key"
_REPLAY_URL = "http://replay.invalid"
_SDK_ARGUMENTS = ("extra_headers", "extra_query")
_LOADED_BY_THE_FIRST_REQUEST = ("anyio._backends._asyncio", "httpcore2._backends.anyio")


class _Rehearsal(BaseModel):
    ready: bool


@dataclass(slots=True)
class Exchange:
    """One request, and what is known of its response so far."""

    question: Question
    create: Create | None = None
    body: bytes = b""
    completion: Completion | None = None


# Reaches the transport, the response hook and the log filter, which the libraries call without it.
_current: ContextVar[Exchange] = ContextVar("router_exchange")


def _is_not_ours(record: logging.LogRecord) -> bool:
    return _current.get(None) is None


# instructor logs every failure as an error, and at debug level these log the person's text.
# Only the records of the router's own requests are dropped.
for _name in (
    "instructor",
    "instructor.v2",
    "instructor.v2.retry",
    "openai._base_client",
    "anthropic._base_client",
):
    logging.getLogger(_name).addFilter(_is_not_ours)


class Wire:
    """How to reach one model. Building it loads the SDK and checks the key, and opens nothing."""

    def __init__(self, llm: LLM) -> None:
        self.llm = llm
        self._provider = load_provider(llm)
        self._folder = None if llm.fixtures is None else Path(llm.fixtures).resolve()
        if self._folder is not None and self._folder.is_file():
            raise ConfigError(f"fixtures must be a folder, and {self._folder} is a file")
        self._replay: Create | None = None
        if self._folder is not None and llm.fixture_mode != "record":
            self._replay = self._replay_client()
        self.url: httpx2.URL | None = None
        if self._folder is None or llm.fixture_mode != "replay":
            self._template = self._own_client() if llm.client is None else self._callers_client()
            self.url = self._template.base_url
        self._arguments = self._fixed_arguments()
        self.identity = fingerprint(str(self.url), llm.model, llm.structured, self._arguments)
        self._structured_call = self._patch()
        self._rehearse()

    def connect(self, cleanup: AsyncExitStack) -> Create:
        """A client for the running loop, whose connections `cleanup` closes."""
        if self.llm.client is None:
            http = self._http_client()
            cleanup.push_async_callback(http.aclose)
            client = self._template.with_options(http_client=http, max_retries=0, timeout=None)
        else:
            http = twin(self._template._client, cleanup)
            client = self._template.with_options(http_client=http, max_retries=0)
        if self.llm.base_url is not None:
            # The SDKs fill these from the environment, where they are meant for the provider alone.
            client.organization = client.project = client.admin_api_key = None
            client._custom_headers = {}
        if self._folder is not None:
            http.event_hooks["response"].append(_keep_body)
        return self._provider.create(client)

    async def send(self, exchange: Exchange, live: Callable[[], Create]) -> BaseModel:
        """Send one request. Raises `Failure`, or a `RouterError` about a fixture."""
        fixture = self._folder and Fixture.of(self._folder, self.llm, exchange.question)
        if fixture and self._replay and (self.llm.fixture_mode == "replay" or fixture.path.exists()):
            exchange.body, exchange.create = fixture.read(), self._replay
            try:
                return await self._call(exchange)
            except Failure:
                if exchange.completion is None:
                    raise damaged(fixture.path, "its response is not a completion") from None
                raise
        if fixture:
            fixture.start_recording()
        exchange.create = live()
        try:
            return await self._call(exchange)
        finally:
            # A wrong answer is the model's own and is kept. An outage says nothing about the model.
            if fixture and exchange.completion is not None:
                fixture.write(exchange.body)

    async def _call(self, exchange: Exchange) -> BaseModel:
        question = exchange.question
        token = _current.set(exchange)
        try:
            parsed = await self._structured_call(
                response_model=_response_model(question.schema),
                messages=[
                    {"role": "system", "content": self._provider.system(self.llm, question.system)},
                    {"role": "user", "content": question.user},
                ],
                max_retries=0,
                **self._arguments,
            )
        except InstructorRetryException as error:
            raise diagnose(error.__cause__ or error, self._provider.sdk, question.schema) from None
        finally:
            _current.reset(token)
        answer: BaseModel = parsed.value
        return answer

    def _patch(self) -> Create:
        provider = self._provider
        has_json_mode = self.llm.structured != "text"

        async def create(**request: Any) -> Any:
            """Stands between instructor and the SDK, so the stop reason is checked before any parsing."""
            exchange = _current.get()
            assert exchange.create is not None
            if not has_json_mode:
                request.pop("response_format", None)
            response = await exchange.create(**request)
            try:
                exchange.completion = provider.read(response)
            except (AttributeError, LookupError, TypeError):
                raise not_a_completion() from None
            if exchange.completion.failure is not None:
                raise exchange.completion.failure
            provider.rewrite(response, tidy(exchange.completion.text, exchange.question.schema))
            return response

        mode = instructor.Mode.JSON_SCHEMA if self.llm.structured == "schema" else instructor.Mode.JSON
        provider_name = instructor.Provider(self.llm.provider)
        patched: Create = instructor.patch(create=create, mode=mode, provider=provider_name)
        return patched

    def _rehearse(self) -> None:
        """Run instructor once with no request. Its lazy imports would take seconds from the first call."""

        async def respond(**request: Any) -> Any:
            return self._provider.sample('{"ready": true}')

        call = self._call(Exchange(Question("rehearsal", "-", "{}", _Rehearsal), create=respond))
        # Nothing in it suspends, so it needs no loop, and the caller's may be running.
        with closing(call), suppress(StopIteration, Failure):
            call.send(None)
        for module in _LOADED_BY_THE_FIRST_REQUEST:
            with suppress(ImportError):
                import_module(module)

    def _fixed_arguments(self) -> dict[str, Any]:
        given = {self._provider.token_limit: self.llm.max_tokens, **(self.llm.params or {})}
        body = {name: value for name, value in given.items() if value is not None}
        # instructor adds the schema to `output_config`. The rest bypasses the SDK's list of known fields.
        merged = ("output_config",) if self.llm.provider == "anthropic" else ()
        named = (self._provider.token_limit, *merged, *_SDK_ARGUMENTS)
        arguments = {name: body.pop(name) for name in named if name in body}
        return {"model": self.llm.name, **arguments, **({"extra_body": body} if body else {})}

    def _http_client(self) -> httpx2.AsyncClient:
        # The deadline is the timeout and `max_concurrency` the limit. A redirect would be a second request.
        limits = httpx2.Limits(max_connections=None, max_keepalive_connections=None)
        return httpx2.AsyncClient(verify=self._tls, timeout=None, limits=limits, follow_redirects=False)

    def _own_client(self) -> Any:
        llm = self.llm
        key = llm.api_key or (None if llm.base_url is None else _NO_KEY)
        try:
            self._tls = httpx2.create_ssl_context()
            client = self._provider.new_client(api_key=key, base_url=llm.base_url, http_client=self._http_client())
        except Exception as error:
            raise ConfigError(
                f"Cannot set up the client for {llm.model} ({type(error).__name__}): "
                "check base_url and the SDK's, proxy and certificate variables"
            ) from error
        if client is None:
            raise ConfigError(f"{llm.model} needs a key: set {self._provider.key_variable} or pass api_key")
        self._provider.create(client)  # The SDK imports its resources on first use.
        return client

    def _callers_client(self) -> Any:
        client = self.llm.client
        if not isinstance(client, self._provider.sdk._base_client.AsyncAPIClient):
            raise ConfigError(
                f"The client for {self.llm.model} must be an async client of the {self.llm.provider} SDK, "
                f"not {type(client).__name__}"
            )
        self._provider.create(client)
        return client

    def _replay_client(self) -> Create:
        http = httpx2.AsyncClient(transport=httpx2.MockTransport(_recorded_response))
        client = self._provider.new_client(api_key=_NO_KEY, base_url=_REPLAY_URL, http_client=http)
        return self._provider.create(client.with_options(max_retries=0, timeout=None))


def _recorded_response(request: httpx2.Request) -> httpx2.Response:
    return httpx2.Response(200, content=_current.get().body, headers={"content-type": "application/json"})


async def _keep_body(response: httpx2.Response) -> None:
    _current.get().body = await response.aread()


@lru_cache(maxsize=256)
def _response_model(schema: type[BaseModel]) -> type[BaseModel]:
    """A thin stand-in for the schema. Given the real one, instructor would derive its JSON schema each call."""
    text = json.dumps(wire_schema(schema))

    class Answer(instructor.ResponseSchema):
        value: Any

        @classmethod
        def model_json_schema(cls, *args: Any, **kwargs: Any) -> Any:
            return json.loads(text)

        @classmethod
        def model_validate_json(cls, json_data: str | bytes | bytearray, **options: Any) -> Self:
            return cls(value=schema.model_validate_json(json_data, **options))

    return Answer
