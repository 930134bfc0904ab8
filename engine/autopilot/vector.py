"""The pilot under the vector rules: one minute's rotation and thrust."""

from engine.autopilot.guidance import guide
from engine.autopilot.inertia import BOWS, WORTH_A_BURN, facing_for, swerve, wanted_velocity
from engine.autopilot.waypoints import Waypoint, plane, spare_points, to_watch, waypoint_for
from engine.model.orders import Burn, Face, Goal, Intercept, Order
from engine.model.ships import Craft, Seeker
from engine.model.view import View
from engine.rules.combat.stress import UNLIMITED
from engine.rules.kinematics.motion import turn_strain
from engine.rules.kinematics.vector import hexsides_a_minute, minutes_to_turn
from engine.rules.timing import MINUTES
from engine.space.geometry import Arc, add, turn_between

FACE = {facing: Face(facing) for facing in BOWS}
BURN = Burn()


def steer(view: View, craft: Craft, goal: Goal) -> list[Order]:
    spare = spare_points(view, craft)
    if isinstance(craft, Seeker) and isinstance(goal, Intercept) and not goal.range:
        change = guide(view, craft, goal.target)
        return _burn(view, craft, change, spare) if change else []
    if not (waypoint := waypoint_for(view, craft, goal)):
        return []
    if craft.adf:
        velocity = plane(view.geometry, craft.velocity)
        if view.planets and (escape := swerve(view, craft.at, velocity, craft.adf)):
            return _burn(view, craft, escape, UNLIMITED)
        if _in_firefight(view, craft, waypoint, velocity):
            return _attack(view, craft, waypoint, velocity, spare)
        # With its thrust spent, it starts to turn for the next turn's burn in time.
        ready = spare and (craft.thrust_left(view.turn) or (view.round >= 8 and craft.mr < 3))
        if ready and (change := _change(view, craft, waypoint, velocity, spare)):
            return _burn(view, craft, change, spare)
    watch = to_watch(view, craft, waypoint)
    if watch is None or watch == craft.at:
        return []
    facing = view.geometry.bearing(craft.at, watch)
    return [FACE[facing]] if facing != craft.facing and _turn_cost(craft, facing) <= spare else []


def _change(view: View, craft: Craft, waypoint: Waypoint, velocity: complex, spare: int) -> complex:
    """The change of velocity that is worth a burn, or 0."""
    if waypoint.drift is None:
        return 0
    braking = craft.adf if spare == UNLIMITED else min(craft.adf, max(1, spare - craft.mr))
    if waypoint.captured and waypoint.far:
        braking /= 2  # A ship bound for orbit comes in gently, so that it need not swerve from the planet (A14).
    if braking < 2 and waypoint.exact and (creep := _creep(view, craft, waypoint, velocity)) is not None:
        return creep
    delay = (0.6 if craft.mr > 2 else 0.9) / min(1, braking)
    wanted = wanted_velocity(view, craft.at, waypoint, braking, delay)
    change = wanted - velocity
    slack = WORTH_A_BURN if waypoint.at is None else WORTH_A_BURN + abs(wanted - waypoint.drift) / 10
    if not craft.mr:
        bow = BOWS[craft.facing]
        return bow if (change / bow).real > slack else 0
    return change if abs(change) > slack else 0


def _in_firefight(view: View, craft: Craft, waypoint: Waypoint, velocity: complex) -> bool:
    """Whether its forward weapons reach the target, or will by the time that the bow could come round."""
    if not waypoint.guns or waypoint.at is None:
        return False
    geometry = view.geometry
    toward = plane(geometry, waypoint.at) - plane(geometry, craft.at) or 1j
    closing = ((velocity - (waypoint.drift or 0)) / toward).real * abs(toward)
    run = max(0, closing) * minutes_to_turn(craft.mr, 180) / MINUTES
    return geometry.distance(craft.at, waypoint.at) - run <= waypoint.guns


def _attack(view: View, craft: Craft, waypoint: Waypoint, velocity: complex, spare: int) -> list[Order]:
    """The bow stays on the target, and the ship burns only where that allows it and its hull is safe from the strain.

    While the target lies between two firing lanes, the bow may go as far off as it can come back in a minute.
    """
    assert waypoint.at is not None
    geometry = view.geometry
    bearing = geometry.bearing(craft.at, waypoint.at) if waypoint.at != craft.at else craft.facing
    if (
        spare == UNLIMITED
        and craft.thrust_left(view.turn)
        and (change := _change(view, craft, waypoint, velocity, spare))
    ):
        arc = geometry.arc(craft.at, bearing, waypoint.at)
        swing = 60 * hexsides_a_minute(craft.mr) if arc is Arc.OUTSIDE else 0
        open_to_it = [bow for bow in BOWS if abs(turn_between(bearing, bow)) <= swing and _turns_at_once(craft, bow)]
        best = max(open_to_it, key=lambda bow: (change / BOWS[bow]).real, default=None)
        if best is not None and (change / BOWS[best]).real > max(WORTH_A_BURN, abs(change) / 3):
            return [BURN] if best == craft.facing else [FACE[best], BURN]
    return [FACE[bearing]] if craft.mr and bearing != craft.facing and _turn_cost(craft, bearing) <= spare else []


def _creep(view: View, craft: Craft, waypoint: Waypoint, velocity: complex) -> complex | None:
    """With one burn a turn, the last hexes are taken one at a time, stopping to change direction."""
    assert waypoint.at is not None
    geometry = view.geometry
    distance = geometry.distance(craft.at, waypoint.at)
    if distance > 3 or waypoint.drift:
        return None
    if not velocity:
        return plane(geometry, waypoint.at) - plane(geometry, craft.at)
    is_nearing = geometry.distance(add(craft.at, craft.velocity), waypoint.at) < distance
    return 0 if is_nearing and abs(velocity) < 1.1 else -velocity


def _burn(view: View, craft: Craft, change: complex, spare: int) -> list[Order]:
    facing = facing_for(change)
    along = change / BOWS[craft.facing]
    if facing == craft.facing or (along.real > 1 and along.real > abs(along.imag)):
        return [BURN] if craft.thrust_left(view.turn) else []
    if _turn_cost(craft, facing) > spare:
        return []
    if _turns_at_once(craft, facing) and craft.thrust_left(view.turn) and _turn_cost(craft, facing) < spare:
        return [FACE[facing], BURN]
    return [FACE[facing]]


def _turns_at_once(craft: Craft, facing: int) -> bool:
    return abs(turn_between(craft.facing, facing)) <= 60 * hexsides_a_minute(craft.mr)


def _turn_cost(craft: Craft, facing: int) -> int:
    return turn_strain(craft, abs(turn_between(craft.facing, facing)) // 60)
