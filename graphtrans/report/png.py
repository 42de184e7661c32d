"""A scene as PNG, painted by matplotlib."""

import io
import warnings
from itertools import pairwise
from typing import Any

import numpy as np
from matplotlib import font_manager, ft2font
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgba
from matplotlib.path import Path
from matplotlib.transforms import Affine2D
from PIL import Image

from graphtrans.report.scene import Box, Line, Scene, Style, Text, legal, own_font, resolved
from graphtrans_loaders.progress import Reporter

SCALE = 2


def to_png(scene: Scene, reporter: Reporter) -> bytes:
    size = round(scene.width * SCALE), round(scene.height * SCALE)
    renderer: Any = RendererAgg(*size, 72 * SCALE)  # type: ignore[no-untyped-call]
    families = _families({letter for s in scene.shapes if isinstance(s, Text) for letter in s.text}, reporter)
    upright = Affine2D().scale(SCALE, -SCALE).translate(0, size[1])
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        for shape in [Box(0, 0, scene.width + 1, scene.height + 1, 0, "white"), *scene.shapes]:
            if isinstance(shape, Text):
                _write(renderer, shape, families)
            else:
                _paint(renderer, shape, upright)
    file = io.BytesIO()
    Image.frombuffer("RGBA", size, renderer.buffer_rgba()).convert("RGB").save(file, "PNG")
    return file.getvalue()


def _families(letters: set[str], reporter: Reporter) -> list[str]:
    """Our own font, then whichever installed ones have the letters that it lacks."""
    missing = {
        letter for letter in letters if letter.isprintable() and not own_font().get_char_index(ord(letter))
    }
    families = ["DejaVu Sans"]
    files = font_manager.findSystemFonts() if missing else []
    for file in sorted(files, key=lambda file: ("Sans" not in file, "Regular" not in file, file)):
        try:
            font = ft2font.FT2Font(file)
            if found := {letter for letter in missing if font.get_char_index(ord(letter))}:
                font_manager.fontManager.addfont(file)
                families.append(font.family_name)
                missing -= found
        except RuntimeError:  # a bitmap font, or a damaged one
            continue
    if missing:
        reporter.note(
            f"No installed font has {' '.join(sorted(missing)[:8])}, so the PNG shows boxes there. "
            "Install the Noto fonts, or draw to .svg or .html."
        )
    return families


def _write(renderer: Any, text: Text, families: list[str]) -> None:
    style, content = resolved(text.style), legal(text.text)
    font = font_manager.FontProperties(
        family=families, size=style["font-size"], weight=style.get("font-weight", "normal")
    )
    width = renderer.get_text_width_height_descent(content, font, ismath=False)[0]
    left = text.x * SCALE - width * {"start": 0, "middle": 0.5, "end": 1}[style["text-anchor"]]
    pen = renderer.new_gc()
    pen.set_foreground(style["fill"])
    renderer.draw_text(pen, left, text.y * SCALE, content, font, 0, ismath=False)


def _paint(renderer: Any, shape: Box | Line, upright: Affine2D) -> None:

    style = resolved(shape.style)
    path = _line(shape) if isinstance(shape, Line) else _box(shape)
    width = shape.width if isinstance(shape, Line) else style.get("stroke-width", 1)
    fill = None if style["fill"] == "none" else to_rgba(style["fill"])
    renderer.draw_path(_pen(renderer, style, width), path, upright, fill)


def _pen(renderer: Any, style: Style, width: float) -> Any:
    pen = renderer.new_gc()
    pen.set_foreground(style["stroke"])
    pen.set_linewidth(0 if style["stroke"] == "none" else width)
    pen.set_snap(False)
    if "stroke-dasharray" in style:
        pen.set_dashes(0, [float(length) for length in style["stroke-dasharray"].split()])
    return pen


def _line(line: Line) -> Path:
    if not line.flowing:
        return Path(line.points)
    points = line.points[:1]
    for (x0, y0), (x1, y1) in pairwise(line.points):
        points += [((x0 + x1) / 2, y0), ((x0 + x1) / 2, y1), (x1, y1)]
    return Path(points, [Path.MOVETO] + [Path.CURVE4] * (len(points) - 1))


def _box(box: Box) -> Path:
    """Four quarter circles, joined."""
    radius = box.radius
    left, right = box.x + radius, box.x + box.width - radius
    top, bottom = box.y + radius, box.y + box.height - radius
    points, codes = [], []
    for turn, centre in enumerate([(right, bottom), (left, bottom), (left, top), (right, top)]):
        arc = Path.arc(90 * turn, 90 * turn + 90)
        points += list(np.asarray(arc.vertices) * radius + centre)
        codes += [Path.LINETO] + [Path.CURVE4] * (len(arc) - 1)
    return Path([*points, points[0]], [Path.MOVETO, *codes[1:], Path.CLOSEPOLY])
