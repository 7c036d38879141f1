"""`router route`, `triage`, `classify` and `choose`: one text, one decision."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import typer

from router.cli import flags, options
from router.cli.terminal import print_json
from router.errors import InputError
from router.files.text import STDIN, read_text
from router.text.content import MAX_CHARACTERS, encodable

Text = Annotated[str, typer.Argument(metavar="TEXT", help="The message, or - to read standard input.")]
Ask = Annotated[bool, typer.Option("--ask", help="Pick among the readings at the terminal.")]
Taxonomy = Annotated[Path, typer.Option("--taxonomy", metavar="FILE", help="A taxonomy made by `router fit`.")]

_SETTINGS = ("llm", "base_url", "deadline", "cache", "fixtures", "fixture_mode")


def route(
    text: Text,
    json: options.Json = False,
    ask: Ask = False,
    history: flags.History = None,
    page: flags.Page = None,
    tag: flags.Tag = None,
    ask_policy: flags.AskPolicy = None,
    intent: flags.Intent = None,
    shape: flags.Shape = None,
    content_mode: flags.ContentMode = None,
    complexity: flags.Complexity = None,
    output_as: flags.OutputAs = None,
    shapes: flags.Shapes = None,
    llm: options.Llm = None,
    base_url: options.BaseUrl = None,
    escalate: options.Escalate = None,
    deadline: options.Deadline = None,
    cache: options.Cache = None,
    fixtures: options.Fixtures = None,
    fixture_mode: options.FixtureMode = None,
) -> None:
    """Decide both the turn and the output of a message."""
    _decide("route", locals())


def triage(
    text: Text,
    json: options.Json = False,
    ask: Ask = False,
    history: flags.History = None,
    page: flags.Page = None,
    tag: flags.Tag = None,
    ask_policy: flags.AskPolicy = None,
    llm: options.Llm = None,
    base_url: options.BaseUrl = None,
    escalate: options.Escalate = None,
    deadline: options.Deadline = None,
    cache: options.Cache = None,
    fixtures: options.Fixtures = None,
    fixture_mode: options.FixtureMode = None,
) -> None:
    """Decide what a chat host should do with a message."""
    _decide("triage", locals())


def classify(
    text: Text,
    json: options.Json = False,
    ask: Ask = False,
    history: flags.History = None,
    tag: flags.Tag = None,
    ask_policy: flags.AskPolicy = None,
    intent: flags.Intent = None,
    shape: flags.Shape = None,
    content_mode: flags.ContentMode = None,
    complexity: flags.Complexity = None,
    output_as: flags.OutputAs = None,
    shapes: flags.Shapes = None,
    llm: options.Llm = None,
    base_url: options.BaseUrl = None,
    escalate: options.Escalate = None,
    deadline: options.Deadline = None,
    cache: options.Cache = None,
    fixtures: options.Fixtures = None,
    fixture_mode: options.FixtureMode = None,
) -> None:
    """Decide what a generation engine should produce for a prompt."""
    _decide("classify", locals())


def choose(
    text: Text,
    taxonomy: Taxonomy,
    json: options.Json = False,
    ask: Ask = False,
    labels: flags.Labels = None,
    history: flags.History = None,
    tag: flags.Tag = None,
    ask_policy: flags.AskPolicy = None,
    llm: options.Llm = None,
    base_url: options.BaseUrl = None,
    escalate: options.Escalate = None,
    deadline: options.Deadline = None,
    cache: options.Cache = None,
    fixtures: options.Fixtures = None,
    fixture_mode: options.FixtureMode = None,
) -> None:
    """Choose among the labels of your own taxonomy."""
    _decide("choose", locals())


def _decide(method: str, given: Mapping[str, Any]) -> None:
    from_stdin = [name for name in ("text", "history") if str(given[name]) == STDIN]
    if len(from_stdin) > 1:
        raise InputError("standard input can hold the text or the history, not both")
    arguments = flags.call_arguments(given, method)
    if given["ask"]:
        arguments.setdefault("ask", "always")
    subject = [options.load_taxonomy(given["taxonomy"])] if method == "choose" else []
    with options.build_router(**{name: given[name] for name in _SETTINGS}) as router:
        text = given["text"]
        text = read_text(STDIN, limit=MAX_CHARACTERS).removesuffix("\n") if text == STDIN else encodable(text)
        result = getattr(router, f"{method}_sync")(*subject, text, **arguments)
    if given["ask"]:
        from router.cli.asking import settled

        result = settled(router, result, stdin_is_spent=bool(from_stdin))
    if given["json"]:
        print_json(result.model_dump_json())
    else:
        from router.cli.display import show

        show(text, result)
