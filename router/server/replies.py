"""Write replies straight to ASGI. A decision is so quick that a framework's response objects would show."""

import logging
import traceback
from collections.abc import Iterable

from pydantic_core import to_json
from starlette.types import Message, Send

from router.errors import InputError, RouterError

Header = tuple[bytes, bytes]

logger = logging.getLogger("router.server")

_NO_SNIFFING = (b"x-content-type-options", b"nosniff")


class Refusal(Exception):
    """A request that gets this status and `{"error": message}`."""

    def __init__(self, status: int, message: str, headers: Iterable[Header] = ()) -> None:
        super().__init__(message)
        self.status, self.headers = status, tuple(headers)

    @property
    def body(self) -> bytes:
        return to_json({"error": str(self).encode(errors="replace").decode()})


def refusal_for(error: Exception) -> Refusal:
    """What the client hears of an error. The log gets no error's message, which may quote the person's text."""
    if isinstance(error, Refusal):
        return error
    if isinstance(error, InputError):
        return Refusal(422, str(error))
    frames = "".join(traceback.format_tb(error.__traceback__))
    logger.error("A request failed with %s\n%s", type(error).__name__, frames)
    return Refusal(500, str(error) if isinstance(error, RouterError) else "the server failed; its log says where")


async def send_json(send: Send, body: bytes, status: int = 200, headers: Iterable[Header] = ()) -> None:
    await send(json_head(body, status, headers))
    await send({"type": "http.response.body", "body": body})


def json_head(body: bytes, status: int, headers: Iterable[Header] = ()) -> Message:
    return _head(status, (b"content-type", b"application/json"), (b"content-length", b"%d" % len(body)), *headers)


def _head(status: int, *headers: Header) -> Message:
    return {"type": "http.response.start", "status": status, "headers": [*headers, _NO_SNIFFING]}


class Reply:
    """One request's reply: JSON, or Server-Sent Events. Its status stays open until the first event."""

    def __init__(self, send: Send) -> None:
        self._send = send
        self._streaming = False

    async def json(self, body: bytes) -> None:
        await send_json(self._send, body)

    async def event(self, event: str, *, last: bool = False) -> None:
        if not self._streaming:
            self._streaming = True
            # The second header keeps nginx from holding the provisional event back.
            await self._send(_head(200, (b"content-type", b"text/event-stream"), (b"x-accel-buffering", b"no")))
        await self._send({"type": "http.response.body", "body": event.encode(), "more_body": not last})

    async def refuse(self, refusal: Refusal) -> None:
        if self._streaming:
            await self.event(sse("error", {"error": str(refusal)}), last=True)
        else:
            await send_json(self._send, refusal.body, refusal.status, refusal.headers)


def sse(name: str, data: object) -> str:
    """One event. Its data is one ASCII line, so that no character in a text can end it for any reader."""
    return f"event: {name}\ndata: {to_json(data, ensure_ascii=True).decode()}\n\n"
