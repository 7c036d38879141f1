"""A shape that the person rules out: "not a checklist". These rules read the whole prompt."""

from router.cascade.rules import Cue, CueTable
from router.output.labels import Shape
from router.text.words import Words

REFUSING = Words("not, no, skip, without, don't want, don't need, don't give me, don't, instead of, rather than")
_NAMES = {
    **{shape: Words(shape) for shape in Shape},
    Shape.PROJECT: Words("plan, project, project plan, action plan, steps"),
    Shape.CHECKLIST: Words("checklist, list, bullet points, bullets"),
    Shape.COMPARISON: Words("comparison, compare"),
    Shape.DOCUMENT: Words("document, essay, prose"),
}

EXCLUSIONS = CueTable(
    *(
        Cue(
            f"rules-out-{shape}",
            rf"\b{REFUSING} (?:an? |the |any |another )?{names}\b",
            needs=names,
            excludes=shape,
            hits=[f"i don't want a {min(names)}"],
            misses=[f"i want a {min(names)}"],
        )
        for shape, names in _NAMES.items()
    )
)
