"""Takes calls through sharing, the cache, the queue and the models, each within its deadline.

Everything here runs on the background loop.
"""

import asyncio
import time
from collections.abc import Callable, Sequence
from contextlib import AsyncExitStack, suppress
from dataclasses import replace
from typing import Any

from router.cascade.decision import Cause, Degraded
from router.cascade.question import Question, Reply
from router.errors import RouterError
from router.llm.cache import Cache
from router.llm.endpoint import Endpoint
from router.llm.failure import Failure, Warnings
from router.llm.fingerprint import fingerprint, prompt_fingerprint, schema_fingerprint
from router.llm.flight import Flight, Waiter
from router.llm.stores import Store
from router.llm.wire import Wire

MOST_WAITING = 10_000
_SHARE_BEFORE_FALLBACK = 2 / 3
_CACHE_SHARE = 1 / 4
_CANCEL_AGAIN_SECONDS = 0.25


class Dispatcher:
    """The state of one open gateway."""

    def __init__(self, wires: Sequence[Wire], store: Store | None, warnings: Warnings) -> None:
        self._llm = wires[0].llm
        self._warnings = warnings
        self._cleanup = AsyncExitStack()
        self._endpoints = [Endpoint(wire, self._cleanup, deadline=self._llm.deadline) for wire in wires]
        self._slots = asyncio.Semaphore(self._llm.max_concurrency)
        self._flights: dict[tuple[str, type], Flight] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._cache = None
        if store is not None:
            store = store.for_this_loop()
            self._cleanup.push_async_callback(store.close)
            self._cache = Cache(store, warnings)

    def accept(self, question: Question, waiter: Waiter, trace_parent: Any) -> None:
        if waiter.future.cancelled():
            _settle(waiter, Reply())
            return
        try:
            key = self._key(question)
        except Exception as error:
            _settle(waiter, self._unexpected(error))
            return
        flight = self._flights.get((key, question.schema))
        if flight is None:
            if waiter.expires is not None and len(self._flights) >= MOST_WAITING + self._llm.max_concurrency:
                _settle(waiter, self._degraded(Cause.OVERLOADED, f"{MOST_WAITING} calls are waiting already"))
                return
            flight = self._flights[key, question.schema] = Flight(question, trace_parent)
            flight.task = asyncio.create_task(self._fly(key, flight))
            self._tasks.add(flight.task)
            flight.task.add_done_callback(self._tasks.discard)
        flight.waiters[waiter] = None
        waiter.flight = flight
        if waiter.expires is not None or flight.has_slot:
            self._start_clock(waiter)

    def withdraw(self, waiter: Waiter) -> None:
        """The caller cancelled."""
        if waiter.flight is not None:
            self._leave(waiter, Reply())

    async def close(self, on_busy: Callable[[], None]) -> None:
        """Close the connections once the calls in flight have ended."""
        if self._flights:
            on_busy()
        if self._tasks:
            await asyncio.wait(self._tasks)
        with suppress(Exception):
            await self._cleanup.aclose()

    def _key(self, question: Question) -> str:
        return fingerprint(
            self._endpoints[0].wire.identity,
            question.name,
            prompt_fingerprint(question.system),
            schema_fingerprint(question.schema),
            question.user,
        )

    def _start_clock(self, waiter: Waiter) -> None:
        now = time.monotonic()
        if waiter.expires is None:
            waiter.expires = now + waiter.budget
        waiter.timer = asyncio.get_running_loop().call_later(waiter.expires - now, self._expire, waiter)

    def _expire(self, waiter: Waiter) -> None:
        flight = waiter.flight
        assert flight is not None
        if flight.answered is not None:
            reply = flight.answered
        elif flight.queued:
            reply = self._overloaded()
        else:
            reply = self._degraded(Cause.TIMEOUT, f"no answer within the deadline of {waiter.budget:.3g} s")
        if len(flight.waiters) == 1:
            flight.timed_out = True
            reply = replace(reply, usage=flight.usage())
        self._leave(waiter, reply)

    def _leave(self, waiter: Waiter, reply: Reply) -> None:
        flight = waiter.flight
        assert flight is not None and flight.task is not None
        del flight.waiters[waiter]
        if not flight.waiters:
            del self._flights[self._key(flight.question), flight.question.schema]
            _cancel_until_done(flight.task)
        _settle(waiter, reply)

    async def _fly(self, key: str, flight: Flight) -> None:
        outcome: Reply | RouterError
        try:
            outcome = await self._answer(key, flight)
        except RouterError as error:
            outcome = error
        except Exception as error:
            outcome = self._unexpected(error)
        if not flight.waiters:
            return
        del self._flights[key, flight.question.schema]
        usage = flight.usage()
        for waiter in flight.waiters:
            if isinstance(outcome, RouterError):
                _settle(waiter, type(outcome)(*outcome.args))
            elif _settle(waiter, replace(outcome, usage=usage)):
                # One caller is billed. To the others, the shared answer is as good as a cache hit.
                outcome, usage = replace(outcome, cached=outcome.answer is not None), None

    async def _answer(self, key: str, flight: Flight) -> Reply:
        if self._cache is not None:
            hit = await self._cache.get(key, flight.question.schema, seconds=flight.seconds_left() * _CACHE_SHARE)
            for endpoint in self._endpoints:
                if hit is not None and hit[0] == endpoint.wire.identity:
                    return Reply(answer=hit[1], reliability=endpoint.llm.reliability, cached=True)
        if not self._open_endpoints():
            return self._all_failed([(each, each.blocked()) for each in self._endpoints])
        flight.queued = had_to_wait = self._slots.locked()
        async with self._slots:
            flight.queued, flight.has_slot = False, True
            for waiter in flight.waiters:
                if waiter.expires is None:
                    self._start_clock(waiter)
            if had_to_wait and self._is_too_late(flight):
                return self._overloaded()
            reply, by = await self._ask_in_turn(flight)
        if self._cache is not None and reply.answer is not None:
            flight.answered = reply
            await self._cache.put(key, by, reply.answer)
        return reply

    def _open_endpoints(self, start: int = 0) -> list[Endpoint]:
        return [endpoint for endpoint in self._endpoints[start:] if not endpoint.breaker.blocks]

    def _is_too_late(self, flight: Flight) -> bool:
        """Under overload, requests that cannot finish would take every slot, and none would succeed."""
        usable = self._open_endpoints()
        budget = max((waiter.budget for waiter in flight.waiters), default=0)
        return bool(usable) and flight.seconds_left() < min(usable[0].fair_seconds, budget / 2)

    async def _ask_in_turn(self, flight: Flight) -> tuple[Reply, str]:
        failures: list[tuple[Endpoint, Failure]] = []
        for index, endpoint in enumerate(self._endpoints):
            left = flight.seconds_left()
            if left <= 0:
                return self._degraded(Cause.TIMEOUT, "the deadline passed before a request could be sent"), ""
            until = time.monotonic() + left * _SHARE_BEFORE_FALLBACK if self._open_endpoints(index + 1) else None
            try:
                answer = await endpoint.ask(flight, until=until)
            except Failure as failure:
                failures.append((endpoint, failure.with_traceback(None)))
                self._warn(endpoint.llm.model, failure.cause, failure.detail)
            else:
                return Reply(answer=answer, reliability=endpoint.llm.reliability), endpoint.wire.identity
        return self._all_failed(failures), ""

    def _all_failed(self, failures: list[tuple[Endpoint, Failure]]) -> Reply:
        causes = [failure.cause for _, failure in failures if failure.cause != Cause.BREAKER_OPEN]
        detail = "; ".join(f"{endpoint.llm.model}: {failure.detail}" for endpoint, failure in failures)
        if not causes:
            self._warn(self._llm.model, Cause.BREAKER_OPEN, failures[0][1].detail)
        return Reply(degraded=Degraded(cause=causes[-1] if causes else Cause.BREAKER_OPEN, detail=detail))

    def _overloaded(self) -> Reply:
        detail = f"no slot came free in time (max_concurrency={self._llm.max_concurrency})"
        return self._degraded(Cause.OVERLOADED, detail)

    def _unexpected(self, error: Exception) -> Reply:
        return self._degraded(Cause.UNAVAILABLE, f"the call raised {type(error).__name__}")

    def _degraded(self, cause: Cause, detail: str) -> Reply:
        self._warn(self._llm.model, cause, detail)
        return Reply(degraded=Degraded(cause=cause, detail=f"{self._llm.model}: {detail}"))

    def _warn(self, model: str, cause: Cause, detail: str) -> None:
        self._warnings.warn((model, cause), f"{model} gave no answer ({cause}): {detail}")


def _settle(waiter: Waiter, outcome: Reply | RouterError) -> bool:
    """Hand over the outcome. False if the caller has cancelled."""
    waiter.flight = None
    if waiter.timer is not None:
        waiter.timer.cancel()
    if not waiter.future.set_running_or_notify_cancel():
        return False
    if isinstance(outcome, RouterError):
        waiter.future.set_exception(outcome)
    else:
        waiter.future.set_result(outcome)
    return True


def _cancel_until_done(task: asyncio.Task[None]) -> None:
    # A cancellation that races with one of a library's own cancel scopes can be swallowed.
    if task.cancel():
        task.get_loop().call_later(_CANCEL_AGAIN_SECONDS, _cancel_until_done, task)
