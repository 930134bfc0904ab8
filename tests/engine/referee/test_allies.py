"""Allies and neutrals (G11), and one ship's surrender (G12)."""

import random

import pytest

from engine import referee
from engine.advice.menus import target_of
from engine.advice.preview import preview
from engine.common.refusal import Refusal
from engine.computer.levels import LEVELS
from engine.computer.simulate import TrialResult, wins
from engine.model.battle import Result, load, save
from engine.model.events import Fired, Moved, Noted
from engine.model.relations import Relations
from engine.model.ships import Mine
from engine.rulesets.registry import RULE_SETS
from engine.scenarios.integrity import first_fault
from tests.engine.referee.support import battle, of, play_turn, ship

EVERY_RULE_SET = pytest.mark.parametrize("rules", RULE_SETS)
HITS = {"U1 L": 1, "U1 T": 1}


def militia(tag="A1", kind="frigate", at=(2, 0), **entry):
    return ship("U1", kind, at, **entry) | {"tag": tag, "side": "Militia"}


def trader(tag="N1", kind="frigate", at=(-2, 0), **entry):
    return ship("U1", kind, at, **entry) | {"tag": tag, "side": "Traders"}


def far(tag="S9"):
    return ship(tag, "freighter", (900, 0))


def meeting(rules, *ships, **scenario):
    sides = {each["side"] for each in ships}
    allies = ["UPF", "Militia"] if "Militia" in sides else []
    return battle(rules, *ships, allies=allies, neutrals=list(sides & {"Traders"}), **scenario)


def shots(events):
    return {(shot.tag, shot.target) for shot in of(events, Fired)}


@EVERY_RULE_SET
def test_g11_allies_and_neutrals_side_by_side_hold_their_fire(rules):
    ships = ship("U1"), militia(), trader(), far()
    assert not shots(play_turn(meeting(rules, *ships)))
    assert {firer for firer, _ in shots(play_turn(battle(rules, *ships)))} == {"U1", "A1", "N1"}


@EVERY_RULE_SET
def test_g11_a_neutral_is_fired_on_by_name_and_answers_only_that_side(rules):
    made = meeting(rules, ship("U1"), militia(), trader(), far())
    events = play_turn(made, UPF="U1: fire at N1") + play_turn(made)
    assert shots(events) == {("U1", "N1"), ("N1", "U1")}
    assert shots(play_turn(made, UPF="U1: clear")) == {("N1", "U1")}


@EVERY_RULE_SET
def test_g11_an_ally_is_fired_on_by_name(rules):
    made = meeting(rules, ship("U1"), militia(), far())
    assert shots(play_turn(made, UPF="U1: fire at A1")) == {("U1", "A1")}


@pytest.mark.parametrize("rules", ["classic", "newtonian", "segmented", "vector"])
@pytest.mark.parametrize(("mover", "attacked"), [(militia, False), (trader, False), (ship, True)])
def test_g11_a_mine_attacks_only_an_enemy(rules, mover, attacked):
    crossing = mover("P1", "freighter", (0, 3), facing="N", speed=6)
    made = meeting(rules, ship("U1", "minelayer", (200, 0)), crossing, far())
    made.secrets["UPF"].mines.append(Mine("UPF", "U1", (0, 0)))
    assert bool(of(play_turn(made), Fired, weapon="M")) == attacked


def test_g11_allies_share_sight_and_no_orders():
    ships = ship("U1"), militia(at=(500, 0)), ship("S1", at=(520, 0))
    made = meeting("classic", *ships, options=["sensors"])
    referee.give_orders(made, "Militia", "A1: hold fire")
    view = referee.view(made, "UPF")
    assert set(view.ships) == {"U1", "A1", "S1"}
    assert not view.own.orders
    assert set(referee.view(battle("classic", *ships, options=["sensors"]), "UPF").ships) == {"U1"}
    with pytest.raises(Refusal, match="not under your command"):
        referee.give_orders(made, "UPF", "A1: flee")


def test_g11_a_blind_neutral_hides_nothing_from_the_channel():
    made = meeting("classic", ship("U1"), ship("S1", at=(20, 0)), trader(at=(800, 0)), options=["sensors"])
    assert set(referee.view(made, None).ships) == {"U1", "S1"}


@pytest.mark.parametrize("level", LEVELS)
def test_g11_a_neutral_that_has_gone_out_of_sight_is_no_target(level):
    made = meeting("classic", ship("U1"), trader(at=(0, -28), facing="N", speed=9), far(), options=["sensors"])
    play_turn(made)
    view = referee.view(made, "UPF")
    assert "N1" in view.own.sightings
    assert target_of(view, view.ships["U1"]) is None
    assert "N1" not in LEVELS[level](view)


def test_g11_a_preview_flies_on_with_only_an_ally_in_sight():
    made = meeting("vector", ship("U1", facing="N", speed=10), militia(at=(9, 0)), far(), options=["sensors"])
    assert len(of(preview(referee.view(made, "UPF"), ["U1"]).events, Moved, tag="U1")) == 10


def test_g11_a_simulation_counts_a_win_for_each_ally_and_a_draw_for_none():
    outcomes = [
        TrialResult(Result("last side", "UPF", {}, ("Militia",)), 1),
        TrialResult(Result("agreement", None, {}), 1),
    ]
    assert [wins(outcomes, side) for side in ("UPF", "Militia", "Sathar", None)] == [1, 1, 0, 1]


def test_g11_an_ally_covers_with_its_own_icms_and_orders():
    made = meeting("classic", ship("S1", at=(0, 3)), ship("U1", "freighter"), militia(at=(0, 0)))
    events = play_turn(made, Sathar="S1: torpedo at U1", Militia="A1: cover U1; icm 3")
    assert [shot.icms for shot in of(events, Fired, weapon="T", target="U1")] == [3]


def test_g11_a_ship_docks_at_an_ally_but_not_at_a_neutral():
    stations = militia(kind="armed station", at=(0, 0)), trader(kind="armed station")
    made = meeting("classic", ship("U1", "assault scout"), *stations, far())
    with pytest.raises(Refusal, match="not on your side"):
        referee.give_orders(made, "UPF", "U1: dock N1")
    play_turn(made, UPF="U1: dock A1")
    assert made.ships["U1"].docked_at == "A1"
    referee.concede(made, "Militia")
    assert (made.ships["U1"].fate, made.ships["U1"].docked_at) == ("present", None)


def test_g11_only_enemies_keep_a_ship_from_disengaging():
    company = [each(at=(place, 0), facing="N", speed=6) for each, place in ((militia, 2), (trader, -2))]
    made = meeting("classic", ship("U1", facing="N", speed=6), *company, ship("S1", "freighter", (0, 60)))
    play_turn(made, UPF="U1: flee")
    for _ in range(3):
        play_turn(made)
    assert made.ships["U1"].fate == "disengaged"


@EVERY_RULE_SET
def test_g11_allies_win_together_and_a_neutral_keeps_no_battle_open(rules):
    made = meeting(rules, ship("U1"), militia(), trader(), far())
    play_turn(made, Sathar="S9: surrender")
    assert made.result.winners == ("UPF", "Militia")
    assert made.result.grades == {"UPF": "decisive", "Militia": "decisive", "Traders": "none", "Sathar": "none"}


def test_g11_an_allys_kill_meets_a_sides_condition():
    victory = [{"side": "Militia", "grade": "tactical", "kills": 1}]
    prey = ship("S1", "freighter", (0, 1), damage={"hull": 1})
    made = meeting("classic", ship("U1"), militia(at=(300, 0)), prey, far(), victory=victory, turn_limit=1)
    play_turn(made, HITS)
    assert made.ships["S1"].killed_by == "U1"
    assert made.result.grades == {"UPF": "tactical", "Militia": "tactical", "Sathar": "none"}


def test_g11_an_ally_that_conceded_does_not_share_the_win():
    made = meeting("classic", ship("U1"), militia(), far())
    referee.concede(made, "UPF")
    assert not made.result
    referee.concede(made, "Sathar")
    assert made.result.winners == ("Militia",)


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"allies": ["UPF", "Milita!x"]}, "Militia"),
        ({"allies": ["UPF"]}, "two or more sides"),
        ({"allies": [["UPF", "Militia"], ["UPF", "Sathar"]]}, "UPF is listed twice"),
        ({"allies": ["UPF", "Militia"], "neutrals": ["Militia"]}, "Militia is listed twice"),
        ({"allies": ["UPF", ["Militia", "Sathar"]]}, "its own brackets"),
        ({"allies": ["UPF", "Militia"], "neutrals": ["Sathar"]}, "two sides must be enemies"),
        ({"neutrals": ["Militia"], "victory": [{"side": "Militia", "kills": 1}]}, "Militia is neutral"),
        ({"neutrals": ["Militia"], "setup": [{"side": "Militia", "within": 5}]}, "Militia is neutral"),
    ],
)
def test_g11_a_wrong_file_gets_its_cause(keys, cause):
    with pytest.raises(Refusal, match=cause):
        battle("classic", ship("U1"), militia(), far(), **keys)


def test_g11_an_export_cannot_name_a_side_that_is_not_there():
    made = meeting("classic", ship("U1"), militia(), far())
    assert first_fault(made) is None
    made.relations = Relations(neutrals=("Zuraqqor",))
    assert "Zuraqqor" in first_fault(made)


@EVERY_RULE_SET
def test_g12_a_surrendered_ship_holds_its_course_and_is_left_alone(rules):
    made = meeting(rules, ship("S1", at=(0, 2), facing="N", speed=1), ship("U1", at=(3, 0)), far())
    referee.give_orders(made, "UPF", "U1: fire at S1")
    prize, view = made.ships["S1"], referee.view(made, None)
    start, drift = prize.at, view.drift(prize)
    events = play_turn(made, Sathar="S1: flee; surrender")
    assert not shots(events)
    assert [event.tag for event in of(events, Noted) if event.note.code == "surrendered"] == ["S1"]
    assert prize.at == pytest.approx((start[0] + drift[0], start[1] + drift[1]))
    assert (prize.fate, prize.lost, made.result) == ("present", True, None)
    with pytest.raises(Refusal, match="S1 has surrendered and takes no orders"):
        referee.give_orders(made, "Sathar", "S1: fire at U1")
    assert shots(play_turn(made, UPF="U1: fire at S1")) == {("U1", "S1")}


def test_g12_a_trigger_surrenders_as_the_hit_lands_and_before_the_ship_fires_again():
    made = meeting("classic", ship("U1"), ship("S1", at=(0, 2)), far())
    play_turn(made, Sathar="S1: if hull < 100% then surrender")
    assert not made.ships["S1"].surrendered
    events = play_turn(made, HITS | {"table": 20})
    (surrender,) = [event for event in of(events, Noted) if event.note.code == "surrendered"]
    assert not shots(events[events.index(surrender) :])


def test_g12_it_counts_as_lost():
    victory = [{"side": "UPF", "grade": "marginal", "kills": 1}, {"side": "Sathar", "save": ["S1"]}]
    made = meeting("classic", ship("U1"), ship("S1", at=(0, 50)), far(), victory=victory, turn_limit=1)
    play_turn(made, Sathar="S1: surrender")
    assert made.result.grades == {"UPF": "marginal", "Sathar": "none"}


def test_g12_fighters_aboard_go_with_their_carrier():
    made = meeting("classic", ship("U1", "assault carrier"), ship("U2", "fighter", aboard="U1"), far())
    play_turn(made, UPF="U1: surrender")
    assert made.ships["U2"].surrendered
    assert made.result.winner == "Sathar"


@EVERY_RULE_SET
def test_g12_an_enemy_can_dock_with_it(rules):
    made = meeting(rules, ship("S1", at=(0, -4)), ship("U1"), far())
    with pytest.raises(Refusal, match="not on your side"):
        referee.give_orders(made, "UPF", "U1: dock S1")
    play_turn(made, Sathar="S1: surrender")
    referee.give_orders(made, "UPF", "U1: dock S1")
    for _ in range(6):
        play_turn(made)
    assert made.ships["U1"].docked_at == "S1"


@EVERY_RULE_SET
@pytest.mark.parametrize("seed", range(4))
def test_g11_g12_in_any_fight_only_enemies_are_fired_on_and_only_captains_are_awaited(rules, seed):
    rng = random.Random(f"{rules} {seed}")
    spots = rng.sample([(x, y) for x in range(-6, 7, 3) for y in range(-6, 7, 3)], 8)
    makers = {"U": ship, "A": militia, "N": trader, "S": ship}
    kinds = "frigate", "destroyer", "assault scout"
    tags = [f"{letter}{number}" for letter in makers for number in (1, 2)]
    ships = [makers[tag[0]](tag, rng.choice(kinds), spots.pop(), speed=rng.randint(0, 2)) for tag in tags]
    options = [[], ["sensors"], ["path-fire"] if rules in ("classic", "newtonian") else [], []][seed]
    made = meeting(rules, *ships, options=options, pace=("turn", "auto", "live", "turn")[seed], turn_limit=3)
    events = []
    while not made.result:
        assert made.awaited
        assert "Traders" not in made.awaited
        for side in made.awaited:
            view = referee.view(made, side)
            if sheet := LEVELS["admiral" if seed == 3 else "cadet"](view):
                referee.give_orders(made, side, sheet)
            if view.friends:
                referee.give_orders(made, side, "all: if hull < 70% then surrender")
        events += referee.advance(made).events
        made = load(save(made))
    given_up, struck = {}, set()
    for event in events:
        if isinstance(event, Noted) and event.note.code == "surrendered":
            given_up[event.tag] = event.turn, event.minute
        elif isinstance(event, Noted) and event.note.code == "shot-strayed":
            struck.add((event.tag, event.note.figures["bystander"]))
        elif isinstance(event, Fired) and event.weapon != "S" and (event.tag, event.target) not in struck:
            if event.tag[0] == "N":
                assert any(firer[0] == event.target[0] and victim[0] == "N" for firer, victim in struck)
            else:
                assert {event.tag[0], event.target[0]} in ({"U", "S"}, {"A", "S"})
            # A rocket that was launched before a surrender arrives in the same minute.
            for tag in given_up.keys() & {event.tag, event.target}:
                assert given_up[tag] == (event.turn, event.minute)
                assert made.tables.weapons[event.weapon].kind == "rocket"
    assert of(events, Fired)
    assert made.result.winners in ((), ("Sathar",), ("UPF", "Militia"))
    assert first_fault(made) is None
