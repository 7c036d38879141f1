"""The innermost `ask`: one structured request through instructor and the provider's SDK, live or replayed."""

import inspect
import json
import logging
import os
from collections.abc import Mapping
from contextlib import AsyncExitStack, closing, suppress
from contextvars import ContextVar
from functools import cache, lru_cache
from importlib import import_module
from typing import Any, NamedTuple, Self

import httpx2
import instructor
from instructor.core import InstructorRetryException
from pydantic import BaseModel

from router.cascade.decision import Cause
from router.cascade.question import Question, Reply
from router.errors import ConfigError
from router.llm.answers import conclusion, fingerprint, tidy, wire_schema, without
from router.llm.config import LLM
from router.llm.failures import diagnose, from_body, not_a_completion
from router.llm.private_names import LOADED_BY_THE_FIRST_REQUEST, TEXT_LOGGERS, copy_http_client
from router.llm.providers import PROVIDER_ERROR, PROVIDERS, STOP_FAULTS, Create
from router.llm.request import Ask, Attempt, Failure, PendingRequest

# The SDKs insist on a key, and would otherwise send the one in the environment.
_NO_KEY = "no-key"
_REPLAY_URL = "http://replay.invalid"
# These log each request's URL, whose password, path or query may be a secret.
_URL_LOGGERS = ("httpx", "httpx2")
_STOPPED = {
    Cause.REFUSED: "the model declined to answer",
    Cause.TRUNCATED: "the reply was cut off: raise max_tokens or lower the reasoning effort",
    Cause.INVALID: "the provider could not enforce the schema",
}


class _Sending(NamedTuple):
    create: Create
    attempt: Attempt
    schema: type[BaseModel]
    absent: frozenset[str] = frozenset()
    enforcing: Mapping[str, Any] = {}


# Reaches the transport, the hooks and the log filter, which the libraries call without it.
_sending: ContextVar[_Sending] = ContextVar("router_sending")

for _name in (*TEXT_LOGGERS, *_URL_LOGGERS):
    # Only the records of the router's own requests are dropped.
    logging.getLogger(_name).addFilter(lambda record: _sending.get(None) is None)


class ModelClient:
    """How to reach one model. Building it loads the SDK and checks the key, and opens nothing."""

    def __init__(self, llm: LLM) -> None:
        self.llm = llm
        self._provider = provider = PROVIDERS[llm.provider]
        self._wire = provider.wire
        self._structured = provider.structured if llm.structured == "schema" else llm.structured
        self._other_server = llm.base_url or provider.base_url
        try:
            self._sdk = import_module(self._wire.package)
        except ImportError as error:
            raise ConfigError(f"{llm.model} needs the {self._wire.package} package: {error}") from error
        self.url: httpx2.URL | None = None
        if llm.fixtures is not None:
            http = httpx2.AsyncClient(transport=httpx2.MockTransport(_recorded_response))
            client = self._wire.new_client(api_key=_NO_KEY, base_url=_REPLAY_URL, http_client=http, max_retries=0)
            self._replay = self._wire.create(client.with_options(timeout=None))
        if llm.fixtures is None or llm.fixture_mode != "replay":
            self._template = self._own_client() if llm.client is None else self._callers_client()
            self._wire.create(self._template)  # The SDK imports its resources on first use.
            self.url = self._template.base_url
        self._arguments = self._fixed_arguments()
        self.identity = fingerprint(str(self.url), llm.model, llm.structured, self._arguments)
        mode = instructor.Mode[self._wire.schema_mode if self._structured == "schema" else "JSON"]
        self._instructor: Create = instructor.patch(
            create=self._create, mode=mode, provider=instructor.Provider(self._wire.package)
        )
        self._warm_up()

    def open(self, cleanup: AsyncExitStack) -> Ask:
        """An `ask` that connects on its first use, on the loop that runs it. `cleanup` closes its connections."""
        connect = cache(lambda: self._connect(cleanup))

        async def ask(request: PendingRequest) -> Reply:
            request.attempts.append(attempt := Attempt(self.llm.model, self.identity))
            return await self._send(request.question, _Sending(connect(), attempt, request.question.schema))

        return ask

    async def replay(self, request: PendingRequest, body: bytes, absent: frozenset[str]) -> Reply:
        """Send the request to a transport that returns `body`, which was not asked for the `absent` fields."""
        request.attempts.append(attempt := Attempt(self.llm.model, self.identity, body))
        return await self._send(request.question, _Sending(self._replay, attempt, request.question.schema, absent))

    async def _send(self, question: Question, sending: _Sending) -> Reply:
        system = question.system if self._other_server else self._wire.cacheable(question.system)
        model = _response_model(without(question.schema, sending.absent), question.sent_schema)
        if self._structured == "schema":
            enforcing = self._wire.enforcing(model.model_json_schema(), system, self._arguments)
            sending = _Sending(sending.create, sending.attempt, sending.schema, sending.absent, enforcing)
        token = _sending.set(sending)
        try:
            parsed = await self._instructor(
                response_model=model,
                messages=[{"role": "system", "content": system}, {"role": "user", "content": question.user}],
                max_retries=0,
                **self._arguments,
            )
        except InstructorRetryException as error:
            raise diagnose(error.__cause__ or error, self._sdk, question.schema) from None
        finally:
            _sending.reset(token)
        return Reply(answer=parsed.value, reliability=self.llm.reliability)

    async def _create(self, **body: Any) -> Any:
        """Stands between instructor and the SDK, so that the stop reason is checked before any parsing."""
        create, attempt, schema, absent, enforcing = _sending.get()
        if self._structured == "text":
            body.pop("response_format", None)
        response = await create(**{**body, **enforcing})
        try:
            reply = self._wire.read(response)
        except (AttributeError, LookupError, TypeError):
            raise not_a_completion() from None
        attempt.stop_reason, attempt.response = reply.stop_reason, reply.response
        if reply.stop_reason == PROVIDER_ERROR:
            raise from_body(reply.error)
        if fault := STOP_FAULTS.get(reply.stop_reason.partition(":")[0].lower()):
            raise Failure(fault, _STOPPED[fault], retry=fault is Cause.INVALID)
        # Some servers take a whole reply for reasoning when the model did not think.
        text = reply.text.strip() or conclusion(reply.reasoning)
        self._wire.set_text(response, tidy(text, schema, absent))
        response.usage = None  # Already counted, and instructor trips over a partial one.
        return response

    def _warm_up(self) -> None:
        """Run instructor once with no request. Its lazy imports would take seconds from the first call."""

        class Ready(BaseModel):
            ready: bool

        async def respond(**body: Any) -> Any:
            return self._wire.sample('{"ready": true}')

        call = self._send(Question("warm-up", "-", "{}", Ready), _Sending(respond, Attempt("", ""), Ready))
        # Nothing in it suspends, so it needs no loop, and the caller's may be running.
        with closing(call), suppress(StopIteration, Failure):
            call.send(None)
        for module in LOADED_BY_THE_FIRST_REQUEST:
            with suppress(ImportError):
                import_module(module)

    def _fixed_arguments(self) -> dict[str, Any]:
        given = {self._provider.token_limit: self.llm.max_tokens, **(self.llm.params or {})}
        body = {name: value for name, value in given.items() if value is not None}
        # The rest goes in `extra_body`, which bypasses the SDK's list of known fields.
        named = (self._provider.token_limit, *self._wire.shared_fields, "extra_headers", "extra_query")
        arguments = {name: body.pop(name) for name in named if name in body}
        return {"model": self.llm.name, **arguments, **({"extra_body": body} if body else {})}

    def _own_client(self) -> Any:
        llm, variable = self.llm, self._provider.key_variable
        no_key = ConfigError(f"{llm.model} needs a key: set {variable} or pass api_key")
        key = llm.api_key
        if key is None and self._other_server:
            # A provider's variable is for that provider's address alone.
            key = _NO_KEY if llm.base_url or not variable else os.environ.get(variable)
            if not key:
                raise no_key
        try:
            self._tls = httpx2.create_ssl_context()
            client = self._wire.new_client(api_key=key, base_url=self._other_server, http_client=self._http_client())
        except Exception as error:
            raise ConfigError(
                f"Cannot set up the client for {llm.model} ({type(error).__name__}): "
                "check base_url and the SDK's, proxy and certificate variables"
            ) from error
        if client is None:
            raise no_key
        return client

    def _callers_client(self) -> Any:
        client, package = self.llm.client, self._wire.package
        from_sdk = any(parent.__module__.partition(".")[0] == package for parent in type(client).__mro__)
        if not (from_sdk and inspect.iscoroutinefunction(getattr(client, "close", None))):
            raise ConfigError(
                f"The client for {self.llm.model} must be an async client of the {package} SDK, "
                f"not {type(client).__name__}"
            )
        return client

    def _http_client(self) -> httpx2.AsyncClient:
        # The deadline is the timeout and `max_concurrency` the limit. A redirect would be a second request.
        limits = httpx2.Limits(max_connections=None, max_keepalive_connections=None)
        return httpx2.AsyncClient(verify=self._tls, timeout=None, limits=limits, follow_redirects=False)

    def _connect(self, cleanup: AsyncExitStack) -> Create:
        if self.llm.client is not None:
            http = copy_http_client(self._template, cleanup)
            # The SDK's own span would count the tokens a second time, and may hold the text.
            untraced = {"open_telemetry": False} if hasattr(self._template, "open_telemetry") else {}
            client = self._template.with_options(http_client=http, max_retries=0, **untraced)
        else:
            http = self._http_client()
            cleanup.push_async_callback(http.aclose)
            client = self._template.with_options(http_client=http, max_retries=0, timeout=None)
            if self._other_server:
                own = {"user-agent": client.user_agent, **self._wire.headers(client)}
                _send_only(http, own, self._arguments.get("extra_headers", {}))
        if self.llm.fixtures is not None:
            http.event_hooks["response"].append(_keep_body)
        return self._wire.create(client)


def _send_only(http: httpx2.AsyncClient, own: Mapping[str, str], callers: Mapping[str, str]) -> None:
    """Replace the headers of each request, since the SDKs add keys and headers from the environment.

    Those are meant for the SDK's maker. Listing what may go, not what may not, holds whatever a new SDK adds.
    """

    async def replace_headers(request: httpx2.Request) -> None:
        headers = httpx2.Headers({"host": request.url.netloc.decode(), "content-length": str(len(request.content))})
        for more in (http.headers, {"accept": "application/json", "content-type": "application/json"}, own, callers):
            headers.update(more)
        if request.url.username or request.url.password:  # httpx has made this header from the URL.
            headers["authorization"] = request.headers["authorization"]
        request.headers = headers
        http.cookies.set_cookie_header(request)

    http.event_hooks["request"].append(replace_headers)


def _recorded_response(request: httpx2.Request) -> httpx2.Response:
    return httpx2.Response(200, content=_sending.get().attempt.body, headers={"content-type": "application/json"})


async def _keep_body(response: httpx2.Response) -> None:
    _sending.get().attempt.body = await response.aread()


@lru_cache(maxsize=256)
def _response_model(schema: type[BaseModel], sent: type[BaseModel]) -> type[BaseModel]:
    """A thin stand-in for the schema. Given the real one, instructor would derive its JSON schema each call."""
    text = json.dumps(wire_schema(sent))

    class Answer(instructor.ResponseSchema):
        value: Any

        @classmethod
        def model_json_schema(cls, *args: Any, **kwargs: Any) -> Any:
            return json.loads(text)

        @classmethod
        def model_validate_json(cls, json_data: str | bytes | bytearray, **options: Any) -> Self:
            return cls(value=schema.model_validate_json(json_data, **options))

    return Answer
