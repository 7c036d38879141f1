"""Drive a call's flow: hand its questions to the LLM tier, run its slow steps, and send the results back."""

from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from time import perf_counter
from typing import TYPE_CHECKING, Generic

from router.cascade.flow import Flow, Step, T
from router.cascade.question import Question, Reply
from router.threads import in_thread
from router.watch.spans import call_span

if TYPE_CHECKING:
    from router.llm.client import LLMClient


class Call(Generic[T]):
    """A flow, and the seconds that all its questions may take together. Sync and async differ only in the waiting."""

    result: T

    def __init__(
        self, name: str, flow: Flow[T], client: "LLMClient | None", deadline: float, started: float, large: bool
    ) -> None:
        """A `large` call's steps are long, and have threads of their own so that they hold up no short ones."""
        self._large = large
        self._name, self._flow, self._client, self._deadline, self._started = name, flow, client, deadline, started
        self._waits_for: Question | Step | None = None

    async def run(self) -> T:
        with call_span(self._name):
            return await self.finish() if self.start() else self.result

    def run_sync(self) -> T:
        with call_span(self._name):
            self._advance(None)
            while question := self._run_steps():
                with self._request(question, wait_for_slot=False) as pending:
                    pending.result()
            return self.result

    def start(self) -> bool:
        """Run the flow until it has to wait. True if it does; otherwise `result` is set."""
        self._advance(None)
        return self._waits_for is not None

    def needs_llm(self) -> bool:
        """Run all the local tiers in this thread. If they suffice, `result` is set."""
        self._advance(None)
        return self._run_steps() is not None

    async def needs_llm_async(self) -> bool:
        """`needs_llm`, with the steps in threads."""
        self._advance(None)
        return await self._await_steps() is not None

    async def finish(self, *, wait_for_slot: bool = False) -> T:
        """Go on from `start`. With `wait_for_slot`, each question's deadline starts when it has a slot."""
        # Imported here so that a keyless, sync program never loads asyncio.
        import asyncio

        while question := await self._await_steps():
            with self._request(question, wait_for_slot) as pending:
                await asyncio.wrap_future(pending)
        return self.result

    def _advance(self, sent: object) -> None:
        try:
            self._waits_for = self._flow.send(sent)
        except StopIteration as finished:
            self._waits_for, self.result = None, finished.value

    def _run_steps(self) -> Question | None:
        while callable(self._waits_for):
            self._advance(self._waits_for())
        return self._waits_for

    async def _await_steps(self) -> Question | None:
        import asyncio

        while callable(step := self._waits_for):
            self._advance(await (in_thread(step) if self._large else asyncio.to_thread(step)))
        return step

    @contextmanager
    def _request(self, question: Question, wait_for_slot: bool) -> Iterator[Future[Reply]]:
        """Send a question, and give the flow its reply once the block has waited for it."""
        assert self._client, "only a router with an LLM has questions"
        left = self._deadline if wait_for_slot else self._deadline - (perf_counter() - self._started)
        pending = self._client.submit(question, deadline=left, wait_for_slot=wait_for_slot)
        submitted = perf_counter()
        try:
            yield pending
        finally:
            # If the waiter was interrupted, this frees its slot.
            pending.cancel()
        if question.sure:
            self._started += perf_counter() - submitted  # Recording must not take time from the next question.
        self._advance(pending.result())
