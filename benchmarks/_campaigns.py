"""Every command and control of a campaign, in a small war and in the largest that is ready-made."""

from benchmarks._battles import ACE, SKILLS
from benchmarks._stopwatch import Server
from tests.campaigning import WAR

DAYS = 4


async def campaign(server: Server) -> None:
    gm, ann, bea = server.members(3)
    await gm.slash("campaign files")
    await ann.press(await gm.slash("campaign new", deadline="24h"), "Join UPF", "")
    await bea.slash("campaign join", side="Sathar")
    await gm.slash("campaign start")
    await ann.slash("character enter", **ACE, skills=SKILLS)
    await ann.slash("campaign crew", ship="Scimitar", station="pilot")
    panel = await ann.press(ann.latest("Fleet orders"), "Fleet orders", "")
    panel = await ann.pick(await ann.pick(panel, "Split"), "Orders for")
    await ann.press(await ann.pick(panel, "A fleet", "Yard"), "My fleets", "")
    await ann.pick(await ann.slash("campaign orders"), "Stance")
    await ann.slash("campaign orders", text="all: hold")
    await ann.press(ann.latest("Ready"), "Ready", "")
    await bea.slash("campaign ready", "(the last, which plays on)")
    for command in ("status", "orders", "ledger", "log", "pause", "resume"):
        await (gm if command in ("pause", "resume") else ann).slash(f"campaign {command}")
    await ann.type_into(server.commands("campaign"), ship="Scimitar")
    await ann.slash("campaign extend", by="1h")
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
    await ann.press(await ann.slash("campaign orders", text="chart Void"), "Confirm", "")
    await ann.slash("campaign orders", text="jump Mid")
    await bea.slash("campaign orders", text="jump Mid")
    await ann.slash("campaign ready")
    await bea.slash("campaign ready", "(the last, which opens a battle)")
    await ann.press(ann.latest("Leave it"), "Leave it", "")


async def great_war(server: Server) -> None:
    gm, ann, bea, mate = server.members(4)
    await gm.slash("campaign new", campaign="second-sathar-war", options="shatter-drones")
    for member, side in ((ann, "UPF"), (mate, "UPF"), (bea, "Sathar")):
        await member.slash("campaign join", side=side)
    await gm.slash("campaign start")
    await bea.pick(await bea.pick(await bea.slash("campaign orders"), "A fleet", "Shatter"), "Make them drones")
    [fleet, *_] = await ann.actor.autocomplete(ann.channel, "campaign assign", "fleets", "")
    await ann.slash("campaign assign", fleets=fleet["value"], to=mate.actor)
    await mate.slash("campaign leave")
    await bea.slash("campaign leave")
    await gm.slash("campaign computer", side="Sathar")
    await ann.slash("campaign battles", fought_by="computer")
    for _ in range(DAYS):
        await ann.slash("campaign ready", "(against the computer)")
    await ann.pick(await ann.slash("campaign orders"), "Orders for")
    for command in ("status", "log"):
        await ann.slash(f"campaign {command}")
    await ann.type_into(server.commands("campaign"), ship="Zamra")
    await gm.confirm("campaign undo")
    [export] = (await gm.slash("campaign export", whole=True)).attachments
    [host] = server.members(1)
    await host.slash("gm import", "(a campaign)", file=(export.filename, await export.read()))
