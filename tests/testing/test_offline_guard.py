"""The suite's own guard. Audit events are raised by hand here, so nothing is sent even if it is broken."""

import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from router.llm.client import LLMClient
from tests.support.offline import sitecustomize as offline
from tests.support.provider import Provider
from tests.support.questions import ask

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("host", ["192.0.2.1", "2001:db8::1", "::ffff:192.0.2.1", "localhost.example"])
def test_any_other_host_is_refused_and_noted(host):
    for event in (
        ("socket.connect", None, (host, 443)),
        ("socket.sendto", None, (host, 53)),
        ("socket.getaddrinfo", host.encode(), 443, 0, 0, 0),
        ("socket.gethostbyname", host),
    ):
        with pytest.raises(offline.NetworkBlocked):
            sys.audit(*event)
        assert offline.blocked.pop() == host


@pytest.mark.parametrize("host", ["127.0.0.1", "::1", "::ffff:127.0.0.1", "localhost"])
def test_loopback_is_allowed(host):
    sys.audit("socket.connect", None, (host, 443))
    assert offline.blocked == []


def test_the_guard_stands_before_real_sockets_and_the_sdks(monkeypatch):
    with Provider() as server:
        monkeypatch.setattr(offline, "is_local", lambda host: False)
        with socket.socket() as client, pytest.raises(offline.NetworkBlocked):
            client.connect(server.server_address)
        assert ask(LLMClient(server.llm(attempts=1), None)).degraded.cause == "unavailable"
    assert (server.count, offline.blocked) == (0, ["127.0.0.1"] * 2)
    offline.blocked.clear()


def test_a_python_subprocess_is_guarded_too():
    code = "import sys; sys.audit('socket.connect', None, ('192.0.2.1', 443))"
    assert "NetworkBlocked" in subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr


def test_keys_are_removed_and_a_swallowed_attempt_still_fails_the_test(pytester, monkeypatch):
    for name in ("OPENAI_API_KEY", "ANTHROPIC_AUTH_TOKEN", "ROUTER_API_KEY"):
        monkeypatch.setenv(name, "real-looking")
    monkeypatch.setenv("PYTHONPATH", str(ROOT), prepend=os.pathsep)
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    pytester.makeconftest((ROOT / "tests" / "conftest.py").read_text())
    pytester.makepyfile("""
        import contextlib, os, sys

        def test_keys():
            assert "real-looking" not in os.environ.values()

        def test_swallows():
            with contextlib.suppress(OSError):
                sys.audit("socket.connect", None, ("192.0.2.1", 443))
    """)
    result = pytester.runpytest_subprocess()
    result.assert_outcomes(passed=2, errors=1)
    result.stdout.fnmatch_lines(["*tried to reach 192.0.2.1*"])
