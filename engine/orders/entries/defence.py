"""How a ship meets an attack: screens, masks, evasion, shooting seekers down and ICMs."""

from collections.abc import Hashable, Iterable
from typing import Any, Literal

from engine.common.refusal import Refusal
from engine.model.orders import Condition, Cover, Evade, Icm, Mask, Order, Raise, ShootSeekers
from engine.model.ships import Craft, Ship
from engine.model.tables import SCREENS
from engine.model.view import View
from engine.orders.entries import checks
from engine.orders.entries.base import Choice, Entry, Record, reads
from engine.rules.combat.defence import can_evade

Priority = Literal["first", "last", "never"]


class DefenceEntry(Entry[Record]):
    cleared_by = "defence"


class RaiseEntry(DefenceEntry[Raise]):
    record = Raise
    usage = {"raise stasis proton electron shields": "raise stasis, raise proton, raise electron or lower screens"}
    before_minute_one = True
    lasts = True
    single = True

    @reads('"raise" SYSTEM')
    def raise_screen(self, view: View, screen: str) -> Raise | Mask:
        if screen == "MS":
            return Mask()
        if screen not in SCREENS:
            raise Refusal("the screens are proton, electron and stasis")
        return Raise(screen)

    @reads('"lower" ("screen" | SYSTEM)')
    def lower_screen(self, view: View, screen: str | None = None) -> Raise:
        if screen and screen not in SCREENS:
            raise Refusal("only a proton, electron or stasis screen can be lowered")
        return Raise(None)

    def echo(self, view: View, order: Raise) -> str:
        return f"keep the {view.tables.name(order.screen)} up" if order.screen else "lower the screen"

    def choices(self, view: View, crafts: Iterable[Craft]) -> Iterable[Choice]:
        for screen in SCREENS:
            label = f"Raise the {view.tables.name(screen)}"
            yield Choice("doctrine", label, f"raise {screen}", "One screen is up at a time", 30)
        if any(isinstance(craft, Ship) and set(craft.defences) & set(SCREENS) for craft in crafts):
            yield Choice("doctrine", "Lower screens", "lower screens", "A screen draws some weapons in", 30)

    def why_ship_cannot(self, view: View, ship: Ship, order: Raise) -> str | None:
        return checks.why_not_fitted(view, ship, order.screen)


class MaskEntry(DefenceEntry[Mask]):
    record = Mask
    spellings = {"mask": ("masking screen",)}
    phrase = "release a masking screen when next holding course"
    menu = (Choice("doctrine", "Masking screen", "mask", "Blunts lasers both ways, until you manoeuvre", 30),)
    before_minute_one = True

    @reads('"mask"')
    def read(self, view: View) -> Mask:
        return Mask()

    def why_ship_cannot(self, view: View, ship: Ship, order: Mask) -> str | None:
        if why := checks.why_not_fitted(view, ship, "MS"):
            return why
        return None if order.trigger or ship.can_use("MS") else f"{ship.tag} cannot release a masking screen now"


class EvadeEntry(DefenceEntry[Evade]):
    record = Evade
    menu = (
        Choice(
            "doctrine",
            "Evade when attacked",
            "evade if risk >= 30",
            "Fighters and scouts dodge, and lose some control",
            30,
        ),
        Choice("defence", "Evade", "evade", ""),
    )

    @reads('"evade" [(IF | "when") conditions]')
    def read(self, view: View, *values: Any) -> Evade:
        conditions = values[-1]
        return Evade(conditions or ())

    @reads('"never" "evade"')
    def never(self, view: View) -> Evade:
        return Evade((Condition("risk", ">", 100),))

    def echo(self, view: View, order: Evade) -> str:
        return order.text if order.when else "evade on this move"

    def why_ship_cannot(self, view: View, ship: Ship, order: Evade) -> str | None:
        if can_evade(ship) or (ship.small and order.when):
            return None
        return f"{ship.tag} cannot evade: that takes a fighter or a scout, flying, with MR left"

    def slot(self, order: Evade) -> Hashable:
        return bool(order.when)


class ShootSeekersEntry(DefenceEntry[ShootSeekers]):
    record = ShootSeekers
    menu = (Choice("doctrine", "Shoot seekers first", "shoot seekers first", "Beams take seekers before ships", 30),)
    single = True

    @reads('"shoot" "seeker" priority')
    def read(self, view: View, priority: Priority) -> ShootSeekers:
        return ShootSeekers(priority)

    @reads('("first" | "last" | "never")', part="!priority")
    def priority(self, view: View, word: Priority) -> Priority:
        return word

    def echo(self, view: View, order: ShootSeekers) -> str:
        return {
            "first": "shoot seekers before ships",
            "last": "shoot seekers if no ship is in reach",
            "never": "never shoot at seekers",
        }[order.priority]

    def why_not_allowed(self, view: View, order: ShootSeekers) -> str | None:
        return checks.why_not_steered_seekers(view)


def _icms(count: int, none: str) -> str:
    return "1 ICM" if count == 1 else f"{count or none} ICMs"


class IcmEntry(DefenceEntry[Icm]):
    record = Icm
    spellings = {"icm": ("icms",), "v": ("vs", "against")}
    usage = {"icm": "icm 2 v torpedo keep 1, or icm 0"}
    single = True

    @reads('"icm" NUMBER ["v" SYSTEM] ["keep" NUMBER]')
    def read(self, view: View, count: float, against: str | None, keep: float | None) -> Icm:
        return Icm(checks.whole(count, 0, 99), against, checks.whole(keep or 0, 0, 99))

    def echo(self, view: View, order: Icm) -> str:
        missile = view.tables.name(order.against) if order.against else "missile"
        words = f"answer each {missile} with {_icms(order.count, 'no')}"
        return f"{words}, keeping {order.keep}" if order.keep else words

    def choices(self, view: View, crafts: Iterable[Craft]) -> Iterable[Choice]:
        hint = "Against each torpedo, rocket, mine or seeker"
        for count in (4, 0):
            yield Choice("doctrine", _icms(count, "No"), f"icm {count}", hint, 30)
        for count in (0, 1, 2, 4):
            yield Choice("defence", _icms(count, "No"), f"icm {count}", hint, 1)

    def why_not_allowed(self, view: View, order: Icm) -> str | None:
        weapon = view.tables.weapons.get(order.against or "")
        if order.against and not (weapon and weapon.per_icm):
            return "ICMs stop only torpedoes, rockets, mines and seekers"
        return None

    def why_ship_cannot(self, view: View, ship: Ship, order: Icm) -> str | None:
        return checks.why_not_fitted(view, ship, "ICM")

    def slot(self, order: Icm) -> Hashable:
        return order.against

    def replaces(self, order: Icm, earlier: Order) -> bool:
        """An order against all missiles replaces those against single ones."""
        return isinstance(earlier, Icm) and not (order.against or order.minutes or order.trigger or earlier.trigger)

    def overrides(self, order: Icm, shared: Order) -> bool:
        return self.replaces(order, shared)

    def is_general(self, order: Icm) -> bool:
        return not order.against


class CoverEntry(DefenceEntry[Cover]):
    record = Cover
    phrase = "cover {0.target} with ICMs"

    @reads('"cover" SHIP')
    def read(self, view: View, friend: str) -> Cover:
        return Cover(friend)

    def why_not_target(self, view: View, order: Cover) -> str | None:
        return checks.why_not_friend(view, order.target)

    def why_ship_cannot(self, view: View, ship: Ship, order: Cover) -> str | None:
        return checks.why_not_another(ship, order.target) or checks.why_not_fitted(view, ship, "ICM")
