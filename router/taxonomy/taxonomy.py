"""The `Taxonomy`: the caller's own labels, fitted."""

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from types import MappingProxyType
from typing import Any

from router.cascade.label_set import LabelSet
from router.cascade.rules import Rule
from router.classifier import storage
from router.errors import ConfigError, InputError
from router.files.writing import SHARED
from router.llm.answers import fingerprint
from router.taxonomy.decision import CHOICE
from router.taxonomy.definition import Definition, Example, FitOptions, Pattern, by_label, define, quoted, several
from router.taxonomy.model import Fitted
from router.taxonomy.report import Report
from router.taxonomy.storage import FORMAT, VERSION, pack, unpack

Location = str | os.PathLike[str]
Progress = Callable[[int, int], object]

# There is a weight for every feature and label, and more labels bring more features.
_MOST_LABELS = 2000


class Taxonomy:
    """Labels for `router.choose`. Get one from `fit` or `load`. It never changes, so anything may share it."""

    def __init__(self, parts: Fitted) -> None:
        if not isinstance(parts, Fitted):
            raise ConfigError("build a taxonomy with Taxonomy.fit(examples) or Taxonomy.load(path)")
        self._fitted = parts

    @classmethod
    def fit(
        cls,
        examples: Mapping[str, Iterable[str]] | Iterable[tuple[str, str | None]] | Location | None = None,
        *,
        descriptions: Mapping[str, str] | None = None,
        patterns: Mapping[str, Pattern | Iterable[Pattern]] | None = None,
        out_of_scope: Iterable[str] | None = None,
        encoder: Location | None = None,
        query_prefix: str | None = None,
        precision: float = CHOICE.precision,
        threshold: float | None = None,
        prefixes: Iterable[str] = (),
        on_progress: Progress | None = None,
    ) -> "Taxonomy":
        """Learn labels from their examples. Needs the `train` extra.

        Args:
            examples: Each label's texts, (text, label) pairs, or the path of a YAML, JSON, JSONL or CSV file.
            descriptions: What each label means. The classifier learns from it, and the LLM and proposals show it.
            patterns: One or more regular expressions for a label. A match settles a message, ignoring case.
            out_of_scope: Texts that belong to no label.
            encoder: A sentence encoder's model hub name or folder. Without one, only words are read.
            query_prefix: What the encoder reads before every example and message, such as E5's `"query: "`.
            precision: The gate is set where the lower bound on held-out precision reaches this.
            threshold: The confidence that passes the gate, in place of the fitted one.
            prefixes: The router's own `prefixes`, if the examples carry them.
            on_progress: A function that gets the steps done and their total.
        """
        prefixes = several(prefixes, "prefixes")
        options = FitOptions.checked(
            encoder=encoder, query_prefix=query_prefix, precision=precision, threshold=threshold, prefixes=prefixes
        )
        if query_prefix is not None and encoder is None:
            raise ConfigError("query_prefix is read by an encoder, so name one too")
        if on_progress is not None and not callable(on_progress):
            raise ConfigError(f"on_progress must be a function, not {type(on_progress).__name__}")
        warnings: list[str] = []
        if isinstance(examples, str | os.PathLike):
            from router.taxonomy.sources import read_source

            source = read_source(examples)
            examples, warnings = source.examples, source.warnings
            descriptions = source.descriptions | by_label(descriptions, "descriptions")
            patterns = source.patterns | by_label(patterns, "patterns")
            out_of_scope = [*source.out_of_scope, *several(out_of_scope, "out_of_scope")]
        return _fit(define(examples, descriptions, patterns, out_of_scope), options, on_progress, warnings)

    @classmethod
    def load(cls, path: Location, *, encoder: Location | None = None) -> "Taxonomy":
        """Read a saved taxonomy, and open its encoder if it has one.

        Args:
            path: A file that `save` or `router fit` wrote.
            encoder: Where the encoder that it was fitted with is now, if that has moved.
        """
        try:
            header, body = storage.read(_path(path), FORMAT, VERSION)
        except ConfigError as error:
            # The file of examples is easily given in place of the fitted one.
            if str(error).endswith(f"{FORMAT} file"):
                raise ConfigError(f"{error}; `router fit FILE --out FILE` makes one from examples") from None
            raise
        return cls(unpack(header, body, os.fspath(path), encoder))

    def save(self, path: Location) -> None:
        """Write one file, whole or not at all. It holds the examples too.

        Args:
            path: Where to write it.
        """
        save_taxonomy(self, path, SHARED)

    @property
    def labels(self) -> tuple[str, ...]:
        """The labels, in the order that they were given."""
        return self._fitted.definition.labels

    @property
    def descriptions(self) -> Mapping[str, str]:
        """The description of each label that has one."""
        return MappingProxyType(self._fitted.definition.descriptions)

    @property
    def encoder(self) -> str | None:
        """The encoder's model hub name or folder, or None."""
        return self._fitted.options.encoder

    @property
    def report(self) -> Report:
        """What cross-validation found: accuracy, the threshold, weak labels and confused pairs."""
        return self._fitted.report

    def __repr__(self) -> str:
        encoder = f", encoder {self.encoder!r}" if self.encoder else ""
        return f"<Taxonomy: {len(self.labels)} labels, {self.report.examples} examples{encoder}>"

    def __reduce__(self) -> tuple[Callable[..., "Taxonomy"], tuple[Any, ...]]:
        """A copy is built from what a file would hold, and opens its own encoder."""
        return _restored, pack(self._fitted)


def _restored(header: dict[str, Any], body: bytes) -> Taxonomy:
    return Taxonomy(unpack(header, body, "the pickled taxonomy"))


def _fit(
    definition: Definition, options: FitOptions, on_progress: Progress | None, warnings: Iterable[str] = ()
) -> Taxonomy:
    if len(definition.labels) > _MOST_LABELS:
        raise InputError(
            f"there are {len(definition.labels):,} labels, and a taxonomy takes at most {_MOST_LABELS:,}. They begin "
            f"with {', '.join(map(quoted, definition.labels[:3]))}: is that the right column?"
        )
    try:
        from router.taxonomy.fit import fit
    except ImportError as error:
        raise ConfigError(
            f"fitting a taxonomy needs the train extra, and {error.name} is not installed: "
            "install intent-shape-router[train] from its path or git URL"
        ) from None
    fitted = fit(definition, options, on_progress or (lambda *_: None))
    report = fitted.report.model_copy(update={"warnings": (*warnings, *fitted.report.warnings)})
    return Taxonomy(replace(fitted, report=report))


def _path(path: object) -> Location:
    if not isinstance(path, str | os.PathLike) or not Path(path).name:
        raise ConfigError(f"a taxonomy's path must name a file, not {ascii(path)[:80]}")
    return path


def save_taxonomy(taxonomy: Taxonomy, path: Location, mode: int) -> None:
    """`mode` is for a file that does not exist yet."""
    # Version 2 adds only the encoder's settings, so a file without them stays open to older releases.
    storage.write(_path(path), FORMAT, VERSION if taxonomy.encoder else 1, *pack(taxonomy._fitted), mode)


def holds_taxonomy(path: Location) -> bool:
    return storage.has_format(path, FORMAT)


def refitted(
    taxonomy: Taxonomy, more: Iterable[Example], precision: float | None = None, on_progress: Progress | None = None
) -> Taxonomy:
    """Fit the same labels on the taxonomy's own examples and these. `precision` sets its gate anew."""
    definition, options = taxonomy._fitted.definition, taxonomy._fitted.options
    if precision is not None:
        options = FitOptions.checked(**dict(options, precision=precision, threshold=None))
    return _fit(replace(definition, examples=(*definition.examples, *more)), options, on_progress)


def taxonomy_label_set(taxonomy: Taxonomy) -> LabelSet:
    """The taxonomy's labels, and None for text that is out of its scope."""
    return replace(CHOICE, labels={"label": (*taxonomy.labels, None)}, precision=taxonomy._fitted.options.precision)


def taxonomy_rules(taxonomy: Taxonomy) -> list[Rule]:
    """The patterns as rules, each named after its label."""
    return list(taxonomy._fitted.index.rules)


@lru_cache(maxsize=8)
def taxonomy_fingerprint(taxonomy: Taxonomy) -> str:
    """A hash of the descriptions and examples that the user wrote. It names fixtures, so it must never change."""
    examples = sorted((example.label or "", example.text) for example in taxonomy._fitted.definition.examples)
    return fingerprint(dict(taxonomy.descriptions), examples)


def taxonomy_threshold(taxonomy: Taxonomy) -> float | None:
    """The confidence that passes the gate, or None if none does."""
    return taxonomy._fitted.calibration.threshold


def with_threshold(taxonomy: Taxonomy, threshold: float) -> Taxonomy:
    """A taxonomy that chooses as one fitted with this threshold would. It shares all its weights and indexes."""
    calibration = replace(taxonomy._fitted.calibration, threshold=threshold, outside_threshold=threshold)
    return Taxonomy(replace(taxonomy._fitted, calibration=calibration))
