"""What an evaluation found. Every output, for a terminal, as JSON or as a page, is drawn from this."""

from collections.abc import Iterable
from typing import Literal

from pydantic import computed_field

from router.cascade.decision import Frozen
from router.cascade.label_set import Value
from router.errors import InputError


class Score(Frozen):
    """So many right, out of so many rows."""

    right: int
    rows: int

    @computed_field  # type: ignore[prop-decorator]
    @property
    def share(self) -> float | None:
        return self.right / self.rows if self.rows else None


class Rate(Frozen):
    """So many errors of one kind, out of the rows that could have it."""

    errors: int
    rows: int

    @computed_field  # type: ignore[prop-decorator]
    @property
    def share(self) -> float | None:
        return self.errors / self.rows if self.rows else None


class LabelScore(Frozen):
    accuracy: Score
    calibration_error: float | None
    """Of the local tiers' score for this label, where they give one."""
    confusion: dict[str, dict[str, int]] | None
    """Expected value, then decided value, then rows. None for a number."""


class Settling(Frozen):
    """What the local tiers settle at one threshold, and how much of that is right."""

    threshold: float | None
    """None for a taxonomy whose fit found no threshold, so that only its rules settle."""
    share: float
    precision: Score


class Target(Frozen):
    """The thresholds that settle the most rows at a wanted precision. None where no threshold reaches it."""

    precision: float
    reached: Settling | None
    assured: Settling | None
    """Here the precision's one-sided 95% lower bound reaches it too, so it should hold on new rows."""


class Bin(Frozen):
    low: float
    high: float
    confidence: float
    accuracy: Score


class Calibration(Frozen):
    error: float | None
    bins: tuple[Bin, ...]


class RuleScore(Frozen):
    rule: str
    stands_for: str
    hits: int
    precision: Score
    """Over the hits in rows that label what the rule stands for."""


class Comparison(Frozen):
    """Two deciders on the same rows: the router and a baseline, or the LLM and the local guess."""

    ours: Score
    theirs: Score
    only_ours: int
    only_theirs: int


class Baseline(Frozen):
    field: str
    labels: dict[str, Comparison]
    unanswered: int
    unknown: int
    """Answers that are none of the label's values. They count as wrong."""


class Escalation(Frozen):
    """The rows that went to the LLM. In each comparison, `ours` is the LLM and `theirs` the local guess."""

    rows: int
    cached: int
    degraded: dict[str, int]
    requests: int
    input_tokens: int
    output_tokens: int
    main: Comparison
    labels: dict[str, Comparison]
    verdict: Literal["better", "same", "worse", "unmeasured"]


class Group(Frozen):
    value: str
    rows: int
    accuracy: Score
    all_labels: Score
    settled: int
    settled_wrong: int


class Wrong(Frozen):
    expected: tuple[Value, ...]
    got: Value


class Miss(Frozen):
    file: str
    line: int
    id: str | None
    text: str
    wrong: dict[str, Wrong]
    confidence: float
    confident: bool
    source: str


class SetReport(Frozen):
    """The figures for turns, outputs or choices."""

    rows: int
    main: tuple[str, ...]
    """The labels of the main answer, which `accuracy`, `settled`, `calibration` and `offered` are about."""
    accuracy: Score
    all_labels: Score
    labels: dict[str, LabelScore]
    sources: dict[str, Score]
    settled: Settling
    curve: tuple[Settling, ...]
    target: Target
    calibration: Calibration
    offered: Score
    rules: tuple[RuleScore, ...]
    llm: Escalation | None
    baseline: Baseline | None
    groups: tuple[Group, ...] | None
    misses: tuple[Miss, ...] | None
    action_threshold: float | None = None
    """For turns, the gate of those that start work. A point of `curve` puts both gates at its threshold."""
    unwanted_work: Rate | None = None
    """For turns, the messages that cannot be an action and are handled as `work`."""
    canned_replies: Rate | None = None
    """For turns, the messages that can only be a question or an action and are handled as `reply`."""


class Problem(Frozen):
    """A row that could not be scored."""

    file: str
    line: int
    reason: str


class Report(Frozen):
    """What `evaluate` found, with the fields of `router eval --json`.

    Attributes:
        version: The version of this format.
        files: The files that were read.
        llm: The router's model, if it has one.
        reliability: The LLM's accuracy on the main answer, over every row that it answered.
        by: The field that the rows are grouped by.
        sets: The figures for "turn", "output" or "choice", whichever the rows label.
        bad_rows: The rows that could not be scored, each with its file, line and reason.
    """

    version: Literal[1] = 1
    files: tuple[str, ...]
    llm: str | None
    reliability: float | None
    by: str | None
    sets: dict[str, SetReport]
    bad_rows: tuple[Problem, ...]


def spelt(value: Value) -> str:
    """A value as reports and spreadsheets write it."""
    if value is None:
        return "null"
    return str(value).lower() if isinstance(value, bool) else str(value)


Floors = dict[str | None, float]
"""A floor for each named label, and under None the floor for all the others."""


def parse_floors(given: Iterable[str]) -> Floors:
    """From texts such as `0.9` and `intent=0.75`."""
    floors: Floors = {}
    for text in given:
        label, _, number = text.rpartition("=")
        try:
            floor = float(number)
        except ValueError:
            floor = -1
        if not 0 <= floor <= 1:
            raise InputError(f"--min-accuracy takes a number from 0 to 1, as in 0.9 or intent=0.75, not {text!r}")
        floors[label.strip() or None] = floor
    return floors


def shortfalls(report: Report, floors: Floors) -> list[str]:
    """A sentence for each label under its floor. A floor that checks nothing is an error, not a pass."""
    scores = {label: found.accuracy for part in report.sets.values() for label, found in part.labels.items()}
    for label in floors:
        if not scores or (label is not None and label not in scores):
            scored = ", ".join(scores) or "no label"
            raise InputError(f"--min-accuracy has no {label or 'label'} to check; these rows score {scored}")
    return [
        f"{label} is right in {score.right:,} of {score.rows:,} rows ({score.share:.2%}), under the floor of {floor:g}"
        for label, score in scores.items()
        if (score.share or 0) < (floor := floors.get(label, floors.get(None, 0)))
    ]
