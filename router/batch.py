"""Run many calls at once, and give their results in order with bounded memory."""

import asyncio
from collections import deque
from collections.abc import AsyncGenerator, AsyncIterable, AsyncIterator, Awaitable, Callable, Iterable, Mapping
from time import perf_counter
from typing import Any, TypeVar

from router.cascade.flow import T
from router.driver import Call
from router.errors import InputError

Row = TypeVar("Row")

# Rows settled locally never wait, so the loop is handed to other tasks this often.
_TURN_SECONDS = 0.004
_SKIPS_A_TURN = 1000
_END: Any = object()


async def in_order(
    rows: Iterable[Row] | AsyncIterable[Row], prepare: Callable[[Row], Awaitable[Call[T]]], window: int
) -> AsyncGenerator[T | InputError, None]:
    """Each row's result, or the `InputError` that it caused. At most `window` rows are held."""
    held: deque[Any] = deque()
    failure: list[Exception] = []
    turn_began = perf_counter()
    source = _until_it_fails(rows, failure)
    reading: asyncio.Future[Any] | None = None
    try:
        while True:
            if held:
                # The source may be waiting for an answer before it gives its next row.
                reading = asyncio.ensure_future(anext(source, _END))
                while held and not reading.done():
                    if _is_ready(held[0]):
                        yield await _next(held)
                    else:
                        await asyncio.wait([reading, held[0]], return_when=asyncio.FIRST_COMPLETED)
                row = await reading
            else:
                row = await anext(source, _END)
            if row is _END:
                break
            try:
                call = await prepare(row)
                held.append(asyncio.ensure_future(call.finish(wait_for_slot=True)) if call.start() else call.result)
            except InputError as error:
                held.append(error)
            if perf_counter() - turn_began > _TURN_SECONDS or isinstance(held[-1], asyncio.Future):
                await asyncio.sleep(0)
                turn_began = perf_counter()
            while held and (len(held) >= window or _is_ready(held[0])):
                yield await _next(held)
        while held:
            yield await _next(held)
        if failure:
            raise failure[0]
    finally:
        waiting = [entry for entry in (*held, reading) if isinstance(entry, asyncio.Future)]
        for entry in waiting:
            entry.cancel()
        await asyncio.gather(*waiting, return_exceptions=True)


def _is_ready(entry: object) -> bool:
    return not isinstance(entry, asyncio.Future) or entry.done()


async def _next(held: deque[Any]) -> Any:
    entry = held.popleft()
    return await entry if isinstance(entry, asyncio.Future) else entry


async def _until_it_fails(rows: Iterable[Row] | AsyncIterable[Row], failure: list[Exception]) -> AsyncIterator[Row]:
    """The source's own error is kept for later, so that the rows under way are not lost."""
    try:
        async for row in _as_async(rows):
            yield row
    except Exception as error:
        failure.append(error)


async def _as_async(rows: Iterable[Row] | AsyncIterable[Row]) -> AsyncIterator[Row]:
    if isinstance(rows, AsyncIterable):
        async for row in rows:
            yield row
    else:
        for row in rows:
            yield row


async def route_calls(
    rows: Iterable[Any] | AsyncIterable[Any], skip: int, shared: Mapping[str, Any]
) -> AsyncIterator[tuple[str, Mapping[str, Any]]]:
    """A `route` call for each row after the first `skip`. A row's own arguments outrank the shared ones."""
    if isinstance(rows, str | bytes | Mapping) or not isinstance(rows, Iterable | AsyncIterable):
        raise InputError(f"batch takes an iterable of texts, not one {type(rows).__name__}")
    if type(skip) is not int or skip < 0:
        raise InputError(f"start must be a whole number of rows, not {skip!r}")
    async for row in _as_async(rows):
        skip -= 1
        if skip < 0:
            own = row if isinstance(row, Mapping) else {"text": row}
            yield "route", {**shared, **({"history": None} if "messages" in own else {}), **own}
        elif skip % _SKIPS_A_TURN == 0:
            await asyncio.sleep(0)
