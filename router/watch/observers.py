"""Tell everything that watches a router about each decision. No watcher can break a call."""

import inspect
import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from router.cascade.decision import Decision
from router.cascade.flow import Case, Policy
from router.watch.audit import Auditor
from router.watch.spans import describe
from router.watch.stats import Tally

Callback = Callable[[Any], object]

logger = logging.getLogger("router")


@dataclass
class Observers:
    tally: Tally
    callbacks: Sequence[Callback]
    auditor: Auditor | None = None
    _running: set[Any] = field(default_factory=set)

    def __call__(self, case: Case[Any], policy: Policy, decision: Decision) -> None:
        self.tally.count(decision)
        describe(decision)
        if self.auditor and policy.escalate == "auto":
            self.auditor.consider(case, decision)
        for callback in self.callbacks:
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
