"""Run the rules over a turn, and name the features that the classifier weighs."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations, pairwise

from router.cascade.rules import Hit
from router.classifier.model import Features
from router.text.clauses import LEAD_INS, Clause
from router.text.clean import Message
from router.text.word_lists import Words
from router.turn.offer import Offer
from router.turn.rules.conversation import REPOSTS
from router.turn.rules.languages import OTHER_LANGUAGES
from router.turn.rules.moods import MOODS
from router.turn.rules.social import REPLIES, WHOLE_MESSAGE
from router.turn.rules.vocabulary import AUXILIARY, PRONOUN, STUDY_VERB, TELL_VERB, WH_WORD, WORK_VERB
from router.turn.rules.work import WORK_TYPES

# A rule speaks for a whole message only up to this many words.
_SHORT = 16
# Work wins over a question, and a question over a greeting.
_PRECEDENCE = ("order", "tell", "suggest", "polite", "ask", "curious", "bid", "hint", "study", "mark", "wish", "fault")
# Signs that one clause holds two moods or an either-or, which the classifier should weigh.
_SECOND_THOUGHT = re.compile(
    r" (?:and (?:explain|tell|fix|add|make|update|remove|then)|(?:do|are) you|right$|or (?:in|is|not|should)"
    r"|in (?:a|the) (?:comment|readme|docs|help))\b"
)


ASKS_FOR_WORK = frozenset(("order", "suggest", "polite", "bid"))

_MAX_CLAUSES = 16
# A mention, a number or an adverb may stand before the word that opens a clause.
_PRELUDE = Words(
    LEAD_INS,
    "NAME, CODE, QUOTE, URL, NUM, first, next, second, like, honestly, always, only, simply, quickly, carefully, again",
)
# These open with a lead-in, and what follows it would read as a clause of its own: "thanks for the fix".
_COMPLIMENT = Words("thanks for, thanks a, thanks again, great work, great job, awesome work, awesome job, well done")
_ASKING = Words(WH_WORD, AUXILIARY)
_OPENER = Words(WORK_VERB, STUDY_VERB, WH_WORD, "let's, i, we, give", frozenset(verb.split()[0] for verb in TELL_VERB))


@dataclass(slots=True)
class Moods:
    """What the clauses of a message say."""

    hits: list[Hit]
    forces: list[str]
    """Each clause's force, in order."""
    form: list[str]
    """Features: how the clauses open, and their moods."""
    work: list[str]
    """Features: the work that the clauses name."""
    asked_for: list[str]
    """The work rules that hit in clauses that ask for work."""


def read_moods(clauses: list[Clause]) -> Moods:
    if len(clauses) > _MAX_CLAUSES:
        clauses = clauses[: _MAX_CLAUSES // 2] + clauses[-_MAX_CLAUSES // 2 :]
    moods = Moods([], [], [], [], [])
    words: list[str] = []
    for clause in clauses:
        if clause.lead and f"{clause.lead[-1]} {clause.words[0]}" in _COMPLIMENT:
            moods.forces.append("social")
            moods.form.append("compliment")
            continue
        part = _from_opener(clause) if clause.words[0] in _PRELUDE else clause
        if part.words[0] in _ASKING and _in_compound(part):
            part = part.part(1)
        words, mark = part.words, "?" * part.asks
        mood = force = "plain"
        for hit in MOODS.scan(part, first=True):
            mood, force = hit.cue.name, hit.cue.force
            moods.hits.append(hit)
        moods.forces.append(force)
        for word in clause.lead:
            moods.form.append(f"lead {word} {force}")
        moods.form += (mood + mark, f"^{words[0]}{mark}", "^" + " ".join(words[:2]), "^" + " ".join(words[:3]))
        for hit in WORK_TYPES.scan(part, first=True):
            name = hit.cue.name
            moods.hits.append(hit)
            moods.work += (name, f"{force} {name}", "verb " + hit.match[0].rpartition(" ")[2])
            if force in ASKS_FOR_WORK:
                moods.asked_for.append(name)
    if words:
        moods.form += (f"last {mood}{mark}", f"last ^{words[0]}", f"${words[-1]}{mark}")
    first, last = (moods.asked_for[0], moods.asked_for[-1]) if moods.asked_for else ("", "")
    moods.work += (f"first asked {first} {'fault' in moods.forces}", f"last asked {last}")
    return moods


def _in_compound(clause: Clause) -> bool:
    """The first word is hyphenated to the next, so it asks nothing: "how-to page needs a title"."""
    first = clause.tokens[0]
    return len(clause.words) > 1 and first.string[first.end() : clause.tokens[1].start()] == "-"


def _from_opener(clause: Clause) -> Clause:
    """The clause from the word that opens it: "@notes.md update the list" is an order."""
    words, first = clause.words, 0
    while first < len(words) - 1 and words[first] in _PRELUDE:
        first += 1
    inverted = words[first] in AUXILIARY and first + 1 < len(words) and words[first + 1] in PRONOUN
    return clause.part(first) if inverted or words[first] in _OPENER else clause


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
    moods = read_moods(message.clauses)

    forces = moods.forces or ["none"]
    verdict, mix = _weighed_together(frozenset(forces), forces[0], forces[-1])
    pasted = "+".join(sorted({block.kind for block in message.material})) if message.material else ""
    structure = {*mix, *moods.form, f"pasted {pasted} {verdict if words else 'alone'}"}
    structure.add(f"length {len(words).bit_length()}")
    if hits:
        names = [hit.cue.name for hit in hits]
        structure.update(names, [f"{name} {verdict}" for name in names], ["+".join(names)])
    work = moods.work
    if offer:
        answer = reply[0].cue.name if reply else "other"
        structure.add(f"offered {offer.kind} {answer}")
        if answer == "accepts-offer" or (answer == "opens-with-assent" and verdict == "none"):
            # An assent names no work of its own, so the offer's words stand in for it.
            work, words = read_moods(offer.work.clauses).work, offer.work.whole.words
    structure.update(work)

    features = {"structure": structure, "words": {*words, *map(" ".join, pairwise(words))}, "meaning": set(words)}
    conclusive = None if message.material else _conclusive(hits, moods, len(whole.words) < _SHORT)
    return Analysis(hits + moods.hits, conclusive, features, bool(foreign))


@lru_cache(maxsize=1024)
def _weighed_together(forces: frozenset[str], first: str, last: str) -> tuple[str, tuple[str, ...]]:
    """The strongest force among the clauses, and features for their mix, which a linear model cannot see."""
    verdict = next((force for force in _PRECEDENCE if force in forces), "none")
    pairs = (f"{one}+{other}" for one, other in combinations(sorted(forces), 2))
    return verdict, (f"verdict {verdict}", f"verdict {verdict} opens {first}", f"verdict {verdict} ends {last}", *pairs)


def _conclusive(overall: list[Hit], moods: Moods, short: bool) -> Hit | None:
    for hit in overall:
        if hit.cue.decisive:
            plain_repost = short and ASKS_FOR_WORK.isdisjoint(moods.forces)
            return hit if plain_repost or "reposted" not in hit.cue.labels else None
    if overall or len(moods.forces) != 1 or not moods.hits:
        return None
    mood = moods.hits[0]
    return mood if mood.cue.decisive and not _SECOND_THOUGHT.search(mood.clause.text) else None
