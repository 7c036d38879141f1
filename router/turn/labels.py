"""The labels of a turn."""

from enum import StrEnum


class Kind(StrEnum):
    GREETING = "greeting"
    STATUS = "status"
    QUESTION = "question"
    ACTION = "action"


class ActionType(StrEnum):
    FIX_BUG = "fix_bug"
    MAKE_CHANGE = "make_change"
    IDENTIFY_ELEMENTS = "identify_elements"
    INSPECT_PAGE = "inspect_page"
    GENERAL = "general"


class Handling(StrEnum):
    """The advice to the host, cheapest first."""

    REPLY = "reply"
    RECALL = "recall"
    ANSWER = "answer"
    WORK = "work"


def handling_for(kind: Kind, reposted: bool) -> Handling:
    """How to handle a turn that is settled."""
    if kind is Kind.QUESTION:
        return Handling.RECALL if reposted else Handling.ANSWER
    return Handling.WORK if kind is Kind.ACTION else Handling.REPLY
