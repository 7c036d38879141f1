"""Rules about the conversation itself: a question asked again, and the assistant's offer of work."""

from router.cascade.rules import Cue, CueTable
from router.text.word_lists import Words
from router.turn.rules.vocabulary import WORK_VERB

EARLIER = Words("""
    earlier, previously, last time, a while ago, a while back, messages ago, messages back, a moment ago,
    a minute ago, minutes ago, an hour ago, above, up there, yesterday, at the start, at the beginning, just now
""")
SAID = Words("""
    say, said, saying, suggest, suggested, mention, mentioned, recommend, recommended, tell, told, discuss,
    discussed, discussing, talk, talked, talking, ask, asked, asking, decide, decided, agree, agreed, mean, meant,
    explained, proposed, gave
""")
PREVIOUS = Words("previous, earlier, last, first, original, other, prior, second, initial, unanswered")
QUERY = Words("question, questions, q, query")
# "Before" points back at the conversation only where nothing follows it.
_BACK = rf"(?:{EARLIER}\b|before(?: \?)?$)"
_YOU = r"\byou(?:'re|'ve| are| have| just| keep| kept| still| completely| totally| kinda| been)*"

REPOSTS = CueTable(
    Cue(
        "went-unanswered",
        rf"{_YOU} (?:(?:ignor|skipp|miss|dodg|avoid|overlook)\w+ "
        rf"(?:me\b|what i asked|(?:.{{1,20}} of )?(?:my (?:\w+ )?(?:{QUERY}|message)|the (?:\w+ )?question)\b)"
        r"|(?:didn't|did not|never|haven't|have not|not|only) (?:\w+ly )?(?:answer|respond|repl[yi]|get back)\w*)",
        needs=Words("you, you're, you've"),
        kind="question",
        reposted=True,
        decisive=True,
        hits=["you skipped my last question", "you never answered"],
        misses=["you ignored the lint errors"],
    ),
    Cue(
        "asked-before",
        rf"\bi(?:'ve| have| had)? (?:already |just )?asked(?: you)?(?: (?:a|this|that|something)(?: question)?)?"
        rf"(?: {EARLIER}\b| (?:before|about|already|twice|whether|if|why|what|how|which)\b|$)"
        rf"|\b(?:questions?|what) (?:about|from) (?:{_BACK}|(?:the |my |your |our )?"
        rf"(?:earlier(?! version| release| python)|previous (?:{QUERY}|message|answer))\b)",
        needs=Words("asked, about, from"),
        kind="question",
        reposted=True,
        decisive=True,
        hits=["i asked you this before", "a question about earlier"],
        misses=["i asked for a blue button", "what about before the save runs?"],
    ),
    Cue(
        "awaits-answer",
        rf"\b(?:my|the) {PREVIOUS} {QUERY}\b(?<!the first query)(?<!the second query)(?<!the last query)"
        rf"|\banswer (?:me|my|the question)\b|\b(?:not|wasn't|isn't) (?:my question|what i asked)\b"
        rf"|\bstill (?:no answer|waiting (?:to hear|(?:for|on) (?:an|your|the) (?:answer|reply)))\b"
        rf"|\b(?:never|didn't) (?:get|got|heard?) (?:an answer|a reply|back)\b|\bunanswered\b|\b(?:asking|ask) again\b"
        rf"|\b(?:same|back to my|repeat my|repeating my) question\b",
        needs=Words(QUERY, "answer, asked, waiting, reply, back, unanswered, again"),
        kind="question",
        reposted=True,
        hits=["back to my first question", "still waiting for an answer"],
        misses=["add a security question"],
    ),
    Cue(
        "recalls-conversation",
        rf"\b(?:you|we|i)(?: were| was| had| just)? {SAID}\b.{{0,60}} {_BACK}|\b(?:earlier|before) (?:you|we) {SAID}\b"
        rf"|\bwhat (?:did|were|was) (?:you|we|i) (?:just )?{SAID}\b"
        rf"|\b(?:your|my) {PREVIOUS} (?:answer|reply|response|message)\b",
        needs=Words(SAID, "answer, reply, response, message"),
        reposted=True,
        hits=["which flag did you mention earlier?", "what were we discussing"],
        misses=["did you run it before pushing?"],
    ),
)

OFFER = Words("""
    want me to, like me to, shall i, should i, shall we, should we, can i, may i, i can, i could, ok to, ok if i,
    all right if i, alright if i, mind if i, happy to, ready to, i'll, i will, about to, need me to,
    ready for me to, permission to, i'd suggest, i suggest, i propose, i recommend, i'd recommend, we could,
    i plan to, i'm going to, if i should, prefer that i, do you want to, do you want, would you like, want a,
    want the, want that, want it
""")
UNFINISHED = Words("""
    to proceed, to continue, go ahead, NUM of NUM, NUM of the NUM, keep going, carry on, remaining, remain,
    remains, so far, next up, next step, next is, the plan, my plan, still need, still needs, still to, left to,
    to go, say the word, your approval, sound good, sounds good, partway, halfway, not finished, haven't finished,
    paused, ran out, output limit, the rest
""")
_NO_WORK = Words(
    "not, see, confirm, help, be, know, tell, assist, hear, understand, wait, leave, keep that, stop, do for"
)

OFFERS = CueTable(
    Cue(
        "offers-nothing",
        r"\b(?:anything|something) else\b|\bmakes? sense\b|\b(?:other|more|any) questions\b",
        needs=Words("else, sense, questions"),
        hits=["is there anything else i can do?"],
        misses=["shall i do the rest?"],
    ),
    Cue(
        "offers-words",
        rf"\b{OFFER} (?:me to )?(?:explain|clarify|elaborate|describe|tell you|walk you|go into|an explanation)\b",
        kind="question",
        hits=["want me to explain how it works?"],
        misses=["want me to fix it?"],
    ),
    Cue(
        "offers-work",
        rf"\b{OFFER}(?: me to)?(?: also| now| go ahead and)*+(?! {_NO_WORK}\b)(?: |$)",
        kind="action",
        hits=["shall i add an index?", "should i?"],
        misses=["i can see two indexes", "happy to help", "i can't reproduce it"],
    ),
    Cue(
        "asks-permission",
        rf"^(?:ok|interested|go|good to go|agreed) \?$|^(?:to |if i )?(?={WORK_VERB} .*\?$)"
        r"|^would .* (?:help|be useful) \?$",
        needs=Words(WORK_VERB, "ok, interested, good, agreed, would, to, if"),
        kind="action",
        hits=["delete the backups now?", "ok to apply?"],
        misses=["delete the backups yourself"],
    ),
    Cue(
        "left-unfinished",
        rf"\b{UNFINISHED}\b",
        kind="action",
        hits=["three files remaining"],
        misses=["all files are converted"],
    ),
)
