"""A damaged row harms only its owner, who is told what is damaged and has a way forward."""

import sqlite3
from contextlib import closing

import pytest

import data
from games import backups
from games.sessions import reminders
from games.sessions.notices import Notice
from games.store import outbox
from tests import campaigning
from tests.campaigning import RELL
from tests.tabletop import begin, confirm, public, say, text_of, with_button

JUNK = {"bytes": "x'78ff00'", "text": "CAST(x'7bff' AS TEXT)", "other JSON": "CAST('[7]' AS BLOB)"}
# These say which row it is and whose, so with one of them damaged the row is simply not found.
KEYS = {"user", "guild", "channel", "target", "kind", "open", "revision", "nonce", "stop"}


def spoil(env, table, *columns, junk=JUNK["bytes"], where="1"):
    with env.bot.store.write() as db:
        changes = ", ".join(f"[{column}] = {junk}" for column in columns)
        return db.execute(f"UPDATE {table} SET {changes} WHERE {where}").rowcount


def contents(db):
    """Each table's columns apart from its keys, and the column that names a row's game, or else 0."""
    for table in db.tables:
        keys = KEYS | set(table.pks) | {key.column for key in table.foreign_keys}
        columns = [column.name for column in table.columns if column.name not in keys]
        games = (
            ["id"]
            if table.name == "sittings"
            else [key.column for key in table.foreign_keys if key.other_table == "sittings"]
        )
        if columns and not table.name.startswith(("_", "sqlite")):
            yield table.name, columns, next(iter(games), 0)


@pytest.fixture
def war_room(guild):
    return guild.create_text_channel("war-room")


@pytest.fixture
async def busy(env, guild, channel, war_room, alice, bob):
    """Alice has something in every table that a command can fill."""
    await alice.slash(channel, "settings", timezone="London")
    await alice.slash(channel, "character enter", **RELL)
    await alice.slash(channel, "shipyard design", name="Kestrel")
    await alice.slash(channel, "shipyard share", name="Kestrel")
    await alice.slash(channel, "roll", dice="+".join(["1d10"] * 30))
    await begin(channel, alice, {"UPF": [alice], "Sathar": [bob]}, pace="turn", deadline="1 day")
    await alice.slash(channel, "gm tables", file=("tables.toml", data.read("tables.toml")))
    await alice.slash(channel, "orders", text="U1: intercept S1")
    for member in (alice, bob):
        await member.slash(channel, "ready")
    await campaigning.begin(war_room, alice, alice, bob)
    for _ in range(4):
        await campaigning.play(war_room, (alice, "hold"), (bob, "hold"))
    await campaigning.play(war_room, (alice, "jump Mid"), (bob, "jump Mid"))
    with env.bot.store.write() as db:
        db.execute("INSERT INTO server_figures VALUES (?, ?)", [guild.id, data.read("shipyard.toml")])


async def test_no_damaged_table_gives_a_raw_error_or_stops_another_game(
    env, busy, channel, war_room, alice, bob, carol, logged_errors
):
    """The tables come from the schema, so a new one is tried unasked."""
    elsewhere = env.create_guild()
    far_room, dana = elsewhere.create_text_channel("far"), elsewhere.add_member(env.create_user("dana"))
    await begin(far_room, dana, {"UPF": [dana], "Sathar": []}, pace="turn", deadline="1 hour")
    with closing(sqlite3.connect(":memory:")) as sound:
        with env.bot.store.read() as db:
            db.conn.backup(sound)
            far = db.execute("SELECT max(id) FROM sittings").fetchone()[0]
            tables = list(contents(db))
        for number, (table, columns, game) in enumerate(tables):
            if not spoil(env, table, *columns, junk=list(JUNK.values())[number % 3], where=f"{game} != {far}"):
                continue
            before = len(with_button(far_room, "Ready"))
            await env.restart(minutes=6)
            for command in ("settings", "games", "character list", "character sheet", "shipyard list", "gm tables"):
                await alice.slash(channel, command)
            for command in ("orders", "battle log", "battle export", "ready", "gm rewind"):
                await alice.slash(channel, command)
            for command in ("campaign status", "campaign log", "campaign undo"):
                await alice.slash(war_room, command)
            await dana.slash(far_room, "ready")
            await forget(alice, channel)
            assert not logged_errors, (table, logged_errors[0].exc_info)
            assert len(with_button(far_room, "Ready")) == before + 1, table
            assert "Nothing is stored" in await say(alice, channel, "privacy"), table
            with closing(sqlite3.connect(env.bot.store.path)) as live:
                sound.backup(live)


async def forget(member, channel):
    asked = await member.click((await member.slash(channel, "privacy")).response, label="Delete my data")
    await member.click(asked.response, label="Delete it all")


@pytest.mark.parametrize("junk", [JUNK["bytes"], """CAST('{"zone":"Mars/Olympus"}' AS BLOB)"""])
async def test_damaged_settings_and_an_outage_stop_no_deadline_or_backup(env, channel, alice, bob, junk):
    await alice.slash(channel, "settings", timezone="London")
    await begin(channel, alice, {"UPF": [alice], "Sathar": [bob]}, pace="turn", deadline="1 hour")
    spoil(env, "preferences", "record", junk=junk)
    made = backups.daily_backups(env.bot.store.path)
    await env.restart(days=2)
    await env.wait(hours=2)
    assert len(with_button(channel, "Ready")) == 2 and backups.daily_backups(env.bot.store.path) != made
    assert "Your settings are damaged" in await say(alice, channel, "settings")
    await alice.slash(channel, "settings", timezone="Paris")
    assert "Europe/Paris" in await say(alice, channel, "settings")


async def test_one_game_that_fails_after_an_outage_costs_no_other_its_grace(
    env, channel, war_room, alice, bob, monkeypatch, logged_errors
):
    for room in (channel, war_room):
        await begin(room, alice, {"UPF": [alice], "Sathar": [bob]}, deadline="1 hour")
    monkeypatch.setattr(reminders, "reschedule", lambda db, session, now: 1 / (session.id - 1))
    spoil(env, "notes", "value")
    await env.restart(days=2)
    assert "there is extra time" in campaigning.said(war_room)
    assert [error.getMessage() for error in logged_errors] == [
        "The allowance for session 1 failed, and was passed over"
    ]
    logged_errors.clear()


async def test_a_damaged_character_is_named_and_deleted_and_the_others_serve(env, channel, alice):
    for name in ("Ilsa", "Rell"):
        await alice.slash(channel, "character enter", **RELL | {"name": name})
    spoil(env, "characters", "sheet", where="id = 2")
    assert "Damaged 2 cannot be read" in await say(alice, channel, "character xp", amount=5)
    assert "Damaged 2" in await say(alice, channel, "character list")
    assert "Vrusk" in await say(alice, channel, "character sheet", name="Ilsa")
    asked = await alice.slash(channel, "character delete", name="Damaged 2")
    assert "Deleted" in text_of(await alice.click(asked.response, label="Delete"))
    assert "Ilsa" in await say(alice, channel, "character sheet")


async def test_a_damaged_shared_design_troubles_only_its_owner(env, channel, alice, bob):
    await alice.slash(channel, "shipyard design", name="Kestrel")
    await alice.slash(channel, "shipyard share", name="Kestrel")
    spoil(env, "designs", "design")
    assert "no saved design" in await say(bob, channel, "shipyard list")
    await begin(channel, bob, {"UPF": [alice], "Sathar": [bob]})
    assert "Damaged 1 cannot be read" in await say(alice, channel, "shipyard show", name="Damaged 1")
    assert "is deleted" in await say(alice, channel, "shipyard delete", name="Damaged 1")


async def test_damaged_tables_can_be_reset_by_their_owner(env, guild, channel, alice):
    with env.bot.store.write() as db:
        db.execute("INSERT INTO house_tables VALUES (?, ?, x'ff')", [guild.id, alice.id])
    assert "/gm tables" in await say(alice, channel, "battle new", scenario="duel")
    await alice.slash(channel, "gm tables", reset=True)
    assert "Duel" in await say(alice, channel, "battle new", scenario="duel")


async def test_a_battle_with_a_damaged_record_or_log_is_rewound_and_ended(env, channel, alice, bob, carol):
    await begin(channel, carol, {"UPF": [alice], "Sathar": [bob]}, pace="turn")
    for member in (alice, bob, alice, bob):
        await member.slash(channel, "orders", text="all: hold fire")
        await member.slash(channel, "ready")
    spoil(env, "battle_log", "entry", where="stop = 1")
    assert "logged at this battle's stop 1 is damaged" in await say(alice, channel, "battle export")
    spoil(env, "battle_stops", "record", where="stop = 2")
    assert "stop 2 is damaged" in await say(alice, channel, "battle log")
    await confirm(carol, channel, "gm rewind")
    assert "damaged" not in await say(alice, channel, "battle log")
    spoil(env, "battle_stops", "record")
    await confirm(carol, channel, "gm end")
    assert "dice secret was" in public(channel)[-1].content


@pytest.mark.parametrize(("table", "column"), [("campaigns", "state"), ("sittings", "record")])
async def test_a_campaign_damaged_beyond_reading_says_so_and_frees_its_channel(env, channel, alice, bob, table, column):
    await campaigning.begin(channel, alice, alice, bob)
    await campaigning.play(channel, (alice, "jump Mid"), (bob, "jump Mid"))
    spoil(env, table, column, "spare", where="rowid = 1")
    assert "is damaged" in await say(bob, channel, "campaign status")
    await confirm(bob, channel.threads[0], "battle concede")
    assert "is over" in await say(bob, channel.threads[0], "ready")
    if table == "campaigns":
        await confirm(alice, channel, "campaign end")
    assert "GM" in await say(bob, channel, "campaign new")


@pytest.mark.parametrize(("column", "posted"), [("payload", "damaged as it waited"), ("retry_at", "first")])
async def test_a_damaged_post_holds_up_no_other(env, channel, column, posted):
    with env.bot.store.write() as db:
        for words in ("first", "second"):
            outbox.post(db, channel.id, Notice([words]))
        spoil(env, "outbox", column, where="id = 1")
    await env.settle()
    first, second = (message.content for message in public(channel))
    assert posted in first and second == "second"
