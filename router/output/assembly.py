"""Build the decision from a finding: its alternatives, its evidence and the facts read from the prompt."""

from collections.abc import Mapping

from router.cascade.decision import Evidence
from router.cascade.rules import evidence
from router.classifier.calibration import share_out
from router.output.catalog import Reading, Shape
from router.output.decision import Output, OutputAlternative
from router.output.features import Analysis
from router.output.finding import CALENDAR, ITEMS, PLAN, Finding
from router.output.matrix import valid_readings
from router.output.pins import Pins
from router.output.properties import custom_properties
from router.output.title import sentence, title
from router.text.clean import Message

_ALTERNATIVES = 3
# A routine of steps beside a routine of items is little choice for a person. A to-do list beside a list is one.
_SAME_SHAPE = 0.25


def alternatives(
    found: Finding, odds: Mapping[Reading, float], analysis: Analysis, pins: Pins
) -> tuple[OutputAlternative, ...]:
    """The second reading, the other ways to read counted pieces, then the likeliest of the rest."""
    worth = {reading: odds[reading] for reading in valid_readings(found.intent, pins)}
    del worth[found.reading]
    shape, mode = found.reading
    if shape is not Shape.CHECKLIST and (twin := Reading(shape, not mode)) in worth:
        worth[twin] *= _SAME_SHAPE
    ranked = sorted(worth, key=worth.__getitem__, reverse=True)
    odds_in_order = [worth[reading] for reading in ranked[: 2 * _ALTERNATIVES]]
    shares = share_out(found.confidence, [*odds_in_order[:_ALTERNATIVES], sum(odds_in_order[_ALTERNATIVES:])])
    if found.second or analysis.counted_pieces:
        pieces = [r for r in (ITEMS, PLAN, CALENDAR) if analysis.counted_pieces and r.shape not in analysis.excluded]
        ranked = [reading for reading in dict.fromkeys([found.second, *pieces, *ranked]) if reading in worth]
    return tuple(
        OutputAlternative(shape=shape, content_mode=mode, confidence=share)
        for (shape, mode), share in zip(ranked[:_ALTERNATIVES], shares, strict=False)
    )


def assemble(
    found: Finding,
    others: tuple[OutputAlternative, ...],
    message: Message,
    analysis: Analysis,
    pins: Pins,
    *,
    callers_hit: Evidence | None,
    confident: bool,
) -> Output:
    hits = [callers_hit] if callers_hit else []
    hits += [hit.evidence(message) for hit in analysis.hits]
    for name, quantity in (("item-count", analysis.count), ("time-horizon", analysis.horizon)):
        if quantity:
            hits.append(evidence(name, message, *message.locate(quantity.start, quantity.end)))
    shape, mode = found.reading
    return Output(
        intent=found.intent,
        shape=shape,
        content_mode=mode,
        complexity=found.complexity,
        time_horizon_days=analysis.horizon.value if analysis.horizon else None,
        item_count=analysis.count.value if analysis.count else None,
        custom_properties=custom_properties(message),
        title=title(message, analysis.request),
        request=sentence(message, analysis.request),
        scheduler=shape.scheduler,
        groups=shape.groups,
        corrections=found.corrections,
        alternatives=others,
        pinned=pins.names(),
        confidence=found.confidence,
        scores=found.scores,
        confident=confident,
        ambiguous=found.second is not None,
        source=found.source,
        reasoning=found.reasoning,
        evidence=tuple(hits),
    )
