"""Read a turn clause by clause: the mood of each, and the work that it names."""

from collections.abc import Sequence
from typing import NamedTuple

from router.cascade.rules import Hit
from router.text.clauses import LEAD_INS, Clause
from router.text.word_lists import Words
from router.turn.rules.moods import MOODS
from router.turn.rules.vocabulary import AUXILIARY, PRONOUN, STUDY_VERB, TELL_VERB, WH_WORD, WORK_VERB
from router.turn.rules.work import WORK_TYPES

ASKS_FOR_WORK = frozenset(("order", "suggest", "polite", "bid"))
WANTS_WORDS = frozenset(("tell", "ask", "curious", "hint", "mark"))

_MAX_CLAUSES = 16
# A mention, a number or an adverb may stand before the word that opens a clause.
_PRELUDE = Words(
    LEAD_INS,
    "NAME, CODE, QUOTE, URL, NUM, first, next, second, like, honestly, always, only, simply, quickly, carefully, again",
    "basically",
)
# These open with a lead-in, and what follows it would read as a clause of its own: "thanks for the fix".
_COMPLIMENT = Words("thanks for, thanks a, thanks again, great work, great job, awesome work, awesome job, well done")
_ASKING = Words(WH_WORD, AUXILIARY)
_OPENER = Words(WORK_VERB, STUDY_VERB, WH_WORD, "let's, i, we, give", frozenset(verb.split()[0] for verb in TELL_VERB))


class Mood(NamedTuple):
    """What one clause does."""

    clause: Clause
    """From the word that opens it."""
    lead: list[str]
    name: str
    force: str
    hit: Hit | None = None
    work: Hit | None = None


def read_moods(clauses: Sequence[Clause]) -> list[Mood]:
    """The mood of each clause; of a long message, of the first and the last few."""
    if len(clauses) > _MAX_CLAUSES:
        clauses = [*clauses[: _MAX_CLAUSES // 2], *clauses[-_MAX_CLAUSES // 2 :]]
    moods = []
    for clause in clauses:
        if clause.lead and f"{clause.lead[-1]} {clause.words[0]}" in _COMPLIMENT:
            moods.append(Mood(clause, clause.lead, "compliment", "social"))
            continue
        part = _from_opener(clause) if clause.words[0] in _PRELUDE else clause
        if part.words[0] in _ASKING and _in_compound(part):
            part = part.part(1)
        hits, work = MOODS.scan(part, first=True), WORK_TYPES.scan(part, first=True)
        name, force = (hits[0].cue.name, hits[0].cue.force) if hits else ("plain", "plain")
        moods.append(Mood(part, clause.lead, name, force, hits[0] if hits else None, work[0] if work else None))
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
