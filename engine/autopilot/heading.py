"""What the two pilots of speed-and-heading ships share: how good the end of a move is."""

from cmath import phase
from math import pi

from msgspec import Struct

from engine.autopilot.waypoints import Waypoint, plane, point, round_planets, to_watch
from engine.model.orders import Face, Order, Speed, Steady, Turn
from engine.model.ships import Craft, Ship
from engine.model.view import View
from engine.space.geometry import FASTEST, Point, unit

BOWS = [complex(*unit(degrees)) for degrees in range(360)]
FAR_OFF = 1_000


class Course(Struct, frozen=True, gc=False):
    speed: int
    turns: tuple[tuple[float, int], ...]  # how far into the move, and degrees
    at: Point
    facing: int
    steady: bool = False
    start: int | None = None  # the facing on leaving a dock or an orbit

    def strain(self, craft: Craft) -> int:
        return abs(self.speed - craft.speed) + len(self.turns) + self.steady

    def plot(self, craft: Craft) -> list[Order]:
        plot: list[Order] = [Speed(self.speed)]
        if not self.speed:
            return [*plot, Face(self.facing)] if self.facing != craft.facing else plot
        if self.start is not None:
            plot.append(Face(self.start))
        plot += [Turn(degrees, after=after) for after, degrees in self.turns]
        return [*plot, Steady()] if self.steady else plot


def faces_freely(view: View, craft: Craft) -> bool:
    return isinstance(craft, Ship) and bool(craft.mr and (craft.orbit or craft.docked_in)) and view.minute <= 1


def stopping_distance(speed: float, braking: float) -> float:
    """How far a ship goes in the turns after this one, slowing all it can."""
    turns = max(0, speed) // braking
    return turns * speed - braking * turns * (turns + 1) / 2


class Judge:
    """Weighs courses against a waypoint."""

    def __init__(self, view: View, craft: Craft, waypoint: Waypoint, spare: int) -> None:
        geometry = self.geometry = view.geometry
        if waypoint.captured and waypoint.at is not None and waypoint.drift:
            # Docking takes a full stop, so a ship gets a move ahead of a base that is under way, and waits.
            alongside = geometry.distance(craft.at, waypoint.at) <= geometry.close and 0 in speeds(view, craft, spare)
            ahead = point(geometry, plane(geometry, waypoint.at) + (0 if view.minute else waypoint.drift))
            waypoint = Waypoint(drift=0j) if alongside else Waypoint(ahead, waypoint.drift)
        self.view, self.craft, self.waypoint = view, craft, waypoint
        self.braking = max(0.1, min(craft.adf, spare)) * geometry.scale
        self.watch = to_watch(view, craft, waypoint)
        self.at = waypoint.at
        if waypoint.at is not None and waypoint.drift and view.minute:
            # Both sides move at once, so the waypoint will have gone on by the turn's end.
            self.at = point(geometry, plane(geometry, waypoint.at) + waypoint.drift * (10 - view.round) / 10)
            self.watch = self.at if self.watch == waypoint.at else self.watch
        self._there = 0j if self.at is None else plane(geometry, self.at)

    def aim(self) -> Point | None:
        """The point to steer for."""
        geometry, here, waypoint = self.geometry, self.craft.at, self.waypoint
        if self.at is None:
            if waypoint.drift:
                return point(geometry, plane(geometry, here) + waypoint.drift / abs(waypoint.drift) * FAR_OFF)
            return self.watch
        return geometry.ahead(self.at, geometry.angle(self.at, here), waypoint.near) if waypoint.near else self.at

    def bow(self, at: Point) -> complex:
        """The best way to be pointing, for a move that ends here; 0 if any will do."""
        geometry, waypoint = self.geometry, self.waypoint
        if self.at is not None:
            gap = self._gap(at)
            toward = self._there - plane(geometry, at)
            if gap > 0:
                toward += 0 if self.watch == self.at else waypoint.drift or 0
                return round_planets(self.view, at, toward, waypoint) if self.view.planets else toward
            if gap < 0:
                return -toward
        if waypoint.drift and (waypoint.at is None or waypoint.watch is None or waypoint.exact):
            return waypoint.drift
        return 0 if self.watch is None else plane(geometry, self.watch) - plane(geometry, at)

    def facing(self, at: Point, otherwise: int) -> int:
        bow = self.bow(at)
        return self.geometry.nearest_facing(phase(bow * 1j) * 180 / pi % 360) if bow else otherwise

    def cost(self, course: Course) -> float:
        geometry, waypoint, bow = self.geometry, self.waypoint, BOWS[course.facing]
        wanted = self.bow(course.at)
        off = abs(phase(wanted / bow)) if wanted else 0
        settled = waypoint.exact and not (waypoint.drift or self._gap(course.at))
        cost = off * geometry.scale * (0.05 if settled else 0.6) + course.strain(self.craft) / 100
        if 0 < course.speed < geometry.scale and off > 0.02 and not settled and waypoint.drift is not None:
            cost += 2 * geometry.scale  # too slow to turn at all (D5)
        if waypoint.drift is None:
            return cost + abs(course.speed - self.craft.speed) * FAR_OFF
        if self.at is None:
            return cost + abs(waypoint.drift - bow * course.speed) * 3
        along = ((self._there - plane(geometry, course.at)) / bow).real
        gap, excess = self._gap(course.at), course.speed - max(0, (waypoint.drift / bow).real)
        overshoot = max(0, stopping_distance(excess, self.braking) - self._room(gap, along))
        lag = stopping_distance(-excess, self.braking)
        return cost + abs(gap) + 1.5 * overshoot + lag / 2 + (0 if gap else abs(excess) / 20)

    def floor(self, course: Course) -> float:
        """A quick figure that a course's cost is never below."""
        return 0 if self.at is None or self.waypoint.drift is None else abs(self._gap(course.at))

    def stalls(self, course: Course) -> bool:
        """Whether the ship sits still short of the waypoint. Beside a planet, every first step can look worse."""
        return not (course.speed or self.craft.speed) and self.at is not None and self._gap(course.at) > 0

    def _room(self, gap: float, along: float) -> float:
        """How far the ship may still run while it slows, when the waypoint lies `along` its heading."""
        if gap < 0:
            return -gap
        if along <= 0:
            return 0
        return gap if self.waypoint.near or self.waypoint.exact else gap + self.waypoint.far / 2

    def _gap(self, at: Point) -> float:
        assert self.at is not None
        gap = self.waypoint.gap(self.geometry.distance(at, self.at))
        # Speeds are whole inches, so half an inch is as near as a ship on the table can be sure to come.
        return gap if abs(gap) >= 0.5 or (self.waypoint.captured and self.waypoint.far) else 0


def speeds(view: View, craft: Craft, spare: int) -> range:
    change = min(craft.thrust_left(view.turn), spare) * view.geometry.scale if view.minute <= 1 else 0
    return range(max(0, craft.speed - change), max(craft.speed, min(craft.speed + change, FASTEST)) + 1)
