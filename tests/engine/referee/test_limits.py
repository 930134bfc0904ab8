"""What a new battle may hold, and how the work of a turn grows. Work is counted in calls, never in time."""

import cProfile

import msgspec
import pytest
from msgspec.structs import replace

from engine import referee
from engine.common.refusal import Refusal
from engine.model.battle import load, save
from engine.model.events import Fired
from engine.model.ship_classes import standard_classes
from engine.model.tables import Throw, standard_tables
from engine.rules.losses import lose
from engine.rules.play import Play
from engine.rulesets import limits
from engine.rulesets.registry import OPTIONS, RULE_SETS
from engine.scenarios.format import Scenario, ShipEntry
from engine.scenarios.setup import set_up, spawn
from tests.engine.referee.support import Loaded, battle, of, play_turn, ship


def fleets(each, kind="big", gap=1, **entry):
    return [
        ship(f"{side}{number + 1}", kind, (number % 10, sign * (gap + number // 10)), **entry)
        for side, sign in (("U", 1), ("S", -1))
        for number in range(each)
    ]


def big(*weapons, adf=3, mr=3):
    return {"class": {"big": {"hull": 1000, "adf": adf, "mr": mr, "dcr": 200, "weapons": weapons}}}


def calls(function, *args, **sheets):
    with cProfile.Profile() as profile:
        outcome = function(*args, **sheets)
    return sum(entry.callcount for entry in profile.getstats()), outcome


PLANETS = [{"name": f"P{number}", "at": (100, 9 * number)} for number in range(50)]


@pytest.mark.parametrize(
    ("ships", "scenario", "message"),
    [
        (fleets(20), big(*["RB99"] * 40) | {"options": ["salvos"]}, "3,200 weapon mounts.* 40,000.* array"),
        (fleets(41), big(*["LB"] * 40), "3,200 weapon mounts.* 3,280"),
        (fleets(21), big("T99") | {"options": ["salvos"]}, "16,000 damage dice.* 16,632"),
        (fleets(26), big("M99"), "5,000 mines.* 5,148"),
        (fleets(6), big("S99"), "1,000 seekers.* 1,188"),
        (fleets(111), big(adf=10, mr=10), "4,400 points of ADF and MR.* 4,440"),
        (fleets(6, speed=1000), big(), "8,000 points of speed.* 12,000"),
        (fleets(6, speed=1000, turn=3), big(), "8,000 points of speed.* 12,000"),
        (fleets(21), big() | {"planet": PLANETS}, "2,000 ships times planets.* 2,100"),
    ],
)
def test_a_scenario_past_a_limit_is_refused_by_name(ships, scenario, message):
    with pytest.raises(Refusal, match=message):
        battle("vector", *ships, **scenario)


def test_uploaded_tables_count_too():
    tables = standard_tables()
    heavy = replace(tables, weapons=tables.weapons | {"LB": replace(tables.weapons["LB"], damage=Throw(20, 10, 0))})
    scenario = msgspec.convert({"name": "Test", "ship": fleets(11), **big(*["LB"] * 40)}, Scenario)
    set_up(scenario, secret="test")
    with pytest.raises(Refusal, match=r"damage dice.* 17,600"):
        set_up(scenario, secret="test", tables=heavy)


@pytest.mark.parametrize("rules", RULE_SETS)
def test_there_is_room_for_120_a_side_of_every_stock_class(rules):
    options = [name for name, option in OPTIONS.items() if rules in option.fits]
    for kind in standard_classes():
        pair = battle(rules, *fleets(1, kind, gap=9, speed=30), options=options, planet=PLANETS[:8])
        limits.check(limits.totals(pair, [*pair.ships.values()] * 120))
    assert len(battle(rules, *fleets(120, "battleship"), options=options).ships) == 240


def test_a_spawn_past_a_limit_changes_nothing():
    made = battle("vector", *fleets(40), **big(*["LB"] * 40))
    before = save(made)
    with pytest.raises(Refusal, match=r"weapon mounts.* 3,204"):
        spawn(made, ShipEntry(tag="U99", class_name="frigate", side="UPF", at=(50, 50)))
    assert save(made) == before


def test_a_stored_battle_past_the_limits_plays_on():
    made = battle("classic", *fleets(1), **big(*["LB"] * 40))
    made.ships["U1"].weapons *= 81
    made = load(save(made))
    spawn(made, ShipEntry(tag="S2", class_name="freighter", side="Sathar", at=(50, 50)))
    assert len(of(play_turn(made), Fired, tag="U1")) == 2 * 40 * 81


@pytest.mark.parametrize("rules", RULE_SETS)
def test_ten_times_the_mounts_is_at_most_twelve_times_the_work(rules):
    work = []
    for racks in (1, 10):
        made = battle(rules, *fleets(1), options=["salvos"], **big(*["RB80", "LB"] * racks))
        count, events = calls(play_turn, made)
        assert len(of(events, Fired, weapon="RB")) >= 80 * racks
        work.append(count)
    assert work[1] <= 12 * work[0]


@pytest.mark.parametrize(
    ("rules", "options", "weapon", "sheet"),
    [
        ("vector", [], "M3", "all: m1-3 mine"),
        ("segmented", [], "S1", "all: drop seeker; wake"),
        ("classic", ["path-fire"], "LB", "all: hold fire"),
    ],
)
def test_mines_seekers_and_paths_do_not_cost_the_square_of_the_ships(rules, options, weapon, sheet):
    work = []
    for each in (20, 200):
        made = battle(rules, *fleets(each, speed=5), options=options, **big(weapon))
        first, _ = calls(play_turn, made, UPF=sheet, Sathar=sheet)
        work.append(first + calls(play_turn, made)[0] if weapon == "S1" else first)  # Seekers wake in the second turn.
    assert work[1] <= 15 * work[0]


def test_defenders_too_many_to_ask_at_once_take_turns():
    """Those that hold their fire must not keep the others from firing."""
    defenders = [ship(f"S{number}", "armed freighter", (0, 0)) for number in range(1, 101)]
    made = battle("classic", ship("U1", "freighter", (0, 0), speed=8), *defenders, options=["path-fire"])
    holding = ", ".join(f"S{number}" for number in range(1, 51))
    referee.give_orders(made, "Sathar", f"{holding}: hold fire")
    events = referee.advance(made, Loaded()).events
    assert {shot.tag for shot in of(events, Fired)} == {f"S{number}" for number in range(51, 101)}


def test_an_order_that_turned_to_a_new_target_lapses_with_that_one_too():
    made = battle("classic", ship("U1"), ship("S1", at=(0, -30)), ship("S2", at=(0, -40)), ship("S3", at=(0, -50)))
    referee.give_orders(made, "UPF", "intercept S1")
    play = Play(made, referee.rules_of(made))
    for tag in ("S1", "S2"):
        lose(play, made.ships[tag], "destroyed", "planet")
    assert [order.target for order in made.secrets["UPF"].orders["U1"]] == ["S3"]


def test_a_range_trigger_sees_an_enemy_that_moved_earlier_in_the_same_step():
    made = battle("vector", ship("U1", at=(0, -9)), ship("S1", at=(0, 3)))
    view = referee.view(made, "UPF")
    assert view.range_to_enemy(made.ships["U1"].at) == 12
    made.ships["S1"].at = (0, -3)
    assert view.range_to_enemy((0, -8)) == 5
