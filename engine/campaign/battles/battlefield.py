"""Turns a meeting into a scenario: its planet and stations, the defender's mines, each fleet's line and crews."""

from collections import Counter
from collections.abc import Iterable, Iterator
from string import ascii_uppercase

from msgspec.structs import replace

from engine.campaign.battles.meetings import Meeting
from engine.campaign.battles.results import class_key
from engine.campaign.model.state import Campaign, World
from engine.common.text import listing
from engine.model.battle import Battle
from engine.model.ship_classes import ShipClass
from engine.rulesets import limits
from engine.rulesets.registry import rules_for
from engine.scenarios.format import PlanetEntry, Scenario, SetUpEntry, ShipEntry
from engine.scenarios.layout import SPEED, Layout, line_up
from engine.vessels.crews import Characters, put_crew_aboard
from engine.vessels.vessel import Vessel, bays_of

# Lengths are in the base game's hexes.
RANGE = 24
MINEFIELD = 15
STAND_OFF = 4  # turns


def open_front(campaign: Campaign, meeting: Meeting) -> Scenario:
    """Returns the meeting's scenario, and notes in the campaign which ship has which tag."""
    world, ships = campaign.world, meeting.ships
    names = Counter(vessel.name.casefold() for own in ships.values() for vessel in own)
    classes: dict[str, ShipClass] = {}
    entries: list[ShipEntry] = []
    lineup = {}
    for (side, own), letter in zip(ships.items(), _tag_letters(ships), strict=True):
        for vessel, entry in zip(own, _entries(side, own, letter), strict=True):
            name = f"{side} {vessel.name}" if names[vessel.name.casefold()] > 1 else vessel.name
            entries.append(replace(entry, name=name[-40:].strip(), class_name=class_key(vessel, classes)))
            lineup[entry.tag] = side, vessel.name
    relations = world.relations.among(ships)
    scenario = Scenario(
        name=f"Battle of {meeting.system}, {world.round_word} {world.round}",
        briefing=_briefing(world, meeting),
        rules=world.settings.rules,
        units="classic",
        options=world.settings.options,
        turn_limit=world.settings.battle_turns,
        stand_off=STAND_OFF,
        allies=relations.alliances,
        neutrals=relations.neutrals,
        classes=classes,
        ships=tuple(entries),
        planets=(PlanetEntry(meeting.planet, (0, 0)),) if meeting.planet else (),
        set_ups=tuple(SetUpEntry(side, MINEFIELD) for side in _minelayers(world, meeting)),
    )
    world.fronts[meeting.system], campaign.lineups[meeting.system] = list(ships), lineup
    lined_up = line_up(scenario, Layout(RANGE, SPEED, meeting.defender))
    speeds = _speeds(world, meeting)
    placed = (replace(each, speed=speeds[lineup[each.tag]]) if _is_free(each) else each for each in lined_up.ships)
    return replace(lined_up, ships=tuple(placed))


def _is_free(entry: ShipEntry) -> bool:
    return not (entry.aboard or entry.orbit)


def _briefing(world: World, meeting: Meeting) -> str:
    place = f"near {meeting.planet}" if meeting.planet else f"in deep space at {meeting.system}"
    if meeting.defender:
        story = f"{meeting.defender} defends {meeting.planet or meeting.system}."
    else:
        story = f"{listing(meeting.ships)} meet {place}."
    return (
        f"{story} Losses, damage and spent ammunition go back to {world.title}. "
        "A ship that flees and gets clear is saved; one that surrenders is lost."
    )


def _waits(world: World, meeting: Meeting, side: str) -> bool:
    return bool(meeting.defender) and world.relations.allied(meeting.defender, side)


def _minelayers(world: World, meeting: Meeting) -> Iterator[str]:
    """A free set-up costs a stop, so only a defender with mines to lay has one."""
    for side, ships in meeting.ships.items():
        racks = (rack for vessel in ships for rack in vessel.ship().systems("M"))
        if _waits(world, meeting, side) and any(rack.rounds and not rack.out for rack in racks):
            yield side


def _speeds(world: World, meeting: Meeting) -> dict[tuple[str, str], int]:
    """Returns each ship's starting speed, by its side and name. A host of ships is held within a battle's limit."""
    scale = rules_for(world.settings.rules).geometry.scale
    most = limits.SPEED.most // (sum(map(len, meeting.ships.values())) * scale) - 1
    # Where hexes are finer, a point of ADF covers less ground, so ships come in slowly enough to be able to turn away.
    attacking = max(1, round(SPEED / scale))
    speeds: dict[tuple[str, str], int] = {}
    for side, fleets in meeting.fleets.items():
        at_rest = side in world.relations.neutrals or _waits(world, meeting, side)
        for fleet in fleets:
            usual = 0 if at_rest or fleet.stance != "attack" else attacking
            speed = min(usual if fleet.approach is None else fleet.approach, most)
            speeds |= {(side, vessel.name): speed if vessel.ship().adf else 0 for vessel in fleet.ships}
    return speeds


def _tag_letters(sides: Iterable[str]) -> Iterator[str]:
    """Each side's tags start with its initial, if that is free. M would read as a minute."""
    free = [letter for letter in ascii_uppercase if letter != "M"]
    for side in sides:
        letter = next(each for each in (*side.upper(), *free) if each in free)
        free.remove(letter)
        yield letter


def _entries(side: str, ships: list[Vessel], letter: str) -> Iterator[ShipEntry]:
    """Fighters start in whatever bays there are."""
    tags = [f"{letter}{number}" for number in range(1, len(ships) + 1)]
    bays = [tag for tag, vessel in zip(tags, ships, strict=True) for _ in range(bays_of(vessel))]
    for tag, vessel in zip(tags, ships, strict=True):
        base = bays.pop(0) if vessel.is_fighter and bays else None
        yield ShipEntry(tag=tag, class_name="", side=side, damage=vessel.condition, aboard=base)


def assign_crews(campaign: Campaign, system: str, characters: Characters, battle: Battle) -> None:
    for tag, vessel in campaign.ships_in_battle(system).items():
        put_crew_aboard(battle, tag, vessel, characters)
