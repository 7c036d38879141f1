"""What goes out, and to whom."""

import json
import logging

import anthropic
import httpx
import openai
import pytest

from router.errors import ConfigError
from router.llm.config import LLM
from router.llm.providers import PROVIDERS
from tests.support.provider import INPUT_TOKENS, OUTPUT_TOKENS, answer, completion, says, status
from tests.support.questions import Answer, ask

HOSTED = {
    "openai": "https://api.openai.com/v1/chat/completions",
    "anthropic": "https://api.anthropic.com/v1/messages",
}


def test_one_request_gives_a_validated_answer_and_its_cost(gateway, server, provider):
    server.will(answer(kind="action", action_type="fix_bug"))
    reply = ask(gateway(server.llm(provider, reliability=0.8)))
    assert reply.answer == Answer(kind="action", action_type="fix_bug")
    assert (reply.degraded, reply.reliability, reply.cached, server.count) == (None, 0.8, False, 1)
    assert reply.usage.model_dump() == {
        "model": f"{provider}/small",
        "requests": 1,
        "input_tokens": INPUT_TOKENS,
        "output_tokens": OUTPUT_TOKENS,
    }


def test_the_schema_is_strict_and_no_temperature_is_sent(gateway, server, provider):
    ask(gateway(server.llm(provider)))
    request = server.requests[0]
    assert request.schema["required"] == ["kind", "action_type", "reposted"]
    assert request.schema["additionalProperties"] is False
    assert "default" not in json.dumps(request.schema)
    assert "temperature" not in request.body
    assert request.body["max_completion_tokens" if provider == "openai" else "max_tokens"] == 2048


def test_text_is_sent_verbatim_in_the_user_role(gateway, server, provider):
    ask(gateway(server.llm(provider)), "{{ 7*7 }}")
    assert server.requests[0].body["messages"][-1] == {"role": "user", "content": '{"request": "{{ 7*7 }}"}'}


def test_params_reach_the_body_and_headers(gateway, server, provider):
    ask(gateway(server.llm(provider, params={"temperature": 0, "extra_headers": {"x-team": "a"}})))
    assert (server.requests[0].body["temperature"], server.requests[0].headers["x-team"]) == (0, "a")


def test_a_none_param_leaves_a_field_out(gateway, server):
    ask(gateway(server.llm(params={"max_completion_tokens": None, "max_tokens": 99})))
    assert {k: v for k, v in server.requests[0].body.items() if "tokens" in k} == {"max_tokens": 99}


def test_anthropic_effort_stands_beside_the_schema(gateway, server):
    ask(gateway(server.llm("anthropic", params={"output_config": {"effort": "low"}})))
    assert server.requests[0].body["output_config"].keys() == {"effort", "format"}


@pytest.mark.parametrize("structured", ["json", "text"])
def test_a_server_without_schema_support_gets_the_schema_in_the_prompt(gateway, server, provider, structured):
    server.will(says('Sure: {"kind": "action"}'))
    assert ask(gateway(server.llm(provider, structured=structured))).answer.kind == "action"
    body = server.requests[0].body
    json_mode = (provider, structured) == ("openai", "json")
    assert body.get("response_format") == ({"type": "json_object"} if json_mode else None)
    assert "output_config" not in body
    assert "add_feature" in json.dumps(body)


def test_a_refused_schema_points_to_the_option(gateway, server):
    server.will(status(400, message="response_format json_schema is not supported"))
    assert 'structured="json"' in ask(gateway(server.llm())).degraded.detail


@pytest.mark.parametrize("api_key", [None, "explicit"])
def test_another_server_gets_nothing_from_the_environment(gateway, server, provider, monkeypatch, api_key):
    for name in ("API_KEY", "AUTH_TOKEN", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"{provider.upper()}_{name}", "SECRET")
    monkeypatch.setenv(
        f"{provider.upper()}_CUSTOM_HEADERS", "Authorization: SECRET\nUser-Agent: SECRET\nX-Gateway: SECRET"
    )
    ask(gateway(server.llm(provider, api_key=api_key)))
    headers = str(server.requests[0].headers)
    assert "SECRET" not in headers
    assert ("explicit" in headers) == bool(api_key)


def test_the_provider_gets_the_key_from_its_variable(gateway, provider, monkeypatch, httpx2_mock):
    monkeypatch.setenv(f"{provider.upper()}_API_KEY", "from-env")
    reply = httpx.Response(200, json=completion(provider, '{"kind": "action"}'))
    route = httpx2_mock.post(HOSTED[provider]).mock(return_value=reply)
    assert ask(gateway(LLM(f"{provider}/small"))).answer.kind == "action"
    assert route.call_count == 1
    assert "from-env" in str(route.calls[0].request.headers.raw)


def test_a_missing_key_is_an_error_when_building(gateway, provider, monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    with pytest.raises(ConfigError, match=f"{provider.upper()}_API_KEY"):
        gateway(LLM(f"{provider}/small"))


def test_a_redirect_is_not_followed(gateway, server, spare, provider):
    server.will(status(307, headers={"location": spare.url(provider)}))
    assert ask(gateway(server.llm(provider))).degraded.cause == "bad_request"
    assert spare.count == 0


@pytest.mark.parametrize(
    "behaviour",
    [answer(), status(400, message="SECRET"), status(401, message="SECRET"), says('{"kind": "SECRET"}')],
)
def test_neither_text_nor_key_reaches_a_log_or_a_detail(gateway, server, provider, behaviour, caplog):
    caplog.set_level(logging.DEBUG)
    server.will(behaviour)
    reply = ask(gateway(server.llm(provider, api_key="SECRET")), "SECRET")
    assert "SECRET" not in caplog.text + repr(reply)
    assert not [record for record in caplog.records if record.levelno >= logging.ERROR]


def test_a_secret_in_the_url_reaches_no_log_and_the_hosts_requests_still_do(gateway, server, provider, caplog):
    caplog.set_level(logging.DEBUG)
    url = server.url(provider).replace("//", "//SECRET:SECRET@") + "/SECRET"
    server.will(status(500), answer())
    assert ask(gateway(LLM(f"{provider}/small", base_url=url, params={"extra_query": {"key": "SECRET"}}))).answer
    assert server.requests[0].path.endswith("?key=SECRET")
    server.will(says("hello"))
    httpx.post(server.url(), json={})
    assert "SECRET" not in caplog.text
    assert caplog.text.count("HTTP Request: POST") == 1


def test_another_server_gets_its_urls_password_and_its_own_cookie(gateway, server):
    server.will(status(500, headers={"set-cookie": "node=7"}), answer())
    ask(gateway(LLM("openai/small", base_url=server.url().replace("//", "//me:pw@"))))
    assert (server.requests[1].headers["authorization"], server.requests[1].headers["cookie"]) == (
        "Basic bWU6cHc=",
        "node=7",
    )


def test_a_provider_is_one_row_and_its_key_goes_to_it_alone(gateway, server, spare, monkeypatch):
    row = {"base_url": server.url(), "key_variable": "ACME_KEY", "token_limit": "max_tokens", "structured": "json"}
    monkeypatch.setitem(PROVIDERS, "acme", PROVIDERS["openai"]._replace(**row))
    monkeypatch.setenv("OPENAI_API_KEY", "SECRET")
    monkeypatch.setenv("OPENAI_ORG_ID", "SECRET")
    with pytest.raises(ConfigError, match="ACME_KEY"):
        gateway(LLM("acme/small"))
    monkeypatch.setenv("ACME_KEY", "acme-key")
    for each in (server, spare):
        each.will(says('{"kind": "action"}'))
    assert ask(gateway(LLM("acme/small"))).answer.kind == "action"
    ask(gateway(LLM("acme/small", base_url=spare.url())))
    [request] = server.requests
    assert (request.body["max_tokens"], request.body["response_format"]) == (2048, {"type": "json_object"})
    assert request.headers["authorization"] == "Bearer acme-key"
    assert "SECRET" not in str(request.headers)
    assert "acme-key" not in str(spare.requests[0].headers)


def test_another_server_gets_the_protocols_headers_as_the_sdk_sends_them(gateway, server, provider):
    make = openai.AsyncOpenAI if provider == "openai" else anthropic.AsyncAnthropic
    ask(gateway(LLM(f"{provider}/small", client=make(base_url=server.url(provider), api_key="k"))))
    ask(gateway(server.llm(provider, api_key="k")))
    sdks, ours = (request.headers | {"content-length": ""} for request in server.requests)
    assert ours == {name: value for name, value in sdks.items() if not name.startswith("x-stainless")}
