"""Read a turn clause by clause: the mood of each, and the work that it names."""

from dataclasses import dataclass

from router.cascade.rules import Hit
from router.text.clauses import LEAD_INS, Clause
from router.text.word_lists import Words
from router.turn.rules.moods import MOODS
from router.turn.rules.vocabulary import AUXILIARY, PRONOUN, STUDY_VERB, TELL_VERB, WH_WORD, WORK_VERB
from router.turn.rules.work import WORK_TYPES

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
class Reading:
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


def read(clauses: list[Clause]) -> Reading:
    if len(clauses) > _MAX_CLAUSES:
        clauses = clauses[: _MAX_CLAUSES // 2] + clauses[-_MAX_CLAUSES // 2 :]
    reading = Reading([], [], [], [], [])
    words: list[str] = []
    for clause in clauses:
        if clause.lead and f"{clause.lead[-1]} {clause.words[0]}" in _COMPLIMENT:
            reading.forces.append("social")
            reading.form.append("compliment")
            continue
        part = _from_opener(clause) if clause.words[0] in _PRELUDE else clause
        if part.words[0] in _ASKING and _in_compound(part):
            part = part.part(1)
        words, mark = part.words, "?" * part.asks
        mood = force = "plain"
        for hit in MOODS.scan(part, first=True):
            mood, force = hit.cue.name, hit.cue.force
            reading.hits.append(hit)
        reading.forces.append(force)
        for word in clause.lead:
            reading.form.append(f"lead {word} {force}")
        reading.form += (mood + mark, f"^{words[0]}{mark}", "^" + " ".join(words[:2]), "^" + " ".join(words[:3]))
        for hit in WORK_TYPES.scan(part, first=True):
            name = hit.cue.name
            reading.hits.append(hit)
            reading.work += (name, f"{force} {name}", "verb " + hit.match[0].rpartition(" ")[2])
            if force in ASKS_FOR_WORK:
                reading.asked_for.append(name)
    if words:
        reading.form += (f"last {mood}{mark}", f"last ^{words[0]}", f"${words[-1]}{mark}")
    first, last = (reading.asked_for[0], reading.asked_for[-1]) if reading.asked_for else ("", "")
    reading.work += (f"first asked {first} {'fault' in reading.forces}", f"last asked {last}")
    return reading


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
