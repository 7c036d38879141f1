"""Write results, errors and progress to the terminal, so that users' text stays text."""

import os
import re
import stat
import sys
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, Self

if TYPE_CHECKING:
    from rich.console import Console

# Control codes, the line separators, what reorders text for display, and bytes that were not UTF-8.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_SECONDS_BETWEEN_LOG_LINES = 5.0


def escape_controls(text: str) -> str:
    """Spell out whatever a terminal would obey, as in `\\x1b`. Tabs and line breaks stay."""
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text)


def escape_json_controls(encoded: str) -> str:
    """Add the escapes that JSON leaves optional and a terminal or `splitlines` needs."""
    return _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", encoded)


def print_json(encoded: str) -> None:
    """Print JSON as UTF-8 whatever the locale."""
    sys.stdout.flush()
    sys.stdout.buffer.write(escape_json_controls(encoded).encode() + b"\n")
    sys.stdout.buffer.flush()


def print_error(message: str) -> None:
    """Print what is not a result, on standard error."""
    print(escape_controls(message), file=sys.stderr, flush=True)


def warn_if_exposed(out: Path | None, mode: int) -> None:
    """An existing file keeps its mode, even where a new one with the same text would get the narrower `mode`."""
    if os.name == "posix" and out and out.is_file() and out.stat().st_mode & ~mode & stat.S_IROTH:
        print_error(f"warning: {out} gets private text, and anyone may read it; `chmod o-r` changes that")


def console(*, stderr: bool = False) -> "Console":
    """Make a Rich console that reads no markup or emoji codes. Pass users' text through `escape_controls`."""
    from rich.console import Console

    class PipeConsole(Console):
        def on_broken_pipe(self) -> None:
            # Rich would exit with 1, which here means that a row failed.
            raise BrokenPipeError

    return PipeConsole(stderr=stderr, markup=False, emoji=False, highlight=False)


def counted(count: int, noun: str) -> str:
    """Return "1 row" or "1,200 rows"."""
    return f"{count:,} {noun}{'s' * (count != 1)}"


class Progress:
    """Progress on standard error: a live bar at a terminal, and a line now and then in a log.

    Args:
        verb: What is being done, such as "Routing".
        total: The position at which the work ends, if it is known. It gives the share done and the time left.
        quiet: Show nothing but what `report` is given.
    """

    def __init__(self, verb: str, *, total: int | None = None, quiet: bool = False) -> None:
        self.rows = 0
        self._verb, self._total, self._quiet = verb, total, quiet
        self._started = self._logged = monotonic()
        self._bar = None
        if not quiet and sys.stderr.isatty():
            from rich import progress

            self._bar = progress.Progress(
                progress.TextColumn(verb),
                progress.BarColumn(),
                progress.TaskProgressColumn(),
                progress.TextColumn("{task.fields[rows]}"),
                progress.TimeElapsedColumn(),
                progress.TimeRemainingColumn(),
                console=console(stderr=True),
                transient=True,
                refresh_per_second=4,
                # Rich would send the results to the bar's stream.
                redirect_stdout=False,
            )
            self._task = self._bar.add_task(verb, total=total, rows="")

    @property
    def seconds(self) -> float:
        return monotonic() - self._started

    def update(self, position: int, total: int | None = None) -> None:
        """Move to `position`. This is the `on_progress` of a function that finds its own total."""
        self._total = total or self._total
        rows = counted(self.rows, "row") if self.rows else ""
        if self._bar:
            self._bar.update(self._task, completed=position, total=self._total, rows=rows)
        elif not self._quiet and monotonic() - self._logged >= _SECONDS_BETWEEN_LOG_LINES:
            self._logged = monotonic()
            share = f"{min(1, position / self._total):.0%}" if self._total else ""
            rate = rows and f"{rows}, {self.rows / self.seconds:,.1f} a second"
            print_error(f"{self._verb}: {', '.join(filter(None, (share, rate)))}")

    def finish_row(self, position: int, total: int | None = None) -> None:
        """Count one more row, and `update`."""
        self.rows += 1
        self.update(position, total)

    def report(self, message: str) -> None:
        """Print a line above the bar, even when quiet."""
        message = message.replace("\n", "\\n")
        if self._bar:
            self._bar.console.print(escape_controls(message), soft_wrap=True)
        else:
            print_error(message)

    def __enter__(self) -> Self:
        if self._bar:
            self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar:
            self._bar.stop()
