"""Newtonian movement: thrust n moves n hexes this turn and adds 2n to the velocity."""

from collections.abc import Iterator, Sequence
from math import inf
from typing import NamedTuple

from msgspec.structs import replace

from engine.common.refusal import Refusal
from engine.model.orders import Burn, Drop, Face, Forward, Order, Skim, Trim, Turn
from engine.model.ships import Craft, Ship
from engine.model.view import View
from engine.rules.combat.mines import explode
from engine.rules.losses import lose
from engine.rules.movement.base import ByVelocity, WholeMove
from engine.rules.movement.manoeuvres import (
    can_push,
    check_thrust,
    drop_stores,
    release_mask,
    rotate,
    rotation,
    spend_thrust,
    spend_turns,
    step_of,
    tell_move,
    veer,
)
from engine.rules.movement.planets import first_crash, side_of, well_of
from engine.rules.play import Play
from engine.space.geometry import Geometry, Planet, Point, add
from engine.space.hexes import step
from engine.space.places import Places

AFTER_THE_MOVE = 10**6


class Flight(NamedTuple):
    path: list[Point]
    velocity: Point
    skimmed: bool


def course(
    geometry: Geometry, planets: Sequence[Planet], craft: Craft, facing: int, thrust: int, skim: bool = False
) -> Flight:
    """The straight line to position + velocity + thrust (B4), bent round a planet if it skims (B7)."""
    end = add(add(craft.at, craft.velocity), step(facing, thrust))
    path, velocity = geometry.line(craft.at, end), add(craft.velocity, step(facing, 2 * thrust))
    for flown, at in enumerate(path if skim else ()):
        if flown and (well := well_of(geometry, planets, at)) is not None:
            # Once the planet is abeam: a hex sooner, the bend would aim the ship at it.
            off_bow = side_of(geometry, at, geometry.angle(craft.at, end), planets[well].at)
            if 90 <= abs(off_bow) < 180:
                bend = 60 if off_bow > 0 else -60
                onward = geometry.line(at, geometry.revolve(end, at, bend))
                return Flight(path[:flown] + onward, geometry.revolve(velocity, (0, 0), bend), True)
    return Flight(path, velocity, False)


class Newtonian(ByVelocity, WholeMove):
    words = (Face, Turn, Burn, Trim, Skim, Forward, Drop)
    example = "face NE, burn 3, face S"
    speed_step = 2  # B2

    def schedule(self, view: View, craft: Craft, plot: Sequence[Order]) -> list[Order]:
        """Steps before the burn come before the move; `fwd` marks a hex on the way for a drop or a shot."""
        stamped: list[Order] = []
        moved, marked = False, 0.0
        for order in plot:
            if isinstance(order, Burn | Trim):
                if any(isinstance(earlier, Face | Turn) and earlier.after for earlier in stamped):
                    raise Refusal(f"{craft.tag} can thrust one way a turn (B3). Write it as: {self.example}")
                moved = True
            elif isinstance(order, Forward):
                moved, marked = True, marked + order.distance
            swings = isinstance(order, Face | Turn)
            stamped.append(replace(order, after=moved and (AFTER_THE_MOVE if swings or not marked else marked)))
        check_thrust(view, craft, _burn(plot) + sum(isinstance(order, Trim) for order in plot))
        before = rotation(craft.facing, _swing(stamped, first=True))
        after = rotation((craft.facing + before) % 360, _swing(stamped, first=False))
        hexes = len(course(self.geometry, (), craft, (craft.facing + before) % 360, _burn(plot)).path) - 1
        if marked > hexes:
            raise Refusal(f"{craft.tag} moves {hexes} hexes this turn, and its legs come to {marked:g}. Shorten them.")
        if sum(max(0, abs(degrees) // 60 - craft.mr) for degrees in (before, after)) > can_push(craft):
            raise Refusal(f"{craft.tag} turns at most {craft.mr * 60} degrees before its move, and as much after it.")
        return [replace(order, after=int(order.after or 0)) for order in stamped]

    def fly(self, play: Play, ship: Ship, plot: Sequence[Order]) -> Iterator[Point]:
        coasting = add(ship.at, ship.velocity), ship.velocity
        dodged, ship.dodged = ship.dodged, False
        thrust, trim = _dodge(play, ship) if dodged else _set_out(play, ship, plot)
        flight = course(play.geometry, play.battle.planets, ship, ship.facing, thrust, bool(step_of(plot, Skim)))
        spend_thrust(play, ship, thrust + trim)
        if not thrust + trim:
            release_mask(play, ship)
        ship.velocity = add(flight.velocity, step(ship.facing, trim))
        if flight.skimmed:
            play.note(ship, "skimmed")
        drop_stores(play, ship, 0, *coasting)
        for at in flight.path[1:]:
            yield at
            if ship.fate != "present":
                return
            ship.at, ship.flown = at, ship.flown + 1
            ship.track.append(at)
            if any(planet.at == at for planet in play.battle.planets):
                tell_move(play, ship)
                lose(play, ship, "destroyed", "planet")
                return
            drop_stores(play, ship, ship.flown, at, ship.velocity)
        drop_stores(play, ship, inf, ship.at, ship.velocity)
        if dodged:
            ship.facing = _any_way(play, ship, "facing")
        elif "navigation" not in ship.faults:
            rotate(play, ship, rotation(ship.facing, _swing(plot, first=False)), ship.mr)


def _burn(plot: Sequence[Order]) -> int:
    return sum(order.points for order in plot if isinstance(order, Burn))


def _swing(plot: Sequence[Order], *, first: bool) -> list[Order]:
    return [order for order in plot if (order.after == 0) == first]


def _set_out(play: Play, ship: Ship, plot: Sequence[Order]) -> tuple[int, int]:
    """Turns to thrust, and gives the points of burn and of trim that it can manage."""
    if "navigation" in ship.faults and ship.mr:
        degrees = veer(play, ship)
    else:
        degrees = rotation(ship.facing, _swing(plot, first=True))
    rotate(play, ship, degrees, ship.mr)
    left, burn, trim = ship.thrust_left(play.battle.turn), _burn(plot), sum(isinstance(order, Trim) for order in plot)
    if burn + trim > left:
        play.warn(ship, "adf-short", adf=left)
    return min(burn, left), min(trim, max(0, left - burn))


def _dodge(play: Play, ship: Ship) -> tuple[int, int]:
    """An evasion's price: a random burn, in any direction that misses the planets (B6)."""
    left = ship.thrust_left(play.battle.turn)
    thrust = play.roll(left, play.key(ship.tag, "evasion thrust")) if left else 0
    for attempt in range(1, 13):
        ship.facing = _any_way(play, ship, f"direction {attempt}")
        path = course(play.geometry, (), ship, ship.facing, thrust).path
        if not first_crash(play.geometry, play.battle.planets, [path[0], path[-1]]):
            break
    spend_turns(ship, 1)
    play.note(ship, "evasion-burn", thrust=thrust, facing=ship.facing)
    return thrust, 0


def _any_way(play: Play, ship: Ship, what: str) -> int:
    return 60 * (play.roll(6, play.key(ship.tag, f"evasion {what}")) - 1)


def drift_stores(play: Play) -> None:
    """Mines and dormant seekers keep their layer's velocity, and a mine catches what it drifts across."""
    secrets, geometry = play.battle.secrets[play.battle.order_of_play[play.battle.round]], play.geometry
    for seeker in secrets.dormant.values():
        seeker.at = add(seeker.at, seeker.velocity)
    enemies = Places(geometry, (ship for ship in play.present() if ship.side != play.mover and ship.targetable))
    for mine in [mine for mine in secrets.mines if any(mine.velocity)]:
        start, mine.at = mine.at, add(mine.at, mine.velocity)
        if crossed := [ship for ship in enemies.passed((start, mine.at), 0) if ship.at != start]:
            caught = Places(geometry, crossed).nearest(start)
            mine.at = caught[0].at
            explode(play, mine, caught)


def end_evasions(play: Play) -> None:
    """An evasion is good for its game turn (B6)."""
    for ship in play.present():
        ship.evading = False
