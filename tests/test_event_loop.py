"""Which thread does a call's work. `benchmarks/loop_lag.py` measures what that leaves for the loop."""

import asyncio
import re
import subprocess
import sys
import threading

import pytest

from router import InputError, Router, Taxonomy
from router.cascade.flow import Policy
from router.testing import FakeLLM
from router.text import scan

LONG = "add a button " * 2000
CHAT = [
    ("user", "Why is the page slow? " * 10),
    ("assistant", "It loads all the pictures before it draws. " * 60),
] * 100
LARGE = {
    "text": {"text": LONG},
    "parts": {"text": [{"type": "image"}] * 1000 + ["add a button"]},
    "the person's message": {"history": [("user", LONG)]},
    "the assistant's message": {"history": [("assistant", LONG)]},
    "many offers": {"history": [("assistant", "Shall I add it? " * 400)]},
    "many entries": {"history": [{"role": "tool", "content": "ok"}] * 1000},
    "many parts of an entry": {"history": [("assistant", [{"type": "image"}] * 1000)]},
    "previous": {"previous": Router().classify_sync("Write 10 blogs").model_dump(mode="json") | {"title": LONG}},
}
SMALL = {
    "text": {},
    "a long chat": {"history": CHAT},
    "a tool's long result": {"history": [{"role": "tool", "content": LONG}]},
    "a picture": {"text": [{"type": "image", "data": LONG}, "add a button"]},
    "page": {"page": LONG},
    "previous": {"previous": Router().classify_sync("Write 10 blogs").model_dump(mode="json")},
}


@pytest.fixture
def deciding(monkeypatch):
    """The threads that took a case through the tiers."""
    threads, question = set(), Policy.question

    def noted(policy, case):
        threads.add(threading.current_thread())
        return question(policy, case)

    monkeypatch.setattr(Policy, "question", noted)
    return threads


@pytest.mark.parametrize("given", LARGE.values(), ids=LARGE)
async def test_a_large_call_works_in_a_thread_and_is_watched_on_the_loop(given, deciding):
    watching, given = [], {"text": "add a button", "escalate": "always"} | given
    router = Router(FakeLLM(), on_decision=lambda _: watching.append(asyncio.get_running_loop()))
    route = await router.route(**given)
    (row,) = [each async for each in router.batch([given])]
    assert deciding and threading.current_thread() not in deciding
    assert watching == [asyncio.get_running_loop()] * 4
    assert route.turn.kind == row.turn.kind == router.route_sync(**given).turn.kind


async def test_every_call_takes_a_long_text_to_a_thread(deciding):
    router, taxonomy = Router(FakeLLM()), Taxonomy.fit({"add": ["add a link"], "remove": ["remove the link"]})
    await router.triage(LONG, escalate="always")
    await router.classify(LONG, escalate="always")
    await router.choose(taxonomy, LONG, escalate="always")
    assert deciding and threading.current_thread() not in deciding


@pytest.mark.parametrize("given", SMALL.values(), ids=SMALL)
async def test_an_ordinary_call_never_waits(given):
    router = Router()
    await router.route("hello")
    with pytest.raises(StopIteration):
        router.route(**{"text": "add a button"} | given).send(None)


async def test_a_fault_in_a_large_call_is_an_input_error():
    with pytest.raises(InputError, match=r"history\[0\]"):
        await Router().route(LONG, history=[7])
    with pytest.raises(InputError, match="over 1,000 entries"):
        await Router().route("make it 5", previous=SMALL["previous"]["previous"] | {"evidence": [{}] * 100_000})


def test_the_first_call_loads_the_weights_in_a_thread():
    program = """
import asyncio, sys, threading
from router import Router
sys.addaudithook(lambda event, given: event == "open" and str(given[0]).endswith("weights.gz")
    and print(threading.current_thread() is threading.main_thread()))
asyncio.run(Router().route("Write 10 blogs"))
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == ["False", "False"]


@pytest.mark.parametrize("pattern", [r"\bab\b", r"b$", r"(?m)^a+ b$", r"a(?! )", r"(?<=b)\na", r"a+"])
def test_windows_find_what_one_search_finds(pattern):
    text, regex = "".join(f"{'a' * (n % 7)}{' ' * (n % 2)}b\n" for n in range(9000)), re.compile(pattern)
    assert [m.span() for m in scan.matches(regex, text, 3, 40_001)] == [
        m.span() for m in regex.finditer(text, 3, 40_001)
    ]
    assert list(scan.lines(text, 3, 40_001)) == text[3:40_001].split("\n")
