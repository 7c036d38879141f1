"""A report as one HTML page that needs nothing else: no script, font or request."""

from collections.abc import Iterable, Iterator
from html import escape
from pathlib import Path

from router.evaluation import charts, wording
from router.evaluation.report import Miss, Report, SetReport
from router.evaluation.wording import Matrix, Table

_STYLE = Path(__file__).with_name("page.css")
_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_MISSES_SHOWN = 12


def page(report: Report) -> str:
    about = f"{', '.join(report.files)} · {report.llm or 'local tiers only'}"
    links = (f'<a href="#{name}">{wording.TITLES[name]}</a>' for name in report.sets if len(report.sets) > 1)
    problems = [(f"{problem.file}:{problem.line}", problem.reason) for problem in report.bad_rows]
    body = [
        f"<header><div><h1>Router evaluation</h1>{_note(about)}</div><nav>{''.join(links)}</nav></header>",
        _table(Table(f"{wording.counted(len(problems), 'row')} not scored", ("row", "why"), problems, words=2)),
        _card("Reliability", _text("p", line)) if (line := wording.reliability(report)) else "",
        *(f'<section id="{name}">{"".join(_set(name, part, report))}</section>' for name, part in report.sets.items()),
    ]
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
        f"<title>Router evaluation</title><style>\n{_STYLE.read_text(encoding='utf-8')}</style></head>\n"
        f"<body><main>{''.join(body)}</main></body></html>\n"
    )


def _set(name: str, part: SetReport, report: Report) -> Iterator[str]:
    yield f"<h2>{wording.TITLES[name]} {_text('small', wording.counted(part.rows, 'row'))}</h2>"
    tiles = (
        _text("dt", title) + _text("dd", value) + _text("dd", about) for title, value, about in wording.headlines(part)
    )
    yield f'<dl class="tiles">{"".join(f"<div>{tile}</div>" for tile in tiles)}</dl>'
    yield _side_by_side([_table(wording.labels(part)), _table(wording.sources(part))])
    yield _side_by_side(_charts(name, part))
    for table, notes in wording.comparisons(part):
        yield _table(table, "".join(_text("p", note) for note in notes))
    if report.by:
        yield _table(wording.groups(part, report.by))
    yield _side_by_side(
        _matrix(each) if isinstance(each, Matrix) else _table(each) for each in wording.confusions(part)
    )
    yield _table(wording.rules(part))
    if part.misses:
        yield _card(f"Misses ({len(part.misses):,})", _folded([*map(_miss, part.misses)]))


def _charts(name: str, part: SetReport) -> Iterator[str]:
    if part.calibration.bins:
        how = "On the dashed line, confidence means what it says. A larger dot holds more rows."
        yield _card("Reliability of the local confidence", charts.reliability_diagram(part.calibration) + _note(how))
    if advice := "".join(map(_note, wording.advice(name, part))):
        legend = _note("The ring marks the threshold that reaches the wanted precision.") if part.target.reached else ""
        curve = charts.precision_curve(part) + legend if part.curve else ""
        yield _card("Precision against share settled", curve + advice)


def _text(tag: str, text: str, style: str = "") -> str:
    """Every string from a report reaches the page through here."""
    attribute = f' class="{style}"' if style else ""
    return f"<{tag}{attribute}>{escape(text)}</{tag}>"


def _note(text: str) -> str:
    return _text("p", text, "note")


def _card(title: str, content: str) -> str:
    return f'<div class="card">{_text("h3", title)}{content}</div>\n' if content else ""


def _side_by_side(cards: Iterable[str]) -> str:
    return f'<div class="cards">{"".join(cards)}</div>'


def _table(table: Table, after: str = "") -> str:
    def line(tag: str, cells: Iterable[str]) -> str:
        return f"<tr>{''.join(_text(tag, cell, 'figure' * (n >= table.words)) for n, cell in enumerate(cells))}</tr>"

    body = "".join(line("td", row) for row in table.rows)
    grid = f"<table><thead>{line('th', table.header)}</thead><tbody>{body}</tbody></table>"
    return _card(table.title, (f'<div class="scroll">{grid}</div>' if body else "") + after)


def _matrix(matrix: Matrix) -> str:
    header = "".join(f"<th scope=col>{_text('span', value)}</th>" for value in matrix.values)
    lines = [f"<tr><th></th>{header}</tr>"]
    for expected, row in matrix.counts.items():
        cells = []
        for got in matrix.values:
            count, style = row.get(got, 0), "right" if got == expected else "wrong"
            tint = 12 + 48 * count / sum(row.values())
            cells.append(f'<td class="{style}" style="--tint:{tint:.0f}%">{count:,}</td>' if count else "<td></td>")
        lines.append(f"<tr><th scope=row>{_text('span', expected)}</th>{''.join(cells)}</tr>")
    grid = f'<div class="wide"><table class="matrix">{"".join(lines)}</table></div>'
    return _card(f"Confusion: {matrix.title}", grid + _note("Rows are expected, columns decided."))


def _miss(miss: Miss) -> str:
    faults = "".join(_text("span", fault, "fault") for fault in wording.faults(miss))
    standing = _text("span", wording.standing(miss), "sure" if miss.confident else "")
    text, place = _text("blockquote", miss.text), _text("span", wording.place(miss))
    return f'<article>{text}<p>{faults}</p><p class="note">{standing} · {place}</p></article>'


def _folded(entries: list[str]) -> str:
    first, rest = entries[:_MISSES_SHOWN], entries[_MISSES_SHOWN:]
    more = f"<details><summary>{len(rest):,} more</summary>{''.join(rest)}</details>" if rest else ""
    return "".join(first) + more
