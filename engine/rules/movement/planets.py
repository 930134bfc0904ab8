"""Orbits under every rule set: entering one, and being carried round."""

from collections.abc import Sequence

from engine.model.orders import Dock, Orbit
from engine.model.ships import Orbiting, Ship
from engine.rules.combat.mines import set_off_mines
from engine.rules.kinematics.gravity import side_of, well_of
from engine.rules.movement.docks import settle
from engine.rules.movement.manoeuvres import shed_mask, steering, tell_move
from engine.rules.play import Play
from engine.rules.standing_orders import goal_of
from engine.space.geometry import Geometry, Planet


def start_orbit(geometry: Geometry, planets: Sequence[Planet], planet: int, ship: Ship, heading: float) -> None:
    """A ship goes round the way that it was already passing."""
    clockwise = side_of(geometry, ship.at, heading, planets[planet].at) >= 0
    ship.orbit = Orbiting(planet, 60 if clockwise else -60)
    ship.speed, ship.velocity, ship.swung = 0, (0, 0), True


def enter_orbit(play: Play, ship: Ship) -> None:
    """A ship that has been told to orbit does so once it is in a well, and slow enough."""
    view, planets = play.view(ship.side), play.battle.planets
    if ship.orbit or not isinstance(goal_of(view, ship), Orbit) or steering(view, ship):
        return
    if (planet := well_of(play.geometry, planets, ship.at)) is not None:
        drift = view.drift(ship)
        if not play.rules.movement.can_orbit(view, ship, drift):
            play.warn(ship, "too-fast-to-orbit", planet=planets[planet].name)
            return
        heading = play.geometry.angle((0, 0), drift) if any(drift) else ship.facing
        if any(drift):
            shed_mask(play, ship)
        start_orbit(play.geometry, planets, planet, ship, heading)
        play.note(ship, "orbit-entered", planet=planets[planet].name)


def carry_round(play: Play, ship: Ship) -> None:
    """A ship that is to dock at a base in orbit holds its place, since it could never catch one up."""
    goal = goal_of(play.view(ship.side), ship)
    if ship.orbit and not (isinstance(goal, Dock) and play.battle.ships[goal.target].orbit):
        ship.track = play.rules.movement.expected(play.view(ship.side), ship)
        ship.at = ship.track[-1]
        ship.mask_age += ship.masked
        if ship.mask_age >= play.tables.combat.mask_orbit_turns:
            ship.mask_age = 0
            shed_mask(play, ship)


def advance_orbits(play: Play) -> None:
    """Where turns have minutes, orbiting ships move once, at the end of the turn (A14, G6)."""
    for ship in play.present() if play.battle.planets else ():
        if not ship.docked_at:
            enter_orbit(play, ship)
        if ship.orbit:
            carry_round(play, ship)
            tell_move(play, ship)
            settle(play, [ship])
            set_off_mines(play, [ship])
            ship.track = [ship.at]
