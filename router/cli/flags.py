"""The flags that commands share, each declared once, and the router and the arguments that they describe."""

import math
import os
import re
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from functools import wraps
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from router.api import Router
from router.arguments import ARGUMENT_NAMES, argument_schemas
from router.cli.terminal import print_error
from router.errors import ConfigError, InputError
from router.files.cells import Schema, arguments_of, as_json, as_list, holds_objects, without_null
from router.files.rows import BadRow, read_rows
from router.files.text import STDIN, name_of, read_text
from router.output.catalog import Catalog

if TYPE_CHECKING:
    from router import Taxonomy
    from router.settings import Settings

Command = Callable[..., None]
Group = Mapping[str, Any]
"""Optional flags: the Typer annotation of each, by the name of the setting or argument that it gives."""
Given = Mapping[str, Any]
"""The values of those flags of a group that were given."""

Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Quiet = Annotated[bool, typer.Option("--quiet", "-q", help="Show no progress.")]
Force = Annotated[bool, typer.Option("--force", help="Replace a file that this command did not write.")]
TaxonomyFile = Annotated[
    Path | None, typer.Option("--taxonomy", metavar="FILE", help="Choose among the labels of a fitted taxonomy.")
]

_LLM_FLAGS = {
    "llm": (str, "PROVIDER/MODEL", "The model to ask when unsure; none turns it off."),
    "base_url": (str, "URL", "Another server. It is sent ROUTER_API_KEY only."),
    "deadline": (float, "SECONDS", "The time that one call may take."),
    "max_concurrency": (int, "N", "The most requests at once."),
    "cache": (str, "URL", "none, memory, sqlite:///PATH or redis://HOST."),
    "fixtures": (str, "FOLDER", "A folder of recorded exchanges."),
    "fixture_mode": (str, "MODE", "replay, record or record_missing."),
}
_METAVARS = {"boolean": "true|false", "number": "N", "integer": "N", "array": "A,B"}


def with_flags(**groups: Group | type) -> Callable[[Command], Command]:
    """Give a command groups of flags. It gets each group as the keyword of the group's name.

    A `Group` comes as its `Given` values. A dataclass, whose fields are Typer parameters, comes as an instance.
    """
    declared = {name: _parameters(group) for name, group in groups.items()}

    def decorate(command: Command) -> Command:
        @wraps(command)
        def run(**values: Any) -> None:
            for name, group in groups.items():
                own = {each.name: values.pop(f"{name}_{each.name}") for each in declared[name]}
                given = {flag: value for flag, value in own.items() if value not in (None, [])}
                values[name] = group(**given) if isinstance(group, type) else given
            command(**values)

        own = signature(command).parameters.values()
        parameters = [each for each in own if each.name not in groups and each.kind is not Parameter.VAR_KEYWORD]
        parameters += [
            each.replace(name=f"{name}_{each.name}", kind=Parameter.KEYWORD_ONLY)
            for name, flags in declared.items()
            for each in flags
        ]
        # Typer reads both.
        run.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {each.name: each.annotation for each in parameters}
        return run

    return decorate


def _parameters(group: Group | type) -> list[Parameter]:
    if isinstance(group, type):
        return list(signature(group).parameters.values())
    return [Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=kind) for name, kind in group.items()]


def llm_flags(*, without: Collection[str] = ()) -> Group:
    """Return the flags that set up the catalog, the encoder and the LLM, for `read_settings`."""
    llm = {name: _option(name, "LLM", *flag) for name, flag in _LLM_FLAGS.items() if name not in without}
    encoder = _option("encoder", "Options", str, "[FOLDER]", "Ask the fine-tuned encoder before the LLM.")
    return {**catalog_flag(), "encoder": encoder, **llm}


def catalog_flag() -> Group:
    return {"catalog": _option("catalog", "Options", str, "FILE", "A YAML file of your own shapes and intents.")}


def with_encoder_value(words: list[str]) -> list[str]:
    """Spell a bare `--encoder` out, since Typer has no flag whose value is optional."""

    def is_value(word: str) -> bool:
        # A path that leads nowhere is more likely a mistyped folder than a text, and the error should say so.
        mistyped = not os.path.exists(word) and re.match(r"\.\.?/|/[^/\s]+/", word)
        return word.lower() in ("true", "false") or os.path.isdir(word) or bool(mistyped)

    following = [*words[1:], ""]
    return [
        "--encoder=true" if word == "--encoder" and "--" not in words[:n] and not is_value(following[n]) else word
        for n, word in enumerate(words)
    ]


def read_catalog(settings: "Settings") -> Catalog:
    """Read the catalog that the flag or `ROUTER_CATALOG` names, or else the built-in one."""
    return Catalog(settings.catalog or {})


def call_flags(names: Collection[str]) -> Group:
    """Return a flag for each of these arguments of a call, made from its JSON schema, for `read_arguments`."""
    # The deadline is a setting here, so that a batch may be resumed with a longer one.
    schemas = argument_schemas().items()
    return {name: _call_flag(name, schema) for name, schema in schemas if name in names and name not in _LLM_FLAGS}


def _call_flag(name: str, schema: Schema) -> Any:
    text, schema = schema.get("description", ""), without_null(schema)
    if holds_objects(schema):
        return _option(name, "Call", Path, "FILE", text)
    if values := schema.get("enum"):
        return _option(name, "Call", str, "NAME", f"{text} One of: {', '.join(values)}.")
    kind = schema.get("type", "string")
    return _option(name, "Call", list[str] if kind == "array" else str, _METAVARS.get(kind, "TEXT"), text)


def _option(name: str, panel: str, kind: Any, metavar: str, text: str) -> Any:
    option = typer.Option(_flag(name), metavar=metavar, help=text, rich_help_panel=panel, show_default=False)
    return Annotated[kind | None, option]


def _flag(name: str) -> str:
    # `--ask` is the dialogue at the terminal.
    return "--ask-policy" if name == "ask" else f"--{name.replace('_', '-')}"


def read_settings(given: Given) -> "Settings":
    """Read the flags that were given, over the `ROUTER_*` variables, over `.env`."""
    from router.settings import Settings

    settings = Settings.read(**given)
    for warning in settings.warnings():
        print_error(f"warning: {warning}")
    if settings.llm and settings.llm.lower() == "none":
        settings.llm = settings.audit_rate = None
        return settings
    if not 0 < given.get("deadline", 1) < math.inf:
        raise ConfigError(f"--deadline must be a positive number of seconds, not {given['deadline']:g}")
    for name in ("base_url", "fixtures", "fixture_mode"):
        if name in given and not settings.llm:
            raise ConfigError(f"{_flag(name)} needs a model: give --llm PROVIDER/MODEL or set ROUTER_LLM")
    return settings


def build_router(settings: "Settings", **changes: Any) -> Router:
    """Build the router that the settings describe, with some of its options changed."""
    return Router(**settings.router_options() | changes)


def load_taxonomy(path: Path) -> "Taxonomy":
    from router import Taxonomy

    return Taxonomy.load(path)


def reads_stdin(given: Given, **inputs: object) -> bool:
    """Whether standard input holds one of a command's own inputs or a flag's file. It cannot hold two."""
    files = {name: value for name, value in given.items() if isinstance(value, Path)}
    names = [name for name, value in (inputs | files).items() if str(value) == STDIN]
    if len(names) > 1:
        raise InputError(f"standard input can hold the {names[0]} or the {names[1]}, not both")
    return bool(names)


def read_arguments(given: Given, call: str) -> dict[str, Any]:
    """Return the arguments of `call` that its flags give, with the files that they name read."""
    values = dict(given)
    for name, value in given.items():
        if value and name not in ARGUMENT_NAMES[call]:
            raise InputError(f"{_flag(name)} does not apply to {call}")
        if isinstance(value, Path):
            values[name] = _read_history(value) if name == "history" else as_json(name, read_text(value))
        elif isinstance(value, list):
            values[name] = [item for part in value for item in as_list(name, part)] or None
    return arguments_of(values, ARGUMENT_NAMES[call], argument_schemas())


def _read_history(path: Path) -> list[Any]:
    # A pipe can be read once only, and `read_rows` reads all but pairs and a request body with ragged line breaks.
    if str(path) != STDIN and path.is_file():
        with suppress(InputError):
            whole = as_json("history", read_text(path))
            if isinstance(whole, list) and any(isinstance(entry, list) for entry in whole):
                return whole
            if (messages := _messages_in(whole)) is not None:
                return messages
    rows = []
    for row in read_rows(path, required=("role",), plain_lines=False, any_json=True):
        if isinstance(row, BadRow):
            raise InputError(f"{name_of(path)}, line {row.line}: {row.reason}")
        role = row.data.get("role")
        rows.append(row.data | {"role": role.strip().lower()} if isinstance(role, str) else row.data)
    return rows if len(rows) != 1 or (messages := _messages_in(rows[0])) is None else messages


def _messages_in(body: object) -> list[Any] | None:
    """The conversation in the body of a request to a provider."""
    lists = (body.get(name) for name in ("messages", "contents", "input")) if isinstance(body, dict) else ()
    return next((each for each in lists if isinstance(each, list)), None)
