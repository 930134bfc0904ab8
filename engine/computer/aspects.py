"""The range and arc of many shots at once, read from a chart that the rule set's own geometry draws."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from engine.autopilot.waypoints import plane
from engine.computer.courses import Indexes, Places, clockwise
from engine.computer.firepower import OUT_OF_RANGE, Numbers
from engine.model.view import View
from engine.space.geometry import Arc, Geometry

CELLS = 2  # to a hex or an inch
NO_SHOT = OUT_OF_RANGE * len(Arc)
ASPECTS = NO_SHOT + len(Arc)


def aspects(view: View, shooters: Places, facings: Indexes, watching: NDArray[np.bool_], targets: Places) -> Indexes:
    """For each shooter and target, its place in a flattened table by range and arc."""
    chart = _chart(view.geometry)
    edge, depth = chart.shape[1] - 1, chart.shape[2] - 1
    # Each target is seen as if its shooter faced north.
    seen = (targets[None, :] - shooters[:, None]) * (CELLS * clockwise(-facings * ~watching))[:, None]
    across = np.minimum(np.abs(seen.real) + 0.5, edge).astype(np.intp)
    along = (seen.imag + (edge + 0.5)).clip(0, depth).astype(np.intp)
    found: Indexes = chart.take((across + (watching * (edge + 1))[:, None]) * (depth + 1) + along)
    if view.planets:
        berth = view.geometry.close + 0.3
        for spot in _among(view, np.concatenate([shooters, targets]), berth):
            found[passing(shooters[:, None], targets[None, :], spot) < berth] = NO_SHOT
    return found


def _among(view: View, places: Places, margin: float) -> list[complex]:
    """The planets in the box that these places span. No other can block a shot between them."""
    west, east = places.real.min() - margin, places.real.max() + margin
    north, south = places.imag.min() - margin, places.imag.max() + margin
    spots = (plane(view.geometry, planet.at) for planet in view.planets)
    return [spot for spot in spots if west <= spot.real <= east and north <= spot.imag <= south]


def at_range(view: View, distance: Numbers) -> Indexes:
    """The aspect of a target that is somewhere ahead."""
    hexes = np.ceil(distance / view.geometry.scale).clip(0, OUT_OF_RANGE).astype(np.intp)
    return hexes * len(Arc) + Arc.FORWARD


def passing(starts: Places, ends: Places, spot: complex | Places) -> Numbers:
    """How near each straight line comes to a spot."""
    line = ends - starts
    share = (((spot - starts) * line.conjugate()).real / (np.abs(line) ** 2 + 1e-6)).clip(0, 1)
    gaps: Numbers = np.abs(starts + share * line - spot)
    return gaps


@cache
def _chart(geometry: Geometry) -> Indexes:
    """The half plane east of a ship at the origin: first as it faces north, then as it turns to each target."""
    edge = OUT_OF_RANGE * geometry.scale * CELLS
    chart = np.full((2, edge + 1, 2 * edge + 1), NO_SHOT)
    for across, along in np.ndindex(edge, 2 * edge):
        at = geometry.from_xy(across / CELLS, (along - edge) / CELLS)
        hexes = geometry.base_hexes(geometry.range((0, 0), at))
        if hexes < OUT_OF_RANGE:
            for watching, facing in enumerate((0, geometry.bearing((0, 0), at))):
                chart[watching, across, along] = hexes * len(Arc) + geometry.arc((0, 0), facing, at)
    return chart
