"""Files of weights. Each is gzip around one line of JSON and then raw bytes, never a pickle."""

import gzip
import json
import zlib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from router.classifier.calibration import Calibration, Classifier, LearnedWeights
from router.classifier.model import Model, Table
from router.errors import ConfigError
from router.files.text import FilePath
from router.files.writing import SHARED, write_file

_WEIGHTS, _LEARNED = ("router-weights", 1), ("router-learned", 1)


def write(path: FilePath, form: str, version: int, header: Mapping[str, Any], body: bytes, mode: int = SHARED) -> None:
    """Write a file whole or not at all. Equal content gives equal bytes."""
    line = json.dumps({"format": form, "version": version, **header}, separators=(",", ":"))
    try:
        write_file(path, gzip.compress(line.encode() + b"\n" + body, mtime=0), mode)
    except OSError as error:
        raise ConfigError(f"cannot write {path}: {error.strerror}") from None


def has_format(path: FilePath, form: str) -> bool:
    """Whether a file begins as `write` begins one of this format, at any version."""
    opening = f'{{"format":"{form}",'.encode()
    try:
        with gzip.open(path) as file:
            return file.read(len(opening)) == opening
    except (OSError, EOFError, zlib.error):
        return False


def read(path: FilePath, form: str, version: int) -> tuple[dict[str, Any], bytes]:
    """The header and body of a file of this format, at this version or an older one."""
    try:
        packed = Path(path).read_bytes()
    except OSError as error:
        raise ConfigError(f"cannot read {path}: {error.strerror}") from None
    try:
        line, _, body = gzip.decompress(packed).partition(b"\n")
        header = json.loads(line)
        found, newer = header["format"], header["version"] > version
    except (OSError, EOFError, zlib.error, ValueError, KeyError, TypeError):
        raise ConfigError(f"{path} is damaged, or is not a {form} file") from None
    if found != form:
        raise ConfigError(f"{path} is a {found} file, not a {form} file")
    if newer:
        raise ConfigError(
            f"{path} has format version {header['version']}, newer than the {version} that this release "
            "reads; upgrade intent-shape-router"
        )
    return header, body


@cache
def load_classifier(folder: Path) -> Classifier:
    """Read the weights and the calibration that are shipped in a folder."""
    calibration = Calibration(**json.loads((folder / "calibration.json").read_bytes()))
    return Classifier(_unpack(*read(folder / "weights.gz", *_WEIGHTS)), calibration)


def save_model(folder: Path, model: Model) -> None:
    write(folder / "weights.gz", *_WEIGHTS, *_pack(model))


def save_calibration(folder: Path, calibration: Calibration) -> None:
    (folder / "calibration.json").write_text(json.dumps(vars(calibration), indent=1) + "\n")


def load_learned(path: FilePath) -> dict[str, LearnedWeights]:
    """Read a file from `router learn`: the weights of each label set that has some, by its name."""
    header, body = read(path, *_LEARNED)
    learned, start = {}, 0
    try:
        for name, part in header["lessons"].items():
            model = _unpack(part["model"], body[start : start + part["bytes"]])
            learned[name] = LearnedWeights(model, float(part["threshold"]))
            start += part["bytes"]
    except (KeyError, TypeError, ValueError, AttributeError):
        raise ConfigError(f"{path} is damaged: its header is incomplete") from None
    return learned


def holds_learned(path: FilePath) -> bool:
    return has_format(path, _LEARNED[0])


def save_learned(path: FilePath, learned: Mapping[str, LearnedWeights], mode: int = SHARED) -> None:
    parts, bodies = {}, []
    for name, weights in learned.items():
        header, body = _pack(weights.corrections)
        parts[name] = {"model": header, "bytes": len(body), "threshold": weights.threshold}
        bodies.append(body)
    write(path, *_LEARNED, {"lessons": parts}, b"".join(bodies), mode)


def _pack(model: Model) -> tuple[dict[str, Any], bytes]:
    tables = {n: {"keys": t.keys, "scale": t.scale, "pooling": t.pooling} for n, t in model.tables.items()}
    header = {"heads": model.heads, "bias": model.bias, "notes": model.notes, "tables": tables}
    return header, b"".join(table.weights for table in model.tables.values())


def _unpack(header: Mapping[str, Any], body: bytes) -> Model:
    tables, start = {}, 0
    for name, table in header["tables"].items():
        end = start + len(table["keys"]) * len(header["bias"])
        tables[name] = Table(table["keys"], body[start:end], table["scale"], table["pooling"])
        start = end
    model = Model(header["heads"], header["bias"], tables, header["notes"])
    if start != len(body) or len(model.columns) != len(model.bias):
        raise ConfigError("the stored weights are damaged: they do not fit their header")
    return model
