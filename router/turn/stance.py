"""Weigh the rules' reading of a reply together with the classifier's odds on its stance."""

from collections.abc import Container, Mapping

from router.cascade.rules import Hit
from router.text.clean import Message
from router.text.history import Exchange
from router.turn.consent import POINTERS, SHORT
from router.turn.features import Analysis
from router.turn.labels import STANCES, Kind, Stance
from router.turn.rules.replies import HALT, INTERRUPTING
from router.turn.rules.social import COURTESIES

HOLDS_BACK = (Stance.DECLINE, Stance.DEFER, Stance.STOP)

# With this chance that it holds the work back, a reply needs a new order to start any.
_MAY_HOLD_BACK = 0.15
# With no assent that a rule knows, the classifier must be this sure of one.
_SURELY_ACCEPTS = 0.97
_FEW_WORDS = 4
_SURELY_NO_STANCE = 0.98
# About six words in any script.
_FEW_BYTES = 36


def ruled_stance(analysis: Analysis, stance: Stance) -> Stance:
    """A rule's stance, in the light of what is under way: "hold on" defers an offer, and "don't" stops running work."""
    offer = analysis.offer
    if offer and stance is Stance.STOP and not offer.under_way and HALT.isdisjoint(analysis.whole.words):
        return Stance.DEFER
    return Stance.STOP if offer and offer.under_way and stance is Stance.DECLINE else stance


def likeliest_stance(
    analysis: Analysis, odds: Mapping[str, float], kind: Kind, by_rule: bool
) -> tuple[Stance | None, float]:
    """The likeliest stance that the kind and the conversation allow, and its odds."""
    halts = analysis.halts
    if analysis.offer and analysis.offer.under_way:
        # To refuse or put off work that is under way is to stop it.
        odds = {**odds, Stance.STOP: sum(map(odds.__getitem__, HOLDS_BACK))}
        halts = halts or bool(INTERRUPTING.match(analysis.whole.text))
    if halts and Stance.STOP in STANCES[kind]:
        return Stance.STOP, odds[Stance.STOP]
    # A false stop cancels someone's work, so it takes better than even odds and no rule for another reading.
    stops = odds[Stance.STOP] > 0.5 and (kind is Kind.ACTION or (kind is Kind.GREETING and not by_rule))
    if not (stops or analysis.consent):
        return None, odds["none"]
    allowed = [stance for stance in STANCES[kind] if stops or stance is not Stance.STOP]
    best = max(allowed, key=lambda stance: odds[stance or "none"])
    return best, odds[best or "none"]


def withholds_consent(
    analysis: Analysis, odds: Mapping[str, float], stance: Stance | None, rule: Hit | None, known: Container[str]
) -> bool:
    """The rules find no consent, or the classifier sees a real chance of a refusal that they do not.

    `rule` is the conclusive hit, if one settled the kind, and `known` holds the words that the weights know.
    """
    offer, consent, words = analysis.offer, analysis.consent, analysis.whole.words
    if consent is None:
        return stance is Stance.STOP
    if consent.withheld or (rule and "stance" in rule.cue.labels):
        return consent.withheld
    # Breaking in on running work to name a fault or to forbid something is more often a stop than an order.
    if offer and offer.under_way and len(words) <= SHORT and not (consent.assents or consent.commands):
        return True
    if consent.redirects and not consent.assents:
        return odds[Stance.DEFER] >= _MAY_HOLD_BACK
    if stance in HOLDS_BACK:
        return True
    if offer is None:
        return len(words) <= SHORT and odds[Stance.STOP] >= _MAY_HOLD_BACK
    # Many a short refusal or delay has the form of an order: "put it on the list".
    plain = len(words) > SHORT or (rule is not None and offer.under_way and POINTERS.isdisjoint(words))
    if consent.commands and plain and not (consent.assents or consent.reservations):
        return False
    # Beside a yes, an unknown word may be a "not" or a "later" in another language.
    unknown = len(words) <= _FEW_WORDS and any(w.isalpha() and not w.isupper() and w not in known for w in words)
    if not (consent.assents or consent.orders or "choice" in offer.forces):
        # No rule knows every way to say yes, but praise and thanks are none of them.
        return unknown or odds[Stance.ACCEPT] < _SURELY_ACCEPTS or not COURTESIES.isdisjoint(words)
    return (consent.assents and unknown) or sum(map(odds.__getitem__, HOLDS_BACK)) >= _MAY_HOLD_BACK


def may_be_a_reply(message: Message, exchange: Exchange, odds: Mapping[str, float]) -> bool:
    """For a language that no rule reads. The encoder alone takes some refusals for assents or orders."""
    return odds["none"] < _SURELY_NO_STANCE or bool(exchange.assistant and len(message.request.encode()) <= _FEW_BYTES)
