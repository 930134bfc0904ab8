"""The soak's simulated players. Each game remembers what its players were told, and checks that against the store."""

import asyncio
import json
from collections import Counter

from discord.utils import utcnow

from games.battles import exports, stops, verifying
from games.campaigns import looking
from games.records.battles import Sheet
from games.records.sessions import Asker
from games.store import battles, campaigns, characters, parties, party_log, sessions
from tests.campaigning import RELL
from tests.loopback.process import until
from tests.loopback.world import GUILD

RULE_SETS = ["vector", "classic", "segmented", "newtonian", "miniatures"]
SIDES = ("UPF", "Sathar")
# From the soak's campaign file, and the manual's defaults.
ROUNDS, FRONTS, XP_FOR_A_DRAW, INCOME = 2, 2, 3, 200_000
# From the party's manual. Prenglar's yard mends the 15 hull points in a day, and a pilot of level 3 earns 3 x 25 Cr.
PURSE, XP_FOR_A_WIN, YARD_DAY, WAGE = 10_000, 3 + 2, 1_000, 75
BUDGET = 300


def stop_of(message, label):
    return json.loads(message.button(label)["custom_id"])[2]


def with_button(channel, label):
    return [message for message in channel.posts if message.button(label)]


class Game:
    """`sides` gives each captain's side. The first captain is the GM."""

    def __init__(self, soak, channel, sides):
        self.soak, self.channel, self.sides, self.gm = soak, channel, sides, next(iter(sides))
        self.acknowledged = []

    async def ask(self, user, command, **options):
        return await self.soak.insist(self.soak.discord.slash, user, self.channel, command, **options)

    async def say(self, user, command, **options):
        return (await self.ask(user, command, **options)).text

    async def press(self, user, message, label):
        return await self.soak.insist(self.soak.discord.press, user, message, label)

    async def open(self, kind, **options):
        await self.say(self.gm, f"{kind} new", **options)
        for user, side in self.sides.items():
            await self.say(user, f"{kind} join", side=side)
        await self.prepare()
        await self.say(self.gm, f"{kind} start")

    async def prepare(self):
        """What the captains do in the lobby, once they are seated."""

    async def press_ready(self, users, message):
        """Some press twice."""
        presses = [user for user in users for _ in range(self.soak.random.choice([1, 1, 2]))]
        await asyncio.gather(*(self._go_on(user, message) for user in presses))

    async def _go_on(self, user, message):
        """A warning of a crash or a break-up does not put them off."""
        pressed = await self.press(user, message, "Ready")
        for warning in (reply for reply in pressed.replies if reply.button("Ready anyway")):
            await self.press(user, warning, "Ready anyway")

    def audit_posts(self):
        nonces = [post.nonce for post in self.channel.posts]
        assert len(set(nonces)) == len(nonces), "a post was repeated"


class Battle(Game):
    what = "duels"

    async def play(self):
        await self.open("battle", rules=self.soak.random.choice(RULE_SETS))
        await self.fight()

    def sheet(self, user):
        enemy = "S1" if self.sides[user] == "UPF" else "U1"
        return f"all: intercept {enemy} at {self.soak.random.randint(1, 6)}; {self.signature(user)}"

    def signature(self, user):
        """An order that tells team-mates' sheets apart, and mostly one stop's from the next."""
        return f"stress <= {self.soak.random.randrange(5) * 4 + list(self.sides).index(user)}"

    @property
    def abandoned(self):
        return self.soak.ending

    async def fight(self):
        stop = 1
        while not self.abandoned and await self._play_stop(stop):
            stop += 1

    async def _play_stop(self, stop):
        await until(lambda: len(with_button(self.channel, "Details")) >= stop)
        report = with_button(self.channel, "Details")[stop - 1]
        assert stop_of(report, "Details") == stop, "a report was lost, repeated or out of order"
        if not report.button("Ready"):
            return False
        assert report.pings, "a turn waits for nobody"
        await asyncio.gather(*(self._give_orders(user, stop) for user in report.pings))
        await self.end_stop(stop, report)
        return True

    async def end_stop(self, stop, report):
        await self.press_ready(report.pings, report)

    async def _give_orders(self, user, stop):
        text = self.sheet(user)
        answer = await self.say(user, "orders", text=text)
        assert "Orders saved" in answer, answer
        self.acknowledged.append((stop, self.sides[user], text))

    def audit(self, store):
        with store.read() as db:
            session = sessions.in_channel(db, "battle", self.channel.id)
            chapters = battles.packed(db, session.id, 0).chapters()
        over = session.status == "over"
        assert {seat.user: seat.side for seat in session.seats} == self.sides, "a seat was lost"
        sheets = ((each.heading.number, entry) for each in chapters for entry in each.entries)
        saved = {(stop, entry.side, entry.text) for stop, entry in sheets if isinstance(entry, Sheet)}
        assert saved == set(self.acknowledged), "an order was lost, or saved for another turn"
        ordered = {stop for stop, *_ in self.acknowledged}
        assert ordered == set(range(1, session.stop)), "a turn was played twice, or not at all"
        posted = [stop_of(report, "Details") for report in with_button(self.channel, "Details")]
        assert posted == list(range(1, session.stop + 1)), f"reports were lost, repeated or out of order: {posted}"
        assert len(with_button(self.channel, "Export")) == over, "the last post was lost or repeated"
        self.audit_posts()
        if over:
            name, content, _ = exports.export(store, Asker(self.gm, self.channel.id, GUILD, utcnow()))
            verifying.verify(name, content)
        counts = {self.what: 1, "battles finished and verified": int(over), "reports": len(posted)}
        return Counter(counts | {"acknowledged orders": len(self.acknowledged)})


class TeamBattle(Battle):
    what = "team battles"

    async def play(self):
        await self.open("battle", scenario="teams", rules=self.soak.random.choice(RULE_SETS))
        await self.fight()

    def sheet(self, user):
        return f"all: {self.signature(user)}"


class QuietBattle(Battle):
    """Nobody fires, so that its damage and its XP are known beforehand. It is always played to its end."""

    abandoned = False

    def sheet(self, user):
        return f"all: hold fire; {self.signature(user)}"


class CampaignBattle(QuietBattle):
    what = "campaign battles"


class ConcededBattle(QuietBattle):
    """The GM's side gives up at the second stop."""

    async def end_stop(self, stop, report):
        if stop == 1:
            await super().end_stop(stop, report)
        else:
            await self.press(self.gm, (await self.ask(self.gm, "battle concede")).original, "Confirm")


class PointsBattle(ConcededBattle):
    what = "battles bought with points"
    FLEETS = {"UPF": ["frigate", "fighter"], "Sathar": ["destroyer"]}

    async def play(self):
        await self.open("battle", points=BUDGET, rules=self.soak.random.choice(RULE_SETS))
        await self.fight()

    async def prepare(self):
        for user, side in self.sides.items():
            lobby = (await self.ask(user, "battle status")).original
            shop = (await self.press(user, lobby, "Buy ships")).original
            form = await self.press(user, shop, "Type the fleet")
            await self.soak.insist(self.soak.discord.send_form, user, form, text=", ".join(self.FLEETS[side]))
            assert "It is chosen" in (await self.press(user, shop, "Done")).text

    def audit(self, store):
        with store.read() as db:
            ships = stops.current(db, sessions.in_channel(db, "battle", self.channel.id)).ships.values()
        for side, bought in self.FLEETS.items():
            fielded = [ship.class_name for ship in ships if ship.side == side]
            assert sorted(fielded) == sorted(bought), "a purchase was lost or repeated"
        return super().audit(store)


class Party(ConcededBattle):
    """A party wins a refereed encounter with a damaged ship, has it repaired, and pays its pilot."""

    what = "parties' encounters"
    NAME = "Free Traders"

    def __init__(self, soak, channel, sides):
        referee, self.pilot = sides
        super().__init__(soak, channel, {referee: "Pirates", self.pilot: self.NAME})

    async def play(self):
        await self.say(self.gm, "party new", name=self.NAME, credits=PURSE)
        await self.say(self.gm, "party add", design="frigate", name="Gullwind")
        await self.say(self.pilot, "character enter", **RELL, skills="technician 6, computer 2, piloting 3")
        await self.say(self.pilot, "party join")
        await self.say(self.pilot, "party station", station="pilot")
        await self.say(self.gm, "party encounter", enemy="corvette", rules=self.soak.random.choice(RULE_SETS))
        await self.say(self.gm, "battle start")
        await self.say(self.gm, "gm edit", ship="Gullwind", hull=25)
        await self.fight()
        await self.say(self.pilot, "party repair")
        await self.say(self.pilot, "party wages")

    def audit(self, store):
        with store.read() as db:
            group = parties.in_channel(db, self.channel.id)
            party, entries = parties.books(db, group.id), party_log.entries(db, group.id)
            [pilot] = parties.crew(db, group.id).values()
        [ship] = party.ships.values()
        results = [entry for entry in entries if entry.battle]
        assert len(results) == ship.battles == 1, "a result was written back twice, or not at all"
        assert pilot.xp == ship.xp == XP_FOR_A_WIN, "XP was paid twice, or not at all"
        assert (ship.ship().hull, party.day) == (40, 2), "a repair was made twice, or not at all"
        assert pilot.credits == WAGE and not any(party.owed.values()), "wages were paid twice, or not at all"
        ledger = [line.credits for entry in reversed(entries) for line in entry.lines if line.credits]
        assert ledger == [PURSE, -YARD_DAY, -WAGE] and sum(ledger) == party.credits, f"the ledger is wrong: {ledger}"
        assert len([post for post in self.channel.posts if "In the log of" in post.content]) == 1, "news went astray"
        return super().audit(store)


class Campaign(Game):
    VOYAGES = {"UPF": ("Mail", "Home", "Farm"), "Sathar": ("Post", "Hive", "Nest")}

    async def play(self):
        self.battles = []
        await self.say(self.gm, "character enter", **RELL, skills="computer 3, astrogation 3")
        await self.open("campaign", campaign="stalemate")
        assert "is now" in await self.say(self.gm, "campaign crew", ship="Pelor", station="astrogator")
        for number in range(1, ROUNDS + 1):
            if number == 1 or not self.soak.ending:
                await self._play_round(number)

    def threads(self):
        return [channel for channel in self.soak.discord.channels.values() if channel.parent == self.channel.id]

    async def _play_round(self, number):
        await until(lambda: len(with_button(self.channel, "Ready")) >= number)
        bulletin = with_button(self.channel, "Ready")[number - 1]
        for side, (fleet, *ports) in self.VOYAGES.items():
            user = self.soak.random.choice([user for user in self.sides if self.sides[user] == side])
            answer = await self.say(user, "campaign orders", text=f"{fleet}: jump {ports[number % 2]}")
            assert "orders saved" in answer, answer
            self.acknowledged.append((side, ports[number % 2]))
        await self.press_ready(self.sides, bulletin)
        await until(lambda: len(self.threads()) >= number * FRONTS)
        opened = [CampaignBattle(self.soak, thread, self.sides) for thread in self.threads()[len(self.battles) :]]
        self.battles += opened
        await asyncio.gather(*(battle.fight() for battle in opened))

    def audit(self, store):
        played = len(self.acknowledged) // len(SIDES)
        with store.read() as db:
            session = sessions.in_channel(db, "campaign", self.channel.id)
            campaign = campaigns.get(db, session.id)
            [character] = characters.owned(db, self.gm)
        assert (session.status == "over") == (played == ROUNDS) and not session.children, "a round did not close"
        assert len(self.threads()) == played * FRONTS, "a battle was opened twice, or not at all"
        earned = [ship.xp for side in campaign.sides.values() for ship in side.vessels() if ship.name == "Pelor"]
        assert [character.character.xp, *earned] == [played * XP_FOR_A_DRAW] * 2, "XP was paid twice, or not at all"
        for user, side in self.sides.items():
            view = looking.recall(store, Asker(user, self.channel.id, GUILD, utcnow()), None, ROUNDS + 1)
            arrivals = [item.text for item in view.own.news if "has arrived" in item.text]
            ports = [port for each, port in self.acknowledged if each == side]
            assert len(arrivals) == len(ports) and all(map(str.count, arrivals, ports)), "a fleet's order was lost"
            incomes = [row.credits for row in view.own.ledger if row.note.code == "income"]
            assert incomes == [INCOME] * played, "income was paid twice, or not at all"
        # One opens the campaign. Each round has one for its battles, and one for its close.
        bulletins = with_button(self.channel, "My fleets")
        assert len(bulletins) == 1 + 2 * played, "a bulletin was lost or repeated"
        self.audit_posts()
        counts = {"campaigns": 1, "campaign rounds": played, "acknowledged orders": len(self.acknowledged)}
        return sum((battle.audit(store) for battle in self.battles), Counter(counts))
