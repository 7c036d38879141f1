"""Labelled rows, and the fingerprint that shows when weights are stale against them."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from router.cascade.rules import CueTable
from router.classifier.fit import Example
from router.errors import InputError
from router.text.clean import Message, clean
from router.text.content import Exchange, last_exchange


@dataclass(frozen=True)
class Row:
    message: Message
    exchange: Exchange
    expect: dict[str, list[Any]]


def read_rows(files: Iterable[Path], subject: str) -> list[Row]:
    """The rows of one `set` in JSONL files."""
    rows = []
    for file in files:
        number = 0
        try:
            for number, line in enumerate(file.read_text(encoding="utf-8-sig").split("\n"), 1):  # noqa: B007
                if line.strip() and (row := json.loads(line))["set"] == subject:
                    rows.append(Row(clean(row["text"]), last_exchange(row.get("history")), row["expect"]))
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise InputError(f"{file}, line {number}: {type(error).__name__}: {error}") from None
    return rows


def fingerprint(examples: Sequence[Example], tables: Iterable[CueTable]) -> str:
    """Changes with any rule's pattern, and with any label or feature of any row."""
    digest = hashlib.sha256(json.dumps([(c.name, c.pattern) for table in tables for c in table.cues]).encode())
    for example in examples:
        features = {name: sorted(keys) for name, keys in example.features.items()}
        digest.update(json.dumps([features, example.answers], sort_keys=True).encode())
    return digest.hexdigest()
