"""Rules about the conversation itself: a question asked again, and a request taken back."""

from router.cascade.rules import Cue, CueTable
from router.text.word_lists import Words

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

RETRACTING = Words(
    "never mind, nevermind, nvm, scratch that, strike that, forget it, forget that, ignore that, disregard that"
)
_AFRESH = Words("actually, just, i, i'll, i've, it's, it, instead, found, let's, what, why, how, can, sorry, thanks")

RETRACTIONS = CueTable(
    Cue(
        "takes-it-back",
        rf"^(?>.*?\w \S+ )(?:.* )?(?<!to )(?<!don't )(?<!not )"
        rf"(?P<retraction>{RETRACTING}(?=$| {_AFRESH}\b)|no wait|wait no\b)",
        needs=Words("mind, nevermind, nvm, scratch, strike, forget, ignore, disregard, wait"),
        hits=["drop the sidebar, nvm", "add a chart no wait just describe it"],
        misses=["never mind", "fix it, never mind the tests", "tell the linter to ignore that"],
    ),
)
