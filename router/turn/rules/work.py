"""The type of work that a clause names. The first rule that matches names it."""

from router.cascade.rules import Cue, CueTable
from router.text.word_lists import Words
from router.turn.rules.vocabulary import (
    CHANGE_VERB,
    FAULT,
    FIND_VERB,
    FIX_VERB,
    OTHER_VERB,
    PREDICATE,
    STUDY_VERB,
)

LOOK = Words("inspect, check, look, read, examine, view, see, get, grab, report, capture, screenshot, snapshot, scan")
THE_PAGE = (
    r"(?:(?:this|current|open|active) (?:page|tab|screen|url)|(?:page|tab|screen) (?:i'm|i am|we're|that's|i have)"
    r"|page(?:'s)? (?:title|url|state)|the (?:page|screen)(?: \?)?$)"
)
MAKE = Words("make, create, write, draft, generate, prepare, give, do, put together, come up with, cut, open")
# What is made outside the product: records of work, and prose.
PAPERWORK = Words("""
    plan, branch, pr, pull request, commit, release, tag, issue, ticket, summary, report, review, audit, analysis,
    proposal, outline, diagram, email, post, article, backup, spec, checklist, roadmap, overview, write up, essay,
    letter, story, blog, blogs, announcement, comparison, estimate, ideas, prd
""")
PROGRAM_PART = Words("""
    test, tests, function, script, class, method, component, query, migration, module, endpoint, hook, helper,
    code, wrapper, parser, program, app, regex, formula, macro, dockerfile, handler
""")
SHELL = Words("""
    git, npm, npx, pnpm, yarn, pip, uv, cargo, docker, kubectl, pytest, python, node, bun, gh, terraform, curl, ls,
    cd, bundle, mvn, gradle, sudo, systemctl
""")
# A verb gives the type where it opens the clause or follows the words that introduce a request.
AS_VERB = r"(?:^|\b(?:you|we|to|let's|and|please|just|also|then|me|could|now|first) )"
_NO_NOUN = rf"\b(?!'| {PREDICATE}\b| \w+ (?:is|isn't|doesn't|won't|fails|returns)\b)"

_CHANGING = Words(frozenset(verb.removesuffix("e") + "ing" for verb in CHANGE_VERB if " " not in verb))

WORK_TYPES = CueTable(
    Cue(
        "inspects-page",
        rf"\b{LOOK}\b.{{0,20}} {THE_PAGE}",
        needs=Words("page, page's, tab, screen, url"),
        action_type="inspect_page",
        hits=["inspect the current page"],
        misses=["check the login page tests"],
    ),
    Cue(
        "paperwork",
        rf"{AS_VERB}{MAKE} (?:me |us )?(?:(?:an?|the|NUM|some) (?:\w+ ){{0,2}})?{PAPERWORK}\b"
        r"(?! (?:page|button|form|field|component|list|table|view|screen)\b)",
        needs=PAPERWORK,
        action_type="general",
        hits=["create a new branch", "write a rollout plan"],
        misses=["create a report page"],
    ),
    Cue(
        "writes-code",
        rf"{AS_VERB}(?:write|generate) (?:\w+ ){{0,3}}{PROGRAM_PART}\b",
        needs=Words("write, generate"),
        action_type="make_change",
        hits=["write a few unit tests"],
        misses=["write a poem"],
    ),
    Cue(
        "fix-verb",
        rf"{AS_VERB}(?:{FIX_VERB}{_NO_NOUN}|(?:figure|find|work) out (?:why|what's wrong)|(?:get|make) .{{1,40}} "
        r"(?:working|work again|passing|pass|compiling)\b"
        r"|(?:apply|do|make|implement|try) (?:the|that|this|a|your) fix\b)",
        needs=Words(FIX_VERB, "out, working, work, passing, pass, compiling"),
        action_type="fix_bug",
        hits=["fix it", "get the import working"],
        misses=["prefix it"],
    ),
    Cue(
        "find-verb",
        rf"{AS_VERB}{FIND_VERB}{_NO_NOUN}(?! out\b| a way\b)",
        needs=FIND_VERB,
        action_type="identify_elements",
        hits=["locate the submit button"],
        misses=["add a list"],
    ),
    Cue(
        "change-verb",
        rf"{AS_VERB}{CHANGE_VERB}{_NO_NOUN}(?! sure\b| me\b)|\bmind {_CHANGING}\b",
        needs=Words(CHANGE_VERB, "mind"),
        action_type="make_change",
        hits=["can you rename it"],
        misses=["the update is slow"],
    ),
    Cue(
        "task-verb",
        rf"{AS_VERB}{OTHER_VERB}{_NO_NOUN}(?! ahead\b| a look\b)",
        needs=OTHER_VERB,
        action_type="general",
        hits=["deploy it"],
        misses=["the last deploy"],
    ),
    Cue(
        "same-again",
        r"^(?:do )?(?:the )?same (?:\w+ )?(?:on|for|to)\b",
        needs=["same"],
        action_type="make_change",
        hits=["same for the footer"],
        misses=["same error again"],
    ),
    Cue("fault-word", rf"\b{FAULT}\b(?!')", action_type="fix_bug", hits=["it crashes on save"], misses=["it saves"]),
    Cue(
        "study-verb",
        rf"{AS_VERB}{STUDY_VERB}{_NO_NOUN}",
        needs=STUDY_VERB,
        action_type="general",
        hits=["check the logs"],
        misses=["the health check"],
    ),
    Cue(
        "shell-command",
        rf"^{SHELL}{_NO_NOUN}",
        action_type="general",
        hits=["git push"],
        misses=["docker is slow"],
    ),
)
