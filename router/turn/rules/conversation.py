"""Rules about the conversation itself: a question asked again, and the assistant's offer of work."""

from router.cascade.rules import Cue, CueTable
from router.text.words import Words

EARLIER = Words("earlier, before, previously, last time, a while ago, messages ago, messages back, a moment ago")
SAID = Words(
    "say, said, suggest, suggested, mention, mentioned, recommend, recommended, tell, told, discuss, discussed"
)

REPOSTS = CueTable(
    Cue(
        "went-unanswered",
        r"\byou(?:'re|'ve| are| have| just| keep)? (?:ignor|skipp|miss|dodg)\w+ (?:me|my (?:\w+ )?(?:question|message))\b"
        r"|\byou (?:still )?(?:didn't|did not|never|haven't|have not) (?:answer|respond|repl)\w*",
        needs=Words("you, you're, you've"),
        kind="question",
        reposted=True,
        hits=["you skipped my last question", "you never answered"],
        misses=["you ignored the lint errors"],
    ),
    Cue(
        "asked-before",
        rf"\bi(?:'ve| have)? (?:already )?asked(?: you)?(?: (?:a|this|that)(?: question)?)? (?:{EARLIER}|about|already|twice)\b"
        rf"|\b(?:question|what) about (?:the |my |your )?(?:{EARLIER}|previous (?:question|message))\b",
        needs=Words("asked, about"),
        kind="question",
        reposted=True,
        hits=["i asked you this before", "a question about earlier"],
        misses=["i asked for a blue button", "validate before saving"],
    ),
    Cue(
        "recalls-conversation",
        rf"\b(?:did|were) (?:you|we|i) {SAID}\b.* {EARLIER}\b",
        kind="question",
        reposted=True,
        hits=["which flag did you mention earlier?"],
        misses=["did you run it before pushing?"],
    ),
)

OFFER = Words("""
    want me to, like me to, shall i, should i, shall we, should we, can i, may i, i can, i could, ok to, ok if i,
    happy to, ready to, i'll, i will, about to, need me to, ready for me to, permission to, want to
""")
UNFINISHED = Words("""
    proceed, continue, go ahead, keep going, carry on, remaining, remain, so far, next up, next step, still need,
    still to, left to, to go, say the word, your approval, sound good, sounds good
""")

OFFERS = CueTable(
    Cue(
        "offers-words",
        rf"\b{OFFER} (?:explain|clarify|elaborate|describe|tell you|walk you|go into)\b",
        kind="question",
        hits=["want me to explain how it works?"],
        misses=["want me to fix it?"],
    ),
    Cue(
        "offers-work",
        rf"\b{OFFER} (?!see\b|confirm\b|help\b|be\b|know\b)(?=\w)",
        kind="action",
        hits=["shall i add an index?"],
        misses=["i can see two indexes", "happy to help"],
    ),
    Cue(
        "left-unfinished",
        rf"\b{UNFINISHED}\b",
        kind="action",
        hits=["three files remaining"],
        misses=["all files are converted"],
    ),
)
