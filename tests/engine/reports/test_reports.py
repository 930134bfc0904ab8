import re

import pytest

from engine import referee
from engine.common.text import a_or_an, listing, within
from engine.model.battle import Result
from engine.model.condition import ShipCondition
from engine.model.events import (
    Announced,
    Damaged,
    Fired,
    Gone,
    Launched,
    Moved,
    Noted,
    Odds,
    Repaired,
    Stressed,
    Warned,
)
from engine.model.notes import Note
from engine.model.relations import Relations
from engine.reports.alt import map_alt
from engine.reports.status import moment, position, ship_status
from engine.reports.stops import ROWS, detail, private_notes, recap, report, rows, split_notes
from engine.reports.summary import summary, verdict
from tests import staging
from tests.engine.advice.positions import position as placed
from tests.staging import play, scenario, ship


def skirmish(side=None, rules="classic", **more):
    hurt = ShipCondition(hull=12, adf=3, out=("fire", "LB"), rounds={"T": 1})
    ships = [
        ship(0, 0, (0, 0), "N", 3, damage=hurt),
        ship(0, 4, (2, 0)),
        ship(1, 0, (0, -8), "S", 2),
        ship(1, 1, (9, -9)),
    ]
    return play(scenario("Skirmish", ships), rules, **more).view(side=side)


def shot(number, tag, target, hit, weapon="LC", icms=0, roll=None):
    odds = Odds(40 + 10 * icms, "RH", 4, {"ICMs": -10 * icms} if icms else {})
    roll = roll or (12 if hit else 88)
    return Fired(tag, number, weapon, target, (0, 0), (0, -4), odds, 40, roll, hit, icms, turn=1)


EVENTS = [
    shot(1, "S1", "U1", True),
    shot(2, "S1", "U1", False, "LB"),
    shot(3, "S2", "U1", True),
    Damaged("U1", 1, "LC", "double hull", 12, table_roll=7, dice=(6, 8), points=28, turn=1),
    Damaged("U1", 3, "LC", "system", 12, table_roll=99, system="fire", turn=1),
    Launched("U5a", "seeker", "U5", (2, 0), turn=1),
    shot(4, "U5", "S2", True, "T", icms=4),
    Damaged("S2", 4, "T", "double hull", 0, table_roll=22, modifier=-20, dice=(9, 9, 4, 3), points=50, turn=1),
    Gone("S2", "destroyed", (9, -9), "T", "U5", turn=1),
    Repaired("U1", "fire", 70, 81, False, turn=1),
    Noted("U5", Note("mine-laid", {"at": (2, 0)}), audience=("UPF",), turn=1),
    Warned("U1", Note("no-thrust"), audience=("UPF",), turn=1),
    Warned("U1", Note("no-thrust"), audience=("UPF",), turn=1),
]


def after_the_events(side=None):
    view = skirmish(side)
    view.ships["S2"].fate, view.ships["S2"].hull = "destroyed", 0
    return view


def test_a_report_tells_the_moments_in_order_then_each_fleet_then_what_to_decide():
    assert str(report(after_the_events(), EVENTS)).splitlines() == [
        "Skirmish: Turn 1",
        "S1 and S2 hit U1 Valiant for 28 hull and set it on fire.",
        "U5 Corona launched seeker U5a.",
        "U5's torpedo got past 4 ICMs and destroyed S2 Scourge.",
        "U1 Valiant: hull 12/40, on fire, ADF 3 of 4, LB out.",
        "U5 Corona: hull 80/80.",
        "S1 Venom: hull 40/40.",
        "U1 is 8 hexes from S1, closing.",
        "Manoeuvres could break up U1.",
        "Next: orders for turn 1, UPF to move.",
    ]


@pytest.mark.parametrize(
    ("events", "told"),
    [
        ([shot(1, "S1", "U5", False, "T", icms=2, roll=60)], ["ICMs saved U5 Corona from S1's torpedo."]),
        ([shot(1, "S1", "U5", False, "T", icms=2, roll=61)], ["S1's torpedo missed U5 Corona."]),
        (
            [Gone("S1a", "destroyed", (2, 0), "exploded", seeker=True, turn=1), shot(1, "S1", "U5", False, "S")],
            ["S1's seeker went off by U5 Corona and missed."],
        ),
        (
            [shot(1, "S1", "U1", True, "LB"), Damaged("U1", 1, "LB", "system", 12, system="LB", turn=1)],
            ["S1's laser battery hit U1 Valiant and knocked out its laser battery."],
        ),
        (
            [Stressed("S2", 8, 3, turn=1), Gone("S2", "destroyed", (9, -9), "break-up", turn=1)],
            ["S2 Scourge broke up under the strain, on an 8% risk."],
        ),
        ([Gone("S2", "destroyed", (9, -9), "S", "S2", turn=1)], ["S2 Scourge was destroyed by its own seeker."]),
        (
            [Repaired("U1", "LB", 70, 9, True, turn=1), Damaged("U1", 1, "LC", "system", 12, system="LB", turn=1)],
            ["An earlier laser cannon hit on U1 Valiant knocked out its laser battery."],
        ),
        ([Repaired("U5", "hull", 70, 9, True, 6, turn=1)], ["U5 Corona repaired 6 hull."]),
    ],
)
def test_a_moment_says_what_happened_to_whom_and_why(events, told):
    assert report(after_the_events(), events).headlines == told


def test_only_the_initiative_of_the_turn_in_play_is_told():
    view = skirmish(rules="miniatures")
    view.turn = 5
    events = [
        Announced(Note(code, {"side": side, "rolls": []}), turn=turn)
        for turn, side in enumerate(("UPF", "UPF", "UPF", "UPF", "Sathar"), 1)
        for code in ("initiative-won", "moves-last")
    ]
    assert report(view, events).headlines == ["Turn 5: Sathar won turn 5's initiative, and moves last."]


def test_the_detail_gives_every_roll():
    section, counts = detail(after_the_events(), [*EVENTS, shot(5, "U5", "S1", False, "M")])
    assert counts.lines[0] == "U5 Corona: 1 shot, 1 hit for 50 hull. 1 mine attack, no hit."
    assert len(section.lines) == 11
    assert section.lines[1] == "#2 S1 laser battery at U1, range 4: 40%, rolled 88, miss."
    assert section.lines[3] == "U1 damaged by #1 (table 7): 28 hull (dice 6+8, doubled), 12 left."
    assert section.lines[9] == "U1 worked on electrical fire: 70 DCR, rolled 81, failed."


def test_private_notes_go_to_their_owner_alone_and_once():
    assert private_notes(after_the_events("UPF"), EVENTS) == [
        "U5 laid a mine at 2,1.",
        "U1 had no thrust left to burn.",
    ]
    for side in (None, "Sathar"):
        view = after_the_events(side)
        assert private_notes(view, EVENTS) == []
        assert not re.search("mine|thrust", f"{report(view, EVENTS)} {detail(view, EVENTS)} {recap(view, EVENTS)}")


def test_a_recap_says_where_each_turn_begins():
    later = [Repaired("U5", "hull", 70, 9, True, 6, turn=3), Moved("S1", [(0, 0)], 0, (0, 0), turn=4)]
    told = recap(after_the_events(), [*EVENTS, *later])
    assert told.title == "Skirmish: Turns 1–4"
    assert [line[:10] for line in told.headlines] == ["Turn 1: S1", "U5 Corona ", "U5's torpe", "Turn 3: U5"]


def test_a_quiet_stop_says_how_near_the_sides_are():
    assert report(skirmish(), []).outlook[:1] == ["U1 is 8 hexes from S1, closing."]


def test_the_summary_gives_each_ships_record():
    view = after_the_events()
    view.result = Result("concession", "UPF", {"UPF": "tactical"})
    head, upf, sathar = summary(view, EVENTS)
    assert head.lines == [
        "UPF wins a tactical victory by concession.",
        "It lasted 1 turn.",
        "Turning point, turn 1: U5's torpedo got past 4 ICMs and destroyed S2 Scourge.",
        "Top gun: U5 Corona, 1 kill and 50 hull.",
    ]
    assert upf.lines[1] == "U5 Corona: survived with hull 80/80. 1 shot, 1 hit for 50 hull. Destroyed S2."
    assert sathar.title == "Sathar: lost 1 of 2 ships"


def test_a_long_quiet_draw_gives_its_true_length_and_no_victory():
    view = after_the_events()
    view.turn, view.result = 30, Result("turn limit", None, {"UPF": "decisive", "Sathar": "decisive"})
    told = "\n".join(map(str, summary(view, EVENTS)))
    assert "It lasted 30 turns." in told and "victory" not in told and "Turning point" not in told


def test_a_kill_of_ones_own_side_is_no_score():
    view = after_the_events()
    view.result = Result("concession", "UPF", {"UPF": "marginal"})
    events = [shot(1, "S1", "S2", True, "S"), Damaged("S2", 1, "S", "hull", 0, points=50, turn=1)]
    head, _, sathar = summary(view, [*events, Gone("S2", "destroyed", (9, -9), "S", "S1", turn=1)])
    assert "Top gun" not in str(head) and sathar.lines[0] == "S1 Venom: survived with hull 40/40."


@pytest.mark.parametrize(
    "blows",
    [
        [("S1", 5), ("U5", 10), ("S1", 30), ("S2", 45)],  # Sathar leads after turn 2, and never after turn 3.
        [("S1", 2), ("S2", 1), ("S1", 30), ("S2", 45)],  # The UPF always leads, but at first by a scratch.
    ],
)
def test_the_turning_point_is_when_the_winner_went_clearly_ahead_for_good(blows):
    view = skirmish()
    view.turn, view.result = 4, Result("concession", "UPF", {"UPF": "marginal"})
    events = [Damaged(tag, n, "LC", "hull", 5, points=points, turn=n) for n, (tag, points) in enumerate(blows, 1)]
    assert (
        summary(view, events)[0].lines[2]
        == "Turning point, turn 3: An earlier laser cannon hit on S1 Venom cost 30 hull."
    )


@pytest.mark.parametrize(
    ("result", "words"),
    [
        (Result("called off", None, {}), "The battle was called off."),
        (Result("turn limit", None, {}), "The battle is a draw at the turn limit."),
        (Result("last side", "UPF", {"UPF": "none"}), "UPF wins."),
    ],
)
def test_verdicts(result, words):
    assert verdict(result) == words


def test_one_ship_and_the_position_in_words():
    assert str(ship_status(skirmish(), "U1")).splitlines() == [
        "U1 Valiant, UPF frigate",
        "At 0,0, facing N, speed 3.",
        "Hull 12/40, ADF 3/4, MR 3/3, DCR 70.",
        "Weapons: laser cannon, laser battery (out), rocket battery 4/4, torpedo 1/2.",
        "Defences: reflective hull, masking screen 2/2, ICM launcher 4/4.",
        "Damage: on fire, ADF 3 of 4, LB out.",
        "Nearest enemy: S1, 8 hexes N.",
    ]
    assert position(skirmish())[2].lines[0] == (
        "S1 Venom (frigate): at 0,-8, facing S, speed 2. Hull 40/40. U1 is 8 hexes S."
    )


def test_alt_text_has_what_orders_need_with_the_viewers_ships_first():
    alt = map_alt(skirmish("Sathar"), [])
    assert alt.startswith(
        "Map. Turn 1, UPF to move. S1, Sathar frigate, at 0,-8, facing S, speed 2, hull 40/40; U1 is 8 hexes S."
    )


def test_guessed_ranges_leave_no_places_or_distances():
    """D13."""
    staged = play(staging.fleets(3, gap=8), "miniatures", turns=2, options=("guessed-ranges",))
    for view, events in staged.stops(side="UPF"):
        laid = [Noted("U1", Note(code, {"at": (3, 4)}), audience=("UPF",)) for code in ("mine-laid", "no-mr")]
        parts = [
            *private_notes(view, laid),
            report(view, events),
            *detail(view, events),
            *position(view),
            ship_status(view, "U1"),
        ]
        assert not re.search(r"inch|range \d|\d,-?\d", "\n".join(map(str, parts)))


def test_a_stop_within_a_turn_is_named_by_its_minutes():
    staged = play(staging.named("duel"), turns=1, pace="live")
    assert moment(staged.view(0)) == "Start of turn 1"
    told = report(*staged.stops()[2])
    assert (told.title, told.question) == ("Duel: Turn 1, minute 3", "Next: orders for turn 1, minute 4.")


@pytest.mark.parametrize("rules", staging.RULES)
@pytest.mark.parametrize("each", [10, 20])
def test_a_report_of_twenty_ships_or_forty_fits_a_phone(rules, each):
    for view, events in play(staging.fleets(each, gap=6), rules, turns=2, pace="auto").stops():
        assert rows(str(report(view, events)).splitlines()) <= ROWS


def test_what_is_left_out_is_counted():
    assert within(["a" * 9] * 10, 45, "{} more") == ["a" * 9] * 3 + ["7 more"]
    assert listing("abcde", most=3) == "a, b and 3 more"


def test_private_notes_share_a_line_between_ships_and_count_a_minefield():
    events = [Warned(tag, Note("no-thrust"), audience=("UPF",)) for tag in ("U1", "U5")]
    events += [Noted("U5", Note("mine-laid", {"at": (n, 0)}), audience=("UPF",)) for n in range(20)]
    assert private_notes(skirmish("UPF"), events) == ["U1 and U5 each had no thrust left to burn.", "U5 laid 20 mines."]


def test_a_figure_takes_the_article_of_its_sound():
    assert [a_or_an(f"{n}%") for n in (1, 8, 11, 18, 80, 100)] == [
        "a 1%",
        "an 8%",
        "an 11%",
        "an 18%",
        "an 80%",
        "a 100%",
    ]


def test_a_hit_whose_damage_waits_for_the_turns_end_says_so():
    (line,) = report(skirmish(rules="miniatures"), [shot(1, "U1", "S1", True)]).headlines
    assert line == "U1 hit S1 Venom; damage lands at the turn's end."


def test_a_free_set_up_is_not_reported_as_a_minute_of_play():
    sheet = "; ".join(f"U{n}: place {n},-9" for n in (2, 3, 4))
    staged = play(staging.named("the-stand"), "vector", turns=1, orders={"UPF": sheet})
    told = report(staged.view(1), staged.events[0])
    assert (told.title, told.headlines) == ("The stand: Start of turn 1", ["U2, U3 and U4 took up position."])


def test_a_ship_on_a_run_to_safety_says_how_far_it_has_left():
    view = play(staging.named("close-escort")).view()
    tag, errand = next(iter(view.errands.items()))
    assert f"{errand.distance:g} hexes from safety" in str(ship_status(view, tag))


def test_what_is_told_as_a_private_note_is_not_told_again_in_the_detail():
    view, (notes, rest) = after_the_events("UPF"), split_notes(EVENTS)
    assert private_notes(view, notes) == private_notes(view, EVENTS)
    assert not re.search("mine|thrust", str(detail(view, rest)))


def test_the_range_is_between_the_sides_at_war_though_a_provoked_neutral_is_nearer():
    battle = placed("U1 frigate 0,0 N", "S1 frigate 0,-30 S", "S2 frigate 0,2 N")
    battle.ships["S2"].side = "Traders"
    battle.relations = Relations(neutrals=("Traders",), provoked=(("Traders", "UPF"),))
    assert report(referee.view(battle, None), []).outlook == ["U1 is 30 hexes from S1."]


def test_play_past_the_turn_limit_is_explained_and_counted():
    battle = placed("U1 frigate 0,0 N", "S1 frigate 0,-30 S")
    battle.turn = battle.turn_limit = 30
    assert "runs on" not in report(referee.view(battle, None), []).question
    battle.turn = 31
    assert "past turn 30, as a seeker could still hit" in report(referee.view(battle, None), []).question
    battle.result = Result("turn limit", None, {})
    assert "It lasted 31 turns." in summary(referee.view(battle, None), [])[0].lines


@pytest.mark.parametrize("rules", ["vector", "classic"])
def test_a_battle_that_ends_at_its_limit_lasted_that_many_turns(rules):
    battle = placed("U1 frigate 0,0 N", "S1 frigate 0,-90 S", rules=rules)
    battle.turn_limit = 2
    while not battle.result:
        referee.advance(battle)
    assert "It lasted 2 turns." in summary(referee.view(battle, None), [])[0].lines
