import pytest
from msgspec.structs import replace

from engine.common.refusal import Refusal
from engine.model.tables import standard_tables
from engine.shipyard.catalogue import standard_catalogue
from engine.shipyard.survey import panels_to_sustain, seu_per_adf
from engine.travel import trips
from engine.travel.jumps import ADF_IN_G, Astrogator, Jump, fuel_for, g_for, hours_to_void, turns_to_void
from engine.travel.stars import chart, frontier_file, ways_from
from tests.campaigning import Rolls

TRAVEL, POWER = standard_catalogue().travel, standard_tables().power
FRONTIER = chart(frontier_file())


def test_e069_turns_to_void_speed():
    assert [turns_to_void(adf) for adf in range(1, 6)] == [90, 45, 30, 23, 18]


def test_e070_the_g_of_a_run_from_rest():
    runs = ((1, 1), (3, 2), (6, 3), (16290, 180), (16, 4))
    assert [round(g_for(*run), 2) for run in runs] == [5.67, 4.25, 3.78, 2.85, 5.67]


def test_e071_hours_to_void_speed():
    assert [round(hours_to_void(g), 1) for g in (1, ADF_IN_G)] == [84.9, 15.0]


def test_e072_e073_fuel_for_three_engines_b15_b16():
    assert fuel_for("atomic", 3, TRAVEL).price == 30000
    assert fuel_for("ion", 3, TRAVEL) == (3051, "unit", 3051)
    assert fuel_for("ion", 3, replace(TRAVEL, ion_unit_price=10)).price == 30510


def test_e074_the_power_for_a_jump():
    assert [TRAVEL.ion_units * seu_per_adf(size, POWER) for size in (4, 5, 15)] == [1017000, 2034000, 3051000]


def test_e076_panels_for_one_engine():
    hourly, area = panels_to_sustain(1, 1, POWER)
    assert (hourly, area, area * standard_catalogue().building.panel_price) == (6000, 30000, 60000)


def test_base_example_18_plotting():
    assert [Jump(light_years).plotting(TRAVEL) for light_years in (8, 10)] == [80, 100]


def test_base_example_19_risk_jumps():
    chances = [Jump(5, hurry=hours).check(Astrogator(level), TRAVEL).chance for level in (6, 4, 2) for hours in (5, 3)]
    assert chances == [95, 90, 90, 70, 70, 50]


def test_items_85_to_87_surveys_and_probes_make_a_jump_safer():
    who = Astrogator(4)
    assert [Jump(5, surveyed=known).check(who, TRAVEL).chance for known in (True, False)] == [100, 90]
    # 50 + 10 x 4 - 5 x 8 = 50, and a first try must roll under a tenth of that (B12).
    assert [Jump(8, way).check(who, TRAVEL).chance for way in ("probed", "new")] == [50, 4]


@pytest.mark.parametrize("g", [0, 29, float("nan")])
def test_b14_nothing_burns_harder_than_adf_5(g):
    with pytest.raises(Refusal, match="ADF 5"):
        Jump(5, g=g)


def test_the_frontier_has_its_published_routes():
    assert len(FRONTIER.systems) == len(ways_from(FRONTIER.routes, "Prenglar")) == 18
    lengths = [FRONTIER.light_years(*route.between) for route in frontier_file().routes]
    assert lengths == [7, 5, 5, 5, 11, 8, 11, 9, 14, 8, 10, 10, 8, 7, 6, 5, 7, 8, 7, 4]


def test_systems_by_planet_and_with_phone_punctuation():
    assert [FRONTIER.named(typed) for typed in ("volturnus", "dixon’s", "ktsa kar", "Pale")] == [
        "Zebulon",
        "Dixon's Star",
        "K'tsa-Kar",
        "Truane's Star",
    ]


def test_item_83_a_misjump_ends_the_trip_in_deep_space():
    legs = trips.legs_between(FRONTIER, "Prenglar", "Zebulon", Jump(1, hurry=3))
    first, second, third = trips.roll_lines(legs, Astrogator(4), TRAVEL, Rolls(71))
    assert first == "Rolled 71, needing 70 or less: misjump on the way to Dixon's Star."
    assert "deep space" in second and "(70%)" in third
    assert "reaches Zebulon after 15 seconds" in list(trips.roll_lines(legs, Astrogator(4), TRAVEL, Rolls(70)))[2]


@pytest.mark.parametrize(("roll", "end"), [(7, "never heard of again"), (8, "plot a new route")])
def test_b12_a_failed_first_try_is_fatal_on_1_to_7(roll, end):
    legs = [trips.Leg("Void", Jump(4, "new"))]
    *_, last = trips.roll_lines(legs, Astrogator(4), standard_catalogue().travel, Rolls(roll))
    assert end in last


def test_b20_clearance_from_wells_is_left_to_the_gm_and_adds_no_time():
    # Five light-years take 50 hours to plot, and 84.9 hours each way at 1 g.
    assert Jump(5).hours(TRAVEL) == pytest.approx(50 + 2 * 84.9, abs=0.1)
