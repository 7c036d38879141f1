"""One POST from start to end: read its body within the limit, do its work, and stop if the client leaves."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress

from starlette.requests import ClientDisconnect
from starlette.types import Receive, Scope, Send

from router.errors import InputError
from router.server.replies import Refusal, Reply, json_head, refusal_for

MAX_BODY_BYTES = 8 * 1024 * 1024
_LINGER_SECONDS = 5

Handler = Callable[[bytes, Reply], Awaitable[None]]


class _TooLarge(Refusal):
    def __init__(self, *, unread: bool) -> None:
        super().__init__(413, "the body is over the limit of 8 MB")
        self.unread = unread


class Exchange:
    """A handler as an ASGI app."""

    def __init__(self, handler: Handler) -> None:
        self._handler = handler

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        reply = Reply(send)
        try:
            body = await _read(scope, receive)
            await _while_connected(receive, self._handler(body, reply))
        except ClientDisconnect:
            pass
        except _TooLarge as refusal:
            await _refuse_upload(refusal, receive, send)
        except Exception as error:
            await reply.refuse(refusal_for(error))


async def _read(scope: Scope, receive: Receive) -> bytes:
    headers = dict(scope["headers"])
    declared = headers.get(b"content-length", b"")
    if declared.isdigit() and float(declared) > MAX_BODY_BYTES:
        raise _TooLarge(unread=True)
    # A page of another origin can post a form or plain text without the browser asking first, but not JSON.
    if headers.get(b"content-type", b"").partition(b";")[0].strip().lower() != b"application/json":
        raise InputError("send the body as JSON, with Content-Type: application/json")
    body = bytearray()
    while (message := await receive())["type"] == "http.request":
        body += message.get("body", b"")
        more = message.get("more_body", False)
        if len(body) > MAX_BODY_BYTES:
            raise _TooLarge(unread=more)
        if not more:
            return bytes(body)
    raise ClientDisconnect


async def _refuse_upload(refusal: _TooLarge, receive: Receive, send: Send) -> None:
    """Reply at once, then drop what still arrives for a while.

    Many clients read nothing until they have sent everything, and would see a reset in place of the reply.
    """
    await send(json_head(refusal.body, refusal.status))
    await send({"type": "http.response.body", "body": refusal.body, "more_body": True})
    dropped, more = 0, refusal.unread
    with suppress(TimeoutError):
        async with asyncio.timeout(_LINGER_SECONDS):
            while more and dropped < 8 * MAX_BODY_BYTES:
                message = await receive()
                dropped, more = dropped + len(message.get("body", b"")), message.get("more_body", False)
    await send({"type": "http.response.body"})


async def _while_connected(receive: Receive, work: Awaitable[None]) -> None:
    """Await `work`, and cancel it if the client leaves."""
    loop = asyncio.get_running_loop()
    watchers: list[asyncio.Task[None]] = []

    async def watch() -> None:
        # Asked once only: a host's middleware may replay the body for ever, and a loop here would never yield.
        if (await receive())["type"] == "http.disconnect":
            patience.reschedule(0)

    try:
        async with asyncio.timeout(None) as patience:
            # The watcher starts only if the work waits. A locally settled call never does, and pays for no task.
            start = loop.call_soon(lambda: watchers.append(loop.create_task(watch())))
            try:
                await work
            finally:
                start.cancel()
                for watcher in watchers:
                    watcher.cancel()
    except TimeoutError:
        if patience.expired():
            raise ClientDisconnect from None
        raise
