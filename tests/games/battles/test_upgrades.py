"""A battle that spans a change of rules is replayed from that change, and is never called verified."""

import gzip
import json
from contextlib import closing
from copy import deepcopy
from datetime import UTC, datetime

import pytest

from engine.common.refusal import Refusal
from engine.model.battle import REVISION
from engine.model.ships import Crew
from games.battles import archive, ending, exports, gm, opening, orders, playing, rewind, verifying
from games.battles.ship_edits import ShipEdit
from games.records.sessions import Asker
from games.sessions import seats
from games.store import Store, crew_members, sessions
from games.store.battles import unpack
from tests.fixtures import make
from tests.tabletop import ANN, BEA, CLOSE, GM, Game


class ReleasedGame(Game):
    """The battle that is running in the first release's database."""

    def __init__(self, store):
        self.store, self.channel, self.now = store, make.RUNNING, datetime.now(UTC)
        with store.read() as db:
            [(self.id,)] = db.execute("SELECT id FROM sittings WHERE channel = ?", [self.channel]).fetchall()

    @property
    def session(self):
        with self.store.read() as db:
            return sessions.get(db, self.id)

    def by(self, user, **more):
        return Asker(user, self.channel, self.session.guild, self.now, **more)

    def finished_export(self):
        self.do(ending.concede, make.BEA)
        return json.loads(self.do(exports.export, make.ANN)[1])


@pytest.fixture
def released(database):
    database.write_bytes(gzip.decompress((make.FOLDER / "0.1.0" / "database.gz").read_bytes()))
    with closing(Store(database)) as store:
        yield ReleasedGame(store)


@pytest.fixture
def raise_revision(monkeypatch):
    def to(revision):
        for module in (archive, playing, verifying):
            monkeypatch.setattr(module, "REVISION", revision)
        monkeypatch.setattr("games.battles.stops.heavy", lambda job, *args: job(*args))

    return to


def verify(export):
    return "\n".join(verifying.verify("battle.json", json.dumps(export, sort_keys=True).encode()))


def whole(game):
    return json.loads(game.do(exports.export, GM)[1])


def upgrades(export):
    return [step for each in export["chapters"] for step in each["stop"].get("steps", ()) if step["type"] == "Upgraded"]


def test_an_export_of_the_first_release_has_its_dice_checked_and_says_what_was_not():
    export = json.loads((make.FOLDER / "0.1.0" / "export-duel-1.json").read_bytes())
    found = verify(export)
    assert found.startswith("Partly checked") and "All 94 rolls" in found and "Not played again: 6 of 6" in found
    roll = export["chapters"][3]["stop"]["rolls"][0]
    roll[2] = roll[2] % roll[1] + 1
    with pytest.raises(Refusal, match="Roll 1 differs"):
        verify(export)


def test_a_battle_of_the_first_release_is_replayed_from_the_upgrade(released):
    released.order(make.BEA, "S1: hold fire")
    released.play()
    released.play()
    export = released.finished_export()
    found = verify(export)
    assert found.startswith("Partly checked") and "Not played again: 2 of 5 stops" in found
    assert "Played again from the upgrade, at the start of turn 2" in found
    export["battle"]["ships"]["U1"]["burned_in"] = 99
    with pytest.raises(Refusal, match=r"final position.*U1 burned_in"):
        verify(export)


def test_a_rewind_to_before_the_upgrade_is_replayed_from_there_too(released):
    released.play()
    with released.store.write() as db:
        session = sessions.get(db, released.id)
        rewind._go_back(db, session, 1, released.now)
        sessions.save(db, session)
    released.play()
    found = verify(released.finished_export())
    assert "Rewound or resumed in turn 1, before the upgrade" in found and "Not played again: 3 of 6" in found
    assert all(f"from the upgrade, at the start of turn {turn}" in found for turn in (1, 2))


def test_the_next_change_of_rules_needs_only_a_higher_number(store, raise_revision):
    game = Game(store, CLOSE)
    game.do(gm.edit, GM, "U2", ShipEdit(hull=7))
    assert verify(whole(game)).startswith("Verified")
    for later in (1, 2):
        raise_revision(REVISION + later)
        assert f"Not played again: {later} of {later}" in verify(whole(game))
        game.play()
        found = verify(whole(game))
        assert f"Not played again: {later} of {later + 1}" in found and found.count("from the upgrade") == 1
        assert "Changed by hand in turn 1" in found and "A new secret by turn" in found


def test_a_lobby_that_waited_through_an_upgrade_is_verified_whole(store, raise_revision):
    game = Game(store, CLOSE, start=False)
    raise_revision(REVISION + 1)
    game.do(opening.start, GM)
    game.play()
    export = whole(game)
    assert verify(export).startswith("Verified")
    upgrades(export)[0]["battle"]["ships"]["U1"]["burned_in"] = 99
    with pytest.raises(Refusal, match="upgrade at stop 1 changes the position"):
        verify(export)


@pytest.mark.parametrize("played_since", [False, True])
def test_an_imported_battle_spans_an_upgrade_too(store, raise_revision, played_since):
    game = Game(store, ("U2 frigate 0,0 N", "U1 frigate 3,0 N", "S1 destroyer 1,-60 S"))
    raise_revision(REVISION + 1)
    if played_since:
        game.play()
    raw, game.channel = json.dumps(whole(game), sort_keys=True).encode(), 8
    game.id = game.do(exports.bring_in, GM, "battle.json", raw).session.id
    game.seats(ANN, seats.join, "UPF")
    game.seats(BEA, seats.join, "Sathar")
    game.do(opening.start, ANN)
    game.play()
    assert "Not played again: 1 of" in verify(whole(game))


def test_an_export_of_later_rules_is_refused(store):
    export = whole(Game(store))
    export["battle"]["revision"] += 1
    with pytest.raises(Refusal, match="newer version"):
        verify(export)


@pytest.fixture
def altered(store):
    """This file has an honest first stop, and then an upgrade that hides a change to a ship."""
    game = Game(store)
    position = whole(game)["battle"]
    game.play()
    export = whole(game)
    for battle in (position, export["battle"]):
        battle["ships"]["U1"]["name"] = "Forged"
    step = {"type": "Upgraded", "revision": REVISION, "battle": position | {"revision": 1}}
    export["chapters"][1]["stop"]["steps"].insert(0, step)
    return export


def test_a_forged_upgrade_is_refused(altered):
    with pytest.raises(Refusal, match="upgrade at stop 2 changes the position"):
        verify(altered)


def test_a_forgery_that_claims_earlier_rules_is_never_called_verified(altered):
    altered["opening"]["revision"] = 1
    found = verify(altered)
    assert "Verified" not in found and "the file has been altered" in found


def test_an_edit_cannot_take_a_battle_back_to_earlier_rules(store):
    game = Game(store)
    game.do(gm.edit, GM, "U1", ShipEdit(hull=7))
    export = whole(game)
    export["chapters"][0]["entries"][0]["battle"]["revision"] = export["battle"]["revision"] = 1
    with pytest.raises(Refusal, match="swaps the revision"):
        verify(export)


def test_an_upgrade_cannot_swap_the_secret_or_be_left_out(released):
    released.play()
    export = released.finished_export()
    without = deepcopy(export)
    upgrades(export)[0]["battle"]["secret"] = "lucky"
    with pytest.raises(Refusal, match="swaps the dice secret"):
        verify(export)
    del without["chapters"][2]["stop"]["steps"][0]
    with pytest.raises(Refusal, match="does not show where they took over"):
        verify(without)


def test_an_erased_character_leaves_the_position_at_an_upgrade(store, raise_revision):
    game = Game(store)
    game.do(orders.amend, GM, seat_zebedee)
    raise_revision(REVISION + 1)
    game.play()
    with store.write() as db:
        db.execute("INSERT INTO crew_members (user, battle, ship, name) VALUES (?, ?, 'U1', 'Zebedee')", [ANN, game.id])
        records = "SELECT record FROM battle_stops"
        assert any(b"Zebedee" in unpack(record) for (record,) in db.execute(records))
        crew_members.forget(db, ANN)
        assert not any(b"Zebedee" in unpack(record) for (record,) in db.execute(records))
    assert "from the upgrade" in verify(whole(game))


def seat_zebedee(db, viewer, battle):
    battle.ships["U1"].crew = Crew(names={"pilot": "Zebedee"})
    return "put a pilot aboard U1"
