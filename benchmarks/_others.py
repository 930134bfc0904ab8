"""The commands and controls that need no battle of a given size."""

from benchmarks._battles import ACE, SKILLS
from benchmarks._stopwatch import Server, caption, controls_on, tag_of
from tests.campaigning import WAR
from tests.tabletop import scenario


async def dice_and_help(server: Server) -> None:
    [ann] = server.members(1)
    await ann.press(await ann.slash("roll", dice="2d10+5"), "Roll again", "")
    await ann.slash("roll", "odds", dice="4d6k3", odds=True)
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


async def campaign(server: Server) -> None:
    gm, ann, bea = server.members(3)
    await gm.slash("campaign files")
    await ann.press(await gm.slash("campaign new"), "Join UPF", "")
    await bea.slash("campaign join", side="Sathar")
    await gm.slash("campaign start")
    await ann.slash("character enter", **ACE, skills=SKILLS)
    await ann.slash("campaign crew", ship="Scimitar", station="pilot")
    panel = await ann.press(ann.latest("Fleet orders"), "Fleet orders", "")
    panel = await ann.pick(await ann.pick(panel, "Split"), "Orders for")
    await ann.press(await ann.pick(panel, "A fleet", "Yard"), "My fleets", "")
    await ann.slash("campaign orders", text="all: hold")
    await ann.press(ann.latest("Ready"), "Ready", "")
    await bea.slash("campaign ready", "(the last, which plays on)")
    for command in ("status", "orders", "ledger", "log", "pause", "resume"):
        await (gm if command in ("pause", "resume") else ann).slash(f"campaign {command}")
    await ann.type_into(server.commands("campaign"), ship="Scimitar")
    await gm.confirm("campaign undo")
    await gm.slash("campaign edit", what="credits", side="UPF", value="100")
    await bea.slash("campaign leave")
    await gm.slash("campaign computer", side="Sathar")
    await ann.slash("campaign ready", "(against the computer)")
    await ann.slash("campaign battles", fought_by="captains")
    await ann.press(await ann.slash("campaign concede"), "Cancel", "")
    await gm.confirm("campaign end")


async def campaign_battle(server: Server) -> None:
    gm, ann, bea = server.members(3)
    await gm.slash("campaign new", file=("war.toml", WAR.encode()))
    for member, side in ((ann, "UPF"), (bea, "Sathar")):
        await member.slash("campaign join", side=side)
    await gm.slash("campaign start")
    await ann.slash("campaign orders", text="jump Mid")
    await bea.slash("campaign orders", text="jump Mid")
    await ann.slash("campaign ready")
    await bea.slash("campaign ready", "(the last, which opens a battle)")
    await ann.press(ann.latest("Leave it"), "Leave it", "")


SCRIPTS = (dice_and_help, characters, shipyard, tutorial, live_question, campaign, campaign_battle)
