"""Prices and forecasts: what must hold of any fit, and that the fit finds figures which were planted."""

import random
from dataclasses import replace as replace_rules
from math import exp

import pytest
from msgspec.structs import replace

from benchmarks import fit_points
from benchmarks._matches import Entry, Fought, any_ship, stock
from engine.model.condition import ShipCondition, apply_condition, knock_out
from engine.model.ship_classes import standard_classes
from engine.model.ships import split_into_arrays
from engine.model.tables import FAULTS, standard_tables
from engine.rulesets.registry import CLASSIC, RULE_SETS, VECTOR
from engine.scenarios.points import Force, fits, forecast, price, ship_price
from engine.scenarios.skirmish import ships_of

each_rule_set = pytest.mark.parametrize("rules", RULE_SETS.values(), ids=RULE_SETS)


@each_rule_set
def test_a_frigate_is_100_and_the_warships_rise_with_their_size(rules):
    line = ["fighter", "assault scout", "frigate", "destroyer", "light cruiser", "heavy cruiser", "battleship"]
    prices = [ship_price(ship, rules) for ship in ships_of(line)]
    assert rules.name in fits() and prices[2] == 100 and prices == sorted(set(prices))


@each_rule_set
def test_no_harm_ever_raises_a_price(rules):
    rng = random.Random(1)
    for _ in range(60):
        ship = any_ship(rng).ship()
        harms = [*(system.code for system in ship.weapons), *ship.defences, *FAULTS, "hull", "adf", "mr", "rounds"]
        prices = [ship_price(ship, rules)]
        for harm in rng.sample(harms, len(harms)):
            if harm in ("hull", "adf", "mr"):
                setattr(ship, harm, getattr(ship, harm) // 2)
            elif harm == "rounds":
                for system in (*ship.weapons, *ship.defences.values()):
                    system.rounds = system.rounds and system.rounds // 2
            else:
                knock_out(ship, harm)
            prices.append(ship_price(ship, rules))
        assert prices == sorted(prices, reverse=True) and prices[-1] >= 1
        assert prices[-1] < prices[0] or prices[0] == 1


@pytest.mark.parametrize(
    "damage", [ShipCondition(hull=20), ShipCondition(rounds={"T": 0, "RB": 0}), ShipCondition(out=("LC",))]
)
def test_each_kind_of_damage_lowers_a_price(damage):
    [ship] = ships_of(["frigate"])
    apply_condition(ship, damage)
    assert ship_price(ship, CLASSIC) < 100


def test_arrays_cost_what_the_same_rounds_did():
    whole, split = ships_of(["battleship"] * 2)
    split_into_arrays(split, standard_tables())
    assert len(split.weapons) > len(whole.weapons) and ship_price(split, CLASSIC) == ship_price(whole, CLASSIC)


def test_a_house_weapon_costs_what_its_stock_twin_does_and_more_with_more_damage():
    tables = standard_tables()
    twin = tables.weapons["LB"]
    design = replace(standard_classes()["frigate"], weapons=("LC", "ZZ", "RB4", "T2"))
    [ship] = ships_of(["raider"], {"raider": design})
    same, stronger = (
        ship_price(ship, VECTOR, replace(tables, weapons=tables.weapons | {"ZZ": weapon}))
        for weapon in (twin, replace(twin, damage=twin.damage._replace(dice=3)))
    )
    assert same == 100 < stronger


def test_a_new_rule_set_has_prices_before_it_is_fitted():
    fleet = ships_of(["battleship"])
    assert price(fleet, replace_rules(CLASSIC, name="brawl")) == price(fleet, VECTOR)


def test_lost_ships_count_for_nothing():
    fleet = ships_of(["frigate"] * 4)
    fleet[0].fate, fleet[1].surrendered, fleet[2].fate = "destroyed", True, "due"
    assert price(fleet, VECTOR) == 200


@each_rule_set
def test_chances_add_up_follow_the_fleets_and_rise_with_another_ship(rules):
    rng = random.Random(2)
    for _ in range(20):
        fleets = [[any_ship(rng).ship() for _ in range(rng.randint(1, 60))] for _ in range(rng.randint(2, 4))]
        chances = forecast(fleets, rules)
        assert sum(chances) == pytest.approx(1)
        assert forecast(fleets[::-1], rules) == pytest.approx(chances[::-1])
        fleets[0] += ships_of(["battleship"])
        assert forecast(fleets, rules)[0] > chances[0] or chances[0] > 0.999999


@each_rule_set
def test_the_same_odds_are_surer_in_a_larger_battle(rules):
    three, two = ships_of(["frigate"] * 3), ships_of(["frigate"] * 2)
    small, large, vast = (forecast([three * times, two * times], rules)[0] for times in (1, 4, 20))
    assert 0.5 < small < large == pytest.approx(vast)


def test_a_fleet_that_cannot_keep_together_is_worth_less_than_its_price():
    mixed = ships_of(["fortress", *["assault scout"] * 7])
    frigates = ships_of(["frigate"] * 5)
    [by_price, _] = fits()["classic"].chances([Force(price(mixed, CLASSIC)), Force(500)])
    assert forecast([mixed, frigates], CLASSIC)[0] < by_price - 0.1


def test_the_fit_and_the_lobby_give_the_same_odds():
    rng, fit = random.Random(4), fits()["classic"]
    battles = [Fought("classic", "fit", 0, fit_points.fleets_to_fit(rng, fit), 0, 0) for _ in range(30)]
    log_odds = fit_points.Sample(battles).log_odds(fit_points.packed(fit))
    for battle, odds in zip(battles, log_odds, strict=True):
        # The lobby rounds each price.
        assert forecast(battle.ships(), CLASSIC)[0] == pytest.approx(1 / (1 + exp(-odds)), abs=0.06)


def test_a_fleet_with_no_weapons_cannot_win():
    freighters, fighter = ships_of(["freighter"] * 50), ships_of(["fighter"])
    assert forecast([freighters, fighter, []], VECTOR) == [0, 1, 0]
    assert forecast([freighters, []], VECTOR) == [0.5, 0.5]


def test_the_fit_recovers_the_prices_that_decided_some_made_up_battles():
    rng, planted = random.Random(3), replace(fit_points.fitted([]), firepower=0.8, steepness=7)
    worths = {name: Entry(name).worth(planted) / Entry("frigate").worth(planted) * 100 for name in standard_classes()}
    battles = []
    while len(battles) < 3000:
        fleets = [[stock(rng) for _ in range(2)] for _ in range(2)]
        chances = planted.chances([Force(sum(worths[entry.name] for entry in fleet)) for fleet in fleets])
        if min(chances) > 0.03:
            # Each match is won in proportion to its chances, so that little is left to luck.
            battles += [Fought("classic", "fit", 0, fleets, int((n + 0.5) / 10 > chances[0]), 0) for n in range(10)]
    found = fit_points.fitted(battles)
    for name in ("assault scout", "destroyer", "battleship"):
        assert Entry(name).worth(found) == pytest.approx(worths[name], rel=0.1)
    assert Entry("battleship").worth(fit_points.fitted([])) < 0.8 * worths["battleship"]
