"""The file of a fitted taxonomy."""

from dataclasses import asdict
from typing import Annotated, Any

from pydantic import BaseModel, Field

from router.classifier.model import Table
from router.errors import ConfigError
from router.taxonomy.definition import Definition, FitOptions
from router.taxonomy.model import GAINS, ChoiceCalibration, Fitted, Index, Scorer
from router.taxonomy.report import Report

FORMAT, VERSION = "router-taxonomy", 2


class _TableHeader(BaseModel, defer_build=True):
    keys: list[str]
    counts: list[int]
    scale: Annotated[float, Field(gt=0, allow_inf_nan=False)]


class _Header(BaseModel, defer_build=True):
    """The body holds each table's weights in turn, and then the embedding scorer's."""

    definition: Definition
    options: FitOptions
    certainty: ChoiceCalibration
    report: Report
    rows: int
    tables: dict[str, _TableHeader]
    meanings: dict[str, Any] | None


def pack(fitted: Fitted) -> tuple[dict[str, Any], bytes]:
    """A header of JSON values and a body, for `classifier.storage.write`."""
    scorer = fitted.scorer
    embeddings, vectors = scorer.embeddings.pack() if scorer.embeddings else (None, b"")
    header = {
        "definition": vars(fitted.definition),
        "options": fitted.options.model_dump(exclude_defaults=True),
        "certainty": asdict(fitted.calibration),
        "report": fitted.report.model_dump(mode="json"),
        "rows": scorer.rows,
        "tables": {n: {"keys": t.keys, "counts": scorer.counts[n], "scale": t.scale} for n, t in scorer.tables.items()},
        "meanings": embeddings,
    }
    return header, b"".join([*(table.weights for table in scorer.tables.values()), vectors])


def unpack(fields: dict[str, Any], body: bytes, source: str, encoder: object = None) -> Fitted:
    """`source` names the file in errors, and `encoder` stands in for the stored one."""
    try:
        header = _Header.model_validate(fields)
        definition, options = header.definition, header.options
        if encoder is not None:
            if options.encoder is None:
                raise ConfigError(f"{source} was fitted without an encoder, so it cannot use one")
            options = FitOptions.checked(**dict(options, encoder=encoder))
        scorer = _scorer(header, body, options.encoder)
    except (KeyError, TypeError, ValueError, ArithmeticError):
        raise ConfigError(f"{source} is damaged: its parts do not fit together") from None
    return Fitted(definition, options, Index(definition, options.prefixes), scorer, header.certainty, header.report)


def _scorer(header: _Header, body: bytes, encoder: str | None) -> Scorer:
    classes, start, tables = len(header.definition.labels) + 1, 0, {}
    for name in GAINS:
        table = header.tables[name]
        end = start + len(table.keys) * classes
        tables[name], start = Table(table.keys, body[start:end], table.scale, "sum"), end
    if start > len(body) or (start < len(body)) != bool(encoder):
        raise ValueError("the body has another length than the header gives")
    embeddings = None
    if encoder:
        from router.classifier.encoder import EmbeddingScorer

        embeddings = EmbeddingScorer.unpack(encoder, header.meanings or {}, body[start:], classes)
    return Scorer(classes, tables, {name: header.tables[name].counts for name in tables}, header.rows, embeddings)
