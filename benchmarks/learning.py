"""Replay Banking77's training rows as traffic, and refit from the log as it grows.

    python benchmarks/learning.py FOLDER [--encoder NAME] [--audit-rate SHARE] [--plot FILE.svg]

No LLM runs. Each escalated or audited row's true label stands in for the LLM's answer, or None if that label is
not on the shortlist, so a real model would teach less well. The curve is measured on the test file.
"""

import argparse
import csv
import random
import tempfile
from collections import defaultdict
from pathlib import Path

from router import Router, Taxonomy
from router.cascade.question import Reply
from router.llm.config import ScriptedLLM
from router.training.learn import learn_taxonomy
from router.training.traffic import read_traffic

SHOTS, ROUND = 10, 1000


class TrueLabels(ScriptedLLM):
    def reply(self, question):
        try:
            answer = question.schema.model_validate({"label": self.truth, "second_label": None})
        except ValueError:
            answer = question.schema.model_validate({"label": None, "second_label": None})
        return Reply(answer=answer, reliability=1.0)


def rows(path):
    with path.open(newline="", encoding="utf-8") as file:
        return [(text, label) for text, label in list(csv.reader(file))[1:]]


def measured(taxonomy, test):
    router = Router()
    choices = [(router.choose_sync(taxonomy, text), label) for text, label in test]
    settled = [choice.label == label for choice, label in choices if choice.confident]
    return len(settled) / len(test), sum(settled) / max(len(settled), 1)


def curve(folder, encoder, seed, audit_rate):
    train, test = rows(folder / "banking77-train.csv"), rows(folder / "banking77-test.csv")
    random.Random(seed).shuffle(train)
    examples, traffic = defaultdict(list), []
    for text, label in train:
        if len(examples[label]) < SHOTS:
            examples[label].append(text)
        else:
            traffic.append((text, label))

    first = taxonomy = Taxonomy.fit(examples, encoder=encoder)
    yield 0, 0, *measured(taxonomy, test), ""
    with tempfile.TemporaryDirectory() as scratch:
        log, llm = Path(scratch, "traffic.jsonl"), TrueLabels("openai/true-labels")
        router = Router(llm, traffic_log=log, audit_rate=audit_rate)
        for start in range(0, len(traffic), ROUND):
            for text, label in traffic[start : start + ROUND]:
                vars(llm)["truth"] = label
                router.choose_sync(taxonomy, text)
            refit, trial = learn_taxonomy(first, read_traffic([log]).rows)
            taxonomy = taxonomy if trial.refusal else refit
            stats = router.stats()
            yield stats.decisions, stats.escalations + stats.audited, *measured(taxonomy, test), trial.refusal or ""


def plot(points):
    def x(seen):
        return 60 + 480 * seen / points[-1][0]

    def y(share):
        return 270 - 240 * share

    parts = ['<rect width="680" height="320" fill="#fff"/>']
    for tick in range(0, 101, 20):
        parts.append(f'<path d="M60 {y(tick / 100):.0f}H540" stroke="#ddd"/>')
        parts.append(f'<text x="52" y="{y(tick / 100) + 4:.0f}" text-anchor="end">{tick}%</text>')
    parts += [f'<text x="{x(n):.0f}" y="290" text-anchor="middle">{n:,}</text>' for n in range(0, points[-1][0], 2000)]
    parts.append(
        '<text x="300" y="312" text-anchor="middle">Messages replayed, true labels standing in for the LLM</text>'
    )
    for column, name, colour in ((2, "Settled", "#1f5fbf"), (3, "Precision", "#b4530a")):
        line = " ".join(f"{x(point[0]):.1f},{y(point[column]):.1f}" for point in points)
        parts.append(f'<polyline points="{line}" fill="none" stroke="{colour}" stroke-width="2.5"/>')
        last = points[-1][column]
        parts.append(f'<text x="548" y="{y(last) + 4:.0f}" fill="{colour}">{name} {last:.1%}</text>')
    head = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 680 320" font-family="sans-serif" font-size="13">'
    return "\n".join([head, *parts, "</svg>\n"])


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="holds banking77-train.csv and banking77-test.csv")
    parser.add_argument("--encoder")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--audit-rate", type=float, default=0.2)
    parser.add_argument("--plot", type=Path)
    arguments = parser.parse_args()
    print("| Messages | Sent to the stand-in | Settled | Precision | Refit refused |\n|--:|--:|--:|--:|---|")
    points = []
    for point in curve(arguments.folder, arguments.encoder, arguments.seed, arguments.audit_rate):
        print("| {:,} | {:,} | {:.1%} | {:.1%} | {} |".format(*point), flush=True)
        points.append(point)
    if arguments.plot:
        arguments.plot.write_text(plot(points))


if __name__ == "__main__":
    main()
