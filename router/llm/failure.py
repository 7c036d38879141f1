"""Why a model gave no answer, and the warning about it."""

import logging
import time
from collections.abc import Hashable

from router.cascade.decision import Cause

logger = logging.getLogger("router.llm")

QUIET_SECONDS = 60.0


class Failure(Exception):
    """A request that brought no answer. `detail` is our own wording: a provider's may quote text or keys."""

    def __init__(
        self, cause: Cause, detail: str, *, retry: bool = False, outage: bool = False, retry_after: float = 0
    ) -> None:
        super().__init__(detail)
        self.cause = cause
        self.detail = detail
        self.retry = retry
        self.outage = outage
        """The provider is at fault, so the breaker counts it."""
        self.retry_after = retry_after


class Warnings:
    """Logs each kind of trouble at most once a minute, with the number of times it was held back."""

    def __init__(self) -> None:
        self._seen: dict[Hashable, tuple[float, int]] = {}

    def warn(self, kind: Hashable, message: str) -> None:
        now = time.monotonic()
        quiet_until, held = self._seen.get(kind, (now, 0))
        if now < quiet_until:
            self._seen[kind] = (quiet_until, held + 1)
            return
        self._seen[kind] = (now + QUIET_SECONDS, 0)
        logger.warning("%s%s", message, f" ({held} more since the last warning)" if held else "")
