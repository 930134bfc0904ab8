"""Where enemies meet: the scenario that their ships fight, and what comes back from it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import count
from string import ascii_uppercase
from typing import NamedTuple

from msgspec.structs import replace

from engine.campaign import room
from engine.campaign.forces import armed, strength, unused_name
from engine.campaign.losses import lose
from engine.campaign.state import Campaign, CampaignView, FleetOrder, FleetSighting, World
from engine.common.text import listing
from engine.model.battle import Battle
from engine.model.ship_classes import ShipClass
from engine.rules.endings import GRADES
from engine.scenarios.format import Scenario, ShipEntry
from engine.travel.stars import ways_from
from engine.vessels.crews import crew_level
from engine.vessels.experience import XpRates, kills_of, xp_earned
from engine.vessels.vessel import Vessel, bays_of, lasting_condition, stranded

# Where each side starts, in the base game's hexes, and which way it faces.
CORNERS = (((0, 12), "N"), ((0, -12), "S"), ((16, -8), "SW"), ((-16, 8), "NE"), ((16, 8), "NW"), ((-16, -8), "SE"))
PLACES_ABREAST = (0, -1, 1, -2, 2, -3, 3)  # A line fills from its middle outward.
SPEED = 4

Start = tuple[tuple[int, int], str]  # a place and a facing


class Engagement(NamedTuple):
    system: str
    scenario: Scenario


def engage(campaign: Campaign, system: str) -> Engagement | None:
    world = campaign.world
    forces = {side: ships for side in world.on_the_map if (ships := campaign.sides[side].present(system))}
    if _must_fight(world, forces):
        forces = {side: ships for side, ships in room.ships_that_fit(campaign, forces).items() if ships}
    if not _must_fight(world, forces):
        return None
    classes: dict[str, ShipClass] = {}
    entries: list[ShipEntry] = []
    lineup = {}
    relations = world.relations.among(forces)
    # Allies share a corner, and the first two corners, which face each other, go to sides that fight.
    teams = sorted(dict.fromkeys(map(relations.team, forces)), key=lambda team: team[0] in relations.neutrals)
    places = {team: _places(*corner) for team, corner in zip(teams, CORNERS, strict=False)}
    for (side, ships), letter in zip(forces.items(), _tag_letters(forces), strict=True):
        speed = 0 if side in relations.neutrals else SPEED
        for vessel, entry in zip(ships, _deploy(side, ships, letter, places[relations.team(side)], speed), strict=True):
            name = unused_name(vessel.name, (other.name or "" for other in entries), 0)
            entries.append(replace(entry, name=name, class_name=class_key(vessel, classes)))
            lineup[entry.tag] = side, vessel.name
    scenario = Scenario(
        name=f"Battle of {system}, round {world.round}",
        briefing=(
            f"{listing(forces)} meet at {system}. Losses, damage and spent ammunition go back to {world.title}. "
            "A ship that flees and gets clear is saved; one that surrenders is lost."
        ),
        rules=world.settings.rules,
        units="classic",
        options=world.settings.options,
        turn_limit=world.settings.battle_turns,
        allies=relations.alliances,
        neutrals=relations.neutrals,
        classes=classes,
        ships=tuple(entries),
    )
    world.fronts[system], campaign.lineups[system] = list(forces), lineup
    return Engagement(system, scenario)


def _must_fight(world: World, forces: dict[str, list[Vessel]]) -> bool:
    return world.relations.at_war(forces) and any(armed(forces[side]) for side in world.playing if side in forces)


def class_key(vessel: Vessel, classes: dict[str, ShipClass]) -> str:
    """Adds its class to a scenario's. Two sides may each have a design of the same name."""
    name, design = vessel.model.name, vessel.model.design
    known = next((key for key, other in classes.items() if other == design and key.startswith(name[:20])), None)
    key = known or unused_name(name, classes, 0)
    classes[key] = design
    return key


def _tag_letters(sides: Iterable[str]) -> Iterator[str]:
    """Each side's tags start with its initial, if that is free. M would read as a minute."""
    free = [letter for letter in ascii_uppercase if letter != "M"]
    for side in sides:
        letter = next(each for each in (*side.upper(), *free) if each in free)
        free.remove(letter)
        yield letter


def _places(corner: tuple[int, int], facing: str) -> Iterator[Start]:
    """Ships start in lines abreast, each behind the last."""
    for line in count():
        for across in PLACES_ABREAST:
            yield (corner[0] + across, corner[1] + (line if corner[1] > 0 else -line)), facing


def _deploy(side: str, ships: list[Vessel], letter: str, places: Iterator[Start], speed: int) -> Iterator[ShipEntry]:
    """Fighters start in whatever bays there are."""
    tags = [f"{letter}{number}" for number in range(1, len(ships) + 1)]
    bays = [tag for tag, vessel in zip(tags, ships, strict=True) for _ in range(bays_of(vessel))]
    for tag, vessel in zip(tags, ships, strict=True):
        entry = ShipEntry(tag=tag, class_name="", side=side, damage=vessel.condition)
        if vessel.model.design.kind == "fighter" and bays:
            yield replace(entry, aboard=bays.pop(0))
            continue
        at, facing = next(places)
        yield replace(entry, at=at, facing=facing, speed=speed if vessel.ship().adf else 0)


def apply_result(campaign: Campaign, system: str, battle: Battle) -> Counter[int]:
    """Brings a finished battle's losses, damage and XP home. Returns the XP that each character has earned."""
    world, lineup = campaign.world, campaign.lineups.pop(system)
    sides = world.fronts.pop(system)
    plays = {battle.ships[tag].side: side for tag, (side, _) in lineup.items()}
    winners = [plays[side] for side in (battle.result.winners if battle.result else ()) if side in plays]
    winner = next(iter(winners), None)
    earned: Counter[int] = Counter()
    rates = XpRates(world.settings.xp_battle, world.settings.xp_kill, world.settings.xp_victory)
    losses = []
    for side in sides:
        view = campaign.view(side)
        fought = {name: battle.ships[tag] for tag, (owner, name) in lineup.items() if owner == side}
        lost = {name for name, ship in fought.items() if ship.lost}
        for vessel in view.own.vessels():
            if vessel.name in fought:
                vessel.battles += 1
                vessel.kills += kills_of(battle, fought[vessel.name])
        lose(view, [vessel for vessel in view.own.vessels() if vessel.name in lost], "battle")
        for vessel in view.own.vessels():
            if vessel.name in fought:
                vessel.condition = lasting_condition(fought[vessel.name])
                xp = xp_earned(battle, fought[vessel.name], rates)
                _award_xp(view, vessel, xp)
                earned.update(dict.fromkeys(vessel.officers.values(), xp))
        if winner and world.relations.hostile(winner, side) and not world.chapters:
            _fall_back(view, system)
        losses.append([side, [name for name in fought if name in lost]])
    world.tell(
        "battle-won" if winner else "battle-drawn",
        title=battle.title,
        winner=listing(winners) if winners else None,
        losses=losses,
    )
    if world.chapters:
        for side, grade in (battle.result.grades if battle.result else {}).items():
            if side in plays:
                world.points[plays[side]] += GRADES.index(grade)
    else:
        if winner:
            world.victors[system] = winner
        record_sightings(campaign, system, world.playing)
    return Counter({character: xp for character, xp in earned.items() if xp})


def _award_xp(view: CampaignView, vessel: Vessel, xp: int) -> None:
    before = crew_level(vessel)
    vessel.xp += xp
    if crew_level(vessel) > before:
        view.tell("crew-promoted", ship=vessel.name, level=crew_level(vessel))


def _fall_back(view: CampaignView, system: str) -> None:
    """Beaten fleets are told to make for the nearest system that their side holds."""
    held = view.world.held(view.own.name)
    refuge = next((name for name in ways_from(view.routes(), system) if name in held and name != system), None)
    for fleet in view.own.fleets:
        if fleet.system == system:
            fleet.orders = [FleetOrder("jump", refuge)] if refuge and not stranded(fleet.ships) else []
            view.tell("fleet-retreating" if fleet.orders else "fleet-cornered", fleet=fleet.name, to=refuge)


def record_sightings(campaign: Campaign, system: str, watchers: Iterable[str], *, alert: bool = False) -> None:
    """These sides and their allies learn what is at a system now. With `alert`, enemy ships that are new are news."""
    seen = [
        FleetSighting(campaign.world.round, system, name, [vessel.model.name for vessel in ships], strength(ships))
        for name, side in campaign.sides.items()
        if (ships := side.present(system))
    ]
    for watcher in {ally for side in watchers for ally in campaign.world.relations.team(side)}:
        own = campaign.sides[watcher]
        known = {old.side: Counter(old.classes) for old in own.sightings if old.system == system}
        for new in seen if alert else ():
            if campaign.world.relations.hostile(watcher, new.side) and Counter(new.classes) - known.get(
                new.side, Counter()
            ):
                campaign.view(watcher).tell("enemy-sighted", side=new.side, system=system, classes=new.classes)
        own.sightings = [old for old in own.sightings if old.system != system]
        own.sightings += [new for new in seen if new.side != watcher]
