"""Accuracy, coverage, calibration and latency on labelled rows: this router beside its peers, in one run.

It prints Markdown, and no row's text. README.md says how each system is set up.
"""

import argparse
import os
import platform
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from math import ceil
from pathlib import Path
from time import perf_counter

from accuracy_systems import System, peers_for, rules_alone, this_router

from router import Router, RouterError
from router.classifier.calibration import threshold_for
from router.evaluation import figures, sweep
from router.evaluation.deciders import BuiltIn
from router.evaluation.labelled import Labelled, read_labelled
from router.evaluation.outcome import main_verdict, score, verdicts
from router.evaluation.reliability import calibration
from router.evaluation.subjects import OUTPUT, TURN, Subject
from router.evaluation.wording import TITLES, decimal, fraction, percent

CORPUS = Path(__file__).parents[1] / "corpus"
FOLDERS = {TURN: "turns", OUTPUT: "prompts"}
PRECISIONS = (0.95, 0.97)
WARM_UP = 200


@dataclass(frozen=True)
class Result:
    system: System
    verdicts: list[dict[str, bool]]
    outcomes: list[tuple[float, bool]]
    """The confidence of each main answer, and whether it is right."""
    seconds: list[float]

    def latency(self, share: float) -> float:
        """The nearest-rank percentile, in milliseconds."""
        return sorted(self.seconds)[ceil(share * len(self.seconds)) - 1] * 1000


def load(files: Iterable[Path], subject: Subject) -> list[Labelled]:
    rows = []
    for file in files:
        for row in read_labelled(file, (TURN, OUTPUT), quote=False):
            if not isinstance(row, Labelled):
                raise RouterError(f"{row.file}, line {row.line}: {row.reason}")
            if row.subject is subject:
                rows.append(row)
    return rows


def run(system: System, rows: Sequence[Labelled], corpus: Sequence[Labelled]) -> Result:
    """It warms up on other texts and is timed on its first sight of each row, so no cache can help it."""
    print(f"{rows[0].subject.name}: {system.name}", file=sys.stderr)
    for row in corpus[:: len(corpus) // WARM_UP + 1]:
        system.call(row)
    returned, seconds = [], []
    for row in rows:
        started = perf_counter()
        returned.append(system.call(row))
        seconds.append(perf_counter() - started)

    judged, outcomes = [], []
    for row, got in zip(rows, returned, strict=True):
        answer, confidence = system.read(row, got)
        judged.append(verdicts(row, answer))
        if (right := main_verdict(row, judged[-1])) is not None:
            outcomes.append((confidence, right))
    return Result(system, judged, outcomes, seconds)


def coverage(outcomes: Sequence[tuple[float, bool]], precision: float) -> float:
    """The largest share that a threshold on the confidence settles at this precision."""
    threshold = threshold_for(outcomes, precision, z=0)
    return 0.0 if threshold is None else sum(confidence >= threshold for confidence, _ in outcomes) / len(outcomes)


def report(subject: Subject, rows: Sequence[Labelled], results: Sequence[Result]) -> None:
    # Our gate holds some decisions back at any threshold, so our coverage is what the gate really gives.
    gate = BuiltIn(Router(), subject)
    scored = [row for row in rows if row.expect.keys() & subject.main]
    curve = sweep.curve(scored, gate.decide)

    ours = results[0]
    table = {"": [result.system.name for result in results], "---": ["---:"] * len(results)}
    if len(subject.main) > 1:
        table[" and ".join(subject.main)] = [percent(score(right for _, right in r.outcomes).share) for r in results]
    for label in subject.labels:
        if count := sum(label in row.expect for row in rows):
            shares = (score(judged.get(label) for judged in result.verdicts).share for result in results)
            table[f"{label} ({count:,} labelled)"] = [*map(percent, shares)]
    for precision in PRECISIONS:
        reached = sweep.target(curve, precision).reached
        shares = [reached.share if reached else 0.0, *(coverage(result.outcomes, precision) for result in results[1:])]
        table[f"settled at {precision:.0%} right"] = [*map(percent, shares)]
    table["calibration error"] = [decimal(calibration(result.outcomes).error) for result in results]
    table["p50, ms"] = [f"{result.latency(0.5):.3f}" for result in results]
    table["p99, ms"] = [f"{result.latency(0.99):.3f}" for result in results]
    table["p50 over ours"] = [f"{result.latency(0.5) / ours.latency(0.5):.1f}×" for result in results]

    print(f"\n## {TITLES[subject.name]}: {len(rows):,} rows\n")
    for name, cells in table.items():
        print(f"| {name:<34} | {' | '.join(f'{cell:>15}' for cell in cells)} |")
    shipped = figures.settling([gate.decide(row) for row in scored], gate.threshold)
    print(
        f"\nAt its shipped gate of {gate.threshold:g}, this router settles {percent(shipped.share)} "
        f"at {percent(shipped.precision.share)} right ({fraction(shipped.precision)})."
    )
    if chosen := [f"{r.system.name} {dict(r.system.settings)}" for r in results if r.system.settings]:
        print(f"Settings chosen on a tenth of the corpus: {'; '.join(chosen)}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help="labelled rows, as `router eval` takes them")
    parser.add_argument("--no-peers", action="store_true", help="only this router and its rules")
    given = parser.parse_args()
    tested = {subject: load(given.files, subject) for subject in FOLDERS}
    if not any(tested.values()):
        raise RouterError("the files hold no labelled row")

    for subject, rows in tested.items():
        if not rows:
            continue
        corpus = load(sorted((CORPUS / FOLDERS[subject]).glob("*.jsonl")), subject)
        peers = () if given.no_peers else peers_for(subject, corpus)
        systems = chain([this_router(subject), rules_alone(subject, corpus)], peers)
        report(subject, rows, [run(system, rows, corpus) for system in systems])
        learnt = {str(row.call["text"]) for row in corpus}
        seen = sum(str(row.call["text"]) in learnt for row in rows)
        print(f"All learnt from {len(corpus):,} corpus rows, which hold {seen:,} of these texts.", flush=True)

    torch = sys.modules.get("torch")
    threads = f", PyTorch threads: {torch.get_num_threads()}" if torch else ""
    print(f"\nPython {platform.python_version()} on {platform.machine()}, cores: {os.cpu_count()}{threads}.")


if __name__ == "__main__":
    try:
        main()
    except RouterError as error:
        sys.exit(f"error: {error}")
    except ModuleNotFoundError as error:
        sys.exit(f"error: {error.name} is not installed; see benchmarks/README.md, or pass --no-peers")
