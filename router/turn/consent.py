"""Decide whether a reply to the assistant holds the positive evidence that starting work needs.

Refusals are too varied to list, so nothing here looks for one. Work needs an assent or a new order, and the closed
classes of negations, conditions and delays cancel an assent.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from router.cascade.rules import Hit
from router.text.clauses import Clause
from router.text.clean import Message, clean
from router.text.history import Exchange
from router.text.word_lists import Words
from router.turn.moods import ASKS_FOR_WORK, Mood, read_moods
from router.turn.offer import Offer, find_offer
from router.turn.rules.replies import CLAUSE_REPLIES, GOING_AHEAD, NEGATION, SIGNS

# A leading "ok" may only be clearing the throat.
_FIRM_YES = Words("yes, yeah, yep, yup, sure")
_YES = Words(_FIRM_YES, "ok, k, alright")
_YES_AND_MORE = re.compile(rf"(?:{_FIRM_YES}|ok(?= (?:but|just|only)\b)) ")
_ACCEPTING = frozenset(("assent-clause", "picks"))
_WANTS_WORK = Words(ASKS_FOR_WORK, "wish, fault, study")
# In a short reply, a yes is cancelled wherever it stands.
_YES_ANYWHERE = re.compile(rf"\b{Words(_YES, GOING_AHEAD, 'sounds good, absolutely, please do')}\b(?<!make sure)")
_CONTRAST = Words("but, however, though, although")
_KEEPS_A_PART = re.compile(r"\b(?:keep|leave|skip) (?:the|my|our)\b[^?]*$")
# "Stop sending them" may ask for a change, or be meant for the assistant itself.
_STOP_DOING = re.compile(r"\bstop \w+ing\b(?! and\b)")
# A wish of so few words is a remark: "too much bother".
_REMARK = 4
_PRONOUNS = Words("it, them, em")
POINTERS = Words(_PRONOUNS, "that, this, those, these, so")
# Up to this many words, a condition or a delay is taken to govern the whole reply. In a longer message it is
# usually part of a specification: "when I click save, ...".
SHORT = 12
_LONG = 40
_GOVERNS = {"sets-a-condition": SHORT, "delays": _LONG}


@dataclass(slots=True)
class Consent:
    """What a reply says to the assistant's last turn."""

    assents: bool = False
    """It says yes, picks, or orders what was offered."""
    orders: bool = False
    """It asks for other work than was offered."""
    commands: bool = False
    """It asks with an outright order, not with a wish or a report."""
    redirects: bool = False
    """It gives that order after something else, which may be a refusal or a stop."""
    reservations: Sequence[Hit] = ()
    """Its negations, conditions and delays."""
    withheld: bool = False
    """It must not start work without a second look."""


def read_consent(whole: Clause, moods: Sequence[Mood], offer: Offer | None, pasted: bool) -> Consent:
    consent, words = _read_clauses(whole, moods, offer), whole.words
    consent.reservations, affirms = _reservations(whole)
    consent.assents |= affirms
    consent.orders |= pasted
    reserved, short = bool(consent.reservations), len(words) <= SHORT
    governed = any(len(words) <= _GOVERNS.get(hit.cue.name, 0) for hit in consent.reservations)
    asks = any(mood.clause.asks and mood.force not in _WANTS_WORK for mood in moods)
    leads_with_yes = any(not _YES.isdisjoint(mood.lead) for mood in moods)
    keeps_a_part = leads_with_yes and bool(_KEEPS_A_PART.search(whole.text))
    consent.assents |= keeps_a_part
    says_yes = consent.assents or leads_with_yes or (short and bool(_YES_ANYWHERE.search(whole.text)))
    if offer is None:
        # The rules may have missed an offer, so a short, hedged yes is still held back.
        consent.withheld = says_yes and reserved and (governed or not consent.orders)
    elif consent.orders and not says_yes:
        # A short "they don't belong to us" is as likely a refusal as a fault to fix.
        plain = consent.redirects or pasted or not short or any(mood.name == "plain-fault" for mood in moods)
        consent.withheld = governed or (reserved and not plain)
    else:
        # "Yes, but" holds something back, unless a change follows: "yes, but keep the logs".
        qualified = (asks or not _CONTRAST.isdisjoint(words)) and not (consent.orders or keeps_a_part)
        objects = "objection" in offer.forces and _YES.issuperset(words)
        consent.withheld = reserved or qualified or objects
    consent.withheld |= short and "stop" in words and bool(_STOP_DOING.search(whole.text))
    return consent


def _read_clauses(whole: Clause, moods: Sequence[Mood], offer: Offer | None) -> Consent:
    # "Shall I go ahead?" names no work, so in a short message all the words count as offered.
    said = offer.message.whole.words if offer else []
    offered = set(offer.hit.clause.words if offer and len(said) > _LONG else said)
    # In a long message, a clause that is only a number heads an item of a list, and picks nothing.
    consent, accepting = Consent(), _ACCEPTING if len(whole.words) <= _LONG else _ACCEPTING - {"picks"}
    for mood in moods:
        replies = {hit.cue.name for hit in CLAUSE_REPLIES.scan(mood.clause)}
        consent.assents |= not (accepting.isdisjoint(replies) and _FIRM_YES.isdisjoint(mood.lead))
        if mood.force not in _WANTS_WORK or mood.name in ("prohibition", "unlisted-verb") or replies:
            continue
        if mood.force in ASKS_FOR_WORK and _echoes(mood, offered):
            consent.assents = True
        elif offer and _may_be_an_idiom(mood, whole):
            continue
        elif mood.force != "wish" or len(whole.words) > _REMARK:
            consent.orders = True
            # "No, I want to read those" may give the reason for a refusal.
            own_wish = mood.clause.words[0] in ("i", "i'd") and "you" not in mood.clause.words
            consent.commands |= mood.force == "order" and mood.name != "run-on-order" and not own_wish
    # A refusal comes before its new order. One that follows an order takes it back.
    if consent.commands and NEGATION.isdisjoint(moods[-1].clause.words) and not whole.words[-1].endswith("n't"):
        consent.redirects = len(moods) > 1 or bool(moods[0].lead) or "instead" in whole.words
    return consent


def accepted_offer(message: Message, exchange: Exchange) -> Message | None:
    """The assistant's words for what it offered to do, if the message accepts that and orders nothing else."""
    if (offer := exchange.read(find_offer, exchange.assistant)) is None:
        return None
    consent = read_consent(message.whole, read_moods(message.clauses), offer, bool(message.material))
    return (offer.order or offer.message) if consent.assents and not (consent.withheld or consent.orders) else None


def offer_taken_up(message: Message, exchange: Exchange) -> Message | None:
    """What the assistant offered, as an order, if the message says yes and goes on: "yes, but only 3"."""
    if not (_YES_AND_MORE.match(message.whole.text) and (offer := exchange.read(find_offer, exchange.assistant))):
        return None
    # "Only" limits what is made. Any other condition, negation or delay leaves the offer open.
    rest = clean(re.sub(r"\bonly\b", "", message.folded))
    consent = read_consent(rest.whole, read_moods(rest.clauses), offer, pasted=False)
    return None if consent.reservations else offer.order


def _echoes(mood: Mood, offered: set[str]) -> bool:
    """The order repeats the offer's verb with nothing new for its object: "delete them"."""
    words = mood.clause.words
    verb = mood.work.match[0].rpartition(" ")[2] if mood.work else words[0]
    after = words[words.index(verb) + 1 :][:2] if verb in words else []
    return (verb in offered or verb == "do") and (not after or after[0] in POINTERS or offered.issuperset(after))


def _may_be_an_idiom(mood: Mood, whole: Clause) -> bool:
    """A short order about "it" may dismiss the offer: "drop it", "put a pin in it". After a "no" it is a new order."""
    corrects = "instead" in whole.words or whole.words[0] in ("no", "nope", "nah")
    about_it = mood.force in ASKS_FOR_WORK and not _PRONOUNS.isdisjoint(mood.clause.words)
    return about_it and not corrects and len(whole.words) <= SHORT


def _reservations(whole: Clause) -> tuple[list[Hit], bool]:
    """The negations, conditions and delays outside the idioms that mean yes, and whether there is such an idiom."""
    hits = SIGNS.scan(whole)
    if not hits or hits[0].cue.name != "affirms":
        return hits, False
    start, end = map(whole.word_at, hits[0].match.span())
    before, after = whole.part(0, start), whole.part(end + 1)
    return [*_reservations(before)[0], *_reservations(after)[0]], True
