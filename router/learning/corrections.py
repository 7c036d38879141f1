"""Fit small weights that, added to a model's, bring its answers toward new examples."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import log_softmax

from router.classifier.fit import Channel, Example, Matrix, design_matrix, quantised, vocabulary
from router.classifier.model import Model

# Pooled features are small numbers, so they get more room to move.
_GAINS = {"sum": 0.7, "root": 3.0, "mean": 1.5}
_STRENGTH = 2.0


def fit_corrections(model: Model, examples: Sequence[Example]) -> Model:
    """Logistic regression that starts from the model's logits, which scikit-learn's cannot do."""
    # A feature of one text alone would only memorise it, and keep its words in the file.
    channels = {name: Channel(table.pooling, _GAINS[table.pooling], 2) for name, table in model.tables.items()}
    keys = {name: vocabulary(examples, name, channel) for name, channel in channels.items()}
    blocks = [design_matrix(examples, name, channel, keys[name]) for name, channel in channels.items()]
    design = sparse.hstack([*blocks, np.ones((len(examples), 1))], format="csr")
    logits, start, heads = np.array([model.logits(example.features) for example in examples]), 0, []
    for head, classes in model.heads.items():
        targets = np.zeros((len(examples), len(classes)))
        for row, example in enumerate(examples):
            for answer in (answers := example.answers.get(head, ())):
                targets[row, classes.index(answer)] = example.weight / len(answers)
        heads.append(_fit_head(design, logits[:, start : start + len(classes)], targets))
        start += len(classes)

    weights, start, tables = np.hstack(heads), 0, {}
    for name, channel in channels.items():
        tables[name] = quantised(keys[name], weights[start : start + len(keys[name])] * channel.gain, channel.pooling)
        start += len(keys[name])
    return Model(model.heads, [round(float(value), 4) for value in weights[-1]], tables)


def _fit_head(design: Any, offsets: Matrix, targets: Matrix) -> Matrix:
    shape, mass = (design.shape[1], targets.shape[1]), targets.sum(axis=1, keepdims=True)

    def loss(flat: Matrix) -> tuple[float, Matrix]:
        log_odds = log_softmax(offsets + design @ flat.reshape(shape), axis=1)
        gradient = (design.T @ (np.exp(log_odds) * mass - targets)).ravel() + flat / _STRENGTH
        return float(flat @ flat / (2 * _STRENGTH) - (targets * log_odds).sum()), gradient

    fitted = minimize(loss, np.zeros(shape).ravel(), jac=True, method="L-BFGS-B", options={"maxiter": 100})
    return np.asarray(fitted.x.reshape(shape))
