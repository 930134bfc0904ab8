"""Random fleets of stock, custom and damaged ships, and battles between them that are kept in a log."""

import json
import random
from math import exp
from pathlib import Path
from time import process_time
from typing import NamedTuple

from msgspec import convert, to_builtins
from msgspec.structs import replace

from engine.computer.simulate import Trial
from engine.model.condition import ShipCondition, apply_condition
from engine.model.ship_classes import ShipClass, split_system, standard_classes
from engine.model.ships import commission
from engine.model.tables import standard_tables
from engine.scenarios.fleets import Match
from engine.scenarios.matches import match_scenario
from engine.scenarios.points import features

LEVEL = "captain"
WARSHIPS = ("fighter", "assault scout", "frigate", "destroyer", "light cruiser", "heavy cruiser", "battleship")
BEAMS = ("LB", "LB", "LC", "EB", "PB", "DC", "LP")
MAGAZINES = {"T": 6, "AR": 6, "RB": 10, "S": 4, "M": 10}
MOST_SHIPS = 16
TERRAINS = ((), (), (), ("planet",), ("planet",), ("asteroids",))


class Entry(NamedTuple):
    name: str
    design: ShipClass | None = None  # if it is not a stock class
    damage: ShipCondition = ShipCondition()

    def ship(self):
        ship = commission("X1", "", "", self.name, self.design or standard_classes()[self.name])
        apply_condition(ship, self.damage)
        return ship

    def features(self):
        return features(self.ship(), standard_tables(), standard_tables().weapons)

    def worth(self, fit):
        return fit.worth(self.features())


class Fought(NamedTuple):
    rules: str
    kind: str
    number: int
    fleets: tuple[list[Entry], list[Entry]]
    winner: int | None
    seconds: float

    def ships(self):
        return [[entry.ship() for entry in fleet] for fleet in self.fleets]


def stock(rng):
    """Most ships are the usual warships. The rest are of any stock class, stations and freighters included."""
    return Entry(rng.choice(WARSHIPS if rng.random() < 0.7 else list(standard_classes())))


def custom(rng):
    """A stock hull, resized, with other drives, weapons and defences."""
    base = standard_classes()[stock(rng).name]
    mounts = max(1, round(len(base.weapons) * rng.uniform(0.4, 1.5)))
    codes = rng.choices([*BEAMS, *MAGAZINES], k=mounts)
    weapons = [f"{code}{rng.randint(1, MAGAZINES[code])}" if code in MAGAZINES else code for code in codes]
    chances = {"RH": 0.7, "MS2": 0.4, f"ICM{rng.randint(2, 12)}": 0.6, "ES": 0.2, "PS": 0.2, "SS": 0.2}
    moves = base.kind != "station"
    design = replace(
        base,
        hull=round(base.hull * exp(rng.uniform(-0.6, 0.6))),
        adf=rng.randint(1, 5) * moves,
        mr=rng.randint(1, 5) * moves,
        dcr=round(base.dcr * exp(rng.uniform(-0.6, 0.6))),
        weapons=tuple(weapons),
        defences=tuple(code for code, chance in chances.items() if rng.random() < chance),
    )
    return Entry(f"design {rng.randrange(10**9)}", design)


def damaged(rng):
    name = stock(rng).name
    design = standard_classes()[name]
    systems = dict(map(split_system, (*design.weapons, *design.defences)))
    breakable = [code for code in (*systems, "fire", "navigation", "control", "power", "DCR") if code != "RH"]
    damage = ShipCondition(
        hull=max(1, round(design.hull * rng.uniform(0.25, 1))),
        adf=rng.randint(0, design.adf) if rng.random() < 0.25 else None,
        mr=rng.randint(0, design.mr) if rng.random() < 0.25 else None,
        rounds={code: rng.randint(0, full) for code, full in systems.items() if full and rng.random() < 0.5},
        out=tuple(rng.sample(breakable, rng.randint(0, 2))),
    )
    return Entry(name, None, damage)


def any_ship(rng):
    return rng.choices((stock, custom, damaged), (0.64, 0.22, 0.14))[0](rng)


def fleet_for(rng, fit, draw, wanted, within):
    """Draws ships until they are worth what is wanted, `within` a ratio. Returns None if a few tries all fail."""
    for _ in range(20):
        fleet, worth = [], 0
        while worth < wanted / within and len(fleet) < MOST_SHIPS:
            fleet.append(draw(rng))
            worth += fleet[-1].worth(fit)
        if wanted / within <= worth <= wanted * within:
            return fleet
    return None


def armed(fleet):
    return any(entry.features().weapons for entry in fleet)


def makeup(fleets):
    """The same for any order of the fleets, or of their ships. Two fleets that are alike count once."""
    return frozenset(tuple(sorted(map(repr, fleet))) for fleet in fleets)


def fight(rules, kind, number, fleets):
    """The fleets start as a typed match does, on random terrain."""
    seed = f"{rules}/{kind}/{number}"
    designs = {entry.name: entry.design for fleet in fleets for entry in fleet if entry.design}
    match = Match(
        [[entry.name for entry in fleet] for fleet in fleets], frozenset(random.Random(seed).choice(TERRAINS))
    )
    scenario = match_scenario(match, designs, rules)
    entries = zip(scenario.ships, (entry for fleet in fleets for entry in fleet), strict=True)
    scenario = replace(scenario, ships=tuple(replace(ship, damage=entry.damage) for ship, entry in entries))
    start = process_time()
    winners = Trial(scenario, rules, (), dict.fromkeys(scenario.sides, LEVEL), seed).fight(0).result.winners
    winner = scenario.sides.index(winners[0]) if winners else None
    return Fought(rules, kind, number, fleets, winner, round(process_time() - start, 3))


def read_log(path: Path):
    lines = path.read_text().splitlines() if path.exists() else []
    return [convert(json.loads(line), Fought) for line in lines]


def add_to_log(path: Path, battle):
    with path.open("a") as log:
        print(json.dumps(to_builtins(battle)), file=log)
