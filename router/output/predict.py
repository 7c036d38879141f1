"""Predict an output's labels: weigh the pins, the rules and the classifier, and take in the LLM's answer."""

from dataclasses import dataclass, field
from functools import cache

from router.cascade.decision import Source
from router.cascade.rules import settling
from router.classifier.calibration import share_out
from router.classifier.model import NEVER_ZERO
from router.output.answers import OutputAnswer, ShapeAnswer
from router.output.decision import MAX_ALTERNATIVES, Output, OutputAlternative
from router.output.extract.details import Details
from router.output.labels import SHAPES, Complexity, Reading, Shape
from router.output.matrix import Correction, open_readings, repair, valid_readings
from router.output.odds import CALENDAR, CATCH_ALLS, ITEMS, PLAN, SURELY_REVISES, Odds
from router.output.pins import Pins
from router.output.revision import revised_reading

_SHORT_PROMPT = 12
# Below this, with no rule behind it, the classifier's best reading is no evidence of a shape.
_FAINT = 0.25
# A rule whose answer the classifier thinks less likely than not is right only about half the time.
_CONTRADICTED = 0.5
# The least precise of the built-in rules that read a name in the same place, on real prompts.
_OWN_NAME = 0.98
# A routine of steps beside a routine of items is little choice for a person. A to-do list beside a list is one.
_SAME_SHAPE = 0.25
# How often a revision that names no other shape keeps its reading.
_KEEPS = 0.98


@dataclass(slots=True)
class Prediction:
    """What a tier concluded, before the gate."""

    intent: str
    reading: Reading
    confidence: float
    source: Source
    reasoning: str
    trusted: bool = True
    """False where no confidence should let it through the gate."""
    second: Reading | None = None
    """Another reading that stands."""
    complexity: Complexity = Complexity.SIMPLE
    corrections: tuple[Correction, ...] = ()
    scores: dict[str, float] = field(default_factory=dict)

    @property
    def ambiguous(self) -> bool:
        """Two readings stand, or the matrix put another shape in place of the one that the LLM found."""
        reshaped = self.source is Source.LLM and any(each.field == "shape" for each in self.corrections)
        return reshaped or self.second is not None


def predict(odds: Odds, details: Details, rule_bar: float, callers_rule: str | None) -> Prediction:
    """The best local answer. `callers_rule` names the caller's rule that fixed part of the reading, if any."""
    found = _by_pins(odds) or _by_rules(odds, rule_bar) or _by_classifier(odds, details)
    _credit(found, odds, callers_rule)
    found.scores = odds.scores(found.intent, found.reading, found.confidence)
    found.scores["intent"] = 1.0 if odds.pins.intent else odds.calibration.chance("intent", odds.intents[found.intent])
    found.complexity, found.scores["complexity"] = odds.complexity(found.reading, details)
    return found


def predict_revision(odds: Odds, previous: Output, chance: float, callers_rule: str | None) -> Prediction:
    """The previous labels, less those that the message or the pins change. `chance` is that it is a revision."""
    pins, (wanted, plain) = odds.pins, revised_reading(odds.analysis, previous)
    intents = {each: odds.intents[each] / 1000 if each in odds.intents else NEVER_ZERO for each in pins.catalog.intents}
    # The intent gives way only to a shape that it cannot have.
    odds.intents = {pins.intent: 1.0} if pins.intent else intents | {previous.intent: 1.0}
    meant = {wanted._replace(content_mode=not wanted.content_mode): 0.1, wanted: 1.0}
    others = {reading: own * NEVER_ZERO for reading, own in odds.readings.items()}
    intent, reading = odds.likeliest(others if wanted.shape in odds.analysis.excluded else others | meant)

    kept = reading == (previous.shape, previous.content_mode)
    settled = not kept or (previous.confident and not previous.ambiguous)
    # The matrix may allow the shape in its other content mode only.
    chosen = chance * (reading.shape == wanted.shape)
    as_revision = chosen * _KEEPS * (1.0 if settled else previous.confidence)
    confidence = round(as_revision + (1 - chosen) * odds.share(reading), 4)
    reasoning = f"It revises the previous request, which {'stays' if kept else 'becomes'} {_described(reading)}."
    trusted = plain and reading == wanted and (chance == 1 or odds.revision >= SURELY_REVISES)
    found = Prediction(intent, reading, confidence, Source.CLASSIFIER, reasoning, trusted)
    if len(odds.open_readings) == 1:
        found.confidence, found.source = 1.0, Source.PINNED
    _credit(found, odds, callers_rule)
    found.complexity, found.scores = (
        pins.complexity or previous.complexity,
        odds.scores(found.intent, found.reading, found.confidence),
    )
    for label in ("intent", "complexity"):
        found.scores[label] = 1.0 if getattr(pins, label) else round(chance * previous.scores.get(label, 1.0), 4)
    return found


def _credit(found: Prediction, odds: Odds, callers_rule: str | None) -> None:
    """Name the caller as the source, if a pin or a rule of theirs fixed part of the reading."""
    pins = odds.pins
    if found.source is not Source.DEFAULT or (pins.shape and not odds.analysis.message.empty):
        if callers_rule:
            found.source, found.reasoning = Source.RULES, f"The rule {callers_rule!r} matched."
        elif pins.shape:
            found.source, found.reasoning = Source.PINNED, f"The caller asked for the shape {pins.shape}."


def _by_pins(odds: Odds) -> Prediction | None:
    if len(left := odds.open_readings) > 1:
        return None
    intent, reading = odds.likeliest({left[0]: 1.0})
    return Prediction(intent, reading, 1.0, Source.PINNED, f"The caller asked for {_described(reading)}.")


def _by_rules(odds: Odds, rule_bar: float) -> Prediction | None:
    if odds.analysis.two_readings:
        intent, _ = odds.likeliest({ITEMS: 1.0})
        if {ITEMS, PLAN} <= set(valid_readings(intent, odds.pins)):
            reasoning = "It may want the pieces themselves or a plan to make them."
            return Prediction(intent, ITEMS, 0.5, Source.RULES, reasoning, trusted=False, second=PLAN)
    named, catalog = odds.analysis.own_name, odds.pins.catalog
    measured = {named.cue.name: _OWN_NAME} if named else {} if odds.encoded else odds.calibration.precision
    if not (settled := settling(odds.analysis.conclusive, measured, rule_bar)):
        return None
    cue, precision = settled[0].cue, settled[1]
    shape, mode = cue.labels["shape"], cue.labels.get("content_mode")
    meant = {
        reading: max(odds.readings[reading], NEVER_ZERO)
        for reading in open_readings(Pins(shape=shape, content_mode=mode, catalog=catalog))
    }
    intent, reading = odds.likeliest(meant or odds.readings)
    if reading not in meant or not (named or odds.legible()) or sum(map(odds.share, meant)) < _CONTRADICTED:
        return None
    # A built-in rule was measured where the catalog's own shapes were no choice.
    rivals = sum(chance for other, chance in odds.own.items() if other != shape) if odds.own else 0.0
    confidence = round(precision * (1 - rivals), 4) if rivals else precision
    reasoning = f"The {cue.name} rule finds {_described(reading)}."
    return Prediction(intent, reading, confidence, Source.RULES, reasoning)


def _by_classifier(odds: Odds, details: Details) -> Prediction:
    intent, reading = odds.likeliest(odds.readings)
    if named := reading in CATCH_ALLS and odds.named_readings():
        intent, reading = odds.likeliest(named)
    share, legible = odds.share(reading), odds.legible()
    chance, seen = odds.calibration.chance, odds.model.tables["words"].rows
    if not (legible or any(word in seen for word in odds.analysis.message.whole.words)):
        return _by_default(odds, details)
    if share < _FAINT and not (odds.analysis.hits or named):
        return _by_default(odds, details)
    if legible:
        reasoning = f"It asks for {_described(reading)}."
        curve = "unreadable" if odds.foreign else "reading"
        # The encoder knows the built-in shapes only, and a catalog's examples are compared in English.
        trusted = not (odds.foreign and odds.own)
        # The curves correct the built-in odds. The chance of an engine's own shape was fitted by itself.
        confidence = chance(curve, share) if reading.shape in SHAPES else round(share, 4)
        return Prediction(intent, reading, confidence, Source.CLASSIFIER, reasoning, trusted)
    reasoning = f"It may want {_described(reading)}, but the local tiers read English only."
    return Prediction(intent, reading, chance("unreadable", share), Source.CLASSIFIER, reasoning, trusted=False)


def _by_default(odds: Odds, details: Details) -> Prediction:
    intent = max(odds.intents, key=odds.intents.__getitem__)
    catalog = odds.pins.catalog
    shape = catalog.intents[intent].default_shape
    short = len(odds.analysis.message.whole.words) < _SHORT_PROMPT
    if shape is Shape.PROJECT and short and odds.complexity(PLAN, details)[0] is Complexity.SIMPLE:
        shape = Shape.CHECKLIST if Shape.CHECKLIST in catalog.shapes else shape
    modes = [mode for each, mode in catalog.rows[intent] if each == shape]
    reading, _ = repair(intent, Reading(shape, True in modes and shape is not Shape.PROJECT), odds.pins)
    if reading.shape in odds.analysis.excluded:
        intent, reading = odds.likeliest(odds.readings)
    confidence = odds.calibration.chance("unreadable", odds.share(reading))
    reasoning = f"Nothing points to a shape, so this is the default for the intent {intent}."
    return Prediction(intent, reading, confidence, Source.DEFAULT, reasoning, trusted=False)


def by_llm(guess: Output, answer: ShapeAnswer | OutputAnswer, pins: Pins, reliability: float) -> Prediction:
    """The LLM's answer, taken through the pins and the matrix."""
    whole = answer if isinstance(answer, OutputAnswer) else guess
    intent = pins.intent or whole.intent
    reading, corrections = repair(intent, Reading(answer.shape, answer.content_mode), pins)
    if len(open_readings(pins)) == 1:
        found = Prediction(intent, reading, 1.0, guess.source, guess.reasoning)
    else:
        how = "The matrix changed the LLM's answer to" if corrections else "The LLM reads it as"
        found = Prediction(intent, reading, reliability, Source.LLM, f"{how} {_described(reading)}.")

    seconds = []
    if answer.second_shape:
        mode = answer.content_mode if answer.second_content_mode is None else answer.second_content_mode
        seconds.append(repair(intent, Reading(answer.second_shape, mode), pins)[0])
    # Picking one of two readings that a rule found does not make the other go away.
    if guess.ambiguous:
        seconds += [second for second in (ITEMS, PLAN) if second in valid_readings(intent, pins)]
    found.second = next((second for second in seconds if second != reading), None)
    found.complexity = pins.complexity or whole.complexity
    found.corrections = corrections
    for label in guess.scores:
        chance = found.confidence if label in Reading._fields else reliability
        found.scores[label] = chance if getattr(pins, label) is None else 1.0
    return found


def alternatives(found: Prediction, odds: Odds) -> tuple[OutputAlternative, ...]:
    """The second reading, the other ways to read counted pieces, then the likeliest of the rest."""
    analysis = odds.analysis
    worth = {reading: odds.readings[reading] for reading in valid_readings(found.intent, odds.pins)}
    del worth[found.reading]
    shape, mode = found.reading
    if shape is not Shape.CHECKLIST and (twin := Reading(shape, not mode)) in worth:
        worth[twin] *= _SAME_SHAPE
    ranked = sorted(worth, key=worth.__getitem__, reverse=True)
    odds_in_order = [worth[reading] for reading in ranked[: 2 * MAX_ALTERNATIVES]]
    shares = share_out(found.confidence, [*odds_in_order[:MAX_ALTERNATIVES], sum(odds_in_order[MAX_ALTERNATIVES:])])
    if found.second or analysis.counted_pieces:
        pieces = [r for r in (ITEMS, PLAN, CALENDAR) if analysis.counted_pieces and r.shape not in analysis.excluded]
        ranked = [reading for reading in dict.fromkeys([found.second, *pieces, *ranked]) if reading in worth]
    return tuple(
        OutputAlternative(shape=shape, content_mode=mode, confidence=share)
        for (shape, mode), share in zip(ranked[:MAX_ALTERNATIVES], shares, strict=False)
    )


@cache
def _described(reading: Reading) -> str:
    shape, mode = reading
    if not isinstance(shape, Shape):
        return f"the shape {shape}"
    entries = (" of items" if mode else " of steps") if SHAPES[shape].content_mode is None else ""
    return f"{'an' if shape[0] in 'aeiou' else 'a'} {shape}{entries}"
