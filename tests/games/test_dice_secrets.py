"""No roll comes from a secret that anyone may know, whatever is rewound, restored or imported."""

import gzip
import sqlite3
from contextlib import closing, contextmanager
from itertools import count

import pytest

from engine.common.dice import KeyedDice, commitment
from engine.common.refusal import Refusal
from games import backups
from games.battles import ending, exports, opening, verifying
from games.campaigns import gm as campaign_powers
from games.campaigns import opening as campaign_opening
from games.campaigns import orders as campaign_orders
from games.campaigns import undoing
from games.campaigns.rounds import Bulletin
from games.sessions import access, seats, votes
from games.store import Store, battles, campaigns, dice_secrets
from tests.campaigning import WAR
from tests.fixtures.make import FINISHED, FOLDER, RUNNING
from tests.tabletop import ANN, BEA, GM, START, Game

# They trade laser fire each turn, and the reserves keep the battle going.
FIGHT = ("U1 battleship 0,0 N", "S1 battleship 0,-7 S", "U2 frigate 500,0 N", "S2 frigate -500,0 N")


@pytest.fixture(autouse=True)
def repeatable_secrets(monkeypatch):
    numbers = count()
    monkeypatch.setattr("games.sessions.dice.new_secret", lambda: f"replacement {next(numbers)}")


def play_and_check(game, *known):
    """Plays a turn, whose rolls must come from a secret that is new and whose hash was posted beforehand."""
    posted = " ".join(game.notices())
    game.play()
    with game.store.read() as db:
        rolls = battles.stop(db, game.id, game.session.stop).rolls
    assert rolls and game.battle.secret not in known and commitment(game.battle.secret) in posted
    assert all(KeyedDice(game.battle.secret).roll(key, sides) == value for key, sides, value in rolls)
    return rolls


def verifies(game):
    return verifying.verify(*game.do(exports.export, GM)[:2])


@contextmanager
def restored(game, backup):
    game.store.close()
    backups.restore(game.store.path, backup, START)
    with closing(Store(game.store.path)) as game.store:
        yield


def test_a_rewind_of_a_finished_battle_gets_a_new_secret_at_once_and_then_rolls_the_same(store):
    game = Game(store, FIGHT)
    for _ in range(3):
        game.play()
    game.do(ending.concede, BEA)
    published = game.battle.secret
    game.rewind(to="2")
    rolled = play_and_check(game, published)
    game.rewind(to="1")
    play_and_check(game, published)
    game.rewind()
    first = play_and_check(game, published)
    game.rewind()
    assert play_and_check(game, published) == first != rolled
    game.do(ending.concede, BEA)
    again = game.battle.secret
    game.rewind(to="1")
    play_and_check(game, published, again)
    assert verifies(game)


@pytest.mark.parametrize("started", [True, False])
def test_a_restored_battle_leaves_the_secret_that_was_published_since(store, started):
    game = Game(store, FIGHT, start=started)
    known, backup = [game.battle.secret], backups.back_up(store.path, START)
    with restored(game, backup):
        if not started:
            game.do(opening.start, GM)
        play_and_check(game, *known)
        game.rewind()
        play_and_check(game, *known)
        assert verifies(game)


def test_a_replacement_that_is_in_the_backup_is_replaced_too(store):
    game = Game(store, FIGHT)
    game.do(ending.concede, BEA)
    backup = backups.back_up(store.path, START)
    game.rewind()
    game.do(ending.concede, BEA)
    published = game.battle.secret
    with restored(game, backup):
        game.rewind()
        play_and_check(game, published)


def test_neither_an_exported_battle_nor_its_import_rolls_from_the_file(store):
    game = Game(store, FIGHT)
    game.play()
    in_the_file = game.battle.secret
    name, content, _ = game.do(exports.export, GM)
    play_and_check(game, in_the_file)
    assert verifies(game)
    game.channel += 1
    game.id = game.do(exports.bring_in, GM, name, content).session.id
    game.seats(ANN, seats.join, "UPF")
    game.seats(BEA, seats.join, "Sathar")
    game.do(opening.start, GM)
    play_and_check(game, in_the_file)
    assert verifies(game)


def test_a_restored_campaign_rolls_from_a_new_secret_even_after_an_undo(store):
    game = Game(store)
    number = game.do(campaign_opening.open_lobby, GM, campaign_opening.Terms(file=WAR.encode())).session.id
    for user, side in [(ANN, "UPF"), (BEA, "Sathar")]:
        game.do(seats.change, user, "campaign", seats.join, side)
    game.do(campaign_opening.start, GM)

    def play_round():
        game.do(campaign_orders.ready, ANN)
        game.do(campaign_orders.ready, BEA)
        with game.store.read() as db:
            return campaigns.get(db, number).secret

    old = play_round()
    with restored(game, backups.back_up(store.path, START)):
        posted = " ".join(game.notices())
        game.do(undoing.undo, GM)
        new = play_round()
        assert new != old and commitment(new) in posted
        game.do(campaign_powers.end, GM, None)
        assert game.posts(Bulletin)[-1].secret == f"{old}, then {new}"


def test_secrets_that_version_0_1_0_published_are_replaced_and_no_others(database):
    database.write_bytes(gzip.decompress((FOLDER / "0.1.0" / "database.gz").read_bytes()))
    with closing(sqlite3.connect(database)) as old:
        games = dict(old.execute("SELECT channel, id FROM sittings WHERE kind = 'battle'"))
        known = old.execute("SELECT secret, successor FROM battle_exposures").fetchone()
    with closing(Store(database)) as store, store.read() as db:
        assert dice_secrets.replacement(db, games[FINISHED]) not in (None, *known)
        assert dice_secrets.replacement(db, games[RUNNING]) is None


def test_a_vote_that_was_lost_in_a_restore_does_not_answer_a_later_one(store):
    game = Game(store)
    game.play()
    backup = backups.back_up(store.path, START)
    game.rewind(ANN)
    lost = game.session.vote.number
    with restored(game, backup):
        game.do(ending.offer_draw, ANN)
        with pytest.raises(Refusal, match="closed"):
            game.do(votes.vote, BEA, lost, True)


def test_a_control_for_a_game_that_was_lost_in_a_restore_finds_no_other_in_its_channel(store):
    backup = backups.back_up(store.path, START)
    lost = Game(store, start=False)
    with restored(lost, backup):
        Game(lost.store, start=False)
        with pytest.raises(Refusal, match="no longer exists"):
            access.look_up(lost.store, lost.by(ANN, game=lost.id), "battle")
        with lost.store.read() as db:
            skipped = {name for (name,) in db.execute("SELECT name FROM sqlite_sequence WHERE seq > 1000")}
        assert skipped >= {"characters", "designs"}
