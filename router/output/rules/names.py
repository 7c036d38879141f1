"""Names of results. These rules read the request up to its head noun, and so never its topic."""

from router.cascade.rules import Cue, CueTable
from router.output.rules.vocabulary import END, LONG_WORKS, LOOSE_NAMES, SHAPE_NAMES, SOFTWARE
from router.text.word_lists import Words

AUTHORING = Words("write, draft, finish, publish, create, produce, record, make, plan, outline")
DEVELOPING = Words("build, develop, code, create, make, design, launch, ship, set up, implement")

# The first hit counts. "Posting schedule" is a calendar because firm names come before loose ones.
NAMED_SHAPES = CueTable(
    *(
        Cue(
            f"{kind}-{shape}",
            rf"\b{names}{END}",
            needs={name.rpartition(" ")[2] for name in names},
            shape=shape,
            decisive=table is SHAPE_NAMES,
            hits=[f"make a short {min(names)} for me"],
            misses=[f"ideas about my {min(names)}"],
        )
        for kind, table in (("names", SHAPE_NAMES), ("suggests", LOOSE_NAMES))
        for shape, names in table.items()
    ),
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
