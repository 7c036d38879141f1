"""Rules on the noun that names the result. They read the request up to that noun, and so never its topic."""

from router.cascade.rules import Cue, CueTable
from router.output.labels import SHAPES, Shape
from router.output.word_lists import IRREGULAR_PLURALS, ITEM_NOUNS, LAYOUT, LONG_WORKS, SOFTWARE, STEP_NOUNS
from router.text.word_lists import Words

END = r"(?: \?)?$"
"""Closes a pattern on the head noun, which is the last word of the phrase."""

AUTHORING = Words("write, draft, finish, publish, create, produce, record, make, plan, outline")
DEVELOPING = Words("build, develop, code, create, make, design, launch, ship, set up, implement")
AMOUNT = Words("""
    NUM, two, three, four, five, six, seven, eight, nine, ten, eleven, twelve, thirteen, fourteen, fifteen,
    sixteen, seventeen, eighteen, nineteen, twenty, thirty, forty, fifty, sixty, seventy, eighty, ninety, hundred,
    dozen, couple
""")
MEASURE = Words("""
    seconds, minutes, mins, hours, hrs, days, nights, weeks, weekends, months, quarters, years, words, characters,
    pages, sentences, paragraphs, lines, dollars, euros, pounds, bucks, people, guests, kids, children, adults,
    miles, times
""")
SUPPLYING = Words("""
    write, draft, compose, create, make, generate, give, provide, come up with, think of, think up, list, suggest,
    recommend, brainstorm, name, share, show, tell, find, get, send, need, i need, we need, i want, we want, gimme,
    i'd like, i would like, propose, invent, pen, craft, offer, enumerate, identify, describe, what are, compile
""")
_BEFORE_AMOUNT = Words("me, us, a, the, my, some, top, best, about, around, up, down, exactly, another, list of, half")
# A number of these is as often a sequence or a course as a list.
_IN_SEQUENCE = Words("emails, mails, lessons, sessions, classes, workshops, modules, episodes, touches")
_PLURAL = rf"(?:\w+[^\Wsu]s|{IRREGULAR_PLURALS})"
_INTENT_OF = {
    **dict.fromkeys(("food", "media", "gifts", "exercises"), "personal"),
    **dict.fromkeys(("written-pieces", "titles"), "create"),
    "sights": "travel",
}


NAMED_SHAPES = CueTable(
    *(
        Cue(
            f"{'names' if firm else 'suggests'}-{shape}",
            rf"\b{names}{'' if shape is Shape.DOCUMENT else f'(?: {LAYOUT})?'}{END}",
            needs={name.rpartition(" ")[2] for name in names},
            shape=shape,
            decisive=firm,
            hits=[f"make a short {min(names)} for me"],
            misses=[f"ideas about my {min(names)}"],
        )
        for firm in (True, False)
        for shape, record in sorted(SHAPES.items())
        if (names := record.names if firm else record.loose_names)
    )
)

UNDERTAKINGS = CueTable(
    Cue(
        "long-work",
        rf"^{AUTHORING} .*\b{LONG_WORKS}{END}",
        needs=LONG_WORKS,
        shape="project",
        content_mode=False,
        intent="create",
        decisive=True,
        hits=["help me write a cookbook"],
        misses=["recommend a novel", "write a book review"],
    ),
    Cue(
        "software",
        rf"^{DEVELOPING} .*\b{SOFTWARE}{END}",
        needs=SOFTWARE,
        shape="project",
        content_mode=False,
        intent="build",
        decisive=True,
        hits=["build a calendar app"],
        misses=["suggest a calendar app"],
    ),
)

COUNTED = CueTable(
    Cue(
        "counted-things",
        rf"^(?:{SUPPLYING} )?(?:{_BEFORE_AMOUNT} ){{0,4}}{AMOUNT} (?!{MEASURE}\b|(?:day|week|month|year)\b)"
        rf"(?!.*follow ups)(?:[\w']+ ){{0,5}}(?:subject lines|(?!{Words(MEASURE, _IN_SEQUENCE)}\b){_PLURAL}){END}",
        needs=AMOUNT,
        shape="checklist",
        content_mode=True,
        decisive=True,
        hits=["give me 7 houseplants for a dark flat", "twelve hiring criteria", "a dozen fonts"],
        misses=["10 days in Peru", "dinner for 6 vegans", "write 300 words on frogs", "merge five warehouses"],
    )
)

ITEMS = CueTable(
    Cue(
        "names-steps",
        rf"\b{STEP_NOUNS}{END}",
        content_mode=False,
        hits=["give me a list of instructions for the boiler"],
        misses=["an essay about the steps of a cathedral"],
    ),
    *(
        Cue(
            f"items-{kind}",
            rf"\b{nouns}{END}",
            needs={noun.rpartition(" ")[2] for noun in nouns},
            shape="checklist",
            content_mode=True,
            intent=_INTENT_OF.get(kind),
            decisive=True,
            hits=[f"suggest some good {min(nouns)} for beginners"],
            misses=[f"write an essay about {min(nouns)}"],
        )
        for kind, nouns in ITEM_NOUNS.items()
    ),
    Cue(
        "list-of-things",
        r"\b(?:list|listing|bunch|handful) of\b",
        shape="checklist",
        content_mode=True,
        decisive=True,
        hits=["make a list of the hardiest ferns"],
        misses=["a poem about a list of chores"],
    ),
)
