"""The commands and controls that need no battle of a given size."""

from random import randint, sample

from discord.utils import utcnow

from benchmarks._battles import ACE, SKILLS
from benchmarks._fleets import fresh_name
from benchmarks._stopwatch import Server, caption, controls_on, has, tag_of
from engine.shipyard.stat_blocks import EXAMPLE
from games.battles import ending
from games.records.sessions import Asker
from games.store import outbox
from tests.loopback import crowd
from tests.loopback.world import snowflake
from tests.tabletop import scenario


async def dice_and_help(server: Server) -> None:
    ann, bea = server.members(2)
    await ann.press(await ann.slash("roll", dice=f"2d10+{randint(1, 999)}"), "Roll again", "")
    await ann.slash("roll", "odds", dice=f"4d{randint(6, 12)}k3+{randint(1, 999)}", odds=True)
    await ann.slash("roll", "save", dice=f"d100 vs {randint(1, 99)}", save="laser")
    saved = await ann.slash("saved")
    await ann.pick(saved, "Roll")
    await ann.pick(saved, "Delete")
    await ann.slash("roll", "to", dice=f"d100+{randint(1, 999)}", to=bea.actor)
    await bea.press(bea.latest("Show"), "Show", "")
    await ann.slash("check", skill="risk jump", level=4, hours=3)
    await ann.slash("jump", **{"from": "Prenglar"}, to="Zebulon", roll=True)
    page = await ann.slash("help")
    await ann.pick(page, caption(controls_on(page)[0]), place=1)
    await ann.slash("rules", topic="damage")
    await ann.slash("settings", timezone="London", quiet="22:00-08:00")
    await ann.slash("gm tables")
    await ann.type_into(server.commands("roll", "check", "jump", "help", "rules", "settings"))


async def characters(server: Server) -> None:
    ann, bea = server.members(2)
    await ann.slash("character roll", name="Oo", race="Dralasite", area="biosocial")
    await ann.slash("character enter", **ACE, skills=SKILLS, xp=100)
    await ann.slash("character use", name="Ace")
    await ann.slash("character edit", scores="LOG 60")
    await ann.slash("character train", skill="computer")
    await ann.slash("character stamina", change=-5)
    await ann.slash("character credits", change=100)
    await ann.press(await bea.slash("character xp", amount=5, player=ann.actor), "Accept", "")
    for command in ("sheet", "list", "rules"):
        await ann.slash(f"character {command}")
    [file] = (await ann.slash("character export")).attachments
    await bea.slash("character import", file=(file.filename, await file.read()))
    await ann.press(await ann.slash("character delete", name="Oo"), "Delete", "")
    await bea.press(await bea.press(await bea.slash("privacy"), "Delete my data"), "Delete it all")


async def shipyard(server: Server) -> None:
    [ann] = server.members(1)
    bench = await ann.slash("shipyard design", name="Kestrel", like="frigate")
    bench = await ann.press(await ann.pick(bench, "Hull size", place=5), "Equipment", "")
    await ann.submit(await ann.press(bench, "Type systems", ""), systems="laser battery, reflective hull")
    [file] = (await ann.press(bench, "File", "")).attachments
    await ann.slash("shipyard upload", file=(file.filename, (await file.read()).replace(b"Kestrel", b"Merlin")))
    for command in ("show", "share", "delete"):
        await ann.slash(f"shipyard {command}", name="Merlin")
    pasted = await ann.submit(await ann.slash("shipyard paste"), name=fresh_name(), text=EXAMPLE)
    await ann.press(pasted, "Edit", "")
    for command in ("list", "figures"):
        await ann.slash(f"shipyard {command}")
    await ann.slash("battle new", scenario="duel")
    await ann.slash("battle join")
    await ann.type_into(server.commands("shipyard"))
    await ann.slash("character enter", **ACE, skills=SKILLS)
    await ann.type_into(server.commands("character"))


async def tutorial(server: Server) -> None:
    [ann] = server.members(1)
    lesson = await ann.press(await ann.pick(await ann.slash("tutorial"), "Manoeuvre"), "Ready", "")
    for label in ("Odds", "Ship", "Quit"):
        await ann.press(lesson, label)
    lesson = await ann.slash("tutorial")
    while has(lesson, "Ready"):
        lesson = await ann.press(lesson, "Ready", "")
    await ann.press(lesson, "Start a real battle", "")


async def live_question(server: Server) -> None:
    """Only the live pace stops to ask, and offers answers as buttons."""
    gm, ann, bea = server.members(3)
    file = scenario("U1 frigate 0,0 N", "S1 frigate 0,-3 S", rules="classic")
    await gm.slash("battle new", file=("close.toml", file), pace="live")
    for member, side in ((ann, "UPF"), (bea, "Sathar")):
        await member.slash("battle join", side=side)
    await gm.slash("battle start")
    for _ in range(4):
        for member in (ann, bea):
            panel = await member.slash("orders", "(the panel)")
            for control in controls_on(panel):
                if tag_of(control["custom_id"]) == "[panel.answer]":
                    await member.press(panel, caption(control), "")
                    return
        await gm.confirm("gm force")


async def record(server: Server, battles: int) -> None:
    [ann] = server.members(1)
    store, users = server.env.bot.store, (ann.actor.id, *(snowflake() for _ in range(9)))
    for _ in range(battles):
        askers = [Asker(user, ann.channel.id, server.guild.id, utcnow()) for user in sample(users, 2)]
        with store.write() as db:
            crowd.seat_and_start(store, askers, "duel")
            ending.concede(store, askers[0])
            outbox.discard(db, ann.channel.id)
    await ann.press(await ann.slash("record"), "Older", "")


SCRIPTS = (dice_and_help, characters, shipyard, tutorial, live_question)
