"""Battles for tests: `Game` drives the games layer, and the functions below it drive slash commands."""

from datetime import UTC, datetime, timedelta

import msgspec

from engine.model.battle import save
from games.battles import looking, opening, orders, rewind, stops
from games.records.sessions import Asker
from games.sessions import access, clock, seats
from games.sessions.notices import Notice
from games.store import outbox

GM, ANN, ABE, BEA, BEN, OUTSIDER = 1, 11, 12, 21, 22, 99
GUILD, CHANNEL = 5, 7
START = datetime(2027, 3, 1, 12, tzinfo=UTC)


def scenario(*ships, rules="vector", extra=""):
    """Ships as `U1 frigate 0,0 N`, with the side taken from the tag's letter."""
    sides = {"U": "UPF", "S": "Sathar", "P": "Pirates"}
    text = f'name = "Trial"\nrules = "{rules}"\n{extra}\n'
    for ship in ships:
        tag, *class_name, at, facing = ship.split()
        text += f'[[ship]]\ntag = "{tag}"\nclass = "{" ".join(class_name)}"\nside = "{sides[tag[0]]}"\n'
        text += f'at = [{at}]\nfacing = "{facing}"\n'
    return text.encode()


# Too far apart to fire, so that a test can play as many turns as it likes.
APART = ("U1 frigate 0,0 N", "U2 minelayer 2,0 N", "S1 frigate 0,-200 S", "S2 minelayer 2,-200 S")
# A fight in the first turn, with reserves so that it goes on whatever is rolled.
CLOSE = ("U1 heavy cruiser 0,0 N", "S1 minelayer 0,-40 S", "S2 fighter 1,-3 S", "U2 frigate 500,0 N")


class Game:
    def __init__(
        self, store, ships=APART, *, teams=None, rules="vector", options="", pace="turn", deadline=None, gm=GM,
        channel=CHANNEL, now=START, start=True, extra="", refereed=False,
    ):  # fmt: skip
        self.store, self.channel, self.now = store, channel, now
        plan = opening.draw_up(
            store, self.by(gm), None, scenario(*ships, rules=rules, extra=extra), None, options, pace
        )
        lobby = opening.open_lobby(store, self.by(gm), plan, deadline, secret="the test's secret", refereed=refereed)
        self.id = lobby.session.id
        for side, team in (teams or {"UPF": [ANN], "Sathar": [BEA]}).items():
            for user in team:
                self.seats(user, seats.join, side)
            if not team:
                self.seats(gm, seats.seat_computer, side, "cadet")
        if start:
            opening.start(store, self.by(gm))

    def by(self, user, **more):
        return Asker(user, self.channel, GUILD, self.now, **more)

    def do(self, function, user, *args):
        return function(self.store, self.by(user), *args)

    def seats(self, user, action, *args):
        return self.do(seats.change, user, "battle", action, *args)

    @property
    def session(self):
        return access.look_up(self.store, self.by(GM, game=self.id), "battle")

    @property
    def battle(self):
        with self.store.read() as db:
            return stops.current(db, self.session)

    @property
    def state(self):
        return save(self.battle)

    def view(self, user):
        return self.do(looking.look, user).view

    def events(self, user=OUTSIDER):
        return looking.events(self.store, self.do(looking.look, user))

    def order(self, user, text):
        return self.do(orders.give, user, text).echo

    def ready(self, *users):
        return [self.do(orders.ready, user).how for user in users][-1]

    def play(self):
        self.ready(*(seat.user for seat in self.session.waiting_for))

    def rewind(self, user=GM, to=None):
        self.do(rewind.rewind, user, self.do(rewind.rewind_target, user, to).number)

    def wait(self, **span):
        """Moves the clock on, and runs what has fallen due."""
        self.now += timedelta(**span)
        for job in clock.due_jobs(self.store, self.now):
            job(self.store, self.now)

    def posts(self, kind, target=None):
        with self.store.read() as db:
            rows = outbox.waiting(db, target or self.channel)
        return [msgspec.json.decode(row.payload, type=kind) for row in rows if row.kind == outbox.kind_of(kind)]

    def notices(self):
        return ["".join(map(_plain, notice.words)) for notice in self.posts(Notice)]


def _plain(word):
    return word if isinstance(word, str) else f"<{msgspec.structs.astuple(word)[0]}>"


async def begin(channel, gm, teams, **options):
    """Opens and starts a battle. `teams` gives each side's members; the computer plays a side with none.

    It is a duel unless the options say otherwise, since a skirmish is never the same twice."""
    if options.keys().isdisjoint({"file", "fleets", "points"}):
        options.setdefault("scenario", "duel")
    await gm.slash(channel, "battle new", **options)
    for side, team in teams.items():
        for member in team:
            await member.slash(channel, "battle join", side=side)
        if not team:
            await gm.slash(channel, "battle computer", side=side, level="cadet")
    assert "has started" in await say(gm, channel, "battle start")


async def say(member, channel, command, **options):
    return text_of(await member.slash(channel, command, **options))


async def come_what_may(member, pressing):
    """Presses Ready, and goes on past any warning of a crash or a break-up."""
    for message in answers(await pressing):
        if "Not ready yet" in message.content:
            await member.click(message, label="Ready anyway")


def answers(result):
    """Slow work is acknowledged first, so its answer may come as a follow-up."""
    return list(filter(None, [result.response, *result.followups]))


def text_of(result):
    return "\n".join(message.content for message in answers(result))


def files_of(result):
    return [file for message in answers(result) for file in message.attachments]


async def confirm(member, channel, command, **options):
    return text_of(await member.click((await member.slash(channel, command, **options)).response, label="Confirm"))


def labels(message):
    return [control.label for row in message.components for control in row.children if hasattr(control, "label")]


def with_button(channel, label):
    """The public messages that have such a button, oldest first."""
    return [message for message in public(channel) if label in labels(message)]


def public(channel):
    return [message for message in channel.history() if not message.flags.ephemeral]
