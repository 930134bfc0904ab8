"""The parts of gunnery that options swap: how beams fade, how launchers fire, how ranges are found, and when."""

from __future__ import annotations

from collections.abc import Callable
from math import ceil, dist, inf
from typing import TYPE_CHECKING

from engine.model.events import Odds
from engine.model.orders import Order
from engine.model.ships import Craft, Ship, split_into_arrays
from engine.model.tables import Tables, WeaponType
from engine.space.geometry import Geometry, Point
from engine.space.ruler import Ruler

if TYPE_CHECKING:
    from engine.rules.play import Play

GUESS_ERROR = 0.2  # the most by which gunners misjudge a weapon's reach
ROUNDING = 0.5  # inches that round down are still in range
# The error swings from one extreme to the other this often in two inches, so no captain can steer by it.
ERROR_SWINGS = 97

# Weakens a beam's odds for a range in hexes of the base game.
Fading = Callable[[Tables, Odds, int], None]


def lose_accuracy(tables: Tables, odds: Odds, hexes: int) -> None:
    if hexes:
        odds.modifiers["range"] = -tables.combat.diffusion * hexes


def lose_damage(tables: Tables, odds: Odds, hexes: int) -> None:
    odds.diffusion = hexes // 2


class Launchers:
    """A launcher fires one round at a time, as in the base game."""

    def fit(self, ship: Ship, tables: Tables) -> None:
        """A ship keeps the mounts that its class lists."""

    def most_at_once(self, weapon: WeaponType, loaded: int) -> int:
        """How many rounds a mount that holds this many can fire in one shot."""
        return 1

    def rounds_wanted(
        self, tables: Tables, weapon: WeaponType, target: Craft, chance: int, salvo: int | None, spent: int
    ) -> int:
        """How many rounds a mount should fire, when other mounts have just put `spent` into the same salvo."""
        return 1

    def allows(self, salvo: int) -> bool:
        """Whether a captain may ask for this many rounds at once."""
        return salvo <= 1


class Salvos(Launchers):
    """Rocket batteries and torpedoes come in arrays, each of which can fire all that it holds."""

    def fit(self, ship: Ship, tables: Tables) -> None:
        split_into_arrays(ship, tables)

    def most_at_once(self, weapon: WeaponType, loaded: int) -> int:
        return loaded if weapon.arrays else 1

    def rounds_wanted(
        self, tables: Tables, weapon: WeaponType, target: Craft, chance: int, salvo: int | None, spent: int
    ) -> int:
        if not weapon.arrays:
            return 1
        hull = target.hull if isinstance(target, Ship) else 1
        enough = ceil(hull * 100 / (weapon.damage.average * chance or 1))
        return min((salvo or enough) - spent, tables.combat.array_size)

    def allows(self, salvo: int) -> bool:
        return True


class MoveFire:
    """The fire during one side's move. The base game has none, since it fires afterwards."""

    def __init__(self, play: Play) -> None:
        self.play = play

    @staticmethod
    def can_come_mid_move(order: Order) -> bool:
        """Whether an order that is no plot step can take effect at a place along the plot."""
        return False

    def hexes_to_contact(self, ship: Ship) -> float:
        """How far a ship can certainly fly with no shot fired."""
        return inf

    def exchange(self, ship: Ship, heading_for: Point | None) -> None:
        """Fires what is to be fired in the hex that a mover has reached."""


class Ranging:
    """Anyone may measure, so a weapon fires only at what is in range, as in the base game."""

    def ruler(self, geometry: Geometry) -> Ruler | None:
        return Ruler(geometry)

    def gunners_reach(self, reach: int, ship: Ship, target: Craft) -> float:
        """How far gunners believe that a weapon of this reach carries."""
        return reach

    def captains_reach(self, reach: float) -> float:
        """How far off a captain may order a weapon of this reach to fire."""
        return reach

    def longest_try(self, reach: int) -> float:
        """Gunners left to themselves try nothing further off than this."""
        return reach + ROUNDING


class GuessedRanges(Ranging):
    """Nobody may measure before firing, and a shot that falls short is wasted (D13)."""

    def ruler(self, geometry: Geometry) -> Ruler | None:
        return None

    def gunners_reach(self, reach: int, ship: Ship, target: Craft) -> float:
        # The error comes from the distance and not from dice, so a second look gives the same guess.
        from_minus_one_to_one = (dist(ship.at, target.at) * ERROR_SWINGS) % 2 - 1
        return reach * (1 + from_minus_one_to_one * GUESS_ERROR)

    def captains_reach(self, reach: float) -> float:
        return inf

    def longest_try(self, reach: int) -> float:
        return reach * (1 + GUESS_ERROR) + ROUNDING
