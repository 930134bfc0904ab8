"""Deleting a user's data or a server's. What is gone is looked for in the bytes of the database's files."""

import gzip
import random
import sqlite3
from contextlib import closing
from datetime import timedelta

import pytest
from click.testing import CliRunner
from discord.utils import utcnow

from games import backups, servers
from games.battles import verifying
from games.sessions import people
from games.store import Store, battles, rolls, wiping
from terminal import cli
from tests import campaigning
from tests.fixtures.make import ANN, FOLDER
from tests.tabletop import START, begin, confirm, files_of, say, scenario, with_button

FILE = "trial.toml", scenario("U1 frigate 0,0 N", "S1 frigate 0,-3 S", "U2 frigate 300,0 N", "S2 frigate -300,0 S")
ACE = {"race": "Human", "area": "military", "scores": "80 80 80 80", "skills": "beam 6, energy gunnery 6"}


def traces(database, *texts):
    raw = b"".join(path.read_bytes() for path in database.parent.glob(f"{database.name}*"))
    return [text for text in texts if str(text).encode() in raw]


def rows(env, table):
    with env.bot.store.read() as db:
        return db[table].count


async def delete_data(member, channel):
    shown = await member.slash(channel, "privacy")
    await member.click(shown.response, label="Delete my data")
    await member.click(shown.response, label="Delete it all")
    assert await say(member, channel, "privacy") == "Nothing is stored about you."


async def test_a_solo_campaign_goes_with_its_battles_and_their_orders(env, database, channel, alice):
    await campaigning.begin(channel, alice, alice, None)
    await alice.slash(channel, "campaign edit", what="add ship", side="Sathar", target="Home", value="fighter")
    await campaigning.play(channel, (alice, "hold"))
    await alice.slash(channel.threads[0], "orders", text="U1: HoLd FiRe")
    assert traces(database, "HoLd FiRe")
    await delete_data(alice, channel)
    assert not traces(database, "HoLd FiRe", "Pelor", alice.id) and not rows(env, "sittings")


@pytest.mark.parametrize("name", ["Zebedee", 'Zeb "\\1" (the) é'])
@pytest.mark.parametrize("compress_above", [0, 2**20])
async def test_a_shared_battle_loses_the_names_and_still_plays_and_verifies(
    database, channel, alice, bob, carol, monkeypatch, name, compress_above
):
    monkeypatch.setattr(battles, "COMPRESS_ABOVE", compress_above)
    await alice.slash(channel, "character enter", name=name, **ACE)
    await bob.slash(channel, "character enter", name="Morgana", **ACE)
    await begin(channel, carol, {"UPF": [alice], "Sathar": [bob]}, file=FILE, pace="turn")
    for member, ship in ((alice, "U1"), (bob, "S1")):
        await member.slash(channel, "character crew", ship=ship, station="LB")
    for member in (alice, bob):
        await member.slash(channel, "ready")
    await alice.slash(channel, "character edit", rename="Renamed")
    await delete_data(alice, channel)
    assert not traces(database, "Zeb", "Renamed", alice.id)
    await carol.slash(channel, "battle computer", side="UPF", level="cadet")
    await bob.slash(channel, "ready")
    await confirm(bob, channel, "battle concede")
    [file] = files_of(await bob.slash(channel, "battle export"))
    raw = await file.read()
    assert b"Zeb" not in raw and b'"gunner":"a former crew member"' in raw and b'"gunner":"Morgana"' in raw
    assert verifying.verify(file.filename, raw)[0].startswith("Verified")


async def test_a_namesake_on_another_ship_keeps_the_name(channel, alice, bob):
    await begin(channel, bob, {"UPF": [alice], "Sathar": [bob]}, file=FILE)
    for member, ship in ((alice, "U1"), (bob, "S1")):
        await member.slash(channel, "character enter", name="Ace", **ACE)
        await member.slash(channel, "character crew", ship=ship, station="LB")
    await delete_data(alice, channel)
    log = await say(bob, channel, "battle log")
    assert "made Ace the LB gunner of S1" in log and "made a former crew member the LB gunner of U1" in log
    assert "Ace, LB gunner" in await say(bob, channel, "character crew")


async def test_an_officer_leaves_a_shared_campaigns_battle(env, database, channel, alice, bob, carol):
    await alice.slash(channel, "character enter", name="Zebedee", **ACE)
    await campaigning.begin(channel, carol, alice, bob)
    await alice.slash(channel, "campaign crew", ship="Pelor", station="LB")
    await alice.slash(channel, "campaign battles", fought_by="computer")
    await campaigning.play(channel, (alice, "jump Mid"), (bob, "jump Mid"))
    await delete_data(alice, channel)
    assert not traces(database, "Zebedee", alice.id)
    await confirm(bob, channel.threads[0], "battle concede")
    assert campaigning.stored(env).world.round == 2


async def test_queued_posts_lose_the_user_and_are_still_sent(env, database, guild, channel, alice, bob):
    solo = guild.create_text_channel("solo")
    await begin(channel, alice, {"UPF": [alice], "Sathar": [bob]}, file=FILE, pace="turn")
    await begin(solo, alice, {"UPF": [alice], "Sathar": []}, file=("s.toml", FILE[1].replace(b"Trial", b"Lonely")))
    with pytest.MonkeyPatch.context() as stall:
        stall.setattr(env.bot.sender, "wake", lambda: None)
        await alice.slash(solo, "battle pause")
        for member in (alice, bob):
            await member.slash(channel, "ready")
        await alice.slash(channel, "battle pause")
        await delete_data(alice, channel)
        assert not traces(database, alice.id, "Lonely")
    await env.wait(minutes=1)
    assert "a former player paused" in campaigning.said(channel) and "paused" not in campaigning.said(solo)
    assert with_button(channel, "Take the seat") and not rows(env, "outbox")


def churn(store, seed):
    """Rows that move between pages leave copies in the gaps, which deleting them does not clear."""
    dice = random.Random(seed)
    with store.write() as db:
        for _ in range(1500):
            user = dice.randrange(10)
            typed = f"ROLL{user}X" + "x" * dice.randrange(400)
            db.execute("REPLACE INTO long_rolls VALUES (?, ?, ?)", [dice.randrange(400), user, typed])


def test_no_copy_is_left_in_the_gaps_of_pages(store, database):
    for seed in range(10):
        churn(store, seed)
        for user in range(0, 10, 2):
            people.forget(store, user, START)
            assert not traces(database, f"ROLL{user}X")


def test_the_clock_finishes_a_wipe_that_a_reader_held_up(store, database, monkeypatch):
    monkeypatch.setattr(wiping, "SECONDS_FOR_READERS", 0)
    with store.write() as db:
        rolls.keep(db, 1, "Zebedee")
    with closing(sqlite3.connect(database)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM long_rolls").fetchall()
        people.forget(store, 1, START)
    [job] = wiping.due_jobs(store, START)
    job(store, START)
    assert not traces(database, "Zebedee") and not wiping.due_jobs(store, START)


def test_a_user_of_the_first_release_is_erased(database):
    database.write_bytes(gzip.decompress((FOLDER / "0.1.0/database.gz").read_bytes()))
    assert traces(database, "Ilsa Voss", "Europe/London")
    assert CliRunner().invoke(cli, ["erase", "user", str(ANN), "--yes"]).exit_code == 0
    assert not traces(database, "Ilsa Voss")
    with closing(Store(database)) as store:
        assert not people.stored(store, ANN)


async def test_the_host_erases_a_user_while_the_bot_runs(env, database, channel, alice, bob):
    await alice.slash(channel, "character enter", name="Zebedee", **ACE)
    await begin(channel, alice, {"UPF": [alice], "Sathar": [bob]}, file=FILE)
    erase = ["erase", "user", str(alice.id)]
    assert "The character Zebedee" in CliRunner().invoke(cli, erase, input="n\n").output and traces(database, "Zebedee")
    assert "Erased the user" in CliRunner().invoke(cli, erase, input="y\n").output
    assert not traces(database, "Zebedee", alice.id)
    assert "Nothing is stored" in CliRunner().invoke(cli, erase).output
    await env.wait(minutes=1)
    assert with_button(channel, "Take the seat") and "Orders saved" in await say(
        bob, channel, "orders", text="S1: hold fire"
    )


@pytest.fixture
async def furnished(env, guild, channel, alice, bob):
    """This server has a battle and a shared design, and another has a battle of its own."""
    await alice.slash(channel, "character enter", name="Zebedee", **ACE)
    await alice.slash(channel, "shipyard design", name="Kestrel")
    await alice.slash(channel, "shipyard share", name="Kestrel")
    await begin(
        channel, alice, {"UPF": [alice], "Sathar": [bob]}, file=("d.toml", FILE[1].replace(b"Trial", b"Doomed"))
    )
    other = env.create_guild()
    await other.add_member(env.create_user("dana")).slash(other.create_text_channel("other"), "battle new")
    await env.wait(minutes=1)
    assert rows(env, "shared_designs") == 1


def is_erased(env, database):
    assert (rows(env, "characters"), rows(env, "designs")) == (1, 1)
    counts = rows(env, "sittings"), rows(env, "shared_designs"), traces(database, "Doomed")
    assert counts in [(2, 1, ["Doomed"]), (1, 0, [])]
    return counts[0] == 1


async def gateway(env, event, payload):
    with env._bot_scope():
        env.bot._connection.parsers[event](payload)
    await env.wait(minutes=1)


async def test_the_host_erases_a_server(env, database, guild, furnished):
    assert "Its games (1)" in CliRunner().invoke(cli, ["erase", "server", str(guild.id), "--yes"]).output
    assert is_erased(env, database)


@pytest.mark.parametrize("while_down", [False, True])
async def test_a_server_is_erased_thirty_days_after_it_removes_the_bot(env, database, guild, furnished, while_down):
    if while_down:
        del env.backend.guilds[guild.id]
        await env.restart(days=90)
    else:
        env.backend.remove_guild(guild.id)
    await env.wait(minutes=1)
    await env.wait(days=29, hours=23)
    assert not is_erased(env, database)
    await env.wait(hours=1)
    assert is_erased(env, database)


async def test_a_removal_between_two_gateway_sessions_is_noticed(env, database, guild, furnished):
    listed = [{"id": str(each.id), "unavailable": True} for each in env.bot.guilds if each.id != guild.id]
    with env._bot_scope():
        env.bot.dispatch("shard_disconnect", 0)
    await env.settle()
    await gateway(env, "READY", {"shard": [0, 1], "user": env.bot.user._to_minimal_user_json(), "guilds": listed})
    await env.wait(days=30)
    assert is_erased(env, database)


async def test_adding_the_bot_again_cancels_it(env, database, guild, furnished):
    await gateway(env, "GUILD_DELETE", {"id": str(guild.id)})
    await env.wait(days=29)
    await env.restart(minutes=1)  # The new session lists the server again.
    await env.wait(days=60)
    assert not is_erased(env, database)


async def test_no_outage_counts(env, database, guild, furnished):
    await gateway(env, "GUILD_DELETE", {"id": str(guild.id), "unavailable": True})
    await env.wait(days=60)
    env.backend.remove_guild(guild.id)
    await env.wait(minutes=1)
    await env.wait(days=20)
    await env.restart(days=60)
    await env.wait(days=9)
    assert not is_erased(env, database)
    await env.wait(days=1, hours=1)
    assert is_erased(env, database)


async def test_a_restore_starts_the_thirty_days_again(env, database, guild, furnished, tmp_path):
    env.backend.remove_guild(guild.id)
    await env.wait(minutes=1)
    await env.wait(days=29)
    restored = tmp_path / "restored" / "games.db"
    backups.restore(restored, backups.back_up(database, utcnow()), utcnow())
    with closing(Store(restored)) as store:
        for days in (2, 31):
            servers.roll_call(store, set(), utcnow() + timedelta(days=days))
        assert servers.stored(store, guild.id)
        servers.roll_call(store, set(), utcnow() + timedelta(days=32))
        assert not servers.stored(store, guild.id)


def as_first_release(env, *subjects):
    """Takes back these subjects' migrations, so that the next start meets rows from before them."""
    with env.bot.store.write() as db:
        for subject in subjects:
            db.execute(f"DROP TABLE IF EXISTS {subject}")
            db.execute("DELETE FROM _sqlite_migrations WHERE migration_set = ?", [subject])


async def test_crews_from_before_the_upgrade_are_found(env, database, guild, channel, alice, bob, carol):
    await alice.slash(channel, "character enter", name="Zebedee", **ACE)
    await campaigning.begin(channel, carol, alice, bob)
    await alice.slash(channel, "campaign crew", ship="Pelor", station="LB")
    await campaigning.play(channel, (alice, "jump Mid"), (bob, "jump Mid"))
    await alice.slash(channel, "character enter", name="Yorick the Bold", **ACE)
    await begin(other := guild.create_text_channel("other"), bob, {"UPF": [alice], "Sathar": [bob]}, file=FILE)
    await alice.slash(other, "character crew", ship="U1", station="LB")
    await alice.slash(other, "character edit", rename="Renamed")
    as_first_release(env, "crew_members")
    await env.restart()
    await delete_data(alice, channel)
    assert not traces(database, "Zebedee", "Yorick")


async def test_the_upgrade_deletes_the_battles_that_a_deleted_solo_campaign_left(env, guild, channel, alice, bob):
    await campaigning.begin(channel, alice, alice, None, None, campaign="admiral-kraal")
    await campaigning.begin(guild.create_text_channel("other"), bob, bob, None, None, campaign="admiral-kraal")
    with env.bot.store.write() as db:
        db.execute("DELETE FROM sittings WHERE id = 1")
        db.execute("DELETE FROM sitting_people WHERE user = ?", [alice.id])
    as_first_release(env, "erasing")
    await env.restart()
    with env.bot.store.read() as db:
        assert [row["id"] for row in db["sittings"].rows] == [3, 4]
