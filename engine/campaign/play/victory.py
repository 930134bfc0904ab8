"""How a campaign ends."""

from collections.abc import Callable

from engine.campaign.fleets import retreats
from engine.campaign.model.state import Campaign, CampaignResult, World
from engine.common.text import listing
from engine.model.notes import CampaignCode, Note


def remove_side(campaign: Campaign, side: str, why: CampaignCode) -> None:
    """Its ships and systems leave the war with it."""
    world = campaign.world
    world.out.append(side)
    world.holders = {system: holder for system, holder in world.holders.items() if holder != side}
    campaign.sides[side].fleets, campaign.sides[side].builds = [], []
    world.tell(why, side=side)


def decide_outcome(campaign: Campaign, *, closing: bool) -> None:
    """Sets the outcome if there is one. Only the last side standing can win before a round closes."""
    world = campaign.world
    if closing and not world.chapters:
        for side in world.playing:
            own = campaign.sides[side]
            # A side that is bound to retreat does that instead, so that the war is judged.
            if not (own.fleets or own.builds or world.yards(side) or own.retreat):
                remove_side(campaign, side, "side-eliminated")
    if not world.relations.at_war(world.playing):
        world.outcome = _won_by(world, next(iter(world.playing), None), Note("last-side-left"))
    elif closing and world.chapters:
        if world.round == len(world.chapters):
            world.outcome = _leader(world, world.playing, world.points.__getitem__, "series-over")
    elif closing:
        won, judged = _by_goal(campaign), _by_retreat(campaign)
        if won and judged and judged.winner not in (None, won.winner):
            won = CampaignResult(None, Note("both-won"))
        world.outcome = won or judged or _on_time(world)


def _by_retreat(campaign: Campaign) -> CampaignResult | None:
    """A side that has a retreat condition also retreats when it has no ship left, or after the last round (W7)."""
    world = campaign.world
    for view in map(campaign.view, world.playing):
        if condition := retreats.condition_of(view):
            met = retreats.is_met(view, condition)
            if met or not view.own.fleets or world.round >= world.settings.rounds:
                return _judged(campaign, view.own.name, condition.figure if met else None)
    return None


def _judged(campaign: Campaign, side: str, condition: object) -> CampaignResult:
    """What its enemies have left decides. With none of it, the side that retreats has a marginal win (W2)."""
    world, needed = campaign.world, campaign.world.special(side).beaten_by
    enemies = [name for name in world.playing if world.relations.hostile(side, name)]
    if not needed:
        return _won_by(world, enemies[0], Note("side-retreated", {"side": side, "condition": condition}))
    ships = (vessel.model for name in enemies for vessel in campaign.sides[name].vessels())
    left = sum(needed.covers(model.name, model.design.kind) for model in ships)
    winner = enemies[0] if left >= needed.count else None if left else side
    tally = needed.figure | {"number": left}
    why = Note(
        "retreat-marginal" if winner == side else "retreat-judged",
        {"side": side, "condition": condition, "tally": tally},
    )
    return _won_by(world, winner, why)


def _by_goal(campaign: Campaign) -> CampaignResult | None:
    world, met = campaign.world, {}
    for side in world.playing:
        held = [system for ally in world.relations.team(side) for system in world.held(ally)]
        destroyed = retreats.destroyed_by(campaign.view(side), side)
        for goal in (goal for goal in world.victory if world.round >= goal.from_round):
            rich = not goal.credits or campaign.sides[side].credits >= goal.credits
            holds = set(goal.hold) <= set(held) and len(held) >= goal.systems
            destroys = all(retreats.tallied(destroyed, tally) >= tally.count for tally in goal.destroy)
            if world.is_aim_of(side, goal) and holds and rich and destroys:
                met[side] = goal
    if world.relations.at_war(met):
        return _leader(world, list(met), world.income, "aims-tied")
    return next((_won_by(world, side, Note("aim-met", {"aim": goal.demands})) for side, goal in met.items()), None)


def _on_time(world: World) -> CampaignResult | None:
    if world.round < world.settings.rounds:
        return None
    return _leader(world, world.playing, world.income, "rounds-over")


def _leader(world: World, sides: list[str], score: Callable[[str], int], why: CampaignCode) -> CampaignResult:
    """Allies add their scores together."""
    totals = {team: sum(map(score, team)) for team in map(world.relations.team, sides)}
    best = [team for team, total in totals.items() if total == max(totals.values())]
    scores = [[listing(team), total] for team, total in totals.items()]
    winner = next(side for side in sides if side in best[0]) if len(best) == 1 else None
    return _won_by(world, winner, Note(why, {"scores": scores}))


def _won_by(world: World, winner: str | None, why: Note) -> CampaignResult:
    """Its allies that are still in the war win with it (G11)."""
    allies = (side for side in world.playing if side != winner and world.relations.allied(winner, side))
    return CampaignResult(winner, why, tuple(allies))
