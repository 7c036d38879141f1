"""Tell everything that watches a router about each decision. No watcher can break a call."""

import inspect
import logging
from collections.abc import Callable, Iterable
from typing import Any

from router.cascade.decision import Decision
from router.cascade.flow import Case, Policy
from router.cascade.proposal import Proposable, Proposal
from router.watch.audit import Auditor
from router.watch.spans import describe
from router.watch.stats import Tally
from router.watch.traffic import TrafficLog

Callback = Callable[[Any], object]

logger = logging.getLogger("router")


class Observers:
    def __init__(
        self, callbacks: Iterable[Callback], tally: Tally, traffic: TrafficLog | None, auditor: Auditor | None
    ) -> None:
        self._callbacks, self._tally, self._traffic, self._auditor = callbacks, tally, traffic, auditor
        self._running: set[Any] = set()

    def decided(self, case: Case[Any], policy: Policy, decision: Proposable) -> None:
        describe(decision)
        if self._auditor and policy.escalate == "auto":
            self._auditor.consider(case, decision)
        if self._traffic and policy.escalate != "never":
            self._traffic.decided(case, decision)
        self._announce(decision)

    def confirmed(self, proposal: Proposal[Any], decision: Proposable) -> None:
        if self._traffic:
            self._traffic.confirmed(proposal.id, decision)
        self._announce(decision)

    def _announce(self, decision: Decision) -> None:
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
