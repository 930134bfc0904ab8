"""Draws fleets by their price: a fair match of unlike fleets, or one fleet for a budget."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import combinations_with_replacement, count
from statistics import fmean
from typing import NamedTuple, TypeVar

from engine.common.dice import KeyedDice
from engine.common.user_input import in_range
from engine.model.ship_classes import ShipClass, standard_classes
from engine.model.ships import Ship, commission
from engine.model.tables import standard_tables
from engine.rules.parts import Rules
from engine.rulesets.registry import RULE_SETS
from engine.scenarios.fleets import Feature, Fleet, Match
from engine.scenarios.layout import Layout
from engine.scenarios.match_words import match_words
from engine.scenarios.points import price

T = TypeVar("T")

SKIRMISH = "skirmish"
ABOUT_SKIRMISH = "A fresh, fair match of about three ships a side"
FAIR = 0.03  # the most that two prices may differ by, as a share of the higher
# The fleets' averages must differ by this much: in ADF, and in base hexes of the longest weapon.
UNLIKE_SPEED, UNLIKE_REACH = 0.75, 0.75
TERRAINS: tuple[frozenset[Feature], ...] = (
    *[frozenset[Feature](["planet"])] * 3,
    frozenset(["asteroids"]),
    *[frozenset[Feature]()] * 2,
)
MOST_BOUGHT = 20
_TRIES = 8


class _Draw:
    """Choices that follow from a seed."""

    def __init__(self, seed: str) -> None:
        self._dice, self._made = KeyedDice(seed), count()

    def among(self, choices: Sequence[T]) -> T:
        return choices[self._dice.roll(f"draw {next(self._made)}", len(choices)) - 1]


def ships_of(fleet: Iterable[str], designs: Mapping[str, ShipClass] | None = None) -> list[Ship]:
    classes = {**standard_classes(), **(designs or {})}
    return [commission(f"X{number}", "", "", name, classes[name]) for number, name in enumerate(fleet)]


def fleet_price(fleet: Iterable[str], rules: Rules, designs: Mapping[str, ShipClass] | None = None) -> int:
    return price(ships_of(fleet, designs), rules)


class _Candidate(NamedTuple):
    fleet: tuple[str, ...]
    price: int
    speed: float
    reach: float

    def suits(self, other: "_Candidate") -> bool:
        return (
            abs(self.price - other.price) <= FAIR * max(self.price, other.price)
            and abs(self.speed - other.speed) >= UNLIKE_SPEED
            and abs(self.reach - other.reach) >= UNLIKE_REACH
            and set(self.fleet).isdisjoint(other.fleet)
        )


@cache
def _fair_matches(name: str) -> list[tuple[_Candidate, list[_Candidate]]]:
    """Returns each mixed fleet of three, with the mixed fleets of two to four that would suit it."""
    rules, candidates = RULE_SETS[name], []
    for size in (2, 3, 4):
        for fleet in combinations_with_replacement(match_words().warships, size):
            if len(set(fleet)) > 1:
                ships = ships_of(fleet)
                speed, reach = fmean(ship.adf for ship in ships), fmean(ship.reach(standard_tables()) for ship in ships)
                candidates.append(_Candidate(fleet, price(ships, rules), speed, reach))
    matches = ((each, list(filter(each.suits, candidates))) for each in candidates if len(each.fleet) == 3)
    return [(each, rivals) for each, rivals in matches if rivals]


def draw_skirmish(seed: str, rules: Rules) -> Match:
    draw = _Draw(seed)
    first, rivals = draw.among(_fair_matches(rules.name))
    fleets = [list(first.fleet), list(draw.among(rivals).fleet)]
    return Match(draw.among([fleets, fleets[::-1]]), draw.among(TERRAINS))


def skirmish_layout(rules: Rules) -> Layout:
    return Layout(speed=match_words().skirmish_speeds.get(rules.name))


def budgets(rules: Rules) -> range:
    """Returns the budgets allowed, from one of the cheapest warships to a full fleet of the dearest."""
    warships = match_words().warships
    least = min(fleet_price([name], rules) for name in warships)
    return range(least, max(fleet_price([name] * MOST_BOUGHT, rules) for name in warships) + 1)


def draw_fleet(seed: str, rules: Rules, budget: int) -> Fleet:
    """Buys a few fleets at random, and returns the one that wastes least."""
    allowed = budgets(rules)
    in_range(budget, allowed[0], allowed[-1], f"Under {rules.name}, the points")
    draw, warships = _Draw(seed), match_words().warships
    prices = {name: fleet_price([name], rules) for name in warships}
    # A ship must be a fair share of the budget, or a large one would fill up with fighters.
    worthwhile = [name for name in warships if prices[name] * MOST_BOUGHT >= budget]

    def bought() -> Fleet:
        fleet: Fleet = []
        for choices in (worthwhile, warships):
            while len(fleet) < MOST_BOUGHT:
                left = budget - sum(prices[name] for name in fleet)
                affordable = [name for name in choices if prices[name] <= left]
                if not affordable:
                    break
                fleet.append(draw.among(affordable))
        return sorted(fleet, key=warships.index)

    return max((bought() for _ in range(_TRIES)), key=lambda fleet: fleet_price(fleet, rules))
