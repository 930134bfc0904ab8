"""What one ship's fire on another is worth, in hull points, by range and arc."""

from collections import Counter
from collections.abc import Hashable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.model.events import Odds
from engine.model.ships import Ship
from engine.model.tables import COLUMNS, Tables, WeaponType
from engine.model.view import View
from engine.rules.combat.damage import HULL_HITS
from engine.rules.combat.odds import column
from engine.rules.timing import MINUTES
from engine.space.geometry import Arc

Numbers = NDArray[np.floating]

SYSTEM_HIT = 4  # what any damage but to the hull counts for
OUT_OF_RANGE = 15  # base hexes from which no shot is counted
USUAL_RANGE = 3
USUAL_TURNS = 3  # how long a fight lasts, and so a magazine
USUAL_ICMS = 3
BEAMS, ROCKETS, HEAVY = range(3)  # heavy weapons are those that only the moving player fires


class Broadside(NamedTuple):
    """All that one ship can fire at another."""

    volley: Numbers  # one shot from each mount: by kind of weapon, range in base hexes, and arc
    stock: Numbers  # what each kind can deliver before its magazines are empty

    def weighted(self, rounds: float) -> "Broadside":
        """The same, with ammunition counted at this share."""
        weights = np.array([1, rounds, rounds], np.float32)
        return Broadside(self.volley * weights[:, None, None], self.stock * weights)


def hull_damage(tables: Tables, weapon: WeaponType) -> tuple[float, float]:
    """What a hit takes off the hull on average, and its chance of breaking something instead."""
    damage, breaks, below = 0.0, 0.0, weapon.table_modifier
    for row in tables.damage:
        rolls = max(0, min(row.up_to, 100 + weapon.table_modifier) - below)
        damage += rolls * weapon.damage.average * HULL_HITS.get(row.effect, 0) / 100
        breaks += 0 if row.effect in HULL_HITS else rolls / 100
        below += rolls
    return damage, breaks


class Firepower:
    """It works each figure out once for a sheet, since a fleet has few kinds of ship."""

    def __init__(self, view: View) -> None:
        self.view, self.tables = view, view.tables
        rate, rounds = view.rules.rate, view.rules.timing.rounds(view.sides[:2])
        beams = min(rate.beams, rounds)
        self.shots = np.array([beams, beams, min(rate.rockets, max(1, rounds // rate.cooldown))], np.float32)
        self.every_minute = beams == MINUTES
        self.damage = {code: hull_damage(view.tables, weapon) for code, weapon in view.tables.weapons.items()}
        self._loadouts: dict[str, tuple[tuple[str, int, int], ...]] = {}
        self._shots: dict[Hashable, Numbers] = {}
        self._broadsides: dict[Hashable, Broadside] = {}

    def loadout(self, ship: Ship) -> tuple[tuple[str, int, int], ...]:
        """Each working weapon's code, the shots in one volley, and the rounds aboard."""
        if ship.tag not in self._loadouts:
            at_once, rounds = Counter[str](), Counter[str]()
            for gun in ship.weapons:
                weapon = self.tables.weapons[gun.code]
                if weapon.range and not gun.out and gun.rounds != 0:
                    at_once[gun.code] += self.view.rules.launchers.most_at_once(weapon, gun.rounds or 1)
                    rounds[gun.code] += gun.rounds or 0
            self._loadouts[ship.tag] = tuple((code, at_once[code], rounds[code]) for code in at_once)
        return self._loadouts[ship.tag]

    def hit(self, code: str, defence: str | None) -> float:
        damage, breaks = self.damage[code]
        halved = defence is not None and defence == self.tables.weapons[code].halved_by
        return (damage / 2 if halved else damage) + breaks * SYSTEM_HIT

    def broadside(self, ship: Ship, target: Ship, only: tuple[str, ...] | None = None) -> Broadside:
        """`only` limits it to some weapons, by code."""
        loadout = tuple(each for each in self.loadout(ship) if only is None or each[0] in only)
        icms = (target.defences["ICM"].rounds or 0) if target.can_use("ICM") else 0
        penalty = self.tables.combat.damaged_control if "control" in ship.faults else 0
        key = loadout, ship.masked, penalty, "RH" in target.defences, target.screen, target.masked, icms
        if key not in self._broadsides:
            volley = np.zeros((3, OUT_OF_RANGE + 1, len(Arc)), np.float32)
            stock = np.array([np.inf, 0, 0], np.float32)
            for code, at_once, rounds in loadout:
                weapon = self.tables.weapons[code]
                kind = BEAMS if weapon.kind == "beam" else HEAVY if weapon.moving_player_only else ROCKETS
                stopped = round(weapon.per_icm * min(USUAL_ICMS, icms / rounds)) if kind == HEAVY and rounds else 0
                shot = self._shot(code, column(weapon, target, ship.masked), penalty + stopped)
                volley[kind] += at_once * shot
                stock[kind] += rounds * shot[0, Arc.FORWARD]
            self._broadsides[key] = Broadside(volley, stock)
        return self._broadsides[key]

    def shot_at(self, ship: Ship, code: str, target: Ship) -> Numbers:
        """One shot's worth by range and arc, before any defence answers it."""
        return self._shot(code, column(self.tables.weapons[code], target, ship.masked), 0)

    def a_turn(self, ship: Ship, target: Ship) -> Numbers:
        """A turn's fire at each range, with the target ahead, and ammunition spread over a fight."""
        volley, stock = self.broadside(ship, target)
        fire = np.minimum(volley[:, :, Arc.FORWARD] * self.shots[:, None], stock[:, None] / USUAL_TURNS)
        total: Numbers = fire.sum(axis=0)
        return total

    def strength(self, ship: Ship) -> float:
        """A turn's fire at a usual range, on a hull like its own."""
        return float(self.a_turn(ship, ship)[USUAL_RANGE])

    def _shot(self, code: str, defence: str | None, penalty: int) -> Numbers:
        if (key := (code, defence, penalty)) not in self._shots:
            weapon, combat, worth = self.tables.weapons[code], self.tables.combat, self.hit(code, defence)
            rows = [(0.0, 0.0, 0.0)] * (OUT_OF_RANGE + 1)
            for hexes in range(min(weapon.range + 1, OUT_OF_RANGE)):
                odds = Odds(weapon.to_hit[COLUMNS[defence]] - penalty, defence, hexes, {})
                if weapon.kind == "beam":
                    self.view.rules.fading(self.tables, odds, hexes)
                each_percent, total = worth * max(0.1, 1 - odds.diffusion / weapon.damage.average) / 100, odds.total
                plain = max(combat.always_hits, total) * each_percent
                head_on = max(combat.always_hits, total + combat.head_on) * each_percent
                rows[hexes] = (0, plain, head_on) if weapon.forward else (plain, plain, plain)
            self._shots[key] = np.array(rows, np.float32)
        return self._shots[key]
