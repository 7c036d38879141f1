"""How much a call may read on an event loop. This alone decides what is large."""

from collections.abc import Mapping
from dataclasses import dataclass

ITEM, LINE = 50, 25
"""An entry of a history or a content part, and a line, take about as long to read as this many characters."""


class TooLarge(Exception):
    """The work must start again in a thread."""


@dataclass(slots=True)
class Allowance:
    """Characters that are left. A reader spends them before it works, and nothing on what it skips."""

    left: float = 8000

    def spend(self, characters: int) -> None:
        self.left -= characters
        if self.left < 0:
            raise TooLarge

    def spend_on(self, value: object) -> None:
        """For a value that is checked and not read: its size, or that of its fields."""
        for part in (value, *value.values()) if isinstance(value, Mapping) and len(value) < self.left else (value,):
            if isinstance(part, str | bytes | list | tuple | dict):
                self.spend(len(part))


UNLIMITED = Allowance(float("inf"))
