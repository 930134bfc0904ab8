"""How much a new battle may hold. The limits bound the work of a turn, and leave room for 240 of any stock ship."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from engine.common.refusal import Refusal
from engine.model.battle import Battle
from engine.model.orders import Place
from engine.model.ships import Ship
from engine.rules.lost_ships import particulars
from engine.rules.parts import Rules
from engine.rulesets.registry import stored_rules

MOST_SHIPS = 400
MOST_SIDES = 8


class Limit(NamedTuple):
    most: int
    what: str
    advice: str
    holder: str = "A battle"


Share = Callable[[Battle, Rules, Ship], float]
Totals = dict[Limit, float]


def _aboard(ship: Ship, code: str) -> int:
    return sum(mount.full or 0 for mount in ship.systems(code))


def _damage_dice(battle: Battle, rules: Rules, ship: Ship) -> int:
    """An array can fire all its rounds at once, and any other mount one."""
    dice = 0
    for mount in ship.weapons:
        weapon = battle.tables.weapons[mount.code]
        rounds = rules.launchers.most_at_once(weapon, mount.full or 1)
        dice += rounds * weapon.damage.dice
    return dice


MOUNTS = Limit(
    3_200,
    "weapon mounts",
    "Use fewer ships or weapons. Under salvos and newtonian, each array of rockets or torpedoes is a mount.",
)
DICE = Limit(16_000, "damage dice in one volley of every weapon", "Use fewer weapons, or tables with fewer dice.")
MINES = Limit(5_000, "mines", "Carry fewer.")
SEEKERS = Limit(1_000, "seekers", "Carry fewer.")
AGILITY = Limit(4_400, "points of ADF and MR", "Use fewer ships, or less agile ones.")
SPEED = Limit(8_000, "points of speed", "Slow some ships down.")
PLANETS = Limit(2_000, "ships times planets", "Use fewer planets or fewer ships.")
PARTICULARS = Limit(
    1_200,
    "conditions and targets of fire",
    "An order for all counts once for each ship. Give fewer, or send all: clear triggers first.",
    "A side's sheet",
)

LIMITS: dict[Limit, Share] = {
    MOUNTS: lambda battle, rules, ship: len(ship.weapons),
    DICE: _damage_dice,
    MINES: lambda battle, rules, ship: _aboard(ship, "M"),
    SEEKERS: lambda battle, rules, ship: _aboard(ship, "S"),
    AGILITY: lambda battle, rules, ship: ship.design.adf + ship.design.mr,
    SPEED: lambda battle, rules, ship: rules.geometry.range((0, 0), rules.movement.drift(ship)),
    PLANETS: lambda battle, rules, ship: len(battle.planets),
}


def totals(battle: Battle, ships: Iterable[Ship] | None = None) -> Totals:
    """What some ships, or else all that are in play or due, count for against each limit."""
    rules = stored_rules(battle.rules, battle.options)
    counted = [ship for ship in (battle.ships.values() if ships is None else ships) if ship.present_or_due]
    return {limit: sum(share(battle, rules, ship) for ship in counted) for limit, share in LIMITS.items()}


def order_totals(battle: Battle, side: str) -> Totals:
    """Each side has limits of its own, so that a refusal tells nothing of another's orders."""
    orders = [order for given in battle.secrets[side].orders.values() for order in given]
    placed = Limit(SPEED.most // len(battle.sides), SPEED.what, SPEED.advice, "A side's set-up")
    return {
        PARTICULARS: sum(map(particulars, orders)),
        placed: sum(order.speed or 0 for order in orders if isinstance(order, Place)),
    }


def check(now: Totals, before: Totals | None = None) -> None:
    """A battle that is already past a limit may change in any way that takes it no further."""
    for limit, total in now.items():
        if total > limit.most and (before is None or total > before[limit]):
            raise Refusal(
                f"{limit.holder} has a limit of {limit.most:,} {limit.what}, over all its ships, "
                f"and this would have {total:,.10g}. {limit.advice}"
            )
