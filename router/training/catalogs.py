"""Fit the weights with which a prompt is compared with an engine's own shapes and intents."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp

from router.classifier.fit import Matrix
from router.classifier.storage import load_classifier
from router.files.writing import write_file
from router.output.catalog import Catalog
from router.output.features import analyse
from router.output.label_set import OUTPUT, label_set_for
from router.output.resemblance import WEIGHTS, Measures
from router.training.corpus import CORPUS, Row, read_labelled

_LABELS = {"reading": "shape", "intent": "intent"}
# What a prompt for an engine's own label counts for. With more, the own labels take too many of the other prompts.
_OWN_WEIGHT = 2.5
_PENALTY = 0.05


def fit_resemblance() -> int:
    """Write the weights, and return the number of catalogs that they were fitted on."""
    # The shipped weights are too sure of the rows that they were trained on.
    others = read_labelled([CORPUS / "held-out" / "prompts.jsonl"], OUTPUT)
    files = sorted((CORPUS / "catalogs").glob("*.yaml"))
    cases: dict[str, list[tuple[Sequence[Measures], int]]] = {head: [] for head in _LABELS}
    for file in files:
        whole = Catalog(file)
        rows = [*read_labelled([file.with_suffix(".jsonl")], label_set_for(whole)), *others]
        for catalog in (whole, _thinned(whole, 2, names=True), _thinned(whole, 0, names=False)):
            for head, measures, answer in _cases(catalog, rows):
                cases[head].append((measures, answer))
    weights = {head: dict(zip(Measures._fields, _fit(own), strict=True)) for head, own in cases.items()}
    write_file(WEIGHTS, (json.dumps(weights, indent=1) + "\n").encode())
    return len(files)


def _thinned(catalog: Catalog, examples: int, *, names: bool) -> Catalog:
    """The catalog as someone would write it who took less trouble."""

    def thin(entry: Mapping[str, Any]) -> dict[str, Any]:
        return {**entry, "examples": entry["examples"][:examples], "names": entry["names"] if names else []}

    sections = catalog.definition.items()
    return Catalog({section: {name: thin(each) for name, each in entries.items()} for section, entries in sections})


def _cases(catalog: Catalog, rows: Sequence[Row]) -> Iterator[tuple[str, Sequence[Measures], int]]:
    """Each row's measures for each own label, and the index of the right one. A built-in label comes after them."""
    model, recogniser = load_classifier(WEIGHTS.parent).model, catalog.recogniser
    assert recogniser
    for row in rows:
        analysis = analyse(row.message, catalog)
        for head, prompt in recogniser.prompts(model.predict(analysis.features), analysis).items():
            if row.has([_LABELS[head]]) and not (head == "reading" and analysis.own_name):
                measures, right = recogniser.resemblances[head].measures(prompt), row.expect[_LABELS[head]][0]
                yield head, list(measures.values()), [*measures, right].index(right)


def _fit(cases: Sequence[tuple[Sequence[Measures], int]]) -> list[float]:
    """A conditional logit: one weight for each measure, whatever the label, and a logit of 0 for the built-in ones."""
    nothing = [0.0] * len(Measures._fields)
    values = np.array([[*measures, nothing] for measures, _ in cases])
    answers = np.array([answer for _, answer in cases])
    counts = np.where(answers < values.shape[1] - 1, _OWN_WEIGHT, 1.0)
    right = values[np.arange(len(answers)), answers]

    def loss(weights: Matrix) -> tuple[float, Matrix]:
        logits = values @ weights
        totals = logsumexp(logits, axis=1)
        expected = np.einsum("nl,nlm->nm", np.exp(logits - totals[:, None]), values)
        value = counts @ (totals - right @ weights) + _PENALTY * weights @ weights / 2
        return float(value), counts @ (expected - right) + _PENALTY * weights

    return [round(float(weight), 3) for weight in minimize(loss, nothing, jac=True, method="L-BFGS-B").x]
