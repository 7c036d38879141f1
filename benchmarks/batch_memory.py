"""The peak memory of `router batch` on a hundred thousand rows and on a million.

    python benchmarks/batch_memory.py [ROWS ...] [--call triage]

Each size runs the real command in a process of its own, with no LLM, and every output row is counted.
It exits with 1 if a row is lost, or if the largest run takes over 10% more memory than the smallest.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

TEMPLATES = (
    "Write {count} blogs on topic {number}",
    "can you add tests for module_{number}?",
    "why does job {number} fail?",
    "Plan a {count} day trip for booking {number}",
    "thanks, that closes ticket {number}",
)
ALLOWED_GROWTH = 1.10


def write_rows(path: Path, rows: int) -> None:
    """Every text is distinct, so a cache that grew without bound would show."""
    with path.open("w") as file:
        for number in range(rows):
            text = TEMPLATES[number % len(TEMPLATES)].format(count=2 + number % 28, number=number)
            print(json.dumps({"id": number, "text": text}), file=file)


def measure(rows: int, call: str) -> tuple[float, float]:
    """Peak resident megabytes, and seconds."""
    with tempfile.TemporaryDirectory() as folder:
        write_rows(Path(folder, "rows.jsonl"), rows)
        command = [sys.executable, "-m", "router", "batch", "rows.jsonl", "--call", call, "--llm", "none", "--quiet"]
        started = time.monotonic()
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE) as process:
            assert process.stdout is not None
            written = sum(1 for _ in process.stdout)
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode or written != rows:
        sys.exit(f"router batch exited with {process.returncode} after {written:,} of {rows:,} rows")
    unit = 1 if sys.platform == "darwin" else 1024
    return usage.ru_maxrss * unit / 1e6, time.monotonic() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("rows", nargs="*", type=int, default=[100_000, 1_000_000])
    parser.add_argument("--call", choices=("route", "triage", "classify"), default="route")
    given = parser.parse_args()
    print("| Rows | Peak memory | Time | Rows a second |\n|---:|---:|---:|---:|", flush=True)
    peaks = []
    for rows in sorted(given.rows):
        megabytes, seconds = measure(rows, given.call)
        peaks.append(megabytes)
        print(f"| {rows:,} | {megabytes:.1f} MB | {seconds:.0f} s | {rows / seconds:,.0f} |", flush=True)
    print(f"\nThe largest run took {peaks[-1] / peaks[0]:.2f} times the memory of the smallest.")
    if peaks[-1] > ALLOWED_GROWTH * peaks[0]:
        sys.exit(1)


if __name__ == "__main__":
    main()
