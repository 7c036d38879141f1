"""The caller's own SDK client."""

import asyncio
import gc

import anthropic
import httpx
import httpx2
import openai
import pytest
import respx

from router.errors import ConfigError
from router.llm.config import LLM
from tests.support.provider import completion, eventually, says, status
from tests.support.questions import ask, question

SDKS = {"openai": (openai, openai.AsyncOpenAI), "anthropic": (anthropic, anthropic.AsyncAnthropic)}


def client_at(server, provider, **options):
    return SDKS[provider][1](base_url=server.url(provider), api_key="own-key", **options)


def test_the_clients_own_retries_do_not_multiply_the_budget(gateway, server, provider):
    server.will(status(500))
    client = client_at(server, provider, max_retries=5)
    assert ask(gateway(LLM(f"{provider}/small", client=client))).degraded.cause == "unavailable"
    assert (server.count, client.max_retries) == (2, 5)
    assert "own-key" in str(server.requests[0].headers)


@pytest.mark.parametrize("http", ["default", "aiohttp"])
async def test_the_host_keeps_using_the_client_on_its_own_loop(gateway, server, provider, http):
    server.will(says('{"kind": "action"}'))
    http_client = (openai if provider == "openai" else anthropic).DefaultAioHttpClient() if http == "aiohttp" else None
    async with client_at(server, provider, max_retries=0, http_client=http_client) as client:
        create = client.chat.completions.create if provider == "openai" else client.messages.create
        asking = gateway(LLM(f"{provider}/small", client=client, attempts=1))
        for _ in range(3):
            await create(model="small", max_tokens=9, messages=[])
            assert (await asyncio.wrap_future(asking.submit(question(), deadline=10))).degraded is None
        assert len(server.connections) == 2
        asking.close()
        gc.collect()
        eventually(lambda: len(server.connections) == 1)
        await create(model="small", max_tokens=9, messages=[])
        assert (client.is_closed(), server.count) == (False, 7)


def test_the_clients_transport_and_hooks_are_used_and_never_closed(gateway, provider):
    seen = []

    class Transport(httpx2.AsyncBaseTransport):
        async def handle_async_request(self, request):
            return httpx2.Response(200, json=completion(provider, '{"kind": "action"}'))

        async def aclose(self):
            seen.append("closed")

    async def hook(request):
        seen.append(request.url.host)

    http = httpx2.AsyncClient(transport=Transport(), event_hooks={"request": [hook]})
    client = SDKS[provider][1](base_url="http://mock.test", api_key="k", http_client=http)
    asking = gateway(LLM(f"{provider}/small", client=client))
    assert ask(asking).answer.kind == "action"
    asking.close()
    assert seen == ["mock.test"]


@respx.mock
def test_a_plain_httpx_client_works_with_respx(gateway):
    route = respx.post("http://mock.test/chat/completions")
    route.respond(json=completion("openai", '{"kind": "action"}'))
    client = openai.AsyncOpenAI(base_url="http://mock.test", api_key="k", http_client=httpx.AsyncClient())
    assert ask(gateway(LLM("openai/small", client=client))).answer.kind == "action"
    assert route.call_count == 1


def test_an_azure_client_reaches_its_deployment(gateway, server):
    client = openai.AsyncAzureOpenAI(azure_endpoint=server.url("anthropic"), api_key="k", api_version="1")
    assert ask(gateway(LLM("openai/mine", client=client))).answer is not None
    assert server.requests[0].path == "/openai/deployments/mine/chat/completions?api-version=1"


def test_a_vertex_client_reaches_its_model(gateway, server):
    client = anthropic.AsyncAnthropicVertex(region="r", project_id="p", access_token="t", base_url=server.url())
    assert ask(gateway(LLM("anthropic/small", client=client))).answer is not None
    assert server.requests[0].path.endswith("/models/small:rawPredict")


def test_a_bedrock_client_reaches_its_model(gateway, server):
    client = anthropic.AsyncAnthropicBedrock(aws_region="r", api_key="t", base_url=server.url("anthropic"))
    assert ask(gateway(LLM("anthropic/small", client=client))).answer is not None
    assert server.requests[0].path == "/model/small/invoke"


@pytest.mark.parametrize("make", [openai.OpenAI, anthropic.AsyncAnthropic, dict])
def test_a_sync_or_foreign_client_is_refused(gateway, make):
    with pytest.raises(ConfigError, match="async client of the openai SDK"):
        gateway(LLM("openai/small", client=make(api_key="k")))
