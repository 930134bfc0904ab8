"""Plays a round: orders, arrivals and meetings and, once its battles are fought, captures, income and victory."""

from collections.abc import Collection, Mapping

from engine.campaign.battles import series, settling, withdrawal
from engine.campaign.battles.meetings import fleets_at
from engine.campaign.battles.results import Engagement, record_sightings
from engine.campaign.computer import conquest, raiding
from engine.campaign.fleets import dockyard
from engine.campaign.fleets.forces import armed, strength
from engine.campaign.model.state import Campaign
from engine.campaign.orders.sheets import give
from engine.campaign.play import fleet_round, history, upkeep
from engine.campaign.play.decisions import has_decision
from engine.campaign.play.victory import decide_outcome
from engine.common.dice import LOTS, Dice, KeyedDice
from engine.common.refusal import Refusal
from engine.model.notes import Note, nested
from engine.model.tables import Tables
from engine.vessels.crews import Characters

SIGHTINGS_KEPT = 6  # rounds
MOST_AT_ONCE = 20  # rounds in one job


def run_on(
    campaign: Campaign,
    computers: Mapping[str, str],
    characters: Characters,
    people: Collection[str],
    tables: Tables | None = None,
) -> list[Engagement]:
    """Plays and closes rounds until one has battles to fight, which it returns, or one of `people` has a decision.

    With no people it plays one round, so that those who watch can follow."""
    world = campaign.world
    for _ in range(MOST_AT_ONCE if people else 1):
        if engagements := play(campaign, computers, characters, tables=tables):
            return engagements
        close(campaign)
        if world.outcome or any(side in people for side in world.awaited):
            break
    return []


def play(
    campaign: Campaign,
    computers: Mapping[str, str],
    characters: Characters,
    dice: Dice | None = None,
    tables: Tables | None = None,
) -> list[Engagement]:
    """Returns the battles that must be fought. With none, or once they are over, call `close`."""
    world, dice = campaign.world, dice or KeyedDice(campaign.secret)
    if world.round and not campaign.frames:
        history.keep_frame(campaign, world.round - 1)
    world.last_asked |= dict.fromkeys(world.awaited, world.round)
    if world.chapters:
        return series.open_chapter(campaign)
    for side in world.playing:
        if side in computers and side in world.awaited:
            _ask_computer(campaign, side, computers[side])
    if not world.round:
        return []
    fleet_round.move_fleets(campaign, dice, characters)
    for view in map(campaign.view, world.playing):
        dockyard.launch(view)
        for probe in view.own.probes:
            if probe.due == world.round:
                view.tell("probe-answered", origin=probe.origin, to=probe.to)
    met = (settling.meet(campaign, system, characters, dice, tables) for system in world.stars.systems)
    return [engagement for engagement in met if engagement]


def close(campaign: Campaign) -> None:
    world = campaign.world
    if not world.round:
        upkeep.end_round(campaign, KeyedDice(campaign.secret))
        world.round, world.excused = 1, []
        return
    if not world.chapters:
        for system in world.stars.systems:
            _occupy(campaign, system)
        withdrawal.fall_back(campaign)
        upkeep.end_round(campaign, KeyedDice(campaign.secret))
        for side in world.playing:
            own = campaign.sides[side]
            own.add_to_ledger(world.round, world.income(side), Note("income"))
            own.add_to_ledger(world.round, dockyard.trade(campaign.view(side)), Note("trade"))
            own.sightings = [seen for seen in own.sightings if world.round - seen.round < SIGHTINGS_KEPT]
    world.day += world.settings.round_days
    decide_outcome(campaign, closing=True)
    history.keep_frame(campaign, world.round)
    if not world.outcome:
        world.round += 1
        world.excused = [side for side in world.playing if not (world.chapters or has_decision(campaign.view(side)))]


def _ask_computer(campaign: Campaign, side: str, level: str) -> None:
    lot = KeyedDice(campaign.secret).roll(f"{side}/opening", LOTS)
    for step in raiding.steps(lot) if raiding.suits(campaign.world) else conquest.STEPS:
        for line in step(campaign.view(side), level):
            try:
                give(campaign, side, line, {}, {})
            except Refusal as refusal:
                campaign.view(side).tell("computer-refused", note=nested(Note("text", {"text": str(refusal)})))


def _occupy(campaign: Campaign, system: str) -> None:
    """Its holder, and whoever is there, see what is there. An armed side takes it if no armed enemy stays.

    Allies count as one, and the strongest of them there takes it."""
    world = campaign.world
    there = [side for side in world.playing if campaign.sides[side].present(system)]
    holder = world.holders.get(system)
    record_sightings(campaign, system, {*there, *filter(None, [holder])}, alert=world.settings.fog)
    staying = fleets_at(campaign, system)
    rivals = [side for side in there if any(armed(fleet.ships) for fleet in staying.get(side, ()))]
    if not rivals or world.relations.at_war(rivals) or not world.can_take(rivals[0], system):
        return
    taker = world.holders[system] = max(rivals, key=lambda side: strength(campaign.sides[side].present(system)))
    # Without money or an aim to hold anything, a system's holder is only a colour on the map.
    if not (world.settings.money or any(aim.hold or aim.systems for aim in world.victory)):
        return
    if not holder:
        world.tell("system-taken", side=taker, system=system)
        return
    world.tell("system-captured", side=taker, system=system, holder=holder)
    loser = campaign.view(holder)
    loser.tell("system-lost", system=system)
    for build in [build for build in loser.own.builds if build.system == system]:
        loser.own.builds.remove(build)
        loser.tell("build-lost", ship=build.vessel.name, system=system)
