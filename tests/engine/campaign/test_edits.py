from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.campaign.model.format import Settings
from engine.campaign.setup.edits import EDITS, edit
from engine.common.refusal import Refusal
from engine.model.condition import ShipCondition
from images.star_map import draw_star_map
from tests.campaigning import War


def edited(what, side=None, target="", value="", war=None):
    war = war or War()
    edit(war.campaign, what, side, target, value, {})
    return war


def test_credits_go_through_the_ledger():
    war = edited("credits", "UPF", value="−1,000", war=edited("credits", "UPF", value="3000"))
    assert [entry.credits for entry in war.upf.ledger] == [5_000_000, -4_997_000, -1000]


def test_the_map():
    war = edited("add system", target="New Hope", value="3, -9")
    for what, target, value in (
        ("add route", "new hope", "Home"),
        ("cut route", "Far", "Home"),
        ("holder", "new", "sathar"),
        ("holder", "Hive", "nobody"),
        ("yard", "new", "ii"),
        ("income", "new", "+5"),
    ):
        edited(what, None, target, value, war)
    assert war.world.stars.routes["Home"] == {"Mid": 5, "New Hope": 9}
    assert (war.world.yards("Sathar"), war.world.income("Sathar")) == (["New Hope"], 100_005)


def test_ships_and_fleets():
    war = edited("ship", "UPF", "pel", "hull 20, ADF 2, t 1, lb out, xp 10")
    assert (war.vessel("Pelor").condition, war.vessel("Pelor").xp) == (
        ShipCondition(20, 2, None, {"T": 1}, ("LB",)),
        10,
    )
    edited("add ship", "UPF", "Far", "battleship named Ada", edited("remove", "UPF", "Dagger", war=war))
    edited("move fleet", "UPF", "First", "Void", edited("ship", "UPF", "Pelor", "new", war))
    assert [(fleet.at, [each.name for each in fleet.ships]) for fleet in war.upf.fleets] == [
        ("Void", ["Pelor"]),
        ("Far", ["Ada"]),
    ]
    assert war.vessel("Pelor").condition == ShipCondition() and "The GM moved First to Void." in war.upf.news[-1].text


def test_one_sides_aim_and_a_ship_on_the_slips():
    war = edited("victory", "UPF", value="hold terra, Mid")
    assert [(goal.side, goal.hold) for goal in war.world.victory] == [
        ("Sathar", ("Home", "Hive")),
        ("UPF", ("Home", "Mid")),
    ]
    war.order("build frigate named Ada")
    assert not edited("remove", "UPF", "Ada", war=war).upf.builds


def test_settings():
    war = War()
    for target, value in (("g", "2.5"), ("keep damage", "yes"), ("rules", "Class"), ("options", "sensors, salvos")):
        edited("setting", None, target, value, war)
    assert war.world.settings == Settings(
        "classic", ("sensors", "salvos"), g=2.5, build_days=2, keep_damage=True, slips=3, settle_at=100, idle_rounds=1
    )


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        (("credits", None, "", "5"), "give just side and value"),
        (("holder", "UPF", "Mid", "UPF"), "give just target and value"),
        (("ship", "UPF", "Pelor", "hull 41"), "its class has 40"),
        (("setting", None, "rounds", "0"), "It is 30 now"),
        (("cut route", None, "Home", "Hive"), "No public route"),
    ],
)
def test_refusals(asked, cause):
    with pytest.raises(Refusal, match=cause):
        edited(*asked)


def test_a_ship_in_battle_is_left_to_the_battle():
    war = edited("move fleet", "UPF", "First", "Hive")
    war.meet()
    with pytest.raises(Refusal, match="in a battle now"):
        edited("remove", "UPF", "First", war=war)


TYPED = ["Home", "Void", "First", "Pelor", "UPF", "0", "-1", "+9", "1, 2", "nan", "none", "frigate", "T 9", "fire out"]


@settings(max_examples=60)
@given(st.sampled_from(list(EDITS)), st.sampled_from([*TYPED, *Settings.__struct_fields__]), st.sampled_from(TYPED))
def test_any_edit_leaves_a_campaign_that_plays_on(what, target, value):
    given = {
        key: typed for key, typed in (("side", "UPF"), ("target", target), ("value", value)) if key in EDITS[what].needs
    }
    war = War()
    with suppress(Refusal):
        war = edited(what, **given)
        assert draw_star_map(war.campaign.view("UPF")).content
    war.play()
    assert war.world.day == war.world.settings.round_days
