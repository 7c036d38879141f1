"""A circuit breaker. It runs on the background loop alone, so it needs no lock."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

FAULTS_TO_OPEN = 5
COOLDOWN_SECONDS = 5.0


class Breaker:
    """Opens after some faults in a row. After a cooldown, one probe may go through and close it."""

    def __init__(self) -> None:
        self._faults = 0
        self._retry_at = 0.0
        self._probing = False

    @property
    def blocks(self) -> bool:
        return self._faults >= FAULTS_TO_OPEN and (self._probing or time.monotonic() < self._retry_at)

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """Wraps a request that `blocks` let through. A cancelled probe makes way for another."""
        is_probe = self._faults >= FAULTS_TO_OPEN
        self._probing |= is_probe
        try:
            yield
        finally:
            if is_probe:
                self._probing = False

    def succeeded(self) -> None:
        self._faults, self._retry_at = 0, 0.0

    def failed(self, *, certain: bool = True) -> None:
        """A fault that may be our own starts no cooldown, so a probe can follow at once."""
        self._faults += 1
        if certain:
            self._retry_at = time.monotonic() + COOLDOWN_SECONDS
