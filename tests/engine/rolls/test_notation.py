from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.common.refusal import Refusal
from engine.rolls import saved
from engine.rolls.notation import parse
from engine.rolls.outcomes import roll
from engine.rolls.pools import thrower

SCORES = {"DEX": 45, "RS": 52, "PS": 3, "IM": 6}


def rolled(typed, *faces, scores=None):
    """Rolls with scripted faces, all of which must be used."""
    left = list(faces)

    def throw(count, sides):
        thrown = [left.pop(0) for _ in range(count)]
        assert all(face <= sides for face in thrown)
        return thrown

    outcomes = roll(typed, throw, scores)
    assert not left
    return outcomes


def seeded():
    return thrower(Random(7).randbytes)


@pytest.mark.parametrize(
    ("usual", "others"),
    [
        (
            "2d10+5",
            ["2d10 + 5", "2 d 10 +5", "2D10+5", " 2d10+5; ", "２ｄ１０＋５", "2d10\u00a0+\u200b5\r\n", "٢d١٠+٥"],
        ),
        ("d100", ["", "  ", "d%", "1d00", "1d100", "\ufeffD%"]),
        ("1d100-15", ["1d100−15", "1d100 – 15", "1d100—15"]),
        ("4d6kh3", ["4d6k3", "4d6 k3", "4D6KH3", "4D6 K3", "4d6 kh 3"]),
        ("4d6pl1", ["4d6d1", "4d6 d1", "4d6dl", "4d6pl"]),
        ("3d6e6", ["3d6!", "3d6 e", "3d6 e6"]),
        ("2d6*3", ["2d6x3", "2d6 × 3", "2d6 X 3"]),
        ("d100<=45", ["d100 vs 45", "vs 45", "d% VS. 45%", "d100vs45", "d100 ≤ 45"]),
        ("2d20kh1+5", ["d20+5 adv", "adv d20+5", "d20+5 Advantage"]),
        ("1d4+2d20kl1", ["d4+d20 dis"]),
        ("2d100kl1 vs 45", ["d100 vs 45 adv", "d100 adv vs 45"]),
        ("(2d6,2d6)kh1", ["2d6 adv"]),
        ("4d6ro<=2", ["4d6 r2"]),
        ("4d6rr<=2", ["4d6 ir2"]),
        ("d6;d8", ["d6\nd8", "d6 ；d8", "d6;;d8"]),
    ],
)
def test_spellings_of_the_same_roll(usual, others):
    for other in others:
        assert parse(other) == parse(usual), other


@pytest.mark.parametrize(
    ("typed", "faces", "text"),
    [
        ("2d10", [10, 4], "2d10 (10, 4) = 14"),
        ("2+3*(d6-1)", [4], "2 + 3 * (1d6 (4) - 1) = 11"),
        ("10-d4-2", [3], "10 - 1d4 (3) - 2 = 5"),
        ("-d6", [2], "-1d6 (2) = -2"),
        ("d6/2", [5], "1d6 (5) / 2 = 2.5, rounded = 2"),
        ("d6/3*3", [1], "1d6 (1) / 3 * 3 = 1"),
        ("d6//2 + d%%10", [5, 47], "1d6 (5) // 2 + 1d100 (47) % 10 = 9"),
        ("1.5*d6", [4], "1.5 * 1d6 (4) = 6"),
        ("4d6k3", [3, 1, 6, 3], "4d6kh3 (3, 6, 3; dropped 1) = 12"),
        ("3d6kl1", [3, 2, 2], "3d6kl1 (2; dropped 3, 2) = 2"),
        ("3d6ph1", [3, 6, 2], "3d6ph1 (3, 2; dropped 6) = 5"),
        ("3d6p1", [1, 2, 1], "3d6p1 (2; dropped 1, 1) = 2"),
        ("2d6k>4", [1, 4], "2d6k>4 (none; dropped 1, 4) = 0"),
        ("2d6k=3", [3, 4], "2d6k=3 (3; dropped 4) = 3"),
        ("3d6kh1kl1", [3, 6, 1], "3d6kh1kl1 (6, 1; dropped 3) = 7"),
        ("2d6ro<3", [1, 5, 2], "2d6ro<3 (1→2, 5) = 7"),
        ("2d6rol1", [4, 5, 2], "2d6rol1 (4→2, 5) = 7"),
        ("d6rr1rr2", [2, 1, 2, 3], "1d6rr1rr2 (2→1→2→3) = 3"),
        ("2d6ra6", [6, 6, 6], "2d6ra6 (6!, 6, 6) = 18"),
        ("2d6!", [6, 1, 6, 2], "2d6e6 (6!, 1, 6!, 2) = 15"),
        ("2d6eo5", [5, 1, 6], "2d6eo5 (5!, 1, 6) = 12"),
        ("d10 ie8", [9, 8, 7], "1d10e>=8 (9!, 8!, 7) = 24"),
        ("3d6mi2ma5", [1, 3, 6], "3d6mi2ma5 (1→2, 3, 6→5) = 10"),
        ("4d10 t8 f1", [8, 10, 1, 7], "4d10t8f1 (8, 10, 1, 7) = 1"),
        ("2d6 e6 k2 +4", [6, 1, 3], "2d6e6kh2 (6!, 3; dropped 1) + 4 = 13"),
        ("(d4+1, 3)kh1", [1], "(3; dropped 1d4 (1) + 1)kh1 = 3"),
        ("(d20>10)*3", [11], "(1d20 (11) > 10) * 3 = 3"),
        ("d20+5>=15", [10], "1d20 (10) + 5 = 15, success (needs 15 or more)"),
        ("d6!=4", [4], "1d6 (4) = 4, failure (needs all but 4)"),
        ("d% vs 40+d10", [43, 2], "1d100 (43) = 43, failure (needs 40 + 1d10 (2) = 42 or less)"),
        ("d6 [Fire] + d4[a;b] sword", [2, 3], "sword: 1d6 (2) [Fire] + 1d4 (3) [a;b] = 5"),
    ],
)
def test_the_working_shows_what_was_parsed_and_every_die(typed, faces, text):
    assert [outcome.text for outcome in rolled(typed, *faces)] == [text]


def test_against_45_a_45_passes_and_a_46_fails():
    assert [outcome.passed for outcome in rolled("2 1d100 vs 45", 45, 46)] == [True, False]


def test_repeats_and_joined_rolls_each_have_their_own_dice():
    outcomes = rolled("2 2d6 stats; d20 hit", 1, 2, 3, 4, 20)
    assert [(each.label, each.total) for each in outcomes] == [("stats", 3), ("stats", 7), ("hit", 20)]


@pytest.mark.parametrize(
    "label",
    [
        *(f"{letter}oom" for letter in "abcdefghijklmnopqrstuvwxyz"),
        *["damage", "evade", "disarm", "advance", "kill", "mine", "repair", "rope", "plot", "phaser", "eğlence"],
        *["2nd attack", "round 3", "AK-47", "vs goblin", "vs dragon", "fire at U1", "(sneaky)", "Zoë’s “shot”…"],
        *["`code`", "@everyone", "<@&123>", "**bold**", "атака", "🔥"],
    ],
)
def test_a_label_is_kept_as_typed(label):
    [outcome] = rolled(f"d20 {label}", 7)
    assert (outcome.label, outcome.working) == (label, "1d20 (7)")


@pytest.mark.parametrize(
    ("dice", "label"),
    [
        *(("d100", f"{letter}1") for letter in "ABCEFGHIJKLMNOPQRSTUVWYZp"),
        *[("1d100", "K2 fires"), ("D%", "P12"), ("d100", "R2-D2"), ("d100", "LB2"), ("d100", "P1a at U1")],
        *[("d100 vs 45", "P1"), ("d100-10", "T1"), ("2d10", "P1"), ("2d10+4", "F2 damage"), ("4d6 k3", "P1")],
    ],
)
def test_a_ships_tag_is_a_label(dice, label):
    assert parse(f"{dice} {label}") == parse(f"{dice} # {label}")


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        ("2d10 T1", "with no space"),
        ("4d6+2 K3", "with no space"),
        ("4d10 t8 F1", "with no space"),
        ("d100 D1", "put #"),
        ("d100 under 45", "vs 45"),
    ],
)
def test_what_could_be_a_label_or_notation_is_refused_with_both_ways(typed, advice):
    with pytest.raises(Refusal, match=advice):
        parse(typed)


@pytest.mark.parametrize(("typed", "label"), [("d6 ! Hello!", "Hello!"), ("d6 # 2d6 +1", "2d6 +1"), ("d6: hit", "hit")])
def test_a_marked_label(typed, label):
    assert rolled(typed, 6)[0].label == label


@pytest.mark.parametrize(
    "typed",
    [
        *["d20 attack +5", "d20 hit 2d6", "d20 2d6", "d20 5", "d20,d6", "d20 + str", "d20+5 kh1", "d20 adv +5"],
        *["d20 pilot vs 45", "d20 attack adv", "d6 ! +2", "d6 !", "4d6 keep 3", "d20 cs20", "d6+4df", "d6)", "d6 ^ 2"],
        *["d20 D6", "d100 P1 +5", "d100 P1 2d6", "d20+5 KH1", "d20 AD6 d6"],
        *["d20 d6", "2(d6)", "d6²", "d6+½", "d6+1½", "d6 ½", "d20attack", "4df", "20", "attack", "d6+", "(d6", "d6 vs"],
        *[
            "(2d6+1)kh1",
            "d6 f1",
            "d6>2 vs 3",
            "d6 vs 3>2",
            "1<d6<4",
            "adv d20 dis",
            "2+2 adv",
            "0 1d6",
            "d6\x00",
            "d6 \ud800",
        ],
    ],
    ids=ascii,
)
def test_text_that_looks_like_dice_is_never_dropped(typed):
    with pytest.raises(Refusal):
        roll(typed, seeded())


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("9999999d999999999", "0 to 1,000 dice, of 1 to 1,000,000 sides"),
        ("d0", "1 to 1,000,000 sides"),
        ("1d1e1", "for ever"),
        ("d2rr1rr2", "for ever"),
        ("d6rrh1", "for ever"),
        ("d1000000rr>1", "5,000 dice"),
        ("6 1000d6", "5,000 dice"),
        ("(" * 500 + "d6" + ")" * 500, "1,000 characters"),
        ("(" * 400 + "d6" + ")" * 400, "20 brackets"),
        ("9" * 5000, "1,000 characters"),
        ("d6+" + "9" * 500, "9 digits"),
        ("1000d6" + "kh999" * 40, "10 modifiers"),
        ("-" * 900 + "d6", "150 signs"),
        ("d6" + "[]" * 450, "150 signs"),
        ("31 1d6", "30 rolls"),
        ("d6 " + "a" * 201, "200 characters"),
        ("d6" + "*999999999" * 60, "total is over the limit"),
        ("d6 vs 1" + "*999999999" * 60, "total is over the limit"),
        ("d6/(d1-1)", "divides by zero"),
    ],
    ids=lambda text: text[:20],
)
def test_a_refusal_names_the_limit(typed, cause):
    with pytest.raises(Refusal, match=cause):
        roll(typed, seeded())


WORDS = (
    "d d6 2d10 d% 0 1 3 99 .5 k kh kl p pl ro rr ra r ir e ie eo ! mi ma t f + - * / // % x < > = ( ) , ; [a] adv vs #"
    " ceil( DEX"
)
NEAR_NOTATION = st.lists(st.sampled_from([*WORDS.split(), " ", " "]), max_size=12).map("".join)


@settings(max_examples=600)
@given(st.text() | NEAR_NOTATION | NEAR_NOTATION.map("3d6".__add__))
def test_any_text_gives_results_or_a_refusal_and_what_is_shown_reads_back_the_same(typed):
    try:
        outcomes = roll(typed, seeded(), SCORES)
    except Refusal as refusal:
        assert 0 < len(str(refusal)) < 400
        return
    shown = ";".join(each.text for each in parse(typed) for _ in range(each.repeats))
    assert [each.total for each in roll(shown, seeded(), SCORES)] == [each.total for each in outcomes]


@pytest.mark.parametrize(
    "typed",
    [
        *["5d10 t7ds10", "1d20+3 t8f1", "4d6 irg5", "5d10 T7DS10", "5d10 t7 ds10", "4d6 stats k3", "5d10 soak t7"],
        *["d20 cs>19", "4d6 min2", "d6 damage x3", "d20 attack with advantage", "1d10/2 damage, round up"],
        *["d100 pilot vs DEX", "d100 under DEX", "d100 vs half DEX", "d100 vs 1/2 DEX", "2d10 punch +PS"],
        *["(kh1) 2d20", "(d6) 2d10", "(Aim +5) 2d10", "ceil(d6, d8)", "DEX", "DEX/2", "(d4)dl1"],
    ],
)
def test_notation_is_never_taken_for_a_label(typed):
    with pytest.raises(Refusal):
        parse(typed)


@pytest.mark.parametrize("label", ["orc1", "fire at t1", "R2D2", "DEX check", "vs logs", "pistol 2", "round 2"])
def test_words_near_notation_are_still_labels(label):
    assert parse(f"d100 {label}")[0].label == label


@pytest.mark.parametrize(
    ("typed", "total"),
    [
        *[("1d10/2 round up", 4), ("ceil(1d10/2)", 4), ("1d10/2, rounded up damage", 4), ("1d10/2 (round up)", 4)],
        *[("round(1d10/2)", 4), ("round(1d10/3)", 2), ("ceil(d10/3)*2", 6), ("floor(d10/2)", 3), ("1d10/2", 3)],
        *[("d10/2 round down", 3), ("d10+PS", 10), ("d10 + Initiative Modifier", 13), ("d10+DEX/2", 30)],
    ],
)
def test_rounding_and_scores_on_a_seven(typed, total):
    assert rolled(typed, 7, scores=SCORES)[0].total == total


@pytest.mark.parametrize(
    ("typed", "highest"),
    [
        *[("d100 vs DEX", 45), ("vs dexterity", 45), ("d% <= dex", 45), ("d100 vs reaction speed dodge", 52)],
        *[("d100 vs DEX/2+10", 33), ("d100 vs (DEX+RS)/2", 49), ("d100 vs DEX/2 round down", 22)],
        *[("d100 vs 45/2 round up", 23)],
    ],
)
def test_a_target_from_a_score_rounds_up_by_b10(typed, highest):
    assert [rolled(typed, face, scores=SCORES)[0].passed for face in (highest, highest + 1)] == [True, False]


def test_a_score_is_refused_without_a_character():
    with pytest.raises(Refusal, match="no active character"):
        roll("d100 vs DEX", seeded())


@pytest.mark.parametrize(
    ("typed", "faces", "texts"),
    [
        ("2x d100 vs 50", [50, 51], ["1d100 (50) = 50, success", "1d100 (51) = 51, failure"]),
        ("2x 1d6", [5, 1], ["1d6 (5) = 5", "1d6 (1) = 1"]),
        ("2 x 1d6", [5], ["2 * 1d6 (5) = 10"]),
        ("(Aim) 2d10", [3, 4], ["Aim: 2d10 (3, 4) = 7"]),
        ("Zoë’s aim: d10 at U1", [3], ["Zoë’s aim, at U1: 1d10 (3) = 3"]),
        ("((6d6kh5)kl2)kh1", [1, 2, 3, 4, 5, 6], ["((6d6kh5)kl2)kh1 (3; dropped 1, 4, 5, 6, 2) = 3"]),
        ("0d6+2", [], ["0d6 (none) + 2 = 2"]),
    ],
)
def test_habits_from_other_rollers(typed, faces, texts):
    assert [outcome.text.partition(" (needs")[0] for outcome in rolled(typed, *faces)] == texts


def test_saved_rolls_are_written_out():
    rolls = {"laser rifle": "d100 vs DEX/2+10", "both": "d6; d8"}
    typed = "2x Laser  Rifle −20; both; d4 both"
    assert saved.expanded(typed, rolls) == "2x d100 vs DEX/2+10-20 # laser rifle;d6; d8; d4 both"
    assert [each.total for each in rolled(saved.expanded("2x hit", {"hit": "5+d6;"}), 1, 2)] == [6, 7]
    with pytest.raises(Refusal, match="name alone"):
        saved.expanded("both+1", rolls)


@pytest.mark.parametrize("name", ["d6", "vs 40", "2 guns", "a;b", "", "x" * 31])
def test_a_saved_roll_cannot_be_named_like_notation(name):
    with pytest.raises(Refusal):
        saved.tidy_name(name)


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        ("dex", "write vs DEX"),
        ("45", "write vs 45"),
        ("2d10 Plus 5", r"Write \+ in place of “Plus”"),
        ("help", "/help dice"),
        ("d100 vs 45 vs 50", "but not “vs 50”"),
        ("d20% chance", "but not “% chance”"),
    ],
)
def test_a_near_miss_is_told_what_to_type(typed, advice):
    with pytest.raises(Refusal, match=advice):
        rolled(typed)


def test_a_label_may_follow_a_comma_and_start_with_a_score():
    assert rolled("d20, DEX check", 7)[0].label == "DEX check"
