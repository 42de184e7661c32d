"""Shapes with named styles: what a layout or a chart produces, and what SVG and PNG are both made from."""

import re
import unicodedata
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

Point = tuple[float, float]
Style = dict[str, Any]

INK, MUTED, FAINT = "#1f2933", "#66707c", "#b9c1cb"
GREEN, RED, ORANGE = "#0f8a5f", "#d1242f", "#e8912d"
LANGUAGE_FILLS = ("#d7e8ff", "#ffeab8", "#e7dcff", "#ffdcec", "#cdf3f0", "#e6eec5")
"""The source, the target, then each pivot language."""
SERIES = ("#1f5fd0", "#e07b00", "#0f8a5f", "#9b4dca", "#c2255c", "#0b99b5", "#8a94a0")

# Later styles override earlier ones, here as in CSS.
STYLES: dict[str, Style] = {
    "text": {"fill": INK, "font-size": 13, "text-anchor": "middle"},
    "line": {"fill": "none", "stroke": FAINT},
    "box": {"fill": "#ffffff", "stroke": FAINT, "stroke-width": 1},
    "left": {"text-anchor": "start"},
    "right": {"text-anchor": "end"},
    "small": {"font-size": 10.5, "fill": MUTED},
    "muted": {"fill": MUTED},
    "bold": {"font-weight": "bold"},
    "title": {"font-size": 19, "font-weight": "bold"},
    "grid": {"stroke": "#e6e9ed"},
    "dashed": {"stroke-dasharray": "5 4"},
    "chosen": {"stroke": INK},
    "expected": {"stroke": GREEN},
    "broken": {"stroke": RED},
    "thick": {"stroke-width": 2.2},
    **{f"lang{at}": {"fill": fill} for at, fill in enumerate(LANGUAGE_FILLS)},
    **{f"pen{at}": {"stroke": colour} for at, colour in enumerate(SERIES)},
    **{f"fill{at}": {"fill": colour, "stroke": "none"} for at, colour in enumerate(SERIES)},
    "green": {"fill": GREEN, "stroke": "none"},
    "orange": {"fill": ORANGE, "stroke": "none"},
    "red": {"fill": RED, "stroke": "none"},
    "white": {"fill": "#ffffff", "stroke": "none"},
}


@dataclass(frozen=True)
class Box:
    x: float
    y: float
    width: float
    height: float
    radius: float
    style: str


@dataclass(frozen=True)
class Line:
    points: list[Point]
    width: float
    style: str
    flowing: bool = False
    """Whether it leaves and reaches each point horizontally, in curves."""


@dataclass(frozen=True)
class Text:
    x: float
    y: float
    """Of the baseline."""
    text: str
    style: str

    @property
    def bounds(self) -> tuple[float, float, float, float]:
        """Left, top, right, bottom."""
        style, width = resolved(self.style), text_width(self.text, self.style)
        left = self.x - width * {"start": 0, "middle": 0.5, "end": 1}[style["text-anchor"]]
        return left, self.y - 0.8 * style["font-size"], left + width, self.y + 0.2 * style["font-size"]


@dataclass
class Scene:
    width: float
    height: float
    description: str
    shapes: list[Box | Line | Text] = field(default_factory=list)
    """From back to front."""


@cache
def resolved(names: str) -> Style:
    wanted = names.split()
    return {key: value for name, style in STYLES.items() if name in wanted for key, value in style.items()}


def text_width(text: str, style: str = "text") -> float:
    """In DejaVu Sans, which is wider than the fonts that browsers put in its place."""
    bold = "font-weight" in resolved(style)
    return float(resolved(style)["font-size"] * sum(_advance(letter, bold) for letter in text))


def shortened(text: str, width: float, style: str = "text") -> str:
    if text_width(text, style) <= width:
        return text
    while text_width(text + "…", style) > width:
        text = text[:-1]
    return text.rstrip() + "…"


def wrapped(text: str, width: float, style: str = "text") -> list[str]:
    lines: list[str] = []
    for word in text.split():
        if lines and text_width(f"{lines[-1]} {word}", style) <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(shortened(word, width, style))
    return lines


def legal(text: str) -> str:
    """Without the characters that XML cannot hold."""
    return re.sub("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]", "\ufffd", text)


@cache
def own_font(bold: bool = False) -> Any:
    from matplotlib import ft2font, get_data_path

    font = ft2font.FT2Font(str(Path(get_data_path(), "fonts", "ttf", f"DejaVuSans{'-Bold' * bold}.ttf")))
    font.set_size(100, 72)
    return font


@cache
def _advance(letter: str, bold: bool) -> float:
    font = own_font(bold)
    if font.get_char_index(ord(letter)):
        return float(font.load_char(ord(letter)).linearHoriAdvance) / 65536 / 100
    return 0.4 if unicodedata.combining(letter) else 1.05
