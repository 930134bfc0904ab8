"""What each ship is for: whom it attacks, or why it does not. The victory conditions decide."""

from collections import Counter
from functools import partial

from engine.computer.expected_damage import firepower
from engine.model.battle import Sighting
from engine.model.ships import Ship
from engine.model.view import View, imagine
from engine.rules.endings import GRADES, grade
from engine.rules.movement.docks import no_berth
from engine.space.geometry import Point, add

PRIZE = 6  # the firepower that a ship is as good as, when victory hangs on it
FOCUS = 15  # hexes: a foe this much farther off is half as good a target
OVERKILL = 1.5  # a foe is covered once its attackers' firepower is this many times its hull
OUTGUNNED = 2
STALE = 6  # turns after which a sighting is no guide


def is_armed(view: View, ship: Ship) -> bool:
    return ship.reach(view.tables) > 0


def can_steer(ship: Ship) -> bool:
    return not ship.holds_course and ship.design.kind != "station"


def targets(view: View, ships: list[Ship]) -> dict[str, Ship]:
    """Each ship's foe. They gather on the one most dangerous or most wanted for its hull, until it is covered."""
    geometry, prizes = view.geometry, _prizes(view)
    appeal = {
        foe.tag: (firepower(view, foe) + PRIZE * (foe.tag in prizes) + 0.5) / (foe.hull + 10) for foe in view.enemies
    }
    chosen, trained = {}, Counter[str]()

    def worth(drifted: Point, foe: Ship) -> float:
        remoteness = 1 + geometry.distance(drifted, foe.at) / geometry.scale / FOCUS
        return appeal[foe.tag] / remoteness**2 / (1 + 2 * (trained[foe.tag] > OVERKILL * foe.hull))

    for ship in ships if view.enemies else ():
        foe = chosen[ship.tag] = max(view.enemies, key=partial(worth, add(ship.at, view.drift(ship))))
        trained[foe.tag] += round(firepower(view, ship))
    return chosen


def should_withdraw(view: View) -> bool:
    """It is ahead on the victory conditions, and would only throw that away by fighting on."""
    if not view.victory or view.side is None or view.hides_ships:
        return False
    strength = Counter[bool]()
    for ship in view.ships.values():
        if ship.fighting and (view.is_friend(ship) or view.is_enemy(ship)):
            strength[view.is_friend(ship)] += round(firepower(view, ship) * ship.hull)
    if strength[False] < OUTGUNNED * strength[True] or not all(map(can_steer, view.friends)):
        return False
    battle = imagine(view)
    grades = {side: GRADES.index(grade(battle, side)) for side in view.sides}
    theirs = max(earned for side, earned in grades.items() if view.relations.hostile(view.side, side))
    return grades[view.side] > theirs and not any(view.ships[tag].fate == "present" for tag in wards(view))


def wards(view: View) -> set[str]:
    """Its unarmed ships."""
    return {ship.tag for ship in view.friends if not ship.design.weapons}


def retire(view: View, ship: Ship, foe: Ship | None) -> str:
    """The goal of a ship with nothing to shoot with: to rearm, to keep off while it repairs, or to get away."""
    if foe and any(gun.out and gun.rounds != 0 and gun.code not in ship.ruined for gun in ship.weapons):
        return f"hold range {(foe.reach(view.tables) + 4) * view.geometry.scale} from {foe.tag}"
    bases = [base for base in view.friends_and_allies if base.design.bays or base.design.kind == "station"]
    bases = [base for base in bases if ship.small and ship.rearmed != base.reloads and not no_berth(view, ship, base)]
    if bases and any(gun.rounds != gun.full for gun in ship.weapons):
        return f"dock {min(bases, key=lambda base: view.geometry.distance(ship.at, base.at)).tag}"
    return "flee"


def hunt(view: View, ship: Ship) -> str:
    """With no enemy in sight: follow the last sighting, then press on, and at last make for the middle of the map."""
    geometry = view.geometry

    def remoteness(seen: Sighting) -> float:
        return geometry.distance(ship.at, seen.at)

    if fresh := [seen for seen in view.enemies_last_seen if view.turn - seen.turn <= STALE]:
        return f"intercept {min(fresh, key=remoteness).tag} at 0"
    if not view.hides_ships and (charges := wards(view) - {ship.tag}):
        return f"follow {min(charges)}"
    if view.planets and any(planet.gravity for planet in view.planets):
        return "orbit"
    return f"goto {geometry.place((0, 0))}" if view.hides_ships else "coast"


def _prizes(view: View) -> set[str]:
    """The enemy ships that this side must destroy, or that theirs must save."""
    named = (each.destroy if view.relations.allied(view.side, each.side) else each.save for each in view.victory)
    prizes = [set(tags) for tags in named if tags]
    # The ships named in every condition are the ones that no victory can do without.
    return set.intersection(*prizes) if prizes else set()
