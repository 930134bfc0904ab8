"""Break-up: a ship that has lost over half its hull risks the rest whenever it manoeuvres."""

from engine.model.events import Stressed
from engine.model.orders import Stress
from engine.model.ships import Ship
from engine.model.view import View
from engine.rules.losses import lose
from engine.rules.play import Play
from engine.rules.standing_orders import active_order

UNLIMITED = 1000


def risk_per_point(ship: Ship) -> int:
    """The percent that each ADF or MR point adds."""
    return max(0, ship.design.hull - ship.hull - ship.design.hull // 2)


def break_up_risk(ship: Ship, strain: int) -> int:
    """The percent chance that this much strain comes to, less what the crew takes off."""
    return max(0, min(100, strain - ship.crew.stress))


def stress_limit(view: View, ship: Ship) -> int:
    order = active_order(view, ship, Stress)
    return order.limit if order else view.tables.defaults.stress


def points_within(view: View, ship: Ship, limit: int) -> int:
    """How many more ADF and MR points this move can take before the risk passes a limit."""
    risk = risk_per_point(ship)
    return max(0, (limit + ship.crew.stress - ship.strain) // risk) if risk else UNLIMITED


def check_hull(play: Play, ship: Ship) -> None:
    """Rolls, once a move, for the strain that the move ran up."""
    risk, ship.strain = break_up_risk(ship, ship.strain), 0
    if risk > 0 and ship.fate == "present":
        roll = play.roll(100, play.key(ship.tag, "break-up"))
        play.tell(Stressed(ship.tag, risk, roll))
        if roll <= risk:
            lose(play, ship, "destroyed", "break-up")
