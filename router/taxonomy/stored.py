"""A fitted taxonomy as a header and a body, for `classifier.storage`."""

from dataclasses import asdict, replace
from math import inf
from typing import Any, NamedTuple

from pydantic import TypeAdapter

from router.classifier.model import Table
from router.errors import ConfigError
from router.taxonomy.certainty import Certainty
from router.taxonomy.definition import Definition, Options
from router.taxonomy.report import Report
from router.taxonomy.scorer import GAINS, Scorer

FORMAT, VERSION = "router-taxonomy", 1


class Parts(NamedTuple):
    definition: Definition
    options: Options
    scorer: Scorer
    certainty: Certainty
    report: Report


def pack(parts: Parts) -> tuple[dict[str, Any], bytes]:
    scorer = parts.scorer
    meanings, vectors = scorer.meanings.pack() if scorer.meanings else (None, b"")
    header = {
        "definition": vars(parts.definition),
        "options": asdict(parts.options),
        "certainty": asdict(parts.certainty),
        "report": parts.report.model_dump(mode="json"),
        "rows": scorer.rows,
        "tables": {n: {"keys": t.keys, "counts": scorer.counts[n], "scale": t.scale} for n, t in scorer.tables.items()},
        "meanings": meanings,
    }
    return header, b"".join([*(table.weights for table in scorer.tables.values()), vectors])


def unpack(header: dict[str, Any], body: bytes, source: str, encoder: str | None = None) -> Parts:
    """`encoder` stands in for the stored name."""
    try:
        definition = TypeAdapter(Definition).validate_python(header["definition"])
        options = TypeAdapter(Options).validate_python(header["options"])
        certainty = TypeAdapter(Certainty).validate_python(header["certainty"])
        report = Report.model_validate(header["report"])
        classes, start, tables, counts = len(definition.labels) + 1, 0, {}, {}
        for name in GAINS:
            table = header["tables"][name]
            end = start + len(table["keys"]) * classes
            tables[name], counts[name] = (
                Table(table["keys"], body[start:end], float(table["scale"]), "sum"),
                table["counts"],
            )
            if not 0 < tables[name].scale < inf:
                raise ValueError
            start = end
        if start > len(body) or (start < len(body)) != bool(options.encoder):
            raise ValueError
        if encoder is not None:
            if options.encoder is None:
                raise ConfigError(f"{source} was fitted without an encoder, so it cannot use one")
            options = replace(options, encoder=encoder)
        meanings = None
        if options.encoder:
            from router.taxonomy.meanings import Meanings

            meanings = Meanings.unpack(options.encoder, header["meanings"], body[start:], classes)
        scorer = Scorer(classes, tables, counts, int(header["rows"]), meanings)
        scorer.prepare()
    except (KeyError, TypeError, ValueError, ArithmeticError):
        raise ConfigError(f"{source} is damaged: its parts do not fit together") from None
    return Parts(definition, options, scorer, certainty, report)
