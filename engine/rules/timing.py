"""How a turn is divided: into a half for each side, or into minutes that all sides play at once."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, ClassVar

from msgspec.structs import replace

from engine.model.battle import Battle
from engine.model.orders import Evade, Initiative, Order
from engine.model.ships import Ship
from engine.model.view import View

if TYPE_CHECKING:
    from engine.rules.play import Play

MINUTES = 10


class Timing(ABC):
    """A turn is a run of rounds, counted from 0. The rule set's `round` steps are played once in each."""

    orders: ClassVar[tuple[type[Order], ...]] = ()

    @abstractmethod
    def rounds(self, sides: Sequence[str]) -> int: ...

    @abstractmethod
    def minute(self, round: int) -> int:
        """A round's minute, from 1. It is 0 where turns have none."""

    @abstractmethod
    def mover(self, round: int, order_of_play: Sequence[str]) -> str | None:
        """The side that moves in a round. It is None where all do."""

    @abstractmethod
    def plotting_turn(self, view: View) -> int:
        """The turn that a plot sent now is for."""

    @abstractmethod
    def has_moved(self, battle: Battle, side: str | None) -> bool:
        """Whether a side's move is over before the turn is."""

    @abstractmethod
    def why_not_timed(self, order: Order) -> str | None:
        """Why an order cannot be given for the minutes that it names."""

    @abstractmethod
    def spend_evasion(self, play: Play, ship: Ship, order: Evade) -> None:
        """Settles a plain `evade` that has just answered an attack."""

    @abstractmethod
    def carry_evasion(self, order: Evade) -> list[Order]:
        """What is left of a plain `evade` once the ship has moved."""

    def is_mid_move(self, round: int) -> bool:
        """Whether ships stand part of the way through their moves when this round begins."""
        return self.minute(round) > 1

    def may_change_screens(self, round: int) -> bool:
        return True


class Halves(Timing):
    """The sides take turns to make a whole move, as in the base game."""

    def rounds(self, sides: Sequence[str]) -> int:
        return len(sides)

    def minute(self, round: int) -> int:
        return 0

    def mover(self, round: int, order_of_play: Sequence[str]) -> str | None:
        return order_of_play[round]

    def plotting_turn(self, view: View) -> int:
        if view.side is None or view.asking == "initiative":
            return view.turn
        place = view.order_of_play.index(view.side)
        has_moved = place < view.round or (place == view.round and view.asking not in ("orders", "set-up"))
        return view.turn + 1 if has_moved else view.turn

    def has_moved(self, battle: Battle, side: str | None) -> bool:
        return side in battle.order_of_play[: battle.round]

    def why_not_timed(self, order: Order) -> str | None:
        return "these rules have no minutes, so leave the prefix out" if order.minutes else None

    def spend_evasion(self, play: Play, ship: Ship, order: Evade) -> None:
        play.strike_off(ship, order)

    def carry_evasion(self, order: Evade) -> list[Order]:
        """The attacks that it is meant for come after the move, so it outlasts one."""
        return [] if order.flown else [replace(order, flown=True)]


class HalvesByInitiative(Halves):
    """The winner of each turn's roll says who moves first."""

    orders = (Initiative,)


class Minutes(Timing):
    """All sides move at once, a minute at a time."""

    def rounds(self, sides: Sequence[str]) -> int:
        return MINUTES

    def minute(self, round: int) -> int:
        return round + 1

    def mover(self, round: int, order_of_play: Sequence[str]) -> str | None:
        return None

    def plotting_turn(self, view: View) -> int:
        return view.turn

    def has_moved(self, battle: Battle, side: str | None) -> bool:
        return False

    def why_not_timed(self, order: Order) -> str | None:
        return None

    def spend_evasion(self, play: Play, ship: Ship, order: Evade) -> None:
        """The order stands until the turn ends."""

    def carry_evasion(self, order: Evade) -> list[Order]:
        return []


class Segments(Minutes):
    """Screens and seekers are set once, before minute 1 (G6)."""

    def may_change_screens(self, round: int) -> bool:
        return round == 0
