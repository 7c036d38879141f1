"""The type of work that a clause names. The first rule that matches names it."""

from router.cascade.rules import Cue, CueTable
from router.text.words import Words
from router.turn.rules.moods import FAULT
from router.turn.rules.vocabulary import CHANGE_VERB, FIND_VERB, FIX_VERB, OTHER_VERB

LOOK = Words("inspect, check, look at, read, examine, view, see, get, grab, report, capture")
THE_PAGE = r"(?:(?:this|current|open|active) (?:page|tab|screen)|page i'm on|page(?:'s)? (?:title|url))"
# A verb gives the type where it opens the clause or follows the words that introduce a request.
AS_VERB = r"(?:^|\b(?:you|we|to|let's|and|please|should|just|also) )"

WORK_TYPES = CueTable(
    Cue(
        "inspects-page",
        rf"\b{LOOK}\b.{{0,20}} {THE_PAGE}",
        action_type="inspect_page",
        hits=["inspect the current page"],
        misses=["check the login page tests"],
    ),
    Cue(
        "fix-verb",
        rf"{AS_VERB}{FIX_VERB}\b",
        needs=FIX_VERB,
        action_type="fix_bug",
        hits=["fix it"],
        misses=["prefix it"],
    ),
    Cue(
        "find-verb",
        rf"{AS_VERB}{FIND_VERB}\b(?! out\b)",
        needs=FIND_VERB,
        action_type="identify_elements",
        hits=["locate the submit button"],
        misses=["add a list"],
    ),
    Cue(
        "change-verb",
        rf"{AS_VERB}{CHANGE_VERB}\b",
        needs=CHANGE_VERB,
        action_type="make_change",
        hits=["can you rename it"],
        misses=["the update is slow"],
    ),
    Cue(
        "task-verb",
        rf"{AS_VERB}{OTHER_VERB}\b",
        needs=OTHER_VERB,
        action_type="general",
        hits=["deploy it"],
        misses=["the last deploy"],
    ),
    Cue("fault-word", rf"\b{FAULT}\b", action_type="fix_bug", hits=["it crashes on save"], misses=["it saves"]),
)
