"""Keeps a campaign's battles within the limits of a battle, however many ships meet."""

from engine.campaign.model.state import Campaign, World
from engine.common.refusal import Refusal
from engine.model.battle import Battle
from engine.model.tables import standard_tables
from engine.rulesets import limits
from engine.rulesets.registry import rules_for
from engine.vessels.vessel import Vessel


def _loads(world: World, ships: list[Vessel]) -> dict[str, limits.Totals]:
    """Returns what each ship counts for against each limit, by name."""
    rules, tables = rules_for(world.settings.rules, world.settings.options), standard_tables()
    empty = Battle(
        title="",
        briefing="",
        pace="auto",
        rules=rules.name,
        options=rules.options,
        secret="",
        tables=tables,
        sides=[],
        ships={},
        secrets={},
        order_of_play=[],
    )
    loads = {}
    for vessel in ships:
        ship = vessel.ship()
        rules.launchers.fit(ship, tables)
        loads[vessel.name] = limits.totals(empty, [ship])
    return loads


def require_room(world: World, side: str, ships: list[Vessel]) -> None:
    """A side may start with half of what a battle holds, so that any two can meet in full."""
    loads = _loads(world, ships).values()
    for limit in limits.LIMITS:
        if (total := sum(load[limit] for load in loads)) > limit.most / 2:
            raise Refusal(
                f"A side may start with {limit.most // 2:,} {limit.what}, which is half of a battle's limit, "
                f"and {side} has {total:,.10g}. {limit.advice}"
            )


def ships_that_fit(campaign: Campaign, forces: dict[str, list[Vessel]], share: float = 1) -> dict[str, list[Vessel]]:
    """Returns the ships that fight. While a limit is passed, the side with the most keeps its last ship in reserve."""
    loads = {side: _loads(campaign.world, ships) for side, ships in forces.items()}
    for limit in limits.LIMITS:
        totals = {side: sum(load[limit] for load in own.values()) for side, own in loads.items()}
        while sum(totals.values()) > limit.most * share:
            side = max(totals, key=totals.__getitem__)
            last = next(name for name, load in reversed(loads[side].items()) if load[limit])
            totals[side] -= loads[side].pop(last)[limit]
    for side, ships in forces.items():
        if reserve := [vessel.name for vessel in ships if vessel.name not in loads[side]]:
            campaign.view(side).tell("held-in-reserve", ship_names=reserve)
    return {side: [vessel for vessel in ships if vessel.name in loads[side]] for side, ships in forces.items()}
