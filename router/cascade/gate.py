"""The gate: how sure a local answer must be to stand without the LLM."""

import json
from dataclasses import dataclass, fields
from pathlib import Path

from router.errors import ConfigError

THRESHOLDS = Path(__file__).with_name("thresholds.json")
_FITTED: dict[str, float] = json.loads(THRESHOLDS.read_bytes())

NEAR_TIE = 0.1


@dataclass(frozen=True, kw_only=True)
class Gate:
    """How sure a local answer must be to stand without the LLM. Each threshold runs from 0 to 1.

    Args:
        turn: For a turn's kind. The default is fitted with the shipped weights.
        output: For an output's shape with its content mode. The default is fitted likewise.
        intent: For an output's intent. It is a low bar, as that error costs less.
        complexity: For an output's complexity, likewise.
    """

    turn: float = _FITTED["turn"]
    output: float = _FITTED["output"]
    intent: float = 0.3
    complexity: float = 0.3

    def __post_init__(self) -> None:
        for field in fields(self):
            value = getattr(self, field.name)
            if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= 1:
                raise ConfigError(f"the gate's {field.name} must be a number from 0 to 1, not {value!r}")


def passes(confidence: float, runner_up: float, threshold: float) -> bool:
    """At or above the threshold, and no near tie."""
    return confidence >= threshold and confidence - runner_up >= NEAR_TIE
