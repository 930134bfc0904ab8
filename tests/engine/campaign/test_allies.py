"""Allies, neutrals (G11) and surrender (G12) in a campaign."""

import pytest

from engine import referee
from engine.campaign.battles.results import apply_result
from engine.campaign.reports import wording
from engine.campaign.setup.integrity import first_fault
from engine.common.refusal import Refusal
from tests.campaigning import MAP, War

SIDES = """
allies = ["UPF", "Militia"]
neutrals = ["Traders"]
side = [
    { name = "UPF", holds = ["Home"] },
    { name = "Militia", holds = ["Void"] },
    { name = "Traders", holds = ["Far"] },
    { name = "Sathar", holds = ["Hive"] },
]
"""


def war(more="", **places):
    places = {"UPF": "Home", "Militia": "Void", "Traders": "Far", "Sathar": "Hive"} | places
    fleets = (
        f'{{ side = "{side}", name = "{side} fleet", at = "{at}", ships = [{{ class = "frigate" }}] }}'
        for side, at in places.items()
    )
    return War(f"{MAP}{SIDES}{more}\nfleet = [{', '.join(fleets)}]", secret="ab" * 16)


@pytest.mark.parametrize(
    "places", [{"Militia": "Home"}, {"UPF": "Void", "Militia": "Home"}, {"Sathar": "Far"}, {"Traders": "Hive"}]
)
def test_g11_allies_and_neutrals_neither_fight_nor_take_each_others_systems(places):
    made = war(**places)
    before = dict(made.world.holders)
    assert not made.meet()
    made.close()
    assert made.world.holders == before
    assert first_fault(made.campaign) is None


def test_g11_allies_take_a_system_together_and_a_neutral_takes_none():
    together, neutral = war(UPF="Mid", Militia="Mid"), war(Traders="Mid")
    together.play()
    neutral.play()
    assert together.world.holders["Mid"] == "UPF"
    assert "Mid" not in neutral.world.holders


def test_g11_allies_share_their_sightings():
    made = war(Sathar="Void", Militia="Mid")
    made.play()
    assert ("Void", "Sathar") in [(seen.system, seen.side) for seen in made.upf.sightings]


def test_g11_g12_allies_start_together_and_win_together_and_a_surrendered_ship_is_lost():
    aim = 'victory = [{ hold = ["Home", "Void", "Hive"] }]\nsettings = { settle_at = 100 }'
    made = war(aim, UPF="Hive", Militia="Hive", Traders="Hive")
    (battle,) = made.meet().values()
    facings = {ship.side: ship.facing for ship in battle.ships.values()}
    assert (facings["UPF"], facings["Militia"], facings["Sathar"]) == (180, 180, 0)
    referee.advance(battle)
    assert battle.awaited == ["UPF", "Militia", "Sathar"]
    referee.give_orders(battle, "Sathar", "all: surrender")
    referee.advance(battle)
    apply_result(made.campaign, "Hive", battle)
    assert "UPF and Militia won" in made.world.news[-1].text
    assert not made.sathar.fleets
    assert not any(fleet.orders for side in made.campaign.sides.values() for fleet in side.fleets)
    made.close()
    assert made.world.holders["Hive"] == "UPF"
    assert wording.verdict(made.world).startswith("UPF and Militia win:")


def test_g11_allies_meet_an_aim_with_the_systems_of_both():
    made = war('victory = [{ side = "Militia", hold = ["Home", "Void"] }]')
    made.play()
    assert (made.world.outcome.winner, made.world.outcome.allies) == ("UPF", ("Militia",))


def test_g11_the_computer_makes_for_no_friendly_or_neutral_system():
    made = war()
    for _ in range(3):
        made.meet(computers={"UPF": "cadet"})
        assert all(fleet.origin != "Far" for fleet in made.upf.fleets)
        if made.world.fronts:
            break
        made.close()
    assert made.world.holders.get("Mid") == "UPF"


def test_g11_a_neutral_has_no_aim():
    with pytest.raises(Refusal, match="Traders is neutral"):
        war('victory = [{ side = "Traders", systems = 2 }]')
