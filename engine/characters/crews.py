"""Turns the characters at a ship's stations into the bonuses that a battle applies (B10, B11)."""

from collections import Counter
from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from engine import referee
from engine.characters.character import Character
from engine.characters.skill_checks import CheckTask, check_for, subskill_check
from engine.characters.tables import TABLES
from engine.common.refusal import Refusal
from engine.common.user_input import fold, pick
from engine.model.battle import Battle
from engine.model.certification import LevelsCharged, levels_above_own
from engine.model.ships import Crew, Gunner, Ship
from engine.model.tables import Tables
from engine.shipyard.catalogue import standard_catalogue

_OFFICERS = {"pilot": "piloting", "astrogator": "astrogation", "engineer": "engineering"}
_GUNNERY = {"beam": "energy gunnery", "rocket": "rocket gunnery"}
# Each officer's figures in a Crew, and the subskills that give them.
_FIGURES = {
    "pilot": {"evasion": "evasion", "forward": "forward accuracy", "extra_mr": "extra MR"},
    "astrogator": {"search": "find location"},
    "engineer": {"repair": "damage control", "stress": "stress analysis"},
}
# A ship's own crew adds to these figures, at the subskill's rate for each of its levels.
_VETERANS = ("evasion", "forward", "repair", "stress")


def veterans(level: int) -> Crew:
    """Returns a crew of this level, with no character aboard."""
    subskills = {figure: name for figures in _FIGURES.values() for figure, name in figures.items()}
    earned = {figure: level * TABLES.subskills[subskills[figure]].per_level for figure in _VETERANS}
    return replace(Crew(level=level), **earned)


def stations(ship: Ship, tables: Tables) -> list[str]:
    return [*_OFFICERS, *_guns(ship, tables)]


def station_named(typed: str, ship: Ship, tables: Tables) -> str:
    return pick(typed, {station: station for station in stations(ship, tables)}, f"station on {ship.tag} called")


def skill_for(station: str, ship: Ship, tables: Tables) -> str:
    return _OFFICERS.get(station) or _GUNNERY[tables.weapons[ship.weapons[_guns(ship, tables)[station]].code].kind]


def crew_for(
    ship: Ship, tables: Tables, aboard: Mapping[str, Character], charged: LevelsCharged = levels_above_own
) -> Crew:
    """Returns the ship's crew with these characters added, by station. Their figures are copied as they stand now."""
    crew = ship.crew
    for typed, character in aboard.items():
        station = station_named(typed, ship, tables)
        crew = without(replace(ship, crew=crew), tables, station)
        if station in _OFFICERS:
            crew = _with_officer(crew, ship, tables, station, character, charged)
        else:
            crew = _with_gunner(crew, ship, tables, _guns(ship, tables)[station], character, charged)
        crew = replace(crew, names=crew.names | {station: character.name})
    return crew


def without(ship: Ship, tables: Tables, station: str) -> Crew:
    """Returns the ship's crew with a station left to its own hands."""
    crew, mount = ship.crew, _guns(ship, tables).get(station)
    return replace(
        crew,
        names={held: name for held, name in crew.names.items() if held != station},
        gunners=tuple(gunner for gunner in crew.gunners if gunner.mount != mount),
        **{figure: getattr(veterans(crew.level), figure) for figure in _FIGURES.get(station, ())},
    )


def take_station(
    battle: Battle, ship: Ship, station: str, character: Character, commanded: list[Ship], in_sight: Iterable[str]
) -> list[tuple[Ship, str]]:
    """A character holds one station, so they leave any other. Returns the ships and stations that they left."""
    fleet = [battle.ships[tag] for tag in in_sight if battle.ships[tag].side == ship.side]
    left = [
        (each, held) for each in fleet for held, name in each.crew.names.items() if fold(name) == fold(character.name)
    ]
    for other, held in left:
        if other not in commanded:
            holder = other.crew.names[held]
            raise Refusal(f"{holder} is the {held} of {other.tag}, which is not yours to command now.")
        relieve(battle, other, held)
    seat(battle, ship, station, character)
    return left


def seat(battle: Battle, ship: Ship, station: str, character: Character) -> None:
    charged = referee.rules_of(battle).certification
    referee.set_crew(battle, ship.tag, crew_for(ship, battle.tables, {station: character}, charged))


def relieve(battle: Battle, ship: Ship, station: str) -> str:
    """Empties a station, and returns the name of the character who held it."""
    if station not in ship.crew.names:
        raise Refusal(f"{ship.tag} has no {station} to relieve. /character crew shows who is aboard.")
    name = ship.crew.names[station]
    referee.set_crew(battle, ship.tag, without(ship, battle.tables, station))
    return name


def effect(ship: Ship, tables: Tables, station: str) -> str:
    """Returns what the character at a station does for the ship, in words."""
    crew = ship.crew
    if station == "pilot":
        evasion = f"evasion +{crew.evasion}, " if ship.small else ""
        return f"{evasion}forward weapons +{crew.forward}, an extra turn {crew.extra_mr}%"
    if station == "astrogator":
        return f"visual search {crew.search}%"
    if station == "engineer":
        return f"DCR +{crew.repair}" + (f", break-up risk -{crew.stress}" if crew.stress else "")
    mount = _guns(ship, tables)[station]
    weapon = tables.weapons[ship.weapons[mount].code]
    accuracy = next(gunner.accuracy for gunner in crew.gunners if gunner.mount == mount)
    return (
        f"{weapon.gunner[0]} + {accuracy} to hit a bare hull, against the computer's {weapon.to_hit[0]}; "
        "the better of the two fires"
    )


def _guns(ship: Ship, tables: Tables) -> dict[str, int]:
    """Returns each gunner's station and its mount. Mines and seekers aim themselves."""
    guns, seen = {}, Counter[str]()
    for mount, system in enumerate(ship.weapons):
        if tables.weapons[system.code].kind in _GUNNERY:
            seen[system.code] += 1
            number = f" {seen[system.code]}" if seen[system.code] > 1 else ""
            guns[f"{system.code} gunner{number}"] = mount
    return guns


def _with_officer(
    crew: Crew, ship: Ship, tables: Tables, station: str, character: Character, charged: LevelsCharged
) -> Crew:
    """Each figure is the character's or the ship's own crew's, whichever is better."""
    _level(character, _OFFICERS[station])
    design = ship.design
    system_ship = design.kind in ("fighter", "station") or design.drive == "chemical"
    figures = {}
    for figure, name in _FIGURES[station].items():
        certified = TABLES.subskills[name].certification
        aboard = CheckTask(hull_size=design.hull_size, system_ship=system_ship, charged=charged)
        check = check_for(character, name, aboard if certified else CheckTask())
        own = tables.sensors.search if figure == "search" else getattr(crew, figure)
        figures[figure] = max(own, check.total if check.chance is None else min(check.total, check.chance))
    return replace(crew, **figures)


def _with_gunner(
    crew: Crew, ship: Ship, tables: Tables, mount: int, character: Character, charged: LevelsCharged
) -> Crew:
    code, name = ship.weapons[mount].code, "gunnery accuracy"
    level = _level(character, _GUNNERY[tables.weapons[code].kind])
    # A weapon that the shipyard does not sell counts as one that fits the smallest hull.
    item = standard_catalogue().weapons.get(code)
    task = CheckTask(hull_size=item.mhs if item else 1, charged=charged)
    check = subskill_check(name, level, character.abilities[TABLES.subskills[name].ability], task)
    return replace(crew, gunners=(*crew.gunners, Gunner(character.name, mount, check.total)))


def _level(character: Character, skill: str) -> int:
    if not character.level(skill):
        raise Refusal(f"That station needs {skill}, which {character.name} has not learnt. See /character train.")
    return character.level(skill)
