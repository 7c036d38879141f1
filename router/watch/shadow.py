"""Run the router beside a host's old detector, without letting it matter yet."""

import functools
import inspect
import logging
import os
import threading
from collections import Counter, deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import Any, Generic, ParamSpec, TypeVar

from router.watch.locks import ForkSafeLock

P = ParamSpec("P")
R = TypeVar("R")

_WORKERS = 4
_BACKLOG = 1000
_RECENT = 100

logger = logging.getLogger("router")


@dataclass(frozen=True)
class Disagreement:
    text: Any
    old: Any
    new: Any
    decision: Any


@dataclass(frozen=True)
class ShadowReport:
    compared: int
    disagreed: int
    skipped: int
    """Messages that were not compared, because the backlog was full or the comparison failed."""
    pairs: dict[tuple[str, str], int]
    """How often each old answer met each different new one."""
    recent: tuple[Disagreement, ...]


class Shadow(Generic[P, R]):
    """Call it as you would the old detector, sync or async: it returns that detector's answer."""

    def __init__(
        self,
        detector: Callable[P, R],
        decide: Callable[..., Any],
        answer: Callable[[Any], object],
        on_disagreement: Callable[[Disagreement], object] | None,
    ) -> None:
        functools.update_wrapper(self, detector, updated=())
        self._detector, self._decide, self._answer, self._notify = detector, decide, answer, on_disagreement
        self._lock = ForkSafeLock()
        self._counts: Counter[str] = Counter()
        self._pairs: Counter[tuple[str, str]] = Counter()
        self._recent: deque[Disagreement] = deque(maxlen=_RECENT)
        self._open()

    def _open(self) -> None:
        self._process = os.getpid()
        self._workers = ThreadPoolExecutor(_WORKERS, "router-shadow")
        self._pending: set[Future[None]] = set()

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        old = self._detector(*args, **kwargs)
        if inspect.isawaitable(old):
            return self._awaited(old, args, kwargs)  # type: ignore[return-value]
        self._submit(old, args, kwargs)
        return old

    async def _awaited(self, pending: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        old = await pending
        self._submit(old, args, kwargs)
        return old

    def _submit(self, old: object, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
        # The host goes on appending to its history while the comparison waits.
        arguments = {name: list(value) if isinstance(value, list) else value for name, value in kwargs.items()}
        text = args[0] if args else arguments.get("text")
        with self._lock.current:
            if self._process != os.getpid():
                self._open()
            if len(self._pending) >= _BACKLOG or not threading.main_thread().is_alive():
                self._counts["skipped"] += 1
                return
            task = self._workers.submit(self._compare, old, text, arguments)
            self._pending.add(task)
        task.add_done_callback(self._pending.discard)

    def _compare(self, old: object, text: object, arguments: dict[str, Any]) -> None:
        # A backlog must not hold up the host's exit.
        if not threading.main_thread().is_alive():
            return
        try:
            decision = self._decide(text, arguments)
            new = self._answer(decision)
            found = None if new == old else Disagreement(text, old, new, decision)
        except Exception as error:
            logger.warning("A shadow comparison failed: %s", type(error).__name__)
            with self._lock.current:
                self._counts["skipped"] += 1
            return
        with self._lock.current:
            self._counts["compared"] += 1
            if found:
                self._counts["disagreed"] += 1
                self._recent.append(found)
                if (pair := (str(old), str(new))) in self._pairs or len(self._pairs) < _BACKLOG:
                    self._pairs[pair] += 1
        if found and self._notify:
            try:
                self._notify(found)
            except Exception:
                logger.exception("An on_disagreement callback failed")

    def report(self, *, timeout: float = 0.0) -> ShadowReport:
        """The comparisons so far, after waiting up to `timeout` seconds for those under way."""
        wait(self._pending.copy(), timeout)
        with self._lock.current:
            counts = self._counts
            return ShadowReport(
                counts["compared"],
                counts["disagreed"],
                counts["skipped"],
                dict(self._pairs),
                tuple(self._recent),
            )
