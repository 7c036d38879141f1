import os
import re
import signal

import httpx2
import pytest
from prometheus_client.parser import text_string_to_metric_families

from router import ConfigError, Router
from router.server import create_app
from router.testing import FakeLLM
from tests.support.provider import answer, eventually
from tests.support.serving import Served

UNSURE = {"text": "Write 10 blogs for my site"}


def total(reply, name, **labels):
    """The sum of a metric's series that have these labels, of which there must be some."""
    samples = [sample for family in text_string_to_metric_families(reply.text) for sample in family.samples]
    values = [each.value for each in samples if each.name == f"router_{name}" and labels.items() <= each.labels.items()]
    assert values
    return sum(values)


def test_it_counts_decisions_escalations_tokens_and_latency(serve, provider):
    provider.will(answer(shape="budget"))
    client = serve(Router(provider.llm()))
    assert total(client.get("/metrics"), "decisions_total") == 0
    turn = client.post("/v1/triage", json={"text": "hello"}).json()
    asked, cached = (client.post("/v1/classify", json=UNSURE).json() for _ in range(2))
    event = client.post("/v1/propose", json={"decision": asked}).json()
    client.post("/v1/confirm", json={"proposal": event, "choice": 1})

    reply = client.get("/metrics")
    assert reply.headers["content-type"].startswith("text/plain; version=0.0.4")
    assert total(reply, "decisions_total", subject="turn", source=turn["source"]) == 1
    assert [total(reply, "decisions_total", subject="output", source=each) for each in ("llm", "user")] == [2, 1]
    assert [total(reply, f"{name}_total") for name in ("escalations", "cache_hits", "llm_requests")] == [2, 1, 1]
    for kind in ("input", "output"):
        assert total(reply, "llm_tokens_total", type=kind) == asked["usage"][f"{kind}_tokens"] > 0
    assert [total(reply, "decision_seconds_count", escalated=each) for each in ("false", "true")] == [1, 2]
    waited = (asked["elapsed_ms"] + cached["elapsed_ms"]) / 1000
    assert total(reply, "decision_seconds_sum", escalated="true") == pytest.approx(waited)
    assert "blogs" not in reply.text


def test_a_failure_counts_once_by_its_cause_and_a_provisional_guess_not_at_all(serve):
    client = serve(Router(FakeLLM(fail="timeout")))
    client.post("/v1/events", json=UNSURE)
    reply = client.get("/metrics")
    assert total(reply, "llm_failures_total", cause="timeout") == total(reply, "llm_failures_total") == 1
    assert total(reply, "decisions_total") == 2


def test_an_audit_spends_tokens_and_is_no_escalation(serve, provider):
    provider.will(answer(kind="greeting"))
    client = serve(Router(provider.llm(), audit_rate=1))
    client.post("/v1/triage", json={"text": "hello"})
    eventually(lambda: total(client.get("/metrics"), "llm_tokens_total") > 0)
    assert total(client.get("/metrics"), "escalations_total") == 0


def test_each_router_has_its_own_counts_however_many_apps_serve_it(serve, taxonomy):
    router = Router()
    first, second, other = serve(router, taxonomy=taxonomy), serve(router), serve()
    first.post("/v1/choose", json={"text": "refund my order"})
    counts = [total(each.get("/metrics"), "decisions_total", subject="choice") for each in (first, second, other)]
    assert counts == [1, 1, 0]


def test_it_is_behind_the_token(serve):
    client = serve(token="s3cret")
    assert client.get("/metrics").status_code == 401
    assert client.get("/metrics", headers={"authorization": "Bearer s3cret"}).status_code == 200
    assert client.get("/openapi.json").json()["paths"]["/metrics"]["get"]["security"] == [{"bearer": []}]


def test_a_missing_shared_folder_is_named(monkeypatch):
    monkeypatch.setenv("PROMETHEUS_MULTIPROC_DIR", "nowhere")
    with pytest.raises(ConfigError, match=r"PROMETHEUS_MULTIPROC_DIR.*nowhere"):
        create_app(Router())


def test_any_worker_reports_the_sum_of_all_and_no_files_are_left(tmp_path):
    (temporary := tmp_path / "temporary").mkdir()
    with Served(tmp_path, "--workers", 2, TMPDIR=str(temporary)) as server:
        eventually(lambda: server.log.count("startup complete") == 2, seconds=120)
        counts = []
        # While one worker is paused, the other takes every connection.
        for worker in map(int, re.findall(r"Started server process \[(\d+)\]", server.log)):
            os.kill(worker, signal.SIGSTOP)
            try:
                server.post("/v1/triage", {"text": "hello"})
                counts.append(total(httpx2.get(f"{server.url}/metrics", verify=False, timeout=60), "decisions_total"))
            finally:
                os.kill(worker, signal.SIGCONT)
    assert counts == [1, 2]
    assert not list(temporary.iterdir())
