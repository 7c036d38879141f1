"""Slots, shared calls and cancellation."""

import threading
from concurrent.futures import wait

from router.llm import sharing
from tests.support.provider import after, answer, eventually, hang, when
from tests.support.questions import ask, question


def submit(asking, request, deadline=30, **options):
    return asking.submit(question(request), deadline=deadline, **options)


def test_max_concurrency_holds(gateway, server, provider):
    release = threading.Event()
    server.will(when(release, after(0.005, answer())))
    asking = gateway(server.llm(provider, max_concurrency=3))
    calls = [submit(asking, str(n)) for n in range(30)]
    eventually(lambda: server.count >= 3)
    release.set()
    assert all(call.result().answer for call in calls)
    assert (server.peak, server.count) == (3, 30)


def test_a_cancelled_caller_frees_its_slot(gateway, server):
    server.will(hang(), answer())
    asking = gateway(server.llm(max_concurrency=1))
    stuck, dropped, behind = (submit(asking, text) for text in ("stuck", "dropped", "behind"))
    eventually(lambda: server.count == 1)
    assert dropped.cancel() and stuck.cancel()
    assert behind.result().answer is not None
    assert server.count == 2
    assert not wait([stuck, dropped], timeout=10).not_done


def test_cancelling_the_first_of_two_equal_calls_leaves_the_second_its_answer(gateway, server):
    release = threading.Event()
    server.will(when(release, answer()))
    asking = gateway(server.llm())
    first, second = submit(asking, "same"), submit(asking, "same")
    eventually(lambda: server.count == 1)
    first.cancel()
    release.set()
    assert (second.result().degraded, second.result().usage.requests, server.count) == (None, 1, 1)


def test_equal_calls_keep_their_own_deadlines(gateway, server):
    release = threading.Event()
    server.will(when(release, answer()))
    asking = gateway(server.llm())
    hurried, calm = submit(asking, "same", 0.2), submit(asking, "same")
    assert hurried.result().degraded.cause == "timeout"
    release.set()
    assert (calm.result().degraded, server.count) == (None, 1)


def test_a_call_that_never_gets_a_slot_is_overloaded(gateway, server):
    server.will(hang())
    asking = gateway(server.llm(max_concurrency=1))
    stuck = submit(asking, "stuck")
    reply = ask(asking, deadline=0.3)
    assert (reply.degraded.cause, reply.usage) == ("overloaded", None)
    stuck.cancel()


def test_a_full_queue_sheds_all_but_the_calls_that_wait_for_a_slot(gateway, server, monkeypatch):
    monkeypatch.setattr(sharing, "MOST_WAITING", 2)
    release = threading.Event()
    server.will(when(release, answer()))
    asking = gateway(server.llm(max_concurrency=1))
    calls = [*(submit(asking, str(n)) for n in range(3)), submit(asking, "batch", wait_for_slot=True)]
    assert ask(asking).degraded.cause == "overloaded"
    release.set()
    assert all(call.result().answer for call in calls)


def test_a_waiting_calls_deadline_starts_with_its_slot(gateway, server):
    server.will(hang(), answer(), hang())
    asking = gateway(server.llm(max_concurrency=1))
    submit(asking, "stuck", 1.2)
    answered, hung = submit(asking, "a", 1, wait_for_slot=True), submit(asking, "b", 0.1, wait_for_slot=True)
    assert answered.result().answer is not None
    assert hung.result().degraded.cause == "timeout"


def test_close_lets_calls_finish_and_the_gateway_opens_again(gateway, server):
    release = threading.Event()
    server.will(when(release, answer()))
    asking = gateway(server.llm(max_concurrency=1))
    calls = [submit(asking, "sent"), submit(asking, "queued")]
    asking.close()
    asking.close()
    release.set()
    assert all(call.result().answer for call in calls)
    eventually(lambda: not server.connections)
    assert ask(asking).answer is not None
