"""What the wrappers of `ask` pass each other: the pending request going in, and a reply or a failure coming out."""

import logging
import time
from collections.abc import Awaitable, Callable, Hashable
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from router.cascade.decision import Cause, Degraded, Usage
from router.cascade.question import Question, Reply
from router.llm.providers import ResponseFacts

if TYPE_CHECKING:
    from asyncio import Task, TimerHandle

logger = logging.getLogger("router.llm")

QUIET_SECONDS = 60.0


@dataclass(slots=True)
class Attempt:
    """One HTTP request, and what is known of its response so far."""

    model: str
    identity: str
    """A hash of the model, its server and its parameters."""
    body: bytes = b""
    """The response as it came. It is kept only for fixtures."""
    stop_reason: str | None = None
    """None unless the response was a completion, or an error in place of one."""
    response: ResponseFacts = field(default_factory=ResponseFacts)


@dataclass(slots=True, eq=False, weakref_slot=True)
class Caller:
    """One wait for a reply."""

    future: Future[Reply]
    seconds: float
    expires: float | None
    """On the monotonic clock. None while the caller waits for a slot with no deadline running."""
    timer: "TimerHandle | None" = None
    request: "PendingRequest | None" = None


@dataclass(slots=True, eq=False)
class PendingRequest:
    """A question on its way to an answer. Equal questions share one, which lasts while any caller waits."""

    question: Question
    key: str
    """A hash of all that is sent, and of where to."""
    trace_parent: Any
    on_slot: Callable[["PendingRequest"], None]
    callers: dict[Caller, None] = field(default_factory=dict)
    """A set in order of arrival."""
    attempts: list[Attempt] = field(default_factory=list)
    task: "Task[None] | None" = None
    queued: bool = False
    has_slot: bool = False
    cutoff: float | None = None
    """When the model now being asked must stop, to leave time for a fallback."""
    timed_out: bool = False
    """Its last caller left by the deadline, not by cancelling."""
    answered: Reply | None = None
    """Set while the answer is being cached, so that a slow cache cannot lose it."""

    def seconds_left(self) -> float:
        now = time.monotonic()
        return max((each.seconds if each.expires is None else each.expires - now for each in self.callers), default=0)

    def seconds_for_model(self) -> float:
        return self.seconds_left() if self.cutoff is None else self.cutoff - time.monotonic()

    def usage(self) -> Usage | None:
        if not self.attempts:
            return None
        return Usage(
            model=self.attempts[-1].model,
            requests=len(self.attempts),
            input_tokens=sum(each.response.input_tokens for each in self.attempts),
            output_tokens=sum(each.response.output_tokens for each in self.attempts),
        )


Ask = Callable[[PendingRequest], Awaitable[Reply]]
"""The `ask` of one model raises a `Failure`. From the fallbacks outward, that has become a degraded reply."""


@dataclass(eq=False)
class Failure(Exception):
    """A request that brought no answer."""

    cause: Cause
    detail: str
    """Our own wording: a provider's may quote text or keys."""
    retry: bool = False
    outage: bool = False
    """The provider is at fault, so the breaker counts it."""
    retry_after: float = 0


class Warnings:
    """Logs each kind of trouble at most once a minute, with the number of times it was held back."""

    def __init__(self) -> None:
        self._seen: dict[Hashable, tuple[float, int]] = {}

    def warn(self, kind: Hashable, message: str) -> None:
        now = time.monotonic()
        quiet_until, held = self._seen.get(kind, (now, 0))
        if now < quiet_until:
            self._seen[kind] = (quiet_until, held + 1)
            return
        self._seen[kind] = (now + QUIET_SECONDS, 0)
        logger.warning("%s%s", message, f" ({held} more since the last warning)" if held else "")

    def no_answer(self, model: str, cause: Cause, detail: str) -> Degraded:
        """Warn that a model gave no answer, and return the reason as a decision carries it."""
        self.warn((model, cause), f"{model} gave no answer ({cause}): {detail}")
        return Degraded(cause=cause, detail=f"{model}: {detail}")
