"""A loopback server that speaks both providers' wires and misbehaves on request.

Its replies are written by hand. None of them is a recording.
"""

import json
import socket
import struct
import threading
import time
from collections import deque
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from router.llm.config import LLM

PROVIDERS = ("openai", "anthropic")
INPUT_TOKENS, OUTPUT_TOKENS = 120, 15


@dataclass(frozen=True)
class Request:
    path: str
    headers: dict
    body: dict

    @property
    def provider(self):
        return "openai" if "chat/completions" in self.path else "anthropic"

    @property
    def schema(self):
        if self.provider == "openai":
            return self.body["response_format"]["json_schema"]["schema"]
        return self.body["output_config"]["format"]["schema"]


def completion(provider, text, stop=None):
    if provider == "openai":
        message = {"role": "assistant", "content": text}
        return {
            "id": "chatcmpl-1",
            "object": "chat.completion",
            "created": 1,
            "model": "small",
            "choices": [{"index": 0, "message": message, "finish_reason": stop or "stop"}],
            "usage": {
                "prompt_tokens": INPUT_TOKENS,
                "completion_tokens": OUTPUT_TOKENS,
                "total_tokens": INPUT_TOKENS + OUTPUT_TOKENS,
            },
        }
    return {
        "id": "msg_1",
        "type": "message",
        "role": "assistant",
        "model": "small",
        "content": [] if text is None else [{"type": "text", "text": text}],
        "stop_reason": stop or "end_turn",
        "usage": {"input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS},
    }


def _first_valid(field):
    if "anyOf" in field:
        return None
    return field["enum"][0] if "enum" in field else False


# A behaviour is a function of the connection and the request.


def answer(**labels):
    """A valid answer to whatever schema was sent: these labels, and else the first valid values."""

    def behave(connection, request):
        fields = request.schema["properties"]
        says(json.dumps({name: labels.get(name, _first_valid(field)) for name, field in fields.items()}))(
            connection, request
        )

    return behave


def says(text, *, openai_stop=None, anthropic_stop=None):
    def behave(connection, request):
        stop = openai_stop if request.provider == "openai" else anthropic_stop
        connection.respond(200, json.dumps(completion(request.provider, text, stop)))

    return behave


def refusal():
    return says(None, openai_stop="content_filter", anthropic_stop="refusal")


def truncated(text='{"ki'):
    return says(text, openai_stop="length", anthropic_stop="max_tokens")


def status(code, *, headers=None, message="something went wrong", error_code=None):
    body = json.dumps({"type": "error", "error": {"type": "error", "message": message, "code": error_code}})
    return lambda connection, request: connection.respond(code, body, headers)


def raw(body, content_type="application/json"):
    return lambda connection, request: connection.respond(200, body, {"content-type": content_type})


def sends(body):
    """HTTP 200 with this JSON value."""
    return raw(json.dumps(body))


def choice(**fields):
    """An OpenAI completion whose one choice has just these fields."""
    return sends({**completion("openai", ""), "choices": [fields]})


def after(seconds, behaviour):
    def behave(connection, request):
        connection.server.stopping.wait(seconds)
        behaviour(connection, request)

    return behave


def when(event, behaviour):
    """Holds the reply until the test sets `event`."""

    def behave(connection, request):
        event.wait(30)
        behaviour(connection, request)

    return behave


def hang():
    """Says nothing until the client hangs up."""

    def behave(connection, request):
        connection.close_connection = True
        connection.connection.recv(1)

    return behave


def trickle():
    """A byte at a time, so that no read ever times out."""

    def behave(connection, request):
        connection.close_connection = True
        connection.wfile.write(b"HTTP/1.1 200 OK\r\ncontent-length: 1000000\r\n\r\n")
        while not connection.server.stopping.wait(0.02):
            connection.wfile.write(b" ")

    return behave


def reset():
    def behave(connection, request):
        connection.close_connection = True
        connection.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        connection.connection.close()

    return behave


def cut_off():
    def behave(connection, request):
        connection.close_connection = True
        connection.wfile.write(b'HTTP/1.1 200 OK\r\ncontent-length: 500\r\n\r\n{"id":')

    return behave


class _Connection(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with self.server.lock:
            self.server.connections.add(self.connection)
        try:
            super().handle()
        except OSError:
            pass  # Clients hang up on purpose.
        finally:
            with self.server.lock:
                self.server.connections.discard(self.connection)

    def do_POST(self):
        length = int(self.headers.get("content-length", 0))
        content = self.rfile.read(length)
        if not content or len(content) < length:
            self.close_connection = True
            return
        headers = {name.lower(): value for name, value in self.headers.items()}
        request = Request(self.path, headers, json.loads(content))
        server = self.server
        with server.lock:
            server.requests.append(request)
            server.count += 1
            server.active += 1
            server.peak = max(server.peak, server.active)
            behaviour = server.script.popleft() if len(server.script) > 1 else server.script[0]
        self._is_active = True
        try:
            behaviour(self, request)
        finally:
            self._finish()

    def _finish(self):
        with self.server.lock:
            self.server.active -= self._is_active
        self._is_active = False

    def respond(self, code, body, headers=None):
        content = body if isinstance(body, bytes) else body.encode()
        lines = {"content-type": "application/json", "content-length": len(content), **(headers or {})}
        head = f"HTTP/1.1 {code} Reply\r\n" + "".join(f"{name}: {value}\r\n" for name, value in lines.items())
        self._finish()  # Before the client can see the reply and send its next request.
        self.wfile.write(head.encode() + b"\r\n" + content)

    def log_message(self, *args):
        pass


class Provider(ThreadingHTTPServer):
    """Use it as a context manager. `count` is the requests received, and `peak` the most at once."""

    request_queue_size = 512

    def __init__(self, *behaviours):
        super().__init__(("127.0.0.1", 0), _Connection)
        self.lock = threading.Lock()
        self.stopping = threading.Event()
        self.requests = deque(maxlen=1000)
        self.connections = set()
        self.count = self.active = self.peak = 0
        self.will(*behaviours or [answer()])

    def will(self, *behaviours):
        """One behaviour for each request to come. The last one stays."""
        self.script = deque(behaviours)

    def url(self, provider="openai"):
        return f"http://127.0.0.1:{self.server_port}" + ("/v1" if provider == "openai" else "")

    def llm(self, provider="openai", **options):
        """An LLM at this server. Its deadline is long, so that a busy machine fails no test."""
        return LLM(f"{provider}/small", base_url=self.url(provider), **{"deadline": 30, **options})

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.stopping.set()
        self.shutdown()
        self.server_close()


def eventually(condition, seconds=10):
    """Wait for something that another thread or process is about to make true."""
    give_up = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < give_up, "it never happened"
        time.sleep(0.005)
