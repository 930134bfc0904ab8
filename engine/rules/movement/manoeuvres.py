"""What every move has in common: whose plot is flown, what thrust and turns cost, and masks."""

from collections.abc import Sequence
from typing import TypeVar

from msgspec.structs import replace

from engine.common.refusal import Refusal
from engine.model.events import Moved
from engine.model.orders import Coast, Drop, Face, Goal, Mask, Orbit, Order, PlotStep, Reactor, Turn
from engine.model.ships import Craft, Ship
from engine.model.view import View
from engine.rules.combat.mines import lay
from engine.rules.combat.stress import risk_per_point
from engine.rules.play import Play
from engine.rules.standing_orders import active_order, goal_of, orders_of
from engine.space.geometry import Point, turn_between

Kind = TypeVar("Kind", bound=Order)


def step_of(plot: Sequence[Order], kind: type[Kind]) -> Kind | None:
    return next((step for step in plot if isinstance(step, kind)), None)


def steering(view: View, craft: Craft) -> list[Order]:
    """The captain's own plot for this turn. Dropping a mine steers nothing."""
    return [step for step in orders_of(view, craft, PlotStep) if not isinstance(step, Drop)]


def plot_of(view: View, craft: Craft, default: Goal | None = None) -> list[Order]:
    """A plot overrides a goal for its turn. With neither, a ship coasts."""
    if default is None and craft.tag not in view.own.orders:
        return []
    if plot := steering(view, craft):
        return plot
    goal = goal_of(view, craft) or default
    if goal is None or isinstance(goal, Coast) or (isinstance(goal, Orbit) and isinstance(craft, Ship) and craft.orbit):
        return []
    return view.rules.pilot(view, craft, goal)


def rotation(facing: int, steps: Sequence[Order]) -> int:
    """The degrees that some `face`, `left` and `right` steps come to."""
    degrees = 0
    for step in steps:
        if isinstance(step, Face):
            degrees = turn_between(facing, step.facing)
        elif isinstance(step, Turn):
            degrees += step.degrees
    return degrees


def spend_thrust(play: Play, craft: Craft, points: int) -> None:
    if not points:
        return
    craft.thrust_used += points
    if isinstance(craft, Ship):
        craft.strain += points * risk_per_point(craft)
        craft.burned_in = play.battle.turn
        if craft.ledger:
            craft.ledger.fuel -= points * max(1, craft.design.engines)
            craft.ledger.seu -= points * craft.ledger.draw
        if craft.orbit:
            craft.orbit = None
            play.note(craft, "orbit-left")
        shed_mask(play, craft)


def spend_turns(craft: Craft, points: int) -> None:
    if isinstance(craft, Ship):
        # At most MR points a turn strain the hull, however often it swings (A13).
        craft.strain += max(0, min(points, craft.mr - craft.turns_used)) * risk_per_point(craft)
    craft.turns_used += points


def rotate(play: Play, craft: Craft, degrees: int, hexsides: int) -> None:
    """Swings as far as it can of the way."""
    wanted = abs(degrees) // 60
    turned = min(wanted, hexsides + (wanted > hexsides and push(play, craft)))
    spend_turns(craft, turned)
    craft.facing = (craft.facing + turned * (60 if degrees > 0 else -60)) % 360


def can_push(craft: Craft) -> bool:
    """Whether its pilot may try for one more hexside this turn."""
    return isinstance(craft, Ship) and craft.crew.extra_mr > 0 and craft.mr > 0 and not (craft.pushed or craft.dodged)


def push(play: Play, craft: Craft) -> bool:
    if not (isinstance(craft, Ship) and can_push(craft)):
        return False
    craft.pushed = True
    roll = play.roll(100, play.key(craft.tag, "extra MR"))
    made = roll <= craft.crew.extra_mr
    play.note(craft, "extra-turn-made" if made else "extra-turn-failed", roll=roll, chance=craft.crew.extra_mr)
    return made


def check_steering(craft: Craft, plot: Sequence[Order]) -> None:
    if not craft.mr and any(rotation(craft.facing, [step]) for step in plot):
        raise Refusal(f"{craft.tag} has no MR left, so it cannot turn. Repair its steering.")


def check_thrust(view: View, craft: Craft, points: int) -> None:
    if isinstance(craft, Ship) and (view.rules.sensors or view.rules.ion_power):
        # The reactor is switched before the ship moves.
        switch = active_order(view, craft, Reactor)
        craft = replace(craft, reactor=not switch or switch.on)
        if points and not craft.reactor and craft.design.drive == "atomic":
            raise Refusal(f"{craft.tag} cannot thrust with its reactor off. Add: reactor on")
    left = craft.thrust_left(view.plotting_turn)
    if points > left:
        raise Refusal(f"{craft.tag} has {left} ADF to use this turn, and that plot takes {points}. Use less thrust.")


def release_mask(play: Play, ship: Ship) -> None:
    """Called when a ship holds its course, since any manoeuvre would leave the cloud behind at once."""
    order = active_order(play.view(ship.side), ship, Mask) if ship.tag in play.told_to(Mask) else None
    if order is None or ship.masked:
        return
    play.strike_off(ship, order)
    if not ship.can_use("MS"):
        play.warn(ship, "no-mask")
        return
    launcher = ship.defences["MS"]
    if launcher.rounds:
        launcher.rounds -= 1
    ship.masked, ship.mask_age, ship.unveiled_in = True, 0, play.battle.turn
    play.note(ship, "mask-released")


def shed_mask(play: Play, ship: Ship) -> None:
    if ship.masked:
        ship.masked = False
        play.note(ship, "mask-lost")


def veer(play: Play, ship: Ship) -> int:
    """The way that a navigation hit throws a ship, in degrees."""
    degrees = play.left_or_right(ship, "navigation")
    play.note(ship, "veered", degrees=degrees)
    return degrees


def drop_stores(play: Play, ship: Ship, flown: float, at: Point, velocity: Point = (0, 0)) -> None:
    """Lays the mines and seekers that the plot has due by this far into the move."""
    if ship.tag in play.told_to(Drop):
        for order in orders_of(play.view(ship.side), ship, Drop):
            if (order.after or 0) <= flown:
                play.strike_off(ship, order)
                lay(play, ship, order.weapon, at, velocity)


def tell_move(play: Play, craft: Craft) -> None:
    play.tell(Moved(craft.tag, craft.track.copy(), craft.facing, play.rules.movement.drift(craft)))
