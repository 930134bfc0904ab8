"""Looking ahead under the vector rules: a few ways to spend the turn, each flown out minute by minute."""

from collections.abc import Iterator
from copy import copy
from typing import NamedTuple

from engine.computer.duel import Duel, Plan
from engine.computer.expected_damage import Volley
from engine.model.orders import FaceShip, Goal, Goto, HoldRange, Intercept, Order
from engine.model.ships import Ship
from engine.rules.kinematics.motion import Motion
from engine.rules.kinematics.vector import as_flown, coast, manoeuvre
from engine.rules.timing import MINUTES
from engine.space.geometry import FARTHEST

BEYOND = 12  # minutes of the next turn that count too
BEACON = 300
FOLLOWED = 4  # tactics that are tried with a sequel


class Tactic(NamedTuple):
    """A goal for some minutes; for the rest the ship keeps its bow on the foe."""

    goal: Goal
    first: int
    last: int


def plan(duel: Duel) -> Plan | None:
    """In a duel, the best few tactics are each tried with a second to follow, this turn or next."""
    tactics = list(_tactics(duel))[: duel.effort]
    weighed = sorted(((_weigh(duel, tactic), tactic) for tactic in tactics), key=lambda each: -each[0].worth)
    plans = [weighed[0][0]]
    for _, tactic in weighed[: FOLLOWED * duel.alone]:
        plans += (_weigh(duel, tactic, sequel) for sequel in _sequels(duel, tactic))
    return max(plans, key=lambda plan: plan.worth)


def _sequels(duel: Duel, tactic: Tactic) -> Iterator[Tactic]:
    spans = [(MINUTES + 1, MINUTES + 5), (MINUTES + 5, MINUTES + 9)]
    if tactic.last < MINUTES:
        spans.append((max(tactic.last + 1, MINUTES - 1), MINUTES))
    yield from (Tactic(goal, first, last) for first, last in spans for goal in _burns(duel))


def _burns(duel: Duel) -> list[Goal]:
    """Making for a distant point is a burn that way, after which the ship can go back to facing its foe."""
    geometry, at = duel.view.geometry, duel.ship.at
    toward = geometry.bearing(at, duel.foe.at)
    beacons = [geometry.ahead(at, toward + off, BEACON) for off in (0, 180, 60, -60, 120, -120)]
    return [Goto(at, text=f"goto {geometry.place(at)}") for at in beacons if max(map(abs, at)) < FARTHEST / 2]


def _tactics(duel: Duel) -> Iterator[Tactic]:
    """The plainest first, since a ship in a fleet has time for only a few."""
    view, ship, tag = duel.view, duel.ship, duel.foe.tag
    now, geometry = view.minute, view.geometry
    yield Tactic(Intercept(tag, text=f"intercept {tag}"), now, MINUTES)
    yield Tactic(FaceShip(tag, text=f"face {tag}"), now, MINUTES)
    yield Tactic(close := Intercept(tag, 0, text=f"intercept {tag} at 0"), now, MINUTES)
    yield Tactic(HoldRange(tag, 6 * geometry.scale, text=f"hold range {6 * geometry.scale} from {tag}"), now, MINUTES)
    goals = [close, *_burns(duel)]
    burn = max(1, ship.thrust_left(view.turn))
    spans = [
        (first, min(MINUTES, first + minutes)) for minutes in (burn, burn // 2) for first in range(now, MINUTES, 2)
    ]
    for first, last in dict.fromkeys([*spans, (now, now), (MINUTES, MINUTES)]):
        yield from (Tactic(goal, first, last) for goal in goals)


def _weigh(duel: Duel, *tactics: Tactic) -> Plan:
    """The tactic's worth, with a mask for part of the time if that helps."""
    view, ship, foe = duel.view, copy(duel.ship), copy(duel.foe)
    mine, theirs = duel.seen_by(ship, foe), duel.seen_by(foe, ship)
    facing_foe = FaceShip(foe.tag)
    goals = {minute: each.goal for each in tactics for minute in range(each.first, each.last + 1)}
    motion, its_motion = duel.start(ship), duel.start(foe)
    frames = []
    last_burn, strain = view.round - 1, 0
    first_burn = next_burn = MINUTES + BEYOND
    for clock in range(view.round, MINUTES + BEYOND):
        minute = clock % MINUTES + 1
        mine.round = theirs.round = minute - 1
        if clock == MINUTES:
            strain = motion.strain + duel.ship.thrust_used + min(ship.mr, duel.ship.turns_used)
            ship.thrust_used = foe.thrust_used = ship.turns_used = foe.turns_used = 0
            motion, its_motion = duel.start(ship), duel.start(foe)
        # The pilots steer round planets, so the look-ahead leaves them out.
        ship.at, _ = coast(view.geometry, (), ship.at, ship.velocity, minute)
        foe.at, _ = coast(view.geometry, (), foe.at, foe.velocity, minute)
        goal = goals.get(clock + 1, facing_foe)
        plot, reply = view.rules.pilot(mine, ship, goal), duel.reply(theirs, foe)
        thrust_left, motion = motion.thrust_left, _manoeuvre(ship, motion, plot)
        if motion.thrust_left < thrust_left:
            first_burn = min(first_burn, clock)
            last_burn, next_burn = (clock, next_burn) if clock < MINUTES else (last_burn, min(next_burn, clock))
        its_motion = _manoeuvre(foe, its_motion, reply)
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
    orders = _orders(duel, tactics)
    plans = [Plan(_balance(duel, unmasked) - cost, orders)]
    if duel.ship.can_use("MS"):
        for start, end in _mask_spans(view.round, hidden, first_burn, last_burn, next_burn - view.round):
            worth = _balance(duel, unmasked[:start] + exchanges[-1][start:end] + unmasked[end:])
            plans.append(Plan(worth - cost - duel.temper.mask, [*orders, f"m{view.minute + start} mask"]))
    return max(plans, key=lambda plan: plan.worth)


def _orders(duel: Duel, tactics: tuple[Tactic, ...]) -> list[str]:
    if (tactics[0].first, tactics[0].last) == (duel.view.minute, MINUTES):
        return [tactics[0].goal.text]
    spans = [(goal, first, min(last, MINUTES)) for goal, first, last in tactics if first <= MINUTES]
    timed = (f"m{first}{f'-{last}' * (last > first)} {goal.text}" for goal, first, last in spans)
    return [f"face {duel.foe.tag}", *timed]


def _mask_spans(now: int, hidden: int, first_burn: int, last_burn: int, frames: int) -> Iterator[tuple[int, int]]:
    """A mask lasts until the next burn: from now to the first, or from some time after the last, for the turn."""
    if not hidden and now < first_burn < MINUTES:
        yield 0, first_burn - now
    for clock in range(last_burn + 1, MINUTES, 3):
        if clock - now >= hidden:
            yield clock - now, frames


def _manoeuvre(ship: Ship, before: Motion, plot: list[Order]) -> Motion:
    """Flies a minute's rotation and thrust, and shows the result on the scratch ship that the pilots look at."""
    if not (plot or before.lost or before.dodged):
        return before
    after = manoeuvre(before, as_flown(before, plot))
    ship.facing, ship.velocity, ship.turns_used, ship.dodged = after.facing, after.velocity, after.turns_used, False
    ship.thrust_used += before.thrust_left - after.thrust_left
    return after


def _balance(duel: Duel, exchanges: list[tuple[Volley, Volley]]) -> float:
    """Damage given less damage taken. Each side's fire fades with the chance that it is already out of the fight."""
    given = taken = 0.0
    my_rounds, its_rounds = list(duel.mine[0].stock), list(duel.theirs[0].stock)
    for mine, theirs in exchanges:
        both_alive = duel.both_alive(given, taken)
        given += both_alive * _fire(mine, my_rounds)
        taken += both_alive * _fire(theirs, its_rounds)
    return given - duel.temper.caution * taken


def _fire(volley: Volley, rounds: list[float]) -> float:
    worth = volley.beams
    if volley.rockets and rounds[0] > 0:
        worth, rounds[0] = worth + volley.rockets, rounds[0] - 1
    if volley.heavy and rounds[1] > 0:
        worth, rounds[1] = worth + volley.heavy / 2, rounds[1] - 0.5
    return worth
