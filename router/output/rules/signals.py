"""Wording that tells items from steps, or implies a shape. These rules read the sentence that asks."""

from router.cascade.rules import Cue, CueTable
from router.output.rules.items import WRITTEN_PIECES
from router.text.words import Words

ITEM_VERB = Words("give me, list, suggest, brainstorm, recommend, what are some, come up with, name")
STEP_PHRASE = Words("""
    help me write, plan to, steps to, steps for, step by step, how do i, how can i, how do we, how to, go about,
    help me plan
""")
PROCESS_VERB = Words("write, outline, draft, edit, review, publish, schedule, coordinate, research, record, promote")
MAKING = Words("build, develop, launch, migrate, renovate, start, open, set up, implement, remodel")
OUTLET = Words("site, website, blog, client, clients, company, business, brand, newsletter, store, shop, startup")

SIGNALS = CueTable(
    Cue(
        "item-verb",
        rf"\b{ITEM_VERB}\b",
        content_mode=True,
        hits=["suggest a few"],
        misses=["a suggestion box"],
    ),
    Cue(
        "top-n",
        r"\b(?:top) (?:NUM|three|five|ten)\b",
        shape="checklist",
        content_mode=True,
        hits=["top 5 laptops"],
        misses=["the top shelf"],
    ),
    Cue(
        "asks-for-steps",
        rf"\b{STEP_PHRASE}\b",
        shape="project",
        content_mode=False,
        hits=["steps to open a cafe"],
        misses=["a stepping stone"],
    ),
    Cue(
        "process-words",
        rf"\b{PROCESS_VERB} (?:{PROCESS_VERB} )*and {PROCESS_VERB}\b",
        shape="project",
        content_mode=False,
        decisive=True,
        hits=["write and publish 4 guides"],
        misses=["write 4 guides"],
    ),
    Cue(
        "makes-something",
        rf"^{MAKING} (?:a|an|my|our)\b",
        shape="project",
        content_mode=False,
        hits=["build a shed"],
        misses=["a routine to build muscle"],
    ),
    Cue(
        "pieces-on-topic",
        rf"\b{WRITTEN_PIECES} (?:on|about)\b",
        content_mode=True,
        hits=["3 articles about bees"],
        misses=["3 articles for my site"],
    ),
    Cue(
        "pieces-for-outlet",
        rf"\b{WRITTEN_PIECES} for (?:my|our|a|the|this) (?:\w+ ){{0,2}}{OUTLET}\b",
        shape="project",
        content_mode=False,
        hits=["3 articles for my site"],
        misses=["3 stories for my daughter"],
    ),
    Cue(
        "weighs-options",
        r"\b(?:compare|vs|pros and cons|which is better|better to)\b",
        shape="comparison",
        hits=["tea vs coffee"],
        misses=["a comparable offer"],
    ),
    Cue(
        "tracks",
        r"^(?:track|keep track|help me track)\b",
        shape="tracker",
        hits=["track my invoices"],
        misses=["a talk track"],
    ),
    Cue(
        "studies",
        r"\b(?:learn|teach me|teach myself|study for)\b",
        shape="curriculum",
        hits=["learn to knit"],
        misses=["machine learning jobs"],
    ),
)
