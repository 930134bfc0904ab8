"""What the two pilots of coasting ships share: the velocity to want, and how to miss a planet."""

from cmath import phase
from math import pi, sqrt

from engine.autopilot.waypoints import Waypoint, plane, round_planets
from engine.model.view import View
from engine.space.geometry import Point, unit

BOWS = {facing: complex(*unit(facing)) for facing in range(0, 360, 60)}
# Thrust between two hex directions takes both, and so gives less than along one.
OFF_AXIS = 0.87
WORTH_A_BURN = 0.6  # a point of thrust that closes less of the error than this only adds as much elsewhere


def facing_for(change: complex) -> int:
    return round(phase(change * 1j) * 3 / pi) % 6 * 60


def wanted_velocity(view: View, at: Point, waypoint: Waypoint, braking: float, delay: float) -> complex:
    """The fastest approach that a ship can still stop from, if it starts to brake `delay` turns from now."""
    assert waypoint.drift is not None
    geometry = view.geometry
    if waypoint.at is None:
        return round_planets(view, at, waypoint.drift, waypoint) if view.planets else waypoint.drift
    gap = waypoint.gap(geometry.distance(at, waypoint.at))
    if not gap:
        return waypoint.drift
    toward = plane(geometry, waypoint.at) - plane(geometry, at) or 1j
    lag = braking * OFF_AXIS * delay
    speed = max(1, sqrt(lag * lag + 2 * braking * OFF_AXIS * abs(gap)) - lag)
    wanted = waypoint.drift + toward * ((speed if gap > 0 else -speed) / abs(toward))
    return round_planets(view, at, wanted, waypoint) if view.planets else wanted


def swerve(view: View, at: Point, velocity: complex, braking: float) -> complex | None:
    """The way to thrust, if coasting on would hit a planet and it is late to stop."""
    geometry, speed = view.geometry, abs(velocity)
    for planet in view.planets if speed else ():
        toward = plane(geometry, planet.at) - plane(geometry, at)
        along = toward / velocity * speed
        room = along.real - geometry.close
        if along.real > 0 and abs(along.imag) < geometry.close + 1 and room < speed * (speed / (2 * braking) + 1):
            return velocity / speed * complex(-0.3, -1 if along.imag > 0 else 1)
    return None
