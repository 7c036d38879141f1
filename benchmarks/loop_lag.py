"""The longest that one call holds the event loop, as a task that ticks every millisecond sees it.

It prints that gap in wall time and in this process's CPU time, which other programs disturb less. Each is the best of
three runs. Words in the arguments pick the cases.
"""

import asyncio
import json
import sys
from functools import partial
from time import perf_counter, process_time

import httpx

from router import Router, Rule, Taxonomy
from router.server import create_app

SIZE = 1_000_000
UNITS = [
    "add a button ",
    "a",
    " ",
    "\n",
    "é世 ",
    "\ud800",
    "<a>",
    "<user>",
    "[a: b] ",
    "```\n",
    "x = 1\nwhy\n",
    "\x1b[0m",
]


def filled(unit: str, size: int = SIZE) -> str:
    return (unit * (size // len(unit) + 1))[:size]


async def lag(call) -> tuple[float, float]:
    task, wall, cpu = asyncio.ensure_future(call()), 0.0, 0.0
    while not task.done():
        started = perf_counter(), process_time()
        await asyncio.sleep(0.001)
        wall, cpu = max(wall, perf_counter() - started[0]), max(cpu, process_time() - started[1])
    task.result()
    return wall * 1000, cpu * 1000


async def report(name: str, call, runs: int = 3) -> None:
    wall, cpu = map(min, zip(*[await lag(call) for _ in range(runs)], strict=True))
    print(f"{wall:6.1f} ms {cpu:6.1f} ms of CPU  {name}", flush=True)


def cases(router: Router):
    route, prose = router.route, filled(UNITS[0])
    for unit in UNITS:
        yield f"text of {unit!a}", partial(route, filled(unit))
    yield "a hook's output", partial(route, "Stop hook feedback:" + prose[20:])
    yield "content parts", partial(route, [{"type": "text", "text": "add"}] * 200_000)
    for size in (7000, SIZE):
        yield f"{size:,} of code", partial(route, filled("x = 1\nwhy\n", size))
        for role in ("user", "assistant"):
            said = [(role, filled("Shall I add it? ", size))]
            yield f"{size:,} of the {role}'s history", partial(route, "yes, but only 3", history=said)
    yield "long history", partial(route, "yes", history=[{"role": "tool", "content": "ok"}] * 100_000)
    yield "page", partial(route, "add a button", page=filled(" "))
    previous = router.classify_sync("Write 10 blogs").model_dump(mode="json") | {"title": prose, "request": prose}
    yield "previous", partial(route, "make it 5", previous=previous)
    taxonomy = Taxonomy.fit({"refund": ["my money back"], "late": ["where is it"]}, patterns={"late": r"\bRMA-\d+"})
    yield "choose", partial(router.choose, taxonomy, prose)

    async def batch(rows):
        return [each async for each in router.batch(rows)]

    yield "batch", partial(batch, [prose[:7000]] * 50 + [{"messages": [("user", prose)] * 2}])
    client = httpx.AsyncClient(transport=httpx.ASGITransport(create_app(router)), base_url="http://localhost")

    async def post(body):
        (await client.post("/v1/route", content=body, headers={"content-type": "application/json"})).raise_for_status()

    message = {"role": "assistant", "content": "ok"}
    bodies = {"text": {"text": "é" * SIZE}, "1 MB history": {"history": [message] * 25_000}}
    for name, body in (bodies | {"8 MB history": {"history": [message] * 200_000}}).items():
        yield f"HTTP, {name}", partial(post, json.dumps({"text": "yes"} | body).encode())


async def main() -> None:
    router = Router(rules=[Rule("ticket", r"\b(?:ticket|issue) \d+$", kind="action")])
    await report("the first call, one run", partial(router.route, "Write 10 blogs"), 1)
    for name, call in cases(router):
        if not sys.argv[1:] or any(word in name for word in sys.argv[1:]):
            await report(name, call)


if __name__ == "__main__":
    asyncio.run(main())
