import re

from games.store import characters
from tests.campaigning import MAP, RELL, WAR, begin, menus, pick, play, said, stored, until
from tests.tabletop import come_what_may, confirm, labels, public, say, text_of, with_button


async def test_a_ship_is_designed_built_jumped_fought_repaired_and_wins_the_war(env, channel, alice, bob):
    armament = "2 laser cannons, 6 laser batteries, reflective hull"
    await alice.slash(channel, "shipyard design", name="Roc", hull_size=18, armour="heavy", add=armament)
    await alice.slash(channel, "character enter", **RELL, skills="computer 3, astrogation 3")
    await begin(channel, alice, alice, bob, WAR.replace("5000000", "9000000").replace("days = 2", "days = 1"))
    await play(channel, (alice, "build Roc named Thunder"), (bob, "jump Mid"))
    await play(channel, (alice, "hold"), (bob, "hold"))
    assert "Thunder, Roc**: hull 135/135" in await say(alice, channel, "campaign status")
    await alice.slash(channel, "campaign crew", ship="thunder", station="astrogator")
    await play(channel, (alice, "First: split Thunder as Van; Van: jump Mid"), (bob, "hold"))

    [thread] = channel.threads
    assert "Stock and custom ships meet" in said(thread)
    assert "battles must end first" in await say(alice, channel, "campaign ready")
    await alice.slash(thread, "orders", text="U1: intercept S1 at 6")
    await bob.slash(thread, "orders", text="S1: intercept U1 at 3")
    for stop in range(60):
        if stop == 1:
            await env.restart(days=3)
        if "Round 4 of 30" in said(channel):
            break
        for member in (alice, bob):
            await come_what_may(member, member.slash(thread, "ready"))
    assert stop > 1 and "UPF won. UPF lost no ship. Sathar lost Viper." in said(channel)

    await env.restart()
    status = await say(alice, channel, "campaign status")
    assert int(re.search(r"Thunder, Roc\*\*: hull (\d+)/135.* 7 XP, astrogator Rell", status)[1]) < 135
    await play(channel, (alice, "Van: repair, jump Home, repair"), (bob, "build fighter"))
    while stored(env).sides["UPF"].fleets[-1].orders:
        await alice.slash(channel, "campaign ready")
        await bob.slash(channel, "campaign ready")
    assert "Thunder, Roc**: hull 135/135, 7 XP" in await say(alice, channel, "campaign status")
    assert "Repairs to Van" in await say(alice, channel, "campaign ledger")

    for member in (alice, bob):
        await member.slash(channel, "campaign battles", fought_by="computer")
    await alice.slash(channel, "campaign orders", text="all: jump Hive")
    for _ in range(2):
        await alice.slash(channel, "campaign ready")
        await bob.slash(channel, "campaign ready")
    await until(env, lambda: "UPF wins" in said(channel))
    assert said(channel).split("The history of Trial")[0].count("Battle of Mid, round 3: UPF won") == 1
    with env.bot.store.read() as db:
        assert characters.get(db, 1).character.xp == next(
            s.xp for s in stored(env).sides["UPF"].vessels() if s.officers
        )
    assert "is over" in await say(alice, channel, "campaign ready")
    assert "Building Fighter 1" in await say(alice, channel, "campaign ledger", side="Sathar")


async def everything_for(member, channel):
    """All that a member can get from a campaign, with what tells two games apart taken out."""
    found = []
    asked = [("status", {}), ("ledger", {}), ("log", {}), ("orders", {}), ("status", {"side": "Sathar"})]
    asked += [("orders", {"text": text}) for text in ("Fang: hold", "Shadow: hold", "cancel Sting", "chart Void; x")]
    asked += [
        ("crew", {"ship": "Viper", "station": "pilot"}),
        ("edit", {"what": "remove", "side": "Sathar", "target": "x"}),
    ]
    messages = [(await member.slash(channel, f"campaign {command}", **options)).response for command, options in asked]
    for message in (*messages, *public(channel)):
        found += [message.content, [each["options"] for each in menus(message)]]
        found += [(await file.read(), file.description) for file in message.attachments]
    for command, option, more in (("crew", "ship", {}), ("edit", "target", {"what": "remove", "side": "Sathar"})):
        found.append(await member.autocomplete(channel, f"campaign {command}", option, "", **more))
    return found


async def test_nothing_gives_away_another_sides_fleets(guild, alice, bob, carol):
    quiet, busy = guild.create_text_channel("quiet"), guild.create_text_channel("busy")
    text = WAR.replace('"destroyer" }', '"destroyer" }, { name = "Asp", class = "frigate" }')
    text = text.replace('holds = ["Hive"]', 'holds = ["Hive", "Mid"]')
    plans = "split Asp as Shadow; Shadow: chart Far; Fang: probe Void, jump Mid; build fighter named Sting"
    for channel, sheets in (
        (quiet, ("hold", "hold")),
        (busy, (plans, "all: hold")),
    ):
        await begin(channel, alice, alice, bob, text)
        await play(channel, (bob, sheets[0]), (alice, "jump Far"))
        await bob.slash(channel, "campaign orders", text=sheets[1])
    for member in (alice, carol):
        assert await everything_for(member, quiet) == await everything_for(member, busy)
    assert await everything_for(bob, quiet) != await everything_for(bob, busy)


async def test_a_solo_war_by_buttons_and_menus(env, channel, alice):
    lobby = (await alice.slash(channel, "campaign new")).response
    for label in ("Join UPF", "Add computer", "Admiral", "Start"):
        await alice.click(lobby, label=label)
    [first] = with_button(channel, "Fleet orders")
    panel = (await alice.click(first, label="Fleet orders")).response
    panel = await pick(alice, panel, "Split", "Scimitar")
    panel = await pick(alice, panel, "Orders for Scimitar", "Risk a jump to Athor")
    panel = await pick(alice, panel, "Orders for Strike", "Hold")
    panel = await pick(alice, panel, "Orders for Patrol", "Jump to Prenglar")
    panel = await pick(alice, await pick(alice, panel, "A fleet", "Yard at Prenglar"), "Build", "Build: frigate")
    # At the war's 2 days for each hull size, a frigate takes 10 of the round's 12.
    assert "risk a jump at 6 hours a light-year to Athor" in panel.content and "ready in round 1" in panel.content
    await env.restart(days=3)
    assert "Scimitar has arrived at Athor" in text_of(await alice.click(panel, label="Ready"))
    assert "UPF took Athor" in said(channel) and "Sathar took" in said(channel)
    assert "out of date" in text_of(await alice.click(first, label="Ready"))


async def test_deadlines_reminders_and_the_list_of_games(env, channel, alice, bob):
    await begin(channel, alice, alice, bob, deadline="24h")
    await play(channel, (alice, "jump Hive"))
    assert "Trial" in await say(bob, channel, "games")
    assert "use /campaign status" in await say(bob, channel, "ready")
    await env.wait(hours=19)
    assert "Not yet ready" in channel.last_message.content
    await env.wait(hours=6)
    assert "Round 2 of 30" in channel.last_message.content
    await play(channel, (alice, "jump Hive"), (bob, "hold"))
    await alice.slash(channel.threads[0], "battle pause")
    await env.wait(days=40)
    assert stored(env).world.fronts == {"Hive": ["UPF", "Sathar"]} and "dormant" not in said(channel)
    await confirm(bob, channel.threads[0], "battle concede")
    assert "UPF wins" in said(channel)


async def test_two_battles_at_once_close_the_round_once(env, channel, alice, bob):
    text = WAR.replace('"destroyer" }', '"destroyer" }, { name = "Asp", class = "frigate" }').replace(
        'at = "Hive"', 'at = "Mid"'
    )
    await begin(channel, alice, alice, bob, text)
    await play(channel, (alice, "split Dagger; Dagger: jump Mid"), (bob, "split Asp; Asp: jump Home"))
    home, mid = channel.threads
    await confirm(bob, home, "battle concede")
    assert "Round 2" not in said(channel) and f"<#{mid.id}>" in await say(bob, channel, "campaign status")
    await env.restart()
    await confirm(alice, mid, "battle concede")
    assert said(channel).count("Round 2 of 30") == 1
    assert [entry.note.code for entry in stored(env).sides["UPF"].ledger].count("income") == 1
    assert [ship.name for side in stored(env).sides.values() for ship in side.vessels()] == ["Pelor", "Viper"]


async def test_the_series_runs_from_thread_to_thread(channel, alice, bob):
    await begin(channel, alice, alice, bob, None, campaign="admiral-kraal")
    for chapter in range(4):
        assert len(channel.threads) == chapter + 1
        await confirm(bob, channel.threads[-1], "battle concede")
        if chapter < 3:
            assert labels(channel.last_message) == ["Ready", "My fleets"]
            await alice.slash(channel, "campaign ready")
            await bob.slash(channel, "campaign ready")
    assert "UPF wins: the series is over, on points (UPF 12, Sathar 0)" in said(channel)


async def test_the_gm_edits_in_the_open_and_keeps_secrets(env, channel, alice, bob, carol):
    await begin(channel, carol, alice, bob)
    assert "Only this campaign's GM" in await say(
        bob, channel, "campaign edit", what="credits", side="Sathar", value="9"
    )
    await carol.slash(channel, "campaign edit", what="credits", side="Sathar", value="+500")
    await carol.slash(
        channel, "campaign edit", what="add ship", side="Sathar", target="Far", value="frigate named Lurk"
    )
    assert (
        "gave Sathar 500 Cr" in said(channel)
        and "every side's secrets" in said(channel)
        and "Lurk" not in said(channel)
    )
    assert "The GM added Lurk" in await say(bob, channel, "campaign status")
    before = stored(env)
    await carol.slash(channel, "campaign edit", what="ship", side="UPF", target="Pelor", value="hull 5, warp 9")
    assert stored(env) == before
    await bob.slash(channel, "campaign leave")
    assert "every side's secrets" in await say(carol, channel, "campaign join", side="Sathar")
    await confirm(carol, channel, "campaign end", winner="upf")
    assert "UPF wins: the GM ended the campaign" in channel.last_message.content


async def test_conceding_in_mid_battle_ends_it_and_the_battle_no_longer_counts(env, channel, alice, bob):
    await begin(channel, alice, alice, bob)
    await play(channel, (alice, "jump Mid"), (bob, "jump Mid"))
    await confirm(bob, channel, "campaign concede")
    assert "is over" in await say(alice, channel.threads[0], "battle concede")
    assert "no longer counts" in said(channel.threads[0]) and "Battle of Mid" not in await say(alice, channel, "games")
    assert stored(env).world.outcome.winner == "UPF" and [ship.xp for ship in stored(env).sides["UPF"].vessels()] == [
        0,
        0,
    ]


async def test_a_bare_map_and_a_damaged_save(env, channel, alice):
    assert "line 1" in await say(alice, channel, "campaign new", file=("map.toml", b"system = ?"))
    await begin(channel, alice, alice, None, MAP)
    with env.bot.store.write() as db:
        db.execute("UPDATE campaigns SET state = 'x'")
    assert "UPF: 2,000,000 Cr" in await say(alice, channel, "campaign status")
    assert len((await alice.slash(channel, "campaign files")).response.attachments) == 4


async def test_a_war_of_three_goes_on_when_one_concedes_and_the_gm_can_hurry_it(env, guild, channel, alice, bob, carol):
    text = WAR.replace("side = [", 'side = [{ name = "Pirates", holds = ["Void"] },')
    await alice.slash(
        channel, "campaign new", file=("w.toml", text.replace("[0, -4]", '[0, -4], yard = "III"').encode())
    )
    for member in (carol, alice, bob):
        await member.slash(channel, "campaign join")
    await alice.slash(channel, "campaign start")
    await play(channel, (alice, "hold"), (bob, "hold"))
    await confirm(carol, channel, "campaign concede")
    assert (stored(env).world.round, stored(env).world.playing) == (2, ["UPF", "Sathar"])
    assert "Pirates has no more part" in await say(carol, channel, "campaign ready")
    elsewhere = guild.create_text_channel("elsewhere")
    await confirm(alice, channel, "gm force")
    await alice.slash(elsewhere, "gm move", game="1")
    await play(elsewhere, (alice, "hold"), (bob, "hold"))
    assert "Round 4 of 30" in elsewhere.last_message.content
