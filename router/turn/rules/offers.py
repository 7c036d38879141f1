"""Rules about the assistant's words: what it offered, asked or left unfinished. A clause's first match counts."""

from router.cascade.rules import Cue, CueTable
from router.text.word_lists import Words
from router.turn.rules.vocabulary import AUXILIARY, WH_WORD

OFFER = Words("""
    want me to, like me to, shall i, should i, shall we, should we, can i, may i, i can, i could, ok to, ok if i,
    all right if i, alright if i, mind if i, happy to, glad to, ready to, i'll, i will, about to, need me to,
    ready for me to, permission to, i'd suggest, i suggest, i propose, i recommend, i'd recommend, we could,
    i plan to, i'm going to, if i should, prefer that i, do you want to, do you want, would you like, want a,
    want the, want that, want it, want them, want one, how about i, how about we, how about, what if i, why don't i,
    i'd like to, i'd also like to, i'd, i'm able to, i am able to, and can, i should, i need to, i want to,
    i intend to, if you'd like, if you want me to, next step is to, next step would be to, let me
""")
AWAITING = Words("""
    to proceed, to continue, go ahead, say the word, say so, say when, say go, just say, your approval, your ok,
    your consent, your permission, your call, your go, your sign off, a yes, green light, thumbs up, approve,
    confirm, sound good, sounds good, ready when you are, up to you, the plan, my plan, proposed, proposal,
    awaiting, waiting for you, waiting on you, held off, haven't changed, haven't applied, haven't run, all that's left,
    can't be undone, cannot be undone, tell me when, let me know when, let me know once, proceed,
    if it should, if i should, if that should, if they should
""")
UNFINISHED = Words("""
    NUM of NUM, NUM of the NUM, keep going, carry on, remaining, remain, remains, so far, next up, next step, next is,
    still need, still needs, still to, left to, to go, partway, halfway, not finished, haven't finished, paused,
    ran out, output limit, the rest, didn't get to
""")
_NO_WORK = Words("""
    not, see, confirm, help, be, know, tell, assist, hear, understand, wait, leave, keep that, stop, do for, say,
    note, mention, have, expect, guess, remember
""")

# These make an opening "-ing" the subject: "adding an index fixes it".
_RESULTS = Words("""
    fixes, solves, takes, makes, means, gives, costs, saves, requires, needs, helps, causes, touches, removes, breaks,
    lets, shows, opens, works, fixed, returns
""")

OFFERS = CueTable(
    Cue(
        "offers-nothing",
        r"\b(?:anything|something|what) else\b|\bmakes? sense\b|\b(?:other|more|any) questions\b"
        r"|\b(?:how|what) (?:can|may) i (?:help|do|assist)\b|\bhow (?:are you|about you|does that look|did it go)\b"
        r"|^(?:does|did) (?:that|this|it) (?:help|work|fix|answer|solve|clear)\b|\bwhat would you like(?: me)? to\b",
        needs=Words("else, sense, questions, how, what, does, did"),
        hits=["is there anything else i can do?", "did that fix it?"],
        misses=["shall i do the rest?"],
    ),
    Cue(
        "offers-words",
        rf"\b{OFFER} (?:me to )?(?:explain|clarify|elaborate|describe|tell you|walk you|go into|an explanation)\b",
        needs=Words("explain, clarify, elaborate, describe, tell, walk, into, explanation"),
        kind="question",
        force="offer",
        hits=["want me to explain how it works?"],
        misses=["want me to fix it?"],
    ),
    Cue(
        "asks-for-objections",
        r"\b(?:any (?:objections?|concerns|reason not)|(?:do|would) you (?:mind|object))\b",
        needs=Words("any, mind, object"),
        kind="action",
        force="objection",
        hits=["any objections?"],
        misses=["any rows left are copied"],
    ),
    Cue(
        "asks-which",
        rf"\bor\b.*\?$|^{WH_WORD}\b(?! about| if i| don't i).*\?$"
        r"|\b(?:tell me|let me know|say|pick|choose) (?:which|one|what)\b"
        r"|\b(?:two|three|four|NUM|few) (?:ways|options|approaches|choices)\b|^option (?:NUM|[a-d])\b"
        r"|^i(?:'ll| still| just)? need (?:the|a|your|to know)\b|\b(?:could|can) you (?:give|send|tell|share|paste)\b",
        needs=Words(
            WH_WORD, "?, one, ways, options, approaches, choices, option, need, give, send, tell, share, paste"
        ),
        kind="action",
        force="choice",
        hits=["which region should it be?", "tabs or spaces?", "there are two ways"],
        misses=["which is why it failed", "how about a footer?"],
    ),
    Cue(
        "offers-work",
        rf"\b{OFFER}(?: me to)?(?: also| now| go ahead and)*+(?! {_NO_WORK}\b)(?: |$)",
        kind="action",
        force="offer",
        hits=["shall i add an index?", "should i?", "how about i add a footer?"],
        misses=["i can see two indexes", "happy to help", "i can't reproduce it", "let me know how it goes"],
    ),
    Cue(
        "awaits-approval",
        rf"\b{AWAITING}\b",
        kind="action",
        force="approval",
        hits=["just say the word"],
        misses=["all done"],
    ),
    Cue(
        "asks-permission",
        r"\?$",
        needs=["?"],
        kind="action",
        force="approval",
        hits=["delete the backups now?", "ready?"],
        misses=["delete the backups yourself"],
    ),
    Cue(
        "works-now",
        rf"^(?:i'm (?:now |still )?|i am |now |still )?(?!\w*thing|during|according|including|following)\w+ing\b"
        rf"(?!.* {AUXILIARY}\b)(?!.* {_RESULTS}\b)"
        r"|^i'm (?!(?:go|see|get|hav|guess|assum|think)ing)(?:now |still )?\w+ing\b"
        r"|^let's (?!say|look|break|see)\w",
        kind="action",
        force="running",
        hits=["deleting them now", "i'm still indexing"],
        misses=["caching is on now", "nothing changed"],
    ),
    Cue(
        "in-progress",
        r"\b(?:in progress|under way|underway|on it|working on|working through"
        r"|is running$|am now \w+ing|currently \w+ing|moving on)\b",
        needs=Words("progress, way, underway, on, working, running, am, currently"),
        kind="action",
        force="running",
        hits=["the import is under way"],
        misses=["the import is running slowly"],
    ),
    Cue(
        "left-unfinished",
        rf"\b{UNFINISHED}\b",
        kind="action",
        force="running",
        hits=["three files remaining"],
        misses=["all files are converted"],
    ),
)
