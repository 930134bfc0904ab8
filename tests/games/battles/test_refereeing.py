"""A GM who referees orders the sides that have no players, and stays neutral."""

import pytest

from engine.common.refusal import Refusal
from games.battles import ending, looking, opening, seating
from games.sessions import moving, people, readiness, refereeing, seats, votes
from tests.tabletop import ABE, ANN, APART, BEA, GM, OUTSIDER, Game

THREE_SIDES = (*APART, "P1 frigate 300,0 N")


def refereed(store, ships=THREE_SIDES, teams=None, **options):
    return Game(store, ships, teams=teams or {"UPF": [ANN]}, refereed=True, **options)


def awaited(game):
    return [(seat.user, seat.side) for seat in game.session.waiting_for]


def ordered(game, side):
    return set(game.battle.secrets[side].orders)


def test_the_referee_orders_every_side_without_players_and_is_ready_once(store):
    game = refereed(store)
    assert awaited(game) == [(ANN, "UPF"), (GM, "Sathar"), (GM, "Pirates")]
    game.order(GM, "p1: hold fire")
    game.order(GM, "S1: hold fire")
    assert (ordered(game, "Pirates"), ordered(game, "Sathar")) == ({"P1"}, {"S1"})
    with pytest.raises(Refusal):
        game.order(GM, "U1: hold fire")
    assert game.ready(GM) == "waiting" and awaited(game) == [(ANN, "UPF")]
    game.do(readiness.unready, GM)
    assert len(awaited(game)) == 3
    assert game.ready(GM, ANN) == "played" and game.battle.turn == 2


def test_where_sides_take_turns_the_referee_is_asked_for_each_move(store):
    game = refereed(store, rules="classic")
    asked = []
    for _ in range(3):
        [(user, side)] = awaited(game)
        assert game.view(user).side == side
        asked.append(side)
        game.ready(user)
    assert sorted(asked) == ["Pirates", "Sathar", "UPF"]


def test_a_referee_may_order_a_neutral_but_play_never_waits_for_it(store):
    game = refereed(store, extra='neutrals = ["Pirates"]')
    game.order(GM, "P1: goto 300,-30")
    assert awaited(game) == [(ANN, "UPF"), (GM, "Sathar")]
    assert game.ready(GM, ANN) == "played"
    assert game.battle.ships["P1"].at != refereed(store, channel=8).battle.ships["P1"].at


def test_a_referee_keeps_a_neutral_gms_powers(store):
    game = refereed(store)
    game.order(ANN, "U1: hold fire")
    game.order(GM, "S1: hold fire")
    game.play()
    assert "U1" in game.do(looking.oversee, GM, "UPF").view.own.orders
    game.rewind()
    assert game.battle.turn == 1 and not game.session.vote


def test_a_gm_who_merely_plays_still_needs_a_vote(store):
    game = Game(store, teams={"UPF": [ANN], "Sathar": [GM]})
    game.play()
    game.rewind()
    assert game.battle.turn == 2 and game.session.vote
    with pytest.raises(Refusal, match="settled in its lobby"):
        game.seats(GM, refereeing.set_refereed, True)


def test_a_side_passes_between_the_referee_the_computer_and_a_player(store):
    game = refereed(store, APART)
    game.seats(GM, seats.seat_computer, None, "cadet")
    assert awaited(game) == [(ANN, "UPF")]
    game.seats(GM, seats.join, None)
    assert awaited(game) == [(ANN, "UPF"), (GM, "Sathar")] and not game.session.computers
    with pytest.raises(Refusal, match="no open seat"):
        game.seats(OUTSIDER, seats.join, "Sathar")
    with pytest.raises(Refusal, match="still playing"):
        game.seats(ANN, seats.seat_computer, "Sathar", "cadet")
    game.seats(GM, seating.appoint, BEA, "Sathar", None)
    assert awaited(game) == [(ANN, "UPF"), (BEA, "Sathar")]
    game.seats(BEA, seats.leave)
    assert awaited(game) == [(ANN, "UPF"), (GM, "Sathar")]
    game.seats(BEA, seats.join, None)
    assert awaited(game) == [(ANN, "UPF"), (BEA, "Sathar")]


def test_a_referee_never_sits_among_the_players(store):
    game = refereed(store, start=False)
    with pytest.raises(Refusal, match="takes no seat"):
        game.seats(GM, seats.join, "UPF")
    game.do(opening.start, GM)
    for action, *args in [(seats.join, "UPF"), (seats.leave,), (seating.appoint, GM, "UPF", None)]:
        with pytest.raises(Refusal, match="computer"):
            game.seats(GM, action, *args)


def test_switching_it_on_empties_the_seats_and_tells_those_who_had_them(store):
    game = Game(store, start=False)
    with pytest.raises(Refusal, match="Only this battle's GM"):
        game.seats(ANN, refereeing.set_refereed, True)
    game.seats(GM, refereeing.set_refereed, True)
    assert not game.session.seats
    assert f"<{ANN}>, <{BEA}>: join again if you agree." in game.notices()[-1]


def test_the_sides_go_with_the_office_and_never_to_a_player(store):
    game = refereed(store)
    with pytest.raises(Refusal, match="does not play"):
        game.seats(GM, moving.pass_gm, ANN)
    game.seats(GM, moving.pass_gm, OUTSIDER)
    assert awaited(game) == [(ANN, "UPF"), (OUTSIDER, "Sathar"), (OUTSIDER, "Pirates")]
    with pytest.raises(Refusal, match="every side's secrets"):
        game.seats(OUTSIDER, seating.appoint, GM, "UPF", None)
    people.forget(store, OUTSIDER, game.now)
    assert game.session.vacant == ["Sathar", "Pirates"] and game.session.gm is None


def test_a_referee_votes_once_for_all_their_sides(store):
    game = refereed(store)
    game.do(ending.offer_draw, ANN)
    game.do(votes.vote, GM, game.session.vote.number, True)
    assert game.battle.result.ending == "agreement"


@pytest.mark.parametrize("rules", ["vector", "classic"])
def test_a_captains_ready_stands_for_the_side(store, rules):
    game = refereed(store, APART, {"UPF": [ANN, ABE]}, rules=rules)
    game.seats(GM, seating.appoint, ANN, None, None, True)
    for turn in (2, 3):
        while game.battle.turn < turn:
            game.ready(GM if (GM, "Sathar") in awaited(game) else ANN)
    while (GM, "Sathar") in awaited(game):
        game.ready(GM)
    assert game.ready(ABE) == "waiting" and awaited(game) == [(ANN, "UPF")]


def test_an_undo_never_wipes_out_a_crewmates_later_order(store):
    game = refereed(store, ("U1 frigate 0,0 N", "S1 frigate 0,-200 S"), {"UPF": [ANN, ABE]})
    game.order(ANN, "intercept S1")
    game.order(ABE, "hold T")
    with pytest.raises(Refusal, match="a crewmate"):
        game.order(ANN, "undo")
    game.order(ABE, "undo")
    assert [order.text for order in game.battle.secrets["UPF"].orders["U1"]] == ["intercept S1"]
