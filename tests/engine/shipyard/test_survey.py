from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import json

from engine.common.refusal import Refusal
from engine.model.ship_classes import ShipClass, standard_classes
from engine.model.ships import commission
from engine.reports.design_sheet import bill, figures, papers
from engine.shipyard.catalogue import standard_catalogue
from engine.shipyard.design import CHOICES, Design, Fitting, tidied
from engine.shipyard.stock import as_design, mixed_warning, stock_price
from engine.shipyard.survey import armour_line, armoured, fitting_line, ratings, survey

FIGURES = standard_catalogue()


def surveyed(hull_size, *systems, **more):
    return survey(tidied(Design(name="Trial", hull_size=hull_size, weapons=systems, **more), FIGURES), FIGURES)


@pytest.mark.parametrize(("size", "fewest", "most"), [(4, 5, 20), (5, 25, 40), (14, 25, 40), (15, 45, 100)])
def test_e080_the_parabatteries_that_a_hull_may_carry(size, fewest, most):
    counts = (fewest - 1, fewest, most, most + 1)
    assert [not surveyed(size, drive="ion", parabatteries=n).broken for n in counts] == [False, True, True, False]


def test_panels_typed_as_a_system_point_to_their_own_box():
    with pytest.raises(Refusal, match="Crew and power"):
        surveyed(4, "500 solar panels")


def test_e039_the_price_of_stealth():
    assert [fitting_line(Fitting("stealth"), size, FIGURES).price for size in (1, 5, 20)] == [55000, 75000, 150000]


@pytest.mark.parametrize(
    ("kind", "size", "hull", "expected"), [("light", 5, 40, (7500, 100, 50)), ("heavy", 6, 50, (18000, 150, 75))]
)
def test_e040_e041_armour(kind, size, hull, expected):
    line = armour_line(kind, FIGURES.armour[kind], size, 1000)
    assert (line.price, line.volume, armoured(hull, FIGURES.armour[kind])) == expected


def test_e042_armour_has_a_minimum_hull_size():
    cases = (("light", 2), ("light", 3), ("heavy", 5), ("heavy", 6))
    assert [not surveyed(size, armour=kind).broken for kind, size in cases] == [False, True, False, True]


def test_e043_armour_rounds_down():
    assert (surveyed(3, armour="light").ship.hull, surveyed(15, armour="heavy").ship.hull) == (18, 112)


def test_e044_the_mhs_cap():
    assert not surveyed(5, "LC", "LB", "AR1", "RH").broken
    assert surveyed(5, "LC", "LB", "LB").broken == [
        "Weapons, defences and armour add up to MHS 11; the limit is 10 (A22)."
    ]


def test_e045_missing_engines_cost_adf_and_mr_in_turn():
    assert ratings(4, 3, missing=2) == (3, 2)


@pytest.mark.parametrize(
    ("engines", "drive", "adf"),
    [(2, "ion", 2), (2, "chemical", 1), (1, "atomic", 3), (1, "ion", Fraction(3, 2)), (1, "chemical", Fraction(3, 4))],
)
def test_e046_e047_drives_divide_the_adf(engines, drive, adf):
    ship = surveyed(5, drive=drive, engines=engines).ship
    assert (ship.adf, ship.mr) == (adf, 3)


def test_a19_the_designer_may_lose_mr_first():
    ship = surveyed(5, engines=1, first_loss="mr").ship
    assert (ship.adf, ship.mr) == (4, 2)


def test_a19_zero_is_a_warning_and_below_zero_a_fault():
    assert not surveyed(20, engines=4).broken
    assert "With ADF 0 it can never change speed." in surveyed(20, engines=4).warnings
    assert surveyed(20, engines=3).broken == ["Its ADF falls below zero: it needs more engines (A19)."]


def test_e048_a20_a_fractional_adf_accrues():
    ship = commission("U1", "Trial", "UPF", "Trial", surveyed(5, drive="chemical", engines=1).ship)
    assert [ship.thrust_left(turn) for turn in range(1, 9)] == [0, 1, 1, 1, 0, 1, 1, 1]


def test_e049_hull_size_1_has_no_room_for_stealth_a21_k11():
    assert round(FIGURES.hull(1).volume, 2) == 47.12
    assert any("room for 47.1" in fault for fault in surveyed(1, "stealth").broken)


def test_base_example_17_hull_points_dcr_and_price_a23():
    assert [(each.ship.dcr, each.ship.hull) for each in (surveyed(8), surveyed(6))] == [(44, 40), (38, 30)]
    assert surveyed(6).bill[0].price == 300_000


def test_a_whole_bill():
    found = surveyed(5, "LC", "2 torpedoes", crew=20)
    hull, engines, guns, radar, life, gear = 250_000, 1_000_000, 15_000 + 40_000 + 2 * 20_000, 10_000, 1_500, 15_000
    computer = 1000 * (2 + 4 + 1 + 1 + 4)
    assert found.price == hull + engines + guns + radar + life + gear + computer
    assert (found.volume, found.mhs) == (40 + 75 + 2 * 20 + 2 + 15, 10)


def test_a17_heavy_armour_and_ion_batteries_take_a_quarter():
    found, bare = surveyed(6, armour="heavy", drive="ion"), surveyed(6)
    assert found.volume - bare.volume == pytest.approx(found.room / 4)
    assert found.mhs == 6


def test_item_45_the_proton_and_stasis_screens_are_exchanged():
    assert not surveyed(10, "PS").broken
    assert surveyed(10, "SS").broken == ["The stasis screen needs hull size 12, not 10."]


def test_life_support_comes_in_several_units():
    assert [surveyed(20, crew=crew).volume - 2 for crew in (2, 3, 100, 101, 250)] == [3, 5, 90, 93, 230]


def test_the_class_carries_stealth_sensors_and_power():
    ship = surveyed(8, "LP", "stealth", "energy sensor", "2 piles", "bay", drive="ion", parabatteries=40).ship
    assert (ship.weapons, ship.defences, ship.radar, ship.energy_sensors, ship.bays) == (
        ("LP",),
        ("MS",),
        True,
        True,
        1,
    )
    assert (ship.plant.piles, ship.plant.parabatteries, ship.plant.fuel) == (2, 40, 3 * 1017)


def test_every_broken_rule_is_named():
    more = {"drive": "chemical", "starship": True, "engines": 3, "hatches": 3, "panels": 9, "fuel": 1}
    found = surveyed(2, "DC", "2 RH", "MS", "stealth", "bay", yard="III", parabatteries=21, **more)
    expected = (
        "takes 1 engine, not 3|cannot jump|Solar panels|units of fuel|disruptor cannon needs hull size 12|"
        "masking screen needs|stealth needs|fighter bay needs|one reflective hull, not 2|one or the other|MHS 22|"
        "has room for|hatches|builds no starships|5 to 20 parabatteries"
    )
    assert len(found.broken) == len(expected.split("|"))
    assert all(part in fault for part, fault in zip(expected.split("|"), found.broken, strict=True))


def test_a22_the_stock_warships_break_the_cap():
    totals = {"frigate": 18, "destroyer": 24, "light cruiser": 41, "battleship": 60}
    for name, total in totals.items():
        stock = standard_classes()[name]
        assert surveyed(stock.hull_size, *stock.weapons).mhs == total
        assert survey(as_design("Copy", stock, FIGURES), FIGURES).broken
        assert stock_price(stock, FIGURES) > 50_000 * stock.hull_size


def test_a22_only_a_mixed_battle_is_warned():
    stock, custom = standard_classes()["frigate"], surveyed(5).ship
    assert [bool(mixed_warning(ships)) for ships in ([stock, stock], [custom], [stock, custom])] == [False, False, True]


@settings(max_examples=150)
@given(
    st.integers(1, 20),
    st.lists(st.sampled_from(list(FIGURES.items)), max_size=12),
    st.fixed_dictionaries({key: st.sampled_from(choices) for key, choices in CHOICES.items()}),
    st.none() | st.integers(0, 9),
)
def test_any_design_makes_a_class_that_a_battle_can_store(size, systems, chosen, engines):
    found = surveyed(size, *systems, engines=engines, **chosen)
    assert json.decode(json.encode(found.ship), type=ShipClass) == found.ship
    assert found.broken or (found.mhs <= 2 * size and found.volume <= found.room)
    assert max(map(len, bill(found).splitlines())) <= 31
    assert figures(found) and papers(found, FIGURES)


def test_k10_hull_size_5_moves_as_the_frigate_does():
    ship = surveyed(5).ship
    assert (ship.adf, ship.mr) == (4, 3)


def test_k11_all_of_the_smallest_hull_is_usable_and_a_third_of_any_other():
    # The cylinders are 15 m by 2 m, and 100 m by 15 m.
    assert [surveyed(size).room for size in (1, 5)] == pytest.approx([47.12, 17671 / 3], rel=0.002)


def test_a18_a_ship_has_stealth_or_a_masking_screen():
    assert surveyed(5, "stealth").ship.defences == ("MS",)
    assert "one or the other" in " ".join(surveyed(5, "stealth", "MS2").broken)
