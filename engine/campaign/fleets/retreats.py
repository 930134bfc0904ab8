"""A side's secret retreat condition, and the counting of losses on which it and other aims turn."""

from collections.abc import Iterable

from engine.campaign.model.special_rules import Retreat, Tally
from engine.campaign.model.state import CampaignView, Loss


def condition_of(view: CampaignView) -> Retreat | None:
    return view.world.special(view.own.name).retreats[view.own.retreat - 1] if view.own.retreat else None


def tallied(losses: Iterable[Loss], tally: Tally) -> int:
    return sum(tally.covers(loss.class_name, loss.kind) for loss in losses)


def destroyed_by(view: CampaignView, side: str) -> list[Loss]:
    """Returns what a side's enemies have lost in battle."""
    return [loss for loss in view.battle_losses if view.world.relations.hostile(side, loss.side)]


def standing(view: CampaignView, condition: Retreat) -> tuple[int, int]:
    """Returns the side's count under a condition, and the figure that it is set against.

    Each period is counted afresh, and ships that were lost in a jump count for nothing (W3)."""
    now, every = view.world.round, condition.every
    since = now - (now - 1) % every if every else 0
    own = [loss for loss in view.own.losses if loss.round >= since and loss.how in ("battle", "stranded")]
    theirs = [loss for loss in destroyed_by(view, view.own.name) if loss.round >= since]
    if condition.loses:
        return tallied(own, condition.loses), condition.loses.count
    if condition.destroys_under:
        return tallied(theirs, condition.destroys_under), condition.destroys_under.count
    assert condition.outlost
    regulars = (loss for loss in theirs if not loss.militia)
    return tallied(own, condition.outlost), tallied(regulars, condition.outlost)


def is_met(view: CampaignView, condition: Retreat) -> bool:
    """It is asked as a round ends."""
    count, mark = standing(view, condition)
    if condition.loses:
        return count >= mark
    period_ends = condition.every is not None and view.world.round % condition.every == 0
    return period_ends and (count < mark if condition.destroys_under else count > mark)
