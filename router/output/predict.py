"""One prompt on its way through the cascade: the caller's rules, the gate and the question for the LLM."""

from collections.abc import Sequence

from router.cascade.decision import Evidence
from router.cascade.flow import CaseOptions
from router.cascade.gate import passes
from router.cascade.question import Question, question
from router.cascade.rules import Cue, first_match
from router.output.answer import answered
from router.output.assembly import alternatives, assemble
from router.output.catalog import READINGS, Complexity, Intent, Shape
from router.output.decision import Output
from router.output.features import analyse
from router.output.finding import Finding
from router.output.label_set import OUTPUT
from router.output.matrix import open_readings
from router.output.pins import Pins
from router.output.schema import OutputAnswer, ShapeAnswer, system_prompt
from router.output.weighing import Weighing, class_name
from router.text.clean import Message
from router.text.content import Exchange

HEADS: dict[str, Sequence[str]] = {
    "reading": [class_name(reading) for reading in READINGS],
    "intent": tuple(Intent),
    "complexity": tuple(Complexity),
}


class OutputCase:
    def __init__(self, options: CaseOptions, message: Message, exchange: Exchange, pins: Pins) -> None:
        self.options, self.message, self.exchange = options, message, exchange
        self.classifier = options.classifier_for(OUTPUT)
        self.analysis = analyse(message)
        self.pins, self.matched = _with_rule(pins, options.rules, message)
        self.fixed_by_rule = (self.pins.shape, self.pins.content_mode) != (pins.shape, pins.content_mode)
        self.weighing = Weighing(self.classifier, message, self.analysis, self.pins)

    def guess(self) -> Output:
        callers_rule = self.matched.rule if self.matched and self.fixed_by_rule else None
        return self._decision(self.weighing.finding(self.options.gate.output, callers_rule), final=self._settled())

    def question(self) -> Question | None:
        pins = self.pins
        small = pins.intent and pins.complexity
        if small and self._settled():
            return None
        name, schema = ("shape", ShapeAnswer) if small else ("output", OutputAnswer)
        labels = {label: getattr(pins, label) for label in pins.names() if label != "shapes"}
        notes = self.options.instructions
        return question(
            name, system_prompt(name), schema, self.message, self.exchange, notes, pins=labels, shapes=pins.shapes
        )

    def accept(self, guess: Output, answer: ShapeAnswer | OutputAnswer, reliability: float) -> Output:
        return self._decision(answered(guess, answer, self.pins, reliability), final=True)

    def starts_work(self, decision: Output) -> bool:
        return True

    def _settled(self) -> bool:
        """The caller left one reading open."""
        return len(open_readings(self.pins)) == 1

    def _decision(self, found: Finding, *, final: bool) -> Output:
        others = alternatives(found, self.weighing.readings, self.analysis, self.pins)
        confident = final or self._passes(found, others[0].confidence if others else 0)
        return assemble(
            found, others, self.message, self.analysis, self.pins, callers_hit=self.matched, confident=confident
        )

    def _passes(self, found: Finding, runner_up: float) -> bool:
        gate = self.options.gate
        return (
            found.trusted
            and passes(found.confidence, runner_up, gate.output)
            and found.scores["intent"] >= gate.intent
            and found.scores["complexity"] >= gate.complexity
            and (found.reading.shape is not Shape.PROJECT or self._has_evidence_of_a_project())
        )

    def _has_evidence_of_a_project(self) -> bool:
        hits = self.analysis.hits
        return self.pins.shape is Shape.PROJECT or any(hit.cue.labels.get("shape") == Shape.PROJECT for hit in hits)


def _with_rule(pins: Pins, rules: Sequence[Cue], message: Message) -> tuple[Pins, Evidence | None]:
    """The first of the caller's rules to match fixes those of its labels that the pins leave free."""
    labels, found = first_match(rules, message)
    for name, value in labels.items():
        tighter = pins._replace(**{name: value})
        if getattr(pins, name) is None and not tighter.contradiction():
            pins = tighter
    return pins, found
