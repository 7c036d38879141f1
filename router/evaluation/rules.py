"""How often each rule fires, and how often the row's labels agree with it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from importlib import import_module
from pkgutil import iter_modules
from typing import Any

from router.cascade.rules import CueTable, Rule
from router.evaluation.outcome import Outcome, score, verdicts
from router.evaluation.report import RuleScore
from router.evaluation.subjects import Subject, spelt

# These read a number out of the text, so what they stand for is whatever they read.
_READERS = {"item-count": "item_count", "time-horizon": "time_horizon_days"}


def built_in(subject: Subject) -> list[Rule]:
    """The cues of every table in the `rules` package of turns or of outputs."""
    package = import_module(f"router.{subject.name}.rules")
    modules = [import_module(f"{package.__name__}.{found.name}") for found in iter_modules(package.__path__)]
    tables = [value for module in modules for value in vars(module).values() if isinstance(value, CueTable)]
    return [cue for table in tables for cue in table.cues]


def rule_scores(outcomes: Sequence[Outcome], rules: Iterable[Rule]) -> tuple[RuleScore, ...]:
    """A rule counts once a row, most hits first. Of two rules with one name, the later is meant."""
    scorable = {*outcomes[0].row.subject.labels, "excludes"}
    claims = {
        rule.name: {
            label: value
            for label, value in {**rule.labels, "excludes": getattr(rule, "excludes", None)}.items()
            if label in scorable and value is not None
        }
        for rule in rules
    }
    hits = defaultdict(list)
    for outcome in outcomes:
        for name in {evidence.rule for evidence in outcome.decision.evidence}:
            hits[name].append(_agrees(name, claims.get(name, {}), outcome))
    return tuple(
        RuleScore(rule=name, stands_for=_described(name, claims.get(name, {})), hits=len(own), precision=score(own))
        for name, own in sorted(hits.items(), key=lambda entry: (-len(entry[1]), entry[0]))
    )


def _agrees(name: str, claim: Mapping[str, Any], outcome: Outcome) -> bool | None:
    if name in _READERS and not claim:
        return outcome.verdicts.get(_READERS[name])
    judged = list(verdicts(outcome.row, claim).values())
    if "excludes" in claim and "shape" in outcome.row.expect:
        judged.append(claim["excludes"] not in outcome.row.expect["shape"])
    return all(judged) if judged else None


def _described(name: str, claim: Mapping[str, Any]) -> str:
    parts = (f"not {value}" if label == "excludes" else f"{label}={spelt(value)}" for label, value in claim.items())
    return ", ".join(parts) or _READERS.get(name, "")
