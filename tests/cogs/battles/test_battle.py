"""Battles through real slash commands and buttons."""

import re

import discord
import pytest

from engine.rulesets.registry import RULE_SETS
from games.battles import verifying
from tests.tabletop import (
    APART,
    answers,
    begin,
    come_what_may,
    confirm,
    files_of,
    labels,
    public,
    say,
    scenario,
    text_of,
    with_button,
)

PNG = b"\x89PNG"


@pytest.fixture(autouse=True)
def same_dice(monkeypatch):
    monkeypatch.setattr("games.battles.opening.new_secret", lambda: "the same")


def upload(*ships, **more):
    return "trial.toml", scenario(*(ships or APART), **more)


def over(channel):
    return "Export" in labels(public(channel)[-1])


async def press_ready(channel, members):
    report = with_button(channel, "Ready")[-1]
    for member in members:
        if f"<@{member.id}>" in report.content:
            await come_what_may(member, member.click(report, label="Ready"))


async def test_convoy_is_played_to_its_end_with_a_restart_and_a_map_at_each_stop(env, channel, alice, bob, carol):
    lobby = (await carol.slash(channel, "battle new", scenario="convoy", pace="turn")).response
    await alice.click(lobby, label="Join UPF")
    assert "Nobody plays Sathar" in text_of(await alice.click(lobby, label="Start"))
    await env.restart()
    await bob.click(lobby, label="Join Sathar")
    await bob.click(lobby, label="Start")
    posted = re.search("[0-9a-f]{64}", public(channel)[-2].content)[0]
    sent = await bob.slash(channel, "orders", text="all: intercept U3 at 3; fire at U3")
    assert sent.ephemeral and "U3" in text_of(sent)
    for stop in range(40):
        await press_ready(channel, [alice, bob])
        if stop == 0:
            await env.restart(days=3)
        if over(channel):
            break
    reports = with_button(channel, "Details")
    assert over(channel) and len(reports) == stop + 2 > 3
    assert all([(await report.attachments[0].read()).startswith(PNG) for report in reports])
    assert not any("intercept" in message.content for message in public(channel))
    finale = public(channel)[-1]
    assert "intercept U3" in text_of(await alice.click(finale, label="Everyone's orders"))
    [file] = files_of(await carol.click(finale, label="Export"))
    assert verifying.verify(file.filename, await file.read(), posted)[0].startswith("Verified")


@pytest.mark.parametrize(("rules", "pace"), list(zip(RULE_SETS, ["auto", "live", "turn", "auto", "live"], strict=True)))
async def test_each_rule_set_plays_a_whole_battle(channel, alice, rules, pace):
    file = upload("U1 frigate 0,0 N", "S1 freighter 0,-12 S", extra="turn_limit = 3")
    await begin(channel, alice, {"UPF": [alice], "Sathar": []}, file=file, rules=rules, pace=pace)
    assert "Orders saved" in await say(alice, channel, "orders", text="U1: intercept S1 at 2")
    for _ in range(30):
        await come_what_may(alice, alice.slash(channel, "ready"))
        if over(channel):
            break
    [film] = files_of(await alice.click(public(channel)[-1], label="Replay it all"))
    assert (await film.read()).startswith(b"GIF")


async def test_the_lobby_defaults_to_a_skirmish_and_asks_which_computer_level(channel, alice):
    lobby = (await alice.slash(channel, "battle new")).response
    assert not lobby.ephemeral and "UPF vs Sathar" in lobby.content and "Forecast" in lobby.content
    assert "Which computer captain?" in text_of(await alice.click(lobby, label="Add computer"))
    assert "computer" not in text_of(await alice.click(lobby, label="Back"))
    for label in ("Add computer", "Captain"):
        await alice.click(lobby, label=label)
    assert "the computer (captain)" in await say(alice, channel, "battle join")
    await alice.slash(channel, "battle start")
    assert "has started" in text_of(await alice.click(lobby, label="Leave"))
    assert "already has a battle" in await say(alice, channel, "battle new")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"scenario": "convy"}, "Did you mean convoy"),
        ({"options": "path fire, sensors"}, "does not fit vector"),
        ({"options": "sensors lasers"}, "no option “lasers”"),
        ({"deadline": "whenever"}, "24h"),
        ({"file": ("a.toml", b"")}, "is empty"),
        ({"file": upload("U1 frigate 0,0 N", "S1 frigat3 0,9 N")}, "ship 2, S1"),
        ({"file": upload(), "scenario": "duel"}, "not both"),
    ],
)
async def test_a_wrong_opening_names_the_cause_and_opens_nothing(channel, alice, options, cause):
    assert cause in await say(alice, channel, "battle new", **options)
    assert "no battle in this channel" in await say(alice, channel, "battle status")


async def test_a_battle_is_not_opened_where_it_cannot_post(guild, alice):
    mute = {guild.default_role: discord.PermissionOverwrite(send_messages=False)}
    mute[alice] = discord.PermissionOverwrite(send_messages=True)
    assert "Send Messages" in await say(alice, guild.create_text_channel("quiet", overwrites=mute), "battle new")


async def test_names_are_shown_literally(channel, alice):
    file = upload()[1].replace(b"Trial", b"@everyone `x` **y**").replace(b'"UPF"', b'"<@&123> _a_"')
    await begin(channel, alice, {"123a": [alice], "Sathar": []}, file=("a.toml", file), deadline="1h")
    said = [await say(alice, channel, command) for command in ("battle status", "games", "battle concede")]
    for text in [*said, *(message.content for message in public(channel))]:
        assert not re.search(r"@everyone|(?<!\\)<@&|\*\*y\*\*", text)


async def test_games_in_different_channels_are_kept_apart(guild, channel, alice, bob):
    other = guild.create_text_channel("other")
    for each in (channel, other):
        await begin(each, alice, {"UPF": [alice], "Sathar": [bob]}, file=upload())
    await alice.slash(channel, "ready")
    await bob.slash(other, "ready")
    assert [len(with_button(each, "Details")) for each in (channel, other)] == [1, 1]
    waiting, rest = (await say(alice, channel, "games")).split("Your other games")
    assert other.mention in waiting and channel.mention in rest


async def test_an_old_button_is_refused_with_the_current_panel(channel, alice, bob, carol):
    await begin(channel, carol, {"UPF": [alice], "Sathar": [bob]}, file=upload(), pace="live")
    for _ in range(3):
        await press_ready(channel, [alice, bob])
    minute_three = with_button(channel, "Ready")[2]
    for label in ("Ready", "Orders"):
        refused = await alice.click(minute_three, label=label)
        assert "out of date" in text_of(refused) and "minute 4" in text_of(refused) and refused.response.components
    await confirm(carol, channel, "gm rewind")
    assert "minute 3" in await say(alice, channel, "battle status")
    assert "out of date" in text_of(await alice.click(minute_three, label="Ready"))
    assert "ready" not in await say(alice, channel, "battle status")
    assert "no seat" in text_of(await carol.click(with_button(channel, "Ready")[-1], label="Ready"))


async def test_under_sensors_each_side_gets_its_own_view_and_the_channel_neither(channel, alice, bob, carol):
    file = upload("U1 frigate 0,0 N", "S7 frigate 0,-5000 S")
    await begin(channel, carol, {"UPF": [alice], "Sathar": [bob]}, file=file, options="sensors")
    await bob.slash(channel, "orders", text="S7: m1 burn")
    await press_ready(channel, [alice, bob])
    report = with_button(channel, "Details")[-1]
    theirs, mine = [await member.click(report, label="Details") for member in (bob, alice)]
    assert theirs.ephemeral and "S7" in files_of(theirs)[0].description
    assert "U1" in files_of(mine)[0].description
    hidden_from = [text_of(mine), files_of(mine)[0].description, await say(carol, channel, "battle status")]
    hidden_from += [
        message.content + "".join(a.description for a in message.attachments) for message in public(channel)
    ]
    assert not any("S7" in text for text in hidden_from)
    await confirm(carol, channel, "gm end")
    assert "S7" in files_of(await alice.click(report, label="Details"))[0].description
    assert files_of(await carol.click(public(channel)[-1], label="Replay it all"))


async def test_two_games_that_differ_only_in_reds_secrets_look_the_same_to_blue(guild, alice, bob):
    seen = []
    for sheets in (["S2: speed 1; fwd 1", "S1: hold fire"], ["S2: speed 1; fwd 1, mine", "S1: speed 3; fire at U1"]):
        channel = guild.create_text_channel("same")
        await begin(channel, alice, {"UPF": [alice], "Sathar": [bob]}, file=upload(), rules="classic")
        await alice.slash(channel, "ready")
        assert "Orders saved" in await say(bob, channel, "orders", text=sheets[0])
        await bob.slash(channel, "ready")
        assert "Orders saved" in await say(bob, channel, "orders", text=sheets[1])
        commands = [
            ("battle status", {}),
            ("battle log", {}),
            ("battle export", {}),
            ("orders", {"text": "U1: fire at S9"}),
        ]
        commands += [("orders", {}), ("map", {}), ("ship", {"ship": "S2"}), ("odds", {"ship": "U1", "target": "S2"})]
        results = [await alice.slash(channel, name, **options) for name, options in commands]
        results += [
            await alice.click(with_button(channel, "Replay")[-1], label=label) for label in ("Details", "Replay")
        ]
        messages = [*with_button(channel, "Details"), *(each for result in results for each in answers(result))]
        got = [
            (each.content, [(re.sub(rb'"at":"2[^"]+"', b"", await a.read()), a.description) for a in each.attachments])
            for each in messages
        ]
        seen.append([got, await alice.autocomplete(channel, "gm edit", "ship", "")])
    assert seen[0] == seen[1]


async def test_the_last_of_many_ships_can_be_picked_and_only_by_the_gm(channel, alice, bob):
    file = upload("U1 frigate 0,0 N", *(f"S{n} frigate {n},-200 S" for n in range(1, 43)))
    await begin(channel, alice, {"UPF": [alice], "Sathar": [bob]}, file=file)
    assert len(await alice.autocomplete(channel, "gm edit", "ship", "")) == 25
    assert [choice["value"] for choice in await alice.autocomplete(channel, "gm edit", "ship", "s42")] == ["S42"]
    assert await bob.autocomplete(channel, "gm edit", "ship", "") == []


async def test_a_list_of_options_is_completed_an_item_at_a_time(channel, alice):
    [choice] = await alice.autocomplete(channel, "battle new", "options", "sensors, react")
    assert choice["value"] == "sensors, reactor-signature"
    assert "vector + sensors + reactor-signature" in await say(alice, channel, "battle new", options=choice["value"])


async def test_destructive_commands_ask_first(channel, alice, bob, carol):
    await begin(channel, carol, {"UPF": [alice], "Sathar": [bob]}, file=upload())
    await press_ready(channel, [alice, bob])
    before = len(public(channel))
    commands = [(carol, "gm force", {}), (carol, "gm rewind", {}), (carol, "gm end", {}), (bob, "battle concede", {})]
    for member, command, options in [*commands, (carol, "gm remove", {"ship": "S2"})]:
        await member.click((await member.slash(channel, command, **options)).response, label="Cancel")
    assert len(public(channel)) == before
    asked = (await carol.slash(channel, "gm end")).response
    await carol.slash(channel, "gm transfer", user=alice)
    assert "Only this battle's GM" in text_of(await carol.click(asked, label="Confirm"))
    await confirm(alice, channel, "gm remove", ship="S2")
    await confirm(alice, channel, "gm force")
    await confirm(bob, channel, "battle concede")
    assert "UPF wins" in public(channel)[-1].content and "**S2**: disengaged" in public(channel)[-1].content


async def test_a_draw_by_agreement(channel, alice, bob):
    await begin(channel, alice, {"UPF": [alice], "Sathar": [bob]}, file=upload())
    await alice.slash(channel, "battle draw")
    await bob.click(with_button(channel, "Agree")[-1], label="Agree")
    assert "draw by agreement" in public(channel)[-1].content


async def test_a_manager_can_stand_in(env, guild, channel, alice, bob):
    role = guild.create_role("staff", permissions=discord.Permissions(manage_guild=True))
    manager = guild.add_member(env.create_user("dana"), roles=[role])
    await begin(channel, alice, {"UPF": [alice], "Sathar": [bob]}, file=upload())
    await manager.slash(channel, "gm spawn", **{"class": "frigate", "side": "UPF", "at": "9,9"})
    assert "(standing in for the GM) added U3" in public(channel)[-1].content
    [tables] = files_of(await manager.slash(channel, "gm tables"))
    await manager.slash(
        channel, "gm tables", file=("t.toml", (await tables.read()).replace(b"head_on = 10", b"head_on = 9"))
    )
    assert "from 10 to 9" in await say(bob, guild.create_text_channel("next"), "battle new")


async def test_a_running_battle_is_exported_and_imported_on_another_server(env, channel, alice, bob, carol):
    await begin(channel, carol, {"UPF": [alice], "Sathar": [bob]}, file=upload())
    await press_ready(channel, [alice, bob])
    [file] = files_of(await carol.slash(channel, "battle export"))
    elsewhere = env.create_guild()
    there, (gm, player) = (
        elsewhere.create_text_channel("new"),
        [elsewhere.add_member(each.user) for each in (carol, bob)],
    )
    # Discord takes files of 10 MB everywhere, so an export can be that large.
    padded = (await file.read()).ljust(10 * 2**20)
    lobby = (await gm.slash(there, "gm import", file=(file.filename, padded))).response
    for label in ("Join Sathar", "Add computer", "Admiral", "Start"):
        await player.click(lobby, label=label)
    await player.slash(there, "ready")
    assert "turn 3" in await say(player, there, "battle status")


async def test_a_gm_with_no_seat_looks_at_a_sides_map_and_orders(channel, alice, bob, carol):
    file = upload("U1 frigate 0,0 N", "S7 frigate 0,-5000 S")
    await begin(channel, carol, {"UPF": [alice], "Sathar": [bob]}, file=file, options="sensors")
    await bob.slash(channel, "orders", text="S7: hold fire")
    assert "Only this battle's GM" in await say(alice, channel, "gm look", side="Sathar")
    seen = await carol.slash(channel, "gm look", side="sathar")
    assert seen.ephemeral and "S7: hold fire" in text_of(seen) and "S7" in files_of(seen)[0].description
    assert "every side's secrets" in public(channel)[-1].content
    assert not any("S7" in message.content for message in public(channel))


async def test_imports_are_rationed(channel, alice):
    said = [await say(alice, channel, "gm import", file=("a.json", b"{}")) for _ in range(11)]
    assert "not a battle export" in said[9] and "limit is 10 imports" in said[10]


async def test_when_the_computer_moves_first_there_is_one_report(channel, alice):
    await begin(channel, alice, {"UPF": [], "Sathar": [alice]}, file=upload(), rules="classic")
    [report] = with_button(channel, "Ready")
    assert "Sathar to move" in report.content and report.attachments
    assert "the computer (admiral)" in (await say(alice, channel, "battle computer")).split("Sathar")[1]


@pytest.mark.parametrize(("distance", "differs"), [(60, False), (5000, True)])
async def test_under_sensors_ready_repeats_the_report_only_if_the_side_saw_more(channel, alice, distance, differs):
    file = upload("U1 frigate 0,0 N", f"S1 frigate 0,-{distance} S")
    await begin(channel, alice, {"UPF": [alice], "Sathar": []}, file=file, options="sensors", pace="turn")
    await alice.slash(channel, "orders", text="U1: m1-4 burn")
    assert ("As your side saw it" in await say(alice, channel, "ready")) == differs
