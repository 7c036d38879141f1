"""The local tiers: weigh the pins, the rules and the classifier into one valid answer."""

from collections.abc import Mapping
from functools import cache

from router.cascade.decision import Source
from router.cascade.rules import settling
from router.classifier.calibration import Classifier
from router.output.catalog import READINGS, Complexity, Intent, Reading, Shape
from router.output.features import Analysis
from router.output.finding import CALENDAR, ITEMS, PLAN, Finding, described
from router.output.matrix import open_readings, repair, valid_readings
from router.output.pins import Pins
from router.output.scale import ANY_SCALE, fitting
from router.text.clean import Message
from router.text.language import readable

INTENTS = tuple(Intent)

# Pieces to be written can also be planned or dated, which these intents allow.
_PUBLISHING = tuple(intent for intent in Intent if CALENDAR in valid_readings(intent))
_SHORT_PROMPT = 12
# Below this, with no rule behind it, the classifier's best reading is no evidence of a shape.
_FAINT = 0.25
# A rule whose answer the classifier thinks less likely than not is right only about half the time.
_CONTRADICTED = 0.5
_NEVER_ZERO = 1e-12


def class_name(reading: Reading) -> str:
    return f"{reading.shape} {'items' if reading.content_mode else 'steps'}"


_CLASS_NAMES = {reading: class_name(reading) for reading in READINGS}


@cache
def _readings_of(shape: str, content_mode: bool | None) -> tuple[Reading, ...]:
    return open_readings(Pins(shape=Shape(shape), content_mode=content_mode))


class Weighing:
    """The classifier's odds for one prompt, under the caller's pins."""

    def __init__(self, classifier: Classifier, message: Message, analysis: Analysis, pins: Pins) -> None:
        self.classifier, self.message, self.analysis, self.pins = classifier, message, analysis, pins
        odds = classifier.model.predict(analysis.features)
        self.readings = {reading: odds["reading"][name] for reading, name in _CLASS_NAMES.items()}
        for reading in READINGS if analysis.excluded else ():
            if reading.shape in analysis.excluded:
                self.readings[reading] *= _NEVER_ZERO
        self.intents = {pins.intent: 1.0} if pins.intent else {intent: odds["intent"][intent] for intent in INTENTS}
        if analysis.counted_pieces and not pins.intent:
            self.intents = {intent: self.intents[intent] for intent in _PUBLISHING}
        self.complexities = {scale: odds["complexity"][scale] for scale in ANY_SCALE}

    def finding(self, rule_bar: float, callers_rule: str | None) -> Finding:
        """The best local answer. `callers_rule` names the caller's rule that fixed part of the reading, if any."""
        found = self._by_caller() or self._by_rules(rule_bar) or self._by_classifier()
        if found.source is not Source.DEFAULT or (self.pins.shape and not self.message.empty):
            if callers_rule:
                found.source, found.reasoning = Source.RULES, f"The rule {callers_rule!r} matched."
            elif self.pins.shape:
                found.source, found.reasoning = Source.PINNED, f"The caller asked for the shape {self.pins.shape}."
        found.complexity, sure_of_scale = self._complexity(found.reading)
        chance = self.classifier.calibration.chance
        found.scores = self._part_scores(found)
        found.scores["intent"] = 1.0 if self.pins.intent else chance("intent", self.intents[found.intent])
        found.scores["complexity"] = sure_of_scale
        return found

    def _by_caller(self) -> Finding | None:
        if len(left := open_readings(self.pins)) > 1:
            return None
        intent, reading = self._likeliest({left[0]: 1.0})
        return Finding(intent, reading, 1.0, Source.PINNED, f"The caller asked for {described(reading)}.")

    def _by_rules(self, rule_bar: float) -> Finding | None:
        if self.analysis.two_readings:
            intent, _ = self._likeliest({ITEMS: 1.0})
            if {ITEMS, PLAN} <= set(valid_readings(intent, self.pins)):
                reasoning = "It may want the pieces themselves or a plan to make them."
                return Finding(intent, ITEMS, 0.5, Source.RULES, reasoning, trusted=False, second=PLAN)
        if not (settled := settling(self.analysis.conclusive, self.classifier.calibration.precision, rule_bar)):
            return None
        cue, precision = settled[0].cue, settled[1]
        shape, mode = cue.labels["shape"], cue.labels.get("content_mode")
        meant = {reading: max(self.readings[reading], _NEVER_ZERO) for reading in _readings_of(shape, mode)}
        intent, reading = self._likeliest(meant)
        if reading not in meant or not self._legible() or sum(map(self._share, meant)) < _CONTRADICTED:
            return None
        return Finding(intent, reading, precision, Source.RULES, f"The {cue.name} rule finds {described(reading)}.")

    def _by_classifier(self) -> Finding:
        intent, reading = self._likeliest(self.readings)
        share, legible = self._share(reading), self._legible()
        chance, seen = self.classifier.calibration.chance, self.classifier.model.tables["words"].rows
        if not (legible or any(word in seen for word in self.message.whole.words)):
            return self._by_default()
        if share < _FAINT and not self.analysis.hits:
            return self._by_default()
        if legible:
            reasoning = f"It asks for {described(reading)}."
            return Finding(intent, reading, chance("reading", share), Source.CLASSIFIER, reasoning)
        reasoning = f"It may want {described(reading)}, but the local tiers read English only."
        return Finding(intent, reading, chance("unreadable", share), Source.CLASSIFIER, reasoning, trusted=False)

    def _by_default(self) -> Finding:
        intent = max(self.intents, key=self.intents.__getitem__)
        shape = intent.default_shape
        short = len(self.message.whole.words) < _SHORT_PROMPT
        if shape is Shape.PROJECT and short and self._complexity(PLAN)[0] is Complexity.SIMPLE:
            shape = Shape.CHECKLIST
        reading, _ = repair(intent, Reading(shape, shape.holds_items and shape is not Shape.PROJECT), self.pins)
        if reading.shape in self.analysis.excluded:
            intent, reading = self._likeliest(self.readings)
        confidence = self.classifier.calibration.chance("unreadable", self._share(reading))
        reasoning = f"Nothing points to a shape, so this is the default for the intent {intent}."
        return Finding(intent, reading, confidence, Source.DEFAULT, reasoning, trusted=False)

    def _legible(self) -> bool:
        words = self.message.whole.words
        return bool(words) and readable(words, self.classifier.model.tables["meaning"].rows)

    def _likeliest(self, readings: Mapping[Reading, float]) -> tuple[Intent, Reading]:
        """The most probable valid combination."""
        best, chosen = -1.0, (Intent.PERSONAL, ITEMS)
        ceiling = max(readings.values())
        for intent in sorted(self.intents, key=self.intents.__getitem__, reverse=True):
            if (odds := self.intents[intent]) * ceiling <= best:
                break
            for reading in valid_readings(intent, self.pins):
                if (joint := odds * readings.get(reading, 0.0)) > best:
                    best, chosen = joint, (intent, reading)
        return chosen

    def _share(self, reading: Reading) -> float:
        """A reading's probability among those that the caller leaves open.

        A pinned intent closes none here: a prompt that asks for a shape outside its row should be unsure.
        """
        return self.readings[reading] / (sum(map(self.readings.__getitem__, open_readings(self.pins))) or 1.0)

    def _complexity(self, reading: Reading) -> tuple[Complexity, float]:
        if self.pins.complexity:
            return self.pins.complexity, 1.0
        scales = fitting(reading, self.analysis.count, self.analysis.horizon)
        best = max(scales, key=self.complexities.__getitem__)
        curve = "complexity" if scales is ANY_SCALE else "stated complexity"
        return best, self.classifier.calibration.chance(curve, self.complexities[best])

    def _part_scores(self, found: Finding) -> dict[str, float]:
        """Each half of the reading is right when the whole is, and in some of the other cases."""
        shape, mode = found.reading
        same_shape = same_mode = total = 0.0
        for reading in valid_readings(found.intent, self.pins):
            odds = self.readings[reading]
            if reading.shape is not shape:
                total += odds
                if reading.content_mode is mode:
                    same_mode += odds
            elif reading.content_mode is not mode:
                total += odds
                same_shape += odds
        doubt = (1 - found.confidence) / (total or 1.0)
        return {
            "shape": 1.0 if self.pins.shape else round(found.confidence + doubt * same_shape, 4),
            "content_mode": round(found.confidence + doubt * same_mode, 4) if self.pins.content_mode is None else 1.0,
        }
