"""Fit the encoder tier's confidences and its gate, on the rows that the first tiers leave unsure."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from router.cascade.flow import CaseOptions
from router.classifier.encoder_tier import CALIBRATION, EncoderTier
from router.classifier.fine_tuned import FineTuned
from router.classifier.fit import fit_curve
from router.training import outputs, turns
from router.training.calibrate import fit_thresholds
from router.training.corpus import CORPUS, Row, read_labelled

_HELD_OUT = CORPUS / "held-out"
# The real rows are few, and some of the corpus was written with their misses in view.
_LOWEST_GATE = 0.93


def calibration_rows(real: Sequence[Path]) -> dict[str, list[Row]]:
    """Real text has few replies and few other languages, so held-out rows of the corpus join it."""
    names = ("consent", "languages", *(() if real else ("turns", "prompts")))
    files = [*real, *(_HELD_OUT / f"{name}.jsonl" for name in names)]
    label_sets = (turns.RECIPE.label_set, outputs.RECIPE.label_set)
    return {each.name: [row for row in read_labelled(files, each) if row.has(each.main)] for each in label_sets}


def calibrate_encoder(folder: Path, rows: Mapping[str, Sequence[Row]]) -> dict[str, float]:
    curves: dict[str, dict[str, tuple[float, float]]] = {}
    thresholds: dict[str, float] = {}
    first, tier = CaseOptions(), EncoderTier(FineTuned(folder).predict, curves, {})
    for recipe, outcomes_of in ((turns.RECIPE, turns.outcomes_of), (outputs.RECIPE, outputs.outcomes_of)):
        label_set = recipe.label_set
        unsure = [row for row in rows[label_set.name] if not recipe.guess(first, row).confident]
        raw = first.with_encoder(label_set, tier).classifier_for(label_set)
        curves[label_set.name] = {name: fit_curve(own) for name, own in outcomes_of(raw, unsure).items()}
        calibrated = first.with_encoder(label_set, tier).classifier_for(label_set)
        thresholds |= fit_thresholds(replace(recipe, lowest_gate=_LOWEST_GATE), calibrated, unsure)
    (folder / CALIBRATION).write_text(json.dumps({"curves": curves, "thresholds": thresholds}, indent=1) + "\n")
    return thresholds
