"""Changes that come from outside the sequence of play: a GM's edits, and the erasing of a crew member's name."""

from collections.abc import Iterable

from msgspec.structs import replace

from engine.common.refusal import Refusal
from engine.common.user_input import fold
from engine.model.battle import Battle
from engine.model.condition import RECOVERABLE, ShipChange, apply_condition
from engine.model.events import Event, Fired
from engine.model.relations import Relations
from engine.model.ships import Ship
from engine.rules.combat.odds import rename_gunner
from engine.rules.lost_ships import cease_fire
from engine.rules.parts import Rules
from engine.rules.turn_start import set_speed
from engine.space.geometry import MOST_PLANETS, Planet


def edit(battle: Battle, rules: Rules, ship: Ship, change: ShipChange) -> None:
    """Giving a lost ship its hull brings it back. Craft that are aboard go where their carrier goes."""
    lost = ship.fate != "present"
    if lost:
        _require_recoverable(battle, ship, change)
        ship.fate, ship.killed_by, ship.docked_at, ship.surrendered = "present", None, None, False
    _steer(rules, ship, change)
    for system in change.repaired:
        _repair(ship, system)
    apply_condition(ship, change.condition)
    if lost or change.at is not None:
        _require_open_space(battle, rules, ship)
    for aboard in battle.ships.values():
        if aboard.docked_at == ship.tag:
            aboard.at = ship.at


def _require_recoverable(battle: Battle, ship: Ship, change: ShipChange) -> None:
    if ship.fate not in RECOVERABLE:
        raise Refusal(f"{ship.tag} is not in play. /gm spawn adds a ship.")
    if ship.side in battle.conceded:
        raise Refusal(f"{ship.tag} is out of play. /gm rewind undoes its side's surrender.")
    if change.condition.hull is None:
        raise Refusal(f"{ship.tag} is out of play. To bring it back, give its hull.")


def _steer(rules: Rules, ship: Ship, change: ShipChange) -> None:
    if change.at is not None:
        ship.at, ship.track = change.at, []
    if change.facing is not None:
        ship.facing = change.facing
    if change.velocity is not None:
        rules.movement.set_drift(ship, change.velocity)
    elif change.speed is not None:
        set_speed(rules, ship, change.speed)
    if change.at is not None or change.sets_motion:
        ship.orbit = ship.docked_at = None


def _repair(ship: Ship, system: str) -> None:
    ship.faults = [fault for fault in ship.faults if fault != system]
    for mount in ship.systems(system):
        mount.out = False
    ship.ruined = [job for job in ship.ruined if fold(job) != fold(system)]


def _require_open_space(battle: Battle, rules: Rules, ship: Ship) -> None:
    for planet in battle.planets:
        if rules.geometry.distance(ship.at, planet.at) <= rules.geometry.close:
            raise Refusal(f"That would put {ship.tag} inside {planet.name}. Give a place further out.")


def add_planet(battle: Battle, rules: Rules, planet: Planet) -> None:
    if len(battle.planets) >= MOST_PLANETS:
        raise Refusal(f"A battle has at most {MOST_PLANETS} planets and asteroids.")
    there = {ship.tag: ship.at for ship in battle.ships.values() if ship.present_or_due}
    for name, at in (*there.items(), *((other.name, other.at) for other in battle.planets)):
        if rules.geometry.distance(at, planet.at) <= rules.geometry.close:
            raise Refusal(f"That would put {planet.name} on top of {name}. Give another place.")
    battle.planets.append(planet)


def realign(battle: Battle, relations: Relations) -> None:
    """An order that names a ship would fire on it whatever its side, so those against former enemies lapse."""
    for side, secrets in battle.secrets.items():
        for ship in battle.ships.values():
            if battle.relations.hostile(side, ship.side) and not relations.hostile(side, ship.side):
                cease_fire(secrets, ship.tag)
    battle.relations = relations


def rename_aboard(ship: Ship, old: str, new: str) -> None:
    crew = ship.crew
    names = {station: new if name == old else name for station, name in crew.names.items()}
    gunners = tuple(replace(each, name=new) if each.name == old else each for each in crew.gunners)
    ship.crew = replace(crew, names=names, gunners=gunners)


def rename_in_shots(events: Iterable[Event], tag: str, old: str, new: str) -> None:
    for event in events:
        if isinstance(event, Fired) and event.tag == tag:
            rename_gunner(event.odds, old, new)
