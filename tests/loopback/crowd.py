"""Fills a database as a busy host's would be, through the same functions that the commands call."""

from dataclasses import dataclass
from datetime import timedelta

from discord.utils import utcnow

from games.battles import ending, opening, orders
from games.records.sessions import Asker
from games.sessions import access, seats
from games.store import outbox
from tests.loopback.world import GUILD, Channel, snowflake


@dataclass
class Battle:
    channel: Channel
    users: list[int]

    def reports(self):
        return [post for post in self.channel.posts if post.button("Details")]


def start(store, channel, scenario="convoy", *, file=None, rules=None, computer=None, deadline=None, now=None):
    """The computer, if any, takes the second side."""
    users = [snowflake() for _ in range(1 if computer else 2)]
    askers = [Asker(user, channel.id, GUILD, now or utcnow()) for user in users]
    seat_and_start(store, askers, scenario, file=file, rules=rules, computer=computer, deadline=deadline)
    return Battle(channel, users)


def seat_and_start(store, askers, scenario, *, file=None, rules=None, computer=None, deadline=None):
    with store.write() as db:
        plan = opening.draw_up(store, askers[0], None if file else scenario, file, rules, "", "turn")
        opening.open_lobby(store, askers[0], plan, deadline)
        for asker in askers:
            seats.change(store, asker, "battle", seats.join, None)
        if computer:
            seats.change(store, askers[0], "battle", seats.seat_computer, None, computer)
        opening.start(store, askers[0])
        outbox.discard(db, askers[0].channel)


def store_finished(store, count):
    """Duels of a turn or two, each then conceded."""
    with store.write() as db:
        for number in range(count):
            battle = start(store, Channel(), "duel")
            askers = [Asker(user, battle.channel.id, GUILD, utcnow()) for user in battle.users]
            for asker in askers * (1 + number % 2):
                if access.look_up(store, asker, "battle").status != "over":
                    orders.ready(store, asker)
            if access.look_up(store, askers[0], "battle").status != "over":
                ending.concede(store, askers[0])
            outbox.discard(db, battle.channel.id)


def play_a_turn(store, battle):
    with store.write() as db:
        for user in battle.users:
            orders.ready(store, Asker(user, battle.channel.id, GUILD, utcnow()))
        outbox.discard(db, battle.channel.id)


def start_falling_due(store, channel, when, file=None):
    """A battle against the admiral, whose player lets the deadline pass."""
    return start(store, channel, file=file, computer="admiral", deadline="1h", now=when - timedelta(hours=1))


def armada(ships, name="Armada"):
    """A scenario file of two fleets of destroyers, in range of each other."""
    entries = (
        f'[[ship]]\ntag = "{side[0]}{number + 1}"\nclass = "destroyer"\nside = "{side}"\n'
        f'at = [{number % 20}, {sign * (8 + number // 20)}]\nfacing = "{facing}"\n'
        for side, sign, facing in [("UPF", 1, "N"), ("Sathar", -1, "S")]
        for number in range(ships // 2)
    )
    return (f'name = "{name}"\n' + "".join(entries)).encode()
