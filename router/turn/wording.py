"""How each reading of a turn is put to the person."""

from typing import NamedTuple

from router.turn.labels import ActionType, Kind, Stance


class Wording(NamedTuple):
    label: str
    description: str


READS_AS: dict[Kind | Stance, str] = {
    Kind.GREETING: "a greeting or acknowledgement",
    Kind.STATUS: "a check that the assistant is up",
    Kind.QUESTION: "a question to answer in words",
    Kind.ACTION: "a request for work",
    Stance.DECLINE: "a refusal",
    Stance.DEFER: "putting the work off",
    Stance.STOP: "a call to stop",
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


_STANCES = {
    Stance.DECLINE: Wording("No, don't do it", "The offer is turned down. Nothing is changed or run."),
    Stance.DEFER: Wording("Not yet", "The work is put off. Nothing is changed or run for now."),
    Stance.STOP: Wording("Stop", "Halt the work that is under way, and start nothing."),
}


def wording(kind: Kind, action_type: ActionType | None, stance: Stance | None) -> Wording:
    if kind is Kind.GREETING and stance:
        return _STANCES[stance]
    return _WORK[action_type or ActionType.GENERAL] if kind is Kind.ACTION else _KINDS[kind]
