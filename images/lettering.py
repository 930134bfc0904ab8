"""Text in the bundled font, drawn once and kept."""

import unicodedata
from functools import cache, lru_cache
from io import BytesIO
from itertools import accumulate
from math import ceil, cos, sin, tau

from PIL import Image, ImageDraw, ImageFont

import data
from images.palette import SPACE, Colour

LINE = 1.2  # a line's height, in font sizes
_MEASURED_AT = 1000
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


@lru_cache(maxsize=8192)
def _glyph(character: str, size: int) -> tuple[Image.Image, int, int]:
    """A character's mask, and the place of its corner from the pen. The font is slow, so words are built from these."""
    left, top, right, bottom = map(int, _font(size).getbbox(character, anchor="ls"))
    mask = Image.new("L", (right - left, bottom - top))
    ImageDraw.Draw(mask).text((-left, -top), character, 255, _font(size), anchor="ls")
    return mask, left, top


@lru_cache(maxsize=8192)
def _length(characters: str) -> float:
    """In font sizes, so that one measurement serves every size."""
    return _font(_MEASURED_AT).getlength(characters) / _MEASURED_AT


def _pen_stops(line: str, size: int) -> list[float]:
    """Where each character starts, and then where the line ends."""
    return list(accumulate((_length(character) * size for character in line), initial=0))


@lru_cache(maxsize=4096)
def measure(text: str, size: int) -> int:
    return ceil(_pen_stops(drawable(text), size)[-1])


@lru_cache(maxsize=1024)
def fit(text: str, size: int, width: float) -> str:
    """Cut short with an ellipsis, if it is too wide."""
    if measure(text, size) <= width:
        return text
    line, room = drawable(text), width - measure("…", size)
    kept = sum(end <= room for end in _pen_stops(line, size)[1:])
    return line[:kept].rstrip() + "…"


@lru_cache(maxsize=2048)
def letters(text: str, size: int) -> Image.Image:
    """A mask, one line high."""
    mask = Image.new("L", (measure(text, size) + 2, round(size * LINE)))
    line, draw, baseline = drawable(text), ImageDraw.Draw(mask), round(size * _BASELINE)
    for character, pen in zip(line, _pen_stops(line, size), strict=False):
        glyph, left, top = _glyph(character, size)
        draw.bitmap((1 + round(pen) + left, baseline + top), glyph, 255)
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
