"""Which enemy each weapon fires at, once the fleet's moves are chosen."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from engine.computer.courses import Indexes
from engine.computer.firepower import Numbers
from engine.computer.fleets import Fleet
from engine.model.ships import Ship

MOST_TARGETS = 3
ENOUGH = 3  # times a ship's hull, in expected damage
WORTH_SAYING = 1.15  # how much better a weapon's own target must be than its ship's


class Targets(NamedTuple):
    ranked: tuple[Ship, ...]
    exceptions: dict[str, Ship]  # by weapon
    damage: float  # expected, on the first


def share_out(own: Fleet, foe: Fleet, plan: Indexes, aspects: Indexes) -> list[Targets]:
    """Fire gathers where the fleet can do most, until that is enough. `aspects` is by ship, enemy and moment."""
    fire = [_by_weapon(own, own.states[own.state[row]], foe, seen) for row, seen in zip(plan, aspects, strict=True)]
    totals = [sum(weapons.values(), np.zeros(len(foe.ships))) for weapons in fire]
    appeal = foe.points * np.sqrt(foe.points * sum(totals))
    hulls = ENOUGH * np.array([ship.hull for ship in foe.ships])
    # Where shots come minute by minute, gunners move on from a wreck by themselves.
    waste = 0.3 if own.staff.firepower.every_minute else 1
    dealt, shares = np.zeros(len(foe.ships)), []

    def gain(damage: Numbers) -> Numbers:
        before, after = (np.tanh((each * waste / hulls) ** 1.5) ** (1 / 1.5) for each in (dealt, dealt + damage))
        gained: Numbers = (after - before) * hulls * appeal
        return gained

    for weapons, total in zip(fire, totals, strict=True):
        choices, gains = {}, defaultdict[int, float](float)
        for code, damage in weapons.items():
            if (worth := gain(damage)).any():
                best = int(worth.argmax())
                choices[code] = best, worth
                gains[best] += worth[best]
                dealt[best] += damage[best]
        ranked = sorted(
            np.flatnonzero(total).tolist(), key=lambda place: (-gains[place], -total[place] * appeal[place])
        )
        exceptions = {
            code: foe.ships[best]
            for code, (best, worth) in choices.items()
            # A weapon that cannot reach the ship's target takes the next one untold.
            if 0 < WORTH_SAYING * worth[ranked[0]] < worth[best]
        }
        targets = tuple(foe.ships[place] for place in ranked[:MOST_TARGETS])
        shares.append(Targets(targets, exceptions, float(total[ranked[0]]) if ranked else 0))
    return shares


def _by_weapon(own: Fleet, ship: Ship, foe: Fleet, aspects: Indexes) -> dict[str, Numbers]:
    """Each weapon's expected damage to each enemy, with the beams first, since ammunition can be saved."""
    firepower, fire = own.staff.firepower, {}
    for code, at_once, rounds in sorted(firepower.loadout(ship), key=lambda weapon: weapon[2]):
        weapon = firepower.tables.weapons[code]
        shots = np.array(
            [firepower.shot_at(ship, code, target).take(seen) for target, seen in zip(foe.ships, aspects, strict=True)]
        )
        # A heavy hit on a small hull is partly wasted.
        useful = np.minimum(1, [(target.hull + 3) / weapon.damage.average for target in foe.ships])
        if firepower.every_minute and not rounds:
            fire[code] = shots.mean(axis=1) * at_once * useful * firepower.shots[0]
        else:
            fire[code] = shots.max(axis=1) * at_once * useful * (2 if own.view.minute and not rounds else 1)
    return fire
