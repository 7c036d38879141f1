"""Take the LLM's answer through the pins and the matrix."""

from router.cascade.decision import Source
from router.output.catalog import Reading
from router.output.decision import Output
from router.output.finding import ITEMS, PLAN, Finding, described
from router.output.matrix import open_readings, repair, valid_readings
from router.output.pins import Pins
from router.output.schema import OutputAnswer, ShapeAnswer


def answered(guess: Output, answer: ShapeAnswer | OutputAnswer, pins: Pins, reliability: float) -> Finding:
    whole = answer if isinstance(answer, OutputAnswer) else guess
    intent = pins.intent or whole.intent
    reading, corrections = repair(intent, Reading(answer.shape, answer.content_mode), pins)
    if len(open_readings(pins)) == 1:
        found = Finding(intent, reading, 1.0, guess.source, guess.reasoning)
    else:
        found = Finding(intent, reading, reliability, Source.LLM, f"The LLM reads it as {described(reading)}.")

    seconds = []
    if answer.second_shape:
        mode = answer.content_mode if answer.second_content_mode is None else answer.second_content_mode
        seconds.append(repair(intent, Reading(answer.second_shape, mode), pins)[0])
    # Picking one of two readings that a rule found does not make the other go away.
    if guess.ambiguous:
        seconds += [second for second in (ITEMS, PLAN) if second in valid_readings(intent, pins)]
    found.second = next((second for second in seconds if second != reading), None)
    found.complexity = pins.complexity or whole.complexity
    found.corrections = corrections
    found.scores = {
        label: 1.0
        if getattr(pins, label) is not None
        else found.confidence
        if label in Reading._fields
        else reliability
        for label in guess.scores
    }
    return found
