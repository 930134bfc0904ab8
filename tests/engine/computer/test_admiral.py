"""The admiral's judgement, in positions where the rules leave one sensible answer."""

import pytest

from engine import referee
from engine.computer.levels import LEVELS
from engine.computer.simulate import give_sheets
from engine.model.battle import save
from engine.model.events import Fired, Launched
from engine.rulesets.registry import RULE_SETS
from engine.scenarios.library import bundled
from engine.scenarios.setup import set_up
from tests.engine.referee.support import battle, of, play, play_turn, ship


def sheet(made, side="UPF"):
    return LEVELS["admiral"](referee.view(made, side))


def orders(made, tag):
    """As the engine has understood them."""
    side = made.ships[tag].side
    referee.give_orders(made, side, sheet(made, side))
    return [order.text for order in made.secrets[side].orders.get(tag, [])]


def first_target(made, tag):
    return next(order.split()[2] for order in orders(made, tag) if order.startswith("fire at"))


@pytest.mark.parametrize("rules", RULE_SETS)
def test_it_is_deterministic_leaves_the_battle_alone_and_cannot_see_the_enemys_orders(rules):
    made = battle(rules, ship("U1", facing="N", speed=2), ship("S1", at=(2, -9), facing="S", speed=2))
    side, other = made.awaited[0], next(each for each in made.sides if each != made.awaited[0])
    before, first = save(made), sheet(made, side)
    assert save(made) == before
    referee.give_orders(made, other, "all: flee; hold fire")
    assert sheet(made, side) == first


def test_it_concentrates_on_the_foe_that_is_nearly_dead():
    foes = ship("S1", at=(-1, -6)), ship("S2", at=(1, -6), damage={"hull": 21})
    made = battle("classic", ship("U1", at=(-2, 0)), ship("U2", at=(2, 0)), *foes)
    assert first_target(made, "U1") == "S2"
    assert first_target(made, "U2") == "S2"


def test_it_shoots_at_what_the_victory_conditions_name():
    foes = ship("S1", "freighter", (0, -5)), ship("S2", "freighter", (0, -9))
    made = battle("classic", ship("U1"), *foes, victory=[{"side": "UPF", "destroy": ["S2"]}])
    assert first_target(made, "U1") == "S2"


def test_it_withdraws_when_it_has_won_and_is_outgunned():
    victory = [{"side": "UPF", "destroy": ["S2"]}, {"side": "Sathar", "kills": 1}]
    foes = ship("S1", "battleship", (0, -20)), ship("S2", "freighter", (0, -9))
    made = battle("classic", ship("U1"), *foes, victory=victory)
    assert "flee" not in orders(made, "U1")
    made.ships["S2"].fate = "destroyed"
    assert "flee" in orders(made, "U1")


@pytest.mark.parametrize(("weapon", "screen"), [("EB", "raise ES"), ("PB", "raise PS"), ("T4", None)])
def test_it_raises_the_screen_that_stops_the_enemys_weapon_and_none_that_draws_it(weapon, screen):  # base game 1.2
    gunboat = {"hull": 30, "adf": 2, "mr": 2, "dcr": 40, "weapons": [weapon]}
    made = battle(
        "classic", ship("U1", "heavy cruiser"), ship("S1", "gunboat", (0, -8)), **{"class": {"gunboat": gunboat}}
    )
    assert [order for order in orders(made, "U1") if order.startswith("raise")] == [screen] * bool(screen)


def test_it_masks_when_only_the_enemy_has_lasers():
    disarmed = ship("U1", facing="N", speed=2, damage={"out": ["LC", "LB"], "adf": 0})
    made = battle("classic", disarmed, ship("S1", "corvette", (0, -6), facing="S"))
    assert "mask" in orders(made, "U1")


def test_it_gets_behind_a_foe_that_cannot_turn():
    crippled = ship("S1", "corvette", (2, -3), facing="N", damage={"adf": 0, "mr": 0})
    made = battle("classic", ship("U1", facing="N", speed=3), crippled)
    shots = of(play_turn(made, UPF=sheet(made)), Fired, weapon="LC")
    assert {shot.tag for shot in shots} == {"U1"}


def test_fighters_launch_when_the_enemy_is_near_and_go_home_when_empty():
    made = battle("classic", ship("U1", "assault carrier"), ship("U2", "fighter", aboard="U1"), ship("S1", at=(0, -15)))
    assert of(play(made, UPF=sheet(made)), Launched, tag="U2")
    play(made)
    made.ships["U2"].weapons[0].rounds = 0
    assert "dock U1" in orders(made, "U2")


def test_it_launches_seekers_under_the_vector_rules():
    made = battle("vector", ship("U1", "heavy cruiser", facing="N"), ship("S1", at=(0, -36)))
    assert of(play(made, UPF=sheet(made)), Launched, what="seeker")


def test_a_free_set_up_puts_seekers_then_mines_between_the_fleet_and_the_enemy():
    made = set_up(bundled()["the-stand"], secret="test", rules="classic")
    referee.advance(made)
    play(made, UPF=sheet(made))
    own, geometry = made.secrets["UPF"], referee.view(made, None).geometry

    def ranges(things):
        return [geometry.distance(each.at, made.ships["S1"].at) for each in things]

    assert (len(own.mines), len(own.dormant)) == (20, 4)
    assert max(ranges(own.dormant.values())) < min(ranges(own.mines)) < min(ranges([made.ships["U3"]]))


def test_under_sensors_it_finds_an_enemy_that_starts_out_of_sight():
    made = battle("classic", ship("U1", at=(60, 0)), ship("S1", at=(-60, 0)), options=["sensors"])
    assert not referee.view(made, "UPF").enemies
    while not (made.shots_fired or made.result):
        give_sheets(made, dict.fromkeys(made.sides, "admiral"))
        referee.advance(made)
    assert made.shots_fired


def test_under_newtonian_it_gets_the_first_salvo_in_against_the_cadet():
    made, salvos = set_up(bundled()["duel"], secret="test", rules="newtonian"), []
    referee.advance(made)
    while not (salvos or made.result):
        give_sheets(made, {"UPF": "admiral", "Sathar": "cadet"})
        salvos = [shot for shot in of(play(made), Fired) if shot.weapon in ("T", "RB")]
    assert {shot.tag for shot in salvos} == {"U1"}


def test_a_ship_in_a_fleet_takes_the_foe_that_its_course_leads_to():
    foes = ship("S1", at=(0, 7)), ship("S2", at=(0, -12))
    assert first_target(battle("newtonian", ship("U1", facing="N", speed=10), *foes), "U1") == "S2"
