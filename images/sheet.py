"""A whole map: its title, its panes and its key."""

from collections.abc import Sequence
from functools import cache, lru_cache

from PIL import Image

from images import marks, sprites
from images.canvas import Canvas
from images.framing import MANY, Viewport
from images.labels import Box
from images.lettering import fit, measure
from images.palette import GOLD, INK, MUTED, PANEL, RULE, SIDES, Colour, fixed_palette
from images.pane import MOST_SALVOS, draw_pane, worth_drawing
from images.scene import Scene

WIDTH, HEIGHT = 1600, 1400
HEADER, FOOTER = 96, 72
FIELD = Box(0, HEADER, WIDTH, HEIGHT - FOOTER)
_PAD = 28
_KEY_TEXT = 38
_SAMPLES = {"hit": 40, "miss": 26, "mine": 40, "screen": 40, "mask": 40, "system hit": 14}  # their widths


def draw_sheet(
    scene: Scene,
    ports: Sequence[Viewport],
    title: str,
    scale: float = 1,
    key: tuple[str, ...] | None = None,
    progress: float = 0,
) -> Image.Image:
    """The image uses the fixed palette. By default the key explains what is in the picture."""
    sheet = Image.new("P", (round(WIDTH * scale), round(HEIGHT * scale)), _index(RULE))
    sheet.putpalette(fixed_palette().getpalette() or [])
    unlabelled, counters = 0, True
    for port in ports:
        drawn = draw_pane(scene, port, scale)
        sheet.paste(drawn.canvas.indexed(), (round(port.box.left * scale), round(port.box.top * scale)))
        unlabelled += sum(piece.label is None for piece in drawn.pieces)
        counters &= any(piece.counter for piece in drawn.pieces)
    view = scene.view
    warning = f"{view.side} only" if view.side else ""
    subtitle = f"{unlabelled} unlabelled: zoom in" if unlabelled else view.title
    sheet.paste(_header(title, subtitle, warning, scale), (0, 0))
    footer = _footer(tuple(view.sides), key_of(scene, counters) if key is None else key, scale)
    sheet.paste(footer, (0, round(FIELD.bottom * scale)))
    sheet.paste(_index(GOLD), (0, round((HEADER - 8) * scale), round(sheet.width * progress), round(HEADER * scale)))
    return sheet


def key_of(scene: Scene, counters: bool = False) -> tuple[str, ...]:
    salvos, tokens = worth_drawing(scene.salvos), scene.tokens
    roomy = len(tokens) <= MANY and not counters
    shown = {
        "plan": scene.plans,
        "heaviest fire": len(scene.salvos) > MOST_SALVOS,
        "beam": len(scene.salvos) <= MOST_SALVOS and any(salvo.beam for salvo in salvos),
        "rocket": any(not salvo.beam for salvo in salvos),
        "hit": scene.blasts or any(salvo.hits for salvo in salvos),
        "system hit": roomy and any(token.maimed and not token.wrecked for token in tokens),
        "miss": any(not salvo.hits for salvo in salvos),
        "in a turn": any(len(token.ahead) > 1 for token in tokens),
        "mine": scene.view.own.mines,
        "track": not scene.plans and roomy and any(len(token.track) > 1 for token in tokens),
        "screen": any(token.screened for token in tokens),
        "mask": any(token.masked for token in tokens),
    }
    return tuple(name for name, present in shown.items() if present)


@cache
def _index(colour: Colour) -> int:
    return Canvas(1, 1, ground=colour).indexed().tobytes()[0]


@lru_cache(maxsize=32)
def _header(title: str, subtitle: str, warning: str, scale: float) -> Image.Image:
    canvas = Canvas(WIDTH, HEADER, scale, PANEL)
    y, right = HEADER / 2, WIDTH - _PAD
    left = 2 * _PAD + canvas.text((_PAD, y), fit(title, 60, 900), 60, INK)
    if warning:
        right -= round(canvas.text((right, y), fit(warning, 42, 380), 42, GOLD, "right")) + _PAD
    canvas.text((right, y), fit(subtitle, 42, right - left), 42, MUTED, "right")
    return canvas.indexed()


@lru_cache(maxsize=32)
def _footer(sides: tuple[str, ...], key: tuple[str, ...], scale: float) -> Image.Image:
    canvas = Canvas(WIDTH, FOOTER, scale, PANEL)
    x, y = float(_PAD), FOOTER / 2
    for index, side in enumerate(sides):
        name = fit(side, _KEY_TEXT, min(300, (WIDTH - _PAD) / len(sides) - 44))
        plate = sprites.plate(name, index, canvas.pixels(_KEY_TEXT))
        canvas.stamp(plate, (x + plate.width / scale / 2, y))
        x += plate.width / scale + 12
    widths = {name: _SAMPLES.get(name, 60) for name in key}
    entries = [(name, widths[name], widths[name] + measure(name, _KEY_TEXT) + 38) for name in key]
    while entries and x + sum(room for *_, room in entries) > WIDTH:
        entries.pop()
    x = WIDTH - sum(room for *_, room in entries)
    for name, sample, room in entries:
        _sample(canvas, name, x, x + sample, y)
        canvas.text((x + sample + 12, y), name, _KEY_TEXT, MUTED)
        x += room
    return canvas.indexed()


def _sample(canvas: Canvas, name: str, left: float, right: float, y: float) -> None:
    start, middle, end, colour = (left, y), ((left + right) / 2, y), (right, y), SIDES[-1]
    match name:
        case "beam" | "heaviest fire":
            marks.beam(canvas, start, end, MUTED, hit=True)
        case "rocket":
            marks.rocket(canvas, start, end, colour, hit=True)
        case "hit" | "miss":
            marks.outcome(canvas, middle, colour, name == "hit")
        case "in a turn":
            marks.course(canvas, (start, (right - 12, y)), colour)
        case "track":
            marks.track(canvas, (start, middle, end), colour, minutes=True)
        case "plan":
            marks.plan(canvas, (start, middle, end), colour)
        case "mine":
            canvas.stamp(sprites.mine(colour, canvas.pixels(40)), middle)
        case "system hit":
            canvas.text(middle, "!", 42, GOLD, "centre")
        case "mask":
            marks.mask(canvas, middle, 17)
        case "screen":
            canvas.ring(middle, 18, colour)
