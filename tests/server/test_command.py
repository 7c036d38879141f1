import signal
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest

from tests.support.provider import answer, eventually, when
from tests.support.redis_server import RedisServer
from tests.support.serving import ROUTER, Served

TEXT = "Write 10 blogs for my site"


def llm_flags(provider):
    return "--llm", "openai/small", "--base-url", provider.url(), "--deadline", 60


def failure(*command):
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stdout) == (2, "")
    assert "Traceback" not in done.stderr
    return done.stderr


def test_it_serves_loopback_with_the_dotenv_and_logs_no_text(tmp_path, taxonomy):
    taxonomy.save(tmp_path / "support")
    (tmp_path / ".env").write_text("ROUTER_TOKEN=s3cret\n")
    token = {"authorization": "Bearer s3cret"}
    with Served(tmp_path, "--taxonomy", "support") as server:
        assert server.url.startswith("http://127.0.0.1:")
        assert server.post("/v1/choose", {"text": "refund my zebra"}).status_code == 401
        assert server.post("/v1/choose", {"text": "refund my zebra"}, headers=token).json()["label"] == "refund"
        assert server.post("/v1/route?text=zebra", {"text": "zebra", "shape": "zebra"}, headers=token).is_client_error
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(60) == 0
    assert not [word for word in ("zebra", "s3cret", "Traceback") if word in server.log]


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "router.example"])
def test_any_address_but_loopback_needs_a_token(host):
    # The missing taxonomy would stop it from listening even if the check under test were broken.
    assert "ROUTER_TOKEN" in failure(*ROUTER, "serve", "--host", host, "--taxonomy", "missing")


def test_a_port_in_use_is_one_message():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "cannot listen" in failure(*ROUTER, "serve", "--port", str(taken.getsockname()[1]))


def test_a_bad_option_stops_it_before_any_worker_starts():
    assert "missing" in failure(*ROUTER, "serve", "--workers", "2", "--port", "0", "--taxonomy", "missing")


@pytest.mark.parametrize("package", ["fastapi", "prometheus_client", "uvicorn"])
def test_a_missing_extra_is_named(package):
    program = f"import sys; sys.modules['{package}'] = None; {ROUTER[-1]}"
    assert "intent-shape-router[server]" in failure(sys.executable, "-c", program, "serve", "--port", "0")


@pytest.mark.parametrize("workers", [1, 2])
def test_shutdown_finishes_the_calls_in_flight(tmp_path, provider, workers):
    released = threading.Event()
    provider.will(when(released, answer(shape="budget")))
    with Served(tmp_path, "--workers", workers, *llm_flags(provider)) as server, ThreadPoolExecutor() as pool:
        call = pool.submit(server.post, "/v1/classify", {"text": TEXT})
        eventually(lambda: provider.active == 1, seconds=60)
        server.process.terminate()
        eventually(lambda: not is_healthy(server), seconds=20)
        released.set()
        assert (call.result().json()["source"], call.result().json()["shape"]) == ("llm", "budget")
        server.process.wait(60)
    assert "Traceback" not in server.log


def is_healthy(server):
    try:
        return httpx2.get(f"{server.url}/healthz", timeout=1, verify=False).is_success
    except httpx2.TransportError:
        return False


def test_workers_share_the_redis_cache(tmp_path, provider):
    provider.will(answer(shape="budget"))
    with RedisServer(tmp_path) as redis:
        flags = "--cache", redis.url, *llm_flags(provider)
        # Which worker takes a connection is the kernel's choice, so a second server makes sure of another process.
        with Served(tmp_path, "--workers", 2, *flags) as pair, Served(tmp_path, *flags) as single:
            first = pair.post("/v1/classify", {"text": TEXT}).json()
            eventually(lambda: redis_keys(redis))
            later = [server.post("/v1/classify", {"text": TEXT}).json() for server in (single, *[pair] * 8)]
    assert (first["shape"], first["cached"]) == ("budget", False)
    assert {(output["shape"], output["cached"]) for output in later} == {("budget", True)}
    assert provider.count == 1


def redis_keys(server):
    import redis

    with redis.Redis.from_url(server.url) as client:
        return client.dbsize()
