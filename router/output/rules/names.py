"""Names of results. These rules read the request up to its head noun, and so never its topic."""

from router.cascade.rules import Cue, CueTable
from router.output.labels import Shape
from router.output.rules.vocabulary import END, LONG_WORKS, SHAPE_NAMES, SOFTWARE
from router.text.words import Words

AUTHORING = Words("write, draft, finish, publish, create, produce, record, make, plan, outline")
DEVELOPING = Words("build, develop, code, create, make, design, launch, ship, set up, implement")

# The first hit counts. "Posting schedule" is a calendar because calendars come before schedules.
NAMED_SHAPES = CueTable(
    *(
        Cue(
            f"names-{shape}",
            rf"\b{names}{END}",
            needs={name.rpartition(" ")[2] for name in names},
            shape=shape,
            decisive=shape is not Shape.CHECKLIST,
            hits=[f"make a short {min(names)} for me"],
            misses=[f"ideas about my {min(names)}"],
        )
        for shape, names in SHAPE_NAMES.items()
    ),
    Cue(
        "long-work",
        rf"^{AUTHORING} .*\b{LONG_WORKS}{END}",
        needs=LONG_WORKS,
        shape="project",
        content_mode=False,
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
        decisive=True,
        hits=["build a calendar app"],
        misses=["suggest a calendar app"],
    ),
)
