"""No test reaches beyond loopback or sees a real key, in this process or in a Python subprocess."""

import os
from pathlib import Path

import pytest

from tests.support.offline import sitecustomize as offline

pytest_plugins = ["pytester"]

_SETTINGS = ("OPENAI_", "AZURE_OPENAI_", "ANTHROPIC_", "GEMINI_", "OPENROUTER_", "GROQ_", "MISTRAL_", "ROUTER_")
# A proxy on loopback would carry a request past the guard.
_PROXIES = ("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY")


def pytest_configure(config):
    environment = pytest.MonkeyPatch()
    config.add_cleanup(environment.undo)
    for name in list(os.environ):
        if name.upper().startswith(_SETTINGS) or name.upper() in _PROXIES:
            environment.delenv(name)
    guard_folder = str(Path(offline.__file__).parent)
    environment.setenv("PYTHONPATH", guard_folder, prepend=os.pathsep)


@pytest.fixture(autouse=True)
def _stays_offline():
    yield
    hosts, offline.blocked[:] = sorted(set(offline.blocked)), []
    if hosts:
        pytest.fail(f"The test tried to reach {', '.join(hosts)}", pytrace=False)
