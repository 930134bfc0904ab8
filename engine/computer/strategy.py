"""What each ship is for: whom it attacks and from what range, or why it does not."""

from collections import Counter
from collections.abc import Mapping
from functools import partial
from operator import attrgetter
from typing import NamedTuple

from engine.common.text import count
from engine.computer.firepower import OUT_OF_RANGE, Firepower
from engine.computer.stakes import Stakes, can_steer
from engine.model.battle import Sighting
from engine.model.ships import Ship
from engine.model.view import View
from engine.rules.movement.docks import no_berth
from engine.space.geometry import Point, add

FOCUS = 12  # base hexes: a foe this much farther off is a quarter as good a target
OVERKILL = 1.5  # a foe is covered once a turn of its attackers' fire is this many times its hull
CLOSE_RANGE = 2
BETTER_TRADE = 2  # how many times better the exchange must be, to be worth standing off for
LONGEST_SIEGE = 8  # turns
LAUNCH_RANGE = 20
STALE = 6  # turns after which a sighting is no guide


class Task(NamedTuple):
    """How a ship moves this turn, and why."""

    orders: list[str]
    reason: str = ""
    targets: tuple[Ship, ...] = ()  # the best first
    exceptions: Mapping[str, Ship] = {}  # the weapons that have a target of their own
    hexes: int | None = None  # the range that an attacker wants, in base hexes
    fires_early: bool = False  # it takes a good shot at once, where gunners would wait for a better one


def assign(view: View, firepower: Firepower, stakes: Stakes, ships: list[Ship]) -> dict[str, Task]:
    foes, tasks = _foes(view, stakes, ships), {}
    for ship in ships:
        foe = foes.get(ship.tag)
        tasks[ship.tag] = _task(view, firepower, stakes, ship, foe)._replace(targets=(foe,) if foe else ())
    return tasks


def _foes(view: View, stakes: Stakes, ships: list[Ship]) -> dict[str, Ship]:
    """Ships gather on the enemy whose hull is worth the most, until it is covered."""
    geometry, chosen, trained = view.geometry, {}, Counter[str]()
    appeal = {foe.tag: stakes.of_a_point(foe) for foe in view.enemies}

    def worth(drifted: Point, foe: Ship) -> float:
        remoteness = 1 + geometry.distance(drifted, foe.at) / geometry.scale / FOCUS
        return appeal[foe.tag] / remoteness**2

    for ship in ships if view.enemies else ():
        foe = chosen[ship.tag] = max(view.enemies, key=partial(worth, add(ship.at, view.drift(ship))))
        trained[foe.tag] += round(stakes.fire[ship.tag])
        if trained[foe.tag] > OVERKILL * foe.hull:
            appeal[foe.tag], trained[foe.tag] = appeal[foe.tag] / 2, 0
    return chosen


def _task(view: View, firepower: Firepower, stakes: Stakes, ship: Ship, foe: Ship | None) -> Task:
    if not can_steer(ship):
        return Task([])
    if any(ship.tag in (*each.escape, *each.stop) for each in view.victory):
        return _errand(view, ship)
    if ship.docked_at and ship.small and (stakes.should_leave or not _ready_to_launch(view, stakes, ship, foe)):
        return Task([], "stay aboard until armed and within striking distance")
    if stakes.should_leave:
        return Task(["flee"], "leave now, since you are outgunned and fighting on would throw the result away")
    if not stakes.fire[ship.tag]:
        return _retire(view, ship, foe)
    return _attack(view, firepower, stakes, ship, foe) if foe else _search(view, ship)


def _errand(view: View, ship: Ship) -> Task:
    errand = view.errands.get(ship.tag)
    if errand and errand.turns_left and errand.base and view.craft(errand.base):
        turns = count(errand.turns_left, "more whole turn")
        return Task([f"dock {errand.base}"], f"lie docked at {errand.base} for {turns}, to take its people off")
    return Task(["flee"], "get away, which is what victory hangs on")


def _ready_to_launch(view: View, stakes: Stakes, ship: Ship, foe: Ship | None) -> bool:
    spent = any(gun.rounds != gun.full for gun in ship.weapons)
    if spent and ship.rearmed != view.ships[ship.docked_at or ""].reloads and view.turn <= ship.docked_in + 1:
        return False
    near = foe and view.geometry.distance(ship.at, foe.at) <= LAUNCH_RANGE * view.geometry.scale
    return bool(near and stakes.fire[ship.tag])


def _attack(view: View, firepower: Firepower, stakes: Stakes, ship: Ship, foe: Ship) -> Task:
    scale = view.geometry.scale
    if hexes := _stand_off(firepower, ship, foe):
        edge = range_edge(firepower, ship, foe, hexes) or "its weapons lose more to the range than yours do"
        reason = f"stay beyond {view.geometry.length((hexes - 1) * scale)} from {foe.tag}, where {edge}"
        return Task([f"hold range {hexes * scale} from {foe.tag}"], reason, hexes=hexes)
    reason = f"close on {foe.tag}, {why_it(view, stakes, foe)}"
    return Task([f"intercept {foe.tag}"], reason, hexes=CLOSE_RANGE)


def why_it(view: View, stakes: Stakes, foe: Ship) -> str:
    if stakes.prizes[foe.tag]:
        return "which victory hangs on"
    if foe.hull * 2 <= foe.design.hull:
        return f"which has only {count(foe.hull, 'hull point')} left"
    if len(view.enemies) == 1:
        return "since your weapons do the most at short range"
    if stakes.fire[foe.tag] and stakes.of_a_point(foe) >= max(map(stakes.of_a_point, view.enemies)):
        return "which has the most firepower for its hull"
    return "the best target within easy reach"


def _stand_off(firepower: Firepower, ship: Ship, foe: Ship) -> int | None:
    """A longer range that the ship can hold, where it trades much better and still wins in good time."""
    if ship.adf < foe.adf or not ship.adf:
        return None
    given, taken = firepower.a_turn(ship, foe), firepower.a_turn(foe, ship)
    trade = given / (taken + 1)
    decisive = [hexes for hexes in range(CLOSE_RANGE + 1, OUT_OF_RANGE) if given[hexes] * LONGEST_SIEGE > foe.hull]
    best = max(decisive, key=trade.__getitem__, default=None)
    return best if best and trade[best] > BETTER_TRADE * trade[CLOSE_RANGE] else None


def range_edge(firepower: Firepower, ship: Ship, foe: Ship, hexes: int) -> str | None:
    """Names a weapon that reaches this far, and one of the foe's that falls short."""
    weapons, by_range = firepower.tables.weapons, attrgetter("range")
    mine, theirs = ([weapons[code] for code, _, _ in firepower.loadout(each)] for each in (ship, foe))
    reaching = min((weapon for weapon in mine if weapon.range >= hexes), key=by_range, default=None)
    short = max((weapon for weapon in theirs if weapon.range < hexes), key=by_range, default=None)
    return f"your {reaching.name} reaches and its {short.name} doesn't" if reaching and short else None


def _retire(view: View, ship: Ship, foe: Ship | None) -> Task:
    """A ship with nothing to shoot with keeps off while it repairs, goes to rearm, or gets away."""
    if foe and any(gun.out and gun.rounds != 0 and gun.code not in ship.ruined for gun in ship.weapons):
        safe = (foe.reach(view.tables) + 4) * view.geometry.scale
        return Task([f"hold range {safe} from {foe.tag}"], "keep out of reach until a weapon is repaired")
    bases = [base for base in view.friends_and_allies if base.design.bays or base.design.kind == "station"]
    bases = [base for base in bases if ship.small and ship.rearmed != base.reloads and not no_berth(view, ship, base)]
    if bases and any(gun.rounds != gun.full for gun in ship.weapons):
        base = min(bases, key=lambda base: view.geometry.distance(ship.at, base.at))
        return Task([f"dock {base.tag}"], f"go back to {base.tag} to rearm")
    return Task(["flee"], "get away, with nothing to shoot back with")


def _search(view: View, ship: Ship) -> Task:
    """With no enemy in sight, a ship follows the last sighting, escorts, or makes for where enemies would come."""
    geometry = view.geometry

    def remoteness(seen: Sighting) -> float:
        return geometry.distance(ship.at, seen.at)

    if fresh := [seen for seen in view.enemies_last_seen if view.turn - seen.turn <= STALE]:
        tag = min(fresh, key=remoteness).tag
        return Task([f"intercept {tag} at 0"], f"look for {tag} where it was last heading")
    if not view.hides_ships and (wards := [each.tag for each in view.friends if not each.design.weapons]):
        return Task([f"follow {wards[0]}"], f"escort {wards[0]}, which is unarmed")
    if any(planet.gravity for planet in view.planets):
        return Task(["orbit"], "wait at the planet, with no enemy in sight")
    if view.hides_ships:
        return Task([f"goto {geometry.place((0, 0))}"], "search the middle of the map")
    return Task(["coast"], "wait, with no enemy in sight")
