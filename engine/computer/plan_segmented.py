"""Looking ahead under the segmented rules: both ships fly the turn together, and each has only a few shots."""

from collections.abc import Iterator
from copy import copy
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from engine.autopilot.candidates import Manoeuvre
from engine.autopilot.heading import BOWS
from engine.autopilot.tactics import Tactics
from engine.autopilot.waypoints import plane
from engine.computer.duel import Duel, Plan
from engine.computer.expected_damage import NOTHING, Volley
from engine.computer.moves import outcomes, shortlist, written
from engine.computer.search import Line, search
from engine.model.events import Odds
from engine.model.orders import Order
from engine.model.ships import Ship
from engine.model.view import View
from engine.rules.combat.odds import assess, chance
from engine.rules.kinematics.classic import segment
from engine.rules.kinematics.motion import place
from engine.rules.timing import MINUTES
from engine.space.geometry import Point, sub

TAILING = 5  # hull points


class Positions(NamedTuple):
    """The two ships when a minute's fire comes."""

    at: Point
    facing: int
    its_at: Point
    its_facing: int
    closing: bool
    steady: bool  # the ship has not yet changed speed or turned, so a mask would still be with it


def plan(tactics: Tactics, duel: Duel) -> Plan | None:
    return search(duel, partial(_onward, tactics, duel), tactics.beam)


def _onward(tactics: Tactics, duel: Duel, line: Line, effort: int) -> Iterator[Line]:
    reply = duel.reply(duel.seen_by(line.foe, line.ship), line.foe)
    for option in shortlist(duel, tactics, line.ship, outcomes(duel.view, tactics, line.foe, reply)[0].ship, effort):
        yield from _weigh(duel, line, option, reply)


def _weigh(duel: Duel, line: Line, option: Manoeuvre, reply: list[Order]) -> Iterator[Line]:
    view, temper, ship, foe, plot = duel.view, duel.temper, copy(line.ship), copy(line.foe), option.plot() or []
    theirs, frames, seen = duel.seen_by(foe, ship), [], None
    movement = view.rules.movement
    motion, its_motion = duel.start(ship), duel.start(foe)
    for minute in range(1, MINUTES + 1):
        theirs.round = minute - 1
        # A stopped foe swings round whenever its quarry has moved; one under way, only in a new hex.
        if minute > 1 and (segment(view.tables, foe.speed, minute) if foe.speed else seen != ship.at):
            reply, seen = duel.reply(theirs, foe) if foe.turns_used < foe.mr or not foe.speed else [], ship.at
        motion = movement.step(view, motion, plot, minute).end
        its_motion = movement.step(view, its_motion, reply, minute).end
        place(ship, motion)
        place(foe, its_motion)
        gap = plane(view.geometry, sub(foe.at, ship.at))
        closing = abs(gap + (BOWS[foe.facing] * foe.speed - BOWS[ship.facing] * ship.speed) / MINUTES) < abs(gap) - 1e-9
        steady = (ship.speed, ship.facing, ship.turns_used) == (line.ship.speed, line.ship.facing, 0)
        frames.append(Positions(ship.at, ship.facing, foe.at, foe.facing, closing, steady))
    ship.flown = foe.flown = ship.turns_used = foe.turns_used = 0
    ship.dodged = foe.dodged = False
    shot, threat = duel.mine[0].volley(ship.at, ship.facing, foe.at), duel.theirs[0].volley(foe.at, foe.facing, ship.at)
    for masked in [True] if line.masked else duel.masks if option.keeps_mask else [False]:
        mine = [duel.mine[masked and each.steady].volley(each.at, each.facing, each.its_at) for each in frames]
        its = [duel.theirs[masked and each.steady].volley(each.its_at, each.its_facing, each.at) for each in frames]
        given, stock = line.stock.fire(_best_shots(view, mine))
        taken, its_stock = line.its_stock.fire(_hasty_shots(view, its, frames))
        cost = duel.strain_cost(option.strain) + temper.mask * (masked and not line.masked)
        outlook = temper.next_turn * (shot.beams - its_stock.fire(threat)[0]) + duel.standing(ship, foe)
        outlook += TAILING * duel.alone * _tailing(view, ship, foe)
        worth = given - temper.caution * taken - cost
        later = line.then(ship, foe, stock, its_stock, masked and frames[-1].steady, worth, outlook)
        yield later._replace(orders=line.orders or partial(_orders, duel, plot, frames, masked))


def _tailing(view: View, ship: Ship, foe: Ship) -> float:
    """1 with its bow on the foe's stern, and -1 with the foe on its own, which is hard to shake off."""
    gap = plane(view.geometry, sub(foe.at, ship.at))
    return ((BOWS[ship.facing] + BOWS[foe.facing]) / gap).real * abs(gap) / 2 if gap else 0


def _orders(duel: Duel, plot: list[Order], frames: list[Positions], masked: bool) -> list[str]:
    mask = ["mask"] * (masked and not duel.ship.masked)
    return [written(duel.view, plot), *mask, *_fire_orders(duel, frames, masked)]


def _rations(view: View) -> Volley:
    rate = view.rules.rate
    return Volley(rate.beams, rate.beams, rate.beams, rate.rockets)


def _best_shots(view: View, volleys: list[Volley]) -> Volley:
    by_kind = zip(zip(*volleys, strict=True), _rations(view), strict=True)
    return Volley(*(sum(sorted(worths)[-int(shots) :]) for worths, shots in by_kind))


def _hasty_shots(view: View, volleys: list[Volley], frames: list[Positions]) -> Volley:
    """Gunners with no orders fire as soon as the range stops closing, however long it is."""
    left, total = list(_rations(view)), list(NOTHING)
    for minute, (volley, frame) in enumerate(zip(volleys, frames, strict=True)):
        for kind, worth in enumerate(volley) if volley is not NOTHING else ():
            if worth and left[kind] and not (frame.closing and left[kind] < MINUTES - minute):
                total[kind], left[kind] = total[kind] + worth, left[kind] - 1
    return Volley(*total)


def _fire_orders(duel: Duel, frames: list[Positions], masked: bool) -> list[str]:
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
