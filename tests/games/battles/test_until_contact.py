"""Ready until contact is public, fits any goal, and lapses on nothing secret."""

import pytest

from engine.advice.briefing import editable_sheet
from engine.model.events import Fired
from engine.rulesets.registry import RULE_SETS
from games.battles import exports, gm, orders, seating, verifying
from games.battles.ship_edits import ShipEdit
from games.battles.stops import ReportPost
from games.sessions import readiness
from games.sessions.access import changing
from tests.tabletop import ABE, ANN, BEA, GM, Game

FAR = ("U1 frigate 0,0 N", "S1 frigate 0,-120 S")


def awaited(game):
    return [seat.user for seat in game.session.waiting_for]


def until_contact(game, user):
    return game.do(orders.ready, user, True)


@pytest.mark.parametrize("rules", RULE_SETS)
def test_any_goal_is_flown_unasked_until_contact_and_then_its_captain_is_pinged(store, rules):
    game = Game(store, FAR, rules=rules)
    game.order(ANN, "U1: intercept S1")
    until_contact(game, ANN)
    until_contact(game, BEA)
    game.wait(minutes=1)
    assert game.battle.turn > 2 and awaited(game)
    assert game.posts(ReportPost)[-1].ping == awaited(game)
    assert not any(seat.until_contact for seat in game.session.waiting_for)
    assert not any(isinstance(event, Fired) for event in game.events())


def test_the_order_means_coast_and_ready_until_contact(store):
    game = Game(store, FAR)
    game.do(gm.edit, GM, "U1", ShipEdit(speed=12))
    game.order(ANN, "all: coast until contact")
    assert awaited(game) == [BEA]
    game.ready(ANN, BEA)
    assert (game.battle.turn, awaited(game)) == (2, [BEA])
    game.order(BEA, "all: coast until contact")
    assert game.battle.turn > 4 and len(game.posts(ReportPost)) == 3 and awaited(game) == [ANN, BEA]
    assert verifying.verify(*game.do(exports.export, GM)[:2])


def test_new_orders_do_not_show_in_who_is_awaited_but_not_ready_and_a_rewind_do(store):
    game = Game(store)
    game.order(ANN, "all: coast until contact")
    game.play()
    game.order(ANN, "U1: intercept S1")
    assert awaited(game) == [BEA]
    game.do(readiness.unready, ANN)
    game.order(ANN, editable_sheet(game.view(ANN), ["U1", "U2"]))
    assert awaited(game) == [ANN, BEA]
    until_contact(game, ANN)
    game.rewind()
    game.play()
    assert awaited(game) == [ANN, BEA]


def test_in_contact_it_is_only_ready(store):
    game = Game(store, ("U1 frigate 0,0 N", "S1 frigate 0,-3 S"))
    assert until_contact(game, ANN).in_contact
    assert awaited(game) == [BEA] and not game.session.seat(ANN).until_contact


def test_it_speaks_for_one_captain_and_not_for_their_team(store):
    game = Game(store, teams={"UPF": [ANN, ABE], "Sathar": [BEA]})
    until_contact(game, ANN)
    until_contact(game, BEA)
    game.ready(ABE)
    assert (game.battle.turn, awaited(game)) == (2, [ABE])


def test_under_sensors_it_lapses_on_what_all_can_see_and_not_on_a_hidden_ships_course(store):
    planet = '[[planet]]\nname = "Rock"\nat = [0, -7]'
    game = Game(store, ("U1 frigate 0,0 N", "S1 frigate 900,0 S"), options="sensors", extra=planet)
    game.do(gm.edit, GM, "U1", ShipEdit(speed=4))
    until_contact(game, ANN)
    game.ready(BEA)
    assert awaited(game) == [BEA]
    game.do(gm.edit, GM, "U1", ShipEdit(at="900,-25", speed=0))
    game.ready(BEA)
    assert awaited(game) == [ANN, BEA]


def test_a_captain_whose_ships_were_lost_unseen_is_still_awaited(store):
    ships = ("U1 frigate 0,0 N", "U2 frigate 2,0 N", "S1 frigate 0,-5000 S")
    game = Game(store, ships, options="sensors")
    game.seats(ANN, seating.hand_over, ABE, "U2")
    game.seats(ABE, seating.hand_over, ANN, "U1")
    game.do(gm.remove, GM, "U2")
    assert set(awaited(game)) == {ANN, ABE, BEA}


def test_a_seat_stored_before_it_existed_goes_on_waiting_by_its_standing_order(store):
    game = Game(store)
    game.order(ANN, "all: coast until contact")
    with changing(store, game.by(GM), None) as (_, session):
        for seat in session.seats:
            seat.until_contact = None
    game.play()
    assert (game.battle.turn, awaited(game)) == (2, [BEA])
