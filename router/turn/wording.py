"""How each reading of a turn is put to the person."""

from typing import NamedTuple

from router.turn.labels import ActionType, Kind


class Wording(NamedTuple):
    label: str
    description: str


READS_AS = {
    Kind.GREETING: "a greeting or acknowledgement",
    Kind.STATUS: "a check that the assistant is up",
    Kind.QUESTION: "a question to answer in words",
    Kind.ACTION: "a request for work",
}
_KINDS = {
    Kind.QUESTION: Wording("Just answer, change nothing", "A reply in words. Nothing is changed or run."),
    Kind.GREETING: Wording("Nothing to do", "The message needs no answer and no work."),
    Kind.STATUS: Wording("Just say that you're there", "A sign that the assistant is up, and no more."),
}
_WORK = {
    ActionType.FIX_BUG: Wording("Fix the problem", "Find what is wrong, and change it so that it works."),
    ActionType.MAKE_CHANGE: Wording("Make the change", "Edit the code, the settings or the page."),
    ActionType.IDENTIFY_ELEMENTS: Wording("Find it for me", "Search the code or the page, and list what is found."),
    ActionType.INSPECT_PAGE: Wording("Look at the page", "Inspect the current page and report on it."),
    ActionType.GENERAL: Wording("Go ahead and do it", "Carry out the work, with whatever tools it needs."),
}


def wording(kind: Kind, action_type: ActionType | None) -> Wording:
    return _WORK[action_type or ActionType.GENERAL] if kind is Kind.ACTION else _KINDS[kind]
