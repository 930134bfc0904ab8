"""Every goal as one description: where to be, how fast, and what to face."""

from cmath import phase, rect
from math import asin, dist

from msgspec import Struct
from msgspec.structs import replace

from engine.autopilot.company import COMPANY, pace_setter
from engine.model.orders import (
    Dock,
    FaceShip,
    Flee,
    Follow,
    Goal,
    Goto,
    HoldRange,
    Intercept,
    Match,
    Orbit,
    Relative,
    Screen,
    Stop,
)
from engine.model.ships import Craft, Ship
from engine.model.view import View
from engine.rules.combat.stress import UNLIMITED, points_within, risk_per_point, stress_limit
from engine.space.geometry import FASTEST, Geometry, Point, turn_between


class Waypoint(Struct, frozen=True, gc=False):
    """Velocities are complex numbers: a turn's travel east and south, in drawing coordinates."""

    at: Point | None = None  # None: anywhere
    drift: complex | None = None  # of `at`, or else the velocity to reach. None: keep the present one
    near: float = 0
    far: float = 0  # the ship belongs between these distances from `at`
    watch: Point | None = None  # None: the nearest enemy
    captured: bool = False  # a dock or an orbit takes the ship over when it arrives
    guns: float = 0  # in an attack, the range within which the bow stays on `at`

    def gap(self, distance: float) -> float:
        """How much is left to close; negative when too near."""
        return distance - self.far if distance > self.far else min(0, distance - self.near)

    @property
    def exact(self) -> bool:
        return self.at is not None and not self.far


def plane(geometry: Geometry, point: Point) -> complex:
    east, south = geometry.xy(point)
    return complex(east, south)


def point(geometry: Geometry, spot: complex) -> Point:
    return geometry.from_xy(spot.real, spot.imag)


def facing_toward(facing: int, wanted: int, hexsides: int) -> int:
    """The facing nearest to the wanted one that so many hexsides of turn can reach."""
    return (facing + max(-60 * hexsides, min(60 * hexsides, turn_between(facing, wanted)))) % 360


def waypoint_for(view: View, craft: Craft, goal: Goal) -> Waypoint | None:
    """The waypoint that a goal comes to now, or None where there is nothing to steer for."""
    if isinstance(goal, Intercept) and goal.together and (leader := pace_setter(view, craft)):
        return _in_company(view, craft, leader, goal)
    if isinstance(goal, Relative):
        return _relative(view, craft, goal)
    if isinstance(goal, Goto):
        return Waypoint(goal.at, 0j)
    if isinstance(goal, Stop):
        return Waypoint(drift=0j)
    if isinstance(goal, Orbit):
        return _orbit(view, craft)
    return _escape(view, craft) if isinstance(goal, Flee) else None


def whereabouts(view: View, tag: str) -> tuple[Point, complex] | None:
    """A craft's place and velocity; for one out of sight, where it would have coasted to."""
    geometry = view.geometry
    if craft := view.craft(tag):
        return craft.at, plane(geometry, view.drift(craft))
    if tag in view.ships or not (seen := view.own.sightings.get(tag)):
        return None
    drift = plane(geometry, seen.drift)
    turns = view.turn - seen.turn + max(0, view.minute - 1) / 10
    return point(geometry, plane(geometry, seen.at) + drift * turns), drift


def to_watch(view: View, craft: Craft, waypoint: Waypoint) -> Point | None:
    """What the bow should point at when nothing else needs it."""
    if waypoint.watch is not None:
        return waypoint.watch
    weapons = view.tables.weapons
    if not isinstance(craft, Ship) or not view.enemies or not any(weapons[gun.code].forward for gun in craft.weapons):
        return None
    here = view.geometry.xy(craft.at)
    gaps = [dist(here, there) for there in view.enemy_xy]
    return view.enemies[gaps.index(min(gaps))].at


def spare_points(view: View, craft: Craft) -> int:
    """The ADF and MR points that a goal may still use under the ship's stress limit."""
    if isinstance(craft, Ship) and risk_per_point(craft):
        return points_within(view, craft, stress_limit(view, craft))
    return UNLIMITED


def fighting_range(view: View, craft: Craft) -> int:
    """The range at which all of its working weapons reach."""
    if not isinstance(craft, Ship):
        return 0
    weapons = view.tables.weapons
    shortest = 0
    for gun in craft.weapons:
        reach = weapons[gun.code].range
        if reach and not gun.out and gun.rounds != 0 and (not shortest or reach < shortest):
            shortest = reach
    return (shortest or 1) * view.geometry.scale


def forward_reach(view: View, craft: Craft) -> int:
    """The longest range of its working forward weapons."""
    weapons, longest = view.tables.weapons, 0
    for gun in craft.weapons if isinstance(craft, Ship) else ():
        if weapons[gun.code].forward and not gun.out and gun.rounds != 0:
            longest = max(longest, weapons[gun.code].range)
    return longest * view.geometry.scale


def round_planets(view: View, at: Point, wanted: complex, waypoint: Waypoint) -> complex:
    """Bends a wanted velocity or heading to clear any planet that lies before the waypoint."""
    geometry = view.geometry
    for planet in view.planets if wanted else ():
        toward = plane(geometry, planet.at) - plane(geometry, at)
        berth: float = geometry.well + 1 if planet.gravity else geometry.close + 2
        if waypoint.at is not None:
            beyond = geometry.distance(waypoint.at, planet.at)
            if geometry.distance(at, waypoint.at) < abs(toward):
                continue
            # A ship bound for orbit aims beside the planet, at the inside of its well.
            berth = max(geometry.close + 1.05, min(berth, beyond or geometry.well - 1))
        cone, off = asin(berth / max(berth, abs(toward))), phase(wanted / (toward or 1))
        if abs(off) < cone:
            wanted = rect(abs(wanted), phase(toward) + (cone if off >= 0 else -cone))
    return wanted


def _relative(view: View, craft: Craft, goal: Relative) -> Waypoint | None:
    if not (found := whereabouts(view, goal.target)):
        return None
    at, drift = found
    other = view.ships.get(goal.target)
    watch = None if other and view.relations.is_friend(craft.side, other) else at
    if other and other.side == view.mover and not other.flown and not isinstance(goal, Dock):
        at = point(view.geometry, plane(view.geometry, at) + drift)  # a friend that has yet to make its move
    match goal:
        case Intercept():
            far = fighting_range(view, craft) if goal.range is None else goal.range
            attacks = other and view.relations.is_enemy(craft.side, other)
            return Waypoint(at, drift, 0, far, watch, guns=forward_reach(view, craft) if attacks else 0)
        case HoldRange():
            return Waypoint(at, drift, goal.range, goal.range, watch)
        case Match():
            return Waypoint(None, drift, watch=watch)
        case FaceShip():
            return Waypoint(watch=at)
        case Follow():
            return Waypoint(at, drift, 0, view.geometry.scale, watch)
        case Dock():
            return Waypoint(_berth(view, craft, other) if other and other.orbit else at, drift, captured=True)
        case Screen():
            return _between(view, at, drift, goal.threat)
    return None


def _in_company(view: View, craft: Craft, leader: Ship, goal: Intercept) -> Waypoint | None:
    """A ship keeps station on the one that sets the pace, and watches its own target."""
    station, found = _relative(view, craft, Follow(leader.tag)), whereabouts(view, goal.target)
    return replace(station, far=COMPANY * view.geometry.scale, watch=found[0]) if station and found else None


def _berth(view: View, craft: Craft, station: Ship) -> Point:
    """The nearest place on a station's orbit, to wait for it at."""
    assert station.orbit
    geometry, centre = view.geometry, view.planets[station.orbit.planet].at
    stops = (geometry.revolve(station.at, centre, degrees) for degrees in range(0, 360, 60))
    return min(stops, key=lambda at: geometry.distance(craft.at, at))


def _between(view: View, ward: Point, drift: complex, threat: str) -> Waypoint:
    geometry = view.geometry
    if not (found := whereabouts(view, threat)):
        return Waypoint(ward, drift, 0, geometry.scale)
    # On the table a screen stands in the line of fire. On hexes it shares the ward's hex, to lend it ICMs.
    post = geometry.ahead(ward, geometry.angle(ward, found[0]), geometry.close)
    return Waypoint(post, drift, watch=found[0])


def _orbit(view: View, craft: Craft) -> Waypoint | None:
    geometry = view.geometry
    planets = [planet.at for planet in view.planets if planet.gravity]
    if not planets:
        return None
    return Waypoint(min(planets, key=lambda at: geometry.distance(craft.at, at)), 0j, 0, geometry.well, captured=True)


def _escape(view: View, craft: Craft) -> Waypoint:
    here = plane(view.geometry, craft.at)
    offsets = [here - complex(*there) for there in view.enemy_xy]
    away = sum((offset / abs(offset) ** 3 for offset in offsets if offset), 0j)
    away = (
        away
        or plane(view.geometry, view.drift(craft))
        or plane(view.geometry, view.geometry.ahead((0, 0), craft.facing, 1))
    )
    return Waypoint(drift=away / abs(away) * FASTEST / 2)
