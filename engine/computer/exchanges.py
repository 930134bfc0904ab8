"""What fleet plans come to, by expected damage. A score is in shares of a fleet, and higher is better."""

from typing import NamedTuple

import numpy as np

from engine.computer.aspects import aspects, at_range
from engine.computer.courses import MOMENTS, Indexes, Places, moments
from engine.computer.firepower import BEAMS, HEAVY, ROCKETS, Broadside, Numbers
from engine.computer.fleets import Fleet
from engine.model.view import View

LAST_GASP = 0.2  # the share of its fire that a fleet is never counted below
ROCKET_VOLLEYS = 3  # in one pass, where launchers fire every minute or two
SHARPNESS = 20  # how surely an enemy ship finds its best reply
GATHERING = 0.4  # the share of a fleet's fire that counts only if it falls on one ship
COASTING = ((0.25, 0.5, 0.75, 1), (1.33, 1.66, 2))  # turns after this one, at which fire is sampled


class Outcome(NamedTuple):
    """What this turn is likely to bring each own ship."""

    aspects: Indexes  # of its shots, by enemy ship and moment
    taken: Numbers


def _seen(view: View, shooters: Fleet, moment: int, targets: Places, later: float = 0) -> Indexes:
    ways = shooters.courses
    watching = ways.watching.max(axis=1) if later else ways.watching[:, moment]
    return aspects(view, ways.places[:, moment] + later * ways.drift, ways.facings[:, moment], watching, targets)


def _fading(loss: Numbers, fleet: Fleet) -> Numbers:
    """The share of its fire that a fleet has left."""
    left: Numbers = np.maximum(LAST_GASP, 1 - loss / fleet.worth)
    return left


def _gathered(fire: Numbers) -> Numbers:
    """A fleet's fire, from each shooter's on each target. Only a wreck stops firing, so one target is worth more."""
    total: Numbers = (1 - GATHERING) * fire.max(axis=1).sum(axis=0) + GATHERING * fire.sum(axis=0).max(axis=0)
    return total


class AtOnce:
    """Both sides move together, so a plan is scored against a plan of the enemy's."""

    def __init__(self, own: Fleet, foe: Fleet, boldness: float) -> None:
        self.own, self.foe, self.boldness = own, foe, boldness
        self.given = self._fire(own, foe)
        self.taken = self._fire(foe, own).transpose(0, 2, 1).copy()

    def scores(self, plans: Indexes, replies: Indexes) -> Numbers:
        """For each plan and each reply. Every ship fires at its best target, and less as its fleet is worn down."""
        # Ships come first in these arrays, since NumPy is slow at reducing a short last axis.
        pairs = plans.T[:, None, :, None] * len(self.foe.owner) + replies.T[None, :, None, :]
        done: Numbers = np.zeros((len(plans), len(replies)), np.float32)
        suffered = done
        for given, taken in zip(self.given, self.taken, strict=True):
            done, suffered = (
                done + _gathered(given.take(pairs)) * _fading(suffered, self.own),
                suffered + taken.take(pairs).max(axis=0).sum(axis=0) * _fading(done, self.foe),
            )
        costs = self.own.costs[plans].sum(axis=1)[:, None] - self.foe.costs[replies].sum(axis=1)
        scores: Numbers = self.boldness * done - suffered - costs
        return scores

    def outcome(self, plan: Indexes, reply: Indexes) -> Outcome:
        ways, places = self.own.courses.only(plan), self.foe.courses.places[reply]
        seen = [
            aspects(self.own.view, ways.places[:, at], ways.facings[:, at], ways.watching[:, at], places[:, at])
            for at in range(MOMENTS)
        ]
        return Outcome(np.dstack(seen), self.taken[0][plan][:, reply].sum(axis=1))

    @staticmethod
    def _fire(shooters: Fleet, targets: Fleet) -> Numbers:
        """By turn, shooter's course and target's course. After this turn, all ships coast."""
        view, shots, ways = shooters.view, shooters.staff.firepower.shots, targets.courses
        every_minute = shooters.staff.firepower.every_minute
        volleys = np.minimum(shots, ROCKET_VOLLEYS)
        if every_minute:
            volleys[BEAMS] = 0

        def best_moment(side: Broadside) -> Numbers:
            fire: Numbers = np.minimum(side.volley * volleys[:, None, None], side.stock[:, None, None]).sum(axis=0)
            return fire

        burst = shooters.fire_on(targets, best_moment)
        steady = shooters.fire_on(targets, lambda side: side.volley[BEAMS] * shots[BEAMS]) if every_minute else None
        turns = [[_seen(view, shooters, moment, ways.places[:, moment]) for moment in range(MOMENTS)]]
        for times in COASTING if every_minute else [COASTING[0][:2]]:
            turns.append([_seen(view, shooters, -1, ways.places[:, -1] + time * ways.drift, time) for time in times])
        fire = []
        spent = np.float32(0)
        for number, samples in enumerate(map(np.array, turns)):
            total = burst(samples).max(axis=0)
            if steady:
                # Rockets that went in one turn are not there for the next.
                total, spent = np.maximum(0, total - spent), np.maximum(spent, total)
                total += steady(samples).mean(axis=0) * (1 if number else moments(view)[-1])
            fire.append(targets.at_most(total) * shooters.tactics.later**number)
        return np.array(fire)


class InTurn:
    """The enemy sees this move before making its own, so a plan is scored against each enemy ship's best reply."""

    def __init__(self, own: Fleet, foe: Fleet, boldness: float) -> None:
        self.own, self.foe, self.boldness, view = own, foe, boldness, own.view
        listed = view.tables.combat.table_defensive_fire if own.tactics.listed_defence else None
        attack, its_attack = own.fire_on(foe, _offensive), foe.fire_on(own, _offensive)
        defence, its_defence = own.fire_on(foe, _defensive, listed), foe.fire_on(own, _defensive, listed)
        mine, theirs = own.courses, foe.courses
        ends, its_ends = mine.places[:, -1], theirs.places[:, -1]

        # This move is made past the enemy as it stands.
        standing = np.array(
            [
                rows[np.argmax(theirs.masked[rows] == ship.masked)]
                for rows, ship in zip(foe.rows, foe.ships, strict=True)
            ]
        )
        facings = np.array([ship.facing for ship in foe.ships])
        path = np.column_stack([own.starts[own.owner], mine.places]).T
        passed = aspects(view, foe.starts, facings, np.zeros(len(facings), bool), path.ravel())
        passed = passed.reshape(len(facings), *path.shape).transpose(1, 0, 2)
        self.met = own.at_most(its_defence(passed, standing).max(axis=0)).T
        self.sights = _seen(view, own, -1, foe.starts)
        self.struck = foe.at_most(attack(self.sights, targets=standing), standing)

        # Then the enemy moves and fires, and this side has the chance to strike again.
        its_path = [self.sights[:, foe.owner]]
        its_path += [_seen(view, own, -1, theirs.places[:, moment]) for moment in range(MOMENTS - 1, -1, -2)]
        next_range = np.abs((ends + mine.drift)[:, None] - its_ends) - _leeway(own)[:, None]
        closest = np.minimum(next_range, np.abs(ends[:, None] - its_ends))
        later = own.tactics.later
        self.answer = foe.at_most(defence(np.array(its_path)).max(axis=0) + later * attack(at_range(view, next_range)))
        suffered = its_attack(_seen(view, foe, -1, ends)) + later * its_defence(at_range(view, closest).T)
        self.suffered = own.at_most(suffered).T.copy()

    def scores(self, plans: Indexes) -> Numbers:
        own, foe, ships = self.own, self.foe, plans.T
        met = self.met[ships].max(axis=0).sum(axis=1)
        waits = own.tactics.damage_waits
        struck = _gathered(self.struck[ships].swapaxes(1, 2)) * (1 if waits else _fading(met, own))
        # Each ship has one answer to give, so it is shared among the enemies.
        answer = self.answer[ships].sum(axis=0) * (self.boldness / len(foe.ships)) * _fading(met, own)[:, None]
        suffered = self.suffered[ships].max(axis=0)
        # Where hits land at the turn's end, a strike takes nothing off an answer in the same turn.
        if not waits or own.view.order_of_play[-1] == own.view.side:
            suffered *= _fading(struck, foe)[:, None]
        replies = suffered - answer
        scores: Numbers = self.boldness * struck - met - self._likely(replies) - own.costs[plans].sum(axis=1)
        return scores

    def outcome(self, plan: Indexes) -> Outcome:
        suffered = np.maximum.reduceat(self.suffered[plan], self.foe.firsts, axis=1)
        return Outcome(self.sights[plan, :, None], (self.met[plan] + suffered).sum(axis=1))

    def _likely(self, replies: Numbers) -> Numbers:
        """What the enemy's ships gain, when each leans toward its best replies."""
        foe = self.foe
        appeal = replies - foe.costs
        best = np.maximum.reduceat(appeal, foe.firsts, axis=1)
        chances = np.exp(SHARPNESS * len(foe.ships) * (appeal - best[:, foe.owner]))
        gains = np.add.reduceat(chances * replies, foe.firsts, axis=1) / np.add.reduceat(chances, foe.firsts, axis=1)
        total: Numbers = gains.sum(axis=1)
        return total


def _offensive(side: Broadside) -> Numbers:
    fire: Numbers = _defensive(side) + side.volley[HEAVY]
    return fire


def _defensive(side: Broadside) -> Numbers:
    """Rockets that are all fired in one salvo are counted half in each phase."""
    fire: Numbers = side.volley[BEAMS] + np.minimum(side.volley[ROCKETS], side.stock[ROCKETS] / 2)
    return fire


def _leeway(fleet: Fleet) -> Numbers:
    """How far from where it would coast to each course's next move can end."""
    scale, ways = fleet.view.geometry.scale, fleet.courses
    adf, mr = np.array([(ship.adf, min(3, ship.mr)) for ship in fleet.ships], np.float32)[fleet.owner].T
    turning = np.abs(ways.drift) * mr / 4 if fleet.tactics.moves == "speed and turns" else 0
    leeway: Numbers = adf * scale + turning
    return leeway
