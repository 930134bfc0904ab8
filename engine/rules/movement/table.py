"""Movement on the miniatures table: legs and turns, with ships that can collide."""

from collections.abc import Iterator, Sequence
from math import dist

from msgspec.structs import replace

from engine.common.refusal import Refusal
from engine.model.orders import Drop, Evade, Face, Forward, Order, Speed, Steady, Turn
from engine.model.ships import Craft, Ship
from engine.model.view import View
from engine.rules.combat.defence import evade_order
from engine.rules.combat.mines import lay
from engine.rules.combat.odds import unaimed
from engine.rules.kinematics import table as kinematics
from engine.rules.kinematics.motion import Motion, Move, motion_of
from engine.rules.kinematics.table import collision, inches_flown, point_along
from engine.rules.losses import lose
from engine.rules.movement.base import BySpeed, WholeMove
from engine.rules.movement.collisions import detours, front_first, hazard, known_obstacles, sets_up_a_ram, way_round
from engine.rules.movement.manoeuvres import carry_out, push, release_mask, shed_mask, tell_move
from engine.rules.movement.plot_checks import check_turns, plotted_speed, stamp_legs
from engine.rules.play import Play
from engine.rules.standing_orders import orders_of
from engine.space.geometry import Point


def evades(view: View, ship: Ship) -> bool:
    """Evasion is declared with the move (D12), so its risk is that of any torpedo that could come in reach."""
    if not (ship.small and orders_of(view, ship, Evade)):
        return False
    evadable = [code for code, weapon in view.tables.weapons.items() if weapon.evaded_as in view.rules.evasion.against]
    risks = [unaimed(view.tables, code, ship).total for code in evadable if _could_reach(view, code, ship)]
    return evade_order(view, ship, max(risks, default=0)) is not None


def _could_reach(view: View, code: str, ship: Ship) -> bool:
    reach = view.tables.weapons[code].range * view.geometry.scale + ship.speed
    return any(
        any(tube.rounds and not tube.out for tube in enemy.systems(code))
        and dist(ship.at, enemy.at) <= reach + enemy.speed + enemy.adf * view.geometry.scale
        for enemy in view.enemies
    )


class Miniatures(BySpeed, WholeMove):
    words = (Speed, Forward, Turn, Face, Steady, Drop)
    example = "speed 10; fwd 4, right 35, fwd 6"

    def schedule(self, view: View, craft: Craft, plot: Sequence[Order]) -> list[Order]:
        speed, motion = plotted_speed(view, craft, plot), self.state(view, craft)
        distance = inches_flown(speed, motion.evading)
        stamped = stamp_legs(view, craft, plot, distance)
        if distance:  # A stopped ship faces freely, whatever its MR (D5).
            check_turns(view, craft, stamped, distance)
        steers = any(not isinstance(step, Drop) for step in plot)
        if steers and isinstance(craft, Ship) and _moves_next(view):
            _check_ramming(view, craft, self.step(view, motion, stamped))
        return stamped

    def state(self, view: View, craft: Craft) -> Motion:
        motion, evading = motion_of(craft, view.turn), isinstance(craft, Ship) and evades(view, craft)
        return motion if evading == motion.evading else replace(motion, evading=evading)

    def step(self, view: View, motion: Motion, plot: Sequence[Order], minute: int = 0) -> Move:
        return kinematics.fly(self.geometry, view.planets, motion, plot)

    def expected(self, view: View, craft: Craft) -> list[Point]:
        if isinstance(craft, Ship) and "navigation" in craft.faults and not craft.orbit:
            return self.step(view, self.state(view, craft), ()).path
        return super().expected(view, craft)

    def in_order(self, view: View, ships: list[Ship]) -> list[Ship]:
        return front_first(view, ships)

    def fly(self, play: Play, ship: Ship, plot: Sequence[Order]) -> Iterator[Point]:
        view = play.view(ship.side)
        before = self.state(view, ship)
        extra = sum(isinstance(step, Turn | Steady) for step in plot) > ship.mr and push(play, ship)
        course = kinematics.fly(self.geometry, view.planets, before, plot, extra)
        others = [other for other in play.battle.ships.values() if other.solid]
        course = _steered_clear(play, ship, course, others)
        met = collision(view.geometry, ship, course.path, others)
        _follow(play, ship, before, course, met[0] if met else course.path)
        if met or course.end.crashed:
            tell_move(play, ship)
            lose(play, ship, "destroyed", "collision" if met else "planet")
        if met:
            lose(play, met[1], "destroyed", "collision")
        yield from ()


def _moves_next(view: View) -> bool:
    """Whether ships will stand as they do now when this side moves. The initiative's winner goes last by default."""
    if view.asking == "initiative":
        return view.side != view.initiative
    return (view.mover, view.asking) == (view.side, "orders")


def _check_ramming(view: View, ship: Ship, course: Move) -> None:
    """Refuses a plot that hits a ship, or leaves no way to miss one, if another plot would not (D7)."""
    others, end = known_obstacles(view), course.end
    runaways = [other for other in view.runaways if other.side == ship.side and other.speed]
    if met := collision(view.geometry, ship, course.path, others):
        why = f"takes {ship.tag} within half an inch of {met[1].tag}. Steer round it"
    elif other := sets_up_a_ram(view, ship, end.at, end.facing, end.speed, others + runaways):
        why = f"leaves {ship.tag} where it and {other.tag} could not miss each other. End the move elsewhere"
    else:
        return
    if way_round(view, ship, course, others + runaways):
        raise Refusal(f"That plot {why} (D7).")


def _steered_clear(play: Play, ship: Ship, course: Move, others: Sequence[Ship]) -> Move:
    """A ship that has no wholly safe course still misses what it can on this move."""
    view = play.view(ship.side)
    if not (other := hazard(view, ship, course, others)):
        return course
    safe = way_round(view, ship, course, others)
    if not safe and collision(view.geometry, ship, course.path, others):
        misses = (move for move in detours(view, ship, course) if not collision(view.geometry, ship, move.path, others))
        safe = next(misses, None)
    if not safe:
        return course
    if other.tag in view.ships:
        play.warn(ship, "swerved", ship=other.tag)
    else:
        play.warn(ship, "swerved-blind")
    return safe


def _follow(play: Play, ship: Ship, before: Motion, course: Move, corners: list[Point]) -> None:
    """The corners stop short of the course's end if the ship collides."""
    end = course.end
    ship.evading = before.evading
    if ship.evading:
        play.note(ship, "evaded-slowly")
    if before.lost:
        play.note(ship, "move-repeated")
    if course.bent:
        play.note(ship, "gravity-bend")
    # Until its stores are dropped the ship stays as it was, so a seeker takes the facing that it set out with.
    carry_out(play, ship, before, replace(end, at=before.at, facing=before.facing, speed=before.speed))
    if end.speed == before.speed and (ship.orbit or (end.turns_used == before.turns_used and not course.bent)):
        release_mask(play, ship)
    else:
        shed_mask(play, ship)
    for order in orders_of(play.view(ship.side), ship, Drop):
        lay(play, ship, order.weapon, play.geometry.from_xy(*point_along(corners, order.after or 0)))
    ship.track += corners[1:]
    ship.at, ship.facing, ship.speed, ship.last_turns = corners[-1], end.facing, end.speed, list(end.last_turns)
