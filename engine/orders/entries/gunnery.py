"""What a ship fires and launches, at whom, and within what limits."""

from collections import Counter
from collections.abc import Hashable, Iterable
from typing import Any, TypeVar

from msgspec.structs import replace

from engine.common.refusal import Refusal
from engine.model.orders import (
    Conditions,
    Fire,
    Gunnery,
    LaunchSeeker,
    Limits,
    Order,
    ShootSeekers,
    Wake,
    conditions_text,
)
from engine.model.ships import Craft, Ship
from engine.model.tables import SEEKER
from engine.model.view import View
from engine.orders.entries import checks
from engine.orders.entries.base import Choice, Entry, reads

Shooting = TypeVar("Shooting", bound=Gunnery)
# A limit on fire is the name of the field that it sets, and its value.
Clause = tuple[str, Any]


def _limits_in_words(view: View, order: Gunnery) -> str:
    words = ""
    if order.when:
        words += f" only when {conditions_text(order.when)}"
    if order.salvo:
        words += f" in salvos of {order.salvo}"
    if order.aim:
        words += f" aiming for the {view.tables.name(order.aim)}"
    if order.keep is not None:
        words += f" keeping {order.keep} back"
    return words


class GunneryEntry(Entry[Shooting]):
    measures = "odds"
    cleared_by = "fire"
    ends_line = True

    def why_not_allowed(self, view: View, order: Shooting) -> str | None:
        return None if view.rules.launchers.allows(order.salvo or 1) else "it needs the salvos option"

    def why_ship_cannot(self, view: View, ship: Ship, order: Shooting) -> str | None:
        return None if ship.weapons else f"{ship.tag} has no weapons"


class FireEntry(GunneryEntry[Fire]):
    record = Fire
    spellings = {
        "fire": ("attack", "target", "shoot at", "open fire", "fire on", "fire all", "fire everything"),
        "at": ("with",),
        "hold": ("cease",),
        "else": ("or",),
    }
    usage = {
        "fire shoot lasers rockets": "fire at S1 else S2; LC LB at S1; torpedo when range <= 4",
        "firing": "hold fire",
    }
    menu = (Choice("fire", "Hold fire", "hold fire", "Fire nothing until told to"),)

    @reads("guns targets clauses")
    def fire(
        self, view: View, weapons: tuple[str, ...], targets: tuple[str, ...], clauses: tuple[Clause, ...]
    ) -> list[Fire]:
        limits = dict(clauses)
        if len(limits) < len(clauses):
            raise Refusal("a limit is given twice; join conditions with “and”")
        return [Fire(**limits, weapon=weapon, targets=targets).rewritten() for weapon in weapons or (None,)]

    @reads('("fire" | "everything") "else" targets clauses')
    def fire_the_rest(self, view: View, targets: tuple[str, ...], clauses: tuple[Clause, ...]) -> list[Fire]:
        return [replace(order, rest=True).rewritten() for order in self.fire(view, (), targets, clauses)]

    @reads('"hold" guns')
    def hold(self, view: View, weapons: tuple[str, ...]) -> list[Fire]:
        return [Fire(weapon=weapon, hold=True).rewritten() for weapon in weapons or (None,)]

    @reads('("fire" WEAPON* | WEAPON+)', part="guns")
    def guns(self, view: View, *weapons: str) -> tuple[str, ...]:
        return checks.listed(weapons)

    @reads('("at"? SHIP ("else" SHIP)* | "at" "will")?', part="targets")
    def targets(self, view: View, *tags: str) -> tuple[str, ...]:
        return checks.listed(tags)

    @reads("(limit | postfix)*", part="clauses")
    def clauses(self, view: View, *clauses: Clause) -> tuple[Clause, ...]:
        return checks.listed(clauses)

    @reads("IF conditions", part="postfix")
    def postfix(self, view: View, _if: str, conditions: Conditions) -> Clause:
        return "when", conditions

    def echo(self, view: View, order: Fire) -> str:
        weapon = f"the {view.tables.name(order.weapon)}" if order.weapon else None
        if order.hold:
            return f"hold {weapon or 'fire'}"
        verb = f"fire {weapon}" if weapon else "fire everything else" if order.rest else "fire"
        targets = (tag + checks.unless_enemy(view, tag) for tag in order.targets)
        return f"{verb} at {', or else '.join(targets) or 'the best target'}{_limits_in_words(view, order)}"

    def why_not_target(self, view: View, order: Fire) -> str | None:
        for tag in order.targets:
            if why := checks.why_not_ship(view, tag, enemy=True, or_seeker=view.rules.takes(ShootSeekers)):
                return why
        return None

    def why_ship_cannot(self, view: View, ship: Ship, order: Fire) -> str | None:
        return checks.why_not_fitted(view, ship, order.weapon) or super().why_ship_cannot(view, ship, order)

    def slot(self, order: Fire) -> Hashable:
        return order.weapon

    def contradicts_next(self, order: Fire) -> bool:
        """A second fire order shares the mounts with the first, unless the first holds fire."""
        return order.hold

    def replaces(self, order: Fire, earlier: Order) -> bool:
        """An order for all weapons replaces those for single ones."""
        if order.weapon or order.rest or order.minutes or order.trigger:
            return False
        return isinstance(earlier, Fire) and not earlier.trigger and earlier.after is None

    def overrides(self, order: Fire, shared: Order) -> bool:
        if order.after is not None or not isinstance(shared, Fire):
            return False
        return bool(order.hold or shared.targets) and self.replaces(order, shared)

    def is_general(self, order: Fire) -> bool:
        return not order.weapon


class LimitsEntry(GunneryEntry[Limits]):
    record = Limits
    usage = {"aim": "fire at S1 aim drive"}
    single = True

    @reads("limit")
    def read(self, view: View, clause: Clause) -> Limits:
        field, value = clause
        return replace(Limits(), **{field: value})

    @reads('"when" conditions', part="limit")
    def when(self, view: View, conditions: Conditions) -> Clause:
        return "when", conditions

    @reads('"keep" NUMBER', part="limit")
    def keep(self, view: View, rounds: float) -> Clause:
        return "keep", checks.whole(rounds, 0, 99)

    @reads('"salvo" NUMBER', part="limit")
    def salvo(self, view: View, rounds: float) -> Clause:
        return "salvo", checks.whole(rounds, 1, 99)

    @reads('"aim" "at"? SYSTEM', part="limit")
    def aim(self, view: View, system: str) -> Clause:
        return "aim", system

    def echo(self, view: View, order: Limits) -> str:
        return f"fire{_limits_in_words(view, order)}"

    def choices(self, view: View, crafts: Iterable[Craft]) -> Iterable[Choice]:
        hint = f"To stop a runner. At {view.tables.combat.aimed_shot} off the odds, it loses a straight fight"
        yield Choice("doctrine", "Aim for drives", "aim drive", hint, 40)

    def slot(self, order: Limits) -> Hashable:
        return tuple(order.limits())


class LaunchSeekerEntry(Entry[LaunchSeeker]):
    record = LaunchSeeker
    usage = {"launch seeker": "launch seeker at S1 (vector rules), drop seeker (the others), or launch fighters"}
    phrase = "launch a seeker at {0.target}"
    menu = (Choice("doctrine", "Launch a seeker", "launch seeker at {}", "One, at the target", 20),)
    cleared_by = "fire"

    @reads('"launch" "seeker" "at"? SHIP')
    def read(self, view: View, target: str) -> LaunchSeeker:
        return LaunchSeeker(target)

    def why_not_allowed(self, view: View, order: LaunchSeeker) -> str | None:
        return checks.why_not_steered_seekers(view)

    def why_not_target(self, view: View, order: LaunchSeeker) -> str | None:
        target = view.ships.get(order.target)
        return checks.why_not_ship(view, order.target, enemy=True) or (
            checks.why_not_arrived(target) if target else None
        )

    def why_ship_cannot(self, view: View, ship: Ship, order: LaunchSeeker) -> str | None:
        return checks.why_not_loaded(view, ship, SEEKER)

    def why_not_together(self, view: View, ship: Ship, orders: list[LaunchSeeker]) -> str | None:
        spans = [order.minutes for order in orders if order.minutes]
        launches = Counter(minute for first, last in spans for minute in range(first, last + 1))
        racks = len(ship.systems(SEEKER))
        for minute, count in launches.items():
            if count > racks:
                return f"{ship.tag} launches {racks} a minute, and minute {minute} asks for {count}. Spread them out."
        return None

    def round_used(self, order: LaunchSeeker) -> str:
        return SEEKER


class WakeEntry(Entry[Wake]):
    record = Wake
    phrase = "wake and hunt the nearest ship of any side"
    menu = (Choice("doctrine", "Wake seekers", "wake", "They hunt the nearest ship of any side", 20),)
    before_minute_one = True

    @reads('"wake"')
    def read(self, view: View) -> Wake:
        return Wake()

    def why_not_allowed(self, view: View, order: Wake) -> str | None:
        return checks.why_not_dropped_seekers(view)

    def why_ship_cannot(self, view: View, ship: Ship, order: Wake) -> str | None:
        return checks.why_not_fitted(view, ship, SEEKER)
