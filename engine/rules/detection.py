"""Who sees what. In the base game everyone sees every ship; `sensors` has the option that hides them."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

from engine.model.battle import Battle, Secrets
from engine.model.events import Event
from engine.model.orders import Order
from engine.model.view import View

if TYPE_CHECKING:
    from engine.rules.play import Play


class Detection:
    orders: ClassVar[tuple[type[Order], ...]] = ()
    hides_ships: ClassVar[bool] = False  # read only through `View.hides_ships`

    def in_sight(self, battle: Battle, side: str | None) -> set[str] | None:
        """The tags that a side sees, or that all sides see. It is None where nothing is ever hidden."""
        return None

    def scan(self, play: Play, events: list[Event]) -> None:
        """Brings each side's picture up to date, and limits fresh events to the sides that saw them."""

    def sees(self, secrets: Secrets, tag: str) -> bool:
        return True

    def ships_in_play(self, view: View) -> int:
        """How many ships a side takes to be in play."""
        return sum(ship.fate == "present" for ship in view.ships.values())

    def in_contact(self, view: View, side: str) -> bool:
        """Whether a side may need orders before the next turn ends, judged by the public's view or its own."""
        if view.volley or any(view.relations.is_enemy(side, seeker) for seeker in view.seekers.values()):
            return True
        geometry = view.geometry
        present = [ship for ship in view.ships.values() if ship.fate == "present"]
        enemies = [ship for ship in present if view.relations.is_enemy(side, ship) and ship.targetable]
        for ship in (each for each in present if each.side == side and each.fighting):
            track = view.rules.movement.expected(view, ship)
            if not ship.orbit and any(geometry.passes(track, planet.at, geometry.well) for planet in view.planets):
                return True
            for enemy in enemies:
                reach = max(ship.reach(view.tables), enemy.reach(view.tables))
                travel = sum(geometry.distance((0, 0), view.drift(each)) for each in (ship, enemy))
                if geometry.distance(ship.at, enemy.at) <= (reach + ship.adf + enemy.adf) * geometry.scale + travel:
                    return True
        return False
