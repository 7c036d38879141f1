"""What an escalation costs beyond the bare SDK call.

    python -m benchmarks.escalation

Both sides send the same request to a loopback server in another process that answers at once. The
router's side is a whole call: the local tiers, a cache miss, instructor and the decision. The two
take turns. Run it on a quiet machine: each hand-over between threads waits for a free core.
"""

import argparse
import asyncio
import json
import multiprocessing
import statistics
import sys
import time
from pathlib import Path

import anthropic
import openai

sys.path.insert(0, str(Path(__file__).parents[1]))

from router import LLM, Router
from tests.support.provider import PROVIDERS, Provider, answer

TARGET_MS = 2.0
WARM_UP = 50


def serve(pipe):
    with Provider(answer(kind="action")) as server:
        pipe.send({provider: server.url(provider) for provider in PROVIDERS})
        while pipe.recv():
            pipe.send(server.requests[-1].body)


async def measure(provider, url, pipe, calls, clock):
    client = (openai.AsyncOpenAI if provider == "openai" else anthropic.AsyncAnthropic)(base_url=url, api_key="k")
    create = client.chat.completions.create if provider == "openai" else client.messages.create
    times = {"bare": [], "async": [], "sync": []}
    async with client, Router(LLM(f"{provider}/small", base_url=url)) as router:
        await router.triage("sort out the thing", escalate="always")
        pipe.send(True)
        request = pipe.recv()
        for n in range(WARM_UP + calls):
            started = clock()
            await create(**request)
            bare = clock()
            first = await router.triage(f"sort out thing {n}", escalate="always")
            awaited = clock()
            second = router.triage_sync(f"sort out item {n}", escalate="always")
            ended = clock()
            if not all(turn.source == "llm" and turn.usage.requests == 1 for turn in (first, second)):
                sys.exit(f"call {n} did not make exactly one successful request")
            for side, seconds in zip(times, (bare - started, awaited - bare, ended - awaited), strict=True):
                times[side].append(seconds * 1000)
    medians = {side: statistics.median(taken[WARM_UP:]) for side, taken in times.items()}
    return {
        "provider": provider,
        **{f"{side}_ms": round(median, 2) for side, median in medians.items()},
        **{f"{side}_extra_ms": round(medians[side] - medians["bare"], 2) for side in ("async", "sync")},
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--calls", type=int, default=1000, help="calls a side, for each provider")
    parser.add_argument("--cpu", action="store_true", help="measure CPU time, which a busy machine skews less")
    options = parser.parse_args()
    calls, clock = options.calls, time.process_time if options.cpu else time.perf_counter
    pipe, server_pipe = multiprocessing.Pipe()
    multiprocessing.Process(target=serve, args=(server_pipe,), daemon=True).start()
    rows = [asyncio.run(measure(provider, url, pipe, calls, clock)) for provider, url in pipe.recv().items()]
    pipe.send(False)
    for row in rows:
        print(json.dumps(row))
    worst = max(row[name] for row in rows for name in ("async_extra_ms", "sync_extra_ms"))
    print(f"Worst median overhead: {worst} ms. The target is under {TARGET_MS} ms.")
    return 0 if worst < TARGET_MS else 1


if __name__ == "__main__":
    sys.exit(main())
