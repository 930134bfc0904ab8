"""The ready campaigns, and setting up any campaign from its file and the GM's options."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import NamedTuple

from msgspec.structs import replace

from engine.campaign.battles import room
from engine.campaign.battles.series import scenario_of, under_rules
from engine.campaign.fleets import deployment, sight
from engine.campaign.fleets.forces import Designs, class_names, model_named, new_fleet, new_vessel
from engine.campaign.model.format import CampaignFile, Chapter, FleetEntry, FleetShipEntry, Settings, SideEntry, WarAim
from engine.campaign.model.special_rules import SpecialRules, Tally
from engine.campaign.model.state import Campaign, Probe, Side, World
from engine.campaign.orders.sheets import give
from engine.common.dice import KeyedDice
from engine.common.refusal import Refusal, quote, suggest
from engine.common.user_input import fold, pick, plain, read_bundled, read_toml, tidy_name
from engine.model.notes import Note
from engine.model.tables import standard_tables
from engine.rulesets.registry import OPTIONS, rules_for
from engine.scenarios import setup
from engine.scenarios.changes import as_set_up
from engine.scenarios.format import Scenario
from engine.scenarios.library import bundled, read_scenario
from engine.scenarios.sides import read_relations
from engine.shipyard.catalogue import Catalogue
from engine.shipyard.class_entries import spell_out_classes
from engine.travel.stars import MapFile, Stars, chart, frontier_file, ways_from
from engine.vessels.vessel import lasting_condition

DEFAULT = "frontier-war"
RESERVE = "reserve"  # in place of a fleet's system


def read_campaign(raw: bytes) -> CampaignFile:
    return read_toml(raw, CampaignFile, "campaign file", spell_out_classes)


def is_campaign(raw: bytes) -> bool:
    """Tells a campaign file from a scenario file, which has none of these tables."""
    return (
        not read_toml(raw, dict[str, object], "scenario or campaign file")
        .keys()
        .isdisjoint(("system", "side", "fleet", "chapter"))
    )


@cache
def ready_campaigns() -> dict[str, CampaignFile]:
    return read_bundled("campaigns", DEFAULT, read_campaign)


def checked(settings: Settings) -> Settings:
    if settings.travel == "days" and settings.round_days != 1:
        raise Refusal("A map in days needs round_days = 1.")
    rules = rules_for(settings.rules, settings.options)
    known = {option: option for option in OPTIONS}
    return replace(settings, rules=rules.name, options=tuple(pick(each, known, "option") for each in settings.options))


def set_up(file: CampaignFile, secret: str, catalogue: Catalogue, designs: Designs) -> Campaign:
    if not (file.systems or file.sides):
        raise Refusal("The campaign file has no [[system]] and no [[side]]. Give it a map, or sides, or both.")
    stars = _stars(file)
    if not file.sides:
        file = _with_two_sides(file, stars)
    for name, design in file.classes.items():
        design.check(name, standard_tables())
    sides = _sides(file)
    world = World(
        title=" ".join(plain(file.name).split()) or "Campaign",
        briefing=file.briefing,
        settings=checked(file.settings),
        catalogue=catalogue,
        stars=stars,
        classes={tidy_name(name, "class"): design for name, design in file.classes.items()},
        sides=list(sides),
        relations=read_relations(list(sides), file.allies, file.neutrals),
    )
    known = {name: name for name in class_names(world, {}, stock=True)}
    world.prices = {pick(typed, known, "class to price called"): price for typed, price in file.prices.items()}
    for entry, side in zip(file.sides, sides.values(), strict=True):
        side.add_to_ledger(0, entry.credits, Note("opening-balance"))
        for system in map(stars.named, entry.holds):
            if world.holders.setdefault(system, side.name) != side.name:
                raise Refusal(f"{world.holders[system]} and {side.name} both hold {system}. Give it to one.")
        if entry.special != SpecialRules():
            world.special_rules[side.name] = checked_special(world, entry.special)
    for name, place in stars.systems.items():
        if place.start_circle is not None:
            stars.systems[name] = replace(place, start_circle=side_named(world, place.start_circle))
    campaign = Campaign(secret=secret, world=world, sides=sides)
    for fleet in file.fleets:
        _add_fleet(campaign, fleet, designs)
    for probe in file.probes:
        origin, to = map(stars.named, probe.between)
        sides[side_named(world, probe.side)].probes.append(Probe(origin, to, probe.answers))
    world.victory = tuple(checked_goal(world, goal) for goal in file.victory)
    campaign.scenarios = {
        tidy_name(name, "scenario"): _own_scenario(name, text) for name, text in file.scenarios.items()
    }
    world.chapters = tuple(checked_chapter(campaign, chapter, place) for place, chapter in enumerate(file.chapters))
    world.points = dict.fromkeys(world.sides, 0) if world.chapters else {}
    _check_start(campaign)
    _make_ready(campaign, file)
    return campaign


def _stars(file: CampaignFile) -> Stars:
    frontier = frontier_file()
    routes = file.routes if file.systems else frontier.routes + file.routes
    stars = chart(MapFile(systems=file.systems or frontier.systems, routes=routes))
    for figure, changes in (("yard", file.yards), ("income", file.incomes)):
        for typed, value in changes.items():
            name = stars.named(typed)
            stars.systems[name] = replace(stars.systems[name], **{figure: value})
    return stars


def _make_ready(campaign: Campaign, file: CampaignFile) -> None:
    """Each side starts with choices that it could play as they are. Its retreat condition is drawn, to be secret."""
    world = campaign.world
    for view in map(campaign.view, world.playing):
        if conditions := world.special(view.own.name).retreats:
            view.own.retreat = KeyedDice(campaign.secret).roll(f"{view.own.name}/retreat", len(conditions))
        if drones := deployment.drone_hulls(view)[: deployment.drones_allowed(view)]:
            deployment.choose_drones(view, drones)
    if deploying := [side for side in world.playing if deployment.can_deploy(campaign.view(side))]:
        world.round, world.excused = 0, [side for side in world.playing if side not in deploying]
    sight.publish(campaign)
    for fleet in file.fleets:
        if fleet.orders:
            give(campaign, side_named(world, fleet.side), f"{fleet.name}: {fleet.orders}", {}, {})


def checked_special(world: World, special: SpecialRules) -> SpecialRules:
    quotas = special.replacements.quotas if special.replacements else ()
    tallies = [special.drones, special.beaten_by, *(quota.back for quota in quotas)]
    tallies += [tally for each in special.retreats for tally in (each.loses, each.destroys_under, each.outlost)]
    _require_classes(world, tallies, [special.supplied_by, *special.astrogators, *(each.for_each for each in quotas)])
    return replace(special, enters_at=tuple(map(world.stars.named, special.enters_at)))


def _require_classes(world: World, tallies: Iterable[Tally | None], names: Iterable[str | None] = ()) -> None:
    known = class_names(world, {}, stock=True)
    for name in (*names, *(tally.class_name for tally in tallies if tally)):
        if name is not None and name not in known:
            raise Refusal(f"A side's rules or aims name {quote(name)}, which is no class. {suggest(name, known)}")


def side_named(world: World, typed: str) -> str:
    return pick(typed, {side: side for side in world.sides}, "side called")


def _sides(file: CampaignFile) -> dict[str, Side]:
    names = [tidy_name(entry.name, "side") for entry in file.sides]
    if len(names) < 2 or len(set(map(fold, names))) < len(names):
        raise Refusal("A campaign needs at least two [[side]] entries, each with its own name.")
    return {name: Side(name, entry.astrogator) for name, entry in zip(names, file.sides, strict=True)}


def _with_two_sides(file: CampaignFile, stars: Stars) -> CampaignFile:
    """A bare map gets equal sides at the ends of its longest way, each with a yard, out to take the other's home."""
    ways = [(origin, way) for origin in stars.systems for way in ways_from(stars.routes, origin).values()]
    origin, way = max(ways, key=lambda found: len(found[1]))
    if file.fleets or not way:
        raise Refusal("A file with no [[side]] is a bare map. It needs at least one [[route]], and can have no fleets.")
    homes = {"UPF": origin, "Sathar": way[-1]}
    for home in homes.values():
        stars.systems[home] = replace(stars.systems[home], yard=stars.systems[home].yard or "I")
    ships = (FleetShipEntry(class_name="destroyer"), FleetShipEntry(class_name="frigate", count=2))
    conquest = (WarAim(hold=tuple(homes.values())),)
    return replace(
        file,
        sides=tuple(SideEntry(side, 2_000_000, (home,)) for side, home in homes.items()),
        fleets=tuple(FleetEntry(side, "First", home, ships) for side, home in homes.items()),
        victory=file.victory or conquest,
    )


def _add_fleet(campaign: Campaign, entry: FleetEntry, designs: Designs) -> None:
    world = campaign.world
    side = campaign.sides[side_named(world, entry.side)]
    if fold(entry.at) == RESERVE:
        ways_in = (*world.start_circles(side.name), *world.special(side.name).enters_at)
        if not ways_in or entry.militia:
            raise Refusal(f"{entry.name} cannot be in reserve. That takes a start circle or enters_at, and no militia.")
        fleet = new_fleet(side, entry.name, ways_in[0])
        fleet.reserve = True
    else:
        fleet = new_fleet(side, entry.name, world.stars.named(entry.at))
        if world.stars.systems[fleet.at].start_circle:
            raise Refusal(f'No fleet starts in a start circle. Give {entry.name} at = "{RESERVE}".')
    fleet.stance, fleet.approach, fleet.ground = entry.stance, entry.approach, entry.ground
    planets = world.stars.systems[fleet.at].planets
    at_planet = next((planet for planet in planets if fold(planet) == fold(entry.at)), "")
    for ship in entry.ships:
        model = model_named(world, ship.class_name, designs)
        typed = ship.orbits or entry.planet or at_planet
        planet = typed and world.stars.planet_named(fleet.at, typed)
        if ship.orbits and model.design.kind != "station":
            raise Refusal(f"Only a station orbits a planet between battles. Take orbits out of the {model.name}.")
        for _ in range(ship.count):
            vessel = replace(new_vessel(side, model, ship.name), condition=ship.damage, xp=ship.xp)
            vessel.condition = lasting_condition(vessel.ship())
            vessel.orbits = planet if vessel.is_station else ""
            vessel.free, vessel.home = ship.free, fleet.at if entry.militia else ""
            fleet.ships.append(vessel)


def checked_goal(world: World, goal: WarAim) -> WarAim:
    if goal.systems > len(world.stars.systems):
        raise Refusal(f"A victory asks for {goal.systems} systems, and the map has {len(world.stars.systems)}.")
    _require_classes(world, goal.destroy)
    side = None if goal.side is None else side_named(world, goal.side)
    if side in world.relations.neutrals:
        raise Refusal(f"{side} is neutral, so it cannot win. Give its [[victory]] to another side.")
    return replace(goal, side=side, hold=tuple(dict.fromkeys(map(world.stars.named, goal.hold))))


def _own_scenario(name: str, text: str) -> Scenario:
    if fold(name) in map(fold, bundled()):
        raise Refusal(f"A ready scenario is called {quote(name)}. Give yours another name in [scenarios].")
    try:
        return read_scenario(text.encode())
    except Refusal as refusal:
        raise Refusal(f"In [scenarios], {quote(name)} cannot be read. {refusal}") from None


def checked_chapter(campaign: Campaign, chapter: Chapter, place: int) -> Chapter:
    world, scenario = campaign.world, scenario_of(chapter, campaign.scenarios)
    for name in [name for name, each in campaign.scenarios.items() if each is scenario]:
        try:
            battle = setup.set_up(under_rules(world, scenario), secret="")
        except Refusal as refusal:
            raise Refusal(f"Chapter {place + 1} cannot be played. {refusal}") from None
        # A series finds its ships by their tags, so it keeps the scenario with each in one spelling.
        scenario = campaign.scenarios[name] = as_set_up(scenario, battle)
    own = {side: side for side in scenario.sides}
    if len(own) != 2:
        raise Refusal(f"A series has two sides, and {chapter.scenario} has {len(own)}. Pick another scenario.")
    named = {pick(side, own, f"side in {chapter.scenario} called"): player for side, player in chapter.plays.items()}
    plays = {side: side_named(world, named.get(side, side)) for side in own}
    carry = tuple(side_named(world, side) for side in chapter.carry)
    replaced = tuple(side_named(world, side) for side in chapter.replace)
    if set(carry) & set(replaced):
        raise Refusal(f"In chapter {place + 1}, a side cannot both carry its ships and replace them.")
    if set(plays.values()) != set(world.sides) or len(world.sides) != 2:
        raise Refusal(f"A series has two sides, and both must play in chapter {place + 1}.")
    return Chapter(chapter.scenario, world.stars.named(chapter.at), plays, carry, replaced)


def _check_start(campaign: Campaign) -> None:
    world = campaign.world
    if world.chapters and world.victory:
        raise Refusal("A series is won on points. Take out its [[victory]] entries.")
    for name, side in campaign.sides.items():
        room.require_room(world, name, list(side.vessels()))
        circles, special = world.start_circles(name), world.special(name)
        if cut_off := next((circle for circle in circles if not world.stars.routes[circle]), None):
            raise Refusal(f"No route leads from the start circle {cut_off}. Give it a [[route]].")
        if (special.divided_entry or special.first_wave) and len(circles) < 2:
            raise Refusal(f"{name} needs at least two start circles for first_wave or divided_entry.")
        if name in world.playing and not (world.chapters or side.fleets or world.yards(name)):
            raise Refusal(f"{name} starts with no fleet and no yard. Give it a [[fleet]].")


class CampaignOption(NamedTuple):
    summary: str
    setting: str
    terms: Callable[[SpecialRules], object]  # that a side's special rules must give for it


CAMPAIGN_OPTIONS = {
    "replacements": CampaignOption(
        "In the Second Sathar War, some losses come back every 20 days.", "replacements", lambda own: own.replacements
    ),
    "shatter-drones": CampaignOption(
        "In the Second Sathar War, two frigates a side can explode.", "shatter_drones", lambda own: own.drones
    ),
}


def with_options(file: CampaignFile, typed: Iterable[str]) -> CampaignFile:
    """They are added to those that the file has."""
    settings, known = file.settings, {name: name for name in (*CAMPAIGN_OPTIONS, *OPTIONS)}
    for name in (pick(each, known, "option") for each in typed):
        if name in OPTIONS:
            settings = replace(settings, options=tuple(dict.fromkeys((*settings.options, name))))
        elif any(CAMPAIGN_OPTIONS[name].terms(side.special) for side in file.sides):
            settings = replace(settings, **{CAMPAIGN_OPTIONS[name].setting: True})
        else:
            raise Refusal(f"{file.name} has no rules for {name}. Leave it out, or play second-sathar-war.")
    return replace(file, settings=settings)
