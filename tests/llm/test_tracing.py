import pytest
from opentelemetry import trace
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from tests.support.provider import INPUT_TOKENS, OUTPUT_TOKENS, answer, eventually, hang, status
from tests.support.questions import ask


@pytest.fixture
def spans(monkeypatch):
    exporter, tracing = InMemorySpanExporter(), TracerProvider(shutdown_on_exit=False)
    tracing.add_span_processor(SimpleSpanProcessor(exporter))
    # The public setter works once in a process.
    monkeypatch.setattr(trace, "_TRACER_PROVIDER", tracing)
    return exporter.get_finished_spans


def test_a_call_is_one_client_span_under_the_callers(gateway, server, provider, spans):
    server.will(status(500), answer())
    asking = gateway(server.llm(provider))
    with trace.get_tracer("host").start_as_current_span("request") as parent:
        ask(asking, "SECRET")
    span, _ = spans()
    assert (span.name, span.kind) == ("chat small", trace.SpanKind.CLIENT)
    assert span.parent.span_id == parent.get_span_context().span_id
    expected = {
        "gen_ai.operation.name": "chat",
        "gen_ai.provider.name": provider,
        "gen_ai.request.model": "small",
        "gen_ai.usage.input_tokens": INPUT_TOKENS,
        "gen_ai.usage.output_tokens": OUTPUT_TOKENS,
        "server.port": server.server_port,
        "router.requests": 2,
    }
    assert expected.items() <= span.attributes.items()
    assert "SECRET" not in span.to_json()


@pytest.mark.parametrize(("fault", "cause"), [(status(401, message="SECRET"), "auth"), (hang(), "timeout")])
def test_a_failed_call_has_its_cause_as_the_error_type(gateway, server, spans, fault, cause):
    server.will(fault)
    ask(gateway(server.llm()), deadline=1)
    eventually(spans)
    [span] = spans()
    assert (span.attributes["error.type"], span.status.status_code) == (cause, trace.StatusCode.ERROR)
    assert "SECRET" not in span.to_json()


def test_a_cache_hit_has_no_span(gateway, server, spans):
    asking = gateway(server.llm(), "memory")
    ask(asking)
    ask(asking)
    assert len(spans()) == 1
