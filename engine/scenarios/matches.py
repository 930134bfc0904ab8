"""Makes an ordinary scenario out of a match, and writes the title and briefing that fit it."""

from collections.abc import Collection, Mapping

from msgspec.structs import replace

from engine.common.text import capitalised, listing
from engine.model.ship_classes import ShipClass
from engine.rulesets.registry import rules_for
from engine.scenarios.additions import add_ships, add_terrain
from engine.scenarios.fleets import Feature, Match, fleet_in_words
from engine.scenarios.format import Scenario
from engine.scenarios.integrity import LONGEST_BRIEFING, LONGEST_TITLE
from engine.scenarios.layout import Layout, defender_of, line_up, main_planet
from engine.scenarios.match_words import match_words
from engine.scenarios.sides import read_relations


def match_scenario(
    match: Match,
    designs: Mapping[str, ShipClass] | None = None,
    rules: str | None = None,
    options: tuple[str, ...] = (),
) -> Scenario:
    """`designs` holds any class of the match that is not a stock one."""
    scenario = Scenario(name="Match", units="classic", first="dice", ships=())
    played = rules_for(rules or scenario.rules, options)
    scenario = replace(scenario, rules=played.name, options=played.options)
    for side, fleet in zip(match_words().sides, match.fleets, strict=False):
        scenario = add_ships(scenario, side, fleet, designs)
    layout = Layout()
    scenario = with_terrain(scenario, layout, match.terrain)
    return replace(scenario, name=title_for(scenario), briefing=briefing_for(scenario, layout))


def with_terrain(scenario: Scenario, layout: Layout | None, features: Collection[Feature]) -> Scenario:
    """With a layout, the terrain takes the middle of the map and the fleets line up round it."""
    if not layout:
        return add_terrain(scenario, features)
    bodies: set[Feature] = {"planet" if each == "station" else each for each in features}
    planets = add_terrain(replace(scenario, ships=()), bodies).planets
    lined_up = line_up(replace(scenario, planets=planets), layout)
    return line_up(add_terrain(lined_up, features, defender_of(scenario, layout)), layout)


def title_for(scenario: Scenario) -> str:
    relations, planet = read_relations(scenario.sides, scenario.allies, scenario.neutrals), main_planet(scenario)
    teams = dict.fromkeys(relations.team(side) for side in scenario.sides if side not in relations.neutrals)
    title = " vs ".join(map(listing, teams)) + (f" at {planet.name}" if planet else "")
    return title[:LONGEST_TITLE]


def briefing_for(scenario: Scenario, layout: Layout | None) -> str:
    """It names no ships under rules that can hide them."""
    hidden = rules_for(scenario.rules, scenario.options).detection.hides_ships
    fleets = {side: [entry.class_name for entry in scenario.ships if entry.side == side] for side in scenario.sides}
    first, *others = (
        side if hidden else f"{side}, with {fleet_in_words(fleet)},"
        for side, fleet in fleets.items()
        if side not in scenario.neutrals
    )
    sentences = [f"{capitalised(first)} meets {listing(others)} {_where(scenario)}."]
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
