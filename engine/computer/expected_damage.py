"""What shots are worth, in hull points, so that courses can be compared."""

from dataclasses import replace as with_fields
from typing import NamedTuple

from msgspec.structs import replace

from engine.model.events import Odds
from engine.model.ships import Ship
from engine.model.tables import COLUMNS, Tables, WeaponType
from engine.model.view import View
from engine.rules.combat.damage import HULL_HITS
from engine.rules.combat.odds import assess, chance
from engine.space.geometry import Arc, Point

SYSTEM_HIT = 5  # what any damage but to the hull counts for


class Volley(NamedTuple):
    forward: float = 0  # beams
    turrets: float = 0
    rockets: float = 0
    heavy: float = 0  # torpedoes and assault rockets, which only the moving player fires

    @property
    def beams(self) -> float:
        return self.forward + self.turrets


NOTHING = Volley()


class Stock(NamedTuple):
    """The volleys left in a ship's magazines."""

    rockets: float
    heavy: float

    def fire(self, volley: Volley) -> tuple[float, "Stock"]:
        """What a volley is worth with these magazines, and what is then left in them."""
        rockets, heavy = volley.rockets * (self.rockets > 0), volley.heavy * (self.heavy > 0)
        if not rockets + heavy:
            return volley.beams, self
        return volley.beams + rockets + heavy, Stock(self.rockets - bool(rockets), self.heavy - bool(heavy))


def hit_worth(tables: Tables, weapon: WeaponType, halved: bool = False) -> float:
    damage, worth, below = weapon.damage.average / (1 + halved), 0.0, weapon.table_modifier
    for row in tables.damage:
        rolls = max(0, min(row.up_to, 100 + weapon.table_modifier) - below)
        worth += rolls * (damage * HULL_HITS.get(row.effect, 0) or SYSTEM_HIT) / 100
        below += rolls
    return worth


class Guns:
    """One ship's expected fire on another, by range and arc."""

    def __init__(self, view: View, ship: Ship, target: Ship, ordnance: float) -> None:
        self._ordnance = ordnance
        self.geometry, self.planets = view.geometry, view.planets
        self._view = with_fields(view, planets=[], ships={})
        self._ship, self._target = replace(ship, at=(0, 0), facing=0), replace(target, track=[])
        self._mounts = [mount for mount, gun in enumerate(ship.weapons) if not gun.out and gun.rounds != 0]
        self._known: dict[int, tuple[Volley, ...]] = {}
        self._aspects: dict[tuple[float, float, int], Volley] = {}
        self.stock = _stock(view, ship)
        self.reach = ship.reach(view.tables) * view.geometry.scale

    def volley(self, at: Point, facing: int, target: Point) -> Volley:
        geometry, aspect = self.geometry, (target[0] - at[0], target[1] - at[1], facing)
        if (volley := self._aspects.get(aspect)) is None:
            distance, volley = geometry.range(at, target), NOTHING
            if distance <= self.reach:
                volley = self.at_range(geometry.base_hexes(distance))[geometry.arc(at, facing, target)]
            self._aspects[aspect] = volley
        if self.planets and volley is not NOTHING and any(geometry.hides(p.at, at, target) for p in self.planets):
            return NOTHING
        return volley

    def at_range(self, hexes: int) -> tuple[Volley, ...]:
        """For each arc, at a range in the base game's hexes."""
        if hexes not in self._known:
            totals = [[0.0] * len(NOTHING) for _ in Arc]
            for mount in self._mounts:
                self._add(totals, mount, hexes)
            self._known[hexes] = tuple(Volley(*total) for total in totals)
        return self._known[hexes]

    def _add(self, totals: list[list[float]], mount: int, hexes: int) -> None:
        view, gun = self._view, self._ship.weapons[mount]
        weapon = view.tables.weapons[gun.code]
        odds = assess(view, self._ship, mount, self._target, (0, -hexes * view.geometry.scale))
        if not isinstance(odds, Odds) or not weapon.range:
            return
        worth = hit_worth(view.tables, weapon, odds.halved) * max(0.1, 1 - odds.diffusion / weapon.damage.average)
        kind = int(not weapon.forward)
        if weapon.kind == "rocket":
            kind = 2 + weapon.moving_player_only
            worth *= self._ordnance * view.rules.launchers.most_at_once(weapon, gun.rounds or 1)
            if self._target.can_use("ICM"):
                odds.modifiers["ICMs"] = -weapon.per_icm * view.tables.defaults.icms.get(gun.code, 0)
        totals[Arc.HEAD_ON][kind] += worth * chance(view.tables, odds) / 100
        odds.modifiers.pop("head-on", None)
        for arc in (Arc.FORWARD,) if weapon.forward else (Arc.FORWARD, Arc.OUTSIDE):
            totals[arc][kind] += worth * chance(view.tables, odds) / 100


def _stock(view: View, ship: Ship) -> Stock:
    volleys = [0, 0]
    for gun in ship.weapons:
        weapon = view.tables.weapons[gun.code]
        if weapon.kind == "rocket" and gun.rounds and not gun.out:
            heavy = weapon.moving_player_only
            volleys[heavy] = max(volleys[heavy], view.rules.launchers.shots_to_empty(weapon, gun.rounds))
    return Stock(*volleys)


def firepower(view: View, ship: Ship) -> float:
    """A rough figure for one volley at fighting range."""
    weapons = (view.tables.weapons[gun.code] for gun in ship.weapons if not gun.out and gun.rounds != 0)
    return sum(weapon.damage.average * weapon.to_hit[COLUMNS["RH"]] / 150 for weapon in weapons if weapon.range)
