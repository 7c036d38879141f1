"""Read a conversation for an output: its topic, the last reply's layout, and what follows a remark on it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from router.output.features import FUNCTION_WORDS
from router.output.labels import Shape
from router.output.word_lists import HANDING_OVER, MAKING
from router.text.clean import Message, clean
from router.text.history import Exchange
from router.text.word_lists import Words
from router.turn.moods import read_moods

# No more is read of each text, which bounds what a long history costs.
_SAID_CHARACTERS, _REPLY_CHARACTERS = 400, 1000
# A reply of fewer words only acknowledges or asks.
_FULL_REPLY = 12
_NO_TOPIC = Words(FUNCTION_WORDS, HANDING_OVER, MAKING, "please, want, need, like, help, would, could, should, have")
_DAYS = r"(?:(?:day|week) \d+|(?:mon|tues|wednes|thurs|fri|satur|sun)day)\b"
# The first that is found. Steps, options and amounts all come as lists, so a list only tells against a single text.
_LAYOUTS = {
    r"^\W*(?:dear \w|subject:)": (Shape.DOCUMENT,),
    rf"^\W*{_DAYS}": (Shape.ITINERARY, Shape.ROUTINE, Shape.CURRICULUM, Shape.CALENDAR),
    r"^\|.*\|": (Shape.COMPARISON, Shape.BUDGET, Shape.TRACKER, Shape.SCHEDULE),
    r"^ *(?:\d+[.)]|[-*•]) ": (Shape.CHECKLIST, Shape.PROJECT),
}
_LONGEST_REMARK, _SHORTEST_REQUEST = 14, 4


class Conversation(NamedTuple):
    said: frozenset[str]
    """The words of the person's earlier messages."""
    reply: frozenset[str]
    """Those of the assistant's last reply, if it is a full one."""
    layout: tuple[Shape, ...]
    """The shapes that the reply looks like."""

    def shares_a_topic(self, words: Sequence[str]) -> bool:
        return any(len(word) > 3 and word not in _NO_TOPIC for word in (self.said | self.reply).intersection(words))


def read_conversation(said: Sequence[str], exchange: Exchange) -> Conversation:
    reply = exchange.assistant[:_REPLY_CHARACTERS]
    earlier = frozenset(word for text in said for word in exchange.read(clean, text[:_SAID_CHARACTERS]).whole.words)
    if len(reply.split()) < _FULL_REPLY:
        return Conversation(earlier, frozenset(), ())
    layouts = (shapes for pattern, shapes in _LAYOUTS.items() if re.search(pattern, reply, re.I | re.M))
    layout = next(layouts, ())
    return Conversation(earlier, frozenset(exchange.read(clean, reply).whole.words), layout)


def past_a_remark(message: Message) -> Message | None:
    """What follows a short first sentence that orders nothing, at the same offsets: "Nice list. Now write a poem"."""
    remark = [clause for clause in message.clauses if clause.sentence == message.clauses[0].sentence]
    rest = message.clauses[len(remark) :]
    before, after = (sum(len(clause.words) for clause in part) for part in (remark, rest))
    if message.material or before > _LONGEST_REMARK or after < _SHORTEST_REQUEST:
        return None
    if any(mood.force == "order" or mood.clause.asks for mood in read_moods(remark)):
        return None
    start = message.locate(*rest[0].span(0, len(rest[0].text)))[0]
    return clean(" " * start + message.original[start:])
