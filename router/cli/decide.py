"""`router route`, `triage`, `classify` and `choose`: one text, one decision, and the dialogue of `--ask`."""

import os
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, BinaryIO

import typer

from router.api import Router, engine_of
from router.arguments import ARGUMENT_NAMES
from router.cascade.proposal import other_shapes
from router.cli import flags
from router.cli.flags import Command, Given, Json
from router.cli.terminal import print_error, print_json
from router.errors import InputError
from router.files.text import STDIN, read_text
from router.route import Route
from router.text.content import MAX_CHARACTERS, encodable
from router.turn.labels import Handling

Text = Annotated[str, typer.Argument(metavar="TEXT", help="The message, or - to read standard input.")]
Ask = Annotated[bool, typer.Option("--ask", help="Pick among the readings at the terminal.")]
Taxonomy = Annotated[Path, typer.Option("--taxonomy", metavar="FILE", help="A taxonomy made by `router fit`.")]


def _flags_of(call: str) -> Callable[[Command], Command]:
    llm = flags.llm_flags(without=["max_concurrency"])
    return flags.with_flags(arguments=flags.call_flags(ARGUMENT_NAMES[call]), settings=llm)


@_flags_of("route")
def route(text: Text, as_json: Json = False, ask: Ask = False, **groups: Given) -> None:
    """Decide both the turn and the output of a message."""
    _decide("route", text, as_json, ask, None, **groups)


@_flags_of("triage")
def triage(text: Text, as_json: Json = False, ask: Ask = False, **groups: Given) -> None:
    """Decide what a chat host should do with a message."""
    _decide("triage", text, as_json, ask, None, **groups)


@_flags_of("classify")
def classify(text: Text, as_json: Json = False, ask: Ask = False, **groups: Given) -> None:
    """Decide what a generation engine should produce for a prompt."""
    _decide("classify", text, as_json, ask, None, **groups)


@_flags_of("choose")
def choose(text: Text, taxonomy: Taxonomy, as_json: Json = False, ask: Ask = False, **groups: Given) -> None:
    """Choose among the labels of your own taxonomy."""
    _decide("choose", text, as_json, ask, taxonomy, **groups)


def _decide(
    call: str, text: str, as_json: bool, ask: bool, taxonomy: Path | None, *, arguments: Given, settings: Given
) -> None:
    stdin_is_spent = flags.reads_stdin(arguments, text=text, catalog=settings.get("catalog"))
    arguments = flags.read_arguments(arguments, call)
    if ask:
        arguments.setdefault("ask", "always")
    if taxonomy:
        arguments["taxonomy"] = flags.load_taxonomy(taxonomy)
    with flags.build_router(flags.read_settings(settings)) as router:
        text = read_text(STDIN, limit=MAX_CHARACTERS).removesuffix("\n") if text == STDIN else encodable(text)
        result = engine_of(router).prepare(call, text, arguments).run_sync()
    if ask and result.needs_confirmation:
        with _keyboard(stdin_is_spent) as keyboard:
            result = (_confirm_route if call == "route" else _confirm)(router, result, keyboard)
    if as_json:
        print_json(result.model_dump_json())
    else:
        from router.cli.display import show

        show(text, result)


@contextmanager
def _keyboard(stdin_is_spent: bool) -> Iterator[BinaryIO]:
    if sys.stdin is not None and (not stdin_is_spent or sys.stdin.isatty()):
        yield sys.stdin.buffer
        return
    try:
        terminal = open("CON" if os.name == "nt" else "/dev/tty", "rb")  # noqa: SIM115
    except OSError:
        raise InputError("--ask needs a terminal when standard input holds the text") from None
    with terminal:
        yield terminal


def _confirm_route(router: Router, route: Route, keyboard: BinaryIO) -> Route:
    turn = _confirm(router, route.turn, keyboard)
    wanted = route.output is not None and turn.handling is not Handling.REPLY
    output = _confirm(router, route.output, keyboard) if wanted else None
    return Route.of(turn, output).model_copy(update={"usage": route.usage})


def _confirm(router: Router, decision: Any, keyboard: BinaryIO) -> Any:
    """Return the reading that the person picks, if one is needed. The dialogue goes to standard error."""
    if not decision.needs_confirmation:
        return decision
    proposal = decision.proposal()
    data = proposal.event()["data"]
    readings = [data, *data["alternatives"]]
    print_error(f'Which did you mean by "{data["title"]}"?' if "shape" in data else "Which did you mean?")
    for number, reading in enumerate(readings):
        print_error(f"  {number}  {_describe(reading)}")
    if shapes := other_shapes(proposal):
        print_error(f"  Or type another shape: {', '.join(shapes)}")
    choices = [str(number) for number in range(len(readings))]
    while True:
        print(f"Pick 0 to {choices[-1]} [0]: ", end="", file=sys.stderr, flush=True)
        typed = keyboard.readline()
        if not typed:
            print_error("")
            raise InputError("--ask got no answer: run it at a terminal, or give a number on standard input")
        choice = typed.decode(errors="replace").strip() or "0"
        if choice in choices:
            print_error("")
            return router.confirm(proposal, int(choice))
        if choice.lower() in (*shapes, *(reading.get("shape") for reading in readings)):
            print_error("")
            return router.confirm(proposal, shape=choice.lower())
        print_error(f"That is not one of the numbers{' or shapes' if shapes else ''}.")


def _describe(reading: Mapping[str, Any]) -> str:
    name = reading.get("shape_label") or reading.get("title") or reading["label"]
    detail = reading.get("content_mode_label") or reading.get("description")
    return " ".join((f"{name} - {detail}" if detail else name).split())
