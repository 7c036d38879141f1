"""The labels of a turn."""

from collections.abc import Mapping
from enum import StrEnum
from typing import Any


class Kind(StrEnum):
    """What the person wants: nothing new, a sign of life, an answer in words, or work."""

    GREETING = "greeting"
    STATUS = "status"
    QUESTION = "question"
    ACTION = "action"


class ActionType(StrEnum):
    """The work that an action asks for."""

    FIX_BUG = "fix_bug"
    MAKE_CHANGE = "make_change"
    IDENTIFY_ELEMENTS = "identify_elements"
    INSPECT_PAGE = "inspect_page"
    GENERAL = "general"


class Stance(StrEnum):
    """How a message stands to what the assistant offered, asked or is doing."""

    ACCEPT = "accept"
    DECLINE = "decline"
    DEFER = "defer"
    STOP = "stop"


class Handling(StrEnum):
    """The advice to the host, cheapest first."""

    REPLY = "reply"
    RECALL = "recall"
    ANSWER = "answer"
    WORK = "work"


DESCRIBES = {"action_type": Kind.ACTION, "reposted": Kind.QUESTION}
"""The kind of turn that each of these labels describes. Any other kind leaves it without a meaning."""


STANCES = {
    Kind.GREETING: (None, Stance.DECLINE, Stance.DEFER, Stance.STOP),
    Kind.STATUS: (None,),
    Kind.QUESTION: (None, *Stance),
    Kind.ACTION: (None, Stance.ACCEPT, Stance.DECLINE, Stance.STOP),
}
"""The stances that each kind can have. An action that declines or stops also gives a new order."""


def implied_kinds(labels: Mapping[str, Any]) -> set[Kind]:
    """The kinds that a rule's labels name or imply. More than one is a contradiction."""
    kinds = {kind for label, kind in DESCRIBES.items() if labels.get(label)}
    return kinds | {labels["kind"]} if "kind" in labels else kinds


def handling_for(kind: Kind, reposted: bool, stance: Stance | None) -> Handling:
    """How to handle a turn that is settled. A stop or a delay needs a reply that fits it, so none that is canned."""
    if kind is Kind.QUESTION:
        return Handling.RECALL if reposted else Handling.ANSWER
    if kind is Kind.ACTION:
        return Handling.WORK
    return Handling.ANSWER if stance in (Stance.STOP, Stance.DEFER) else Handling.REPLY
