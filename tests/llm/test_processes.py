"""Imports, forks, pools and exits. Each runs in an interpreter of its own, with warnings as errors."""

import subprocess
import sys
import textwrap

import pytest

from tests.support.provider import answer, eventually, hang

PRELUDE = """
import sys
from router import LLM, Router

def build(**options):
    return Router(LLM("openai/small", base_url=sys.argv[1], deadline=60), **options)

def source(router, text="sort out the thing"):
    return str(router.triage_sync(text, escalate="always").source)
"""

needs_fork = pytest.mark.skipif(sys.platform != "linux", reason="needs fork")


@pytest.fixture
def run(server, tmp_path):
    def run_script(code):
        script = tmp_path / "script.py"
        script.write_text(PRELUDE + textwrap.dedent(code))
        command = [sys.executable, "-W", "error::ResourceWarning", script, server.url()]
        done = subprocess.run(command, capture_output=True, text=True, timeout=120, cwd=tmp_path)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout.split()

    return run_script


def test_the_options_and_the_fake_load_no_sdk(run):
    assert run("""
        heavy = {"openai", "anthropic", "instructor", "httpx2", "tenacity", "redis", "opentelemetry"}
        LLM("openai/small")
        print("options", *(heavy | {"asyncio"}) & sys.modules.keys())
        from router.testing import FakeLLM
        print(source(Router(FakeLLM())), *heavy & sys.modules.keys())
    """) == ["options", "llm"]


def test_building_loads_the_libraries_so_that_the_first_call_does_not(run):
    assert run("""
        router = build()
        loaded = set(sys.modules)
        libraries = ("openai", "instructor", "httpx2", "httpcore2", "anyio", "aiohttp", "tenacity")
        print(source(router), *(name for name in sys.modules.keys() - loaded if name.startswith(libraries)))
    """) == ["llm"]


def test_routers_closed_or_dropped_leave_no_thread_or_socket(run, server):
    assert run("""
        import gc, os, threading, time

        def held():
            return threading.active_count(), len(os.listdir("/dev/fd"))

        before = held()
        with build() as router:
            source(router)
        print(held() == before)
        print(*{source(build()) for _ in range(30)})
        gc.collect()
        for thread in threading.enumerate()[1:]:
            thread.join(20)
        print(held() == before)
    """) == ["True", "llm", "True"]


def test_exit_is_quiet_and_does_not_wait_for_a_call_in_flight(run, server):
    server.will(answer(), hang())
    assert run("""
        import threading, time
        router = build()
        print(source(router))
        threading.Thread(target=source, args=(router, "never answered"), daemon=True).start()
        time.sleep(0.5)
    """) == ["llm"]
    eventually(lambda: server.count == 2)


def test_calls_work_after_the_main_thread_has_ended(run):
    assert run("""
        import atexit, threading
        router = build(cache="sqlite:///cache.db")
        source(router)

        def late():
            threading.main_thread().join()
            print(source(router, "from a thread"))

        threading.Thread(target=late).start()
        atexit.register(lambda: print(source(router, "at exit")))
    """) == ["llm", "llm"]


@needs_fork
@pytest.mark.parametrize("cache", ["memory", "sqlite:///cache.db"])
def test_a_busy_router_works_on_both_sides_of_a_fork(run, cache):
    assert (
        run(f"""
        import gc, itertools, os, threading, warnings
        warnings.filterwarnings("ignore", category=DeprecationWarning)  # About forking with threads.
        router, stop, seen = build(cache={cache!r}), threading.Event(), set()
        source(router)

        def keep_busy():
            for n in itertools.takewhile(lambda _: not stop.is_set(), itertools.count()):
                seen.add(source(router, f"parent {{n}}"))

        busy = threading.Thread(target=keep_busy)
        busy.start()
        for n in range(3):
            if os.fork() == 0:
                print(source(router, f"child {{n}}"), flush=True)
                router.close()
                gc.collect()
                sys.exit()
            assert os.wait()[1] == 0
        stop.set()
        busy.join()
        print(*seen, source(router, "afterwards"))
    """)
        == ["llm"] * 5
    )


@pytest.mark.parametrize("method", ["spawn", pytest.param("fork", marks=needs_fork)])
def test_a_used_router_pickles_into_a_process_pool(run, server, method):
    assert (
        run(f"""
        import multiprocessing, warnings
        from concurrent.futures import ProcessPoolExecutor

        if __name__ == "__main__":
            warnings.filterwarnings("ignore", category=DeprecationWarning)
            router = build()
            source(router)
            with ProcessPoolExecutor(2, multiprocessing.get_context({method!r})) as pool:
                print(*pool.map(source, [router] * 4, "abcd"))
    """)
        == ["llm"] * 4
    )
    assert server.count == 5
