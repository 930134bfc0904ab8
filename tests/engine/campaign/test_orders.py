from contextlib import suppress
from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.campaign.model.state import FleetOrder, Verb, save
from engine.campaign.orders import first_tries
from engine.campaign.orders.entries import ORDERS, Subject
from engine.campaign.orders.sheets import give
from engine.campaign.reports import menus
from engine.common.refusal import Refusal
from engine.model.condition import ShipCondition
from engine.shipyard.design import Design
from tests.campaigning import WAR, War
from tests.sathar_war import SatharWar


@pytest.mark.parametrize(
    "typed",
    [
        "First: resupply; jump Hive",
        "resupply, jump hive.",
        "FIRST : Resupply then jump to Hive",
        "all: rearm and go to hiv",
        "first：resupply\r\n\r\njump  Hive;",
    ],
)
def test_a_sheet_as_people_type_it(typed):
    war = War()
    echo = war.order(typed)
    assert war.fleet("First").orders == [FleetOrder("resupply"), FleetOrder("jump", "Hive")]
    # Three engines between the two ships, and a pellet for each on both jumps.
    assert echo[1] == "First: jump to Hive by Mid: 2 rounds, fuel 60,000 Cr"


@pytest.mark.parametrize(
    ("typed", "order"),
    [
        ("risk a jump to Far", FleetOrder("risk", "Far", 5)),
        ("risk jump Far at 3 hours", FleetOrder("risk", "Far", 3)),
        ("risk far 2h", FleetOrder("risk", "Far", 2)),
        ("chart a new route to Void", FleetOrder("chart", "Void")),
        ("send a probe to Void", FleetOrder("probe", "Void")),
    ],
)
def test_each_journey(typed, order):
    war = War()
    war.order(typed)
    assert war.fleet("First").orders == [order]


def test_a_new_sheet_replaces_only_the_fleets_that_it_names():
    war = War()
    war.order("split Dagger as Scouts; Scouts: jump Far; First: jump Mid")
    assert war.order("First: hold") == ["First: hold"]
    assert [fleet.orders for fleet in war.upf.fleets] == [[], [FleetOrder("jump", "Far")]]


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("jump Void", "No charted route"),
        ("jump Terra", "already be at Home"),
        ("chart Mid", "charted already"),
        ("risk Mid", "no sooner"),
        ("risk Hive at 3 hours", "one jump"),
        ("risk Far at 10 hours", "2 to 9"),
        ("repair Pelor", "Nothing follows repair"),
        ("Second: hold", "no fleet called"),
        ("First: hold First: jump Mid", "semicolon"),
        ("jupm Mid", "Did you mean jump"),
        ("build battleship", "would cost"),
        ("build frigate at Hive", "no yard at Hive"),
        ("Hmoe: build frigate", "Did you mean Home"),
        ("build 4 fighters", "3 ships at a time"),
        ("build frigate named Pelor", "already has a ship"),
        ("split Dagger as all", "name all is taken"),
        ("hold; " * 101, "1 to 100 orders"),
        ("repair, " * 9, "at most 8"),
    ],
)
def test_a_bad_sheet_names_its_cause_and_changes_nothing(typed, cause):
    war = War()
    before = save(war.campaign)
    with pytest.raises(Refusal, match=cause):
        war.order("build fighter\n" + typed)
    assert save(war.campaign) == before


def test_a_build_is_paid_at_once_and_refunded_until_work_begins():
    war = War(WAR.replace("build_days = 2", ""))
    war.order("build a frigate named Nova at Terra; Home: build fighter; cancel nova")
    assert war.upf.credits == 5_000_000 - war.upf.builds[0].price
    war.play()
    with pytest.raises(Refusal, match="has begun"):
        war.order("cancel fighter")


def test_a_saved_design_is_built_only_if_it_breaks_no_rule():
    war = War(WAR.replace("build_days = 2", "stock_builds = false"))
    designs = {name: Design(name=name, hull_size=size, weapons=("LC",)) for name, size in (("Wren", 4), ("Hawk", 5))}
    # 30 days for each hull size, in rounds of 12.
    assert "ready in round 13" in war.order("build hawk", designs=designs)[0]
    for typed, cause in (("wren", "needs hull size 5"), ("frigate", "no class to be had")):
        with pytest.raises(Refusal, match=cause):
            war.order(f"build {typed}", designs=designs)


def test_a_class_may_have_any_name():
    designs = {name: Design(name=name, hull_size=1) for name in ("Fox at Bay", "X Wing")}
    echo = War().order("build Fox at Bay; Home: build 1 X Wing", designs=designs)
    assert [line.partition(":")[0] for line in echo] == ["Fox at Bay 1", "X Wing 1"]


def test_a_class_iii_yard_builds_only_system_ships_at_its_own_price():
    war = War()
    with pytest.raises(Refusal, match="builds no starships"):
        war.order("build assault scout", "Sathar")
    war.order("build fighter", "Sathar")
    war.order("build fighter")
    assert war.sathar.builds[0].price - war.upf.builds[0].price == 75_000 - 50_000


def test_fighters_jump_only_in_a_bay():
    fighters = '{ class = "fighter", count = 2 }, { name = "Pelor"'
    with pytest.raises(Refusal, match="Fighter 1 and Fighter 2 cannot jump"):
        War(WAR.replace('{ name = "Pelor"', fighters)).order("jump Mid")
    assert War(WAR.replace('{ name = "Pelor"', fighters).replace("frigate", "assault carrier")).order("jump Mid")


def test_fleets_split_join_and_are_renamed_only_within_a_system():
    war = War()
    war.order("split dagger; Dagger: rename Eyes; Eyes: join First; First: split Pelor as Van; Van: jump Mid")
    war.play()
    with pytest.raises(Refusal, match="same system"):
        war.order("Van: join First")
    assert [(fleet.name, fleet.at, len(fleet.ships)) for fleet in war.upf.fleets] == [
        ("First", "Home", 1),
        ("Van", "Mid", 1),
    ]


def test_every_order_on_a_menu_is_accepted():
    def ready():
        war = War(WAR + '[[probe]]\nside = "UPF"\nbetween = ["Home", "Void"]\nanswers = 1')
        war.play()
        war.order("split Dagger; build fighter")
        war.vessel("Pelor").condition = ShipCondition(hull=9, rounds={"T": 0})
        return war

    view = ready().campaign.view("UPF")
    offered = [*menus.fleet_options(view, view.own.fleets[0], {}), *menus.build_options(view, "Home", {})]
    assert {option.label.split()[0] for option in offered} >= {"Repair", "Join", "Chart", "Risk", "Cancel", "Build:"}
    dear = [option for option in offered if option.label.startswith("Too dear")]
    assert all(ready().order(option.sheet) for option in offered if option not in dear)
    with pytest.raises(Refusal, match="would cost"):
        ready().order(dear[0].sheet)


WORDS = (
    "First Dagger all : ; , jump risk chart probe hold repair resupply build cancel join split rename to at as named \
a 2 0 3h hours Home Mid Far Void frigate fighters then ’ ١"
)


@settings(max_examples=100)
@given(st.lists(st.lists(st.sampled_from(WORDS.split()), max_size=5).map(" ".join), max_size=6))
def test_any_sheet_is_played_or_refused(sheets):
    war = War()
    for sheet in sheets:
        with suppress(Refusal):
            war.order(sheet)
    war.play()
    assert sum(entry.credits for entry in war.upf.ledger) == war.upf.credits
    assert {"Pelor", "Dagger"} <= {vessel.name for vessel in war.upf.vessels()}


def test_a_lost_ships_number_is_not_used_again():
    war = War()
    war.order("build fighter")
    war.play()
    war.upf.remove_ships({"Fighter 1"})
    assert war.order("build fighter")[0].startswith("Fighter 2:")


def test_the_orders_with_an_echo_are_those_that_a_fleet_can_hold():
    assert {verb for verb, kind in ORDERS.items() if kind.echo} == set(get_args(Verb))


IN_DAYS = {
    "enter": ("UPF", 1, "nova: enter"),
    "hurry": ("UPF", 1, "prenglar: hurry Timeon"),
    "coast": ("Sathar", 2, "Fang: coast"),
    "turn": ("Sathar", 2, "Fang: turn back"),
    "deploy": ("UPF", 0, "Unattached: deploy Pale"),
    "condition": ("Sathar", 1, "condition 2"),
    "drones": ("UPF", 1, "drones Pelor and Aurora"),
}


@pytest.mark.parametrize("verb", IN_DAYS)
def test_every_order_for_a_war_in_days_changes_how_the_day_goes(verb):
    side, day, sheet = IN_DAYS[verb]
    ordered, left_alone = (SatharWar(day=day, shatter_drones=True) for _ in range(2))
    ordered.order(sheet, side)
    for war in (ordered, left_alone):
        war.play()
    assert ordered.campaign.sides[side] != left_alone.campaign.sides[side]


@pytest.mark.parametrize("verb", [verb for verb in ORDERS if verb not in IN_DAYS])
def test_every_order_changes_how_the_round_goes(verb):
    examples = {
        "jump": "jump Mid",
        "risk": "risk Far",
        "chart": "chart Void",
        "probe": "probe Void",
        "hold": "hold",
        "repair": "repair",
        "resupply": "resupply",
        "build": "build frigate",
        "cancel": "cancel fighter",
        "join": "join Scouts",
        "split": "split Pelor as Van",
        "rename": "rename Van",
        "attack": "attack Terra",
        "defend": "defend",
        "withdraw": "withdraw",
        "stance": "stance hold",
        "approach": "approach 9",
        "fight": "fight",
        "settle": "settle",
    }
    ordered, left_alone = War(), War()
    for war in (ordered, left_alone):
        war.vessel("Pelor").condition = ShipCondition(hull=9, rounds={"T": 0})
        war.order("split Dagger as Scouts; build fighter")
        war.fleet("First").fights_all = verb == "settle"
    ordered.order(f"First: {examples[verb]}" + (", jump Mid" if verb == "hold" else ""))
    first_tries.confirm(ordered.campaign.view("UPF"))
    if verb == "hold":
        left_alone.order("First: jump Mid")
    for war in (ordered, left_alone):
        war.play()
        for fleet in war.upf.fleets:
            fleet.orders = []
    assert ordered.upf != left_alone.upf


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("rename Up and Away", "Up and Away"),
        ("rename as as Ever", "as Ever"),
        ("rename As Ever", "As Ever"),
        ("split off Dagger into Cut to Bits", "Cut to Bits"),
        ("split Dagger as Fox as", "Fox as"),
    ],
)
def test_a_name_may_hold_a_keyword(typed, name):
    war = War()
    war.order(typed)
    assert war.upf.fleets[-1].name == name


def test_a_receipt_says_what_to_turn_to_next():
    campaign = War().campaign
    for sheet, subject in [
        ("First: split Dagger", Subject("Dagger")),
        ("Dagger: jump Mid", Subject("First")),
        ("First: jump Mid", Subject("First")),
        ("Home: build 1 fighter", Subject("Home", is_yard=True)),
        ("Home: cancel Fighter 1", Subject("Home", is_yard=True)),
        ("First: join Dagger", Subject("Dagger")),
    ]:
        assert give(campaign, "UPF", sheet, {}, {}).next_subject == subject
