"""Run an ASGI app, or `router serve` itself, on loopback."""

import json
import os
import re
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager

import httpx2
import uvicorn

from tests.support.provider import eventually

ROUTER = [sys.executable, "-c", "from router.cli import main; main()"]


@contextmanager
def serving(app):
    """A client of the app, which runs under a real uvicorn in a thread."""
    listener = socket.create_server(("127.0.0.1", 0))
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, access_log=False, timeout_graceful_shutdown=2))
    thread = threading.Thread(target=server.run, args=([listener],))
    thread.start()
    try:
        eventually(lambda: server.started)
        with httpx2.Client(base_url=f"http://127.0.0.1:{listener.getsockname()[1]}", timeout=30) as client:
            yield client
    finally:
        server.should_exit = True
        thread.join()


class Served:
    """`router serve` on a free port, with `folder` as its working directory."""

    def __init__(self, folder, *flags, **environment):
        self._log = folder / f"serve-{id(self)}.log"
        with self._log.open("w") as log:
            self.process = subprocess.Popen(
                [*ROUTER, "serve", "--port", "0", *map(str, flags)],
                cwd=folder,
                env={**os.environ, **environment},
                stdout=log,
                stderr=log,
            )

    @property
    def log(self):
        return self._log.read_text()

    def _answers(self):
        assert self.process.poll() is None, self.log
        if not (found := re.search(r"http://\S+:\d+", self.log)):
            return False
        self.url = found[0]
        host, port = self.url.removeprefix("http://").split(":")
        with socket.socket() as probe:
            return probe.connect_ex((host, int(port))) == 0

    def post(self, path, body, **options):
        """On a connection of its own, so that any worker may get it."""
        return httpx2.post(self.url + path, json=body, timeout=60, verify=False, **options)

    def __enter__(self):
        try:
            eventually(self._answers, seconds=60)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *exception):
        self.process.terminate()
        self.process.wait(60)


def events(stream):
    """The names and data of a stream of Server-Sent Events."""
    blocks = [re.fullmatch("event: (.+)\ndata: (.+)", block) for block in stream.removesuffix("\n\n").split("\n\n")]
    return [(block[1], json.loads(block[2])) for block in blocks]
