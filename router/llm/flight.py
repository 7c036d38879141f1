"""A question on its way to an answer, and the callers that wait for it."""

import asyncio
import time
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any

from router.cascade.decision import Usage
from router.cascade.question import Question, Reply
from router.llm.wire import Exchange


@dataclass(slots=True, eq=False, weakref_slot=True)
class Waiter:
    """One caller."""

    future: Future[Reply]
    budget: float
    expires: float | None
    """On the monotonic clock. `None` while a patient caller has no slot yet."""
    timer: asyncio.TimerHandle | None = None
    flight: "Flight | None" = None


@dataclass(slots=True, eq=False)
class Flight:
    """Equal questions share one flight, which lasts as long as anyone waits for it."""

    question: Question
    trace_parent: Any
    waiters: dict[Waiter, None] = field(default_factory=dict)
    """A set in order of arrival."""
    task: asyncio.Task[None] | None = None
    queued: bool = False
    has_slot: bool = False
    timed_out: bool = False
    """Its last caller left by the deadline, not by cancelling."""
    answered: Reply | None = None
    """Set while the answer is being cached, so that a slow cache cannot lose it."""
    sent: list[tuple[str, Exchange]] = field(default_factory=list)
    """Each request, with its model."""

    def seconds_left(self) -> float:
        now = time.monotonic()
        return max((each.budget if each.expires is None else each.expires - now for each in self.waiters), default=0)

    def usage(self) -> Usage | None:
        if not self.sent:
            return None
        completions = [exchange.completion for _, exchange in self.sent if exchange.completion]
        return Usage(
            model=self.sent[-1][0],
            requests=len(self.sent),
            input_tokens=sum(each.input_tokens for each in completions),
            output_tokens=sum(each.output_tokens for each in completions),
        )
