"""One clause as one ship hears it: the values of its terms, and what it leaves to be understood."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any

from engine.advice.menus import target_of
from engine.advice.plain.patterns import Found
from engine.common.refusal import Refusal
from engine.model.orders import Face, Fire, Order, Turn
from engine.model.ships import Craft, Ship
from engine.model.view import View
from engine.rules.standing_orders import orders_of

EITHER_SIDE = ("follow", "tail", "trail", "shadow")  # A ship may do these to a friend or to an enemy.


class CannotObey(Refusal):
    """The words are clear, but this ship cannot do it. An order to a group passes over such a ship."""


@dataclass
class Heard:
    view: View
    craft: Craft
    found: Found
    mentioned: str | None  # The enemy that the words nearby are about.
    earlier: Sequence[Order] = ()  # These are the ship's orders so far in this sheet.
    companion: str | None = None  # This other ship of the side was named last.
    later: Collection[str] = ()  # These ideas are in the ship's later orders in this sentence.

    @property
    def has_turned(self) -> bool:
        return self.has("DIRECTION", "ENEMY", "prograde", "retrograde") or any(
            isinstance(order, Face | Turn) for order in self.earlier
        )

    def has(self, *ideas: str) -> bool:
        return any(idea in self.found for idea in ideas)

    def value(self, idea: str) -> Any:
        return self.found[idea][0].ideas[idea] if idea in self.found else None

    def lead(self, idea: str) -> str:
        return self.found[idea][0].lead if idea in self.found else ""

    def one(self, idea: str) -> str:
        """Returns the one ship that a term names."""
        tags: tuple[str, ...] = self.value(idea)
        if len(tags) > 1:
            raise Refusal(f"“{self.found[idea][0].word}” could be {' or '.join(tags[:5])}. Use its tag.")
        return tags[0]

    @property
    def ship(self) -> str:
        """The ship named, where the order suits one of either side."""
        for term in (*self.found.get("FRIEND", ()), *self.found.get("ENEMY", ())):
            if "FRIEND" in term.ideas and "ENEMY" in term.ideas and term.ideas["FRIEND"] != (self.craft.tag,):
                raise Refusal(f"Both sides have a {term.word}. Use its tag.")
        return self.one("FRIEND") if self.has("FRIEND") else self.enemy

    @property
    def friend(self) -> str:
        suits_enemy = any(term.word.startswith(EITHER_SIDE) for term in self.found.get("follow", ()))
        if self.has("FRIEND") and (suits_enemy or self.found.keys() <= {"FRIEND", "move", "head"}):
            return self.ship
        if self.has("FRIEND"):
            return self.one("FRIEND")
        if self.companion is None:
            raise Refusal("Say which of your ships it is to keep with, as in: follow U2")
        return self.companion

    @property
    def enemy(self) -> str:
        """The enemy named here or nearby, or else the ship's target, or else the nearest."""
        if self.has("ENEMY"):
            return self.one("ENEMY")
        view = self.view
        if self.has("nearest") and view.enemies:
            return view.enemy_places.nearest(self.craft.at)[0].tag
        for idea, measure in MEASURES.items():
            if self.has(idea) and view.enemies:
                first, *others = sorted(view.enemies, key=measure)
                if others and measure(first) == measure(others[0]):
                    raise Refusal(f"The {idea} could be {first.tag} or {others[0].tag}. Use its tag.")
                return first.tag
        if target := self.mentioned or target_of(view, self.craft):
            return target
        raise Refusal("No enemy is in sight. Name a place to go to, or search.")

    @property
    def targets(self) -> list[str]:
        """Whom to fire at, in turn. With none, the gunners choose."""
        terms = sorted(self.found.get("ENEMY", ()), key=lambda term: term.start)
        if len(terms) > 1 or (terms and "many" in terms[0].ideas):
            in_turn = self.has("or", "first", "last") or all(term.pause == "then" for term in terms[1:])
            if not in_turn:
                raise Refusal("Say which weapon takes which target, or which comes first, as in: fire at S1 or S2")
            return [tag for term in terms for tag in term.ideas["ENEMY"]]
        if self.has("ENEMY", *RANKINGS):
            return [self.enemy]
        if self.has("at will"):
            return []
        if self.mentioned:
            return [self.mentioned]
        standing = [order for order in orders_of(self.view, self.craft, Fire) if not (order.trigger or order.minutes)]
        return next((list(order.targets) for order in reversed(standing) if order.targets), [])

    @property
    def fitted(self) -> list[str]:
        """The codes of the ship's beams and rockets."""
        mounts = self.craft.weapons if isinstance(self.craft, Ship) else []
        codes = dict.fromkeys(mount.code for mount in mounts)
        return [code for code in codes if self.view.tables.weapons[code].kind in ("beam", "rocket")]

    @property
    def weapons(self) -> list[str]:
        """The ship's weapons among those named."""
        named = self.value("WEAPONS") or ()
        codes = [code for code in self.fitted if code in named]
        if named and not codes:
            raise CannotObey(f"{self.craft.tag} has no {' or '.join(map(self.view.tables.name, named))}.")
        return codes

    @property
    def heading(self) -> str | int:
        facing = self.value("DIRECTION" if self.has("DIRECTION") else "NUMBER")
        if facing % self.view.geometry.facing_step:
            raise Refusal(f"{self.view.geometry.facing_hint[:1].upper()}{self.view.geometry.facing_hint[1:]}.")
        return self.view.geometry.typed_heading(facing % 360)


# Each of these words picks the enemy that measures least.
MEASURES: dict[str, Callable[[Ship], float]] = {
    "weakest": lambda ship: ship.hull,
    "most damaged": lambda ship: ship.hull / ship.design.hull,
    "biggest": lambda ship: -ship.design.hull,
    "smallest": lambda ship: ship.design.hull,
}
RANKINGS = ("nearest", *MEASURES)
