"""A whole map: its title, its panes and its key."""

from collections.abc import Sequence
from functools import cache, lru_cache

from PIL import Image

from engine.model.relations import Relations
from images import marks, sprites
from images.canvas import Canvas
from images.framing import MANY, height_of
from images.lettering import fit, measure
from images.palette import GOLD, INK, MUTED, PANEL, RULE, SIDES, Colour, fixed_palette
from images.pane import MOST_SALVOS, Backdrop, draw_pane, worth_drawing
from images.phone import SMALLEST_ICON, SMALLEST_TEXT, WIDTH
from images.scene import Scene

_HEADER, _KEY_ROW = 76, 54
_MOST_KEY_ROWS = 2  # more only if the sides' own plates need them
_PAD = 20
_TITLE = 50
_SAMPLES = {"rocket": 28, "system hit": 18, "miss": 34}  # the widths of those that are narrower than an icon


def draw_sheet(
    scene: Scene, backdrops: Sequence[Backdrop], title: str, key: tuple[str, ...] | None = None, progress: float = 0
) -> Image.Image:
    """The image uses the fixed palette. By default the key explains what is in the picture."""
    panes, view = [draw_pane(scene, each) for each in backdrops], scene.view
    ports, scale = [each.port for each in backdrops], panes[0].canvas.scale
    pieces = [piece for pane in panes for piece in pane.pieces]
    unlabelled = sum(len(piece.stack) for piece in pieces if not piece.labels and not piece.token.wrecked)
    warning = f"{view.side} only" if view.side else ""
    subtitle = f"{unlabelled} unlabelled: zoom in" if unlabelled else view.title
    if key is None:
        key = key_of(scene, stacked=any(len(piece.stack) > 1 for piece in pieces))
    footer, bottom = _footer(tuple(view.sides), view.relations, key, scale), round((_HEADER + height_of(ports)) * scale)
    sheet = Image.new("P", (footer.width, bottom + footer.height), _index(RULE))
    sheet.putpalette(fixed_palette().getpalette() or [])
    sheet.paste(_header(title, subtitle, warning, scale), (0, 0))
    for port, pane in zip(ports, panes, strict=True):
        sheet.paste(pane.canvas.indexed(), (round(port.box.left * scale), round((_HEADER + port.box.top) * scale)))
    sheet.paste(footer, (0, bottom))
    sheet.paste(_index(GOLD), (0, round((_HEADER - 8) * scale), round(sheet.width * progress), round(_HEADER * scale)))
    return sheet


def key_of(scene: Scene, stacked: bool = False) -> tuple[str, ...]:
    """The marks that are hardest to guess come first, since the last may not fit."""
    salvos, tokens = worth_drawing(scene.salvos), scene.tokens
    roomy, blasts = len(tokens) <= MANY, {blast.kind for blast in scene.blasts}
    shown = {
        "plan": scene.plans,
        "ships": stacked,
        "mine": scene.view.own.mines,
        "mine blast": "mine" in blasts,
        "seeker": any(token.shape == "seeker" and not token.wrecked for token in tokens),
        "seeker blast": "seeker" in blasts,
        "heaviest fire": len(scene.salvos) > MOST_SALVOS,
        "beam": len(scene.salvos) <= MOST_SALVOS and any(salvo.beam for salvo in salvos),
        "rocket": any(not salvo.beam for salvo in salvos),
        "hit": any(salvo.hits for salvo in salvos),
        "system hit": roomy and any(token.maimed and not token.wrecked for token in tokens),
        "miss": any(not salvo.hits for salvo in salvos),
        "in a turn": any(len(token.ahead) > 1 for token in tokens),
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
    canvas = Canvas(WIDTH, _HEADER, scale, PANEL)
    y, right = _HEADER / 2, WIDTH - _PAD
    left = 2 * _PAD + canvas.text((_PAD, y), fit(title, _TITLE, 720), _TITLE, INK)
    if warning:
        right -= round(canvas.text((right, y), fit(warning, SMALLEST_TEXT, 320), SMALLEST_TEXT, GOLD, "right")) + _PAD
    canvas.text((right, y), fit(subtitle, SMALLEST_TEXT, right - left), SMALLEST_TEXT, MUTED, "right")
    return canvas.indexed()


@lru_cache(maxsize=32)
def _footer(sides: tuple[str, ...], relations: Relations, key: tuple[str, ...], scale: float) -> Image.Image:
    """The sides' plates and then the key flow along its rows, like words."""
    teams = dict.fromkeys(map(relations.team, sides))
    entries = [
        _side_entry(side, sides.index(side), _after_plate(relations, side), scale) for team in teams for side in team
    ]
    entries += [_key_entry(name, scale) for name in key]
    width, pad = round(WIDTH * scale), round(_PAD * scale / 2)
    x, row, places = pad, 0, []
    for index, entry in enumerate(entries):
        if x + entry.width > width:
            if index >= len(sides) and row + 1 >= _MOST_KEY_ROWS:
                continue
            x, row = pad, row + 1
        places.append((entry, (x, pad + row * entry.height)))
        x += entry.width
    footer = Image.new("P", (width, (row + 1) * entries[0].height + 2 * pad), _index(PANEL))
    for entry, corner in places:
        footer.paste(entry, corner)
    return footer


def _after_plate(relations: Relations, side: str) -> str:
    """The key reads "UPF allied to Militia", or "Traders neutral"."""
    if side in relations.neutrals:
        return "neutral"
    return "" if side == relations.team(side)[-1] else "allied to"


def _side_entry(side: str, index: int, words: str, scale: float) -> Image.Image:
    plate = sprites.plate(fit(side, SMALLEST_TEXT, 250), index, round(SMALLEST_TEXT * scale))
    width = plate.width / scale + 14
    canvas = Canvas(width + (measure(words, SMALLEST_TEXT) + 10 if words else 0), _KEY_ROW, scale, PANEL)
    canvas.stamp(plate, (width / 2, _KEY_ROW / 2))
    if words:
        canvas.text((width + 4, _KEY_ROW / 2), words, SMALLEST_TEXT, MUTED)
    return canvas.indexed()


@cache
def _key_entry(name: str, scale: float) -> Image.Image:
    right = 10 + _SAMPLES.get(name, SMALLEST_ICON)
    canvas = Canvas(right + measure(name, SMALLEST_TEXT) + 18, _KEY_ROW, scale, PANEL)
    _sample(canvas, name, 10, right - 4, _KEY_ROW / 2)
    canvas.text((right + 8, _KEY_ROW / 2), name, SMALLEST_TEXT, MUTED)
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
        case "system hit":
            canvas.text(middle, "!", 42, GOLD, "centre")
        case "mask":
            marks.mask(canvas, middle, 17)
        case "screen":
            canvas.ring(middle, 18, colour)
        case _:
            canvas.stamp(_sprite(name, canvas), middle)


def _sprite(name: str, canvas: Canvas) -> Image.Image:
    size = canvas.pixels(SMALLEST_ICON)
    match name:
        case "ships":
            return sprites.badge(3, canvas.pixels(SMALLEST_TEXT))
        case "mine":
            return sprites.mine(SIDES[-1], size)
        case "seeker":
            return sprites.ship("seeker", SIDES[-1], 0, size)
    return sprites.blast(name.removesuffix(" blast"), size)
