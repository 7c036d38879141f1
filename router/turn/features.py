"""Run the rules over a turn, and name the features that the classifier weighs."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations, pairwise

from router.cascade.rules import Hit
from router.text.clauses import Clause
from router.text.clean import Message
from router.text.history import Exchange
from router.turn.consent import Consent, read_consent
from router.turn.moods import ASKS_FOR_WORK, WANTS_WORDS, Mood, read_moods
from router.turn.offer import Offer, find_offer
from router.turn.rules.conversation import REPOSTS, RETRACTIONS
from router.turn.rules.languages import OTHER_LANGUAGES
from router.turn.rules.replies import CLAUSE_REPLIES, REPLIES, STOPS
from router.turn.rules.social import WHOLE_MESSAGE

# A rule speaks for a whole message only up to this many words.
_SHORT = 16
# A longer message has business of its own, whatever was offered.
_LONGEST_REPLY = 30
# Work wins over a question, and a question over a greeting.
_PRECEDENCE = ("order", "tell", "suggest", "polite", "ask", "curious", "bid", "hint", "study", "mark", "wish", "fault")
_HALTS = next(cue.needs for cue in CLAUSE_REPLIES.cues if cue.name == "stop-clause")
# Signs that one clause holds two moods or an either-or, which the classifier should weigh.
_SECOND_THOUGHT = re.compile(
    r" (?:and (?:explain|tell|fix|add|make|update|remove|then)|(?:do|are) you|right$|or (?:in|is|not|should)"
    r"|in (?:a|the) (?:comment|readme|docs|help))\b"
)


@dataclass(slots=True)
class Analysis:
    """What the rules found in one turn."""

    whole: Clause
    """The words that stand, so none that the message took back."""
    offer: Offer | None
    consent: Consent | None
    """None unless the assistant has just spoken."""
    hits: list[Hit]
    conclusive: Hit | None
    """The decisive hit that speaks for the whole message, and so may settle it."""
    features: dict[str, Iterable[str]]
    foreign: bool
    """A rule for another language hit."""
    halts: bool
    """One of its clauses is a stop."""
    forbids: bool
    """One of its clauses forbids changes."""


def analyse(message: Message, exchange: Exchange | None = None) -> Analysis:
    """Read a message, as a reply to the assistant's last turn if there is one."""
    whole, clauses, retraction = _after_retraction(message)
    words, moods, offer, consent = whole.words, read_moods(clauses), None, None
    if exchange and exchange.assistant:
        offer = exchange.read(find_offer, exchange.assistant)
        consent = read_consent(whole, moods, offer, bool(message.material))

    overall = []
    if len(words) < _SHORT:
        overall = STOPS.scan(whole, first=True) or (REPLIES.scan(whole, first=True) if offer else [])
        overall = overall or WHOLE_MESSAGE.scan(whole, first=True)
    foreign = OTHER_LANGUAGES.scan(whole)
    halts = [] if overall or _HALTS.isdisjoint(words) else _stop_clauses(moods)
    hits = overall + REPOSTS.scan(whole) + foreign + halts + retraction

    forces = [mood.force for mood in moods] or ["none"]
    verdict, mix = _weighed_together(frozenset(forces), forces[0], forces[-1])
    pasted = "+".join(sorted({block.kind for block in message.material})) if message.material else ""
    structure = {*mix, *_form(moods), *_work(moods), *_course(moods), f"length {len(words).bit_length()}"}
    structure.add(f"pasted {pasted} {verdict if words else 'alone'}")
    if hits:
        names = [hit.cue.name for hit in hits]
        structure.update(names, [f"{name} {verdict}" for name in names], ["+".join(names)])
    grams = {*words, *map(" ".join, pairwise(words))}
    features: dict[str, Iterable[str]] = {"structure": structure, "words": grams, "meaning": set(words)}
    if consent and len(words) <= _LONGEST_REPLY:
        features |= _reply_features(grams, verdict, consent, offer)

    conclusive = None if message.material or retraction else _conclusive(hits, moods, len(words) < _SHORT)
    hits += [hit for mood in moods for hit in (mood.hit, mood.work) if hit]
    return Analysis(whole, offer, consent, hits, conclusive, features, bool(foreign), bool(halts), "forbid" in forces)


def _after_retraction(message: Message) -> tuple[Clause, list[Clause], list[Hit]]:
    """What follows the point where the person takes their request back; if nothing does, the retraction itself."""
    whole = message.whole
    if not (hits := RETRACTIONS.scan(whole)):
        return whole, message.clauses, []
    start, end = map(whole.word_at, hits[0].match.span("retraction"))
    rest = whole.part(end + 1 if end + 1 < len(whole.words) else start)
    offset, clauses = rest.tokens[0].start(), []
    for clause in message.clauses:
        if (gone := sum(token.start() < offset for token in clause.tokens)) < len(clause.words):
            clauses.append(clause.part(gone) if gone else clause)
    return rest, clauses, hits


def _stop_clauses(moods: Sequence[Mood]) -> list[Hit]:
    return [hit for mood in moods for hit in CLAUSE_REPLIES.scan(mood.clause) if hit.cue.name == "stop-clause"][:1]


def _form(moods: Sequence[Mood]) -> list[str]:
    """How the clauses open, and their moods."""
    form: list[str] = []
    for clause, lead, name, force, _, work in moods:
        words, mark = clause.words, "?" * clause.asks
        for word in lead:
            form.append(f"lead {word} {force}")
        form += (name + mark, f"^{words[0]}{mark}", "^" + " ".join(words[:2]), "^" + " ".join(words[:3]))
        # "Can we rename it?" names work, and "can we tell them apart?" does not.
        form.append(f"{name} with {work and work.cue.name}")
    if moods:
        form += (f"last {name}{mark}", f"last ^{words[0]}", f"${words[-1]}{mark}")
    return form


def _course(moods: Sequence[Mood]) -> list[str]:
    """How the moods follow one another and which prevail: one question among many orders, or the reverse."""
    course = [f"{a.force}>{b.force} {a.clause.sentence == b.clause.sentence}" for a, b in pairwise(moods)]
    forces = [mood.force for mood in moods if mood.force in _PRECEDENCE]
    asking, faults = sum(map(WANTS_WORDS.__contains__, forces)), forces.count("fault")
    course.append(f"counts {min(len(forces) - asking - faults, 3)} {min(asking, 3)} {min(faults, 2)}")
    if forces:
        course += (f"from {forces[0]} to {forces[-1]}", f"to {forces[-1]}")
    return course


def _work(moods: Sequence[Mood]) -> list[str]:
    """The work that the clauses name, and which of it they ask for."""
    work: list[str] = []
    asked_for, fault = [], False
    for _, _, _, force, _, hit in moods:
        fault |= force == "fault"
        if hit:
            work += (hit.cue.name, f"{force} {hit.cue.name}", "verb " + hit.match[0].rpartition(" ")[2])
            if force in ASKS_FOR_WORK:
                asked_for.append(hit.cue.name)
    first, last = (asked_for[0], asked_for[-1]) if asked_for else ("", "")
    return [*work, f"first asked {first} {fault}", f"last asked {last}"]


def _reply_features(grams: set[str], verdict: str, consent: Consent, offer: Offer | None) -> dict[str, Iterable[str]]:
    """The same words mean something else after an offer, so they get weights of their own."""
    reserved = sorted({hit.cue.name for hit in consent.reservations})
    evidence = f"assents {consent.assents} orders {consent.orders}"
    context = [f"offer {bool(offer)} {each}" for each in (evidence, f"{evidence} {reserved}", verdict, *reserved)]
    if offer is None:
        return {"context": context}
    context += [f"{force} {each}" for force in offer.forces for each in ("", evidence, verdict, bool(reserved))]
    context += (f"offers {offer.kind} {evidence}", f"withheld {consent.withheld}")
    features: dict[str, Iterable[str]] = {"context": context, "reply": grams}
    if not consent.orders and not consent.withheld:
        # An assent names no work of its own, so the offer's words stand in for it.
        work = offer.work
        features["offered"] = {
            *work.whole.words[-_LONGEST_REPLY:],
            *_work(read_moods(work.clauses)),
            *[f"@{word}" for word in offer.hit.clause.words],
        }
    return features


@lru_cache(maxsize=1024)
def _weighed_together(forces: frozenset[str], first: str, last: str) -> tuple[str, tuple[str, ...]]:
    """The strongest force among the clauses, and features for their mix, which a linear model cannot see."""
    verdict = next((force for force in _PRECEDENCE if force in forces), "none")
    pairs = (f"{one}+{other}" for one, other in combinations(sorted(forces), 2))
    return verdict, (f"verdict {verdict}", f"verdict {verdict} opens {first}", f"verdict {verdict} ends {last}", *pairs)


def _conclusive(overall: list[Hit], moods: Sequence[Mood], short: bool) -> Hit | None:
    for hit in overall:
        if hit.cue.decisive:
            plain_repost = short and not any(mood.force in ASKS_FOR_WORK for mood in moods)
            return hit if plain_repost or "reposted" not in hit.cue.labels else None
    if len(moods) > 1:
        forces = {mood.force for mood in moods}
        # A ban on changes outranks a fault that is described beside it, but not another order.
        if "forbid" in forces and not WANTS_WORDS.isdisjoint(forces) and ASKS_FOR_WORK.isdisjoint(forces):
            return next(mood.hit for mood in moods if mood.force == "forbid")
    if overall or len(moods) != 1 or not (only := moods[0].hit) or only.cue.force == "forbid":
        return None
    return only if only.cue.decisive and not _SECOND_THOUGHT.search(only.clause.text) else None
