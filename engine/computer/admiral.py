"""The admiral: takes the captain's tasks, and weighs whole-fleet plans for both sides by expected damage."""

from functools import partial

import numpy as np
from msgspec.structs import replace

from engine.autopilot.tactics import Tactics
from engine.computer import captain
from engine.computer.captain import Plan, Staff
from engine.computer.choosing import best_reply, mixed
from engine.computer.courses import Indexes
from engine.computer.exchanges import AtOnce, InTurn, Outcome
from engine.computer.fleets import Fleet, Quarry
from engine.computer.gunnery import share_out
from engine.computer.plots import orders_for
from engine.computer.reasons import reason_for
from engine.computer.stakes import can_steer
from engine.computer.strategy import CLOSE_RANGE, Task
from engine.model.ships import Ship
from engine.model.view import View

MOST_SHIPS = 16  # on either side. A greater battle is fought as the captain would
OWN_COURSES, ENEMY_COURSES = 240, 110  # shared among a fleet's ships
FEWEST_COURSES, MOST_COURSES = 16, 140  # for one ship
FASTEST = 30  # base hexes a turn
HORIZON = 40  # base hexes
PATIENCE = 3  # turns without a shot, after which it grows bolder
LONG_FIGHT = 7  # turns, after which it presses harder with each
IMPATIENCE = 0.02
ATTEMPTS = 3  # at a plan with no course blocked


def sheet(view: View, lot: int = 0) -> str:
    return plan(view, lot).sheet


def plan(view: View, lot: int = 0) -> Plan:
    tactics = view.rules.tactics
    if not tactics:
        return captain.plan(view)
    if view.minute > 1 and tactics.moves == "speed and turns" and view.own.orders:
        reason = "keep to your orders, since your speed is set until the turn ends"
        return Plan("", {ship.tag: reason for ship in view.friends})
    return captain.plan(view, partial(_look_ahead, tactics, lot))


def _look_ahead(tactics: Tactics, lot: int, staff: Staff) -> dict[str, Task]:
    view = staff.view
    friends = [ship for ship in view.friends_and_allies if ship.targetable]
    if view.mover not in (None, view.side) or max(len(friends), len(view.enemies)) > MOST_SHIPS:
        return {}
    if view.turn > LONG_FIGHT and staff.stakes.hopeless:
        return {}  # Fencing would only put off the end.
    tactics = tactics._replace(urgency=tactics.urgency + IMPATIENCE * max(0, view.turn - LONG_FIGHT))
    quarries = {
        ship.tag: (task.targets[0], task.hexes)
        for ship in staff.ships
        if (task := staff.tasks[ship.tag]).hexes and _is_free(view, tactics, ship, task.targets[0]) and not ship.flight
    }
    if not quarries:
        return {}
    screened = [
        replace(ship, screen=staff.doctrine.screen(ship)) if ship.side == view.side else ship for ship in friends
    ]
    own = Fleet(staff, tactics, screened, quarries, _share(OWN_COURSES // (2 if view.minute else 1), len(quarries)))
    hunters = _hunters(staff, tactics, friends)
    foe = Fleet(staff, tactics, view.enemies, hunters, _share(ENEMY_COURSES, len(hunters)))
    boldness = _boldness(staff, tactics)
    choose = (
        partial(best_reply, InTurn(own, foe, boldness))
        if view.mover
        else partial(mixed, AtOnce(own, foe, boldness), lot)
    )
    for _ in range(ATTEMPTS):
        chosen, outcome = choose()
        tasks, blocked = _tasks(own, foe, quarries, chosen, outcome)
        if not blocked:
            break
        own.costs[blocked] += 1
    return tasks


def _is_free(view: View, tactics: Tactics, ship: Ship, foe: Ship) -> bool:
    """Whether a ship's move is worth weighing, and can be foreseen. The helm flies the others."""
    geometry, motion = view.geometry, view.rules.movement.state(view, ship)
    under_way = view.minute > 1 and tactics.moves == "speed and turns"
    return (
        not (motion.moored or motion.veers or motion.dodged or ship.docked_at or under_way)
        and ship.speed <= FASTEST * geometry.scale
        and geometry.distance(ship.at, foe.at) <= HORIZON * geometry.scale
    )


def _hunters(staff: Staff, tactics: Tactics, friends: list[Ship]) -> dict[str, Quarry]:
    view, hunters = staff.view, {}
    for foe in view.enemies:
        nearest = min(friends, key=lambda ship: view.geometry.distance(ship.at, foe.at))
        if can_steer(foe) and staff.stakes.fire[foe.tag] and _is_free(view, tactics, foe, nearest):
            hunters[foe.tag] = nearest, CLOSE_RANGE
    return hunters


def _share(courses: int, ships: int) -> int:
    return max(FEWEST_COURSES, min(MOST_COURSES, courses // max(1, ships)))


def _boldness(staff: Staff, tactics: Tactics) -> float:
    """The weaker side gains nothing by putting off an even fight, and neither side by a stand-off."""
    view, odds = staff.view, max(0.3, min(3, staff.stakes.odds))
    last_shot = max(ship.attacked_in for ship in (*view.friends, *view.enemies))
    quiet = view.turn - last_shot - PATIENCE if last_shot else 0
    haste = 1 + max(0, quiet) / 6 + 2 * (view.turn / view.turn_limit) ** 2
    return float(tactics.boldness * haste / (odds if odds < 1 else odds**0.5))


def _tasks(
    own: Fleet, foe: Fleet, quarries: dict[str, Quarry], chosen: Indexes, outcome: Outcome
) -> tuple[dict[str, Task], list[int]]:
    """It also gives the courses that prove to be blocked. A ship that has chosen one is left with its goal."""
    view, ends = own.view, own.courses.places[:, -1]
    tasks, blocked = {}, []
    berthed = np.zeros(len(ends), bool)
    fires_early = own.tactics.fires_early and view.ruler is not None
    for place, targets in enumerate(share_out(own, foe, chosen, outcome.aspects)):
        ship, row = own.ships[place], int(chosen[place])
        if not (task := own.staff.tasks.get(ship.tag)):
            continue
        task = tasks[ship.tag] = task._replace(
            targets=targets.ranked or task.targets, exceptions=targets.exceptions, fires_early=fires_early
        )
        if ship.tag not in quarries:
            continue
        if berthed[row]:
            blocked += [each for each in own.rows[place] if berthed[each]]
        elif orders := orders_for(view, own.tactics, ship, own.courses, row, task.targets[0]):
            reason = reason_for(own, ship, row, task, targets.damage, float(outcome.taken[place] / own.points[place]))
            tasks[ship.tag] = task._replace(orders=orders, reason=reason)
            if view.obstacles:
                berthed |= np.abs(ends - ends[row]) < view.geometry.close
        else:
            blocked.append(row)
    return tasks, blocked
