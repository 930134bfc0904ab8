"""Reading, merging and obeying order sheets."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import referee
from engine.common.refusal import Refusal
from engine.model.battle import save
from engine.model.events import Fired, Warned
from engine.model.tables import standard_tables
from engine.orders.describe import sheet_text, standing_orders
from engine.orders.grammar import vocabulary
from engine.orders.names import find
from engine.rulesets.registry import RULE_SETS
from tests.engine.referee.support import battle, codes, of, planet, play, play_turn, ship


def fleet(rules="vector", **terms):
    return battle(
        rules,
        ship("U1", "battleship", name="Port Yziar", speed=2),
        ship("U2", "assault scout", (2, 0), name="Rub'n Jamz"),
        ship("U3", "fortified station", (4, 0), name="Ken'zah"),
        ship("U4", "minelayer", (6, 0), name="Пелор"),
        ship("U5", "fighter", aboard="U3"),
        ship("S1", "freighter", (0, -3), name="Venom"),
        ship("S2", "freighter", (0, 8), name="Vesper"),
        planet=planet((40, 40)),
        **terms,
    )


def orders(sheet, made=None):
    made = made or fleet()
    referee.give_orders(made, "UPF", sheet)
    view = referee.view(made, "UPF")
    return {tag: standing_orders(view, tag) for tag in view.own.orders}


@pytest.mark.parametrize(
    ("order", "words"),
    [
        ("m1 face NE burn; m2 burn", "minute 1 face NE, burn 1; minute 2 burn 1"),
        ("intercept S1 at 6", "intercept S1 at range 6"),
        ("hold range 8 from venom", "hold range 8 from S1"),
        ("face S1", "keep the bow on S1"),
        ("goto 12,-7", "go to 12,-7 and stop"),
        ("screen U2 from S1", "stay between U2 and S1"),
        ("dock ken", "dock at U3"),
        ("LB at S1 else S2", "fire the laser battery at S1, or else S2"),
        ("torpedo at S1 when odds >= 50 keep 1", "fire the torpedo at S1 only when odds >= 50 keeping 1 back"),
        ("fire at S1 if range <= 4", "fire at S1 only when range <= 4"),
        ("when range <= 4", "fire only when range <= 4"),
        ("aim drive", "fire aiming for the drive"),
        ("icm 2 v torpedo keep 2", "answer each torpedo with 2 ICMs, keeping 2"),
        ("raise stasis, screen U2 from S1", "keep the stasis screen up; stay between U2 and S1"),
        ("m3 launch seeker at S1", "minute 3 launch a seeker at S1"),
        ("repair fire 50, drive 30, fire at S1", "repair electrical fire at 50%, drive at 30%; fire at S1"),
        ("repair drive, fire", "repair drive, electrical fire"),
        ("stress <= 20", "let a goal risk at most 20% break-up a turn"),
        ("if hull < 50% then flee, hold fire", "if hull < 50% then flee, hold fire"),
        ("coast until contact", "coast"),
        ("chase S1 range 6 and attack S2", "intercept S1 at range 6; fire at S2"),
        ("face NE and then burn", "minute 1 face NE, burn 1"),
        ("left 2", "minutes 1-2 face SW"),
        ("left, left", "minute 1 turn left 60°; minute 2 turn left 60°"),
        (
            "when hull less than 20 and adf < 2 then retreat and hold T",
            "if hull < 20 and adf < 2 then flee, hold the torpedo",
        ),
        ("LB and PB at will", "fire the laser battery at the best target; fire the proton battery at the best target"),
        ("flee; clear all", "clear all orders; flee"),
    ],
)
def test_the_echo_says_what_was_understood(order, words):
    assert referee.give_orders(fleet(), "UPF", f"U1: {order}") == [f"U1: {words}."]


@pytest.mark.parametrize(
    "typed",
    [
        "u1: M1-2 BURN; Fire at s1 when range <= 4; u2, u4: goto -3,7",
        "\ufeffU1 : m1–2 burn\r\n\r\nfire at S1 when range ≤ 4.\r\nU2 and U4: go to −3, 7\r\n",
        "Port Yziar: min 1 - 2 thrust; Port: fire Ven when range<=4 Rub’n Jamz, пелор: goto (-3,7)",
        "```\n- U1：m1-2 burn；fire at “Venom” when range <= 4 hexes\n- U2 U4:\n  goto -3 7\n```",
    ],
)
def test_a_sheet_as_phones_type_it(typed):
    assert orders(typed) == orders("U1: m1-2 burn; fire at S1 when range <= 4; U2, U4: goto -3,7")


@pytest.mark.parametrize(
    ("sheet", "said"),
    [
        ("U1: m1 brun", "“brun” in “U1: m1 brun”. Did you mean burn?"),
        ("U1: fire at Ve", "could be S1 Venom or S2 Vesper"),
        ("U1: fire at S7", "no ship “S7”"),
        ("U7: flee", "no ship “U7”"),
        ("U1 flee", "put a colon"),
        ("U1: goto 12", "stops short: it needs a number"),
        ("U1: face up", "a direction"),
        ("U1: m11 burn", "minutes 1 to 10"),
        ("U1: flee if hull < 20", "condition first"),
        ("U1: flee when hull < 20", "limits only fire"),
        ("U1: if hull < 20 then", "No order follows"),
        ("U1: if odds > 5 then flee", "odds belongs to a shot"),
        ("U1: flee; stop", "cannot both"),
        ("U1: fire at U2", "your own side"),
        ("S1: flee", "not under your command"),
        ("flee", "Say which ship"),
        ("U1: LC at S1", "no laser cannon"),
        ("U1: evade", "fighter or a scout"),
        ("U3: flee", "station"),
        ("U1: salvo 3", "salvos option"),
        ("U1: m1-5 launch seeker at S1", "4 of its seekers left"),
        ("U1: flee 🚀", "could not read “🚀”"),
        ("U1: m1, m2 burn", "cannot share an order"),
        ("U1: if hull < 9 then if turn > 2 then flee", "cannot share an order"),
        ("U1: stop fire", "would be an order to shoot"),
        ("U1: icm 2 torpedo", "would be an order to shoot"),
        ("U1: hold fire when range > 4", "takes no condition"),
        ("U1: when hull < 20, flee", "put “then” between"),
        ("U1: hold fire; fire at S1", "cannot both"),
        ("U1: m3 repair hull", "whole turn"),
        ("U1: m3 launch seeker at S1, launch seeker at S2", "minute 3 asks for 2"),
        ("U1: stop firing", "Write it like: hold fire"),
        ("U1: burn NE", "Write it like: m1 face NE burn"),
        ("U1: fire at S1, S2", "fire at S1 else S2"),
        ("U1: raise shields", "raise stasis"),
        ("U1: goto " + "9" * 5000, "too large"),
        ("U1: " + "stress 5 " * 200, "at most 120"),
        ("all: fire at S1" + " else S2" * 20, "at most 20"),
        ("x" * 60_001, "at most 60,000"),
    ],
    ids=lambda text: text[:30],
)
def test_a_wrong_sheet_changes_nothing_and_says_why(sheet, said):
    made = fleet()
    referee.give_orders(made, "UPF", "all: fire at S2")
    before = save(made)
    with pytest.raises(Refusal) as refusal:
        referee.give_orders(made, "UPF", sheet if sheet == "flee" else f"U2: stop; {sheet}")
    assert said in str(refusal.value)
    assert save(made) == before


def test_a_second_sheet_replaces_only_its_own_kind():
    made = fleet()
    orders("U1: intercept S1; fire at S1; m1 burn", made)
    assert orders("U1: torpedo at S2; m2 burn", made)["U1"] == [
        "minute 2 burn 1",
        "intercept S1",
        "fire the torpedo at S2",
        "fire at S1",
    ]
    assert orders("U1: hold fire; clear plot", made)["U1"] == ["intercept S1", "hold fire"]
    assert orders("U1: clear", made) == {}


def test_a_named_ship_overrides_all_and_all_passes_over_those_that_cannot():
    made = fleet()
    echo = referee.give_orders(made, "UPF", "U1: stop; all: flee")
    assert echo == [
        "U1: brake to a stop.",
        "U2, U4, U5: flee.",
        "Not all take “flee”: U3 is a station, and cannot move.",
    ]


@pytest.mark.parametrize(
    ("shared", "own", "left"),
    [
        ("torpedo at S1", "hold fire", ["hold fire"]),
        ("torpedo at S1", "fire at S2", ["fire at S2"]),
        ("hold torpedo", "fire at S2", ["hold the torpedo", "fire at S2"]),
        ("icm 2 v torpedo", "icm 0", ["answer each missile with no ICMs"]),
        ("burn", "stop", ["brake to a stop"]),
    ],
)
def test_a_named_ship_overrides_an_order_for_all_that_would_outrank_its_own(shared, own, left):
    assert orders(f"all: {shared}; U1: {own}")["U1"] == left


@pytest.mark.parametrize(
    ("rules", "sheet", "said"),
    [
        ("segmented", "U1: m3 speed 3", "before minute 1"),
        ("segmented", "U1: m5 raise stasis", "before minute 1"),
        ("segmented", "U4: m5 wake", "before minute 1"),
        ("segmented", "U4: m2-4 mine", "not a span"),
        ("newtonian", "U1: fwd 3, drop seeker", "moves 2 hexes"),
        ("classic", "U1: speed -1", "new speed"),
        ("classic", "U1: speed +1", "speed 7"),
    ],
)
def test_an_order_that_could_not_be_flown_as_written_is_refused(rules, sheet, said):
    with pytest.raises(Refusal, match=said):
        orders(sheet, fleet(rules))


def test_the_echo_warns_of_a_goal_for_one_minute():
    assert "for that minute only" in referee.give_orders(fleet(), "UPF", "U1: m5 flee")[0]


def test_a_ship_may_be_named_with_a_word_of_the_language():
    made = battle("vector", ship("U1"), ship("S1", at=(0, -9), name="Target"))
    assert orders("fire at Target", made) == {"U1": ["fire at S1"]}


def test_a_team_captain_orders_only_their_own_ships():
    made = fleet()
    assert referee.give_orders(made, "UPF", "all: flee", ships={"U2"}) == ["U2: flee."]
    with pytest.raises(Refusal, match="not under your command"):
        referee.give_orders(made, "UPF", "U1: flee", ships={"U2"})


def test_a_plot_overrides_a_goal_for_its_turn_only():
    made = fleet()
    play(made, UPF="U2: flee; m1 face SE")
    assert made.ships["U2"].velocity == (0, 0)
    play(made)
    assert made.ships["U2"].velocity != (0, 0)


def test_the_first_matching_trigger_wins_while_it_holds():
    made = fleet()
    made.ships["U1"].hull = 50
    sheet = (
        "all: hold fire; U1: if hull < 10 then hold fire; if hull < 50% then fire at S2; if turn = 1 then fire at S1"
    )
    assert {e.target for e in of(play(made, UPF=sheet), Fired, weapon="LB")} == {"S2"}


def test_conditions_and_reserves_govern_ammunition():
    made = fleet()
    events = play(made, UPF="all: hold fire; U1: torpedo at S2 keep 6; RB at S1 when odds >= 50")
    assert [(e.weapon, e.target) for e in of(events, Fired)] == [("T", "S2")] * 2


def test_a_goal_about_a_lost_ship_lapses_and_its_owner_is_told():
    made = fleet()
    made.ships["S1"].hull = 1
    events = play(made, {"U1 LB2": 1, "table": 20}, UPF="U2: follow S1; fire at S1 else S2")
    assert [(e.tag, e.audience) for e in of(events, Warned)] == [("U2", ("UPF",))]
    assert orders("", made) == {"U2": ["fire at S2"]}


@pytest.mark.parametrize(
    ("sheet", "now"),
    [
        ("intercept S1 at 6", "intercept S2 at range 6"),
        ("hold range 3 from S1; LB at S1 else S3", "hold range 3 from S3"),
        ("face S1", "keep the bow on S2"),
    ],
)
def test_an_attack_on_a_lost_ship_turns_to_the_next(sheet, now):
    enemies = [ship(f"S{n}", "freighter", (0, -3 * n * n)) for n in (1, 2, 3)]
    made = battle("vector", ship("U1"), *enemies, pace="live")
    made.ships["S1"].hull = 1
    events = play(made, {"U1 LB2": 1, "table": 20}, UPF=sheet)
    assert orders("", made)["U1"][0] == now
    assert codes(events, Warned)[0] == "order-changed"


def test_repairs_can_be_cleared_alone():
    made = fleet()
    orders("U1: repair hull; flee", made)
    assert orders("U1: clear repairs", made) == {"U1": ["flee"]}


def test_coasting_until_contact():
    made = battle("classic", ship("U1", speed=5), ship("S1", at=(0, -40)))
    referee.give_orders(made, "UPF", "coast until contact")
    while not referee.in_contact(made, "UPF"):
        play_turn(made)
    # A frigate reaches 10 hexes, each has ADF 4, and U1 covers 5 a turn.
    assert 23 - 5 < made.ships["U1"].at[1] + 40 <= 23
    assert referee.in_contact(made, "Sathar")


def test_finding_a_ship():
    view = referee.view(fleet(), None)
    assert [find(view, typed) for typed in ("u1", "port y", "RUBN", "S1 Venom")] == ["U1", "U1", "U2", "S1"]


OTHER_WORDS = "U1 U2 U4 S1 S2 U1: U4: all: m1 m2-3 0 1 2 -3 2.5 60 1000 ; , then %"
WORDS = [*vocabulary(standard_tables()), *OTHER_WORDS.split() * 6]


@given(st.sampled_from(list(RULE_SETS)), st.lists(st.sampled_from(WORDS), max_size=6).map(" ".join) | st.text())
def test_any_text_is_taken_or_refused(rules, text):
    made = fleet(rules)
    before = save(made)
    try:
        echo = referee.give_orders(made, "UPF", f"U1: {text}")
    except Refusal:
        assert save(made) == before
    else:
        assert echo
        play_turn(made)


@pytest.mark.parametrize(
    ("rules", "plot"),
    [
        ("vector", "face S, burn 2; m9 launch seeker at venom"),
        ("classic", "speed 4; fwd 1, left, fwd 2, drop seeker"),
        ("segmented", "speed 4; m5 left"),
        ("newtonian", "face NE, burn 2, face N"),
        ("miniatures", "speed 6; fwd 2.5, right 35"),
    ],
)
def test_the_stored_orders_read_back_as_the_same_sheet(rules, plot):
    made = fleet(rules)
    orders(f"U1: {plot}; LB PB at ves when range to S1 < 4 aim drive; if hull < 9 then flee; all: icm 1", made)
    given_ = orders("U1: if turn > 2 then hold T; if turn > 2 then LB at S1", made)
    assert orders(sheet_text(referee.view(made, "UPF"), made.ships), fleet(rules)) == given_


def test_a_half_flown_plot_reads_back_as_what_is_left():
    made = battle("segmented", ship("U1", speed=10), ship("S1", at=(90, 0)), pace="live")
    play(made, UPF="fwd 1, left, fwd 4, right")
    play(made)
    assert sheet_text(referee.view(made, "UPF"), ["U1"]) == "U1: fwd 3, right"
