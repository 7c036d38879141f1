"""The door to the LLM tier, for any thread, event loop or forked child."""

import time
from concurrent.futures import Future
from functools import partial
from typing import TYPE_CHECKING

from router.cascade.decision import Cause, Degraded
from router.cascade.question import Question, Reply
from router.llm import background
from router.llm.cache_url import check_cache_url
from router.llm.config import LLM, ScriptedLLM
from router.llm.failure import Warnings

if TYPE_CHECKING:
    from router.llm.session import Session


class LLMClient:
    """Asks one LLM and its fallbacks. Building it loads the SDK, and the first call opens it."""

    def __init__(self, llm: LLM, cache: str | None) -> None:
        check_cache_url(cache)
        self._llm = llm
        self._session: Session | None = None
        if not isinstance(llm, ScriptedLLM):
            self._prepare(llm, cache)

    def _prepare(self, llm: LLM, cache: str | None) -> None:
        # Imported here so that a fake loads no SDK.
        from router.llm.session import Session
        from router.llm.stores import open_store
        from router.llm.wire import Wire

        # Fixtures hold one model's own answers, so they bypass the fallbacks and the cache.
        live = llm.fixtures is None
        fallbacks = [each for each in llm.fallbacks if live and isinstance(each, LLM)]
        wires = [Wire(each) for each in (llm, *fallbacks)]
        store = open_store(cache) if live and cache is not None else None
        self._open = partial(Session, wires=wires, store=store, warnings=Warnings())

    def submit(self, question: Question, *, deadline: float, wait_for_slot: bool = False) -> Future[Reply]:
        """Start a call. The future resolves within `deadline` seconds, and raises only about a fixture.

        A `wait_for_slot` call waits for a slot however long it takes, and its deadline starts then.
        """
        future: Future[Reply] = Future()
        if deadline <= 0:
            detail = f"{self._llm.model}: the deadline passed before a request could be sent"
            future.set_result(Reply(degraded=Degraded(cause=Cause.TIMEOUT, detail=detail)))
        elif isinstance(self._llm, ScriptedLLM):
            future.set_result(self._llm.reply(question))
        else:
            expires = None if wait_for_slot else time.monotonic() + deadline
            with background.lock:
                if self._session is None or self._session.is_inherited:
                    self._session = self._open(self)
                self._session.submit(question, future, deadline, expires)
        return future

    def close(self) -> None:
        """Free the connections: now if idle, else in the background when the calls in flight have ended."""
        with background.lock:
            session, self._session = self._session, None
        if session is not None and not session.is_inherited:
            session.close()
