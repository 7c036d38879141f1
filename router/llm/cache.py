"""Validated answers, kept as JSON in memory, SQLite or Redis. Whatever goes wrong in here is a miss."""

import asyncio
import json
import os
import sqlite3
import threading
import time
from collections import OrderedDict
from collections.abc import Awaitable, Callable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, Protocol, TypeVar

from router.cascade.question import Reply
from router.errors import ConfigError
from router.files.writing import PRIVATE
from router.llm.config import SQLITE
from router.llm.request import Ask, PendingRequest, Warnings
from router.llm.resilience import Breaker

VERSION = 1
MAX_AGE_SECONDS = 24 * 60 * 60
MEMORY_ENTRIES = 10_000
SHARED_ENTRIES = 100_000

_WAIT_SECONDS = 0.25
_SHARE_OF_DEADLINE = 1 / 4
_MOST_AT_ONCE = 8

T = TypeVar("T")


class Store(Protocol):
    """Entries bounded in number and age. Building one opens nothing."""

    async def get(self, key: str) -> str | bytes | None: ...

    async def put(self, key: str, value: str) -> None: ...

    async def close(self) -> None:
        return None


def cached(ask: Ask, store: Store, reliabilities: Mapping[str, float], warnings: Warnings) -> Ask:
    """Answer from the store if one of these models, named by identity, has answered before.

    The store is behind a time limit and a breaker, so that a dead one soon costs nothing.
    """
    breaker, turns = Breaker(), asyncio.Semaphore(_MOST_AT_ONCE)

    async def try_store(operation: Callable[[], Awaitable[T]], seconds: float) -> T | None:
        had_full_time = seconds >= _WAIT_SECONDS and not turns.locked()
        try:
            async with asyncio.timeout(min(seconds, _WAIT_SECONDS)), turns:
                if breaker.blocks:
                    return None
                with breaker.attempt():
                    result = await operation()
        except Exception as error:
            # Time lost in the queue or to a short deadline says little about the store.
            breaker.failed(certain=had_full_time or not isinstance(error, TimeoutError))
            warnings.warn("cache", f"The cache failed ({type(error).__name__}), so calls go on without it")
            return None
        breaker.succeeded()
        return result

    async def ask_cache_first(request: PendingRequest) -> Reply:
        if stored := await try_store(partial(store.get, request.key), request.seconds_left() * _SHARE_OF_DEADLINE):
            with suppress(ValueError, LookupError, TypeError, RecursionError):
                entry = json.loads(stored)
                if entry["version"] == VERSION:
                    answer = request.question.schema.model_validate_json(json.dumps(entry["answer"]), strict=True)
                    return Reply(answer=answer, reliability=reliabilities[entry["by"]], cached=True)
        reply = await ask(request)
        if reply.answer is not None:
            request.answered = reply
            # A field that the model left out must be absent from a hit too.
            labels = reply.answer.model_dump(mode="json", exclude_unset=True)
            entry = json.dumps({"version": VERSION, "by": request.attempts[-1].identity, "answer": labels})
            await try_store(partial(store.put, request.key, entry), _WAIT_SECONDS)
        return reply

    return ask_cache_first


def store_opener(url: str) -> Callable[[], Store]:
    """A function that gives the same entries each time, through connections that no other loop has used."""
    if url == "memory":
        store: Store = MemoryStore()
    elif url.startswith(SQLITE):
        store = SQLiteStore(Path(url.removeprefix(SQLITE)).expanduser().resolve())
    else:
        RedisStore(url)  # A bad option fails now, not in a call.
        return partial(RedisStore, url)
    return lambda: store


class MemoryStore(Store):
    """Drops the least recently used entry."""

    def __init__(self) -> None:
        self._entries: OrderedDict[str, tuple[float, str]] = OrderedDict()

    async def get(self, key: str) -> str | None:
        entry = self._entries.pop(key, None)
        if entry is None or entry[0] <= time.time():
            return None
        self._entries[key] = entry
        return entry[1]

    async def put(self, key: str, value: str) -> None:
        self._entries[key] = (time.time() + MAX_AGE_SECONDS, value)
        if len(self._entries) > MEMORY_ENTRIES:
            self._entries.popitem(last=False)


# SQLite's record of its file locks is wrong in a child forked while a connection is open. So each
# operation has its own connection, and a fork waits for the one under way.
_sqlite_turn = threading.Lock()
_LOCK_SECONDS = 0.2


def _finish_sqlite() -> None:
    global _fork_holds_turn
    _fork_holds_turn = _sqlite_turn.acquire(timeout=1)


def _resume_sqlite() -> None:
    if _fork_holds_turn:
        _sqlite_turn.release()


def _reset_sqlite() -> None:
    global _sqlite_turn
    _sqlite_turn = threading.Lock()


_fork_holds_turn = False
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_finish_sqlite, after_in_parent=_resume_sqlite, after_in_child=_reset_sqlite)


class SQLiteStore(Store):
    """A file that the processes of one machine share. Drops the oldest entry."""

    def __init__(self, path: Path) -> None:
        if path.is_dir():
            raise ConfigError(f"The SQLite cache must be a file, and {path} is a folder")
        self._path = path

    async def get(self, key: str) -> str | None:
        return await asyncio.to_thread(self._get, key)

    async def put(self, key: str, value: str) -> None:
        await asyncio.to_thread(self._put, key, value)

    def _get(self, key: str) -> str | None:
        with self._database() as database:
            query = "SELECT value FROM router_answers_v1 WHERE key = ? AND expires > ?"
            row = database.execute(query, (key, time.time())).fetchone()
        return None if row is None else str(row[0])

    def _put(self, key: str, value: str) -> None:
        now = time.time()
        with self._database() as database:
            insert = "INSERT OR REPLACE INTO router_answers_v1 VALUES (?, ?, ?)"
            newest = database.execute(insert, (key, value, now + MAX_AGE_SECONDS)).lastrowid or 0
            database.execute("DELETE FROM router_answers_v1 WHERE rowid <= ?", (newest - SHARED_ENTRIES,))
            # Rows are in order of age, so each write clears a few expired ones with no second index.
            oldest = "SELECT rowid FROM router_answers_v1 ORDER BY rowid LIMIT 16"
            database.execute(f"DELETE FROM router_answers_v1 WHERE rowid IN ({oldest}) AND expires <= ?", (now,))

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        turn = _sqlite_turn
        if not turn.acquire(timeout=_LOCK_SECONDS):
            raise TimeoutError
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            # An answer's title quotes the person.
            with suppress(FileExistsError):
                self._path.touch(PRIVATE, exist_ok=False)
            with closing(sqlite3.connect(self._path, timeout=_LOCK_SECONDS)) as database, database:
                database.execute("PRAGMA synchronous = OFF")
                database.execute(
                    "CREATE TABLE IF NOT EXISTS router_answers_v1 (key TEXT PRIMARY KEY, value TEXT, expires REAL)"
                )
                yield database
        finally:
            turn.release()


class RedisStore(Store):
    """A server that replicas share. An index of the keys by age drops the oldest entry."""

    _PREFIX = "router:v1:"
    _INDEX = "router:v1:index"

    def __init__(self, url: str) -> None:
        from redis.asyncio import Redis
        from redis.asyncio.retry import Retry
        from redis.backoff import NoBackoff

        try:
            # One retry replaces a connection that died while idle.
            self._redis: Any = Redis.from_url(url, retry=Retry(NoBackoff(), 1))
        except (ValueError, TypeError) as error:
            raise ConfigError(f"The Redis cache's URL has a bad option ({type(error).__name__})") from None

    async def get(self, key: str) -> bytes | None:
        # To MGET, a key of another type is a miss and no error.
        value: bytes | None = (await self._redis.mget(self._PREFIX + key))[0]
        return value

    async def put(self, key: str, value: str) -> None:
        batch = self._redis.pipeline(transaction=False)
        batch.set(self._PREFIX + key, value, ex=MAX_AGE_SECONDS)
        batch.zadd(self._INDEX, {self._PREFIX + key: time.time()})
        batch.expire(self._INDEX, MAX_AGE_SECONDS)
        batch.zcard(self._INDEX)
        surplus = (await batch.execute())[-1] - SHARED_ENTRIES
        if surplus > 0 and (oldest := await self._redis.zpopmin(self._INDEX, surplus)):
            await self._redis.delete(*(name for name, _ in oldest))

    async def close(self) -> None:
        await self._redis.aclose()
