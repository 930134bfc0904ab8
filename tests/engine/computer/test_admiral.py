"""The admiral's judgement, in positions where the rules leave one sensible answer."""

import numpy as np
import pytest

from engine import referee
from engine.computer.choosing import regret_matching
from engine.computer.levels import LEVELS
from engine.computer.salvage import suggestion
from engine.computer.simulate import give_sheets
from engine.model.battle import save
from engine.model.events import Fired, Launched
from engine.model.ships import Mine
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


def test_a_docked_ship_is_not_told_to_fire_icms():  # K5
    made = set_up(bundled()["surprise-attack"], secret="docked")
    referee.advance(made)
    assert made.ships["U1"].docked_at and made.ships["U1"].can_use("ICM")
    assert not [order for order in orders(made, "U1") if order.startswith("icm")]


def test_under_segmented_its_torpedo_goes_before_that_of_gunners_who_wait_for_the_range_to_close():
    made = battle("segmented", ship("U1", facing="N", speed=4), ship("S1", at=(0, -7), facing="S", speed=4))
    shots = of(play_turn(made, UPF=sheet(made), Sathar="S1: intercept U1"), Fired, weapon="T")
    assert (shots[0].tag, shots[0].odds.range) in {("U1", 3), ("U1", 4)}
    assert all(shot.odds.range < shots[0].odds.range for shot in shots[1:])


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


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("rules", ["vector", "classic"])
def test_no_level_knows_of_a_ship_out_of_sight_or_of_the_dice(rules, level):
    def seen_with(lurker, secret):
        ships = ship("U1", facing="N", speed=2), ship("S1", at=(2, -9), facing="S"), lurker
        made = battle(rules, *ships, options=["sensors"], first="UPF")
        made.secret = secret
        return referee.view(made, "UPF")

    one, other = seen_with(ship("S2", "battleship", (400, 0)), "a"), seen_with(ship("S2", at=(-400, 30)), "b")
    assert list(one.ships) == ["U1", "S1"]
    assert "S1" in LEVELS[level](one)
    assert LEVELS[level](one) == LEVELS[level](other)


def test_it_flies_the_same_whether_or_not_hidden_mines_lie_ahead():
    made = battle("classic", ship("U1", facing="N", speed=4), ship("S1", "minelayer", (0, -12)))
    before = sheet(made)
    made.secrets["Sathar"].mines += [Mine(launcher="S1", side="Sathar", at=(0, -row)) for row in range(1, 9)]
    assert sheet(made) == before


def test_regret_matching_finds_the_even_mixture_of_rock_paper_scissors_and_drops_a_worse_plan():
    scores = np.array([[0, -1, 1], [1, 0, -1], [-1, 1, 0], [-1, -1, -1]], np.float32)
    assert regret_matching(scores) == pytest.approx([1 / 3, 1 / 3, 1 / 3, 0], abs=0.05)


@pytest.mark.parametrize("level", ["captain", "admiral"])
def test_it_takes_a_stations_people_off_and_then_runs(level):  # K13
    made = set_up(bundled()["surprise-attack"], secret="test")
    referee.advance(made)
    while made.errands["U1"].turns_left and made.turn < 6:
        if "UPF" in made.awaited:
            referee.give_orders(made, "UPF", LEVELS[level](referee.view(made, "UPF")))
        referee.advance(made)
    assert not made.errands["U1"].turns_left
    assert "U1: flee" in LEVELS[level](referee.view(made, "UPF"))


def test_it_leaves_a_prize_that_cannot_get_away_until_the_escort_is_beaten():
    victory = [{"side": "UPF", "destroy": ["S2"], "last_side": True}]
    foes = ship("S1", at=(1, -6)), ship("S2", "freighter", (-1, -6), holds_course=True)
    assert first_target(battle("classic", ship("U1"), *foes, victory=victory), "U1") == "S1"


def test_a_hopeless_fight_is_not_dragged_out():
    foes = (ship(f"S{number}", "battleship", (number, -14), facing="S") for number in (1, 2))
    made = battle("classic", ship("U1", facing="S", speed=2), *foes)
    made.turn = 12
    assert {"intercept S1", "intercept S2"} & set(orders(made, "U1"))


def test_the_plan_names_the_weapons_that_make_a_range_worth_holding():
    classes = {
        "sniper": {"hull": 40, "adf": 3, "mr": 3, "dcr": 50, "weapons": ["PB"] * 6},
        "brawler": {"hull": 30, "adf": 1, "mr": 1, "dcr": 50, "weapons": ["RB8", "T4"]},
    }
    made = battle("classic", ship("U1", "sniper"), ship("S1", "brawler", (0, -9)), **{"class": classes})
    reason = suggestion(referee.view(made, "UPF")).reasons["U1"]
    assert "your proton battery reaches and its torpedo doesn't" in reason


def test_the_cadet_forgets_its_torpedoes():
    made = battle("classic", ship("U1", facing="N"), ship("S1", at=(0, -3)))
    shots = of(play(made, UPF=LEVELS["cadet"](referee.view(made, "UPF"))), Fired, tag="U1")
    assert {shot.weapon for shot in shots} == {"LC", "LB", "RB"}
