"""The steps of a plot, which is flown as written, and the placings of a free set-up."""

from collections.abc import Hashable

from engine.common.refusal import Refusal
from engine.model.orders import Burn, Drop, Face, Forward, Place, Skim, Sow, Speed, Steady, Trim, Turn
from engine.model.ships import Ship
from engine.model.tables import MINE, SEEKER
from engine.model.view import View
from engine.orders.entries import checks
from engine.orders.entries.base import Entry, Record, reads
from engine.space.geometry import FASTEST, Point

# Plots differ by rule set, so the usage hint is the rule set's own example.
PLOT_EXAMPLE = "{plot}"


def _speed(view: View, speed: float) -> int:
    return checks.whole(view.geometry.read_speed(speed), 0, FASTEST)


class PlotEntry(Entry[Record]):
    cleared_by = "plot"

    def why_not_timed(self, view: View, order: Record) -> str | None:
        return "a condition can start a goal, such as flee, but not a plot" if order.trigger else None

    def why_not_allowed(self, view: View, order: Record) -> str | None:
        if view.rules.takes(type(order)):
            return None
        return f"a plot under the {view.rules.name} rules looks like: {view.rules.movement.example}"

    def why_ship_cannot(self, view: View, ship: Ship, order: Record) -> str | None:
        if why := checks.why_not_mobile(ship):
            return why
        return f"{ship.tag} has not arrived yet; give it a goal instead" if ship.fate == "due" else None


class SpeedEntry(PlotEntry[Speed]):
    record = Speed
    spellings = {"speed": ("speed to",)}
    usage = {"speed accelerate decelerate": PLOT_EXAMPLE}
    phrase = "speed {0.speed}"

    @reads('"speed" NUMBER')
    def read(self, view: View, speed: float) -> Speed:
        if speed < 0:
            raise Refusal("give the new speed, not the change")
        return Speed(_speed(view, speed))


class ForwardEntry(PlotEntry[Forward]):
    record = Forward
    spellings = {"fwd": ("forward", "ahead")}
    usage = {"fwd move straight": PLOT_EXAMPLE}
    phrase = "forward {0.distance:g}"

    @reads('"fwd" NUMBER')
    def read(self, view: View, distance: float) -> Forward:
        return Forward(view.geometry.read_distance(distance))


class TurnEntry(PlotEntry[Turn]):
    record = Turn
    spellings = {"left": ("turn left", "rotate left"), "right": ("turn right", "rotate right")}
    usage = {"left right turn rotate": PLOT_EXAMPLE}

    @reads('"left" [NUMBER]')
    def left(self, view: View, amount: float | None) -> Turn:
        return Turn(-self.right(view, amount).degrees)

    @reads('"right" [NUMBER]')
    def right(self, view: View, amount: float | None) -> Turn:
        """The amount is in hexsides on hexes, and in degrees on the table."""
        if amount is None:
            return Turn(60)
        return Turn(checks.whole(view.geometry.read_turn(amount), 1, 180))

    def echo(self, view: View, order: Turn) -> str:
        return f"turn {'right' if order.degrees > 0 else 'left'} {abs(order.degrees)}°"


class FaceEntry(PlotEntry[Face]):
    record = Face
    spellings = {"face": ("turn to", "rotate to")}
    usage = {"face": PLOT_EXAMPLE}

    @reads('"face" heading')
    def read(self, view: View, facing: int) -> Face:
        return Face(facing)

    def echo(self, view: View, order: Face) -> str:
        return f"face {view.geometry.heading(order.facing)}"


class BurnEntry(PlotEntry[Burn]):
    record = Burn
    spellings = {"burn": ("thrust",)}
    usage = {"burn": PLOT_EXAMPLE}
    phrase = "burn {0.points}"

    @reads('"burn" [NUMBER]')
    def read(self, view: View, points: float | None) -> Burn:
        return Burn(1 if points is None else checks.whole(points, 1, 10))


class TrimEntry(PlotEntry[Trim]):
    record = Trim
    usage = {"trim": PLOT_EXAMPLE}
    phrase = "trim 1"

    @reads('"trim"')
    def read(self, view: View) -> Trim:
        return Trim()


class SkimEntry(PlotEntry[Skim]):
    record = Skim
    phrase = "skim the planet"

    @reads('"skim"')
    def read(self, view: View) -> Skim:
        return Skim()


class SteadyEntry(PlotEntry[Steady]):
    record = Steady
    phrase = "spend 1 MR against gravity"

    @reads('"steady"')
    def read(self, view: View) -> Steady:
        return Steady()


class DropEntry(PlotEntry[Drop]):
    record = Drop
    spellings = {"drop": ("lay",), "mine": ("mines",), "seeker": ("seekers",)}
    usage = {"mine drop": "mine, once for each; in a free set-up, mine 10,7"}

    @reads('"drop"? "mine"')
    def mine(self, view: View) -> Drop:
        return Drop(MINE)

    @reads('"drop" "seeker"')
    def seeker(self, view: View) -> Drop:
        return Drop(SEEKER)

    def echo(self, view: View, order: Drop) -> str:
        return f"drop a {view.tables.name(order.weapon)}"

    def why_not_allowed(self, view: View, order: Drop) -> str | None:
        if why := super().why_not_allowed(view, order):
            return why
        return checks.why_not_dropped_seekers(view) if order.weapon == SEEKER else None

    def why_ship_cannot(self, view: View, ship: Ship, order: Drop) -> str | None:
        return checks.why_not_arrived(ship) or checks.why_not_loaded(view, ship, order.weapon)

    def round_used(self, order: Drop) -> str:
        return order.weapon


def _why_not_in_zone(view: View, at: Point) -> str | None:
    zone = view.zones.get(view.side or "")
    if zone is None:
        return "a place is only for a free set-up, before play"
    if view.geometry.distance(at, zone.centre) > zone.radius:
        return f"your set-up must be within {zone.radius:g} of {view.geometry.place(zone.centre)}"
    if any(view.geometry.distance(at, planet.at) <= view.geometry.close for planet in view.planets):
        return "there is a planet there"
    return None


class SowEntry(Entry[Sow]):
    record = Sow
    can_wait = False
    cleared_by = "plot"
    for_flight = False

    @reads('"drop"? "mine" point')
    def mine(self, view: View, at: Point) -> Sow:
        return Sow(MINE, at)

    @reads('"seeker" point')
    def seeker(self, view: View, at: Point) -> Sow:
        return Sow(SEEKER, at)

    def echo(self, view: View, order: Sow) -> str:
        return f"hide a {view.tables.name(order.weapon)} at {view.geometry.place(order.at)}"

    def why_not_allowed(self, view: View, order: Sow) -> str | None:
        if why := _why_not_in_zone(view, order.at):
            return why
        return checks.why_not_dropped_seekers(view) if order.weapon == SEEKER else None

    def why_ship_cannot(self, view: View, ship: Ship, order: Sow) -> str | None:
        return checks.why_not_arrived(ship) or checks.why_not_loaded(view, ship, order.weapon)

    def round_used(self, order: Sow) -> str:
        return order.weapon

    def slot(self, order: Sow) -> Hashable:
        return order.weapon


class PlaceEntry(Entry[Place]):
    record = Place
    can_wait = False
    cleared_by = "plot"
    single = True

    @reads('"place" point ["facing" heading] ["speed" NUMBER]')
    def read(self, view: View, at: Point, facing: int | None, speed: float | None) -> Place:
        return Place(at, facing, None if speed is None else _speed(view, speed))

    def echo(self, view: View, order: Place) -> str:
        words = f"start at {view.geometry.place(order.at)}"
        if order.facing is not None:
            words += f" facing {view.geometry.heading(order.facing)}"
        if order.speed is not None:
            words += f" at speed {order.speed}"
        return words

    def why_not_allowed(self, view: View, order: Place) -> str | None:
        return _why_not_in_zone(view, order.at)

    def why_ship_cannot(self, view: View, ship: Ship, order: Place) -> str | None:
        return checks.why_not_arrived(ship) or checks.why_not_mobile(ship)
