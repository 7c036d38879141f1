"""The way in to the LLM tier, for any thread, event loop or forked child."""

import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import AsyncExitStack
from typing import TYPE_CHECKING

from router.cascade.decision import Cause, Degraded
from router.cascade.question import Question, Reply
from router.llm import loop
from router.llm.config import LLM, ScriptedLLM, check_cache_url
from router.llm.fixtures import FixtureFolder, with_fixtures
from router.llm.request import Ask, Caller, Warnings
from router.llm.tracing import traced

if TYPE_CHECKING:
    from router.llm.sharing import Session


class LLMClient:
    """Asks one LLM and its fallbacks. Building it loads the SDK, and the first call opens it."""

    def __init__(self, llm: LLM, cache: str | None) -> None:
        check_cache_url(cache)
        self._llm = llm
        self._fixtures = None if llm.fixtures is None else FixtureFolder(llm)
        self._session: Session | None = None
        if not isinstance(llm, ScriptedLLM):
            self._open = _session_opener(llm, cache, self._fixtures)

    def submit(self, question: Question, *, deadline: float, wait_for_slot: bool = False) -> Future[Reply]:
        """Start a call. The future resolves within `deadline` seconds, and raises only about a fixture.

        A `wait_for_slot` call waits for a slot however long it takes, and its deadline starts then.
        """
        future: Future[Reply] = Future()
        if question.sure:
            # The call's own deadline was set for a decision that needs no LLM.
            deadline = self._llm.deadline
        if question.sure and not (self._fixtures and self._fixtures.needs_recording(question)):
            future.set_result(Reply())
        elif deadline <= 0:
            detail = f"{self._llm.model}: the deadline passed before a request could be sent"
            future.set_result(Reply(degraded=Degraded(cause=Cause.TIMEOUT, detail=detail)))
        elif isinstance(self._llm, ScriptedLLM):
            future.set_result(self._llm.reply(question))
        else:
            caller = Caller(future, deadline, None if wait_for_slot else time.monotonic() + deadline)
            with loop.lock:
                if self._session is None or self._session.is_inherited:
                    self._session = self._open(self)
                self._session.submit(question, caller)
        return future

    def close(self) -> None:
        """Free the connections: now if idle, else in the background when the calls in flight have ended."""
        with loop.lock:
            session, self._session = self._session, None
        if session is not None and not session.is_inherited:
            session.close()


def _session_opener(llm: LLM, cache: str | None, fixtures: FixtureFolder | None) -> Callable[[LLMClient], "Session"]:
    """Load the SDKs and check the keys now, and return a function that stacks the wrappers for a new session."""
    # Imported here so that a fake loads no SDK.
    from router.llm.cache import cached, store_opener
    from router.llm.model import ModelClient
    from router.llm.resilience import (
        Breaker,
        Candidate,
        with_breaker,
        with_fallbacks,
        with_hold,
        with_retries,
        with_slots,
    )
    from router.llm.sharing import Session

    # Fixtures hold one model's own answers, so they bypass the fallbacks and the cache.
    fallbacks = [each for each in llm.fallbacks if isinstance(each, LLM) and not fixtures]
    models = [ModelClient(each) for each in (llm, *fallbacks)]
    open_store = None if fixtures or cache is None else store_opener(cache)
    warnings = Warnings()

    def candidate(model: ModelClient, cleanup: AsyncExitStack) -> Candidate:
        # An open breaker or a hold would hide a missing fixture, and skip the rest of a recording.
        breaker = Breaker(enabled=not fixtures)
        ask = model.open(cleanup)
        if fixtures:
            ask = with_fixtures(ask, model, fixtures)
        ask = with_breaker(ask, breaker, llm.deadline)
        if not fixtures:
            ask = with_hold(ask, breaker)
        ask = with_retries(ask, model.llm, breaker)
        return Candidate(model.llm.model, breaker, traced(ask, model))

    def build(cleanup: AsyncExitStack) -> Ask:
        candidates = [candidate(model, cleanup) for model in models]
        ask = with_fallbacks(candidates, warnings)
        ask = with_slots(ask, llm, candidates, warnings)
        if open_store:
            store = open_store()
            cleanup.push_async_callback(store.close)
            ask = cached(ask, store, {model.identity: model.llm.reliability for model in reversed(models)}, warnings)
        return ask

    return lambda owner: Session(owner, llm, models[0].identity, build, warnings)
