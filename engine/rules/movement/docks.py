"""Carriers and stations: launching, docking, riding along and rearming."""

from collections.abc import Collection, Sequence

from engine.model.battle import Battle
from engine.model.events import Launched
from engine.model.orders import Coast, Dock, Drop, LaunchFighters
from engine.model.ships import Ship
from engine.model.view import View
from engine.rules.movement.manoeuvres import steering, tell_move
from engine.rules.play import Play
from engine.rules.standing_orders import active_order, goal_of, in_force, orders_of


def no_berth(battle: Battle | View, ship: Ship, base: Ship) -> str | None:
    """Why a ship cannot dock at a base. Any ship can come alongside one that has surrendered (G12)."""
    has_berths = battle.relations.is_friend(ship.side, base) and base.design.kind != "fighter"
    if base is ship or ship.design.kind == "station" or not (has_berths or base.surrendered):
        return f"{ship.tag} cannot dock at {base.tag}"
    if base.surrendered:
        return f"{base.tag} is itself docked, at {base.docked_at}" if base.docked_at else None
    if ship.design.kind != "fighter":
        return None if base.design.kind == "station" else f"only fighters can dock at {base.tag}, which is no station"
    fighters = sum(
        other.docked_at == base.tag and other.design.kind == "fighter" and other.present_or_due and other is not ship
        for other in battle.ships.values()
    )
    return None if fighters < base.design.bays else f"{base.tag} has no free fighter bay"


def ride_with(ship: Ship, base: Ship) -> None:
    ship.at, ship.facing, ship.velocity, ship.speed = base.at, base.facing, base.velocity, base.speed
    ship.track = base.track.copy()


def carry_along(ships: Collection[Ship], base: Ship) -> list[Ship]:
    """Brings along, and gives, the ships docked at a base, and the fighters aboard those."""
    carried = []
    for ship in ships:
        if ship.docked_at == base.tag and ship.present_or_due:
            ride_with(ship, base)
            carried += [ship, *carry_along(ships, ship)] if ship.design.bays else [ship]
    return carried


def launch(play: Play) -> None:
    """A docked ship leaves when it is given somewhere to go, or a fighter when its base launches them."""
    ships, launching = play.battle.ships, set()
    for base in play.movers_told_to(LaunchFighters):
        if base.design.bays and (order := active_order(play.view(base.side), base, LaunchFighters)):
            play.strike_off(base, order)
            launching.add(base.tag)
            if not any(ship.docked_at == base.tag and ship.design.kind == "fighter" for ship in play.present()):
                play.warn(base, "no-fighters")
    for ship in play.movers():
        if not ship.docked_at:
            continue
        view, base, fighter = play.view(ship.side), ships[ship.docked_at], ship.design.kind == "fighter"
        goal = goal_of(view, ship)
        stays = goal is None or isinstance(goal, Coast) or (isinstance(goal, Dock) and goal.target == base.tag)
        if not stays or steering(view, ship) or (fighter and base.tag in launching and ship.side == base.side):
            for dock in orders_of(view, ship, Dock):
                if dock.target == base.tag and not dock.trigger:
                    play.strike_off(ship, dock)
            ship.docked_at, ship.orbit = None, ships[base.docked_at or base.tag].orbit  # G3
            play.tell(Launched(ship.tag, "fighter" if fighter else "ship", base.tag, ship.at))
        elif ship.tag in play.told_to(Drop):
            for drop in in_force(view, ship, Drop):
                play.strike_off(ship, drop)
                play.warn(ship, "drop-while-docked", system=drop.weapon)


def settle(play: Play, moved: Sequence[Ship]) -> None:
    """After ships have moved: those aboard them ride along, and those that have come alongside dock."""
    docking = play.told_to(Dock)
    for base in moved:
        if base.design.bays or base.design.kind == "station" or base.surrendered:
            for ship in carry_along(play.battle.ships.values(), base):
                if len(ship.track) > 1:
                    tell_move(play, ship)
    for ship in moved:
        if ship.tag in docking and ship.fate == "present" and not ship.docked_at:
            _dock(play, ship)


def _dock(play: Play, ship: Ship) -> None:
    view = play.view(ship.side)
    goal = goal_of(view, ship)
    if not isinstance(goal, Dock):
        return
    base = view.ships[goal.target]
    alongside = base.fate == "present" and play.geometry.distance(ship.at, base.at) <= play.geometry.close
    if not (alongside and play.rules.movement.can_dock(ship, base)):
        return
    # Whatever else could keep it from a berth was checked when the order was given.
    if no_berth(view, ship, base):
        play.strike_off(ship, goal)
        play.warn(ship, "bays-full", base=base.tag)
        return
    ship.docked_at, ship.docked_in, ship.orbit = base.tag, play.battle.turn, None
    ship.at, ship.facing = base.at, base.facing
    if base.design.kind == "station" and not base.surrendered:
        ship.ruined = []
    play.note(ship, "docked", base=base.tag)


def rearm(play: Play) -> None:
    """Fighters and scouts rearm in one whole turn aboard a base that nobody attacked."""
    turn = play.battle.turn
    for ship in play.present():
        if not (ship.docked_at and ship.small and ship.docked_in < turn):
            continue
        base = play.battle.ships[ship.docked_at]
        spent = [weapon for weapon in ship.weapons if weapon.rounds != weapon.full]
        if not spent or base.surrendered or ship.rearmed == base.reloads:
            continue
        if base.attacked_in == turn:
            play.note(ship, "rearming-stopped", base=base.tag)
            continue
        for weapon in spent:
            weapon.rounds = weapon.full
        ship.rearmed += 1
        play.note(ship, "rearmed", base=base.tag)
