"""The one event loop on which every LLM call of this process runs.

An async SDK client breaks when it moves between loops, so sync callers, threads and the host's own
loops all hand their calls to this one. Its thread lives while any client is open.
"""

import asyncio
import contextvars
import os
import selectors
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")

_PARK_SECONDS = 1.0

lock = threading.RLock()
"""Guards the opening and closing of clients. Read it through the module: a forked child has a new one."""

_running: "BackgroundLoop | None" = None
# A forked child shares these loops' selectors and sockets with its parent. Closing them, as the
# garbage collector would, unregisters the parent's sockets.
_inherited: list["BackgroundLoop"] = []


class BackgroundLoop:
    """A loop on a daemon thread, and those who use it."""

    def __init__(self) -> None:
        self.pid = os.getpid()
        self._users: set[object] = set()
        # A selector loop whatever the host's policy: uvloop's state does not survive a fork.
        self._loop = asyncio.SelectorEventLoop(_TimedSelector())
        self._loop.set_default_executor(_DaemonThreads())
        self.thread = threading.Thread(target=self._run, name="router-llm", daemon=True)
        self.thread.start()

    def call(self, function: Callable[..., object], *args: Any) -> None:
        """Run `function` on the loop. It takes no lock, so a finalizer may use it."""
        if self.pid == os.getpid():
            with suppress(RuntimeError):  # The loop has closed, so nothing is left to act on.
                self._loop.call_soon_threadsafe(function, *args, context=contextvars.Context())

    def release(self, user: object) -> bool:
        """Called on the loop. True if that was the last user, and the thread is ending."""
        global _running
        with lock:
            self._users.discard(user)
            if self._users:
                return False
            _running = None
        self._loop.stop()
        return True

    def _run(self) -> None:
        try:
            self._loop.run_forever()
            self._loop.run_until_complete(self._loop.shutdown_asyncgens())
        finally:
            self._loop.close()


def acquire(user: object) -> BackgroundLoop:
    """The loop, started if need be. It keeps `user` alive until that is released."""
    global _running
    with lock:
        if _running is None:
            _running = BackgroundLoop()
        _running._users.add(user)
        return _running


def idle_seconds() -> float:
    """A clock that runs only while the loop has nothing to do but wait for the network."""
    return _TimedSelector.idle


class _TimedSelector(selectors.DefaultSelector):
    idle = 0.0

    def select(self, timeout: float | None = None) -> list[tuple[selectors.SelectorKey, int]]:
        started = time.monotonic()
        ready = super().select(timeout)
        if timeout != 0:
            _TimedSelector.idle += time.monotonic() - started
        return ready


class _DaemonThreads(ThreadPoolExecutor):
    """Runs name look-ups and SQLite calls, a thread each.

    The standard pool refuses work once the main thread has ended, and a hung look-up in it holds up
    the interpreter's exit. asyncio accepts only a subclass of it.
    """

    def submit(self, fn: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        future: Future[T] = Future()

        def work() -> None:
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(fn(*args, **kwargs))
                except BaseException as error:
                    future.set_exception(error)

        threading.Thread(target=work, name="router-io", daemon=True).start()
        return future


_forking = threading.local()


def _park() -> None:
    """Hold the loop between two callbacks, so that the child inherits no library's lock in a held state."""
    running = _running
    _forking.done = done = threading.Event()
    if running is None or running.thread is threading.current_thread():
        return
    parked = threading.Event()

    def wait() -> None:
        parked.set()
        done.wait(2 * _PARK_SECONDS)

    running.call(wait)
    parked.wait(_PARK_SECONDS)


def _resume() -> None:
    _forking.done.set()


def _start_afresh() -> None:
    global lock, _running
    if _running is not None:
        _inherited.append(_running)
    lock, _running = threading.RLock(), None


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_park, after_in_parent=_resume, after_in_child=_start_afresh)
