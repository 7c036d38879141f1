"""Would a sentence encoder settle more of the outputs that the classifier leaves unsure?

    python benchmarks/encoder_tier.py FILE...

A logistic head on all-MiniLM-L6-v2 learns from corpus/prompts. Each second tier then takes the unsure
rows, surest first, for as long as all that is settled keeps the precision. That cut is chosen on the
scored rows, so the fair control is the classifier itself with the same freedom. No row's text is printed.
"""

import argparse
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from router import Router
from router.cascade.flow import CaseOptions
from router.classifier.encoder import Encoder
from router.output.catalog import READINGS
from router.output.features import analyse
from router.output.label_set import OUTPUT
from router.output.predict import HEADS
from router.training.corpus import read_labelled
from router.training.outputs import RECIPE

PRECISIONS = (0.95, 0.97)


def is_right(answer, row):
    return answer.shape in row.expect["shape"] and answer.content_mode in row.expect["content_mode"]


def settled(sure, odds, unsure, precision):
    ranked = sorted(zip(odds.max(axis=1), odds.argmax(axis=1), range(len(unsure)), strict=True), reverse=True)
    right = np.cumsum(sure + [is_right(READINGS[best], unsure[n]) for _, best, n in ranked])
    holding = np.flatnonzero(right >= precision * np.arange(1, len(right) + 1)) + 1
    return max([count for count in holding if count >= len(sure)], default=float("nan")) / len(right)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path)
    rows = [row for row in read_labelled(parser.parse_args().files, OUTPUT) if row.has(OUTPUT.main)]
    router, encoder = Router(), Encoder("Xenova/all-MiniLM-L6-v2")
    decided = [(router.classify_sync(row.message.original), row) for row in rows]
    sure = [is_right(output, row) for output, row in decided if output.confident]
    unsure = [row for output, row in decided if not output.confident]

    corpus = [row for row in RECIPE.read_corpus() if row.has(OUTPUT.main) and not row.exchange.user]
    targets = [HEADS["reading"].index(example.answers["reading"][0]) for example in map(RECIPE.example, corpus)]
    head = LogisticRegression(C=10, max_iter=500).fit(encoder.encode([row.message.request for row in corpus]), targets)
    encoded = np.full((len(unsure), len(READINGS)), 1e-9)
    encoded[:, head.classes_] = head.predict_proba(encoder.encode([row.message.request for row in unsure]))
    model = CaseOptions().classifier_for(OUTPUT).model
    own = np.array([[*model.predict(analyse(row.message).features)["reading"].values()] for row in unsure])
    both = np.sqrt(own * encoded)

    print(f"The gate settles {len(sure) / len(rows):.1%} of {len(rows)} rows, {np.mean(sure):.1%} of them rightly.\n")
    print("| Second tier |", *(f"Settled at {p:.0%} |" for p in PRECISIONS), "\n|---|" + "--:|" * len(PRECISIONS))
    for name, odds in (
        ("The classifier again", own),
        ("Encoder", encoded),
        ("Both", both / both.sum(1, keepdims=True)),
    ):
        print(f"| {name} |", *(f"{settled(sure, odds, unsure, p):.1%} |" for p in PRECISIONS))


if __name__ == "__main__":
    main()
