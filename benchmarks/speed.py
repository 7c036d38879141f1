"""The time of a local decision, beside semantic-router with about 200 utterances, as its users set it up.

    python benchmarks/speed.py FILE...

The systems take turns, a round of texts at a time, so that a change in the machine's speed falls on both. Each text is
timed once, after a warm-up on corpus rows. No row's text is printed.
"""

import argparse
import random
from collections import defaultdict
from pathlib import Path
from statistics import median, quantiles
from time import perf_counter

import peers
from accuracy import CORPUS, FOLDERS, load

from router import Router

UTTERANCES, WARM_UP, ROUND = 200, 200, 25


def timed(call, rows):
    for row in rows:
        started = perf_counter()
        call(row)
        yield 1000 * (perf_counter() - started)


def compare(label_set, rows):
    corpus = load(sorted((CORPUS / FOLDERS[label_set]).glob("*.jsonl")), label_set)
    sample, routes = random.Random(0).sample(corpus, UTTERANCES + WARM_UP), defaultdict(list)
    for row in sample[:UTTERANCES]:
        routes[str(row.expect.get(label_set.main[0], ["other"])[0])].append(row.call["text"])
    ours, theirs = getattr(Router(cache=None), f"{label_set.call}_sync"), peers.semantic_router(routes)
    # The peer reads no history, so only ours pays for one.
    calls = (lambda row: ours(**row.call), lambda row: theirs(row.call["text"]))
    for call in calls:
        list(timed(call, sample[UTTERANCES:]))
    for has_history in (False, True):
        own, times = [row for row in rows if bool(row.call.get("history")) == has_history], ([], [])
        for start in range(0, len(own), ROUND):
            for call, taken in zip(calls, times, strict=True):
                taken += timed(call, own[start : start + ROUND])
        if len(own) >= ROUND:
            cells = [f"{median(each):.3f} | {quantiles(each, n=100)[-1]:.2f}" for each in times]
            name = f"`{label_set.call}`{' with a history' * has_history}"
            print(f"| {name} | {len(own)} | {' | '.join(cells)} | {median(times[1]) / median(times[0]):.0f} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path, help="labelled rows, as `router eval` takes them")
    files = parser.parse_args().files
    print("| ms | Rows | Ours: p50 | p99 | semantic-router: p50 | p99 | Times faster |\n|---|" + "--:|" * 6)
    for label_set in FOLDERS:
        compare(label_set, load(files, label_set))


if __name__ == "__main__":
    main()
