"""The classifier's probabilities for one prompt, as its pins, its catalog and the conversation move them."""

from collections.abc import Mapping, Sequence

from router.classifier.calibration import Classifier
from router.classifier.encoder_tier import pooled
from router.classifier.model import NEVER_ZERO, Heads
from router.output.catalog import CATALOG
from router.output.complexity import likeliest_complexity, stated_complexities
from router.output.conversation import Conversation
from router.output.decision import Output
from router.output.extract.details import Details
from router.output.features import Analysis, topic_features
from router.output.labels import COMPLEXITIES, INTENTS, Complexity, Reading, Shape
from router.output.matrix import open_readings, valid_readings
from router.output.pins import Pins
from router.output.request import Form
from router.text.language import has_english, readable

ITEMS = Reading(Shape.CHECKLIST, True)
PLAN = Reading(Shape.PROJECT, False)
CALENDAR = Reading(Shape.CALENDAR, True)

HEADS: dict[str, Sequence[str]] = {
    "reading": list(CATALOG.class_names.values()),
    "intent": tuple(CATALOG.intents),
    "complexity": tuple(COMPLEXITIES),
    "in_scope": ("no", "yes"),
    "revises": ("no", "yes"),
}

# Pieces to be written can also be planned or dated, which these intents allow.
_PUBLISHING = tuple(intent for intent in INTENTS if CALENDAR in valid_readings(intent))
# The classifier falls back on these two for a topic that it does not know. Beside a named result they keep this much.
CATCH_ALLS, _BESIDE_A_NAME = (PLAN, Reading(Shape.DOCUMENT, False)), 0.1
# A message is out of scope below this probability, and below the second if it names a result or cannot be read.
_IN_SCOPE, _BARELY_IN_SCOPE = 0.15, 0.01
# From this probability on, what follows a remark is a request of its own.
_SURELY_IN_SCOPE = 0.8
# Revisions are this much commoner after a result than in the corpus, which is mostly first messages.
_IN_CONVERSATION = 6.0
# Below this, a message that asks for nothing new is small talk rather than a revision. Below the second, no
# revision is sure.
_REVISES, SURELY_REVISES = 0.15, 0.8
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
        for reading in CATCH_ALLS if analysis.named in catalog.shapes else ():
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
        if self.revision < SURELY_REVISES and self.analysis.stands_alone:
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
        if self.revision >= SURELY_REVISES or not self.legible():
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

    def scores(self, intent: str, chosen: Reading, confidence: float) -> dict[str, float]:
        """Each half of the reading is right when the whole is, and in some of the other cases."""
        shape, mode = chosen
        same_shape = same_mode = total = 0.0
        for reading in valid_readings(intent, self.pins):
            odds = self.readings[reading]
            if reading.shape != shape:
                total += odds
                if reading.content_mode is mode:
                    same_mode += odds
            elif reading.content_mode is not mode:
                total += odds
                same_shape += odds
        doubt = (1 - confidence) / (total or 1.0)
        return {
            "shape": 1.0 if self.pins.shape else round(confidence + doubt * same_shape, 4),
            "content_mode": round(confidence + doubt * same_mode, 4) if self.pins.content_mode is None else 1.0,
        }
