"""Accuracy, coverage and calibration on labelled rows: this router beside its peers, in one run.

It prints Markdown, and no row's text. README.md says how each system is set up.
"""

import argparse
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from accuracy_systems import System, peers_for, rules_alone, this_router

from router import Router, RouterError
from router.api import engine_of
from router.cascade.label_set import LabelSet
from router.classifier.calibration import threshold_for
from router.evaluation import thresholds
from router.evaluation.metrics import calibration, score, settling
from router.evaluation.rows import LabelledRow, read_labelled, scored_labels
from router.evaluation.wording import TITLES, decimal, fraction, percent
from router.output.label_set import OUTPUT
from router.turn.decision import TURN

CORPUS = Path(__file__).parents[1] / "corpus"
FOLDERS = {TURN: "turns", OUTPUT: "prompts"}
PRECISIONS = (0.95, 0.97)


@dataclass(frozen=True)
class Result:
    system: System
    verdicts: list[dict[str, bool]]
    outcomes: list[tuple[float, bool]]
    """The confidence of each main answer, and whether it is right."""


def load(files: Iterable[Path], label_set: LabelSet) -> list[LabelledRow]:
    rows = []
    for file in files:
        for row in read_labelled(file, (TURN, OUTPUT), quote=False):
            if not isinstance(row, LabelledRow):
                raise RouterError(f"{row.file}, line {row.line}: {row.reason}")
            if row.label_set is label_set:
                rows.append(row)
    return rows


def run(system: System, rows: Sequence[LabelledRow]) -> Result:
    print(f"{rows[0].label_set.name}: {system.name}", file=sys.stderr)
    judged, outcomes = [], []
    for row in rows:
        answer, confidence = system.read(row, system.call(row))
        judged.append(row.verdicts(answer))
        if (right := row.main_verdict(answer)) is not None:
            outcomes.append((confidence, right))
    return Result(system, judged, outcomes)


def coverage(outcomes: Sequence[tuple[float, bool]], precision: float) -> float:
    """The largest share that a threshold on the confidence settles at this precision."""
    threshold = threshold_for(outcomes, precision, z=0)
    return 0.0 if threshold is None else sum(confidence >= threshold for confidence, _ in outcomes) / len(outcomes)


def report(label_set: LabelSet, rows: Sequence[LabelledRow], results: Sequence[Result]) -> None:
    # Our gate holds some decisions back at any threshold, so our coverage is what the gate really gives.
    gate = thresholds.LocalTiers.built_in(engine_of(Router()), label_set)
    scored = [row for row in rows if row.expect.keys() & label_set.main]
    curve = thresholds.curve(scored, gate)

    table = {"": [result.system.name for result in results], "---": ["---:"] * len(results)}
    if len(label_set.main) > 1:
        table[" and ".join(label_set.main)] = [percent(score(right for _, right in r.outcomes).share) for r in results]
    for label in scored_labels(label_set):
        if count := sum(label in row.expect for row in rows):
            shares = (score(judged.get(label) for judged in result.verdicts).share for result in results)
            table[f"{label} ({count:,} labelled)"] = [*map(percent, shares)]
    for precision in PRECISIONS:
        reached = thresholds.target(curve, precision).reached
        shares = [reached.share if reached else 0.0, *(coverage(result.outcomes, precision) for result in results[1:])]
        table[f"settled at {precision:.0%} right"] = [*map(percent, shares)]
    table["calibration error"] = [decimal(calibration(result.outcomes).error) for result in results]

    print(f"\n## {TITLES[label_set.name]}: {len(rows):,} rows\n")
    for name, cells in table.items():
        print(f"| {name:<34} | {' | '.join(f'{cell:>15}' for cell in cells)} |")
    shipped = settling([gate.decide(row) for row in scored], gate.threshold)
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
    tested = {label_set: load(given.files, label_set) for label_set in FOLDERS}
    if not any(tested.values()):
        raise RouterError("the files hold no labelled row")

    for label_set, rows in tested.items():
        if not rows:
            continue
        corpus = load(sorted((CORPUS / FOLDERS[label_set]).glob("*.jsonl")), label_set)
        peers = () if given.no_peers else peers_for(label_set, corpus)
        systems = chain([this_router(label_set), rules_alone(label_set, corpus)], peers)
        report(label_set, rows, [run(system, rows) for system in systems])
        learnt = {str(row.call["text"]) for row in corpus}
        seen = sum(str(row.call["text"]) in learnt for row in rows)
        print(f"All learnt from {len(corpus):,} corpus rows, which hold {seen:,} of these texts.", flush=True)


if __name__ == "__main__":
    try:
        main()
    except RouterError as error:
        sys.exit(f"error: {error}")
    except ModuleNotFoundError as error:
        sys.exit(f"error: {error.name} is not installed; see benchmarks/README.md, or pass --no-peers")
