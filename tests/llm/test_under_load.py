"""One router under crowds, outages, threads and loops."""

import asyncio
import logging
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from router import Router
from router.llm import resilience
from tests.support.provider import answer, eventually, hang, reset, status, when
from tests.support.redis_server import RedisServer

TEXT = "sort out the thing"


@pytest.mark.parametrize("cache", [None, "memory"])
async def test_500_equal_calls_send_one_request_and_are_billed_once(server, provider, cache):
    release = threading.Event()
    server.will(when(release, answer(kind="action")))
    async with Router(server.llm(provider), cache=cache) as router:
        calls = [asyncio.create_task(router.triage(TEXT, escalate="always")) for _ in range(500)]
        await asyncio.sleep(0)
        release.set()
        turns = await asyncio.gather(*calls)
    assert {(turn.kind, turn.source) for turn in turns} == {("action", "llm")}
    assert (server.count, sum(turn.usage.requests for turn in turns if turn.usage)) == (1, 1)


@pytest.mark.parametrize(
    ("fault", "cause"),
    [(status(503), "unavailable"), (status(429), "rate_limited"), (reset(), "unavailable"), (hang(), "timeout")],
    ids=["503", "429", "reset", "hang"],
)
async def test_2000_calls_in_an_outage_all_return_and_send_at_most_100(server, provider, fault, cause):
    server.will(fault)
    async with Router(server.llm(provider, deadline=1.5 if cause == "timeout" else 30)) as router:
        turns = await asyncio.gather(*(router.triage(f"{TEXT} {n}", escalate="always") for n in range(2000)))
    causes = Counter(turn.degraded.cause for turn in turns)
    assert cause in causes
    assert causes.keys() <= {cause, "breaker_open", "overloaded"}
    assert server.count <= 100


def test_a_host_too_busy_to_read_the_replies_does_not_shut_out_a_healthy_provider(server):
    def hog(record):
        time.sleep(1.2)  # Logging runs on the router's loop, so this stalls it as a starved thread is stalled.

    server.will(*[hang()] * 6, status(401), answer())
    logger = logging.getLogger("router.llm")
    with Router(server.llm(deadline=1)) as router, ThreadPoolExecutor(6) as pool:
        calls = [pool.submit(router.triage_sync, f"{TEXT} {n}", escalate="always") for n in range(6)]
        eventually(lambda: server.count == 6)
        logger.addFilter(hog)
        try:
            router.triage_sync(TEXT, escalate="always")
        finally:
            logger.removeFilter(hog)
        assert {call.result().degraded.cause for call in calls} == {"timeout"}
        eventually(lambda: not server.active)
        assert router.triage_sync(TEXT, escalate="always", deadline=30).source == "llm"


def test_a_failed_call_gives_the_local_guess(server, provider):
    server.will(status(500))
    with Router(server.llm(provider, attempts=1)) as router:
        output = router.classify_sync("Write 10 blogs on AI safety", escalate="always")
    assert (output.shape, output.item_count, output.degraded.cause) == ("checklist", 10, "unavailable")


def test_both_halves_of_route_share_one_deadline(server):
    server.will(hang())
    with Router(server.llm(deadline=0.5)) as router:
        route = router.route_sync(TEXT, escalate="always")
    assert (route.turn.degraded.cause, route.output.degraded.cause, server.count) == ("timeout", "timeout", 1)


def test_threads_with_and_without_loops_share_one_limit(server, provider):
    def work(n):
        if n % 2:
            return router.triage_sync(f"{TEXT} {n}", escalate="always")
        return asyncio.run(router.triage(f"{TEXT} {n}", escalate="always"))

    with Router(server.llm(provider, max_concurrency=4)) as router, ThreadPoolExecutor(16) as pool:
        assert {turn.source for turn in pool.map(work, range(100))} == {"llm"}
    assert server.count == 100
    assert server.peak <= 4


def test_closing_from_other_threads_loses_no_call(server):
    def work(n):
        if n % 3 == 0:
            router.close()
        return router.triage_sync(f"{TEXT} {n}", escalate="always")

    with Router(server.llm()) as router, ThreadPoolExecutor(8) as pool:
        assert {turn.source for turn in pool.map(work, range(90))} == {"llm"}
    eventually(lambda: not server.connections)


def test_one_connection_serves_many_asyncio_runs(server, provider):
    with Router(server.llm(provider), cache=None) as router:
        turns = [asyncio.run(router.triage(TEXT, escalate="always")) for _ in range(6)]
        assert ({turn.source for turn in turns}, server.count, len(server.connections)) == ({"llm"}, 6, 1)


async def test_a_sync_call_inside_a_running_loop_equals_the_async_one(server, provider):
    server.will(answer(kind="action"))
    with Router(server.llm(provider), cache=None) as router:
        assert router.route_sync(TEXT, escalate="always") == await router.route(TEXT, escalate="always")
    assert server.count == 4


async def test_a_cancelled_task_frees_its_slot(server):
    server.will(hang(), answer())
    async with Router(server.llm(max_concurrency=1, deadline=600)) as router:
        stuck = asyncio.create_task(router.triage("first", escalate="always"))
        await asyncio.to_thread(eventually, lambda: server.count)
        stuck.cancel()
        assert (await router.triage(TEXT, escalate="always", deadline=10)).source == "llm"


async def test_redis_dying_in_mid_run_loses_no_call_and_its_return_is_noticed(server, tmp_path, monkeypatch):
    monkeypatch.setattr(resilience, "COOLDOWN_SECONDS", 0.1)
    with RedisServer(tmp_path) as redis, Router(server.llm(max_concurrency=4), cache=redis.url) as router:
        calls = [asyncio.create_task(router.triage(f"{TEXT} {n}", escalate="always")) for n in range(200)]
        await calls[20]
        redis.kill()
        assert {turn.source for turn in await asyncio.gather(*calls)} == {"llm"}
        redis.start()
        eventually(lambda: router.triage_sync(TEXT, escalate="always").cached)
