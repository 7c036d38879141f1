"""The plugin as a user's project meets it."""

import json
from dataclasses import replace
from importlib.metadata import entry_points

import pytest

from router.llm.client import LLMClient
from tests.support.provider import Provider, answer, status

TEST = """
def test_it({fixture}):
    assert {router}.triage_sync({text!r}, escalate="always").kind == "action"
"""


@pytest.fixture
def server():
    with Provider(answer(kind="action")) as running:
        LLMClient(running.llm(), None)  # Loads the SDK now: pytester unloads what an inner run imports.
        yield running


@pytest.fixture
def project(pytester, server, monkeypatch):
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    pytester.makeini(f"[pytest]\nrouter_llm = openai/small\nrouter_base_url = {server.url()}")

    def run(*flags, text="the thing", instructions=None):
        if instructions is None:
            test = TEST.format(fixture="replay_router", router="replay_router", text=text)
        else:
            router = f"Router(replay_llm, instructions={instructions!r})"
            test = "from router import Router\n" + TEST.format(fixture="replay_llm", router=router, text=text)
        pytester.makepyfile(test_app=test)
        return pytester.runpytest_inprocess("-p", "router.testing.plugin", *flags)

    return run


def recorded(pytester):
    return sorted((pytester.path / "tests/fixtures/router").glob("*.json"))


def test_the_plugin_is_installed_with_the_package():
    assert [each.value for each in entry_points(group="pytest11", name="router")] == ["router.testing.plugin"]


def test_a_miss_fails_then_the_flag_records_then_replay_sends_nothing(project, pytester, server):
    missed = project()
    missed.assert_outcomes(failed=1)
    missed.stdout.fnmatch_lines(["*FixtureMiss*'the thing'*--router-record*"])
    assert server.count == 0
    assert [project(*flags).ret for flags in (["--router-record"], ["--router-record"], [], ["--router-check"])] == [
        0
    ] * 4
    assert server.count == 1
    assert [json.loads(path.read_text())["model"] for path in recorded(pytester)] == ["openai/small"]
    project("--router-rerecord")
    assert server.count == 2


def test_the_check_lists_stale_and_unused_files_and_fails_the_run(project, pytester):
    project("--router-record", text="dropped")
    [unused] = recorded(pytester)
    project("--router-record")
    [stale] = set(recorded(pytester)) - {unused}
    result = project("--router-record", "--router-check", instructions="We sell bikes.")
    result.assert_outcomes(passed=1)
    result.stdout.fnmatch_lines([f"stale: *{stale.name}", f"unused: *{unused.name}"])
    assert (result.ret, len(recorded(pytester))) == (1, 3)


def test_a_recording_that_failed_fails_the_run_even_if_the_local_guess_passes(project, server):
    server.will(status(401))
    result = project("--router-record", text="fix the login bug")
    result.assert_outcomes(passed=1)
    result.stdout.fnmatch_lines(["not recorded*turn-*.json"])
    assert result.ret == 1


def test_a_missing_model_says_how_to_set_it(project, pytester):
    pytester.makeini("[pytest]")
    project().stdout.fnmatch_lines(['*router_llm = "openai/MODEL"*'])


def test_the_model_can_come_from_a_fixture(project, pytester, server):
    pytester.makeini("[pytest]")
    pytester.makeconftest(f"""
        import pytest
        from router import LLM

        @pytest.fixture
        def router_llm():
            return LLM("openai/small", base_url="{server.url()}", params={{"seed": 7}})
    """)
    project("--router-record").assert_outcomes(passed=1)
    assert server.requests[0].body["seed"] == 7


def test_a_project_that_does_not_use_it_sees_nothing_of_it(pytester, monkeypatch):
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    pytester.makepyfile("""
        import sys, threading

        def test_untouched():
            assert not {"openai", "anthropic", "instructor", "httpx2", "numpy"} & sys.modules.keys()
            assert threading.active_count() == 1
    """)
    result = pytester.runpytest_subprocess("-p", "router.testing.plugin", "-W", "error")
    result.assert_outcomes(passed=1, warnings=0)
    result.stdout.no_fnmatch_line("*router fixtures*")


SURE = """
from router import Gate, Router

def test_it(replay_llm):
    turn = Router(replay_llm, gate={gate}).triage_sync("fix the login bug")
    assert (turn.kind, turn.usage is None, turn.degraded) == ({kind!r}, {kind!r} == "action", None)
"""


@pytest.fixture
def sure(project, pytester, server):
    server.will(answer(kind="status"))

    def run(*flags, gate="None", kind="action"):
        pytester.makepyfile(test_app=SURE.format(gate=gate, kind=kind))
        return pytester.runpytest_inprocess("-p", "router.testing.plugin", *flags).ret

    return run


def test_a_sure_call_is_recorded_unchanged_and_a_stricter_gate_finds_it(sure, pytester, server):
    assert [sure(flag) for flag in ("--router-record", "--router-record", "--router-check")] == [0, 0, 0]
    assert sure("--router-check", gate="Gate(turn=1)", kind="status") == 0
    assert (len(recorded(pytester)), server.count) == (1, 1)


def test_a_sure_call_needs_no_fixture(sure, pytester, server):
    assert (sure(), sure("--router-check"), recorded(pytester), server.count) == (0, 0, [], 0)


def test_a_call_that_never_escalates_is_not_recorded(project, pytester, server):
    pytester.makepyfile("def test_it(replay_router): replay_router.triage_sync('hello', escalate='never')")
    assert (pytester.runpytest_inprocess("-p", "router.testing.plugin", "--router-record").ret, server.count) == (0, 0)


def test_the_check_lists_a_file_from_another_prompt_and_passes(project, monkeypatch, pytester):
    project("--router-record")
    submit = LLMClient.submit
    monkeypatch.setattr(
        LLMClient, "submit", lambda self, asked, **options: submit(self, replace(asked, system="Reworded."), **options)
    )
    result = project("--router-check")
    result.stdout.fnmatch_lines([f"worth recording again*{recorded(pytester)[0].name}"])
    assert result.ret == 0
    project("--router-rerecord")
    project("--router-check").stdout.no_fnmatch_line("*router fixtures*")
