"""Removes and renames the parts of a scenario, and mends whatever referred to them.

These take a scenario from `as_set_up`, in which every tag and side has one spelling."""

from collections.abc import Callable, Collection, Mapping

from msgspec.structs import asdict, replace

from engine.common.refusal import Refusal, quote
from engine.common.user_input import fold, pick, tidy_name
from engine.model.battle import Battle, Victory
from engine.model.condition import ShipCondition, condition_of
from engine.model.ship_classes import ShipClass, standard_classes
from engine.model.ships import Ship
from engine.referee import rules_of
from engine.rulesets.registry import rules_for
from engine.scenarios.additions import add_ships, with_designs
from engine.scenarios.fleets import Fleet
from engine.scenarios.format import Scenario, ShipEntry
from engine.scenarios.layout import Grid, class_of
from engine.scenarios.sides import read_relations, relation_faults
from engine.scenarios.units import Units


def as_set_up(scenario: Scenario, battle: Battle) -> Scenario:
    """Returns the scenario with its battle's rules, designs and spellings, so that it can be set up again alone."""
    sides, stock = {side: side for side in battle.sides}, standard_classes()
    designs = {
        ship.class_name: ship.design for ship in battle.ships.values() if ship.design != stock.get(ship.class_name)
    }
    entries = (_relinked(entry, lambda tag: tag.strip().upper()) for entry in scenario.ships)
    first = scenario.first if fold(scenario.first or "dice") == "dice" else pick(scenario.first or "", sides, "side")
    return replace(
        scenario,
        rules=battle.rules,
        units=scenario.units or scenario.rules,
        options=battle.options,
        allies=battle.relations.alliances,
        neutrals=battle.relations.neutrals,
        first=first,
        classes=scenario.classes | designs,
        ships=tuple(
            replace(entry, tag=ship.tag, side=ship.side, class_name=ship.class_name)
            for entry, ship in zip(entries, battle.ships.values(), strict=True)
        ),
        set_ups=tuple(replace(zone, side=pick(zone.side, sides, "side")) for zone in scenario.set_ups),
        victory=tuple(battle.victory),
    )


def _relinked(entry: ShipEntry, new_tag: Callable[[str], str | None]) -> ShipEntry:
    """Rewrites each reference to another ship. One with no new tag is dropped."""
    base = entry.evacuates and new_tag(entry.evacuates.base)
    return replace(
        entry,
        evacuates=replace(entry.evacuates, base=base) if entry.evacuates and base else None,
        of=tuple(filter(None, map(new_tag, entry.of))),
        after=entry.after and new_tag(entry.after),
        aboard=entry.aboard and new_tag(entry.aboard),
    )


def remove_ships(scenario: Scenario, battle: Battle, tags: Collection[str]) -> Scenario:
    """A ship that was placed by reference to one of them stays where `battle` has it. A side goes with its last."""
    grid, geometry = Grid.of(scenario), rules_of(battle).geometry
    ships = []
    for old in (entry for entry in scenario.ships if entry.tag not in tags):
        entry = _relinked(old, lambda tag: None if tag in tags else tag)
        if entry.at is None and not (entry.of or entry.aboard):
            ship = battle.ships[entry.tag]
            x, y = geometry.xy(ship.at)
            at, facing = grid.at((x / geometry.scale, y / geometry.scale)), grid.geometry.nearest_facing(ship.facing)
            entry = replace(entry, at=at, facing=facing, clock=None, range=None)
        ships.append(entry)
    victory = filter(None, (_without(condition, tags) for condition in scenario.victory))
    left = replace(scenario, ships=tuple(ships), victory=tuple(victory))
    return _with_sides(left, {side: side for side in left.sides})


def _without(condition: Victory, tags: Collection[str]) -> Victory | None:
    """A condition goes when all the ships of one of its lists have gone."""
    lists = {name: listed for name, listed in asdict(condition).items() if listed and isinstance(listed, tuple)}
    kept = {name: tuple(tag for tag in listed if tag not in tags) for name, listed in lists.items()}
    return replace(condition, **kept) if all(kept.values()) else None


def set_fleet(
    scenario: Scenario, battle: Battle, side: str, fleet: Fleet, designs: Mapping[str, ShipClass] | None = None
) -> Scenario:
    """Ships that the fleet still has stay as they are. Any other is refitted as a new one, or else removed."""
    scenario, missing = with_designs(scenario, fleet, designs or {})
    unwanted = []
    for entry in (entry for entry in scenario.ships if entry.side == side):
        if entry.class_name in missing:
            missing.remove(entry.class_name)
        else:
            unwanted.append(entry)
    # A ship that carries others, or is carried, has a place that may not suit another class.
    carriers = {entry.aboard for entry in scenario.ships}
    suitable = [entry for entry in unwanted if not (entry.aboard or entry.tag in carriers)]
    refitted = {old.tag: refit(scenario, old, name) for old, name in zip(suitable, missing, strict=False)}
    scenario = replace(scenario, ships=tuple(refitted.get(entry.tag, entry) for entry in scenario.ships))
    scenario = add_ships(scenario, side, missing[len(refitted) :])
    return remove_ships(scenario, battle, [entry.tag for entry in unwanted if entry.tag not in refitted])


def refit(scenario: Scenario, old: ShipEntry, class_name: str) -> ShipEntry:
    """Returns the same tag, name and place for a sound ship of another class."""
    new = replace(old, class_name=class_name, damage=ShipCondition())
    design = class_of(scenario, new)
    if design.kind == "station":
        new = replace(new, speed=None, velocity=None)
    return replace(new, window=old.window and design.drive == "ion")


def rename_ship(scenario: Scenario, tag: str, typed: str) -> Scenario:
    name = tidy_name(typed, "ship")
    for other in (entry for entry in scenario.ships if entry.tag != tag):
        if fold(name) in (fold(other.tag), fold(other.name or "")):
            raise Refusal(f"{other.tag} already goes by {quote(name)}. Choose another name.")
    ships = (replace(entry, name=name) if entry.tag == tag else entry for entry in scenario.ships)
    return replace(scenario, ships=tuple(ships))


def rename_side(scenario: Scenario, side: str, name: str) -> Scenario:
    if any(fold(name) == fold(other) for other in (*scenario.sides, "dice") if other != side):
        raise Refusal(f"The name {quote(name)} is taken. Choose another.")
    return _with_sides(scenario, {each: each for each in scenario.sides} | {side: name})


def _with_sides(scenario: Scenario, names: dict[str, str]) -> Scenario:
    """Gives each side its new name, and forgets any side that has none."""
    teams = (tuple(names[side] for side in team if side in names) for team in scenario.allies)
    return replace(
        scenario,
        ships=tuple(replace(entry, side=names[entry.side]) for entry in scenario.ships),
        allies=tuple(team for team in teams if len(team) > 1),
        neutrals=tuple(names[side] for side in scenario.neutrals if side in names),
        first=scenario.first if fold(scenario.first or "") == "dice" else names.get(scenario.first or ""),
        set_ups=tuple(replace(zone, side=names[zone.side]) for zone in scenario.set_ups if zone.side in names),
        victory=tuple(replace(each, side=names[each.side]) for each in scenario.victory if each.side in names),
    )


def set_stance(scenario: Scenario, side: str, *, ally: str | None = None, neutral: bool = False) -> Scenario:
    """With neither, the side fights all the others. Its own victory conditions go if they can no longer hold."""
    before = read_relations(scenario.sides, scenario.allies, scenario.neutrals)
    relations = before.with_stance(side, ally=ally, neutral=neutral)
    if fault := next(relation_faults(relations, scenario.sides), None):
        raise Refusal(f"That cannot be, since {fault}. Add another side first.")
    conditions = []
    for condition in (each for each in scenario.victory if each.side not in relations.neutrals):
        no_enemies = [entry.tag for entry in scenario.ships if not relations.hostile(condition.side, entry.side)]
        among = tuple(tag for tag in condition.among if tag not in no_enemies)
        if among or not condition.among:
            conditions.append(replace(condition, among=among))
    return replace(
        scenario,
        allies=relations.alliances,
        neutrals=relations.neutrals,
        set_ups=tuple(zone for zone in scenario.set_ups if zone.side not in relations.neutrals),
        victory=tuple(conditions),
    )


def remove_bodies(scenario: Scenario, *, gravity: bool) -> Scenario:
    """Removes the planets, or else the asteroids. A ship that was in orbit is left at rest."""
    ships = tuple(replace(entry, orbit=None) for entry in scenario.ships) if gravity else scenario.ships
    return replace(scenario, ships=ships, planets=tuple(each for each in scenario.planets if each.gravity != gravity))


def with_condition(scenario: Scenario, ship: Ship) -> Scenario:
    """Writes in a ship's damage, and the ship itself if it is new. A new one then needs `with_places`."""
    entries = {entry.tag: entry for entry in scenario.ships}
    new = ShipEntry(tag=ship.tag, name=ship.name, class_name=ship.class_name, side=ship.side)
    entries[ship.tag] = replace(entries[ship.tag], damage=condition_of(ship)) if ship.tag in entries else new
    return replace(scenario, ships=tuple(entries.values()))


def with_places(scenario: Scenario, battle: Battle) -> Scenario:
    """Writes in where each ship is and how it moves, in the battle's own units, which alone can say it exactly."""
    rules = rules_of(battle)
    units, geometry = Units(rules_for(scenario.units or scenario.rules), rules), rules.geometry
    ships = []
    for old in scenario.ships:
        ship = battle.ships[old.tag]
        entry = replace(old, range=old.range and units.length(old.range), speed=None, velocity=None)
        entry = replace(entry, safe_after=old.safe_after and units.length(old.safe_after))
        if old.clock and ship.fate == "due":
            entry = replace(entry, speed=geometry.range((0, 0), rules.movement.drift(ship)))
        elif not ship.docked_at:
            entry = replace(entry, clock=None, of=(), range=None, aboard=None, orbit=old.orbit if ship.orbit else None)
            entry = replace(entry, at=geometry.coordinates(ship.at), facing=ship.facing, **rules.movement.motion(ship))
        ships.append(entry)
    zones = (
        replace(zone, of=geometry.coordinates(units.place(zone.of)), within=units.length(zone.within))
        for zone in scenario.set_ups
    )
    return replace(
        scenario,
        units=rules.name,
        speeds={},
        ships=tuple(ships),
        planets=tuple(replace(each, at=geometry.coordinates(units.place(each.at))) for each in scenario.planets),
        set_ups=tuple(zones),
    )
