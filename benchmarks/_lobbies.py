"""A lobby's menus and its points shop."""

import random

from benchmarks._fleets import fleets_file, fresh_name
from benchmarks._stopwatch import Server
from engine.rulesets.registry import RULE_SETS
from engine.scenarios.skirmish import fleet_price

MENU = "Change the battle"
MOST_BOUGHT = 20


async def editing(server: Server, rules: str, ships: int, rng: random.Random) -> None:
    [gm] = server.members(1)
    lobby = await gm.slash("battle new", file=("fleets.toml", fleets_file(ships, rng)), rules=rules)
    lobby = await gm.press(await gm.press(lobby, "Add computer", ""), "Back", "")
    await gm.pick(lobby, MENU, "Save")
    lobby = await gm.submit(await gm.pick(lobby, MENU, "Title"), "story", title=fresh_name(), text=fresh_name())
    page = await gm.pick(lobby, MENU, "Ships of UPF")
    page = await gm.pick(await gm.pick(page, "Add to"), "Remove")
    page = await gm.submit(await gm.pick(page, "Rename"), "ship", text=fresh_name())
    page = await gm.pick(await gm.press(page, "Terrain"), "Terrain", "Add")
    for menu in ("Who defends", "Opening range", "Opening speed"):
        page = await gm.pick(page, menu, place=1)
    page = await gm.press(page, "Rules")
    for menu in ("Optional rules", "Pace", "Deadline"):
        page = await gm.pick(page, menu, place=1)
    page = await gm.pick(page, "Rules", f"Rules: {rules}", variant="Rules")
    page = await gm.pick(await gm.press(page, "Done"), MENU, "Add a side")
    page = await gm.submit(await gm.press(page, "Type the fleet", ""), "fleet", text="2 frigates")
    page = await gm.pick(page, "Start", variant="Start again with")
    page = await gm.pick(await gm.press(page, "Done"), MENU, "The side", -1)
    page = await gm.submit(
        await gm.press(await gm.pick(page, "Allies", place=1), "Rename", ""), "side", text=fresh_name()
    )
    lobby = await gm.pick(await gm.press(page, "Remove", ""), MENU, "Referee it")
    await gm.pick(lobby, MENU, "Draw new fleets")


async def shopping(server: Server, rules: str, ships: int, rng: random.Random) -> None:
    [ann] = server.members(1)
    scouts = min(ships // 2, MOST_BOUGHT)
    budget = fleet_price(["assault scout"] * (scouts + 1), RULE_SETS[rules])
    lobby = await ann.slash("battle new", "points", points=budget, rules=rules)
    await ann.slash("battle join", side="UPF")
    shop = await ann.pick(await ann.pick(await ann.press(lobby, "Buy ships", ""), "Buy one"), "Sell one")
    shop = await ann.submit(await ann.press(shop, "Type the fleet", ""), text=f"{scouts} assault scouts")
    await ann.press(shop, "Done", "")
    await ann.slash("battle computer", side="Sathar")
    await ann.slash("battle start", "(the computer buys)")
