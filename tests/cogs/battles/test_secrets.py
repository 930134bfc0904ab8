"""Two battles that differ only in one side's secrets look the same to everyone else, whatever the table does."""

from games.store import sessions
from tests.campaigning import RELL, said
from tests.tabletop import begin, confirm, labels, public, say, scenario, text_of, with_button
from tests.twins import BATTLE_LOOKS, all_that_is_shown, assert_alike

SECRET = "a secret of the dice"
UNSEEN = ("U1 frigate 0,0 N", "S1 minelayer 0,-5000 S")


async def test_under_sensors_after_a_rewind_and_a_hand_over(env, guild, alice, bob, carol, monkeypatch):
    monkeypatch.setattr("games.battles.opening.new_secret", lambda: SECRET)
    dan, seen = guild.add_member(env.create_user("dan")), []
    for place, sheet in [("0,-5000", "S1: hold fire"), ("900,-7000", "S1: m1 burn; m3 mine")]:
        channel = guild.create_text_channel("same")
        file = "trial.toml", scenario("U1 frigate 0,0 N", f"S1 minelayer {place} S")
        await begin(channel, alice, {"UPF": [alice], "Sathar": [bob]}, file=file, options="sensors")
        assert "Orders saved" in await say(bob, channel, "orders", text=sheet)
        await confirm(alice, channel, "gm force")
        await confirm(alice, channel, "gm rewind")
        await bob.click(with_button(channel, "Agree")[-1], label="Agree")
        await bob.slash(channel, "battle handover", to=dan)
        await confirm(alice, channel, "gm force")
        assert "Ready" in labels(public(channel)[-1]) and "S1" in await say(dan, channel, "battle status")
        # The GM, who plays; a spectator; and the captain who has left.
        seen.append([await all_that_is_shown(channel, member, carol, BATTLE_LOOKS) for member in (alice, carol, bob)])
    assert_alike(*seen)
    assert SECRET not in repr(seen)


async def test_in_a_lobby_whichever_side_is_tried(guild, alice, bob, carol):
    seen = []
    await bob.slash(guild.create_text_channel("yard"), "shipyard design", name="Kestrel", hull_size=5, add="LB")
    for more in [[], ["S2 battleship 5,-5000 S"]]:
        channel, shown = guild.create_text_channel("same"), []
        await alice.slash(channel, "battle new", file=("trial.toml", scenario(*UNSEEN, *more)), options="sensors")
        for side in ("Sathar", "UPF"):
            await bob.slash(channel, "battle join", side=side)
            shown.append([await say(bob, channel, "shipyard field", name="Kestrel", replacing="S2")])
            assert "A hidden ship" in await say(bob, channel, "shipyard field", name="Kestrel")
            shown.append(await all_that_is_shown(channel, bob, carol, BATTLE_LOOKS))
        seen.append(shown)
    assert_alike(*seen)
    assert "minelayer" not in repr(seen).lower()


async def test_in_who_is_awaited(guild, alice, bob, carol, monkeypatch):
    monkeypatch.setattr("games.battles.opening.new_secret", lambda: SECRET)
    seen = []
    for more, sheet in [([], "all: coast until contact"), (["S2 frigate 9,-5000 S"], "all: goto 0,-4000")]:
        channel = guild.create_text_channel("same")
        file = "trial.toml", scenario(*UNSEEN, *more)
        await begin(channel, alice, {"UPF": [alice], "Sathar": [bob]}, file=file, options="sensors")
        saved = (await bob.slash(channel, "orders", text=sheet)).response
        if "until contact" not in sheet:
            await bob.click(saved, label="Ready until contact")
        for _ in range(2):
            assert "that was everyone" in await say(alice, channel, "ready")
        assert "ready until contact" in await say(carol, channel, "battle status")
        seen.append([await all_that_is_shown(channel, member, carol, BATTLE_LOOKS) for member in (alice, carol)])
    assert_alike(*seen)


async def test_crewing_a_hidden_ship_does_not_name_it_in_the_channel(channel, alice, bob):
    file = "trial.toml", scenario(*UNSEEN)
    await begin(channel, alice, {"UPF": [alice], "Sathar": [bob]}, file=file, options="sensors")
    await bob.slash(channel, "character enter", **RELL, skills="computer 3, astrogation 3")
    assert "Rell" in await say(bob, channel, "character crew", station="astrogator")
    assert "changed the crew" in said(channel) and "S1" not in said(channel)


async def test_a_button_does_not_reach_a_game_of_its_number_on_another_server(env, channel, alice, bob):
    lobby = (await alice.slash(channel, "battle new")).response
    with env.bot.store.write() as db:
        session = sessions.get(db, 1)
        session.guild += 1
        sessions.save(db, session)
    assert "no longer exists" in text_of(await bob.click(lobby, label="Join UPF"))


async def test_under_a_referee_who_orders_and_destroys_hidden_ships(env, guild, alice, bob, carol, monkeypatch):
    monkeypatch.setattr("games.battles.opening.new_secret", lambda: SECRET)
    dan, seen = guild.add_member(env.create_user("dan")), []
    await bob.slash(guild.create_text_channel("yard"), "character enter", **RELL, skills="computer 3, astrogation 3")
    for place, sheet, victim in [("0,-5000", "P1: hold fire", "S2"), ("900,-7000", "S1: m1 burn; m3 mine", "S3")]:
        channel = guild.create_text_channel("same")
        hidden = [f"S1 minelayer {place} S", "S2 frigate 9,-6000 S", "S3 fighter 9,-8000 S", "P1 frigate 7000,0 S"]
        file = "trial.toml", scenario("U1 frigate 0,0 N", *hidden)
        await begin(channel, alice, {"UPF": [bob, carol]}, file=file, options="sensors", referee=True)
        await bob.slash(channel, "character crew", station="astrogator")
        assert "Orders saved for" in await say(alice, channel, "orders", text=sheet)
        await confirm(alice, channel, "gm destroy", ship=victim)
        await confirm(alice, channel, "gm force")
        await confirm(alice, channel, "gm rewind")
        await say(alice, channel, "ready")
        assert victim in await say(alice, channel, "gm look", side="Sathar")
        panels = [await say(member, channel, "orders") for member in (bob, carol)]
        assert "Rell, astrogator of U1" in panels[0]
        seen.append([panels, *[await all_that_is_shown(channel, each, alice, BATTLE_LOOKS) for each in (bob, dan)]])
    assert_alike(*seen)
    assert "destroyed a ship that not every side can see" in repr(seen) and SECRET not in repr(seen)
