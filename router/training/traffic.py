"""Read traffic logs into labelled texts."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal
from zlib import crc32

from pydantic import BaseModel, Field, ValidationError

from router.cascade.label_set import LabelSet
from router.engine import label_sets_for
from router.errors import InputError
from router.files.rows import BadRow, read_rows
from router.files.text import name_of
from router.output.catalog import CATALOG, Catalog
from router.taxonomy.decision import CHOICE
from router.training.corpus import check_labels
from router.watch.traffic import VERSION

HELD_OUT = 0
"""The part of a log that no refit learns from."""

# The person knows what they meant; the LLM is only mostly right.
_CONFIRMED, _ANSWERED = 1.0, 0.5
_PARTS = 5


class _Entry(BaseModel):
    version: int
    type: Literal["answer", "guess", "confirmation"]
    set: Literal["turn", "output", "choice"]
    id: str
    labels: dict[str, str | bool | None]
    text: str = ""
    assistant: str = ""
    among: str = ""
    audit_rate: float = Field(1.0, gt=0, le=1)

    @property
    def about(self) -> tuple[str, str, str, str]:
        return self.set, " ".join(self.text.lower().split()), self.assistant, self.among


@dataclass(frozen=True)
class LoggedText:
    """A text and its labels. A log from an earlier release lacks the labels that were added since."""

    subject: str
    """The name of its label set."""
    text: str
    labels: Mapping[str, Any]
    confirmed: bool = False
    assistant: str = ""
    among: str = ""
    stands_for: float = 1.0
    """The log has every unsure text, but each audited one stands for the sure ones that were not drawn."""

    @property
    def weight(self) -> float:
        return _CONFIRMED if self.confirmed else _ANSWERED

    @property
    def part(self) -> int:
        """A text keeps its part as the log grows, so no refit is tested on what it learnt."""
        return crc32(" ".join(self.text.lower().split()).encode(errors="replace")) % _PARTS


@dataclass
class Traffic:
    rows: list[LoggedText] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    """Lines that could not be read, each with its place and its cause."""


def read_traffic(logs: Iterable[Path], catalog: Catalog = CATALOG) -> Traffic:
    """One row for each text: its last confirmation, or failing that the LLM's last answer."""
    traffic = Traffic()
    proposed: defaultdict[str, dict[object, _Entry]] = defaultdict(dict)
    rows: dict[object, LoggedText] = {}
    confirmations = []
    for entry in _entries(logs, label_sets_for(catalog), traffic.faults):
        if entry.type == "confirmation":
            confirmations.append(entry)
            continue
        proposed[entry.id][entry.about] = entry
        if entry.type == "answer":
            rows[entry.about] = LoggedText(
                entry.set, entry.text, entry.labels, False, entry.assistant, entry.among, 1 / entry.audit_rate
            )
    for confirmation in confirmations:
        # Two texts can get one and the same proposal, and then it is unknown which was confirmed.
        if len(proposed[confirmation.id]) == 1:
            (asked,) = proposed[confirmation.id].values()
            labels = confirmation.labels
            if asked.type == "guess":
                # The person was offered other shapes only, so the rest is still our own guess. A revision stays marked.
                guessed = {"intent", "complexity", "in_scope", *(() if labels.get("revises") else ["revises"])}
                labels = {name: value for name, value in labels.items() if name not in guessed}
            rows[asked.about] = LoggedText(asked.set, asked.text, labels, True, asked.assistant, asked.among)
    traffic.rows = list(rows.values())
    return traffic


def _entries(logs: Iterable[Path], label_sets: Mapping[str, LabelSet], faults: list[str]) -> Iterator[_Entry]:
    for log in logs:
        for row in read_rows(log, required=(), plain_lines=False):
            place = f"{name_of(log)}, line {row.line}"
            if isinstance(row, BadRow):
                faults.append(f"{place}: {row.reason}")
                continue
            if isinstance(version := row.data.get("version"), int) and version > VERSION:
                raise InputError(f"{place} has format version {version}; upgrade intent-shape-router to read it")
            try:
                yield _checked(_Entry.model_validate(row.data), label_sets)
            except ValidationError as error:
                first = error.errors()[0]
                faults.append(f"{place}: not a traffic entry: {first['loc'][0]}: {first['msg']}")
            except InputError as error:
                faults.append(f"{place}: {error}")


def _checked(entry: _Entry, label_sets: Mapping[str, LabelSet]) -> _Entry:
    if entry.type != "confirmation" and not entry.text:
        raise InputError("the entry has no text")
    label_set = label_sets.get(entry.set, CHOICE)
    for name in label_set.main:
        if name not in entry.labels:
            raise InputError(f"the entry's labels have no {name}")
    # Only its taxonomy knows a choice's labels.
    if label_set is not CHOICE:
        check_labels(label_set, {name: [value] for name, value in entry.labels.items()})
    return entry
