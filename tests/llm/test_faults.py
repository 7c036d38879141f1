"""Each fault gives its true cause, within the deadline and the retry budget."""

import json
import socket
import threading
import time
from email.utils import formatdate

import pytest

from router.llm import request, resilience
from router.llm.config import LLM
from tests.support.provider import (
    answer,
    completion,
    cut_off,
    eventually,
    hang,
    raw,
    refusal,
    reset,
    says,
    status,
    trickle,
    truncated,
    when,
)
from tests.support.questions import ask, question

FAULTS = {
    "400": (status(400), "bad_request", 1),
    "401": (status(401), "auth", 1),
    "403": (status(403), "auth", 1),
    "404": (status(404), "bad_request", 1),
    "400 that asks for a retry": (status(400, headers={"x-should-retry": "true"}), "bad_request", 1),
    "408": (status(408), "timeout", 2),
    "429": (status(429), "rate_limited", 2),
    "500": (status(500), "unavailable", 2),
    "529": (status(529), "unavailable", 2),
    "long Retry-After": (status(429, headers={"retry-after": "3600"}), "rate_limited", 1),
    "Retry-After date": (
        status(503, headers={"retry-after": formatdate(time.time() + 86400)}),
        "unavailable",
        1,
    ),
    "garbled Retry-After": (status(429, headers={"retry-after": "soon"}), "rate_limited", 2),
    "reset": (reset(), "unavailable", 2),
    "cut off": (cut_off(), "unavailable", 2),
    "refusal": (refusal(), "refused", 1),
    "truncated": (truncated(), "truncated", 1),
    "truncated but parsable": (truncated('{"kind": "action"}'), "truncated", 1),
    "HTML": (raw("<html>Sign in</html>", "text/html"), "invalid", 2),
    "empty object": (raw("{}"), "invalid", 2),
    "null": (raw("null"), "invalid", 2),
    "not JSON": (raw(b"\xff{"), "invalid", 2),
}


@pytest.mark.parametrize(("behaviour", "cause", "requests"), FAULTS.values(), ids=FAULTS)
def test_a_fault_gives_its_cause_after_the_right_number_of_requests(
    gateway, server, provider, behaviour, cause, requests
):
    server.will(behaviour)
    reply = ask(gateway(server.llm(provider)))
    assert (reply.answer, reply.degraded.cause) == (None, cause)
    assert server.count == reply.usage.requests == requests


@pytest.mark.parametrize("attempts", [1, 3])
def test_attempts_counts_http_requests(gateway, server, provider, attempts):
    server.will(status(500), says("?"), status(503))
    ask(gateway(server.llm(provider, attempts=attempts)))
    assert server.count == attempts


def test_a_retry_waits_as_long_as_it_is_told(gateway, server, provider):
    server.will(status(429, headers={"retry-after-ms": "400"}), answer())
    asking, started = gateway(server.llm(provider)), time.monotonic()
    assert ask(asking).answer is not None
    assert time.monotonic() - started >= 0.4


@pytest.mark.parametrize("behaviour", [hang(), trickle()], ids=["hang", "trickle"])
def test_the_deadline_ends_a_reply_that_never_does_and_hangs_up(gateway, server, provider, behaviour):
    server.will(behaviour)
    reply = ask(gateway(server.llm(provider)), deadline=0.5)
    assert (reply.degraded.cause, reply.usage.requests) == ("timeout", 1)
    eventually(lambda: not server.connections)


@pytest.mark.parametrize("deadline", [0, -1, 1e-9])
def test_a_spent_deadline_sends_nothing(gateway, server, deadline):
    reply = ask(gateway(server.llm()), deadline=deadline)
    assert (reply.degraded.cause, reply.usage, server.count) == ("timeout", None, 0)


def test_a_closed_port_is_unavailable(gateway, provider):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        llm = LLM(f"{provider}/small", base_url=f"http://127.0.0.1:{closed.getsockname()[1]}")
        assert ask(gateway(llm)).degraded.cause == "unavailable"


def test_an_openai_refusal_message_is_a_refusal(gateway, server):
    body = completion("openai", None)
    body["choices"][0]["message"]["refusal"] = "I cannot help with that."
    server.will(raw(json.dumps(body)))
    assert (ask(gateway(server.llm())).degraded.cause, server.count) == ("refused", 1)


@pytest.mark.parametrize(
    ("behaviour", "cause"),
    [
        (status(400, error_code="content_filter"), "refused"),
        (status(429, error_code="insufficient_quota"), "rate_limited"),
    ],
)
def test_openai_error_codes_that_no_retry_can_mend(gateway, server, behaviour, cause):
    server.will(behaviour)
    assert (ask(gateway(server.llm())).degraded.cause, server.count) == (cause, 1)


def test_anthropic_valid_json_is_discarded_when_enforcement_failed(gateway, server):
    server.will(says('{"kind": "action"}', anthropic_stop="schema_enforcement_failed"))
    assert ask(gateway(server.llm("anthropic"))).degraded.cause == "invalid"


def test_a_warning_does_not_repeat_for_every_call(gateway, server, caplog, monkeypatch):
    server.will(status(401))
    asking = gateway(server.llm())
    for _ in range(10):
        ask(asking)
    assert [(record.name, record.levelname) for record in caplog.records] == [("router.llm", "WARNING")]
    later = time.monotonic() + request.QUIET_SECONDS
    monkeypatch.setattr(request, "time", type("Clock", (), {"monotonic": lambda: later}))
    ask(asking, deadline=30 + request.QUIET_SECONDS)
    assert "(auth): HTTP 401" in caplog.messages[1]
    assert "9 more" in caplog.messages[1]


def test_the_breaker_opens_after_five_faults_in_a_row(gateway, server, provider):
    server.will(*[status(500)] * 4, answer(), status(500))
    asking = gateway(server.llm(provider, attempts=1))
    replies = [ask(asking) for _ in range(12)]
    causes = [reply.degraded and reply.degraded.cause for reply in replies]
    assert causes == ["unavailable"] * 4 + [None] + ["unavailable"] * 5 + ["breaker_open"] * 2
    assert (server.count, replies[-1].usage) == (10, None)


@pytest.mark.parametrize("behaviour", [status(400), status(401), refusal(), truncated(), says("?")])
def test_the_breaker_ignores_what_is_not_the_providers_fault(gateway, server, behaviour):
    server.will(*[behaviour] * 8, answer())
    asking = gateway(server.llm(attempts=1))
    assert [ask(asking) for _ in range(9)][-1].answer is not None


def test_one_callers_short_deadline_does_not_open_the_breaker(gateway, server):
    server.will(hang())
    asking = gateway(server.llm())
    assert {ask(asking, deadline=0.02).degraded.cause for _ in range(8)} == {"timeout"}


def test_a_hung_provider_opens_the_breaker(gateway, server):
    server.will(hang())
    asking = gateway(server.llm(deadline=0.5))
    for call in [asking.submit(question(str(n)), deadline=0.5) for n in range(8)]:
        call.result()
    eventually(lambda: not server.connections)
    assert ask(asking, deadline=0.5).degraded.cause == "breaker_open"


@pytest.fixture
def tripped(gateway, server, monkeypatch):
    """A gateway whose breaker has opened and cooled down."""
    monkeypatch.setattr(resilience, "COOLDOWN_SECONDS", 0)
    server.will(status(500))
    asking = gateway(server.llm(attempts=1))
    for _ in range(5):
        ask(asking)
    monkeypatch.undo()
    return asking


def test_the_breaker_recovers_by_one_probe(tripped, server):
    release = threading.Event()
    server.will(when(release, answer()))
    probe = tripped.submit(question("probe"), deadline=30)
    eventually(lambda: server.count == 6)
    assert {ask(tripped, str(n)).degraded.cause for n in range(5)} == {"breaker_open"}
    release.set()
    assert probe.result().answer is not None
    assert (ask(tripped).degraded, server.count) == (None, 7)


def test_a_failed_probe_opens_the_breaker_again(tripped):
    assert [ask(tripped).degraded.cause for _ in range(2)] == ["unavailable", "breaker_open"]


def test_a_cancelled_probe_makes_way_for_another(tripped, server):
    server.will(hang(), answer())
    probe = tripped.submit(question("probe"), deadline=30)
    eventually(lambda: server.count == 6)
    probe.cancel()
    eventually(lambda: ask(tripped).answer)


def test_a_fallback_answers_with_its_own_key_and_reliability(gateway, server, spare):
    server.will(status(500))
    fallback = spare.llm("anthropic", api_key="second-key", reliability=0.7)
    reply = ask(gateway(server.llm(api_key="first-key", fallbacks=[fallback])))
    assert (reply.degraded, reply.reliability) == (None, 0.7)
    assert (reply.usage.model, reply.usage.requests) == ("anthropic/small", 3)
    assert "first-key" not in str(spare.requests)
    assert "second-key" not in str(server.requests)


def test_a_hung_model_leaves_time_for_the_fallback(gateway, server, spare):
    server.will(hang())
    assert ask(gateway(server.llm(fallbacks=[spare.llm()])), deadline=2).answer is not None


def test_an_open_breaker_goes_straight_to_the_fallback(gateway, server, spare):
    server.will(status(500))
    asking = gateway(server.llm(attempts=1, fallbacks=[spare.llm()]))
    assert all(ask(asking).answer for _ in range(10))
    assert (server.count, spare.count) == (5, 10)


def test_when_all_fail_the_detail_names_each(gateway, server, spare):
    server.will(status(401))
    spare.will(status(503))
    degraded = ask(gateway(server.llm(fallbacks=[spare.llm("anthropic", attempts=1)]))).degraded
    assert degraded.cause == "unavailable"
    assert degraded.detail == "openai/small: HTTP 401: check the key and the account; anthropic/small: HTTP 503"
