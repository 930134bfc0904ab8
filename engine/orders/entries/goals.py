"""Goals, which the autopilot flies turn after turn."""

from collections.abc import Iterable

from msgspec.structs import replace

from engine.model.orders import (
    Coast,
    Dock,
    FaceShip,
    Flee,
    Follow,
    Goto,
    HoldRange,
    Intercept,
    Match,
    Orbit,
    Order,
    Relative,
    Screen,
    Stop,
    steers,
)
from engine.model.ships import Craft, Ship
from engine.model.view import View
from engine.orders.entries import checks
from engine.orders.entries.base import Choice, Entry, Record, reads
from engine.rules.movement.docks import no_berth
from engine.space.geometry import Point

GOTO = "goto"  # This is the key of the one choice that needs a place typed in.


class GoalEntry(Entry[Record]):
    lasts = True
    cleared_by = "goal"
    single = True

    def why_ship_cannot(self, view: View, ship: Ship, order: Record) -> str | None:
        if isinstance(order, Relative) and (why := checks.why_not_another(ship, order.target)):
            return why
        return checks.why_not_mobile(ship)

    def overrides(self, order: Record, shared: Order) -> bool:
        return not order.trigger and steers(shared)


class InterceptEntry(GoalEntry[Intercept]):
    record = Intercept
    spellings = {"intercept": ("chase",)}
    usage = {"intercept approach close": "intercept S1 at 6"}

    @reads('"intercept" SHIP ["at"? "range"? NUMBER]')
    def read(self, view: View, target: str, distance: float | None) -> Intercept:
        return Intercept(target, None if distance is None else checks.length(distance))

    @reads('"intercept" SHIP ["at"? "range"? NUMBER] "together"')
    def together(self, view: View, target: str, distance: float | None) -> Intercept:
        return replace(self.read(view, target, distance), together=True)

    def echo(self, view: View, order: Intercept) -> str:
        distance = "" if order.range is None else f" at range {order.range:g}"
        return f"intercept {order.target}{distance}" + (
            " together, at the slowest ship's pace" if order.together else ""
        )

    def choices(self, view: View, crafts: Iterable[Craft]) -> Iterable[Choice]:
        yield Choice("attack", "Close in", "intercept {}", "Fly to where every weapon reaches the target", 1)
        if len(list(crafts)) > 1:
            hint = "Keep to the slowest ship's pace until the enemy is in range"
            yield Choice("attack", "Close together", "intercept {} together", hint, 1)
        alongside = f"intercept {{}} at {view.geometry.scale}"
        yield Choice("attack", "Point-blank", alongside, "Get right alongside the target", 3)


class HoldRangeEntry(GoalEntry[HoldRange]):
    record = HoldRange
    usage = {"hold keep": "hold range 8 from S1; hold course; hold fire; hold torpedo; torpedo keep 1"}
    phrase = "hold range {0.range:g} from {0.target}"
    menu = (
        Choice(
            "attack",
            "Stand off",
            "hold range {stand_off} from {}",
            "Keep the target at long beam range",
            2,
            key="stand off",
        ),
    )

    @reads('"hold" "range" NUMBER "from" SHIP')
    def read(self, view: View, distance: float, target: str) -> HoldRange:
        return HoldRange(target, checks.length(distance))


class MatchEntry(GoalEntry[Match]):
    record = Match
    phrase = "match course and speed with {0.target}"
    menu = (Choice("course", "Match course", "match {}", "Fly the target's course and speed"),)

    @reads('"match" SHIP')
    def read(self, view: View, target: str) -> Match:
        return Match(target)


class FaceShipEntry(GoalEntry[FaceShip]):
    record = FaceShip
    phrase = "keep the bow on {0.target}"
    menu = (Choice("attack", "Face the target", "face {}", "Keep the bow guns on it"),)

    @reads('"face" SHIP')
    def read(self, view: View, target: str) -> FaceShip:
        return FaceShip(target)


class GotoEntry(GoalEntry[Goto]):
    record = Goto
    spellings = {"goto": ("go to", "move to")}
    usage = {"goto": "goto 12,7, or for a ship: intercept S1"}

    @reads('"goto" point')
    def read(self, view: View, at: Point) -> Goto:
        return Goto(at)

    def echo(self, view: View, order: Goto) -> str:
        return f"go to {view.geometry.place(order.at)} and stop"

    def choices(self, view: View, crafts: Iterable[Craft]) -> Iterable[Choice]:
        if view.ruler:
            hint = "Type a place from the map's edges; it stops there"
            yield Choice("course", "Go to a place…", "goto {place}", hint, key=GOTO)


class StopEntry(GoalEntry[Stop]):
    record = Stop
    spellings = {"stop": ("brake",)}
    usage = {"stop position": "stop (to brake), or hold fire"}
    phrase = "brake to a stop"
    menu = (Choice("course", "Stop", "stop", "Brake to a halt"),)

    @reads('"stop"')
    def read(self, view: View) -> Stop:
        return Stop()


class CoastEntry(GoalEntry[Coast]):
    record = Coast
    spellings = {"coast": ("hold course",)}
    phrase = "coast"
    menu = (
        Choice("course", "Coast", "coast", "No thrust and no turns"),
        Choice("course", "Coast until contact", "coast until contact", "Coast, and be Ready until contact at once"),
    )

    @reads('"coast"')
    def read(self, view: View) -> Coast:
        return Coast()

    @reads('"coast" "until" "contact"')
    def until_contact(self, view: View) -> Coast:
        return Coast(until_contact=True)

    def resent(self, order: Coast) -> Coast:
        """The sheet must not make its captain Ready until contact a second time."""
        return replace(order, text="coast") if order.until_contact else order

    def why_ship_cannot(self, view: View, ship: Ship, order: Coast) -> str | None:
        return None


class OrbitEntry(GoalEntry[Orbit]):
    record = Orbit
    usage = {"orbit": "orbit, which takes the nearest planet"}
    phrase = "go into orbit"
    menu = (Choice("course", "Orbit", "orbit", "Circle the nearest planet"),)

    @reads('"orbit"')
    def read(self, view: View) -> Orbit:
        return Orbit()

    def why_not_allowed(self, view: View, order: Orbit) -> str | None:
        return None if any(planet.gravity for planet in view.planets) else "there is no planet to orbit"

    def why_ship_cannot(self, view: View, ship: Ship, order: Orbit) -> str | None:
        return checks.why_not_free(ship)


class DockEntry(GoalEntry[Dock]):
    record = Dock
    phrase = "dock at {0.target}"
    menu = (Choice("base", "Dock at {friend}", "dock {friend}", "Shelter and rearm there, or board a prize"),)

    @reads('"dock" "at"? SHIP')
    def read(self, view: View, base: str) -> Dock:
        return Dock(base)

    def why_not_target(self, view: View, order: Dock) -> str | None:
        prize = view.ships.get(order.target)
        if prize and prize.surrendered:
            return checks.why_not_ship(view, order.target)
        return checks.why_not_friend(view, order.target)

    def why_ship_cannot(self, view: View, ship: Ship, order: Dock) -> str | None:
        return super().why_ship_cannot(view, ship, order) or no_berth(view, ship, view.ships[order.target])


class FollowEntry(GoalEntry[Follow]):
    record = Follow
    phrase = "follow {0.target}"
    menu = (Choice("friend", "Follow {friend}", "follow {friend}", "Keep station on it"),)

    @reads('"follow" SHIP')
    def read(self, view: View, leader: str) -> Follow:
        return Follow(leader)


class ScreenEntry(GoalEntry[Screen]):
    record = Screen
    spellings = {"screen": ("screens",)}
    usage = {"screen": "screen U2 from S1, or raise stasis"}
    phrase = "stay between {0.target} and {0.threat}"
    menu = (Choice("friend", "Screen {friend}", "screen {friend} from {}; cover {friend}", "Guard it from the target"),)

    @reads('"screen" SHIP "from" SHIP')
    def read(self, view: View, target: str, threat: str) -> Screen:
        return Screen(target, threat)

    def why_not_target(self, view: View, order: Screen) -> str | None:
        return checks.why_not_ship(view, order.threat, enemy=True) or checks.why_not_ship(view, order.target)


class FleeEntry(GoalEntry[Flee]):
    record = Flee
    spellings = {"flee": ("retreat",)}
    usage = {"flee": "flee, which runs from every enemy"}
    phrase = "flee"
    menu = (Choice("course", "Flee", "flee", "Run, and leave the battle once well clear"),)

    @reads('"flee"')
    def read(self, view: View) -> Flee:
        return Flee()
