"""The pages of menus that change a battle in its lobby. Each takes the place of the lobby's buttons until Done."""

from collections.abc import Mapping
from typing import Literal, NamedTuple, get_args

from discord import SelectOption

from cogs.shared.controls import MOST_OPTIONS, fingerprint
from engine.model.battle import Pace
from engine.model.ship_classes import ShipClass, standard_classes
from engine.model.view import View
from engine.rulesets.registry import OPTIONS, RULE_SETS
from engine.scenarios.fleets import FEATURES
from engine.scenarios.layout import Layout
from engine.scenarios.skirmish import ABOUT_SKIRMISH
from games.battles.lobby.lobby_edits import TERRAIN_NAMES
from games.records.sessions import Session

Page = Literal["ships", "side", "field", "rules"]
Topic = Literal[
    "open", "only", "add", "remove", "name", "stance", "terrain", "defender", "range", "speed", "rules", "option",
    "pace", "deadline",
]  # fmt: skip

PAGES: dict[str, Page] = {page: page for page in get_args(Page)}
# These are in base hexes.
RANGES, SPEEDS = (6, 10, 14, 20, 30, 40, 60, 100), (0, 2, 4, 6, 10, 16)
DEADLINES = ("none", "5 minutes", "1 hour", "12 hours", "1 day", "2 days", "1 week")
USUAL = "usual"
PACES: dict[Pace, str] = {
    "auto": "A turn, stopping early for news",
    "turn": "Whole turns",
    "live": "Each minute or decision",
}


class Menu(NamedTuple):
    topic: Topic
    placeholder: str
    options: list[SelectOption]
    most: int = 1


def _option(value: object, label: str, note: str = "", *, now: bool = False) -> SelectOption:
    return SelectOption(label=label, value=str(value), description=note or None, default=now)


def opener(view: View, session: Session) -> Menu:
    options = [
        *(_option(f"ships:{fingerprint(side)}", f"Ships of {side}", "Add, remove or rename") for side in view.sides),
        _option("field", "Terrain and start", "A planet or asteroids, who defends, range and speed"),
        _option("rules", "Rules, pace and deadline"),
        *(_option(f"side:{fingerprint(side)}", f"The side {side}", "Its name and its allies") for side in view.sides),
        _option("skirmish", "Draw new fleets", ABOUT_SKIRMISH),
        _option("points", "Points", "A budget for each side to spend in secret"),
        _option("new side", "Add a side"),
        _option("-referee", "Play without a referee", "Every side then needs a captain or the computer")
        if session.refereed
        else _option("+referee", "Referee it", "The GM orders the sides with no players. Everyone must join again"),
        _option("story", "Title and briefing"),
        _option("save", "Save as a scenario file"),
    ]
    return Menu("open", "Change the battle…", options)


def class_options(classes: Mapping[str, ShipClass], notes: Mapping[str, str] | None = None) -> list[SelectOption]:
    options = []
    for name, design in list(classes.items())[:MOST_OPTIONS]:
        figures = f"Hull {design.hull}, ADF {design.adf:g}, MR {design.mr}; {' '.join(design.weapons) or 'unarmed'}"
        options.append(_option(name, name + (notes or {}).get(name, ""), figures))
    return options


def ship_menus(view: View, side: str) -> list[Menu]:
    """Where ships may be hidden, none is listed."""
    ships = [] if view.hides_ships else [ship for ship in view.ships.values() if ship.side == side]
    classes = standard_classes() | {ship.class_name: ship.design for ship in ships}

    def listed() -> list[SelectOption]:
        return [_option(ship.tag, f"{ship.tag} {ship.name}", ship.class_name) for ship in ships[:MOST_OPTIONS]]

    return [
        Menu("only", f"Start {side} again with…", class_options(classes), MOST_OPTIONS),
        Menu("add", f"Add to {side}…", class_options(classes), MOST_OPTIONS),
        Menu("remove", "Remove…", listed() if len(ships) > 1 else [], len(ships) - 1),
        Menu("name", "Rename…", listed()),
    ]


def side_menus(view: View, side: str) -> list[Menu]:
    relations = view.relations
    neutral, team = side in relations.neutrals, relations.team(side)
    first_ally = next((other for other in team if other != side), None)
    options = [
        _option("alone", f"{side} fights alone", now=not (neutral or first_ally)),
        _option("neutral", f"{side} is neutral", "It needs no captain, and only fires back", now=neutral),
        *(
            _option(fingerprint(other), f"{side} is allied with {other}", now=other == first_ally)
            for other in view.sides
            if other != side and other not in relations.neutrals
        ),
    ]
    return [Menu("stance", "Allies", options)]


def field_menus(view: View, layout: Layout | None) -> list[Menu]:
    present = {
        "planet": any(planet.gravity for planet in view.planets),
        "station": not view.hides_ships
        and any(ship.orbit and ship.design.kind == "station" for ship in view.ships.values()),
        "asteroids": not all(planet.gravity for planet in view.planets),
    }
    terrain = [
        _option(f"-{name}", f"Remove the {name}")
        if present[name]
        else _option(f"+{name}", f"Add {TERRAIN_NAMES[name]}", note)
        for name, note in FEATURES.items()
    ]
    defenders = [
        _option(fingerprint(side), f"{side} defends", "It waits at rest", now=bool(layout and layout.defender == side))
        for side in view.sides
        if side not in view.relations.neutrals
    ]
    defenders.append(_option(USUAL, "Nobody defends", "Unless only one side has a station"))
    ranges = [
        _option(each, f"Range {_length(view, each)}", now=bool(layout and layout.range == each)) for each in RANGES
    ]
    speeds = [
        _option(each, f"Speed {each * view.geometry.scale}", now=bool(layout and layout.speed == each))
        for each in SPEEDS
    ]
    afresh = "" if layout else " (lines the fleets up afresh)"
    return [
        Menu("terrain", "Terrain…", terrain),
        Menu("defender", f"Who defends{afresh}…", defenders),
        Menu(
            "range", f"Opening range{afresh}…", [_option(USUAL, "The usual range", "A turn from beam range"), *ranges]
        ),
        Menu("speed", f"Opening speed{afresh}…", [_option(USUAL, "The usual speed"), *speeds]),
    ]


def _length(view: View, base_hexes: int) -> str:
    return view.geometry.length(base_hexes * view.geometry.scale)


def rules_menus(view: View, session: Session) -> list[Menu]:
    played = view.rules
    rule_sets = [
        _option(name, f"Rules: {name}", each.summary, now=name == played.name) for name, each in RULE_SETS.items()
    ]
    options = [
        _option(f"-{name}", f"Turn {name} off")
        if name in played.options
        else _option(f"+{name}", f"Turn {name} on", each.summary)
        for name, each in OPTIONS.items()
        if played.name in each.fits
    ]
    paces = [_option(pace, f"Pace: {pace}", note, now=pace == view.pace) for pace, note in PACES.items()]
    deadlines = [_option(each, f"Deadline: {each}", now=each == str(session.limit or "none")) for each in DEADLINES]
    return [
        Menu("rules", "Rules…", rule_sets),
        Menu("option", "Optional rules…", options),
        Menu("pace", "Pace…", paces),
        Menu("deadline", "Deadline…", deadlines),
    ]
