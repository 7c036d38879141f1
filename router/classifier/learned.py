"""What `router learn` stores for the built-in labels: corrections to the shipped weights."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace

from router.classifier import storage
from router.classifier.calibration import Classifier
from router.classifier.layers import layered
from router.classifier.model import Model
from router.errors import ConfigError

_FORMAT, _VERSION = "router-learned", 1


@dataclass(frozen=True)
class LearnedWeights:
    """Corrections to one label set's shipped weights, and the lowest gate at which they were precise enough."""

    corrections: Model
    threshold: float

    def over(self, shipped: Classifier) -> Classifier:
        return replace(shipped, model=layered(shipped.model, self.corrections))


def save(path: str | os.PathLike[str], lessons: Mapping[str, LearnedWeights]) -> None:
    header, bodies = {}, []
    for subject, lesson in lessons.items():
        model, body = lesson.corrections.pack()
        header[subject] = {"model": model, "bytes": len(body), "threshold": lesson.threshold}
        bodies.append(body)
    storage.write(path, _FORMAT, _VERSION, {"lessons": header}, b"".join(bodies))


def load(path: str | os.PathLike[str]) -> dict[str, LearnedWeights]:
    """The weights of each label set that has some, by its name."""
    header, body = storage.read(path, _FORMAT, _VERSION)
    lessons, start = {}, 0
    try:
        for subject, part in header["lessons"].items():
            model = Model.unpack(part["model"], body[start : start + part["bytes"]])
            lessons[subject] = LearnedWeights(model, float(part["threshold"]))
            start += part["bytes"]
    except (KeyError, TypeError, ValueError, AttributeError):
        raise ConfigError(f"{path} is damaged: its header is incomplete") from None
    return lessons
