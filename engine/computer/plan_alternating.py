"""Looking ahead where sides alternate: this move, the foe's answer, and the fire that each draws."""

from collections.abc import Iterable, Iterator
from functools import partial

from engine.autopilot.candidates import Manoeuvre
from engine.autopilot.tactics import Tactics
from engine.computer.duel import Duel, Plan
from engine.computer.expected_damage import NOTHING, Guns, Stock, Volley
from engine.computer.moves import Outcome, outcomes, shortlist, written
from engine.computer.search import Line, search
from engine.model.orders import Order
from engine.model.ships import Ship
from engine.space.geometry import Arc, Point, add

# For `_prospects`, in hull points. Fitted to what three more turns of search find in simulated duels, then damped.
ROOM, PACE, CORNERED, STRIKE = 1.25, 0.5, 0.4, 0.4


def plan(tactics: Tactics, duel: Duel) -> Plan | None:
    return search(duel, partial(_onward, tactics, duel), tactics.beam)


def _onward(tactics: Tactics, duel: Duel, line: Line, effort: int) -> Iterator[Line]:
    view, foe = duel.view, line.foe
    replies: dict[tuple[Point, Point], list[Outcome]] = {}

    def answers(ship: Ship) -> list[Outcome]:
        seen = ship.at, view.drift(ship)
        if seen not in replies:
            theirs = duel.seen_by(foe, ship)
            replies[seen] = outcomes(theirs, tactics, foe, duel.reply(theirs, foe))
        return replies[seen]

    for option in shortlist(duel, tactics, line.ship, foe, effort):
        if (plot := option.plot()) is None:
            continue
        pairs = [(move, reply) for move in outcomes(view, tactics, line.ship, plot) for reply in answers(move.ship)]
        for masked in ([True] if line.masked else duel.masks) if option.keeps_mask else [False]:
            futures = [_exchange(duel, line, option, move, reply, masked) for move, reply in pairs]
            banked = sum(each.banked for each in futures) / len(futures)
            outlook = sum(each.outlook for each in futures) / len(futures)
            yield futures[0]._replace(
                orders=line.orders or partial(_orders, duel, plot, masked), banked=banked, outlook=outlook
            )


def _orders(duel: Duel, plot: list[Order], masked: bool) -> list[str]:
    return [written(duel.view, plot), *["mask"] * (masked and not duel.ship.masked)]


def _exchange(duel: Duel, line: Line, option: Manoeuvre, move: Outcome, reply: Outcome, masked: bool) -> Line:
    ship, foe, temper = move.ship, reply.ship, duel.temper
    mine, theirs = duel.mine[masked], duel.theirs[masked]
    met, attack = _on_path(theirs, line.foe, move.path), mine.volley(ship.at, ship.facing, line.foe.at)
    answer, suffered = _on_path(mine, ship, reply.path), theirs.volley(foe.at, foe.facing, ship.at)
    # Rocket batteries fire in both halves (K3).
    fired, stock = line.stock.fire(attack._replace(rockets=attack.rockets + answer.rockets))
    drawn, its_stock = line.its_stock.fire(suffered._replace(rockets=met.rockets + suffered.rockets))
    early = met.rockets * (line.its_stock.rockets > 0)
    first = met.beams + early
    given = (fired + answer.beams) * duel.both_alive(0, first)
    survives = duel.both_alive(given, 0)
    taken = first + (drawn - early) * survives
    cost = duel.strain_cost(option.strain) + temper.mask * (masked and not line.masked)
    parting = duel.theirs[0].volley(foe.at, foe.facing, ship.at).beams * survives
    outlook = duel.standing(ship, foe) - temper.caution * temper.next_turn * parting
    if temper.inertia:
        outlook += _prospects(duel, ship, foe, stock, its_stock)
    return line.then(ship, foe, stock, its_stock, masked, given - temper.caution * taken - cost, outlook)


def _prospects(duel: Duel, ship: Ship, foe: Ship, stock: Stock, its_stock: Stock) -> float:
    """What the two velocities promise: a shot for this ship next turn, and room to keep clear of the foe's salvo."""
    hexes, mine = duel.view.geometry.range, duel.mine[0]
    drifted = add(ship.at, ship.velocity)
    nearest = max(0, hexes(drifted, foe.at) - int(ship.adf))
    shot = mine.at_range(nearest)[Arc.HEAD_ON] if nearest <= mine.reach else NOTHING
    worth = shot.beams + STRIKE * shot.heavy * (stock.heavy > 0) - max(0, nearest - mine.reach) / 2
    if not duel.alone:
        return worth
    room = hexes(drifted, add(foe.at, foe.velocity))
    cornered = max(0, min(1, 1 - (room + ship.adf - foe.adf) / 8)) + max(0, 1 - hexes(ship.at, foe.at) / 10)
    salvo, _ = its_stock.fire(duel.theirs[0].at_range(0)[Arc.FORWARD]._replace(forward=0, turrets=0))
    freedom = ROOM * (min(room, 12) - 6) - PACE * min(12, hexes((0, 0), ship.velocity))
    return worth + duel.nerve * freedom - CORNERED * duel.temper.caution * cornered * salvo


def _on_path(guns: Guns, ship: Ship, path: Iterable[Point]) -> Volley:
    """Defensive fire: each kind of weapon picks its own place on the mover's path."""
    return Volley(*map(max, zip(NOTHING, *[guns.volley(ship.at, ship.facing, at) for at in path], strict=True)))
