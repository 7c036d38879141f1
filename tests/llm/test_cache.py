import asyncio
import os
import sqlite3
from contextlib import closing

import pytest
import redis

from router.errors import ConfigError
from router.llm import cache
from tests.support.provider import answer, says, status
from tests.support.questions import ask, question
from tests.support.redis_server import RedisServer


@pytest.fixture
def redis_server(tmp_path):
    with RedisServer(tmp_path) as running:
        yield running


@pytest.fixture(params=["memory", "sqlite", "redis"])
def url(request, tmp_path):
    if request.param == "redis":
        return request.getfixturevalue("redis_server").url
    return "memory" if request.param == "memory" else f"sqlite:///{tmp_path}/new/cache.db"


shared = pytest.mark.parametrize("url", ["sqlite", "redis"], indirect=True)


def stored(url, overwrite=None):
    """Every key and value in a shared cache, after overwriting the values if asked."""
    if url.startswith("redis"):
        with redis.Redis.from_url(url) as client:
            keys = list(client.scan_iter(_type="string"))
            if overwrite is not None:
                client.mset(dict.fromkeys(keys, overwrite))
            return [(key, client.get(key)) for key in keys]
    with closing(sqlite3.connect(url.removeprefix("sqlite:///"))) as database, database:
        if overwrite is not None:
            database.execute("UPDATE router_answers_v1 SET value = ?", (overwrite,))
        return database.execute("SELECT key, value FROM router_answers_v1").fetchall()


def test_a_repeat_is_free_even_after_close(gateway, server, url):
    asking = gateway(server.llm(), url)
    first = ask(asking)
    asking.close()
    second = ask(asking)
    assert (second.answer, second.reliability) == (first.answer, first.reliability)
    assert (first.cached, second.cached, second.usage, server.count) == (False, True, None, 1)


def test_no_cache_means_none(gateway, server):
    asking = gateway(server.llm(), None)
    assert (ask(asking).cached, ask(asking).cached, server.count) == (False, False, 2)


@pytest.mark.parametrize("fault", [status(500), says('{"kind": "other"}')])
def test_a_failure_is_never_cached(gateway, server, url, fault):
    server.will(fault, answer())
    asking = gateway(server.llm(attempts=1), url)
    assert [bool(ask(asking).answer) for _ in range(2)] == [False, True]


@shared
def test_replicas_share_answers_and_store_no_text_or_key(gateway, server, url):
    ask(gateway(server.llm(api_key="SECRET"), url), "SECRET")
    assert ask(gateway(server.llm(), url), "SECRET").cached
    assert len(stored(url)) == 1
    assert "SECRET" not in str(stored(url))


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX modes")
def test_a_new_sqlite_file_is_its_owners_alone_and_an_old_one_keeps_its_mode(gateway, server, tmp_path):
    (tmp_path / "old.db").touch()
    (tmp_path / "old.db").chmod(0o660)
    for name, mode in {"new.db": 0o600, "old.db": 0o660}.items():
        ask(gateway(server.llm(), url := f"sqlite:///{tmp_path}/{name}"))
        assert ((tmp_path / name).stat().st_mode & 0o777, len(stored(url))) == (mode, 1)


def test_whatever_is_sent_and_where_is_in_the_key(gateway, server, spare, tmp_path):
    url = f"sqlite:///{tmp_path}/cache.db"
    asking = gateway(server.llm(), url)
    replies = [ask(asking), ask(asking, "other"), ask(asking, system="Other.")]
    others = [spare.llm(), server.llm("anthropic"), server.llm(params={"seed": 1}), server.llm(max_tokens=9)]
    replies += [ask(gateway(llm, url)) for llm in others]
    assert [(reply.cached, reply.degraded) for reply in replies] == [(False, None)] * 7


def test_a_fallbacks_answer_stays_the_fallbacks(gateway, server, spare, tmp_path):
    url = f"sqlite:///{tmp_path}/cache.db"
    server.will(status(401), answer())
    asking = gateway(server.llm(fallbacks=[spare.llm(reliability=0.6)]), url)
    assert [(reply.reliability, reply.cached) for reply in (ask(asking), ask(asking))] == [
        (0.6, False),
        (0.6, True),
    ]
    assert not ask(gateway(server.llm(), url)).cached


@shared
@pytest.mark.parametrize(
    "damage",
    [
        lambda entry: b"\xff\x00",
        lambda entry: b"[]",
        lambda entry: entry.replace(b"question", b"command"),
        lambda entry: entry.replace(b'"version": 1', b'"version": 2'),
    ],
    ids=["bytes", "list", "label", "version"],
)
def test_a_corrupt_entry_is_a_miss_and_is_replaced(gateway, server, url, damage):
    asking = gateway(server.llm(), url)
    ask(asking)
    entry = stored(url)[0][1]
    stored(url, overwrite=damage(entry if isinstance(entry, bytes) else entry.encode()))
    assert [ask(asking).cached for _ in range(2)] == [False, True]


def test_the_oldest_entries_make_room(gateway, server, url, monkeypatch):
    monkeypatch.setattr(cache, "MEMORY_ENTRIES", 3)
    monkeypatch.setattr(cache, "SHARED_ENTRIES", 3)
    asking = gateway(server.llm(), url)
    for text in "abcd":
        ask(asking, text)
    assert [ask(asking, text).cached for text in "dcba"] == [True, True, True, False]


@pytest.mark.parametrize("url", ["memory", "sqlite"], indirect=True)
def test_an_old_entry_is_a_miss(gateway, server, url, monkeypatch):
    monkeypatch.setattr(cache, "MAX_AGE_SECONDS", -1)
    asking = gateway(server.llm(), url)
    assert [ask(asking).cached for _ in range(2)] == [False, False]


def test_every_redis_key_expires(gateway, server, redis_server):
    ask(gateway(server.llm(), redis_server.url))
    with redis.Redis.from_url(redis_server.url) as client:
        assert [0 < client.ttl(key) <= cache.MAX_AGE_SECONDS for key in client.scan_iter()] == [True, True]


def test_a_frozen_redis_is_a_miss(gateway, server, redis_server):
    asking = gateway(server.llm(), redis_server.url)
    ask(asking)
    redis_server.freeze()
    assert [(reply.cached, reply.degraded) for reply in [ask(asking) for _ in range(5)]] == [(False, None)] * 5


def test_a_crowd_does_not_queue_behind_a_slow_cache(gateway, server, monkeypatch):
    async def slow_miss(store, key):
        await asyncio.sleep(0.2)

    monkeypatch.setattr(cache.MemoryStore, "get", slow_miss)
    server.will(status(503))
    asking = gateway(server.llm(), "memory")
    calls = [asking.submit(question(str(n)), deadline=8) for n in range(500)]
    assert {call.result().degraded.cause for call in calls} <= {"unavailable", "breaker_open"}


def test_a_file_that_is_no_database_is_a_miss_and_is_left_alone(gateway, server, tmp_path, caplog):
    path = tmp_path / "notes.txt"
    path.write_text("my notes " * 200)
    asking = gateway(server.llm(), f"sqlite:///{path}")
    assert all(ask(asking).answer for _ in range(4))
    assert path.read_text() == "my notes " * 200
    assert caplog.messages == ["The cache failed (DatabaseError), so calls go on without it"]


def test_a_locked_database_is_a_miss(gateway, server, tmp_path):
    asking = gateway(server.llm(), f"sqlite:///{tmp_path}/cache.db")
    ask(asking)
    with closing(sqlite3.connect(tmp_path / "cache.db")) as other:
        other.execute("BEGIN EXCLUSIVE")
        reply = ask(asking)
    assert (reply.cached, reply.degraded) == (False, None)


def test_a_folder_is_no_database(gateway, server, tmp_path):
    with pytest.raises(ConfigError, match="is a folder"):
        gateway(server.llm(), f"sqlite:///{tmp_path}")
