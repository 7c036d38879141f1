"""Lay learnt corrections over a model, leaving its own weights as they are."""

from collections import ChainMap
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import cast

from router.classifier.model import Model, Table
from router.errors import ConfigError


@dataclass(frozen=True)
class _Stack:
    """Two tables that score as one."""

    under: Table
    over: Table

    @cached_property
    def rows(self) -> Mapping[str, int]:
        return ChainMap(self.under.rows, self.over.rows)

    def added_to(self, logits: list[float], features: Iterable[str]) -> list[float]:
        return self.over.added_to(self.under.added_to(logits, features), features)


def layered(model: Model, corrections: Model) -> Model:
    """A model whose logits are the sum of both. It scores, but cannot be saved."""
    if {head: list(own) for head, own in model.heads.items()} != {h: list(c) for h, c in corrections.heads.items()}:
        raise ConfigError("the learnt weights are for other labels than this release has")
    tables = {
        name: cast("Table", _Stack(table, corrections.tables[name])) if name in corrections.tables else table
        for name, table in model.tables.items()
    }
    return replace(model, bias=[a + b for a, b in zip(model.bias, corrections.bias, strict=True)], tables=tables)
