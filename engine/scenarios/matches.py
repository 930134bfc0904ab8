"""Makes an ordinary scenario out of a match, and writes the title and briefing that fit it."""

from collections.abc import Collection, Mapping, Sequence

from msgspec.structs import replace

from engine.common.text import capitalised, listing
from engine.model.ship_classes import ShipClass
from engine.rules.parts import Rules
from engine.rulesets.registry import rules_for
from engine.scenarios.additions import add_ships, add_terrain, may_hide_ships
from engine.scenarios.fleets import Feature, Match, fleet_in_words
from engine.scenarios.format import Scenario
from engine.scenarios.integrity import LONGEST_BRIEFING, LONGEST_TITLE
from engine.scenarios.layout import Layout, defender_of, line_up, main_planet
from engine.scenarios.library import bundled
from engine.scenarios.match_words import match_words
from engine.scenarios.sides import read_relations

DEFAULT_RULES = "vector"
CHANGED = "(The battle has been changed since this was written.)"


def match_scenario(
    match: Match,
    designs: Mapping[str, ShipClass] | None = None,
    rules: str | None = None,
    options: tuple[str, ...] = (),
    sides: Sequence[str] = (),
    layout: Layout | None = None,
) -> Scenario:
    """`designs` holds any class of the match that is not a stock one."""
    scenario = Scenario(name="Match", units="classic", first="dice", ships=())
    played = rules_for(rules or DEFAULT_RULES, options)
    scenario = replace(scenario, rules=played.name, options=played.options)
    for side, fleet in zip(sides or match_words().sides, match.fleets, strict=False):
        scenario = add_ships(scenario, side, fleet, designs)
    layout = layout or Layout()
    scenario = with_terrain(scenario, layout, match.terrain)
    return replace(scenario, name=title_for(scenario), briefing=briefing_for(scenario, layout))


def rules_in(scenario: Scenario) -> Rules:
    return rules_for(scenario.rules, scenario.options)


def with_terrain(scenario: Scenario, layout: Layout | None, features: Collection[Feature]) -> Scenario:
    """With a layout, the terrain takes the middle of the map and the fleets line up round it."""
    if not layout:
        return add_terrain(scenario, features)
    bodies: set[Feature] = {"planet" if each == "station" else each for each in features}
    planets = add_terrain(replace(scenario, ships=()), bodies).planets
    lined_up = line_up(replace(scenario, planets=planets), layout)
    return line_up(add_terrain(lined_up, features, defender_of(scenario, layout)), layout)


def retold(before: Scenario, old_layout: Layout | None, after: Scenario, layout: Layout | None) -> Scenario:
    """Keeps the title and briefing true after a change. Words that someone wrote are kept, with a warning."""
    if before.name == after.name == title_for(before):
        after = replace(after, name=title_for(after))
    if before.briefing != after.briefing:
        return after
    hidden = may_hide_ships(before) or may_hide_ships(after)
    changed = _cast(before, hidden) != _cast(after, hidden)
    ready_made = not before.victory and any(before.briefing == each.briefing for each in bundled().values())
    if before.briefing == briefing_for(before, old_layout) or (changed and ready_made):
        return replace(after, briefing=briefing_for(after, layout))
    warned = f"{before.briefing.strip()} {CHANGED}"
    if changed and before.briefing and CHANGED not in before.briefing and len(warned) <= LONGEST_BRIEFING:
        return replace(after, briefing=warned)
    return after


def _cast(scenario: Scenario, hidden: bool) -> tuple[object, ...]:
    """Returns what a briefing may speak of, and everyone can see."""
    ships = [] if hidden else [(entry.side, entry.class_name) for entry in scenario.ships]
    return ships, scenario.sides, scenario.allies, scenario.neutrals, [planet.name for planet in scenario.planets]


def title_for(scenario: Scenario) -> str:
    relations, planet = read_relations(scenario.sides, scenario.allies, scenario.neutrals), main_planet(scenario)
    teams = dict.fromkeys(relations.team(side) for side in scenario.sides if side not in relations.neutrals)
    title = " vs ".join(map(listing, teams)) + (f" at {planet.name}" if planet else "")
    return title[:LONGEST_TITLE]


def briefing_for(scenario: Scenario, layout: Layout | None) -> str:
    """It names no ships under rules that can hide them."""
    hidden = may_hide_ships(scenario)
    fleets = {side: [entry.class_name for entry in scenario.ships if entry.side == side] for side in scenario.sides}
    relations = read_relations(scenario.sides, scenario.allies, scenario.neutrals)
    forces = {side: side if hidden else f"{side} ({fleet_in_words(fleet)})" for side, fleet in fleets.items()}
    teams = dict.fromkeys(relations.team(side) for side in scenario.sides if side not in relations.neutrals)
    first, *others = (", allied with ".join(forces[side] for side in team) for team in teams)
    sentences = [f"{capitalised(_where(scenario))}, {first} meets {listing(others)}."]
    if layout and (defender := layout.defender if hidden else defender_of(scenario, layout)):
        sentences.append(f"{defender} defends, and starts at rest.")
    if scenario.neutrals:
        sentences.append("Neutrals fire only on a side that fires on them.")
    if not scenario.victory:
        sentences.append("The last side with ships wins.")
    return " ".join(sentences)[:LONGEST_BRIEFING]


def _where(scenario: Scenario) -> str:
    planet = main_planet(scenario)
    places = [f"by the planet {planet.name}"] if planet else []
    if not all(each.gravity for each in scenario.planets):
        places.append("among asteroids")
    return ", ".join(places) or "in open space"
