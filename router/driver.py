"""Drive a call's flow: hand its questions to the LLM tier and send the replies back."""

from collections.abc import Iterator
from concurrent.futures import Future
from time import perf_counter
from typing import TYPE_CHECKING, Generic, cast

from router.cascade.flow import Flow, T
from router.cascade.question import Question, Reply
from router.watch.spans import call_span

if TYPE_CHECKING:
    from router.llm.client import LLMClient


class Call(Generic[T]):
    """A flow, and the seconds that all its questions may take together. Sync and async differ only in the waiting."""

    result: T

    def __init__(self, name: str, flow: Flow[T], client: "LLMClient | None", deadline: float, started: float) -> None:
        self._name, self._flow, self._client, self._deadline, self._started = name, flow, client, deadline, started
        self._question: Question | None = None

    async def run(self) -> T:
        with call_span(self._name):
            return await self.finish() if self.start() else self.result

    def run_sync(self) -> T:
        with call_span(self._name):
            for pending in self._requests(wait_for_slot=False) if self.start() else ():
                pending.result()
            return self.result

    def start(self) -> bool:
        """Run the local tiers. True if the LLM is needed; otherwise `result` is set."""
        self._advance(None)
        return self._question is not None

    async def finish(self, *, wait_for_slot: bool = False) -> T:
        """Get the LLM's answers. With `wait_for_slot`, each question's deadline starts when it has a slot."""
        # Imported here so that a keyless, sync program never loads asyncio.
        import asyncio

        for pending in self._requests(wait_for_slot):
            await asyncio.wrap_future(pending)
        return self.result

    def _advance(self, reply: Reply | None) -> None:
        try:
            self._question = self._flow.send(cast("Reply", reply))
        except StopIteration as finished:
            self._question, self.result = None, finished.value

    def _requests(self, wait_for_slot: bool) -> Iterator[Future[Reply]]:
        while self._question and self._client:
            left = self._deadline if wait_for_slot else self._deadline - (perf_counter() - self._started)
            pending = self._client.submit(self._question, deadline=left, wait_for_slot=wait_for_slot)
            submitted = perf_counter()
            try:
                yield pending
            finally:
                # If the waiter was interrupted, this frees its slot.
                pending.cancel()
            if self._question.sure:
                self._started += perf_counter() - submitted  # Recording must not take time from the next question.
            self._advance(pending.result())
