import pytest

from engine import referee
from engine.common.refusal import Refusal
from engine.computer.simulate import fight_out
from engine.model.events import Damaged
from engine.rulesets.registry import RULE_SETS
from tests.engine.referee.support import battle, of, play_turn, ship

DRONE = {
    "class": {
        "drone": {"hull": 40, "adf": 4, "mr": 3, "dcr": 70, "weapons": ["LB"], "shatter": True},
        "hulk": {"hull": 900, "adf": 0, "mr": 1, "dcr": 0, "weapons": ["RB1"]},
    }
}
# A table roll of 50, less 20, is a plain hull hit.
DICE = {"table": 50, "burst": 4}


def drone_among(*others):
    return battle("classic", ship("U1", "drone"), ship("U9", at=(40, 0)), *others, **DRONE)


def test_w10_a_drone_hits_every_other_ship_in_its_hex_for_5d10_at_minus_20():
    made = drone_among(ship("U2"), ship("S1"), ship("S2"), ship("S3", at=(1, 0)))
    hits = of(play_turn(made, DICE, UPF="U1: shatter"), Damaged, cause="burst")
    assert [(hit.tag, hit.points, hit.modifier) for hit in hits] == [(tag, 20, -20) for tag in ("U2", "S1", "S2")]
    assert (made.ships["U1"].fate, made.ships["U1"].killed_by) == ("destroyed", "U1")


@pytest.mark.parametrize("others", [[ship("S1", at=(1, 0))], [ship("S1"), ship("U2")]])
def test_w10_it_waits_until_it_is_among_more_enemies_than_friends(others):
    made = drone_among(*others)
    assert not of(play_turn(made, DICE, UPF="U1: shatter"), Damaged, cause="burst")


def test_only_a_drone_takes_the_order():
    with pytest.raises(Refusal, match="not a shatter drone"):
        referee.give_orders(drone_among(ship("S1")), "UPF", "U9: shatter")


@pytest.mark.parametrize("rules", RULE_SETS)
def test_the_computer_flies_a_drone_onto_a_larger_ship(rules):
    made = battle(rules, ship("U1", "drone", (0, 12)), ship("S1", "hulk"), turn_limit=12, **DRONE)
    fight_out(made, dict.fromkeys(made.sides, "captain"))
    assert made.ships["U1"].killed_by == "U1"
