"""Classic movement, hex by hex: all at once, or spread over the ten minutes of the segmented rules."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from engine.common.refusal import Refusal
from engine.model.orders import Drop, Face, Forward, Order, Speed, Steady, Turn
from engine.model.ships import Craft, Ship
from engine.model.tables import Tables
from engine.model.view import View
from engine.rules.losses import lose
from engine.rules.movement.base import BySpeed, WholeMove
from engine.rules.movement.docks import settle
from engine.rules.movement.legs import check_turns, plotted_speed, reachable_speed, stamp_legs
from engine.rules.movement.manoeuvres import (
    drop_stores,
    plot_of,
    push,
    release_mask,
    rotate,
    rotation,
    shed_mask,
    spend_thrust,
    spend_turns,
    step_of,
    tell_move,
    veer,
)
from engine.rules.movement.planets import side_of, well_of
from engine.rules.play import Play
from engine.space.geometry import Geometry, Planet, Point, add
from engine.space.hexes import STEPS


class Classic(BySpeed, WholeMove):
    words = (Speed, Forward, Turn, Face, Steady, Drop)
    example = "speed 7; fwd 3, left, fwd 4"

    def schedule(self, view: View, craft: Craft, plot: Sequence[Order]) -> list[Order]:
        speed = plotted_speed(view, craft, plot)
        stamped = stamp_legs(view, craft, plot, speed)
        check_turns(view, craft, stamped, speed)
        return stamped

    def fly(self, play: Play, ship: Ship, plot: Sequence[Order]) -> Iterator[Point]:
        set_out(play, ship, plot)
        while ship.flown < ship.speed and ship.fate == "present":
            yield add(ship.at, STEPS[ship.facing])
            if ship.fate == "present":
                enter_hex(play, ship, plot)


class Segmented(BySpeed):
    words = Classic.words
    example = Classic.example

    def schedule(self, view: View, craft: Craft, plot: Sequence[Order]) -> list[Order]:
        speed = plotted_speed(view, craft, plot)
        if view.round and speed != craft.speed:
            raise Refusal("Speed is set before minute 1 and holds for the turn (C3). Change it next turn.")
        timed = [_timed(view, step, speed) for step in plot]
        flown = hexes_by(view.tables, speed, view.round)
        stamped = stamp_legs(view, craft, timed, speed, flown)
        check_turns(view, craft, stamped, speed)
        if view.round and speed and any(isinstance(step, Turn) and step.after == flown for step in stamped):
            raise Refusal(f"{craft.tag} turns only on entering a hex. Put fwd 1 before its first turn.")
        return stamped


def _timed(view: View, step: Order, speed: int) -> Order:
    """A step with a minute comes at the hex reached by then. A stopped ship turns in its minute, or at once."""
    if not step.minutes:
        at_once = not speed and isinstance(step, Face | Turn)
        return replace(step, minutes=(view.minute, view.minute)) if at_once else step
    first, last = step.minutes
    if isinstance(step, Forward) or (isinstance(step, Speed) and first > 1):
        raise Refusal(f"Speed is set before minute 1, and decides when a leg is flown. Give “{step.text}” no minute.")
    if first != last and isinstance(step, Turn | Drop):
        raise Refusal(f"“{step.text}” takes one minute, not a span. Repeat it, as in: m2 {step.text}; m4 {step.text}")
    return step if isinstance(step, Speed) else replace(step, after=hexes_by(view.tables, speed, first))


def segment(tables: Tables, speed: int, minute: int) -> int:
    """The hexes that a speed moves in one minute of the segmented rules (C1)."""
    tens, rest = divmod(speed, 10)
    return tens + (int(tables.combat.segments[rest - 1][minute - 1]) if rest else 0)


def hexes_by(tables: Tables, speed: int, minute: int) -> int:
    return sum(segment(tables, speed, each) for each in range(1, minute + 1))


def gravity(geometry: Geometry, planets: Sequence[Planet], at: Point, facing: int) -> int | None:
    """What entering a hex does: None for a crash, or the swing that a well would give there.

    The swing comes once the planet is abaft the beam. A hex sooner it would aim the ship at the planet.
    """
    if any(planet.at == at for planet in planets):
        return None
    if (well := well_of(geometry, planets, at)) is None:
        return 0
    off_bow = side_of(geometry, at, facing, planets[well].at)
    return None if off_bow == 0 else off_bow // 2 if abs(off_bow) == 120 else 0


def set_out(play: Play, ship: Ship, plot: Sequence[Order]) -> None:
    """Sets the speed, and whatever else comes before the first hex."""
    order = step_of(plot, Speed)
    wanted = order.speed if order else ship.speed
    if ship.dodged:
        play.warn(ship, "evasion-zigzag")
    speed = reachable_speed(play.view(ship.side), ship, max(wanted, ship.mr * ship.dodged))
    if speed != wanted and not ship.dodged:
        play.warn(ship, "speed-short", speed=speed)
    ship.swerve = 0
    ship.evading = False
    if not speed or ship.orbit or ship.docked_in:
        _face_freely(play, ship, plot if not speed else [step for step in plot if isinstance(step, Face)])
    spend_thrust(play, ship, abs(speed - ship.speed))
    turning = speed and ship.mr and (step_of(plot, Turn) or ship.dodged or "navigation" in ship.faults)
    if speed == ship.speed and not turning and not ship.turns_used:
        release_mask(play, ship)
    ship.speed = speed
    drop_stores(play, ship, ship.flown, ship.at)


def _face_freely(play: Play, ship: Ship, plot: Sequence[Order]) -> None:
    if ship.mr and (degrees := rotation(ship.facing, plot)):
        rotate(play, ship, degrees, abs(degrees) // 60)
        if ship.orbit or ship.docked_in:
            ship.turns_used = 0
        else:
            shed_mask(play, ship)


def enter_hex(play: Play, ship: Ship, plot: Sequence[Order]) -> None:
    ship.at = add(ship.at, STEPS[ship.facing])
    ship.track.append(ship.at)
    ship.flown += 1
    if play.battle.planets and not _pass_planets(play, ship, plot):
        return
    if degrees := _turn_here(play, ship, plot):
        if ship.turns_used < ship.mr or push(play, ship):
            spend_turns(ship, 1)
            ship.facing = (ship.facing + degrees) % 360
            shed_mask(play, ship)
        else:
            play.warn(ship, "no-mr", at=ship.at)
    drop_stores(play, ship, ship.flown, ship.at)


def _pass_planets(play: Play, ship: Ship, plot: Sequence[Order]) -> bool:
    """False if it crashed."""
    swing = gravity(play.geometry, play.battle.planets, ship.at, ship.facing)
    if swing is None:
        tell_move(play, ship)
        lose(play, ship, "destroyed", "planet")
        return False
    if well_of(play.geometry, play.battle.planets, ship.at) is None:
        ship.swung = False
    elif swing and not ship.swung:
        ship.swung = True
        if step_of(plot, Steady) and ship.turns_used < ship.mr:
            spend_turns(ship, 1)
        else:
            ship.facing = (ship.facing + swing) % 360
            play.note(ship, "gravity-swing", degrees=swing)
            shed_mask(play, ship)
    return True


def _turn_here(play: Play, ship: Ship, plot: Sequence[Order]) -> int:
    has_mr = ship.turns_used < ship.mr
    if "navigation" in ship.faults:
        if has_mr and not ship.swerve:
            ship.swerve = veer(play, ship)
        return ship.swerve * has_mr
    for step in plot:
        if isinstance(step, Turn) and step.after == ship.flown:
            return step.degrees
    # An evasion's price: a turn in every hex until the MR is gone.
    return (60 if ship.turns_used % 2 else -60) if ship.dodged and not ship.evading and has_mr else 0


def move_segment(play: Play) -> None:
    """Every helm decides from the same picture, and then all ships move their minute's hexes."""
    minute = play.battle.round + 1
    ships = [ship for ship in play.present() if not ship.docked_at]
    moving = [minute == 1 or not ship.speed or segment(play.tables, ship.speed, minute) for ship in ships]
    plots = [plot_of(play.view(ship.side), ship) if due else [] for ship, due in zip(ships, moving, strict=True)]
    for ship, plot in zip(ships, plots, strict=True):
        before = ship.facing, ship.speed
        ship.track = [ship.at]
        if minute == 1:
            set_out(play, ship, [step for step in plot if step.after or _due(step, 1)])
        elif not ship.speed:
            _face_freely(
                play, ship, [step for step in plot if step.minutes or isinstance(step, Face) if _due(step, minute)]
            )
        if minute > 1:
            drop_stores(play, ship, ship.flown, ship.at)
        for _ in range(segment(play.tables, ship.speed, minute)):
            if ship.fate == "present":
                enter_hex(play, ship, plot)
        if ship.fate == "present" and (len(ship.track) > 1 or (ship.facing, ship.speed) != before):
            tell_move(play, ship)
    settle(play, ships)


def _due(step: Order, minute: int) -> bool:
    return not step.minutes or step.minutes[0] == minute
