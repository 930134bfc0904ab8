"""What an entry can say about its order. An entry overrides only what is particular to it."""

from collections.abc import Callable, Hashable, Iterable
from types import ModuleType
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from engine.model.orders import Order
from engine.model.ships import Craft, Ship
from engine.model.view import View
from engine.orders.entries.checks import why_not_ship

Record = TypeVar("Record", bound=Order)
Reader = TypeVar("Reader", bound=Callable[..., object])


def reads(rule: str, part: str = "order") -> Callable[[Reader], Reader]:
    """Marks the method that builds an order from one lark rule. It is given the view and the rule's values.

    With `part`, the rule is one way to write that named part, which other rules can use.
    """

    def mark(method: Reader) -> Reader:
        vars(method).update(rule=rule, part=part)
        return method

    return mark


class Choice(NamedTuple):
    """A line in one of the panel's menus. It is offered to the ships that can obey the first of its orders.

    In `orders`, `{}` stands for the ship's target, `{stand_off}` for its long beam range and `{place}` for a place
    that the captain types. A "base" or "friend" line is repeated for each such ship, which `{friend}` stands for.
    """

    section: Literal["attack", "course", "base", "friend", "doctrine", "initiative", "defence", "fire"]
    label: str
    orders: str
    hint: str
    rank: int = 99  # The lowest comes first in its section.
    key: str = ""  # Posted menus hold it. It is the first order, unless one is given.
    takers: set[str] | None = None  # If given, it is only for the ships with these tags.


class Entry(Generic[Record]):
    record: type[Record]

    # Its words. The grammar is in the methods marked with `reads`.
    spellings: dict[str, tuple[str, ...]] = {}  # A keyword's other spellings have one word or two.
    usage: dict[str, str] = {}  # A sheet that goes wrong near one of a key's words is shown its example.
    phrase: str  # The echo is this, formatted with the record.
    menu: tuple[Choice, ...] = ()

    # When it may be given.
    can_wait = True  # It may have a minute or a trigger.
    takes_whole_turn = False
    before_minute_one = False  # Where screens are set by the turn, so is this (G6).
    lasts = False  # Given for one minute, it may have been meant from that minute on.
    measures = "risk"  # Its own `when` may test this figure of an attack.

    # How it joins the other orders.
    cleared_by: str | None = None  # This word after `clear` takes it.
    single = False  # Two in one slot contradict each other.
    for_side = False  # The choice is the side's, whichever ship carries it.
    for_flight = True  # Given to one fighter, it goes to its whole flight (D13).
    ends_line = False  # What followed it after a comma would be read as part of it.

    def echo(self, view: View, order: Record) -> str:
        return self.phrase.format(order)

    def resent(self, order: Record) -> Record:
        """Returns the order as it stands in a sheet that is edited and sent again."""
        return order

    def choices(self, view: View, crafts: Iterable[Craft]) -> Iterable[Choice]:
        return self.menu

    def why_not_timed(self, view: View, order: Record) -> str | None:
        return None

    def why_not_allowed(self, view: View, order: Record) -> str | None:
        """Says why nobody can give it in this battle."""
        return None

    def why_not_target(self, view: View, order: Record) -> str | None:
        return next(filter(None, (why_not_ship(view, tag) for tag in order.ships_named())), None)

    def why_ship_cannot(self, view: View, ship: Ship, order: Record) -> str | None:
        return None

    def why_not_together(self, view: View, ship: Ship, orders: list[Record]) -> str | None:
        """Says why a ship cannot have all these orders of this entry at once."""
        return None

    def round_used(self, order: Record) -> str | None:
        """Returns the code of the weapon that it takes one round from."""
        return None

    def slot(self, order: Record) -> Hashable:
        """Tells apart the orders of its kind that stand side by side. Those in one slot replace each other."""
        return None

    def contradicts_next(self, order: Record) -> bool:
        return self.single

    def replaces(self, order: Record, earlier: Order) -> bool:
        """Says whether it also takes away an order of an earlier sheet that is in another slot."""
        return False

    def overrides(self, order: Record, shared: Order) -> bool:
        """Says whether, given to a ship by name, it keeps an order for `all` from that ship."""
        return False

    def is_general(self, order: Record) -> bool:
        """A general order gives way to a particular one of its kind."""
        return False


def entries_in(family: ModuleType) -> list[Entry[Any]]:
    classes = [member for member in vars(family).values() if isinstance(member, type) and issubclass(member, Entry)]
    return [entry() for entry in classes if "record" in vars(entry)]
