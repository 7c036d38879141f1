"""Run the `router` command: in this process for speed, or in its own for pipes, signals and terminals."""

import json
import os
import select
import signal
import subprocess
import sys
import time
from contextlib import contextmanager

from typer.testing import CliRunner

from router.cli.app import app

COMMAND = [sys.executable, "-m", "router"]


def run(*arguments, stdin=None):
    return CliRunner().invoke(app, [str(each) for each in arguments], input=stdin, catch_exceptions=False)


def printed(*arguments, stdin=None):
    """The JSON of a command that must succeed."""
    result = run(*arguments, "--json", stdin=stdin)
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


@contextmanager
def started(*arguments, **streams):
    # A shell starts a background job, such as this test run, with Ctrl-C ignored, and children inherit that.
    interruptible = None if os.name == "nt" else lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen([*COMMAND, *arguments], **{"preexec_fn": interruptible, **streams}) as process:
        try:
            yield process
        finally:
            process.kill()


class Screen:
    """The far side of a pseudo-terminal."""

    def __init__(self, descriptor):
        self._descriptor = descriptor
        self.shown = b""

    def wait_for(self, text):
        give_up = time.monotonic() + 60
        while text.encode() not in self.shown:
            assert time.monotonic() < give_up, self.shown
            if select.select([self._descriptor], [], [], 0.1)[0]:
                self.shown += os.read(self._descriptor, 65536)

    def type(self, keys):
        os.write(self._descriptor, keys.encode())


# Makes the terminal the process's own, so that /dev/tty and Ctrl-C work as they do in a shell.
_IN_A_SESSION = (
    "import fcntl, signal, termios; fcntl.ioctl(2, termios.TIOCSCTTY, 0); "
    "signal.signal(signal.SIGINT, signal.default_int_handler); from router.cli import main; main()"
)


@contextmanager
def at_a_terminal(*arguments, **redirected):
    ours, theirs = os.openpty()
    streams = {"stdin": theirs, "stdout": theirs, "stderr": theirs, **redirected}
    command = [sys.executable, "-c", _IN_A_SESSION, *arguments]
    environment = {name: value for name, value in os.environ.items() if name != "NO_COLOR"} | {"TERM": "xterm"}
    with subprocess.Popen(command, start_new_session=True, env=environment, **streams) as process:
        try:
            yield process, Screen(ours)
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)
