"""Run the rules over a turn, and name the features that the classifier weighs."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations, pairwise

from router.cascade.rules import Hit
from router.classifier.model import Features
from router.text.clean import Message
from router.turn.offer import Offer
from router.turn.reading import ASKS_FOR_WORK, Reading, read
from router.turn.rules.conversation import REPOSTS
from router.turn.rules.languages import OTHER_LANGUAGES
from router.turn.rules.social import REPLIES, WHOLE_MESSAGE

# A rule speaks for a whole message only up to this many words.
_SHORT = 16
# Work wins over a question, and a question over a greeting.
_PRECEDENCE = ("order", "tell", "suggest", "polite", "ask", "curious", "bid", "hint", "study", "mark", "wish", "fault")
# Signs that one clause holds two moods or an either-or, which the classifier should weigh.
_SECOND_THOUGHT = re.compile(
    r" (?:and (?:explain|tell|fix|add|make|update|remove|then)|(?:do|are) you|right$|or (?:in|is|not|should)"
    r"|in (?:a|the) (?:comment|readme|docs|help))\b"
)


@dataclass(slots=True)
class Analysis:
    hits: list[Hit]
    conclusive: Hit | None
    """The decisive hit that speaks for the whole message, and so may settle it."""
    features: Features
    foreign: bool
    """A rule for another language hit."""


def analyse(message: Message, offer: Offer | None = None) -> Analysis:
    whole, words = message.whole, message.whole.words
    reply = REPLIES.scan(whole, first=True) if offer else []
    overall = WHOLE_MESSAGE.scan(whole, first=True) if len(words) < _SHORT else []
    foreign = OTHER_LANGUAGES.scan(whole)
    hits = reply + overall + REPOSTS.scan(whole) + foreign
    reading = read(message.clauses)

    forces = reading.forces or ["none"]
    verdict, mix = _weighed_together(frozenset(forces), forces[0], forces[-1])
    pasted = "+".join(sorted({block.kind for block in message.material})) if message.material else ""
    structure = {*mix, *reading.form, f"pasted {pasted} {verdict if words else 'alone'}"}
    structure.add(f"length {len(words).bit_length()}")
    if hits:
        names = [hit.cue.name for hit in hits]
        structure.update(names, [f"{name} {verdict}" for name in names], ["+".join(names)])
    work = reading.work
    if offer:
        answer = reply[0].cue.name if reply else "other"
        structure.add(f"offered {offer.kind} {answer}")
        if answer == "accepts-offer" or (answer == "opens-with-assent" and verdict == "none"):
            # An assent names no work of its own, so the offer's words stand in for it.
            work, words = read(offer.work.clauses).work, offer.work.whole.words
    structure.update(work)

    features = {"structure": structure, "words": {*words, *map(" ".join, pairwise(words))}, "meaning": set(words)}
    conclusive = None if message.material else _conclusive(hits, reading, len(whole.words) < _SHORT)
    return Analysis(hits + reading.hits, conclusive, features, bool(foreign))


@lru_cache(maxsize=1024)
def _weighed_together(forces: frozenset[str], first: str, last: str) -> tuple[str, tuple[str, ...]]:
    """The strongest force among the clauses, and features for their mix, which a linear model cannot see."""
    verdict = next((force for force in _PRECEDENCE if force in forces), "none")
    pairs = (f"{one}+{other}" for one, other in combinations(sorted(forces), 2))
    return verdict, (f"verdict {verdict}", f"verdict {verdict} opens {first}", f"verdict {verdict} ends {last}", *pairs)


def _conclusive(overall: list[Hit], reading: Reading, short: bool) -> Hit | None:
    for hit in overall:
        if hit.cue.decisive:
            plain_repost = short and ASKS_FOR_WORK.isdisjoint(reading.forces)
            return hit if plain_repost or "reposted" not in hit.cue.labels else None
    if overall or len(reading.forces) != 1 or not reading.hits:
        return None
    mood = reading.hits[0]
    return mood if mood.cue.decisive and not _SECOND_THOUGHT.search(mood.clause.text) else None
