"""What comes back from a battle: its losses, damage and XP, and what each side has seen."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from engine.campaign.fleets.forces import lose, strength, unused_name
from engine.campaign.model.state import Campaign, CampaignView, FleetSighting
from engine.common.text import listing
from engine.model.battle import Battle
from engine.model.ship_classes import ShipClass
from engine.rules.endings import GRADES
from engine.scenarios.format import Scenario
from engine.vessels.crews import crew_level
from engine.vessels.experience import XpRates, kills_of, xp_earned
from engine.vessels.vessel import Vessel, lasting_condition


class Engagement(NamedTuple):
    system: str
    scenario: Scenario


def class_key(vessel: Vessel, classes: dict[str, ShipClass]) -> str:
    """Adds its class to a scenario's. Two sides may each have a design of the same name."""
    design = vessel.model.design
    name = f"{vessel.model.name[:20]} drone" if design.shatter else vessel.model.name
    known = next((key for key, other in classes.items() if other == design and key.startswith(name[:20])), None)
    key = known or unused_name(name, classes, 0)
    classes[key] = design
    return key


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
        burst = {name for name in lost if fought[name].design.shatter and fought[name].killed_by == fought[name].tag}
        lose(view, [vessel for vessel in view.own.vessels() if vessel.name in burst], "drone")
        lose(view, [vessel for vessel in view.own.vessels() if vessel.name in lost], "battle")
        for vessel in view.own.vessels():
            if vessel.name in fought:
                vessel.condition = lasting_condition(fought[vessel.name])
                xp = xp_earned(battle, fought[vessel.name], rates)
                _award_xp(view, vessel, xp)
                earned.update(dict.fromkeys(vessel.officers.values(), xp))
        if not world.chapters:
            _mark_fleets(view, system, set(fought), winner)
        # A long list is cut short, so the largest come first.
        losses.append(
            [side, sorted((name for name in fought if name in lost), key=lambda name: -fought[name].design.hull)]
        )
    world.tell(
        "battle-won" if winner else "battle-drawn",
        title=battle.title,
        system=system,
        winner=listing(winners) if winners else None,
        losses=losses,
    )
    if world.chapters:
        for side, grade in (battle.result.grades if battle.result else {}).items():
            if side in plays:
                world.points[plays[side]] += GRADES.index(grade)
    else:
        record_sightings(campaign, system, world.playing)
    return Counter({character: xp for character, xp in earned.items() if xp})


def _mark_fleets(view: CampaignView, system: str, fought: set[str], winner: str | None) -> None:
    """A beaten fleet must fall back, and after a draw none renews the battle unless it is told to."""
    hurt = [each for each in view.own.vessels() if each.name in fought and each.condition.hull]
    if hurt:
        hulls = [[each.name, each.condition.hull, each.model.design.hull] for each in hurt]
        view.tell("ships-damaged", system=system, hulls=hulls)
    for fleet in view.own.fleets:
        if not fought.isdisjoint(vessel.name for vessel in fleet.ships):
            fleet.retreating = bool(winner and view.world.relations.hostile(winner, view.own.name))
            fleet.stood_off = "" if winner else fleet.at
            if fleet.stood_off and fleet.stance == "attack":
                view.tell("fleet-stood-off", fleet=fleet.name, system=fleet.at)


def _award_xp(view: CampaignView, vessel: Vessel, xp: int) -> None:
    before = crew_level(vessel)
    vessel.xp += xp
    if crew_level(vessel) > before:
        view.tell("crew-promoted", ship=vessel.name, level=crew_level(vessel))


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
            has_grown = Counter(new.classes) - known.get(new.side, Counter())
            if has_grown and campaign.world.relations.hostile(watcher, new.side):
                campaign.view(watcher).tell("enemy-sighted", side=new.side, system=system, classes=new.classes)
        own.sightings = [old for old in own.sightings if old.system != system]
        own.sightings += [new for new in seen if new.side != watcher]
