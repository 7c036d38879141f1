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


def implied_kinds(labels: Mapping[str, Any]) -> set[Kind]:
    """The kinds that a rule's labels name or imply. More than one is a contradiction."""
    kinds = {kind for label, kind in DESCRIBES.items() if labels.get(label)}
    return kinds | {labels["kind"]} if "kind" in labels else kinds


def handling_for(kind: Kind, reposted: bool) -> Handling:
    """How to handle a turn that is settled."""
    if kind is Kind.QUESTION:
        return Handling.RECALL if reposted else Handling.ANSWER
    return Handling.WORK if kind is Kind.ACTION else Handling.REPLY
