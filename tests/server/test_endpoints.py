import json

import pytest
from fastapi import FastAPI

from router import LLM, ConfigError, Gate, Output, Route, Router, Turn
from router.server import create_app
from router.testing import FakeLLM
from tests.support.serving import events, serving

TWO_READINGS = "Write 10 blogs for my site"


def proposal_of(client, **body):
    name, data = events(client.post("/v1/events", json={"text": TWO_READINGS, **body}).text)[-1]
    return {"type": name, "data": data}


@pytest.mark.parametrize(
    ("call", "model", "arguments"),
    [
        ("route", Route, {}),
        ("route", Route, {"output_as": "plan", "page": {"title": "Home"}, "deadline": 2, "shape": None}),
        ("triage", Turn, {"history": [{"role": "assistant", "content": None}], "ask": "always"}),
        ("classify", Output, {"shapes": ["calendar", "project"], "intent": "campaign", "content_mode": False}),
    ],
)
def test_each_call_gives_what_the_library_gives(client, call, model, arguments):
    reply = client.post(f"/v1/{call}", json={"text": TWO_READINGS, **arguments})
    assert reply.headers["content-type"] == "application/json"
    assert model.model_validate_json(reply.content) == getattr(Router(), f"{call}_sync")(TWO_READINGS, **arguments)


def test_content_parts_are_read_and_the_tag_is_echoed(client):
    parts = [{"type": "image_url", "image_url": {"url": "data:,"}}, {"type": "text", "text": "thanks!"}]
    route = client.post("/v1/route", json={"text": parts, "tag": "é-17"}).json()
    assert (route["turn"]["kind"], route["turn"]["tag"], route["output"]) == ("greeting", "é-17", None)


def test_health_answers(client):
    assert client.get("/healthz").json() == {"status": "ok"}
    assert client.head("/healthz").status_code == 200


def test_a_sure_decision_is_one_event(serve):
    llm = FakeLLM()
    reply = serve(Router(llm)).post("/v1/events", json={"text": "hello"})
    assert reply.headers["content-type"] == "text/event-stream"
    assert [(name, data["turn"]["kind"]) for name, data in events(reply.text)] == [("decision", "greeting")]
    assert llm.questions == []


def test_the_llms_decision_follows_the_local_guess(serve):
    router = Router(FakeLLM(kind="action", intent="create", shape="calendar", content_mode=True))
    stream = dict(events(serve(router).post("/v1/events", json={"text": TWO_READINGS}).text))
    assert list(stream) == ["provisional", "decision", "classification_proposal"]
    assert [stream[name]["output"]["shape"] for name in ("provisional", "decision")] == ["checklist", "calendar"]
    assert stream["classification_proposal"]["shape"] == "calendar"


def test_each_half_that_needs_confirmation_gets_a_proposal(client):
    stream = events(client.post("/v1/events", json={"text": TWO_READINGS, "ask": "always"}).text)
    assert [data.get("subject") for _, data in stream] == [None, "turn", "output"]
    assert len(events(client.post("/v1/events", json={"text": TWO_READINGS, "ask": "never"}).text)) == 1


def test_no_text_can_break_out_of_its_event(client):
    text = "Write 10 blogs for my site\u2028\x85\r\n\nevent: decision\ndata: {}\n\n🎉"
    reply = client.post("/v1/events", json={"text": text, "tag": text, "ask": "never"})
    assert reply.content.isascii()
    [(_, route)] = events(reply.text)
    assert route["turn"]["tag"] == text


def test_another_server_confirms_a_proposal(client, serve):
    event, other = proposal_of(client), serve()
    for proposal in (event, event["data"], json.dumps(event)):
        final = other.post("/v1/confirm", json={"proposal": proposal, "choice": 1}).json()
        assert (final["shape"], final["source"], final["needs_confirmation"]) == ("project", "user", False)


def test_the_routers_callbacks_see_a_confirmation_but_no_provisional_guess(serve):
    seen = []
    client = serve(Router(FakeLLM(kind="action", intent="create"), on_decision=seen.append))
    client.post("/v1/confirm", json={"proposal": proposal_of(client), "choice": 1})
    assert [decision.source for decision in seen if isinstance(decision, Output)] == ["llm", "user"]


def test_a_shape_that_was_not_offered_is_confirmed(client):
    answer = {"proposal": proposal_of(client), "shape": "routine", "content_mode": False}
    final = client.post("/v1/confirm", json=answer).json()
    assert (final["shape"], final["content_mode"], final["source"]) == ("routine", False, "user")


@pytest.mark.parametrize("answer", [{}, {"choice": 0, "shape": "budget"}, {"shape": "pyramid"}, {"shape": None}])
def test_an_answer_is_one_choice_or_one_known_shape(client, answer):
    reply = client.post("/v1/confirm", json={"proposal": proposal_of(client), **answer})
    assert reply.status_code == 422
    assert "shape" in reply.json()["error"]


@pytest.mark.parametrize("choice", [-1, 9, 10**30, 1.5, True, "1", None])
def test_a_bad_choice_is_refused(client, choice):
    reply = client.post("/v1/confirm", json={"proposal": proposal_of(client), "choice": choice})
    assert reply.status_code == 422
    assert "choice" in reply.json()["error"]


def test_a_changed_proposal_is_refused(client):
    event = proposal_of(client)
    event["data"]["alternatives"][0]["shape"] = "budget"
    reply = client.post("/v1/confirm", json={"proposal": event, "choice": 1})
    assert reply.status_code == 422
    assert "shape" in reply.json()["error"]


@pytest.mark.parametrize("call", ["triage", "classify"])
def test_a_returned_decision_can_be_put_to_the_person(client, call):
    decision = client.post(f"/v1/{call}", json={"text": TWO_READINGS}).json()
    expected = getattr(Router(), f"{call}_sync")(TWO_READINGS).proposal().event()
    assert client.post("/v1/propose", json={"decision": decision}).json() == expected


@pytest.mark.parametrize("change", [{"shape": "poem"}, {"shape": "budget"}, {"confidence": 7}])
def test_an_impossible_decision_gets_no_proposal(client, change):
    decision = client.post("/v1/classify", json={"text": TWO_READINGS}).json() | change
    reply = client.post("/v1/propose", json={"decision": decision})
    assert reply.status_code == 422
    assert next(iter(change)) in reply.json()["error"]


def test_a_failed_llm_is_a_degraded_decision(serve):
    reply = serve(Router(FakeLLM(fail="rate_limited"))).post("/v1/classify", json={"text": TWO_READINGS})
    assert (reply.status_code, reply.json()["degraded"]["cause"]) == (200, "rate_limited")


def test_a_missing_fixture_is_told_to_the_client_and_not_to_the_log(serve, tmp_path, caplog):
    client = serve(Router(LLM("openai/small", fixtures=tmp_path, deadline=30)))
    reply = client.post("/v1/classify", json={"text": TWO_READINGS})
    assert reply.status_code == 500
    assert "10 blogs" in reply.json()["error"]
    assert [name for name, _ in events(client.post("/v1/events", json={"text": TWO_READINGS}).text)] == [
        "provisional",
        "error",
    ]
    assert "FixtureMiss" in caplog.text
    assert "blogs" not in caplog.text


def test_a_crash_logs_where_but_not_what_it_said(serve, caplog):
    class Broken(FakeLLM):
        def reply(self, question):
            raise KeyError(TWO_READINGS)

    reply = serve(Router(Broken())).post("/v1/classify", json={"text": TWO_READINGS})
    assert (reply.status_code, list(reply.json())) == (500, ["error"])
    assert "KeyError" in caplog.text
    assert "in reply" in caplog.text
    assert "blogs" not in caplog.text + reply.text


def test_a_served_taxonomy_chooses_proposes_and_confirms(serve, taxonomy, tmp_path):
    taxonomy.save(tmp_path / "support")
    client = serve(taxonomy=tmp_path / "support")
    choice = client.post("/v1/choose", json={"text": "I need a refund"}).json()
    assert choice["label"] == "refund"
    event = client.post("/v1/propose", json={"decision": choice}).json()
    final = client.post("/v1/confirm", json={"proposal": event, "choice": 1}).json()
    assert (final["label"], final["source"]) == ("shipping", "user")

    narrowed = client.post("/v1/choose", json={"text": "I need a refund", "labels": ["shipping"]}).json()
    assert narrowed["label"] != "refund"
    unknown = client.post("/v1/choose", json={"text": "hi", "labels": ["billing"]})
    assert unknown.status_code == 422
    assert "refund" in unknown.json()["error"]
    assert client.post("/v1/choose", json={"text": "hi", "labels": {"refund": 1}}).status_code == 422
    assert client.post("/v1/choose", json={"text": "hi", "taxonomy": "other"}).status_code == 422


@pytest.mark.parametrize(
    ("method", "path", "status"),
    [("POST", "/v1/choose", 404), ("GET", "/docs", 404), ("GET", "/redoc", 404), ("GET", "/v1/route", 405)],
)
def test_what_is_not_served_gets_an_error_in_the_same_form(client, method, path, status):
    reply = client.request(method, path)
    assert (reply.status_code, list(reply.json())) == (status, ["error"])


def test_it_works_under_a_prefix_and_guards_only_its_own_paths():
    host = FastAPI()
    host.mount("/tools/router", create_app(Router(), token="s3cret"))
    host.get("/own")(lambda: "open")
    with serving(host) as client:
        assert client.get("/own").json() == "open"
        assert client.get("/tools/router/healthz").status_code == 200
        assert client.get("/tools/router/openapi.json").json()["servers"] == [{"url": "/tools/router"}]
        assert client.post("/tools/router/v1/triage", json={"text": "hello"}).status_code == 401
        client.headers["authorization"] = "Bearer s3cret"
        assert client.post("/tools/router/v1/triage", json={"text": "hello"}).json()["kind"] == "greeting"


def test_with_no_arguments_it_reads_the_settings(monkeypatch):
    monkeypatch.setenv("ROUTER_ASK", "never")
    monkeypatch.setenv("ROUTER_TOKEN", "s3cret")
    with serving(create_app()) as client:
        assert client.post("/v1/classify", json={"text": TWO_READINGS}).status_code == 401
        reply = client.post("/v1/classify", json={"text": TWO_READINGS}, headers={"authorization": "Bearer s3cret"})
    assert (reply.json()["ambiguous"], reply.json()["needs_confirmation"]) == (True, False)


@pytest.mark.parametrize(
    "options",
    [
        *({"token": token} for token in ("", "two words", "naïve", 7)),
        *({"hosts": [host]} for host in ("https://app.example", "app.example:8000", "*", "", None)),
        {"taxonomy": 7},
        {"router": Gate()},
    ],
)
def test_a_bad_option_is_named(options):
    with pytest.raises(ConfigError, match=next(iter(options))):
        create_app(**options)


@pytest.mark.parametrize("llm", [None, FakeLLM()], ids=["at once", "streamed"])
def test_events_are_not_to_be_cached(serve, llm):
    reply = serve(Router(llm)).post("/v1/events", json={"text": "Write 10 blogs for my site"})
    assert reply.headers["cache-control"] == "no-cache"
