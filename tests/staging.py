"""Simulated battles that show off, or strain, the maps and reports. Tests, benchmarks and the manual share them."""

import copy
from dataclasses import dataclass
from random import Random

from engine import referee
from engine.computer.cadet import close_in
from engine.scenarios.format import PlanetEntry, Scenario, SetUpEntry, ShipEntry
from engine.scenarios.library import bundled
from engine.scenarios.setup import set_up

RULES = ("vector", "classic", "segmented", "newtonian", "miniatures")
SIDES = ("UPF", "Sathar", "Pirates", "Rangers", "Guild", "Traders", "Zuraqqor", "Clikk")
FLEET = (
    "frigate",
    "destroyer",
    "light cruiser",
    "assault scout",
    "heavy cruiser",
    "corvette",
    "battleship",
    "fighter",
    "assault carrier",
    "minelayer",
)
NAMES = ("Valiant", "Lancet", "Meridian", "Stiletto", "Corona", "Tern", "Bastion", "Hornet", "Aurora", "Thresher")
FOES = ("Venom", "Scourge", "Hellion", "Stinger", "Carrion", "Viper", "Tyrant", "Gnat", "Blight", "Snare")

SKIRMISH_ORDERS = {
    "UPF": "U1: m3 burn; m5 face N burn; m7 burn; raise stasis; U2: m2 face NW burn; m4 burn; m8 face NE; "
    "U4: m2 face N burn; m5 face NE burn; m6 face SE burn",
    "Sathar": "S1: m1 launch seeker at U4; S2: m2 face NW burn; m4 burn; m6 burn",
}


@dataclass
class Staged:
    """A battle with a snapshot before its first stop and after each."""

    battles: list
    events: list

    def view(self, stop=-1, side=None):
        return referee.view(self.battles[stop], side)

    def stops(self, first=0, side=None):
        battles = self.battles[1:][first:]
        return [(referee.view(b, side), events) for b, events in zip(battles, self.events[first:], strict=True)]

    @property
    def all_events(self):
        return [event for events in self.events for event in events]


def play(scenario, rules=None, *, turns=0, options=(), secret="staged", pace="turn", orders=None):
    """So many whole turns. `orders` holds a first sheet for any side that the computer is not to play."""
    battle = set_up(scenario, secret=secret, rules=rules, options=options, pace=pace)
    referee.advance(battle)
    staged = Staged([copy.deepcopy(battle)], [])
    for side, sheet in (orders or {}).items():
        referee.give_orders(battle, side, sheet)
    while not battle.result and battle.turn <= turns and (turns or battle.asking != "set-up"):
        for side in battle.awaited:
            if side not in (orders or {}) and (sheet := close_in(referee.view(battle, side))):
                referee.give_orders(battle, side, sheet)
        staged.events.append(referee.advance(battle).events)
        staged.battles.append(copy.deepcopy(battle))
    return staged


def ship(side, number, at, facing="N", speed=0, class_name=None, **more):
    name = (FOES if side % 2 else NAMES)[number % 10]
    name += f" {number // 10 + 1}-{side + 1}" if number >= 10 or side > 1 else ""
    fields = {"name": name, "class_name": class_name or FLEET[number % 10]} | more
    return ShipEntry(tag=f"{SIDES[side][0]}{number + 1}", side=SIDES[side], at=at, facing=facing, speed=speed, **fields)


def scenario(name, ships, **more):
    """In the base game's hexes, which each rule set scales to its own."""
    return Scenario(name=name, rules="classic", ships=tuple(ships), **more)


def fleets(each, gap=20, seed=1):
    """Two fleets that are closing, with a planet on one flank."""
    random, ships = Random(seed), []
    width, depth = 2 + each // 2, 2 + each // 5
    for side, (row, facing) in enumerate(((gap // 2, "N"), (-gap // 2 - depth, "S"))):
        places = random.sample([(x, row + y) for x in range(-width, width + 1) for y in range(depth)], each)
        ships += [ship(side, n, at, facing, random.randint(3, 5)) for n, at in enumerate(places)]
    return scenario("Fleet action", ships, planets=(PlanetEntry("Kestrel", (width + 2, 0)),))


def skirmish():
    ships = [
        ship(0, 0, (-7, 5), "NE", 3, "light cruiser"),
        ship(0, 1, (-1, 7), "N", 3),
        ship(0, 3, (-9, 0), "NE", 4),
        ship(1, 0, (7, -3), "SW", 2, "heavy cruiser"),
        ship(1, 1, (9, 1), "SW", 3, "frigate"),
    ]
    return scenario("Action off Kestrel", ships, planets=(PlanetEntry("Kestrel", (7, 5)),))


def picket():
    """UPF has a free set-up, and a minelayer."""
    ships = [ship(0, 9, (0, 0)), ship(0, 0, (2, 1)), ship(1, 0, (3, -30), "S", 4)]
    return scenario("Picket", ships, set_ups=(SetUpEntry("UPF", 6),))


def lost_contact():
    """Two ships that have coasted out of each other's radar."""
    ships = [ship(0, 0, (0, 0), "N", 6), ship(1, 0, (6, 12), "S", 6)]
    orders = {"UPF": "U1: coast", "Sathar": "S1: coast"}
    return play(scenario("Dark", ships), turns=3, options=("sensors",), orders=orders)


def stack():
    ships = [ship(n % 2, n // 2, (4, 4), ("N", "SE", "SW", "S", "NE")[n]) for n in range(5)]
    return scenario("Five in a hex", ships)


def chase():
    hunters = [ship(0, n, (n * 2, n % 2), "SE", 8) for n in range(3)]
    return scenario("Long chase", [*hunters, *(ship(1, n, (600 + n * 2, 200), "SE", 6) for n in range(2))])


def free_for_all(sides=4):
    corners = [((-5, -4), "SE"), ((5, 4), "NW"), ((5, -4), "SW"), ((-5, 4), "NE")]
    corners += [((0, -9), "S"), ((0, 9), "N"), ((-11, 0), "SE"), ((11, 0), "NW")]
    ships = [ship(s, n, (x + 2 * n, y), way, 2) for s, ((x, y), way) in enumerate(corners[:sides]) for n in range(2)]
    return scenario("Free for all", ships)


def named(name):
    return bundled()[name]
