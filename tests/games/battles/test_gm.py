from contextlib import suppress

import pytest

import data
from engine.common.refusal import Refusal
from engine.model.events import Fired
from games.battles import (
    ending,
    exports,
    gm,
    house_tables,
    looking,
    opening,
    orders,
    rewind,
    seating,
    verifying,
)
from games.battles.ship_edits import ShipEdit
from games.records.sessions import Stale
from games.sessions import clock, moving, seats, votes
from games.sessions.access import changing
from tests.tabletop import ABE, ANN, BEA, BEN, CLOSE, GM, OUTSIDER, Game


def rolls(game):
    return [(shot.minute, shot.tag, shot.weapon, shot.roll) for shot in game.events() if isinstance(shot, Fired)]


def verified(game):
    game.do(gm.end, game.session.gm)
    return verifying.verify(*game.do(exports.export, OUTSIDER)[:2])


def test_launch_kill_and_rewind_twice_over_leaves_everything_as_it_was(store):
    game = Game(store, CLOSE)
    game.order(ANN, "U1: m1 launch seeker at S1; m1 burn; fire at S2")
    before = game.state
    game.play()
    after, rolled = game.state, rolls(game)
    assert game.battle.ships["S2"].fate == "destroyed" and game.battle.ships["U1"].systems("S")[0].rounds == 1
    for _ in range(2):
        game.ready(BEA)
        game.rewind()
        assert game.state == before and not any(seat.ready for seat in game.session.seats)
        game.play()
        assert game.state == after and rolls(game) == rolled
    assert sum("Rewound" in line for line in verified(game)) == 2


def test_rewinding_again_goes_further_back(store):
    game = Game(store)
    for _ in range(4):
        game.play()
    game.rewind()
    game.rewind()
    assert game.battle.turn == 3
    game.rewind(to="turn 1")
    assert game.battle.turn == 1
    with pytest.raises(Refusal, match="Nothing has been played"):
        game.rewind()


@pytest.mark.parametrize("gm", [GM, ANN])
def test_a_player_or_a_gm_who_plays_rewinds_only_with_consent(store, gm):
    game = Game(store, CLOSE, gm=gm)
    game.play()
    rolled = rolls(game)
    game.rewind(ANN)
    for user, cause in [(ANN, "already agreed"), (OUTSIDER, "no seat")]:
        with pytest.raises(Refusal, match=cause):
            game.do(votes.vote, user, 1, True)
    assert game.battle.turn == 2
    game.do(votes.vote, BEA, 1, True)
    assert game.battle.turn == 1 and game.notices()[-1] == f"<{BEA}> agreed to the rewind for Sathar."
    game.play()
    assert rolls(game) == rolled


def test_a_gm_does_not_become_neutral_by_leaving_their_seat(store):
    game = Game(store, gm=ANN)
    game.play()
    game.seats(ANN, seats.leave)
    game.rewind(ANN)
    assert game.battle.turn == 2
    with pytest.raises(Refusal, match="never had a seat"):
        game.do(exports.export, ANN, True)


def test_a_neutral_gm_can_allow_a_rewind_but_not_a_draw(store):
    game = Game(store)
    game.play()
    game.do(ending.offer_draw, ANN)
    with pytest.raises(Refusal, match="no seat"):
        game.do(votes.vote, GM, 1, True)
    game.rewind(ANN)
    game.do(votes.vote, GM, 2, True)
    assert game.battle.turn == 1


def test_a_draw_needs_every_side_and_lapses_when_play_moves_on(store):
    game = Game(store)
    game.do(ending.offer_draw, ANN)
    game.play()
    with pytest.raises(Refusal, match="closed"):
        game.do(votes.vote, BEA, 1, True)
    game.do(ending.offer_draw, BEA)
    game.do(ending.offer_draw, ANN)
    assert game.battle.result.ending == "agreement"


def test_a_finished_battle_is_not_reopened_over_a_new_one_or_in_a_campaign(store):
    game = Game(store)
    game.do(ending.concede, BEA)
    Game(store)
    with pytest.raises(Refusal, match="already has a battle"):
        rewind.rewind(store, game.by(GM, game=game.id), 1)
    with changing(store, game.by(GM, game=game.id), None) as (_, session):
        session.parent = 3
    with pytest.raises(Refusal, match="campaign"):
        rewind.rewind(store, game.by(GM, game=game.id), 1)


def test_a_button_from_before_a_rewind_is_out_of_date(store):
    game = Game(store)
    press = game.by(ANN, game=game.id, stop=game.session.stop)
    game.play()
    game.rewind()
    with pytest.raises(Stale):
        orders.ready(store, press)


@pytest.mark.parametrize("turns", [0, 2])
def test_a_damaged_battle_harms_no_other_and_goes_back_to_its_last_good_snapshot(store, turns):
    game, other = Game(store, deadline="1h"), Game(store, channel=8, deadline="1h")
    for _ in range(turns):
        game.play()
    with store.write() as db:
        db.execute("UPDATE battle_snapshots SET state = '{\"tit' WHERE battle = ? AND stop = ?", [game.id, turns + 1])
    with pytest.raises(Refusal, match="/gm rewind"):
        game.order(ANN, "U1: m1 burn")
    game.wait(hours=1)
    assert other.battle.turn == 2 and game.session.hold == "stuck"
    game.rewind(ANN)
    assert game.battle.turn == max(1, turns) and game.ready(ANN, BEA) == "played"
    assert verified(game)


@pytest.mark.parametrize(
    "power",
    [
        (gm.edit, "U1", ShipEdit(hull=1)),
        (gm.spawn, "frigate", "UPF", None, None, ShipEdit(at="5,5")),
        (gm.remove, "S1"),
        (gm.set_pace, "live"),
        (gm.end,),
        (gm.move, None, 8),
        (looking.oversee, "UPF"),
        (gm.editable,),
        (gm.class_names,),
        (clock.force, None),
        (clock.set_limit, None, "1h"),
        (seats.change, None, seating.appoint, BEN, "UPF", None),
        (seats.change, None, moving.pass_gm, ANN),
        (house_tables.upload, data.read("tables.toml")),
    ],
    ids=lambda power: power[0].__name__,
)
def test_each_power_is_for_the_gm_or_a_manager_and_is_announced(store, power):
    game, (function, *arguments) = Game(store), power
    before = game.state, game.session
    for user in (ANN, OUTSIDER):
        with pytest.raises(Refusal, match="Manage Server"):
            game.do(function, user, *arguments)
    assert (game.state, game.session) == before and not game.notices()
    function(store, game.by(OUTSIDER, manager=True), *arguments)
    assert function in (gm.editable, gm.class_names) or f"<{OUTSIDER}>" in game.notices()[0]


def test_an_edit_is_announced_in_full_and_shows_in_verify(store):
    game = Game(store, gm=ANN)
    wanted = ShipEdit(hull=7, at="3, −4", facing="se", velocity="N 5 + ne2", ammo="T=1", disable="laser cannon, fire")
    game.do(gm.edit, ANN, "u1", wanted)
    ship = game.battle.ships["U1"]
    assert (ship.hull, ship.facing, ship.faults, ship.systems("T")[0].rounds) == (7, 120, ["fire"], 1)
    assert game.notices()[0].startswith(
        f"<{ANN}> (GM, playing UPF) edited U1: place 3,-4; facing SE; velocity N 5 + NE 2"
    )
    game.do(gm.edit, ANN, "U1", ShipEdit(repair="LC, fire"))
    assert not game.battle.ships["U1"].faults and not game.battle.ships["U1"].systems("LC")[0].out
    game.play()
    notes = verified(game)
    assert "ships U1 hull from 40 to 7" in notes[2] and "weapons 1 out" in notes[3]


@pytest.mark.parametrize(
    "wanted",
    [
        ShipEdit(),
        ShipEdit(hull=3, ammo="T 9"),
        ShipEdit(at="1"),
        ShipEdit(at="0.5,1"),
        ShipEdit(facing="45"),
        ShipEdit(velocity="N 5 or so"),
        ShipEdit(velocity="N 1, N 2"),
        ShipEdit(hull=41),
        ShipEdit(disable="warp core"),
        ShipEdit(speed=1, velocity="N 1"),
    ],
)
def test_a_wrong_edit_changes_nothing(store, wanted):
    game = Game(store)
    before = game.state
    with pytest.raises(Refusal):
        game.do(gm.edit, GM, "U1", wanted)
    assert game.state == before and not game.notices()


@pytest.mark.parametrize("rules", ["vector", "classic", "segmented", "newtonian", "miniatures"])
def test_a_spawned_ship_plays(store, rules):
    game = Game(store, rules=rules)
    game.do(gm.spawn, GM, "Assault Scout", "sat", None, "Fang", ShipEdit(at="40,40", facing="S", speed=4))
    game.order(BEA, "Fang: hold fire")
    while game.battle.turn < 2:
        game.play()
    ship = game.battle.ships["S3"]
    assert game.view(GM).geometry.coordinates(ship.at) == (40, 44) and verified(game)


def test_a_gm_who_plays_can_neither_find_hidden_ships_nor_seat_a_friend_among_the_enemy(store):
    far = ("U1 frigate 0,0 N", "S1 frigate 0,-5000 S")
    game = Game(store, far, gm=ANN, options="sensors")
    assert list(game.do(gm.editable, ANN).values()) == ["U1"]
    with pytest.raises(Refusal, match="no ship “S1” in sight"):
        game.do(gm.edit, ANN, "S1", ShipEdit(hull=1))
    for action in [
        (seating.appoint, ABE, "Sathar", None),
        (seating.appoint, BEA, None, None),
        (seats.seat_computer, "Sathar", "cadet"),
    ]:
        with pytest.raises(Refusal):
            game.seats(ANN, *action)
    neutral = Game(store, far, options="sensors", channel=8)
    neutral.do(gm.edit, GM, "S1", ShipEdit(at="9,-5000"))
    assert neutral.notices()[1:] == [f"<{GM}> (GM) edited a ship that not every side can see."]


def test_changed_tables_reach_only_new_battles_and_only_a_managers_bind_other_gms(store):
    game = Game(store)
    changed = data.read("tables.toml").replace(b"head_on = 10", b"head_on = 25")
    game.do(house_tables.upload, GM, changed)
    assert "combat head_on from 10 to 25" in game.notices()[0]
    games = [game, Game(store, channel=8), Game(store, channel=9, gm=ANN)]
    assert [each.battle.tables.combat.head_on for each in games] == [10, 25, 10]
    assert "head_on from 10 to 25" in verified(games[1])[2]
    house_tables.upload(store, game.by(BEN, manager=True), changed)
    assert Game(store, channel=10, gm=ANN).battle.tables.combat.head_on == 25
    with pytest.raises(Refusal, match="head_on"):
        game.do(house_tables.upload, GM, changed.replace(b"head_on = 25", b"head_on = 250"))


def test_a_battle_that_is_damaged_beyond_repair_can_still_be_ended(store):
    game = Game(store)
    with store.write() as db:
        db.execute("UPDATE battle_snapshots SET state = ''")
    game.do(gm.end, GM)
    assert Game(store).session.status == "running"


def test_a_slip_in_an_edit_can_be_put_right_from_its_announcement(store):
    game = Game(store)
    game.do(gm.edit, GM, "U1", ShipEdit(at="50,5", ammo="torpedo 1, rocket battery 0", disable="LB, fire"))
    for part in ("torpedo from 2 to 1", "rocket battery from 4 to 0", "it was at 0,0, facing N"):
        assert part in game.notices()[0]
    game.do(gm.edit, GM, "U1", ShipEdit(at="0,0", ammo="T 2, RB 4", repair="all"))
    assert game.battle.ships == Game(store, channel=8).battle.ships


def test_a_ship_removed_by_mistake_comes_back_with_its_hull(store):
    game = Game(store)
    game.do(gm.remove, GM, "U2")
    assert game.do(gm.editable, GM)["U2 (disengaged)"] == "U2"
    with pytest.raises(Refusal, match="give its hull"):
        game.do(gm.edit, GM, "U2", ShipEdit(speed=1))
    game.do(gm.edit, GM, "U2", ShipEdit(hull=30))
    game.order(ANN, "U2: m1 burn")
    game.play()
    assert game.battle.ships["U2"].velocity != (0, 0) and verified(game)


def test_a_ship_is_not_put_inside_a_planet(store):
    game = Game(store, extra='[[planet]]\nname = "Hentz"\nat = [30, 30]')
    with pytest.raises(Refusal, match="inside Hentz"):
        game.do(gm.edit, GM, "U1", ShipEdit(at="30,30"))


def test_a_rewind_keeps_the_pace_that_the_gm_has_set_since(store):
    game = Game(store)
    game.play()
    game.do(gm.set_pace, GM, "live")
    game.rewind()
    game.play()
    assert (game.battle.turn, game.view(GM).minute) == (1, 2) and verified(game)


HIDDEN = ("U1 frigate 0,0 N", "S7 frigate 0,-5000 S")


@pytest.mark.parametrize(
    "peek",
    [
        (looking.oversee, "Sathar"),
        (gm.edit, "S7", ShipEdit(hull=999)),
        (gm.removable, "S7"),
        (gm.spawn, "frigate", "UPF", None, None, ShipEdit(at="5,5")),
    ],
    ids=lambda peek: peek[0].__name__,
)
def test_a_gm_who_learns_anything_hidden_is_announced_and_can_never_sit(store, peek):
    game, (function, *arguments) = Game(store, HIDDEN, options="sensors"), peek
    assert not game.do(gm.editable, GM)
    with suppress(Refusal):
        game.do(function, GM, *arguments)
    assert "can now see every side's secrets" in game.notices()[0] and "S7" not in "".join(game.notices())
    assert "S7" in game.do(gm.editable, GM).values()
    game.seats(ANN, seats.leave)
    with pytest.raises(Refusal, match="every side's secrets"):
        game.seats(GM, seats.join, "UPF")


def test_a_gm_who_plays_or_has_played_cannot_look(store):
    game = Game(store, gm=ANN)
    for _ in range(2):
        with pytest.raises(Refusal, match="never had a seat"):
            game.do(looking.oversee, ANN, "Sathar")
        with suppress(Refusal):
            game.seats(ANN, seats.leave)


def test_a_refused_join_shows_nothing_of_the_open_side(store):
    game = Game(store, HIDDEN, options="sensors")
    game.seats(BEA, seats.leave)
    with pytest.raises(Refusal, match="no ship") as refusal:
        game.seats(OUTSIDER, seating.join, "Sathar", "zzz")
    assert "S7" not in str(refusal.value) and not game.session.seat(OUTSIDER)


def test_a_player_cannot_end_the_gms_neutrality_by_handing_them_a_ship(store):
    game = Game(store)
    with pytest.raises(Refusal, match="neutrality"):
        game.seats(ANN, seating.hand_over, GM, "U2")


def test_a_gm_with_a_side_in_the_campaign_is_no_neutral_in_a_battle_between_others(store):
    parent = Game(store, (*HIDDEN, "P1 frigate 900,0 N"), teams={"UPF": [ANN], "Sathar": [BEA], "Pirates": [GM]})
    plan = opening.draw_up(store, parent.by(GM), "duel", None, None, "", "turn")
    with store.write() as db:
        number = opening.open_in_thread(
            db, plan, guild=5, channel=7, gm=GM, teams={"UPF": [ANN], "Sathar": [BEA]}, now=parent.now, parent=parent.id
        )
        opening.Thread(number, "Duel").undelivered(db)
    with pytest.raises(Refusal, match="never had a seat"):
        exports.export(store, parent.by(GM, game=number), True)


def test_a_lobby_with_players_is_not_replaced_silently(store):
    Game(store, start=False)
    assert "made way" in Game(store, start=False).notices()[0]


def test_a_game_is_fetched_by_its_number_or_an_unambiguous_title(store):
    first = Game(store)
    assert moving.chosen(store, first.by(GM), "trial") == first.id
    second = Game(store, channel=8)
    assert moving.chosen(store, first.by(GM), f" {second.id}") == second.id
    for user, typed, cause in [(GM, "Trial", "could be"), (ANN, str(first.id), "no game that you can move")]:
        with pytest.raises(Refusal, match=cause):
            moving.chosen(store, first.by(user), typed)
