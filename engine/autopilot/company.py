"""Which ship sets the pace for a fleet that closes together."""

from engine.model.orders import Intercept
from engine.model.ships import Craft, Ship
from engine.model.view import View
from engine.rules.standing_orders import goal_of

COMPANY = 2  # base hexes from the ship that sets the pace
BREAK_RANGE = 12  # base hexes from an enemy, where the longest beams reach and each ship starts its own attack


def pace_setter(view: View, craft: Craft) -> Ship | None:
    """The slowest ship that is closing together, and among equals the hindmost. None if this one flies by itself."""
    near = BREAK_RANGE * view.geometry.scale
    if view.range_to_enemy(craft.at) <= near:
        return None
    able = [ship for ship in view.friends if 0 < ship.adf <= craft.adf and ship.mr and not ship.docked_at]
    able.sort(key=lambda ship: (ship.adf, -view.range_to_enemy(ship.at)))
    leader = next((ship for ship in able if _closes_together(view, ship)), None)
    return leader if leader and leader.tag != craft.tag and view.range_to_enemy(leader.at) > near else None


def _closes_together(view: View, ship: Ship) -> bool:
    goal = goal_of(view, ship)
    return isinstance(goal, Intercept) and goal.together and "navigation" not in ship.faults
