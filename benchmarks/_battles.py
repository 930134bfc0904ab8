"""An evening that uses every command and control of a battle, and a battle of a hundred turns."""

import random

from benchmarks._fleets import fleets_file
from benchmarks._stopwatch import Member, Server, caption, controls_on, has, tag_of

ACE = {"name": "Ace", "race": "Human", "area": "military", "scores": "50 50 50 50 50 50 50 50"}
SKILLS = "technician 2, computer 2, piloting 2"
MOST_TURNS_TO_A_SHOT = 6
PIRATE = b'\n[[ship]]\ntag = "P1"\nclass = "frigate"\nside = "Pirates"\nat = [900, 0]'


async def evening(server: Server, rules: str, ships: int, rng: random.Random) -> None:
    gm, ann, bea, sub = server.members(4)
    await _lobby(gm, ann, bea, fleets_file(ships, rng, gap=14, flagships=True), rules)
    await _panel(ann)
    await _typed_orders(ann, bea, ships)
    await _fight(ann, bea)
    await look(server, gm, ann)
    await _umpire(gm, ann, bea)
    await _seats(gm, ann, bea, sub)
    await _finish(server, gm, ann)


async def refereed(server: Server, rules: str, ships: int, rng: random.Random) -> None:
    gm, ann = server.members(2)
    file = fleets_file(ships, rng, gap=400) + PIRATE
    await gm.slash("battle new", file=("fleets.toml", file), rules=rules, pace="turn", referee=True)
    await ann.slash("battle join", side="UPF")
    await gm.slash("battle start")
    await gm.slash("gm planet", at="-40,0")
    await gm.slash("gm spawn", **{"class": "frigate"}, side="UPF", at="-40,-3", facing="S", speed=9, tag="X1")
    await ann.slash("orders", "(one ship)", text="X1: coast")
    await ann.press(await ann.slash("ready"), "Ready anyway", "")
    await gm.confirm("gm destroy", ship="X1")
    await gm.press(await gm.slash("orders", "(the panel)"), "Ready until contact", "")
    await gm.slash("gm stance", side="Pirates", stance="neutral")
    await gm.confirm("gm end", winner="UPF")


async def _lobby(gm: Member, ann: Member, bea: Member, file: bytes, rules: str) -> None:
    terms = {"file": ("fleets.toml", file), "rules": rules, "pace": "turn"}
    lobby = await gm.slash("battle new", **terms)
    await ann.press(lobby, "Join UPF", "")
    await gm.press(lobby, "Add computer", "")
    await gm.press(lobby, "Admiral", "")
    await ann.slash("shipyard design", name="Kestrel", hull_size=12, add="2 laser batteries, reflective hull")
    await ann.slash("shipyard field", name="Kestrel")
    await ann.press(lobby, "Leave", "")
    # The design took the flagship's place, so the battle is fought from a second lobby.
    await gm.press(await gm.slash("gm end"), "Confirm", "/gm end (a lobby)")
    lobby = await gm.slash("battle new", **terms)
    await ann.slash("battle join", side="UPF")
    await bea.slash("battle join", side="Sathar")
    await ann.slash("character enter", **ACE, skills=SKILLS)
    await ann.slash("character crew", ship="U1", station="pilot")
    await gm.press(lobby, "Start", "")


async def _panel(ann: Member) -> None:
    await ann.slash("orders", "(the panel)")
    panel = await ann.press(ann.latest("Orders"), "Orders", "")
    for menu in ("Manoeuvre", "Target"):
        panel = await ann.pick(panel, menu)
    panel = await ann.pick(panel, "Doctrine", "Standard")
    panel = await ann.press(await ann.pick(await ann.pick(panel, "Doctrine", "Timed fire"), "When to fire"), "Done")
    panel = await (ann.press(panel, "Preview") if has(panel, "Preview") else ann.pick(panel, "Doctrine", "Preview"))
    panel = await ann.press(await ann.press(panel, "Arcs"), "Back")
    panel = await ann.press(await ann.press(panel, "Suggest"), "Use it", "")
    if has(panel, "Ship"):
        panel = await ann.pick(panel, "Ship", "U1")
    panel = await ann.submit(await ann.pick(panel, "Manoeuvre", "Go to a place"), place="3,3")
    panel = await ann.submit(await ann.press(panel, "Edit", ""), sheet="U1: intercept S1; fire at S1")
    pad = await ann.press(panel, "Plot")
    step = next(control for control in controls_on(pad) if tag_of(control["custom_id"]) == "[panel.step]")
    await ann.press(pad, caption(step), "")
    question = await ann.pick(await ann.slash("orders", "(the panel)"), "Doctrine", "Surrender")
    if has(question, "Ship"):
        question = await ann.pick(question, "Ship", "U1")
    await ann.press(question, "Surrender", "")
    await ann.slash("orders", "undo", text="undo")
    await ann.press(await ann.slash("orders", "(misspelt)", text="U1 skedoodle and run away"), "Use this", "")


async def _typed_orders(ann: Member, bea: Member, ships: int) -> None:
    for member, own, enemy in ((bea, "S", "U"), (ann, "U", "S")):
        sheet = "; ".join(f"{own}{n}: intercept {enemy}{n}; fire at {enemy}{n}" for n in range(1, ships // 2 + 1))
        saved = await member.slash("orders", "(a line for each ship)", text=sheet)
        if member not in awaited(ann, bea) or len(awaited(ann, bea)) > 1:
            await member.press(await member.press(saved, "Ready", ""), "Not ready", "")


def awaited(*members: Member) -> list[Member]:
    return [member for member in members if f"<@{member.actor.id}>" in member.latest("Ready").content]


async def play(ann: Member, bea: Member) -> None:
    """Readies whoever is awaited. The last Ready pays for the play, the report and the map."""
    *first, last = awaited(ann, bea)
    for member in first:
        await _ready(member)
    await _ready(last, "(the last, which plays on)")


async def _ready(member: Member, variant: str = "") -> None:
    answer = await member.slash("ready", variant)
    if has(answer, "Ready anyway"):
        await member.press(answer, "Ready anyway", variant)


async def _fight(ann: Member, bea: Member) -> None:
    for _ in range(MOST_TURNS_TO_A_SHOT):
        await play(ann, bea)
        if len(await ann.actor.autocomplete(ann.channel, "why", "shot", "")) > 1:
            return
    raise LookupError("nobody fired")


async def look(server: Server, gm: Member, ann: Member) -> None:
    """All that changes nothing."""
    for command in ("battle status", "battle log", "map", "ship", "odds", "games", "rules"):
        await ann.slash(command)
    await ann.slash("map", "focus arcs", focus="U1", arcs="U1", zoom=2.0)
    await ann.slash("map", "turn", turn=1)
    await ann.slash("battle log", "turns", turns=2)
    why = await ann.slash("why")
    await ann.press(why, "Earlier", "")
    for label in ("Details", "Replay"):
        await ann.press(ann.latest(label), label, "")
    await ann.type_into(server.commands("battle", "map", "ship", "odds", "why"))
    await gm.type_into(server.commands("gm"))


async def _umpire(gm: Member, ann: Member, bea: Member) -> None:
    await gm.slash("gm look", side="UPF")
    await gm.slash("gm edit", ship="U1", hull=900)
    await gm.slash("gm spawn", **{"class": "frigate"}, side="UPF", at="0,60", tag="X1")
    await gm.confirm("gm remove", ship="X1")
    await gm.slash("gm deadline", deadline="24h")
    await gm.slash("gm pace", pace="auto")
    await ann.slash("battle extend", by="1h")
    await gm.slash("battle pause")
    await gm.slash("battle resume")
    await gm.confirm("gm rewind")
    await gm.confirm("gm force")
    await gm.confirm("gm rewind")
    await ann.slash("battle draw")
    await bea.press(bea.latest("Decline"), "Decline", "")
    await ann.press(await ann.slash("battle concede"), "Cancel", "")


async def _seats(gm: Member, ann: Member, bea: Member, sub: Member) -> None:
    await bea.slash("battle handover", to=sub.actor)
    await sub.slash("battle leave")
    await bea.press(bea.latest("Take the seat"), "Take the seat", "")
    await gm.slash("gm seat", user=bea.actor)
    await gm.press(gm.latest("Let the computer play"), "Let the computer play", "(which may play its move)")
    await ann.slash("ready", "(against the admiral)")


async def _finish(server: Server, gm: Member, ann: Member) -> None:
    export = (await gm.slash("battle export")).attachments[0]
    host, rival = server.members(2)
    await host.slash("gm import", file=(export.filename, await export.read()))
    await rival.slash("battle join", side="UPF")
    await host.slash("battle computer", side="Sathar")
    await host.slash("battle start")
    await host.slash("gm transfer", user=rival.actor)
    await rival.confirm("gm end")
    for label in ("Everyone's orders", "Export"):
        await host.press(host.latest(label), label, "")
    await gm.slash("gm move", channel=host.channel)
    ann.channel = host.channel
    await ann.confirm("battle concede")
    ending = ann.latest("Replay it all")
    await ann.press(ending, "Replay it all", "(the whole battle)")
    for label in ("What cost most", "Each ship", "Rematch"):
        if has(ending, label):
            await ann.press(ending, label, "")


async def long_battle(server: Server, rng: random.Random, turns: tuple[int, int], repeats: int) -> None:
    """Two fleets coast together, so that only the battle's age changes. A rewind takes back each timed turn's fire."""
    gm, ann, bea = server.members(3)
    with server.watch.at(""):
        file = fleets_file(20, rng, turn_limit=200, abreast=True)
        await gm.slash("battle new", file=("fleets.toml", file), rules="vector", pace="turn")
        for member, side in ((ann, "UPF"), (bea, "Sathar")):
            await member.slash("battle join", side=side)
        await gm.slash("battle start")
        await ann.slash("orders", text="all: hold fire")
        await bea.slash("orders", text="all: hold fire")
    for turn in range(1, max(turns) + 1):
        for _ in range(repeats if turn in turns else 0):
            await server.env.wait(minutes=5)  # for the limits on costly commands
            with server.watch.at(f"turn {turn}"):
                await ann.slash("orders", text="all: fire")
                await ann.slash("orders", "(the panel)")
                await play(ann, bea)
                await look(server, gm, ann)
                await gm.confirm("gm rewind")
                await ann.slash("orders", text="all: hold fire")
        with server.watch.at(""):
            await play(ann, bea)
