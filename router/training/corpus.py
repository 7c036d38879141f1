"""Labelled rows, and how a built-in label set is trained on them."""

import hashlib
import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from router.cascade.flow import CaseOptions
from router.cascade.label_set import LabelSet
from router.cascade.proposal import Proposable, label_set_of
from router.cascade.rules import Cue
from router.classifier.fit import Example, Outcomes
from router.classifier.model import Model
from router.errors import InputError
from router.files.rows import BadRow, read_rows
from router.output.catalog import CATALOG, Catalog
from router.text.clean import Message, clean
from router.text.history import Exchange, last_exchange
from router.validation import explain

CORPUS = Path("corpus")


@dataclass(frozen=True)
class Row:
    message: Message
    exchange: Exchange
    expect: Mapping[str, Sequence[Any]]
    """The acceptable values of each label that the row has, best first."""
    catalog: Catalog = CATALOG
    """The catalog that an output's labels are from."""

    def has(self, labels: Iterable[str]) -> bool:
        return all(self.expect.get(label) for label in labels)

    def accepts(self, decision: Proposable) -> bool:
        """Whether the decision's main labels are right."""
        return all(getattr(decision, label) in self.expect[label] for label in label_set_of(decision).main)


@dataclass(frozen=True)
class Recipe:
    """The steps of training that differ between the built-in label sets."""

    label_set: LabelSet
    corpus: str
    """Its folder in `corpus/`."""
    example: Callable[[Row], Example]
    """A row's features, and its answer for each head that it teaches."""
    train: Callable[[Sequence[Example]], Model]
    guess: Callable[[CaseOptions, Row], Proposable]
    """The local tiers' decision."""
    curve_outcomes: Callable[[Model, Sequence[Row]], Mapping[str, Outcomes]]
    """For each calibration curve, the model's own probabilities on real rows and whether it was right."""
    rule_hits: Callable[[Model, Sequence[Row]], Iterable[tuple[str, bool]]]
    """Each time that a decisive rule could settle a row, its name and whether it is right."""
    lowest_gate: float = 0.0
    """No default threshold is lower, and a less precise rule settles nothing."""
    derive: Callable[[Sequence[Row]], Iterable[Row]] = lambda _: ()
    """More rows to train on, made from the corpus's own. No rule is measured on them."""

    @property
    def folder(self) -> Path:
        assert self.label_set.folder, "only a built-in label set has shipped weights"
        return self.label_set.folder

    @property
    def cues(self) -> list[Cue]:
        return [cue for table in self.label_set.cues for cue in table.cues]

    def read_corpus(self) -> list[Row]:
        rows = read_labelled(sorted((CORPUS / self.corpus).glob("*.jsonl")), self.label_set)
        if not rows:
            raise InputError(f"no rows in corpus/{self.corpus}; run this at the root of a checkout")
        return rows

    def examples(self, corpus: Sequence[Row]) -> list[Example]:
        return [self.example(row) for row in (*corpus, *self.derive(corpus))]

    def fingerprint(self, examples: Iterable[Example]) -> str:
        """A hash that changes with any rule's pattern, and with any label or feature of any row."""
        digest = hashlib.sha256(json.dumps([(cue.name, cue.pattern) for cue in self.cues]).encode())
        for example in examples:
            features = {name: sorted(keys) for name, keys in example.features.items()}
            digest.update(json.dumps([features, example.answers], sort_keys=True).encode())
        return digest.hexdigest()


class _Fields(BaseModel):
    text: str
    history: Any = None
    expect: dict[str, list[Any]]


def read_labelled(files: Iterable[Path], label_set: LabelSet) -> list[Row]:
    """Read the rows of one label set. A bad row raises `InputError`."""
    rows = []
    for file in files:
        for row in read_rows(file, required=("set",), plain_lines=False):
            try:
                if isinstance(row, BadRow):
                    raise InputError(row.reason)
                if row.data["set"] == label_set.name:
                    rows.append(_parse(row.data, label_set))
            except InputError as error:
                raise InputError(f"{file}, line {row.line}: {error}") from None
    return rows


def _parse(data: Mapping[str, Any], label_set: LabelSet) -> Row:
    try:
        fields = _Fields.model_validate(data)
    except ValidationError as error:
        raise InputError(explain(error)) from None
    check_labels(label_set, fields.expect)
    return Row(clean(fields.text), last_exchange(fields.history, fields.text), fields.expect)


def check_labels(label_set: LabelSet, given: Mapping[str, Sequence[Any]]) -> None:
    """Raise `InputError` for a value that its label cannot have. Any label may be missing."""
    for label, valid in label_set.labels.items():
        for value in given.get(label, ()):
            if value is not None or None not in valid:
                label_set.parse(label, value)
