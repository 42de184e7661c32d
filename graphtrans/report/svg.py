"""A scene as SVG."""

from html import escape
from itertools import pairwise

from graphtrans.report.scene import STYLES, Box, Line, Scene, Text, legal

_FONTS = "system-ui,'Segoe UI','DejaVu Sans','Noto Sans CJK JP',sans-serif"


def style_sheet() -> str:
    rules = [f".gt{{font-family:{_FONTS};background:#fff;max-width:100%;height:auto}}"]
    for name, style in STYLES.items():
        values = (f"{key}:{value}{'px' * (key == 'font-size')}" for key, value in style.items())
        rules.append(f".gt .{name}{{{';'.join(values)}}}")
    return "".join(rules)


def to_svg(scene: Scene, standalone: bool = True) -> str:
    """A page with many drawings has the style sheet once, and asks for them without it."""
    size = f'width="{scene.width:.0f}" height="{scene.height:.0f}" viewBox="0 0 {scene.width:.0f} {scene.height:.0f}"'
    body = "".join(map(_element, scene.shapes))
    label = escape(legal(scene.description))
    if not standalone:
        return f'<svg class="gt" {size} role="img" aria-label="{label}">{body}</svg>'
    # The last two classes keep a notebook's MathJax from reading a term such as $x$ as a formula.
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="gt tex2jax_ignore mathjax_ignore" {size} role="img">'
        f"<title>{label}</title><style>{style_sheet()}</style>"
        f'<rect width="100%" height="100%" fill="#fff"/>{body}</svg>'
    )


def _element(shape: Box | Line | Text) -> str:
    if isinstance(shape, Line):
        return f'<path class="{shape.style}" stroke-width="{shape.width:.2g}" d="{_path(shape)}"/>'
    place = f'class="{shape.style}" x="{_number(shape.x)}" y="{_number(shape.y)}"'
    if isinstance(shape, Text):
        return f"<text {place}>{escape(legal(shape.text))}</text>"
    return f'<rect {place} width="{_number(shape.width)}" height="{_number(shape.height)}" rx="{shape.radius:g}"/>'


def _path(line: Line) -> str:
    steps = [f"M{_number(line.points[0][0])} {_number(line.points[0][1])}"]
    for (x0, y0), (x1, y1) in pairwise(line.points):
        bends = line.flowing and y0 != y1
        values = [(x0 + x1) / 2, y0, (x0 + x1) / 2, y1, x1, y1] if bends else [x1, y1]
        steps.append(("C" if bends else "L") + " ".join(map(_number, values)))
    return "".join(steps)


def _number(value: float) -> str:
    return f"{round(value, 1):g}"
