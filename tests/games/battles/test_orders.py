from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier

import pytest

from engine.common.refusal import Refusal
from engine.model.events import Fired, Warned
from games.battles import ending, gm, looking, opening, orders, seating, stops
from games.battles.ship_edits import ShipEdit
from games.battles.stops import ReportPost
from games.records.battles import BattlePlan
from games.records.sessions import Stale
from games.sessions import clock, readiness, seats
from games.store import battles
from tests.tabletop import ABE, ANN, APART, BEA, BEN, CLOSE, GM, OUTSIDER, Game

TEAMS = {"UPF": [ANN, ABE], "Sathar": [BEA, BEN]}


def together(*jobs):
    """Runs them at the same moment. Returns each one's result or refusal."""
    barrier = Barrier(len(jobs))

    def run(job):
        barrier.wait()
        try:
            return job()
        except Refusal as refusal:
            return refusal

    with ThreadPoolExecutor(len(jobs)) as pool:
        return list(pool.map(run, jobs))


def test_both_readies_a_double_tap_and_the_deadline_make_one_resolution(store):
    game = Game(store, deadline="1h")
    for turn in range(1, 9):
        game.now += timedelta(hours=1)
        game.order(ANN, "U1: hold fire")
        presses = [game.by(user, game=game.id, stop=game.session.stop) for user in (ANN, BEA, BEA)]
        jobs = [lambda press=press: orders.ready(store, press) for press in presses]
        together(*jobs, *[lambda: clock.proceed(store, game.now, game.id)] * 2)
        assert game.battle.turn == turn + 1 and len(game.posts(ReportPost)) == turn + 1
        assert not any(seat.ready or seat.early for seat in game.session.seats)


def test_a_command_that_waited_while_the_turn_was_played_is_not_applied_to_the_next(store, monkeypatch):
    game = Game(store)
    game.ready(ANN)
    lock = store.lock

    def played_meanwhile(*name):
        monkeypatch.setattr(store, "lock", lock)
        game.ready(BEA)
        return lock(*name)

    monkeypatch.setattr(store, "lock", played_meanwhile)
    with pytest.raises(Stale, match="turn 2"):
        game.order(ANN, "U1: m1 burn")
    assert not game.view(ANN).own.orders


def test_team_mates_who_order_at_the_same_moment_lose_nothing(store):
    game = Game(store, teams=TEAMS)
    for minute in range(1, 6):
        together(*(lambda user=user, m=minute: game.order(user, f"all: m{m} burn") for user in (ANN, ABE)))
        seen = game.view(ANN).own.orders
        assert {tag: given[0].minutes for tag, given in seen.items()} == dict.fromkeys(["U1", "U2"], (minute, minute))
    assert not game.view(BEA).own.orders and not game.view(OUTSIDER).own.orders and not game.view(GM).own.orders


def test_each_captain_commands_only_their_own_ships_until_a_hand_over(store):
    game = Game(store, teams=TEAMS)
    with pytest.raises(Refusal, match="not under your command"):
        game.order(ANN, "U2: m1 burn")
    with pytest.raises(Refusal, match="not yours"):
        game.seats(ANN, seating.hand_over, OUTSIDER, "u2")
    game.seats(ABE, seating.hand_over, ANN, "u2")
    game.order(ANN, "U1, U2: m1 burn")
    game.ready(ANN, ABE, BEA, BEN)
    assert [seat.user for seat in game.session.waiting_for] == [ANN, BEA, BEN]


def test_claimed_ships_are_kept_and_the_rest_are_dealt(store):
    game = Game(store, teams=TEAMS, start=False)
    game.seats(ANN, seating.join, "upf", "U2")
    with pytest.raises(Refusal, match="team-mate's"):
        game.seats(ABE, seating.join, "upf", "U1 U2")
    game.do(opening.start, BEN)
    assert [seat.ships for seat in game.session.seats] == [["U2"], ["U1"], ["S1"], ["S2"]]


def test_nobody_changes_sides_or_slips_into_a_team_once_play_has_begun(store):
    game = Game(store)
    game.seats(BEA, seats.leave)
    game.seats(ANN, seats.leave)
    for user, action in [(ANN, (seats.join, "Sathar")), (GM, (seats.appoint, ANN, "Sathar"))]:
        with pytest.raises(Refusal, match="has seen UPF's secrets"):
            game.seats(user, *action)
    game.seats(ANN, seats.join, None)
    game.seats(GM, seats.appoint, ABE, "UPF")
    game.seats(GM, seats.appoint, ABE, None)
    for user in (OUTSIDER, ABE):
        with pytest.raises(Refusal, match="no open seat"):
            game.seats(user, seats.join, "UPF")


def test_the_lobby_shows_no_side_its_secrets(store):
    game = Game(store, options="sensors", start=False)
    assert game.view(ANN).side is None
    with pytest.raises(Refusal, match="not started"):
        game.order(ANN, "U1: m1 burn")


def test_a_wrong_sheet_changes_nothing(store):
    game = Game(store)
    game.order(ANN, "U1: m1 burn")
    before = game.state
    with pytest.raises(Refusal):
        game.order(ANN, "U2: m1 burn; U1: fyre at S1")
    assert game.state == before


def test_ready_can_be_taken_back_and_orders_changed_until_the_last_is_ready(store):
    game = Game(store)
    game.ready(ANN)
    game.do(readiness.unready, ANN)
    assert game.ready(BEA) == "waiting"
    game.order(BEA, "S1: m1 burn")
    assert game.ready(ANN) == "played" and game.battle.ships["S1"].velocity != (0, 0)


def test_a_sheet_locked_early_is_played_when_its_half_comes_up_and_only_once(store):
    game = Game(store, rules="classic")
    game.order(BEA, "S1: speed 2")
    assert game.ready(BEA) == "early" and game.ready(ANN) == "played"
    assert game.battle.turn == 2 and game.battle.ships["S1"].speed == 2
    game.ready(ANN)
    assert game.battle.turn == 2 and [seat.user for seat in game.session.waiting_for] == [BEA]


def test_one_team_mates_early_lock_waits_for_the_other(store):
    game = Game(store, rules="classic", teams=TEAMS)
    game.ready(BEA, ANN, ABE)
    assert [seat.user for seat in game.session.waiting_for] == [BEN]


def test_an_early_lock_does_not_answer_a_question_about_defensive_fire(store):
    game = Game(store, ("U1 frigate 0,0 N", "S1 frigate 0,-8 S"), rules="classic", pace="live")
    game.ready(BEA, ANN)
    assert game.battle.asking == "defensive fire"
    assert [(seat.user, seat.early) for seat in game.session.waiting_for] == [(BEA, True)]


def test_a_standing_order_never_stops_play_twice_for_the_same_thing(store):
    game = Game(store, pace="auto")
    game.do(gm.edit, GM, "U1", ShipEdit(hull=5))
    game.order(ANN, "U1: if hull < 39 then hold fire")
    for turn in range(2, 5):
        game.play()
        assert (game.battle.turn, game.battle.round) == (turn, 0)


def test_fire_planned_at_a_ship_that_dies_is_not_wasted_and_its_owner_is_told(store):
    game = Game(store, ("U1 heavy cruiser 0,0 N", "S1 freighter 0,-3 S", "S2 freighter 0,-300 S"))
    game.do(gm.edit, GM, "S1", ShipEdit(hull=1))
    game.order(ANN, "U1: m1-10 fire at S1")
    game.play()
    died = next(event.minute for event in game.events() if type(event).__name__ == "Gone")
    shots = [event for event in game.events() if isinstance(event, Fired)]
    assert died == 1 and max(shot.minute for shot in shots) == died
    # Rockets are declared before beams land, so the one volley is spent: a torpedo of 4, and a rocket of 8.
    assert game.battle.ships["U1"].systems("T")[0].rounds >= 3 and game.battle.ships["U1"].systems("RB")[0].rounds >= 7
    told = looking.secret_events(store, game.do(looking.look, ANN))
    assert any(isinstance(event, Warned) and event.note.figures.get("gone") == "S1" for event in told)
    assert not looking.secret_events(store, game.do(looking.look, OUTSIDER))


def test_killed_mid_resolve_the_state_is_wholly_old_and_the_clock_then_plays_it(store, monkeypatch):
    game = Game(store, CLOSE)
    game.ready(ANN)
    before = game.state

    def killed(*_):
        raise SystemExit

    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(battles, "add_stop", killed)
        game.ready(BEA)
    assert game.state == before and len(game.posts(ReportPost)) == 1
    game.wait(seconds=30)
    assert game.battle.turn == 2 and len(game.posts(ReportPost)) == 2


def test_a_turn_that_cannot_be_played_stops_the_clock_and_says_so(store, monkeypatch, logged_errors):
    game = Game(store)
    with monkeypatch.context() as patch:
        patch.setattr(stops, "play_on", lambda *_: 1 / 0)
        game.play()
        game.wait(minutes=5)
    assert len(logged_errors) == 1 and "resume tries again" in game.notices()[-1]
    logged_errors.clear()
    game.do(clock.resume, ANN, "battle")
    assert game.battle.turn == 2


def test_computers_play_on_by_themselves_a_turn_at_a_time(store):
    game = Game(store, teams={"UPF": [ANN], "Sathar": []})
    game.seats(ANN, seats.seat_computer, "UPF", "cadet")
    game.wait(seconds=30)
    assert game.battle.turn == 3 and len(game.posts(ReportPost)) == 3


def test_when_one_of_three_concedes_the_others_stay_ready(store):
    game = Game(store, (*APART, "P1 frigate 300,0 N"), teams={"UPF": [ANN], "Sathar": [BEA], "Pirates": [BEN]})
    game.ready(ANN, BEA)
    game.do(ending.concede, BEN)
    assert game.battle.turn == 2 and [seat.user for seat in game.session.waiting_for] == [ANN, BEA]


def test_the_end_is_told_once_in_the_transaction_that_stores_it(store, monkeypatch):
    told = []

    def ended(db, session, battle, now):
        told.append((db.conn.in_transaction, session.parent, battle.result.winner))

    monkeypatch.setattr(stops, "_listeners", [ended])
    game = Game(store)
    together(lambda: game.do(ending.concede, BEA), lambda: game.do(ending.concede, BEA))
    assert told == [(True, None, "UPF")]


def test_a_battle_whose_thread_is_refused_is_parked_until_it_is_moved(store):
    game = Game(store, start=False)
    with store.write() as db:
        plan = BattlePlan(battles.plan(db, game.id).scenario)
        game.id = opening.open_in_thread(db, plan, guild=5, channel=70, gm=GM, teams={"UPF": [ANN]}, now=game.now)
        opening.Thread(game.id, "Trial").undelivered(db)
    assert game.session.hold == "parked" and game.session.computers == {"Sathar": "admiral"}
    game.channel = 71
    game.do(gm.move, GM, None, None)
    assert len(game.posts(opening.Opening)) == len(game.posts(ReportPost)) == 1 and game.ready(ANN) == "played"
