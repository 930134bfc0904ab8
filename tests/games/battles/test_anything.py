"""Whatever people do, in any order, the table stays sound and its export verifies."""

from contextlib import suppress
from random import Random

import pytest

from engine.common.refusal import Refusal
from engine.rulesets.registry import RULE_SETS
from games.battles import ending, exports, gm, looking, seating, verifying
from games.battles.ship_edits import ShipEdit
from games.sessions import clock, people, readiness, seats, votes
from tests.tabletop import ABE, ANN, BEA, BEN, GM, OUTSIDER, Game

USERS = [ANN, ABE, BEA, BEN, OUTSIDER]
SHIPS = (
    "U1 frigate 0,0 N",
    "U2 minelayer 9,0 N",
    "S1 frigate 0,-18 S",
    "S2 assault scout 9,-18 S",
    "P1 frigate 30,0 N",
)


def anything(game, random):
    user, other = random.sample(USERS, 2)
    side, tag = random.choice(["UPF", "Sathar", "Pirates"]), random.choice(SHIPS)[:2]
    sheet = random.choice([f"all: intercept {tag}", "all: coast until contact", "all: hold fire", "all: clear"])
    common = [
        lambda: game.order(user, sheet),
        lambda: game.ready(user),
        lambda: game.wait(hours=random.choice([1, 30])),
        lambda: game.do(votes.vote, user, game.session.votes_called, True),
        lambda: game.do(clock.resume, user, "battle"),
    ]
    rare = [
        lambda: game.do(readiness.unready, user),
        lambda: game.do(clock.pause, user, "battle"),
        lambda: game.do(clock.force, GM, None),
        lambda: game.rewind(random.choice([user, GM])),
        lambda: game.do(ending.concede, user),
        lambda: game.do(ending.offer_draw, user),
        lambda: game.seats(user, seats.leave),
        lambda: game.seats(user, seats.join, side),
        lambda: game.seats(user, seats.seat_computer, side, "cadet"),
        lambda: game.seats(user, seating.hand_over, other, random.choice([tag, None])),
        lambda: game.do(gm.edit, GM, tag, ShipEdit(hull=9)),
        lambda: game.do(gm.remove, GM, tag),
        lambda: game.do(gm.spawn, GM, "fighter", side, None, None, ShipEdit(at=f"{random.randrange(40)},9")),
        lambda: game.do(gm.set_pace, GM, random.choice(["live", "turn", "auto"])),
        lambda: game.do(looking.catch_up, user, random.choice([None, 1])),
        lambda: people.forget(game.store, user, game.now),
    ]
    random.choice(common * 5 + rare)()


@pytest.mark.parametrize(("seed", "rules"), list(enumerate(RULE_SETS)))
def test_random_commands(store, logged_errors, seed, rules):
    random, sides_seen = Random(seed), {}
    teams = {"UPF": [ANN, ABE], "Sathar": [BEA], "Pirates": [BEN]}
    game = Game(store, SHIPS, teams=teams, rules=rules, options="sensors" * (seed % 2), deadline="24h")
    for _ in range(100):
        with suppress(Refusal):
            anything(game, random)
        session = game.session
        assert session.hold != "stuck" and (session.status == "over") == bool(game.battle.result)
        assert all(sides_seen.setdefault(seat.user, seat.side) == seat.side for seat in session.seats)
        assert not any(session.team(side) for side in session.computers)
        held = [tag for seat in session.seats for tag in seat.ships]
        assert len(held) == len(set(held))
    assert verifying.verify(*game.do(exports.export, GM)[:2])
