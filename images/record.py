"""A ship's record sheet."""

from collections.abc import Iterator
from math import ceil
from typing import NamedTuple

from engine.common.text import capitalised
from engine.model.ships import Ship, System
from engine.model.view import View
from engine.reports.alt import record_alt
from engine.reports.status import known_ship, remarks, situation
from images import sprites
from images.canvas import Canvas
from images.labels import Box
from images.lettering import fit, measure, wrap
from images.palette import GOLD, GRID, INK, MUTED, PANEL, RED, RULE, SIDES, Colour, hull_colour, pale
from images.picture import Picture
from images.silhouettes import SILHOUETTES
from images.tags import hull_bar

WIDTH = 1600
_PAD = 48
_HEADER, _GAUGES, _ROW, _LINE = 190, 470, 112, 62
_TEXT, _SMALL = 50, 38
_MOST_PIPS = 12
_REMARK_COLOURS = {"damage": RED, "ruined": RED, "stance": GOLD}


class _Row(NamedTuple):
    """All the mounts of one weapon or defence."""

    name: str
    remark: str
    working: bool  # some mount works
    damaged: bool  # some mount is out
    rounds: tuple[int, int] | None  # left, and full


def draw_record(view: View, tag: str, whereabouts: str | None = None) -> Picture:
    """`whereabouts` stands in place of its course, for a ship that is not in a battle."""
    ship = known_ship(view, tag)
    columns = {"Weapons": _rows(view, ship, ship.weapons), "Defences": _rows(view, ship, list(ship.defences.values()))}
    said = _notes(view, ship, whereabouts or situation(view, ship))
    notes = [(line, colour) for text, colour in said for line in wrap(text, 46, WIDTH - 2 * _PAD)]
    lists = _HEADER + _GAUGES
    foot = lists + 80 + _ROW * max(1, *map(len, columns.values())) + 16
    canvas = Canvas(WIDTH, foot + _LINE * len(notes) + 44)
    _heading(canvas, view, ship)
    _gauges(canvas, view, ship)
    for index, (title, rows) in enumerate(columns.items()):
        left = _PAD + index * (WIDTH - _PAD) / 2
        _column(canvas, Box(left, lists, left + (WIDTH - 3 * _PAD) / 2, foot), title, rows, _colour(view, ship))
    canvas.box(Box(0, foot, WIDTH, canvas.height), PANEL)
    for index, (line, colour) in enumerate(notes):
        canvas.text((_PAD, foot + 22 + _LINE * (index + 0.5)), line, 46, colour)
    return Picture("record.png", canvas.png(), record_alt(view, tag))


def _colour(view: View, ship: Ship) -> Colour:
    return SIDES[view.sides.index(ship.side)]


def _heading(canvas: Canvas, view: View, ship: Ship) -> None:
    canvas.box(Box(0, 0, WIDTH, _HEADER), PANEL)
    plate = sprites.plate(ship.tag, view.sides.index(ship.side), 84)
    canvas.stamp(plate, (_PAD + plate.width / 2, _HEADER / 2))
    left = _PAD + plate.width + 32
    canvas.text((left, 66), fit(ship.name, 76, WIDTH - _PAD - left), 76, INK)
    canvas.text((left, 138), fit(f"{ship.side} {ship.class_name}", 48, WIDTH - _PAD - left), 48, MUTED)


def _gauges(canvas: Canvas, view: View, ship: Ship) -> None:
    design, colour, centre = ship.design, _colour(view, ship), (250, _HEADER + _GAUGES / 2)
    size = 220 + SILHOUETTES[design.shape].size
    canvas.ring(centre, 204, pale(colour) if ship.screen else GRID, 5)
    if ship.fate == "destroyed":
        canvas.stamp(sprites.wreck(design.shape, colour, 320), centre)
    else:
        canvas.stamp(sprites.ship(design.shape, colour, ship.facing, size), centre)
        if "fire" in ship.faults:
            canvas.stamp(sprites.flame(110), (centre[0] + 60, centre[1] - 20))
    left, right, y = 520, WIDTH - _PAD, _HEADER + 66
    hull = max(ship.hull, 0)
    canvas.text((left, y), "Hull", _TEXT, MUTED)
    canvas.text((right, y), f"{hull} / {design.hull}", 76, hull_colour(hull / design.hull), "right")
    hull_bar(canvas, Box(left, y + 52, right, y + 96), hull / design.hull)
    figures = (("ADF", ship.adf, design.adf), ("MR", ship.mr, design.mr), ("DCR", ship.dcr, design.dcr))
    for index, (name, now, full) in enumerate(figures):
        row = y + 166 + 84 * index
        canvas.text((left, row), name, _TEXT, MUTED)
        canvas.text((right, row), f"{now:g} / {full:g}", 60, RED if now < full else INK, "right")
        if name != "DCR":
            for pip in range(ceil(full)):
                box = Box(left + 130 + pip * 70, row - 18, left + 188 + pip * 70, row + 18)
                canvas.box(box, colour if pip < now else GRID)


def _rows(view: View, ship: Ship, systems: list[System]) -> list[_Row]:
    rows = []
    for code in dict.fromkeys(system.code for system in systems):
        mounts = ship.systems(code)
        out = sum(mount.out for mount in mounts)
        facts = [code]
        if out:
            facts = ["out" if out == len(mounts) else f"{out} of {len(mounts)} out"]
        if (weapon := view.tables.weapons.get(code)) and out < len(mounts):
            dice, sides, plus = weapon.damage
            facts += [f"range {weapon.range * view.geometry.scale}"] if weapon.range else []
            facts += [f"{dice}d{sides}{f'+{plus}' if plus else ''}", *(["forward"] if weapon.forward else [])]
        elif code == ship.screen or (code == "MS" and ship.masked):
            facts.append("up")
        full = sum(mount.full or 0 for mount in mounts)
        rounds = (sum(view.rounds(ship, mount) or 0 for mount in mounts), full) if full else None
        name = view.tables.name(code) + (f" ×{len(mounts)}" if len(mounts) > 1 else "")
        rows.append(_Row(capitalised(name), " · ".join(facts), out < len(mounts), out > 0, rounds))
    return rows


def _column(canvas: Canvas, box: Box, title: str, rows: list[_Row], colour: Colour) -> None:
    canvas.text((box.left, box.top + 30), title.upper(), _SMALL, colour)
    canvas.box(Box(box.left, box.top + 60, box.right, box.top + 64), RULE)
    for index, row in enumerate(rows or [_Row("None", "", True, False, None)]):
        y = box.top + 112 + index * _ROW
        width = canvas.text((box.left, y), fit(row.name, _TEXT, box.width - 170), _TEXT, INK if row.working else MUTED)
        canvas.text((box.left, y + 48), row.remark, _SMALL, RED if row.damaged else MUTED)
        if not row.working:
            canvas.box(Box(box.left, y - 1, box.left + width, y + 5), RED)
        if row.rounds:
            left, full = row.rounds
            canvas.text((box.right, y), f"{left} / {full}", _TEXT, INK if left and row.working else RED, "right")
            if full <= _MOST_PIPS and measure(row.remark, _SMALL) + full * 26 < box.width - 16:
                for pip in range(full):
                    canvas.disc((box.right - 12 - 26 * pip, y + 48), 10, GOLD if pip < left else GRID)


def _notes(view: View, ship: Ship, whereabouts: str) -> Iterator[tuple[str, Colour]]:
    yield whereabouts, INK
    for topic, line in remarks(view, ship).items():
        yield line, _REMARK_COLOURS.get(topic, MUTED)
