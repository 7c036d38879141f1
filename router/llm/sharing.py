"""Carries callers to the background loop, where equal questions share a request and each keeps its own deadline."""

import asyncio
import os
import threading
import time
import weakref
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from contextlib import AsyncExitStack, suppress
from dataclasses import replace
from typing import Any

from router.cascade.decision import Cause
from router.cascade.question import Question, Reply
from router.errors import RouterError
from router.llm import loop
from router.llm.answers import fingerprint, prompt_fingerprint, schema_fingerprint
from router.llm.config import LLM
from router.llm.request import Ask, Caller, PendingRequest, Warnings
from router.llm.resilience import no_slot
from router.llm.tracing import caller_context

MOST_WAITING = 10_000

_CLOSE_SECONDS = 1.0
_CANCEL_AGAIN_SECONDS = 0.25


class Session:
    """A client's time on the loop, from its first call until it is closed or `owner` is collected.

    The public methods run on the callers' threads, and the private ones on the loop.
    """

    def __init__(
        self, owner: object, llm: LLM, identity: str, build: Callable[[AsyncExitStack], Ask], warnings: Warnings
    ) -> None:
        self._llm, self._identity, self._warnings = llm, identity, warnings
        self._cleanup = AsyncExitStack()
        self._ask = build(self._cleanup)
        self._pending: dict[Hashable, PendingRequest] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._loop = loop.acquire(self)
        self._closer_may_go = threading.Event()
        self._ended_the_thread = False
        self._retire = weakref.finalize(owner, self._loop.call, self._start_closing)
        self._retire.atexit = False

    @property
    def is_inherited(self) -> bool:
        """It belongs to the parent of this forked process."""
        return self._loop.pid != os.getpid()

    def submit(self, question: Question, caller: Caller) -> None:
        # Weakly, or the future and its caller would keep each other until the next collection.
        waiting = weakref.ref(caller)

        def on_done(future: Future[Reply]) -> None:
            if future.cancelled() and (cancelled := waiting()) is not None:
                self._loop.call(self._leave, cancelled, Reply())

        caller.future.add_done_callback(on_done)
        self._loop.call(self._join, question, caller, caller_context())

    def close(self) -> None:
        self._retire()
        if self._loop.thread is not threading.current_thread():
            self._closer_may_go.wait(_CLOSE_SECONDS)
            if self._ended_the_thread:
                self._loop.thread.join(_CLOSE_SECONDS)

    def _join(self, question: Question, caller: Caller, trace_parent: Any) -> None:
        if caller.future.cancelled():
            _settle(caller, Reply())
            return
        try:
            hashes = prompt_fingerprint(question.system), schema_fingerprint(question.sent_schema)
            key = fingerprint(self._identity, question.name, *hashes, question.user)
            new = PendingRequest(question, key, trace_parent, self._start_clocks)
            request = self._pending.get(self._shared_by(new), new)
        except Exception as error:
            _settle(caller, self._unexpected(error))
            return
        if request is new:
            if caller.expires is not None and len(self._pending) >= MOST_WAITING + self._llm.max_concurrency:
                _settle(caller, self._degraded(Cause.OVERLOADED, f"{MOST_WAITING} calls are waiting already"))
                return
            self._pending[self._shared_by(request)] = request
            request.task = asyncio.create_task(self._run(request))
            self._tasks.add(request.task)
            request.task.add_done_callback(self._tasks.discard)
        request.callers[caller] = None
        caller.request = request
        if caller.expires is not None or request.has_slot:
            self._start_clock(caller, request)

    def _shared_by(self, request: PendingRequest) -> Hashable:
        # Calls that differ only in what the model is not told still need a fixture each.
        given = None if self._llm.fixtures is None else fingerprint(request.question.given, request.question.sure)
        return request.key, request.question.schema, given

    def _start_clocks(self, request: PendingRequest) -> None:
        for caller in request.callers:
            if caller.expires is None:
                self._start_clock(caller, request)

    def _start_clock(self, caller: Caller, request: PendingRequest) -> None:
        now = time.monotonic()
        if caller.expires is None:
            caller.expires = now + caller.seconds
        caller.timer = asyncio.get_running_loop().call_later(caller.expires - now, self._expire, caller, request)

    def _expire(self, caller: Caller, request: PendingRequest) -> None:
        if request.answered is not None:
            reply = request.answered
        elif request.queued:
            reply = no_slot(self._llm, self._warnings)
        else:
            reply = self._degraded(Cause.TIMEOUT, f"no answer within the deadline of {caller.seconds:.3g} s")
        if len(request.callers) == 1:
            request.timed_out = True
            reply = replace(reply, usage=request.usage())
        self._leave(caller, reply)

    def _leave(self, caller: Caller, reply: Reply) -> None:
        if (request := caller.request) is None:
            return
        del request.callers[caller]
        if not request.callers and request.task is not None:
            del self._pending[self._shared_by(request)]
            _cancel_until_done(request.task)
        _settle(caller, reply)

    async def _run(self, request: PendingRequest) -> None:
        outcome: Reply | RouterError
        try:
            outcome = await self._ask(request)
        except RouterError as error:
            outcome = error
        except Exception as error:
            outcome = self._unexpected(error)
        if not request.callers:
            return
        del self._pending[self._shared_by(request)]
        usage = request.usage()
        for caller in request.callers:
            if isinstance(outcome, RouterError):
                _settle(caller, type(outcome)(*outcome.args))
            elif _settle(caller, replace(outcome, usage=usage)):
                # One caller is billed. To the others, the shared answer is as good as a cache hit.
                outcome, usage = replace(outcome, cached=outcome.answer is not None), None

    def _start_closing(self) -> None:
        self._closing = asyncio.create_task(self._close())

    async def _close(self) -> None:
        if self._pending:
            self._closer_may_go.set()
        if self._tasks:
            await asyncio.wait(self._tasks)
        with suppress(Exception):
            await self._cleanup.aclose()
        self._ended_the_thread = self._loop.release(self)
        self._closer_may_go.set()

    def _unexpected(self, error: Exception) -> Reply:
        return self._degraded(Cause.UNAVAILABLE, f"the call raised {type(error).__name__}")

    def _degraded(self, cause: Cause, detail: str) -> Reply:
        return Reply(degraded=self._warnings.no_answer(self._llm.model, cause, detail))


def _settle(caller: Caller, outcome: Reply | RouterError) -> bool:
    """Hand over the outcome. False if the caller has cancelled."""
    caller.request = None
    if caller.timer is not None:
        caller.timer.cancel()
    if not caller.future.set_running_or_notify_cancel():
        return False
    if isinstance(outcome, RouterError):
        caller.future.set_exception(outcome)
    else:
        caller.future.set_result(outcome)
    return True


def _cancel_until_done(task: asyncio.Task[None]) -> None:
    # A cancellation that races with one of a library's own cancel scopes can be swallowed.
    if task.cancel():
        task.get_loop().call_later(_CANCEL_AGAIN_SECONDS, _cancel_until_done, task)
