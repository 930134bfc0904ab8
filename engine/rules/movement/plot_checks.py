"""Checking a plot against a ship's ADF and MR, and laying out its legs and turns."""

from collections.abc import Sequence

from msgspec.structs import replace

from engine.common.refusal import Refusal
from engine.model.orders import (
    Face,
    Forward,
    Order,
    Reactor,
    Speed,
    Steady,
    Turn,
)
from engine.model.ships import Craft, Ship
from engine.model.view import View
from engine.rules.kinematics.motion import rotation, thrust_for
from engine.rules.movement.manoeuvres import can_push
from engine.rules.standing_orders import active_order


def check_steering(craft: Craft, plot: Sequence[Order]) -> None:
    if not craft.mr and any(rotation(craft.facing, [step]) for step in plot):
        raise Refusal(f"{craft.tag} has no MR left, so it cannot turn. Repair its steering.")


def check_thrust(view: View, craft: Craft, points: int) -> None:
    if isinstance(craft, Ship) and view.rules.takes(Reactor):
        # The reactor is switched before the ship moves.
        switch = active_order(view, craft, Reactor)
        craft = replace(craft, reactor=not switch or switch.on)
        if points and not craft.reactor and craft.design.drive == "atomic":
            raise Refusal(f"{craft.tag} cannot thrust with its reactor off. Add: reactor on")
    left = craft.thrust_left(view.plotting_turn)
    if points > left:
        raise Refusal(f"{craft.tag} has {left} ADF to use this turn, and that plot takes {points}. Use less thrust.")


def plotted_speed(view: View, craft: Craft, plot: Sequence[Order]) -> int:
    speeds = {step.speed for step in plot if isinstance(step, Speed)}
    if len(speeds) > 1:
        raise Refusal(f"{craft.tag} has two speeds in one plot. Speed is set once, before the move.")
    speed = speeds.pop() if speeds else craft.speed
    check_thrust(view, craft, thrust_for(speed - craft.speed, view.geometry.scale))
    return speed


def stamp_legs(view: View, craft: Craft, plot: Sequence[Order], distance: int, flown: float = 0) -> list[Order]:
    """Stamps each step with how far into the move it comes. A step that is already stamped comes no sooner."""
    units, stamped = view.geometry.units, []
    for step in plot:
        flown = max(flown, step.after or 0)
        if isinstance(step, Forward):
            flown += step.distance
            if flown > distance + 1e-9:
                raise Refusal(
                    f"{craft.tag} moves {distance} {units} this turn, and its legs come to {flown:g}. "
                    "Shorten them, or change its speed."
                )
        stamped.append(replace(step, after=flown))
    return stamped


def check_turns(view: View, craft: Craft, plot: Sequence[Order], distance: int) -> None:
    """A moving ship turns one hexside at a time, with a hex (two inches) of travel before each (D5)."""
    check_steering(craft, plot)
    turns = [step for step in plot if isinstance(step, Turn | Face)]
    if not distance:
        return
    free = isinstance(craft, Ship) and (craft.orbit or craft.docked_at)
    turns = [step for step in turns if not (free and isinstance(step, Face) and not step.after)]
    leg, last = view.geometry.scale, 0.0
    for step in turns:
        if not isinstance(step, Turn):
            raise Refusal(f"Only a stopped ship can “{step.text}”. Under way, turn with: {view.rules.movement.example}")
        if abs(step.degrees) > 60:
            raise Refusal(f"{craft.tag} can turn 60 degrees at a time, so not “{step.text}”. Put a fwd between turns.")
        if (step.after or 0) - last < leg - 1e-9:
            raise Refusal(f"{craft.tag} must go forward {leg} before each turn. Put fwd {leg} before “{step.text}”.")
        last = step.after or 0
    used = len(turns) + any(isinstance(step, Steady) for step in plot)
    if used > max(0, craft.mr - craft.turns_used + can_push(craft)):
        left = max(0, craft.mr - craft.turns_used)
        raise Refusal(f"{craft.tag} has {left} MR to use this turn, and that plot takes {used}. Drop a turn.")
