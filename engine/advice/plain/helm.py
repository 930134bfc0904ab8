"""Changes of speed and course, written in each rule set's way."""

import dataclasses
from collections.abc import Sequence

from engine.advice.plain.meaning import CannotObey, Heard
from engine.advice.plain.phrasing import Instead
from engine.common.refusal import Refusal
from engine.model.orders import Burn, Face, FaceShip, Forward, Goto, Orbit, Order, PlotStep, Speed, Trim, Turn
from engine.model.ships import Craft
from engine.model.view import View
from engine.space.geometry import turn_between

HEXSIDE = 60


def _most(heard: Heard) -> int:
    if points := heard.craft.thrust_left(heard.view.plotting_turn):
        return points
    raise CannotObey(f"{heard.craft.tag} has no ADF to use this turn.")


def _speed_now(heard: Heard) -> int:
    view, craft = heard.view, heard.craft
    return craft.speed if view.rules.takes(Speed) else view.speed(craft)


def set_speed(heard: Heard, speed: int) -> list[str]:
    view, craft, now = heard.view, heard.craft, _speed_now(heard)
    if speed < 0:
        raise CannotObey(f"{craft.tag}'s speed is only {now}. To come to rest, say: stop")
    if view.rules.takes(Speed):
        return [f"speed {speed}"]
    if speed == now:
        return [] if heard.has_turned else ["coast"]
    if not speed:
        return ["stop"]
    if now and heard.has_turned:
        raise Refusal(f"After a turn, {craft.tag}'s old velocity still counts. Give the thrust instead, as in: burn 2")
    course = view.geometry.bearing((0, 0), craft.velocity) if now else craft.facing
    facing = course if speed > now else (course + 180) % 360
    steps = [] if facing == craft.facing else [f"face {view.geometry.typed_heading(facing)}"]
    # Where there is `trim`, a point of burn changes the velocity by two (B2).
    burn, trim = divmod(abs(speed - now), 2 if view.rules.takes(Trim) else 1)
    return [*steps, *([f"burn {burn}"] if burn else []), *(["trim"] if trim else [])]


def speed(heard: Heard) -> list[str]:
    if heard.has("CHANGE"):
        return set_speed(heard, _speed_now(heard) + heard.value("CHANGE"))
    if heard.has("PERCENT"):
        raise Refusal("That could be a share of its speed or of its thrust. Give a figure, as in: speed 3")
    if heard.lead("NUMBER") == "by" or heard.has("more"):
        raise Refusal("Say which way the speed changes, as in: speed +2")
    return set_speed(heard, heard.value("NUMBER"))


def _aimed(heard: Heard) -> list[str]:
    """Returns the rotation that comes before a thrust, if the words give one."""
    if heard.has("from") and not heard.has("away"):
        raise Refusal("Say whether that is toward it or away from it.")
    if heard.has("planet") and len(heard.view.planets) != 1:
        raise Refusal("Name the planet, or give a direction.")
    planet = heard.view.planets[0] if heard.has("planet") else heard.value("PLANET")
    if target := planet or (heard.has("ENEMY", "foe") and heard.view.craft(heard.enemy)):
        course = heard.view.geometry.bearing(heard.craft.at, target.at) + (180 if heard.has("away") else 0)
        return [f"face {heard.view.geometry.typed_heading(course % 360)}"]
    if heard.has("ENEMY", "foe"):
        raise Refusal(f"{heard.enemy} is out of sight. Give a direction.")
    if not heard.has("prograde", "retrograde"):
        return [f"face {heard.heading}"] if heard.has("DIRECTION") else []
    view, craft = heard.view, heard.craft
    if view.rules.takes(Speed) or not any(craft.velocity):
        raise CannotObey(f"{craft.tag} has no velocity to turn along or against.")
    course = view.geometry.bearing((0, 0), craft.velocity) + (180 if heard.has("retrograde") else 0)
    return [f"face {view.geometry.typed_heading(course % 360)}"]


def face(heard: Heard) -> list[str]:
    if heard.has("move") and not heard.has("face", "turn", "course", "head") and not heard.view.rules.takes(Speed):
        raise Refusal(f"Say how hard to thrust, as in: burn 2 {heard.heading}")
    return _aimed(heard) or [f"face {heard.heading}"]


def face_enemy(heard: Heard) -> list[str]:
    """Before a burn it is a step of the plot, since a goal would wait until the plot had been flown."""
    if heard.has("away"):
        return _aimed(heard)
    burns = {"burn", "faster", "floor it"} & set(heard.later) and not {"not", "down", "hold"} & set(heard.later)
    if burns and not heard.view.rules.takes(Speed):
        return _aimed(dataclasses.replace(heard, found={"foe": []}, mentioned=heard.enemy))
    return [f"face {heard.enemy}"]


def _has_flipped(heard: Heard) -> bool:
    """In `flip and burn against our velocity`, the flip is the turn that the burn needs."""
    return any(isinstance(order, Turn) and abs(order.degrees) == 180 for order in heard.earlier[-1:])


def faster(heard: Heard) -> list[str]:
    """A number is the new speed after `to`, and otherwise the change."""
    view, amount = heard.view, heard.value("NUMBER" if heard.has("NUMBER") else "CHANGE")
    steps = _aimed(heard)
    if heard.has("retrograde") and _has_flipped(heard):
        steps = [Instead(step) for step in steps]
    is_vague = heard.found.keys() == {"faster", "NUMBER"} and heard.found["faster"][0].word == "up"
    if is_vague and not heard.lead("NUMBER"):
        raise Refusal(f"Say “forward {amount}” or “accelerate {amount}”.")
    if amount == 0 and heard.lead("NUMBER") != "to":
        return steps or ["coast"]
    if heard.has("PERCENT"):
        amount = _most(heard) * heard.value("PERCENT") // 100
    if amount is None and heard.has("full", "floor it", "everything", "all"):
        amount = _most(heard) * (view.geometry.scale if view.rules.takes(Speed) else 1)
    elif amount is None and heard.has("burn"):
        amount = 1
    elif amount is None:
        raise Refusal("Say by how much, as in: accelerate 2, or: full speed")
    elif amount < 0:
        return [*steps, *set_speed(heard, _speed_now(heard) + amount)]
    elif heard.lead("NUMBER") == "to":
        return [*steps, *set_speed(heard, amount)]
    elif heard.has("speed") and not heard.has_turned:
        return set_speed(heard, _speed_now(heard) + amount)
    return [*steps, f"speed {heard.craft.speed + amount}" if view.rules.takes(Speed) else f"burn {amount}"]


def slower(heard: Heard) -> list[str]:
    now, amount = _speed_now(heard), heard.value("NUMBER")
    if heard.has("burn") and amount and heard.lead("NUMBER") != "to" and not heard.view.rules.takes(Speed):
        # In `burn 2 to slow down`, the figure is the thrust.
        steps = _aimed(dataclasses.replace(heard, found={"retrograde": []}))
        if heard.has_turned:
            steps = [Instead(step) for step in steps if _has_flipped(heard)]
        return [*steps, f"burn {amount}"]
    if amount is None and heard.has("full"):
        most = _most(heard) * heard.view.geometry.scale if heard.view.rules.takes(Speed) else now
        return set_speed(heard, max(0, now - most))
    if heard.has("PERCENT") and heard.lead("PERCENT") == "to":
        return set_speed(heard, now * heard.value("PERCENT") // 100)
    if amount is None:
        raise Refusal("Say by how much, as in: slow down by 2, or: stop")
    if heard.lead("NUMBER") == "to" and amount > now:
        raise CannotObey(f"{heard.craft.tag}'s speed is {now}, so {amount} is no slower. Say: speed {amount}")
    return set_speed(heard, amount if heard.lead("NUMBER") == "to" else now - amount)


def forward(heard: Heard) -> list[str]:
    is_thrust = any("burn" in term.ideas for term in heard.found.get("move", ()))
    if heard.found.keys() <= {"NUMBER", "hexes"} and heard.earlier and not isinstance(heard.earlier[-1], PlotStep):
        raise Refusal(f"Say what those {heard.value('NUMBER')} hexes are, as in: forward 3, or: keep range 8")
    if not heard.view.rules.takes(Speed):
        if heard.has("DIRECTION") and (is_thrust or not heard.has("forward", "move", "hexes")):
            return [*_aimed(heard), f"burn {heard.value('NUMBER')}"]
        raise Refusal(
            f"Under these rules a ship keeps its velocity. Plot like this: {heard.view.rules.movement.example}"
        )
    return [*_aimed(heard), f"fwd {heard.value('NUMBER')}"]


def straight_on(heard: Heard) -> list[str]:
    """A ship flies the rest of its move straight anyway."""
    if heard.earlier:
        return []
    if not any("straight" in term.word for each in heard.found.values() for term in each):
        raise Refusal("Standing orders hold without being sent again. To hold course and speed, say: coast")
    return ["coast"]


def brake(heard: Heard) -> list[str]:
    """`Brake hard` is for this move, where a ship sets its speed."""
    if heard.earlier and isinstance(heard.earlier[-1], Goto | Orbit):
        # Those goals end at rest.
        return []
    is_hard = heard.has("full") and "slower" in heard.found["stop"][0].ideas
    return slower(heard) if is_hard and heard.view.rules.takes(Speed) else ["stop"]


def turn(heard: Heard) -> list[str]:
    geometry, amount = heard.view.geometry, heard.value("NUMBER")
    if heard.has("about") and not heard.has("left", "right") and amount is None:
        degrees: float = 180
    elif amount is None:
        degrees = HEXSIDE
    elif heard.has("degrees") or (amount >= 10 and not heard.has("hexsides")):
        degrees = amount
    else:
        degrees = amount * HEXSIDE if heard.has("hexsides") else geometry.read_turn(amount)
    if not heard.has("left", "right") and amount not in (None, 180):
        raise Refusal("Say which way to turn, left or right.")
    is_bare = amount in (2, 3) and not heard.has("hexsides", "degrees", "turn", "times")
    if is_bare and heard.earlier and isinstance(heard.earlier[-1], Forward):
        raise Refusal(f"Say whether that is “{amount} hexsides”, or a turn and then “forward {amount}”.")
    if degrees % geometry.facing_step:
        raise Refusal(f"Ships turn {geometry.facing_step} degrees at a time here, so not {degrees:g}.")
    steps = [f"{'left' if heard.has('left') else 'right'} {degrees // geometry.facing_step:g}"]
    if not (heard.has("finish") and heard.view.rules.takes(Speed)):
        return steps
    speeds = [order.speed for order in heard.earlier if isinstance(order, Speed)]
    flown = sum(order.distance for order in heard.earlier if isinstance(order, Forward))
    if flown and not speeds:
        return [f"speed {flown:g}", *steps]
    leg = (speeds[-1] if speeds else heard.craft.speed) - flown
    return [f"fwd {leg:g}", *steps] if leg > 0 else steps


def turn_later(heard: Heard) -> list[str]:
    """Turns after so many hexes of the move, or on its last."""
    if not heard.view.rules.takes(Speed):
        raise Refusal(f"Under these rules, plot like this: {heard.view.rules.movement.example}")
    speed = next((order.speed for order in heard.earlier if isinstance(order, Speed)), heard.craft.speed)
    flown = sum(order.distance for order in heard.earlier if isinstance(order, Forward))
    side, last = "left" if heard.has("left") else "right", heard.earlier[-1] if heard.earlier else None
    first = heard.value("NUMBER") or heard.value("ORDINAL") or speed
    if isinstance(last, Forward) and last.distance >= first:
        # In `go 4, turning left after 2`, the turn comes inside that leg.
        rest = last.distance - first
        return [Instead(f"fwd {first}"), side, *([f"fwd {rest:g}"] if rest else [])]
    leg = heard.value("NUMBER") or (heard.value("ORDINAL") or speed) - flown
    return [*([f"fwd {leg:g}"] if leg else []), side]


def with_legs(view: View, craft: Craft, plot: Sequence[Order]) -> dict[int, list[str]]:
    """Returns what replaces each turn that a ship under way cannot make as written, by its place in the plot (D5)."""
    speed = next((step.speed for step in plot if isinstance(step, Speed)), craft.speed)
    if not (view.rules.takes(Speed) and speed) or any(step.minutes for step in plot):
        return {}
    leg, facing, run, mended = view.geometry.scale, craft.facing, 0.0, {}
    for place, step in enumerate(plot):
        if isinstance(step, Forward):
            run += step.distance
        elif isinstance(step, Turn | Face):
            left = step.degrees if isinstance(step, Turn) else turn_between(facing, step.facing)
            facing, steps = (facing + left) % 360, []
            while left:
                degrees = max(-HEXSIDE, min(HEXSIDE, left))
                steps += [f"fwd {leg - run:g}"] if run < leg else []
                steps.append(view.geometry.typed_turn(degrees))
                left, run = left - degrees, 0
            mended[place] = steps or [f"speed {speed}"]
    return mended


def second_rotation(view: View, craft: Craft, orders: Sequence[Order]) -> str | None:
    """Where a ship rotates again after its burn, `face S1` there is that rotation, as far as the MR allows (B3)."""
    steps = [order for order in orders if isinstance(order, Face | Turn | Burn | Trim | FaceShip) and not order.trigger]
    if not (view.rules.takes(Trim) and len(steps) > 1 and isinstance(steps[-2], Burn | Trim)):
        return None
    if not isinstance(steps[-1], FaceShip):
        return None
    movement, target = view.rules.movement, view.craft(steps[-1].target) or view.own.sightings.get(steps[-1].target)
    if target is None:
        return None
    end = movement.step(view, movement.state(view, craft), movement.schedule(view, craft, steps[:-1])).end
    wanted = turn_between(end.facing, view.geometry.bearing(end.at, target.at))
    most = craft.mr * HEXSIDE
    return f"face {view.geometry.typed_heading((end.facing + max(-most, min(most, wanted))) % 360)}"
