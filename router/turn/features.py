"""Run the rules over a turn, and name the features that the classifier weighs."""

from dataclasses import dataclass
from itertools import pairwise

from router.cascade.rules import Hit
from router.classifier.model import Features
from router.text.clauses import Clause
from router.text.message import Message, clean
from router.turn.rules.conversation import OFFERS, REPOSTS
from router.turn.rules.moods import MOODS
from router.turn.rules.social import WHOLE_MESSAGE
from router.turn.rules.work import WORK_TYPES

_MAX_CLAUSES = 24


@dataclass(slots=True)
class Analysis:
    hits: list[Hit]
    conclusive: list[Hit]
    """The hits that speak for the whole message, and so may settle it."""
    features: Features


@dataclass(slots=True)
class Offer:
    """What the assistant's last message put forward: the kind of turn that accepts it, and its words."""

    kind: str
    work: Message


def find_offer(assistant: str) -> Offer | None:
    if not assistant:
        return None
    message = clean(assistant)
    hits = [hit for clause in message.clauses[-6:] for hit in OFFERS.scan(clause, first=True)]
    for hit in reversed(hits):
        offered = hit.clause.text[hit.match.end() :].removesuffix(" ?")
        # "Shall I go on?" and "Should I do that?" name no work; the rest of the message does.
        if hit.cue.name != "left-unfinished" and WORK_TYPES.scan(work := clean(offered).whole, first=True):
            vague = OFFERS.scan(work) or (work.words[0] in ("apply", "make", "go") and len(work.words) < 4)
            if not vague:
                return Offer(hit.cue.labels["kind"], clean(offered))
    return Offer(hits[-1].cue.labels["kind"], message) if hits else None


def analyse(message: Message, offer: Offer | None = None) -> Analysis:
    whole, clauses = message.whole, message.clauses
    if len(clauses) > _MAX_CLAUSES:
        clauses = clauses[: _MAX_CLAUSES // 2] + clauses[-_MAX_CLAUSES // 2 :]
    overall = WHOLE_MESSAGE.scan(whole, first=True) if len(whole.words) < 16 else []
    hits = overall + REPOSTS.scan(whole)
    structure = {f"rule {hit.cue.name}" for hit in hits}
    conclusive = overall if not message.material else []

    moods, kinds, types = [], set(), []
    for position, clause in enumerate(clauses):
        mood = MOODS.scan(clause, first=True)
        work = WORK_TYPES.scan(clause, first=True)
        name = mood[0].cue.name if mood else "plain"
        moods.append(name)
        structure.update(_clause_features(clause, name, position == len(clauses) - 1))
        if mood:
            kinds.add(mood[0].cue.labels.get("kind", "none"))
        if work:
            verb = work[0].match[0].rpartition(" ")[2]
            types.append(work[0].cue.name)
            structure.update((f"verb {verb}", f"{name} {types[-1]}"))
        if len(clauses) == 1 and not hits and not message.material:
            conclusive = mood
        hits += mood + work

    pasted = "+".join(sorted({block.kind for block in message.material}))
    summary = "+".join(sorted(kinds - {"none"}))
    structure.update(
        (
            f"kinds {summary}",
            f"kinds {summary} ends {moods[-1:]}",
            f"first {moods[:1]}",
            f"first type {types[:1]}",
            f"types {sorted(set(types))}",
            f"length {len(whole.words).bit_length()}",
            f"pasted {pasted} {summary if whole.words else 'alone'}",
            f"opens {whole.words[:1]} offered {offer is not None}",
        )
    )
    if offer:
        structure.update((f"offered {offer.kind}", f"offered {moods[-1:]}"))
    words = {*whole.words, *map(" ".join, pairwise(whole.words))}
    return Analysis(hits, conclusive, {"structure": structure, "words": words})


def _clause_features(clause: Clause, mood: str, last: bool) -> list[str]:
    words, mark = clause.words, "?" * clause.asks
    features = [f"{mood}{mark}", f"^{words[0]}{mark}", "^" + " ".join(words[:2]), "^" + " ".join(words[:3])]
    features += [f"lead {word}" for word in clause.lead]
    if last:
        features += (f"last {mood}{mark}", f"last ^{words[0]}", f"${words[-1]}{mark}")
    return features
