"""Keyless start, from import to the first decision: seconds and peak memory, each run in a fresh process."""

import argparse
import compileall
import json
import subprocess
import sys
from importlib.util import find_spec
from statistics import median

MODEL = "sentence-transformers/all-MiniLM-L6-v2"

PROGRAMS = {
    "Python alone": "pass",
    "this router, triage": "from router import Router; Router().triage_sync('can you add tests?')",
    "this router, classify": "from router import Router; Router().classify_sync('Write 10 blogs on AI safety')",
    "this router, route": "from router import Router; Router().route_sync('Write 10 blogs on AI safety')",
}
# Its best case: two examples to embed, and the model read from disk with no call to the hub.
PEER = f"""
from semantic_router import IndexedRouter, Route
from semantic_router.encoders import HuggingFaceEncoder
local = {{"local_files_only": True}}
encoder = HuggingFaceEncoder(name={MODEL!r}, device="cpu", model_kwargs=local, tokenizer_kwargs=local)
routes = [Route(name="question", utterances=["why is it slow?"]), Route(name="action", utterances=["add a button"])]
IndexedRouter(encoder=encoder, routes=routes)("can you add tests?")
"""
DOWNLOAD = f"from semantic_router.encoders import HuggingFaceEncoder; HuggingFaceEncoder(name={MODEL!r})"

TIMED = """
import time
started = time.perf_counter()
{program}
seconds = time.perf_counter() - started
import json, resource, sys
unit = 1 if sys.platform == "darwin" else 1024
print(json.dumps([seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6]))
"""


def measure(program: str) -> tuple[float, float]:
    done = subprocess.run([sys.executable, "-c", TIMED.format(program=program)], capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    seconds, megabytes = json.loads(done.stdout.splitlines()[-1])
    return seconds, megabytes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5, help="fresh processes for each line (default: 5)")
    runs = max(parser.parse_args().runs, 1)
    # As installing a wheel does. A checkout may have no bytecode yet.
    compileall.compile_dir(find_spec("router").submodule_search_locations[0], quiet=1)
    programs = dict(PROGRAMS)
    if find_spec("semantic_router"):
        measure(DOWNLOAD)
        programs["semantic-router, MiniLM"] = PEER
    else:
        print("semantic-router is left out, as it is not installed: see benchmarks/README.md", file=sys.stderr)

    print(f"| Median of {runs} | Seconds | Fastest | Peak MB |\n|---|---:|---:|---:|")
    for name, program in programs.items():
        # The first run writes the bytecode and fills the disk cache.
        measure(program)
        seconds, megabytes = zip(*(measure(program) for _ in range(runs)), strict=True)
        print(f"| {name} | {median(seconds):.3f} | {min(seconds):.3f} | {median(megabytes):.0f} |", flush=True)


if __name__ == "__main__":
    main()
