"""The commands, and how their failures end: a message and an exit status, never a traceback."""

import io
import os
import sys
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from router import __version__
from router.cli import batch, catalog, decide, eval, fit, flags, learn, serve
from router.cli.terminal import print_error
from router.errors import RouterError

_BAD_INPUT = 2
# As a shell reports a program that SIGINT or SIGPIPE has ended.
_INTERRUPTED, _PIPE_CLOSED = 130, 141


class _Commands(TyperGroup):
    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        # For `fit`, the flag names a model.
        return super().resolve_command(ctx, args if args[0] == "fit" else flags.with_encoder_value(args))

    def invoke(self, ctx: Any) -> Any:
        try:
            try:
                return super().invoke(ctx)
            finally:
                sys.stdout.flush()
        except RouterError as error:
            print_error(f"router: {error}")
            raise typer.Exit(_BAD_INPUT) from None
        except KeyboardInterrupt:
            raise typer.Exit(_INTERRUPTED) from None
        except BrokenPipeError:
            _discard_output()
            raise typer.Exit(_PIPE_CLOSED) from None
        except OSError as error:
            print_error(f"router: {f'{error.filename}: ' if error.filename else ''}{error.strerror or error}")
            _discard_output()
            raise typer.Exit(_BAD_INPUT) from None


def _discard_output() -> None:
    """Python flushes standard output on its way out, and would fail on it again."""
    if sys.__stdout__ is not None and sys.stdout is sys.__stdout__:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


app = typer.Typer(cls=_Commands, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"router {__version__}")
        raise typer.Exit


@app.callback(context_settings={"help_option_names": ["-h", "--help"]})
def _router(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Tell what a message wants before spending a generation on it.

    Settings come from flags, then ROUTER_* variables, then .env.
    """


# Each command imports what is heavy only when it runs.
app.command()(decide.route)
app.command()(decide.triage)
app.command()(decide.classify)
app.command()(decide.choose)
app.command()(batch.batch)
app.command("eval")(eval.evaluate)
app.command()(batch.record)
app.command()(catalog.catalog)
app.command()(fit.fit)
app.command()(learn.learn)
app.command()(serve.serve)


def main() -> None:
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:
            setattr(sys, name, open(os.devnull, "w"))  # noqa: SIM115
        elif isinstance(stream, io.TextIOWrapper):
            # A terminal that lacks a character shows its escape.
            stream.reconfigure(errors="backslashreplace")
    app(prog_name="router")
