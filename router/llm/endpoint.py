"""Asking one model: its connections, its breaker and the one retry budget."""

import asyncio
import time
from contextlib import AsyncExitStack

from pydantic import BaseModel
from tenacity import AsyncRetrying, RetryCallState, retry_if_exception, wait_random_exponential

from router.cascade.decision import Cause
from router.llm.background import idle_seconds
from router.llm.breaker import Breaker
from router.llm.failure import Failure
from router.llm.flight import Flight
from router.llm.tracing import client_span
from router.llm.wire import Create, Exchange, Wire

_JITTER = wait_random_exponential(multiplier=0.2, max=2.0)
_LEAST_FAIR_SECONDS = 0.25


class Endpoint:
    """A model, as used from the background loop."""

    def __init__(self, wire: Wire, cleanup: AsyncExitStack, *, deadline: float) -> None:
        self.wire = wire
        self.llm = wire.llm
        self.breaker = Breaker()
        self._cleanup = cleanup
        self._deadline = deadline
        self._create: Create | None = None
        self._usual_seconds = 0.0

    @property
    def fair_seconds(self) -> float:
        """The time in which this model, when well, can be expected to answer."""
        return max(_LEAST_FAIR_SECONDS, 2 * self._usual_seconds)

    async def ask(self, flight: Flight, *, until: float | None) -> BaseModel:
        """The model's answer, or a `Failure`. `until` cuts it off early, to leave time for a fallback."""
        if self.breaker.blocks:
            raise self.blocked()
        exchanges: list[Exchange] = []

        def out_of_budget(state: RetryCallState) -> bool:
            left = flight.seconds_left() if until is None else until - time.monotonic()
            return len(exchanges) >= self.llm.attempts or state.upcoming_sleep >= left or self.breaker.blocks

        retrying = AsyncRetrying(
            retry=retry_if_exception(self._is_worth_retrying), wait=_pause, stop=out_of_budget, reraise=True
        )
        with client_span(flight.trace_parent, self.wire, exchanges):
            failure = None
            async for attempt in retrying:
                if failure is not None and self.breaker.blocks:
                    raise failure  # Other calls opened it during the pause.
                with attempt, self.breaker.attempt():
                    exchanges.append(Exchange(flight.question))
                    try:
                        return await self._request(flight, exchanges[-1], until)
                    except Failure as error:
                        failure = error
                        raise
        raise AssertionError("tenacity returns or raises")

    def blocked(self) -> Failure:
        return Failure(Cause.BREAKER_OPEN, "it is not being asked, after several failures in a row")

    async def _request(self, flight: Flight, exchange: Exchange, until: float | None) -> BaseModel:
        started, idle_before = time.monotonic(), idle_seconds()
        flight.sent.append((self.llm.model, exchange))
        try:
            async with asyncio.timeout(None if until is None else until - started):
                answer = await self.wire.send(exchange, self._live)
        except Failure as failure:
            if failure.outage:
                self._count_fault()
            else:
                self.breaker.succeeded()
            raise
        except (TimeoutError, asyncio.CancelledError) as error:
            if isinstance(error, asyncio.CancelledError) and not flight.timed_out:
                raise
            waited = time.monotonic() - started
            # One caller's short deadline is no fault of the provider, and must not shut out the others.
            if waited >= min(self.fair_seconds, self._deadline / 4):
                # A host too busy to run this loop looks like a hung provider. One probe tells them apart.
                self._count_fault(certain=idle_seconds() - idle_before >= waited / 2)
            raise Failure(Cause.TIMEOUT, f"no answer after {waited:.2f} s") from None
        self.breaker.succeeded()
        took = time.monotonic() - started
        self._usual_seconds = 0.8 * (self._usual_seconds or took) + 0.2 * took
        return answer

    def _count_fault(self, *, certain: bool = True) -> None:
        # An open breaker would hide a missing fixture, and skip the rest of a recording.
        if self.llm.fixtures is None:
            self.breaker.failed(certain=certain)

    def _is_worth_retrying(self, error: BaseException) -> bool:
        if not isinstance(error, Failure):
            return False
        # A fixture holds one exchange, so recording takes the model's first reply as replay will.
        return error.retry and (error.outage or self.llm.fixtures is None)

    def _live(self) -> Create:
        if self._create is None:
            self._create = self.wire.connect(self._cleanup)
        return self._create


def _pause(state: RetryCallState) -> float:
    failure = state.outcome and state.outcome.exception()
    return failure.retry_after + _JITTER(state) if isinstance(failure, Failure) and failure.outage else 0
