"""Travel on a map in days: boxes, risk jumps, reserves and militias."""

from collections import Counter

import pytest

import data
from engine.campaign.fleets import boxes, militias, reserves, voyages
from engine.campaign.model.state import FleetOrder
from engine.common.refusal import Refusal
from engine.model.condition import ShipCondition
from tests.campaigning import War
from tests.sathar_war import SatharWar

TASK_FORCE = "Task Force Prenglar"


def classes(ships):
    return Counter(vessel.model.name for vessel in ships)


def test_the_orders_of_battle_are_the_published_ones():
    war = SatharWar(day=0)
    names = "fighter,assault scout,frigate,destroyer,minelayer,light cruiser,heavy cruiser,assault carrier,battleship"

    def row(ships):
        return [classes(ships)[name] for name in names.split(",")]

    assert row(list(war.sathar.vessels())) == [25, 0, 8, 15, 0, 7, 8, 4, 0]
    assert row(war.fleet("Task Force Cassidine").ships) == [6, 3, 2, 0, 1, 1, 1, 1, 1]
    assert row(war.fleet(TASK_FORCE).ships) == [0, 5, 3, 2, 2, 3, 0, 0, 1]
    assert row(war.fleet("Strike Force NOVA").ships) == [6, 3, 2, 1, 0, 2, 0, 1, 1]
    assert row(war.fleet("Unattached").ships) == [4, 3, 0, 2, 0, 2, 0, 1, 0]
    assert row([vessel for vessel in war.upf.vessels() if vessel.home]) == [0, 27, 8, 2, 0, 0, 0, 0, 0]
    stations = classes(vessel for vessel in war.upf.vessels() if vessel.is_station)
    assert stations == {"fortress": 4, "fortified station": 4, "armed station": 11}
    assert len(list(war.upf.vessels())) == 116


@pytest.mark.parametrize(
    ("length", "days"),
    [(4, [4, 2, 2]), (5, [5, 3, 2]), (6, [6, 4, 2]), (7, [7, 4, 3]), (8, [8, 4, 4]), (9, [9, 5, 4]), (15, [15, 8, 6])],
)
def test_a_hurried_route_takes_the_days_of_the_table(length, days):
    assert [boxes.days_left(length, 0, rate) for rate in (1, 2, 3)] == days


@pytest.mark.parametrize(("order", "days"), [("jump", 7), ("risk", 4), ("risk {} at 3 boxes a day", 3)])
def test_a_fleet_arrives_on_the_day_that_it_was_promised(order, days):
    war = SatharWar(quiet=True)
    order = order.format("Cassidine") if "{}" in order else f"{order} Cassidine"
    echo = war.order(f"{TASK_FORCE}: split Pelor as Van; Van: {order}")
    assert f"{days} days" in echo[-1]
    assert war.days_until(lambda: war.fleet("Van").system == "Cassidine") == days
    assert war.upf.credits == 0


@pytest.mark.parametrize(
    ("fleet", "ships", "order", "safe"),
    [
        (TASK_FORCE, "Admiral Morgaine, Pelor", "Timeon", 95),
        (TASK_FORCE, "Pelor", "Timeon", 90),
        (TASK_FORCE, "Pelor", "Timeon at 3", 70),
        ("Araks Militia", "", "Athor", 70),
        ("Araks Militia", "", "Athor at 3", 50),
    ],
)
def test_w4_one_roll_on_the_best_line_covers_a_risk_jump(fleet, ships, order, safe):
    for roll in (safe, safe + 1):
        war = SatharWar(quiet=True)
        war.order(f"{fleet}: split {ships} as Van" if ships else f"{fleet}: rename Van")
        assert f"{100 - safe}% to be lost for good" in war.order(f"Van: risk {order}")[0]
        war.play(6, roll=roll)
        assert war.codes("UPF").count("risk-survived") == (roll == safe)
        assert {loss.how for loss in war.upf.losses} == (set() if roll == safe else {"jump"})


def test_drives_damage_and_start_circles_limit_the_rate():
    war = SatharWar()
    with pytest.raises(Refusal, match="only 1 box a day"):
        war.order(f"{TASK_FORCE}: risk Timeon")
    with pytest.raises(Refusal, match="only 2 boxes a day"):
        war.order("Unattached: risk Timeon at 3")
    war.vessel("Resolute").condition = ShipCondition(hull=69)
    with pytest.raises(Refusal, match="only 1 box a day"):
        war.order("Unattached: risk Timeon")
    with pytest.raises(Refusal, match="only 1 box a day"):
        war.order("Fang: risk Prenglar", "Sathar")


@pytest.mark.parametrize(
    ("sheet", "system", "days"),
    [
        ("turn back", "Prenglar", 3),
        ("coast 2 days", "Cassidine", 6),
        ("wait for 2, turn around", "Prenglar", 5),
        ("jump Cassidine", "Cassidine", 4),
    ],
)
def test_a_fleet_three_boxes_out_can_coast_or_turn_back(sheet, system, days):
    war = SatharWar(quiet=True)
    war.order("Unattached: jump Cassidine")
    war.play(3)
    war.order(f"Unattached: {sheet}")
    assert war.days_until(lambda: war.fleet("Unattached").system) == days
    assert war.fleet("Unattached").system == system


def test_a_fleet_coasts_until_it_is_told_to_go_on():
    war = SatharWar(quiet=True)
    war.order("Unattached: jump Cassidine")
    war.play()
    assert war.order("Unattached: hold") == ["Unattached: coast until it has new orders"]
    war.play(8)
    assert war.order("Unattached: jump Cassidine") == ["Unattached: carry on to Cassidine"]
    assert war.days_until(lambda: war.fleet("Unattached").system) == 6
    assert (war.fleet("Unattached").orders, "UPF" in war.world.awaited) == ([], True)


def test_only_the_sathar_use_the_start_circles():
    war = SatharWar()
    for sheet in ("Unattached: jump Start 2", "Unattached: chart Start 2", "Unattached: probe Athor"):
        with pytest.raises(Refusal, match="charted"):
            war.order(sheet)
    assert war.order("Fang: enter by Start 1", "Sathar") == ["Fang: jump to Zebulon from Start 1: 5 days"]


def test_the_upf_deploys_before_the_sathar_move_and_they_see_it_only_then():
    war = SatharWar(day=0)
    assert war.world.awaited == ["UPF"]
    war.order("Unattached: split Resolute as Picket; Picket: deploy at Pale; Unattached: join nova")
    assert "Picket" not in [seen.fleet for seen in war.world.in_sight]
    with pytest.raises(Refusal, match="place is fixed"):
        war.order("nova: deploy Pale")
    with pytest.raises(Refusal, match="need a carrier or a station"):
        war.order("nova: split Fighter 13 as Wing; Wing: deploy Athor")
    war.play()
    assert (war.world.round, war.world.day, war.world.awaited) == (1, 0, ["UPF", "Sathar"])
    assert next(seen.system for seen in war.world.in_sight if seen.fleet == "Picket") == "Truane's Star"
    assert len(war.fleet("Strike Force NOVA").ships) == 16 + 11
    with pytest.raises(Refusal, match="no ship left to deploy"):
        war.order("Picket: deploy Timeon")
    with pytest.raises(Refusal, match="same system"):
        war.order("nova: split Honor as Second Roll")


@pytest.mark.parametrize(
    ("roll", "system"), [(1, "Prenglar"), (3, "Prenglar"), (4, "Truane's Star"), (9, "White Light"), (10, "K'tsa-Kar")]
)
def test_nova_enters_where_the_die_says_and_moves_at_once(roll, system):
    war = SatharWar(quiet=True)
    war.order("nova: jump Cassidine")
    war.play(roll=roll)
    assert (war.fleet("Strike Force NOVA").at, war.fleet("Strike Force NOVA").voyage.box) == (system, 1)


def test_the_first_wave_needs_twenty_ships_and_no_more_than_half_in_a_circle():
    war = SatharWar()
    assert not reserves.wave_fault(war.campaign.view("Sathar"))
    war.order("Venom: jump Fromeltar", "Sathar")
    assert "Start 3 has 32 of its 42" in str(reserves.wave_fault(war.campaign.view("Sathar")))
    war.order("Coil, Venom, Maw: hold", "Sathar")
    assert "At least 20" in str(reserves.wave_fault(war.campaign.view("Sathar")))
    war.play()
    entered = [reserves.counted(fleet.ships) for fleet in war.sathar.fleets if fleet.voyage]
    assert (entered, len(list(war.sathar.vessels()))) == ([10, 10], 67)


def test_w8_the_half_rule_binds_each_days_arrivals_but_not_a_single_ship():
    war = SatharWar(day=2, quiet=True)
    war.order("Fang: jump Prenglar", "Sathar")
    war.play()
    assert war.fleet("Fang").reserve
    assert "fleet-order-failed" in war.codes("Sathar")
    war.order("Fang: split Perdition as Lone; Lone: jump Prenglar", "Sathar")
    war.play()
    assert war.fleet("Lone").voyage.to == "Prenglar"


def test_a_sathar_ship_that_leaves_by_a_circle_is_back_as_new_after_six_days():
    war = SatharWar(quiet=True)
    war.order("Fang: split Perdition as Lone", "Sathar")
    war.place("Lone", "Zebulon")
    war.vessel("Perdition").condition = ShipCondition(hull=1, rounds={"T": 0})
    war.vessel("Perdition").beyond_crew = ("hull",)
    war.order("Lone: jump Start 1, jump Kizk-Kar", "Sathar")
    assert war.days_until(lambda: war.fleet("Lone").reserve) == 5
    assert war.days_until(lambda: war.fleet("Lone").voyage) == 6
    assert (war.fleet("Lone").at, war.vessel("Perdition").condition) == ("Start 4", ShipCondition())


def test_a_militia_goes_one_system_from_home_until_its_stations_are_gone():
    war = SatharWar(quiet=True)
    war.order("Dramune Militia: jump Cassidine")
    war.sink("Inner Reach Station")
    with pytest.raises(Refusal, match="within one jump of home"):
        war.order("Dramune Militia: jump Prenglar")
    war.sink("Outer Reach Station")
    war.order("Dramune Militia: jump Prenglar")
    assert not militias.must_stand(war.campaign.view("UPF"), war.fleet("Dramune Militia"))


def test_a_militia_is_called_home_once_the_enemy_is_out_of_the_void_there():
    war = SatharWar()
    war.order("Fromeltar Militia: jump Dramune")
    # The Sathar reach the jump box of their five on day 3.
    war.play(3)
    assert war.fleet("Fromeltar Militia").voyage.to == "Dramune"
    war.play()
    voyage = war.fleet("Fromeltar Militia").voyage
    assert (voyage.to, voyage.due) == ("Fromeltar", 6)
    with pytest.raises(Refusal, match="must be at home"):
        war.order("Fromeltar Militia: jump Dramune")


def test_a_militia_that_has_joined_a_task_force_is_called_out_of_it():
    war = SatharWar(quiet=True)
    war.place("Dramune Militia", "Cassidine")
    war.order("Dramune Militia: join Task Force Cassidine")
    war.place("Fang", "Dramune")
    militias.recall(war.campaign.view("UPF"))
    assert war.fleet("Dramune Militia").orders == [FleetOrder("jump", "Dramune")]
    assert len(war.fleet("Task Force Cassidine").ships) == 16


def test_a_fleet_that_breaks_off_is_in_the_first_box_less_its_cripples():
    war = SatharWar(quiet=True)
    war.vessel("Resolute").condition = ShipCondition(adf=0)
    voyages.fall_back(war.campaign.view("UPF"), war.fleet("Unattached"))
    assert (war.fleet("Unattached").voyage.to, war.fleet("Unattached").voyage.box) == ("Cassidine", 1)
    assert war.fleet("Resolute").system == "Prenglar"


def test_w1_days_pass_until_someone_has_a_decision():
    war = SatharWar(quiet=True)
    war.order("Unattached: jump Cassidine")
    asked = {}
    for _ in range(10):
        war.play()
        if war.world.awaited:
            asked[war.world.round] = war.world.awaited
    # An enemy sets out, a fleet arrives far from the enemy with no orders left, and a tenday ends.
    assert asked == {2: ["Sathar"], 8: ["UPF"], 11: ["UPF", "Sathar"]}


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('["Start 5", "K\'tsa-Kar"]', '["Athor", "Timeon"]', "No route leads from the start circle Start 5"),
        (', start_circle = "Sathar"', "", "cannot be in reserve"),
        ('supplied_by = "fortress"', 'supplied_by = "fortres"', "Did you mean fortress"),
        ("round_days = 1", "round_days = 2", "needs round_days = 1"),
        (", every = 10", "", "needs every"),
        ('at = "Triad"', 'at = "Start 1"', "No fleet starts in a start circle"),
    ],
)
def test_a_mistake_in_a_wars_file_is_named(old, new, cause):
    with pytest.raises(Refusal, match=cause):
        War(data.read("campaigns/second-sathar-war.toml").decode().replace(old, new))


def test_to_hurry_leaves_the_minelayers_to_follow():
    war = SatharWar(quiet=True)
    war.order(f"{TASK_FORCE}: hurry Cassidine")
    assert war.days_until(lambda: war.fleet(TASK_FORCE).system == "Cassidine") == 4
    assert (classes(war.fleet("Bramble").ships), war.fleet("Bramble").voyage.due) == ({"minelayer": 2}, 7)
