import re

import pytest

from engine.common.text import listing, within
from engine.model.battle import Result
from engine.model.condition import ShipCondition
from engine.model.events import Damaged, Fired, Gone, Launched, Moved, Noted, Odds, Repaired, Warned
from engine.model.notes import Note
from engine.reports.alt import map_alt
from engine.reports.status import moment, position, ship_status
from engine.reports.stops import ROOM, detail, private_notes, recap, report
from engine.reports.summary import summary, verdict
from tests import staging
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


def shot(number, tag, target, hit, weapon="LC"):
    odds, roll = Odds(60, "RH", 4, {}), 12 if hit else 88
    return Fired(tag, number, weapon, target, (0, 0), (0, -4), odds, 40, roll, hit, turn=1)


EVENTS = [
    shot(1, "S1", "U1", True),
    shot(2, "S1", "U1", False, "LB"),
    shot(3, "S2", "U1", True),
    Damaged("U1", 1, "LC", "double hull", 12, table_roll=7, dice=(6, 8), points=28, turn=1),
    Damaged("U1", 3, "LC", "system", 12, table_roll=99, system="fire", turn=1),
    Launched("U5a", "seeker", "U5", (2, 0), turn=1),
    shot(4, "U5", "S2", True, "T"),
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


def test_a_report_leads_with_what_mattered_and_sums_up_the_rest_by_ship():
    assert str(report(after_the_events(), EVENTS)).splitlines() == [
        "Skirmish: Turn 1",
        "S2 Scourge was destroyed by U5's torpedo.",
        "U5 Corona launched seeker U5a.",
        "U1 Valiant is hit hard: down to 12/40 hull, on fire.",
        "U1 Valiant: took 28, hull 12/40.",
        "U5 Corona: 1 shot at S2, 1 hit for 50 hull.",
        "S1 Venom: 2 shots at U1, 1 hit for 28 hull.",
        "S2 Scourge: 1 shot at U1, 1 hit.",
        "Next: orders for turn 1, UPF to move.",
    ]


def test_the_detail_gives_every_roll():
    (section,) = detail(after_the_events(), EVENTS)
    assert len(section.lines) == 10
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


def test_a_recap_dates_losses_and_gives_the_damage_that_remains():
    told = recap(after_the_events(), [*EVENTS, shot(5, "S1", "U5", False), Moved("S1", [(0, 0)], 0, (0, 0), turn=4)])
    assert told.title == "Skirmish: Turns 1–4"
    assert told.headlines[0] == "S2 Scourge was destroyed by U5's torpedo in turn 1."
    assert told.ships[0] == "U1 Valiant: took 28, hull 12/40; on fire, ADF 3 of 4 and LB out."


def test_a_quiet_stop_says_how_near_the_sides_are():
    assert report(skirmish(), []).ships == ["U1 and S1 are 8 hexes apart and closing."]


def test_the_summary_gives_each_ships_record():
    view = after_the_events()
    view.result = Result("concession", "UPF", {"UPF": "tactical"})
    head, upf, sathar = summary(view, EVENTS)
    assert head.lines == [
        "UPF wins a tactical victory by concession.",
        "1 turn, 4 shots, 3 hits.",
        "Top gun: U5 Corona.",
    ]
    assert upf.lines[1] == "U5 Corona: survived with hull 80/80. 1 shot, 1 hit for 50 hull. Destroyed S2."
    assert sathar.title == "Sathar: lost 1 of 2 ships"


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
        parts = [report(view, events), *detail(view, events), *position(view), ship_status(view, "U1")]
        assert not re.search(r"inch|range \d|\d,-?\d", "\n".join(map(str, parts)))


def test_a_stop_within_a_turn_is_named_by_its_minutes():
    staged = play(staging.named("duel"), turns=1, pace="live")
    assert moment(staged.view(0)) == "Start of turn 1"
    told = report(*staged.stops()[2])
    assert (told.title, told.question) == ("Duel: Turn 1, minute 3", "Next: orders for turn 1, minute 4.")


@pytest.mark.parametrize("rules", staging.RULES)
def test_forty_ships_fit_one_message_and_the_totals_are_right(rules):
    staged = play(staging.fleets(20, gap=6), rules, turns=2)
    for view, events in staged.stops():
        assert len(str(report(view, events))) <= ROOM
    told = recap(staged.view(), staged.all_events)
    shots = [event for event in staged.all_events if isinstance(event, Fired) and event.tag.startswith("U")]
    assert told.ships[0].startswith(f"UPF: {len(shots):,} shots, {sum(each.hit for each in shots)} hits")
    assert told.ships[-1].endswith("more in the detail.")


def test_what_is_left_out_is_counted():
    assert within(["a" * 9] * 10, 45, "{} more") == ["a" * 9] * 3 + ["7 more"]
    assert listing("abcde", most=3) == "a, b and 3 more"


def test_private_notes_share_a_line_between_ships_and_count_a_minefield():
    events = [Warned(tag, Note("no-thrust"), audience=("UPF",)) for tag in ("U1", "U5")]
    events += [Noted("U5", Note("mine-laid", {"at": (n, 0)}), audience=("UPF",)) for n in range(20)]
    assert private_notes(skirmish("UPF"), events) == ["U1 and U5 each had no thrust left to burn.", "U5 laid 20 mines."]


def test_a_ships_line_adds_up_points_lost_and_hull_repaired():
    events = [Damaged("U5", None, "LB", "lose 1 ADF", 80, turn=1)] * 2 + [
        Repaired("U5", "hull", 70, 9, True, 6, turn=1)
    ]
    assert report(skirmish(), events).ships[0].endswith("lost 2 ADF; repaired 6 hull.")


def test_a_hit_whose_damage_waits_for_the_turns_end_says_so():
    (line,) = report(skirmish(rules="miniatures"), [shot(1, "U1", "S1", True)]).ships
    assert line.endswith("1 hit, damage pending.")


def test_a_free_set_up_is_not_reported_as_a_minute_of_play():
    sheet = "; ".join(f"U{n}: place {n},-9" for n in (2, 3, 4))
    staged = play(staging.named("the-stand"), turns=1, orders={"UPF": sheet})
    told = report(staged.view(1), staged.events[0])
    assert (told.title, told.headlines) == ("The stand: Start of turn 1", ["U2, U3 and U4 arrived."])


def test_a_ship_on_a_run_to_safety_says_how_far_it_has_left():
    view = play(staging.named("close-escort")).view()
    tag, errand = next(iter(view.errands.items()))
    assert f"{errand.distance:g} hexes from safety" in str(ship_status(view, tag))
