import anthropic
import httpx2
import openai
import pytest
from opentelemetry import trace
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from router import LLM, FixtureMiss, Router
from tests.support.provider import INPUT_TOKENS, OUTPUT_TOKENS, answer, completion, eventually, hang, sends, status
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
        "gen_ai.response.model": "small",
        "gen_ai.response.id": completion(provider, "")["id"],
        "gen_ai.usage.input_tokens": INPUT_TOKENS,
        "gen_ai.usage.output_tokens": OUTPUT_TOKENS,
        "server.port": server.server_port,
        "router.requests": 2,
    }
    assert expected.items() <= span.attributes.items()
    assert "SECRET" not in span.to_json()


@pytest.mark.parametrize(
    ("fault", "cause"),
    [(status(401, message="SECRET"), "auth"), (hang(), "timeout"), (sends({"error": {"code": 402}}), "auth")],
)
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


def test_the_callers_client_counts_no_token_a_second_time(gateway, server, provider, spans):
    make = openai.AsyncOpenAI if provider == "openai" else anthropic.AsyncAnthropic
    ask(gateway(LLM(f"{provider}/small", client=make(base_url=server.url(provider), api_key="k"))))
    assert [span.attributes["gen_ai.usage.input_tokens"] for span in spans()] == [INPUT_TOKENS]


@pytest.mark.parametrize(
    ("prefix", "make", "options", "name"),
    [
        ("openai", openai.AsyncAzureOpenAI, {"api_key": "k", "api_version": "1"}, "azure.ai.openai"),
        ("anthropic", anthropic.AsyncAnthropicBedrock, {"api_key": "k", "aws_region": "r"}, "aws.bedrock"),
        (
            "anthropic",
            anthropic.AsyncAnthropicVertex,
            {"access_token": "k", "region": "r", "project_id": "p"},
            "gcp.vertex_ai",
        ),
        ("gemini", openai.AsyncOpenAI, {"api_key": "k"}, "gcp.gemini"),
        ("mistral", openai.AsyncOpenAI, {"api_key": "k"}, "mistral_ai"),
    ],
)
def test_a_provider_has_its_conventional_name(gateway, server, spans, prefix, make, options, name):
    assert ask(gateway(LLM(f"{prefix}/small", client=make(base_url=server.url(), **options)))).answer
    assert [span.attributes["gen_ai.provider.name"] for span in spans()] == [name]


@pytest.mark.parametrize(
    ("host", "name"),
    [
        ("example.openai.azure.com", "azure.ai.openai"),
        ("example.services.ai.azure.com", "azure.ai.inference"),
        ("bedrock-runtime.us-east-1.amazonaws.com", "aws.bedrock"),
        ("us-central1-aiplatform.googleapis.com", "gcp.vertex_ai"),
        ("bedrock.example.test", "openai"),
    ],
)
def test_a_cloud_is_known_by_its_address_too(gateway, spans, host, name):
    mock = httpx2.AsyncClient(transport=httpx2.MockTransport(lambda request: httpx2.Response(401)))
    ask(
        gateway(
            LLM("openai/small", client=openai.AsyncOpenAI(base_url=f"https://{host}", api_key="k", http_client=mock))
        )
    )
    assert [span.attributes["gen_ai.provider.name"] for span in spans()] == [name]


def test_a_call_that_raises_marks_its_own_span(server, spans, tmp_path):
    with Router(server.llm(fixtures=tmp_path)) as router, pytest.raises(FixtureMiss):
        router.triage_sync("SECRET", escalate="always")
    call = spans()[-1]
    assert (call.name, call.status.status_code) == ("router.triage", trace.StatusCode.ERROR)
    assert call.attributes["error.type"] == "FixtureMiss"
    assert "SECRET" not in call.to_json()
