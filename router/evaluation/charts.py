"""The page's two charts, as inline SVG. Only numbers go into them, and the style sheet colours them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import floor, sqrt

from router.evaluation.report import Calibration, SetReport, Settling
from router.evaluation.wording import fraction, percent, threshold_of

_WIDTH, _HEIGHT = 460, 330
_LEFT, _RIGHT, _TOP, _BOTTOM = 58, 442, 18, 282
_QUARTERS = (0, 0.25, 0.5, 0.75, 1)
_MOST_POINTS = 600


@dataclass(frozen=True)
class _Plot:
    """Both axes end at 1. The vertical one starts at `low`."""

    low: float = 0.0

    def x(self, share: float) -> float:
        return round(_LEFT + share * (_RIGHT - _LEFT), 1)

    def y(self, share: float) -> float:
        return round(_BOTTOM - (max(share, self.low) - self.low) / (1 - self.low) * (_BOTTOM - _TOP), 1)

    def svg(self, title: str, across: str, up: str, marks: Sequence[str]) -> str:
        parts = "".join([*self._axes(across, up), *marks])
        return f'<svg viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img" aria-label="{title}">{parts}</svg>'

    def _axes(self, across: str, up: str) -> Iterator[str]:
        for tick in _QUARTERS:
            yield f'<text x="{self.x(tick)}" y="{_BOTTOM + 19}" text-anchor="middle">{tick:.0%}</text>'
        for fifth in range(6):
            y = self.y(tick := self.low + fifth * (1 - self.low) / 5)
            yield f'<path class="grid" d="M{_LEFT} {y}H{_RIGHT}"/>'
            yield f'<text x="{_LEFT - 8}" y="{y + 4}" text-anchor="end">{tick:.0%}</text>'
        yield f'<text x="{self.x(0.5)}" y="{_HEIGHT - 6}" text-anchor="middle">{across}</text>'
        yield f'<text transform="translate(12 {(_TOP + _BOTTOM) / 2}) rotate(-90)" text-anchor="middle">{up}</text>'

    def line(self, style: str, points: Sequence[tuple[float, float]]) -> str:
        return f'<polyline class="{style}" points="{" ".join(f"{self.x(x)},{self.y(y)}" for x, y in points)}"/>'

    def dot(self, style: str, x: float, y: float, radius: float, tip: str) -> str:
        return (
            f'<circle class="{style}" cx="{self.x(x)}" cy="{self.y(y)}" r="{radius:.1f}"><title>{tip}</title></circle>'
        )


def reliability_diagram(calibration: Calibration) -> str:
    plot, bins = _Plot(), calibration.bins
    points = [(each.confidence, each.accuracy.share or 0) for each in bins]
    most = max(each.accuracy.rows for each in bins)
    marks = [plot.line("ideal", [(0, 0), (1, 1)]), plot.line("trace faint", points)]
    for each, (x, y) in zip(bins, points, strict=True):
        tip = f"Confidence {percent(x)}: {percent(y)} right ({fraction(each.accuracy)})"
        marks.append(plot.dot("point", x, y, 3 + 9 * sqrt(each.accuracy.rows / most), tip))
    return plot.svg("Reliability diagram", "Confidence", "Right", marks)


def precision_curve(part: SetReport) -> str:
    gate, target = part.settled, part.target
    lowest = min(target.precision, *(_position(point)[1] for point in (*part.curve, gate) if point.precision.rows))
    plot = _Plot(max(floor((lowest - 0.005) * 20) / 20, 0))
    points = sorted(map(_position, part.curve))
    marks = [
        plot.line("ideal", [(0, target.precision), (1, target.precision)]),
        f'<text x="{_LEFT + 4}" y="{plot.y(target.precision) + 15}">wanted</text>',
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
            f"gate {threshold_of(gate)}</text>",
        ]
    return plot.svg("Precision against the share settled", "Share settled locally", "Precision", marks)


def _position(point: Settling) -> tuple[float, float]:
    return point.share, point.precision.share or 0


def _tip(name: str, point: Settling) -> str:
    return f"{name} {threshold_of(point)}: {percent(point.share)} settled, {percent(point.precision.share)} right"
