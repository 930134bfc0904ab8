"""Every command and control of a party, and the checks that its referee calls for."""

from benchmarks._battles import ACE, SKILLS
from benchmarks._fleets import fresh_name
from benchmarks._stopwatch import Member, Server
from cogs.parties.screens import PAGE


async def adventure(server: Server, size: int) -> None:
    """The party has `size` players, and as many ships."""
    gm, ann, *others = server.members(size + 1)
    names = [fresh_name() for _ in range(size)]
    welcome = await gm.slash("party new", name=fresh_name(), credits=10**9)
    for name in names:
        await gm.slash("party add", design="assault scout", name=name)
    for member in (ann, *others):
        await member.slash("character enter", **ACE | {"name": fresh_name()}, skills=SKILLS)
        await member.press(welcome, "Join", "")
    await ann.slash("party leave")
    await ann.slash("party join")
    await ann.slash("party station", station="pilot", ship=names[0])
    await _voyage(gm, ann, names[0])
    await _panel(gm, ann, names[0])
    await _checks(gm, ann)
    await gm.type_into(server.commands("party"), ship=names[0])
    [export] = (await gm.slash("party export")).attachments
    [host] = server.members(1)
    await host.slash("party import", file=(export.filename, await export.read()))
    await host.press(await host.slash("party disband"), "Disband", "")
    await gm.slash("party encounter", enemy=f"{size} corvettes")
    await gm.slash("battle start")
    await gm.confirm("gm end", winner="Pirates")


async def _voyage(gm: Member, ann: Member, ship: str) -> None:
    await ann.slash("party jump", to="Cassidine")
    await gm.slash("party edit", ship=ship, change="hull 5, AR 1")
    for command in ("repair", "rearm", "refuel", "wages", "ledger"):
        await ann.slash(f"party {command}")
    await ann.slash("party ship", ship=ship)
    await ann.slash("shipyard design", name="Refitted", like="assault scout")
    await ann.slash("party refit", design="Refitted", ship=ship)
    await gm.slash("party xp", amount=5)
    for _ in range(PAGE):
        await gm.slash("party purse", credits="1,000", reason=fresh_name())
    await gm.slash("party undo")
    await ann.press(await ann.slash("party log"), "Earlier", "")


async def _panel(gm: Member, ann: Member, ship: str) -> None:
    await ann.slash("party status")
    panel = await ann.press(ann.latest("Party"), "Party", "")
    panel = await ann.press(await ann.pick(panel, "Look at", "The star map"), "Back", "")
    await ann.slash("party station", "empty", station="pilot", ship=ship, empty=True)
    await ann.pick(await ann.slash("party status"), "Take a station")
    await ann.press(await ann.pick(panel, "Jump to"), "Jump to")
    await ann.submit(await ann.press(await ann.slash("party status"), "Spend", ""), credits="-100")
    await gm.press(await gm.slash("party settings"), "Wages", "")


async def _checks(gm: Member, ann: Member) -> None:
    call = await gm.slash("check", "party", skill="INT", party=True)
    await gm.press(call, "Roll for the rest", "")
    await ann.press(await gm.slash("check", "party", skill="initiative", party=True), "Roll", "")
