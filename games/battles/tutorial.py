"""The guided battle: a real one against the cadet, in no channel, so that only its player sees it."""

from functools import cache

from msgspec import Struct, field

import data
from engine.common.user_input import read_toml
from engine.scenarios.format import Scenario
from engine.scenarios.setup import set_up
from games.battles import opening
from games.battles.looking import Viewer
from games.records.sessions import Asker, Session
from games.sessions import seats
from games.store import Db, Store, sessions


class Lesson(Struct, forbid_unknown_fields=True):
    title: str
    task: str
    awaits: str | None = None  # a kind of order
    done: str = ""


class Syllabus(Struct, forbid_unknown_fields=True):
    secret: str
    opponent: str
    farewell: str
    scenario: Scenario
    lessons: list[Lesson] = field(name="lesson")


@cache
def course() -> Syllabus:
    return read_toml(data.read("tutorial.toml"), Syllabus, "tutorial")


def begin(store: Store, asker: Asker) -> Session:
    """It takes the place of the asker's last tutorial."""
    battle = set_up(course().scenario, secret=course().secret, pace="turn")
    player, enemy = battle.sides
    with store.write() as db:
        _discard(db, asker.user)
        session = opening.create(db, battle, None, None, asker.user, None, asker.now)
        seats.sit(session, asker.user, player)
        session.computers[enemy] = course().opponent
        opening.begin(db, session, asker.now)
        sessions.save(db, session)
    return session


def leave(store: Store, user: int) -> None:
    with store.write() as db:
        _discard(db, user)


def _discard(db: Db, user: int) -> None:
    for session in sessions.naming(db, user, open_only=False):
        if (session.title, session.gm, session.guild, session.channel) == (course().scenario.name, user, None, None):
            sessions.delete(db, session.id)


def lesson(viewer: Viewer) -> tuple[str, str]:
    """The heading and the words for this stop."""
    lessons = course().lessons
    number = min(viewer.view.turn, len(lessons))
    now = lessons[number - 1]
    done = any(order.kind == now.awaits for orders in viewer.view.own.orders.values() for order in orders)
    return f"Lesson {number} of {len(lessons)}: {now.title}", now.done if done else now.task
