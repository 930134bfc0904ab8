"""Two battles that differ only in one side's secrets look the same to everyone else, whatever the table does."""

import re

from tests.tabletop import answers, begin, confirm, labels, public, say, scenario, with_button

SECRET = "a secret of the dice"
LOOKS = [
    ("battle status", {}),
    ("battle log", {}),
    ("battle export", {}),
    ("battle export", {"whole": True}),
    ("battle join", {"side": "Sathar", "ships": "S1"}),
    ("battle handover", {"ships": "S1"}),
    ("map", {}),
    ("ship", {"ship": "S1"}),
    ("gm look", {"side": "Sathar"}),
    ("gm edit", {"ship": "S1", "hull": 999}),
    ("gm remove", {"ship": "S1"}),
]
SUGGESTIONS = [("gm edit", "ship"), ("gm rewind", "to"), ("battle join", "ships"), ("ship", "ship")]


async def all_that_is_shown(channel, member, other):
    results = [
        await member.slash(channel, name, **options, **({"to": other} if "handover" in name else {}))
        for name, options in LOOKS
    ]
    results += [await member.click(report, label="Details") for report in with_button(channel, "Details")]
    messages = [*public(channel), *(message for result in results for message in answers(result))]
    seen = [message.content for message in messages]
    for file in (file for message in messages for file in message.attachments):
        seen += [file.description, re.sub(rb'"at":"2[^"]+"', b"", await file.read())]
    return seen + [await member.autocomplete(channel, *suggestion, "") for suggestion in SUGGESTIONS]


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
        seen.append([await all_that_is_shown(channel, member, carol) for member in (alice, carol, bob)])
    first, second = (re.sub(r"<t:[0-9]+", "", repr(each)) for each in seen)
    assert first == second and SECRET not in first
