"""A party's table, driven through slash commands."""

from discord.utils import utcnow

from games.battles import stops
from games.records.sessions import Asker
from games.store import characters, parties, party_log, sessions
from tests.tabletop import confirm, say

SKILLS = "technician 6, computer 6, robotics 2, beam weapons 6"


class Table:
    def __init__(self, env, channel, referee):
        self.env, self.channel, self.referee = env, channel, referee

    async def say(self, member, command, /, **options):
        return await say(member, self.channel, command, **options)

    async def decree(self, command, /, **options):
        return await self.say(self.referee, command, **options)

    async def sign_on(self, member, name, skill, station):
        sheet = {"race": "Human", "area": "technological", "scores": "50 " * 8, "skills": f"{SKILLS}, {skill}"}
        await self.say(member, "character enter", name=name, **sheet)
        await self.say(member, "party join")
        assert f"{name} is now the {station}" in await self.say(member, "party station", station=station)

    async def fight(self, **damage):
        """Starts a battle with a corvette, in which the party's ship takes this damage."""
        await self.decree("party encounter", enemy="corvette")
        assert "has started" in await self.decree("battle start")
        if damage:
            await self.decree("gm edit", ship="Gullwind", **damage)

    async def pirates_concede(self):
        await confirm(self.referee, self.channel, "battle concede")

    def asker(self, member):
        return Asker(member.id, self.channel.id, self.group.guild, utcnow())

    def read(self, function, *args):
        with self.env.bot.store.read() as db:
            return function(db, *args)

    @property
    def group(self):
        return self.read(parties.in_channel, self.channel.id)

    @property
    def party(self):
        return self.read(parties.books, self.group.id)

    @property
    def ship(self):
        return self.party.ships[1]

    @property
    def log(self):
        return [line for entry in reversed(self.read(party_log.entries, self.group.id)) for line in entry.lines]

    @property
    def session(self):
        return self.read(sessions.in_channel, "battle", self.channel.id)

    @property
    def battle(self):
        return self.read(stops.current, self.session)

    def character(self, member):
        return self.read(characters.owned, member.id)[0].character
