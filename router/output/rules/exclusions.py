"""A shape that the person rules out: "not a checklist". These rules read the whole prompt."""

from router.cascade.rules import Cue, CueTable, Hit
from router.output.labels import SHAPES
from router.text.clauses import Clause
from router.text.word_lists import Words

REFUSING = Words("""
    not, no, skip, without, don't want, don't need, don't give me, don't make, don't make it, don't write, don't,
    do not, do not want, do not need, instead of, rather than, forget, not looking for, not asking for,
    no need for, not after
""")
_OPENS_A_REFUSAL = frozenset(phrase.partition(" ")[0] for phrase in REFUSING)
_FILLER = Words("a, an, the, any, another, full, whole, detailed, long, day by day, step by step")
# The kind of a shape does not bring it back: "no content calendar".
_KIND = Words("content, posting, editorial, marketing, daily, weekly, monthly, study, travel, meal, workout, formal")


def ruling_out(shape: str, names: Words) -> Cue:
    return Cue(
        f"rules-out-{shape}",
        rf"\b{REFUSING} (?:{_FILLER} ){{0,3}}(?:{_KIND} |\w+ n?or (?:an? )?)?{names}\b",
        needs=names,
        excludes=shape,
        hits=[f"i don't want a {min(names)}", f"no weekly {min(names)}", f"without dates or a {min(names)}"],
        misses=[f"i want a {min(names)}"],
    )


EXCLUSIONS = CueTable(*(ruling_out(shape, Words(shape, each.ruled_out_by)) for shape, each in sorted(SHAPES.items())))


def ruled_out(whole: Clause) -> list[Hit]:
    """Most prompts name a shape and refuse none, and these patterns are slow to compile and to search."""
    return [] if _OPENS_A_REFUSAL.isdisjoint(whole.words) else EXCLUSIONS.scan(whole)
