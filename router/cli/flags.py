"""A call's arguments as flags."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import typer

from router.arguments import ARGUMENT_NAMES, argument_schemas
from router.cascade.label_set import one_of
from router.errors import InputError
from router.files.cells import arguments_of, as_json
from router.files.rows import BadRow, read_rows
from router.files.text import STDIN, name_of, read_text
from router.output import catalog as labels


def _call(flag: str, metavar: str, text: str) -> Any:
    return typer.Option(flag, metavar=metavar, help=text, rich_help_panel="Call", show_default=False)


def _pin(flag: str, metavar: str, text: str) -> Any:
    return typer.Option(flag, metavar=metavar, help=text, rich_help_panel="Pins", show_default=False)


History = Annotated[Path | None, _call("--history", "FILE", "The messages before the text, as JSON, JSONL or CSV.")]
Page = Annotated[str | None, _call("--page", "TEXT", "A snapshot of the page that the person sees.")]
Tag = Annotated[str | None, _call("--tag", "TEXT", "A string to echo on the decision.")]
AskPolicy = Annotated[str | None, _call("--ask-policy", "WHEN", "What needs confirmation: unsure, always or never.")]
Labels = Annotated[list[str] | None, _call("--labels", "A,B", "Choose among these of the taxonomy's labels only.")]
Intent = Annotated[str | None, _pin("--intent", "NAME", ", ".join(labels.Intent))]
Shape = Annotated[str | None, _pin("--shape", "NAME", ", ".join(labels.Shape))]
ContentMode = Annotated[str | None, _pin("--content-mode", "true|false", "true for the items, false for the steps.")]
Complexity = Annotated[str | None, _pin("--complexity", "NAME", ", ".join(labels.Complexity))]
OutputAs = Annotated[str | None, _pin("--output-as", "NAME", "auto, list, plan, calendar or a shape.")]
Shapes = Annotated[list[str] | None, _pin("--shapes", "A,B", "The shapes that your engine can render.")]
Call = Annotated[str | None, typer.Option("--call", metavar="NAME", help="route, triage or classify.")]
Column = Annotated[str, typer.Option("--column", metavar="NAME", help="The column or field that holds the text.")]
Quiet = Annotated[bool, typer.Option("--quiet", "-q", help="Show no progress.")]


def method_of(call: str | None, taxonomy: Path | None) -> str | None:
    """The router's method that `--call` or `--taxonomy` names."""
    if taxonomy and call not in (None, "choose"):
        raise InputError("give --taxonomy or --call, not both")
    return "choose" if taxonomy else call and one_of("--call", call, ("route", "triage", "classify"))


def call_arguments(flags: Mapping[str, Any], method: str) -> dict[str, Any]:
    """The arguments of `method` that a command's flags give. `ask` comes from `--ask-policy`."""
    # The deadline is a setting, so that a batch may be resumed with a longer one.
    given = {**flags, "ask": flags.get("ask_policy"), "deadline": None}
    names = ARGUMENT_NAMES[method]
    for name in sorted(frozenset().union(*ARGUMENT_NAMES.values()) - names):
        if given.get(name):
            raise InputError(f"--{name.replace('_', '-')} does not apply to {method}")
    for name in ("shapes", "labels"):
        parts = given.get(name) or ()
        given[name] = [
            item for part in parts for item in arguments_of({name: part}, [name], argument_schemas()).get(name, ())
        ] or None
    if given.get("history") is not None:
        given["history"] = _history(given["history"])
    return arguments_of(given, names, argument_schemas())


def _history(path: Path) -> list[Any]:
    # A pipe can be read once only, and `read_rows` reads every form but a request body.
    if str(path) != STDIN and path.is_file():
        try:
            whole = as_json("history", read_text(path))
        except InputError:
            whole = None
        if isinstance(whole, dict) and isinstance(whole.get("messages"), list):
            return list(whole["messages"])
    messages = []
    for row in read_rows(path, required=("role",), plain_lines=False):
        if isinstance(row, BadRow):
            raise InputError(f"{name_of(path)}, line {row.line}: {row.reason}")
        role = row.data["role"]
        if "content" not in row.data and (stray := row.data.keys() & {"text", "message"}):
            raise InputError(f'{name_of(path)}, line {row.line}: rename "{min(stray)}" to "content"')
        messages.append({**row.data, "role": role.strip().lower() if isinstance(role, str) else role})
    return messages
