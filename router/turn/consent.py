"""Decide whether a reply to the assistant holds the positive evidence that starting work needs.

Refusals are too varied to list, so nothing here looks for one. Work needs an assent or a new order, and the closed
classes of negations, conditions and delays cancel an assent.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from router.cascade.rules import Hit
from router.text.clauses import Clause
from router.text.clean import Message
from router.text.word_lists import Words
from router.turn.moods import ASKS_FOR_WORK, Mood, read_moods
from router.turn.offer import Offer, find_offer
from router.turn.rules.replies import CLAUSE_REPLIES, GOING_AHEAD, NEGATION, SIGNS

_YES = Words("yes, yeah, yep, yup, sure, ok, k, alright")
_ACCEPTING = frozenset(("assent-clause", "picks"))
_WANTS_WORK = Words(ASKS_FOR_WORK, "wish, fault, study")
# In a short reply, a yes counts wherever it stands.
_ASSENTING = re.compile(rf"\b{Words(_YES, GOING_AHEAD, 'sounds good, absolutely, please do')}\b(?<!make sure)")
_POINTERS = Words("it, them, em, that, this, those, these, so")
# Up to this many words, a condition or a delay is taken to govern the whole reply. In a longer message it is
# usually part of a specification: "when I click save, ...".
_SHORT = 12
_GOVERNS = {"sets-a-condition": _SHORT, "delays": 40}


@dataclass(slots=True)
class Consent:
    """What a reply says to the assistant's last turn."""

    assents: bool
    """It says yes, or orders what was offered."""
    orders: bool
    """It asks for other work than was offered."""
    commands: bool
    """It asks with an outright order, not with a wish or a report."""
    redirects: bool
    """It gives an outright order beside something else, which may be a refusal or a stop."""
    reservations: list[Hit]
    """Its negations, conditions and delays."""
    withheld: bool
    """It must not start work without a second look."""


def read_consent(whole: Clause, moods: Sequence[Mood], offer: Offer | None, pasted: bool) -> Consent:
    # "Shall I go ahead?" names no work, so in a short message all the words count as offered.
    said = offer.message.whole.words if offer else []
    offered = set(offer.hit.clause.words if offer and len(said) > _GOVERNS["delays"] else said)
    assents = orders = commands = keeps = False
    for mood in moods:
        replies = {hit.cue.name for hit in CLAUSE_REPLIES.scan(mood.clause)}
        assents |= not (_ACCEPTING.isdisjoint(replies) and _YES.isdisjoint(mood.lead))
        keeps |= "leaves-it" in replies and mood.clause.words[0] in ("keep", "leave", "skip") and not mood.clause.asks
        if mood.force not in _WANTS_WORK or mood.name == "prohibition" or replies:
            continue
        if mood.force in ASKS_FOR_WORK and _echoes(mood, offered):
            assents = True
        else:
            orders, commands = True, commands or mood.force == "order"
    # A refusal comes before its new order. One that follows an order takes it back.
    redirects = commands and NEGATION.isdisjoint(moods[-1].clause.words) and not whole.words[-1].endswith("n't")
    redirects = redirects and (len(moods) > 1 or bool(moods[0].lead) or "instead" in whole.words)

    reservations, affirms = _reservations(whole)
    assents |= affirms or (len(whole.words) <= _SHORT and bool(_ASSENTING.search(whole.text)))
    governed = any(len(whole.words) <= _GOVERNS.get(hit.cue.name, 0) for hit in reservations)
    asks = any(mood.clause.asks and mood.force not in _WANTS_WORK for mood in moods)
    if offer is None:
        # The rules may have missed an offer, so a short, hedged yes is still held back.
        withheld = assents and bool(reservations) and (governed or not orders)
    elif assents:
        # "Yes, but" holds something back, unless a change follows: "yes, but keep the logs".
        qualified = (asks or "but" in whole.words) and not (orders or keeps)
        withheld = bool(reservations) or qualified or ("objection" in offer.forces and _only_yes(whole))
    elif orders or pasted:
        # A short "they don't belong to us" is as likely a refusal as a fault to fix.
        plain = redirects or pasted or any(mood.name == "plain-fault" for mood in moods) or len(whole.words) > _SHORT
        withheld = governed or (bool(reservations) and not plain)
    else:
        withheld = "choice" not in offer.forces or bool(reservations) or asks
    return Consent(assents, orders, commands, redirects, reservations, withheld)


def accepted_offer(message: Message, assistant: str) -> Message | None:
    """The assistant's words for what it offered to do, if the message accepts that and orders nothing else."""
    if (offer := find_offer(assistant)) is None:
        return None
    consent = read_consent(message.whole, read_moods(message.clauses), offer, bool(message.material))
    return (offer.order() or offer.message) if consent.assents and not (consent.withheld or consent.orders) else None


def _echoes(mood: Mood, offered: set[str]) -> bool:
    """The order repeats the offer's verb with nothing new for its object: "delete them"."""
    words = mood.clause.words
    verb = mood.work.match[0].rpartition(" ")[2] if mood.work else words[0]
    after = words[words.index(verb) + 1 :][:2] if verb in words else []
    return (verb in offered or verb == "do") and (not after or after[0] in _POINTERS or offered.issuperset(after))


def _reservations(whole: Clause) -> tuple[list[Hit], bool]:
    """The negations, conditions and delays outside the idioms that mean yes, and whether there is such an idiom."""
    hits = SIGNS.scan(whole)
    if not hits or hits[0].cue.name != "affirms":
        return hits, False
    start, end = (whole.text.count(" ", 0, offset) for offset in hits[0].match.span())
    before, after = whole.part(0, start), whole.part(end + 1)
    return [*_reservations(before)[0], *_reservations(after)[0]], True


def _only_yes(whole: Clause) -> bool:
    """To "any objections?", a bare yes objects."""
    return _YES.issuperset(whole.words)
