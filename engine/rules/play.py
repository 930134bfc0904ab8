"""What each step of the sequence works with: the battle, its dice, and the record of what happens."""

from collections.abc import Callable
from typing import Literal

from engine.common.dice import Dice, KeyedDice, Roll
from engine.model.battle import Battle
from engine.model.events import Announced, Event, Noted, Warned
from engine.model.notes import Code, Note
from engine.model.orders import Order
from engine.model.ships import Craft, Ship
from engine.model.tables import Throw
from engine.model.view import View, look
from engine.rules.parts import Rules


class Play:
    def __init__(self, battle: Battle, rules: Rules, dice: Dice | None = None) -> None:
        self.battle = battle
        self.rules = rules
        self.geometry = rules.geometry
        self.tables = battle.tables
        self.dice = dice or KeyedDice(battle.secret)
        self.events: list[Event] = []
        self.rolls: list[Roll] = []
        self._views: dict[str | None, View] = {}
        self._told: dict[type[Order], set[str]] = {}
        self._timed: set[str] | None = None
        self.naming: dict[str | None, set[str]] | None = None  # for each tag, who may have an order about it

    def view(self, side: str | None) -> View:
        if side not in self._views:
            self._views[side] = look(self.battle, self.rules, side)
        return self._views[side]

    def refresh(self) -> None:
        """Drops the views. A step calls this once the clock, a position or the list of ships has changed."""
        self._views.clear()

    def moved(self, ship: Ship) -> None:
        """A cheaper `refresh`, for when one ship has moved on hexes and nothing else has changed."""
        for side, view in self._views.items():
            if side != ship.side:
                view.forget_places()

    @property
    def mover(self) -> str | None:
        return self.rules.timing.mover(self.battle.round, self.battle.order_of_play)

    def present(self) -> list[Ship]:
        return [ship for ship in self.battle.ships.values() if ship.fate == "present"]

    def opponents(self) -> list[Ship]:
        """The ships that may fire on the moving side as it moves: all but its own and its allies'."""
        relations, mover = self.battle.relations, self.mover
        return [ship for ship in self.present() if not (ship.surrendered or relations.allied(mover, ship.side))]

    def movers(self) -> list[Ship]:
        """The ships that act now: the moving side's, or everyone's."""
        mover = self.mover
        return self.present() if mover is None else [ship for ship in self.present() if ship.side == mover]

    def told_to(self, kind: type[Order]) -> set[str]:
        """The tags with such an order. No order is added during play, so rare kinds are looked for only once."""
        if kind not in self._told:
            self._told[kind] = self._tags_with(lambda order: isinstance(order, kind))
        return self._told[kind]

    def movers_told_to(self, kind: type[Order]) -> list[Ship]:
        told = self.told_to(kind)
        return [ship for ship in self.movers() if ship.tag in told] if told else []

    def movers_with_timed_orders(self) -> list[Ship]:
        if self._timed is None:
            self._timed = self._tags_with(lambda order: bool(order.minutes))
        return [ship for ship in self.movers() if ship.tag in self._timed] if self._timed else []

    def _tags_with(self, test: Callable[[Order], bool]) -> set[str]:
        sheets = [secrets.orders for secrets in self.battle.secrets.values()]
        return {tag for sheet in sheets for tag, orders in sheet.items() if any(map(test, orders))}

    def key(self, who: str, what: str) -> str:
        return f"{self.battle.turn}.{self.battle.round + 1} {who} {what}"

    def roll(self, sides: int, key: str) -> int:
        value = self.dice.roll(key, sides)
        self.rolls.append(Roll(key, sides, value))
        return value

    def throw(self, throw: Throw, key: str) -> tuple[int, ...]:
        return tuple([self.roll(throw.sides, f"{key} die {die + 1}") for die in range(throw.dice)])

    def left_or_right(self, ship: Ship, why: str) -> Literal[-60, 60]:
        return -60 if self.roll(10, self.key(ship.tag, why)) <= 5 else 60

    def tell(self, event: Event) -> None:
        event.turn = self.battle.turn
        event.minute = self.rules.timing.minute(self.battle.round)
        self.events.append(event)

    def note(self, craft: Craft, code: Code, *, secret: bool = False, **figures: object) -> None:
        self.tell(Noted(craft.tag, Note(code, figures), audience=(craft.side,) if secret else None))

    def warn(self, craft: Craft, code: Code, **figures: object) -> None:
        """A warning is given once in a turn, however many minutes or places it holds for."""
        warning = " ".join([code, *(str(figure) for name, figure in figures.items() if name != "at")])
        given = self.battle.secrets[craft.side].warned.setdefault(craft.tag, [])
        if warning not in given:
            given.append(warning)
            self.tell(Warned(craft.tag, Note(code, figures), audience=(craft.side,)))

    def announce(self, code: Code, **figures: object) -> None:
        self.tell(Announced(Note(code, figures)))

    def make_news(self, code: Code, **figures: object) -> None:
        """Gives `auto` pace a reason to stop early."""
        self.battle.news = Note(code, figures)

    def amend(self, craft: Craft, order: Order, amended: Order) -> None:
        orders = self.battle.secrets[craft.side].orders
        orders[craft.tag] = [amended if other is order else other for other in orders[craft.tag]]

    def strike_off(self, craft: Craft, order: Order) -> None:
        """Removes an order that has been carried out, or never can be."""
        orders = self.battle.secrets[craft.side].orders
        orders[craft.tag] = [other for other in orders[craft.tag] if other is not order]
