"""How a campaign ends."""

from collections.abc import Callable

from engine.campaign.format import WarAim
from engine.campaign.state import Campaign, CampaignResult, World
from engine.common.text import listing


def goal_words(goal: WarAim) -> str:
    parts = [f"holding {listing(goal.hold, 20)}"] * bool(goal.hold)
    parts += [f"holding {goal.systems} systems"] * bool(goal.systems)
    return ", and ".join(parts + [f"having {goal.credits:,} Cr"] * bool(goal.credits))


def retire(campaign: Campaign, side: str, why: str) -> None:
    """Its ships and systems leave the war with it."""
    world = campaign.world
    world.out.append(side)
    world.holders = {system: holder for system, holder in world.holders.items() if holder != side}
    campaign.sides[side].fleets, campaign.sides[side].builds = [], []
    world.tell(f"{side} {why}.")


def judge(campaign: Campaign, *, closing: bool) -> None:
    """Sets the outcome if there is one. Only the last side standing can win before a round closes."""
    world = campaign.world
    if closing and not world.chapters:
        for side in world.playing:
            own = campaign.sides[side]
            if not (own.fleets or own.builds or world.yards(side)):
                retire(campaign, side, "has no ship and no yard left, and is out")
    if len(world.playing) < 2:
        world.outcome = CampaignResult(next(iter(world.playing), None), "no other side is left")
    elif closing and world.chapters:
        if world.round == len(world.chapters):
            world.outcome = _leader(world.playing, world.points.__getitem__, "the series is over, on points")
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
        return next(CampaignResult(side, f"by {goal_words(goal)}") for side, goal in met.items())
    return _leader(list(met), world.income, "several sides met their aims at once, so income decides") if met else None


def _on_time(world: World) -> CampaignResult | None:
    if world.round < world.settings.rounds:
        return None
    return _leader(world.playing, world.income, "the last round is over, so income decides")


def _leader(sides: list[str], score: Callable[[str], int], why: str) -> CampaignResult:
    best = [side for side in sides if score(side) == max(map(score, sides))]
    scores = ", ".join(f"{side} {score(side):,}" for side in sides)
    return CampaignResult(best[0] if len(best) == 1 else None, f"{why} ({scores})")
