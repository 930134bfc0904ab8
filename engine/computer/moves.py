"""Which whole-turn moves are worth a look, where each ends, and how to write it on a sheet."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, islice, zip_longest
from typing import NamedTuple

from msgspec.structs import replace

from engine.autopilot.candidates import Manoeuvre
from engine.autopilot.tactics import Tactics
from engine.computer.duel import Duel
from engine.model.orders import Burn, Face, Order, Speed, Steady, Trim, Turn
from engine.model.ships import Ship
from engine.model.view import View
from engine.rules.kinematics.motion import Motion
from engine.space.geometry import Point

SIFTED = 12  # moves glanced at for each that is tried out


class Outcome(NamedTuple):
    ship: Ship  # a copy, at the end of the move
    path: list[Point]


def outcomes(view: View, tactics: Tactics, ship: Ship, plot: Sequence[Order]) -> list[Outcome]:
    """The equally likely ends of a move. There are two where a navigation hit throws the ship to either side."""
    movement = view.rules.movement
    start = movement.state(view, ship)
    starts = [replace(start, swerve=side) for side in (60, -60)] if start.veers else [start]
    moves = (movement.predict(view, each, plot) for each in starts)
    return [Outcome(_moved_copy(ship, move.end), _firing_points(view, move.path, tactics.stride)) for move in moves]


def _moved_copy(ship: Ship, end: Motion) -> Ship:
    """A scratch ship that starts its next turn where a move ended."""
    return replace(
        ship,
        at=end.at,
        facing=end.facing,
        speed=end.speed,
        velocity=end.velocity,
        swung=end.swung,
        orbit=end.orbit,
        dodged=False,
    )


def _firing_points(view: View, path: list[Point], stride: int | None) -> list[Point]:
    return path if stride is None else [*view.geometry.along(path)[::stride], path[-1]]


def shortlist(duel: Duel, tactics: Tactics, ship: Ship, foe: Ship, count: int) -> list[Manoeuvre]:
    """The best-looking moves at each range from the foe, since which range is best shows only later."""
    assert tactics.manoeuvres
    geometry = duel.view.geometry
    by_range: dict[int, list[tuple[float, int, Manoeuvre]]] = defaultdict(list)
    steady = []
    for place, option in enumerate(tactics.manoeuvres(duel.view, ship, foe, count * SIFTED)):
        if option.keeps_mask:
            steady.append(option)
            continue
        hexes = geometry.base_hexes(geometry.range(option.at, foe.at))
        given = sum(duel.mine[0].volley(option.at, option.facing, foe.at))
        taken = duel.theirs[0].volley(foe.at, foe.facing, option.at).forward
        rank = taken / 2 - given + duel.strain_cost(option.strain) - option.strain / 100
        by_range[min(hexes, 6 + hexes // 4)].append((rank, place, option))
    ranked = chain.from_iterable(zip_longest(*(sorted(by_range[hexes]) for hexes in sorted(by_range))))
    return steady + [option for *_, option in islice(filter(None, ranked), count)]


def written(view: View, plot: Sequence[Order]) -> str:
    """A pilot's plot in the words of a sheet."""
    words, flown = [], 0.0
    for step in plot:
        match step:
            case Speed(speed=speed):
                words.append(f"speed {speed}")
            case Turn(degrees=degrees, after=after):
                words += [f"fwd {(after or 0) - flown:g}", view.geometry.typed_turn(degrees)]
                flown = after or 0
            case Face(facing=facing):
                words.append(f"face {view.geometry.typed_heading(facing)}")
            case Burn(points=points):
                words.append(f"burn {points}")
            case Trim() | Steady():
                words.append(type(step).__name__.lower())
    return ", ".join(words) or "coast"
