"""Progress on standard error: a live line at a terminal, and a line now and then in a log."""

import sys
from time import monotonic
from types import TracebackType
from typing import Self

from router.cli.terminal import console, harmless, tell

_SECONDS_BETWEEN_LOG_LINES = 5.0


class Progress:
    """Counts rows. `total` is a guess at the last line's number, which gives the share done and the time left."""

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
                progress.TextColumn("{task.fields[rows]:,} rows"),
                progress.TimeElapsedColumn(),
                progress.TimeRemainingColumn(),
                console=console(stderr=True),
                transient=True,
                refresh_per_second=4,
                # Rich would send the results to the bar's stream.
                redirect_stdout=False,
            )
            self._task = self._bar.add_task(verb, total=total, rows=0)

    @property
    def seconds(self) -> float:
        return monotonic() - self._started

    def advance(self, position: int) -> None:
        self.rows += 1
        if self._bar:
            self._bar.update(self._task, completed=position, rows=self.rows)
        elif not self._quiet and monotonic() - self._logged >= _SECONDS_BETWEEN_LOG_LINES:
            self._logged = monotonic()
            share = f" ({min(1, position / self._total):.0%})" if self._total else ""
            tell(f"{self._verb}: {rows(self.rows)}{share}, {self.rows / self.seconds:,.1f} a second")

    def report(self, message: str) -> None:
        """Print a line above the bar, even when quiet."""
        message = message.replace("\n", "\\n")
        if self._bar:
            self._bar.console.print(harmless(message), soft_wrap=True)
        else:
            tell(message)

    def __enter__(self) -> Self:
        if self._bar:
            self._bar.start()
        return self

    def __exit__(self, kind: type[BaseException] | None, error: object, trace: TracebackType | None) -> None:
        if self._bar:
            self._bar.stop()


def rows(count: int) -> str:
    return f"{count:,} row{'s' * (count != 1)}"
