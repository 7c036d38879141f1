import json
import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import router.text.clean
from router import Output, Router
from router.server import create_app
from tests.support.provider import answer, eventually, hang, when
from tests.support.serving import serving

TEXT = "Write 10 blogs for my site"


def send(client, path, fields, missing=0):
    body = json.dumps(fields).encode()
    head = f"POST {path} HTTP/1.1\r\nhost: localhost\r\ncontent-type: application/json\r\n"
    connection = socket.create_connection(("127.0.0.1", client.base_url.port))
    connection.sendall(f"{head}content-length: {len(body) + missing}\r\n\r\n".encode() + body)
    return connection


@pytest.mark.parametrize(
    ("path", "text"),
    [("/v1/classify", TEXT), ("/v1/events", TEXT), ("/v1/route", TEXT + " " * 50_000)],
    ids=["call", "stream", "large"],
)
def test_a_client_that_leaves_cancels_its_llm_request(serve, provider, caplog, path, text):
    provider.will(hang(), answer(shape="budget"))
    client = serve(Router(provider.llm(max_concurrency=1)))
    with send(client, path, {"text": text, "escalate": "always"}):
        eventually(lambda: provider.active == 1)
    eventually(lambda: provider.active == 0)
    assert client.post("/v1/classify", json={"text": TEXT}).json()["shape"] == "budget"
    assert provider.count == 2
    assert not [record for record in caplog.records if record.levelname == "ERROR"]


def test_a_client_that_leaves_in_mid_body_starts_nothing(serve, caplog):
    decisions = []
    client = serve(Router(on_decision=decisions.append))
    send(client, "/v1/triage", {"text": "add a button"}, missing=5).close()
    client.post("/v1/triage", json={"text": "hello"})
    assert [turn.kind for turn in decisions] == ["greeting"]
    assert not caplog.records


def test_the_guess_arrives_while_the_llm_is_still_thinking(serve, provider):
    released = threading.Event()
    provider.will(when(released, answer()))
    with serve(Router(provider.llm())).stream("POST", "/v1/events", json={"text": TEXT}) as reply:
        lines = reply.iter_lines()
        assert next(lines) == "event: provisional"
        eventually(lambda: provider.active == 1)
        released.set()
        assert "event: decision" in lines


@pytest.mark.parametrize("path", ["/v1/route", "/v1/events"])
def test_others_are_served_while_a_large_text_is_cleaned(serve, monkeypatch, path):
    cleaning, released = threading.Event(), threading.Event()
    own_spans = router.text.clean.own_spans

    def held(text, *rest):
        if len(text) > 100_000:
            cleaning.set()
            assert released.wait(20)
        return own_spans(text, *rest)

    monkeypatch.setattr(router.text.clean, "own_spans", held)
    client = serve()
    with ThreadPoolExecutor() as pool:
        large = pool.submit(client.post, path, json={"text": "add a button " * 20_000})
        assert cleaning.wait(20)
        assert client.post("/v1/triage", json={"text": "hello"}).json()["kind"] == "greeting"
        released.set()
        assert large.result().status_code == 200


def test_a_large_text_gets_the_librarys_decision(client):
    text = f"{TEXT}\n```\n{'x = 1' * 100_000}\n```"
    reply = client.post("/v1/classify", json={"text": text})
    assert Output.model_validate_json(reply.content) == Router().classify_sync(text)


def test_a_host_that_replays_the_body_does_not_make_it_spin():
    app, reads = create_app(Router()), []

    async def host(scope, receive, send):
        async def replay():
            reads.append(1)
            assert len(reads) < 100
            return {"type": "http.request", "body": b'{"text": "hello"}'.ljust(50_000)}

        await app(scope, replay if scope["type"] == "http" else receive, send)

    with serving(host) as client:
        assert client.post("/v1/triage", json={}).json()["kind"] == "greeting"
    assert len(reads) <= 2


@pytest.mark.parametrize(("last", "status"), [("1", 200), ("NaN", 422), ("1,", 422), ("[" * 5000, 422)], ids=range(4))
def test_a_body_of_very_many_values_is_held_to_the_same_json(client, last, status):
    body = f'{{"text": "hello", "page": [{"1," * 60_000}{last}]}}'
    assert client.post("/v1/triage", content=body, headers={"content-type": "application/json"}).status_code == status
