"""Small positions for the advice tests."""

from engine import referee
from engine.scenarios.library import read_scenario
from engine.scenarios.setup import set_up
from tests.tabletop import scenario

PLANET = '[[planet]]\nname = "Rock"\nat = [{}]'


def position(*ships, rules="classic", options=(), extra="", pace="turn", **speeds):
    """Ships as `U1 frigate 0,0 N`, in the rule set's own units. It is played on to the UPF's first orders."""
    entered = read_scenario(scenario(*ships, rules=rules, extra=extra))
    battle = set_up(entered, secret="a secret", options=options, pace=pace)
    referee.advance(battle)
    while "UPF" not in battle.awaited:
        referee.advance(battle)
    played = referee.rules_of(battle)
    for tag, speed in speeds.items():
        ship = battle.ships[tag]
        played.movement.set_drift(ship, played.geometry.ahead((0, 0), ship.facing, speed))
    return battle


def upf(battle, sheet=""):
    if sheet:
        referee.give_orders(battle, "UPF", sheet)
    return referee.view(battle, "UPF")
