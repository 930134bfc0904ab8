"""Classic movement, hex by hex: all at once, or spread over the ten minutes of the segmented rules."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from engine.common.refusal import Refusal
from engine.model.orders import Drop, Face, Forward, Order, Speed, Steady, Turn
from engine.model.ships import Craft, Ship
from engine.model.view import View
from engine.rules.kinematics import classic as kinematics
from engine.rules.kinematics.classic import hexes_by, segment
from engine.rules.kinematics.motion import Motion, Move, motion_of, step_of, turned
from engine.rules.losses import lose
from engine.rules.movement.base import BySpeed, WholeMove
from engine.rules.movement.docks import settle
from engine.rules.movement.manoeuvres import (
    carry_out,
    drop_stores,
    plot_of,
    push,
    release_mask,
    shed_mask,
    tell_move,
    veer,
)
from engine.rules.movement.plot_checks import check_turns, plotted_speed, stamp_legs
from engine.rules.play import Play
from engine.space.geometry import Point, add, turn_between
from engine.space.hexes import STEPS


class Classic(BySpeed, WholeMove):
    words = (Speed, Forward, Turn, Face, Steady, Drop)
    example = "speed 7; fwd 3, left, fwd 4"

    def schedule(self, view: View, craft: Craft, plot: Sequence[Order]) -> list[Order]:
        speed = plotted_speed(view, craft, plot)
        stamped = stamp_legs(view, craft, plot, speed)
        check_turns(view, craft, stamped, speed)
        return stamped

    def step(self, view: View, motion: Motion, plot: Sequence[Order], minute: int = 0) -> Move:
        motion = kinematics.set_out(motion, plot)
        return kinematics.fly(self.geometry, view.planets, motion, plot, motion.speed - motion.flown)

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

    def step(self, view: View, motion: Motion, plot: Sequence[Order], minute: int = 0) -> Move:
        if motion.crashed:
            return Move([motion.at], motion)
        if minute == 1:
            motion = kinematics.set_out(motion, kinematics.opening_steps(plot, minute))
        elif not motion.speed:
            motion = kinematics.face_freely(motion, kinematics.opening_steps(plot, minute))
        return kinematics.fly(self.geometry, view.planets, motion, plot, segment(view.tables, motion.speed, minute))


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


def set_out(play: Play, ship: Ship, plot: Sequence[Order]) -> None:
    """Sets the speed, and whatever else comes before the first hex."""
    ship.swerve, ship.evading = 0, False
    before = motion_of(ship, play.battle.turn)
    after = kinematics.set_out(before, plot)
    if ship.dodged:
        play.warn(ship, "evasion-zigzag")
    elif after.speed != kinematics.wanted_speed(before, plot):
        play.warn(ship, "speed-short", speed=after.speed)
    _turn_on_the_spot(play, ship, before, after)
    turning = after.speed and ship.mr and (step_of(plot, Turn) or ship.dodged or before.lost)
    if after.speed == before.speed and not turning and not ship.turns_used:
        release_mask(play, ship)
    drop_stores(play, ship, ship.flown, ship.at)


def _turn_on_the_spot(play: Play, ship: Ship, before: Motion, after: Motion) -> None:
    carry_out(play, ship, before, after)
    if after.turns_used != before.turns_used and not before.moored:
        shed_mask(play, ship)


def enter_hex(play: Play, ship: Ship, plot: Sequence[Order]) -> None:
    """The state is read afresh at each hex, since fire along the path may have damaged the ship."""
    before, planets = motion_of(ship, play.battle.turn), play.battle.planets
    after = kinematics.enter_hex(play.geometry, planets, before, bool(planets and step_of(plot, Steady)))
    carry_out(play, ship, before, after)
    ship.track.append(ship.at)
    if after.crashed:
        tell_move(play, ship)
        lose(play, ship, "destroyed", "planet")
        return
    if after.facing != before.facing:
        play.note(ship, "gravity-swing", degrees=turn_between(before.facing, after.facing))
        shed_mask(play, ship)
    if after.lost and after.has_mr and not after.swerve:
        ship.swerve = veer(play, ship)
        after = replace(after, swerve=ship.swerve)
    if degrees := kinematics.turn_due(after, plot):
        if after.has_mr or push(play, ship):
            carry_out(play, ship, after, turned(after, degrees, 1))
            shed_mask(play, ship)
        else:
            play.warn(ship, "no-mr", at=ship.at)
    drop_stores(play, ship, ship.flown, ship.at)


def move_segment(play: Play) -> None:
    """Every autopilot decides from the same picture, and then all ships move their minute's hexes."""
    minute = play.battle.round + 1
    ships = [ship for ship in play.present() if not ship.docked_at]
    moving = [minute == 1 or not ship.speed or segment(play.tables, ship.speed, minute) for ship in ships]
    plots = [plot_of(play.view(ship.side), ship) if due else [] for ship, due in zip(ships, moving, strict=True)]
    for ship, plot in zip(ships, plots, strict=True):
        before = ship.facing, ship.speed
        ship.track = [ship.at]
        if minute == 1:
            set_out(play, ship, kinematics.opening_steps(plot, minute))
        elif plot and not ship.speed:
            stopped = motion_of(ship, play.battle.turn)
            steps = kinematics.opening_steps(plot, minute)
            _turn_on_the_spot(play, ship, stopped, kinematics.face_freely(stopped, steps))
        if minute > 1:
            drop_stores(play, ship, ship.flown, ship.at)
        for _ in range(segment(play.tables, ship.speed, minute)):
            if ship.fate == "present":
                enter_hex(play, ship, plot)
        if ship.fate == "present" and (len(ship.track) > 1 or (ship.facing, ship.speed) != before):
            tell_move(play, ship)
    settle(play, ships)
