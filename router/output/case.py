"""Decide an output: read the message after what came before it, take it through the gate and ask the LLM."""

from collections.abc import Mapping
from typing import Any, Self

from router.cascade.flow import CaseOptions
from router.cascade.gate import passes
from router.cascade.question import Question, question
from router.cascade.rules import evidence, first_match
from router.output.answers import OutputAnswer, ShapeAnswer, system_prompt
from router.output.catalog import Shape
from router.output.decision import Output
from router.output.extract.context import Quantity
from router.output.extract.details import Details, revised_details, stated_details
from router.output.features import analyse
from router.output.label_set import OUTPUT
from router.output.matrix import open_readings
from router.output.pins import Pins
from router.output.predict import Odds, Prediction, alternatives, by_llm, predict, predict_revision, stated_complexities
from router.output.revision import summary
from router.text.clean import Message, clean
from router.text.history import Exchange
from router.turn.consent import accepted_offer

# No more is read of an earlier message or of the reply to it, which bounds what a long history costs.
_EARLIER_CHARACTERS, _REPLY_CHARACTERS = 8000, 600


class OutputCase:
    """One prompt on its way through the cascade. An assent is read as the offer that it accepts."""

    def __init__(
        self, options: CaseOptions, message: Message, exchange: Exchange, pins: Pins, previous: Output | None = None
    ) -> None:
        self.options, self.message, self.exchange = options, message, exchange
        self.offer = accepted_offer(message, exchange.assistant) if exchange.assistant else None
        self.analysis = analyse(self.offer or message)
        self.ruled, self.matched = first_match(options.rules, message)
        self.pins = _tightened(pins, self.ruled)
        self.fixed_by_rule = (self.pins.shape, self.pins.content_mode) != (pins.shape, pins.content_mode)
        self.odds = Odds(options.classifier_for(OUTPUT), self.analysis, self.pins)
        # Whoever names a shape knows that one is wanted.
        self.in_scope: bool = self.ruled.get("in_scope", self.pins.shape is not None or self.odds.in_scope())
        self.reads_as_revision: bool = self.ruled.get("revises", self.odds.revises())
        self.after(previous)

    def after(self, previous: Output | None) -> Self:
        """Read the message as following this output."""
        self.previous = previous
        if previous and previous.in_scope and not self.reads_as_revision:
            self.odds.favour(previous.intent, clean(self.exchange.assistant[:_REPLY_CHARACTERS]))
        return self

    def guess(self) -> Output:
        callers_rule = self.matched.rule if self.matched and self.fixed_by_rule else None
        if not (self.reads_as_revision and (previous := self.previous)):
            details = stated_details(self.analysis)
            found = predict(self.odds, details, self.options.gate.output, callers_rule)
            quantities = {"item-count": self.analysis.count, "time-horizon": self.analysis.horizon}
            return self._decision(found, details, quantities, final=self._settled(), in_scope=self.in_scope)
        chance = 1.0 if "revises" in self.ruled else self.odds.rather_revises()
        found = predict_revision(self.odds, previous, chance, callers_rule)
        details, changes = revised_details(self.analysis, previous, found.reading.shape)
        resized = details[:2] != (previous.item_count, previous.time_horizon_days) and not self.pins.complexity
        if resized and (sizes := stated_complexities(found.reading, details)) and found.complexity not in sizes:
            found.complexity = sizes[0]
        in_scope = self.ruled.get("in_scope", self.in_scope or previous.in_scope)
        return self._decision(found, details, changes, final=self._settled(), in_scope=in_scope, revises=True)

    def question(self) -> Question | None:
        pins = self.pins
        small = pins.intent and pins.complexity
        if small and self._settled():
            return None
        name, schema = ("shape", ShapeAnswer) if small else ("output", OutputAnswer)
        return question(
            name,
            system_prompt(name),
            schema,
            self.message,
            self.exchange,
            self.options.instructions,
            pins={label: getattr(pins, label) for label in pins.names() if label != "shapes"},
            shapes=pins.shapes,
            previous=summary(self.previous) if self.previous and self.previous.in_scope else None,
        )

    def accept(self, guess: Output, answer: ShapeAnswer | OutputAnswer, reliability: float) -> Output:
        found = by_llm(guess, answer, self.pins, reliability)
        said = {name: getattr(answer, name) for name in answer.model_fields_set} | dict(self.ruled)
        revises = self.previous is not None and said.get("revises", guess.revises)
        if self.previous and revises:
            local = revised_details(self.analysis, self.previous, found.reading.shape)[0]
            said.pop("title", None)
        else:
            local = stated_details(self.analysis)
        details = local._replace(**{name: said[name] for name in Details._fields if name in said})
        in_scope = said.get("in_scope", guess.in_scope) or (
            self.pins.shape is not None and "in_scope" not in self.ruled
        )
        decision = self._decision(found, details, {}, final=True, in_scope=in_scope, revises=revises)
        numbers = zip(("item-count", "time-horizon"), OUTPUT.numbers, strict=True)
        overruled = {rule for rule, name in numbers if getattr(guess, name) != getattr(decision, name)}
        return decision.model_copy(update={"evidence": tuple(e for e in guess.evidence if e.rule not in overruled)})

    def starts_work(self, decision: Output) -> bool:
        return True

    def _settled(self) -> bool:
        """The caller left one reading open."""
        return len(open_readings(self.pins)) == 1

    def _decision(
        self,
        found: Prediction,
        details: Details,
        quantities: Mapping[str, Quantity | None],
        *,
        final: bool,
        in_scope: bool,
        revises: bool = False,
    ) -> Output:
        message, others = self.message, alternatives(found, self.odds)
        hits = [self.matched] if self.matched else []
        # Evidence indexes the person's text, and an offer is the assistant's.
        if not self.offer:
            hits += [hit.evidence(message) for hit in self.analysis.hits]
            hits += [evidence(name, message, *message.locate(*each[1:])) for name, each in quantities.items() if each]
        shape, mode = found.reading
        return Output(
            intent=found.intent,
            shape=shape,
            content_mode=mode,
            complexity=found.complexity,
            **details._asdict(),
            scheduler=shape.scheduler,
            groups=shape.groups,
            corrections=found.corrections,
            alternatives=others,
            pinned=self.pins.names(),
            in_scope=in_scope,
            revises=revises,
            confidence=found.confidence,
            scores=found.scores,
            confident=final or self._passes(found, others[0].confidence if others else 0, revises),
            ambiguous=found.second is not None,
            source=found.source,
            reasoning=found.reasoning,
            evidence=tuple(hits),
        )

    def _passes(self, found: Prediction, runner_up: float, revises: bool) -> bool:
        gate = self.options.gate
        if not (found.trusted and passes(found.confidence, runner_up, gate.output)):
            return False
        # What a revision keeps has been through the gate before.
        return revises or (
            found.scores["intent"] >= gate.intent
            and found.scores["complexity"] >= gate.complexity
            and (found.reading.shape is not Shape.PROJECT or self._has_evidence_of_a_project())
        )

    def _has_evidence_of_a_project(self) -> bool:
        hits = self.analysis.hits
        return self.pins.shape is Shape.PROJECT or any(hit.cue.labels.get("shape") == Shape.PROJECT for hit in hits)


def standing_output(options: CaseOptions, exchange: Exchange, pins: Pins) -> Output | None:
    """The output that the person's earlier messages leave standing. Only the local tiers read them."""
    cases = []
    for text in exchange.said:
        message = clean(text[:_EARLIER_CHARACTERS])
        cases.append(case := OutputCase(options, message, Exchange(), Pins(shapes=pins.shapes)))
        if case.in_scope and not case.reads_as_revision:
            break
    standing = None
    for case in reversed(cases):
        if standing is None or case.in_scope or case.reads_as_revision:
            standing = case.after(standing).guess()
    return standing


def _tightened(pins: Pins, labels: Mapping[str, Any]) -> Pins:
    """A caller's rule fixes those of its labels that the pins leave free."""
    for name, value in labels.items():
        if getattr(pins, name, True) is None and not (tighter := pins._replace(**{name: value})).contradiction():
            pins = tighter
    return pins
