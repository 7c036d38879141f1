import json
import socket
import urllib.error
import urllib.request

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

JSON = {"content-type": "application/json"}
LIMIT = 8 * 1024 * 1024
POSTS = ["/v1/route", "/v1/triage", "/v1/classify", "/v1/events", "/v1/propose", "/v1/confirm"]

NOT_AN_OBJECT = {
    "empty": b"",
    "cut short": b'{"text": "hi',
    "trailing": b'{"text": "hi"} x',
    "not UTF-8": b'{"text": "\xff"}',
    "UTF-16": '{"text": "hi"}'.encode("utf-16"),
    "lone surrogate": rb'{"text": "a \ud83c b"}',
    "lone surrogate in a key": rb'{"text": "hi", "\udc00": 1}',
    "deep": b'{"text": "hi", "page": ' + b"[" * 100_000 + b"]" * 100_000 + b"}",
    "long number": b'{"text": "hi", "page": ' + b"9" * 100_000 + b"}",
    "NaN": b'{"text": "hi", "deadline": NaN}',
    "array": b"[]",
    "null": b"null",
}


@pytest.mark.parametrize("body", NOT_AN_OBJECT.values(), ids=NOT_AN_OBJECT)
def test_a_body_that_is_no_json_object_gets_422_everywhere(client, body):
    for path in POSTS:
        reply = client.post(path, content=body, headers=JSON)
        assert (reply.status_code, list(reply.json())) == (422, ["error"])
        assert "JSON" in reply.json()["error"]


@pytest.mark.parametrize("path", ["/v1/route", "/v1/events"])
@pytest.mark.parametrize(
    ("fields", "named"),
    [
        ({"text": None}, "text"),
        ({"text": 7}, "text"),
        ({"text": [{"type": "text", "text": 7}]}, "text"),
        ({"text": "a" * 1_000_001}, "1,000,000"),
        ({"history": "hi"}, "history"),
        ({"history": [7]}, "history"),
        ({"shape": "poem"}, "itinerary"),
        ({"output_as": ["list"]}, "output_as"),
        ({"shapes": {"project": 1}}, "shapes"),
        ({"shapes": []}, "shapes"),
        ({"content_mode": "yes"}, "content_mode"),
        ({"shape": "budget", "content_mode": True}, "content_mode"),
        ({"escalate": "always"}, "LLM"),
        ({"tag": 7}, "tag"),
        ({"self": 1}, "no argument 'self'"),
        *(({"deadline": deadline}, "deadline") for deadline in (0, True, "3", 301, 1e308, 10**400)),
    ],
    ids=lambda value: ascii(value)[:40],
)
def test_a_bad_argument_gets_422_and_is_named(client, path, fields, named):
    reply = client.post(path, json={"text": "hello", **fields})
    assert reply.status_code == 422
    assert named in reply.json()["error"]


def test_a_missing_text_is_named(client):
    assert client.post("/v1/route", json={}).json() == {"error": "text: Field required"}


NAMES = st.sampled_from(
    "text history page intent shape shapes output_as content_mode ask deadline tag role content type "  # noqa: SIM905
    "proposal choice decision data version checksum kind label user".split()
)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8) | NAMES,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(NAMES, inner, max_size=3),
    max_leaves=6,
)


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(st.sampled_from(POSTS), st.dictionaries(NAMES, VALUES, max_size=2))
def test_no_json_makes_the_server_fail(client, path, fields):
    plausible = {"/v1/confirm": {"proposal": fields, "choice": 0}, "/v1/propose": {"decision": fields}}
    body = json.dumps(plausible.get(path, {"text": "hello"}) | fields)
    assert client.post(path, content=body, headers=JSON).status_code in (200, 422)


@pytest.mark.parametrize(
    "media", [None, "text/plain", "application/x-www-form-urlencoded", "text/plain; application/json"]
)
def test_only_json_bodies_are_read(client, media):
    reply = client.post("/v1/route", content=b'{"text": "hi"}', headers={"content-type": media} if media else {})
    assert reply.status_code == 422
    assert "application/json" in reply.json()["error"]


def test_a_charset_may_follow_the_media_type(client):
    headers = {"content-type": "Application/JSON; charset=utf-8"}
    assert client.post("/v1/route", content=b'{"text": "hi"}', headers=headers).status_code == 200


@pytest.mark.parametrize("chunked", [False, True])
@pytest.mark.parametrize(("size", "status"), [(LIMIT, 200), (LIMIT + 1, 413)])
def test_the_body_limit_is_8_mb(client, chunked, size, status):
    body = b'{"text": "hello"}'.ljust(size)
    assert client.post("/v1/triage", content=iter([body]) if chunked else body, headers=JSON).status_code == status


@pytest.mark.parametrize(
    "unfinished",
    [b"content-length: 9000000\r\n\r\n", b"transfer-encoding: chunked\r\n\r\nffffff\r\n" + b" " * (LIMIT + 1)],
    ids=["declared", "chunked"],
)
def test_the_limit_holds_before_the_body_has_ended(client, unfinished):
    with socket.create_connection(("127.0.0.1", client.base_url.port), timeout=30) as connection:
        connection.sendall(b"POST /v1/route HTTP/1.1\r\nhost: localhost\r\ncontent-type: application/json\r\n")
        connection.sendall(unfinished)
        assert connection.recv(100).startswith(b"HTTP/1.1 413")


def test_a_client_that_reads_only_after_sending_still_hears_413(client):
    request = urllib.request.Request(str(client.base_url.join("/v1/route")), b" " * (3 * LIMIT), JSON)
    with pytest.raises(urllib.error.HTTPError) as refused:
        urllib.request.urlopen(request, timeout=30)
    with refused.value as reply:
        assert (reply.code, json.load(reply)) == (413, {"error": "the body is over the limit of 8 MB"})
