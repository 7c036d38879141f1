"""The mood of one clause. The first rule that matches names it."""

from router.cascade.rules import Cue, CueTable
from router.text.words import Words
from router.turn.rules.social import APPROVAL, HELLO, THANKS
from router.turn.rules.vocabulary import (
    AUXILIARY,
    PREDICATE,
    SOFTENER,
    SUBJECT,
    TELL_VERB,
    WH_WORD,
    WORK_VERB,
)

POLITE_OPENER = Words("""
    can you, could you, would you, will you, can't you, any chance you could, any chance you can, are you able to,
    would you be able to, i need you to, i want you to, i'd like you to, i would like you to,
    i was wondering if you could, why don't you, you should, you need to, you can, you must, you have to
""")
PROPOSAL_OPENER = Words("""
    let's, let us, how about we, how about you, why don't we, we need to, we should, we want to, we must,
    we have to, need to, i need to, i want to, i'd like to, i would like to, i wish to, time to, i think we should,
    i think we need to, go ahead and, make sure, be sure to, don't forget to, remember to
""")
CURIOSITY = Words("""
    i wonder, i'm wondering, i was wondering, wondering, i'm curious, curious, i don't understand, i don't get,
    not sure, i'm not sure, i'm confused, any idea, any ideas, any thoughts, thoughts, any reason, i want to know,
    i only want to know, i just want to know, i want to understand, i'd like to know, i'd like to understand,
    i need to know, i need to understand, i'm trying to understand, question
""")
FAULT = Words("""
    broken, broke, breaks, crash, crashes, crashed, crashing, fails, failed, failing, error, errors, bug, hangs,
    freezes, stuck, wrong, incorrect, missing, blank, throws, regression, not working, stopped, no longer,
    doesn't work, does not work, didn't work, did not work, isn't working, nothing happens
""")
NEGATED = Words("doesn't, does not, won't, isn't, is not, aren't, are not, didn't, did not, can't, never, still")
WISH = Words("""
    should, shouldn't, needs to, need to, must, has to, have to, i want, i'd like, i would like, i need, we need,
    we want, i'd prefer, i prefer, i'd rather, would be nice, be nice, be great if, be better
""")
CHANGING = Words("change, edit, modify, touch, write, rewrite, implement, code, fix, do, make, run, apply")

MOODS = CueTable(
    Cue(
        "asks-to-be-told",
        rf"^(?:{POLITE_OPENER} )?(?:{SOFTENER} |briefly )*{TELL_VERB}\b",
        needs=TELL_VERB,
        kind="question",
        decisive=True,
        hits=["explain the cache", "could you please tell me why"],
        misses=["add a page to explain the cache"],
    ),
    Cue(
        "curious",
        rf"^{CURIOSITY}\b(?! if you(?:'d| could| can))",
        kind="question",
        hits=["i'm curious why it retries"],
        misses=["i was wondering if you could push it"],
    ),
    Cue(
        "polite-request",
        rf"^{POLITE_OPENER} (?:{SOFTENER} )*{WORK_VERB}\b",
        kind="action",
        decisive=True,
        hits=["can you add tests?"],
        misses=["can you explain the tests?"],
    ),
    Cue(
        "polite-opener",
        rf"^{Words(POLITE_OPENER, 'would you mind, do you mind, mind')}\b",
        hits=["would you mind tidying this?"],
        misses=["is it mine?"],
    ),
    Cue(
        "proposal",
        rf"^{PROPOSAL_OPENER}\b",
        kind="action",
        hits=["let's drop the flag", "how about we inline it?"],
        misses=["should we drop the flag?"],
    ),
    Cue(
        "can-we",
        rf"^(?:can we|could we|can't we|is it possible to) (?:{SOFTENER} )*(?:{WORK_VERB}|have|get|do)\b",
        kind="action",
        hits=["can we make it wider?"],
        misses=["can we trust this?"],
    ),
    Cue(
        "forbids-change",
        rf"^(?:don't|do not|without|no need to) {CHANGING}(?:ing)? (?:anything|any \w+|it|yet|code)\b"
        r"|^(?:no )?(?:code|changes|edits)(?: please| yet)?$",
        needs=Words("don't, do, without, no, code, changes, edits"),
        kind="question",
        hits=["don't change anything yet", "no edits please"],
        misses=["don't change the header colour"],
    ),
    Cue(
        "condition",
        rf"^(?:when|whenever|if|once|after|while|where)\b(?! {AUXILIARY}\b| to\b)",
        hits=["when i click save"],
        misses=["when does it save?"],
    ),
    Cue(
        "wh-question",
        rf"^{WH_WORD}\b(?! i (?:want|need|meant?)\b| a\b)",
        kind="question",
        decisive=True,
        hits=["what should i fix?", "how to add a button"],
        misses=["what i want is a button", "whatsapp link is dead"],
    ),
    Cue(
        "yes-no-question",
        rf"^{AUXILIARY} (?<!^do )(?<!^have )(?<!^don't )\w|^(?:do|have|don't) (?:i|you|we|they)\b|^{AUXILIARY} .*\?$",
        kind="question",
        decisive=True,
        hits=["is the cache warm", "do we need it"],
        misses=["do it again", "have the form reset"],
    ),
    Cue(
        "command",
        rf"^{WORK_VERB}\b(?! {PREDICATE}\b| \w+ (?:is|isn't|doesn't|won't|fails|returns)\b)(?!.*\?$)",
        kind="action",
        decisive=True,
        hits=["add a button", "please run the tests"],
        misses=["build is slow", "update or upsert?"],
    ),
    Cue("question-mark", r" \?$", kind="question", hits=["so it runs twice?"], misses=["it runs twice"]),
    Cue(
        "prohibition",
        r"^(?:don't|do not|never|leave)\b",
        hits=["don't log the token"],
        misses=["i don't know"],
    ),
    Cue(
        "fault-report",
        rf"\b{FAULT}\b",
        kind="action",
        hits=["the export is broken"],
        misses=["the debugger is attached"],
    ),
    Cue(
        "wish",
        rf"\b{WISH}\b",
        kind="action",
        hits=["the header should be blue"],
        misses=["the shoulder strap"],
    ),
    Cue(
        "negative-report",
        rf"\b{NEGATED} \w",
        kind="action",
        hits=["the form does not submit"],
        misses=["the form submits"],
    ),
    Cue(
        "pleasantry",
        rf"^{Words(HELLO, THANKS, APPROVAL)}(?!\S)",
        kind="greeting",
        hits=["thanks for that"],
        misses=["history is empty"],
    ),
    Cue("statement", rf"^{SUBJECT}\b", hits=["i tried it"], misses=["items overlap"]),
)
