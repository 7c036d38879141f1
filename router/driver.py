"""Drive a call's flow: hand its questions to the LLM tier and send the replies back."""

from collections.abc import Iterator
from concurrent.futures import Future
from time import monotonic
from typing import TYPE_CHECKING, Generic, cast

from router.calls import Call
from router.cascade.flow import T
from router.cascade.question import Question, Reply

if TYPE_CHECKING:
    from router.llm.gateway import Gateway


class Run(Generic[T]):
    """A call under way. Building it runs the local tiers; only the waiting differs between sync and async."""

    result: T

    def __init__(self, call: Call[T], gateway: "Gateway | None", *, patient: bool = False) -> None:
        self._call, self._gateway, self._patient = call, gateway, patient
        self._expires = monotonic() + call.deadline
        self.question: Question | None = None
        self._advance(None)

    def _advance(self, reply: Reply | None) -> None:
        try:
            self.question = self._call.flow.send(cast("Reply", reply))
        except StopIteration as finished:
            self.question, self.result = None, finished.value

    def _requests(self) -> Iterator[Future[Reply]]:
        while self.question and self._gateway:
            left = self._call.deadline if self._patient else self._expires - monotonic()
            pending = self._gateway.submit(self.question, deadline=left, patient=self._patient)
            try:
                yield pending
            finally:
                # If the waiter was interrupted, this frees its slot.
                pending.cancel()
            self._advance(pending.result())

    def finish_sync(self) -> T:
        for pending in self._requests() if self.question else ():
            pending.result()
        return self.result

    async def finish(self) -> T:
        for pending in self._requests() if self.question else ():
            # Imported here so that a keyless, sync program never loads asyncio.
            import asyncio

            await asyncio.wrap_future(pending)
        return self.result
