"""Decide an output: read the message after what came before it, take it through the gate and ask the LLM."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date
from typing import Any, Self

from router.cascade.flow import CaseOptions
from router.cascade.gate import passes
from router.cascade.question import Question, question
from router.cascade.rules import evidence, first_match
from router.output.answers import OutputAnswer, ShapeAnswer, answer_model, system_prompt
from router.output.complexity import stated_complexities
from router.output.conversation import past_a_remark, read_conversation
from router.output.decision import Output, definitions
from router.output.extract.context import Quantity
from router.output.extract.deadline import deadline
from router.output.extract.details import Details, quantities_of_shape, revised_details, stated_details
from router.output.extract.estimates import with_estimates
from router.output.features import analyse
from router.output.label_set import OUTPUT
from router.output.labels import Reading, Shape
from router.output.odds import Odds
from router.output.pins import Pins
from router.output.predict import Prediction, alternatives, by_llm, predict, predict_revision
from router.output.revision import is_software_work, only_names_a_layout, revised_reading, summary
from router.text.clean import Message, clean
from router.text.history import Exchange
from router.turn.consent import accepted_offer, offer_taken_up

# No more is read of an earlier message, which bounds what a long history costs.
_EARLIER_CHARACTERS = 8000
# Below this, a label of an earlier request is a guess that the rest of the conversation may correct.
_WEAK = 0.8
# The rule has too few hits to be measured, so it leaves the gate to the classifier.
_LAYOUT_REVISES = 0.85
# The encoder's gate was measured where the built-in shapes were the only choice.
_BESIDE_OWN_SHAPES = 0.97
_MAY_ACCEPT = 0.25
_AMENDED = "It accepts what the assistant offered, with a change."
_OUT_OF_SCOPE = "It is out of scope: it asks for nothing that a shape can hold."


class OutputCase:
    """One prompt on its way through the cascade. An assent is read as the offer that it accepts."""

    def __init__(
        self,
        options: CaseOptions,
        message: Message,
        exchange: Exchange,
        pins: Pins,
        previous: Output | None = None,
        today: date | None = None,
    ) -> None:
        self.options, self.message, self.exchange, self.today = options, message, exchange, today
        self.offer = accepted_offer(message, exchange) if exchange.assistant else None
        self.ruled, self.matched = first_match(options.rules, message)
        self.pins = _tightened(pins, self.ruled)
        self.fixed_by_rule = (self.pins.shape, self.pins.content_mode) != (pins.shape, pins.content_mode)
        self._read(self._odds(self.offer or message))
        self.after(previous)
        self.may_accept = self._may_accept_unread_offer()
        self.in_scope |= self.may_accept and "in_scope" not in self.ruled

    def after(self, previous: Output | None) -> Self:
        """Read the message as following this output."""
        self.previous = previous
        self.amended = self._amended_offer(previous) if self.exchange.assistant else None
        if not previous or self.amended:
            return self
        if self.reads_as_revision and "revises" not in self.ruled:
            self._doubt_revision(previous)
        if not self.reads_as_revision:
            odds, said = self.odds, self.exchange.said or (previous.request,)
            conversation = read_conversation(said, self.exchange)
            if previous.in_scope or conversation.shares_a_topic(self.analysis.message.whole.words):
                odds.favour(conversation, previous.intent if previous.in_scope else None)
            if previous.in_scope and odds.legible() and "revises" not in self.ruled:
                chance = odds.rather_revises() * previous.confidence
                odds.lean_to(Reading(previous.shape, previous.content_mode), chance)
        return self

    def _may_accept_unread_offer(self) -> bool:
        """The rules find offers and assents in English only, and "sí, hazlo" alone seems to ask for nothing."""
        if self.offer or not self.exchange.assistant or not (encoder := self.options.classifier_for(OUTPUT).encoder):
            return False
        return encoder(self.message.request, self.exchange.assistant)["stance"]["accept"] >= _MAY_ACCEPT

    def _odds(self, message: Message) -> Odds:
        return Odds(self.options.classifier_for(OUTPUT), analyse(message, self.pins.catalog), self.pins)

    def _read(self, odds: Odds) -> None:
        self.odds, self.analysis = odds, odds.analysis
        if only_names_a_layout(self.analysis):
            odds.revision = max(odds.revision, _LAYOUT_REVISES)
        # Whoever names a shape knows that one is wanted.
        self.in_scope: bool = self.ruled.get("in_scope", self.pins.shape is not None or odds.in_scope())
        self.reads_as_revision: bool = self.ruled.get("revises", odds.revises())

    def _doubt_revision(self, previous: Output) -> None:
        """Read a seeming revision as a new request, if that is what it holds."""
        if is_software_work(self.message, previous):
            self.reads_as_revision, self.odds.revision = False, 0.0
        elif not self.offer and (rest := past_a_remark(self.message)) and (odds := self._odds(rest)).asks_anew():
            self._read(odds)
        elif self.odds.outweighs(previous):
            # "Give me those as a checklist" names its shape too, and keeps the rest.
            named = revised_reading(self.analysis, previous)[0].shape != previous.shape
            self.reads_as_revision = named and previous.in_scope

    def _amended_offer(self, previous: Output | None) -> Output | None:
        """The offered output, if the message accepts it with a change. The message is then read as that change."""
        if not (order := offer_taken_up(self.message, self.exchange)):
            return None
        case = OutputCase(self.options, order, replace(self.exchange, assistant=""), self.pins, previous, self.today)
        offered, own = case.guess(), self._odds(self.message)
        shape = revised_reading(own.analysis, offered)[0].shape
        changed = shape != offered.shape or bool(revised_details(own.analysis, offered, shape)[1])
        if not (case.in_scope and (changed if self.offer else own.revises())):
            return None
        self.offer = None
        self._read(own)
        return offered

    def guess(self) -> Output:
        callers_rule = self.matched.rule if self.matched and self.fixed_by_rule else None
        if not (previous := self.amended or (self.previous if self.reads_as_revision else None)):
            details, sure_of_numbers = stated_details(self.analysis), True
            if self.odds.foreign:
                details, sure_of_numbers = with_estimates(details, self.analysis.message, self.odds.foreign)
            found = predict(self.odds, details, self.options.gate.output, callers_rule)
            found.trusted &= sure_of_numbers
            count, span = quantities_of_shape(self.analysis, found.reading.shape)
            span = self._deadline(found.reading) or span
            if count is not self.analysis.count:
                details = details._replace(item_count=count.value if count else None)
            if span is not self.analysis.horizon:
                details = details._replace(time_horizon_days=span.value if span else None)
            if (count, span) != (self.analysis.count, self.analysis.horizon):
                found.complexity, found.scores["complexity"] = self.odds.complexity(found.reading, details)
            quantities = {"item-count": count, "time-horizon": span}
            return self._decision(found, details, quantities, final=self._settled(), in_scope=self.in_scope)
        chance = 1.0 if self.amended or "revises" in self.ruled else self.odds.rather_revises()
        found = predict_revision(self.odds, previous, chance, callers_rule)
        details, changes = revised_details(self.analysis, previous, found.reading.shape)
        if due := self._deadline(found.reading):
            details, changes = details._replace(time_horizon_days=due.value), changes | {"time-horizon": due}
        if details[:2] != (previous.item_count, previous.time_horizon_days):
            self._resize(found, details)
        in_scope = self.ruled.get("in_scope", self.in_scope or previous.in_scope)
        decision = self._decision(found, details, changes, final=self._settled(), in_scope=in_scope, revises=True)
        if self.amended and not self.amended.revises:
            sure = decision.confident and self.amended.confident
            reasoning = _AMENDED if sure else f"{_AMENDED[:-1]}, but the offer or the change is in doubt."
            return decision.model_copy(update={"revises": False, "confident": sure, "reasoning": reasoning})
        return decision

    def question(self) -> Question | None:
        pins = self.pins
        small = pins.intent and pins.complexity
        if small and self._settled():
            return None
        name = "shape" if small else "output"
        return question(
            name,
            system_prompt(name, pins.catalog),
            answer_model(name, pins.catalog),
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
        if changed := self.amended or (self.previous if revises else None):
            local = revised_details(self.analysis, changed, found.reading.shape)[0]
            said.pop("title", None)
        else:
            local = stated_details(self.analysis, found.reading.shape)
        details = local._replace(**{name: said[name] for name in Details._fields if name in said})
        # The LLM is not told the date, so it can neither count the days to a deadline nor size the work by them.
        if not said.get("time_horizon_days") and (due := self._deadline(found.reading)):
            details = details._replace(time_horizon_days=due.value)
            self._resize(found, details)
        in_scope = said.get("in_scope", guess.in_scope) or (
            self.pins.shape is not None and "in_scope" not in self.ruled
        )
        decision = self._decision(found, details, {}, final=True, in_scope=in_scope, revises=revises)
        numbers = zip(("item-count", "time-horizon"), OUTPUT.numbers, strict=True)
        overruled = {rule for rule, name in numbers if getattr(guess, name) != getattr(decision, name)}
        return decision.model_copy(update={"evidence": tuple(e for e in guess.evidence if e.rule not in overruled)})

    def starts_work(self, decision: Output) -> bool:
        return True

    def _deadline(self, reading: Reading) -> Quantity | None:
        return deadline(self.analysis.message, reading, self.today) if self.today else None

    def _resize(self, found: Prediction, details: Details) -> None:
        """Change a complexity that the count or the span rules out."""
        record = self.pins.catalog.shapes[found.reading.shape]
        sizes = () if self.pins.complexity else stated_complexities(found.reading, record, *details[:2])
        if sizes and found.complexity not in sizes:
            found.complexity = sizes[0]

    def _settled(self) -> bool:
        """The caller left one reading open."""
        return len(self.odds.open_readings) == 1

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
        message, others = self.analysis.message, alternatives(found, self.odds)
        hits = [self.matched] if self.matched else []
        # Evidence indexes the person's text, and an offer is the assistant's.
        if not self.offer:
            hits += [hit.evidence(message) for hit in self.analysis.hits]
            hits += [evidence(name, message, *message.locate(*each[1:])) for name, each in quantities.items() if each]
        high = passes(found.confidence, others[0].confidence if others else 0, self.options.gate.output)
        doubt = self._doubt(found, revises) if high and not final else None
        reasoning = found.reasoning if in_scope else _OUT_OF_SCOPE
        if doubt and not found.ambiguous and doubt not in reasoning.lower():
            reasoning = f"{reasoning[:-1]}, but {doubt}."
        shape, mode = found.reading
        catalog = self.pins.catalog
        return Output(
            intent=found.intent,
            shape=shape,
            content_mode=mode,
            complexity=found.complexity,
            item_count=details.item_count,
            time_horizon_days=details.time_horizon_days,
            custom_properties=details.custom_properties,
            title=details.title,
            request=details.request,
            scheduler=catalog.shapes[shape].scheduler,
            groups=catalog.shapes[shape].groups,
            corrections=found.corrections,
            alternatives=others,
            pinned=self.pins.names(),
            in_scope=in_scope,
            revises=revises,
            shapes=self.pins.shapes and tuple(sorted(self.pins.shapes)),
            definitions=definitions(catalog),
            confidence=found.confidence,
            scores=found.scores,
            confident=final or (high and not doubt),
            ambiguous=found.ambiguous,
            source=found.source,
            reasoning=reasoning,
            evidence=tuple(hits),
        )

    def _doubt(self, found: Prediction, revises: bool) -> str | None:
        """What keeps an answer from the gate, however high its confidence."""
        if self.may_accept:
            return "it may accept an offer"
        if self.odds.foreign and (revises or any(self.pins.catalog.own_classes.values())):
            return f"{'revisions' if revises else 'your own labels'} are read in English only"
        if revises:
            # What a revision keeps has been through the gate before.
            return None if found.trusted else "it may be a new request or want another shape"
        own_shapes = self.odds.encoded and self.pins.catalog.own_classes["reading"]
        if own_shapes and found.reading.class_name not in own_shapes and found.confidence < _BESIDE_OWN_SHAPES:
            return "it may want one of your own shapes"
        if not found.trusted and self.odds.foreign:
            return "its count or its span is in doubt"
        if not found.trusted:
            return "nothing points to a shape" if self.odds.legible() else "the local tiers read English only"
        for label in ("intent", "complexity"):
            if found.scores[label] < getattr(self.options.gate, label):
                return f"the {label} is in doubt"
        chosen_by_caller = self.pins.shape or self.pins.shapes or self.analysis.own_name
        if self.analysis.named not in (None, found.reading.shape) and not chosen_by_caller:
            return "it also names another result"
        if found.reading.shape is Shape.PROJECT and not (self.odds.encoded or self._has_evidence_of_a_project()):
            return "no rule finds a sign of a project"
        return None

    def _has_evidence_of_a_project(self) -> bool:
        hits = self.analysis.hits
        return self.pins.shape is Shape.PROJECT or any(hit.cue.labels.get("shape") == Shape.PROJECT for hit in hits)


def output_case(
    options: CaseOptions,
    message: Message,
    exchange: Exchange,
    pins: Pins,
    previous: Output | None = None,
    today: date | None = None,
) -> OutputCase:
    """The case of a message after `previous`, or else after what the person's earlier messages leave standing."""
    if not previous and exchange.user:
        previous = _standing_output(options, exchange, pins, today)
    return OutputCase(options, message, exchange, pins, previous, today)


def _standing_output(options: CaseOptions, exchange: Exchange, pins: Pins, today: date | None) -> Output | None:
    """Only the local tiers read the earlier messages."""
    cases, unpinned = [], Pins(shapes=pins.shapes, catalog=pins.catalog)
    for text in exchange.said:
        message = exchange.read(clean, text[:_EARLIER_CHARACTERS])
        cases.append(case := OutputCase(options, message, Exchange(), unpinned, today=today))
        if case.in_scope and not case.reads_as_revision:
            break
    if not cases:
        return None
    standing = _in_hindsight(cases.pop(), exchange.said[len(cases) + 1 :], exchange)
    for case in reversed(cases):
        if case.in_scope or case.reads_as_revision:
            standing = case.after(standing).guess()
    return standing


def _in_hindsight(case: OutputCase, before: Sequence[str], exchange: Exchange) -> Output:
    """An earlier request's output. What was a guess is read again, with the messages before it and the last reply."""
    first = case.guess()
    weak_intent, weak_shape = first.scores["intent"] < _WEAK, first.confidence < _WEAK or not first.in_scope
    if not (weak_intent or weak_shape):
        return first
    conversation = read_conversation(before, exchange)
    if weak_intent:
        case.odds.favour(conversation)
    if weak_shape:
        case.odds.resemble(conversation.layout)
    second = case.guess()
    if (second.intent, second.shape) == (first.intent, first.shape):
        return first
    return second.model_copy(update={"confident": False})


def _tightened(pins: Pins, labels: Mapping[str, Any]) -> Pins:
    """A caller's rule fixes those of its labels that the pins leave free."""
    for name, value in labels.items():
        if getattr(pins, name, True) is None and not (tighter := pins._replace(**{name: value})).contradiction():
            pins = tighter
    return pins
