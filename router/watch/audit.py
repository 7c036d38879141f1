"""Send a sample of sure decisions to the LLM in the background, to measure live precision."""

import logging
import random
from concurrent.futures import Future
from functools import partial
from typing import TYPE_CHECKING, Any

from router.cascade.decision import Source
from router.cascade.flow import Case
from router.cascade.proposal import Proposable, label_set_of
from router.cascade.question import Reply
from router.llm.config import LLM
from router.watch.stats import Tally
from router.watch.traffic import TrafficLog

if TYPE_CHECKING:
    from router.llm.client import LLMClient

logger = logging.getLogger("router")


class Auditor:
    def __init__(self, rate: float, client: "LLMClient", llm: LLM, tally: Tally, traffic: TrafficLog | None) -> None:
        self._rate, self._client, self._deadline = rate, client, llm.deadline
        self._tally, self._traffic = tally, traffic
        # Audits must not crowd out the calls that someone waits for.
        self._slots = max(1, llm.max_concurrency // 4)
        self._in_flight: set[Future[Reply]] = set()
        # A source of its own leaves the host's seeded sequence alone, and differs in each forked worker.
        self._dice = random.SystemRandom()

    def consider(self, case: Case[Any], decision: Proposable) -> None:
        local = decision.source in (Source.RULES, Source.CLASSIFIER) and not decision.degraded
        if not (local and decision.confident) or self._dice.random() >= self._rate:
            return
        if len(self._in_flight) < self._slots and (question := case.question()):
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
