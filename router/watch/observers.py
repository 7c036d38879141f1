"""Tell everything that watches a router about each decision. No watcher can break a call."""

import inspect
import logging
import random
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from functools import partial
from typing import TYPE_CHECKING, Any

from router.cascade.decision import Decision, Source
from router.cascade.flow import Case, Policy
from router.cascade.proposal import Proposable, Proposal, label_set_of
from router.cascade.question import Reply
from router.llm.config import LLM
from router.watch.spans import describe
from router.watch.stats import Tally
from router.watch.traffic import TrafficLog

if TYPE_CHECKING:
    from router.llm.client import LLMClient

Callback = Callable[[Any], object]

logger = logging.getLogger("router")


class Auditor:
    """Sends a sample of sure decisions to the LLM in the background, to measure live precision."""

    def __init__(self, rate: float, client: "LLMClient", llm: LLM, tally: Tally, traffic: TrafficLog | None) -> None:
        self._rate, self._client, self._deadline = rate, client, llm.deadline
        self._tally, self._traffic = tally, traffic
        # Audits must not crowd out the calls that someone waits for.
        self._slots = max(1, llm.max_concurrency // 4)
        self._in_flight: set[Future[Reply]] = set()
        # A source of its own leaves the host's seeded sequence alone, and differs in each forked worker.
        self._dice = random.SystemRandom()

    def consider(self, case: Case[Any], policy: Policy, decision: Proposable) -> None:
        local = decision.source in (Source.RULES, Source.CLASSIFIER) and not decision.degraded
        if not (local and decision.confident) or self._dice.random() >= self._rate:
            return
        if len(self._in_flight) < self._slots and (question := policy.question(case)):
            pending = self._client.submit(question, deadline=self._deadline)
            self._in_flight.add(pending)
            pending.add_done_callback(partial(self._compare, case, decision))

    def _compare(self, case: Case[Any], decision: Proposable, pending: Future[Reply]) -> None:
        self._in_flight.discard(pending)
        if error := pending.exception():
            logger.error("An audit could not run: %s", type(error).__name__)
            return
        reply, agreed = pending.result(), None
        if reply.answer is not None:
            main_answer = label_set_of(decision).main_answer
            audited = case.accept(decision, reply.answer, reply.reliability)
            agreed = main_answer(audited) == main_answer(decision)
            if self._traffic:
                self._traffic.decided(case, audited, self._rate)
        self._tally.count_audit(reply.usage, agreed)


class Observers:
    """The callbacks, the counts, the span, the traffic log and the auditor of one router."""

    def __init__(
        self, callbacks: Iterable[Callback], tally: Tally, traffic: TrafficLog | None, auditor: Auditor | None
    ) -> None:
        self._callbacks, self._tally, self._traffic, self._auditor = callbacks, tally, traffic, auditor
        self._running: set[Any] = set()

    def decided(self, case: Case[Any], policy: Policy, decision: Proposable) -> None:
        """All but `announce`. This part reads the message, and any thread may do it."""
        describe(decision)
        if self._auditor and policy.escalate == "auto" and policy.matters(decision):
            self._auditor.consider(case, policy, decision)
        if self._traffic and policy.escalate != "never":
            self._traffic.decided(case, decision)

    def confirmed(self, proposal: Proposal[Any], decision: Proposable) -> None:
        if self._traffic:
            self._traffic.confirmed(proposal.id, decision)
        self.announce(decision)

    def announce(self, decision: Decision) -> None:
        self._tally.count(decision)
        for callback in self._callbacks:
            try:
                if inspect.iscoroutine(result := callback(decision)):
                    self._run(result)
            except Exception:
                logger.exception("An on_decision callback failed")

    def _run(self, coroutine: Any) -> None:
        """An async callback joins the caller's loop, or gets one of its own in a sync program."""
        import asyncio

        async def guarded() -> None:
            try:
                await coroutine
            except Exception:
                logger.exception("An on_decision callback failed")

        try:
            loop = asyncio.get_running_loop()
        except RuntimeError:
            asyncio.run(guarded())
        else:
            task = loop.create_task(guarded())
            self._running.add(task)
            task.add_done_callback(self._running.discard)
