"""Failures that the HTTP status alone would misname, and a server's request for a pause."""

import json
import time

import pytest

from router.llm import resilience
from tests.support.provider import answer, choice, completion, hang, sends, status
from tests.support.questions import ask, question

PARTIAL = {"content": '{"kind": "action"}'}
OUTAGES = {
    "number": (sends({"error": {"code": 429, "message": "SECRET"}}), "rate_limited"),
    "number as text": (sends({"error": {"code": "504"}}), "unavailable"),
    "name": (sends({"error": {"code": "rate_limit_exceeded", "type": "invalid_request_error"}}), "rate_limited"),
    "type": (sends({"type": "error", "error": {"type": "overloaded_error"}}), "unavailable"),
    "text": (sends({"error": "SECRET timed out"}), "timeout"),
    "in a list": (sends([{"error": {"status": "RESOURCE_EXHAUSTED"}}]), "rate_limited"),
    "bare": (sends({"object": "error", "code": 429}), "rate_limited"),
    "beside a choice": (sends({**completion("openai", "{}"), "error": {"code": 408}}), "timeout"),
    "in a choice": (choice(message=PARTIAL, finish_reason="error", error={"code": 429}), "rate_limited"),
    "finish reason": (choice(message=PARTIAL, finish_reason="error"), "unavailable"),
    "aborted": (choice(finish_reason="abort"), "unavailable"),
}


def fails(code, body):
    return lambda connection, request: connection.respond(code, json.dumps(body))


@pytest.mark.parametrize(("behaviour", "cause"), OUTAGES.values(), ids=OUTAGES)
def test_an_outage_inside_a_200_has_its_cause_counts_and_is_not_recorded(gateway, server, tmp_path, behaviour, cause):
    server.will(behaviour)
    asking = gateway(server.llm(attempts=1))
    replies = [ask(asking) for _ in range(6)]
    assert [reply.degraded.cause for reply in replies] == [cause] * 5 + ["breaker_open"]
    assert "SECRET" not in repr(replies)
    assert ask(gateway(server.llm(attempts=1, fixtures=tmp_path, fixture_mode="record"))).degraded.cause == cause
    assert list(tmp_path.iterdir()) == []


def test_an_outage_inside_a_200_is_retried(gateway, server, provider):
    server.will(sends({"type": "error", "error": {"type": "rate_limit_error"}}), answer())
    assert ask(gateway(server.llm(provider))).answer is not None


def test_an_outage_that_an_earlier_release_recorded_replays_as_one(gateway, server, tmp_path):
    ask(gateway(server.llm(fixtures=tmp_path, fixture_mode="record")))
    [path] = tmp_path.iterdir()
    path.write_text(path.read_text().replace('"stop"', '"error"'))
    assert ask(gateway(server.llm(fixtures=tmp_path))).degraded.cause == "unavailable"


NO_OUTAGES = {
    "filtered": (choice(finish_reason="content_filter"), "refused", 1),
    "filtered, with a reason": (choice(finish_reason="content_filter: PROHIBITED_CONTENT"), "refused", 1),
    "the maker's own reason": (choice(finish_reason="SAFETY", message=None), "refused", 1),
    "flagged": (fails(403, {"error": {"code": 403, "metadata": {"flagged_input": "x"}}}), "refused", 1),
    "filtered inside a 200": (sends({"error": {"code": "content_filter"}}), "refused", 1),
    "cut off": (choice(finish_reason="length"), "truncated", 1),
    "out of context": (choice(finish_reason="model_length", message=PARTIAL), "truncated", 1),
    "empty": (choice(finish_reason="stop"), "invalid", 2),
    "not by the schema": (status(400, error_code="json_validate_failed", message="json_schema"), "invalid", 2),
    "no credit": (sends({"error": {"code": 402}}), "auth", 1),
    "bad key as a 400": (fails(400, [{"error": {"code": 400, "message": "API key not valid."}}]), "auth", 1),
    "bad request inside a 200": (sends({"error": {"type": "invalid_request_error"}}), "bad_request", 1),
}


@pytest.mark.parametrize(("behaviour", "cause", "requests"), NO_OUTAGES.values(), ids=NO_OUTAGES)
def test_what_is_no_outage_shuts_out_nobody(gateway, server, behaviour, cause, requests):
    server.will(behaviour)
    asking = gateway(server.llm())
    assert [ask(asking).degraded.cause for _ in range(6)] == [cause] * 6
    assert server.count == 6 * requests


def test_an_anthropic_refusal_needs_no_content(gateway, server):
    server.will(sends({**completion("anthropic", None, "refusal"), "content": None}))
    assert ask(gateway(server.llm("anthropic"))).degraded.cause == "refused"


def pause(seconds, code=429):
    return status(code, headers={"retry-after": seconds})


@pytest.mark.parametrize(("code", "cause"), [(429, "rate_limited"), (503, "unavailable")])
def test_a_long_pause_holds_every_caller(gateway, server, provider, code, cause):
    server.will(pause(60, code), answer())
    asking = gateway(server.llm(provider))
    replies = [ask(asking, str(n)) for n in range(8)]
    assert ({reply.degraded.cause for reply in replies}, server.count, replies[-1].usage) == ({cause}, 1, None)


def test_callers_wait_out_a_pause_that_fits_their_deadline(gateway, server):
    server.will(pause(0.6), answer())
    asking, started = gateway(server.llm(attempts=1)), time.monotonic()
    ask(asking)
    waiting = [asking.submit(question(str(n)), deadline=30) for n in range(3)]
    assert waiting[0].result().answer and time.monotonic() - started >= 0.6
    assert all(each.result().answer for each in waiting)


def test_a_pause_is_bounded(gateway, server, monkeypatch):
    monkeypatch.setattr(resilience, "LONGEST_HOLD_SECONDS", 0.2)
    server.will(pause(86400), answer())
    asking = gateway(server.llm())
    assert [ask(asking).answer is not None for _ in range(2)] == [False, True]


def test_a_held_model_gives_way_to_its_fallback(gateway, server, spare):
    server.will(pause(60))
    asking = gateway(server.llm(fallbacks=[spare.llm()]))
    assert all(ask(asking).answer for _ in range(3))
    assert (server.count, spare.count) == (1, 3)


def test_no_time_is_kept_for_a_held_fallback(gateway, server, spare):
    server.will(status(401), hang())
    spare.will(pause(60))
    asking = gateway(server.llm(fallbacks=[spare.llm()]))
    ask(asking)
    assert ask(asking, deadline=0.6).degraded.cause == "timeout"
