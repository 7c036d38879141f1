"""The description of one kind of decision, shared by rules, training, evaluation and the traffic log."""

from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from router.errors import InputError

if TYPE_CHECKING:
    from router.cascade.rules import CueTable

Label = TypeVar("Label", bound=str)
Value = str | bool | int | None

FLAG = (True, False)
"""The values of a label that is true or false."""


@dataclass(frozen=True, eq=False)
class LabelSet:
    """The labels of turns, of outputs or of a taxonomy."""

    name: str
    """What a row's `set`, a proposal and the traffic log call it."""
    call: str
    """The router's method that decides it."""
    labels: Mapping[str, Sequence[Value]]
    """Each label's valid values. None is among them if the label can be absent."""
    main: tuple[str, ...]
    """The labels that a decision's confidence is about."""
    precision: float
    """The precision that its gate is fitted for."""
    numbers: tuple[str, ...] = ()
    """Fields that hold a whole number or None. They are read from the text, and no rule sets them."""
    cues: Sequence["CueTable"] = ()
    """The built-in rules."""
    folder: Path | None = None
    """Where its shipped weights and calibration are."""

    def __post_init__(self) -> None:
        for cue in (cue for table in self.cues for cue in table.cues):
            try:
                cue.labels = {
                    label: self.parse(label, value) for label, value in cue.labels.items() if value is not None
                }
            except InputError as error:
                raise TypeError(f"rule {cue.name!r}: {error}") from None

    def extended(self, labels: Mapping[str, Sequence[Value]], cues: Sequence["CueTable"]) -> "LabelSet":
        """A copy with other values for these labels, and more rules. A built-in rule may name a value that is gone."""
        extended = copy(self)
        vars(extended).update(labels={**self.labels, **labels}, cues=(*self.cues, *cues))
        return extended

    def parse(self, label: str, value: object) -> Any:
        """The valid value of `label` that equals `value`, or an `InputError`."""
        valid = self.labels[one_of("label", label, self.labels)]
        if valid is not FLAG:
            return one_of(label, value, [each for each in valid if isinstance(each, str)])
        if not isinstance(value, bool):
            raise InputError(f"{label} must be true or false, not {shown(value)}")
        return value

    def main_answer(self, decision: object) -> tuple[Value, ...]:
        return tuple(getattr(decision, label) for label in self.main)


def one_of(field: str, value: object, valid: Iterable[Label]) -> Label:
    """The valid label that equals `value`, or an `InputError` that lists them."""
    for label in valid:
        if label == value:
            return label
    raise InputError(f"unknown {field} {shown(value)}; use one of: {', '.join(valid)}")


def shown(value: object) -> str:
    """A caller's value, short and escaped, for an error message."""
    return ascii(value)[:80]
