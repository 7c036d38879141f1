"""Find the work that the assistant's last turn put forward."""

import re
from dataclasses import dataclass
from functools import cached_property

from router.cascade.rules import Hit
from router.text.clean import HEAD, TAIL, Message, clean
from router.turn.labels import Kind
from router.turn.rules.offers import OFFERS
from router.turn.rules.work import WORK_TYPES

_LAST_CLAUSES = 8
# An offer speaks of the assistant or the person, or asks. Only such sentences of a long message are read.
_PERSONAL = re.compile(r"\?|\b(?:[Ii]|[Mm]e|[Ww]e|[Yy]our?|[Ss]ay|[Aa]pprove|[Cc]onfirm|[Oo]ptions?|[Hh]ow about)\b")
_SENTENCE_BREAK = re.compile(r"(?<=[.?!])\s+|\n")
_FENCED = re.compile(r"```.*?(?:```|\Z)", re.DOTALL)
# A longer message is a summary of finished work, whatever it says is left.
_PROGRESS_NOTE_WORDS = 40
_MOST_CHARACTERS = 50_000
_FORCES = ("objection", "offer", "choice", "approval", "running")
# "Shall I go on?" and "Should I apply that?" name no work; the rest of the message does.
_POINTS_BACK = frozenset(("it", "that", "this", "them", "those", "these", "going", "ahead", "on", "so", "with"))


@dataclass
class Offer:
    """What the assistant is waiting to hear about."""

    kind: Kind
    """The kind of turn that accepts it."""
    forces: frozenset[str]
    """How it was put: as an "offer", a "choice", a call for "approval" or for any "objection", or as "running" work."""
    hit: Hit
    """The clause that says so most plainly."""
    message: Message
    """The part of the assistant's words that was read."""

    @property
    def under_way(self) -> bool:
        """The assistant is at work, and asked for nothing."""
        reports = "running" in self.forces and self.forces <= {"running", "offer"} and not self.hit.clause.asks
        return reports and len(self.message.whole.words) <= _PROGRESS_NOTE_WORDS

    @property
    def sentence(self) -> str:
        """The clause as the assistant wrote it."""
        start, end = self.hit.clause.span(0, len(self.hit.clause.text))
        return self.message.request[start : end + self.hit.clause.asks]

    @cached_property
    def order(self) -> Message | None:
        """The offered work as an order, "add a footer", unless its clause only points back at the rest."""
        cue, clause = self.hit.cue, self.hit.clause
        if cue.force != "offer" and cue.name != "asks-permission":
            return None
        start, end = clause.span(self.hit.match.end() if cue.force == "offer" else 0, len(clause.text))
        order = clean(self.message.request[start:end])
        words = order.whole.words
        return None if len(words) < 2 or words[0] in ("continue", "proceed") or words[1] in _POINTS_BACK else order

    @cached_property
    def work(self) -> Message:
        """The words that tell which type of work it is."""
        order = self.order
        return order if order and WORK_TYPES.scan(order.whole, first=True) else self.message


def find_offer(assistant: str) -> Offer | None:
    """The offer in the assistant's last turn, wherever in it that stands."""
    if not assistant:
        return None
    message = clean(assistant if len(assistant) <= TAIL else _worth_reading(assistant))
    hits, last = [], len(message.clauses) - _LAST_CLAUSES
    for place, clause in enumerate(message.clauses):
        for hit in OFFERS.scan(clause, first=True):
            if hit.cue.force and (place >= last or hit.cue.force != "running"):
                hits.append(hit)
    if not hits:
        return None
    best = min(reversed(hits), key=lambda hit: _FORCES.index(hit.cue.force))
    return Offer(best.cue.labels["kind"], frozenset(hit.cue.force for hit in hits), best, message)


def _worth_reading(assistant: str) -> str:
    """The last two sentences, and before them those that may hold an offer, as far as one message has room."""
    sentences = list(filter(None, _SENTENCE_BREAK.split(_FENCED.sub("\n", assistant[-_MOST_CHARACTERS:]))))
    kept = [*filter(_PERSONAL.search, sentences[:-2]), *sentences[-2:]]
    if sum(map(len, kept)) + len(kept) > HEAD + TAIL:
        kept = [each for each in kept[:-2] if _offers(each)] + kept[-2:]
    return "\n".join(kept)


def _offers(sentence: str) -> bool:
    return any(hit.cue.force for clause in clean(sentence).clauses for hit in OFFERS.scan(clause, first=True))
