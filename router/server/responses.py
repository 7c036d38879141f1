"""The server's responses, and what a client hears of an error."""

import logging
import traceback
from collections.abc import Mapping
from typing import Any

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, StreamingResponse
from pydantic_core import to_json
from starlette.exceptions import HTTPException
from starlette.types import Receive, Scope, Send

from router.errors import InputError, RouterError
from router.text.content import encodable

logger = logging.getLogger("router.server")

NO_SNIFFING = {"x-content-type-options": "nosniff"}
UNCACHED = {**NO_SNIFFING, "cache-control": "no-cache"}
# The last header keeps nginx from holding the provisional event back.
EVENT_HEADERS = {**UNCACHED, "content-type": "text/event-stream", "x-accel-buffering": "no"}


class Json(JSONResponse):
    """JSON written by pydantic, so that a decision needs no conversion first."""

    def __init__(self, content: Any, status_code: int = 200, headers: Mapping[str, str] | None = None) -> None:
        super().__init__(content, status_code, {**NO_SNIFFING, **(headers or {})})

    def render(self, content: Any) -> bytes:
        return to_json(content)


class Stream(StreamingResponse):
    """A stream whose content reads from the client itself, so Starlette must not listen for a disconnect too."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self.stream_response(send)


def sse(name: str, data: object) -> str:
    """One Server-Sent Event. Its data is one ASCII line, so that no character in a text can end it for any reader."""
    return f"event: {name}\ndata: {to_json(data, ensure_ascii=True).decode()}\n\n"


def error_response(status: int, message: str, headers: Mapping[str, str] | None = None) -> Json:
    return Json({"error": encodable(message)}, status, headers)


def log_failure(error: Exception) -> str:
    """Log where a request failed, and return what to tell its client. An error's message may quote a text."""
    frames = "".join(traceback.format_tb(error.__traceback__))
    logger.error("A request failed with %s\n%s", type(error).__name__, frames)
    return str(error) if isinstance(error, RouterError) else "the server failed; its log says where"


async def _not_served(_: Request, error: HTTPException) -> Response:
    message = f"{error.detail.lower()}; /openapi.json lists what this server takes"
    return error_response(error.status_code, message, error.headers)


async def _invalid_body(_: Request, error: RequestValidationError) -> Response:
    problem = error.errors()[0]
    field = ".".join(map(str, problem["loc"][1:]))[:80]
    return error_response(422, f"{field}: {problem['msg'].removeprefix('Value error, ')}")


async def _bad_input(_: Request, error: InputError) -> Response:
    return error_response(422, str(error))


EXCEPTION_HANDLERS: dict[Any, Any] = {
    HTTPException: _not_served,
    RequestValidationError: _invalid_body,
    InputError: _bad_input,
}
