"""Looking ahead under the segmented rules: both ships fly the turn together, and each has only a few shots."""

from collections.abc import Iterator
from copy import copy
from typing import NamedTuple

from msgspec.structs import replace

from engine.captains.duel import Duel, Plan
from engine.captains.moves import ON_HEXES, Option, is_lost, shortlist, written
from engine.captains.worth import NOTHING, Volley
from engine.combat.odds import assess, chance
from engine.events import Odds
from engine.helm.heading import BOWS
from engine.helm.marks import plane
from engine.movement.classic import segment
from engine.movement.manoeuvres import step_of
from engine.movement.vector import MINUTES
from engine.orders.types import Face, Order, Speed, Turn
from engine.ships import Ship
from engine.space.geometry import Point, add, sub
from engine.space.hexes import STEPS
from engine.view import View


class Frame(NamedTuple):
    """The two ships when a minute's fire comes."""

    at: Point
    facing: int
    its_at: Point
    its_facing: int
    closing: bool
    steady: bool  # the ship has not yet changed speed or turned, so a mask would still be with it


def plan(duel: Duel) -> Plan | None:
    view, foe = duel.view, duel.foe
    opening = duel.reply(duel.seen_by(foe, duel.ship), foe)
    options = shortlist(duel, ON_HEXES, ON_HEXES.outcome(view, foe, opening).ship, duel.effort)
    weighed = [each for option in options for each in _weigh(duel, option, opening)]
    if not weighed:
        return None
    worth, masked, plot, frames = max(weighed, key=lambda each: each[0])
    mask = ["mask"] * (masked and not duel.ship.masked)
    return Plan(worth, [written(view, plot), *mask, *_fire_orders(duel, frames, masked)])


def _weigh(duel: Duel, option: Option, reply: list[Order]) -> Iterator[tuple[float, bool, list[Order], list[Frame]]]:
    view, temper, ship, foe, plot = duel.view, duel.temper, copy(duel.ship), copy(duel.foe), option.plot() or []
    theirs, frames, seen = duel.seen_by(foe, ship), [], None
    for minute in range(1, MINUTES + 1):
        theirs.round = minute - 1
        # A stopped foe swings round whenever its quarry has moved; one under way, only in a new hex.
        if minute > 1 and (segment(view.tables, foe.speed, minute) if foe.speed else seen != ship.at):
            reply, seen = duel.reply(theirs, foe) if foe.turns_used < foe.mr or not foe.speed else [], ship.at
        _fly(view, ship, plot, minute)
        _fly(view, foe, reply, minute)
        gap = plane(view.geometry, sub(foe.at, ship.at))
        closing = abs(gap + (BOWS[foe.facing] * foe.speed - BOWS[ship.facing] * ship.speed) / MINUTES) < abs(gap) - 1e-9
        steady = (ship.speed, ship.facing, ship.turns_used) == (duel.ship.speed, duel.ship.facing, 0)
        frames.append(Frame(ship.at, ship.facing, foe.at, foe.facing, closing, steady))
    last = duel.mine[0].volley(ship.at, ship.facing, foe.at).beams - sum(
        duel.theirs[0].volley(foe.at, foe.facing, ship.at)
    )
    for masked in [True] if ship.masked else duel.masks if option.keeps_mask else [False]:
        mine = [duel.mine[masked and each.steady].volley(each.at, each.facing, each.its_at) for each in frames]
        its = [duel.theirs[masked and each.steady].volley(each.its_at, each.its_facing, each.at) for each in frames]
        cost = duel.strain_cost(option.strain) + temper.mask * (masked and not ship.masked)
        worth = _best_shots(view, mine) - temper.caution * _hasty_shots(view, its, frames) - cost
        yield worth + temper.next_turn * last + duel.standing(ship, foe), masked, plot, frames


def _fly(view: View, ship: Ship, plot: list[Order], minute: int) -> None:
    if is_lost(ship):
        plot = ON_HEXES.veered(ship, plot, 60)
    if minute == 1 and (order := step_of(plot, Speed)):
        ship.speed = order.speed
    if (minute == 1 or not ship.speed) and (face := step_of(plot, Face)):
        ship.facing = face.facing
    for _ in range(segment(view.tables, ship.speed, minute)):
        ship.at, ship.flown = add(ship.at, STEPS[ship.facing]), ship.flown + 1
        for step in plot:
            if isinstance(step, Turn) and step.after == ship.flown:
                ship.facing, ship.turns_used = (ship.facing + step.degrees) % 360, ship.turns_used + 1


def _rations(view: View) -> Volley:
    rate = view.rules.rate
    return Volley(rate.beams, rate.beams, rate.rockets, rate.rockets)


def _best_shots(view: View, volleys: list[Volley]) -> float:
    by_kind = zip(zip(*volleys, strict=True), _rations(view), strict=True)
    return sum(sum(sorted(worths)[-int(shots) :]) for worths, shots in by_kind)


def _hasty_shots(view: View, volleys: list[Volley], frames: list[Frame]) -> float:
    """Gunners with no orders fire as soon as the range stops closing, however long it is."""
    left, total = list(_rations(view)), 0.0
    for minute, (volley, frame) in enumerate(zip(volleys, frames, strict=True)):
        for kind, worth in enumerate(volley) if volley is not NOTHING else ():
            if worth and left[kind] and not (frame.closing and left[kind] < MINUTES - minute):
                total, left[kind] = total + worth, left[kind] - 1
    return total


def _fire_orders(duel: Duel, frames: list[Frame], masked: bool) -> list[str]:
    """Each beam waits for the odds that it can expect to get, and takes what there is in the last minutes."""
    view, ship, foe, orders = duel.view, duel.ship, duel.foe, {}
    shots = view.rules.rate.beams
    for mount, gun in enumerate(ship.weapons):
        if view.tables.weapons[gun.code].kind == "beam":
            poses = (replace(ship, at=each.at, facing=each.facing, masked=masked and each.steady) for each in frames)
            odds = (assess(view, pose, mount, foe, each.its_at) for pose, each in zip(poses, frames, strict=True))
            if chances := sorted(chance(view.tables, each) for each in odds if isinstance(each, Odds)):
                orders[gun.code] = f"{gun.code} at {foe.tag} when odds >= {chances[-shots:][0]}"
    return [*orders.values(), f"m{MINUTES - shots + 1}-{MINUTES} fire at {foe.tag}"] if orders else []
