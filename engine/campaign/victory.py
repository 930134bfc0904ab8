"""How a campaign ends."""

from collections.abc import Callable

from engine.campaign.state import Campaign, CampaignResult, World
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
            if not (own.fleets or own.builds or world.yards(side)):
                remove_side(campaign, side, "side-eliminated")
    if len(world.playing) < 2:
        world.outcome = CampaignResult(next(iter(world.playing), None), Note("last-side-left"))
    elif closing and world.chapters:
        if world.round == len(world.chapters):
            world.outcome = _leader(world.playing, world.points.__getitem__, "series-over")
    elif closing:
        world.outcome = _by_goal(campaign) or _on_time(world)


def _by_goal(campaign: Campaign) -> CampaignResult | None:
    world, met = campaign.world, {}
    for side in world.playing:
        held = world.held(side)
        for goal in (goal for goal in world.victory if world.round >= goal.from_round):
            rich = not goal.credits or campaign.sides[side].credits >= goal.credits
            if goal.side in (None, side) and set(goal.hold) <= set(held) and len(held) >= goal.systems and rich:
                met[side] = goal
    if len(met) == 1:
        return next(CampaignResult(side, Note("aim-met", {"aim": goal.demands})) for side, goal in met.items())
    return _leader(list(met), world.income, "aims-tied") if met else None


def _on_time(world: World) -> CampaignResult | None:
    if world.round < world.settings.rounds:
        return None
    return _leader(world.playing, world.income, "rounds-over")


def _leader(sides: list[str], score: Callable[[str], int], why: CampaignCode) -> CampaignResult:
    best = [side for side in sides if score(side) == max(map(score, sides))]
    scores = [[side, score(side)] for side in sides]
    return CampaignResult(best[0] if len(best) == 1 else None, Note(why, {"scores": scores}))
