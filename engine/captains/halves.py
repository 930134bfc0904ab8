"""Looking ahead where sides alternate: this move, the foe's answer, and the fire that each draws."""

from collections.abc import Iterable

from engine.captains.duel import Duel, Plan
from engine.captains.moves import Flying, Move, Option, shortlist, written
from engine.captains.worth import Guns, Volley
from engine.ships import Ship
from engine.space.geometry import Point


def plan(flying: Flying, duel: Duel) -> Plan | None:
    view, foe = duel.view, duel.foe
    replies: dict[tuple[Point, Point], Move] = {}
    weighed = []
    for option in shortlist(duel, flying, foe, duel.effort):
        if (plot := option.plot()) is None:
            continue
        move = flying.outcome(view, duel.ship, plot)
        seen = move.ship.at, view.drift(move.ship)
        if seen not in replies:
            theirs = duel.seen_by(foe, move.ship)
            replies[seen] = flying.outcome(theirs, foe, duel.reply(theirs, foe))
        for masked in duel.masks if option.keeps_mask else [False]:
            weighed.append((_weigh(duel, option, move, replies[seen], masked), masked, plot))
    if not weighed:
        return None
    worth, masked, plot = max(weighed, key=lambda each: each[0])
    return Plan(worth, [written(view, plot), *["mask"] * (masked and not duel.ship.masked)])


def _weigh(duel: Duel, option: Option, move: Move, reply: Move, masked: bool) -> float:
    ship, foe, temper = move.ship, reply.ship, duel.temper
    mine, theirs = duel.mine[masked], duel.theirs[masked]
    met, attack = _on_path(theirs, duel.foe, move.path), mine.volley(ship.at, ship.facing, duel.foe.at)
    answer, suffered = _on_path(mine, ship, reply.path), theirs.volley(foe.at, foe.facing, ship.at)
    parting = duel.theirs[0].volley(foe.at, foe.facing, ship.at)
    # Rocket batteries fire in either half, but once a turn (K3).
    taken = met.beams + met.rockets
    given = (sum(attack) + answer.beams + max(0, answer.rockets - attack.rockets)) * duel.both_alive(0, taken)
    later = sum(suffered) - min(met.rockets, suffered.rockets) + temper.next_turn * parting.beams
    taken += later * duel.both_alive(given, 0)
    cost = duel.strain_cost(option.strain) + temper.mask * (masked and not ship.masked)
    return given - temper.caution * taken - cost + duel.standing(ship, foe)


def _on_path(guns: Guns, ship: Ship, path: Iterable[Point]) -> Volley:
    """Defensive fire: each kind of weapon picks its own place on the mover's path."""
    return Volley(*map(max, zip(*(guns.volley(ship.at, ship.facing, at) for at in path), strict=True)))
