"""A series: scenarios fought in turn. The dead stay dead, and a side may bring only what it has left (D20)."""

from collections.abc import Mapping

from msgspec.structs import replace

from engine.campaign.battles import room
from engine.campaign.battles.results import Engagement, class_key
from engine.campaign.fleets.forces import unused_name
from engine.campaign.model.format import Chapter
from engine.campaign.model.state import Campaign, Fleet, Side, World
from engine.common.user_input import fold, pick
from engine.model.battle import Victory
from engine.model.condition import ShipCondition
from engine.model.ship_classes import ShipClass, standard_classes
from engine.scenarios.format import Scenario, ShipEntry
from engine.scenarios.library import bundled
from engine.space.geometry import FARTHEST
from engine.vessels.vessel import Vessel, stock_model

FORFEIT = 3  # points, as for a decisive victory
SPACING = 1  # in the scenario's own units
SHIP_LISTS = ("destroy", "save", "save_any", "among", "escape", "stop")  # of a victory condition
PLACING = ("at", "facing", "velocity", "speed", "clock", "of", "range", "turn", "after", "aboard", "orbit")


def scenario_of(chapter: Chapter, own: Mapping[str, Scenario]) -> Scenario:
    """`own` are the scenarios that came in the campaign's file."""
    return pick(chapter.scenario, {**bundled(), **own}, "scenario called")


def title_of(chapter: Chapter) -> str:
    """A scenario from the campaign's file may hold secrets, so the public knows it only by its chapter's word."""
    ready = {fold(name): scenario.name for name, scenario in bundled().items()}
    return ready.get(fold(chapter.scenario), chapter.scenario)


def open_chapter(campaign: Campaign) -> list[Engagement]:
    """A side with no ship left to bring forfeits."""
    world, chapter = campaign.world, campaign.world.chapters[campaign.world.round - 1]
    scenario = scenario_of(chapter, campaign.scenarios)
    plays = world.players_of(scenario.sides)
    survivors = {side: list(campaign.sides[side].vessels()) for side in chapter.carry}
    brought = {side: room.ships_that_fit(campaign, {side: ships}, share=0.5)[side] for side, ships in survivors.items()}
    called_up = (_ship_for(campaign.sides[plays[entry.side]], entry, chapter) for entry in scenario.ships)
    living = [entry for entry in called_up if entry]
    fresh = {side: [entry for entry in living if plays[entry.side] == side] for side in plays.values()}
    if absent := [side for side, ships in (fresh | brought).items() if not ships]:
        for side in set(plays.values()).difference(absent):
            world.points[side] += FORFEIT
        world.tell("battle-forfeited", title=scenario.name, absent=absent)
        return []
    classes = dict(scenario.classes)
    lineup: dict[str, list[tuple[ShipEntry, Vessel]]] = {}
    for side in dict.fromkeys(plays.values()):
        if side in chapter.carry:
            entries = [entry for entry in scenario.ships if plays[entry.side] == side]
            lineup[side] = _place_survivors(world, brought[side], entries, scenario, classes)
        else:
            lineup[side] = _fresh_ships(world, campaign.sides[side], fresh[side], classes)
        reserve = [vessel for vessel in survivors.get(side, ()) if vessel not in brought[side]]
        ships = [*(vessel for _, vessel in lineup[side]), *reserve]
        campaign.sides[side].fleets = [Fleet(f"{side} fleet", ships, chapter.at)]
    cast = [(side, entry, vessel) for side, pairs in lineup.items() for entry, vessel in pairs]
    campaign.lineups[chapter.at] = {entry.tag: (side, vessel.name) for side, entry, vessel in cast}
    world.fronts[chapter.at] = list(lineup)
    if chapter.carry or tuple(living) != scenario.ships:
        scenario = _with_ships(scenario, [entry for _, entry, _ in cast], classes)
    return [Engagement(chapter.at, under_rules(world, scenario))]


def under_rules(world: World, scenario: Scenario) -> Scenario:
    settings, units = world.settings, scenario.units or scenario.rules
    return replace(scenario, rules=settings.rules, units=units, options=settings.options)


def _ship_for(side: Side, entry: ShipEntry, chapter: Chapter) -> ShipEntry | None:
    """Returns the entry, its replacement, or None if it is dead. Only a name carries from one chapter to the next."""
    dead = [loss.name for loss in side.losses]
    if not entry.name or fold(entry.name) not in map(fold, dead):
        return entry
    return replace(entry, name=unused_name(entry.name, dead, 2)) if side.name in chapter.replace else None


def _fresh_ships(
    world: World, side: Side, entries: list[ShipEntry], classes: dict[str, ShipClass]
) -> list[tuple[ShipEntry, Vessel]]:
    """A ship that fought in the last chapter comes as new, but keeps its record."""
    veterans = {vessel.name: vessel for vessel in side.vessels()}
    known, pairs = standard_classes() | classes, list[tuple[ShipEntry, Vessel]]()
    for entry in entries:
        model = stock_model(entry.class_name, pick(entry.class_name, known, "class"), world.catalogue)
        name = unused_name(entry.name or entry.tag, (vessel.name for _, vessel in pairs), 0)
        vessel = Vessel(name, model, entry.damage)
        if before := veterans.get(entry.name or ""):
            vessel.battles, vessel.kills = before.battles, before.kills
        pairs.append((entry, vessel))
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
    bases = {entry.tag: entry for entry in scenario.ships}
    places = dict.fromkeys(scenario.sides, (0.0, 0.0)) | {
        each.side: each.at for each in scenario.ships[::-1] if each.at
    }

    def here(tags: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(tag for tag in tags if tag in came)

    def condition(old: Victory) -> Victory:
        return replace(old, **{key: here(getattr(old, key)) for key in SHIP_LISTS})

    def still_applies(old: Victory) -> bool:
        """A condition lapses once none of the ships in one of its lists has come."""
        return all(here(tags) for key in SHIP_LISTS if (tags := getattr(old, key)))

    def ship(entry: ShipEntry) -> ShipEntry:
        old_base = bases.get(entry.aboard or "") if entry.aboard not in came else None
        if old_base:
            # With nothing to ride in, it starts where its base would have.
            entry = replace(entry, **{key: getattr(old_base, key) for key in PLACING})
        marks = here(entry.of) or tuple(stand_ins[tag] for tag in entry.of[:1])
        if entry.tag in marks:
            # It was placed from a ship of its own side, and is now the first of them.
            entry, marks = replace(entry, at=places[entry.side], clock=None, range=None), ()
        return replace(
            entry,
            of=marks,
            after=entry.after if entry.after in came else None,
            evacuates=entry.evacuates if entry.evacuates and entry.evacuates.base in came else None,
        )

    ships = map(ship, sorted(entries, key=lambda entry: scenario.sides.index(entry.side)))
    victory = map(condition, filter(still_applies, scenario.victory))
    return replace(scenario, ships=tuple(ships), classes=classes, victory=tuple(victory))
