"""What every move has in common: whose plot is flown, what thrust and turns cost, and masks."""

from engine.model.events import Moved
from engine.model.orders import Coast, Drop, Goal, Mask, Orbit, Order, PlotStep
from engine.model.ships import Craft, Ship
from engine.model.view import View
from engine.rules.combat.mines import lay
from engine.rules.combat.stress import risk_per_point
from engine.rules.kinematics.motion import Motion, place
from engine.rules.play import Play
from engine.rules.standing_orders import active_order, goal_of, orders_of
from engine.space.geometry import Point

EXTRA_TURN_ROLL = "extra MR"  # It ends a dice key, which is stored, so it never changes.


def steering(view: View, craft: Craft) -> list[Order]:
    """The captain's own plot for this turn. Dropping a mine steers nothing."""
    orders = view.own.orders.get(craft.tag, ())
    return [step for step in orders if isinstance(step, PlotStep) and not isinstance(step, Drop)]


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


def carry_out(play: Play, craft: Craft, before: Motion, after: Motion) -> None:
    """Makes a step of the kinematics real, and charges the craft for its thrust and strain."""
    place(craft, after)
    if after.strain != before.strain and isinstance(craft, Ship):
        craft.strain += (after.strain - before.strain) * risk_per_point(craft)
    if points := before.thrust_left - after.thrust_left:
        _spend_thrust(play, craft, points)


def _spend_thrust(play: Play, craft: Craft, points: int) -> None:
    craft.thrust_used += points
    if isinstance(craft, Ship):
        craft.burned_in = play.battle.turn
        if craft.ledger:
            craft.ledger.fuel -= points * max(1, craft.design.engines)
            craft.ledger.seu -= points * craft.ledger.draw
        if craft.orbit:
            craft.orbit = None
            play.note(craft, "orbit-left")
        shed_mask(play, craft)


def extra_hexside(play: Play, craft: Craft, degrees: int, allowed: int) -> int:
    """1 if a turn needs more hexsides than are allowed and the pilot makes the roll for one; otherwise 0."""
    return int(abs(degrees) // 60 > allowed and push(play, craft))


def can_push(craft: Craft) -> bool:
    """Whether its pilot may try for one more hexside this turn."""
    return isinstance(craft, Ship) and craft.crew.extra_mr > 0 and craft.mr > 0 and not (craft.pushed or craft.dodged)


def push(play: Play, craft: Craft) -> bool:
    if not (isinstance(craft, Ship) and can_push(craft)):
        return False
    craft.pushed = True
    roll = play.roll(100, play.key(craft.tag, EXTRA_TURN_ROLL))
    made = roll <= craft.crew.extra_mr
    play.note(craft, "extra-turn-made" if made else "extra-turn-failed", roll=roll, chance=craft.crew.extra_mr)
    return made


def release_mask(play: Play, ship: Ship) -> None:
    """Only a ship that holds its course releases a mask, since any manoeuvre would leave the cloud behind at once."""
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
