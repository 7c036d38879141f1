"""Refit from a traffic log, and keep the result only if it holds on rows that it has not seen."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from typing import NamedTuple, Self

from router.api import Router
from router.cascade.decision import Frozen
from router.cascade.flow import CaseOptions
from router.classifier.calibration import LearnedWeights, threshold_for
from router.classifier.fit import fit_corrections
from router.output.catalog import CATALOG, Catalog
from router.taxonomy.decision import CHOICE
from router.taxonomy.definition import Example
from router.taxonomy.taxonomy import Progress, Taxonomy, refitted
from router.text.clean import clean
from router.text.history import Exchange
from router.training import outputs, turns
from router.training.corpus import Row
from router.training.traffic import HELD_OUT, LoggedText
from router.watch.traffic import labels_hash

RECIPES = {recipe.label_set.name: recipe for recipe in (turns.RECIPE, outputs.RECIPE)}
"""How each built-in label set is trained, by its name."""

_FEWEST_ROWS, _FEWEST_SETTLED = 100, 10


class _Outcome(NamedTuple):
    confident: bool
    confidence: float
    right: bool
    stands_for: float = 1.0


class Trial(Frozen):
    """How a refit did. The shares are of the held-out rows, and "right" means equal to the log's label."""

    subject: str
    rows: int
    confirmed: int
    held_out: int = 0
    wanted_precision: float
    settled_before: float | None = None
    settled: float | None = None
    precision: float | None = None
    refusal: str | None = None
    """Why the refit may not be used; None if it may."""

    @classmethod
    def of(cls, subject: str, logged: Sequence[LoggedText], precision: float) -> Self:
        """Start a trial, which is refused at once if the log is too short."""
        confirmed = sum(text.confirmed for text in logged)
        trial = cls(subject=subject, rows=len(logged), confirmed=confirmed, wanted_precision=precision)
        return trial if trial.rows >= _FEWEST_ROWS else trial.refused(f"it takes at least {_FEWEST_ROWS} logged texts")

    def judged(self, before: Sequence[_Outcome], after: Sequence[_Outcome]) -> Self:
        """Compare the decisions on the held-out rows before and after the refit."""
        (was, was_right), (now, now_right) = _settled(before), _settled(after)
        precision, sure = now_right / now if now else None, sum(outcome.confident for outcome in after)
        refusal = None
        if precision is None or sure < _FEWEST_SETTLED:
            refusal = f"it settles {sure} held-out rows, too few to measure a precision"
        elif precision < self.wanted_precision:
            refusal = f"its precision on held-out rows is {precision:.1%}, under {self.wanted_precision:.1%}"
        elif now_right < was_right and was_right >= self.wanted_precision * was:
            refusal = "it settles fewer held-out rows rightly than before"
        total = sum(outcome.stands_for for outcome in after) or 1
        shares = {"settled_before": was / total, "settled": now / total, "precision": precision}
        return self.model_copy(update={"held_out": len(after), **shares, "refusal": refusal})

    def refused(self, reason: str) -> Self:
        return self.model_copy(update={"refusal": reason})


def learn_built_in(
    name: str,
    traffic: Sequence[LoggedText],
    precision: float | None = None,
    catalog: Catalog = CATALOG,
    on_progress: Progress = lambda *_: None,
) -> tuple[LearnedWeights | None, Trial]:
    """Fit corrections to a label set's shipped weights, and return them if they keep their precision.

    Only rows that the shipped tiers leave unsure judge them, since no others will meet them.
    """
    # A revision's labels come from an earlier request, which the log does not hold.
    logged = [text for text in traffic if text.subject == name and not text.labels.get("revises")]
    recipe = RECIPES[name]
    trial = Trial.of(name, logged, precision or recipe.label_set.precision)
    if trial.refusal:
        return None, trial
    shipped, rows = CaseOptions(), [(_as_row(text, catalog), text) for text in logged]
    own_classes = catalog.own_classes if recipe is outputs.RECIPE else {}
    model = shipped.classifier_for(recipe.label_set).model.with_classes(own_classes)
    parts = {text.part for text in logged} | {HELD_OUT}
    # Reading all the texts takes about as long as one fit.
    steps, fits = len(rows) * (1 + len(parts)), count(2)
    examples, unsure = [], []
    for done, (row, text) in enumerate(rows):
        on_progress(done, steps)
        examples.append((replace(recipe.example(row), weight=text.weight), text.part))
        if not recipe.guess(shipped, row).confident:
            unsure.append((row, text.part))

    def try_on(part: int, threshold: float = 0.0) -> tuple[LearnedWeights, list[_Outcome]]:
        """Fit without this part and the held-out one, and decide this part."""
        taught = [example for example, own in examples if own not in (HELD_OUT, part)]
        weights = LearnedWeights(fit_corrections(model, taught), threshold)
        options = shipped.with_learned(recipe.label_set, weights, own_classes)
        decided = [(recipe.guess(options, row), row) for row, own in unsure if own == part]
        on_progress(len(rows) * next(fits), steps)
        return weights, [_Outcome(each.confident, each.confidence, row.accepts(each)) for each, row in decided]

    folds = [outcome for part in parts - {HELD_OUT} for outcome in try_on(part)[1]]
    threshold = threshold_for([(o.confidence, o.right) for o in folds if o.confident], trial.wanted_precision)
    if threshold is None:
        return None, trial.refused(f"no threshold can be shown to give {trial.wanted_precision:.1%} precision")
    weights, outcomes = try_on(HELD_OUT, threshold)
    trial = trial.judged([], outcomes)
    return None if trial.refusal else weights, trial


def learn_taxonomy(
    taxonomy: Taxonomy,
    traffic: Sequence[LoggedText],
    precision: float | None = None,
    on_progress: Progress = lambda *_: None,
) -> tuple[Taxonomy, Trial]:
    """Refit a taxonomy on its own examples and the log's. Without enough rows, it comes back as it was."""
    own, labels = labels_hash(taxonomy.labels), set(taxonomy.labels)
    # "None of these" holds only for the labels that were in play.
    logged = [
        text
        for text in traffic
        if text.subject == CHOICE.name
        and (text.labels["label"] in labels or (text.labels["label"] is None and text.among == own))
    ]
    trial = Trial.of(CHOICE.name, logged, precision or taxonomy.report.wanted_precision)
    if trial.refusal:
        return taxonomy, trial
    taught = [Example(t.text, t.labels["label"], t.weight, t.stands_for) for t in logged if t.part != HELD_OUT]
    refit = refitted(taxonomy, taught, precision, on_progress)
    held_out = [text for text in logged if text.part == HELD_OUT]
    return refit, trial.judged(_choose(taxonomy, held_out), _choose(refit, held_out))


def _as_row(text: LoggedText, catalog: Catalog) -> Row:
    expect = {label: [value] for label, value in text.labels.items()}
    # Only a question can be reposted, so another kind's False says nothing.
    if text.labels.get("kind") != "question":
        expect.pop("reposted", None)
    return Row(clean(text.text), Exchange(assistant=text.assistant), expect, catalog)


def _choose(taxonomy: Taxonomy, logged: Sequence[LoggedText]) -> list[_Outcome]:
    router = Router()
    choices = [(router.choose_sync(taxonomy, text.text), text) for text in logged]
    return [
        _Outcome(c.confident, c.confidence, c.label == text.labels["label"], text.stands_for) for c, text in choices
    ]


def _settled(outcomes: Sequence[_Outcome]) -> tuple[float, float]:
    """How many messages are settled, and how many of them rightly."""
    sure = [outcome for outcome in outcomes if outcome.confident]
    return sum(outcome.stands_for for outcome in sure), sum(outcome.stands_for for outcome in sure if outcome.right)
