"""A series: ready scenarios fought in turn, where a side may bring only what it has left (D20)."""

from msgspec.structs import replace

from engine.campaign import room
from engine.campaign.battles import Engagement, class_key
from engine.campaign.forces import unused_name
from engine.campaign.format import Chapter
from engine.campaign.state import Campaign, Fleet, World
from engine.common.user_input import pick
from engine.model.battle import Victory
from engine.model.condition import ShipCondition
from engine.model.ship_classes import ShipClass, standard_classes
from engine.scenarios.format import Scenario, ShipEntry
from engine.scenarios.library import bundled
from engine.space.geometry import FARTHEST
from engine.vessels.vessel import Vessel, stock_model

FORFEIT = 3  # points, as for a decisive victory
SPACING = 1  # in the scenario's own units


def scenario_of(chapter: Chapter) -> Scenario:
    return pick(chapter.scenario, bundled(), "scenario called")


def open_chapter(campaign: Campaign) -> list[Engagement]:
    """A side that must bring its survivors, and has none, forfeits."""
    world, chapter = campaign.world, campaign.world.chapters[campaign.world.round - 1]
    scenario = scenario_of(chapter)
    plays = world.players_of(scenario.sides)
    survivors = {side: list(campaign.sides[side].vessels()) for side in chapter.carry}
    brought = {side: room.ships_that_fit(campaign, {side: ships}, share=0.5)[side] for side, ships in survivors.items()}
    if absent := [side for side in chapter.carry if not brought[side]]:
        for side in set(plays.values()).difference(absent):
            world.points[side] += FORFEIT
        world.tell("battle-forfeited", title=scenario.name, absent=absent)
        return []
    classes = dict(scenario.classes)
    lineup: dict[str, list[tuple[ShipEntry, Vessel]]] = {}
    for side in dict.fromkeys(plays.values()):
        entries = [entry for entry in scenario.ships if plays[entry.side] == side]
        if side in chapter.carry:
            lineup[side] = _place_survivors(world, brought[side], entries, scenario, classes)
        else:
            lineup[side] = _fresh_ships(world, entries, classes)
        reserve = [vessel for vessel in survivors.get(side, ()) if vessel not in brought[side]]
        ships = [*(vessel for _, vessel in lineup[side]), *reserve]
        campaign.sides[side].fleets = [Fleet(f"{side} fleet", ships, chapter.at)]
    cast = [(side, entry, vessel) for side, pairs in lineup.items() for entry, vessel in pairs]
    campaign.lineups[chapter.at] = {entry.tag: (side, vessel.name) for side, entry, vessel in cast}
    world.fronts[chapter.at] = list(lineup)
    if chapter.carry:
        scenario = _with_ships(scenario, [entry for _, entry, _ in cast], classes)
    settings = world.settings
    units = scenario.units or scenario.rules
    scenario = replace(scenario, rules=settings.rules, units=units, options=settings.options)
    return [Engagement(chapter.at, scenario)]


def _fresh_ships(
    world: World, entries: list[ShipEntry], classes: dict[str, ShipClass]
) -> list[tuple[ShipEntry, Vessel]]:
    known, pairs = standard_classes() | classes, list[tuple[ShipEntry, Vessel]]()
    for entry in entries:
        model = stock_model(entry.class_name, pick(entry.class_name, known, "class"), world.catalogue)
        name = unused_name(entry.name or entry.tag, (vessel.name for _, vessel in pairs), 0)
        pairs.append((entry, Vessel(name, model, entry.damage)))
    return pairs


def _place_survivors(
    world: World, survivors: list[Vessel], entries: list[ShipEntry], scenario: Scenario, classes: dict[str, ShipClass]
) -> list[tuple[ShipEntry, Vessel]]:
    """Each takes its own place in the scenario, or else one of its class, or else a new one beside the last."""
    free, pairs = list(entries), list[tuple[ShipEntry, Vessel]]()
    tags = [entry.tag for entry in scenario.ships]
    names = {entry.name for entry in entries}
    for vessel in sorted(survivors, key=lambda vessel: vessel.name not in names):
        own = [entry for entry in free if entry.name == vessel.name]
        if alike := own or [entry for entry in free if entry.class_name == vessel.model.name]:
            free.remove(entry := alike[0])
        else:
            tags.append(unused_name(entries[0].tag.rstrip("0123456789"), tags).replace(" ", ""))
            entry = _beside(entries, tags[-1], len(tags) - len(scenario.ships))
        if not world.settings.keep_damage:
            vessel.condition = ShipCondition(rounds=vessel.condition.rounds)
        entry = replace(entry, name=vessel.name, class_name=class_key(vessel, classes), damage=vessel.condition)
        pairs.append((entry, vessel))
    return pairs


def _beside(entries: list[ShipEntry], tag: str, places: int) -> ShipEntry:
    last = max(entries, key=lambda entry: entry.at or (-FARTHEST, 0))
    return replace(last, tag=tag, at=last.at and (last.at[0] + SPACING * places, last.at[1]), aboard=None)


def _with_ships(scenario: Scenario, entries: list[ShipEntry], classes: dict[str, ShipClass]) -> Scenario:
    """Drops every mention of the ships that did not come. Those placed from one are placed from its side's first."""
    came = {entry.tag for entry in entries}
    first = {entry.side: entry.tag for entry in reversed(entries)}
    stand_ins = {entry.tag: first[entry.side] for entry in scenario.ships}

    def here(tags: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(tag for tag in tags if tag in came)

    def condition(old: Victory) -> Victory:
        return replace(old, **{key: here(getattr(old, key)) for key in ("destroy", "save", "save_any", "among")})

    ships = (
        replace(
            entry,
            of=here(entry.of) or tuple(stand_ins[tag] for tag in entry.of[:1]),
            after=entry.after if entry.after in came else None,
            aboard=entry.aboard if entry.aboard in came else None,
        )
        for entry in sorted(entries, key=lambda entry: scenario.sides.index(entry.side))
    )
    return replace(scenario, ships=tuple(ships), classes=classes, victory=tuple(map(condition, scenario.victory)))
