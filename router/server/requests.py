"""How a POST is read: within the size limit, as strict JSON, and only for as long as its client stays."""

import asyncio
import json
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from contextlib import suppress
from json.scanner import py_make_scanner  # type: ignore[attr-defined]
from typing import Any, NoReturn, TypeVar

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from pydantic_core import from_json
from starlette.requests import ClientDisconnect

from router.errors import InputError
from router.server.responses import Stream, error_response, log_failure
from router.text.allowance import Allowance
from router.threads import offload

T = TypeVar("T")

_MAX_BODY_BYTES = 8 * 1024 * 1024
# This many bytes of JSON are parsed in the time that a character of a message is read.
_BYTES_A_CHARACTER = 16
_MOST_VALUES_AT_ONCE = 50_000
_LINGER_SECONDS = 5
_CLIENT_LEFT = 499


class JsonRequest(Request):
    """A request whose body `JsonRoute` has read and parsed before FastAPI asks for it."""

    content: bytes
    fields: dict[str, Any]

    async def body(self) -> bytes:
        return self.content

    async def json(self) -> dict[str, Any]:
        return self.fields

    async def read_with(self, read: Callable[[Any], T], part: object) -> T:
        """`read(part)`, for work that takes time in proportion to the body. A large one is read in a thread."""

        def work(allowance: Allowance) -> T:
            allowance.spend(len(self.content) // _BYTES_A_CHARACTER)
            return read(part)

        return await offload(work)

    async def while_connected(self, work: Awaitable[T]) -> T:
        """Await `work`. If the client leaves, cancel it and raise `ClientDisconnect`."""
        loop = asyncio.get_running_loop()
        watchers: list[asyncio.Task[None]] = []

        async def watch() -> None:
            # Asked once only: a host's middleware may replay the body for ever, and a loop here would never yield.
            if (await self.receive())["type"] == "http.disconnect":
                timeout.reschedule(0)

        try:
            async with asyncio.timeout(None) as timeout:
                # The watcher starts only if the work waits. A locally settled call never does, and pays for no task.
                start = loop.call_soon(lambda: watchers.append(loop.create_task(watch())))
                try:
                    return await work
                finally:
                    start.cancel()
                    for watcher in watchers:
                        watcher.cancel()
        except TimeoutError:
            if timeout.expired():
                raise ClientDisconnect from None
            raise


class JsonRoute(APIRoute):
    """A route that takes a `JsonRequest`, and whose work is cancelled if the client leaves."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        run_endpoint = super().get_route_handler()

        async def respond(request: JsonRequest) -> Response:
            request.fields = await request.read_with(_parse, request.content)
            return await run_endpoint(request)

        async def handle(received: Request) -> Response:
            request, chunks = JsonRequest(received.scope, received.receive), received.stream()
            try:
                if (content := await _read(request, chunks)) is None:
                    return _refuse_upload(chunks)
                request.content = content
                return await request.while_connected(respond(request))
            except ClientDisconnect:
                return Response(status_code=_CLIENT_LEFT)
            except (InputError, RequestValidationError):
                raise
            except Exception as error:
                # After a handler for `Exception`, Starlette raises it again, and uvicorn would log its message.
                return error_response(500, log_failure(error))

        return handle


async def _read(request: Request, chunks: AsyncIterator[bytes]) -> bytes | None:
    """The body, or None as soon as it is known to be over the limit."""
    declared = request.headers.get("content-length", "")
    if declared.isdecimal() and float(declared) > _MAX_BODY_BYTES:
        return None
    # A page of another origin can post a form or plain text without the browser asking first, but not JSON.
    if request.headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
        raise InputError("send the body as JSON, with Content-Type: application/json")
    body = bytearray()
    async for chunk in chunks:
        body += chunk
        if len(body) > _MAX_BODY_BYTES:
            return None
    return bytes(body)


def _parse(body: bytes) -> dict[str, Any]:
    try:
        if body.count(b",") > _MOST_VALUES_AT_ONCE:
            fields = _parse_slowly(body)
        else:
            # Unlike FastAPI's parser, this one bounds nesting and the length of numbers, and quotes nothing in errors.
            fields = from_json(body, allow_inf_nan=False, cache_strings="keys")
    except (ValueError, RecursionError) as error:
        hint = " (a lone surrogate is not Unicode text)" if "hex escape" in str(error) else ""
        raise InputError(f"the body is not valid JSON: {error}{hint}") from None
    if not isinstance(fields, dict):
        raise InputError("the body must be a JSON object")
    return fields


def _parse_slowly(body: bytes) -> object:
    """A parser in Python lets the loop run between values, and a compiled one does not."""

    def refuse(constant: str) -> NoReturn:
        raise ValueError(f"{constant} is not a number")

    decoder: Any = json.JSONDecoder(parse_constant=refuse)
    decoder.scan_once = py_make_scanner(decoder)
    return decoder.decode(body.decode())


def _refuse_upload(unread: AsyncIterator[bytes]) -> Response:
    """Reply at once, then drop what still arrives for a while.

    Many clients read nothing until they have sent everything, and would see a reset in place of the reply.
    """
    refusal = error_response(413, "the body is over the limit of 8 MB")

    async def reply_and_drain() -> AsyncIterator[bytes]:
        yield bytes(refusal.body)
        dropped = 0
        with suppress(TimeoutError, ClientDisconnect, StopAsyncIteration):
            async with asyncio.timeout(_LINGER_SECONDS):
                while dropped < 8 * _MAX_BODY_BYTES:
                    dropped += len(await anext(unread))

    return Stream(reply_and_drain(), refusal.status_code, refusal.headers)
