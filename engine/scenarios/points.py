"""What ships are worth in a fight, and who is likely to win it. benchmarks/fit_points.py fits the figures."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from functools import cache
from math import e, log, log1p, sqrt
from statistics import fmean
from typing import NamedTuple

import data
from engine.common.user_input import read_toml
from engine.model.ships import Ship
from engine.model.tables import COLUMNS, SCREENS, Figures, Tables, standard_tables
from engine.rules.parts import Rules
from engine.scenarios.format import DEFAULT_RULES

USUAL_BATTLE = 500  # points, both sides together
# Luck counts for less in a larger battle, but the fit's own errors do not shrink, so forecasts sharpen no further.
LARGEST_BATTLE = 2000
# A weapon that the fit never saw, such as one from a house table, is valued by its damage as if it were one of these.
_LIKE_BEAM, _LIKE_ROCKET = "LB", "RB"


class Features(NamedTuple):
    """A ship as the fit sees it. More of any figure is better, so damage never raises a price."""

    weapons: dict[str, float]  # by code: the average damage of a shot at a reflective hull, times the mounts
    traits: dict[str, float]


class Force(NamedTuple):
    """A fleet as the forecast sees it."""

    price: float
    scatter: float = 0  # the variance of its ships' `adf` trait, weighted by their prices


class Fit(Figures, frozen=True):
    """One rule set's figures."""

    scale: float
    firepower: float  # the power of a ship's firepower in its price
    unarmed: float  # what a ship adds to its firepower just by drawing fire
    weapons: dict[str, float]
    traits: dict[str, float]
    steepness: float  # the power of a fleet's strength in its chance, in a usual battle
    growth: float  # the power of a battle's size in the steepness
    scatter: float  # what a fleet loses because its fast ships arrive before its slow ones

    def worth(self, ship: Features) -> float:
        """The fit passes arrays of figures through this, so it uses only operators."""
        fire = self.unarmed + sum(self.weapons[code] * damage for code, damage in ship.weapons.items())
        traits = sum(self.traits[name] * value for name, value in ship.traits.items())
        worth: float = self.scale * fire**self.firepower * e**traits
        return worth

    def strength(self, force: Force) -> float:
        strength: float = force.price * e ** (-self.scatter * force.scatter)
        return strength

    def chances(self, forces: Sequence[Force]) -> list[float]:
        """Returns each fleet's share of the decided battles."""
        size, strengths = sum(force.price for force in forces), list(map(self.strength, forces))
        if not size:
            return [1 / len(forces) for _ in forces]
        power = self.steepness * (min(size, LARGEST_BATTLE) / USUAL_BATTLE) ** self.growth
        shares = [(each / max(strengths)) ** power for each in strengths]
        return [each / sum(shares) for each in shares]


@cache
def fits() -> Mapping[str, Fit]:
    return read_toml(data.read("points.toml"), dict[str, Fit], "points file")


def _fit(rules: Rules) -> Fit:
    """A new rule set borrows the default's figures until it has been fitted."""
    return fits().get(rules.name) or fits()[DEFAULT_RULES]


def features(ship: Ship, tables: Tables, fitted: Container[str]) -> Features:
    """`fitted` holds the codes of the weapons that have figures of their own."""
    mounts, rounds = Counter[str](), Counter[str]()
    for gun in ship.weapons:
        if not gun.out and gun.rounds is None:
            mounts[gun.code] += 1
        elif not gun.out and gun.rounds:
            rounds[gun.code] += gun.rounds
    # The last rounds in a deep magazine are seldom fired.
    shots = {**mounts, **{code: sqrt(left) for code, left in rounds.items()}}
    weapons = defaultdict[str, float](float)
    for code, many in shots.items():
        weapon = tables.weapons[code]
        stand_in = _LIKE_BEAM if weapon.kind == "beam" else _LIKE_ROCKET
        a_shot = weapon.damage.average * weapon.to_hit[COLUMNS["RH"]] / 100
        weapons[code if code in fitted else stand_in] += many * a_shot
    traits = {
        "hull": log(max(1, ship.hull)),
        "adf": log1p(ship.adf),
        "mr": log1p(ship.mr),
        "dcr": log1p(ship.dcr),
        "reflective": "RH" in ship.defences,
        "screens": sqrt(sum(map(ship.can_use, SCREENS))),
        "mask": ship.can_use("MS"),
        "icms": log1p(ship.defences["ICM"].rounds or 0) if ship.can_use("ICM") else 0,
        "small": ship.small,
        "faults": -len(ship.faults),
    }
    return Features(weapons, traits)


def ship_price(ship: Ship, rules: Rules, tables: Tables | None = None) -> int:
    """Returns the price of a ship as it is now, damage and spent ammunition included. A new frigate is 100."""
    fit = _fit(rules)
    return max(1, round(fit.worth(features(ship, tables or standard_tables(), fit.weapons))))


def price(ships: Iterable[Ship], rules: Rules, tables: Tables | None = None) -> int:
    """Returns the price of a fleet. Ships that are lost or have left count for nothing."""
    return sum(ship_price(ship, rules, tables) for ship in ships if ship.fighting)


def forecast(fleets: Sequence[Sequence[Ship]], rules: Rules, tables: Tables | None = None) -> list[float]:
    """Returns each fleet's chance of being the last with ships, if the battle is decided. The chances add up to 1."""
    return _fit(rules).chances([_force(fleet, rules, tables) for fleet in fleets])


def _force(fleet: Iterable[Ship], rules: Rules, tables: Tables | None) -> Force:
    ships = [ship for ship in fleet if ship.fighting]
    # A fleet with no weapons cannot win. One that is knocked out counts, since it can be repaired.
    if all(gun.rounds == 0 for ship in ships for gun in ship.weapons):
        return Force(0)
    prices, paces = [ship_price(ship, rules, tables) for ship in ships], [log1p(ship.adf) for ship in ships]
    usual = fmean(paces, prices)
    return Force(sum(prices), fmean([(pace - usual) ** 2 for pace in paces], prices))
