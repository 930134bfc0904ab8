"""Orders in plain words. Each is compared with the notation that it means, written by hand."""

import random
import re
from pathlib import Path

import pytest

from engine import referee
from engine.advice.menus import offered, sheet_for
from engine.advice.plain.giving import RefusalWithOffer, give_typed, says_undo, undoing
from engine.advice.plain.phrasing import MENUS
from engine.advice.plain.words import WORDS
from engine.common.refusal import Refusal
from engine.model.battle import save
from engine.orders.entries.goals import GOTO
from tests.engine.advice.typing_orders import check, fleets, held
from tests.examples import drills
from tests.staging import RULES


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("U1 accelerate 2", "U1: speed 6"),
        ("U1: speed +3", "U1: speed 7"),
        ("U1 decelerate to 1", "U1: speed 1"),
        ("U1 slow down by one", "U1: speed 3"),
        ("U1 max speed", "U1: speed 8"),
        ("U1 move 3, turn left, move 2", "U1: speed 5; fwd 3, left, fwd 2"),
        ("U1 forward 3 then port then forward 1", "U1: fwd 3, left, fwd 1"),
        ("U1: F3 L F2", "U1: speed 5; fwd 3, left, fwd 2"),
        ("U1 go 3, hang a left and do 2 more", "U1: speed 5; fwd 3, left, fwd 2"),
        ("U1 come to heading SE", "U1: fwd 1, right, fwd 1, right"),
        ("U1 forward 3, no wait, 4", "U1: fwd 4"),
        ("U1 go one and turn right, do that three times", "U1: fwd 1, right, fwd 1, right, fwd 1, right"),
        ("U1 hold fire until S2 is within 5, then give it everything", "U1: fire at S2 when range to S2 <= 5"),
        ("U1 ignore Venom and hit Hellion", "U1: fire at S2"),
        ("U3 main gun on S2, secondaries on S1", "U3: DC at S2; everything else at S1"),
        ("all but Sower stop", "U1, U2, U3: stop"),
        ("U3 50 to hull, 50 to drive", "U3: repair hull 50, drive 50"),
        ("U2 3 forward, right, 2 forward, right", "U2: speed 5; fwd 3, right, fwd 2, right"),
        ("U1 run if ADF drops below 2", "U1: if adf < 2 then flee"),
        ("all stop", "all: stop"),
        ("U1 all stop", "U1: stop"),
        ("U1 hold position; U2 run away", "U1: stop; U2: flee"),
        ("U1 close to range 10", "U1: intercept S1 at 10"),
        ("U1 keep range 20", "U1: hold range 20 from S1"),
        ("U1 keep nose on Venom", "U1: face S1"),
        ("U1 close in and fire at Hellion", "U1: intercept S2; fire at S2"),
        ("U1 never get closer than 10 to Venom", "U1: hold range 10 from S1"),
        ("U1 escort U4", "U1: follow U4"),
        ("U1 protect Sower", "U1: screen U4 from S1; cover U4"),
        ("U1: attack Hellion", "U1: fire at S2; intercept S2"),
        ("U1 engage", "U1: fire at S1; intercept S1"),
        ("U2, U3 attack S2", "U2, U3: fire at S2; intercept S2"),
        ("U1: attack S2; stop", "U1: fire at S2; stop"),
        ("U1: speed 5; attack S2", "U1: speed 5; fire at S2"),
        ("U1 fire lasers at S1", "U1: LC LB at S1"),
        ("U1 fire rockets at S2", "U1: RB at S2"),
        ("U1 fire all weapons", "U1: fire"),
        ("U3 DC at S1, the rest at S2", "U3: DC at S1; everything else at S2"),
        ("U3 lasers at S1 and S2", "U3: LB at S1; LB at S2"),
        ("U1 fire lasers and torpedoes at S1", "U1: LC LB T at S1"),
        ("U1 lasers at S1 and torpedoes at S2", "U1: LC LB at S1; T at S2"),
        ("U1 fire at S1 but not with torpedoes", "U1: fire at S1; hold T"),
        ("U1 fire one torpedo at S1", "U1: T at S1 keep 1"),
        ("U1 hold torpedoes until range 6", "U1: T when range <= 6"),
        ("U1 no torps beyond range 3", "U1: T when range <= 3"),
        ("U1 launch torpedo when in range", "U1: T"),
        ("U1 don't fire torpedoes", "U1: hold T"),
        ("U1 stop firing", "U1: hold fire"),
        ("U1 stop and fire at S1", "U1: stop; fire at S1"),
        ("U1 shoot Venom's laser cannon", "U1: fire at S1 aim LC"),
        ("U1 use 2 ICMs per torpedo", "U1: icm 2 v T"),
        ("U3 stasis up", "U3: raise stasis"),
        ("U1 deploy masking screen", "U1: mask"),
        ("U1 retreat if hull below 50%", "U1: if hull < 50% then flee"),
        ("U1: if hull < half then disengage", "U1: if hull < 50% then flee"),
        ("If Pelor drops below half hull, pull her out", "U1: if hull < 50% then flee"),
        ("U1 shoot S1 until hull below 10, then run", "U1: fire at S1; if hull < 10 then flee"),
        ("U1 repair engines first", "U1: repair drive"),
        ("U1 fix the engines, then the torpedo", "U1: repair drive, T"),
        ("U1 target his engines", "U1: aim drive"),
        ("scouts: flee", "U2: flee"),
        ("U2-U4: flee", "U2, U3, U4: flee"),
        ("everyone fire at S2", "all: fire at S2"),
        ("Pelor, close with Venom", "U1: intercept S1"),
        ("fire at the destroyer", "all: fire at S1"),
        ("the cruiser fires at the cruiser", "U3: fire at S2"),
        ("all ships except Sower stop", "U1, U2, U3: stop"),
        ("U1 stop, everyone else run", "U1: stop; U2, U3, U4: flee"),
        ("everyone stop, U4 run", "all: stop; U4: flee"),
        ("U1 follow U2 and U3 fire at S1", "U1: follow U2; U3: fire at S1"),
        ("U1 ahead 4 and same for U2", "U1, U2: fwd 4"),
        ("U1 intercpet Venmo", "U1: intercept S1"),
        ("U1 flee when out of torpedoes", "U1: if ammo T = 0 then flee"),
        ("once Venom is dead, U1 switch to Hellion", "U1: if S1 hull = 0 then fire at S2"),
        ("starting turn 4 Sower retreats", "U4: if turn >= 4 then flee"),
        ("U1 wait until range 4 to fire torpedoes", "U1: T when range <= 4"),
        ("should U3 drop below half hull, retreat", "U3: if hull < 50% then flee"),
        ("any ship below 25% hull retreats", "all: if hull < 25% then flee"),
        ("U1 flee if hull < 9, otherwise close on Venom", "U1: if hull < 9 then flee; intercept S1"),
        ("U1 move 4 and turn left at the end", "U1: fwd 4, speed 4, left"),
        ("U1 go 4, turning left after 2", "U1: fwd 2, left, fwd 2"),
        ("U2 hard to port, two turns", "U2: fwd 1, left, fwd 1, left"),
        ("U1 damage control priority: engines before hull", "U1: repair drive, hull"),
        ("U1 target Venom. no wait, Hellion", "U1: fire at S2"),
        ("U1 switch from Venom to Hellion", "U1: fire at S2"),
        ("Time to earn our pay. U1 fire at Venom", "U1: fire at S1"),
        ("U1 flee, because those lasers hurt", "U1: flee"),
        ("I don't like the look of that destroyer, put Pelor's lasers on it", "U1: LC LB at S1"),
    ],
)
def test_plain_words_mean_their_notation(typed, meant):
    check("classic", typed, meant)


@pytest.mark.parametrize(
    ("rules", "typed", "meant"),
    [
        ("vector", "accelerate 2", "burn 2"),
        ("vector", "full thrust", "burn 4"),
        ("vector", "slow down by 2", "face S, burn 2"),
        ("vector", "burn 2 north east", "face NE, burn 2"),
        ("vector", "burn in minute 3", "m3 burn"),
        ("vector", "full burn away from Venom", "face S, burn 4"),
        ("vector", "flip and burn 2 to slow down", "face S, burn 2"),
        ("vector", "burn 2 to slow down", "face S, burn 2"),
        ("newtonian", "speed +3", "burn 1, trim"),
        ("newtonian", "face NW, burn 2, face S1", "face NW, burn 2, face N; face S1"),
        ("segmented", "accelerate 2", "speed 6"),
        ("miniatures", "turn 45 degrees to starboard", "fwd 2, right 45"),
    ],
)
def test_speed_and_course_change_in_each_rule_sets_way(rules, typed, meant):
    check(rules, f"U1: {typed}", f"U1: {meant}")


def test_attack_leaves_a_standing_goal_alone():
    check("classic", "U1: attack S2", "U1: fire at S2", before="U1: follow U2")


def test_words_in_any_combination():
    ships = {"U1": ["U1", "Pelor", "the frigate", "my frigate"], "U3": ["u3", "the Resolute", "our heavy cruiser"]}
    enemies = {"S1": ["S1", "Venom", "the destroyer"], "S2": ["s2", "the Hellion", "their cruiser"]}
    orders = {
        "fire at {}": ["shoot {}", "open fire on {}", "concentrate fire on {}", "hit {} with everything"],
        "intercept {} at 5": ["close to five hexes of {}", "approach {} to range 5", "get within 5 of {}"],
        "hold range 8 from {}": ["stay eight hexes from {}", "keep {} at range 8"],
        "T at {} when range <= 3": ["torpedo {} once within 3 hexes", "when within 3 hexes, fire torps at {}"],
    }
    frames = [
        "{ship} {order}",
        "{ship}, please {order}.",
        "Could you have {ship} {order}?",
        "ok {ship}: {order} thanks",
    ]
    chance = random.Random(16)
    for _ in range(80):
        tag, enemy, meant = (chance.choice(list(each)) for each in (ships, enemies, orders))
        order = chance.choice(orders[meant]).format(chance.choice(enemies[enemy]))
        typed = chance.choice(frames).format(ship=chance.choice(ships[tag]), order=order)
        check("classic", typed, f"{tag}: {meant.format(enemy)}")


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("U1 don't stop firing", "don't"),
        ("U1 attack Venom unless hull below 50%", "unless"),
        ("U1 flee until turn 3", "until"),
        ("U1 fire at S1 or maybe S2", "maybe"),
        ("U1 ram Venom and fire", "ram"),
        ("shoot Dagger", "Dagger"),
        ("U1 speed up", "by how much"),
        ("U3 shields up", "Say which"),
        ("turn left", "which ship"),
        ("Venom turn left", "Venom"),
        ("U1 follow the cruiser", "Both sides"),
        ("should I flee?", "question"),
    ],
)
def test_what_is_unclear_is_refused_with_its_cause(typed, said):
    made = fleets()
    before = save(made)
    with pytest.raises(Refusal, match=said):
        give_typed(made, "UPF", typed)
    assert save(made) == before


@pytest.mark.parametrize(
    "order", ["flee", "fire at S1", "close on S1", "turn left", "speed 6", "raise stasis", "orbit"]
)
@pytest.mark.parametrize("frame", ["don't {}", "never {}", "{} unless hull < 9", "{} except on turn 2", "{} xyzzy"])
def test_a_word_that_changes_the_meaning_is_never_dropped(order, frame):
    denied, plain = fleets(), fleets()
    give_typed(plain, "UPF", f"U3 {order}")
    try:
        give_typed(denied, "UPF", f"U3 {frame.format(order)}")
    except Refusal:
        assert not held(denied)
    assert held(denied) != held(plain)


@pytest.mark.parametrize(
    ("typed", "offer"),
    [
        ("U1 speed 12", "U1: speed 8"),
        ("U1 ram Venom", "U1: fire at S1; intercept S1"),
        ("U1 flee sharpishly", "U1: flee"),
        ("U1 flea", "U1: flee"),
        ("run away", "U1, U2, U3, U4: flee"),
        ("U1 don't orbit", ""),
    ],
)
def test_a_refusal_offers_the_nearest_sheet_that_works(typed, offer):
    with pytest.raises(RefusalWithOffer) as refusal:
        give_typed(fleets(), "UPF", typed)
    assert refusal.value.sheet == offer


def test_a_dead_ship_in_a_list_is_left_out_and_named():
    made = fleets()
    made.ships["U2"].fate = "destroyed"
    echo = give_typed(made, "UPF", "U1, U2: flee").echo
    assert echo == ["U1: flee.", "U2 is no longer in the battle, so it is left out."]
    with pytest.raises(Refusal, match="no longer"):
        give_typed(made, "UPF", "U2: flee")


@pytest.mark.parametrize("label", [*RULES, "vector+sensors"])
def test_every_label_of_the_panel_can_be_typed(label):
    (made,) = drills(label)
    made.ships["U2"].hull -= 5
    view = referee.view(made, "UPF")
    tried = {GOTO}
    for tag in ("U2", "U3", "U4", "U5", "U7"):
        for menu in MENUS.values():
            for pick in offered(menu, view, [tag]):
                if pick.key in tried:
                    continue
                tried.add(pick.key)
                made.secrets["UPF"].orders = {}
                referee.give_orders(made, "UPF", sheet_for(menu, view, [tag], pick.key))
                picked, made.secrets["UPF"].orders = held(made), {}
                give_typed(made, "UPF", f"{tag}: {pick.label}")
                assert held(made) == picked, pick.label
                made.secrets["UPF"].orders = {}


def test_the_manuals_plain_words_mean_what_it_says():
    page = (Path(__file__).parents[3] / "docs" / "orders.md").read_text("utf-8")
    rows = re.findall(r"^\| “(.+)” \| `(.+)` \|$", page, re.MULTILINE)
    assert len(rows) > 10
    for typed, meant in rows:
        check("classic", typed, meant)


def test_undoing_brings_back_the_orders_before():
    made = fleets()
    give_typed(made, "UPF", "U1: fwd 2, left; T at S1 keep 1; if hull < 9 then flee; U2: stop")
    before, orders = held(made), made.secrets["UPF"].orders
    give_typed(made, "UPF", "everyone attack S2, U1 speed 6")
    view = referee.view(made, "UPF")
    assert [says_undo(view, text) for text in ("Undo", "oops, undo that", "don't undo")] == [True, True, False]
    referee.give_orders(made, "UPF", undoing(view, orders, None))
    assert held(made) == before


@pytest.mark.parametrize("rules", RULES)
def test_any_words_are_taken_or_refused(rules):
    words = [listed.split(",")[0] for listed in WORDS.values()]
    words += ["S1", "U2", "2", "0", "2.5", "50%", "-3", "NE", "lasers", "stasis", ",", "and", "then", "<", "m2"] * 8
    made, chance = fleets(rules), random.Random(rules)
    for _ in range(150):
        before = held(made)
        try:
            assert give_typed(made, "UPF", "U1 " + " ".join(chance.choices(words, k=chance.randint(1, 5)))).echo
        except Refusal:
            assert held(made) == before
