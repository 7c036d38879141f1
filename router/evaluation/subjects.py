"""The sets of labels that can be scored."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from router.output.catalog import Complexity, Intent, Shape
from router.turn.labels import ActionType, Kind

Value = str | bool | int | None
Values = tuple[Value, ...]

FLAG: Values = (True, False)


@dataclass(frozen=True, eq=False)
class Subject:
    """One kind of decision, as rows label it."""

    name: str
    """What a row's `set` calls it."""
    method: str
    labels: Mapping[str, Values | None]
    """Each label's valid values, or None for a whole number or null."""
    main: tuple[str, ...]
    """The labels that the decision's confidence is about."""
    promise: float
    """The precision that its gate is fitted for."""


def _names(labels: Iterable[str]) -> Values:
    return tuple(map(str, labels))


TURN = Subject(
    "turn",
    "triage",
    {"kind": _names(Kind), "action_type": (*_names(ActionType), None), "reposted": FLAG},
    ("kind",),
    0.97,
)
OUTPUT = Subject(
    "output",
    "classify",
    {
        "shape": _names(Shape),
        "content_mode": FLAG,
        "intent": _names(Intent),
        "complexity": _names(Complexity),
        "item_count": None,
        "time_horizon_days": None,
    },
    ("shape", "content_mode"),
    0.95,
)

# The kind of turn that each of these labels describes. Any other kind leaves it without a meaning.
DESCRIBES = {"action_type": Kind.ACTION, "reposted": Kind.QUESTION}


def choice_among(labels: Iterable[str], promise: float) -> Subject:
    """A taxonomy's labels, and None for text that is out of its scope."""
    return Subject("choice", "choose", {"label": (*labels, None)}, ("label",), promise)


def spelt(value: Value) -> str:
    """A value as reports and spreadsheets write it."""
    if value is None:
        return "null"
    return str(value).lower() if isinstance(value, bool) else str(value)
