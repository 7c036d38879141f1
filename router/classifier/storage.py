"""The container of every stored model: gzip around one line of JSON, then raw bytes. Never a pickle."""

import gzip
import json
import os
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from router.errors import ConfigError


def write(path: str | os.PathLike[str], form: str, version: int, header: Mapping[str, Any], body: bytes) -> None:
    """Write a file whole or not at all. Equal content gives equal bytes."""
    line = json.dumps({"format": form, "version": version, **header}, separators=(",", ":"))
    target = Path(path)
    draft = target.with_name(f".{target.name}.{os.getpid()}.part")
    try:
        draft.write_bytes(gzip.compress(line.encode() + b"\n" + body, mtime=0))
        draft.replace(target)
    except OSError as error:
        draft.unlink(missing_ok=True)
        raise ConfigError(f"cannot write {target}: {error.strerror}") from None


def read(path: str | os.PathLike[str], form: str, version: int) -> tuple[dict[str, Any], bytes]:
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
