"""Put a proposal to the person at the terminal. The dialogue goes to standard error."""

import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, BinaryIO

from router.api import Router
from router.cli.terminal import tell
from router.errors import InputError
from router.route import Route
from router.turn.labels import Handling


def settled(router: Router, result: Any, *, stdin_is_spent: bool) -> Any:
    """The result with each decision that needs confirmation replaced by the person's."""
    if not result.needs_confirmation:
        return result
    with _keyboard(stdin_is_spent) as keyboard:
        if not isinstance(result, Route):
            return _confirmed(router, result, keyboard)
        turn = _confirmed(router, result.turn, keyboard)
        wanted = result.output is not None and turn.handling is not Handling.REPLY
        output = _confirmed(router, result.output, keyboard) if wanted else None
        return Route.of(turn, output).model_copy(update={"usage": result.usage})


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


def _confirmed(router: Router, decision: Any, keyboard: BinaryIO) -> Any:
    if not decision.needs_confirmation:
        return decision
    proposal = decision.proposal()
    data = proposal.event()["data"]
    readings = [data, *data["alternatives"]]
    tell(f'Which did you mean by "{data["title"]}"?' if "shape" in data else "Which did you mean?")
    for number, reading in enumerate(readings):
        tell(f"  {number}  {_worded(reading)}")
    choices = [str(number) for number in range(len(readings))]
    while True:
        print(f"Pick 0 to {choices[-1]} [0]: ", end="", file=sys.stderr, flush=True)
        typed = keyboard.readline()
        if not typed:
            tell("")
            raise InputError("--ask got no answer: run it at a terminal, or give a number on standard input")
        choice = typed.decode(errors="replace").strip() or "0"
        if choice in choices:
            tell("")
            return router.confirm(proposal, int(choice))
        tell("That is not one of the numbers.")


def _worded(reading: Mapping[str, Any]) -> str:
    name = reading.get("shape_label") or reading.get("title") or reading["label"]
    detail = reading.get("content_mode_label") or reading.get("description")
    return " ".join((f"{name} - {detail}" if detail else name).split())
