"""The wrappers that keep calls alive and bounded: breaker, hold, retries, fallbacks and slots.

They run on the background loop alone, so they need no lock.
"""

import asyncio
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from tenacity import AsyncRetrying, RetryCallState, retry_if_exception, wait_random_exponential

from router.cascade.decision import Cause, Degraded
from router.cascade.question import Reply
from router.llm.config import LLM
from router.llm.loop import idle_seconds
from router.llm.request import Ask, Failure, PendingRequest, Warnings

FAULTS_TO_OPEN = 5
COOLDOWN_SECONDS = 5.0
LONGEST_HOLD_SECONDS = 60.0

_JITTER = wait_random_exponential(multiplier=0.2, max=2.0)
_LEAST_FAIR_SECONDS = 0.25
_SHARE_BEFORE_FALLBACK = 2 / 3
_BLOCKED = "it is not being asked, after several failures in a row"


class Breaker:
    """Opens after some faults in a row. After a cooldown, one probe may go through and close it."""

    def __init__(self, *, enabled: bool = True) -> None:
        self._enabled = enabled
        self._faults = 0
        self._retry_at = 0.0
        self._probing = False
        self._usual_seconds = 0.0
        self._held_until = 0.0

    @property
    def blocks(self) -> bool:
        return self._faults >= FAULTS_TO_OPEN and (self._probing or time.monotonic() < self._retry_at)

    @property
    def held_seconds(self) -> float:
        """How much longer the server has asked to be left alone."""
        return max(0.0, self._held_until - time.monotonic())

    def hold(self, seconds: float) -> None:
        self._held_until = max(self._held_until, time.monotonic() + min(seconds, LONGEST_HOLD_SECONDS))

    @property
    def fair_seconds(self) -> float:
        """The time in which the server, when well, can be expected to answer."""
        return max(_LEAST_FAIR_SECONDS, 2 * self._usual_seconds)

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """Wraps a request that `blocks` let through. A cancelled probe makes way for another."""
        is_probe = self._faults >= FAULTS_TO_OPEN
        self._probing |= is_probe
        try:
            yield
        finally:
            if is_probe:
                self._probing = False

    def succeeded(self, seconds: float | None = None) -> None:
        self._faults, self._retry_at = 0, 0.0
        if seconds is not None:
            self._usual_seconds = 0.8 * (self._usual_seconds or seconds) + 0.2 * seconds

    def failed(self, *, certain: bool = True) -> None:
        """A fault that may be our own starts no cooldown, so a probe can follow at once."""
        self._faults += self._enabled
        if certain:
            self._retry_at = time.monotonic() + COOLDOWN_SECONDS


class Candidate(NamedTuple):
    """One of the models that a call may try."""

    model: str
    breaker: Breaker
    ask: Ask


def with_breaker(ask: Ask, breaker: Breaker, deadline: float) -> Ask:
    """Stop a request at its cutoff, and tell the breaker how it went."""

    async def ask_and_count(request: PendingRequest) -> Reply:
        started, idle_before = time.monotonic(), idle_seconds()
        try:
            with breaker.attempt():
                async with asyncio.timeout(None if request.cutoff is None else request.cutoff - started):
                    reply = await ask(request)
        except Failure as failure:
            if failure.outage:
                breaker.failed()
            else:
                breaker.succeeded()
            raise
        except (TimeoutError, asyncio.CancelledError) as error:
            if isinstance(error, asyncio.CancelledError) and not request.timed_out:
                raise
            waited = time.monotonic() - started
            # One caller's short deadline is no fault of the provider, and must not shut out the others.
            if waited >= min(breaker.fair_seconds, deadline / 4):
                # A host too busy to run this loop looks like a hung provider. One probe tells them apart.
                breaker.failed(certain=idle_seconds() - idle_before >= waited / 2)
            raise Failure(Cause.TIMEOUT, f"no answer after {waited:.2f} s") from None
        breaker.succeeded(time.monotonic() - started)
        return reply

    return ask_and_count


def with_hold(ask: Ask, breaker: Breaker) -> Ask:
    """Obey one request's `Retry-After` for all. A call waits for its end if there would still be time to answer."""
    cause = Cause.RATE_LIMITED

    async def ask_when_allowed(request: PendingRequest) -> Reply:
        nonlocal cause
        while held := breaker.held_seconds:
            if held + breaker.fair_seconds >= request.seconds_for_model():
                raise Failure(cause, f"it asked for a pause, and is not being asked for another {held:.3g} s")
            await asyncio.sleep(held)
            if breaker.blocks:
                raise Failure(Cause.BREAKER_OPEN, _BLOCKED)
        try:
            return await ask(request)
        except Failure as failure:
            if failure.retry_after:
                cause = failure.cause
                breaker.hold(failure.retry_after)
            raise

    return ask_when_allowed


def with_retries(ask: Ask, llm: LLM, breaker: Breaker) -> Ask:
    """Ask again while the failure may pass, attempts and time are left, and the breaker is closed."""

    def may_pass(error: BaseException) -> bool:
        # A fixture holds one exchange, so recording takes the model's first reply as replay will.
        return isinstance(error, Failure) and error.retry and (error.outage or llm.fixtures is None)

    def pause(state: RetryCallState) -> float:
        failure = state.outcome and state.outcome.exception()
        return failure.retry_after + _JITTER(state) if isinstance(failure, Failure) and failure.outage else 0

    async def ask_and_retry(request: PendingRequest) -> Reply:
        def spent(state: RetryCallState) -> bool:
            left = request.seconds_for_model()
            return state.attempt_number >= llm.attempts or state.upcoming_sleep >= left or breaker.blocks

        failure = None
        async for attempt in AsyncRetrying(retry=retry_if_exception(may_pass), wait=pause, stop=spent, reraise=True):
            if failure is not None and breaker.blocks:
                raise failure  # Other calls opened it during the pause.
            with attempt:
                try:
                    return await ask(request)
                except Failure as error:
                    failure = error
                    raise
        raise AssertionError("tenacity returns or raises")

    return ask_and_retry


def with_fallbacks(candidates: Sequence[Candidate], warnings: Warnings) -> Ask:
    """Ask each model in turn until one answers."""

    async def ask_in_turn(request: PendingRequest) -> Reply:
        failures = []
        for index, (model, breaker, ask) in enumerate(candidates):
            if (left := request.seconds_left()) <= 0:
                detail = "the deadline passed before a request could be sent"
                return Reply(degraded=warnings.no_answer(candidates[0].model, Cause.TIMEOUT, detail))
            if breaker.blocks:
                failures.append(warnings.no_answer(model, Cause.BREAKER_OPEN, _BLOCKED))
                continue
            later = (each.breaker for each in candidates[index + 1 :])
            has_fallback = any(not each.blocks and each.held_seconds < left for each in later)
            request.cutoff = time.monotonic() + left * _SHARE_BEFORE_FALLBACK if has_fallback else None
            try:
                return await ask(request)
            except Failure as failure:
                failures.append(warnings.no_answer(model, failure.cause, failure.detail))
        return _all_failed(failures)

    return ask_in_turn


def with_slots(ask: Ask, llm: LLM, candidates: Sequence[Candidate], warnings: Warnings) -> Ask:
    """Let `max_concurrency` requests through at a time, and queue none that cannot succeed."""
    slots = asyncio.Semaphore(llm.max_concurrency)

    def first_usable() -> Breaker | None:
        return next((each.breaker for each in candidates if not each.breaker.blocks), None)

    async def ask_in_a_slot(request: PendingRequest) -> Reply:
        if first_usable() is None:
            return _all_failed([warnings.no_answer(each.model, Cause.BREAKER_OPEN, _BLOCKED) for each in candidates])
        request.queued = had_to_wait = slots.locked()
        async with slots:
            request.queued, request.has_slot = False, True
            request.on_slot(request)
            if had_to_wait and (breaker := first_usable()):
                # Under overload, requests that cannot finish would take every slot, and none would succeed.
                longest = max((caller.seconds for caller in request.callers), default=0)
                if request.seconds_left() < min(breaker.fair_seconds, longest / 2):
                    return no_slot(llm, warnings)
            return await ask(request)

    return ask_in_a_slot


def no_slot(llm: LLM, warnings: Warnings) -> Reply:
    detail = f"no slot came free in time (max_concurrency={llm.max_concurrency})"
    return Reply(degraded=warnings.no_answer(llm.model, Cause.OVERLOADED, detail))


def _all_failed(failures: Sequence[Degraded]) -> Reply:
    """The cause is that of the last model that was really asked."""
    asked = [each for each in failures if each.cause != Cause.BREAKER_OPEN] or failures
    return Reply(degraded=Degraded(cause=asked[-1].cause, detail="; ".join(each.detail for each in failures)))
