"""Custom taxonomies on Banking77 and CLINC150: this router beside semantic-router and TF-IDF.

FOLDER holds banking77-train.csv, banking77-test.csv, clinc150-train.csv and clinc150-test.csv, each
with `text` and `label` columns, and clinc150-out-of-scope.csv with `text`. It prints Markdown.

Our accuracy is that of `choice.label`, so None is wrong. The peers always answer. No system sees an
out-of-scope example. Accuracy reads embeddings from a cache; the timed calls never do.
"""

import argparse
import csv
import json
import platform
import random
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from statistics import fmean, median
from time import perf_counter, process_time

DATA_SETS = ("banking77", "clinc150")
ENCODER = "Xenova/all-MiniLM-L6-v2"
TIMED_CALLS = 300
COLUMNS = {
    "accuracy": ("Accuracy", "{:.1%}"),
    "best": ("Best label", "{:.1%}"),
    "settled": ("Sure", "{:.1%}"),
    "precision": ("Right when sure", "{:.1%}"),
    "none": ("Out of scope: None", "{:.1%}"),
    "stopped": ("None or unsure", "{:.1%}"),
    "latency": ("Median call, ms", "{:.3f}"),
    "fit": ("Fit, CPU s", "{:.1f}"),
}

Examples = dict[str, list[str]]
Figures = dict[str, float]
Test = list[dict[str, str]]


def read(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def draw(rows: list[dict[str, str]], shots: int, seed: int) -> Examples:
    """`shots` examples of each label, or all of them for 0."""
    grouped: Examples = {}
    for row in rows:
        grouped.setdefault(row["label"], []).append(row["text"])
    dice = random.Random(seed)
    return {label: dice.sample(own, min(shots, len(own))) if shots else own for label, own in sorted(grouped.items())}


def latency(call: Callable[[str], object], test: Test) -> float:
    times = []
    for row in random.Random(0).sample(test, min(TIMED_CALLS, len(test))):
        started = perf_counter()
        call(row["text"])
        times.append(perf_counter() - started)
    return median(times) * 1000


@cache
def vectors_of(encoder: str) -> dict:
    return {}


@contextmanager
def cached(name: str | None, texts: list[str]) -> Iterator[None]:
    """Embed the test texts in batches, and once for all draws."""
    if name is None:
        yield
        return
    import numpy as np

    from router.classifier.encoder import configured_encoder

    encoder, known = configured_encoder(name, None), vectors_of(name)
    encode = encoder.encode

    def remembered(texts: list[str]) -> np.ndarray:
        if new := [text for text in texts if text not in known]:
            known.update(zip(new, encode(new), strict=True))
        return np.array([known[text] for text in texts])

    remembered([text.strip() for text in texts])
    encoder.encode = remembered
    try:
        yield
    finally:
        del encoder.encode


def ours(encoder: str | None, examples: Examples, test: Test, outside: list[str]) -> Figures:
    from router import Router, Taxonomy

    started = process_time()
    taxonomy = Taxonomy.fit(examples, encoder=encoder)
    figures = {"fit": process_time() - started}
    choose = partial(Router().choose_sync, taxonomy)
    with cached(encoder, [*(row["text"] for row in test), *outside]):
        choices = [(choose(row["text"]), row["label"]) for row in test]
        strays = [choose(text) for text in outside]
    sure = [choice.label == label for choice, label in choices if choice.confident]
    figures |= {
        "accuracy": fmean(choice.label == label for choice, label in choices),
        "best": fmean((choice.label or choice.alternatives[0].label) == label for choice, label in choices),
        "settled": len(sure) / len(choices),
        "latency": latency(choose, test),
    }
    if sure:
        figures["precision"] = fmean(sure)
    if strays:
        figures["none"] = fmean(choice.label is None for choice in strays)
        figures["stopped"] = fmean(choice.label is None or not choice.confident for choice in strays)
    return figures


def tfidf(examples: Examples, test: Test, outside: list[str]) -> Figures:
    import peers

    started = process_time()
    texts, labels = peers.flattened(examples)
    vectorizer = peers.tfidf()
    model = peers.logistic(vectorizer.fit_transform(texts), labels, 10.0)
    seconds = process_time() - started
    accuracy = model.score(vectorizer.transform([row["text"] for row in test]), [row["label"] for row in test])
    # scikit-learn would copy the weights into this order on every call.
    model.coef_ = model.coef_.copy(order="F")
    timed = latency(lambda text: peers.likeliest(model, vectorizer.transform([text])), test)
    return {"accuracy": accuracy, "best": accuracy, "latency": timed, "fit": seconds}


def semantic_router(examples: Examples, test: Test, outside: list[str]) -> Figures:
    import peers

    peers.embed([row["text"] for row in test])
    router = peers.indexed_router(examples)
    accuracy = fmean(router(row["text"]).name == row["label"] for row in test)
    router.encoder = peers.minilm()
    return {"accuracy": accuracy, "best": accuracy, "latency": latency(router, test)}


PEERS = {"semantic-router, all-MiniLM-L6-v2": semantic_router, "TF-IDF and logistic regression": tfidf}


def measure(systems: dict[str, Callable[..., Figures]], arguments: argparse.Namespace) -> Iterator[list]:
    """Each data set and system, with its figures averaged over the draws."""
    folder = arguments.folder
    for name in DATA_SETS:
        train, test = read(folder / f"{name}-train.csv"), read(folder / f"{name}-test.csv")
        outside = [row["text"] for row in read(folder / f"{name}-out-of-scope.csv")] if name == "clinc150" else []
        for title, system in systems.items():
            seeds = range(arguments.draws if arguments.shots else 1)
            runs = [system(draw(train, arguments.shots, seed), test, outside) for seed in seeds]
            figures = {key: fmean(run[key] for run in runs) for key in COLUMNS if all(key in run for run in runs)}
            print(f"{name}, {title}: {figures['accuracy']:.1%}", file=sys.stderr, flush=True)
            yield [name, title, figures]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--shots", type=int, default=10, help="examples a label; 0 for all (default: 10)")
    parser.add_argument("--draws", type=int, default=3, help="random draws to average (default: 3)")
    parser.add_argument("--encoder", action="append", help=f"may be repeated (default: none and {ENCODER})")
    parser.add_argument("--peers", metavar="PYTHON", help="the interpreter that has requirements.txt installed")
    parser.add_argument("--as-peers", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    needed = [f"{name}-{part}.csv" for name in DATA_SETS for part in ("train", "test")]
    if missing := [name for name in [*needed, "clinc150-out-of-scope.csv"] if not (arguments.folder / name).is_file()]:
        parser.error(f"{arguments.folder} lacks {', '.join(missing)}")
    if arguments.as_peers:
        print(json.dumps(list(measure(PEERS, arguments))))
        return

    encoders = [None if name == "none" else name for name in arguments.encoder or ("none", ENCODER)]
    results = list(measure({f"Ours, {name or 'no encoder'}": partial(ours, name) for name in encoders}, arguments))
    if arguments.peers:
        # The peers need another tokenizers than our encoder does, so they run in a process of their own.
        command = [arguments.peers, __file__, *sys.argv[1:], "--as-peers"]
        results += json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout.splitlines()[-1])

    data = f"{arguments.shots} examples a label, mean of {arguments.draws} draws" if arguments.shots else "All examples"
    print(f"{data}; Python {platform.python_version()} on {platform.machine()}.\n")
    print("| Data | System |", " | ".join(title for title, _ in COLUMNS.values()), "|")
    print("|---|---|" + "--:|" * len(COLUMNS))
    for name, title, figures in sorted(results, key=lambda result: result[0]):
        cells = [form.format(figures[key]) if key in figures else "" for key, (_, form) in COLUMNS.items()]
        print(f"| {name} | {title} |", " | ".join(cells), "|")


if __name__ == "__main__":
    main()
