"""The mood of one clause. The first rule that matches names it.

Each rule has a `force`, the coarse class by which the clauses of a message are weighed together.
"""

from router.cascade.rules import Cue, CueTable
from router.text.word_lists import Words
from router.turn.rules.social import APPROVAL, GOODBYE, HELLO, PRAISE, THANKS
from router.turn.rules.vocabulary import (
    AUXILIARY,
    DETERMINER,
    DISCUSS_VERB,
    FAULT,
    LIGHT_VERB,
    MODAL,
    PLAIN_AUXILIARY,
    PREDICATE,
    PRONOUN,
    SOFTENER,
    STUDY_VERB,
    TELL_VERB,
    WH_WORD,
    WORK_VERB,
)

POLITE_OPENER = Words("""
    can you, could you, would you, will you, can't you, can ya, can someone please, any chance you could,
    any chance you can, any way you can, any way you could, are you able to, would you be able to, i need you to,
    i want you to, i'd like you to, i would like you to, i was wondering if you could, i wonder if you could,
    i was wondering if you'd be able to, i was wondering whether you could, i was hoping you could, why don't you,
    you should, you need to, you can, you could, you must, you have to, do you think you can, think you could,
    do you think you could, is it possible for you to, would it be possible for you to, could i ask you to,
    can i ask you to, could i get you to, can i get you to, could i trouble you to, it would be great if you could,
    it'd be great if you could, i'd appreciate it if you could, if you could, do me a favour and,
    do me a favor and, is there any chance you could, is there a way you could, is there a way you can,
    is there any way you can, is there any way you could, is there any chance you can, may i ask you to,
    might i ask you to, feel free to, help me, care to, would you care to
""")
PROPOSAL_OPENER = Words("""
    let's, let us, how about we, how about you, why don't we, we need to, we should, we want to, we must,
    we have to, need to, i need to, i want to, i'd like to, i would like to, i wish to, time to, i think we should,
    i think we need to, i think you should, go ahead and, make sure, be sure to, don't forget to, remember to,
    we also need to, i want also, i also want to, we'll need to, i wanna, i suggest we, i'd say we
""")
OWN_STEP = Words("let me, lemme, i'll, i will, i'm going to, i am going to, i'm gonna, gonna")
TO_LEARN = Words("know, understand, ask, learn, hear")
CURIOSITY = Words("""
    i wonder, i'm wondering, i was wondering, wondering, i'm curious, curious, i don't understand, i don't get,
    i do not understand, i still don't get, i still don't understand, not sure, i'm not sure, i am not sure,
    i'm confused, i am confused, confused, i'm not clear, i'm unsure, any idea, any ideas, any thoughts, thoughts,
    any reason, any downside, any downsides, any advice, any tips, any suggestions, any gotchas, any risk,
    question, quick question, more detail, i don't follow, any chance this, any chance it, dumb question,
    one question, i have a question, i have a doubt, i have doubt, out of interest, out of curiosity, no idea,
    pros and cons, difference between, best way to, i take it, to confirm, your opinion, your thoughts, your take,
    suppose, hypothetically, i need advice, i need some advice, i need your advice, need advice, need some advice
""")
NEGATED = Words("""
    doesn't, does not, won't, will not, isn't, is not, aren't, are not, didn't, did not, can't, never, still,
    keeps, wasn't, hasn't, couldn't, nothing
""")
WISH = Words("""
    should, shouldn't, needs to, need to, needs a, must, has to, have to, i want, i'd like, i would like, i need,
    we need, we want, also need, also want, i'd prefer, i prefer, i'd rather, be nice, be great, be better,
    be good, be cool, be handy, i wish, i'd love, i don't want, we don't need, i don't like, i meant, ought to,
    instead, too
""")
CHANGING = Words("""
    change, changing, edit, editing, modify, modifying, touch, touching, write, writing, rewrite, rewriting,
    implement, implementing, code, fix, fixing, do, doing, make, making, run, running, apply, refactor, build, add,
    repair, patch, alter, solve, correct, update, coding, building
""")
OUT_OF_ORDER = Words("""
    not working, isn't working, stopped working, doesn't work, does not work, didn't work, did not work, is broken,
    are broken, it's broken, still broken, still fails, still failing, keeps crashing, nothing happens
""")
BARE_ORDER = Words("undo, redo, revert, deploy, commit, push, merge, rebase, retry, rerun, refactor, fix, implement")
TAG = Words("right, correct, yes, no, isn't it, is it, does it, doesn't it, do they, will it, aren't they, or not")
# Words that cannot be a verb that gives an order, so whatever else stands before an object may be one.
NO_VERB = Words(
    AUXILIARY,
    PRONOUN,
    DETERMINER,
    WH_WORD,
    APPROVAL,
    THANKS,
    """
    in, on, at, for, with, without, from, to, of, by, as, about, after, before, since, because, if, unless, until,
    while, though, although, not, only, even, like, love, appreciate, hope, same, half, maybe, once, inside, under,
    over, into, that's, it's, there's, here's, you're, i'm, we're, they're, i've, i'll, i'd, got, found, saw, ran,
    made, went, took, thought, forgot, said, apparently, otherwise, today, yesterday, currently, sometimes, either,
    whether, guess, mean, enjoy, except, than, per, via, within, between, during, NAME, NUM, CODE, QUOTE, URL
    """,
)
_OBJECT = Words(DETERMINER, "it, them, this, that, these, those, everything")
# After an auxiliary these show that the subject was left out: "should be blue", "is not working".
_AFTER_A_SUBJECT = Words("""
    not, be, have, still, also, only, just, probably, never, always, really, very, no, all, do, try, love, like,
    say, show, go, use, look, work, read, return, stay, come, get, make, cause, need, help, prefer, follow,
    working
""")
_OPINING = Words(
    "use, prefer, recommend, choose, pick, go with, bother, consider, say, rather, personally, ever, even, still, trust"
)
_IN_MY_PLACE = Words("""
    here, in this case, in my case, in my place, in my position, in my shoes, in this situation, if you were me,
    at all, yourself, personally, at this stage, at this point
""")
_POLITELY = rf"(?:{POLITE_OPENER} )?(?:{SOFTENER} )*"
_NOT_A_NOUN = rf"\b(?!'| {PREDICATE}\b| \w+ (?:is|isn't|doesn't|won't|fails|returns|vs|has)\b| or \w+(?: \?)?$)"
_INVERTED = rf"(?:{AUXILIARY} (?:i|you|we|they|there)|(?:is|does|will|would|did) (?:it|this|that))\b"

MOODS = CueTable(
    Cue(
        "asks-to-be-told",
        rf"^{_POLITELY}(?:do you )?{TELL_VERB}\b(?! (?:when|once) (?:you|it's|done))",
        needs=TELL_VERB,
        kind="question",
        force="tell",
        decisive=True,
        hits=["explain the cache", "could you please tell me why", "would you mind explaining it"],
        misses=["add a page to explain the cache", "tell me when it's done"],
    ),
    Cue(
        "asks-to-discuss",
        rf"^(?:let's |can we )?{_POLITELY}{DISCUSS_VERB}\b(?! when\b| if (?:you|anything))",
        needs=DISCUSS_VERB,
        kind="question",
        force="curious",
        hits=["can you recommend a profiler?", "let's talk about caching"],
        misses=["let me know when it's done"],
    ),
    Cue(
        "wants-to-know",
        rf"\b(?:want|wanted|like|need|trying|love|wanna|wish)(?: to)? {TO_LEARN}\b|\b(?:not asking|only asking)\b"
        r"|(?:^|\band )(?:say|answer) (?:what|why|which|how|me|my|the question)\b"
        r"|^(?:list|give me|state|give) your (?:reasons?|reasoning|thinking|thoughts|assumptions|concerns)\b",
        needs=Words(TO_LEARN, "asking, say, answer, your"),
        kind="question",
        force="tell",
        hits=[
            "say why it moved",
            "state your assumptions",
            "i only want to know why it is slow",
            "i'm not asking for a rewrite",
        ],
        misses=["i want to add a badge"],
    ),
    Cue(
        "wants-an-opinion",
        r"\b(?:your (?:\w+ )?(?:opinion|view|take|thoughts|advice|sense)|(?:a|the) (?:\w+ )?(?:rundown|gist))"
        r" (?:on|of|about)\b|\bmy head around\b|^define (?:that|this|it|QUOTE)\b(?! (?:as|in|once)\b)",
        needs=Words("your, rundown, gist, head, define"),
        kind="question",
        force="curious",
        hits=["i'd value your frank take on the schema", "just the gist of the outage", "define that for me"],
        misses=["update your view model", "define it in the header"],
    ),
    Cue(
        "asks-what-you-would-do",
        rf"^would you (?:{_OPINING}\b|(?!please|kindly|mind|be |just )\w+ .*\b{_IN_MY_PLACE}(?: \?)?$"
        r"|(?!please|kindly|mind)\w+ .* or .*\?$)",
        openers=["would"],
        kind="question",
        force="ask",
        hits=["would you split this file in my place?", "would you bother with types", "would you mock it or not?"],
        misses=["would you add a test?", "would you please put it here?"],
    ),
    Cue(
        "would-you",
        # With no "please" it may ask for a view, so the classifier decides.
        rf"^would you {WORK_VERB}\b",
        openers=["would"],
        kind="action",
        force="order",
        hits=["would you add a test?"],
        misses=["would you please add a test?"],
    ),
    Cue(
        "polite-request",
        rf"^{POLITE_OPENER} (?:{SOFTENER} )*{WORK_VERB}\b(?<!summarize)(?<!summarise)",
        kind="action",
        force="order",
        decisive=True,
        hits=["can you add tests?", "i was hoping you could push it"],
        misses=["can you explain the tests?", "can it be undone?"],
    ),
    Cue(
        "would-you-mind",
        r"^(?:would you mind|do you mind|you mind|mind) \w+ing\b",
        kind="action",
        force="order",
        hits=["would you mind tidying this?"],
        misses=["do you mind if i ask"],
    ),
    Cue(
        "polite-study",
        rf"^{POLITE_OPENER} (?:{SOFTENER} )*"
        r"(?:check|look|take a|have a|see (?:if|why|what)|inspect|read|help|do|give)\b",
        kind="action",
        force="polite",
        hits=["can you take a look?"],
        misses=["can you see my screen?"],
    ),
    Cue(
        "polite-opener",
        rf"^{POLITE_OPENER}\b",
        force="suggest",
        hits=["could you squeeze it in?"],
        misses=["can it scale?"],
    ),
    Cue(
        "curious",
        rf"^{CURIOSITY}\b",
        kind="question",
        force="curious",
        hits=["i'm curious why it retries"],
        misses=["questionnaire is blank"],
    ),
    Cue(
        "proposal",
        rf"^{PROPOSAL_OPENER}\b(?! (?:say|assume|suppose|imagine|step back)\b)",
        kind="action",
        force="order",
        hits=["let's drop the flag", "how about we inline it?"],
        misses=["should we drop the flag?"],
    ),
    Cue(
        "asks-to-go-back",
        r"^(?:(?:can|could) (?:we|you|i) |let's )?(?:go|switch|change|get|put it|change it|take it) back\b"
        r"(?! to (?:\w+ ){0,2}(?:question|point|topic|what|something)\b| (?:and|for a|a sec)\b)",
        needs=["back"],
        kind="action",
        force="order",
        hits=["can we go back to the old logo?", "switch back"],
        misses=["can we go back to my first question?"],
    ),
    Cue(
        "can-we",
        r"^(?:can we|could we|can't we|shall we|can i get|could i get|can i have|could i have|may i have)\b"
        r"(?! (?:trust|assume|be|rely|afford|tell|talk|discuss|expect|know|say|safely|go back|really|even|in)\b)",
        kind="action",
        force="polite",
        hits=["can we make it wider?", "could i get a dark theme"],
        misses=["can we trust this?"],
    ),
    Cue(
        "suggestion",
        r"^(?:how about|what about(?= \w+ing\b)|why not(?= (?!an? |the |if )\w)"
        r"|is it possible to|would it be possible to)\b"
        r"|^(?:can|could) (?!i |you |we )(?:\w+ ){1,4}be \w+(?:ed|en|er)\b(?! (?:without|at|into)\b)",
        openers=Words("how, what, why, is, would, can, could"),
        kind="action",
        force="suggest",
        hits=["how about a sticky header", "could the rows be sorted by date?"],
        misses=["what about the header?", "could it be dns?"],
    ),
    Cue(
        "forbids-change",
        rf"^(?:don't|do not|without|no need to|before you|before|avoid|not) (?:actually |try to |go and |start )?"
        rf"{CHANGING}(?: (?:anything(?! else| other| but| except)|any (?!other)\w+"
        r"|it|this|that|yet|code|changes|the code|a thing)\b"
        r"(?! (?:in|with|to|on|like|as)\b)|$)"
        r"|^leave (?:it|everything|the code|things) (?:alone|as|broken|be|untouched|how)\b"
        r"|^(?:read only|hands off)\b"
        r"|^no (?:code|changes|edits|rewrite)\b|^(?:code|changes|edits)(?: please| yet| needed)$",
        openers=Words("don't, do, without, no, before, avoid, not, code, changes, edits, leave, read, hands"),
        kind="question",
        force="forbid",
        decisive=True,
        hits=["don't change anything yet", "no edits please", "do not try to patch it", "leave it as it is"],
        misses=["don't change the header colour", "don't touch anything else"],
    ),
    Cue(
        "conditional-question",
        rf"^(?:when|whenever|if|once|after|before|in|for|with|since|given) (?!{AUXILIARY} |to ).*? (?<!what )"
        rf"(?:{_INVERTED}|(?:what|why|how) {AUXILIARY}\b|what happens)",
        kind="question",
        force="ask",
        hits=["if i drop the column will it break"],
        misses=["if it is empty skip it"],
    ),
    Cue(
        "conditional-order",
        rf"^(?:when|whenever|if|once|after|before|in|for|on|inside) (?!{AUXILIARY} |to ).*?"
        rf"(?<! i)(?<! you)(?<! we)(?<! to)(?<! they)(?<! the)(?<! a)(?<! and)(?<!n't)"
        rf" {WORK_VERB} (?:{_OBJECT}|CODE|NAME|one)\b(?!.*\?)",
        kind="action",
        force="order",
        hits=["if it is empty skip the row"],
        misses=["if i skip the row"],
    ),
    Cue(
        "condition",
        rf"^(?:when|whenever|if|once|after|while|where)\b(?!'| {AUXILIARY}\b| to\b| exactly\b| in\b| else\b)(?!.*\?)",
        force="plain",
        hits=["when i click save"],
        misses=["when does it save?"],
    ),
    Cue(
        "states-a-wish",
        r"^(?:what|all) (?:i|we)(?:'d| would)? (?:really )?(?:want|need|like) is\b(?! to (?:know|understand)\b)",
        openers=Words("what, all"),
        kind="action",
        force="wish",
        hits=["what i need is um a print button"],
        misses=["what i need is to know why"],
    ),
    Cue(
        "aside",
        r"^(?:what (?:i|we) (?:really )?(?:want|need|meant?|see|get|expect)|what an?|how (?:cool|nice|great|lovely)"
        r"|which (?:is|means|makes|was|causes|i|we|it)(?! (?:better|best|faster|the|more)\b))\b(?!.*\?)",
        openers=Words("what, how, which"),
        force="plain",
        hits=["what i meant", "which means it runs twice"],
        misses=["what is it?"],
    ),
    Cue(
        "exclaims",
        r"^(?:what the (?:hell|heck|fuck)|wtf|wth)(?: \w+)?(?: \?)?$",
        openers=Words("what, wtf, wth"),
        force="plain",
        hits=["what the heck, pal?"],
        misses=["what the heck is a monad?"],
    ),
    Cue(
        "what-if",
        r"^(?:what if)\b",
        kind="question",
        force="ask",
        hits=["what if the disk is full"],
        misses=["what is it"],
    ),
    Cue(
        "wh-question",
        rf"^{WH_WORD}\b",
        kind="question",
        force="ask",
        decisive=True,
        hits=["what should i fix?", "how to add a button"],
        misses=["whatsapp link is dead"],
    ),
    Cue(
        "yes-no-question",
        rf"^{PLAIN_AUXILIARY} (?:{PRONOUN}|{DETERMINER}|NAME|CODE|\w+thing) (?!and |but )\w"
        r"(?<!^did all \w)(?<!^has a \w)|^(?:do|have) (?:i|you|we|they)\b"
        r"|^(?:is|are|was|were|does|did|has|have) (?!not |a ).*\?$"
        r"|^(?:will|won't) (?:it|this|that|the|i|we) \w|^would (?:it|this|that) (?!be |kill )\w"
        r"|^(?:can|could) (?:(?:this|that|it) (?:cause|happen|break|lead)|i (?:use|just|safely|still))\b"
        r"|^do (?:the|these|those|all|all the) \w+s (?:still )?(?:pass|work|need|have|get|run|match|count)\b",
        openers=Words(PLAIN_AUXILIARY, MODAL, "do, have"),
        kind="question",
        force="ask",
        decisive=True,
        hits=["is the cache warm", "do we need it"],
        misses=["do it again", "have the form reset", "is not working", "should be blue"],
    ),
    Cue(
        "modal-question",
        rf"^(?:{MODAL}|doesn't|didn't|shouldn't|don't|haven't) (?:{PRONOUN}|{DETERMINER}|NAME|CODE)\b"
        rf"|^{AUXILIARY} .*\?$|^do (?:(?:the|these|those|my|our) )?(?:\w+ )?\w+[^si]s (?!for |in |on |to |and )\w"
        rf"|^(?:is|are|was|were|does|did|has|will|would|can|could|should) (?!{_AFTER_A_SUBJECT}\b)\w+ \w+ \w",
        openers=AUXILIARY,
        kind="question",
        force="ask",
        hits=["will this lock the table", "do tags get pushed", "does removing it break anything"],
        misses=["won't load", "will do"],
    ),
    Cue(
        "study",
        rf"^{STUDY_VERB}{_NOT_A_NOUN}(?<!^consider)(?! you\b)(?!.*\?$)",
        kind="action",
        force="study",
        hits=["look at the logs"],
        misses=["check is failing", "see you"],
    ),
    Cue(
        "command",
        rf"^{WORK_VERB}{_NOT_A_NOUN}(?! (?:me|care|ahead|on|going|you)\b)(?!.*\?$) \S",
        kind="action",
        force="order",
        decisive=True,
        hits=["add a button", "please run the tests"],
        misses=["build is slow", "update or upsert?", "take care"],
    ),
    Cue(
        "bare-command",
        rf"^{BARE_ORDER}(?: please| now| again)?$",
        kind="action",
        force="order",
        decisive=True,
        hits=["undo", "push please"],
        misses=["undo?"],
    ),
    Cue(
        "short-command",
        rf"^{Words(WORK_VERB, LIGHT_VERB, 'consider')}{_NOT_A_NOUN}(?!.*\?$)",
        kind="action",
        force="bid",
        hits=["deploy", "give it a border"],
        misses=["deploy failed"],
    ),
    Cue(
        "order-with-mark",
        rf"^{WORK_VERB} {_OBJECT} (?!.*\b(?:or|{WH_WORD})\b)",
        force="bid",
        hits=["move the logo up a bit?"],
        misses=["merge the branch or rebase it?"],
    ),
    Cue(
        "own-step",
        rf"^{OWN_STEP} (?!(?:also )?(?:need|want|like|have)\b)(?!.* (?:you|please)\b)(?!.*\?)",
        force="own",
        hits=["i'll just restart my laptop", "let me test it first"],
        misses=["i'll need a backup", "i'm going to ask you to redo it"],
    ),
    Cue(
        "run-on-order",
        rf"\b(?:please|just|let's|go ahead and|(?<!what )(?<!how )(?<!why )(?:can|could) (?:you|we)|need to|want to)"
        rf"(?<!i just)(?<!it just)(?<!you just)(?<!we just) (?:{SOFTENER} )*{WORK_VERB}\b",
        needs=Words("please, just, let's, ahead, can, could, need, want"),
        kind="action",
        force="order",
        hits=["that is ugly just use a table"],
        misses=["i just use vim"],
    ),
    Cue(
        "run-on-question",
        rf" (?:(?:what|why|how|who|where)(?: much| many| long)? {AUXILIARY}|what's|how come|any ideas?|the difference"
        rf"|(?:is|are) there|(?:should|do|can) (?:i|we)|(?:does|will|would) (?:it|this|that)|vs)\b",
        needs=Words(
            "what, what's, why, how, who, where, any, difference, there, should, do, can, does, will, would, vs"
        ),
        kind="question",
        force="hint",
        hits=["it retries twice why is that", "tabs vs spaces"],
        misses=["that is what i wanted"],
    ),
    Cue(
        "tag-question",
        rf"(?:^| ){TAG} \?$|(?:^right|(?<!the)(?<!not)(?<!n't)(?<!look)(?<!looks) right"
        r"| or not?|^isn't it| (?:do they|will it|does it|is it))$",
        needs=Words("right, correct, yes, no, it, they, not"),
        kind="question",
        force="mark",
        hits=["it is utc right?", "editors can publish or not"],
        misses=["the logo on the right"],
    ),
    Cue(
        "doubting-report",
        rf"\b(?:{FAULT} (?:\w+ ){{0,3}}|now |(?:should|i think|i want|we want) .*)\?$",
        needs=["?"],
        force="wish",
        hits=["the page is blank now?", "it should be lower case?"],
        misses=["the page is cached?"],
    ),
    Cue(
        "question-mark",
        r"\?$",
        needs=["?"],
        kind="question",
        force="mark",
        hits=["so it runs twice?"],
        misses=["it runs twice"],
    ),
    Cue(
        "prohibition",
        r"^(?:don't|do not|never|no more|no need)\b(?! (?:mind|worry|bother|know|think|see)\b)",
        force="bid",
        hits=["don't log the token"],
        misses=["i don't know", "never mind"],
    ),
    Cue(
        "plain-fault",
        rf"\b{OUT_OF_ORDER}\b",
        kind="action",
        force="fault",
        decisive=True,
        hits=["that didn't work"],
        misses=["that did work"],
    ),
    Cue(
        "fault-report",
        rf"\b{FAULT}\b(?!')|\w's (?:gone|down|dead|empty|off)\b",
        needs=Words(frozenset(max(phrase.split(), key=len) for phrase in FAULT), "gone, down, dead, empty, off"),
        kind="action",
        force="fault",
        hits=["the export is broken", "the api's down"],
        misses=["the debugger is attached"],
    ),
    Cue(
        "wish",
        rf"\b{WISH}\b",
        kind="action",
        force="wish",
        hits=["the header should be blue"],
        misses=["the shoulder strap"],
    ),
    Cue(
        "pleasantry",
        rf"^{Words(HELLO, THANKS, APPROVAL, GOODBYE)}(?!\S)",
        kind="greeting",
        force="social",
        hits=["cheers for that"],
        misses=["history is empty"],
    ),
    Cue(
        "negative-report",
        rf"\b{NEGATED} \w",
        kind="action",
        force="fault",
        hits=["the form does not submit"],
        misses=["the form submits"],
    ),
    Cue(
        "praise",
        rf"\b{Words(PRAISE, THANKS)}\b(?!')",
        kind="greeting",
        force="social",
        hits=["the client loved it"],
        misses=["the client saw it"],
    ),
    Cue(
        "unlisted-verb",
        rf"^(?!{NO_VERB} )[a-z]+(?<!ing)(?<!ed)(?<![^s]s)(?<!ly) (?:up |out |down )?{_OBJECT}\b(?!')",
        needs=_OBJECT,
        kind="action",
        force="bid",
        hits=["dockerize it", "udpate the readme"],
        misses=["clicking the logo", "in the header"],
    ),
    Cue(
        "says-what-you-did",
        r"^(?:you|you've)(?: have| just| also| only)* (?:\w+ed|left|forgot|lost|put|made|took|got|wrote|did|undid)\b",
        force="plain",
        hits=["you forgot the caption", "you've just renamed both"],
        misses=["you rock"],
    ),
    Cue("statement", rf"^{PRONOUN}\b(?!')", force="plain", hits=["i tried it"], misses=["items overlap"]),
)
