"""Vector movement: a velocity, flown and changed minute by minute."""

from collections.abc import Sequence

from msgspec.structs import replace

from engine.common.refusal import Refusal
from engine.model.orders import Burn, Drop, Face, Mask, Order, Turn
from engine.model.ships import Craft, Ship
from engine.model.view import View
from engine.rules.combat.mines import lay
from engine.rules.kinematics import vector as kinematics
from engine.rules.kinematics.motion import Motion, Move, motion_of, rotated, rotation, step_of
from engine.rules.kinematics.vector import hexsides_a_minute, in_minute, minutes_to_turn
from engine.rules.losses import lose
from engine.rules.movement.base import ByVelocity
from engine.rules.movement.docks import settle
from engine.rules.movement.manoeuvres import (
    can_push,
    carry_out,
    extra_hexside,
    plot_of,
    release_mask,
    tell_move,
)
from engine.rules.movement.plot_checks import check_steering, check_thrust
from engine.rules.play import Play
from engine.rules.standing_orders import in_force
from engine.rules.timing import MINUTES
from engine.space.geometry import Planet, add, turn_between

JUMP_SPEED = 600  # A2


class Vector(ByVelocity):
    words = (Face, Turn, Burn, Drop)
    example = "m1 face NE burn; m2-3 burn"

    def schedule(self, view: View, craft: Craft, plot: Sequence[Order]) -> list[Order]:
        check_steering(craft, plot)
        stamped = _stamp(view, craft, plot)
        motion, burns, may_push = self.state(view, craft), 0, can_push(craft)
        rate = hexsides_a_minute(craft.mr)
        for minute in range(view.minute, MINUTES + 1):
            steps = in_minute(stamped, minute)
            if sum(isinstance(step, Burn) for step in steps) > 1:
                raise Refusal(f"{craft.tag} can burn only once in minute {minute}. Move one burn to another minute.")
            burns += step_of(steps, Burn) is not None
            wanted, face = rotation(motion.facing, steps), step_of(steps, Face)
            may_go_on = face and face.minutes and face.minutes[1] > minute
            pushes = may_push and abs(wanted) > 60 * rate and not may_go_on
            if abs(wanted) > 60 * (rate + pushes) and not may_go_on:
                raise Refusal(
                    f"{craft.tag} turns at most {rate * 60} degrees a minute, and minute {minute} asks for "
                    f"{abs(wanted)}. Give the turn more minutes, or leave the minutes out to have them worked out."
                )
            motion, may_push = rotated(motion, wanted, rate + pushes), may_push and not pushes
        check_thrust(view, craft, burns)
        return stamped

    def step(self, view: View, motion: Motion, plot: Sequence[Order], minute: int = 0) -> Move:
        start = motion.at
        if motion.crashed:
            return Move([start], motion)
        at, crashed = kinematics.coast(self.geometry, view.planets, start, motion.velocity, minute)
        if at != start or crashed:
            motion = replace(motion, at=at, crashed=crashed)
        if not crashed and (plot or motion.lost or motion.dodged):
            motion = kinematics.manoeuvre(motion, kinematics.as_flown(motion, in_minute(plot, minute)))
        return Move([start] if at == start else [start, at], motion)

    def predict(self, view: View, motion: Motion, plot: Sequence[Order], minute: int = 1) -> Move:
        move = super().predict(view, motion, plot, minute)
        end = move.end
        if end.crashed or end.orbit or end.anchored:
            return move
        if pulled := kinematics.pull(self.geometry, view.planets, end.at):
            return Move(move.path, replace(end, velocity=add(end.velocity, pulled[1])), bent=True)
        return move


def _stamp(view: View, craft: Craft, plot: Sequence[Order]) -> list[Order]:
    """Steps with no minute follow on from the step before, as soon as they can be flown."""
    stamped: list[Order] = []
    free, last, facing = view.minute, view.minute, craft.facing
    for order in plot:
        if not order.minutes and isinstance(order, Face | Turn):
            if stamped and isinstance(stamped[-1], Face | Turn):
                free += 1
            if isinstance(order, Turn) and abs(order.degrees) > 60 * hexsides_a_minute(craft.mr):
                wanted = (facing + order.degrees) % 360
                order = Face(wanted, text=f"face {view.geometry.heading(wanted)}")
        first, last = order.minutes or _soonest(craft, order, facing, free, last)
        if last > MINUTES:
            raise Refusal(f"{craft.tag}'s plot runs past minute {MINUTES} at “{order.text}”. Shorten it.")
        if isinstance(order, Burn):
            if order.points not in (1, last - first + 1):
                raise Refusal(f"Thrust is one point a minute. For “{order.text}”, give a span such as m1-3 burn.")
            order, free = replace(order, points=1, text="burn"), last + 1
        elif isinstance(order, Face | Turn):
            facing = order.facing if isinstance(order, Face) else (facing + order.degrees * (last - first + 1)) % 360
            free = last
        stamped.append(replace(order, minutes=(first, last)))
    return stamped


def _soonest(craft: Craft, order: Order, facing: int, free: int, last: int) -> tuple[int, int]:
    if isinstance(order, Burn):
        return free, free + order.points - 1
    if isinstance(order, Face):
        return free, free + minutes_to_turn(craft.mr, turn_between(facing, order.facing)) - 1
    return (last, last) if isinstance(order, Drop) else (free, free)


def coast(play: Play, craft: Craft, planets: Sequence[Planet] = ()) -> bool:
    """Moves a craft its minute's hexes, and says whether it hit one of these planets."""
    start = craft.at
    craft.at, crashed = kinematics.coast(play.geometry, planets, start, craft.velocity, play.battle.round + 1)
    craft.track = [start, craft.at] if crashed or craft.at != start else [start]
    return crashed


def manoeuvre(play: Play, craft: Craft, steps: Sequence[Order]) -> bool:
    """Rotates and thrusts for one minute, and says whether the craft burned."""
    before = motion_of(craft, play.battle.turn)
    if before.dodged or before.lost:
        steps = _as_flown(play, craft, before, steps)
    extra = can_push(craft) and extra_hexside(play, craft, rotation(craft.facing, steps), hexsides_a_minute(craft.mr))
    after = kinematics.manoeuvre(before, steps, extra)
    carry_out(play, craft, before, after)
    if not before.thrust_left and step_of(steps, Burn):
        play.warn(craft, "no-thrust")
    return after.thrust_left < before.thrust_left


def move_ships(play: Play) -> None:
    for ship in play.present():
        if not ship.docked_at and coast(play, ship, play.battle.planets):
            tell_move(play, ship)
            lose(play, ship, "destroyed", "planet")


def rotate_and_thrust(play: Play) -> None:
    """Every autopilot decides from the same picture before any ship answers it (A12)."""
    minute, masking = play.battle.round + 1, play.told_to(Mask)
    ships = [ship for ship in play.present() if not ship.docked_at]
    plots = [plot_of(play.view(ship.side), ship) for ship in ships]
    for ship, plot in zip(ships, plots, strict=True):
        before = ship.facing, ship.velocity
        steps = in_minute(plot, minute) if plot else plot
        manoeuvres = steps or ship.dodged or "navigation" in ship.faults
        burned = manoeuvres and manoeuvre(play, ship, steps)
        if not burned and ship.tag in masking:
            release_mask(play, ship)
        if len(ship.track) > 1 or (ship.facing, ship.velocity) != before:
            tell_move(play, ship)
    settle(play, ships)


def jump(play: Play) -> None:
    """A ship that ends a turn at jump speed leaves the battle (A2)."""
    for ship in play.present():
        if any(ship.velocity) and play.geometry.range((0, 0), ship.velocity) >= JUMP_SPEED:
            lose(play, ship, "disengaged", "jumped")


def _as_flown(play: Play, ship: Craft, motion: Motion, steps: Sequence[Order]) -> Sequence[Order]:
    """Settles the price of an evasion, or rolls for the way that a lost ship veers."""
    assert isinstance(ship, Ship)
    if motion.dodged:
        ship.evading = ship.dodged = False
    elif motion.veers:
        motion = replace(motion, swerve=play.left_or_right(ship, "navigation"))
    return kinematics.as_flown(motion, steps)


def lay_mines(play: Play) -> None:
    for ship in play.movers_told_to(Drop):
        for order in in_force(play.view(ship.side), ship, Drop):
            lay(play, ship, order.weapon, ship.at)


def pull_of_gravity(play: Play) -> None:
    """A ship in a well and not in orbit gains a point toward the planet (A14). A station keeps its place."""
    for ship in play.present() if play.battle.planets else ():
        pulled = kinematics.pull(play.geometry, play.battle.planets, ship.at)
        if pulled and not (ship.orbit or ship.docked_at or ship.design.kind == "station"):
            planet, gain = pulled
            ship.velocity = add(ship.velocity, gain)
            play.note(ship, "gravity-pull", planet=planet.name)
            settle(play, [ship])
