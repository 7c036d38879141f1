"""Accuracy, the share settled and LLM calls for each 100 messages, with and without the encoder.

    python benchmarks/encoder_tier.py FILE...

No LLM is called: a `route` call counts one request for each half that it would send. No row's text is printed.
"""

import argparse
from collections import defaultdict
from pathlib import Path
from statistics import median

from router import Router
from router.evaluation.rows import LabelledRow, read_labelled
from router.output.label_set import OUTPUT
from router.turn.decision import TURN

LABELS = {TURN: ("kind", "action_type"), OUTPUT: ("shape", "intent", "complexity", *OUTPUT.numbers)}


def measure(router, row):
    """Whether each thing that applies to this row holds for it."""
    decision = getattr(router, f"{row.label_set.call}_sync")(**row.call)
    answer, route = dict(decision), router.route_sync(**row.call)
    found = {label: right for label, right in row.verdicts(answer).items() if label in LABELS[row.label_set]}
    # Most rows state no number, and getting those right says little.
    found = {label: right for label, right in found.items() if row.expect[label][0] is not None}
    found["settled"] = decision.confident
    if decision.confident and (right := row.main_verdict(answer)) is not None:
        found["right when settled"] = right
    if "kind" in row.expect and "action" not in row.expect["kind"]:
        found["unwanted work"] = decision.handling == "work"
    if "shape" in row.expect:
        found["in scope"] = decision.in_scope
    if row.expect.get("kind") == ("action",):
        found["canned reply to a request"] = decision.handling == "reply"
    output = route.output
    found["LLM calls per 100"] = (not route.turn.confident) + bool(output and output.in_scope and not output.confident)
    return found, decision


def report(title, rows, routers):
    print(f"\n| {title}: {len(rows)} rows | {' | '.join(routers)} |\n|---|{'--:|' * len(routers)}")
    table = defaultdict(list)
    for router in routers.values():
        outcomes, times = defaultdict(list), []
        for found, decision in (measure(router, row) for row in rows):
            for name, holds in found.items():
                outcomes[name].append(holds)
            if any(each.rule == "encoder" for each in decision.evidence):
                times.append(decision.elapsed_ms)
        for name, own in outcomes.items():
            table[name].append(f"{100 * sum(own) / len(own):.1f} ({sum(own)}/{len(own)})")
        if times:
            table["median ms, if the encoder ran"] = ["", f"{median(times):.1f}"]
    for name, cells in table.items():
        print(f"| {name} | {' | '.join(['', *cells][-len(routers) :])} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+", help="labelled rows; join files with + to score them as one")
    parser.add_argument("--encoder", default=True, metavar="FOLDER", help="another model than the installed one")
    given = parser.parse_args()
    routers = {"Default": Router(), "With the encoder": Router(encoder=given.encoder)}
    for group in given.files:
        files = [Path(name) for name in group.split("+")]
        rows = [row for file in files for row in read_labelled(file, tuple(LABELS), quote=False)]
        for label_set in LABELS:
            if own := [row for row in rows if isinstance(row, LabelledRow) and row.label_set is label_set]:
                report(f"{label_set.name}s of {' and '.join(file.stem for file in files)}", own, routers)


if __name__ == "__main__":
    main()
