"""An order that cannot be carried out is explained to its owner, once for each cause."""

from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from engine.model import orders
from engine.model.events import Noted
from engine.model.notes import Code, Obstacle
from engine.model.orders import Order
from engine.model.ships import Ship
from engine.model.view import View
from engine.rules.combat.odds import unready
from engine.rules.combat.scope import Scope, Sweep
from engine.rules.combat.stress import points_within, stress_limit
from engine.rules.combat.targeting import Gunners, Phase
from engine.rules.play import Play
from engine.rules.power import can_raise
from engine.rules.standing_orders import active_order, in_force

# These keep a weapon from firing at anything, where the others depend on its target.
DISABLING: tuple[Obstacle, ...] = ("knocked-out", "empty", "docked", "no-power", "one-pile")


def explain_unobeyed(play: Play) -> None:
    """Standing orders are looked at once the side has moved and fired, and timed ones as their last minute ends."""
    battle, timing = play.battle, play.rules.timing
    last_round = battle.round + 1 == timing.rounds(battle.order_of_play)
    move_is_over, minute = last_round or play.mover is not None, timing.minute(battle.round)
    for ship in play.movers() if move_is_over else play.movers_with_timed_orders():
        view = play.view(ship.side)
        for order in in_force(view, ship, Order):
            is_due = order.minutes[1] == minute if order.minutes else move_is_over
            if is_due and (order.minutes or order.after is None):
                _explain(play, ship, order, _obstacle(view, ship, order))


def explain_unflown(play: Play, side: str) -> None:
    """An evasion, and plot steps with no minute, are looked at as the move ends, before they lapse."""
    view = play.view(side)
    for ship in (ship for ship in play.present() if ship.side == side):
        for step in in_force(view, ship, Order):
            if step.minutes or (step.after is None and not isinstance(step, orders.Evade)):
                continue
            if isinstance(step, orders.Skim):
                notes = (event for event in play.events if isinstance(event, Noted) and event.tag == ship.tag)
                _explain(play, ship, step, None if any(each.note.code == "skimmed" for each in notes) else "no-planet")
            else:
                _explain(play, ship, step, _obstacle(view, ship, step))


def _explain(play: Play, ship: Ship, order: Order, obstacle: Obstacle | None) -> None:
    if obstacle and obstacle not in order.explained:
        play.amend(ship, order, replace(order, explained=(*order.explained, obstacle)))
        play.warn(ship, "not-obeyed", order=order.text, obstacle=obstacle)


def _obstacle(view: View, ship: Ship, order: Order) -> Obstacle | None:
    for kind in type(order).__mro__:
        if kind in _CHECKS:
            return _CHECKS[kind](view, ship, order)
    return None


def _fire(view: View, ship: Ship, order: orders.Fire) -> Obstacle | None:
    if order.hold or not (order.weapon or order.targets):
        return None
    disabled = {
        mount: _disabled(view, ship, mount)
        for mount, gun in enumerate(ship.weapons)
        if order.weapon in (None, gun.code) and view.tables.weapons[gun.code].kind in ("beam", "rocket")
    }
    is_brief = bool(order.minutes) or order.after is not None
    if order.fired and is_brief:
        return None
    if all(disabled.values()):
        return next(iter(disabled.values()), "no-shot")
    if order.fired or not order.targets:
        return None
    if order.after is not None:
        return "no-shot"
    gunners = Gunners(view, ship, Phase(frozenset()), Sweep(Scope(view, {}), ship), "never")
    mounts = [mount for mount, why in disabled.items() if not why and order in gunners.rules_of(mount)]
    if not mounts:
        return "no-mount" if order.weapon and order in gunners.governing(order.weapon) else None
    if gunners.is_held_back(order):
        return None
    found = [gunners.obstacle(mount, order) for mount in mounts]
    if all(found):
        return found[0]
    if all(gunners.rules_of(mount)[0] != order for mount in mounts):
        return "no-mount"
    return "no-shot" if is_brief else None


def _disabled(view: View, ship: Ship, mount: int) -> Obstacle | None:
    why = unready(view, ship, mount)
    return next((obstacle for obstacle in DISABLING if why.cause == obstacle), None) if why else None


def _defence(ship: Ship, code: str) -> Obstacle | None:
    if ship.defences[code].out:
        return "knocked-out"
    if ship.defences[code].rounds == 0:
        return "empty"
    return None if ship.can_use(code) else "no-power"


def _screen(view: View, ship: Ship, order: orders.Raise) -> Obstacle | None:
    if not order.screen or can_raise(ship, order.screen) or order != active_order(view, ship, orders.Raise):
        return None
    return _defence(ship, order.screen) or "no-power"


def _mask(view: View, ship: Ship, order: orders.Mask) -> Obstacle | None:
    """A mask that has been released is no longer among the orders."""
    if ship.masked:
        return None
    if ship.docked_at:
        return "docked"
    return "manoeuvring" if order.minutes else None


def _icms(view: View, ship: Ship, order: orders.Icm | orders.Cover) -> Obstacle | None:
    if isinstance(order, orders.Icm) and not order.count:
        return None
    return "docked" if ship.docked_at else _defence(ship, "ICM")


def _cover(view: View, ship: Ship, order: orders.Cover) -> Obstacle | None:
    friend = view.ships.get(order.target)
    together = friend and view.geometry.distance(ship.at, friend.at) <= view.geometry.close
    return _icms(view, ship, order) or (None if together else "apart")


def _evasion(view: View, ship: Ship, order: orders.Evade) -> Obstacle | None:
    return None if ship.mr else "no-steering"


def _repair(view: View, ship: Ship, order: orders.Repair) -> Obstacle | None:
    return "ruined" if any(job in ship.ruined for job, _ in order.jobs) else None


def _helm(ship: Ship) -> Obstacle | None:
    if "navigation" in ship.faults:
        return "no-navigation"
    return None if ship.mr else "no-steering"


def _speed(view: View, ship: Ship, step: orders.Speed) -> Obstacle | None:
    if step.speed == ship.speed or _has_been_told(view, ship, "speed-short", "evasion-zigzag", "swerved"):
        return None
    if "navigation" in ship.faults:
        return "no-navigation"
    return None if ship.thrust_left(view.turn) else "no-drive"


def _has_been_told(view: View, ship: Ship, *codes: Code) -> bool:
    """Whether the move itself has already said what became of the plot."""
    return any(warning.split()[0] in codes for warning in view.own.warned.get(ship.tag, ()))


def _turn(view: View, ship: Ship, step: orders.Turn | orders.Face) -> Obstacle | None:
    if isinstance(step, orders.Face) and step.facing == ship.facing:
        return None
    if _has_been_told(view, ship, "no-mr"):
        return None
    turns = [each for each in in_force(view, ship, orders.PlotStep) if isinstance(each, orders.Turn | orders.Face)]
    fell_short = isinstance(step, orders.Face) and step == turns[-1] and ship.mr < ship.design.mr
    return _helm(ship) or ("no-steering" if fell_short else None)


def _goal(view: View, ship: Ship, goal: orders.Goal) -> Obstacle | None:
    is_met = (
        isinstance(goal, orders.Coast)
        or (isinstance(goal, orders.Stop) and not any(view.drift(ship)))
        or (isinstance(goal, orders.Orbit) and ship.orbit)
        or (isinstance(goal, orders.Dock) and ship.docked_at == goal.target)
    )
    if is_met or goal != active_order(view, ship, orders.Goal):
        return None
    # A fractional ADF gives no point in some turns, which is no fault.
    rested = replace(ship, adf=int(ship.adf > 0), thrust_used=0, strain=0)
    if not (rested.thrust_left(view.turn) or isinstance(goal, orders.FaceShip)):
        return "no-drive"
    if not points_within(view, rested, stress_limit(view, ship)):
        return "stress"
    brakes_ahead = isinstance(goal, orders.Stop) and ship.speed
    return None if brakes_ahead else _helm(ship)


_CHECKS: dict[type[Order], Callable[[View, Ship, Any], Obstacle | None]] = {
    orders.Fire: _fire,
    orders.Raise: _screen,
    orders.Mask: _mask,
    orders.Icm: _icms,
    orders.Cover: _cover,
    orders.Evade: _evasion,
    orders.Repair: _repair,
    orders.Turn: _turn,
    orders.Face: _turn,
    orders.Steady: lambda view, ship, step: _helm(ship),
    orders.Speed: _speed,
    orders.Goal: _goal,
}
