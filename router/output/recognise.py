"""Find an engine's own shapes and intents in a prompt, and fit the built-in odds to its catalog."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from router.cascade.rules import Cue, CueTable, Hit
from router.output.catalog import Catalog
from router.output.features import FINDING, Analysis
from router.output.labels import SHAPES, Reading
from router.output.request import Request, name_ends_at
from router.output.rules import request_hits
from router.output.rules.exclusions import ruling_out
from router.output.word_lists import HANDING_OVER, MAKING, plural
from router.text.clauses import Clause
from router.text.clean import clean
from router.text.word_lists import Words

Heads = dict[str, dict[str, float]]

# After any other opener the named thing exists already, or is asked about: "summarise the slides".
_ASKING_FOR_IT = frozenset({"", "turn", "convert", "get", "have", *HANDING_OVER, *MAKING}) - FINDING - {"describe"}
# One of these after a name makes it a sentence's subject, or one of two things.
_NOT_THE_RESULT = Words("is, are, has, have, does, do, can, could, should, would, will, vs, or")
# The share of a shape's odds that goes to its less usual content mode.
_OTHER_MODE = 0.01
_NAMED = 0.99


class Adapted(NamedTuple):
    heads: Heads
    removed: float
    """The odds that went to shapes which the catalog has removed."""
    own: Mapping[str, float]
    """The odds that the catalog's own names and examples gave to each shape."""


class Recogniser:
    """Built once for a catalog, from what it adds to the built-in records."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._usual = {shape: _usual_reading(catalog, shape) for shape in catalog.shapes}
        names, mentions = {}, {}
        for shape, record in sorted(catalog.shapes.items()):
            built_in = SHAPES.get(shape)
            names[shape] = _phrases(record.names - built_in.names if built_in else record.names)
            mentions[shape] = _inflected(Words(names[shape], _phrases(() if built_in else (shape, record.label))))
        self._names = CueTable(*(_cue("names", shape, each, decisive=True) for shape, each in names.items() if each))
        self._mentions = CueTable(*(_cue("mentions", shape, each) for shape, each in mentions.items() if each))
        self._exclusions = CueTable(*(ruling_out(shape, each) for shape, each in mentions.items() if each))
        self.tables = (self._names, self._exclusions)

    def mentioned(self, clause: Clause) -> set[str]:
        return {hit.cue.labels["shape"] for hit in self._mentions.scan(clause)}

    def head_name(self, request: Request) -> Hit | None:
        """The name that ends the noun phrase of a request, unless a longer built-in one does."""
        hits = [hit for hit in _every_hit(self._names, request.order) if _is_head(request, hit)]
        if not hits:
            return None
        longest = min(hits, key=lambda hit: hit.match.start())
        rivals = (hit for hit in request_hits(request) if hit.cue.name.startswith("names-"))
        return None if any(hit.match.start() < longest.match.start() for hit in rivals) else longest

    def amend(self, analysis: Analysis) -> Analysis:
        """Add the hits of the catalog's own names, and drop those of the shapes that it lacks."""
        request, shapes = analysis.request, self._catalog.shapes
        exclusions = self._exclusions.scan(analysis.message.whole)
        analysis.excluded.update(hit.cue.excludes or "" for hit in exclusions)
        hits = [hit for hit in analysis.hits if (hit.cue.labels.get("shape") or hit.cue.excludes) in (None, *shapes)]
        analysis.conclusive = [hit for hit in analysis.conclusive if hit in hits]
        asks = request.opener in _ASKING_FOR_IT and request.link not in _NOT_THE_RESULT
        named = self.head_name(request) if asks and not any(hit.cue.topical for hit in analysis.hits) else None
        if named and named.cue.labels["shape"] not in analysis.excluded:
            hits = [named, *(hit for hit in hits if "shape" not in hit.cue.labels)]
            analysis.own_name, analysis.conclusive = named, [named]
            analysis.counted_pieces = analysis.two_readings = False
        analysis.hits = hits + exclusions
        return analysis

    def adapt(self, heads: Heads, analysis: Analysis) -> Adapted:
        """The odds over the built-in labels, as odds over the catalog's."""
        catalog, own = self._catalog, self._shape_odds(heads, analysis)
        rest, removed = 1 - sum(own.values()), 0.0
        readings = dict.fromkeys(catalog.class_names.values(), 1e-12)
        for name, chance in heads["reading"].items():
            shape = name.partition(" ")[0]
            if shape not in catalog.shapes:
                removed += rest * chance
            else:
                readings[name if name in readings else self._usual[shape].class_name] += rest * chance
        for shape, chance in own.items():
            modes, usual = catalog.shapes[shape].content_modes, self._usual[shape].content_mode
            for mode in modes:
                share = 1 - _OTHER_MODE * (len(modes) - 1) if mode == usual else _OTHER_MODE
                readings[Reading(shape, mode).class_name] += chance * share
        intents = {intent: heads["intent"].get(intent, 1e-12) for intent in catalog.intents}
        total = sum(intents.values()) or 1.0
        scope = 1 - rest * heads["in_scope"]["no"]
        adapted = {
            **heads,
            "reading": readings,
            "intent": {intent: chance / total for intent, chance in intents.items()},
            "in_scope": {"yes": scope, "no": 1 - scope},
        }
        return Adapted(adapted, removed, own)

    def _shape_odds(self, heads: Heads, analysis: Analysis) -> dict[str, float]:
        return {analysis.own_name.cue.labels["shape"]: _NAMED} if analysis.own_name else {}


def _usual_reading(catalog: Catalog, shape: str) -> Reading:
    """A shape in its usual content mode, unless the matrix has it in the other one only."""
    record = catalog.shapes[shape]
    modes = sorted(record.content_modes, reverse=record.usually_items is not False)
    readings = [Reading(shape, mode) for mode in modes]
    return next((each for each in readings if any(each in row for row in catalog.rows.values())), readings[0])


def _phrases(names: Iterable[str]) -> Words:
    """Names as a prompt's words would have them."""
    split = (clean(name.replace("_", " ")).whole.words for name in names)
    return Words(frozenset(" ".join(words) for words in split if re.fullmatch(r"[\w']+", "".join(words))))


def _inflected(names: Words) -> Words:
    forms = {form for name in names if name[1:] for form in (plural(name), name.removesuffix("s"))}
    return Words(names, frozenset(forms))


def _cue(kind: str, shape: str, names: Words, *, decisive: bool = False) -> Cue:
    return Cue(f"{kind}-{shape}", rf"\b{names}(?![\w'])", needs=names, shape=shape, decisive=decisive)


def _every_hit(table: CueTable, clause: Clause) -> list[Hit]:
    return [Hit(hit.cue, clause, match) for hit in table.scan(clause) for match in hit.cue.regex.finditer(clause.text)]


def _is_head(request: Request, hit: Hit) -> bool:
    """Whether a hit in `request.order` starts inside the phrase that names the result, and ends it."""
    before = len(request.clause.words) - len(request.order.words)
    start = before + request.order.text.count(" ", 0, hit.match.start())
    end = start + hit.match[0].count(" ") + 1
    inside = request.phrase_end - len(request.phrase.words) <= start < request.phrase_end
    return inside and (end >= request.phrase_end or name_ends_at(request.clause, end))
