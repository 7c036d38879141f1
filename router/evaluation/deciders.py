"""A router's local tiers for one subject, at its own threshold or at any other."""

from dataclasses import replace
from typing import Any

from router.api import Router, engine_of
from router.cascade.rules import Rule
from router.engine import Engine
from router.errors import InputError
from router.evaluation.labelled import Labelled
from router.evaluation.outcome import Outcome
from router.evaluation.rules import built_in
from router.evaluation.subjects import OUTPUT, TURN, Subject, choice_among
from router.taxonomy.taxonomy import Taxonomy


class BuiltIn:
    """Turns or outputs."""

    def __init__(self, router: Router, subject: Subject) -> None:
        self.subject = subject
        self.threshold: float = getattr(router.gate, subject.name)
        self.rules: list[Rule] = [*built_in(subject), *engine_of(router).options.rules]
        self.arguments: dict[str, Any] = {}
        self._router = router
        self._gated: dict[float, Engine] = {}

    def decide(self, row: Labelled, threshold: float | None = None) -> Outcome:
        threshold = self.threshold if threshold is None else threshold
        if threshold not in self._gated:
            gate = replace(self._router.gate, **{self.subject.name: threshold})
            self._gated[threshold] = engine_of(self._router).local(gate=gate)
        call = {**row.call, "escalate": "never"}
        return Outcome.of(row, self._gated[threshold].prepare(self.subject.method, call.pop("text"), call).run_sync())


class Custom:
    """Choices among a taxonomy's labels."""

    def __init__(self, router: Router, taxonomy: Taxonomy) -> None:
        self.subject = choice_among(taxonomy.labels, taxonomy._options.precision)
        self.threshold = taxonomy._certainty.threshold
        self.rules = [Rule(label, "", label=label) for label in taxonomy._definition.patterns]
        self.arguments = {"taxonomy": taxonomy}
        self._router, self._taxonomy = engine_of(router).local(), taxonomy

    def decide(self, row: Labelled, threshold: float | None = None) -> Outcome:
        taxonomy = self._taxonomy
        if threshold is not None:
            # What fitting again with this threshold would give. `copy` would load the model and encoder anew.
            gate = replace(taxonomy._certainty, threshold=threshold, outside_threshold=threshold)
            taxonomy = object.__new__(Taxonomy)
            vars(taxonomy).update(vars(self._taxonomy), _certainty=gate)
        call: dict[str, Any] = {**row.call, "escalate": "never"}
        return Outcome.of(
            row, self._router.prepare("choose", call.pop("text"), {**call, "taxonomy": taxonomy}).run_sync()
        )


Decider = BuiltIn | Custom


def deciders_for(router: Router, taxonomy: Taxonomy | None) -> list[Decider]:
    if taxonomy is None:
        return [BuiltIn(router, TURN), BuiltIn(router, OUTPUT)]
    if not isinstance(taxonomy, Taxonomy):
        raise InputError(f"taxonomy must be a Taxonomy, not {type(taxonomy).__name__}; Taxonomy.load reads a file")
    return [Custom(router, taxonomy)]
