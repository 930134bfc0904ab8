"""Sets a battle up from a scenario, and names the place and the cause of anything wrong with it."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager

from msgspec.structs import replace

from engine.common.refusal import Refusal
from engine.common.user_input import fold, pick
from engine.model.battle import Battle, Pace, Secrets, Victory, Zone
from engine.model.ship_classes import ShipClass, standard_classes
from engine.model.ships import Ship
from engine.model.tables import Tables, standard_tables
from engine.referee import add_ship, rescan, rules_of
from engine.rulesets import limits
from engine.rulesets.limits import MOST_SHIPS, MOST_SIDES
from engine.rulesets.registry import rules_for
from engine.scenarios.forces import check_tag, comes_later, give_errand, keep_window_on, make_ship, position, tag_of
from engine.scenarios.format import Scenario, ShipEntry
from engine.scenarios.sides import read_relations
from engine.scenarios.units import Units
from engine.space.geometry import Planet


def set_up(
    scenario: Scenario,
    *,
    secret: str,
    rules: str | None = None,
    options: Iterable[str] = (),
    pace: Pace = "auto",
    tables: Tables | None = None,
    classes: Mapping[str, ShipClass] | None = None,
) -> Battle:
    played = rules_for(rules or scenario.rules, (*scenario.options, *options))
    units = Units(rules_for(scenario.units or scenario.rules), played)
    sides = _sides(scenario)
    battle = Battle(
        title=scenario.name,
        briefing=" ".join(scenario.briefing.split()),
        rules=played.name,
        options=played.options,
        pace=pace,
        secret=secret,
        tables=tables or standard_tables(),
        sides=sides,
        ships={},
        secrets={side: Secrets() for side in sides},
        turn_limit=scenario.turn_limit,
        stand_off=scenario.stand_off,
        order_of_play=list(sides),
    )
    with _place("allies or neutrals"):
        battle.relations = read_relations(sides, scenario.allies, scenario.neutrals)
    with _place("first"):
        battle.dice_for_first_move = fold(scenario.first or "") == "dice"
        if scenario.first and not battle.dice_for_first_move:
            first = _side(battle, scenario.first)
            battle.order_of_play.sort(key=lambda side: side != first)
    for number, planet in enumerate(scenario.planets, 1):
        with _place(f"planet {number}"):
            battle.planets.append(Planet(_tidy(planet.name), units.place(planet.at), planet.gravity))
    for name, design in scenario.classes.items():
        design.check(name, battle.tables)
    _add_ships(battle, scenario, units, {**standard_classes(), **(classes or {}), **scenario.classes})
    for number, zone in enumerate(scenario.set_ups, 1):
        with _place(f"setup {number}"):
            battle.zones[_playing_side(battle, zone.side)] = Zone(units.place(zone.of), units.length(zone.within))
    for number, condition in enumerate(scenario.victory, 1):
        with _place(f"victory {number}"):
            battle.victory.append(_victory(battle, condition))
    rescan(battle)
    return battle


def spawn(battle: Battle, entry: ShipEntry, classes: Mapping[str, ShipClass] | None = None) -> Ship:
    """Adds a ship to a battle in progress. Its figures are in the battle's own units."""
    if len(battle.ships) >= MOST_SHIPS:
        raise Refusal(f"A battle holds at most {MOST_SHIPS} ships.")
    rules, known = rules_of(battle), {ship.class_name: ship.design for ship in battle.ships.values()}
    ship = make_ship(
        battle, rules, entry, _side(battle, entry.side), {**standard_classes(), **(classes or {}), **known}
    )
    position(
        battle, Units(rules, rules), ship, entry, [other for other in battle.ships.values() if other.fate == "present"]
    )
    check_tag(battle, ship)
    give_errand(battle, Units(rules, rules), ship, entry)
    add_ship(battle, ship)
    keep_window_on(battle, ship)
    return ship


def _add_ships(battle: Battle, scenario: Scenario, units: Units, classes: Mapping[str, ShipClass]) -> None:
    ships = []
    for number, entry in enumerate(scenario.ships, 1):
        with _place(f"ship {number}, {entry.tag}"):
            ship = make_ship(battle, units.played, entry, _side(battle, entry.side), classes)
            check_tag(battle, ship)
            ship.fate = "due"  # until it has its place
            battle.ships[ship.tag] = ship
            keep_window_on(battle, ship)
            ships.append((number, entry, ship))
    limits.check(limits.totals(battle))  # Placing too many mounts would itself be slow.
    with _place("speeds"):
        speeds = {rules_for(name).name: speed for name, speed in scenario.speeds.items()}
    unplaced = set(battle.ships)
    starting = [ship for _, entry, ship in ships if not comes_later(battle, entry)]
    for number, entry, ship in sorted(ships, key=lambda each: _placing_order(*each[1:])):
        with _place(f"ship {number}, {entry.tag}"):
            position(battle, units, ship, entry, starting, speeds.get(battle.rules))
            if entry.clock and ship.fate == "present" and (mark := tag_of(battle, entry.of[0])) in unplaced:
                raise Refusal(f"It is placed from {mark}, which has no place yet. List {mark} first, or use at.")
            unplaced.remove(ship.tag)
    for number, entry, ship in ships:
        with _place(f"ship {number}, {entry.tag}"):
            give_errand(battle, units, ship, entry)
    limits.check(limits.totals(battle))
    for form_up in units.played.forming_up:
        form_up(battle)


def _placing_order(entry: ShipEntry, ship: Ship) -> int:
    """A ship that is placed by reference to another comes after it."""
    if entry.aboard:
        return 3 if ship.design.kind == "fighter" else 2
    return int(entry.clock is not None)


def _sides(scenario: Scenario) -> list[str]:
    by_folded: dict[str, str] = {}
    for side in scenario.sides:
        by_folded.setdefault(fold(side), _tidy(side))
    if "" in by_folded:
        raise Refusal("The scenario has a side with no letter or digit in its name. Give it one.")
    if not 2 <= len(by_folded) <= MOST_SIDES:
        raise Refusal(
            f"A scenario needs 2 to {MOST_SIDES} sides, and this has {len(by_folded)}. Check each ship's side."
        )
    return list(by_folded.values())


def _tidy(name: str) -> str:
    return " ".join(name.split())


def _side(battle: Battle, typed: str) -> str:
    return pick(typed, {side: side for side in battle.sides}, "side")


def _playing_side(battle: Battle, typed: str) -> str:
    side = _side(battle, typed)
    if side in battle.relations.neutrals:
        raise Refusal(f"{side} is neutral, so it has no captain and cannot win. Name another side.")
    return side


def _victory(battle: Battle, condition: Victory) -> Victory:
    tags = {
        field: tuple(tag_of(battle, typed) for typed in getattr(condition, field))
        for field in ("destroy", "save", "save_any", "among", "escape", "stop")
    }
    if not (any(tags.values()) or condition.kills or condition.points or condition.last_side or condition.credit):
        raise Refusal("It asks for nothing. Give it destroy, save, save_any, escape, stop, kills, points or last_side.")
    if condition.credit and condition != Victory(condition.side, among=condition.among, credit=True):
        raise Refusal("credit earns no grade, so it goes only with side and among. Give it a table of its own.")
    side = _playing_side(battle, condition.side)
    if own := next((tag for tag in tags["among"] if not battle.relations.is_enemy(side, battle.ships[tag])), None):
        raise Refusal(
            f"Only enemies count as kills, and {own} is on its own side, allied or neutral. Take it out of among."
        )
    if condition.among and not (condition.kills or condition.points or condition.credit):
        raise Refusal("among only says which ships count. Give it kills or points too.")
    return replace(condition, side=side, **tags)


@contextmanager
def _place(place: str) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise Refusal(f"The scenario has a mistake (in {place}). {refusal}") from None
