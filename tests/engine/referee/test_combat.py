"""The base game's combat, damage and repair."""

import pytest

from engine import referee
from engine.common.refusal import Refusal
from engine.model.events import Damaged, Fired, Gone, Repaired, Stressed
from engine.rules.combat.odds import assess
from tests.engine.referee.support import battle, far_enemy, odds, of, planet, play, play_turn, ship

HULK = {"hull": 100, "adf": 3, "mr": 3, "dcr": 50}
ARSENAL = HULK | {"weapons": ["LC", "LB", "PB", "EB", "DC", "LP", "T9", "AR9", "RB9"]}
# None, reflective hull, proton, electron, stasis, mask.
COMBAT_TABLE = {
    "LC": (75, 60, 75, 75, 75, 25),
    "LB": (65, 50, 65, 65, 65, 20),
    "PB": (60, 60, 25, 70, 40, 50),
    "EB": (60, 60, 70, 25, 40, 50),
    "DC": (60, 60, 50, 50, 40, 50),
    "T": (50, 50, 50, 50, 75, 50),
    "AR": (60,) * 6,
    "RB": (40,) * 6,
}


def firing_range(*defences, at=(0, 0), options=()):
    classes = {"arsenal": ARSENAL, "hulk": HULK | {"defences": defences}}
    return battle("classic", ship("U1", "arsenal"), ship("S1", "hulk", at), options=options, **{"class": classes})


def working(made, code):
    view, firer = referee.view(made, "UPF"), made.ships["U1"]
    return assess(view, firer, [gun.code for gun in firer.weapons].index(code), made.ships["S1"])


def hit(target="destroyer", table=20, weapon="LB", dice=(), options=(), at=(0, 0), masked=False, **wear):
    """One hit on S1 with the given table roll."""
    target = ship("S1", target, at, damage=wear)
    made = battle("classic", ship("U1", "arsenal"), target, options=options, **{"class": {"arsenal": ARSENAL}})
    made.ships["S1"].masked = masked
    rolls = {"table": table} | {f"die {i}": value for i, value in enumerate(dice, 1)} | {f"U1 {weapon}": 1}
    events = play(made, rolls, UPF=f"U1: hold fire; {weapon} at S1")
    return made.ships["S1"], of(events, Damaged, cause=weapon)[0]


@pytest.mark.parametrize("code", COMBAT_TABLE)
def test_the_combat_table(code):
    bases = []
    for defence in (None, "RH", "PS", "ES", "SS", "MS"):
        made = firing_range(*filter(None, [defence]))
        made.ships["S1"].screen = defence if defence in ("PS", "ES", "SS") else None
        made.ships["S1"].masked = defence == "MS"
        bases.append(working(made, code).base)
    assert tuple(bases) == COMBAT_TABLE[code]


def test_the_best_defence_counts_unless_a_screen_draws_the_weapon_k7():
    made = firing_range("RH", "PS", "MS1")
    made.ships["S1"].screen = "PS"
    assert [working(made, code).base for code in ("LB", "PB", "EB")] == [50, 25, 70]
    made.ships["S1"].masked = True
    assert [(working(made, code).base, working(made, code).halved) for code in ("LB", "PB", "EB", "DC")] == [
        (20, True),
        (25, True),
        (70, False),
        (50, False),
    ]


def test_a_mask_dims_the_lasers_fired_out_of_it():
    made = firing_range("RH")
    made.ships["U1"].masked = True
    assert (working(made, "LB").base, working(made, "LB").halved, working(made, "PB").base) == (20, True, 60)


@pytest.mark.parametrize(("masked", "needed", "hits"), [(False, 50, True), (True, 20, False)])
def test_a_laser_battery_in_the_same_hex_example_5(masked, needed, hits):
    made = firing_range("RH")
    made.ships["S1"].masked = masked
    (shot,) = of(play(made, {"LB2": 26}), Fired, weapon="LB")
    assert (shot.chance, shot.hit) == (needed, hits)


def test_head_on_and_diffusion_example_6_e090():
    assert odds(firing_range("RH", at=(0, -4)), "U1", "LC", "S1") == 50
    assert working(firing_range(at=(0, -3)), "LB").modifiers == {"range": -15}


@pytest.mark.parametrize(("roll", "hits"), [(5, True), (6, False)])
def test_low_rolls_always_hit(roll, hits):
    made = firing_range(at=(0, -9))
    made.ships["S1"].masked = True
    assert of(play(made, {"LB2": roll}), Fired, weapon="LB")[0].hit == hits


def test_high_rolls_always_miss():
    made = firing_range()
    made.ships["U1"].crew = type(made.ships["U1"].crew)(forward=30)
    (shot,) = of(play(made, {"LC1": 96}), Fired, weapon="LC")
    assert (shot.odds.total, shot.hit) == (115, False)


def test_two_icms_answer_a_torpedo_by_default_example_7():
    made = firing_range("ICM5")
    events = play(made)
    assert [(e.weapon, e.chance, e.icms) for e in of(events, Fired) if e.icms] == [("T", 30, 2)]
    assert made.ships["S1"].defences["ICM"].rounds == 3


def test_icm_orders_and_cover_from_the_same_hex_g2():
    made = battle("classic", ship("U1"), ship("S1", "freighter", (0, 2)), ship("S2", "battleship", (0, 2)))
    events = play(made, UPF="U1: fire at S1", Sathar="S2: hold fire; cover S1; icm 4 v torpedo; icm 9 v RB keep 6")
    assert {e.weapon: e.chance for e in of(events, Fired) if e.icms} == {"T": 10, "RB": 34}


def test_a_planet_stops_a_shot():
    made = battle("classic", ship("U1", at=(0, 2)), ship("S1", at=(0, -2)), planet=planet())
    assert odds(made, "U1", "LB", "S1") == "blocked by Hentz"


def test_a_scout_takes_eleven_and_then_six_example_8():
    scout, _ = hit("assault scout", weapon="LC", dice=(5, 6))
    assert scout.hull == 4
    assert hit("assault scout", dice=(6,), hull=4)[0].fate == "destroyed"


def test_a_die_that_shows_nought_is_ten_example_2():
    assert hit(weapon="LC", dice=(10, 4))[1].points == 14


def test_the_weapons_modifier_moves_the_table_example_9():
    assert hit(weapon="PB", table=73)[1].system == "ICM"


@pytest.mark.parametrize(
    ("results", "effect", "system", "adf", "mr"),
    [
        ((1, 10), "double hull", None, 3, 3),
        ((11, 45), "hull", None, 3, 3),
        ((46, 49), "lose 1 ADF", None, 2, 3),
        ((50, 52), "lose half ADF", None, 1, 3),  # example 11
        ((53,), "lose all ADF", None, 0, 3),
        ((54, 58), "lose 1 MR", None, 3, 2),
        ((59, 60), "lose all MR", None, 3, 0),
        ((61, 62), "system", "LC", 3, 3),
        ((63, 64), "system", "EB", 3, 3),
        ((65, 66), "system", "LC", 3, 3),  # example 10
        ((67, 68), "system", "T", 3, 3),
        ((69, 70), "system", "LB", 3, 3),
        ((71, 74), "system", "power", 3, 3),
        ((75, 77), "system", "MS", 3, 3),
        ((78, 80), "system", "MS", 3, 3),
        ((81, 84), "system", "ICM", 3, 3),
        ((85, 91), "system", "control", 3, 3),
        ((92, 97), "system", "navigation", 3, 3),  # E112
        ((98, 105), "system", "fire", 3, 3),
        ((106, 116), "system", "DCR", 3, 3),
        ((117, 120), "disastrous fire", None, 0, 0),
    ],
)
def test_every_row_of_the_damage_table_on_a_destroyer(results, effect, system, adf, mr):
    for result in results:
        weapon, roll = ("DC", result - 20) if result > 100 else ("LB", result)
        target, event = hit(weapon=weapon, table=roll, dice=(3,))
        assert (event.effect, event.system, target.adf, target.mr) == (effect, system, adf, mr)
        assert target.hull == 50 - {"double hull": 6, "hull": 3}.get(effect, 0)


@pytest.mark.parametrize(
    ("result", "wear"),
    [
        (46, {"adf": 0}),
        (59, {"mr": 0}),
        (65, {"out": ["LC", "T", "LB"]}),
        (71, {"out": ["power"]}),
        (75, {"out": ["MS", "ICM"]}),
        (85, {"out": ["control"]}),
        (98, {"out": ["fire"]}),
    ],
)
def test_a_result_that_cannot_apply_is_a_hull_hit(result, wear):
    target, event = hit(table=result, dice=(7,), **wear)
    assert (event.effect, target.hull) == ("hull", 43)


def test_an_empty_launcher_can_still_be_hit():
    assert hit(table=67, rounds={"T": 0})[1].system == "T"


def test_a_disastrous_fire_applies_what_is_new():
    target, _ = hit(weapon="DC", table=100, out=["control"])
    assert (sorted(target.faults), target.dcr) == (["DCR", "control", "fire"], 38)
    assert hit(weapon="DC", table=100, adf=0, mr=0, out=["control", "DCR", "fire"])[1].effect == "hull"


def test_halved_damage_rounds_up_k2():
    assert hit(dice=(7,), masked=True)[1].points == 4


def test_a_short_circuit_drops_the_screen_and_stops_icms():
    made = battle("classic", ship("U1", "light cruiser", damage={"out": ["power"]}), ship("S1", at=(0, 2)))
    events = play_turn(made, UPF="U1: raise stasis")
    assert [(e.chance, e.icms) for e in of(events, Fired, tag="S1", weapon="T")] == [(50, 0)]


def test_an_aimed_shot_costs_thirty_and_skips_the_table():
    made = battle("classic", ship("U1"), ship("S1"))
    events = play(made, {"U1 LB2": 20}, UPF="U1: hold fire; LB at S1 aim drive")
    assert (of(events, Fired, tag="U1")[0].chance, made.ships["S1"].adf) == (20, 3)


@pytest.mark.parametrize(
    ("hexes", "roll", "table", "masked", "points"),
    [(7, 6, 20, False, 3), (9, 3, 20, False, 0), (5, 9, 5, True, 8)],  # E091 and example 23, E093 (C5), E094 (C6)
)
def test_damage_diffusion_c5_c6(hexes, roll, table, masked, points):
    _, event = hit(at=(0, hexes), dice=(roll,), table=table, masked=masked, options=["damage-diffusion"])
    assert (event.points, event.table_roll) == (points, table if points else None)


def test_damage_lost_with_range_e092_e095_c4():
    found = [working(firing_range(at=(0, hexes), options=["damage-diffusion"]), "PB") for hexes in range(13)]
    assert [each.diffusion for each in found] == [0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6]
    assert {each.total for each in found} == {60}
    made = battle("vector", ship("U1"), ship("S1", at=(0, 21)), options=["damage-diffusion"])
    assert 6 - working(made, "LB").diffusion == 3


def test_a_fire_rolls_once_a_turn_at_plus_twenty_k4():
    made = battle("classic", ship("U1", damage={"out": ["fire"]}), far_enemy())
    (burn,) = of(play_turn(made, {"fire table": 25, "die 1": 7}), Damaged)
    assert (burn.effect, burn.hull) == ("hull", 33)


@pytest.mark.parametrize(("roll", "fate"), [(29, "present"), (28, "destroyed")])
def test_break_up_example_12(roll, fate):
    made = battle("classic", ship("U1", "destroyer", damage={"hull": 18}), far_enemy())
    events = play(made, {"break-up": roll}, UPF="U1: speed 3; fwd 1, left")
    assert (of(events, Stressed)[0].chance, made.ships["U1"].fate) == (28, fate)


def test_half_a_hull_is_still_safe():
    made = battle("classic", ship("U1", "destroyer", damage={"hull": 25}), far_enemy())
    assert not of(play(made, {"break-up": 1}, UPF="U1: speed 3"), Stressed)


def repair(kind, sheet, dice, **wear):
    made = battle("vector", ship("U1", kind, damage=wear), far_enemy())
    events = play(made, {"fire table": 1, "fire die 1": 1} | dice, UPF=sheet)
    return made.ships["U1"], of(events, Repaired)


def test_splitting_the_dcr_example_13():
    rolls = {"repair fire 1": 89, "repair T 1": 24, "repair drive 1": 62, "repair drive 2": 30}
    fixed, _ = repair("battleship", "repair fire 50, torpedoes 50, adf 50, adf 50", rolls, adf=0, out=["fire", "T"])
    assert (fixed.faults, fixed.systems("T")[0].out, fixed.adf) == (["fire"], False, 1)


def test_three_steering_repairs_example_14():
    made = battle(
        "vector", ship("U1", "hulk", damage={"mr": 0}), far_enemy(), **{"class": {"hulk": HULK | {"dcr": 90}}}
    )
    with pytest.raises(Refusal, match="DCR of 90"):
        referee.give_orders(made, "UPF", "repair mr 50, mr 50")
    play(made, {"repair": 30}, UPF="repair mr 30, mr 30, mr 30")
    assert made.ships["U1"].mr == 3


@pytest.mark.parametrize(("roll", "mended", "ruined"), [(89, True, []), (90, False, []), (99, False, ["LB"])])
def test_high_repair_rolls_fail_and_the_highest_ruin(roll, mended, ruined):
    fixed, events = repair("battleship", "repair LB 100", {"repair": roll}, out=["LB"])
    assert (events[0].success, fixed.ruined) == (mended, ruined)


def test_with_no_orders_the_worst_damage_is_repaired_first():
    _, events = repair("light cruiser", "", {}, adf=0, hull=60, out=["fire", "LB"])
    assert [(e.job, e.points) for e in events] == [("fire", 89), ("drive", 11)]


@pytest.mark.parametrize("rules", ["classic", "segmented", "newtonian", "miniatures"])
def test_repairs_come_every_third_turn_e113(rules):
    made = battle(rules, ship("U1", damage={"hull": 21}), far_enemy())
    events = [e for _ in range(10) for e in play_turn(made, {"repair hull 1": 70, "die 1": 4})]
    assert [(e.turn, e.hull) for e in of(events, Repaired)] == [(3, 4), (6, 4), (9, 4)]


@pytest.mark.parametrize(
    ("kind", "code", "arrays"),
    [("frigate", "T", [2]), ("frigate", "RB", [4]), ("light cruiser", "RB", [4, 2]), ("battleship", "RB", [4, 4, 2])],
)
def test_salvos_fill_arrays_in_fours_b8(kind, code, arrays):
    made = battle("newtonian", ship("U1", kind), far_enemy())
    assert [array.rounds for array in made.ships["U1"].systems(code)] == arrays


def test_arrays_for_each_load_e068():
    classes = {f"T{n}": HULK | {"weapons": [f"T{n}"]} for n in (1, 2, 4, 5, 6, 8, 10)}
    ships = [ship(f"U{i}", name) for i, name in enumerate(classes)]
    made = battle("classic", *ships, far_enemy(), options=["salvos"], **{"class": classes})
    assert [len(made.ships[f"U{i}"].weapons) for i in range(7)] == [1, 1, 1, 2, 2, 2, 3]


def test_each_round_of_a_salvo_rolls_and_needs_its_own_icms_b8():
    made = battle("newtonian", ship("U1", "battleship"), ship("S1", at=(0, 4)))
    events = play(made, UPF="U1: torpedo at S1 salvo 6")
    assert sorted(e.chance for e in of(events, Fired, tag="U1", weapon="T")) == [30, 30, 50, 50, 50, 50]


def test_a_station_takes_its_docked_ships_with_it():
    station = ship("S1", "armed station", (0, 2), damage={"hull": 1})
    made = battle(
        "classic", ship("U1"), station, ship("S2", "fighter", aboard="S1"), ship("S3", "destroyer", aboard="S1")
    )
    events = play(made, {"U1 LB2": 1, "table": 20}, UPF="U1: fire at S1")
    assert [e.tag for e in of(events, Gone)] == ["S1", "S2"]
    assert made.ships["S3"].hull == 10
    assert {e.weapon for e in of(events, Fired, tag="S3")} == {"LB", "EB", "RB"}  # batteries only
