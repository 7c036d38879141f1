import asyncio
import threading

import pytest
from opentelemetry import trace
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from router import Router
from router.testing import FakeLLM
from tests.support.provider import INPUT_TOKENS, OUTPUT_TOKENS, Provider, answer, eventually, status, when

BLOGS = "Write 10 blogs on AI safety"


def broken(decision):
    raise RuntimeError("the dashboard is down")


def test_callbacks_get_each_decision_and_their_errors_are_only_logged(caplog):
    seen = []
    route = Router(on_decision=[broken, seen.append]).route_sync(BLOGS)
    assert seen == [route.turn, route.output]
    assert "the dashboard is down" in caplog.text


def test_an_async_callback_runs_in_sync_and_async_programs():
    seen = []

    async def note(decision):
        seen.append(decision.kind)

    async def host():
        await router.triage("ping")
        await asyncio.sleep(0)

    router = Router(on_decision=note)
    router.triage_sync("thanks")
    asyncio.run(host())
    assert seen == ["greeting", "status"]


def test_stats_count_sources_escalations_failures_cache_hits_and_tokens():
    with Provider(answer(kind="question"), status(401)) as server, Router(server.llm()) as router:
        router.classify_sync(BLOGS, output_as="list")
        for text in ("one", "one", "thanks"):
            router.triage_sync(text, escalate="always")
    stats = router.stats()
    assert (stats.decisions, stats.by_source) == (4, {"pinned": 1, "llm": 2, "rules": 1})
    assert (stats.escalations, stats.escalation_rate, stats.cache_hits, stats.failures) == (3, 0.75, 1, {"auth": 1})
    assert (stats.requests, stats.input_tokens, stats.output_tokens) == (2, INPUT_TOKENS, OUTPUT_TOKENS)


def test_stats_lose_no_count_across_threads():
    router = Router()
    threads = [threading.Thread(target=lambda: [router.triage_sync("hi") for _ in range(200)]) for _ in range(8)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert router.stats().decisions == 1600


def test_an_audit_measures_agreement_and_changes_no_answer():
    router = Router(FakeLLM(kind="greeting"), audit_rate=1)
    assert [router.triage_sync(text).kind for text in ("thanks", "hello", "ping")] == ["greeting", "greeting", "status"]
    stats = router.stats()
    assert (stats.audited, stats.audit_agreed, stats.audit_precision, stats.escalations) == (3, 2, 2 / 3, 0)


def test_an_audit_takes_a_sample():
    router = Router(FakeLLM(kind="greeting"), audit_rate=0.5)
    for _ in range(400):
        router.triage_sync("thanks")
    assert 100 < router.stats().audited < 300


def test_audits_keep_no_caller_waiting_and_take_few_slots():
    release = threading.Event()
    with Provider(when(release, answer(kind="greeting"))) as server:
        with Router(server.llm(max_concurrency=4), audit_rate=1) as router:
            assert all(router.triage_sync(text).confident for text in ("thanks", "hello", "bye"))
            release.set()
            eventually(lambda: router.stats().audited == 1)
        assert server.count == 1


def test_text_that_may_not_leave_is_never_audited():
    llm = FakeLLM()
    Router(llm, audit_rate=1).triage_sync("thanks", escalate="never")
    assert llm.questions == []


def test_a_call_is_one_span_with_its_labels_and_the_llms_span_under_it(monkeypatch):
    exporter, tracing = InMemorySpanExporter(), TracerProvider(shutdown_on_exit=False)
    tracing.add_span_processor(SimpleSpanProcessor(exporter))
    monkeypatch.setattr(trace, "_TRACER_PROVIDER", tracing)
    with Provider(answer(kind="question")) as server, Router(server.llm()) as router:
        asyncio.run(router.triage("SECRET plans", escalate="always"))
    client, call = exporter.get_finished_spans()
    assert (call.name, client.parent.span_id) == ("router.triage", call.context.span_id)
    assert (call.attributes["router.turn.kind"], call.attributes["router.turn.source"]) == ("question", "llm")
    assert "SECRET" not in call.to_json()


def old_detector(text, history=None):
    return "question" if text.endswith("?") else "action"


def test_shadow_returns_the_old_answer_and_reports_disagreements():
    found = []
    detect = Router().shadow(old_detector, on_disagreement=found.append)
    texts = ("add a button", "what page am i on", "can you add tests?")
    assert [detect(text) for text in texts] == ["action", "action", "question"]
    report = detect.report(timeout=30)
    assert (report.compared, report.disagreed, report.skipped) == (3, 2, 0)
    assert report.pairs == {("action", "question"): 1, ("question", "action"): 1}
    assert {each.text for each in found} == {each.text for each in report.recent} == set(texts[1:])


async def test_shadow_wraps_an_async_detector_in_the_hosts_own_terms():
    async def is_work(text, *, history, user_id):
        return False

    detect = Router().shadow(is_work, answer=lambda turn: turn.handling == "work")
    offer = [{"role": "assistant", "content": "Shall I add an index?"}]
    assert await detect("yes", history=offer, user_id=7) is False
    assert detect.report(timeout=30).pairs == {("False", "True"): 1}


def test_shadow_does_not_wait_for_the_router():
    release = threading.Event()
    with Provider(when(release, answer(kind="question"))) as server, Router(server.llm()) as router:
        detect = router.shadow(lambda text, escalate: "question")
        assert detect("hm", escalate="always") == "question"
        assert detect.report().compared == 0
        release.set()
        assert detect.report(timeout=30).compared == 1


def test_nothing_on_the_routers_side_breaks_the_old_detector():
    detect = Router().shadow(lambda text: "old", on_disagreement=broken)
    assert [detect(None), detect("thanks")] == ["old", "old"]
    report = detect.report(timeout=30)
    assert (report.compared, report.skipped) == (1, 1)


def test_the_old_detectors_own_error_reaches_the_host():
    with pytest.raises(RuntimeError, match="dashboard"):
        Router().shadow(broken)("thanks")
