"""The guided battle: a real one against standing orders, in no channel, so that only its player sees it."""

from functools import cache

from msgspec import Struct, field

import data
from engine import referee
from engine.common.text import count
from engine.common.user_input import read_toml
from engine.model.battle import Battle
from engine.model.events import Event, Fired, seen_by
from engine.model.view import View
from engine.scenarios.format import Scenario
from engine.scenarios.setup import set_up
from games.battles import opening
from games.battles.looking import Viewer
from games.battles.playing import SCRIPTED
from games.records.battles import KIND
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
    enemy_orders: str
    won: str
    not_won: str
    farewell: str
    next_opponent: str
    scenario: Scenario
    lessons: list[Lesson] = field(name="lesson")


@cache
def course() -> Syllabus:
    return read_toml(data.read("tutorial.toml"), Syllabus, "tutorial")


def battle(secret: str) -> Battle:
    made = set_up(course().scenario, secret=secret, pace="turn")
    referee.give_orders(made, made.sides[1], course().enemy_orders)
    return made


def begin(store: Store, asker: Asker) -> Session:
    """It takes the place of the asker's last tutorial."""
    made = battle(course().secret)
    player, enemy = made.sides
    with store.write() as db:
        _discard(db, asker.user)
        session = opening.create(db, made, None, None, asker.user, None, asker.now)
        seats.sit(session, asker.user, player)
        session.computers[enemy] = SCRIPTED
        opening.begin(db, session, asker.now)
        sessions.save(db, session)
    return session


def open_real_battle(store: Store, asker: Asker) -> None:
    """Opens the default battle's lobby in the asker's channel, with them and the computer seated."""
    lobby = opening.open_lobby(store, asker, opening.draw_up(store, asker, None, None, None, "", "auto"))

    def fill(db: Db, session: Session, who: Asker) -> None:
        seats.sit(session, who.user, lobby.session.vacant[0])
        session.computers = dict.fromkeys(session.vacant, course().next_opponent)

    seats.change(store, asker, KIND, fill)


def leave(store: Store, user: int) -> None:
    with store.write() as db:
        _discard(db, user)


def _discard(db: Db, user: int) -> None:
    for session in sessions.naming(db, user, open_only=False):
        if (session.title, session.gm, session.guild, session.channel) == (course().scenario.name, user, None, None):
            sessions.delete(db, session.id)


def torpedo_news(view: View, events: list[Event]) -> list[str]:
    """A report has room for few shots, and the lesson is about these."""
    torpedoes = [shot for shot in seen_by(events, view.side) if isinstance(shot, Fired) and shot.weapon == "T"]
    news = []
    for side in view.sides:
        if shots := [shot for shot in torpedoes if view.ships[shot.tag].side == side]:
            who = "You" if side == view.side else "The raiders"
            icms, hits = sum(shot.icms for shot in shots), sum(shot.hit for shot in shots)
            launched = "1 torpedo" if len(shots) == 1 else f"{len(shots)} torpedoes"
            met = f" into {count(icms, 'ICM')}" if icms else ""
            news.append(f"{who} launched {launched}{met}, and {hits or 'none'} hit.")
    return news


def lesson(viewer: Viewer) -> tuple[str, str]:
    """Returns the heading and the words for this stop."""
    lessons = course().lessons
    number = min(viewer.view.turn, len(lessons))
    now = lessons[number - 1]
    done = any(order.kind == now.awaits for orders in viewer.view.own.orders.values() for order in orders)
    return f"Lesson {number} of {len(lessons)}: {now.title}", now.done if done else now.task
