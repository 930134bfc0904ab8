"""Looking ahead under the vector rules: a few ways to spend the turn, each flown out minute by minute."""

from collections.abc import Iterator
from copy import copy
from typing import NamedTuple

from engine.captains.duel import Duel, Plan
from engine.captains.worth import Volley
from engine.helm.marks import fighting_range
from engine.movement.manoeuvres import rotation, step_of
from engine.movement.vector import MINUTES, hexsides_a_minute, travel
from engine.orders.types import Burn, FaceShip, Flee, Goal, HoldRange, Intercept, Match, Order
from engine.ships import Ship
from engine.space.geometry import add
from engine.space.hexes import STEPS

BEYOND = 8  # minutes of the next turn that count too
FADE = 0.97  # each minute's forecast is a little less sure than the last


class Tactic(NamedTuple):
    """A goal for some minutes; for the rest the ship keeps its bow on the foe."""

    goal: Goal
    first: int
    last: int


def plan(duel: Duel) -> Plan | None:
    tactics = list(_tactics(duel))[: duel.effort]
    return max((_weigh(duel, tactic) for tactic in tactics), key=lambda plan: plan.worth)


def _tactics(duel: Duel) -> Iterator[Tactic]:
    view, tag = duel.view, duel.foe.tag
    now, scale, near = view.minute, view.geometry.scale, fighting_range(view, duel.ship)
    goals = [
        Intercept(tag, near, text=f"intercept {tag}"),
        Intercept(tag, 0, text=f"intercept {tag} at 0"),
        HoldRange(tag, 6 * scale, text=f"hold range {6 * scale} from {tag}"),
        Match(tag, text=f"match {tag}"),
        HoldRange(tag, 30 * scale, text=f"hold range {30 * scale} from {tag}"),
    ]
    yield Tactic(FaceShip(tag, text=f"face {tag}"), now, MINUTES)
    spans = [
        (now, MINUTES),
        *((first, first + extra) for extra in (1, 3, 0) for first in range(now, MINUTES - extra + 1, 2)),
    ]
    for first, last in spans:
        for goal in goals:
            yield Tactic(goal, first, last)


def _weigh(duel: Duel, tactic: Tactic) -> Plan:
    """The tactic's worth, with a mask from the best minute after its last burn if that helps."""
    view, ship, foe = duel.view, copy(duel.ship), copy(duel.foe)
    mine, theirs = duel.seen_by(ship, foe), duel.seen_by(foe, ship)
    facing_foe = FaceShip(foe.tag)
    frames = []
    last_burn, first_burn, strain = view.round - 1, MINUTES + BEYOND, 0
    for clock in range(view.round, MINUTES + BEYOND):
        minute = clock % MINUTES + 1
        mine.round = theirs.round = minute - 1
        if clock == MINUTES:
            strain = ship.thrust_used + min(ship.mr, ship.turns_used)
            ship.thrust_used = foe.thrust_used = ship.turns_used = foe.turns_used = 0
        ship.at, foe.at = add(ship.at, travel(ship.velocity, minute)), add(foe.at, travel(foe.velocity, minute))
        goal = tactic.goal if tactic.first <= clock + 1 <= tactic.last else facing_foe
        plot, reply = view.rules.pilot(mine, ship, goal), duel.reply(theirs, foe)
        if _manoeuvre(ship, plot):
            last_burn, first_burn = clock, min(first_burn, clock)
        _manoeuvre(foe, reply)
        frames.append((ship.at, ship.facing, foe.at, foe.facing))
    exchanges = [
        [
            (my_guns.volley(at, facing, its_at), its_guns.volley(its_at, its_facing, at))
            for at, facing, its_at, its_facing in frames
        ]
        for my_guns, its_guns in zip(duel.mine, duel.theirs, strict=True)
    ]
    hidden = first_burn - view.round if duel.ship.masked else 0
    unmasked = exchanges[-1][:hidden] + exchanges[0][hidden:]
    cost = duel.strain_cost(strain) - duel.standing(ship, foe)
    orders = [tactic.goal.text]
    if (tactic.first, tactic.last) != (view.minute, MINUTES):
        span = f"m{tactic.first}" + f"-{tactic.last}" * (tactic.last > tactic.first)
        orders = [f"face {foe.tag}", f"{span} {tactic.goal.text}"]
    best = Plan(_balance(duel, unmasked) - cost, orders)
    start = last_burn + 1 - view.round
    if duel.ship.can_use("MS") and hidden <= start and last_burn + 1 < MINUTES:
        worth = _balance(duel, unmasked[:start] + exchanges[-1][start:]) - cost - duel.temper.mask
        if worth > best.worth:
            return Plan(worth, [*orders, f"m{last_burn + 2} mask"])
    return best


def _manoeuvre(ship: Ship, plot: list[Order]) -> bool:
    """A minute's rotation and thrust, on a scratch ship. True if it burned."""
    if not plot:
        return False
    if "navigation" not in ship.faults:
        most = 60 * hexsides_a_minute(ship.mr)
        degrees = max(-most, min(most, rotation(ship.facing, plot)))
        ship.facing, ship.turns_used = (ship.facing + degrees) % 360, ship.turns_used + abs(degrees) // 60
    if burns := step_of(plot, Burn) is not None:
        ship.velocity, ship.thrust_used = add(ship.velocity, STEPS[ship.facing]), ship.thrust_used + 1
    return burns


def _balance(duel: Duel, exchanges: list[tuple[Volley, Volley]]) -> float:
    """Damage given less damage taken. Each side's fire fades with the chance that it is already out of the fight."""
    given = taken = 0.0
    weight, my_rounds, its_rounds = 1.0, _rounds(duel, duel.ship), _rounds(duel, duel.foe)
    for mine, theirs in exchanges:
        both_alive = weight * duel.both_alive(given, taken)
        given += both_alive * _fire(mine, my_rounds)
        taken += both_alive * _fire(theirs, its_rounds)
        weight *= FADE
    return given - duel.temper.caution * taken


def _rounds(duel: Duel, ship: Ship) -> list[float]:
    """The minutes of fire in its rocket magazines, and in its heavy ones."""
    rounds, weapons = [0.0, 0.0], duel.view.tables.weapons
    for gun in ship.weapons:
        if weapons[gun.code].kind == "rocket" and not gun.out:
            heavy = weapons[gun.code].moving_player_only
            rounds[heavy] = max(rounds[heavy], min(1, gun.rounds or 0) if duel.view.rules.salvos else gun.rounds or 0)
    return rounds


def _fire(volley: Volley, rounds: list[float]) -> float:
    worth = volley.beams
    if volley.rockets and rounds[0] > 0:
        worth, rounds[0] = worth + volley.rockets, rounds[0] - 1
    if volley.heavy and rounds[1] > 0:
        worth, rounds[1] = worth + volley.heavy / 2, rounds[1] - 0.5
    return worth
