"""An evaluation's report, for a person at a terminal."""

from collections.abc import Iterable

from rich import box
from rich.console import Console
from rich.table import Table as Grid

from router.cli.terminal import console, escape_controls
from router.evaluation import wording
from router.evaluation.report import Report, SetReport
from router.evaluation.wording import Matrix, Table

_MISSES_SHOWN = 25
_PIPED_WIDTH = 160


def show(report: Report) -> None:
    """The details come first, so that the summary is what stays on the screen."""
    out = console()
    if not out.is_terminal:
        out.width = _PIPED_WIDTH
    for name, part in report.sets.items():
        _details(out, wording.TITLES[name], part)
    for name, part in report.sets.items():
        _summary(out, name, part, report.by)
    if line := wording.reliability(report):
        _lines(out, ["", line])


def _details(out: Console, title: str, part: SetReport) -> None:
    for table in (wording.rules(part), *wording.confusions(part)):
        _table(out, _numbered(table) if isinstance(table, Matrix) else table, f"{title} / ")
    if part.misses:
        _lines(out, ["", f"{title} / Misses"], "bold")
        for miss in part.misses[:_MISSES_SHOWN]:
            _lines(out, [f"{wording.place(miss)}: {wording.standing(miss)}"], "dim")
            _lines(out, ["  " + " ".join(miss.text.split())])
            _lines(out, [f"    {fault}" for fault in wording.faults(miss)], "red")
        if len(part.misses) > _MISSES_SHOWN:
            _lines(out, [f"{len(part.misses) - _MISSES_SHOWN:,} more are in --json and --html."])


def _summary(out: Console, name: str, part: SetReport, by: str | None) -> None:
    _lines(out, ["", f"{wording.TITLES[name]}: {wording.counted(part.rows, 'row')}"], "bold underline")
    _lines(out, [f"{title:<22}{value:>7}  {about}" for title, value, about in wording.headlines(part)])
    _lines(out, wording.advice(name, part))
    _table(out, wording.labels(part))
    _table(out, wording.sources(part))
    if by:
        _table(out, wording.groups(part, by))
    for table, notes in wording.comparisons(part):
        _table(out, table)
        _lines(out, notes)


def _numbered(matrix: Matrix) -> Table:
    """Columns are headed by the rows' numbers, so that twelve of them fit in a terminal."""
    numbers = [str(number) for number in range(1, len(matrix.values) + 1)]
    rows = [
        [f"{number:>2} {expected}", *(str(matrix.counts.get(expected, {}).get(got, ".")) for got in matrix.values)]
        for number, expected in zip(numbers, matrix.values, strict=True)
    ]
    return Table(f"Confusion: {matrix.title}", ["expected \\ decided", *numbers], rows)


def _table(out: Console, table: Table, prefix: str = "") -> None:
    if not table.rows:
        return
    grid = Grid(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True, header_style="dim")
    for column, name in enumerate(table.header):
        grid.add_column(escape_controls(name), justify="left" if column < table.words else "right", overflow="fold")
    for row in table.rows:
        grid.add_row(*map(escape_controls, row))
    _lines(out, ["", prefix + table.title], "bold")
    out.print(grid)


def _lines(out: Console, lines: Iterable[str], style: str | None = None) -> None:
    for line in lines:
        out.print(escape_controls(line), style=style, soft_wrap=True)
