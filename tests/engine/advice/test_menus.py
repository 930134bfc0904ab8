from contextlib import suppress
from random import Random

import pytest

from engine import referee
from engine.advice import placing, plotting
from engine.advice.briefing import editable_sheet, orders_in_words
from engine.advice.menus import MENUS, offered, sheet_for
from engine.advice.preview import preview
from engine.advice.sheets import in_place_of_all
from engine.common.refusal import Refusal
from engine.orders.describe import sheet_text
from engine.rules.combat.repair import allot
from engine.scenarios.library import bundled
from engine.scenarios.setup import set_up
from tests.engine.advice.positions import position, upf
from tests.staging import RULES

FLEETS = ("U1 frigate 0,0 N", "U2 freighter 3,0 N", "S1 frigate 0,-40 S", "S2 frigate 9,-60 S")


def choose(battle, *picks, tags=("U1", "U2")):
    for menu, label in picks:
        key = next(pick.key for pick in offered(MENUS[menu], upf(battle), tags) if pick.label == label)
        upf(battle, sheet_for(MENUS[menu], upf(battle), tags, key))
    return sheet_text(upf(battle), tags)


def press(battle, *labels, tag="U1"):
    for label in labels:
        view = upf(battle)
        upf(
            battle,
            next(key for row in plotting.pad(view, view.craft(tag)) for key in row if key.label == label).sheet(),
        )
    return editable_sheet(upf(battle), [tag])


@pytest.mark.parametrize("order", [1, -1])
def test_a_manoeuvre_and_a_target_in_either_order_are_the_typed_orders(order):
    picked, typed = position(*FLEETS), position(*FLEETS)
    choose(picked, *[("move", "Close in"), ("target", "S2")][::order])
    upf(typed, "U1: intercept S2; fire at S2")
    assert {tag: set(orders) for tag, orders in upf(picked).own.orders.items()} == {
        tag: set(orders) for tag, orders in upf(typed).own.orders.items()
    }


def test_a_new_target_keeps_each_weapons_limits():
    battle = position(*FLEETS)
    upf(battle, "U1: hold range 8 from S1; T at S1 when odds >= 50 keep 1; hold RB")
    assert set(choose(battle, ("target", "S2")).removeprefix("U1: ").split("; ")) == {
        "hold range 8 from S2",
        "T at S2 when odds >= 50 keep 1",
        "hold RB",
        "fire at S2",
    }


def test_a_doctrine_replaces_the_last_and_keeps_the_target():
    battle = position(*FLEETS)
    assert "then flee" in choose(battle, ("target", "S2"), ("doctrine", "Cautious"), tags=["U1"])
    assert choose(battle, ("doctrine", "Standard"), tags=["U1"]) == "U1: stress 10; fire at S2"


def test_a_manoeuvre_drops_the_plot():
    battle = position(*FLEETS)
    upf(battle, "U1: speed 2")
    assert choose(battle, ("move", "Stop"), tags=["U1"]) == "U1: stop"


@pytest.mark.parametrize(
    ("rules", "labels", "sheet"),
    [
        ("vector", "SE NE Burn Burn Wait Wait Burn", "m1 face NE, burn; m2 burn; m5 face NE, burn"),
        ("vector", "Wait S Burn", "m2-3 face S; m3 burn"),
        ("classic", "Faster Faster Ahead_1 Ahead_1 Left Right", "speed 6, fwd 2, left, fwd 1, right"),
        ("segmented", "Slower Right Ahead_1 Undo", "speed 3, fwd 1, right"),
        ("newtonian", "NE Burn Burn N S", "face NE, burn 2, face S"),
        ("miniatures", "Faster Right_10° Right_10° Ahead_3", "speed 6, fwd 2, right 20, fwd 3"),
    ],
)
def test_keys_write_plots(rules, labels, sheet):
    battle = position(*FLEETS, rules=rules, U1=4)
    assert press(battle, *(label.replace("_", " ") for label in labels.split())) == f"U1: {sheet}"
    assert not press(battle, "Clear")


def test_a_plot_half_flown_is_not_flown_again():  # C3
    ends = []
    for resend in (False, True):
        battle = position(*FLEETS, rules="segmented", pace="live", U1=10)
        upf(battle, "U1: speed 10; fwd 2, left, fwd 5, right")
        while battle.turn == 1:
            if resend and battle.round == 4:
                upf(battle, in_place_of_all(["U1"], editable_sheet(upf(battle), ["U1"])))
            referee.advance(battle)
        ends.append((battle.ships["U1"].at, battle.ships["U1"].facing))
    assert ends[0] == ends[1]


GAMES = [(rules, (), "auto") for rules in RULES] + [
    ("vector", ("sensors", "salvos"), "live"),
    ("classic", ("path-fire",), "live"),
    ("newtonian", ("sensors", "ion-power"), "live"),
    ("miniatures", ("guessed-ranges",), "live"),
]


@pytest.mark.parametrize(("rules", "options", "pace"), GAMES)
def test_random_picks_are_never_refused_and_survive_the_edit_form(rules, options, pace, seed=1, stops=5):
    random = Random(seed)
    battle = set_up(bundled()["the-stand"], secret=str(seed), rules=rules, options=options, pace=pace)
    for _ in range(stops):
        referee.advance(battle)
        for side in battle.awaited:
            fleet = [ship.tag for ship in referee.view(battle, side).friends]
            for menu in MENUS.values():
                view, tags = referee.view(battle, side), random.choice([fleet, random.sample(fleet, 1)])
                if picks := offered(menu, view, tags):
                    referee.give_orders(battle, side, sheet_for(menu, view, tags, random.choice(picks).key))
            fumble(battle, side, random.choice(fleet), random)
            view = referee.view(battle, side)
            planned = ends(view, fleet)
            assert orders_in_words(view, fleet)
            referee.give_orders(battle, side, in_place_of_all(fleet, editable_sheet(view, fleet)))
            assert ends(referee.view(battle, side), fleet) == planned


def ends(view, tags):
    return preview(view, tags).courses


def fumble(battle, side, tag, random):
    """Keys may be refused, when a ship has no more thrust, say."""
    for _ in range(5):
        view = referee.view(battle, side)
        craft = view.craft(tag)
        rows = placing.pad(view, craft, 3) if view.asking == "set-up" else plotting.pad(view, craft)
        with suppress(Refusal):
            referee.give_orders(battle, side, random.choice(random.choice(rows)).sheet())


def test_a_repair_is_offered_for_what_is_broken_and_goes_to_the_ships_that_need_it():
    battle = position("U1 frigate 0,0 N", "U2 frigate 2,0 N", "S1 frigate 0,-30 S")
    fleet, menu = ["U1", "U2"], MENUS["doctrine"]
    assert not [pick for pick in offered(menu, upf(battle), fleet) if pick.label.startswith("Repair")]
    battle.ships["U2"].mr, battle.ships["U2"].hull = 0, 39
    assert allot(upf(battle), battle.ships["U2"])[0][0] == "steering"
    view = upf(battle, sheet_for(menu, upf(battle), fleet, "repair hull"))
    assert list(view.own.orders) == ["U2"]
    assert allot(view, battle.ships["U2"])[0][0] == "hull"
    view = upf(battle, sheet_for(menu, view, fleet, "clear repairs"))
    assert allot(view, battle.ships["U2"])[0][0] == "steering"


def test_a_plot_that_is_over_still_shows_while_it_keeps_the_goal_waiting():
    battle = position("U1 frigate 0,0 N", "S1 frigate 0,-90 S", rules="vector", pace="live")
    upf(battle, "U1: intercept S1; m1 face NE")
    referee.advance(battle)
    assert editable_sheet(upf(battle), ["U1"]) == "U1: m10 face NE; intercept S1"
