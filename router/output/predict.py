"""Predict an output's labels: weigh the pins, the rules and the classifier, and take in the LLM's answer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache

from router.cascade.decision import Source
from router.cascade.rules import settling
from router.classifier.calibration import Classifier, share_out
from router.classifier.encoder_tier import pooled
from router.classifier.model import NEVER_ZERO, Heads
from router.output.answers import OutputAnswer, ShapeAnswer
from router.output.catalog import CATALOG
from router.output.complexity import likeliest_complexity, stated_complexities
from router.output.conversation import Conversation
from router.output.decision import MAX_ALTERNATIVES, Output, OutputAlternative
from router.output.extract.details import Details
from router.output.features import Analysis, topic_features
from router.output.labels import COMPLEXITIES, INTENTS, SHAPES, Complexity, Reading, Shape
from router.output.matrix import Correction, open_readings, repair, valid_readings
from router.output.pins import Pins
from router.output.request import Form
from router.output.revision import revised_reading
from router.text.language import has_english, readable

ITEMS = Reading(Shape.CHECKLIST, True)
PLAN = Reading(Shape.PROJECT, False)
CALENDAR = Reading(Shape.CALENDAR, True)

CLASS_NAMES = CATALOG.class_names
"""What the weights call each reading."""
HEADS: dict[str, Sequence[str]] = {
    "reading": list(CLASS_NAMES.values()),
    "intent": tuple(CATALOG.intents),
    "complexity": tuple(COMPLEXITIES),
    "in_scope": ("no", "yes"),
    "revises": ("no", "yes"),
}

# Pieces to be written can also be planned or dated, which these intents allow.
_PUBLISHING = tuple(intent for intent in INTENTS if CALENDAR in valid_readings(intent))
_SHORT_PROMPT = 12
# Below this, with no rule behind it, the classifier's best reading is no evidence of a shape.
_FAINT = 0.25
# A rule whose answer the classifier thinks less likely than not is right only about half the time.
_CONTRADICTED = 0.5
# The least precise of the built-in rules that read a name in the same place, on real prompts.
_OWN_NAME = 0.98
# The classifier falls back on these two for a topic that it does not know. Beside a named result they keep this much.
_CATCH_ALLS, _BESIDE_A_NAME = (PLAN, Reading(Shape.DOCUMENT, False)), 0.1
# A routine of steps beside a routine of items is little choice for a person. A to-do list beside a list is one.
_SAME_SHAPE = 0.25
# A message is out of scope below this probability, and below the second if it names a result or cannot be read.
_IN_SCOPE, _BARELY_IN_SCOPE = 0.15, 0.01
# From this probability on, what follows a remark is a request of its own.
_SURELY_IN_SCOPE = 0.8
# Revisions are this much commoner after a result than in the corpus, which is mostly first messages.
_IN_CONVERSATION = 6.0
# Below this, a message that asks for nothing new is small talk rather than a revision. Below the second, no
# revision is sure.
_REVISES, _SURELY_REVISES = 0.15, 0.8
# How often a revision that names no other shape keeps its reading.
_KEEPS = 0.98
# Beside the message's own reading of the intent, the weights of the topic of all that the person said and of the
# reply's, and how much likelier the previous intent is. A message that leans on nothing takes only a part of each.
_SAID, _REPLY, _SAME_INTENT, _UNRELATED = 1.0, 0.4, 1.5, 0.15
# From this chance of a revision on, a message leans on the conversation even if it shares no word with it.
# The second is for one that names a result.
_LEANS, _LEANS_THOUGH_NAMED = 0.1, 0.5
# How much likelier a shape is if the reply is laid out like it.
_LIKE_THE_REPLY = 5.0
# From here on, the shape that a message names outweighs a doubtful revision.
_SURE_READING = 0.9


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


class Odds:
    """The classifier's probabilities for one prompt, under the caller's pins."""

    def __init__(self, classifier: Classifier, analysis: Analysis, pins: Pins) -> None:
        self.model, self.calibration, self.analysis, self.pins = (
            classifier.model,
            classifier.calibration,
            analysis,
            pins,
        )
        words = analysis.message.whole.words
        self._english = bool(words) and readable(words, self.model.tables["meaning"].rows)
        heads, self.encoded = self.model.predict(analysis.features), classifier.encoder is not None
        self.foreign: Heads | None = None
        """The encoder's own odds, if nothing else can read the prompt."""
        if classifier.encoder:
            encoded, english = classifier.encoder(analysis.message.request, ""), self._english
            heads, self.foreign = pooled(heads, encoded, readable=english), None if english else encoded
        catalog, self.open_readings = pins.catalog, open_readings(pins)
        intents: Sequence[str] = _PUBLISHING if analysis.counted_pieces else ()
        self.removed = 0.0
        """The odds of the shapes that the catalog has removed."""
        self.own: Mapping[str, float] = {}
        """The odds that the catalog's own texts give the open shapes."""
        if catalog.recogniser:
            heads, removed, own = catalog.recogniser.adapt(heads, analysis)
            intents = [each for each in catalog.intents if each in intents or each not in INTENTS] if intents else ()
            if not pins.shape:
                self.removed = 0.0 if pins.shapes else removed
                self.own = {shape: chance for shape, chance in own.items() if shape in (pins.shapes or own)}
        # A label that the weights were not trained on is possible, but never likely.
        by_class, by_intent = heads["reading"], heads["intent"]
        self.readings = {each: by_class.get(name, NEVER_ZERO) for each, name in catalog.class_names.items()}
        for reading in catalog.readings if analysis.excluded else ():
            if reading.shape in analysis.excluded:
                self.readings[reading] *= NEVER_ZERO
        for reading in _CATCH_ALLS if analysis.named in catalog.shapes else ():
            if reading in self.readings:
                self.readings[reading] *= _BESIDE_A_NAME
        self.intents = {each: by_intent.get(each, NEVER_ZERO) for each in intents or catalog.intents}
        if pins.intent:
            self.intents = {pins.intent: 1.0}
        self.complexities = heads["complexity"]
        self.scope, revises = heads["in_scope"]["yes"], heads["revises"]["yes"]
        self.revision = revises * _IN_CONVERSATION / (revises * _IN_CONVERSATION + 1 - revises)

    def in_scope(self) -> bool:
        """False only if the message, read alone, surely asks for no result."""
        if not _BARELY_IN_SCOPE <= self.scope < _IN_SCOPE:
            return self.scope >= _IN_SCOPE
        analysis, words = self.analysis, self.analysis.message.whole.words
        named = analysis.request.form is Form.THING and analysis.names_a_result
        # English with the names of code in it is not legible either.
        english = self.legible() or (has_english(words) and "".join(words).isascii())
        return named or (bool(words) and not english)

    def rather_revises(self) -> float:
        """The chance that the message revises a result, given that it asks for one at all."""
        return self.revision / (self.revision + (1 - self.revision) * self.scope + NEVER_ZERO)

    def revises(self) -> bool:
        """Whether a revision is likelier than the best reading of the message as a new request."""
        if self.revision < _REVISES or not self.analysis.message.whole.words:
            return False
        if self.revision < _SURELY_REVISES and self.analysis.stands_alone:
            return False
        # Unreadable text has no clear reading whatever it asks for.
        clarity = max(self.readings.values()) if self.legible() else 1.0
        return self.revision >= (1 - self.revision) * self.scope * clarity

    def asks_anew(self) -> bool:
        """It is a whole request, with no sign of a revision."""
        return self.revision < _REVISES and self.scope >= _SURELY_IN_SCOPE and self.legible()

    def favour(self, conversation: Conversation, intent: str | None = None) -> None:
        """Pool the message's own intent with the conversation's topic, and lean to the previous `intent`."""
        words = self.analysis.message.whole.words
        leans = self.rather_revises() >= (_LEANS_THOUGH_NAMED if self.analysis.names_a_result else _LEANS)
        part = 1.0 if leans or conversation.shares_a_topic(words) else _UNRELATED
        odds = {each: own * _SAME_INTENT ** (part * (each == intent)) for each, own in self.intents.items()}
        said, weights = conversation.said and conversation.said.union(words), 1.0
        for topic, weight in ((said, _SAID), (conversation.reply, _REPLY)):
            if topic and not self.foreign:
                chances = self.model.predict(topic_features(topic))["intent"]
                # The weights have no view of a catalog's own intents, so the message's odds stand for those.
                chances = self.intents | chances
                odds = {each: own * chances[each] ** (part * weight) for each, own in odds.items()}
                weights += part * weight
        # A mean rather than a product, since the three read many of the same words.
        total = sum(own ** (1 / weights) for own in odds.values())
        self.intents = {each: own ** (1 / weights) / total for each, own in odds.items()}

    def lean_to(self, reading: Reading, chance: float) -> None:
        """Give this share of the odds to a reading, unless the message names a result or rules this one out."""
        if not (self.analysis.names_a_result or reading.shape in self.analysis.excluded):
            self.readings = {
                each: own * (1 - chance) + chance * (each == reading) for each, own in self.readings.items()
            }

    def resemble(self, shapes: Sequence[Shape]) -> None:
        """Lean to the shapes that the reply looks like."""
        odds = {each: own * (_LIKE_THE_REPLY if each.shape in shapes else 1) for each, own in self.readings.items()}
        total = sum(odds.values())
        self.readings = {each: own / total for each, own in odds.items()}

    def outweighs(self, previous: Output) -> bool:
        """Whether what the message asks for by itself counts for more than a doubtful revision of this output."""
        if self.revision >= _SURELY_REVISES or not self.legible():
            return False
        if not previous.in_scope:
            return self.in_scope()
        best = max(self.readings, key=self.readings.__getitem__)
        bar = min(_SURE_READING, previous.confidence)
        return self.analysis.names_a_result and best.shape != previous.shape and self.readings[best] >= bar

    def legible(self) -> bool:
        """Whether the prompt is in words that the weights or the encoder know."""
        return bool(self.analysis.message.whole.words) if self.encoded else self._english

    def named_readings(self) -> dict[Reading, float]:
        """The odds of the shape that the prompt names outright, if the caller leaves it open."""
        return {each: self.readings[each] for each in self.open_readings if each.shape == self.analysis.named}

    def likeliest(self, readings: Mapping[Reading, float]) -> tuple[str, Reading]:
        """The most probable valid combination."""
        best, chosen = -1.0, ("", ITEMS)
        ceiling = max(readings.values())
        for intent in sorted(self.intents, key=self.intents.__getitem__, reverse=True):
            if (odds := self.intents[intent]) * ceiling <= best:
                break
            for reading in valid_readings(intent, self.pins):
                if (joint := odds * readings.get(reading, 0.0)) > best:
                    best, chosen = joint, (intent, reading)
        return chosen

    def share(self, reading: Reading) -> float:
        """A reading's probability among those that the caller leaves open.

        A pinned intent closes none here: a prompt that asks for a shape outside its row should be unsure. So
        should one that asks for a shape that the catalog has removed.
        """
        total = sum(map(self.readings.__getitem__, self.open_readings), self.removed)
        return self.readings[reading] / (total or 1.0)

    def complexity(self, reading: Reading, details: Details) -> tuple[Complexity, float]:
        """The likeliest complexity that fits the reading, and the chance that it is right."""
        if self.pins.complexity:
            return self.pins.complexity, 1.0
        shape = self.pins.catalog.shapes[reading.shape]
        stated = stated_complexities(reading, shape, *details[:2])
        # "How do I" is asked as often of an hour's job as of a year's.
        any_size = reading == PLAN and self.analysis.request.form is Form.METHOD
        best, probability = likeliest_complexity(self.complexities, stated, None if any_size else shape.complexities[0])
        return best, self.calibration.chance("stated complexity" if stated else "complexity", probability)

    def scores(self, found: Prediction) -> dict[str, float]:
        """Each half of the reading is right when the whole is, and in some of the other cases."""
        shape, mode = found.reading
        same_shape = same_mode = total = 0.0
        for reading in valid_readings(found.intent, self.pins):
            odds = self.readings[reading]
            if reading.shape != shape:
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


def predict(odds: Odds, details: Details, rule_bar: float, callers_rule: str | None) -> Prediction:
    """The best local answer. `callers_rule` names the caller's rule that fixed part of the reading, if any."""
    found = _by_pins(odds) or _by_rules(odds, rule_bar) or _by_classifier(odds, details)
    _credit(found, odds, callers_rule)
    found.scores = odds.scores(found)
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
    trusted = plain and reading == wanted and (chance == 1 or odds.revision >= _SURELY_REVISES)
    found = Prediction(intent, reading, confidence, Source.CLASSIFIER, reasoning, trusted)
    if len(odds.open_readings) == 1:
        found.confidence, found.source = 1.0, Source.PINNED
    _credit(found, odds, callers_rule)
    found.complexity, found.scores = pins.complexity or previous.complexity, odds.scores(found)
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
    if named := reading in _CATCH_ALLS and odds.named_readings():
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
        return Prediction(intent, reading, chance(curve, share), Source.CLASSIFIER, reasoning, trusted)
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
