"""A lock that a forked child can take even if another thread held it at the fork."""

import os
import threading
import weakref


class ForkSafeLock:
    def __init__(self) -> None:
        self.current = threading.Lock()
        _LOCKS.add(self)


_LOCKS: weakref.WeakSet[ForkSafeLock] = weakref.WeakSet()


def _renew() -> None:
    for lock in _LOCKS:
        lock.current = threading.Lock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_renew)
