"""Wording that tells items from steps, or implies a shape. These rules read the sentence that asks.

A `topical` cue makes the noun after its verb a topic: "compare budget trackers" wants no tracker. A cue that
`yields` is dropped when that noun names another shape: "build a budget" is no project.
"""

from router.cascade.rules import Cue, CueTable
from router.output.word_lists import HOW, LAYOUT, MAILS, SOCIAL_POSTS, WRITTEN_PIECES
from router.text.word_lists import Words

ITEM_VERB = Words("give me, list, suggest, brainstorm, recommend, what are some, come up with, name, think of")
PROCESS_VERB = Words("""
    write, outline, draft, edit, review, publish, schedule, coordinate, research, record, promote, plan, revise,
    film, shoot, produce, proofread, distribute, post, release, create
""")
LATER_STAGE = Words("edit, review, publish, schedule, coordinate, promote, revise, distribute, release")
VENTURE = Words("""
    build, building, develop, developing, launch, launching, start, starting, open, opening, migrate, migrating,
    renovate, renovating, found, founding, publish, publishing
""")
PLATFORM = Words("""
    android, ios, iphone, ipad, react, python, django, flutter, swift, kotlin, javascript, typescript, rust, node,
    rails, vue, java, the web, windows, macos, linux
""")
OUTLET = Words("""
    site, website, blog, client, clients, company, business, brand, newsletter, store, shop, startup, agency,
    magazine, publication, channel, firm, homepage, substack
""")
PIECES = Words(WRITTEN_PIECES, MAILS, SOCIAL_POSTS)
_A_TABLE = rf"^(?:(?!(?:on|about|of) )\S+ ){{0,6}}{LAYOUT} (?:(?:that|which|to|for) )?"

SIGNALS = CueTable(
    Cue(
        "compares",
        r"^(?:compare|contrast|weigh|choose between|decide between)\b",
        shape="comparison",
        decisive=True,
        topical=True,
        hits=["compare budget trackers", "help me decide between two flats"],
        misses=["a poem to compare her to the sea"],
    ),
    Cue(
        "tracks",
        r"^(?:track (?:my|our|the|all|which|who|what|each|every)|keep track|keep tabs)\b",
        needs=["track", "tabs"],
        shape="tracker",
        decisive=True,
        topical=True,
        hits=["track my invoices", "help me keep track of my books"],
        misses=["track workouts for sprinters"],
    ),
    Cue(
        "table-that-compares",
        rf"{_A_TABLE}(?:compar(?:es?|ing)|contrast(?:s|ing)?)\b",
        needs=LAYOUT,
        shape="comparison",
        decisive=True,
        topical=True,
        hits=["draw up a chart comparing three vans", "a table that contrasts oak and ash"],
        misses=["an essay on a chart comparing wages"],
    ),
    Cue(
        "table-that-tracks",
        rf"{_A_TABLE}(?:track(?:s|ing)?|keep(?:s|ing)? track|log(?:ging)?)\b",
        needs=LAYOUT,
        shape="tracker",
        decisive=True,
        topical=True,
        hits=["I need a simple sheet for tracking loans"],
        misses=["a poem about a chart tracking rain"],
    ),
    Cue(
        "merits-of-each",
        r"^(?:\S+ ){0,5}(?:benefits|advantages|merits|implications|risks) of .* (?:vs|compared (?:to|with)) ",
        needs=["vs", "compared"],
        shape="comparison",
        topical=True,
        hits=["what are the benefits of oil versus gas heating"],
        misses=["the benefits of oil heating"],
    ),
    Cue(
        "what-to-pack",
        r"^what (?:(?:do|should|must) (?:i|we) (?:need to )?|to )(?:pack|bring)\b",
        needs=["pack", "bring"],
        shape="checklist",
        content_mode=True,
        decisive=True,
        topical=True,
        hits=["what should we bring for 3 days in the Alps"],
        misses=["what is a wolf pack"],
    ),
    Cue(
        "breaks-into-tasks",
        r"^(?:break|split|decompose|turn)\b.* into (?:\w+ )?(?:tasks|subtasks|steps|phases|milestones|tickets)\b",
        needs=["into"],
        shape="project",
        content_mode=False,
        topical=True,
        hits=["break the office move into small tasks"],
        misses=["break my salary into categories"],
    ),
    Cue(
        "programs",
        rf"^(?:build|develop|code|implement|create|make) (?:\w+ ){{1,6}}"
        rf"(?:for|in|with|using|on) {PLATFORM}\b(?! \w+s\b)",
        needs=PLATFORM,
        shape="project",
        content_mode=False,
        intent="build",
        topical=True,
        hits=["code an expense tracker in Flutter"],
        misses=["make a curriculum for Python beginners"],
    ),
    Cue(
        "process-words",
        rf"^(?:{PROCESS_VERB} )+(?:and |then )+(?:{PROCESS_VERB} )?(?:and )?{LATER_STAGE}\b"
        rf"|^(?:research|outline|plan) (?:and )?(?:write|draft|record|film|produce)\b",
        needs=PROCESS_VERB,
        shape="project",
        content_mode=False,
        decisive=True,
        topical=True,
        hits=["write and publish 4 guides", "research, draft and edit six essays", "plan and write 5 posts"],
        misses=["write 4 guides", "tips on how to write and publish"],
    ),
    Cue(
        "process-verb",
        r"^(?:coordinate|schedule|publish|edit|review|organize|organise|produce|commission|sort) (?!for\b)",
        content_mode=False,
        hits=["coordinate six guest posts"],
        misses=["schedule for the open day"],
    ),
    Cue(
        "steps-to-a-venture",
        rf"^(?:(?:give|write|create|make|what are|i need|outline|list) )?(?:(?:me|a|an|the|NUM|action|step by step) )*"
        rf"(?:steps|plan) (?:to|for) {VENTURE} (?:a|an|my|our)\b",
        needs=VENTURE,
        shape="project",
        content_mode=False,
        decisive=True,
        topical=True,
        hits=["steps to open a cafe", "give me a step by step plan for launching my course"],
        misses=["steps to open the bonnet", "a workout plan to build my legs"],
    ),
    Cue(
        "asks-for-steps",
        r"\b(?:steps to|steps for|step by step|go about|process of|process for|process to|walk me through)\b",
        shape="project",
        content_mode=False,
        hits=["steps to descale a kettle"],
        misses=["a stepping stone"],
    ),
    Cue(
        "plan-to",
        r"\b(?:plan|strategy|roadmap) to\b",
        shape="project",
        content_mode=False,
        yields=True,
        hits=["a plan to clear my debts"],
        misses=["a meal plan to lose weight"],
    ),
    Cue(
        "asks-how",
        rf"^{HOW}\b",
        content_mode=False,
        topical=True,
        hits=["how do I descale a kettle"],
        misses=["tips on how to nap"],
    ),
    Cue(
        "item-verb",
        rf"^{ITEM_VERB}\b",
        content_mode=True,
        hits=["suggest a few"],
        misses=["a suggestion box"],
    ),
    Cue(
        "top-n",
        r"\b(?:top|best) (?:NUM|three|five|seven|ten|twenty)\b(?! (?:day|week|month|hour|night|minute|year))",
        shape="checklist",
        content_mode=True,
        yields=True,
        hits=["top 5 laptops"],
        misses=["the top shelf", "the best 3 day trip from Rome"],
    ),
    Cue(
        "pieces-on-topic",
        rf"\b{PIECES} (?:on|about)\b",
        content_mode=True,
        hits=["3 articles about bees"],
        misses=["3 articles for my site"],
    ),
    Cue(
        "pieces-for-outlet",
        rf"\b{WRITTEN_PIECES} (?:(?:on|about) (?:[\w']+ ){{1,6}})?"
        rf"for (?:(?:my|our|a|an|the|this|their) (?:[\w']+ ){{0,3}})?{OUTLET}\b(?! (?:owners?|people)\b)",
        shape="project",
        content_mode=False,
        hits=["3 articles for my site", "blog posts for a client's new website", "essays on tea for our blog"],
        misses=["3 stories for my daughter"],
    ),
    Cue(
        "weighs-options",
        r"\b(?:vs|pros and cons|which is better|is it better|which one|better to)\b"
        r"|^(?:should (?:i|we)|which|is|are) .* or \w"
        r"|^(?:which|what(?! \w+s\b)) (?:\w+ ){1,4}should (?:i|we) (?:buy|get|choose|pick|use)\b",
        needs=Words("vs, pros, which, better, or, should"),
        shape="comparison",
        yields=True,
        hits=["tea vs coffee", "should I rent or buy", "what kettle should I buy"],
        misses=["a comparable offer", "what plants should I buy", "what should I get my aunt"],
    ),
    Cue(
        "asks-the-cost",
        r"^(?:how much)\b.*\b(?:cost|budget|spend|save|set aside)\b|^estimate .*\b(?:costs?|expenses)\b",
        needs=Words("much, estimate"),
        shape="budget",
        hits=["how much does a loft conversion cost", "estimate our moving costs"],
        misses=["how much water do ferns need"],
    ),
    Cue(
        "studies",
        rf"^(?:{HOW} )?(?:learn|teach|study|master)\b",
        needs=Words("learn, teach, study, master"),
        shape="curriculum",
        yields=True,
        hits=["learn to knit", "how can I teach myself Greek"],
        misses=["machine learning jobs"],
    ),
    Cue(
        "time-in-a-place",
        r"^(?:plan |spend |spending )?(?:a |an |my |our |the )?(?:\w+ ){0,2}"
        r"(?:days|nights|weeks|week|weekend|fortnight|day|hours) (?:in|around|across|through|touring|exploring)\b",
        needs=Words("days, nights, weeks, week, weekend, fortnight, day, hours"),
        shape="itinerary",
        yields=True,
        hits=["nine days in Vietnam", "plan a long weekend in Ghent"],
        misses=["what to cook on busy days in winter"],
    ),
    Cue(
        "what-to-do-there",
        r"\b(?:things|places|what) to (?:do|see|visit|eat) (?:in|near|around)\b",
        intent="travel",
        hits=["things to do in Ghent"],
        misses=["things to do with old jars"],
    ),
    Cue(
        "plans-a-trip",
        r"\bplan (?:out |for |of )?(?:a|an|my|our|the) (?:[\w']+ ){0,4}(?:trip|vacation|holiday|getaway|honeymoon)\b",
        needs=["plan"],
        shape="itinerary",
        yields=True,
        hits=["I need a plan for a cycling trip along the Danube"],
        misses=["a plan for a kitchen"],
    ),
)

# "Help me" stands before the opener, so this table reads the polite words too.
ASKING_FOR_HELP = CueTable(
    Cue(
        "helps-write-pieces",
        rf"\bhelp (?:me |us )?(?:to )?(?:write|produce|publish) (?:(?!an? )\w+ ){{0,4}}{WRITTEN_PIECES}\b",
        needs=["help"],
        shape="project",
        content_mode=False,
        topical=True,
        hits=["help me write 8 articles"],
        misses=["help me write a letter about my blogs"],
    ),
)
