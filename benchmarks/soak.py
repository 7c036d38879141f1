"""A bounded soak against a flapping provider: memory must stay flat, and no call may be lost.

    python -m benchmarks.soak

A loopback server in another process is well for a while, then fails in one way after another.
Callers send new and repeated texts, and cancel some. Memory is read from /proc, so this needs Linux.
"""

import argparse
import asyncio
import itertools
import json
import logging
import multiprocessing
import os
import random
import statistics
import sys
import threading
import time
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from router import LLM, Router
from router.llm import cache
from tests.support import provider as fake

DEADLINE = 1.0
LOST_AFTER = DEADLINE + 5
WELL_SECONDS, ILL_SECONDS = 8.0, 1.5
MOST_GROWTH_MB = 5.0
# Small enough to fill early, so that a cache on its way to its bound is not taken for a leak.
CACHE_ENTRIES = 1000
FAULTS = [
    fake.status(503),
    fake.hang(),
    fake.says("no idea"),
    fake.reset(),
    fake.trickle(),
    fake.status(429, headers={"retry-after": "60"}),
    fake.cut_off(),
]


def serve(pipe, provider):
    well = fake.after(0.02, fake.answer(kind="action"))
    with fake.Provider(well) as server:
        pipe.send(server.url(provider))
        for fault in itertools.cycle(FAULTS):
            for behaviour, seconds in ((well, WELL_SECONDS), (fault, ILL_SECONDS)):
                server.will(behaviour)
                if pipe.poll(seconds):
                    pipe.send(server.count)
                    return


def held():
    pages = int(Path("/proc/self/statm").read_text().split()[1])
    return {
        "rss_mb": round(pages * os.sysconf("SC_PAGE_SIZE") / 2**20, 1),
        "files": len(os.listdir("/proc/self/fd")),
        # The two threads for large calls belong to the process, and outlive any router.
        "threads": sum(not thread.name.startswith("router-large") for thread in threading.enumerate()),
    }


async def soak(router, seconds, callers):
    outcomes, numbers, chance = Counter(), itertools.count(), random.Random(0)
    end, slowest = time.monotonic() + seconds, 0.0

    async def caller():
        nonlocal slowest
        while time.monotonic() < end:
            n, started = next(numbers), time.monotonic()
            text = f"sort out thing {n if chance.random() < 0.8 else chance.randrange(50)}"
            impatient = chance.random() < 0.05
            try:
                async with asyncio.timeout(chance.uniform(0, 0.03) if impatient else LOST_AFTER):
                    turn = await router.triage(text, escalate="always")
            except TimeoutError:
                outcomes["cancelled" if impatient else "lost"] += 1
            else:
                outcomes[turn.degraded.cause if turn.degraded else "cached" if turn.cached else "answered"] += 1
            slowest = max(slowest, time.monotonic() - started)
            await asyncio.sleep(chance.uniform(0, 0.3))

    samples = []
    async with asyncio.TaskGroup() as group:
        for _ in range(callers):
            group.create_task(caller())
        while time.monotonic() < end:
            await asyncio.sleep(1)
            samples.append(held())
    return next(numbers), outcomes, slowest, samples


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seconds", type=int, default=180, help="at least 30")
    parser.add_argument("--callers", type=int, default=48)
    parser.add_argument("--provider", choices=fake.PROVIDERS, default="openai")
    options = parser.parse_args()
    if options.seconds < 30:
        parser.error("--seconds must be at least 30")
    logging.getLogger("router").setLevel(logging.ERROR)
    cache.MEMORY_ENTRIES = CACHE_ENTRIES
    pipe, server_pipe = multiprocessing.Pipe()
    multiprocessing.Process(target=serve, args=(server_pipe, options.provider), daemon=True).start()
    llm, before = LLM(f"{options.provider}/small", base_url=pipe.recv(), deadline=DEADLINE), held()
    with Router(llm) as router:
        calls, outcomes, slowest, samples = asyncio.run(soak(router, options.seconds, options.callers))
    after = held()
    pipe.send("stop")
    quarter = len(samples) // 4
    rss = [statistics.median(each["rss_mb"] for each in samples[n * quarter :][:quarter]) for n in range(4)]
    report = {
        "calls": calls,
        "requests": pipe.recv(),
        "outcomes": dict(outcomes.most_common()),
        "slowest_call_s": round(slowest, 3),
        "rss_mb_by_quarter": [round(each, 1) for each in rss],
        "most_open_files": max(each["files"] for each in samples),
        "left_after_close": {name: after[name] - before[name] for name in ("files", "threads")},
    }
    print(json.dumps(report, indent=2))
    problems = {
        "calls were lost": outcomes["lost"] or outcomes.total() != calls,
        "no call was answered": not outcomes["answered"],
        # The first quarter is the warm-up.
        "memory grew": rss[3] - rss[1] > MOST_GROWTH_MB,
        "files or threads were left": any(report["left_after_close"].values()),
    }
    found = [problem for problem, happened in problems.items() if happened]
    print(f"Failed: {', '.join(found)}." if found else "No call was lost, and memory stayed flat.")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
