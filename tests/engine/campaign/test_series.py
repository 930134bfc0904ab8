from random import Random

import msgspec
import pytest
from msgspec.structs import replace

from engine import referee
from engine.campaign.battles.results import apply_result
from engine.campaign.model.state import Loss
from engine.campaign.setup.integrity import first_fault
from engine.campaign.setup.library import ready_campaigns
from engine.common.refusal import Refusal
from engine.model.condition import ShipCondition, apply_condition
from engine.scenarios.library import bundled
from tests.campaigning import War

SERIES = ready_campaigns()["admiral-kraal"]


def after_zebulon(lost=(), **settings):
    """The battle of the false SOS, or None, after one at Zebulon in which the flagship fired and was hit."""
    war = War(file=replace(SERIES, settings=replace(SERIES.settings, **settings)))
    war.world.round = 3
    battle = war.meet()["Zebulon"]
    apply_condition(
        battle.ships["U1"], ShipCondition(hull=60, rounds={"T": 8 - 3, "RB": 10 - 4, "ICM": 7}, out=("DC",))
    )
    apply_condition(battle.ships["U2"], ShipCondition(rounds={"MS": 0}))
    for tag in lost:
        battle.ships[tag].fate = "destroyed"
    referee.end(battle, "agreement")
    apply_result(war.campaign, "Zebulon", battle)
    war.close()
    return war, war.meet().get("Zebulon")


def upf(battle):
    return {ship.name: ship for ship in battle.ships.values() if ship.side == "UPF"}


def test_e123_the_false_sos_starts_with_the_ammunition_left():
    ships = upf(after_zebulon()[1])
    assert [ships["Constellation"].systems(code)[0].rounds for code in ("T", "RB")] == [5, 6]
    assert (ships["Constellation"].defences["ICM"].rounds, ships["Port Yziar"].defences["MS"].rounds) == (7, 0)
    assert ships["Port Yziar"].systems("T")[0].rounds == 2


def test_d20_damage_is_repaired_unless_the_gm_says_otherwise():
    for keep, expected in ((False, (120, False)), (True, (60, True))):
        flagship = upf(after_zebulon(keep_damage=keep)[1])["Constellation"]
        assert (flagship.hull, flagship.systems("DC")[0].out) == expected


def test_d20_both_scouts_come_if_both_lived():
    ships = upf(after_zebulon()[1])
    assert {"Kestrel", "Merlin"} <= set(ships) and len({ship.at for ship in ships.values()}) == 6


def test_d20_lost_ships_stay_lost_and_a_short_fleet_can_be_wiped_out():
    _, battle = after_zebulon(lost=("U1", "U4", "U6"))
    assert set(upf(battle)) == {"Port Yziar", "Klikk-T'llicck", "Merlin"}
    referee.advance(battle)
    referee.concede(battle, "UPF")
    assert battle.result.grades["Sathar"] == "decisive"


def test_a_side_with_nothing_left_forfeits():
    war, battle = after_zebulon(lost=[f"U{number}" for number in range(1, 7)])
    war.close()
    assert (battle, war.world.points, war.world.outcome.winner) == (None, {"UPF": 0, "Sathar": 3}, "Sathar")


def test_the_four_battles_are_fought_in_turn_and_scored():
    war = War(file=SERIES)
    with pytest.raises(Refusal, match="no fleet orders"):
        war.order("hold")
    war.play(4)
    assert war.world.outcome and len(war.world.news) == 4 and 0 < sum(war.world.points.values()) <= 24


def kraal_with_dead(*names):
    """Returns the series after a first chapter in which these ships were lost."""
    war = War(file=ready_campaigns()["admiral-kraal"])
    ((system, battle),) = war.meet().items()
    for ship in battle.ships.values():
        if ship.name in names:
            ship.fate = "destroyed"
    referee.end(battle, "agreement")
    apply_result(war.campaign, system, battle)
    war.close()
    return war


def test_a_ship_that_died_in_one_chapter_is_missing_from_the_next():
    (battle,) = kraal_with_dead("Steadfast", "Kestrel").meet().values()
    names = {ship.name for ship in battle.ships.values()}
    assert "Merlin" in names and names.isdisjoint({"Steadfast", "Kestrel"})


def test_a_chapter_may_replace_a_sides_dead():
    war = kraal_with_dead("Harrower")
    war.world.round = 4
    (battle,) = war.meet().values()
    assert [ship.name for ship in battle.ships.values() if ship.side == "Sathar"] == ["Devourer", "Harrower 2", "Venom"]


@pytest.mark.parametrize("name", [name for name, scenario in bundled().items() if len(scenario.sides) == 2])
def test_any_ready_scenario_can_be_played_without_any_of_its_ships(name):
    scenario, lots = bundled()[name], Random(name)
    sides = ", ".join(f'{{ name = "{side}" }}' for side in scenario.sides)
    for _ in range(8):
        war = War(f'side = [{sides}]\nchapter = [{{ scenario = "{name}", at = "Zebulon" }}]')
        dead = [entry for entry in scenario.ships if entry.name and lots.random() < 0.4]
        for entry in dead:
            war.campaign.sides[entry.side].losses.append(Loss(0, entry.side, entry.name, "", "", "battle", "Zebulon"))
        for battle in war.meet().values():
            assert len(battle.ships) == len(scenario.ships) - len(dead)


OWN = """
side = [{ name = "UPF" }, { name = "Sathar" }]
chapter = [{ scenario = "Raid", at = "Zebulon" }]

[scenarios]
raid = '''
name = "The raid"
ship = [
    { tag = "U1", name = "Pelor", class = "frigate", side = "UPF", at = [0, 0] },
    { tag = "S1", name = "Lurker", class = "destroyer", side = "Sathar", at = [0, -20] },
]
'''
"""


def test_a_series_may_use_the_gms_own_scenario_which_the_public_cannot_read():
    war = War(OWN, secret="ab" * 16)
    assert b"Lurker" not in msgspec.json.encode(war.world) and first_fault(war.campaign) is None
    assert war.meet()["Zebulon"].title == "The raid"


def test_the_gms_own_scenario_may_have_its_tags_in_lower_case():
    war = War(OWN.replace('"S1"', '"s1"'))
    assert war.meet()["Zebulon"].ships["S1"].name == war.campaign.ships_in_battle("Zebulon")["S1"].name == "Lurker"


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"destroyer"', '"dustroyer"', "Chapter 1 cannot be played.*destroyer"),
        ('name = "The raid"', "name = ", "“raid” cannot be read"),
        ("raid = '''", "duel = '''", "A ready scenario is called"),
    ],
)
def test_a_fault_in_the_gms_scenario_is_found_before_the_series_begins(old, new, cause):
    with pytest.raises(Refusal, match=cause):
        War(OWN.replace(old, new))
