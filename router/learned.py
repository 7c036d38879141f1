"""What `router learn` found out about the built-in labels: a second opinion on the cases left unsure.

The log holds mostly unsure cases, so that is all that its weights know. Sure cases never meet them.
"""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Generic

from router.cascade.flow import Case, D, T
from router.cascade.question import Question
from router.classifier import storage
from router.classifier.calibration import Classifier
from router.classifier.layers import layered
from router.classifier.model import Model
from router.errors import ConfigError
from router.output import case as output_case
from router.output.case import OutputOptions
from router.turn import case as turn_case
from router.turn.case import TurnOptions

_FORMAT, _VERSION = "router-learned", 1


@dataclass(frozen=True)
class Lesson:
    """Corrections to one subject's shipped weights, and the lowest gate at which they were precise enough."""

    corrections: Model
    threshold: float

    def for_turns(self, options: TurnOptions) -> TurnOptions:
        threshold = max(options.threshold, self.threshold)
        return replace(options, threshold=threshold, classifier=self._over(turn_case.shipped()))

    def for_outputs(self, options: OutputOptions) -> OutputOptions:
        gate = replace(options.gate, output=max(options.gate.output, self.threshold))
        return replace(options, gate=gate, classifier=self._over(output_case.shipped()))

    def _over(self, shipped: Classifier) -> Classifier:
        return replace(shipped, model=layered(shipped.model, self.corrections))


def save(path: str | os.PathLike[str], lessons: Mapping[str, Lesson]) -> None:
    header, bodies = {}, []
    for subject, lesson in lessons.items():
        model, body = lesson.corrections.pack()
        header[subject] = {"model": model, "bytes": len(body), "threshold": lesson.threshold}
        bodies.append(body)
    storage.write(path, _FORMAT, _VERSION, {"lessons": header}, b"".join(bodies))


def load(path: object) -> dict[str, Lesson]:
    """The lesson of each subject that has one: "turn" and "output"."""
    if not isinstance(path, str | os.PathLike):
        raise ConfigError(f"learned must be the path of a file from `router learn`, not {type(path).__name__}")
    header, body = storage.read(path, _FORMAT, _VERSION)
    lessons, start = {}, 0
    try:
        for subject, part in header["lessons"].items():
            model = Model.unpack(part["model"], body[start : start + part["bytes"]])
            lessons[subject] = Lesson(model, float(part["threshold"]))
            start += part["bytes"]
    except (KeyError, TypeError, ValueError, AttributeError):
        raise ConfigError(f"{path} is damaged: its header is incomplete") from None
    return lessons


def with_lesson(case: Callable[[T], Case[D]], shipped: T, learnt: T | None) -> Case[D]:
    """The case under the shipped options, with a second opinion if there are learnt ones."""
    return case(shipped) if learnt is None else _SecondOpinion(case(shipped), lambda: case(learnt))


class _SecondOpinion(Generic[D]):
    """A case that, when unsure, is tried again with the learnt weights."""

    def __init__(self, first: Case[D], second: Callable[[], Case[D]]) -> None:
        self.message, self.exchange, self._first, self._second = first.message, first.exchange, first, second

    def guess(self) -> D:
        decision = self._first.guess()
        return decision if decision.confident else self._second().guess()

    def question(self) -> Question | None:
        return self._first.question()

    def accept(self, guess: D, answer: Any, reliability: float) -> D:
        return self._first.accept(guess, answer, reliability)

    def starts_work(self, decision: D) -> bool:
        return self._first.starts_work(decision)
