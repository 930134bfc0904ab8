"""A small campaign for tests, and ways to play it and to use its menus."""

from engine import referee
from engine.campaign.battles.battlefield import assign_crews
from engine.campaign.battles.results import apply_result
from engine.campaign.model.state import load, save
from engine.campaign.orders.sheets import give
from engine.campaign.play import rounds
from engine.campaign.setup.library import read_campaign, set_up
from engine.computer.cadet import close_in
from engine.scenarios import setup
from engine.shipyard.catalogue import standard_catalogue
from games.store import campaigns, sessions
from tests.tabletop import come_what_may, public, say

# Home - Mid - Hive in a line, with Far 14 ly from Home, and Void on no route.
MAP = """
name = "Trial"
system = [
    { name = "Home", at = [0, 0], yard = "I", planets = ["Terra"] },
    { name = "Mid", at = [5, 0], income = 50000 },
    { name = "Hive", at = [10, 0], yard = "III" },
    { name = "Far", at = [0, 14] },
    { name = "Void", at = [0, -4] },
]
route = [{ between = ["Home", "Mid"] }, { between = ["Mid", "Hive"] }, { between = ["Home", "Far"] }]
"""
WAR = (
    MAP
    + """
side = [
    { name = "UPF", credits = 5000000, holds = ["Home"] },
    { name = "Sathar", credits = 1000000, holds = ["Hive"] },
]
victory = [{ hold = ["Home", "Hive"] }]

[settings]
build_days = 2
idle_rounds = 1
settle_at = 100
slips = 3

[[fleet]]
side = "UPF"
name = "First"
at = "Home"
ships = [{ name = "Pelor", class = "frigate" }, { name = "Dagger", class = "assault scout" }]

[[fleet]]
side = "Sathar"
name = "Fang"
at = "Hive"
ships = [{ name = "Viper", class = "destroyer" }]
"""
)
RELL = {"name": "Rell", "race": "Vrusk", "area": "technological", "scores": "40 40 50 50 60 70 45 45"}


class Rolls:
    """Every die shows this, or its highest face."""

    def __init__(self, value):
        self.value = value

    def roll(self, key, sides):
        return min(self.value, sides)


class War:
    def __init__(self, text=WAR, file=None, secret="the test's secret"):
        self.campaign = set_up(file or read_campaign(text.encode()), secret, standard_catalogue(), {})
        self.characters = {}

    @property
    def world(self):
        return self.campaign.world

    @property
    def upf(self):
        return self.campaign.sides["UPF"]

    @property
    def sathar(self):
        return self.campaign.sides["Sathar"]

    def fleet(self, name):
        return next(fleet for side in self.campaign.sides.values() for fleet in side.fleets if fleet.name == name)

    def vessel(self, name):
        return next(ship for side in self.campaign.sides.values() for ship in side.vessels() if ship.name == name)

    def order(self, text, side="UPF", designs=None):
        return give(self.campaign, side, text, designs or {}, self.characters).echo

    def meet(self, roll=None, computers=None):
        """Plays the round up to its battles, and sets them up."""
        battles = {}
        for each in rounds.play(self.campaign, computers or {}, self.characters, roll and Rolls(roll)):
            battles[each.system] = setup.set_up(each.scenario, secret=f"{self.campaign.secret}{self.world.round}")
            assign_crews(self.campaign, each.system, self.characters, battles[each.system])
        return battles

    def close(self):
        rounds.close(self.campaign)
        self.campaign = load(save(self.campaign))

    def play(self, times=1, roll=None, computers=None):
        for _ in range(times):
            for system, battle in self.meet(roll, computers).items():
                apply_result(self.campaign, system, fight(battle))
            self.close()


def fight(battle):
    referee.advance(battle)
    while not battle.result:
        for side in battle.awaited:
            if sheet := close_in(referee.view(battle, side)):
                referee.give_orders(battle, side, sheet)
        referee.advance(battle)
    return battle


def menus(message):
    rows = (row if isinstance(row, dict) else row.to_dict() for row in message.components)
    return [control for row in rows for control in row["components"] if "options" in control]


async def pick(member, message, placeholder, *labels):
    """Chooses from one of a message's menus, by the starts of its placeholder and labels."""
    menu = next(each for each in menus(message) if each["placeholder"].startswith(placeholder))
    values = [next(each["value"] for each in menu["options"] if each["label"].startswith(label)) for label in labels]
    return (await member.select(message, values, custom_id=menu["custom_id"])).response


async def begin(channel, gm, upf, sathar, text=WAR, **options):
    """The computer plays a side that is None."""
    await gm.slash(channel, "campaign new", **options, **({"file": ("war.toml", text.encode())} if text else {}))
    for side, member in (("UPF", upf), ("Sathar", sathar)):
        await (member or gm).slash(channel, "campaign join" if member else "campaign computer", side=side)
    assert "has started" in await say(gm, channel, "campaign start")


async def play(channel, *sheets):
    """Pairs of a member and their orders, after which each is ready."""
    for member, text in sheets:
        assert "orders saved" in await say(member, channel, "campaign orders", text=text)
        await member.slash(channel, "campaign ready")


def said(channel):
    return "\n".join(message.content for message in public(channel))


def stored(env, number=1):
    with env.bot.store.read() as db:
        return campaigns.get(db, number)


async def until(env, done):
    """Lets the clock tick, as it must for the computer to fight itself."""
    for _ in range(60):
        if done():
            return
        await env.wait(seconds=30)
    raise AssertionError("It never happened")


def session_of(env, number):
    with env.bot.store.read() as db:
        return sessions.get(db, number)


async def play_out(env, channel, players, give_orders=None):
    """Everyone is ready whenever awaited, in the campaign and in each thread. Returns the threads fought in."""
    threads = set()
    for _ in range(2000):
        war = session_of(env, 1)
        if war.status == "over":
            return threads
        games = [session_of(env, number) for number in war.children] or [war]
        waiting = [(game, seat) for game in games for seat in game.waiting_for]
        if not waiting:
            await env.wait(seconds=30)
            continue
        game, seat = waiting[0]
        member = next(each for each in players if each.id == seat.user)
        if give_orders:
            await give_orders(member, game, seat.side)
        if game is war:
            await member.slash(channel, "campaign ready")
        else:
            thread = next(each for each in channel.threads if each.id == game.channel)
            threads.add(thread.id)
            await come_what_may(member, member.slash(thread, "ready"))
    raise AssertionError("The war did not end")
