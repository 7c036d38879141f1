"""A real redis-server on loopback, which a test may freeze, kill and restart."""

import os
import shutil
import signal
import socket
import subprocess

import pytest

from tests.support.provider import eventually


class RedisServer:
    def __init__(self, folder):
        self._program = shutil.which("redis-server")
        if self._program is None:
            (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("redis-server is not installed")
        self._folder = folder
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.url = f"redis://127.0.0.1:{self.port}/0"

    def start(self):
        options = ["--bind", "127.0.0.1", "--port", str(self.port), "--save", "", "--dir", str(self._folder)]
        self._process = subprocess.Popen([self._program, *options], stdout=subprocess.DEVNULL)
        eventually(self._listens)

    def _listens(self):
        assert self._process.poll() is None, "redis-server did not start"
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def freeze(self):
        self._process.send_signal(signal.SIGSTOP)

    def kill(self):
        self._process.kill()
        self._process.wait()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *exception):
        self.kill()
