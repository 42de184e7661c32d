"""The report's charts, as scenes."""

from collections.abc import Mapping, Sequence

from graphtrans.evaluation.bands import BANDS
from graphtrans.evaluation.metrics import Bin
from graphtrans.evaluation.scores import Findings
from graphtrans.evaluation.thesis import NeighbourCount
from graphtrans.report.scene import SERIES, Box, Line, Point, Scene, Text, text_width

_HEIGHT, _TOP, _BOTTOM = 290, 36, 44
_POINTS_A_CURVE = 200
_FEWEST_KEPT = 0.01
"""Of a curve's length. Precision over fewer answers is noise."""


class Chart(Scene):
    """Takes positions as shares of its plot: 0, 0 is bottom left."""

    def __init__(
        self, description: str, width: float = 500, height: float = _HEIGHT, left: float = 46
    ) -> None:
        super().__init__(width, height, description)
        self.left = left

    def at(self, x: float, y: float) -> Point:
        return self.left + x * (self.width - self.left - 18), self.height - _BOTTOM - y * (
            self.height - _TOP - _BOTTOM
        )

    def line(self, points: Sequence[Point], width: float, style: str) -> None:
        self.shapes.append(Line([self.at(*point) for point in points], width, f"line {style}"))

    def bar(self, low: Point, high: Point, style: str) -> None:
        (left, bottom), (right, top) = self.at(*low), self.at(*high)
        self.shapes.append(Box(left, top, right - left, bottom - top, 0, style))

    def write(self, point: Point, text: str, shift: Point = (0, 0), style: str = "small") -> None:
        x, y = self.at(*point)
        self.shapes.append(Text(x + shift[0], y + shift[1], text, f"text {style}"))

    def y_axis(self, title: str, highest: float = 1) -> None:
        for step in range(6):
            self.line([(0, step / 5), (1, step / 5)], 1, "grid")
            self.write((0, step / 5), f"{highest * step / 5:,g}", (-7, 4), "small right")
        self.shapes.append(Text(4, 16, title, "text small left"))

    def x_axis(self, title: str, labels: Mapping[float, str] | None = None) -> None:
        for x, label in (labels or {step / 5: f"{step / 5:g}" for step in range(6)}).items():
            self.write((x, 0), label, (0, 16))
        self.write((0.5, 0), title, (0, 35))

    def key(self, styles: Mapping[str, str]) -> None:
        x = self.width - 8
        for name, style in reversed(list(styles.items())):
            x -= text_width(name, "text small") + 24
            self.shapes += [Box(x, 8, 9, 9, 2, style), Text(x + 13, 16, name, "text small left")]


def colours(findings: Findings) -> dict[str, int]:
    """Copying is grey."""
    return {
        m: len(SERIES) - 1 if m == "copy" else at % (len(SERIES) - 1) for at, m in enumerate(findings.methods)
    }


def methods_chart(findings: Findings) -> Scene:
    chart = Chart("Hit@1 of each method, with its 95% interval", left=84)
    chart.x_axis("hit@1, with its 95% interval")
    for step in range(6):
        chart.line([(step / 5, 0), (step / 5, 1)], 1, "grid")
    for at, (method, colour) in enumerate(colours(findings).items()):
        own, y = findings.figure(method), 1 - (at + 0.5) / len(findings.methods)
        assert own
        half = min(0.3 / len(findings.methods), 0.07)
        chart.bar((0, y - half), (own.hit_at_1, y + half), f"fill{colour}")
        chart.line([(own.low, y), (own.high, y)], 2, "chosen")
        chart.write((0, y), method, (-8, 4), "right")
        inside = own.high > 0.88
        place, shift, style = (own.low, -7, "bold right white") if inside else (own.high, 7, "bold left")
        chart.write((place, y), f"{own.hit_at_1:.3f}", (shift, 4), style)
    return chart


def bands_chart(findings: Findings) -> Scene | None:
    bands = [band for band in BANDS if findings.figure(findings.methods[0], band)]
    if not bands:
        return None
    chart, styles = Chart("Hit@1 by frequency band"), colours(findings)
    chart.y_axis("hit@1")
    chart.x_axis(
        "frequency rank of the word", {(at + 0.5) / len(bands): band for at, band in enumerate(bands)}
    )
    chart.key({method: f"fill{colour}" for method, colour in styles.items()})
    width = min(0.8 / len(bands) / len(styles), 0.08)
    for at, band in enumerate(bands):
        for place, (method, colour) in enumerate(styles.items()):
            own, x = (
                findings.figure(method, band),
                (at + 0.5) / len(bands) + (place - len(styles) / 2) * width,
            )
            assert own
            chart.bar((x, 0), (x + 0.88 * width, own.hit_at_1), f"fill{colour}")
            chart.line([(x + 0.44 * width, own.low), (x + 0.44 * width, own.high)], 1, "chosen")
    return chart


def neighbours_chart(counts: Sequence[NeighbourCount]) -> Scene:
    size = counts[0].neighbours
    chart = Chart(f"Right and wrong answers by the translatable ones among {size} neighbours")
    most = max(count.right + count.wrong for count in counts)
    highest = next(
        n for power in range(9) for step in (5, 10, 15, 25) if (n := step * 10**power) >= most * 1.08
    )
    chart.y_axis("words", highest)
    labels = {(at + 0.5) / len(counts): count.translatable for at, count in enumerate(counts)}
    chart.x_axis(f"translatable words among the {size} nearest", labels)
    chart.key({"right": "green", "wrong": "orange"})
    half = 0.38 / len(counts)
    for x, count in zip(labels, counts, strict=True):
        if words := count.right + count.wrong:
            chart.bar((x - half, 0), (x + half, count.right / highest), "green")
            chart.bar((x - half, count.right / highest), (x + half, words / highest), "orange")
            chart.write((x, words / highest), f"{count.right / words:.0%}", (0, -5))
    return chart


def curves_chart(curves: Mapping[str, Sequence[Point]], styles: Mapping[str, int], across: str) -> Scene:
    chart = Chart(f"Precision against {across}")
    chart.y_axis("precision")
    chart.x_axis(across)
    chart.key({method: f"fill{styles[method]}" for method in curves})
    for method, curve in reversed(list(curves.items())):
        steady = [point for point in curve if point[0] >= _FEWEST_KEPT * curve[-1][0]]
        points = [(0.0, steady[0][1]), *steady[:: len(steady) // _POINTS_A_CURVE + 1], curve[-1]]
        chart.line(points, 2, f"pen{styles[method]}")
    return chart


def calibration_chart(bins: Mapping[str, Sequence[Bin]], styles: Mapping[str, int]) -> Scene:
    chart = Chart("The share that is right against the score")
    chart.y_axis("share right")
    chart.x_axis("score; a dot's area shows how many have it")
    chart.key({method: f"fill{styles[method]}" for method in bins})
    chart.line([(0, 0), (1, 1)], 1, "dashed")
    for method, parts in bins.items():
        chart.line([(part.score, part.right) for part in parts], 1.5, f"pen{styles[method]}")
        for part in parts:
            (x, y), radius = (
                chart.at(part.score, part.right),
                2 + 7 * (part.answers / max(p.answers for p in parts)) ** 0.5,
            )
            chart.shapes.append(
                Box(x - radius, y - radius, 2 * radius, 2 * radius, round(radius, 1), f"fill{styles[method]}")
            )
    return chart
