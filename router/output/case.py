"""Decide an output: the pins, the rules, the classifier and the LLM's answer, each through the matrix."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from router.cascade.decision import Evidence, Source
from router.cascade.gate import Gate, passes
from router.cascade.overrides import Override
from router.cascade.prompting import question
from router.cascade.question import Question
from router.cascade.rules import evidence, settling
from router.classifier.calibration import Classifier, share_out
from router.output.decision import Output, OutputAlternative
from router.output.features import analyse
from router.output.labels import READINGS, Complexity, Intent, Reading, Shape
from router.output.matrix import Correction, repair, valid_readings
from router.output.pins import Pins
from router.output.properties import custom_properties
from router.output.schema import OutputAnswer, ShapeAnswer, system_prompt
from router.output.title import sentence, title
from router.text.content import Exchange
from router.text.language import readable
from router.text.message import Message


def class_name(reading: Reading) -> str:
    return f"{reading.shape} {'items' if reading.content_mode else 'steps'}"


FOLDER = Path(__file__).parent
INTENTS, COMPLEXITIES = tuple(Intent), tuple(Complexity)
HEADS: dict[str, Sequence[str]] = {
    "reading": [class_name(reading) for reading in READINGS],
    "intent": INTENTS,
    "complexity": COMPLEXITIES,
}

_ITEMS, _PLAN = Reading(Shape.CHECKLIST, True), Reading(Shape.PROJECT, False)
_ALTERNATIVES = 3
_SHORT_PROMPT = 12
# Below this, with no rule behind it, the classifier's best reading is no evidence of a shape.
_FAINT = 0.3
_NEVER_ZERO = 1e-12


@cache
def shipped() -> Classifier:
    return Classifier.shipped(FOLDER)


@dataclass(frozen=True)
class OutputOptions:
    """What a router fixes for all its outputs."""

    gate: Gate
    overrides: Sequence[Override] = ()
    instructions: str = ""
    classifier: Classifier | None = None


@dataclass(slots=True)
class _Finding:
    reading: Reading
    confidence: float
    source: Source
    reasoning: str
    trusted: bool = True
    second: Reading | None = None
    corrections: tuple[Correction, ...] = ()
    scores: dict[str, float] = field(default_factory=dict)


class OutputCase:
    def __init__(self, options: OutputOptions, message: Message, exchange: Exchange, pins: Pins) -> None:
        self.options, self.message, self.exchange = options, message, exchange
        self.classifier = options.classifier or shipped()
        self.analysis = analyse(message)
        self.pins, self.matched = self._with_override(pins)
        self.fixed_by_rule = (self.pins.shape, self.pins.content_mode) != (pins.shape, pins.content_mode)

        odds = self.classifier.model.predict(self.analysis.features)
        self.readings = dict(zip(READINGS, odds["reading"], strict=True))
        for reading in READINGS if self.analysis.excluded else ():
            if reading.shape in self.analysis.excluded:
                self.readings[reading] *= _NEVER_ZERO
        self.intents = {self.pins.intent: 1.0} if self.pins.intent else dict(zip(INTENTS, odds["intent"], strict=True))
        self.complexities = dict(zip(COMPLEXITIES, odds["complexity"], strict=True))

    def _with_override(self, pins: Pins) -> tuple[Pins, Evidence | None]:
        """The first of the caller's rules to match fixes those of its labels that the pins leave free."""
        for override in self.options.overrides:
            if found := override.find(self.message):
                for name, value in override.labels.items():
                    tighter = pins._replace(**{name: value})
                    if getattr(pins, name) is None and not tighter.contradiction():
                        pins = tighter
                return pins, found
        return pins, None

    def guess(self) -> Output:
        pins, gate, chance = self.pins, self.options.gate, self.classifier.calibration.chance
        complexity = pins.complexity or max(self.complexities, key=self.complexities.__getitem__)
        intent, found = self._reading(complexity)
        ranked = self._ranked(intent, found)
        found.scores = {
            **self._part_scores(intent, found),
            "intent": 1.0 if pins.intent else chance("intent", self.intents[intent]),
            "complexity": 1.0 if pins.complexity else chance("complexity", self.complexities[complexity]),
        }
        confident = self._settled() or (
            found.trusted
            and passes(found.confidence, ranked[0].confidence if ranked else 0, gate.output)
            and found.scores["intent"] >= gate.intent
            and found.scores["complexity"] >= gate.complexity
            and (found.reading.shape is not Shape.PROJECT or self._has_evidence_for(Shape.PROJECT))
        )
        return self._output(intent, complexity, found, confident, ranked)

    def _settled(self) -> bool:
        """The caller left one reading open."""
        pins = self.pins
        return pins.shape is not None and (pins.content_mode is not None or not pins.shape.holds_items)

    def _has_evidence_for(self, shape: Shape) -> bool:
        return self.pins.shape is shape or any(hit.cue.labels.get("shape") == shape for hit in self.analysis.hits)

    def _likeliest(self, readings: Mapping[Reading, float]) -> tuple[Intent, Reading]:
        """The most probable valid combination."""
        best, chosen = -1.0, (Intent.PERSONAL, _ITEMS)
        for intent in sorted(self.intents, key=self.intents.__getitem__, reverse=True):
            if self.intents[intent] <= best:
                break
            for reading in valid_readings(intent, self.pins):
                if (joint := self.intents[intent] * readings.get(reading, 0.0)) > best:
                    best, chosen = joint, (intent, reading)
        return chosen

    def _share(self, intent: Intent, reading: Reading) -> float:
        """A reading's probability among those that the caller leaves open."""
        open_readings = valid_readings(intent, self.pins) if self.pins.names() else READINGS
        return self.readings[reading] / (sum(map(self.readings.__getitem__, open_readings)) or 1.0)

    def _reading(self, complexity: Complexity) -> tuple[Intent, _Finding]:
        analysis, calibration, pins = self.analysis, self.classifier.calibration, self.pins
        intent, reading = self._likeliest(self.readings)
        if self._settled():
            if self.matched and self.fixed_by_rule:
                return intent, _Finding(reading, 1.0, Source.RULES, f"The rule {self.matched.rule!r} matched.")
            return intent, _Finding(reading, 1.0, Source.PINNED, f"The caller asked for {_described(reading)}.")

        if analysis.two_readings and {_ITEMS, _PLAN} <= set(valid_readings(intent, pins)):
            reasoning = "It may want the pieces themselves or a plan to make them."
            return intent, _Finding(_ITEMS, 0.5, Source.RULES, reasoning, False, second=_PLAN)

        if settled := settling(analysis.conclusive, calibration.precision, self.options.gate.output):
            cue = settled[0].cue
            meant = {
                r: max(p, _NEVER_ZERO)
                for r, p in self.readings.items()
                if r.shape == cue.labels["shape"] and cue.labels.get("content_mode") in (None, r.content_mode)
            }
            suited, ruled = self._likeliest(meant)
            if ruled in meant:
                return suited, _Finding(
                    ruled, settled[1], Source.RULES, f"The {cue.name} rule finds {_described(ruled)}."
                )

        share = self._share(intent, reading)
        words, vocabulary = self.message.whole.words, self.classifier.model.tables["meaning"].rows
        legible = bool(words) and readable(words, vocabulary)
        known = legible or any(word in self.classifier.model.tables["words"].rows for word in words)
        if not known or (share < _FAINT and not analysis.hits):
            return self._default(complexity)
        if not legible:
            reasoning = f"It may want {_described(reading)}, but the local tiers read English only."
            return intent, _Finding(
                reading, calibration.chance("unreadable", share), Source.CLASSIFIER, reasoning, False
            )
        source = Source.RULES if self.fixed_by_rule else Source.PINNED if pins.shape else Source.CLASSIFIER
        return intent, _Finding(
            reading, calibration.chance("reading", share), source, f"It asks for {_described(reading)}."
        )

    def _default(self, complexity: Complexity) -> tuple[Intent, _Finding]:
        intent = max(self.intents, key=self.intents.__getitem__)
        shape = intent.default_shape
        if shape is Shape.PROJECT and complexity is Complexity.SIMPLE and len(self.message.whole.words) < _SHORT_PROMPT:
            shape = Shape.CHECKLIST
        reading, _ = repair(intent, Reading(shape, shape.holds_items and shape is not Shape.PROJECT), self.pins)
        confidence = self.classifier.calibration.chance("unreadable", self._share(intent, reading))
        reasoning = f"Nothing points to a shape, so this is the default for the intent {intent}."
        return intent, _Finding(reading, confidence, Source.DEFAULT, reasoning, False)

    def _part_scores(self, intent: Intent, found: _Finding) -> dict[str, float]:
        """Each half of the reading is right when the whole is, and in some of the other cases."""
        shape, mode = found.reading
        same_shape = same_mode = total = 0.0
        for reading in valid_readings(intent, self.pins):
            if reading != found.reading:
                odds = self.readings[reading]
                total += odds
                same_shape += odds * (reading.shape is shape)
                same_mode += odds * (reading.content_mode is mode)
        doubt = (1 - found.confidence) / (total or 1.0)
        return {
            "shape": 1.0 if self.pins.shape else round(found.confidence + doubt * same_shape, 4),
            "content_mode": round(found.confidence + doubt * same_mode, 4) if self.pins.content_mode is None else 1.0,
        }

    def _ranked(self, intent: Intent, found: _Finding) -> tuple[OutputAlternative, ...]:
        others = [reading for reading in valid_readings(intent, self.pins) if reading != found.reading]
        others.sort(key=self.readings.__getitem__, reverse=True)
        shares = share_out(found.confidence, [self.readings[reading] for reading in others[:6]])
        if found.second:
            others = [found.second, *(reading for reading in others if reading != found.second)]
        return tuple(
            OutputAlternative(shape=shape, content_mode=mode, confidence=share)
            for (shape, mode), share in zip(others[:_ALTERNATIVES], shares, strict=False)
        )

    def _output(
        self,
        intent: Intent,
        complexity: Complexity,
        found: _Finding,
        confident: bool,
        alternatives: tuple[OutputAlternative, ...],
    ) -> Output:
        analysis, message, (shape, mode) = self.analysis, self.message, found.reading
        hits = [self.matched] if self.matched else []
        hits += [hit.evidence(message) for hit in analysis.hits]
        for name, quantity in (("item-count", analysis.count), ("time-horizon", analysis.horizon)):
            if quantity:
                hits.append(evidence(name, message, *message.locate(quantity.start, quantity.end)))
        return Output(
            intent=intent,
            shape=shape,
            content_mode=mode,
            complexity=complexity,
            time_horizon_days=analysis.horizon.value if analysis.horizon else None,
            item_count=analysis.count.value if analysis.count else None,
            custom_properties=custom_properties(message),
            title=title(message, analysis.request),
            request=sentence(message, analysis.request),
            scheduler=shape.scheduler,
            groups=shape.groups,
            corrections=found.corrections,
            alternatives=alternatives,
            pinned=self.pins.names(),
            confidence=found.confidence,
            scores=found.scores,
            confident=confident,
            ambiguous=found.second is not None,
            source=found.source,
            reasoning=found.reasoning,
            evidence=tuple(hits),
        )

    def question(self) -> Question | None:
        pins = self.pins
        small = pins.intent and pins.complexity
        if small and self._settled():
            return None
        name, schema = ("shape", ShapeAnswer) if small else ("output", OutputAnswer)
        labels = {label: getattr(pins, label) for label in pins.names() if label != "shapes"}
        notes = self.options.instructions
        return question(
            name,
            system_prompt(name),
            schema,
            self.message,
            self.exchange,
            notes,
            pins=labels,
            shapes=pins.shapes,
        )

    def accept(self, guess: Output, answer: ShapeAnswer | OutputAnswer, reliability: float) -> Output:
        pins, whole = self.pins, answer if isinstance(answer, OutputAnswer) else guess
        intent, complexity = pins.intent or whole.intent, pins.complexity or whole.complexity
        reading, corrections = repair(intent, Reading(answer.shape, answer.content_mode), pins)
        seconds = []
        if answer.second_shape:
            mode = answer.content_mode if answer.second_content_mode is None else answer.second_content_mode
            seconds.append(repair(intent, Reading(answer.second_shape, mode), pins)[0])
        if guess.ambiguous:
            seconds += [r for r in (_ITEMS, _PLAN) if r in valid_readings(intent, pins)]
        found = _Finding(reading, reliability, Source.LLM, f"The LLM reads it as {_described(reading)}.")
        if self._settled():
            found = _Finding(reading, 1.0, guess.source, guess.reasoning)
        found.second = next((second for second in seconds if second != reading), None)
        found.corrections = corrections
        found.scores = {label: reliability if getattr(pins, label) is None else 1.0 for label in guess.scores}
        return self._output(intent, complexity, found, True, self._ranked(intent, found))

    def starts_work(self, decision: Output) -> bool:
        return True


@cache
def _described(reading: Reading) -> str:
    shape, mode = reading
    entries = (" of items" if mode else " of steps") if shape.holds_items else ""
    return f"{'an' if shape is Shape.ITINERARY else 'a'} {shape}{entries}"
