"""Read a `.env` file, and tell which of its lines could not be read."""

import io
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from dotenv import dotenv_values
from dotenv.parser import Binding, parse_stream

from router.errors import ConfigError
from router.files.text import NOT_TEXT, detect_encoding

_KEY = re.compile(r"[\w.-]+")
# Only what is plainly a variable's name is repeated in a message: the rest of a broken line may be a secret.
_NAME = re.compile(r"(?:(?i:export|setx?)\s+|\$env:)?\W*((?i:router_\w+)|[A-Z]+_[A-Z0-9_]+\b)")
_SETTING = re.compile(r"(?i)(?:export\s+)?router_\w+\s*=")


@dataclass(frozen=True, repr=False)
class EnvFile:
    values: dict[str, str] = field(default_factory=dict)
    """By the variable's name in lower case."""
    faults: list[tuple[int, str | None]] = field(default_factory=list)
    """Each line that sets nothing though it was meant to, and its variable if it shows one."""


def read_env_file(path: Path) -> EnvFile:
    """Read a file in any encoding that Windows tools save. A missing one is empty."""
    try:
        data = path.read_bytes() if os.path.isfile(path) else b""
    except OSError as error:
        raise ConfigError(f"cannot read {path}: {error.strerror}") from None
    if not data:
        return EnvFile()
    if (encoding := detect_encoding(data)) is None:
        raise ConfigError(f"{path}: {NOT_TEXT}")
    bindings = list(parse_stream(io.StringIO(data.decode(encoding), newline=None)))
    readable = "".join(binding.original.string for binding in bindings if not binding.error)
    values = {name.lower(): value for name, value in dotenv_values(stream=io.StringIO(readable)).items() if value}
    return EnvFile(values, [fault for binding in bindings for fault in _faults(binding)])


def _faults(binding: Binding) -> Iterator[tuple[int, str | None]]:
    numbered = enumerate(map(str.strip, binding.original.string.split("\n")), binding.original.line)
    lines = [(number, line) for number, line in numbered if line and not line.startswith("#")]
    if not binding.error and binding.value is not None and _KEY.fullmatch(binding.key or ""):
        # A quote that is closed only further down takes the settings in between into its value.
        lines = [(number, line) for number, line in lines[1:] if _SETTING.match(line)]
    for number, line in lines:
        named = _NAME.match(line)
        yield number, named[1].upper() if named else None
