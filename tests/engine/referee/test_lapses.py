"""When an order lapses, its captain is told what the ship will really do."""

import pytest
from msgspec.structs import replace

from engine import referee
from engine.advice import menus
from engine.model.events import Fired
from engine.reports.stops import private_notes
from engine.rules.losses import lose
from engine.rules.play import Play
from tests.engine.advice.positions import position, upf

SHIPS = ("U1 frigate 0,0 N", "S1 frigate 0,-2 S", "S2 frigate 1,-2 S")


@pytest.mark.parametrize(
    ("sheet", "then"),
    [
        ("fire at S1", "left the choice of targets to its gunners, as S1 is gone."),
        ("hold fire; T at S1", "fell back on “hold fire”, as S1 is gone."),
        ("fire at S2; T at S1", "fell back on “fire at S2”, as S1 is gone."),
        ("fire at S1; hold LC; hold LB; hold RB; hold T", "gave up “fire at S1”, as S1 is gone."),
        ("match S1", "began to coast, as S1 is gone."),
    ],
)
def test_a_lapse_says_what_now_governs(sheet, then):
    battle = position(*SHIPS)
    referee.give_orders(battle, "UPF", f"U1: {sheet}")
    play = Play(battle, referee.rules_of(battle))
    lose(play, battle.ships["S1"], "destroyed", "fire")
    (note,) = private_notes(upf(battle), play.events)
    assert note.endswith(then)


@pytest.mark.parametrize(("rules", "options"), [("classic", ()), ("miniatures", ("guessed-ranges",))])
def test_aggressive_outlasts_its_target(rules, options):
    battle = position(*SHIPS, rules=rules, options=options)
    battle.tables = replace(battle.tables, defaults=replace(battle.tables.defaults, fair_odds=90))
    view = upf(battle, "U1: fire at S1")
    (pick,) = (each for each in menus.doctrines(view, view.friends) if each.label == "Aggressive")
    referee.give_orders(battle, "UPF", "U1: " + "; ".join(pick.write(view, view.ships["U1"])))
    referee.remove_ship(battle, "S1")
    events = [*referee.advance(battle).events, *referee.advance(battle).events]
    assert any(isinstance(event, Fired) and (event.tag, event.weapon) == ("U1", "T") for event in events)
