"""What a ship's people bring to a battle or a jump: its own crew's experience, or the characters aboard."""

from collections.abc import Iterable, Mapping
from contextlib import suppress

from msgspec.structs import replace

from engine import referee
from engine.characters.character import Character
from engine.characters.crews import crew_for, seat, station_named, veterans
from engine.characters.skills import cost
from engine.characters.tables import TABLES
from engine.common.refusal import Refusal
from engine.model.battle import Battle
from engine.model.tables import standard_tables
from engine.travel.jumps import Astrogator
from engine.vessels.vessel import Vessel

Characters = Mapping[int, Character]


def crew_level(vessel: Vessel) -> int:
    """Returns the level of piloting that the crew's XP would buy."""
    return sum(cost("piloting", 0, level, "") <= vessel.xp for level in range(1, TABLES.highest_level + 1))


def officers(vessel: Vessel, characters: Characters) -> dict[str, Character]:
    """Returns the characters by station. One who has been deleted is no longer aboard."""
    return {station: characters[number] for station, number in vessel.officers.items() if number in characters}


def put_crew_aboard(battle: Battle, tag: str, vessel: Vessel, characters: Characters) -> None:
    """Crews a ship of a battle that is about to begin. The better of crew and character counts."""
    referee.set_crew(battle, tag, veterans(crew_level(vessel)))
    for station, character in officers(vessel, characters).items():
        # A character may have lost the skill since they came aboard.
        with suppress(Refusal):
            seat(battle, battle.ships[tag], station, character)


def assign_station(
    fleet: Iterable[Vessel], vessel: Vessel, typed: str, number: int | None, characters: Characters
) -> str:
    """Moves a character to a station, or with None leaves it empty. Returns the station."""
    ship, tables = replace(vessel.ship(), tag=vessel.name), standard_tables()
    station = station_named(typed, ship, tables)
    vessel.officers.pop(station, None)
    if number is not None:
        crew_for(ship, tables, {station: characters[number]})
        for other in fleet:
            other.officers = {held: who for held, who in other.officers.items() if who != number}
        vessel.officers[station] = number
    return station


def best_astrogator(ships: Iterable[Vessel], characters: Characters, hired: int) -> Astrogator:
    """Ships that jump together share their best astrogator, and one roll. `hired` is the level of their own."""
    aboard = (officers(vessel, characters).get("astrogator") for vessel in ships)
    found = [Astrogator(each.level("astrogation"), each.abilities["LOG"]) for each in aboard if each]
    found = [each for each in found if each.level]
    return max([Astrogator(hired), *found], key=lambda each: 20 * each.level + (each.logic or 50))
