"""The pilot under the vector rules: one minute's rotation and thrust."""

from engine.autopilot.guidance import guide
from engine.autopilot.inertia import BOWS, OFF_AXIS, WORTH_A_BURN, facing_for, swerve, wanted_velocity
from engine.autopilot.waypoints import Waypoint, plane, spare_points, to_watch, waypoint_for
from engine.model.orders import Burn, Face, Goal, Intercept, Order
from engine.model.ships import Craft, Seeker, Ship
from engine.model.view import View
from engine.rules.combat.stress import UNLIMITED
from engine.rules.kinematics.motion import turn_strain
from engine.rules.kinematics.vector import hexsides_a_minute
from engine.space.geometry import add, turn_between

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
    if braking < 2 and waypoint.exact and (creep := _creep(view, craft, waypoint, velocity)) is not None:
        return creep
    delay = (0.6 if craft.mr > 2 else 0.9) / min(1, braking)
    wanted = wanted_velocity(view, craft.at, waypoint, braking, delay)
    change = wanted - velocity
    slack = WORTH_A_BURN if waypoint.at is None else WORTH_A_BURN + abs(wanted - waypoint.drift) / 10
    if not craft.mr:
        bow = BOWS[craft.facing]
        return bow if (change / bow).real > slack else 0
    if abs(change) <= slack or (
        waypoint.watch and waypoint.far and _can_wait(view, craft, waypoint, velocity - waypoint.drift, change)
    ):
        return 0
    return change


def _can_wait(view: View, craft: Craft, waypoint: Waypoint, closing: complex, change: complex) -> bool:
    """Whether a burn that takes the bow guns off the target can be put off, and the ship still stop short of it."""
    assert waypoint.at is not None
    geometry, weapons = view.geometry, view.tables.weapons
    toward = plane(geometry, waypoint.at) - plane(geometry, craft.at)
    if waypoint.near or not isinstance(craft, Ship) or (change * toward.conjugate()).real > abs(change * toward) / 2:
        return False
    working = [weapons[gun.code] for gun in craft.weapons if not gun.out]
    reach = max([weapon.range for weapon in working if weapon.forward], default=0)
    if abs(toward) > reach * geometry.scale:
        return False
    run = closing * (abs(closing) / (2 * craft.adf * OFF_AXIS) + 0.5)
    left = toward - run
    return abs(left) <= waypoint.far * OFF_AXIS or (abs(left) < abs(toward) - 1 and abs(run) < abs(toward))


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
    turned = abs(turn_between(craft.facing, facing)) <= 60 * hexsides_a_minute(craft.mr)
    if turned and craft.thrust_left(view.turn) and _turn_cost(craft, facing) < spare:
        return [FACE[facing], BURN]
    return [FACE[facing]]


def _turn_cost(craft: Craft, facing: int) -> int:
    return turn_strain(craft, abs(turn_between(craft.facing, facing)) // 60)
