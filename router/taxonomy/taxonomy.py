"""The `Taxonomy`: the caller's own labels, fitted."""

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from types import MappingProxyType
from typing import Any

from router.cascade.label_set import LabelSet
from router.cascade.rules import Rule
from router.classifier import storage
from router.errors import ConfigError
from router.taxonomy import stored
from router.taxonomy.decision import CHOICE
from router.taxonomy.definition import Definition, Example, Options, Pattern, by_label, define, several
from router.taxonomy.features import passages, wording
from router.taxonomy.report import Report
from router.taxonomy.shortlist import Catalogue
from router.text.clean import clean

Location = str | os.PathLike[str]
Progress = Callable[[int, int], object]


class Taxonomy:
    """Labels for `router.choose`. Get one from `fit` or `load`. It never changes, so anything may share it."""

    def __init__(self, parts: stored.Parts) -> None:
        if not isinstance(parts, stored.Parts):
            raise ConfigError("build a taxonomy with Taxonomy.fit(examples) or Taxonomy.load(path)")
        self._parts = parts
        self._definition, self._options, self._scorer, self._certainty, _ = parts
        self._places = {label: n for n, label in enumerate(self.labels)}
        self._overrides = self._definition.overrides()
        self._catalogue = Catalogue(self._definition, self._options)
        self._known: dict[str, tuple[str | None, ...]] = {}
        taught = set()
        for text, label, weight, _ in self._definition.examples:
            if key := wording(passages(clean(text, self._options.prefixes))):
                taught.add(label)
                if weight >= 1 and label not in (owners := self._known.get(key, ())):
                    self._known[key] = (*owners, label)
        self._untaught = frozenset(self.labels) - taught
        self._scorer.prepare()

    @classmethod
    def fit(
        cls,
        examples: Mapping[str, Iterable[str]] | Iterable[tuple[str, str | None]] | Location | None = None,
        *,
        descriptions: Mapping[str, str] | None = None,
        patterns: Mapping[str, Pattern | Iterable[Pattern]] | None = None,
        out_of_scope: Iterable[str] | None = None,
        encoder: Location | None = None,
        precision: float = Options.precision,
        threshold: float | None = None,
        prefixes: Iterable[str] = (),
        on_progress: Progress | None = None,
    ) -> "Taxonomy":
        """Learn labels from their examples: a dict, (text, label) pairs, or a YAML, JSONL or CSV file.

        The gate is set where the lower bound on held-out precision reaches `precision`, or else at
        `threshold`. `on_progress` gets the steps done and their total. Needs the `train` extra.
        """
        given = several(prefixes, "prefixes")
        if not all(isinstance(prefix, str) for prefix in given):
            raise ConfigError("each of prefixes must be a string")
        options = Options(_encoder_name(encoder), precision, threshold, tuple(filter(None, map(str.strip, given))))
        if isinstance(examples, str | os.PathLike):
            from router.taxonomy.sources import read_source

            source = read_source(examples)
            examples = source.examples
            descriptions = source.descriptions | by_label(descriptions, "descriptions")
            patterns = source.patterns | by_label(patterns, "patterns")
            out_of_scope = [*source.out_of_scope, *several(out_of_scope, "out_of_scope")]
        return _fitted(define(examples, descriptions, patterns, out_of_scope), options, on_progress)

    @classmethod
    def load(cls, path: Location, *, encoder: Location | None = None) -> "Taxonomy":
        """Read a saved taxonomy, and its encoder if it has one. `encoder` says where that model is now."""
        try:
            header, body = storage.read(_path(path), stored.FORMAT, stored.VERSION)
        except ConfigError as error:
            # The file of examples is easily given in place of the fitted one.
            hint = "; `router fit FILE --out FILE` makes one from examples" * str(error).endswith(
                f"{stored.FORMAT} file"
            )
            raise ConfigError(f"{error}{hint}") from None
        return cls(stored.unpack(header, body, os.fspath(path), _encoder_name(encoder)))

    def save(self, path: Location) -> None:
        """Write one file, whole or not at all. It holds the examples too."""
        storage.write(_path(path), stored.FORMAT, stored.VERSION, *stored.pack(self._parts))

    @property
    def labels(self) -> tuple[str, ...]:
        return self._definition.labels

    @property
    def descriptions(self) -> Mapping[str, str]:
        return MappingProxyType(self._definition.descriptions)

    @property
    def encoder(self) -> str | None:
        return self._options.encoder

    @property
    def report(self) -> Report:
        """What cross-validation found: accuracy, the threshold, weak labels and confused pairs."""
        return self._parts.report

    def __repr__(self) -> str:
        encoder = f", encoder {self.encoder!r}" if self.encoder else ""
        return f"<Taxonomy: {len(self.labels)} labels, {self.report.examples} examples{encoder}>"

    def __reduce__(self) -> tuple[Callable[..., "Taxonomy"], tuple[Any, ...]]:
        """A copy is built from what a file would hold, and opens its own encoder."""
        return _restored, stored.pack(self._parts)


def _restored(header: dict[str, Any], body: bytes) -> Taxonomy:
    return Taxonomy(stored.unpack(header, body, "the pickled taxonomy"))


def _fitted(definition: Definition, options: Options, on_progress: Progress | None) -> Taxonomy:
    definition.overrides()  # A bad pattern fails now, not after the wait.
    if on_progress is not None and not callable(on_progress):
        raise ConfigError(f"on_progress must be a function, not {type(on_progress).__name__}")
    try:
        from router.taxonomy.fitting import fit
    except ImportError as error:
        raise ConfigError(
            f"fitting a taxonomy needs the train extra, and {error.name} is not installed: "
            "install intent-shape-router[train] from its path or git URL"
        ) from None
    return Taxonomy(stored.Parts(definition, options, *fit(definition, options, on_progress)))


def _path(path: object) -> Location:
    if not isinstance(path, str | os.PathLike) or not Path(path).name:
        raise ConfigError(f"a taxonomy's path must name a file, not {ascii(path)[:80]}")
    return path


def _encoder_name(encoder: Any) -> Any:
    """A folder is kept as an absolute path, so that the file loads from any working directory."""
    if isinstance(encoder, os.PathLike) or (isinstance(encoder, str) and encoder and os.path.isdir(encoder)):
        return os.path.abspath(encoder)
    return encoder


def refitted(taxonomy: Taxonomy, more: Iterable[Example], precision: float | None = None) -> Taxonomy:
    """Fit the same labels on the taxonomy's own examples and these. `precision` sets its gate anew."""
    definition = replace(taxonomy._definition, examples=(*taxonomy._definition.examples, *more))
    options = (
        taxonomy._options if precision is None else replace(taxonomy._options, precision=precision, threshold=None)
    )
    return _fitted(definition, options, None)


def taxonomy_label_set(taxonomy: Taxonomy) -> LabelSet:
    """The taxonomy's labels, and None for text that is out of its scope."""
    return replace(CHOICE, labels={"label": (*taxonomy.labels, None)}, precision=taxonomy._options.precision)


def taxonomy_rules(taxonomy: Taxonomy) -> list[Rule]:
    return list(taxonomy._overrides)


def taxonomy_threshold(taxonomy: Taxonomy) -> float | None:
    return taxonomy._certainty.threshold


def with_threshold(taxonomy: Taxonomy, threshold: float) -> Taxonomy:
    """The taxonomy that fitting again with this threshold would give."""
    certainty = replace(taxonomy._certainty, threshold=threshold, outside_threshold=threshold)
    return Taxonomy(taxonomy._parts._replace(certainty=certainty))
