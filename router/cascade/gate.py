"""The gate: how sure a local answer must be to stand without the LLM."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from pathlib import Path

from router.errors import ConfigError

THRESHOLDS = Path(__file__).with_name("thresholds.json")
_FITTED: dict[str, float] = json.loads(THRESHOLDS.read_bytes())

NEAR_TIE = 0.1


class _Default(float):
    """A threshold that the caller did not set. It stays one through `dataclasses.replace`."""


@dataclass(frozen=True, kw_only=True)
class Gate:
    """How sure a local answer must be to stand without the LLM. Each threshold runs from 0 to 1.

    Args:
        turn: For a turn's kind. The default is fitted with the shipped weights.
        output: For an output's shape with its content mode. The default is fitted likewise.
        intent: For an output's intent. It is a low bar, as that error costs less.
        complexity: For an output's complexity, likewise.
        action: For a turn that starts work, in place of `turn`. The default is higher; setting only `turn` sets both.
    """

    turn: float = _Default(_FITTED["turn"])
    output: float = _Default(_FITTED["output"])
    intent: float = 0.3
    complexity: float = 0.3
    action: float = _Default(_FITTED["action"])

    def __post_init__(self) -> None:
        for field in fields(self):
            value = getattr(self, field.name)
            if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= 1:
                raise ConfigError(f"the gate's {field.name} must be a number from 0 to 1, not {value!r}")
        if isinstance(self.action, _Default):
            implied = _FITTED["action"] if isinstance(self.turn, _Default) else self.turn
            object.__setattr__(self, "action", _Default(implied))


def at_least(gate: Gate, name: str, threshold: float) -> Gate:
    """The gate with the thresholds of one label set raised to `threshold`, where they are lower."""
    names = ("turn", "action") if name == "turn" else (name,)
    return replace(gate, **{each: max(float(getattr(gate, each)), threshold) for each in names})


def with_defaults(gate: Gate, defaults: Mapping[str, float]) -> Gate:
    """The gate with other defaults. What the caller has set stays."""
    unset = {name for name in defaults if isinstance(getattr(gate, name), _Default)}
    return replace(gate, **{name: defaults[name] for name in (unset if "turn" in unset else unset - {"action"})})


def passes(confidence: float, runner_up: float, threshold: float) -> bool:
    """At or above the threshold, and no near tie."""
    return confidence >= threshold and confidence - runner_up >= NEAR_TIE
