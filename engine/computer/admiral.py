"""The admiral: gives each ship a foe and a doctrine, and looks ahead for those that are in the fight."""

from collections import Counter

from engine.autopilot.tactics import Tactics
from engine.computer import doctrine, plan_alternating, plan_segmented, plan_vector, strategy
from engine.computer.deployment import deploy
from engine.computer.duel import Duel, Plan, gives_chase, is_duel
from engine.model.orders import Initiative, Search
from engine.model.ships import Ship
from engine.model.view import View

MOST_PLANNED = 12  # ships that look ahead; the rest follow goals
FLEET_EFFORT = 2  # a fleet thinks this many times as long as one ship
DUELLING_RANGE = 40  # hexes
LAUNCH_RANGE = 20


def sheet(view: View) -> str:
    if view.asking == "set-up" and view.side in view.zones:
        return _written(deploy(view))
    tactics = view.rules.tactics
    # Other questions are left to the standing orders, and a plot that is under way is flown out.
    under_way = view.minute > 1 and view.own.orders and not (tactics and tactics.manoeuvres is None)
    if view.asking != "orders" or under_way or not view.friends:
        return ""
    # On the table a flight takes its orders as one (D13).
    ships = list({ship.flight or ship.tag: ship for ship in reversed(view.friends)}.values())[::-1]
    foes, incoming = strategy.targets(view, ships), doctrine.threats(view)
    withdrawing = strategy.should_withdraw(view)
    plans = _look_ahead(view, tactics, ships, foes) if tactics and not withdrawing else {}
    orders = {}
    for ship in ships:
        foe = foes.get(ship.tag)
        own = orders[ship.tag] = [f"fire at {foe.tag}"] if foe and ship.weapons else []
        own += plans[ship.tag].orders if ship.tag in plans else _goal(view, ship, foe, withdrawing)
        if ship.window:
            own.append("window on")
        own += doctrine.defences(view, ship, incoming, foe)
        if foe:
            own += doctrine.ordnance(view, ship, foe)
        elif view.rules.takes(Search):
            own.append("search")
    if view.rules.takes(Initiative) and plans and len(view.enemies) == 1:
        # The winner usually goes last, so choosing first keeps the sides alternating, as the look-ahead expects.
        orders[next(iter(plans))].append("first")
    orders |= {tag: ["wake"] for tag in doctrine.seekers_to_wake(view)}
    return f"all: clear\n{_written(orders)}".strip()


def _look_ahead(view: View, tactics: Tactics, ships: list[Ship], foes: dict[str, Ship]) -> dict[str, Plan]:
    if view.minute > 1 and tactics.manoeuvres:
        return {}

    def hexes(ship: Ship) -> float:
        return view.geometry.distance(ship.at, foes[ship.tag].at) / view.geometry.scale

    def engaged(ship: Ship) -> bool:
        foe = foes[ship.tag]
        if ship.docked_at or ship.flight:
            return False
        if is_duel(view, foe, attackers[foe.tag] - 1):
            return hexes(ship) <= DUELLING_RANGE
        if melee and not tactics.in_melee:
            return False
        # A short look-ahead cannot see a long approach through, nor a clumsy ship's wide turn. The pilot can.
        return ship.mr > 1 and foe.design.kind != "station" and hexes(ship) <= ship.reach(view.tables) + ship.adf

    free = [ship for ship in ships if ship.tag in foes and strategy.can_steer(ship) and strategy.is_armed(view, ship)]
    attackers, plans = Counter(foes[ship.tag].tag for ship in free), {}
    melee = sum(map(gives_chase, view.enemies)) > 1
    fighting = sorted(filter(engaged, free), key=hexes)[:MOST_PLANNED]
    effort = min(tactics.effort, tactics.effort * FLEET_EFFORT // max(1, len(fighting)))
    for ship in fighting:
        foe = foes[ship.tag]
        if plan := _plan(tactics, Duel(view, ship, foe, tactics.temper, effort, attackers[foe.tag] - 1)):
            plans[ship.tag] = plan
    return plans


def _plan(tactics: Tactics, duel: Duel) -> Plan | None:
    if tactics.manoeuvres is None:
        return plan_vector.plan(duel)
    if duel.view.mover is None:
        return plan_segmented.plan(tactics, duel)
    return plan_alternating.plan(tactics, duel)


def _goal(view: View, ship: Ship, foe: Ship | None, withdrawing: bool) -> list[str]:
    if not strategy.can_steer(ship):
        return []
    if ship.docked_at and ship.small:
        rearming = (
            any(gun.rounds != gun.full for gun in ship.weapons) and ship.rearmed != view.ships[ship.docked_at].reloads
        )
        in_reach = foe and view.geometry.distance(ship.at, foe.at) <= LAUNCH_RANGE * view.geometry.scale
        if (
            withdrawing
            or not (in_reach and strategy.is_armed(view, ship))
            or (rearming and view.turn <= ship.docked_in + 1)
        ):
            return []
    if withdrawing:
        return ["flee"]
    if not strategy.is_armed(view, ship):
        return [strategy.retire(view, ship, foe)]
    return [f"intercept {foe.tag}" if foe else strategy.hunt(view, ship)]


def _written(orders: dict[str, list[str]]) -> str:
    """Ships with the same orders share a line."""
    lines: dict[str, list[str]] = {}
    for tag, own in orders.items():
        if own:
            lines.setdefault("; ".join(own), []).append(tag)
    return "\n".join(f"{', '.join(tags)}: {line}" for line, tags in lines.items())
