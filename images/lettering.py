"""Text in the bundled font, drawn once and kept."""

import unicodedata
from functools import cache, lru_cache
from io import BytesIO
from math import ceil, cos, sin, tau

from PIL import Image, ImageDraw, ImageFont

import data
from images.palette import SPACE, Colour

LINE = 1.2  # a line's height, in font sizes
_BASELINE = 0.95  # puts capitals in the middle of the line


@cache
def _font_file() -> bytes:
    return data.read("font/FiraSansCondensed-SemiBold.ttf")


@lru_cache(maxsize=64)
def _font(size: int) -> ImageFont.FreeTypeFont:
    # The basic layout needs no system library, so every host draws the same.
    return ImageFont.truetype(BytesIO(_font_file()), size, layout_engine=ImageFont.Layout.BASIC)


@cache
def _missing_glyph() -> bytes:
    return bytes(_font(24).getmask("\U0010ffff"))


@lru_cache(maxsize=4096)
def _has_glyph(character: str) -> bool:
    return bytes(_font(24).getmask(character)) != _missing_glyph()


def drawable(text: str) -> str:
    """Returns the text as one line, with a question mark for each character that the font lacks."""
    line = " ".join(unicodedata.normalize("NFC", text).split())
    return "".join(c if _has_glyph(c) else "?" for c in line if unicodedata.category(c) not in ("Cf", "Mn"))


@lru_cache(maxsize=4096)
def measure(text: str, size: int) -> int:
    return ceil(_font(size).getlength(drawable(text)))


@lru_cache(maxsize=1024)
def fit(text: str, size: int, width: float) -> str:
    """Cut short with an ellipsis, if it is too wide."""
    if measure(text, size) <= width:
        return text
    font, text = _font(size), drawable(text)
    while text and font.getlength(text + "…") > width:
        text = text[:-1]
    return text.rstrip() + "…"


@lru_cache(maxsize=2048)
def letters(text: str, size: int) -> Image.Image:
    """A mask, one line high."""
    mask = Image.new("L", (measure(text, size) + 2, round(size * LINE)))
    ImageDraw.Draw(mask).text((1, round(size * _BASELINE)), drawable(text), 255, _font(size), anchor="ls")
    return mask


@lru_cache(maxsize=1024)
def outlined(text: str, size: int, colour: Colour) -> Image.Image:
    """A sprite with a dark edge, to be read over lines."""
    edge = max(2, size // 9)
    mask = letters(text, size)
    image = Image.new("RGBA", (mask.width + 2 * edge, mask.height + 2 * edge), (*SPACE, 0))
    draw = ImageDraw.Draw(image)
    # Several times quicker than the font's own stroke.
    for step in range(8):
        draw.bitmap((round(edge + edge * cos(step * tau / 8)), round(edge + edge * sin(step * tau / 8))), mask, SPACE)
    draw.bitmap((edge, edge), mask, colour)
    return image


def wrap(text: str, size: int, width: float) -> list[str]:
    lines = [""]
    for word in text.split():
        if lines[-1] and measure(f"{lines[-1]} {word}", size) > width:
            lines.append("")
        lines[-1] = fit(f"{lines[-1]} {word}".strip(), size, width)
    return lines
