"""Find the work that the assistant's last message put forward."""

from dataclasses import dataclass

from router.text.clean import Message, clean
from router.turn.rules.conversation import OFFERS
from router.turn.rules.social import REPLIES
from router.turn.rules.work import WORK_TYPES

_LAST_CLAUSES = 8
# "Shall I go on?" and "Should I apply that?" name no work; the rest of the message does.
_POINTS_BACK = frozenset(("it", "that", "this", "them", "those", "these", "going", "ahead", "on", "so", "with"))


@dataclass(slots=True)
class Offer:
    """The kind of turn that accepts an offer, and the words that tell which work it is."""

    kind: str
    work: Message


def accepted_offer(message: Message, assistant: str) -> Message | None:
    """The assistant's words for what it offered to do, if the message accepts that."""
    offer = find_offer(assistant)
    reply = REPLIES.scan(message.whole, first=True) if offer else []
    return offer.work if offer and reply and "refusal" not in reply[0].cue.name else None


def find_offer(assistant: str) -> Offer | None:
    if not assistant:
        return None
    message = clean(assistant)
    found = (hit for clause in message.clauses[-_LAST_CLAUSES:] for hit in OFFERS.scan(clause, first=True))
    hits = [hit for hit in found if "kind" in hit.cue.labels]
    for hit in reversed(hits):
        if hit.cue.name == "left-unfinished":
            continue
        work = clean(hit.clause.text[hit.match.end() :].removesuffix("?"))
        words, named = work.whole.words, WORK_TYPES.scan(work.whole, first=True)
        vague = not named or words[0] in ("continue", "proceed") or not _POINTS_BACK.isdisjoint(words[1:2])
        plain_task = named and named[0].cue.name in ("fix-verb", "task-verb") and not OFFERS.scan(work.whole)
        return Offer(hit.cue.labels["kind"], message if vague and not plain_task else work)
    return Offer("action", message) if hits else None
