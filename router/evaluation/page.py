"""A report as one HTML page that needs nothing else: no script, font or request."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from html import escape
from math import floor, sqrt
from pathlib import Path

from router.evaluation import wording
from router.evaluation.report import Calibration, Miss, Report, SetReport, Settling
from router.evaluation.wording import Matrix, Table, fraction, percent, threshold_of

_STYLE = Path(__file__).with_name("page.css")
_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_MISSES_SHOWN = 12
_WIDTH, _HEIGHT = 460, 330
# The margins have room for the larger text of a narrow chart.
_LEFT, _RIGHT, _TOP, _BOTTOM = 80, 434, 18, 276
_QUARTERS = (0, 0.25, 0.5, 0.75, 1)
_MOST_POINTS = 600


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
        yield _card("Reliability of the local confidence", _reliability_diagram(part.calibration) + _note(how))
    if advice := "".join(map(_note, wording.advice(name, part))):
        legend = _note("The ring marks the threshold that reaches the wanted precision.") if part.target.reached else ""
        curve = _precision_curve(part) + legend if part.curve else ""
        yield _card("Precision against share settled", curve + advice)


def _text(tag: str, text: str, style: str = "") -> str:
    """Every string from a report reaches the page's text through here."""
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
    return _card(table.title, (_scrolling(table.title, grid) if body else "") + after)


def _scrolling(title: str, table: str) -> str:
    """A table that the keyboard can scroll too. The style sheet shows each hint while there is more that way."""
    hints = '<span class="down">↓ More rows</span><span class="across">More columns →</span>'
    return (
        f'<div class="scroll" tabindex="0" role="group" aria-label="{escape(title)}">{table}</div>'
        f'<p class="more" aria-hidden="true">{hints}</p>'
    )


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
    grid = _scrolling(matrix.title, f'<table class="matrix">{"".join(lines)}</table>')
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


@dataclass(frozen=True)
class _Plot:
    """A chart as inline SVG, which the style sheet colours. Both axes end at 1, and the vertical one starts at `low`.

    Nothing is escaped, so only numbers and fixed words may go into it.
    """

    low: float = 0.0

    def x(self, share: float) -> float:
        return round(_LEFT + share * (_RIGHT - _LEFT), 1)

    def y(self, share: float) -> float:
        return round(_BOTTOM - (max(share, self.low) - self.low) / (1 - self.low) * (_BOTTOM - _TOP), 1)

    def svg(self, title: str, across: str, up: str, marks: Sequence[str]) -> str:
        parts = "".join([*self._axes(across, up), *marks])
        return f'<figure><svg viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img" aria-label="{title}">{parts}</svg></figure>'

    def _axes(self, across: str, up: str) -> Iterator[str]:
        for tick in _QUARTERS:
            yield f'<text x="{self.x(tick)}" y="{_BOTTOM + 22}" text-anchor="middle">{tick:.0%}</text>'
        for fifth in range(6):
            y = self.y(tick := self.low + fifth * (1 - self.low) / 5)
            yield f'<path class="grid" d="M{_LEFT} {y}H{_RIGHT}"/>'
            yield f'<text x="{_LEFT - 8}" y="{y + 4}" text-anchor="end">{tick:.0%}</text>'
        yield f'<text x="{self.x(0.5)}" y="{_HEIGHT - 6}" text-anchor="middle">{across}</text>'
        yield f'<text transform="translate(15 {(_TOP + _BOTTOM) / 2}) rotate(-90)" text-anchor="middle">{up}</text>'

    def line(self, style: str, points: Sequence[tuple[float, float]]) -> str:
        return f'<polyline class="{style}" points="{" ".join(f"{self.x(x)},{self.y(y)}" for x, y in points)}"/>'

    def dot(self, style: str, x: float, y: float, radius: float, tip: str) -> str:
        return (
            f'<circle class="{style}" cx="{self.x(x)}" cy="{self.y(y)}" r="{radius:.1f}"><title>{tip}</title></circle>'
        )


def _reliability_diagram(calibration: Calibration) -> str:
    plot, bins = _Plot(), calibration.bins
    points = [(each.confidence, each.accuracy.share or 0) for each in bins]
    most = max(each.accuracy.rows for each in bins)
    marks = [plot.line("ideal", [(0, 0), (1, 1)]), plot.line("trace faint", points)]
    for each, (x, y) in zip(bins, points, strict=True):
        tip = f"Confidence {percent(x)}: {percent(y)} right ({fraction(each.accuracy)})"
        marks.append(plot.dot("point", x, y, 3 + 9 * sqrt(each.accuracy.rows / most), tip))
    return plot.svg("Reliability diagram", "Confidence", "Right", marks)


def _precision_curve(part: SetReport) -> str:
    gate, target = part.settled, part.target
    lowest = min(target.precision, *(_position(point)[1] for point in (*part.curve, gate) if point.precision.rows))
    plot = _Plot(max(floor((lowest - 0.005) * 20) / 20, 0))
    points = sorted(map(_position, part.curve))
    marks = [
        plot.line("ideal", [(0, target.precision), (1, target.precision)]),
        f'<text x="{_LEFT + 4}" y="{plot.y(target.precision) + 18}">wanted</text>',
        plot.line("trace", [*points[:: len(points) // _MOST_POINTS + 1], points[-1]]),
    ]
    if target.reached:
        marks.append(plot.dot("target", *_position(target.reached), 8, _tip("Threshold", target.reached)))
    if gate.precision.rows:
        x, y = _position(gate)
        side, anchor = (-7, "end") if x > 0.5 else (7, "start")
        marks += [
            plot.line("gate", [(x, plot.low), (x, y)]),
            plot.dot("gate", x, y, 5, _tip("The gate", gate)),
            f'<text class="gate" x="{plot.x(x) + side}" y="{_BOTTOM - 8}" text-anchor="{anchor}">'
            f"{wording.gate_of(part)}</text>",
        ]
    return plot.svg("Precision against the share settled", "Share settled locally", "Precision", marks)


def _position(point: Settling) -> tuple[float, float]:
    return point.share, point.precision.share or 0


def _tip(name: str, point: Settling) -> str:
    return f"{name} {threshold_of(point)}: {percent(point.share)} settled, {percent(point.precision.share)} right"
