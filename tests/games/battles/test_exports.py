import gzip
import json
import re
from contextlib import suppress
from copy import deepcopy
from random import Random

import pytest

from engine.common.dice import commitment
from engine.common.refusal import Refusal
from engine.reports.stops import recap
from engine.rulesets.registry import RULE_SETS
from games.battles import archive, ending, exports, gm, looking, opening, orders, stops, verifying
from games.battles.ship_edits import ShipEdit
from games.records import export_file
from games.sessions import seats
from games.store import battles
from tests.tabletop import ANN, BEA, BEN, CLOSE, GM, OUTSIDER, Game


@pytest.fixture
def game(store):
    game = Game(store, CLOSE)
    game.order(ANN, "U1: m2 burn; hold torpedo")
    game.play()
    game.order(BEA, "S1: m9 launch seeker at U1")
    return game


@pytest.fixture
def whole(game):
    return json.loads(game.do(exports.export, GM)[1])


def verify(export, posted=None):
    return verifying.verify("battle.json", json.dumps(export, indent=1, sort_keys=True).encode("utf-8-sig"), posted)


def test_an_export_verifies_against_the_hash_that_was_posted(game, whole):
    [posted] = game.posts(opening.Opening)
    assert verify(whole, posted.commitment.upper())[0].startswith("Verified")
    with pytest.raises(Refusal, match="not the battle whose hash was posted"):
        verify(whole, commitment("another"))


@pytest.mark.parametrize("rules", RULE_SETS)
@pytest.mark.parametrize("reverse", [False, True])
def test_an_export_whose_keys_were_reordered_is_the_same_battle(store, rules, reverse):
    game = Game(store, ("U2 frigate 0,0 N", "U1 frigate 3,0 N", "S1 destroyer 1,-6 S"), rules=rules)
    game.order(ANN, "U1: fire at S1; U2: hold torpedo")
    game.do(gm.spawn, GM, "fighter", "UPF", "A1", None, ShipEdit(at="6,0"))
    game.play()
    name, raw, _ = game.do(exports.export, GM)
    # As JavaScript and jq write them, whole numbers lose their point.
    plain = re.sub(rb"(?<=[0-9])\.0(?=[],}])", b"", raw) if reverse else raw
    resaved = json.dumps(
        json.loads(plain, object_pairs_hook=lambda pairs: dict(sorted(pairs, reverse=reverse)))
    ).encode()
    assert verifying.verify(name, resaved) == verifying.verify(name, raw)
    battle = archive.unpack(name, resaved)[0].battle
    assert battle == game.battle and list(battle.ships) == ["U2", "U1", "S1", "A1"]


def test_guessed_ranges_cannot_be_read_from_an_export(store):
    game = Game(store, rules="miniatures", options="guessed-ranges")
    with pytest.raises(Refusal, match="Ranges are guessed"):
        game.do(exports.export, ANN)


def test_the_first_altered_roll_is_named(whole):
    rolls = whole["chapters"][1]["stop"]["rolls"]
    before = len(whole["chapters"][0]["stop"].get("rolls", []))
    for roll in rolls[4:6]:
        roll[2] = roll[2] % roll[1] + 1
    with pytest.raises(Refusal, match=f"Roll {before + 5} differs") as refusal:
        verify(whole)
    assert rolls[4][0] in str(refusal.value)


def first_shot(export):
    return next(event for event in export["chapters"][1]["stop"]["events"] if event["type"] == "Fired")


@pytest.mark.parametrize(
    ("forge", "cause"),
    [
        (lambda export: export["chapters"][1]["stop"]["rolls"].pop(), "the file has no roll"),
        (lambda export: first_shot(export).update(roll=101), r"Fired .*roll from \d+ to 101"),
        (lambda export: export["battle"]["ships"]["U1"].update(burned_in=99), "final position.*U1 burned_in"),
        (lambda export: export["opening"].update(secret="lucky"), "does not match the hash"),
        (lambda export: export["chapters"][0]["entries"][0].update(text="U1: hold fire"), "differs"),
        (lambda export: export["chapters"].pop(0), "missing or out of place"),
        (lambda export: export["opening"].update(step="tea"), "opening position: an unknown step, “tea”"),
        (lambda export: export.update(version=99, chapters=None), "newer version"),
    ],
)
def test_any_other_forgery_fails(whole, forge, cause):
    forge(whole)
    with pytest.raises(Refusal, match=cause):
        verify(whole)


@pytest.mark.parametrize("raw", [b"", b"[]", b"\xff\xfe{\x00", b'{"format": "other"}', b"[" * 100_000])
@pytest.mark.parametrize("name", ["a.json", "a.json.gz"])
def test_other_files_are_refused(name, raw):
    with pytest.raises(Refusal, match="not a battle export"):
        verifying.verify(name, raw)


def test_a_large_export_is_compressed_and_unpacking_is_limited(game, monkeypatch):
    monkeypatch.setattr(export_file, "COMPRESS_ABOVE", 100)
    name, raw, _ = game.do(exports.export, GM)
    assert name.endswith(".json.gz") and verifying.verify(name, raw)
    monkeypatch.setattr(export_file, "LARGEST_EXPORT", 2**20)
    with pytest.raises(Refusal, match="limit of 1 MB"):
        game.do(exports.bring_in, GM, name, gzip.compress(bytes(2**21)))


def test_a_mid_game_export_holds_only_what_its_asker_may_see(game):
    mine, theirs, anyones = (game.do(exports.export, user)[1] for user in (BEA, ANN, OUTSIDER))
    assert b"launch seeker" in mine and b"hold torpedo" in theirs
    assert b"launch seeker" not in theirs + anyones and b"hold torpedo" not in mine + anyones
    assert game.battle.secret.encode() not in mine + theirs + anyones
    with pytest.raises(Refusal, match="only what Sathar could see"):
        verifying.verify("a.json", mine)
    with pytest.raises(Refusal, match="never had a seat"):
        game.do(exports.export, ANN, True)


def test_a_gm_who_has_exported_everything_is_announced_and_can_never_sit(game, whole):
    assert "exported the whole battle" in game.notices()[-2]
    game.seats(BEA, seats.leave)
    with pytest.raises(Refusal, match="every side's secrets"):
        game.seats(GM, seats.join, "Sathar")


def test_an_imported_battle_plays_on_as_the_original_does_given_the_same_new_dice(game, whole, monkeypatch):
    monkeypatch.setattr("games.sessions.dice.new_secret", lambda: "the same replacement")
    game.do(exports.export, GM)
    game.play()
    original, game.channel = game.state, 8
    game.id = game.do(exports.bring_in, GM, "battle.json", json.dumps(whole, sort_keys=True).encode()).session.id
    assert game.view(BEN).side is None
    game.seats(ANN, seats.join, "UPF")
    game.seats(BEN, seats.join, "Sathar")
    game.do(opening.start, BEN)
    game.play()
    assert game.state == original
    assert looking.film(game.store, game.do(looking.look, ANN), None)
    game.rewind()
    game.do(gm.end, GM)
    assert verifying.verify(*game.do(exports.export, ANN)[:2])


@pytest.mark.parametrize(
    "forge",
    [
        lambda battle: battle.update(rules="chess"),
        lambda battle: battle.update(secrets={}),
        lambda battle: battle.update(ships={}),
        lambda battle: battle["ships"]["U1"].update(side="Klingons"),
        lambda battle: battle["ships"]["U1"].update(name="x" * 5000),
        lambda battle: battle.update(turn_limit=10**9),
        lambda battle: battle["ships"]["U1"].update(velocity=[10**12, 0]),
    ],
)
def test_a_position_that_cannot_be_played_is_not_imported(game, whole, forge):
    forge(whole["battle"])
    game.channel = 8
    with pytest.raises(Refusal, match="damaged"):
        game.do(exports.bring_in, GM, "battle.json", json.dumps(whole).encode())
    with pytest.raises(Refusal, match="no battle in this channel"):
        game.do(orders.ready, ANN)


def test_a_file_with_any_one_value_changed_is_refused_or_can_be_played(game, whole):
    random, imported = Random(1), 0
    for game.channel in range(100, 160):
        export = part = deepcopy(whole)
        while isinstance(part, dict | list) and part:
            holder, key = part, random.choice([*part] if isinstance(part, dict) else range(len(part)))
            part = holder[key]
        holder[key] = random.choice(["", "U1", "x" * 5000] if isinstance(part, str) else [0, -1, 10**6, 10**30, 0.5])
        with suppress(Refusal):
            verify(export)
        try:
            game.id = game.do(exports.bring_in, game.channel, "a.json", json.dumps(export).encode()).session.id
        except Refusal:
            continue
        game.seats(ANN, seats.join, "UPF")
        game.seats(BEA, seats.join, "Sathar")
        game.do(opening.start, ANN)
        viewer, events, _ = game.do(looking.catch_up, ANN, None)
        assert recap(viewer.view, events) and game.ready(ANN, BEA) == "played" and not game.session.hold
        imported += 1
    assert 0 < imported < 30


def test_orders_are_revealed_only_at_the_end(game):
    with pytest.raises(Refusal, match="secret until"):
        game.do(exports.sheets, ANN)
    game.do(gm.end, GM)
    sent = [sheet.text for _, sheets in game.do(exports.sheets, OUTSIDER) for sheet in sheets]
    assert sent == ["U1: m2 burn; hold torpedo", "S1: m9 launch seeker at U1"]


@pytest.mark.parametrize("position", ["opening", "battle"])
@pytest.mark.parametrize(
    ("forge", "cause"),
    [
        (lambda ships: ships["U1"].update(docked_at="U1"), "U1 is docked at itself"),
        (lambda ships: (ships["U1"].update(docked_at="U2"), ships["U2"].update(docked_at="U1")), "docked at itself"),
        (lambda ships: ships["U1"].update(docked_at="U9"), "U1 has an unknown base, “U9”"),
        (lambda ships: ships["U2"]["weapons"][0].update(code="ZZ"), "U2 has an unknown weapon, “ZZ”"),
        (lambda ships: ships["U2"].update(orbit={"planet": 3}), "U2 has an orbit round no planet"),
        (lambda ships: ships["U2"].update(facing=45), "U2 has an impossible facing"),
    ],
)
def test_a_position_that_does_not_hold_together_is_refused_by_name(store, position, forge, cause):
    game = Game(store, CLOSE, options="sensors")
    export = json.loads(game.do(exports.export, GM)[1])
    forge(export[position]["ships"])
    game.channel = 8
    with pytest.raises(Refusal, match=cause):
        game.do(exports.bring_in, GM, "battle.json", json.dumps(export).encode())
    with pytest.raises(Refusal, match=cause):
        verify(export)


def test_a_finished_battle_comes_back_to_be_looked_at(game):
    game.do(ending.concede, BEA)
    name, raw, _ = game.do(exports.export, ANN)
    original, game.channel = game.state, 8
    game.id = game.do(exports.bring_in, ANN, name, raw).session.id
    assert (game.session.status, game.state) == ("over", original)
    assert game.posts(stops.Finale) and game.do(exports.export, BEN)[1] == raw


def test_a_file_too_large_to_import_is_never_exported(game, monkeypatch):
    monkeypatch.setattr(export_file, "COMPRESS_ABOVE", 100)
    monkeypatch.setattr(export_file, "LARGEST_UPLOAD", 100)
    with pytest.raises(Refusal, match="too large ever to be imported"):
        game.do(exports.export, GM)


def test_an_edit_records_only_the_ship_that_it_changed(game):
    game.do(gm.edit, GM, "U2", ShipEdit(hull=7))
    export = json.loads(game.do(exports.export, GM)[1])
    assert list(export["chapters"][-1]["entries"][-1]["battle"]["ships"]) == ["U2"]
    assert any("U2 hull from 40 to 7" in line for line in verify(export))


def test_large_snapshots_are_stored_compressed_and_read_back(store):
    game = Game(store, [f"{side}{n} battleship {n},{y} N" for side, y in (("U", 0), ("S", 20)) for n in range(1, 41)])
    game.play()
    with store.read() as db:
        [(largest,)] = db.execute("SELECT max(length(state)) FROM battle_snapshots").fetchall()
    assert largest < len(game.state) / 4
    assert verifying.verify(*game.do(exports.export, GM)[:2])


def test_a_battle_ends_when_its_record_is_full(store, monkeypatch):
    monkeypatch.setattr(battles, "ROOM", 40_000)
    game = Game(store)
    with pytest.raises(Refusal, match="record has reached its limit"):
        for _ in range(50):
            game.order(ANN, "U1: coast" + " " * 1000)
    game.play()
    assert game.battle.result.ending == "turn limit" and "judged as at its turn limit" in game.notices()[-1]
    assert verifying.verify(*game.do(exports.export, ANN)[:2])
    with pytest.raises(Refusal, match="cannot be played on"):
        game.rewind()


def test_a_battle_stored_before_there_was_a_limit_has_none(store, monkeypatch):
    monkeypatch.setattr(battles, "give_room", lambda db, battle: None)
    monkeypatch.setattr(battles, "ROOM", 1)
    game = Game(store)
    game.order(ANN, "U1: coast")
    game.play()
    assert (game.battle.turn, game.battle.result) == (2, None)
