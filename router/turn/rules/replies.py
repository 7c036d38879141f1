"""Rules about a reply to the assistant: an assent, a refusal, a stop, and the words that hold consent back."""

import re

from router.cascade.rules import Cue, CueTable
from router.text.word_lists import Words
from router.turn.rules.social import ACKNOWLEDGEMENT, APPROVAL, ASSENT, COURTESY, EMOJI, REFUSAL, THANKS

# These accept an offer, and say something else where there is none.
WELCOME = Words("""
    please, that would be great, that'd be great, that would be nice, that'd be nice, that would help,
    that would be helpful, that'd be lovely, that would be good, that'd be good, good idea, great idea, good call,
    i guess, i guess so, i think so, i suppose, try it, let's try it, let's try that, both, all of them, fine, lgtm,
    be my guest, knock yourself out, by all means, go nuts, go wild, have at it, fire away, ship it, send it,
    get on with it, crack on, you bet, for sure, totally, obviously, affirmative, green light, permission granted,
    you may, feel free, might as well, may as well, i'm in, i'm sure, ok by me, fine with me, ok with me, let's,
    hell yes, hell yeah, heck yes, heck yeah, go right ahead, make it happen, get it done, i approve, i confirm,
    confirm, approve, roger, righto, deal, i'd like that, i'd love that, give it a go, give it a shot, good to go,
    go go, get cracking, get going, get started, get to it, i'm game, i'm down, i'm ready, ready, agree, sold, bet,
    worth it, worth a shot, worth a try, sounds reasonable, sounds perfect, makes sense to me, you have my ok,
    authorized, authorised, granted, indeed, positive, yea, yah, yeh, yas, yis, aight, ight, okie, hit it, run with it
""")
# Each holds a negation or a condition, and yet means yes.
AFFIRMING = Words("""
    why not, why the hell not, why ever not, i don't see why not, don't see why not, can't see why not, no objection,
    no objections, no complaints, no problem, not a problem, no worries, i don't mind, don't mind if you do,
    can't hurt, couldn't hurt, no reason not to, no harm in trying, wouldn't say no, if you could, if you can,
    if you would, if you like, if you don't mind, if you wouldn't mind, no need to ask, don't ask, don't wait,
    what are you waiting for, don't stop, no brainer, not at all, no notes, no downside, nothing stopping you,
    can't argue, can't say no, won't say no, if it's not too much trouble, if you want, if you must, if you insist,
    if you think so
""")
NEGATION = Words("""
    no, not, nope, nah, naw, n, never, none, neither, nothing, nobody, negative, nevermind, nvm, hardly, without,
    leave it, leave them, keep it, keep them, myself, kidding, joking, jk, dont, nay, nein, non, 👎, ❌
""")
CONDITION = Words("""
    if, unless, once, when, whenever, after, afterwards, before, provided, providing, assuming, pending, depending,
    depends, as long as, so long as, as soon as, on condition, subject to, only, first, maybe, perhaps, probably,
    possibly, in theory, in principle, except, while, during, pre, following, upon, in case
""")
DELAY = Words("""
    not now, back burner, later, tomorrow, tmrw, tmr, tonight, overnight, until, till, til, yet, wait, waiting, hold,
    hang on, pause, stand by, standby, postpone, defer, delay, park, shelve, eventually, someday, sometime, some day,
    one day, another time, another day, some other, soon, shortly, for now, in a bit, in a while, in a sec,
    in a moment, one sec, one moment, at some point, down the line, down the road, in the future, in future,
    in due course, morning, afternoon, evening, noon, midnight, weekend, eod, eow, monday, tuesday, wednesday,
    thursday, friday, saturday, sunday, january, february, march, april, june, july, august, september, october,
    november, december, let me, lemme, i'll, i will, remind me, ask me, get back, come back, circle back, revisit,
    christmas, new year, holidays, spring, summer, autumn, winter, off hours, out of hours, off peak, first thing
""")
_SPAN = r"(?:sec|second|min|minute|hour|hr|day|week|month|quarter|year|sprint|release|time|round|cycle|phase)s?"
HALT = Words("stop, abort, cancel, halt, cease, interrupt, terminate, quit, esc, enough, that's enough, 🛑, ✋")
PAUSE = Words("wait, pause, hold on, hang on, hold up, hold it, freeze, one sec, one moment, whoa, woah")
_HALTING = Words("""
    belay that, ctrl c, cut it out, knock it off, pack it in, go no further, hit the brakes, put the brakes on,
    hold your horses, pull the plug, call it off, stand down, hold everything, stop it, stop that
""")
_STOPPING = Words(HALT, PAUSE, _HALTING)
_THE_WORK = Words("""
    it, that, this, everything, all, all of it, here, there, now, right now, right there, immediately, please, a sec,
    a second, a moment, a minute, for now, for a sec, for a second, for a moment, for a minute, working, generating,
    writing, editing, running, typing, doing that, doing this, on it, on that, on this, what you're doing,
    what you are doing, mission, thanks, the whole thing, a tick, a mo, thank you, mate, already
""")
_BEFORE_A_STOP = Words("""
    /, please, just, no, ok, oh, hey, actually, sorry, you can, can you, could you, i said, let's, kindly,
    i'd like you to, i need you to, i want you to
""")
_ENDING = Words(HALT, "pause, kill, scrap, axe, abandon, discontinue, end, drop")
_ENDS_THE_TASK = rf"{_ENDING} (?:the|this|that|your) (?:current |whole )?(?:task|run|job|work|operation|generation)"
_STOP = rf"(?:{_BEFORE_A_STOP} )*+(?:{_ENDS_THE_TASK}|{_STOPPING})(?: {Words(_STOPPING, _THE_WORK)}(?!\S))*+"
INTERRUPTING = re.compile(
    rf"(?:{_BEFORE_A_STOP} )*{Words(_STOPPING, _ENDING - Words('end, drop'), 'time out, no more, no no')}\b"
)
"""How a message opens when it breaks in on work that is under way."""
# Verbs that stand for whatever was offered.
GOING_AHEAD = Words("""
    do it, do that, do this, do so, proceed, go ahead, continue, go on, go through with it, carry on, go for it
""")
_REFUSING = Words(
    REFUSAL,
    """
    absolutely not, definitely not, certainly not, of course not, no way, hell no, god no, better not, let's not,
    please don't, don't, do not, i'll pass, pass, skip, skip it, skip that, negative, denied, not necessary,
    no don't, i don't think so, leave them, leave that
    """,
) - Words("not now, not yet, not right now, not today, maybe later")
_ORDINAL = Words("first, second, third, fourth, last, former, latter, other")
_LEAVING_THE_CHOICE = Words("""
    you decide, you choose, you pick, your call, your choice, up to you, either, whichever, whatever you think,
    surprise me, dealer's choice, use your judgement, use your judgment
""")
_LEAVING_IT = Words("""
    leave, keep, skip, forget, ignore, drop it, drop the idea, drop the matter, hold, wait, save it, park, ask,
    check with, talk to
""")
_POLITE = Words(COURTESY, THANKS, "hmm, um, uh, oh, actually, sorry, lol")
_ASSENTING = Words(ASSENT, WELCOME, AFFIRMING)
_MILD = Words(ACKNOWLEDGEMENT, "fine")
_FIRM = _ASSENTING - _MILD

# These read a whole message, and need no history.
STOPS = CueTable(
    Cue(
        "stop",
        rf"^{_STOP}(?: \?)?$",
        needs=Words(_STOPPING, _ENDING),
        kind="greeting",
        stance="stop",
        decisive=True,
        hits=["stop", "/cancel", "wait wait, hold on", "please stop working on that", "scrap the current run"],
        misses=["stop the dev server", "cancel button is dead", "wait for the lock"],
    ),
    Cue(
        "forbids-going-ahead",
        rf"^(?:{Words(_POLITE, NEGATION)} )*(?:don't|do not|never|let's not|you may not|you must not) {GOING_AHEAD}"
        rf"(?: {_POLITE}(?!\S))*+$",
        needs=Words("don't, not, never"),
        kind="greeting",
        stance="decline",
        decisive=True,
        hits=["do not proceed", "no, please don't do that"],
        misses=["don't do it in a loop"],
    ),
)

# These read a whole message while an offer stands.
REPLIES = CueTable(
    Cue(
        "accepts-offer",
        # Beside thanks, a mere "ok" may be closing the matter.
        rf"^(?:{Words(_ASSENTING, APPROVAL, _POLITE)} )*{_FIRM}"
        rf"(?: {Words(_ASSENTING, APPROVAL, _POLITE)}(?!\S)| {EMOJI})*+$"
        rf"|^(?:(?:hmm|oh|ah) )*{_MILD}(?: {Words(_MILD, APPROVAL, COURTESY)}(?!\S))*+$",
        needs=_ASSENTING,
        stance="accept",
        decisive=True,
        hits=["yes please", "sure, why not", "that would be great, thanks", "ok"],
        misses=["no thanks", "thanks", "ok, thank you", "great, thank you", "yes but why?", "sure, tomorrow"],
    ),
    Cue(
        "declines-offer",
        rf"^(?:{_POLITE} )*{_REFUSING}(?: {Words(_REFUSING, _POLITE)}(?!\S))*+$",
        needs=_REFUSING,
        kind="greeting",
        stance="decline",
        decisive=True,
        hits=["absolutely not", "no thanks, leave it"],
        misses=["no, the other one", "not yet"],
    ),
)

# These are looked for anywhere in a reply.
SIGNS = CueTable(
    Cue("affirms", rf"\b{AFFIRMING}\b(?! to\b)", hits=["sure, no problem"], misses=["no, there is a problem"]),
    Cue(
        "negates",
        rf"(?<!\S){NEGATION}(?!\S)(?:(?<!keep it)|$)|n't\b",
        hits=["yeah no", "i wouldn't"],
        misses=["note it"],
    ),
    Cue(
        "sets-a-condition",
        rf"\b(?=\w)(?:(?<!the )(?<!a )post (?!(?:it|them|the|an?|this|that|to|on|in)\b)\w"
        rf"|{CONDITION}\b(?<!the first))",
        hits=["yes, once it is green"],
        misses=["the first"],
    ),
    Cue(
        "delays",
        rf"\b(?=\w)(?:at (?:NUM|\d)|\d+[ap]m\b|(?:on|by|from|till) the \d+(?:st|nd|rd|th)\b|q[1-4]\b"
        rf"|in (?:NUM|five|ten|fifteen|twenty|thirty)\b|{DELAY}\b"
        rf"|(?:in|next|give me|give it|within|end of) (?:\w+ ){{0,3}}{_SPAN}\b)",
        hits=["sure, tomorrow", "ok in two hours", "yes at 5pm", "next sprint"],
        misses=["yes, in the footer"],
    ),
)

# These read one clause.
CLAUSE_REPLIES = CueTable(
    Cue(
        "stop-clause",
        rf"^(?:{_BEFORE_A_STOP} )*+{HALT}(?: {Words(_STOPPING, _THE_WORK)}(?!\S))*+"
        r"(?:$| \?$| (?:and|i|you're|wrong)\b)"
        rf"|^{_ENDS_THE_TASK}$|^{_HALTING}\b(?! (?:from|\w+ing)\b)(?<!stop that)",
        needs=Words(_STOPPING, _ENDING),
        stance="stop",
        hits=["wrong folder, stop", "abort and roll back"],
        misses=["stop the container"],
    ),
    Cue(
        "assent-clause",
        rf"^(?:(?:hell|heck|god|oh|NUM) )?"
        rf"{Words(_ASSENTING - Words('please, go, confirm, approve, both'), GOING_AHEAD)}"
        r"(?!\S)(?<!^let's)|^(?:go|please|both|let's go|i do|i would|i am)$",
        openers=Words(_ASSENTING, GOING_AHEAD, "hell, heck, god, oh, NUM"),
        stance="accept",
        hits=["absolutely all three", "god yes"],
        misses=["yesterday was fine", "please add a test"],
    ),
    Cue(
        "picks",
        rf"^(?:(?:let's )?(?:go with|go for|use|do|take) )?(?:(?:the )?{_ORDINAL}(?: one| option)?"
        rf"|the (?:\w+ ){{1,2}}one|(?:option |number )?(?:NUM|[a-d]))(?: please| thanks)?$|^{_LEAVING_THE_CHOICE}\b",
        openers=Words(_ORDINAL, _LEAVING_THE_CHOICE, "let's, go, use, do, take, the, option, number, NUM, a, b, c, d"),
        stance="accept",
        hits=["the second", "go with option b", "the cheaper one please", "you decide"],
        misses=["the second test fails"],
    ),
    Cue(
        "leaves-it",
        rf"^(?:let's |just )?{_LEAVING_IT}\b(?! \w+ing\b| at it)|^(?:let's |just )?move on$",
        openers=Words(_LEAVING_IT, "let's, just, move"),
        hits=["keep them", "leave it with me"],
        misses=["keep going"],
    ),
)
