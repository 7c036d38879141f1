"""Keep large work off an event loop."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from functools import cache
from typing import Any

from router.cascade.flow import Flow, T
from router.text.allowance import UNLIMITED, Allowance, TooLarge

# More would only take more turns with the interpreter's lock away from the loop.
_THREADS = 2


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """One for each process, since a fork inherits no threads."""
    return ThreadPoolExecutor(_THREADS, "router-large")


async def in_thread(work: Callable[..., T], *arguments: Any) -> T:
    # Imported here so that a keyless, sync program never loads asyncio.
    import asyncio

    try:
        loop = asyncio.get_running_loop()
    except RuntimeError:
        # Without an LLM, the async calls work under any framework.
        return work(*arguments)
    return await loop.run_in_executor(_pool(os.getpid()), copy_context().run, work, *arguments)


async def offload(work: Callable[[Allowance], T]) -> T:
    """Do `work` at once or, if it overspends its allowance, again in a thread."""
    try:
        return work(Allowance())
    except TooLarge:
        pass
    return await in_thread(work, UNLIMITED)


def in_steps(flow: Flow[T], put_off: list[Callable[[], None]]) -> Flow[T]:
    """The same flow with all its own work as steps. What it adds to `put_off` is done between them, on the loop."""
    sent = None

    def advance() -> tuple[bool, Any]:
        try:
            return False, flow.send(sent)
        except StopIteration as finished:
            return True, finished.value

    while True:
        done, value = yield advance
        while put_off:
            put_off.pop(0)()
        if done:
            return value  # type: ignore[no-any-return]
        sent = yield value
