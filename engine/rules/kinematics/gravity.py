"""What planets do to a course under every rule set: crashes, wells and orbits."""

from collections.abc import Sequence
from itertools import pairwise

from engine.model.orders import Burn, Order, Speed, Trim
from engine.model.ships import Orbiting
from engine.rules.kinematics.motion import Motion
from engine.space.geometry import Geometry, Planet, Point, turn_between


def first_crash(geometry: Geometry, planets: Sequence[Planet], track: Sequence[Point]) -> Point | None:
    for a, b in pairwise(track):
        if touched := [at for planet in planets if (at := geometry.reaches(a, b, planet.at, geometry.close))]:
            return min(touched, key=lambda at: geometry.distance(a, at))
    return None


def well_of(geometry: Geometry, planets: Sequence[Planet], at: Point) -> int | None:
    """The index of the planet whose gravity well holds a point."""
    for index, planet in enumerate(planets):
        if planet.gravity and geometry.distance(at, planet.at) <= geometry.well:
            return index
    return None


def side_of(geometry: Geometry, at: Point, heading: float, planet: Point) -> int:
    """How far off a heading a planet lies, in degrees; right is positive."""
    return turn_between(round(heading), round(geometry.angle(at, planet)))


def next_in_orbit(geometry: Geometry, planets: Sequence[Planet], at: Point, orbit: Orbiting) -> Point:
    return geometry.revolve(at, planets[orbit.planet].at, orbit.degrees)


def leaves_orbit(motion: Motion, plot: Sequence[Order]) -> bool:
    thrusts = any(isinstance(step, Burn | Trim) or (isinstance(step, Speed) and step.speed) for step in plot)
    return (thrusts or motion.dodged) and motion.thrust_left > 0
