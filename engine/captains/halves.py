"""Looking ahead where sides alternate: this move, the foe's answer, and the fire that each draws."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from engine.captains.duel import Duel, Plan
from engine.captains.moves import Flying, Move, Option, shortlist, written
from engine.captains.worth import Guns, Volley
from engine.orders.types import Order
from engine.ships import Ship
from engine.space.geometry import Arc, Point, add
from engine.view import View

SECOND_TURN = 0.85  # the share that the turn after counts for


class Exchange(NamedTuple):
    """A move and its answer."""

    worth: float  # of the fire within them
    outlook: float  # a guess at what follows
    alive: float  # the chance that anything does
    ship: Ship
    foe: Ship
    fired: Volley
    drawn: Volley


class Line(NamedTuple):
    worth: float
    plot: list[Order]
    masked: bool
    futures: list[Exchange]  # equally likely


def plan(flying: Flying, followed: int, duel: Duel) -> Plan | None:
    """The best few moves, `followed` of them, are played on for a second turn."""
    lines = sorted(_lines(flying, duel), key=lambda line: -line.worth)
    if not lines:
        return None
    if followed and duel.alone:
        distinct = {(line.futures[0].ship.at, line.futures[0].ship.velocity): line for line in reversed(lines)}
        lines = [
            _follow(flying, duel, line) for line in sorted(distinct.values(), key=lambda line: -line.worth)[:followed]
        ]
    best = max(lines, key=lambda line: line.worth)
    return Plan(best.worth, [written(duel.view, best.plot), *["mask"] * (best.masked and not duel.ship.masked)])


def _lines(flying: Flying, duel: Duel) -> Iterator[Line]:
    view, foe = duel.view, duel.foe
    replies: dict[tuple[Point, Point], list[Move]] = {}

    def answers(ship: Ship) -> list[Move]:
        seen = ship.at, view.drift(ship)
        if seen not in replies:
            theirs = duel.seen_by(foe, ship)
            replies[seen] = flying.outcomes(theirs, foe, duel.reply(theirs, foe))
        return replies[seen]

    for option in shortlist(duel, flying, foe, duel.effort):
        if (plot := option.plot()) is None:
            continue
        pairs = [(move, reply) for move in flying.outcomes(view, duel.ship, plot) for reply in answers(move.ship)]
        for masked in duel.masks if option.keeps_mask else [False]:
            futures = [_exchange(duel, option, move, reply, masked) for move, reply in pairs]
            yield Line(sum(each.worth + each.outlook for each in futures) / len(futures), plot, masked, futures)


def _follow(flying: Flying, duel: Duel, line: Line) -> Line:
    if len(line.futures) > 1:
        return line
    first = line.futures[0]
    ship = replace(_spent(duel.view, first.ship, first.fired), masked=line.masked)
    onward = duel.between(ship, _spent(duel.view, first.foe, first.drawn))
    best = max((each.worth for each in _lines(flying, onward)), default=first.outlook)
    return line._replace(worth=first.worth + SECOND_TURN * first.alive * best)


def _spent(view: View, ship: Ship, fired: Volley) -> Ship:
    """The ship without the rockets that it has just fired."""
    weapons = []
    for gun in ship.weapons:
        weapon = view.tables.weapons[gun.code]
        used = weapon.kind == "rocket" and (fired.heavy if weapon.moving_player_only else fired.rockets)
        left = 0 if view.rules.salvos and weapon.arrays else max(0, (gun.rounds or 0) - 1)
        weapons.append(replace(gun, rounds=left) if used else gun)
    return replace(ship, weapons=weapons)


def _exchange(duel: Duel, option: Option, move: Move, reply: Move, masked: bool) -> Exchange:
    ship, foe, temper = move.ship, reply.ship, duel.temper
    mine, theirs = duel.mine[masked], duel.theirs[masked]
    met, attack = _on_path(theirs, duel.foe, move.path), mine.volley(ship.at, ship.facing, duel.foe.at)
    answer, suffered = _on_path(mine, ship, reply.path), theirs.volley(foe.at, foe.facing, ship.at)
    # Rocket batteries fire in either half, but once a turn (K3).
    fired = attack._replace(rockets=max(attack.rockets, answer.rockets))
    drawn = suffered._replace(rockets=max(met.rockets, suffered.rockets))
    first = met.beams + met.rockets
    given = (sum(fired) + answer.beams) * duel.both_alive(0, first)
    survives = duel.both_alive(given, 0)
    taken = first + (sum(drawn) - met.rockets) * survives
    cost = duel.strain_cost(option.strain) + temper.mask * (masked and not ship.masked)
    parting = duel.theirs[0].volley(foe.at, foe.facing, ship.at).beams * survives
    alive = duel.both_alive(given, taken)
    outlook = duel.standing(ship, foe) - temper.caution * temper.next_turn * parting
    if temper.follow_up:
        outlook += temper.follow_up * alive * _follow_up(duel, ship, foe)
    return Exchange(given - temper.caution * taken - cost, outlook, alive, ship, foe, fired, drawn)


def _follow_up(duel: Duel, ship: Ship, foe: Ship) -> float:
    """The best beam shot that its velocity leaves it for its next move; less than nothing if it is carried far off."""
    geometry = duel.view.geometry
    hexes = max(0, geometry.base_hexes(geometry.range(add(ship.at, ship.velocity), foe.at)) - int(ship.adf))
    beyond = hexes - duel.mine[0].reach / geometry.scale
    return duel.mine[0].at_range(hexes)[Arc.HEAD_ON].beams if beyond < 0 else -0.3 * (1 + beyond)


def _on_path(guns: Guns, ship: Ship, path: Iterable[Point]) -> Volley:
    """Defensive fire: each kind of weapon picks its own place on the mover's path."""
    return Volley(*map(max, zip(*(guns.volley(ship.at, ship.facing, at) for at in path), strict=True)))
