import asyncio
import itertools
from contextlib import aclosing

import pytest

from router import Gate, InputError, Router
from tests.support.provider import Provider, after, answer, eventually, hang

TEXTS = ["thanks", "add a button", "why is it slow?"]


async def kinds(results):
    return [result if isinstance(result, InputError) else result.turn.kind async for result in results]


async def test_results_equal_single_calls_in_order():
    router = Router()
    assert [route async for route in router.batch(TEXTS)] == [router.route_sync(text) for text in TEXTS]


async def test_rows_may_come_from_an_async_source_and_carry_their_own_arguments():
    async def rows():
        yield "list some birds"
        yield {"text": "list some birds", "output_as": "plan"}

    assert [r.output.shape async for r in Router().batch(rows(), output_as="calendar")] == ["calendar", "project"]


async def test_order_holds_when_a_slow_answer_comes_first():
    with Provider(after(0.3, answer(kind="action")), answer(kind="action")) as server, Router(server.llm()) as router:
        rows = [{"text": f"item {n}", "tag": str(n), "escalate": "always" if n % 2 else "never"} for n in range(20)]
        assert [route.turn.tag async for route in router.batch(rows)] == [str(n) for n in range(20)]


async def test_an_answer_comes_out_while_the_source_is_waiting_for_it():
    answered = asyncio.Queue()

    async def rows():
        for text in TEXTS:
            yield text
            await asyncio.wait_for(answered.get(), 30)

    with Provider(after(0.05, answer(kind="greeting"))) as server, Router(server.llm()) as router:
        async for route in router.batch(rows(), escalate="always"):
            answered.put_nowait(route)
        assert (server.count, answered.empty()) == (3, True)


async def test_a_batch_waits_for_a_slot_and_sheds_nothing():
    with Provider(after(0.05, answer(kind="greeting"))) as server:
        llm = server.llm(max_concurrency=1, deadline=2)
        with Router(llm) as router:
            routes = [r async for r in router.batch((f"row {n}" for n in range(60)), escalate="always")]
        assert {(route.turn.source, route.turn.degraded) for route in routes} == {("llm", None)}
        assert (server.count, server.peak) == (60, 1)


async def test_an_endless_source_is_read_only_a_little_ahead():
    counter = itertools.count()
    with Provider(after(0.3, answer(kind="greeting"))) as server, Router(server.llm(max_concurrency=2)) as router:
        async with aclosing(router.batch((f"row {n}" for n in counter), escalate="always")) as routes:
            await anext(routes)
    assert next(counter) <= 32


async def test_leaving_a_batch_cancels_its_calls():
    with Provider(hang()) as server, Router(server.llm(), gate=Gate(turn=1)) as router:
        rows = [{"text": "thanks", "escalate": "never"}, "add a button"]
        async with aclosing(router.batch(rows)) as routes:
            await anext(routes)
        eventually(lambda: server.active == 0)
        assert router.stats().escalations == 0


async def test_a_bad_row_is_named_after_the_rows_before_it_and_the_batch_resumes():
    rows, seen = ["thanks", 7, "add a button"], []
    with pytest.raises(InputError, match=r"row 2: text must be a string.*start=2"):
        async for route in Router().batch(rows):
            seen.append(route.turn.kind)
    assert seen + await kinds(Router().batch(rows, start=2)) == ["greeting", "action"]


async def test_with_return_errors_a_bad_row_loses_no_other():
    first, error, last = await kinds(Router().batch(["thanks", {"txt": "hi"}, "add a button"], return_errors=True))
    assert (first, last) == ("greeting", "action")
    assert str(error).startswith("row 2: ")


async def test_rows_under_way_come_out_before_the_sources_own_error():
    def rows():
        yield "hello"
        raise OSError("the disk went away")

    seen = []
    with Provider(after(0.1, answer(kind="status"))) as server, pytest.raises(OSError, match="disk"):
        async for route in Router(server.llm()).batch(rows(), escalate="always"):
            seen.append(route.turn.kind)
    assert seen == ["status"]


async def test_progress_counts_the_rows_done_with_those_skipped():
    done = []
    await kinds(Router().batch(TEXTS, start=1, on_progress=done.append))
    assert done == [2, 3]


async def test_one_string_is_not_a_batch():
    with pytest.raises(InputError, match="iterable of texts"):
        await kinds(Router().batch("thanks"))
