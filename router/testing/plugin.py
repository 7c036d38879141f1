"""The pytest plugin. Until a test or a flag asks for it, it loads no SDK and changes nothing."""

import os
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from router.llm.config import LLM, EveryCallLLM, FixtureMode
from router.llm.fixtures import FixtureUse, watch_fixtures

if TYPE_CHECKING:
    from router import Router

# Recording may wait for a slow local model, and a replay must not time out on a busy CI machine.
_DEADLINE_SECONDS = 120.0


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("router", "intent-shape-router")
    group.addoption("--router-record", action="store_true", help="record the LLM fixtures that are missing")
    group.addoption("--router-rerecord", action="store_true", help="record every LLM fixture afresh")
    group.addoption("--router-check", action="store_true", help="list old LLM fixtures, and fail on unused ones")
    parser.addini("router_llm", "the model of the LLM fixtures, as provider/model")
    parser.addini("router_base_url", "the server to record from, if it is not the provider's own")
    parser.addini("router_fixtures", "the folder of the LLM fixtures", default="tests/fixtures/router")


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("router_check") or _mode(config) != "replay":
        cleanup = ExitStack()
        config.add_cleanup(cleanup.close)
        config.pluginmanager.register(_Report(config, cleanup.enter_context(watch_fixtures())))


@pytest.fixture
def router_llm(pytestconfig: pytest.Config) -> LLM:
    """The model to record from. Override this to give it `params`, a `client` or a `reliability`."""
    model = pytestconfig.getini("router_llm")
    if not model:
        pytest.fail(
            'Name the model in pytest\'s configuration, as in router_llm = "openai/MODEL", '
            "or override the router_llm fixture.",
            pytrace=False,
        )
    base_url = pytestconfig.getini("router_base_url") or None
    return LLM(model, base_url=base_url, api_key=os.environ.get("ROUTER_API_KEY") or None)


@pytest.fixture
def replay_llm(router_llm: LLM, pytestconfig: pytest.Config) -> LLM:
    """An LLM that replays the recorded fixtures, for a router with options of your own."""
    deadline = max(router_llm.deadline, _DEADLINE_SECONDS)
    llm = replace(router_llm, fixtures=_folder(pytestconfig), fixture_mode=_mode(pytestconfig), deadline=deadline)
    return EveryCallLLM(**vars(llm))


@pytest.fixture
def replay_router(replay_llm: LLM) -> Iterator["Router"]:
    """A router that replays the recorded fixtures, with no key and no network."""
    from router import Router

    with Router(llm=replay_llm) as router:
        yield router


def _mode(config: pytest.Config) -> FixtureMode:
    if config.getoption("router_rerecord"):
        return "record"
    return "record_missing" if config.getoption("router_record") else "replay"


def _folder(config: pytest.Config) -> Path:
    return (config.rootpath / str(config.getini("router_fixtures"))).resolve()


class _Report:
    """Lists the fixtures that need attention after a run, and fails the run for all but the outdated ones."""

    def __init__(self, config: pytest.Config, use: FixtureUse) -> None:
        self._config = config
        self._use = use
        self._lines: list[str] = []
        self._failed = False

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        """Under pytest-xdist, the workers are the ones who know."""
        output = getattr(node, "workeroutput", {})
        self._use.requested.update({Path(path): subject for path, subject in output.get("router_requested", ())})
        self._use.unrecorded.update(map(Path, output.get("router_unrecorded", ())))
        self._use.outdated.update(map(Path, output.get("router_outdated", ())))

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if (output := getattr(self._config, "workeroutput", None)) is not None:
            output["router_requested"] = [(str(path), subject) for path, subject in self._use.requested.items()]
            output["router_unrecorded"] = [str(path) for path in self._use.unrecorded]
            output["router_outdated"] = [str(path) for path in self._use.outdated]
            return
        folder = _folder(self._config)
        found = {"not recorded, as the provider failed": sorted(p for p in self._use.unrecorded if p.parent == folder)}
        if checks := self._config.getoption("router_check"):
            found |= {"stale": self._use.stale(folder), "unused": self._use.unused(folder)}
        self._failed = any(found.values())
        if checks:
            outdated = sorted(path for path in self._use.outdated if path.parent == folder)
            found["worth recording again, with --router-rerecord"] = outdated
        root = self._config.invocation_params.dir
        self._lines = [
            f"{state}: {path.relative_to(root) if path.is_relative_to(root) else path}"
            for state, paths in found.items()
            for path in paths
        ]
        if self._failed and session.exitstatus == pytest.ExitCode.OK:
            session.exitstatus = pytest.ExitCode.TESTS_FAILED

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if self._lines:
            terminalreporter.section("router fixtures", red=self._failed, yellow=not self._failed)
            for line in self._lines:
                terminalreporter.line(line)
