"""A gateway's time on the background loop, from its first call until it is closed or collected."""

import asyncio
import os
import threading
import weakref
from collections.abc import Sequence
from concurrent.futures import Future

from router.cascade.question import Question, Reply
from router.llm import background
from router.llm.dispatcher import Dispatcher
from router.llm.failure import Warnings
from router.llm.flight import Waiter
from router.llm.stores import Store
from router.llm.tracing import caller_context
from router.llm.wire import Wire

_CLOSE_SECONDS = 1.0


class Session:
    """Carries calls and cancellations from the callers' threads to a dispatcher."""

    def __init__(self, owner: object, *, wires: Sequence[Wire], store: Store | None, warnings: Warnings) -> None:
        self._dispatcher = Dispatcher(wires, store, warnings)
        self._background = background.acquire(self)
        self._closer_may_go = threading.Event()
        self._ended_the_thread = False
        self._retire = weakref.finalize(owner, self._background.call, self._start_closing)
        self._retire.atexit = False

    @property
    def is_inherited(self) -> bool:
        """It belongs to the parent of this forked process."""
        return self._background.pid != os.getpid()

    def submit(self, question: Question, future: Future[Reply], budget: float, expires: float | None) -> None:
        waiter = Waiter(future, budget, expires)
        # Weakly, or the future and its waiter would keep each other until the next collection.
        waiting = weakref.ref(waiter)

        def on_done(done: Future[Reply]) -> None:
            if done.cancelled() and (cancelled := waiting()) is not None:
                self._background.call(self._dispatcher.withdraw, cancelled)

        future.add_done_callback(on_done)
        self._background.call(self._dispatcher.accept, question, waiter, caller_context())

    def close(self) -> None:
        self._retire()
        thread = self._background.thread
        if thread is not threading.current_thread():
            self._closer_may_go.wait(_CLOSE_SECONDS)
            if self._ended_the_thread:
                thread.join(_CLOSE_SECONDS)

    def _start_closing(self) -> None:
        self._closing = asyncio.create_task(self._close())

    async def _close(self) -> None:
        await self._dispatcher.close(on_busy=self._closer_may_go.set)
        self._ended_the_thread = self._background.release(self)
        self._closer_may_go.set()
