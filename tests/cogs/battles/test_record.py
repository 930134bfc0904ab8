"""What is left after a battle: the rematch, and the record."""

import gzip

import discord
import pytest

from games import standings
from games.records.sessions import Asker
from games.store import Store, sessions
from tests.fixtures.make import ANN, FINISHED, FOLDER
from tests.tabletop import APART, START, answers, begin, confirm, files_of, say, scenario, text_of, with_button


async def fight(channel, winner, loser, **options):
    teams = {"UPF": [winner] if winner else [], "Sathar": [loser]}
    await begin(channel, winner or loser, teams, file=("trial.toml", scenario(*APART)), pace="turn", **options)
    for member in filter(None, (winner, loser)):
        await member.slash(channel, "ready")
    await confirm(loser, channel, "battle concede")


def latest(env, channel):
    with env.bot.store.read() as db:
        return sessions.in_channel(db, "battle", channel.id)


@pytest.mark.parametrize(("label", "alices"), [("Rematch", "UPF"), ("Swap sides", "Sathar")])
async def test_a_rematch_keeps_the_terms_and_the_captains(env, channel, alice, bob, carol, label, alices):
    await fight(channel, alice, bob, deadline="2 days", rules="classic")
    last = with_button(channel, label)[-1]
    assert "players and its GM" in text_of(await carol.click(last, label=label))
    await env.restart()
    opened = await bob.click(last, label=label)
    lobby = answers(opened)[-1]
    assert not lobby.ephemeral and "classic" in lobby.content and "2 days" in lobby.content
    assert "already open" in text_of(await alice.click(last, label="Rematch"))
    await alice.click(with_button(channel, "Start")[-1], label="Start")
    new = latest(env, channel)
    assert (new.status, new.seat(alice.id).side) == ("running", alices) and new.seat(bob.id).side != alices
    assert "already has a battle" in text_of(await bob.click(last, label=label))


async def test_the_computer_swaps_too(env, channel, alice):
    await fight(channel, None, alice)
    await alice.click(with_button(channel, "Swap sides")[-1], label="Swap sides")
    assert latest(env, channel).computers == {"Sathar": "cadet"}


async def test_the_record_of_a_server_a_person_and_a_pair(channel, alice, bob, carol):
    assert "no finished battle yet" in await say(alice, channel, "record")
    for winner, loser in ((alice, bob), (alice, bob), (bob, alice), (carol, alice), (None, alice), (bob, carol)):
        await fight(channel, winner, loser)
    server = await carol.slash(channel, "record")
    assert server.ephemeral and "6 finished battles" in text_of(server)
    assert "2 won, 3 lost, 0 drawn" in text_of(server) and "2 won, 2 lost" in text_of(server)
    assert "Against the computer: 0 won, 1 lost" in await say(bob, channel, "record", player=alice)
    pair = await say(alice, channel, "record", opponent=bob)
    assert "2 won, 1 lost, 0 drawn" in pair and pair.count("Trial") == 3
    assert files_of(await carol.click(answers(server)[-1], label="Replay 2"))[0].filename.endswith(".gif")
    assert "6\\. Trial" in text_of(await carol.click(answers(server)[-1], label="Older"))
    assert "two different" in await say(alice, channel, "record", opponent=alice)


async def test_rewinds_calling_off_and_deletions_hold(env, channel, alice, bob):
    await fight(channel, alice, bob)
    await confirm(alice, channel, "gm rewind")
    await bob.click(with_button(channel, "Agree")[-1], label="Agree")
    assert "no finished battle" in await say(alice, channel, "record")
    await confirm(alice, channel, "battle concede")
    assert "0 won, 1 lost" in await say(alice, channel, "record", opponent=bob)
    await begin(channel, alice, {"UPF": [alice], "Sathar": [bob]}, file=("trial.toml", scenario(*APART)))
    await confirm(alice, channel, "gm end")
    shown = await say(alice, channel, "record", opponent=bob)
    assert "0 won, 1 lost, 0 drawn" in shown and "called off" in shown
    asked = await bob.slash(channel, "privacy")
    asked = await bob.click(answers(asked)[-1], label="Delete my data")
    await bob.click(answers(asked)[-1], label="Delete it all")
    assert "no finished battle" in await say(alice, channel, "record", player=bob)


async def test_nothing_shows_from_a_hidden_channel_its_threads_or_another_server(
    env, guild, channel, alice, bob, carol
):
    hidden = guild.create_text_channel("wardroom", overwrites={carol: discord.PermissionOverwrite(view_channel=False)})
    await fight(hidden, alice, bob)
    for place in (hidden, channel):
        thread = await env.bot.get_channel(place.id).create_thread(name="side", type=discord.ChannelType.public_thread)
        await env.settle()
        await fight(place.threads[0], alice, bob)
        await thread.edit(archived=True)
    await env.restart()
    assert "3 finished battles" in await say(alice, channel, "record")
    shown = await say(carol, channel, "record")
    assert "1 finished battle" in shown and str(hidden.id) not in shown and "2 won" not in shown
    elsewhere = env.create_guild()
    visitor = elsewhere.add_member(alice.user)
    assert "no finished battle" in await say(visitor, elsewhere.create_text_channel("hall"), "record")


async def test_a_private_threads_battles_show_only_inside_it(env, channel, alice, bob, carol):
    thread = await env.bot.get_channel(channel.id).create_thread(name="side", type=discord.ChannelType.private_thread)
    for member in (alice, bob):
        await thread.add_user(discord.Object(member.id))
    await env.settle()
    await fight(channel.threads[0], alice, bob)
    assert "no finished battle" in await say(carol, channel, "record")
    assert "1 finished battle" in await say(alice, channel.threads[0], "record")


def test_it_covers_what_the_first_release_stored(database):
    database.write_bytes(gzip.decompress((FOLDER / "0.1.0" / "database.gz").read_bytes()))
    store = Store(database)
    with store.read() as db:
        old = sessions.in_channel(db, "battle", FINISHED)
    found = standings.look_up(store, Asker(ANN, FINISHED, old.guild, START), {FINISHED}, ANN, None)
    store.close()
    assert [battle.session.id for battle in found.battles] == [old.id] and found.total.total() == 1
