"""Damage control splits a ship's DCR among its jobs, and rolls for each."""

from collections import Counter
from math import ceil

from engine.model.events import Repaired
from engine.model.orders import Repair
from engine.model.ships import Ship
from engine.model.view import View
from engine.rules.play import Play
from engine.rules.standing_orders import active_order


def jobs(ship: Ship) -> list[str]:
    """What can be repaired, the worst first; a job is listed once for each attempt that it allows."""
    drive = ["drive"] * ceil(ship.design.adf - ship.adf)
    steering = ["steering"] * (ship.design.mr - ship.mr)
    hull = ["hull"] if ship.hull < ship.design.hull else []
    weapons = [system.code for system in ship.weapons if system.out and system.rounds != 0]
    defences = [system.code for system in ship.defences.values() if system.out and system.rounds != 0]
    empty = [system.code for system in (*ship.weapons, *ship.defences.values()) if system.out and system.rounds == 0]
    urgent: list[str] = [fault for fault in ("fire", "navigation") if fault in ship.faults]
    urgent += (drive[:1] if ship.adf < 1 else []) + (steering[:1] if not ship.mr else [])
    urgent += hull if ship.hull * 2 < ship.design.hull else []
    faults: list[str] = [fault for fault in ("control", "power", "DCR") if fault in ship.faults]
    rest = Counter([*weapons, *faults, *drive, *steering, *hull, *defences, *empty]) - Counter(urgent)
    return [job for job in (*urgent, *rest.elements()) if job not in ship.ruined]


def allot(view: View, ship: Ship) -> list[tuple[str, int]]:
    """The captain's jobs come first; what is left of the DCR goes to the worst of the rest."""
    order, waiting = active_order(view, ship, Repair), jobs(ship)
    named = order.jobs if order else ()
    chosen = []
    for job, points in named:
        if job in waiting:
            waiting.remove(job)
            chosen.append((job, points))
    left, most, plan = ship.dcr, view.tables.combat.repair_fails - 1, []
    unpriced = sum(points is None for _, points in chosen)
    share = max(0, left - sum(points or 0 for _, points in chosen)) // max(1, unpriced)
    priced = [(job, min(share, most) if points is None else points) for job, points in chosen]
    for job, points in [*priced, *((job, most) for job in waiting if job not in dict(named))]:
        if spent := min(points, left):
            plan.append((job, spent))
            left -= spent
    return plan


def _is_damaged(ship: Ship) -> bool:
    design, systems = ship.design, (*ship.weapons, *ship.defences.values())
    worn = (ship.hull, ship.adf, ship.mr) != (design.hull, design.adf, design.mr)
    return worn or bool(ship.faults) or any(system.out for system in systems)


def make_repairs(play: Play) -> None:
    if play.battle.turn % play.rules.repair_every:
        return
    combat = play.tables.combat
    for ship in filter(_is_damaged, play.present()):
        tries: Counter[str] = Counter()
        for job, points in allot(play.view(ship.side), ship):
            tries[job] += 1
            key = play.key(ship.tag, f"repair {job} {tries[job]}")
            roll = play.roll(100, key)
            event = Repaired(ship.tag, job, points, roll, success=roll <= points and roll < combat.repair_fails)
            if event.success:
                event.hull = _mend(play, ship, job, key)
            elif roll >= combat.repair_ruins and job not in ship.ruined:
                event.ruined = True
                ship.ruined.append(job)
            play.tell(event)


def _mend(play: Play, ship: Ship, job: str, key: str) -> int:
    """Returns the hull points restored."""
    before = ship.hull
    if job == "hull":
        throw = play.tables.combat.hull_repair
        ship.hull = min(ship.design.hull, ship.hull + sum(play.throw(throw, key)) + throw.plus)
    elif job == "drive":
        ship.adf = min(ship.design.adf, ship.adf + 1)
    elif job == "steering":
        ship.mr += 1
    elif job in ship.faults:
        ship.faults.remove(job)
    else:
        broken = [system for system in ship.systems(job) if system.out]
        fullest = max(broken, key=lambda system: system.rounds or 0)
        fullest.out = False
    return ship.hull - before
