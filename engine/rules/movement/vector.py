"""Vector movement: a velocity, flown and changed minute by minute."""

from collections.abc import Sequence
from functools import lru_cache

from msgspec.structs import replace

from engine.common.refusal import Refusal
from engine.model.orders import Burn, Drop, Face, Order, Turn
from engine.model.ships import Craft, Ship
from engine.model.view import View
from engine.rules.combat.mines import lay
from engine.rules.losses import lose
from engine.rules.movement.base import ByVelocity
from engine.rules.movement.docks import settle
from engine.rules.movement.manoeuvres import (
    can_push,
    check_steering,
    check_thrust,
    plot_of,
    release_mask,
    rotate,
    rotation,
    spend_thrust,
    step_of,
    tell_move,
)
from engine.rules.movement.planets import first_crash, well_of
from engine.rules.play import Play
from engine.rules.standing_orders import in_force
from engine.space.geometry import Point, add, turn_between
from engine.space.hexes import STEPS, components, step

MINUTES = 10


def chart(speed: int, minute: int) -> int:
    """The hexes that a speed moves in one minute (A3)."""
    return speed * minute // MINUTES - speed * (minute - 1) // MINUTES


@lru_cache(maxsize=16384)
def travel(velocity: Point, minute: int) -> Point:
    moved: Point = (0, 0)
    for facing, speed in components(velocity).items():
        moved = add(moved, step(facing, chart(speed, minute)))
    return moved


def hexsides_a_minute(mr: int) -> int:
    return (mr + 1) // 2


class Vector(ByVelocity):
    words = (Face, Turn, Burn, Drop)
    example = "m1 face NE burn; m2-3 burn"

    def schedule(self, view: View, craft: Craft, plot: Sequence[Order]) -> list[Order]:
        check_steering(craft, plot)
        stamped = _stamp(view, craft, plot)
        facing, burns, spare = craft.facing, 0, int(can_push(craft))
        for minute in range(view.minute, MINUTES + 1):
            steps = in_minute(stamped, minute)
            if sum(isinstance(step, Burn) for step in steps) > 1:
                raise Refusal(f"{craft.tag} can burn only once in minute {minute}. Move one burn to another minute.")
            burns += step_of(steps, Burn) is not None
            wanted, rate = rotation(facing, steps), hexsides_a_minute(craft.mr)
            may_go_on = (face := step_of(steps, Face)) and face.minutes and face.minutes[1] > minute
            turned = min(abs(wanted), 60 * (rate + (0 if may_go_on else spare)))
            if turned < abs(wanted) and not may_go_on:
                raise Refusal(
                    f"{craft.tag} turns at most {rate * 60} degrees a minute, and minute {minute} asks for "
                    f"{abs(wanted)}. Give the turn more minutes, or leave the minutes out to have them worked out."
                )
            spare -= turned > 60 * rate
            facing = (facing + (turned if wanted > 0 else -turned)) % 360
        check_thrust(view, craft, burns)
        return stamped


def _stamp(view: View, craft: Craft, plot: Sequence[Order]) -> list[Order]:
    """Steps with no minute follow on from the step before, as soon as they can be flown."""
    stamped: list[Order] = []
    free, last, facing = view.minute, view.minute, craft.facing
    for order in plot:
        if not order.minutes and isinstance(order, Face | Turn):
            free += bool(stamped) and isinstance(stamped[-1], Face | Turn)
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
        hexsides = abs(turn_between(facing, order.facing)) // 60
        return free, free + max(0, hexsides - 1) // max(1, hexsides_a_minute(craft.mr))
    return (last, last) if isinstance(order, Drop) else (free, free)


def in_minute(plot: Sequence[Order], minute: int) -> list[Order]:
    return [step for step in plot if not step.minutes or step.minutes[0] <= minute <= step.minutes[1]]


def coast(craft: Craft, minute: int) -> None:
    start, (q, r) = craft.at, travel(craft.velocity, minute)
    craft.at = start[0] + q, start[1] + r
    craft.track = [start, craft.at] if q or r else [start]


def manoeuvre(play: Play, craft: Craft, steps: Sequence[Order]) -> bool:
    """One minute's rotation, and then its thrust (A12). True if it burned."""
    if degrees := rotation(craft.facing, steps):
        rotate(play, craft, degrees, hexsides_a_minute(craft.mr))
    if step_of(steps, Burn) is None:
        return False
    if not craft.thrust_left(play.battle.turn):
        play.warn(craft, "no-thrust")
        return False
    spend_thrust(play, craft, 1)
    craft.velocity = add(craft.velocity, STEPS[craft.facing])
    return True


def move_ships(play: Play) -> None:
    minute = play.battle.round + 1
    for ship in play.present():
        if ship.docked_at:
            continue
        coast(ship, minute)
        if play.battle.planets and (crash := first_crash(play.geometry, play.battle.planets, ship.track)):
            ship.at = ship.track[-1] = crash
            tell_move(play, ship)
            lose(play, ship, "destroyed", "planet")


def rotate_and_thrust(play: Play) -> None:
    """Every helm decides from the same picture before any ship answers it (A12)."""
    minute = play.battle.round + 1
    ships = [ship for ship in play.present() if not ship.docked_at]
    plots = [plot_of(play.view(ship.side), ship) for ship in ships]
    for ship, plot in zip(ships, plots, strict=True):
        before = ship.facing, ship.velocity
        steps = _as_flown(play, ship, in_minute(plot, minute) if plot else plot)
        if not (steps and manoeuvre(play, ship, steps)):
            release_mask(play, ship)
        if len(ship.track) > 1 or (ship.facing, ship.velocity) != before:
            tell_move(play, ship)
    settle(play, ships)


def _as_flown(play: Play, ship: Ship, steps: list[Order]) -> list[Order]:
    """What evasion and a navigation hit leave of a minute's steps (A16)."""
    if ship.dodged:
        ship.evading = ship.dodged = False
        return []
    if "navigation" in ship.faults and ship.mr:
        return [Turn(play.left_or_right(ship, "navigation")), *(step for step in steps if isinstance(step, Burn))]
    return steps


def lay_mines(play: Play) -> None:
    for ship in play.movers_told_to(Drop):
        for order in in_force(play.view(ship.side), ship, Drop):
            lay(play, ship, order.weapon, ship.at)


def pull_of_gravity(play: Play) -> None:
    """A ship in a well and not in orbit gains a point toward the planet (A14). A station keeps its place."""
    for ship in play.present() if play.battle.planets else ():
        well = well_of(play.geometry, play.battle.planets, ship.at)
        if well is not None and not (ship.orbit or ship.docked_at or ship.design.kind == "station"):
            planet = play.battle.planets[well]
            ship.velocity = add(ship.velocity, STEPS[play.geometry.bearing(ship.at, planet.at)])
            play.note(ship, "gravity-pull", planet=planet.name)
            settle(play, [ship])
