"""Changes in a battle's lobby: any run of them leaves a battle that starts, and a file that reads back the same."""

from random import Random

import pytest

from engine.common.refusal import Refusal
from engine.model.battle import save
from engine.rulesets.registry import RULE_SETS
from engine.scenarios.fleets import FEATURES
from engine.scenarios.integrity import first_fault
from engine.scenarios.library import bundled, read_scenario
from engine.scenarios.matches import CHANGED
from engine.scenarios.setup import set_up
from games.battles import gm, opening, stops
from games.battles.lobby import lobby_edits
from games.battles.ship_edits import ShipEdit
from games.records.sessions import Asker
from games.sessions import access, seats
from tests.tabletop import ANN, BEA, CHANNEL, GM, GUILD, START

MATCH = "destroyer, 2 scouts vs light cruiser"


class Lobby:
    def __init__(self, store, name, rules=None, options="", **more):
        self.store = store
        plan = opening.draw_up(store, self.by(GM), name, None, rules, options, "auto", **more)
        opening.open_lobby(store, self.by(GM), plan, secret="lobby")

    def by(self, user):
        return Asker(user, CHANNEL, GUILD, START)

    def do(self, function, *args, user=GM):
        return function(self.store, self.by(user), *args)

    def join(self, user, side):
        self.do(seats.change, "battle", seats.join, side, user=user)

    @property
    def session(self):
        return self.do(access.look_up, "battle")

    @property
    def battle(self):
        with self.store.read() as db:
            return stops.current(db, self.session)


def any_change(lobby, random):
    battle = lobby.battle
    side, other, tag = random.choice(battle.sides), random.choice(battle.sides), random.choice(list(battle.ships))
    place = f"{random.randint(-30, 30)},{random.randint(-30, 30)}"
    return random.choice([
        (lobby_edits.add_ships, side, random.choice(["2 fighters", "fortress", "minelayer, scout"])),
        (lobby_edits.set_fleet, side, random.choice(["frigate", "station, 3 destroyers"])),
        (lobby_edits.remove_ships, [tag]),
        (lobby_edits.rename_ship, tag, f"Ship {place.replace(',', ' ')}"),
        (lobby_edits.add_side,),
        (lobby_edits.remove_side, side),
        (lobby_edits.rename_side, side, random.choice(["Militia", "Ångström", "Reds"])),
        (lobby_edits.set_stance, side, None if other == side or other in battle.relations.neutrals else other, False),
        (lobby_edits.set_stance, side, None, True),
        (lobby_edits.add_terrain, random.choice(list(FEATURES))),
        (lobby_edits.remove_terrain, random.choice(list(FEATURES))),
        (lobby_edits.set_defender, side),
        (lobby_edits.set_range, random.choice([6, 40])),
        (lobby_edits.set_speed, random.choice([0, 10])),
        (lobby_edits.set_rules, random.choice(list(RULE_SETS))),
        (lobby_edits.set_option, "salvos", random.random() < 0.5),
        (gm.edit, tag, ShipEdit(hull=5, at=place, speed=4)),
        (gm.edit, tag, ShipEdit(disable="fire")),
        (gm.spawn, "corvette", side, None, None, ShipEdit(at=place, facing="NE", speed=2)),
    ])  # fmt: skip


@pytest.mark.parametrize("name", [MATCH, *bundled()])
def test_any_run_of_changes_leaves_a_sound_battle_that_its_file_sets_up_again(store, name):
    lobby, random, made = Lobby(store, name), Random(name), 0
    for _ in range(25):
        before = save(lobby.battle)
        try:
            lobby.do(*any_change(lobby, random))
            made += 1
        except Refusal as refusal:
            assert save(lobby.battle) == before and "has a mistake" not in str(refusal)
        battle, (_, file) = lobby.battle, lobby.do(lobby_edits.scenario_file)
        assert first_fault(battle) is None and battle.sides == lobby.session.sides
        assert set_up(read_scenario(file), secret="lobby") == battle
    assert made > 12
    for side in lobby.session.vacant:
        lobby.do(seats.change, "battle", seats.join, side, user=1000 + battle.sides.index(side))
    assert lobby.do(opening.start).status == "running"


def test_a_gms_edits_outlast_later_changes_and_block_none(store):
    lobby = Lobby(store, "duel")
    lobby.do(gm.edit, "U1", ShipEdit(hull=11, at="7,8", velocity="N 5, NE 2"))
    lobby.do(gm.spawn, "fighter", "Sathar", None, "Gnat", ShipEdit(at="1,-40"))
    edited = lobby.battle.ships
    lobby.do(lobby_edits.add_ships, "UPF", "scout")
    lobby.do(gm.remove, "S1")
    ships = lobby.battle.ships
    assert list(ships) == ["U1", "S2", "U2"] and (ships["U1"], ships["S2"]) == (edited["U1"], edited["S2"])
    assert "frigates" not in lobby.battle.briefing and "an assault scout" in lobby.battle.briefing


def test_a_ready_scenario_keeps_its_places_and_its_story_and_loses_only_what_cannot_hold(store):
    lobby = Lobby(store, "convoy")
    before = lobby.battle
    lobby.do(lobby_edits.add_ships, "Sathar", "frigate")
    after = lobby.battle
    assert after.briefing == f"{before.briefing} {CHANGED}" and after.victory == before.victory
    assert all(after.ships[tag].at == ship.at for tag, ship in before.ships.items() if ship.side == "UPF")
    lobby.do(lobby_edits.remove_ships, ["U3"])
    assert "U3" in repr(before.victory) and "U3" not in repr(lobby.battle.victory) and lobby.battle.victory


def test_seats_follow_a_side_that_is_renamed_and_leave_one_that_turns_neutral(store):
    lobby = Lobby(store, "frigate vs frigate vs frigate vs frigate")
    lobby.join(ANN, "UPF")
    lobby.join(BEA, "Pirates")
    lobby.do(seats.change, "battle", seats.seat_computer, "Sathar", "cadet")
    lobby.do(lobby_edits.rename_side, "UPF", "Militia")
    lobby.do(lobby_edits.rename_side, "Sathar", "Worms")
    lobby.do(lobby_edits.set_stance, "Pirates", None, True)
    lobby.do(lobby_edits.set_stance, "Raiders", "Worms", False)
    session = lobby.session
    assert [(seat.user, seat.side) for seat in session.seats] == [(ANN, "Militia")]
    assert (session.computers, session.vacant) == ({"Worms": "cadet"}, ["Raiders"])
    assert session.title == "Militia vs Worms and Raiders"


@pytest.mark.parametrize("rules", RULE_SETS)
def test_the_range_speed_and_defender_are_as_chosen(store, rules):
    lobby = Lobby(store, "frigate vs frigate", rules)
    lobby.do(lobby_edits.set_range, 40)
    lobby.do(lobby_edits.set_speed, 10)
    for defender, speeds in [(None, [10, 10]), ("Sathar", [10, 0])]:
        lobby.do(lobby_edits.set_defender, defender)
        played, (ours, theirs) = RULE_SETS[rules], lobby.battle.ships.values()
        assert played.geometry.range(ours.at, theirs.at) == 40 * played.geometry.scale
        drifts = [played.geometry.range((0, 0), played.movement.drift(ship)) for ship in (ours, theirs)]
        assert drifts == [speed * played.geometry.scale for speed in speeds]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ((lobby_edits.remove_ships, ["S1"]), "leave Sathar with no ship"),
        ((lobby_edits.remove_ships, ["S9"]), "no longer"),
        ((lobby_edits.remove_side, "UPF"), "no two sides"),
        ((lobby_edits.set_stance, "UPF", "Sathar", False), "must be enemies"),
        ((lobby_edits.rename_side, "UPF", "sathar"), "taken"),
        ((lobby_edits.rename_ship, "U1", "s1"), "already goes by"),
        ((lobby_edits.set_option, "path-fire", True), "does not fit vector"),
        ((lobby_edits.add_ships, "UPF", "399 fighters"), "at most 400"),
    ],
)
def test_an_impossible_change_is_refused_whole(store, change, cause):
    lobby = Lobby(store, MATCH)
    before = lobby.battle
    with pytest.raises(Refusal, match=cause):
        lobby.do(*change)
    assert lobby.battle == before


def test_only_the_gm_changes_a_lobby_or_saves_its_hidden_ships(store):
    lobby = Lobby(store, MATCH, options="sensors")
    lobby.join(ANN, "UPF")
    with pytest.raises(Refusal, match="GM"):
        lobby.do(lobby_edits.add_ships, "UPF", "battleship", user=ANN)
    with pytest.raises(Refusal, match="sensors hide"):
        lobby.do(lobby_edits.scenario_file, user=ANN)
    assert b"light cruiser" in lobby.do(lobby_edits.scenario_file)[1]
