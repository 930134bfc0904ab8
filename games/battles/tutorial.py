"""The guided battle: a real one against the cadet, in no channel, so that only its player sees it."""

from functools import cache

from msgspec import Struct, field

import data
from engine.reading import read_toml
from engine.scenarios.format import Scenario
from engine.scenarios.setup import set_up
from games.battles import opening
from games.battles.looking import Sight
from games.sittings import seats
from games.sittings.records import Asker, Sitting
from games.store import Db, Store, sittings


class Lesson(Struct, forbid_unknown_fields=True):
    title: str
    task: str
    awaits: str | None = None  # a kind of order
    done: str = ""


class Course(Struct, forbid_unknown_fields=True):
    secret: str
    opponent: str
    farewell: str
    scenario: Scenario
    lessons: list[Lesson] = field(name="lesson")


@cache
def course() -> Course:
    return read_toml(data.read("tutorial.toml"), Course, "tutorial")


def begin(store: Store, asker: Asker) -> Sitting:
    """It takes the place of the asker's last tutorial."""
    battle = set_up(course().scenario, secret=course().secret, pace="turn")
    player, enemy = battle.sides
    with store.write() as db:
        _discard(db, asker.user)
        sitting = opening.create(db, battle, None, None, asker.user, None, asker.now)
        seats.sit(sitting, asker.user, player)
        sitting.computers[enemy] = course().opponent
        opening.begin(db, sitting, asker.now)
        sittings.save(db, sitting)
    return sitting


def leave(store: Store, user: int) -> None:
    with store.write() as db:
        _discard(db, user)


def _discard(db: Db, user: int) -> None:
    for sitting in sittings.naming(db, user, open_only=False):
        if (sitting.title, sitting.gm, sitting.guild, sitting.channel) == (course().scenario.name, user, None, None):
            sittings.delete(db, sitting.id)


def lesson(sight: Sight) -> tuple[str, str]:
    """The heading and the words for this stop."""
    lessons = course().lessons
    number = min(sight.view.turn, len(lessons))
    now = lessons[number - 1]
    done = any(order.kind == now.awaits for orders in sight.view.own.orders.values() for order in orders)
    return f"Lesson {number} of {len(lessons)}: {now.title}", now.done if done else now.task
