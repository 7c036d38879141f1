"""Where cached answers live: memory, SQLite or Redis. Each is bounded in size and age."""

import asyncio
import os
import sqlite3
import threading
import time
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, Protocol

from router.errors import ConfigError
from router.llm.cache_url import SQLITE

MAX_AGE_SECONDS = 24 * 60 * 60
MEMORY_ENTRIES = 10_000
SHARED_ENTRIES = 100_000


class Store(Protocol):
    """Building one opens nothing."""

    async def get(self, key: str) -> str | bytes | None: ...

    async def put(self, key: str, value: str) -> None: ...

    def for_this_loop(self) -> "Store":
        """The same entries, through connections that belong to the running loop."""

    async def close(self) -> None: ...


def open_store(url: str) -> Store:
    if url == "memory":
        return MemoryStore()
    if url.startswith(SQLITE):
        return SQLiteStore(Path(url.removeprefix(SQLITE)).expanduser().resolve())
    return RedisStore(url)


class MemoryStore:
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

    def for_this_loop(self) -> Store:
        return self

    async def close(self) -> None:
        pass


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


class SQLiteStore:
    """A file that the processes of one machine share. Drops the oldest entry."""

    def __init__(self, path: Path) -> None:
        if path.is_dir():
            raise ConfigError(f"The SQLite cache must be a file, and {path} is a folder")
        self._path = path

    async def get(self, key: str) -> str | None:
        return await asyncio.to_thread(self._get, key)

    async def put(self, key: str, value: str) -> None:
        await asyncio.to_thread(self._put, key, value)

    def for_this_loop(self) -> Store:
        return self

    async def close(self) -> None:
        pass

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
            with closing(sqlite3.connect(self._path, timeout=_LOCK_SECONDS)) as database, database:
                database.execute("PRAGMA synchronous = OFF")
                database.execute(
                    "CREATE TABLE IF NOT EXISTS router_answers_v1 (key TEXT PRIMARY KEY, value TEXT, expires REAL)"
                )
                yield database
        finally:
            turn.release()


class RedisStore:
    """A server that replicas share. An index of the keys by age drops the oldest entry."""

    _PREFIX = "router:v1:"
    _INDEX = "router:v1:index"

    def __init__(self, url: str) -> None:
        from redis.asyncio import Redis
        from redis.asyncio.retry import Retry
        from redis.backoff import NoBackoff

        self._url = url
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

    def for_this_loop(self) -> Store:
        return RedisStore(self._url)

    async def close(self) -> None:
        await self._redis.aclose()
