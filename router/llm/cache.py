"""Validated answers, kept as JSON. Whatever goes wrong in here is a miss."""

import asyncio
import json
from collections.abc import Awaitable, Callable
from typing import TypeVar

from pydantic import BaseModel

from router.llm.breaker import Breaker
from router.llm.failure import Warnings
from router.llm.stores import Store

VERSION = 1
WAIT_SECONDS = 0.25
_MOST_AT_ONCE = 8

T = TypeVar("T")


class Cache:
    """A store behind a time limit and a breaker, so that a dead one soon costs nothing."""

    def __init__(self, store: Store, warnings: Warnings) -> None:
        self._store = store
        self._warnings = warnings
        self._breaker = Breaker()
        self._turns = asyncio.Semaphore(_MOST_AT_ONCE)

    async def get(self, key: str, schema: type[BaseModel], *, seconds: float) -> tuple[str, BaseModel] | None:
        """The identity of the model that answered, and its answer."""
        stored = await self._guarded(lambda: self._store.get(key), seconds)
        if stored is None:
            return None
        try:
            entry = json.loads(stored)
            if entry["version"] != VERSION:
                return None
            return entry["by"], schema.model_validate_json(json.dumps(entry["answer"]), strict=True)
        except (ValueError, LookupError, TypeError, RecursionError):
            return None

    async def put(self, key: str, by: str, answer: BaseModel) -> None:
        entry = json.dumps({"version": VERSION, "by": by, "answer": answer.model_dump(mode="json")})
        await self._guarded(lambda: self._store.put(key, entry), WAIT_SECONDS)

    async def _guarded(self, operation: Callable[[], Awaitable[T]], seconds: float) -> T | None:
        give_up = asyncio.get_running_loop().time() + min(seconds, WAIT_SECONDS)
        had_full_time = seconds >= WAIT_SECONDS and not self._turns.locked()
        try:
            async with asyncio.timeout_at(give_up), self._turns:
                if self._breaker.blocks:
                    return None
                with self._breaker.attempt():
                    result = await operation()
        except Exception as error:
            # Time lost in the queue or to a short deadline says little about the store.
            self._breaker.failed(certain=had_full_time or not isinstance(error, TimeoutError))
            self._warnings.warn("cache", f"The cache failed ({type(error).__name__}), so calls go on without it")
            return None
        self._breaker.succeeded()
        return result
