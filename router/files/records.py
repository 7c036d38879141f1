"""What reading a file of rows gives, whatever its format."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Any


@dataclass(frozen=True, slots=True)
class Row:
    """`line` is where the row starts, from 1. A table's cells are strings, and its empty ones are left out."""

    line: int
    data: dict[str, Any]


@dataclass(frozen=True, slots=True)
class BadRow:
    line: int
    reason: str


@lru_cache(maxsize=256)
def field_name(spelling: str) -> str:
    """The key in `Row.data` of a column or a JSON field: " Content Mode " is "content_mode"."""
    return re.sub(r"[\s-]+", "_", spelling.replace("\u200b", "").strip().lower())
