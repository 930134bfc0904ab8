"""Two like forces on a random start."""

from random import Random

from engine.referee import advance
from engine.rulesets.registry import RULE_SETS
from engine.scenarios.format import Scenario, ShipEntry
from engine.scenarios.setup import set_up

CLASSES = ("frigate", "destroyer", "light cruiser")
TURNS = 15


def twins(rules, seed, classes):
    """They are 14 to 26 base hexes apart on any bearing, each side with any heading and a speed of up to 4."""
    random, geometry = Random(seed), RULE_SETS["classic"].geometry
    places = (0, 0), geometry.coordinates(geometry.at_range((0, 0), random.randrange(360), random.randint(14, 26)))
    ships = []
    for side, (column, row) in zip(("UPF", "Sathar"), places, strict=True):
        course = {"facing": 60 * random.randrange(6), "speed": random.randint(0, 4)}
        ships += [
            ShipEntry(tag=f"{side[0]}{place + 1}", side=side, class_name=name, at=(column + 2 * place, row), **course)
            for place, name in enumerate(classes)
        ]
    scenario = Scenario(name="Twins", rules="classic", ships=tuple(ships), first="dice", turn_limit=TURNS)
    battle = set_up(scenario, secret=seed, rules=rules, pace="turn")
    advance(battle)
    return battle
