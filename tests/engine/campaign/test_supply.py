"""Supply, repair, fighters' bases and replacements, in a war without money."""

import pytest

from engine.campaign.fleets import replacements, supply
from engine.campaign.fleets.sight import enemy_systems
from engine.common.refusal import Refusal
from engine.model.condition import ShipCondition
from tests.campaigning import Rolls
from tests.sathar_war import SatharWar

EMPTY = ShipCondition(rounds={"T": 0})


def supplied(war, side, system):
    view = war.campaign.view(side)
    return supply.in_supply(view, system, enemy_systems(view))


def hurt(war, name, **condition):
    vessel = war.vessel(name)
    vessel.condition, vessel.beyond_crew = ShipCondition(**condition), ("hull", *condition.get("out", ()))


def test_a_upf_supply_line_runs_to_a_fortress_past_no_sathar_ship():
    war = SatharWar(quiet=True)
    war.place("Fang", "K'tsa-Kar")
    assert supplied(war, "UPF", "Kizk-Kar")
    war.place("Coil", "Dramune")
    assert not supplied(war, "UPF", "Kizk-Kar")
    assert supplied(war, "UPF", "Cassidine")


def test_a_sathar_supply_line_runs_to_a_circle_past_no_station():
    war = SatharWar(quiet=True)
    assert supplied(war, "Sathar", "Zebulon")
    assert not supplied(war, "Sathar", "Dixon's Star")
    war.sink("Fortress Pale", "New Pale Station")
    war.place("Truane's Star Militia", "Athor")
    assert supplied(war, "Sathar", "Dixon's Star")


def test_rearming_takes_a_whole_day_in_supply():
    war = SatharWar(quiet=True)
    war.vessel("Pelor").condition = war.vessel("Resolute").condition = war.vessel("Perdition").condition = EMPTY
    war.place("Fang", "Athor")
    war.order("Unattached: jump Dixon's Star")
    war.order("Fang: resupply", "Sathar")
    war.play()
    assert [war.vessel(name).condition == EMPTY for name in ("Pelor", "Resolute", "Perdition")] == [False, True, True]
    assert "Athor is out of supply" in war.sathar.news[-1].text
    war.play(4)
    assert (war.fleet("Unattached").system, war.vessel("Resolute").condition) == ("Dixon's Star", EMPTY)
    war.order("Unattached: resupply, jump Prenglar")
    assert war.days_until(lambda: war.fleet("Unattached").voyage) == 2
    assert war.vessel("Resolute").condition == ShipCondition()


def test_out_of_supply_a_fighter_is_rearmed_twice():
    war, rearmed = SatharWar(quiet=True), []
    war.place("Fang", "Athor")
    name = war.fleet("Fang").ships[-1].name
    for _ in range(3):
        next(each for each in war.fleet("Fang").ships if each.name == name).condition = ShipCondition(rounds={"AR": 0})
        war.play()
        rearmed.append(not war.fleet("Fang").ships[-1].condition.rounds)
    assert rearmed == [True, True, False]


def test_a_yard_shares_its_daily_points_and_restores_one_system_in_place_of_hull():
    war = SatharWar(quiet=True)
    hurt(war, "Pelor", hull=30)
    hurt(war, "Admiral Morgaine", hull=20)
    hurt(war, "Glory", hull=60, out=("DC", "LB"))
    war.play()
    assert [war.vessel(name).condition for name in ("Pelor", "Admiral Morgaine", "Glory")] == [
        ShipCondition(),
        ShipCondition(hull=50),
        ShipCondition(hull=60, out=("LB",)),
    ]
    war.order("Task Force Prenglar: repair")
    assert war.days_until(lambda: not war.fleet("Task Force Prenglar").orders) == 2
    assert (war.vessel("Admiral Morgaine").beyond_crew, war.world.awaited) == ((), ["UPF"])


def test_w6_a_yard_outlives_its_station_and_serves_the_sathar_at_half_rate():
    war = SatharWar(quiet=True)
    war.sink("Minotaur Station")
    war.place("Theseus Militia", "White Light")
    war.place("Fang", "Theseus")
    hurt(war, "Perdition", hull=10)
    war.play()
    assert war.vessel("Perdition").condition.hull == 20
    assert supply.yard_points(war.campaign.view("UPF"), "Theseus", {"Theseus"}) == 0


@pytest.mark.parametrize(
    ("roll", "after", "beyond"),
    [
        (70, ShipCondition(), ()),
        (71, ShipCondition(hull=5, adf=1, out=("LC",)), ("ADF", "LC", "hull")),
    ],
)
def test_a_crew_repairs_by_its_dcr_until_a_job_needs_a_yard(roll, after, beyond):
    war = SatharWar(quiet=True)
    view, pelor = war.campaign.view("UPF"), war.vessel("Pelor")
    pelor.condition = ShipCondition(hull=5, adf=1, out=("LC",))
    supply.make_field_repairs(view, [pelor], Rolls(roll))
    assert (pelor.condition, pelor.beyond_crew) == (after, beyond)
    supply.make_field_repairs(view, [pelor], Rolls(1))
    assert pelor.condition == after


def test_fighters_with_no_carrier_or_station_are_lost_as_the_day_ends():
    war = SatharWar(quiet=True)
    war.place("Fang", "Zebulon")
    war.sink("Infamous", side="Sathar")
    war.sink("Triad's Shield")
    war.play()
    assert [loss.how for loss in war.sathar.losses] == ["battle"] + ["stranded"] * 7
    assert len(war.upf.losses) == 1
    with pytest.raises(Refusal, match="cannot jump"):
        war.order("Task Force Cassidine: jump Prenglar")


@pytest.mark.parametrize(("roll", "back"), [(35, 3), (36, 0)])
def test_w5_sathar_replacements_have_one_try_and_come_by_a_start_circle(roll, back):
    war = SatharWar(quiet=True, replacements=True)
    war.destroy("Sathar", "destroyer", 3)
    war.destroy("Sathar", "frigate", 1, "jump")
    for war.world.round, rolled in ((19, 1), (20, roll), (40, 1)):
        replacements.send(war.campaign.view("Sathar"), Rolls(rolled))
    new = war.sathar.fleets[4:]
    assert [(fleet.reserve, len(fleet.ships)) for fleet in new] == ([(True, back)] if back else [])


@pytest.mark.parametrize("option", [True, False])
def test_the_upf_gets_back_a_ship_for_each_fortress_and_two_boats_for_each_fortified_station(option):
    war = SatharWar(quiet=True, replacements=option)
    war.sink("Fortress Pale", "Fortress Kdikit", "Hentz Station", "Minotaur Station", "Pelor", "Glory", "Zamra")
    war.sink(*(vessel.name for vessel in war.fleet("Dramune Militia").ships))
    war.destroy("UPF", "fighter", 5)
    war.world.round = 20
    war.play()
    new = [fleet for fleet in war.upf.fleets if fleet.name == "Replacements"]
    expected = [("Prenglar", ["heavy cruiser", "light cruiser", *["fighter"] * 4])] if option else []
    assert [(fleet.system, [vessel.model.name for vessel in fleet.ships]) for fleet in new] == expected
