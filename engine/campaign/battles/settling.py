"""What comes of a meeting: nothing, a battle that is settled at once, or one for the captains to fight."""

from collections import Counter

from msgspec.structs import replace

from engine.campaign.battles import forecasts, room
from engine.campaign.battles.battlefield import assign_crews, open_front
from engine.campaign.battles.meetings import Meeting, fleets_at, hunters, meeting_at
from engine.campaign.battles.results import Engagement, apply_result
from engine.campaign.battles.withdrawal import withdraw
from engine.campaign.fleets.forces import is_idle, lose
from engine.campaign.model.state import Campaign
from engine.common.dice import Dice
from engine.computer.simulate import fight_out
from engine.model.battle import Battle
from engine.model.tables import Tables, standard_tables
from engine.referee import view
from engine.scenarios.setup import set_up
from engine.vessels.crews import Characters

LEVEL = "captain"  # of the computer that fights both sides of a settled battle


def meet(
    campaign: Campaign, system: str, characters: Characters, dice: Dice, tables: Tables | None
) -> Engagement | None:
    """Returns the battle that must be fought at the system, if one is left.

    A fleet whose enemies have all gone is told so, since its captain then has a choice to make."""
    at_war = campaign.world.relations.at_war
    if not at_war(fleets_at(campaign, system)):
        return None
    withdraw(campaign, system, dice)
    engagement = _engage(campaign, system, characters, tables)
    if not at_war(left := fleets_at(campaign, system)):
        for side, fleets in left.items():
            own = campaign.view(side)
            in_the_news = [item.note.figures.get("fleet") for item in own.own.news if item.round == own.world.round]
            for fleet in filter(is_idle, fleets):
                if hunters(fleet) and fleet.name not in in_the_news:
                    own.tell("fleet-unopposed", fleet=fleet.name, system=system)
    return engagement


def _engage(campaign: Campaign, system: str, characters: Characters, tables: Tables | None) -> Engagement | None:
    world = campaign.world
    meeting = meeting_at(campaign, system)
    if not meeting:
        return None
    ships = {side: own for side, own in room.ships_that_fit(campaign, meeting.ships).items() if own}
    if not world.relations.at_war(ships):
        return None
    meeting = meeting._replace(ships=ships)
    is_on = world.settings.settle_at < 100
    if is_on and _may_settle(meeting, meeting.defender) and _bombard(campaign, meeting, tables or standard_tables()):
        return None
    scenario = open_front(campaign, meeting)
    battle = set_up(scenario, secret=f"{campaign.secret}/{world.round}/{system}", tables=tables)
    assign_crews(campaign, system, characters, battle)
    chances = forecasts.true_chances(battle)
    favourite = max(chances, key=chances.__getitem__)
    hopeless = [side for side in chances if world.relations.hostile(favourite, side)]
    # A large battle can be nearly certain and still cost the winner most of its fleet, so the points must agree.
    is_rout = forecasts.outweighs(battle, favourite, world.settings.settle_ratio)
    if chances[favourite] >= world.settings.settle_at and is_rout and _may_settle(meeting, *hopeless):
        _settle(campaign, system, battle, favourite, chances[favourite])
        return None
    for side in chances:
        chance = forecasts.seen_chance(battle, side)
        campaign.view(side).tell("battle-forecast" if chance else "battle-unseen", system=system, chance=chance)
    if not view(battle, None).hides_ships:
        odds = ", ".join(f"{side} {chance}%" for side, chance in chances.items())
        scenario = replace(scenario, briefing=f"{scenario.briefing} The forecast: {odds}.")
    return Engagement(system, scenario)


def _may_settle(meeting: Meeting, *doomed: str | None) -> bool:
    """A captain may choose to fight. A player's character is never lost without a battle either."""
    chosen = any(fleet.fights_all for fleets in meeting.fleets.values() for fleet in fleets)
    crewed = any(vessel.officers for side, ships in meeting.ships.items() if side in doomed for vessel in ships)
    return not (chosen or crewed)


def _bombard(campaign: Campaign, meeting: Meeting, tables: Tables) -> bool:
    """Destroys stations that have no ships with them and are outranged by a working beam (W9)."""
    world, side = campaign.world, meeting.defender
    if not side or len(meeting.ships) > 2 or not all(vessel.is_station for vessel in meeting.ships.get(side, ())):
        return False
    enemy = next(other for other in meeting.ships if other != side)
    stations = meeting.ships[side]
    reach = max(station.ship().reach(tables) for station in stations)
    for vessel in (vessel for fleet in meeting.fleets[enemy] for vessel in hunters(fleet)):
        weapons = (tables.weapons[gun.code] for gun in vessel.ship().weapons if not gun.out)
        if any(weapon.kind == "beam" and weapon.range > reach for weapon in weapons):
            vessel.kills += len(stations)
            names = [station.name for station in stations]
            world.tell("stations-bombarded", side=enemy, system=meeting.system, ship_names=names)
            lose(campaign.view(side), stations, "battle")
            return True
    return False


def _settle(campaign: Campaign, system: str, battle: Battle, favourite: str, chance: int) -> None:
    fight_out(battle, dict.fromkeys(battle.sides, LEVEL))
    classes = [ship.class_name for ship in battle.ships.values() if battle.relations.allied(favourite, ship.side)]
    campaign.world.tell("battle-settled", system=system, side=favourite, chance=chance, classes=classes)
    campaign.unpaid = dict(Counter(campaign.unpaid) + apply_result(campaign, system, battle))
