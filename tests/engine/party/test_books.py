"""A party's days and credits, worked by hand from the figures of the shipyard and of travel."""

from copy import deepcopy

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from engine.characters.character import Character
from engine.common.dice import KeyedDice
from engine.common.refusal import Refusal
from engine.model.condition import ShipCondition
from engine.model.ship_classes import standard_classes
from engine.party import crewing, edits, files, journeys, offers, undoing, upkeep
from engine.party.bookkeeping import Bookkeeping
from engine.party.fuel import as_fuelled, tank
from engine.party.state import Party, load, save
from engine.shipyard.catalogue import standard_catalogue
from engine.shipyard.design import Design
from engine.vessels.vessel import design_model, stock_model
from tests.campaigning import Rolls

CATALOGUE = standard_catalogue()
AVERAGE = dict.fromkeys(["STR", "STA", "DEX", "RS", "INT", "LOG", "PER", "LDR"], 50)
CREW = {
    1: Character("Rell", "Vrusk", "technological", AVERAGE, {"engineering": 4}),
    2: Character("Dax", "Human", "technological", AVERAGE, {"piloting": 3, "astrogation": 2}),
}


def stock(name):
    return stock_model(name, standard_classes()[name], CATALOGUE)


def designed(**choices):
    return design_model("Gull", Design(name="Gull", hull_size=5, **choices), CATALOGUE)


def party(model="frigate", *, credits=0, at="Prenglar", damage="", roll=50, **stations):
    books = Bookkeeping(Party(name="Traders", at=at, credits=credits), CREW, CATALOGUE, Rolls(roll))
    edits.add_ship(books, stock(model) if isinstance(model, str) else model, "Gullwind", paid=False)
    if damage:
        edits.edit_ship(books, 1, damage)
    for station, character in stations.items():
        crewing.take_station(books, 1, station, character)
    books.lines.clear()
    return books, books.party.ships[1]


def jump(books, to, *args, **options):
    journeys.travel(books, journeys.legs_to(books, to, *args), **options)


def test_a_yard_mends_systems_first_and_stops_with_the_purse():
    """Two systems take two days, and 25 hull points three more at class III. The purse pays for four."""
    books, ship = party(credits=4_999, at="Dramune", damage="hull 15, ADF 1, LB out")
    upkeep.repair(books, None)
    assert (ship.condition, books.party.credits, books.party.day) == (ShipCondition(hull=35), 999, 5)
    with pytest.raises(Refusal, match="costs 1,000 Cr"):
        upkeep.repair(books, None)


def test_ships_lie_in_the_yard_side_by_side():
    books, _ = party(credits=10_000, damage="LC out, LB out, MR 1")
    edits.add_ship(books, stock("corvette"), "Tern", paid=False)
    edits.edit_ship(books, 2, "hull 1")
    upkeep.repair(books, None)
    assert (books.party.day, books.party.credits) == (1 + 3, 10_000 - 4 * 1_000)


def test_without_an_engineer_the_crew_mends_only_systems():
    books, ship = party(at="Timeon", damage="hull 15, LB out")
    upkeep.repair(books, None)
    assert (ship.condition, books.party.day) == (ShipCondition(hull=15), 2)
    with pytest.raises(Refusal, match="needs a yard"):
        upkeep.repair(books, None)


@pytest.mark.parametrize(("roll", "hull", "days"), [(85, 25, 2), (86, 10, 1)])
def test_an_engineer_patches_the_hull_until_a_try_fails_b22(roll, hull, days):
    """A corvette's DCR is 45, and a certified level 4 engineer of average Logic adds 40."""
    books, ship = party("corvette", damage="hull 10", roll=roll, engineer=1)
    upkeep.repair_by_crew(books, None)
    assert (ship.ship().hull, books.party.day - 1) == (hull, days)
    assert not upkeep.crew_can_mend(books, ship)


def test_ammunition_is_bought_by_the_round():
    """Salvos cost 5,000, torpedoes 20,000 and ICMs 2,000."""
    books, ship = party(credits=35_000, damage="RB 2, T 0, ICM 1")
    upkeep.rearm(books, None)
    assert (ship.condition.rounds, books.party.credits) == ({"T": 1, "ICM": 3}, 1_000)
    with pytest.raises(Refusal, match="not one round"):
        upkeep.rearm(books, None)


def test_a_jump_takes_days_fuel_and_wages():
    """Seven light-years are 70 hours of plotting and 2 x 85 of burn at 1 g: 239.8 hours, so 12 days of 20."""
    books, ship = party(designed(), credits=1_000, pilot=2, engineer=1)
    jump(books, "Triad")
    assert (books.party.at, books.party.day, books.party.credits) == ("Cassidine", 13, 1_000)
    assert tank(ship, CATALOGUE.travel).left == 2 * 6 - 2
    assert books.party.owed == {2: 12 * 75, 1: 12 * 80}
    crewing.pay_wages(books)
    assert books.pay == {2: 900 * 1000 // 1860, 1: 960 * 1000 // 1860}
    assert sum(books.party.owed.values()) == 1860 - 999


def test_an_empty_tank_is_filled_on_credit_and_pellets_come_by_the_jump():
    books, ship = party(designed(), damage="fuel 0")
    jump(books, "Cassidine")
    assert books.party.credits == -20_000
    edits.change_purse(books, 75_000, "")
    upkeep.refuel(books, None)
    assert (tank(ship, CATALOGUE.travel).left, books.party.credits) == (4, 15_000)


def test_an_ion_ship_enters_a_battle_with_the_fuel_that_is_left():
    books, ship = party(designed(drive="ion", fuel=3_000, equipment=("radar", "pile")))
    jump(books, "Cassidine")
    assert as_fuelled(ship).plant.fuel == 3_000 - 2 * 1_017


@pytest.mark.parametrize(("stations", "days"), [({}, 3), ({"engineer": 1}, 1)])
def test_a_small_engine_is_overhauled_before_each_later_jump_b24(stations, days):
    """It takes 60 hours, and an engineer of level 4 who rolls four tens saves 40 of them."""
    books, _ = party("assault scout", **stations)
    jump(books, "Cassidine")
    jump(books, "Prenglar")
    assert books.party.day == 1 + 12 + days + 12


@pytest.mark.parametrize(("stations", "fee"), [({}, 2_500), ({"engineer": 1}, 0)])
def test_a_refit_costs_its_parts_its_days_and_its_plans_b23(stations, fee):
    """A laser cannon costs 15,000, and one system in and one out are two days in the yard."""
    books, ship = party(designed(weapons=("LB",)), credits=20_000, **stations)
    upkeep.refit(books, 1, designed(weapons=("LC",)))
    assert (ship.model.design.weapons, books.party.day) == (("LC",), 3)
    assert books.party.credits == 20_000 - 15_000 - 2_000 - fee
    with pytest.raises(Refusal, match="keeps the hull"):
        upkeep.refit(books, 1, stock("destroyer"))


@pytest.mark.parametrize(("stations", "arrives"), [({}, False), ({"astrogator": 2}, True)])
def test_a_risk_is_the_astrogators_roll(stations, arrives):
    """Four hours a light-year give 40, and each level 10 more: 50 for the hired hand, and 60 for Dax."""
    books, _ = party(**stations)
    books.dice = Script(jump=55)
    jump(books, "Cassidine", "charted", 4)
    assert (books.party.place, books.party.at) == (("Cassidine",) * 2 if arrives else ("deep space", "Prenglar"))
    if not arrives:
        assert {"Prenglar", "Cassidine"} < offers.destinations(books).keys()
        books.dice = Script()
        jump(books, "Cassidine")
        assert (books.party.place, books.party.routes) == ("Cassidine", ())


class Script:
    """Every die shows 1, apart from those that are named."""

    def __init__(self, **rolls):
        self.rolls = rolls

    def roll(self, key, sides):
        return self.rolls.get(key.split("/")[1], 1)


def test_a_new_route_is_charted_one_way_or_loses_the_ship():
    books, _ = party(astrogator=2)
    books.dice = Script()
    jump(books, "Truane's Star", "probed")
    routes = books.party.stars().routes
    assert "Truane's Star" in routes["Prenglar"] and "Prenglar" not in routes["Truane's Star"]
    books.dice = Script(jump=100, fate=7)
    jump(books, "Prenglar", "new")
    assert not books.party.fleet


def test_a_ship_that_cannot_jump_waits_for_the_party():
    books, _ = party()
    edits.add_ship(books, stock("fighter"), "Wasp", paid=False)
    with pytest.raises(Refusal, match="Wasp cannot jump"):
        jump(books, "Cassidine")
    jump(books, "Cassidine", leave_behind=True)
    assert list(books.party.present) == [1]
    jump(books, "Prenglar")
    assert list(books.party.present) == [1, 2]


@pytest.mark.parametrize("name", ["Frigate", "Scout", "Planet", "7", "party", "vs", "gullwind", "a;b"])
def test_a_ships_name_must_be_its_own(name):
    with pytest.raises(Refusal):
        edits.add_ship(party()[0], stock("frigate"), name, paid=False)


STEPS = [
    lambda books: upkeep.repair(books, None),
    lambda books: upkeep.repair_by_crew(books, None, 2),
    lambda books: upkeep.rearm(books, None),
    lambda books: upkeep.refuel(books, None),
    lambda books: crewing.pay_wages(books),
    lambda books: crewing.take_station(books, 1, "astrogator", 2),
    lambda books: jump(books, "Dramune", leave_behind=True),
    lambda books: jump(books, "Prenglar", "charted", 2, leave_behind=True),
    lambda books: jump(books, "Zebulon", "new", leave_behind=True),
    lambda books: edits.edit_ship(books, 1, "here, hull 3, T 0, MR 1"),
    lambda books: edits.add_ship(books, stock("fighter"), "Wasp", paid=False),
    lambda books: edits.change_purse(books, 30_000, "A fee"),
]


@settings(max_examples=40)
@given(st.lists(st.sampled_from(STEPS), max_size=12), st.text(max_size=3))
def test_any_history_adds_up_exports_and_undoes_to_its_start(steps, secret):
    books, _ = party(credits=50_000, damage="hull 9, LB out, ICM 0", engineer=1)
    books.dice, undos = KeyedDice(secret), []
    for step in steps:
        before, lines = deepcopy(books.party), list(books.lines)
        try:
            step(books)
        except Refusal:
            books.party, books.lines = before, lines
            continue
        undos.append((before, undoing.replaced(before, books.party)))
        assert books.party.credits == 50_000 + sum(line.credits for line in books.lines)
        exported = files.for_export(books.party, CREW)
        assert files.checked(load(save(exported))) == exported
    for before, old in reversed(undos):
        books.party = replace(undoing.restored(books.party, old), credits=before.credits)
        assert books.party == before
