from datetime import timedelta

import pytest

from engine.common.refusal import Refusal
from games.battles.stops import ReportPost
from games.sessions import clock, moving, people, reminders, seats
from games.sessions.notices import Notice, Reminder, SeatOffer
from games.store import sessions
from tests.tabletop import ANN, BEA, BEN, CHANNEL, GM, OUTSIDER, START, Game


@pytest.fixture
def game(store):
    return Game(store, deadline="24h")


def test_play_goes_on_early_once_all_are_ready(game):
    game.wait(hours=2)
    assert game.ready(ANN) == "waiting" and game.ready(BEA) == "played"
    assert game.battle.turn == 2 and game.session.due == START + timedelta(hours=26)


def test_at_the_deadline_a_saved_sheet_runs_and_only_silence_is_a_miss(game):
    game.order(ANN, "U1: m1 burn")
    game.wait(hours=23, minutes=59)
    assert game.battle.turn == 1
    game.wait(minutes=1)
    assert game.battle.turn == 2 and game.battle.ships["U1"].velocity != (0, 0)
    assert [seat.misses for seat in game.session.seats] == [0, 1]
    assert game.notices() == [f"The deadline passed, so standing orders ran for <{BEA}>."]


def miss(game, times):
    for _ in range(times):
        game.ready(ANN)
        game.wait(hours=24)


def test_three_misses_offer_the_seat_to_a_substitute(game):
    miss(game, 2)
    with pytest.raises(Refusal, match="no open seat"):
        game.seats(BEN, seats.join, "Sathar")
    miss(game, 2)
    assert game.posts(SeatOffer) == [SeatOffer(game.id, "Sathar", BEA)]
    game.seats(BEN, seats.join, None)
    assert [(seat.user, seat.side) for seat in game.session.seats] == [(ANN, "UPF"), (BEN, "Sathar")]


def test_any_order_keeps_an_offered_seat(game):
    miss(game, 3)
    game.order(BEA, "S1: hold fire")
    with pytest.raises(Refusal, match="no longer open"):
        game.seats(ANN, seats.cover, "Sathar", BEA, "cadet")


def test_the_computer_takes_an_offered_seat_and_play_goes_on(game):
    miss(game, 3)
    game.seats(ANN, seats.cover, "Sathar", BEA, "cadet")
    game.ready(ANN)
    assert game.session.computers == {"Sathar": "cadet"} and game.battle.turn == 5


def test_a_deserted_game_goes_dormant_and_an_order_wakes_it(game):
    for _ in range(10):
        game.wait(hours=24)
    assert game.session.hold == "dormant" and game.battle.turn == 3
    assert not clock.due_jobs(game.store, game.now + timedelta(days=999))
    game.order(BEA, "S1: hold fire")
    assert game.session.hold is None and game.session.due == game.now + timedelta(hours=24)


def test_a_game_that_everyone_has_left_goes_dormant(game):
    game.seats(ANN, seats.leave)
    assert game.posts(SeatOffer) == [SeatOffer(game.id, "UPF", None)]
    game.seats(BEA, seats.leave)
    assert game.session.hold == "dormant"


def test_with_no_deadline_there_is_one_reminder_and_dormancy_after_a_month(store):
    game = Game(store)
    for _ in range(31):
        game.wait(days=1)
    assert len(game.posts(Reminder)) == 1 and game.session.hold == "dormant" and game.battle.turn == 1


def test_nothing_is_played_in_a_pause(game):
    game.do(clock.pause, ANN, "battle")
    game.ready(ANN, BEA)
    game.wait(days=5)
    assert game.battle.turn == 1
    with pytest.raises(Refusal, match="players and its GM"):
        game.do(clock.resume, OUTSIDER, "battle")
    game.do(clock.resume, BEA, "battle")
    assert game.battle.turn == 2 and not any(seat.misses for seat in game.session.seats)


def test_a_daily_deadline_keeps_its_hour_after_a_pause(store):
    game = Game(store, deadline="19:00 UTC")
    game.do(clock.pause, ANN, "battle")
    game.wait(hours=30)
    game.do(clock.resume, ANN, "battle")
    assert game.session.due == START.replace(day=3, hour=19)


@pytest.mark.parametrize(("down", "due"), [(timedelta(minutes=20), 24), (timedelta(days=3), 96)])
def test_an_outage_gives_grace_only_where_it_is_needed(game, down, due):
    with game.store.write() as db:
        clock.allow_for_outage(db, START, START + down)
    assert game.session.due == START + timedelta(hours=due)


def test_reminders_go_only_to_those_awaited(game):
    assert game.posts(ReportPost)[0].ping == [ANN, BEA]
    game.ready(ANN)
    game.wait(hours=17)
    assert not game.posts(Reminder)
    game.wait(hours=1)
    game.wait(hours=1)
    assert [reminder.users for reminder in game.posts(Reminder)] == [[BEA]]


def test_muted_and_direct_reminders(store):
    reminders.choose(store, ANN, "off", None, None)
    reminders.choose(store, BEA, "dm", None, None)
    game = Game(store, deadline="24h")
    game.wait(hours=18)
    assert game.posts(ReportPost)[0].ping == [] and not game.posts(Reminder) and not game.posts(Reminder, ANN)
    assert len(game.posts(Reminder, BEA)) == 2


def test_a_ping_waits_for_the_end_of_quiet_hours(store):
    # The battle starts at 21:00 in Tokyo.
    reminders.choose(store, BEA, None, "tokyo", "8pm – 7am")
    game = Game(store, deadline="48h")
    assert game.posts(ReportPost)[0].ping == [ANN]
    game.wait(hours=9, minutes=59)
    assert not game.posts(Reminder)
    game.wait(minutes=1)
    assert [reminder.users for reminder in game.posts(Reminder)] == [[BEA]]


def test_the_last_call_comes_before_quiet_hours_that_outlast_the_deadline(store):
    reminders.choose(store, BEA, None, "UTC", "22:00-08:00")
    game = Game(store, deadline="16h")
    assert game.session.seat(BEA).remind_at == START.replace(hour=21, minute=30)


def test_quiet_hours_need_a_zone(store):
    with pytest.raises(Refusal, match="time zone"):
        reminders.choose(store, ANN, "dm", None, "22:00-08:00")
    assert reminders.choose(store, ANN, None, None, None).reminders == "ping"


def test_games_that_wait_on_you_come_first_by_urgency(store):
    slow, done, urgent = (Game(store, channel=n, deadline=limit) for n, limit in enumerate(["3d", "1h", "2h"], 100))
    done.ready(ANN)
    assert [session.id for session in people.games_of(store, ANN)] == [urgent.id, slow.id, done.id]


def test_a_parked_game_stops_and_its_gm_is_told_once(game):
    other = Game(game.store, channel=8, deadline="24h")
    for _ in range(2):
        moving.park(game.store, CHANNEL, START)
    game.wait(hours=24)
    assert (game.battle.turn, other.battle.turn) == (1, 2)
    assert len(game.posts(Notice, GM)) == 1


def test_a_damaged_record_is_read_from_its_spare(game):
    with game.store.write() as db:
        db.execute("UPDATE sittings SET record = x'ff00'")
    game.play()
    assert game.battle.turn == 2


def test_a_record_beyond_reading_frees_its_channel_and_the_clock(game):
    with game.store.write() as db:
        db.execute("UPDATE sittings SET record = 'x', spare = 'y'")
    game.wait(hours=24)
    with game.store.read() as db:
        assert not sessions.due(db, game.now)
    assert people.games_of(game.store, ANN) == []
    assert Game(game.store).session.status == "running"
