"""Rules on the names that a catalog adds: where one names the result, and where it is only mentioned."""

import re
from collections.abc import Iterable, Mapping

from router.cascade.rules import Cue, CueTable, Hit
from router.output.features import FINDING, Analysis
from router.output.request import Request, name_ends_at
from router.output.rules import request_hits
from router.output.word_lists import HANDING_OVER, MAKING, plural
from router.text.clauses import Clause
from router.text.clean import clean
from router.text.word_lists import Words

# After any other opener the named thing exists already, or is asked about: "summarise the slides".
_ASKING_FOR_IT = frozenset({"", "turn", "convert", "get", "have", *HANDING_OVER, *MAKING}) - FINDING - {"describe"}
# One of these after a name makes it a sentence's subject, or one of two things.
_NOT_THE_RESULT = Words("is, are, has, have, does, do, can, could, should, would, will, vs, or")
AS_A = r"(?:as|into|form of|format of) (?:an? )?(?:\w+ )?"
"""What leads to the name of the form that some content is to take: "chapter 3 as slides"."""
AND_A = r"(?:and|or|plus|with) (?:an? |some )?(?:\w+ )?"
"""What leads to the name of a second result."""


def phrases(names: Iterable[str]) -> Words:
    """Names as a prompt's words would have them."""
    split = (clean(name.replace("_", " ")).whole.words for name in names)
    return Words(frozenset(" ".join(words) for words in split if re.fullmatch(r"[\w']+", "".join(words))))


def inflected(names: Words) -> Words:
    """The names in the singular and in the plural, and written as one word."""
    forms = {form for name in names if name[1:] for form in (name, plural(name), name.removesuffix("s"))}
    return Words(names, frozenset(forms), frozenset(form.replace(" ", "") for form in forms))


def name_rules(
    kind: str, label: str, names: Mapping[str, Words], lead: str = "", *, decisive: bool = False
) -> CueTable:
    """A rule that finds the names of each value of `label`, which is "shape" or "intent", after the pattern `lead`."""
    cues = (
        Cue(f"{kind}-{value}", rf"\b{lead}{each}(?![\w'])", needs=each, decisive=decisive, **{label: value})  # type: ignore[arg-type]
        for value, each in names.items()
        if each
    )
    return CueTable(*cues)


def found(rules: CueTable, label: str, clause: Clause) -> set[str]:
    return {hit.cue.labels[label] for hit in rules.scan(clause)}


def asks_for_a_thing(analysis: Analysis) -> bool:
    """Whether the head of the request's noun phrase is to be made, rather than found, explained or compared."""
    request = analysis.request
    topical = any(hit.cue.topical for hit in analysis.hits)
    return request.opener in _ASKING_FOR_IT and request.link not in _NOT_THE_RESULT and not topical


def head_name(rules: CueTable, request: Request) -> Hit | None:
    """The longest name that ends the noun phrase of a request, unless a built-in one there is longer."""
    order = request.order
    every = (Hit(hit.cue, order, match) for hit in rules.scan(order) for match in hit.cue.regex.finditer(order.text))
    if not (hits := [hit for hit in every if _is_head(request, hit)]):
        return None
    longest = max(hits, key=lambda hit: len(hit.match[0]))
    rivals = (hit for hit in request_hits(request) if hit.cue.name.startswith("names-"))
    return None if any(len(hit.match[0].removesuffix(" ?")) > len(longest.match[0]) for hit in rivals) else longest


def _is_head(request: Request, hit: Hit) -> bool:
    """Whether a hit in `request.order` starts inside the phrase that names the result, and ends it."""
    before = len(request.clause.words) - len(request.order.words)
    start = before + request.order.word_at(hit.match.start())
    end = start + hit.match[0].count(" ") + 1
    inside = request.phrase_end - len(request.phrase) <= start < request.phrase_end
    return inside and (end >= request.phrase_end or name_ends_at(request.clause, end))
