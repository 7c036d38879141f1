"""Requests a second on loopback, beside an empty FastAPI endpoint. It needs wrk.

    python benchmarks/server.py [--seconds 3] [--rounds 5] [--json]

Both servers are one uvicorn worker with no access log, and get the same bodies. The rounds alternate
between them, so that a busy spell slows both, and each figure is the median round's. The exit status is 1
if an endpoint has under half the empty one's throughput.
"""

import argparse
import json
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from fastapi import FastAPI

from router import Router

TARGET = 0.5
CONNECTIONS = 32
ENDPOINTS = ("triage", "classify", "route")
TEXTS = [
    "Write 10 blogs on AI safety",
    "Plan a 5 day trip to Lisbon with costs",
    "Make a monthly budget for a family of four",
    "Give me seven dinner ideas that take under 30 minutes",
    "Write an email to my landlord about the broken heating",
    "Create a 12 week curriculum for learning Python",
    "Make a checklist for moving house",
    "Create a content calendar for our Instagram for the next month",
    "Write a cover letter for a junior designer role",
    "List five team building activities for a remote team",
]
WRK_SCRIPT = """
local requests, turn = {}, 0
function init()
  for body in io.lines("bodies.jsonl") do
    requests[#requests + 1] = wrk.format("POST", nil, {["Content-Type"] = "application/json"}, body)
  end
end
function request()
  turn = turn % #requests + 1
  return requests[turn]
end
"""

empty = FastAPI()


@empty.post("/")
async def nothing():
    return {}


@contextmanager
def serving(command: list[str], folder: str) -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    environment = {name: value for name, value in os.environ.items() if not name.startswith("ROUTER_")}
    process = subprocess.Popen(
        [sys.executable, *command, "--port", str(port)], cwd=folder, env=environment, stderr=subprocess.DEVNULL
    )
    try:
        while not listens(port):
            if process.poll() is not None:
                sys.exit("A server did not start.")
            time.sleep(0.05)
        yield f"http://127.0.0.1:{port}"
    finally:
        process.terminate()
        process.wait()


def listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def throughput(url: str, seconds: int, folder: str) -> float:
    command = ["wrk", "-t1", f"-c{CONNECTIONS}", f"-d{seconds}s", "-s", "post.lua", url]
    report = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stdout
    if "Non-2xx" in report or "Socket errors" in report:
        sys.exit(f"Some requests failed:\n{report}")
    return float(re.findall(r"Requests/sec:\s+([\d.]+)", report)[0])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seconds", type=int, default=3)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--json", action="store_true")
    given = parser.parse_args()
    if shutil.which("wrk") is None:
        sys.exit("This benchmark needs wrk on the PATH.")

    router = Router()
    texts = [text for text in TEXTS if not router.route_sync(text).needs_confirmation]
    ours = ["-c", "from router.cli import main; main()", "serve"]
    theirs = ["-m", "uvicorn", "server:empty", "--app-dir", str(Path(__file__).parent.resolve())]
    theirs += ["--no-access-log", "--no-proxy-headers", "--no-server-header"]
    with tempfile.TemporaryDirectory() as folder, serving(ours, folder) as api, serving(theirs, folder) as baseline:
        Path(folder, "post.lua").write_text(WRK_SCRIPT)
        Path(folder, "bodies.jsonl").write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
        urls = {"empty": f"{baseline}/", **{f"/v1/{name}": f"{api}/v1/{name}" for name in ENDPOINTS}}
        for url in urls.values():
            throughput(url, 1, folder)
        rounds = [
            {name: throughput(url, given.seconds, folder) for name, url in urls.items()} for _ in range(given.rounds)
        ]

    results = {
        name: {
            "requests_per_second": round(median(each[name] for each in rounds)),
            "share_of_empty": round(median(each[name] / each["empty"] for each in rounds), 2),
        }
        for name in urls
    }
    if given.json:
        print(json.dumps({"texts": len(texts), "connections": CONNECTIONS, "results": results}, indent=2))
    else:
        print(f"{len(texts)} locally settled texts, {CONNECTIONS} connections, one worker\n")
        print("| Endpoint | Requests a second | Share of the empty endpoint's |\n|---|---|---|")
        for name, result in results.items():
            print(f"| {name} | {result['requests_per_second']:,} | {result['share_of_empty']:.0%} |")
    return int(any(result["share_of_empty"] < TARGET for result in results.values()))


if __name__ == "__main__":
    sys.exit(main())
