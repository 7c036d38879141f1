"""Refit a taxonomy on its own examples and the log's."""

from collections.abc import Sequence

from router.api import Router
from router.learning.log import Labelled
from router.learning.trial import Outcome, Trial
from router.taxonomy.definition import Example
from router.taxonomy.taxonomy import Taxonomy
from router.watch.traffic import labels_hash


def learn_taxonomy(
    taxonomy: Taxonomy, traffic: Sequence[Labelled], precision: float | None = None
) -> tuple[Taxonomy, Trial]:
    """The refit and its trial. Without enough rows, the taxonomy comes back as it was."""
    own, labels = labels_hash(taxonomy.labels), set(taxonomy.labels)
    # "None of these" holds only for the labels that were in play.
    rows = [
        row
        for row in traffic
        if row.subject == "choice"
        and (row.labels["label"] in labels or (row.labels["label"] is None and row.among == own))
    ]
    trial = Trial.of("choice", [row.confirmed for row in rows], precision or taxonomy.report.wanted_precision)
    if trial.refusal:
        return taxonomy, trial
    taught = [Example(row.text, row.labels["label"], row.weight, row.stands_for) for row in rows if row.part]
    refit = taxonomy._refit(taught, precision)
    held_out = [row for row in rows if not row.part]
    return refit, trial.judged(_outcomes(taxonomy, held_out), _outcomes(refit, held_out))


def _outcomes(taxonomy: Taxonomy, rows: Sequence[Labelled]) -> list[Outcome]:
    router = Router()
    choices = (router.choose_sync(taxonomy, row.text) for row in rows)
    return [
        Outcome(c.confident, c.label == row.labels["label"], row.stands_for)
        for c, row in zip(choices, rows, strict=True)
    ]
