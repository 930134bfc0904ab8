"""The limits and exceptions of single rules, where a slip of one point or one condition would show."""

import pytest
from msgspec.structs import replace

from engine import referee
from engine.common.refusal import Refusal
from engine.model.events import Damaged, Fired, Moved, Stressed, Warned
from engine.model.ships import Crew, Gunner
from engine.rules.combat.odds import unready
from tests.engine.referee.support import battle, codes, far_enemy, odds, of, play, play_turn, ship

ION = {"hull": 40, "adf": 2, "mr": 3, "dcr": 50, "drive": "ion", "engines": 2, "defences": ["PS", "ICM4"]}


def seen(made, tag="U1"):
    return tag in referee.view(made, "Sathar").ships


@pytest.mark.parametrize(("die", "destroyed"), [(6, False), (7, True)])
def test_a_laser_fired_out_of_a_mask_does_half_damage_to_a_seeker_k2(die, destroyed):
    made = battle("vector", ship("U1", "battleship"), ship("S1", "armed freighter"), pace="live")
    made.ships["S1"].masked = True
    play(made, {"LB1": 1, "die 1": die}, UPF="U1: hold fire; launch seeker at S1", Sathar="shoot seekers first")
    assert ("U1a" not in made.seekers) == destroyed


def test_an_aimed_shot_at_the_steering_takes_one_mr():
    made = battle("classic", ship("U1"), ship("S1"))
    play(made, {"U1 LB": 1}, UPF="U1: hold fire; LB at S1 aim steering")
    assert made.ships["S1"].mr == 3 - 1


def test_a_scout_that_has_lost_its_mr_cannot_evade():
    made = battle("classic", ship("U1"), ship("S1", "assault scout", (0, 2)))
    referee.give_orders(made, "Sathar", "S1: evade if risk >= 1")
    made.ships["S1"].mr, made.ships["S1"].crew = 0, Crew(evasion=10)
    [torpedo] = of(play(made, UPF="U1: torpedo at S1"), Fired, weapon="T")
    assert (torpedo.chance, made.ships["S1"].evading) == (50, False)


def test_an_escort_adds_only_the_icms_that_are_still_wanted():
    made = battle("classic", ship("U1"), ship("S1", at=(0, 2)), ship("S2", "battleship", (0, 2)))
    events = play(made, UPF="U1: torpedo at S1", Sathar="all: hold fire; S1: icm 1 v torpedo; S2: cover S1; icm 3")
    assert [(shot.icms, shot.chance) for shot in of(events, Fired, weapon="T")] == [(3, 50 - 30)]


@pytest.mark.parametrize(("sheet", "exposed"), [("U1: cover U2", True), ("U1: coast", False)])
def test_launching_icms_shows_a_ship_in_its_window_b13(sheet, exposed):
    ships = ship("S1", at=(0, 3)), ship("U1", "ion"), ship("U2")
    made = battle("vector", *ships, options=["sensors"], pace="live", **{"class": {"ion": ION}})
    # U2 gives itself away by firing, and is then fired at.
    events = play(made, UPF=f"U1: window on; {sheet}; U2: icm 0", Sathar="S1: hold fire; torpedo at U2")
    while not of(events, Fired, tag="S1"):
        assert made.turn == 1
        events = play(made)
    assert (made.ships["U1"].window, seen(made)) == (True, exposed)


def test_a_ship_that_starts_on_a_mine_does_not_set_it_off_by_leaving():
    made = battle("classic", ship("U1", "minelayer", speed=1), ship("S1", "freighter", (9, 9), speed=2))
    play(made, UPF="U1: hold fire; mine")
    made.ships["S1"].at = made.secrets["UPF"].mines[0].at
    assert not of(play(made), Fired, weapon="M") and made.secrets["UPF"].mines


def test_a_hex_holds_one_pattern_of_mines():
    made = battle("vector", ship("U1", "minelayer"), far_enemy())
    events = play_turn(made, UPF="U1: m1 mine; m2 mine")
    assert (len(made.secrets["UPF"].mines), codes(events, Warned)) == (1, ["already-mined"])


def test_a_hull_is_never_repaired_past_its_full_figure():
    made = battle("vector", ship("U1", damage={"hull": 38}), far_enemy())
    play(made, {"repair hull 1": 1, "die 1": 9})
    assert made.ships["U1"].hull == 40


def test_half_of_an_odd_hull_rounds_down_for_break_up():
    made = battle("classic", ship("U1", "assault scout", damage={"hull": 7}), far_enemy())
    assert [each.chance for each in of(play(made, UPF="U1: speed 3"), Stressed)] == [(8 - 7) * 3]


def test_a_docked_ship_fires_batteries_only():
    ships = ship("U1", "armed station"), ship("U2", aboard="U1"), ship("S1", "freighter", (0, -2))
    events = play_turn(battle("classic", *ships), UPF="U2: fire at S1")
    assert {shot.weapon for shot in of(events, Fired, tag="U2")} == {"LB", "RB"}


@pytest.mark.parametrize(("accuracy", "chance"), [(5, 65), (15, 55 + 15)])
def test_the_computer_fires_unless_the_gunner_is_better_b11(accuracy, chance):
    made = battle("classic", ship("U1"), ship("S1", "freighter"))
    made.ships["U1"].crew = Crew(gunners=(Gunner("Ace", 1, accuracy),))
    assert odds(made, "U1", "LB", "S1") == chance


def test_a_defender_fires_no_torpedo_along_the_path_c7():
    made = battle("classic", ship("U1", "freighter", speed=6), ship("S1", at=(1, -3)), options=["path-fire"])
    assert {shot.weapon for shot in of(play(made, Sathar="S1: fire at U1"), Fired)} == {"LC", "LB", "RB"}


def test_a_raised_screen_shows_through_a_window_b13():
    ships = ship("U1", "ion", (0, 20)), ship("S1", "freighter")
    made = battle("classic", *ships, options=["sensors"], **{"class": {"ion": ION}})
    play_turn(made, UPF="U1: window on")
    assert not seen(made)
    play_turn(made, UPF="U1: raise proton")
    assert seen(made)


@pytest.mark.parametrize(("hexes", "found"), [(150, True), (151, False)])
def test_energy_sensors_reach_three_times_as_many_small_hexes_b13(hexes, found):
    made = battle("vector", ship("U1", at=(0, hexes)), ship("S1", "freighter"), options=["sensors"], pace="live")
    play(made, UPF="U1: m1 burn")
    assert seen(made) == found


def test_a_ship_destroyed_at_its_berth_costs_the_station_half_its_hull():
    ships = ship("U1", "armed station"), ship("U2", aboard="U1", damage={"hull": 1}), ship("S1", at=(0, -2))
    made = battle("classic", *ships)
    events = play_turn(made, {"S1 LB": 1, "table": 20}, Sathar="S1: hold fire; LB at U2")
    assert [(each.tag, each.hull) for each in of(events, Damaged, cause="blast")] == [("U1", 80 - 20)]


def woken(*others):
    made = battle("classic", ship("U1", "minelayer"), *others)
    play_turn(made, UPF="U1: hold fire; drop seeker", Sathar="all: hold fire")
    made.ships["U1"].at = (0, 200)
    return play_turn(made, UPF="U1a: wake")


def test_a_seeker_ignores_a_station():
    events = woken(ship("S1", "armed station", (1, 0)), ship("S2", "freighter", (0, -9)))
    assert [move.path[-1] for move in of(events, Moved, tag="U1a")] == [(0, -2)]
    assert not of(events, Fired, weapon="S")


def test_only_a_bankful_of_power_carries_over_b19():
    classes = {"ion": ION | {"plant": {"fuel": 100, "parabatteries": 36, "piles": 1}}}
    made = battle("classic", ship("U1", "ion"), far_enemy(), options=["ion-power"], **{"class": classes})
    for _ in range(3):
        play_turn(made)
    # The bank holds 36 times 4,000, and life support takes a 144th of that each turn.
    assert made.ships["U1"].ledger.seu == 144_000 + 120_000 - 1000


@pytest.mark.parametrize(("skill", "fires"), [(10, "computer-fires"), (11, "gunner-fires")])
def test_a_gunner_takes_over_only_when_better_than_the_computer_b11(skill, fires):
    """Against a reflective hull, the computer's laser battery has 50% and a gunner's 40%."""
    made = battle("classic", ship("U1"), ship("S1"))
    made.ships["U1"].crew = Crew(gunners=(Gunner("Rell", 1, skill),))
    [shot] = of(play(made, UPF="U1: hold fire; LB at S1"), Fired, tag="U1")
    assert shot.odds.note.code == fires


@pytest.mark.parametrize(("seu", "can_fire"), [(20, True), (19, False)])
def test_a_laser_battery_fires_on_its_last_twenty_seu(seu, can_fire):
    armed = {"class": {"ion": ION | {"weapons": ["LB"]}}}
    made = battle("vector", ship("U1", "ion"), ship("S1"), options=["ion-power"], **armed)
    made.ships["U1"].ledger.seu = seu
    assert (unready(referee.view(made, "UPF"), made.ships["U1"], 0) is None) == can_fire


@pytest.mark.parametrize(("sheet", "rounds"), [("S1: hold fire; LB at U1", 0), ("S1: hold fire", 3)])
def test_even_a_miss_at_the_base_spoils_rearming_g3(sheet, rounds):
    fighter = ship("U2", "fighter", aboard="U1", damage={"rounds": {"AR": 0}})
    made = battle("classic", ship("U1", "assault carrier"), fighter, ship("S1", at=(0, 5)))
    play_turn(made, UPF="all: hold fire", Sathar=sheet)
    play_turn(made)
    assert made.ships["U2"].weapons[0].rounds == rounds


def test_a_ship_that_has_surrendered_launches_no_icms_g12():
    made = battle("vector", ship("U1"), ship("S1", at=(0, 3)), far_enemy(), pace="live")
    play(made, UPF="U1: hold fire", Sathar="S1: surrender")
    [torpedo] = of(play(made, UPF="U1: torpedo at S1"), Fired, weapon="T")
    assert torpedo.icms == 0


def test_keep_counts_the_rounds_of_every_launcher():
    twin = {"class": {"twin": {"hull": 40, "adf": 2, "mr": 3, "dcr": 50, "weapons": ["T1", "T1"]}}}
    made = battle("classic", ship("U1", "twin"), ship("S1", at=(0, 2)), **twin)
    assert len(of(play(made, UPF="U1: torpedo at S1 keep 1"), Fired, weapon="T")) == 1


@pytest.mark.parametrize(("fair_odds", "fires"), [(40, True), (41, False)])
def test_gunners_spend_a_round_at_exactly_fair_odds(fair_odds, fires):
    """A rocket battery has 40%."""
    made = battle("classic", ship("U1"), ship("S1", at=(0, 2)))
    made.tables = replace(made.tables, defaults=replace(made.tables.defaults, fair_odds=fair_odds))
    assert bool(of(play(made), Fired, tag="U1", weapon="RB")) == fires


def test_a_ship_that_has_lost_its_navigation_still_burns_a16():
    made = battle("vector", ship("U1", damage={"out": ["navigation"]}), far_enemy(), pace="live")
    play(made, UPF="U1: m1 burn")
    assert made.ships["U1"].velocity != (0, 0)


def test_a_mask_waits_for_a_minute_with_no_burn_g9():
    made = battle("vector", ship("U1"), far_enemy(), pace="live")
    play(made, UPF="U1: m1 burn; mask")
    assert not made.ships["U1"].masked
    play(made)
    assert made.ships["U1"].masked


def test_a_pilot_tries_for_an_extra_hexside_once_a_turn():
    made = battle("vector", ship("U1"), far_enemy(), pace="live")
    made.ships["U1"].crew = Crew(extra_mr=50)
    play(made, {"extra MR": 1}, UPF="U1: m1 face S")
    assert made.ships["U1"].facing == 180
    with pytest.raises(Refusal, match="at most 120 degrees"):
        referee.give_orders(made, "UPF", "U1: m2 face N")


@pytest.mark.parametrize(("hull", "fires"), [(20, False), (21, True)])
def test_a_share_of_hull_is_not_rounded(hull, fires):
    """21 of a frigate's 40 points is 52.5%."""
    made = battle("classic", ship("U1", damage={"hull": hull}), ship("S1", at=(0, 2)))
    assert bool(of(play(made, UPF="U1: if hull <= 52% then hold fire"), Fired, tag="U1")) == fires


def test_an_ally_does_not_fire_while_its_allies_move_g11():
    ally = ship("U1", at=(2, 0)) | {"tag": "A1", "side": "Militia"}
    made = battle("classic", ship("U1"), ally, far_enemy(), allies=["UPF", "Militia"])
    assert made.order_of_play[0] == "UPF"
    assert of(play(made, Militia="A1: LB at U1"), Fired) == []
