import httpx2
import pytest

from router import Router
from router.server import create_app
from router.testing import FakeLLM

HELLO = {"text": "hello"}


def status(client, **headers):
    return client.post("/v1/triage", json=HELLO, headers=headers).status_code


@pytest.mark.parametrize("host", ["localhost", "LOCALHOST:8000", "127.0.0.1:1", "[::1]:8000"])
def test_loopback_names_are_served(client, host):
    assert status(client, host=host) == 200


@pytest.mark.parametrize(
    "host", ["other.example", "localhost.other.example", "127.0.0.1.other.example", "localhost:80@other.example", ""]
)
def test_other_host_headers_are_refused_on_every_path(client, host):
    assert status(client, host=host) == 403
    assert "Host" in client.get("/", headers={"host": host}).json()["error"]


async def test_without_a_token_a_public_address_serves_nobody():
    # The transport calls the app in this process: the address only goes into the ASGI scope.
    transport = httpx2.ASGITransport(create_app(Router()))
    async with httpx2.AsyncClient(transport=transport, base_url="http://192.0.2.1") as client:
        reply = await client.post("/v1/triage", json=HELLO, headers={"host": "localhost"})
    assert reply.status_code == 403


@pytest.mark.parametrize("origin", ["https://other.example", "null", "http://127.0.0.1:1", "http://localhost", ""])
def test_pages_of_other_origins_are_refused(client, origin):
    assert status(client, origin=origin) == 403
    preflight = client.options("/v1/triage", headers={"origin": origin, "access-control-request-method": "POST"})
    assert "access-control-allow-origin" not in preflight.headers


def test_its_own_page_may_call(client):
    assert status(client, origin=f"http://127.0.0.1:{client.base_url.port}") == 200


def test_listed_hosts_replace_loopback(serve):
    client = serve(hosts=["App.example", "backend"])
    assert status(client, host="app.example:8443") == 200
    assert status(client, host="backend:8000", origin="https://app.example") == 200
    assert status(client, host="app.example", origin="https://app.example:9") == 403
    assert status(client, host="other.example") == 403
    assert status(client) == 403


def test_a_token_guards_every_post_and_nothing_is_spent_without_it(serve):
    llm = FakeLLM()
    client = serve(Router(llm), token="s3cret")
    body = {"text": "hello", "escalate": "always"}
    for path in (path for path, methods in client.get("/openapi.json").json()["paths"].items() if "post" in methods):
        for wrong in (None, b"Bearer", b"Bearer s3cre", b"Bearer s3cret2", b"Basic s3cret", b"s3cret", b"Bearer \xff"):
            reply = client.post(path, json=body, headers={"authorization": wrong} if wrong else {})
            assert (reply.status_code, reply.headers["www-authenticate"]) == (401, "Bearer")
    assert llm.questions == []
    assert client.post("/v1/triage", json=body, headers={"authorization": "bearer s3cret"}).json()["source"] == "llm"


def test_with_a_token_any_host_is_served_but_no_other_origin(serve):
    client = serve(token="s3cret")
    assert status(client, host="router.example", authorization="Bearer s3cret") == 200
    assert status(client, origin="https://other.example", authorization="Bearer s3cret") == 403


def test_the_public_pages_need_no_token_and_do_not_hold_it(serve):
    client = serve(token="s3cret")
    for path in ("/", "/healthz", "/openapi.json"):
        reply = client.get(path)
        assert reply.status_code == 200
        assert "s3cret" not in reply.text
